"""The floor of a position: a bound on its cost that takes no look at any guess.

While a secret is in play, each turn costs it `weight * price(guess) * price(turn)`.
"""

from treebuild.proof.checker.compiling import compiled, inlined
from treebuild.proof.checker.replies import Array
from treebuild.proof.checker.table import NO_CAP, GameTable


@inlined
def price_of_turns(table: GameTable, depth: int, turns: int) -> int:
    """What the next `turns` turns cost, once `depth` guesses are made."""
    return int(depth <= table.within < depth + turns) if table.within else turns


@inlined
def capacity(table: GameTable, secrets: Array, depth: int, fanout: int) -> int:
    """A guess wins on one secret and leaves `fanout` parts, so turns find at most 1, b, b², ...

    No tree does better than to find the heaviest secrets at the earliest turns.
    """
    turn, room, bound, price = 1, 1, 0, price_of_turns(table, depth, 1)
    for rank in range(len(secrets)):
        if rank == room:
            turn, room = turn + 1, room * fanout + 1
            price = price_of_turns(table, depth, turn)
        bound += table.weights[secrets[rank]] * price
    return bound


@inlined
def capacity_with_no_win(table: GameTable, secrets: Array, depth: int, fanout: int) -> int:
    """The same after a guess that wins on none of them, so that turns find 0, b, b², ..."""
    turn, room, bound = 2, fanout, 0
    for rank in range(len(secrets)):
        if rank == room:
            turn, room = turn + 1, (room + 1) * fanout
        bound += table.weights[secrets[rank]] * price_of_turns(table, depth, turn)
    return bound


@compiled
def has_room(needs: Array, secrets: Array, turns: int, fanout: int) -> bool:
    """Whether the capacity of `turns` can hold `secrets`, with the turns that each needs."""
    turn, room, least_need = 1, 1, NO_CAP
    for rank, secret in enumerate(secrets):
        if rank == room:
            turn, room = turn + 1, room * fanout + 1
        # One of the secrets so far is reached no sooner, and needs at least as long.
        least_need = min(least_need, needs[secret])
        if max(turn + least_need - 1, needs[secret]) > turns:
            return False
    return True
