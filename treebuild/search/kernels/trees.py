"""Writes out the tree that the memo holds, and reads one into it."""

from treebuild.native.language import entry, inline
from treebuild.native.layout import Ints
from treebuild.search.kernels.depths import fit
from treebuild.search.kernels.exact import solve
from treebuild.search.kernels.hooks import any_guess, shortlist, turn_cost
from treebuild.search.kernels.memo import remember
from treebuild.search.kernels.parts import offer, recall_parts, split
from treebuild.search.kernels.races import explore
from treebuild.search.kernels.stack import as_longs, halted, take
from treebuild.search.kernels.tickets import ANY_GUESS, guess_on
from treebuild.search.structs import (
    ANY_TREE,
    BEST_TREE,
    GUESS,
    HEIGHT,
    IMPOSSIBLE,
    NODE_FIELDS,
    SPAN,
    WINS,
    WITNESS,
    Frame,
    Search,
)


@entry
def write_tree(search: Search, position: Frame, kind: int) -> int:
    """Append a tree to `search.tree`, and return its total. What was forgotten is found again."""
    if kind == BEST_TREE and search.growth == 1:
        solve(search, position, IMPOSSIBLE)
    elif position.upper == IMPOSSIBLE:
        if kind == ANY_TREE:
            fit(search, position, 0)
        else:
            position.level = 0
            explore(search, position, 1)
    if position.upper == IMPOSSIBLE or halted(search):
        return IMPOSSIBLE
    return write_tree_from(search, position, position.guess, kind)


@inline
def _promising_guess(search: Search, position: Frame) -> int:
    """Where any guess will do, one that keeps the tree small."""
    mark, upper = search.top, position.upper
    best, position.upper = as_longs(take(search, 8)), IMPOSSIBLE
    found = shortlist(search, position, 0, 1, best)
    search.top, position.upper = mark, upper
    return guess_on(best[0]) if found else any_guess(search, position)


@entry
def write_tree_from(search: Search, position: Frame, guess: int, kind: int) -> int:
    """The same, for a tree that starts with `guess`."""
    if guess == ANY_GUESS:
        guess = _promising_guess(search, position)
    mark, first = search.top, search.tree_size
    node = search.tree + first * NODE_FIELDS
    node[GUESS], node[WITNESS], node[WINS], node[HEIGHT] = guess, position.secrets[0], 0, 1
    for index in range(position.size):
        if search.matrix.own_column[position.secrets[index]] == guess:
            node[WINS], node[HEIGHT] = 1, search.needs[position.secrets[index]]
    search.tree_size += 1
    parts, count, total = split(search, position, guess)
    if total < IMPOSSIBLE:
        recall_parts(search, position, parts, count, 0)
        total = turn_cost(search, position, guess)
    for index in range(count):
        if total < IMPOSSIBLE:
            child = search.tree + search.tree_size * NODE_FIELDS
            total += search.growth * write_tree(search, parts + index, kind)
            node[HEIGHT] = max(node[HEIGHT], child[HEIGHT] + 1)
    node[SPAN] = search.tree_size - first
    search.top = mark
    return min(total, IMPOSSIBLE)


@entry
def adopt_tree(search: Search, position: Frame, node: Ints) -> int:
    """Offer each subtree of a packed tree for `position` to the memo, and return its total.

    Where a subtree is too deep, its guess is kept as a lead.
    """
    if position.lower == IMPOSSIBLE:
        return IMPOSSIBLE
    mark = search.top
    parts, count, total = split(search, position, node[GUESS])
    if not halted(search):
        cost = turn_cost(search, position, node[GUESS])
        total = max(total, cost + adopt_branches(search, parts, count, node))
    total = IMPOSSIBLE if halted(search) else min(total, IMPOSSIBLE)
    search.top = mark
    # A forced guess may be one that the memo's other readers are not allowed.
    if position.size > 2 and node[GUESS] < search.matrix.columns:
        position.guess = node[GUESS] if position.upper == IMPOSSIBLE else position.guess
        offer(position, node[GUESS], total)
        remember(search, position)
    return total


@entry
def adopt_branches(search: Search, parts: Frame, count: int, node: Ints) -> int:
    column, stride = search.matrix.cells + node[GUESS], search.matrix.stride
    total, offset = 0, 1
    while offset < node[SPAN]:
        child = node + offset * NODE_FIELDS
        offset += child[SPAN]
        for index in range(count):
            if column[(parts + index).secrets[0] * stride] == column[child[WITNESS] * stride]:
                total += search.growth * adopt_tree(search, parts + index, child)
    return total
