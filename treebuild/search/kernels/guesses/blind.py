"""Drops needless guesses at blind secrets. Such a guess either wins or tells nothing."""

from treebuild.native.language import inline, kernel
from treebuild.search.kernels.guesses.columns import BARRED
from treebuild.search.kernels.stack import uses
from treebuild.search.structs import ANY, CONSISTENT, Frame, Pruning, Search

_EQUAL_ROWS, _ASK_FIRST = Pruning.EQUAL_ROWS.value, Pruning.ASK_FIRST.value


@inline
def bar_blind(search: Search, position: Frame) -> None:
    """After a scan, for the total or for a fit. Some best tree starts with a guess that is left."""
    if search.has_blind and (search.guess_rule == ANY or search.guess_rule == CONSISTENT):
        _bar_blind(search, position)


@kernel
def _bar_blind(search: Search, position: Frame) -> None:
    """Equal rows may swap names in any tree, so the heaviest of them is guessed first.

    A blind guess at a lightest secret may swap turns with the next guess, and be made only in its
    own part. That delays it alone, to a turn that the tree has anyway, and hastens some other. So
    it need come first only if all are guessed in turn, and then the first secret does as well.
    """
    secrets, weights, seen = position.secrets, search.weights, search.layers
    lightest = weights[secrets[position.size - 1]]
    for index in range(position.size):
        seen[search.blind[secrets[index]]] = 0
    for index in range(position.size):
        secret = secrets[index]
        row = search.blind[secret]
        has_an_equal = seen[row] != 0 and uses(search, _EQUAL_ROWS)
        can_wait = index > 0 and weights[secret] == lightest and uses(search, _ASK_FIRST)
        if row and (has_an_equal or can_wait):
            search.values[position.matrix.own_column[secret]] = BARRED
        seen[row] = 1
