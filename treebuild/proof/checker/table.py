"""A game as numbers, from its plain replies, with a proof's classes and symmetries confirmed."""

import math
import multiprocessing
import os
import signal
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from treebuild.errors import VerificationError
from treebuild.games.game import Game
from treebuild.games.rules import WIN, Rules
from treebuild.proof.format import Proof, Symmetry
from treebuild.tree.model import Options

Array: TypeAlias = np.ndarray[Any, Any]
Watch: TypeAlias = Callable[[str, int, int], object]  # what is being done, how far, of how much
ANY, FITTING, HARD = range(3)
NO_CAP = 1 << 30
NO_TREE = 1 << 61  # Above every total, so a bound this high says that no tree fits.


class Table(NamedTuple):
    """Arrays are by word, the secrets first. One member of each class stands for all of it."""

    replies: Array  # by [secret, guess]; 0 is the win
    reply_count: int
    weights: Array
    needs: Array  # the turns that a class takes from its first win on; 0 if it stands for none
    avoided: Array
    hints: Array  # bits
    keys: Array  # random: two numbers for a secret left, two for a guess made; last, for a turn
    symmetries: Array  # by [symmetry, word]: the word's image
    opening: Array
    first_from: Array
    listed: int  # Later words can only be forced.
    rule: int
    most_parts: int = 0
    turn_of: Array = np.zeros(0)  # the earliest turn for the first secret found, the second, ...
    max_depth: int = NO_CAP


def plain_replies(
    game: Game, options: Options, threads: int, watch: Watch
) -> tuple[dict[str, int], Array]:
    """Each word's number, and the replies. Under `ultra`, a guess too must fit the replies."""
    rules, ultra = game.rules, game.rules.guess_rule == "ultra"
    rows = tuple(filter(rules.can_be_secret, game.guesses)) if ultra else game.secrets
    words = list(dict.fromkeys([*rows, *game.guesses, *options.opening, *options.first_from]))
    cells = np.zeros((len(rows), len(words)), np.min_scalar_type(len(rules.kind.replies())))
    column, per_job = partial(_column, rules, rows), 100_000 // len(rows) + 1
    with ExitStack() as stack:
        columns: Iterable[Array] = map(column, words)
        if threads > 1 and len(words) > per_job and not rules.table:
            start = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
            deaf = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
            pool = ProcessPoolExecutor(min(threads, 60), start, deaf)
            stack.callback(pool.shutdown, cancel_futures=True)
            columns = pool.map(column, words, chunksize=per_job)
        for guess, replies in enumerate(columns):
            np.copyto(cells[:, guess], replies, casting="safe")
            watch("Scoring every guess", guess + 1, len(words))
    return {word: number for number, word in enumerate(words)}, cells


def _column(rules: Rules, rows: Sequence[str], guess: str) -> Array:
    """Losing replies are numbered from 1: the commonest first, and then in the order of text."""
    counts = Counter(replies := [rules.reply(guess, secret) for secret in rows])
    losing = sorted(counts.keys() - {WIN}, key=lambda reply: (-counts[reply], reply))
    number_of = {reply: number for number, reply in enumerate([WIN, *losing])}
    return np.array([number_of[reply] for reply in replies], np.min_scalar_type(len(losing)))


def turns_needed(cells: Array, members: list[int]) -> int:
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


