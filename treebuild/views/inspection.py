"""What a tree does from one position on: its figures, its longest games, one secret's game."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from treebuild.games.ending import KeyEnding
from treebuild.games.rules import History, Turn
from treebuild.games.typed import format_position, parse_position
from treebuild.text import quoted
from treebuild.tree.file import TreeSource, as_tree
from treebuild.tree.model import Figures, Tree, checked_within
from treebuild.views import digraph
from treebuild.views.digraph import ROOT, Graph, Step


@dataclass(frozen=True, repr=False)
class Inspection:
    """A position in a tree: `node` of `graph`, reached by `history`.

    Every figure and path counts from this position, so guesses already made are left out.
    """

    tree: Tree
    graph: Graph
    history: tuple[Turn, ...]
    node: int
    within: int | None = None  # a miss takes more guesses than this, counting those made

    def __repr__(self) -> str:
        return f"<Inspection of {self.tree!r} after {quoted(format_position(self.history), 60)}>"

    @cached_property
    def lengths(self) -> dict[str, int]:
        """Each possible secret, with the number of guesses that it still takes."""
        return {
            secret: self.graph.nodes[end]["turn"] - len(self.history)
            for secret, end in digraph.endings(self.graph, self.node).items()
        }

    @cached_property
    def prices(self) -> dict[str, int]:
        """Each possible secret, with the scaled price of the guesses that it still takes."""
        paid: dict[int, int] = {}
        for number in digraph.subtree(self.graph, self.node):
            before = sum(paid.get(parent, 0) for parent in self.graph.pred[number])
            paid[number] = before + self.tree.game.price_of(self.graph.nodes[number]["guess"])
        return {secret: paid[end] for secret, end in digraph.endings(self.graph, self.node).items()}

    def shares(self) -> dict[int, float]:
        """Each length of game, with the share of the secrets' weight that takes so long."""
        game = self.tree.game
        weights: Counter[str] = Counter()
        if isinstance(game.ending, KeyEnding):
            for case in self.lengths:
                weights.update({giver.name: giver.share for giver in game.ending.givers[case]})
        else:
            weights.update({secret: game.weight_of[secret] for secret in self.lengths})
        whole, shares = weights.total(), dict[int, float]()
        for name, length in game.ending.by_name(self.lengths).items():
            # Where only secrets of weight zero are left, they count alike.
            share = weights[name] / whole if whole else 1 / len(weights)
            shares[length] = shares.get(length, 0) + share
        return shares

    def path(self, secret: str) -> list[Step]:
        """The game against `secret`. Raises InputError if it is not possible here.

        In a key, a secret with uncertain cells has several games, and this is the longest.
        """
        game = self.tree.game
        longest = max(game.ending.named(game.spelled(secret)), key=lambda s: self.lengths.get(s, 0))
        return digraph.path_to(self.graph, longest, self.node)

    def answer(self, steps: list[Step]) -> str:
        """The answer in which a key's `path` ends; empty in other games."""
        turns = [Turn(step.guess, step.reply) for step in steps[:-1]]
        end = digraph.follow(self.graph, [*self.history, *turns], self.tree.game.terms)
        answers: dict[str, str] = self.graph.nodes[end]["answers"]
        return answers.get(steps[-1].reply, "")

    def worst_paths(self) -> dict[str, list[str]]:
        """Each hardest secret, with the guesses made against it."""
        graph = self.graph
        return {
            name: [graph.nodes[n]["guess"] for n in digraph.nodes_between(graph, self.node, end)]
            for secret, end in digraph.hardest_endings(graph, self.node).items()
            for name in self.tree.game.ending.names([secret])
        }

    def summary(self) -> dict[str, Any]:
        """The keys of `Tree.summary` for this position, and below the first guess also `after`."""
        return self._figures() | self._misses()

    def _misses(self) -> dict[str, Any]:
        tree, own = self.tree, self.tree.options.within
        if (within := self.within or own) is None:
            return {}
        missed, unscaled = self._missed(within), tree.game.unscaled_weight
        misses = {"within": within, "misses": unscaled(missed)}
        if own is None:
            return misses
        # As for the total. With fewer guesses a strategy misses at least as much.
        bound = max(self._missed(own) - (tree.missed - tree.misses_bound), 0) * (within <= own)
        return misses | {"misses_bound": unscaled(bound), "optimal": missed == bound}

    def _missed(self, within: int) -> int:
        weight_of, left = self.tree.game.weight_of, within - len(self.history)
        return sum(weight_of[secret] for secret, length in self.lengths.items() if length > left)

    def _figures(self) -> dict[str, Any]:
        whole = self.tree.summary()
        if self.node == ROOT:
            return whole
        here = self.graph.nodes[self.node]
        weight_of = self.tree.game.weight_of
        total = sum(weight_of[secret] * price for secret, price in self.prices.items())
        total_bound, worst_bound = self._total_bound(total), self._worst_bound()
        by_worst = self.tree.options.minimize == "worst"
        histogram = Figures.of(self.tree.game, total, self.lengths).histogram.items()
        return whole | {
            "after": format_position(self.history),
            **{key: here[key] for key in ("secrets", "total", "mean", "worst")},
            "first_guess": here["guess"],
            "total_bound": self.tree.game.unscaled(total_bound),
            "worst_bound": worst_bound,
            "optimal": here["worst"] == worst_bound if by_worst else total == total_bound,
            "histogram": {str(length): count for length, count in histogram},
        }

    @cached_property
    def _winning_weights(self) -> list[int]:
        """The weight of each set of possible secrets that one guess could win on."""
        game = self.tree.game
        weights: Counter[str] = Counter()
        for secret in self.lengths:
            group = game.rules.anagram_form(secret) if game.rules.anagram_wins else secret
            weights[group] += game.weight_of[secret]
        return list(weights.values())

    def _total_bound(self, total: int) -> int:
        # Whatever another strategy saved here, it would save in the whole tree too.
        inherited = total - (self.tree.figures.total - self.tree.total_bound)
        game = self.tree.game
        if game.is_key:
            weight = sum(game.weight_of[case] for case in self.lengths)
            return max(inherited, weight * min(map(game.price_of, game.guesses)))
        # One guess wins on one set at most, and the other secrets take at least two.
        return max(inherited, 2 * sum(self._winning_weights) - max(self._winning_weights))

    def _worst_bound(self) -> int:
        least = 1 if self.tree.game.is_key else min(2, len(self._winning_weights))
        # If no game elsewhere reaches the whole tree's bound, some game from here has to.
        reached_elsewhere = any(
            self.graph.nodes[end]["turn"] >= self.tree.worst_bound
            for secret, end in digraph.endings(self.graph).items()
            if secret not in self.lengths
        )
        return least if reached_elsewhere else max(least, self.tree.worst_bound - len(self.history))


def inspect_tree(
    tree: TreeSource, after: str | History = (), within: int | None = None
) -> Inspection:
    """Look at `tree` from a position such as `"sport=2 spore=3"`, by default its start.

    With `within`, its summary has the misses: the secrets that take more guesses in all.
    Raises InputError if the tree never reaches that position.
    """
    checked_within(within, within is not None)
    tree = as_tree(tree)
    turns = parse_position(tree.game, after) if isinstance(after, str) else after
    history = tuple(Turn(*turn) for turn in turns)
    graph = digraph.to_graph(tree)
    return Inspection(tree, graph, history, digraph.follow(graph, history, tree.game.terms), within)
