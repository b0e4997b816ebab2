"""Keeps the frontier within an allowance of memory, however long the search runs."""

from collections.abc import Iterable, Iterator

from treebuild.search.frontier import Branch, Choice

_OBJECT_BYTES = 1500


def trim(roots: Iterable[Branch], allowance: int) -> None:
    """Close the guesses that are refuted, then those least recently worked on.

    A closed guess keeps its bound and its best total, and the memo may have the rest.
    """
    choices = [choice for branch in roots for choice in _live_choices(branch)]
    sizes = {choice: _bytes_of(choice) for choice in choices}
    held = sum(sizes.values())
    if held <= allowance:
        return
    # A guess is touched whenever anything below it is, so the deeper one closes first.
    for choice in sorted(choices, key=lambda choice: choice.touched):
        if 2 * held > allowance:
            held -= sizes[choice]
            choice.close()


def _live_choices(branch: Branch) -> Iterator[Choice]:
    for choice in branch.choices.values():
        if branch.bound_of(choice.guess) >= min(branch.ceiling, choice.upper):
            choice.close()
        yield choice
        for part in choice.parts or ():
            yield from _live_choices(part)


def _bytes_of(choice: Choice) -> int:
    plans = [choice.plan, *(part.plan for part in choice.parts or ())]
    return sum(plan.nodes.nbytes for plan in plans if plan) + sum(
        _OBJECT_BYTES + part.place.secrets.nbytes + part.listing_bytes
        for part in choice.parts or ()
    )
