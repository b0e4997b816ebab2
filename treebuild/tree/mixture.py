"""A mixture: a random way to guess, and a random way to hide."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from treebuild.errors import InputError, VerificationError
from treebuild.games.game import Game, Split
from treebuild.games.renaming import Renaming
from treebuild.games.typed import checked_guess
from treebuild.text import counted, quoted
from treebuild.tree.model import MAX_DEPTH, Node, Options, Tree, measure
from treebuild.tree.replay import replayed

if TYPE_CHECKING:
    from random import Random

# A tree without its replies: a guess, then an outline for each losing reply in sorted order.
# It is empty where the guess must win.
Outline: TypeAlias = tuple[Any, ...]

LEAF = 0


def outline_of(node: Node) -> Outline:
    below = [outline_of(node.branches[reply]) for reply in sorted(node.branches)]
    return (node.guess, *below) if below else ()


@dataclass(frozen=True, repr=False)
class Forest:
    """Many trees of one game, with each subtree held once.

    Nodes are numbered from 1, children first, and `LEAF` guesses a secret that must win.
    For each node, `guesses` has an index into the game's guesses and `sizes` its number of
    children. `steps` has for each child in turn how far before its parent it is, or 0 for a leaf.
    """

    guesses: Sequence[int]
    sizes: Sequence[int]
    steps: Sequence[int]
    roots: Sequence[int]

    @classmethod
    def of(cls, game: Game, trees: Iterable[Outline]) -> "Forest":
        numbers: dict[tuple[int, ...], int] = {}
        index_of = {guess: index for index, guess in enumerate(game.guesses)}

        def add(outline: Outline) -> int:
            if not outline:
                return LEAF
            node = index_of[outline[0]], *map(add, outline[1:])
            return numbers.setdefault(node, len(numbers) + 1)

        roots = list(map(add, trees))
        steps = [child and own - child for node, own in numbers.items() for child in node[1:]]
        return cls([node[0] for node in numbers], [len(node) - 1 for node in numbers], steps, roots)

    def turn(
        self, game: Game, node: int, secrets: list[str], played: int, split: Split
    ) -> tuple[str, list[str], list[tuple[str, list[str], int]]]:
        """The guess of `node`, the secrets that it finds, and each reply with its part and child.

        A node that does not fit `secrets`, after `played` guesses, is a VerificationError.
        """
        if played >= MAX_DEPTH:
            raise VerificationError(f"A tree is deeper than the limit of {MAX_DEPTH} guesses.")
        if node == LEAF:
            guess, steps = min(secrets, key=game.avoided.__contains__), self.steps[:0]
        else:
            guess = game.guesses[self.guesses[node - 1]]
            steps = self.steps[self._starts[node - 1] : self._starts[node]]
        outcome = game.outcome(secrets, guess, split)
        found, parts = outcome.ended, outcome.open
        if len(parts) != len(steps) or max(steps, default=-1) >= node:
            raise VerificationError(
                f"Node {node} lacks the right branches: its guess {quoted(guess)} "
                f"can get {counted(len(parts), 'losing reply', 'losing replies')}."
            )
        below = zip(sorted(parts), steps, strict=True)
        return guess, found, [(reply, parts[reply], step and node - step) for reply, step in below]

    def tree(self, game: Game, root: int, names: Mapping[str, str]) -> Node:
        """The tree at the node `root`, with each guess given its new name."""

        def grown(node: int, secrets: list[str], played: int) -> Node:
            guess, _, below = self.turn(game, node, secrets, played, game.split)
            branches = {reply: grown(child, part, played + 1) for reply, part, child in below}
            return Node(names[guess], branches)

        return grown(root, list(game.secrets), 0)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *itertools.accumulate(self.sizes)]


@dataclass(frozen=True, repr=False)
class Mixture:
    """The guesser draws a tree of `forest` by its `chances`, and renames its words at random.

    `totals` has for each secret the guesses that the trees take as they stand, summed by their
    chances. The hider draws a secret by `hide_weights`, for which no tree's total is below
    `total_bound`. All are integers, so that every figure is exact until its last division.
    """

    game: Game
    renaming: Renaming
    forest: Forest
    chances: tuple[int, ...]
    totals: tuple[int, ...]
    hide_weights: tuple[int, ...]
    total_bound: int

    def __repr__(self) -> str:
        return f"<Mixture {self.game.name}: low {self.low:.4f}, high {self.high:.4f}>"

    @cached_property
    def means(self) -> dict[str, float]:
        """Each secret's mean number of guesses."""
        total_of, whole = dict(zip(self.game.secrets, self.totals, strict=True)), sum(self.chances)
        means = dict.fromkeys(self.game.secrets, 0.0)
        for orbit in self.renaming.orbits(self.game.secrets):
            mean = sum(map(total_of.__getitem__, orbit)) / (whole * len(orbit))
            means.update(dict.fromkeys(orbit, mean))
        return means

    @cached_property
    def hide(self) -> dict[str, float]:
        """Each secret's probability of being hidden."""
        whole = sum(self.hide_weights)
        return {secret: weight / whole for secret, weight in self.hidden_game.weight_of.items()}

    @property
    def high(self) -> float:
        """The most guesses that any one secret costs this guesser on average."""
        return max(self.means.values())

    @property
    def low(self) -> float:
        """Against this hider no strategy has a lower mean."""
        return self.total_bound / sum(self.hide_weights)

    @cached_property
    def hidden_game(self) -> Game:
        """The game, with the hider's weights."""
        return replace(self.game, weights=self.hide_weights, weight_scale=1)

    def draw_tree(self, seed: int | None = None) -> Tree:
        """One of the guesser's trees, at random. It has been replayed, and claims no real bound."""
        game, chance = self.game, _chance("guess", seed)
        [node] = chance.choices(self.forest.roots, self.chances)
        root = self.forest.tree(game, node, self.renaming.draw(chance))
        return replayed(Tree(game, Options(), root, measure(game, root), len(game.secrets), 1))

    def draw_secret(self, seed: int | None = None) -> str:
        """One of the hider's secrets, at random."""
        return _chance("hide", seed).choices(self.game.secrets, self.hide_weights)[0]

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "game": self.game.name,
            "secrets": len(self.game.secrets),
            "trees": len(self.chances),
            "high": self.high,
            "low": self.low,
            "gap": self.high - self.low,
            "hide": self.hide,
            "means": self.means,
        }

    def secret_summary(self, text: str) -> dict[str, Any]:
        """How good a secret is to hide. `rank` is 1 more than the secrets hidden more often."""
        secret = checked_guess(self.game, text)
        if secret not in self.hide:
            raise InputError(f"{quoted(secret)} is not one of this mixture's secrets.")
        return {
            "secret": secret,
            "mean": self.means[secret],
            "chance": self.hide[secret],
            "rank": 1 + sum(chance > self.hide[secret] for chance in self.hide.values()),
        }


def _chance(side: str, seed: int | None) -> "Random":
    """One seed serves both sides, and says nothing of one side's draw to the other."""
    from random import Random

    return Random(None if seed is None else f"{side} {seed}")
