"""How many threads to use, and how to share out the memory before any of it is taken."""

import os
import re

import psutil

from treebuild.errors import InputError
from treebuild.matrix.encoding import Layout
from treebuild.matrix.scores import cell_size
from treebuild.search.workspace import workspace_bytes
from treebuild.text import byte_size

_SAFE_SHARE = 0.6
_LEAST_MEMO = 1 << 20
# The interpreter with its libraries, the check of the classes, and the search's open positions.
_PROCESS_BYTES = 200 << 20
# A secret's words, nodes and copies of its plan.
_BYTES_PER_SECRET = 3000
_BYTES_PER_GUESS = 600
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}


def parse_size(size: int | str) -> int:
    """Bytes, from a number or from text such as `4GB`, which is 4 * 2**30."""
    found = re.fullmatch(r"(\d{1,20}(?:\.\d*)?)\s*([kmgt]?)(?:i?b)?", str(size).strip().lower())
    if not found:
        raise InputError(f"The memory must be a size such as 500MB or 4GB, not {size!r}.")
    return int(float(found[1]) * _UNITS[found[2]])


def every_core() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def free_memory() -> int:
    """What the machine can spare, or what this process's control group has left if that is less."""
    free = int(psutil.virtual_memory().available)
    try:
        with open("/sys/fs/cgroup/memory.max") as limit:
            return min(free, int(limit.read()))
    except (OSError, ValueError):
        return free


def memo_size(layout: Layout, threads: int, memory: int | None) -> int:
    """What `memory` leaves for the memo. A build that does not fit is refused."""
    rules, rows, stride = layout.game.rules, len(layout.classes), layout.stride
    # Two-byte cells may be copied into one-byte cells.
    matrix = rows * stride * (2 * cell_size(rules) - 1)
    letters = len(set("".join(layout.legal))) if rules.guess_rule == "hard" else 0
    hint_words = -(-2 * letters * rules.max_length // 64)
    fixed = (
        _PROCESS_BYTES
        + matrix
        + _BYTES_PER_SECRET * len(layout.game.secrets)
        + _BYTES_PER_GUESS * len(layout.game.guesses)
        + (threads + 1) * (workspace_bytes(rows, stride, hint_words) + 8 * hint_words * stride)
    )
    needed, free = fixed + _LEAST_MEMO, free_memory()
    if needed > (free if memory is None else min(memory, free)):
        limit = f"only {byte_size(free)} is free"
        if memory is not None and memory < needed:
            limit = f"--memory allows {byte_size(memory)}"
        raise InputError(
            f"This build needs {byte_size(needed)} of memory, {byte_size(matrix)} of it for "
            f"the score matrix, but {limit}."
        )
    if memory is None:
        return max(int((free - fixed) * _SAFE_SHARE), _LEAST_MEMO)
    return min(memory, free) - fixed
