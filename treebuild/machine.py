"""The time, the cores and the memory that this process may use.

On Linux a container, Slurm or systemd limits the last two by control groups, and a shell by
`ulimit`. The libraries that know this are loaded late, since a small search need not ask.
"""

import math
import os
import sys

from treebuild.errors import InputError

DEFAULT_SECONDS = 30.0
# Its stack, and what the C library maps for it to allocate from.
_ADDRESSES_PER_THREAD = 80 << 20


def checked_time(
    time: float | None, exact: bool = False, default: float | None = None
) -> float | None:
    """The seconds that a search may take, by `--time` and `--exact`. None is no limit."""
    if time is None:
        return None if exact else default
    if exact:
        raise InputError("An exact search has no time limit: give --exact or --time, not both.")
    if not 0 <= time < math.inf:
        raise InputError(f"The time must be a number of seconds, 0 or more, not {time}.")
    return time


def every_core() -> int:
    """The default number of threads. They take at most half of a limited address space."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    import proclimits

    cores, quota = len(os.sched_getaffinity(0)), proclimits.get_cpu_limit() or math.inf
    return max(1, math.ceil(min(cores, quota, _addresses_left() / _ADDRESSES_PER_THREAD / 2)))


def memory_at_hand(stacks: int = 0) -> int:
    """The size to which this process can grow, besides the `stacks` that it will only map."""
    import psutil

    free: float = psutil.virtual_memory().available
    if sys.platform == "linux":
        import proclimits

        group = proclimits.get_memory_budget()
        unmapped = _addresses_left() - stacks
        free = min(free, unmapped, group.available if group else math.inf)
    return int(psutil.Process().memory_info().rss + max(free, 0))


def _addresses_left() -> float:
    """Under `ulimit -v` and `ulimit -d` memory counts as soon as it is reserved."""
    import resource

    left = math.inf
    for kind, use in ((resource.RLIMIT_AS, "vms"), (resource.RLIMIT_DATA, "data")):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            import psutil

            left = min(left, limit - getattr(psutil.Process().memory_info(), use))
    return left
