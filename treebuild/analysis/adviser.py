"""What to guess at one position: from the trees at hand, and else from a search."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from treebuild.analysis.planner import Planner, shipped_for, strategy_for, strategy_of, weighed
from treebuild.analysis.settings import aim_of
from treebuild.games.ending import UNKNOWN
from treebuild.games.game import Game
from treebuild.games.key import open_questions, without_unanswered
from treebuild.games.rules import History, Turn
from treebuild.solve.task import Goal, Strategy, Task
from treebuild.tree.model import Node, Options, Tree, missed_weight

# Strategies are handed down when first needed, through a chain of at most this many advisers.
_LONGEST_CHAIN = 50
# With so few guesses left, a search proves the best chance at once.
_FEW_CHANCES = 3


@dataclass(frozen=True)
class Advice:
    """The guess to make, and the most and the mean guesses still needed, counting that one.

    `searched` is false while the guess is the tree's own. `proven` says that no way to play on
    has a lower mean, or a lower worst case if the tree minimizes that.

    Where the plan may take more than the game's limit of `within` guesses, `chance` is that of
    keeping to it, and `proven` says that no way to play on has a better one.

    With `from_file`, `proven` is only the word of the file that a tree was loaded from.
    """

    guess: str
    worst: int
    mean: float
    searched: bool
    proven: bool
    chance: float | None = None
    within: int | None = None
    from_file: bool = False


def candidates(game: Game, history: History, secrets: Sequence[str]) -> list[str]:
    """The guesses to rank: the legal ones, but no question of a key that would tell nothing."""
    return open_questions(game, secrets) if game.is_key else game.legal_guesses(history)


@dataclass(eq=False, repr=False)
class Adviser:
    """For one position of `game`. It aims at what `options` minimize, within their cap.
    Where no plan keeps to the cap, it aims at the best chance of doing so.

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
    def limit(self) -> int | None:
        """The first of `within` and the cap that the game has not yet reached."""
        limits = filter(None, [self.options.within, self.options.max_depth])
        return min((limit for limit in limits if limit > self._made), default=None)

    def overruns(self, strategy: Strategy) -> bool:
        return self.limit is not None and self._made + strategy.worst > self.limit

    def chance(self, strategy: Strategy) -> float:
        """That `strategy` ends the game within the limit."""
        weight_of = weighed(self.game, self.secrets).weight_of
        whole = sum(map(weight_of.__getitem__, self.secrets))
        return (whole - strategy.misses) / whole

    def is_proven(self, strategy: Strategy) -> bool:
        """Whether none has a better chance, or if it is sure to keep to the limit, does better."""
        if self.overruns(strategy):
            return 0 < strategy.misses == strategy.misses_bound
        return strategy.proven

    @cached_property
    def followed(self) -> Strategy | None:
        """The rest of `tree`, if every guess so far was its own."""
        if self.earlier:
            own = self._handing and self._handing.followed
            return self._rest(own) if own and own.root.guess == self.history[-1].guess else None
        fits = self.tree and self.tree.game.secrets == self.game.secrets
        return self._counted(strategy_of(self.tree, self.options)) if self.tree and fits else None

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
            others = [self._counted(strategy_of(tree, self.options)) for tree in trees]
        return sorted(filter(None, [self.followed, *others]), key=self.cost)

    def advice(self) -> Advice:
        best = self.advised()
        # Where only the misses are minimized, a plan that has none is the best.
        is_sure = self.limit is not None and self.limit == self.options.within and not best.misses
        proven = is_sure or self.is_proven(best)
        advice = Advice(
            best.root.guess, best.worst, self.mean(best.total), best is not self.followed, proven
        )
        advice = replace(advice, from_file=best.from_file and proven and not is_sure)
        if not self.overruns(best):
            return advice
        return replace(advice, chance=self.chance(best), within=self.limit)

    def advised(self) -> Strategy:
        """The rest of the tree that is being followed, or of the opening, or else the best."""
        if self.followed and not self.overruns(self.followed):
            return self.followed
        # Early on, a tree that was made for this limit is better than a moment's search.
        is_own_limit = self.tree and aim_of(self.tree) == replace(self.options, opening=())
        if self.followed and is_own_limit and self._chances > _FEW_CHANCES:
            return self.followed
        if self.opening_left:
            return replace(self.search(*self.opening_left), proven=False, misses_bound=0)
        return self.best()

    @property
    def opening_left(self) -> tuple[str, ...]:
        """The guesses of the opening that are still to be made, if the game has kept to it."""
        opening, made = self.options.opening, tuple(turn.guess for turn in self.history)
        return opening[len(made) :] if opening[: len(made)] == made else ()

    def best(self) -> Strategy:
        """The best strategy that is known, or of one search if none of those is proven."""
        proven = filter(self.is_proven, self.known)
        return next(proven, None) or self._best_of_search()

    def search(self, *first: str) -> Strategy:
        """The best found in the time allowed. With `first` guesses, `proven` is about those."""
        if first not in self._found:
            self._found[first] = self._search(first)
        return self._found[first]

    def ranked(self, top: int, by_misses: bool = False) -> list[Strategy]:
        """Strategies for the `top` guesses of least total, or of fewest misses at the limit."""
        legal = tuple(sorted(candidates(self.game, self.history, self.secrets)))
        task = Task(Goal.RANKING, self.history, first_from=legal, top=top)
        return self._solve(replace(task, within=self._chances) if by_misses else task)

    def fewest_misses(self, *first: str) -> Strategy:
        """At the limit. If the game also has a later cap, it keeps to that where it can."""
        task = Task(Goal.MISSES, self.history, opening=first, within=self._chances)
        cap = (self.options.max_depth or 0) - self._made
        capped = self._solve(replace(task, max_depth=cap)) if cap > self._chances else []
        return replace((capped or self._solve(task))[0], total_bound=0, proven=False)

    def compare(self, guess: str, best: Strategy) -> tuple[Strategy, Strategy]:
        """The strategy that starts with `guess`, and `best` or a better one for its guess.

        A strategy that had more time than the other would make a guess look better than it is. So
        both guesses get the same search, and what `best` gains on its own search is taken off the
        total of `guess` too, as far as that total's bound allows.
        """
        if guess == best.root.guess:
            return best, best
        chosen = self.search(guess)
        if self.is_proven(chosen) or self.overruns(chosen) or self.overruns(best):
            return chosen, best
        rival = self.search(best.root.guess)
        best = min(best, replace(rival, proven=False, misses_bound=0), key=self.cost)
        fitting = (each for each in self.known if not self.overruns(each))
        level = chosen.total - max(rival.total - best.total, 0)
        total = max(level, chosen.total_bound, min(chosen.total, best.total))
        total = min([total, *(each.total for each in fitting if each.root.guess == guess)])
        return replace(chosen, figures=replace(chosen.figures, total=total)), best

    def _best_of_search(self) -> Strategy:
        """A bound on the misses holds for whichever strategy is kept."""
        found = self.search()
        best = min([found, *self.known], key=self.cost)
        if best is found or best.misses != found.misses:
            return best
        return replace(best, misses_bound=found.misses_bound) if found.misses_bound else best

    def _search(self, first: tuple[str, ...]) -> Strategy:
        if len(self.secrets) == 1 and first in ((), tuple(self.secrets)):
            last = strategy_for(self.game, self.secrets, Node(self.secrets[0]), proven=True)
            return replace(last, total_bound=last.total)
        is_worst, cap = self.options.minimize == "worst", self._chances or None
        found = self._solve(Task(Goal.WORST if is_worst else Goal.TOTAL, self.history, cap, first))
        if not found:
            return self.fewest_misses(*first)
        # The worst case's search bounds the total only of trees that are as shallow.
        return replace(found[0], total_bound=0) if is_worst else found[0]

    def _solve(self, task: Task) -> list[Strategy]:
        return self.planner.solve(weighed(self.game, self.secrets), task)

    def _rest(self, strategy: Strategy) -> Strategy | None:
        """The part of a strategy of the position before, if its guess leaves just these secrets."""
        if not self.secrets or not (node := self._branch(strategy.root)):
            return None
        # A least total is made of least totals, except where the secrets weigh nothing; only the
        # longest branch of a least worst case need be least.
        assert self.earlier
        is_weighed = weighed(self.game, self.secrets) is self.game
        carries = is_weighed and self.limit == self.earlier.limit
        proven = strategy.proven and self.options.minimize != "worst" and carries
        rest = self._counted(strategy_for(self.game, self.secrets, node, proven))
        # Whatever another plan saved here, it would save in the whole too.
        bound = rest.misses - (strategy.misses - strategy.misses_bound)
        bound = max(bound, 0) if carries else 0
        return replace(rest, misses_bound=bound, from_file=strategy.from_file)

    def _counted(self, strategy: Strategy) -> Strategy:
        """`strategy` with its misses at the limit."""
        if not self.overruns(strategy):
            return strategy
        game = weighed(self.game, self.secrets)
        misses = missed_weight(game, strategy.root, self._chances, self.secrets)
        bound = strategy.misses_bound if self.limit == self.options.within else 0
        return replace(strategy, misses=misses, misses_bound=bound)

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

    @cached_property
    def _made(self) -> int:
        """A question that could not be answered does not count."""
        return sum(not (self.game.is_key and turn.reply == UNKNOWN) for turn in self.history)

    @property
    def _chances(self) -> int:
        """The guesses left before the limit, or 0 if there is none."""
        return self.limit - self._made if self.limit else 0

    def cost(self, strategy: Strategy) -> tuple[int, ...]:
        """Lower is better."""
        cap = self.options.max_depth
        breaks_later_cap = (
            cap and cap != self.limit and self._made + strategy.worst > cap > self._made
        )
        risk = bool(breaks_later_cap), strategy.misses, self.overruns(strategy)
        if self.options.minimize == "worst":
            return *risk, strategy.worst, strategy.total
        return *risk, strategy.total, strategy.worst
