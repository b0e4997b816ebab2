"""Players, hosts and reviews, joined to the search. The search is loaded only when needed.

Where a function takes a `game`, a tree or a mixture will do, or its path or shipped name. `time` is
another name for `seconds`, and `threads` and `memory` are those of `build_tree`.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from treebuild.games.game import Game
from treebuild.games.rules import History
from treebuild.games.typed import parse_position
from treebuild.play.at_hand import GameSource, game_and_tree, loaded, plans_at_hand
from treebuild.play.host import Host, pick_secret
from treebuild.play.plans import SEARCH_SECONDS, NewPlanner, Planner, Time, search_seconds
from treebuild.play.player import Player
from treebuild.play.review import ReviewedTurn, played_game, review_turns
from treebuild.text import Remark
from treebuild.tree.file import StrategySource, TreeSource, as_tree, drawn_tree
from treebuild.tree.mixture import Mixture

REVIEW_SECONDS = 2.0


def new_player(
    tree: StrategySource,
    after: str | History = (),
    *,
    seed: int | None = None,
    seconds: float | None = SEARCH_SECONDS,
    time: Time = ...,
    threads: int | None = None,
    memory: int | str | None = None,
) -> Player:
    """A player of `tree` at the position `after`. Off the tree it searches for `seconds`.

    Of a mixture it plays one tree, drawn by `seed`.
    """
    player = Player(drawn_tree(tree, seed), planners(threads, memory), seconds, time=time)
    for turn in parse_position(player.game, after):
        player.record(*turn)
    return player


def new_host(
    game: GameSource,
    secret: str | None = None,
    *,
    seed: int | None = None,
    hardest: TreeSource | None = None,
    strict: bool = False,
    max_depth: int | None = None,
    seconds: float | None = SEARCH_SECONDS,
    time: Time = ...,
    threads: int | None = None,
    memory: int | str | None = None,
) -> Host:
    """A host that hides `secret`, or else a random one, from the tree `hardest`'s longest games
    if that is given. It takes `max_depth` guesses at most, and only listed ones if `strict`.

    A mixture hides by its own chances. On a tree, a hint is its own guess. Any other hint searches
    for `seconds`.
    """
    source = loaded(game)
    game, tree = game_and_tree(source)
    if secret is None:
        hidden = source.hidden_game if isinstance(source, Mixture) else game
        secret = pick_secret(hidden, seed, None if hardest is None else as_tree(hardest))
    new_planner, minimize = planners(threads, memory), tree.options.minimize if tree else "mean"
    return Host(
        game,
        secret,
        new_planner,
        seconds,
        time=time,
        strict=strict,
        max_depth=max_depth,
        minimize=minimize,
        at_hand=lambda: plans_at_hand(game, tree, minimize),
    )


def review_game(
    game: GameSource,
    after: str | History | Sequence[str],
    *,
    secret: str | None = None,
    seconds: float | None = REVIEW_SECONDS,
    time: Time = ...,
    threads: int | None = None,
    memory: int | str | None = None,
    remark: Remark | None = None,
) -> Iterator[ReviewedTurn]:
    """Each turn of the game `after` beside the best guess there, as soon as it is worked out.

    With `secret`, `after` needs only the guesses. With it or a win, wrong replies are put right
    and a secret that the list lacks is added to it. No best mean is above that of a shipped tree,
    or of `game` if it is a tree. A turn takes up to three searches of `seconds` each; None means
    until proven.
    """
    game, tree = game_and_tree(game)
    seconds = search_seconds(seconds, time, REVIEW_SECONDS)
    played = played_game(game, after, secret, remark)
    at_hand = partial(plans_at_hand, played.game, tree)
    return review_turns(played, planners(threads, memory), seconds, at_hand)


def new_solver(game: Game, threads: int | None = None, memory: int | str | None = None) -> Planner:
    # Imported here because the search takes longer to load than a game on the tree takes to play.
    from treebuild.analysis.positions import Positions

    return Positions(game, threads, memory)


def planners(threads: int | None, memory: int | str | None) -> NewPlanner:
    """Bad limits are refused now, and not in the middle of a game."""
    if threads is not None or memory is not None:
        from treebuild.solve.resources import checked_threads, parse_size

        checked_threads(threads)
        parse_size(0 if memory is None else memory)
    return partial(new_solver, threads=threads, memory=memory)
