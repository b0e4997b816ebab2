"""Which units the search for good trees needs next. It runs the kernel's race in the open."""

from collections.abc import Generator

from treebuild.search.frontier import Branch, Choice, Job, Pace
from treebuild.search.searcher import rivals_at
from treebuild.search.structs import IMPOSSIBLE
from treebuild.search.units import Unit


def improving(branch: Branch, level: int, pace: Pace) -> Generator[Job, None, bool]:
    """Jobs, not yet in hand, toward finishing `level`. Returns whether it is finished."""
    if branch.settled or branch.levels_done > level:
        return True
    if branch.rivals is None or level > branch.rivals_last:
        if not branch.improving:
            start = branch.plan.nodes if branch.plan else None
            unit = Unit(branch.place, branch.for_depth, (), IMPOSSIBLE, level, pace.budget, start)
            yield Job(branch, unit)
        return False
    count = rivals_at(level, branch.for_depth)
    guesses = dict.fromkeys([*([branch.plan.guess] if branch.plan else ()), *branch.rivals[:count]])
    field = [branch.choice(guess) for guess in guesses]
    for stage in [level] if branch.for_depth else range(level + 1):
        finished = True
        for choice in field:
            finished &= yield from _improving_choice(choice, stage, pace)
        if not finished:
            return False
        field.sort(key=lambda choice: choice.upper)
        field = field[: rivals_at(max(level - stage - 1, 0), False)]
    branch.levels_done = level + 1
    return True


def _improving_choice(choice: Choice, level: int, pace: Pace) -> Generator[Job, None, bool]:
    branch = choice.branch
    hopeless = branch.bound_of(choice.guess) > min(branch.ceiling, IMPOSSIBLE - 1)
    if choice.levels_done > level or hopeless:
        return True
    if choice.parts is None:
        if choice.guess not in branch.improving:
            start = choice.plan.nodes if choice.plan else None
            guesses, cutoff = (choice.guess,), branch.ceiling
            unit = Unit(branch.place, branch.for_depth, guesses, cutoff, level, pace.budget, start)
            yield Job(branch, unit)
        return False
    finished = True
    for part in reversed(choice.parts):
        if not (yield from improving(part, level, pace)):
            finished = False
            if branch.for_depth:
                # The easier parts matter only if this one fits.
                break
        elif part.plan is None:
            finished = True
            break
    choice.levels_done = level + 1 if finished else choice.levels_done
    return finished
