"""Numbers each guess's replies densely, which is what makes counting its parts cheap."""

from treebuild.native.language import entry, prefetch
from treebuild.native.layout import LANES, Cells, Ints, Shorts


@entry
def renumber(cells: Cells, rows: int, stride: int, replies: int, table: Shorts, used: Ints) -> None:
    """In each column, number the losing replies from 1 as they first appear; a win stays 0.

    `table` has room for `replies` numbers in each lane. `used` gets each column's highest number.
    """
    for start in range(0, stride, LANES):
        for slot in range(replies * LANES):
            table[slot] = 1 if slot < LANES else 0
        for row in range(rows):
            block = cells + row * stride + start
            prefetch(block + 8 * stride)
            for lane in range(LANES):
                slot = block[lane] * LANES + lane
                if table[slot] == 0:
                    used[start + lane] += 1
                    table[slot] = used[start + lane] + 1
                block[lane] = table[slot] - 1
