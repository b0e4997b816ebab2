"""One thread's memory, laid out as the kernels expect it."""

from typing import Any

import numpy as np

from treebuild.native.layout import LANES, PLANE_WORDS, address, aligned
from treebuild.native.stacks import stack_room
from treebuild.search.memo import Memo
from treebuild.search.problem import Indices, Problem
from treebuild.search.structs import NODE_FIELDS, TILE_ROWS, ULTRA, Search, View

_STACK_LEVELS = 32
# Only ultra has more, and it has no rows of hints.
_MOST_HINT_WORDS = 64
_SPARE_STACK = 12 << 20


def _stack_bytes(secrets: int, stride: int, replies: int, hint_words: int) -> tuple[int, int]:
    """The kernels' stack, and the most of it that they take between two checks."""
    level = (256 + 8 * hint_words) * min(secrets, replies) + 16 * (secrets + stride) + 4096
    between_checks = 2 * level + 96 * (stride + secrets) + (1 << 17)
    return _STACK_LEVELS * level + _SPARE_STACK + between_checks, between_checks


def workspace_bytes(secrets: int, stride: int, replies: int, hint_words: int) -> int:
    """An upper bound on one thread's memory."""
    arrays = 128 * secrets + (48 + 16 * min(hint_words, _MOST_HINT_WORDS)) * stride + 40 * replies
    return _stack_bytes(secrets, stride, replies, hint_words)[0] + arrays


def _random_words(count: int) -> Any:
    """The same on every run (SplitMix64), so that node counts can be compared."""
    words = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        words = (words ^ words >> np.uint64(shift)) * np.uint64(factor)
    return words


class Workspace:
    """Owns the arrays whose addresses `search` holds."""

    def __init__(self, problem: Problem, memo: Memo, pruning: int) -> None:
        count, stride = problem.cells.shape
        hint_words = stride // LANES if problem.guess_rule == ULTRA else problem.hints.shape[1]
        self._kept: list[Any] = [problem, memo]
        stack_size, margin = _stack_bytes(count, stride, problem.replies + 1, hint_words)
        self.stack = aligned(stack_size, np.uint8)
        self.path = np.zeros(count + 4096, np.int32)
        self.tree = np.zeros((2 * count + 1, NODE_FIELDS), np.int32)
        self.tickets = np.zeros(stride + 1, np.int64)
        self.bounds = np.zeros(stride + 1, np.int64)
        matrix = self._struct(
            View,
            cells=problem.cells,
            stride=stride,
            columns=problem.columns,
            row_start=np.arange(count, dtype=np.int64) * stride,
            own_column=problem.own_column,
            guess_of=np.arange(stride, dtype=np.int32),
            most_parts=problem.most_parts,
            avoided=problem.avoided * np.uint16(0xFFFF),
            hint_bytes=8 * problem.hints.shape[1],
            hint_rows=self._hint_rows(problem),
        )
        self.search: Any = self._struct(
            Search,
            matrix=matrix,
            secret_count=count,
            replies=problem.replies,
            growth=1,
            verdicts=problem.verdicts,
            shares_verdicts=int(problem.verdicts.max(initial=0) + 1 < count),
            verdict_weights=np.zeros(len(problem.verdicts), np.int64),
            needs=problem.needs,
            salts=_random_words(2 * count),
            hint_words=hint_words,
            hints=problem.hints,
            as_secrets=problem.as_secrets,
            avoids=int(problem.avoided.any()),
            innocent=problem.innocent,
            has_blind=problem.blind.size,
            blind=problem.blind,
            symbol_count=problem.symmetries.shape[1] - problem.symbols.shape[1],
            symbols=problem.symbols,
            symmetry_count=len(problem.symmetries),
            symmetries=problem.symmetries,
            pruning=int(pruning),
            stop_flag=memo.stop_flag,
            path=self.path,
            end=address(self.stack) + stack_size - margin,
            stack_room=stack_room(),
            starts=np.zeros(count + 8, np.int64),
            sums=aligned(9 * (stride // LANES + 2 * PLANE_WORDS), np.int64),
            unplaced=np.zeros(stride // LANES, np.int64),
            units=np.zeros(count, np.uint16),
            values=aligned(stride, np.uint16),
            bonuses=aligned(stride, np.uint16),
            ruled_out=aligned(stride, np.uint16),
            tile=aligned(TILE_ROWS * LANES, problem.cells.dtype),
            counts=np.zeros(problem.replies + 1, np.int32),
            running_counts=np.zeros(problem.replies + 1, np.int64),
            replies_seen=np.zeros(count + problem.replies + 2, np.int32),
            row_replies=np.zeros(count, np.int32),
            layers=np.zeros(3 * count + 3, np.int64),
            logs=np.log2(np.arange(count + 1).clip(1), dtype=np.float32),
            tree=self.tree,
        )

    def add_endgames(self, endgames: Indices) -> None:
        sizes, lengths = np.zeros((2, endgames.max() + 1), np.int32)
        self._kept.append((endgames, sizes, lengths))
        search = self.search
        search.endgames, search.endgame_stride = address(endgames), endgames.shape[1]
        search.endgame_sizes, search.endgame_lengths = address(sizes), address(lengths)

    def _struct(self, kind: Any, **fields: Any) -> Any:
        self._kept.append(fields)
        return kind(**fields)

    @staticmethod
    def _hint_rows(problem: Problem) -> Any:
        by_guess = problem.hints.view(np.uint8).reshape(
            len(problem.hints), 8 * problem.hints.shape[1]
        )
        rows = aligned(by_guess.shape[::-1], np.uint8)
        rows[:] = by_guess.T
        return rows
