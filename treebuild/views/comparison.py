"""Where two strategies differ, and on which secrets."""

from dataclasses import asdict, dataclass
from typing import Any

from treebuild.errors import InputError
from treebuild.games.rules import Turn
from treebuild.games.typed import format_position
from treebuild.tree.file import TreeSource, as_tree
from treebuild.tree.model import Tree
from treebuild.views import digraph
from treebuild.views.digraph import ROOT, Graph
from treebuild.views.inspection import Inspection, inspect_tree


@dataclass(frozen=True)
class Fork:
    """A position that both trees reach by the same guesses, and where they guess differently.

    `change` is the second tree's guesses less the first's, summed over the `secrets` here. In
    a key it is the difference in total cost, by weight.
    """

    after: str
    guesses: tuple[str, str]
    secrets: int
    change: float


@dataclass(frozen=True, repr=False)
class Comparison:
    """Two trees, compared on the `shared` secrets that both have.

    `gains` holds the secrets that the second tree finds sooner, and `losses` those that it finds
    later, each with its number of guesses in both trees, the largest change first. `forks` has
    the earliest first. In a key the numbers are costs, and the mean cost of an uncertain secret.
    """

    first: Tree
    second: Tree
    shared: int
    forks: tuple[Fork, ...]
    gains: dict[str, tuple[float, float]]
    losses: dict[str, tuple[float, float]]

    def __repr__(self) -> str:
        counts = f"forks {len(self.forks)}, gains {len(self.gains)}, losses {len(self.losses)}"
        return f"<Comparison of {self.first!r} and {self.second!r}: {counts}>"

    @property
    def same_game(self) -> bool:
        """Whether the rules, the lists and the weights agree, so that the totals compare."""
        one, other = self.first.game, self.second.game
        parts: tuple[str, ...] = (
            "rules",
            "secrets",
            "guesses",
            "weight_of",
            "weight_scale",
            "avoided",
        )
        parts += ("ending", "prices", "price_scale")
        return all(getattr(one, part) == getattr(other, part) for part in parts)

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "first": self.first.summary(),
            "second": self.second.summary(),
            "same_game": self.same_game,
            "shared_secrets": self.shared,
            "forks": [asdict(fork) for fork in self.forks],
            "gains": self.gains,
            "losses": self.losses,
        }


def compare_trees(first: TreeSource, second: TreeSource) -> Comparison:
    """Compare two trees. Raises InputError if they have no secret in common."""
    first, second = as_tree(first), as_tree(second)
    if first.game.terms != second.game.terms:
        raise InputError("Only one of these trees is a key, so their figures do not compare.")
    one, other = inspect_tree(first), inspect_tree(second)
    before, after = _costs(one), _costs(other)
    shared = before.keys() & after.keys()
    if not shared:
        raise InputError("These trees have no secret in common, so there is nothing to compare.")
    change = {secret: after[secret] - before[secret] for secret in shared}
    ranked = sorted(shared, key=lambda secret: (-abs(change[secret]), secret))
    forks = _key_forks(one, other) if first.game.is_key else _forks(one.graph, other.graph, change)
    return Comparison(
        first,
        second,
        len(shared),
        forks,
        gains={word: (before[word], after[word]) for word in ranked if change[word] < 0},
        losses={word: (before[word], after[word]) for word in ranked if change[word] > 0},
    )


def _costs(view: Inspection) -> dict[str, float]:
    """What each secret costs, by the name that its author gave."""
    game, costs = view.tree.game, {}
    for name in game.ending.names(game.secrets):
        cases = game.ending.named(name)
        paid, parts = sum(view.prices[case] for case in cases), len(cases) * game.price_scale
        costs[name] = paid / parts if paid % parts else paid // parts
    return costs


def _key_forks(first: Inspection, second: Inspection) -> tuple[Fork, ...]:
    """Replies pair the branches, since an uncertain secret follows several."""
    one, other, found = first.graph, second.graph, []
    stack: list[tuple[int, int, tuple[Turn, ...]]] = [(ROOT, ROOT, ())]
    while stack:
        left, right, history = stack.pop()
        here, there = one.nodes[left], other.nodes[right]
        if here["guess"] != there["guess"]:
            questions, change = (here["guess"], there["guess"]), there["total"] - here["total"]
            fork = Fork(format_position(history), questions, here["secrets"], round(change, 9))
            found.append((len(history), fork))
            continue
        child_of = {edge["reply"]: child for child, edge in other[right].items()}
        for child, edge in one[left].items():
            if (reply := edge["reply"]) in child_of:
                stack.append((child, child_of[reply], (*history, Turn(here["guess"], reply))))
    return _earliest_first(found)


def _forks(one: Graph, other: Graph, change: dict[str, float]) -> tuple[Fork, ...]:
    """Walk both trees together. Secrets pair the branches, since the rules may differ."""
    found: list[tuple[int, Fork]] = []
    stack: list[tuple[int, int, list[str], tuple[Turn, ...]]] = [(ROOT, ROOT, [*change], ())]
    while stack:
        left, right, secrets, history = stack.pop()
        guesses = one.nodes[left]["guess"], other.nodes[right]["guess"]
        if guesses[0] != guesses[1]:
            summed = sum(change[secret] for secret in secrets)
            fork = Fork(format_position(history), guesses, len(secrets), summed)
            found.append((len(history), fork))
            continue
        left_of, right_of = _next_nodes(one, left), _next_nodes(other, right)
        parts: dict[tuple[int, int], list[str]] = {}
        for secret in secrets:
            if secret in left_of and secret in right_of:
                parts.setdefault((left_of[secret], right_of[secret]), []).append(secret)
        for (left, right), part in parts.items():
            turn = Turn(guesses[0], digraph.reply_into(one, left))
            stack.append((left, right, part, (*history, turn)))
    return _earliest_first(found)


def _earliest_first(found: list[tuple[int, Fork]]) -> tuple[Fork, ...]:
    found.sort(key=lambda entry: (entry[0], -entry[1].secrets, entry[1].after, entry[1].guesses))
    return tuple(fork for _, fork in found)


def _next_nodes(graph: Graph, number: int) -> dict[str, int]:
    return {secret: child for child in graph[number] for secret in graph.nodes[child]["possible"]}
