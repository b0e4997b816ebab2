"""The guessing side of a game: it follows a tree, and searches where the game leaves it."""

from collections.abc import Sequence
from dataclasses import dataclass

from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.rules import WIN, History, Turn
from treebuild.games.spelling import checked_guess
from treebuild.games.typed import is_won, parse_reply, require_unfinished
from treebuild.play.slips import find_slips, no_fit_sentence
from treebuild.play.solver import SEARCH_SECONDS, Plan, Planner, Solver, SolverFactory, weighed
from treebuild.tree.model import Node, Options, Tree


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


@dataclass
class _Position:
    secrets: Sequence[str]
    plan: Plan | None = None


def _no_solver(game: Game) -> Solver:
    raise InputError("This position is not in the tree, and the player has no solver.")


class Player:
    """Guesses at a secret that someone else holds.

    `new_solver` is called only once the game leaves the tree, and each search takes about
    `seconds` at most. Without it, there is no advice off the tree.
    """

    def __init__(
        self, tree: Tree, new_solver: SolverFactory = _no_solver, seconds: float = SEARCH_SECONDS
    ) -> None:
        self._tree = tree
        self._game = tree.game
        self._new_solver = new_solver
        self._seconds = seconds
        self._planner = Planner(tree.game, new_solver, seconds)
        self._history: list[Turn] = []
        weight = sum(tree.game.weight_of.values())
        # A proof under an opening, a list of first guesses or a depth cap covers less.
        proven = tree.optimal and tree.options == Options(tree.options.minimize)
        whole = Plan(tree.root, tree.figures.total, weight, tree.worst, proven, searched=False)
        self._positions = [_Position(tree.game.secrets, whole)]

    @property
    def game(self) -> Game:
        return self._game

    @property
    def history(self) -> tuple[Turn, ...]:
        return tuple(self._history)

    @property
    def possible(self) -> tuple[str, ...]:
        """The secrets that fit every reply so far."""
        return tuple(self._positions[-1].secrets)

    @property
    def won(self) -> bool:
        return is_won(self._history)

    def advice(self) -> Advice:
        """What to guess now. Raises InputError if the game is won or no secret fits."""
        require_unfinished(self._history)
        position = self._positions[-1]
        if not position.secrets:
            raise InputError(no_fit_sentence(find_slips(self._game, self._history)))
        plan = position.plan = position.plan or self._plan()
        return Advice(plan.root.guess, plan.worst, plan.mean, plan.searched, plan.proven)

    def record(self, guess: str, reply: str) -> None:
        """Note a turn as a person would type it. The guess need not be the one advised."""
        require_unfinished(self._history)
        guess = checked_guess(self._game, guess)
        self._append(Turn(guess, parse_reply(self._game.rules, reply, guess)))

    def undo(self) -> Turn:
        """Take back the last turn, and return it."""
        if not self._history:
            raise InputError("There is no turn to take back.")
        self._positions.pop()
        return self._history.pop()

    def correct(self, guess: str, reply: str) -> None:
        """Change the reply that `guess` got, and keep the later turns unless it now wins."""
        guess = checked_guess(self._game, guess)
        guesses = [turn.guess for turn in self._history]
        if guess not in guesses:
            raise InputError(f"'{guess}' has not been guessed, so it has no reply to change.")
        right = Turn(guess, parse_reply(self._game.rules, reply, guess))
        first = guesses.index(guess)
        later = [right if turn.guess == guess else turn for turn in self._history[first:]]
        self._replay(first, [right] if right.reply == WIN else later)

    def widen(self, game: Game) -> None:
        """Go on with the lists of `game`, which has the same rules. The tree no longer applies."""
        if game.rules != self._game.rules:
            raise InputError("The rules cannot change in the middle of a game.")
        self._game, self._planner = game, Planner(game, self._new_solver, self._seconds)
        self._positions[0] = _Position(game.secrets)
        self._replay(0, self.history)

    def play_out(self, secret: str) -> list[Turn]:
        """Follow the advice against a known secret, and return the whole game."""
        secret = checked_guess(self._game, secret)
        if secret not in self._game.weight_of:
            raise InputError(f"'{secret}' is not one of this tree's secrets.")
        if secret not in self.possible:
            raise InputError(f"'{secret}' does not fit the replies so far.")
        while not self.won:
            guess = self.advice().guess
            self._append(Turn(guess, self._game.rules.reply(guess, secret)))
        return list(self._history)

    def _append(self, turn: Turn) -> None:
        parts = self._game.split(self._positions[-1].secrets, turn.guess)
        self._positions.append(_Position(parts.get(turn.reply, ())))
        self._history.append(turn)

    def _replay(self, kept: int, turns: History) -> None:
        del self._history[kept:], self._positions[kept + 1 :]
        for turn in turns:
            self._append(turn)

    def _plan(self) -> Plan:
        """The rest of the tree or of a proven plan; failing that, the best plan in reach."""
        inherited = self._inherited_plan()
        if inherited and (inherited.proven or not inherited.searched):
            return inherited
        secrets, minimize = self._positions[-1].secrets, self._tree.options.minimize
        plans = [self._planner.plan(self.history, secrets, minimize=minimize)]
        if self._overrun(plans[0]) and minimize == "mean":
            shallowest = self._planner.plan(self.history, secrets, minimize="worst")
            plans.append(shallowest._replace(proven=False))
        return min([*plans, inherited] if inherited else plans, key=self._cost)

    def _inherited_plan(self) -> Plan | None:
        """What is left of the latest plan, if every guess since has kept to it."""
        planned = [(n, at.plan) for n, at in enumerate(self._positions) if at.plan]
        if not planned:
            return None
        start, plan = planned[-1]
        node = plan.root
        for guess, reply in self._history[start:]:
            if guess != node.guess:
                return None
            node = node.branches[reply]
        secrets, options = self._positions[-1].secrets, self._tree.options
        game = weighed(self._game, secrets)
        weight = sum(game.weight_of[secret] for secret in secrets)
        total, worst = _total_and_worst(game, node, secrets)
        # A least total is made of least totals, except where the secrets weigh nothing; only the
        # longest branch of a least worst case need be least.
        proven = plan.proven and options.minimize == "mean" and game is self._game
        return Plan(node, total, weight, worst, proven, plan.searched)

    def _overrun(self, plan: Plan) -> int:
        """By how many guesses `plan` may exceed the tree's depth cap."""
        cap = self._tree.options.max_depth
        return 0 if cap is None else max(0, len(self._history) + plan.worst - cap)

    def _cost(self, plan: Plan) -> tuple[int, ...]:
        if self._tree.options.minimize == "worst":
            return plan.worst, plan.total
        return self._overrun(plan), plan.total, plan.worst


def _total_and_worst(game: Game, root: Node, secrets: Sequence[str]) -> tuple[int, int]:
    total = worst = 0
    stack = [(root, secrets, 1)]
    while stack:
        node, part, depth = stack.pop()
        total += sum(game.weight_of[secret] for secret in part)
        worst = max(worst, depth)
        for reply, rest in game.split(part, node.guess).items():
            if reply != WIN:
                stack.append((node.branches[reply], rest, depth + 1))
    return total, worst