def make_table(
    game: Game, options: Options, proof: Proof, number_of: dict[str, int], cells: Array
) -> tuple[Table, int, int]:
    """The table, `unit` and `tail`: a bound `b` in it is `unit * (b + tail)` in the game."""
    words, secrets, listed = list(number_of), len(game.secrets), len(game.guesses)
    # Rounding weights down only lowers totals. It keeps the total of any useful tree in range.
    unit, longest = math.gcd(*game.weight_of.values()), secrets + len(options.opening) + 1
    unit *= sum(game.weight_of.values()) // unit * longest // (NO_TREE // 2) + 1
    rule = {"any": ANY, "hard": HARD}.get(game.rules.guess_rule, FITTING)
    keys = np.frombuffer(os.urandom(32 * len(words) + 32), np.int64).reshape(-1, 4).copy()
    if rule == ANY or (rule == FITTING and listed == secrets):
        keys[:, 2:] = 0  # The secrets left decide what is legal, whichever guesses were made.
    elif proof.symmetries:
        raise VerificationError("It uses a symmetry, which this guess rule does not allow.")
    table = Table(
        replies=cells,
        reply_count=int(cells.max()) + 1,
        weights=np.array([game.weight_of.get(word, 0) // unit for word in words], np.int64),
        needs=(np.arange(len(words)) < secrets).astype(np.int64),
        # A proof may ignore the avoided words, since more legal guesses can only lower a total.
        avoided=np.array([word in game.avoided for word in words]) & proof.avoids,
        hints=_hint_bits(game.rules, words if rule == HARD else []),
        keys=keys,
        symmetries=np.zeros((len(proof.symmetries), listed), np.int64),
        opening=np.array([number_of[word] for word in options.opening], np.int64),
        first_from=np.array([number_of[word] for word in options.first_from], np.int64),
        listed=listed,
        rule=rule,
    )
    merged = [word for members in proof.classes for word in members]
    if len(set(merged) & game.weight_of.keys()) < len(merged) or not all(proof.classes):
        raise VerificationError("Its classes overlap, or hold something that is no secret.")
    tail = sum(_merge(table, secrets, [number_of[w] for w in each]) for each in proof.classes)
    for image, symmetry in zip(table.symmetries, proof.symmetries, strict=True):
        _confirm(table, image, symmetry, number_of)
    return _with_capacity(table), unit, tail


def _hint_bits(rules: Rules, words: list[str]) -> Array:
    owned = [set(rules.kind.hints(rules.letters.of(word))) for word in words]
    every_hint = set().union(*owned)
    has = np.array([[hint in own for hint in every_hint] for own in owned] or [[]], bool)
    return np.packbits(has, axis=1)


def _merge(table: Table, secrets: int, members: list[int]) -> int:
    """Let one secret stand for its class. Gives the least that the turns after the first cost."""
    cells, weights, needs = table.replies, table.weights, table.needs
    if not (need := turns_needed(cells[:secrets], members)):
        raise VerificationError("It puts secrets in one class that a guess can tell apart.")
    # So the one that stands for the class is avoided only if every member is.
    first = min(members, key=lambda member: (table.avoided[member], member))
    in_turn = np.sort(weights[members])[::-1]  # No order costs less than heaviest first.
    cells[first], weights[members], needs[members] = cells[members].min(axis=0), 0, 0
    weights[first], needs[first] = in_turn.sum(), need
    return int(in_turn[:need] @ np.arange(need))


def _confirm(table: Table, image: Array, symmetry: Symmetry, number_of: dict[str, int]) -> None:
    """Write `image`. Replies are numbered by their counts and text, which a symmetry keeps."""
    facts, cells = (table.weights, table.needs, table.avoided), table.replies[:, : table.listed]
    image[:] = (moved := image_of(symmetry, number_of, table.listed, facts)) or 0
    blocks = np.array_split(np.flatnonzero(table.needs), len(cells) // 64 + 1)
    same = (cells[image[rows]].take(image, axis=1) == cells[rows] for rows in blocks)
    if not moved or not all(map(np.all, same)):
        raise VerificationError("One of its symmetries changes a list, a weight or a reply.")


def image_of(
    symmetry: Symmetry, number_of: dict[str, int], listed: int, facts: Sequence[Array]
) -> list[int]:
    """Each listed word's image; or nothing, unless they are the same words with the same facts."""
    renaming, words = str.maketrans(symmetry.renaming), list(number_of)[:listed]
    moved = ("".join(word[place : place + 1] for place in symmetry.places) for word in words)
    image = [number_of.get(word.translate(renaming), -1) for word in moved]
    onto = sorted(image) == list(range(listed))
    return image if onto and all((fact[image] == fact[:listed]).all() for fact in facts) else []


def _with_capacity(table: Table) -> Table:
    """A guess wins on one secret and leaves `b` parts, so turns find at most 1, b, b², ..."""
    secrets, most_parts, turns = np.flatnonzero(table.needs), 1, [1]
    for column in table.replies.T:
        sizes = np.bincount(column[secrets])
        if sizes[0] > 1:
            raise VerificationError("A guess wins on several secrets that it puts in no class.")
        most_parts = max(most_parts, int(np.count_nonzero(sizes[1:])))
    while len(turns) < len(secrets):
        turns += [turns[-1] + 1] * min(most_parts ** turns[-1], len(secrets))
    return table._replace(most_parts=most_parts, turn_of=np.array(turns, np.int64))
