"""The reply to every guess at every secret, as a matrix of small numbers."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treebuild.games.rules import NO, WIN, Rules, Table
from treebuild.matrix.spelled import COUNTED_LETTERS, Spelled, in_blocks, letter_numbers
from treebuild.native.layout import LANES, aligned, padded
from treebuild.native.library import Library, library

# Rows are filled a few at a time, so that Ctrl-C is heard between the calls.
_CELLS_PER_CALL = 50_000_000


@dataclass(frozen=True)
class Scores:
    """`cells[secret, guess]` is 0 for a win, and a positive number for each losing reply.

    `cells` is the left of `rows`, in which copies of the last guess fill the last vector.
    """

    replies: Sequence[str]
    rows: NDArray[Any]
    cells: NDArray[Any]

    def reply_text(self, number: int) -> str:
        return self.replies[number - 1] if number else WIN


def matrix_kernels(cell_size: int) -> Library:
    return library(("matrix/kernels",), cell_size)


def highest_cell(rules: Rules) -> int:
    return len(rules.kind.replies())


def cell_size(rules: Rules) -> int:
    """The bytes in a cell."""
    return 1 if highest_cell(rules) < 256 else 2


def winning_form(rules: Rules, word: str) -> str:
    """A guess wins against exactly the secrets that share this form with it."""
    return rules.anagram_form(word) if rules.anagram_wins else rules.letters.of(word)


def scoring_form(rules: Rules) -> Callable[[str], str]:
    """Words of one form give, and get, the same reply from every word but each other."""
    form, scored = rules.kind.scoring_form, rules.letters.of
    return form if rules.letters.plain else lambda word: form(scored(word))


def score_matrix(rules: Rules, secrets: Sequence[str], guesses: Sequence[str]) -> Scores:
    """The matrix for any words that `rules` can score, whether or not a list holds them."""
    replies = rules.kind.replies()
    rows = aligned((len(secrets), padded(len(guesses))), f"u{cell_size(rules)}")
    if kernel := rules.kind.kernel():
        _fill(*kernel, [*map(rules.letters.of, secrets)], [*map(rules.letters.of, guesses)], rows)
    elif rules.table:
        _look_up(rules.table, secrets, guesses, rows)
    else:
        number_of = {reply: number for number, reply in enumerate([WIN, *replies])}
        for row, secret in zip(rows, secrets, strict=True):
            row[: len(guesses)] = [number_of[rules.reply(guess, secret)] for guess in guesses]
    _mark_wins(rules, secrets, guesses, rows)
    rows[:, len(guesses) :] = rows[:, len(guesses) - 1, None]
    return Scores(replies, rows, rows[:, : len(guesses)])


def _fill(
    kernel: str,
    flags: Sequence[int],
    secrets: Sequence[str],
    guesses: Sequence[str],
    rows: NDArray[Any],
) -> None:
    letters = letter_numbers([*secrets, *guesses])
    length, stride = letters.shape[1], rows.shape[1]
    blocks = in_blocks(letters[len(secrets) :])
    scratch = aligned(2 * length * LANES, np.uint16)
    counted, counts = np.zeros(COUNTED_LETTERS, np.uint16), aligned(COUNTED_LETTERS * stride, "u1")
    step = max(1, _CELLS_PER_CALL // stride)
    for first in range(0, len(secrets), step):
        words = Spelled(
            length=length,
            secret_count=min(step, len(secrets) - first),
            secrets=letters[first:],
            stride=stride,
            guesses=blocks,
            cells=rows[first:],
            scratch=scratch,
            counted=counted,
            counts=counts,
        )
        getattr(matrix_kernels(rows.itemsize), kernel)(words, *flags)


def _look_up(
    table: Table, secrets: Sequence[str], guesses: Sequence[str], rows: NDArray[Any]
) -> None:
    width = len(table.guesses)
    cells = np.frombuffer(table.cells, np.uint16).reshape(len(table.secrets), width)
    # One more column stands for every secret that has none of its own.
    columns = np.array([table.column_of.get(guess, width) for guess in guesses], np.intp)
    numbers = np.full(width + 1, table.replies.index(NO) + 1 if NO in table.replies else 0)
    for row, secret in zip(rows, secrets, strict=True):
        numbers[:width] = cells[table.row_of[secret]] + 1
        row[: len(guesses)] = numbers[columns]


def _mark_wins(
    rules: Rules, secrets: Sequence[str], guesses: Sequence[str], rows: NDArray[Any]
) -> None:
    beaten: dict[str, list[int]] = {}
    for row, secret in enumerate(secrets):
        beaten.setdefault(winning_form(rules, secret), []).append(row)
    wins = [
        row * rows.shape[1] + column
        for column, guess in enumerate(guesses)
        for row in beaten.get(winning_form(rules, guess), ())
    ]
    rows.reshape(-1)[wins] = 0


def hint_bits(words: Sequence[str], rules: Rules) -> NDArray[np.int64]:
    """By word, a bit for each hint of hard mode. A reply reveals what guess and secret share."""
    bit_of: dict[Hashable, int] = defaultdict((1 << place for place in count()).__next__)
    hints = map(rules.kind.hints, map(rules.letters.of, words))
    bits = [sum(map(bit_of.__getitem__, own)) for own in hints]
    size = -(-len(bit_of) // 64) * 8
    packed = bytearray().join(each.to_bytes(size, "little") for each in bits)
    return np.frombuffer(packed, np.int64).reshape(len(words), -1)
