"""Finds the symmetries that a proof of a code game names, and the checker confirms."""

import itertools
from collections.abc import Iterator

import numpy as np

from treebuild.games.game import Game
from treebuild.proof.checker.replies import Array
from treebuild.proof.checker.table import image_of
from treebuild.proof.format import MAX_SYMMETRIES, Symmetry

_MOST_COLORS_PAIRED = 12
_MOST_FIRST_GUESSES = 16
_MOST_ORDERS = 120


def find_symmetries(game: Game, unit: int) -> tuple[tuple[Symmetry, ...], Array]:
    """Swaps of two colours, and what leaves the first two guesses as they are; and their images."""
    rules, words, colors = game.rules, game.guesses, game.rules.colors
    if not (colors and rules.kind.symmetric) or (
        rules.guess_rule == "ultra" and game.extra_guesses
    ):
        return (), np.zeros((0, len(words)), np.intp)
    facts = [
        np.array([game.weight_of.get(word, -1) // unit for word in words]),
        np.array([word in game.avoided for word in words]),
    ]
    codes, places = np.array(words), tuple(range(rules.max_length))
    orders = list(itertools.islice(itertools.permutations(places), 1, _MOST_ORDERS))
    tried: set[str] = set()
    found: list[tuple[Symmetry, Array]] = []

    def try_out(symmetry: Symmetry) -> None:
        if repr(symmetry) not in tried and len(tried) < 2 * MAX_SYMMETRIES:
            tried.add(repr(symmetry))
            if (image := image_of(symmetry, codes, facts)) is not None:
                found.append((symmetry, image))

    def guesses_after(made: list[int]) -> list[int]:
        """Try what leaves `made` as it is. Gives the guesses that the checker would try next."""
        for symmetry in _fixing([words[guess] for guess in made], orders):
            try_out(symmetry)
        kept = np.ones(len(words), bool)
        for _, image in found:
            if (image[made] == made).all():
                kept &= image >= np.arange(len(words))
        return [] if kept.all() else np.flatnonzero(kept).tolist()

    few = len(colors) <= _MOST_COLORS_PAIRED
    for first, second in itertools.combinations(colors, 2) if few else itertools.pairwise(colors):
        try_out(Symmetry(places, {first: second, second: first}))
    for guess in guesses_after([])[:_MOST_FIRST_GUESSES]:
        for following in guesses_after([guess]):
            for symmetry in _fixing([words[guess], words[following]], orders):
                try_out(symmetry)
    del found[MAX_SYMMETRIES:]
    return tuple(symmetry for symmetry, _ in found), np.array([image for _, image in found])


def _fixing(guesses: list[str], orders: list[tuple[int, ...]]) -> Iterator[Symmetry]:
    """Each order of the places that a renaming of the colours can undo for all of `guesses`."""
    whole = "".join(guesses)
    for order in orders:
        moved = "".join(guess[place] for guess in guesses for place in order)
        renaming = dict(sorted(zip(moved, whole, strict=True)))
        if moved.translate(str.maketrans(renaming)) == whole:
            yield Symmetry(order, {old: new for old, new in renaming.items() if old != new})
