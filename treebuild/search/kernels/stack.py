"""The stack that the kernels allocate from, and the checks that end a search early."""

from treebuild.native.language import inline, pointer_from, read_shared, stack_pointer
from treebuild.native.layout import Bytes, Cells, Ints, Longs, Shorts
from treebuild.search.structs import (
    OUT_OF_BUDGET,
    OUT_OF_ROOM,
    RUNNING,
    STOPPED,
    Frame,
    Search,
    View,
)

as_bytes = pointer_from(Bytes)
as_cells = pointer_from(Cells)
as_ints = pointer_from(Ints)
as_longs = pointer_from(Longs)
as_shorts = pointer_from(Shorts)
as_frames = pointer_from(Frame)
as_view = pointer_from(View)


@inline
def take(search: Search, size: int) -> int:
    """The address of `size` bytes. Restoring `search.top` frees them."""
    start = search.top
    search.top = start + ((size + 63) & -64)
    return start


@inline
def halted(search: Search) -> bool:
    """Whether the search must unwind. Past `search.end` there is room for one more level."""
    if search.status == RUNNING:
        if search.top > search.end or stack_pointer() < search.floor:
            search.status = OUT_OF_ROOM
        elif search.work > search.budget:
            search.status = OUT_OF_BUDGET
        elif read_shared(search.stop_flag):
            search.status = STOPPED
    return search.status != RUNNING


@inline
def uses(search: Search, rule: int) -> bool:
    return search.pruning & rule != 0


@inline
def mix(word: int) -> int:
    """Scatter the bits of `word`."""
    word = (word ^ (word >> 31 & 0x1FFFFFFFF)) * 0x2545F4914F6CDD1D
    word = (word ^ (word >> 29 & 0x7FFFFFFFF)) * 0x5851F42D4C957F2D
    return word ^ (word >> 32 & 0xFFFFFFFF)
