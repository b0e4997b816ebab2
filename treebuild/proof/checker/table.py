"""A game as numbers, with a proof's classes and symmetries confirmed."""

import math
import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treebuild.errors import VerificationError
from treebuild.games.game import Game
from treebuild.games.rules import Rules
from treebuild.proof.checker.replies import Array, Watch, numbered_replies, winning_form
from treebuild.proof.format import NO_TREE, Proof, Symmetry, numbered_words, scored_words
from treebuild.tree.model import Options

ANY, FITTING, HARD = range(3)
NO_CAP = 1 << 30
# Rows have a multiple of this many cells, so that loops over them run in whole vectors.
LANES = 128
BARRED = 1 << 30  # the rating of a guess that is illegal, or that breaks the depth cap


class GameTable(NamedTuple):
    """Arrays are by word, the secrets first. One member of each class stands for all of it.

    A key's secrets are no guesses, so there each kind is numbered from 0.
    """

    replies: Array  # by [secret, guess]; 0 is the win. The last row is all zeros
    weights: Array
    needs: Array  # the turns that a class takes from its first win on; 0 if it stands for none
    prices: Array
    verdicts: Array | None  # in a key, a number for each secret
    avoided: Array
    hints: Array  # bits
    keys: Array  # random: two numbers for a secret left, two for a guess made; last, for a turn
    symmetries: Array  # by [symmetry, word]: the word's image
    opening: Array
    first_from: Array
    forced_turns: int
    listed: Array  # the guesses to choose from, the cheapest first. Others can only be forced
    rule: int
    most_parts: int = 0
    winners: Array = np.zeros(0)  # the guesses that win on the first secret, the second, ...
    winners_start: Array = np.zeros(0)
    bars: Array = np.zeros(0)  # BARRED unless a word is listed: [0], and not avoided: [1]
    max_depth: int = NO_CAP
    within: int = 0  # If not 0, only the turn after so many has a price: the total counts misses.


