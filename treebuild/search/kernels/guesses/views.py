"""A compact matrix of just the guesses that are legal at a position."""

from treebuild.native.language import inline, kernel, lowest_bit
from treebuild.native.layout import LANES, Ints, words_in
from treebuild.native.vectors import bits
from treebuild.search.kernels.legality import breaks_hints, is_ruled_out
from treebuild.search.kernels.stack import (
    as_bytes,
    as_cells,
    as_ints,
    as_longs,
    as_shorts,
    as_view,
    take,
)
from treebuild.search.structs import CONSISTENT, ULTRA, Frame, Search, View

_VIEW_BYTES = 8 * words_in(View)


@inline
def _list_legal(search: Search, position: Frame, columns: Ints) -> int:
    view = position.matrix
    if search.guess_rule == CONSISTENT:
        for index in range(position.size):
            columns[index] = view.own_column[position.secrets[index]]
        return position.size
    count = 0
    if search.guess_rule == ULTRA:
        for column in range(view.columns):
            columns[count] = column
            count += 1 - is_ruled_out(position, column)
        return count
    for start in range(0, view.columns, LANES):
        legal = ~bits(breaks_hints(position, start))
        while legal and start + lowest_bit(legal) < view.columns:
            columns[count] = start + lowest_bit(legal)
            count += 1
            legal &= legal - 1
    return count


@kernel
def keep_legal(search: Search, position: Frame, for_parts: int) -> None:
    """A view of the legal guesses alone, if that is much smaller and has room."""
    old, size = position.matrix, position.size
    columns = as_ints(take(search, 4 * old.stride))
    count = _list_legal(search, position, columns)
    stride = (count + LANES - 1) & -LANES
    hint_bytes = old.hint_bytes if for_parts else 0
    needed = (2 * size + hint_bytes + 10) * stride + 12 * search.secret_count
    if stride * (2 if for_parts else 4) > old.stride or 2 * needed > search.end - search.top:
        return
    search.work += (size + hint_bytes) * count // 4
    for index in range(count, stride):
        columns[index] = columns[count - 1]
    view = as_view(take(search, _VIEW_BYTES))
    view.stride, view.columns, view.hint_bytes = stride, count, hint_bytes
    view.has_planes = view.least_remembered = 0
    view.cells = as_cells(take(search, 2 * size * stride))
    view.hint_rows = as_bytes(take(search, hint_bytes * stride))
    view.row_start = as_longs(take(search, 8 * search.secret_count))
    view.own_column = as_ints(take(search, 4 * search.secret_count))
    view.guess_of = as_ints(take(search, 4 * stride))
    view.avoided = as_shorts(take(search, 2 * stride))
    view.most_parts = as_ints(take(search, 4 * stride // LANES))
    moved_to = as_ints(take(search, 4 * old.stride))
    for index in range(stride // LANES):
        view.most_parts[index] = 0
    for index in range(stride):
        view.avoided[index] = old.avoided[columns[index]]
    for index in range(count):
        view.guess_of[index] = old.guess_of[columns[index]]
        moved_to[columns[index]] = index
        most = old.most_parts[columns[index] // LANES]
        view.most_parts[index // LANES] = max(view.most_parts[index // LANES], most)
    for row in range(size):
        secret = position.secrets[row]
        view.row_start[secret] = row * stride
        view.own_column[secret] = moved_to[old.own_column[secret]]
        source, target = old.cells + old.row_start[secret], view.cells + row * stride
        for index in range(stride):
            target[index] = source[columns[index]]
    for row in range(hint_bytes):
        hint_source, hint_target = old.hint_rows + row * old.stride, view.hint_rows + row * stride
        for index in range(stride):
            hint_target[index] = hint_source[columns[index]]
    position.matrix = view
