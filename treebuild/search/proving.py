"""Which units a proof needs next, the most useful first."""

import math
from collections.abc import Iterator

import numpy as np

from treebuild.search.frontier import Branch, Choice, Job, Pace
from treebuild.search.structs import IMPOSSIBLE
from treebuild.search.units import Unit

_LARGEST_BATCH = 512


def proving(branch: Branch, cutoff: int, pace: Pace) -> Iterator[Job]:
    """Jobs, not yet in hand, toward a bound of `cutoff` or else the least total."""
    cutoff = min(cutoff, branch.ceiling)
    if branch.lower >= cutoff:
        return
    if branch.guesses is None:
        if not branch.proving:
            start = branch.plan.nodes if branch.plan else None
            unit = Unit(branch.place, branch.for_depth, (), cutoff, None, pace.budget, start)
            yield Job(branch, unit)
        return
    taken = set(branch.proving)
    for guess, choice in sorted(branch.choices.items(), key=lambda item: item[1].upper):
        if choice.parts is not None or branch.bound_of(guess) >= choice.upper:
            taken.add(guess)
            if branch.lists(guess) and branch.bound_of(guess) < min(cutoff, choice.upper):
                yield from _proving_choice(choice, cutoff, pace)
    left = np.flatnonzero(branch.bounds < cutoff)
    size = min(branch.batch, _LARGEST_BATCH, len(left) // (2 * pace.workers) + 1)
    if not branch.for_depth:
        left = left[np.argsort(branch.bounds[left], kind="stable")]
    free = [g for g in branch.guesses[left[: size + len(taken)]].tolist() if g not in taken]
    if free:
        unit = Unit(branch.place, branch.for_depth, tuple(free[:size]), cutoff, None, pace.budget)
        yield Job(branch, unit)


def _proving_choice(choice: Choice, cutoff: int, pace: Pace) -> Iterator[Job]:
    """As in the kernel, the smaller parts each gain a share, and the largest gains the rest."""
    parts = [part for part in choice.parts or () if not part.settled]
    if not parts:
        return
    if choice.branch.for_depth:
        yield from proving(parts[-1], IMPOSSIBLE, pace)
        return
    if (choice.cutoff, choice.rounds and parts[-1].target) != (cutoff, IMPOSSIBLE):
        _set_targets(choice, parts, cutoff)
    behind = [part for part in parts[:-1] if part.lower < part.target]
    for part in behind:
        yield from proving(part, min(part.target, _all_of(choice, part, cutoff)), pace)
    if not behind or cutoff == IMPOSSIBLE:
        yield from proving(parts[-1], _all_of(choice, parts[-1], cutoff), pace)


def _all_of(choice: Choice, part: Branch, cutoff: int) -> int:
    """The bound that `part` would need in order to refute `choice` alone."""
    return IMPOSSIBLE if cutoff == IMPOSSIBLE else part.lower + cutoff - choice.lower


def _set_targets(choice: Choice, parts: list[Branch], cutoff: int) -> None:
    """Start a round. If the last ended with its largest part settled, ask for much more."""
    choice.rounds = choice.rounds + 1 if choice.cutoff == cutoff else 1
    choice.cutoff = cutoff
    share = 4 ** min(choice.rounds - 1, 20) * (cutoff - choice.lower)
    sizes = sum(len(part.place.secrets) for part in parts)
    for part in parts:
        part.target = part.lower + math.ceil(share * len(part.place.secrets) / sizes)
    parts[-1].target = IMPOSSIBLE