def make_table(game: Game, options: Options, proof: Proof, watch: Watch) -> tuple[GameTable, int]:
    """The table, and the `tail`: what its totals leave out of the game's, in scaled weights."""
    rules, number_of = game.rules, numbered_words(game, options)
    words, rows = list(number_of), scored_words(game)
    width, cell = -(-len(words) // LANES) * LANES, np.min_scalar_type(len(rules.kind.replies()))
    cells = np.zeros((len(rows) + 1, width), cell)
    for some, replies in numbered_replies(rules, rows, words, watch):
        np.copyto(cells[:-1, some], replies.T, casting="same_kind")
    rule = {"any": ANY, "hard": HARD}.get(rules.guess_rule, FITTING)
    past_matters = rule == HARD or (rule == FITTING and game.guesses != game.secrets)
    if proof.symmetries and past_matters:
        raise VerificationError("It uses a symmetry, which this guess rule does not allow.")
    if game.ending.verdict_of and (proof.classes or proof.symmetries):
        raise VerificationError("It uses a class or a symmetry, which a key does not allow.")
    unit, is_key = weight_unit(game, options, proof), bool(game.ending.verdict_of)
    named = [*rows, *words] if is_key else words
    table = GameTable(
        replies=cells,
        weights=np.array([game.weight_of.get(word, 0) // unit for word in named], np.int64),
        needs=(np.arange(len(named)) < len(game.secrets)).astype(np.int64),
        prices=_prices(game, words, proof.price_unit),
        verdicts=_verdicts(game),
        # A proof may ignore the avoided words, since more legal guesses can only lower a total.
        avoided=np.array([word in game.avoided for word in named]) & proof.avoids,
        hints=_hint_bits(rules, words if rule == HARD else []),
        keys=_random_keys(rules, named, past_matters),
        symmetries=np.zeros((len(proof.symmetries), len(game.guesses)), np.uint32),
        opening=np.array([number_of[word] for word in options.opening], np.uint32),
        first_from=np.array([number_of[word] for word in options.first_from], np.uint32),
        forced_turns=len(options.opening) or min(len(options.first_from), 1),
        listed=np.array([number_of[w] for w in sorted(game.guesses, key=game.price_of)], np.uint32),
        rule=rule,
    )
    merged = [word for members in proof.classes for word in members]
    if len(set(merged) & game.weight_of.keys()) < len(merged) or not all(proof.classes):
        raise VerificationError("Its classes overlap, or hold something that is no secret.")
    secrets = len(game.secrets)
    tail = sum(_merge(table, secrets, [number_of[w] for w in each]) for each in proof.classes)
    for image, symmetry in zip(table.symmetries, proof.symmetries, strict=True):
        _confirm(table, image, symmetry, game)
    rounded_off = sum(weight % unit for weight in game.weight_of.values())
    return _completed(table), 0 if is_key else unit * tail + rounded_off


def weight_unit(game: Game, options: Options, proof: Proof) -> int:
    """Weights are divided by this and rounded down, which can only lower a total.

    It must keep the total of every useful tree in range. Version 1 has the least that does.
    """
    longest = len(game.secrets) + len(options.opening) + 1
    dearest = max(max(game.prices, default=1) // proof.price_unit, 1)
    unit = proof.unit or math.gcd(*game.weight_of.values())
    excess = max(sum(game.weight_of.values()) // unit, 1) * longest * dearest // (NO_TREE // 2)
    if proof.unit and excess:
        raise VerificationError("Its units are too small for these weights.")
    return unit * (excess + 1)


def _prices(game: Game, words: list[str], unit: int) -> Array:
    if not game.ending.verdict_of and unit != 1:
        raise VerificationError("It has a unit of cost, but this game's guesses have no costs.")
    return np.array([game.price_of(w) // unit if w in game.listed else 1 for w in words], np.int64)


def _verdicts(game: Game) -> Array | None:
    if not (verdict_of := game.ending.verdict_of):
        return None
    number_of = {verdict: number for number, verdict in enumerate(set(verdict_of.values()))}
    return np.array([number_of[verdict_of[case]] for case in game.secrets], np.uint32)


def _hint_bits(rules: Rules, words: list[str]) -> Array:
    owned = [set(rules.kind.hints(rules.letters.of(word))) for word in words]
    every_hint = set().union(*owned)
    has = np.array([[hint in own for hint in every_hint] for own in owned] or [[]], bool)
    return np.packbits(has, axis=1)


def _random_keys(rules: Rules, words: list[str], past_matters: bool) -> Array:
    """They are drawn afresh for each check, so nobody can make two positions share a key."""
    keys = np.frombuffer(os.urandom(32 * len(words) + 32), np.int64).reshape(-1, 4).copy()
    if not past_matters:
        keys[:, 2:] = 0  # The secrets left decide what is legal, whichever guesses were made.
    elif rules.anagram_wins and rules.kind.ignores_order:  # Anagrams are then the same guess.
        standing = {winning_form(rules, word): number for number, word in enumerate(words)}
        keys[:-1, 2:] = keys[[standing[winning_form(rules, word)] for word in words], 2:]
    return keys


def _merge(table: GameTable, secrets: int, members: list[int]) -> int:
    """Let one secret stand for its class. Gives the least that the turns after the first cost."""
    cells, weights, needs = table.replies[:, : len(table.prices)], table.weights, table.needs
    if not (need := _turns_needed(cells[:secrets], members)):
        raise VerificationError("It puts secrets in one class that a guess can tell apart.")
    # No order costs less than heaviest first, but an avoided word must wait for the others.
    must_wait = table.avoided.copy()
    must_wait[table.opening] = False
    in_turn = sorted(members, key=lambda m: (must_wait[cells[m] == 0].all(), -weights[m]))
    tail, weight = int(weights[in_turn[:need]] @ np.arange(need)), weights[members].sum()
    # So the one that stands for the class is avoided only if every member is.
    first = min(members, key=lambda member: (table.avoided[member], member))
    cells[first], weights[members], needs[members] = cells[members].min(axis=0), 0, 0
    weights[first], needs[first] = weight, need
    return tail


def _turns_needed(cells: Array, members: list[int]) -> int:
    """How many turns these secrets take from the first win among them; 0 if they are no class.

    Either they are always won together, or else: each guess wins on one at most and answers the
    others alike, so they are found in turn; and after a win no other secret is left with them.
    """
    rows = cells[members]
    if (rows == rows[0]).all():
        return 1
    wins, losing = (rows == 0).sum(axis=0), rows.max(axis=0)
    alike = wins.max() == 1 and ((rows == 0) | (rows == losing)).all()
    left = (cells[:, wins == 1] == losing[wins == 1]).sum(axis=0)
    return len(members) if alike and (left == len(members) - 1).all() else 0


def _confirm(table: GameTable, image: Array, symmetry: Symmetry, game: Game) -> None:
    """Write `image`. Replies are numbered by their counts and text, which a symmetry keeps."""
    facts, cells = (table.weights, table.needs, table.avoided), table.replies[:, : len(image)]
    moved = image_of(symmetry, np.array(game.guesses), facts)
    blocks = np.array_split(np.flatnonzero(table.needs), len(cells) // 64 + 1)
    if moved is None or not (
        _keeps_every_reply(game.rules, symmetry)
        or all((cells[moved[rows]].take(moved, axis=1) == cells[rows]).all() for rows in blocks)
    ):
        raise VerificationError("One of its symmetries changes a list, a weight or a reply.")
    image[:] = moved


def _keeps_every_reply(rules: Rules, symmetry: Symmetry) -> bool:
    """Pegs only count equal symbols, whatever their names and the order of the places."""
    places, renaming = symmetry
    reorders = sorted(places) == list(range(rules.max_length))
    renames = sorted(renaming.values()) == sorted(renaming)
    return rules.family == "pegs" and rules.letters.plain and reorders and renames


def image_of(symmetry: Symmetry, words: Array, facts: Sequence[Array]) -> Array | None:
    """Each word's image; or None, unless the images are the same words with the same facts."""
    points = words.view(np.uint32).reshape(len(words), -1)
    if len(symmetry.places) != points.shape[1] or max(symmetry.places) >= points.shape[1]:
        return None
    reordered = points.take(symmetry.places, axis=1)
    moved = reordered.copy()
    for old, new in symmetry.renaming.items():
        moved[reordered == ord(old)] = ord(new)
    images, order = moved.view(words.dtype).ravel(), words.argsort()
    image = order[words.searchsorted(images, sorter=order) % len(words)]
    onto = (words[image] == images).all() and np.bincount(image).max() == 1
    return image if onto and all((f[image] == f[: len(words)]).all() for f in facts) else None


def _completed(table: GameTable) -> GameTable:
    """With what follows from the replies, once the classes are merged."""
    cells, words = table.replies, len(table.prices)
    secrets = np.flatnonzero(table.needs)
    won = [np.flatnonzero(cells[secret, :words] == 0).astype(np.uint32) for secret in secrets]
    winners, counts = np.concatenate(won), np.zeros(len(cells), np.int64)
    if np.bincount(winners).max(initial=0) > 1:
        raise VerificationError("A guess wins on several secrets that it puts in no class.")
    counts[secrets + 1] = list(map(len, won))
    bars = np.full((2, cells.shape[1]), BARRED, np.int32)
    bars[0, table.listed] = bars[1, table.listed[~table.avoided[table.listed]]] = 0
    most_parts = int(cells.max())  # Losing replies are numbered with no gaps.
    if len(secrets) < len(cells) - 1:  # But some of them may come from no secret that stands.
        blocks = np.array_split(cells, len(cells) * words // 2**22 + 1, axis=1)
        most_parts = max(_most_parts(block[secrets]) for block in blocks)
    return table._replace(
        most_parts=max(most_parts, 1), winners=winners, winners_start=counts.cumsum(), bars=bars
    )


def _most_parts(cells: Array) -> int:
    steps = np.diff(np.sort(cells, axis=0, kind="stable"), axis=0, prepend=cells.dtype.type(0))
    return int(np.count_nonzero(steps, axis=0).max(initial=0))
