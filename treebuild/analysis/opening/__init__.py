"""The best fixed opening: `shortlist` finds likely ones, `plain` and `search` total them.

A key's is found by `key`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Opening:
    """The guesses of `opening`, then the best play found, take `total` and no less than
    `total_bound`. No opening of its size takes less than `size_bound`; it is `optimal` if it does
    no worse than that.
    """

    opening: tuple[str, ...]
    total: int | float
    mean: float
    total_bound: int | float
    size_bound: int | float
    optimal: bool
