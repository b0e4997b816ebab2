"""The cheap last steps of a build: a shallower tree, a better bound on the worst, a certificate."""

import numpy as np

from treebuild.build.board import Board
from treebuild.build.campaign import Campaign
from treebuild.build.dispatch import Dispatcher
from treebuild.build.questions import core_branch, hardest_first
from treebuild.build.workers import Threads
from treebuild.search.problem import Indices
from treebuild.search.records import IMPOSSIBLE
from treebuild.search.ties import Flattener
from treebuild.search.units import Unit

# `verify` proves a certificate again in plain Python, which only small ones allow.
_MOST_CERTIFIED = 80
_CERTIFICATE_BUDGET = 3_000_000


def shallowest(campaign: Campaign, plans: list[Indices], budget: int) -> list[Indices]:
    """`plans`, made as shallow as `budget` can make them with no greater total."""
    board = campaign.board
    flattener = Flattener(board.engine, budget)
    while (depth := board.depth(plans)) > campaign.worst_bound:
        height, shallower = depth - 1 - board.task.opening_depth, []
        for branch, nodes in zip(campaign.forest, plans, strict=True):
            if (lower := flattener.within(branch.place, nodes, height, not board.first)) is None:
                return plans
            shallower.append(lower)
        plans = shallower
    return plans


def raise_worst_bound(campaign: Campaign, worst: int, budget: int) -> None:
    """Refute one depth after another, below `worst`, for as long as `budget` lasts."""
    workers = Threads(campaign.board.engine, 1, budget // 2)
    dispatcher = Dispatcher(workers, lambda: campaign.question(campaign.worst_bound).refuting())
    while campaign.worst_bound < worst and dispatcher.work < budget:
        question = campaign.question(campaign.worst_bound)
        if question.refuted:
            campaign.worst_bound += 1
        elif all(branch.plan for branch in question.forest):
            break
        else:
            dispatcher.step()
    workers.close()


def certificate(board: Board, depth: int) -> tuple[str, ...]:
    """A few secrets that on their own need `depth` guesses, or none if the hardest few do not."""
    if board.task.game.rules.guess_rule != "any" or board.task.made or board.first or depth < 2:
        return ()
    place, classes = board.capped(board.places[0], depth - 1), board.encoding.classes
    needs = board.encoding.problem.needs

    def suffices(secrets: Indices) -> bool:
        core = core_branch(board, place, secrets).place
        return board.engine.run(Unit(core, True, budget=_CERTIFICATE_BUDGET)).bounds == [IMPOSSIBLE]

    hardest = hardest_first(board, place)
    hardest = hardest[np.cumsum(needs[hardest]) <= _MOST_CERTIFIED]
    if not len(hardest) or not suffices(hardest):
        return ()
    for secret in hardest[::-1]:
        if len(hardest) > 1 and suffices(fewer := hardest[hardest != secret]):
            hardest = fewer
    return tuple(sorted(word for row in hardest for word in classes[row][: needs[row]]))
