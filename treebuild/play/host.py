"""The scoring side of a game: it hides a secret and replies to a person's guesses."""

import random
from dataclasses import replace

from treebuild.analysis.adviser import Advice, Adviser
from treebuild.analysis.planner import PLAY_SECONDS, Planner, weighed, with_own_limit
from treebuild.analysis.settings import aim_of
from treebuild.errors import InputError
from treebuild.games.avoiding import offensive_words
from treebuild.games.dictionary import is_english
from treebuild.games.game import Game
from treebuild.games.rules import Turn
from treebuild.games.typed import checked_guess, require_guessing, require_unfinished
from treebuild.play.player import Side
from treebuild.text import Remark, counted, log_remark
from treebuild.tree.file import TreeSource, as_tree
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Tree, games_played
from treebuild.tree.sources import GameSource, game_and_tree, loaded


def new_host(
    game: GameSource,
    secret: str | None = None,
    *,
    seed: int | None = None,
    hardest: TreeSource | None = None,
    strict: bool = False,
    max_depth: int | None = None,
    time: float | None = PLAY_SECONDS,
    threads: int | None = None,
    memory: int | str | None = None,
) -> "Host":
    """A host that hides `secret`, or else a random one, from the tree `hardest`'s longest games
    if that is given. It takes `max_depth` guesses at most, and only listed ones if `strict`.

    A mixture hides by its own chances. On a tree, a hint is its own guess. Any other hint searches
    for `time` seconds.
    """
    source = loaded(game)
    game, tree = game_and_tree(source)
    tree = with_own_limit(tree)
    require_guessing(game, "Hosting")
    if secret is None:
        hidden = source.hidden_game if isinstance(source, Mixture) else game
        secret = pick_secret(hidden, seed, None if hardest is None else as_tree(hardest))
    adviser = Adviser(game, Planner(time, threads, memory), tree, aim_of(tree, max_depth))
    return Host(adviser, secret, strict, max_depth)


class Host(Side):
    """Holds `secret` and scores guesses, only listed ones if `strict`. `new_host` makes one."""

    def __init__(
        self, adviser: Adviser, secret: str, strict: bool = False, max_depth: int | None = None
    ) -> None:
        super().__init__(adviser)
        game, self.max_depth = adviser.game, max_depth
        self.secret, self.strict = checked_guess(game, secret), strict
        if self.secret not in game.weight_of:
            raise InputError(f"'{self.secret}' is not one of this game's secrets.")
        # Avoided words are kept from the advice, and not from the person who guesses.
        self._referee = replace(game, avoided=frozenset())

    @property
    def over(self) -> bool:
        """Whether the secret is found or the guesses have run out."""
        return self.won or len(self.history) == self.max_depth

    def guess(self, text: str, remark: Remark | None = log_remark) -> str:
        """The reply to a guess. One that breaks the rules raises InputError and costs no turn."""
        self._require_a_turn()
        guess = checked_guess(self.game, text)
        if objection := self._referee.why_illegal(guess, self.history, unlisted=not self.strict):
            raise InputError(objection)
        reply = self.game.rules.reply(checked_guess(self.game, guess, remark), self.secret)
        self._advance(Turn(guess, reply))
        return reply

    def hint(self) -> Advice:
        """The best guess found from the replies so far, with no look at the secret."""
        self._require_a_turn()
        return self.adviser.advice()

    def _require_a_turn(self) -> None:
        require_unfinished(self.game, self.history, self.possible)
        if self.over:
            guesses = counted(len(self.history), "guess", "guesses")
            raise InputError(f"The game is over: it allows only {guesses}.")


def pick_secret(game: Game, seed: int | None = None, hardest: Tree | None = None) -> str:
    """A random secret, by weight; with `hardest`, one that takes that tree the most guesses.

    It is no avoided word, nor an offensive one of an English list, unless there is no other.
    """
    secrets, chance = list(game.secrets), random.Random(seed)
    if hardest is not None:
        length_of = {secret: len(path) for secret, path in games_played(hardest.game, hardest.root)}
        longest = max(length_of[secret] for secret in _fit_to_hide(game, list(length_of)))
        secrets = [secret for secret in secrets if length_of.get(secret) == longest]
        if not secrets:
            raise InputError(
                "None of the tree's hardest secrets is a secret of this game: "
                "name the game and the lists that the tree was built for."
            )

    def draw(words: list[str]) -> str:
        weight_of = weighed(game, words).weight_of
        return chance.choices(words, [weight_of[word] for word in words])[0]

    # Drawn from all at first, so that a seed's secret does not depend on what else is left out.
    secret, fit = draw(secrets), _fit_to_hide(game, secrets)
    return secret if secret in fit else draw(fit)


def _fit_to_hide(game: Game, secrets: list[str]) -> list[str]:
    """Those of `secrets` that are neither avoided nor offensive in English; all, if none is so."""
    unfit = game.avoided
    if not offensive_words().isdisjoint(secrets) and is_english(game):
        unfit |= offensive_words()
    return [secret for secret in secrets if secret not in unfit] or secrets
