"""Sizes up guesses by the weights of the parts that they make."""

from treebuild.matrix.measures import ELIMINATED, ENTROPY, LARGEST, TABULATED, Weighing
from treebuild.native.language import entry, inline, log2
from treebuild.native.layout import LANES, Doubles, Longs, Shorts
from treebuild.native.vectors import store
from treebuild.search.kernels.guesses.tallies import REPLIES_PER_TALLY, no_counts, tally_onto


@entry
def add_part_weights(job: Weighing, columns: Longs, count: int, sums: Longs) -> None:
    """Add each secret's weight to `sums`, by [guess, reply]."""
    replies = job.replies
    for index in range(job.row_count):
        row, weight = job.cells + job.rows[index] * job.stride, job.weights[index]
        for guess in range(count):
            sums[guess * replies + row[columns[guess]]] += weight


@inline
def _with_part(cost: float, part: int, measure: int, x_log_x: Doubles) -> float:
    if measure == ENTROPY:
        return float(cost + (x_log_x[part] if part < TABULATED else part * log2(float(part))))
    if measure == ELIMINATED:
        return cost + float(part) * float(part)
    return max(cost, float(part)) if measure == LARGEST else cost - min(part, 1)


@entry
def cost_guesses(job: Weighing, columns: Longs, count: int, measure: int, costs: Doubles) -> None:
    replies, sums, x_log_x = job.replies, job.sums, job.x_log_x
    # Each part is read once and cleared: by its secrets if they are fewer than the replies.
    by_secret = job.row_count < replies
    start = 0
    while start < count:
        block, size = columns + start, min(job.block, count - start)
        add_part_weights(job, block, size, sums)
        for index in range(job.row_count if by_secret else replies):
            row = job.cells + job.rows[index if by_secret else 0] * job.stride
            for guess in range(size):
                slot = guess * replies + (row[block[guess]] if by_secret else index)
                costs[start + guess] = _with_part(
                    costs[start + guess], sums[slot], measure, x_log_x
                )
                sums[slot] = 0
        start += size


@entry
def cost_every_guess(job: Weighing, measure: int, costs: Doubles, counts: Shorts) -> None:
    """The same for secrets that weigh 1, by counting each reply for 64 guesses at a time.

    Here `job.rows` holds each row's offset.
    """
    for start in range(0, job.stride, LANES):
        for reply in range(0, job.replies, REPLIES_PER_TALLY):
            cells = job.cells + start
            a, b, c, d, e = tally_onto(no_counts(), cells, job.rows, 0, job.row_count, reply)
            store(counts, a)
            store(counts + LANES, b)
            store(counts + 2 * LANES, c)
            store(counts + 3 * LANES, d)
            store(counts + 4 * LANES, e)
            for index in range(min(REPLIES_PER_TALLY, job.replies - reply) * LANES):
                cost = costs + start + index % LANES
                cost[0] = _with_part(cost[0], counts[index], measure, job.x_log_x)
