"""What the search asks of a game's ending, and of a task's objective.

The compiler links one file of each to the search, and that file has an entry of each name here.
A guess that is *listed* goes on a ticket, and a lower rank is tried sooner.
"""

# mypy: disable-error-code="empty-body"
from treebuild.native.language import hook
from treebuild.native.layout import Longs
from treebuild.search.structs import Frame, Search

# The ending, in its folder's ending.py.


@hook
def keep_open(search: Search, parts: Frame, count: int) -> int:
    """Move up the parts in which the game goes on, and return their count."""


@hook
def narrow(search: Search, position: Frame, for_parts: int) -> None:
    """Give `position` the view that is quickest to scan, on the stack.

    Unless `for_parts`, the view serves one scan only.
    """


@hook
def any_guess(search: Search, position: Frame) -> int:
    """A legal guess that ends a game or splits the secrets."""


@hook
def try_to_refute(search: Search, position: Frame, searches: int) -> None:
    """Make `lower` impossible if some rule shows that the turns left are too few.

    Unless it `searches`, it takes about as long as a scan.
    """


@hook
def list_fitting(search: Search, position: Frame, tickets: Longs) -> int:
    """List the guesses that a search for any tree within the turns left must try."""


@hook
def urgency(search: Search, part: Frame) -> int:
    """The higher, the sooner a part is tried for a fit: it is likely to fail, and quick to."""


# The objective, in the file of its name.


@hook
def turn_cost(search: Search, position: Frame, guess: int) -> int:
    """What this turn costs all the secrets of `position`."""


@hook
def stage_of(search: Search, position: Frame) -> int:
    """What decides a position's cost, beside its secrets, turns and hints. It goes into its key."""


@hook
def appraise(search: Search, position: Frame) -> None:
    """Set `weight` and a cheap `lower`, and `upper` and `guess` where the best is plain.

    Turns that bind no tree become NO_CAP, so that the memo knows the position under any such cap.
    """


@hook
def settle(search: Search, position: Frame) -> None:
    """Try whatever may settle a small position, or raise its `lower`, at less than a scan."""


@hook
def glance(search: Search, position: Frame, cutoff: int) -> None:
    """Raise `lower` by one ply, without trying any guess."""


@hook
def list_candidates(search: Search, position: Frame, cutoff: int, tickets: Longs) -> int:
    """List the guesses that might cost less than `cutoff`, and raise `lower` by one ply.

    After the last ticket comes a bound for every guess that is not listed.
    """


@hook
def bound_on(search: Search, position: Frame, rank: int) -> int:
    """The bound that a candidate's rank stands for. It does not fall as the rank rises."""


@hook
def shortlist(search: Search, position: Frame, for_depth: int, wanted: int, tickets: Longs) -> int:
    """List at most `wanted` promising guesses, the best first, for a search of limited width."""
