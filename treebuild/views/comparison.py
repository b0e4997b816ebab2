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
from treebuild.views.inspection import inspect_tree


@dataclass(frozen=True)
class Fork:
    """A position that both trees reach by the same guesses, and where they guess differently.

    `change` is the second tree's guesses less the first's, summed over the `secrets` here.
    """

    after: str
    guesses: tuple[str, str]
    secrets: int
    change: int


@dataclass(frozen=True, repr=False)
class Comparison:
    """Two trees, compared on the `shared` secrets that both have.

    `gains` holds the secrets that the second tree finds sooner, and `losses` those that it finds
    later, each with its number of guesses in both trees, the largest change first. `forks` has
    the earliest first.
    """

    first: Tree
    second: Tree
    shared: int
    forks: tuple[Fork, ...]
    gains: dict[str, tuple[int, int]]
    losses: dict[str, tuple[int, int]]

    def __repr__(self) -> str:
        counts = f"forks {len(self.forks)}, gains {len(self.gains)}, losses {len(self.losses)}"
        return f"<Comparison of {self.first!r} and {self.second!r}: {counts}>"

    @property
    def same_game(self) -> bool:
        """Whether the rules, the lists and the weights agree, so that the totals compare."""
        one, other = self.first.game, self.second.game
        parts = ("rules", "secrets", "guesses", "weight_of", "weight_scale", "avoided")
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
    shared = set(first.game.secrets) & set(second.game.secrets)
    if not shared:
        raise InputError("These trees have no secret in common, so there is nothing to compare.")
    one, other = inspect_tree(first), inspect_tree(second)
    before, after = one.lengths, other.lengths
    change = {secret: after[secret] - before[secret] for secret in shared}
    ranked = sorted(shared, key=lambda secret: (-abs(change[secret]), secret))
    return Comparison(
        first,
        second,
        len(shared),
        _forks(one.graph, other.graph, change),
        gains={word: (before[word], after[word]) for word in ranked if change[word] < 0},
        losses={word: (before[word], after[word]) for word in ranked if change[word] > 0},
    )


def _forks(one: Graph, other: Graph, change: dict[str, int]) -> tuple[Fork, ...]:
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
    found.sort(key=lambda entry: (entry[0], -entry[1].secrets, entry[1].after, entry[1].guesses))
    return tuple(fork for _, fork in found)


def _next_nodes(graph: Graph, number: int) -> dict[str, int]:
    return {secret: child for child in graph[number] for secret in graph.nodes[child]["possible"]}
