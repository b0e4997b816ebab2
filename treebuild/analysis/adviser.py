"""What to guess at one position: from the trees at hand, and else from a search."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from treebuild.analysis.planner import Planner, shipped_for, strategy_for, strategy_of, weighed
from treebuild.games.ending import UNKNOWN
from treebuild.games.game import Game
from treebuild.games.key import open_questions, without_unanswered
from treebuild.games.rules import History, Turn
from treebuild.solve.task import Goal, Strategy, Task
from treebuild.tree.model import Node, Options, Tree

# Strategies are handed down when first needed, through a chain of at most this many advisers.
_LONGEST_CHAIN = 50


@dataclass(frozen=True)
class Advice:
    """The guess to make, and the most and the mean guesses still needed, counting that one.

    `searched` is false while the guess is the tree's own. `proven` says that no way to play on
    has a lower mean, or a lower worst case if the tree minimizes that.
    """

    guess: str
    worst: int
    mean: float
    searched: bool
    proven: bool


def candidates(game: Game, history: History, secrets: Sequence[str]) -> list[str]:
    """The guesses to rank: the legal ones, but no question of a key that would tell nothing."""
    return open_questions(game, secrets) if game.ending.verdict_of else game.legal_guesses(history)


@dataclass(eq=False, repr=False)
class Adviser:
    """For one position of `game`. It aims at what `options` minimize, within their cap.

    It follows `tree` while the game keeps to it. With `shipped`, it does no worse than any
    shipped tree. `after` makes the adviser of the next position, which sets the last two fields.
    """

    game: Game
    planner: Planner
    tree: Tree | None = None
    options: Options = field(default_factory=Options)
    shipped: bool = True
    history: tuple[Turn, ...] = ()
    earlier: "Adviser | None" = None

    def __post_init__(self) -> None:
        self._found: dict[tuple[str, ...], Strategy] = {}  # by the first guesses asked for
        self.secrets: Sequence[str] = self.game.secrets
        # Where a key's question went unanswered the game is another, and no strategy carries over.
        self._handing = self.earlier if self.earlier and self.earlier.game is self.game else None
        if self._handing:
            guess, reply = self.history[-1]
            self.secrets = self.game.split(self._handing.secrets, guess).get(reply, [])
        elif self.history:
            self.secrets = self.game.possible(self.history)

    def after(self, turn: Turn) -> "Adviser":
        if (len(self.history) + 1) % _LONGEST_CHAIN == 0:  # Each link is a few calls deep.
            _ = self.known
        game = without_unanswered(self.game, [turn])
        return replace(self, game=game, history=(*self.history, turn), earlier=self)

    @property
    def is_over(self) -> bool:
        return bool(self.history) and self.game.ending.is_over(self.history[-1].reply, self.secrets)

    def mean(self, total: int) -> float:
        """A strategy's total, for each unit of the weight that is left."""
        return weighed(self.game, self.secrets).mean(total, self.secrets)

    @cached_property
    def followed(self) -> Strategy | None:
        """The rest of `tree`, if every guess so far was its own."""
        if self.earlier:
            own = self._handing and self._handing.followed
            return self._rest(own) if own and own.root.guess == self.history[-1].guess else None
        fits = self.tree and self.tree.game.secrets == self.game.secrets
        return strategy_of(self.tree, self.options.minimize) if self.tree and fits else None

    @cached_property
    def known(self) -> list[Strategy]:
        """The strategies that take no search, best first."""
        if self.earlier and not self._handing:
            return []
        if earlier := self.earlier:
            handed = [*earlier.known, *earlier._found.values()]
            handed = [each for each in handed if not (self.followed and each is earlier.followed)]
            others = list(map(self._rest, handed))
        else:
            trees = shipped_for(self.game) if self.shipped else ()
            others = [strategy_of(tree, self.options.minimize) for tree in trees]
        return sorted(filter(None, [self.followed, *others]), key=self._cost)

    def advice(self) -> Advice:
        best = self.advised()
        searched = best is not self.followed
        return Advice(best.root.guess, best.worst, self.mean(best.total), searched, best.proven)

    def advised(self) -> Strategy:
        """The rest of the tree that is being followed, or of the opening, or else the best."""
        # A tree that was made for this limit is the best that is known, even where it may miss.
        is_own_limit = self.tree and self.tree.options.max_depth == self.options.max_depth
        if self.followed and (is_own_limit or not self._overrun(self.followed)):
            return self.followed
        if self.opening_left:
            return replace(self.search(*self.opening_left), proven=False)
        return self.best()

    @property
    def opening_left(self) -> tuple[str, ...]:
        """The guesses of the opening that are still to be made, if the game has kept to it."""
        opening, made = self.options.opening, tuple(turn.guess for turn in self.history)
        return opening[len(made) :] if opening[: len(made)] == made else ()

    def best(self) -> Strategy:
        """The best strategy that is known, or of one search if none of those is proven."""
        proven = (each for each in self.known if each.proven and not self._overrun(each))
        return next(proven, None) or min([self.search(), *self.known], key=self._cost)

    def search(self, *first: str) -> Strategy:
        """The best found in the time allowed. With `first` guesses, `proven` is about those."""
        if first not in self._found:
            self._found[first] = self._search(first)
        return self._found[first]

    def ranked(self, top: int) -> list[Strategy]:
        """Strategies for the `top` guesses of least total."""
        legal = tuple(sorted(candidates(self.game, self.history, self.secrets)))
        return self._solve(Task(Goal.RANKING, self.history, first_from=legal, top=top))

    def compare(self, guess: str, best: Strategy) -> tuple[Strategy, Strategy]:
        """The strategy that starts with `guess`, and `best` or a better one for its guess.

        A strategy that had more time than the other would make a guess look better than it is. So
        both guesses get the same search, and what `best` gains on its own search is taken off the
        total of `guess` too, as far as that total's bound allows.
        """
        if guess == best.root.guess:
            return best, best
        chosen = self.search(guess)
        if chosen.proven:
            return chosen, best
        rival = self.search(best.root.guess)
        best = min(best, replace(rival, proven=False), key=self._cost)
        level = chosen.total - max(rival.total - best.total, 0)
        total = max(level, chosen.total_bound, min(chosen.total, best.total))
        total = min([total, *(each.total for each in self.known if each.root.guess == guess)])
        return replace(chosen, figures=replace(chosen.figures, total=total)), best

    def _search(self, first: tuple[str, ...]) -> Strategy:
        if len(self.secrets) == 1 and first in ((), tuple(self.secrets)):
            last = strategy_for(self.game, self.secrets, Node(self.secrets[0]), proven=True)
            return replace(last, total_bound=last.total)
        found: list[Strategy] = []
        for minimize in dict.fromkeys([self.options.minimize, "worst"]):
            if not found or self._overrun(found[0]):
                [one] = self._solve(Task.of(Options(minimize, opening=first), self.history))
                # The worst case's search bounds the total only of trees that are as shallow.
                bound = one.total_bound if minimize == "mean" else 0
                found.append(replace(one, total_bound=bound, proven=one.proven and not found))
        return min(found, key=self._cost)

    def _solve(self, task: Task) -> list[Strategy]:
        return self.planner.solve(weighed(self.game, self.secrets), task)

    def _rest(self, strategy: Strategy) -> Strategy | None:
        """The part of a strategy of the position before, if its guess leaves just these secrets."""
        if not self.secrets or not (node := self._branch(strategy.root)):
            return None
        # A least total is made of least totals, except where the secrets weigh nothing; only the
        # longest branch of a least worst case need be least.
        is_weighed = weighed(self.game, self.secrets) is self.game
        proven = strategy.proven and self.options.minimize == "mean" and is_weighed
        return strategy_for(self.game, self.secrets, node, proven)

    def _branch(self, root: Node) -> Node | None:
        rules, (guess, reply) = self.game.rules, self.history[-1]
        if root.guess == guess:
            return root.branches.get(reply)
        # An anagram of a strategy's guess may serve, if the secrets left decide what is legal.
        if self.earlier and rules.guess_rule in ("any", "consistent"):
            reply = rules.reply(root.guess, self.secrets[0])
            if self.game.split(self.earlier.secrets, root.guess)[reply] == self.secrets:
                return root.branches.get(reply)
        return None

    def _overrun(self, strategy: Strategy) -> int:
        """By how many guesses `strategy` may exceed the cap, which counts no unanswered one."""
        cap, is_key = self.options.max_depth, bool(self.game.ending.verdict_of)
        made = sum(not (is_key and turn.reply == UNKNOWN) for turn in self.history)
        return 0 if cap is None else max(0, made + strategy.worst - cap)

    def _cost(self, strategy: Strategy) -> tuple[int, ...]:
        if self.options.minimize == "worst":
            return strategy.worst, strategy.total
        return self._overrun(strategy), strategy.total, strategy.worst
