"""A game ends at the reply 0. These are the rules that follow for the turns that it needs."""

from treebuild.native.language import entry, inline, inline_entry
from treebuild.native.layout import LANES, Longs
from treebuild.search.kernels.depths import fit
from treebuild.search.kernels.guesses.blind import bar_blind
from treebuild.search.kernels.guesses.columns import BARRED, collect
from treebuild.search.kernels.guesses.endgames import endgames_lead, try_endgames, weigh_endgames
from treebuild.search.kernels.guesses.plane_scan import add_planes
from treebuild.search.kernels.guesses.ratings import rate_for_depth
from treebuild.search.kernels.guesses.scan import scan
from treebuild.search.kernels.guesses.views import keep_legal
from treebuild.search.kernels.legality import first_legal
from treebuild.search.kernels.memo import recall
from treebuild.search.kernels.parts import is_open, subset_of
from treebuild.search.kernels.stack import uses
from treebuild.search.kernels.symmetry import drop_symmetric
from treebuild.search.structs import (
    ANY,
    CONSISTENT,
    FEW_REPLIES,
    Frame,
    Pruning,
    Search,
    urgency_of,
)

_CORES, _VIEWS = Pruning.CORES.value, Pruning.VIEWS.value
_urgency_of = inline(urgency_of)


@inline_entry
def keep_open(search: Search, parts: Frame, count: int) -> int:
    return count


@entry
def narrow(search: Search, position: Frame, for_parts: int) -> None:
    if search.guess_rule != ANY and position.matrix.columns > LANES and uses(search, _VIEWS):
        keep_legal(search, position, for_parts)
    if for_parts:
        add_planes(search, position)


@entry
def any_guess(search: Search, position: Frame) -> int:
    return int(search.matrix.own_column[first_legal(search, position)])


@inline
def _try_core(search: Search, position: Frame) -> None:
    """Refute `position` by its neediest secrets alone, if they do not fit: they have fewer turns.

    Under consistent guesses the other secrets are needed as guesses, so that would prove nothing.
    """
    size, needs = position.size, search.needs
    while size and needs[position.secrets[size - 1]] == needs[position.secrets[position.size - 1]]:
        size -= 1
    if size == 0 or search.guess_rule == CONSISTENT or not uses(search, _CORES):
        return
    mark = search.top
    core = subset_of(search, position, position.secrets, size)
    if is_open(core):
        recall(search, core)
    fit(search, core, 0)
    position.lower = max(position.lower, core.lower)
    search.top = mark


@entry
def try_to_refute(search: Search, position: Frame, searches: int) -> None:
    if not position.scanned:
        position.scanned = 1
        try_endgames(search, position)
    if is_open(position) and searches:
        _try_core(search, position)


@entry
def list_fitting(search: Search, position: Frame, tickets: Longs) -> int:
    """Every guess whose parts have the capacity, and that frees enough of each endgame."""
    if search.replies <= FEW_REPLIES and position.turns > 2:
        rate_for_depth(search, position)
    else:
        scan(search, position, BARRED, 0)
    if not is_open(position):
        return 0
    bar_blind(search, position)
    weigh_endgames(search, position, 1)
    count = collect(search, position, 0, BARRED, tickets, position.matrix.stride)[0]
    return drop_symmetric(search, position, tickets, count)


@inline_entry
def urgency(search: Search, part: Frame) -> int:
    """The neediest part has the fewest choices, but an endgame can make the smallest one fail."""
    if endgames_lead(search):
        return search.secret_count - part.size
    total = 0
    for index in range(part.size):
        total += _urgency_of(search.needs[part.secrets[index]])
    return total
