"""Finds the classes and the symmetries that a proof may use, and the checker will confirm."""

import itertools
from collections.abc import Hashable, Iterator

import numpy as np

from treebuild.games.game import Game
from treebuild.proof.checker.table import Array, image_of, turns_needed
from treebuild.proof.format import MAX_SYMMETRIES, Symmetry
from treebuild.tree.model import Options

_MOST_COLORS_PAIRED = 12
_MOST_FIRST_GUESSES = 16
_MOST_ORDERS = 120


def find_classes(
    game: Game, options: Options, number_of: dict[str, int], cells: Array
) -> tuple[tuple[str, ...], ...]:
    """Secrets that are won together, or that score alike and may be tried in the best order.

    The members of each must also split the other secrets alike, since the search tries only one.
    """
    rules = game.rules
    groups: dict[Hashable, list[str]] = {}
    for secret in game.secrets:
        if rules.anagram_wins:
            form: Hashable = int(cells[number_of[secret]].argmin())
        else:
            form = rules.kind.scoring_form(rules.letters.of(secret))
        groups.setdefault(form, []).append(secret)
    ordered = game.avoided | {*options.opening, *options.first_from}

    def is_class(members: list[str]) -> bool:
        need = turns_needed(cells[: len(game.secrets)], [number_of[word] for word in members])
        # The checker would take any of these as a class too, but its bound would fall short.
        held_up = not set(members).isdisjoint(options.opening[:-1])
        uneven = len(set(map(game.weight_of.get, members))) > 1 and not ordered.isdisjoint(members)
        return need == 1 or (need > 1 and not held_up and not uneven)

    return tuple(tuple(group) for group in groups.values() if len(group) > 1 and is_class(group))


def find_symmetries(game: Game, number_of: dict[str, int]) -> tuple[Symmetry, ...]:
    """In a code game: swaps of two colours, and what leaves the first two guesses as they are."""
    rules, words, colors = game.rules, game.guesses, game.rules.colors
    if not (colors and rules.kind.symmetric) or (
        rules.guess_rule == "ultra" and game.extra_guesses
    ):
        return ()
    facts = [
        np.array([game.weight_of.get(word, -1) for word in words], object),
        np.array([word in game.avoided for word in words]),
    ]
    places = tuple(range(rules.max_length))
    orders = list(itertools.islice(itertools.permutations(places), 1, _MOST_ORDERS))
    tried: set[str] = set()
    found: list[tuple[Symmetry, Array]] = []

    def try_out(symmetry: Symmetry) -> None:
        if repr(symmetry) not in tried and len(tried) < 2 * MAX_SYMMETRIES:
            tried.add(repr(symmetry))
            if image := image_of(symmetry, number_of, len(words), facts):
                found.append((symmetry, np.array(image)))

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
    return tuple(symmetry for symmetry, _ in found[:MAX_SYMMETRIES])


def _fixing(guesses: list[str], orders: list[tuple[int, ...]]) -> Iterator[Symmetry]:
    """Each order of the places that a renaming of the colours can undo for all of `guesses`."""
    whole = "".join(guesses)
    for order in orders:
        moved = "".join(guess[place] for guess in guesses for place in order)
        renaming = dict(sorted(zip(moved, whole, strict=True)))
        if moved.translate(str.maketrans(renaming)) == whole:
            yield Symmetry(order, {old: new for old, new in renaming.items() if old != new})
