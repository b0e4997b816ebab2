"""A match: each side hides a secret, and they guess in turn."""

import hashlib
import random
from dataclasses import dataclass, field, replace
from secrets import token_hex
from typing import Any, Literal, get_args

from treebuild.analysis.adviser import Adviser
from treebuild.analysis.planner import REVIEW_SECONDS, Planner, strategy_for
from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.rules import Turn
from treebuild.games.typed import require_guessing
from treebuild.play.host import Host, new_host, pick_secret
from treebuild.play.player import Player, new_player
from treebuild.solve.task import Strategy, Task
from treebuild.text import Remark, log_remark, quoted
from treebuild.tree.file import load_mixture, shipped_mixtures
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Node, Options, Tree, grown_tree, measure
from treebuild.tree.sources import GameSource, as_game, loaded

Level = Literal["easy", "fair", "best"]
Outcome = Literal["win", "loss", "draw"]


def new_duel(
    game: GameSource,
    level: Level = "fair",
    *,
    seed: int | None = None,
    time: float = REVIEW_SECONDS,
    threads: int | None = None,
    memory: int | str | None = None,
    remark: Remark | None = log_remark,
) -> "Duel":
    """A match at `game`, for which a tree or a mixture will do.

    `easy` guesses possible secrets at random, `fair` follows a tree, and `best` hides and guesses
    by a mixture if there is one. With no tree at hand, each guess takes a search of `time` seconds.
    """
    if level not in get_args(Level):
        raise InputError(f"The level is easy, fair or best, not {quoted(str(level))}.")
    source = loaded(game)
    game = hidden = as_game(source)
    require_guessing(game, "A duel")
    mixture = source if isinstance(source, Mixture) else None
    if level == "best" and (mixture := mixture or _shipped_mixture(game)):
        hidden = mixture.hidden_game
    elif level == "best" and remark:
        remark("This game has no mixture, so the level is fair. 'treebuild equilibrium' makes one.")
    limits: dict[str, Any] = {"time": time, "threads": threads, "memory": memory}
    host = new_host(source, pick_secret(hidden, seed), **limits)
    if level == "easy":
        chance = random.Random(None if seed is None else f"guess {seed}")
        root = _random_tree(game, list(game.secrets), chance)
        tree = Tree(game, Options(), root, measure(game, root), 0, 1)
        return Duel(host, Player(Adviser(game, _RandomPlanner(chance=chance), tree, shipped=False)))
    return Duel(host, new_player(mixture or source, seed=seed, **limits))


class Duel:
    """The person guesses first, at the secret of `host`, and then scores the guess of `player`.

    Both have as many turns, so going first gains nothing. `commitment` is the SHA-256 of
    `revelation`, which holds the secret and a salt that no seed gives away.
    """

    def __init__(self, host: Host, player: Player) -> None:
        self.host, self.player, self.guesses_taken_back = host, player, 0
        self.revelation = f"{token_hex(16)} {host.secret}"
        self.commitment = hashlib.sha256(self.revelation.encode()).hexdigest()

    @property
    def is_persons_turn(self) -> bool:
        return len(self.host.history) <= len(self.player.history)

    @property
    def outcome(self) -> Outcome | None:
        """For the person, once a secret is found and the other side has had as many turns."""
        own, other = len(self.host.history), len(self.player.history)
        if self.player.won and other <= own:
            return "draw" if self.host.won and own == other else "loss"
        # A win needs replies that some secret gives, or the other side never had its chance.
        return "win" if self.host.won and own <= other and self.player.possible else None

    def undo(self) -> Turn:
        """Take back the last turn of either side, and return it."""
        if self.is_persons_turn:
            return self.player.undo()
        self.guesses_taken_back += 1
        return self.host.undo()

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints. It gives the secret away."""
        return {
            "outcome": self.outcome,
            "your_turns": [turn._asdict() for turn in self.host.history],
            "my_turns": [turn._asdict() for turn in self.player.history],
            "guesses_taken_back": self.guesses_taken_back,
            "secret": self.host.secret,
            "commitment": self.commitment,
            "revelation": self.revelation,
        }


def _shipped_mixture(game: Game) -> Mixture | None:
    for mixture in map(load_mixture, shipped_mixtures().values()):
        # The list of offensive words may have changed since the mixture was made.
        is_polite = game.avoided & game.listed <= mixture.game.avoided
        own = replace(game, name=mixture.game.name, avoided=mixture.game.avoided)
        if is_polite and own == mixture.game:
            return mixture
    return None


def _random_tree(game: Game, secrets: list[str], chance: random.Random) -> Node:
    """A tree whose every guess is a possible secret, picked at random."""

    def choose(left: list[str], _path: object) -> str:
        return chance.choice([secret for secret in left if secret not in game.avoided] or left)

    return grown_tree(game, secrets, choose)


@dataclass(frozen=True)
class _RandomPlanner(Planner):
    """Keeps `easy` as easy after a reply is put right, which leaves its first tree."""

    chance: random.Random = field(default_factory=random.Random)

    def solve(self, game: Game, task: Task) -> list[Strategy]:
        left = game.possible(task.history)
        return [strategy_for(game, left, _random_tree(game, left, self.chance))]
