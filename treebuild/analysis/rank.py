"""The best guesses at a position, by a measure, by their least total, or by their fewest misses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from treebuild.analysis.adviser import Adviser, candidates
from treebuild.analysis.greedy import QuestionRater, Rater, batches, weights_of
from treebuild.analysis.planner import Planner, weighed
from treebuild.analysis.settings import MEASURES
from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.key import without_unanswered
from treebuild.games.rules import History
from treebuild.games.slips import possible_secrets
from treebuild.games.typed import checked_guess, is_won, parse_position, require_unfinished
from treebuild.machine import DEFAULT_SECONDS
from treebuild.matrix.measures import part_weights
from treebuild.matrix.scores import highest_cell, score_matrix
from treebuild.solve.task import Strategy
from treebuild.text import Remark, log_remark
from treebuild.tree.model import Options, checked_within
from treebuild.tree.sources import GameSource, game_and_tree


@dataclass(frozen=True)
class RankedGuess:
    """A guess, and how it splits the possible secrets.

    `parts` maps each reply to a count of secrets, with the win under `X`. `entropy` is in bits,
    `eliminated` is the expected share ruled out and `largest` the share of the largest part, all
    by weight. `place` counts from 1, and is None where it is not known.

    A ranking by `optimal` sets the four from `total` on, for the best tree found from this
    position that starts with `guess`. `optimal` says that its total, and its place if it has one,
    are proven. A ranking by `misses` sets `optimal` for those, and the four from `within` on:
    `chance` is the share of the weight that is found in time.

    In a key, `cost` is that of the question, and a measure ranks by `gain`: what the question does
    to tell the answers apart, for each unit of its cost.
    """

    guess: str
    place: int | None
    parts: dict[str, int] = field(repr=False)
    entropy: float
    eliminated: float
    largest: float
    total: int | float | None = None
    mean: float | None = None
    total_bound: int | float | None = None
    optimal: bool | None = None
    cost: int | float | None = None
    gain: float | None = None
    within: int | None = None
    misses: int | float | None = None
    misses_bound: int | float | None = None
    chance: float | None = None


def rank_guesses(
    game: GameSource,
    after: str | History = (),
    *,
    by: str = "entropy",
    within: int | None = None,
    top: int = 10,
    guess: str | None = None,
    time: float | None = DEFAULT_SECONDS,
    threads: int | None = None,
    memory: int | str | None = None,
    remark: Remark | None = log_remark,
) -> list[RankedGuess]:
    """The `top` legal guesses at the position `after`, best first, or only `guess`.

    `by` is `entropy`, `eliminated`, `largest`, `parts`, `optimal` or `misses`: the secrets that
    take more guesses than `within`, counting those made. The last two search for
    `time` seconds, or until all is proven if that is None. `game` may be a tree, its path
    or a shipped name: no total is then above the tree's own, or ever above a shipped tree's.
    """
    if by not in (*MEASURES, "optimal", "misses"):
        choices = f"{', '.join(MEASURES)}, optimal or misses"
        raise InputError(f"Cannot rank by {by!r}: choose from {choices}.")
    checked_within(within, by == "misses", "--by misses")
    if top < 1:
        raise InputError(f"Cannot list the top {top} guesses: ask for 1 or more.")
    game, tree = game_and_tree(game)
    planner = Planner(time, threads, memory)
    history = parse_position(game, after, remark)
    if is_won(history):
        raise InputError(f"'{history[-1].guess}' won the game, so there is no guess to rank.")
    whole, game = game, without_unanswered(game, history)
    secrets = possible_secrets(game, history)
    require_unfinished(game, history, secrets)
    if guess is not None:
        guess = checked_guess(game, guess, remark)
        if remark and (objection := game.why_illegal(guess, history, unlisted=True)):
            remark(objection)
    if by in ("optimal", "misses"):
        aim = Options("misses", within=within) if within else Options()
        adviser = reduce(Adviser.after, history, Adviser(whole, planner, tree, aim))
        return (_by_misses if within else _by_least_total)(adviser, top, guess)
    game = weighed(game, secrets)
    ranked = _by_measure(game, history, secrets, by, guess)
    shown = ranked[:top] if guess is None else [guess]
    entries = list(_described(game, secrets, shown))
    if game.is_key:
        rates = QuestionRater(game, by).rates(secrets, shown)
        entries = [replace(e, gain=rate) for e, rate in zip(entries, rates, strict=True)]
    return entries if guess is None else [replace(entries[0], place=ranked.index(guess) + 1)]


def _by_measure(
    game: Game, history: History, secrets: Sequence[str], measure: str, extra: str | None
) -> list[str]:
    """Every legal guess, and `extra` whether it is one or not, best first."""
    legal = sorted({*candidates(game, history, secrets), *filter(None, [extra])})
    if game.is_key:
        return QuestionRater(game, measure).ranked(secrets, legal)
    rater = Rater(game, measure, legal)
    return rater.ranked(secrets, rater.everything)


def _by_least_total(adviser: Adviser, top: int, guess: str | None) -> list[RankedGuess]:
    game, secrets = weighed(adviser.game, adviser.secrets), adviser.secrets
    found = adviser.ranked(top) if guess is None else [adviser.search(guess)]
    for known in adviser.known:
        if guess in (None, known.root.guess) and known.total < found[-1].total:
            found = _with_known(adviser, found, known)[:top]
    floor = max((known.total_bound for known in adviser.known), default=0)
    entries = _described(game, secrets, [strategy.root.guess for strategy in found])
    return [
        replace(
            entry,
            place=entry.place if guess is None else None,
            total=game.unscaled(strategy.total),
            mean=adviser.mean(strategy.total),
            total_bound=game.unscaled(max(strategy.total_bound, min(floor, strategy.total))),
            optimal=strategy.proven,
        )
        for entry, strategy in zip(entries, found, strict=True)
    ]


def _by_misses(adviser: Adviser, top: int, guess: str | None) -> list[RankedGuess]:
    game, secrets, within = weighed(adviser.game, adviser.secrets), adviser.secrets, adviser.limit
    if within is None:
        raise InputError(
            f"--within {adviser.options.within} leaves no {game.terms.guess} to rank: "
            "it counts those of --after too."
        )
    found = adviser.ranked(top, by_misses=True) if guess is None else [adviser.fewest_misses(guess)]
    entries = _described(game, secrets, [strategy.root.guess for strategy in found])
    return [
        replace(
            entry,
            place=entry.place if guess is None else None,
            within=within,
            misses=game.unscaled_weight(strategy.misses),
            misses_bound=game.unscaled_weight(strategy.misses_bound),
            chance=adviser.chance(strategy),
            optimal=strategy.proven if guess is None else strategy.misses == strategy.misses_bound,
        )
        for entry, strategy in zip(entries, found, strict=True)
    ]


def _with_known(adviser: Adviser, found: list[Strategy], known: Strategy) -> list[Strategy]:
    """`found` with `known` in its place, unless they hold a better one for its guess."""
    guess = known.root.guess
    strategy = next((strategy for strategy in found if strategy.root.guess == guess), None)
    if strategy and strategy.total <= known.total:
        return found
    hasty = replace(adviser, planner=replace(adviser.planner, time=0))
    bound = (strategy or hasty.search(guess)).total_bound
    known = replace(known, total_bound=known.total if known.proven else bound)
    return sorted([known, *(each for each in found if each is not strategy)], key=lambda p: p.total)


def _described(game: Game, secrets: Sequence[str], guesses: Sequence[str]) -> Iterator[RankedGuess]:
    """An entry for each of `guesses`, placed in the order given."""
    if game.is_key:
        yield from (_question(game, secrets, q, place) for place, q in enumerate(guesses, 1))
        return
    weights = weights_of(game, secrets)
    whole = int(weights.sum())
    place = 0
    # A guess takes a column of the matrix, and two eight-byte sums for each reply.
    most_replies = highest_cell(game.rules) + 1
    for batch in batches(guesses, len(secrets) + 16 * most_replies):
        scores = score_matrix(game.rules, secrets, batch)
        replies = int(scores.rows.max()) + 1
        counts = part_weights(scores.rows, np.ones_like(weights), replies)[: len(batch)]
        sums = counts
        if game.weights:
            sums = part_weights(scores.rows, weights, replies)[: len(batch)]
        used = np.flatnonzero(counts.any(axis=0)).tolist()
        text_of = {number: scores.reply_text(number) for number in used}
        used.sort(key=lambda number: game.rules.kind.reply_order(text_of[number]))
        rows = zip(batch, counts[:, used].tolist(), sums[:, used].tolist(), strict=True)
        for guess, sizes, heft in rows:
            place += 1
            parts = {text_of[n]: size for n, size in zip(used, sizes, strict=True) if size}
            yield _entry(guess, place, parts, [weight for weight in heft if weight], whole)


def _question(game: Game, cases: Sequence[str], question: str, place: int) -> RankedGuess:
    """A secret with uncertain cells counts in each part where it may be."""
    parts = game.split(cases, question)
    in_order = sorted(parts, key=game.rules.kind.reply_order)
    sizes = {reply: len(game.ending.names(parts[reply])) for reply in in_order}
    weights = [sum(game.weight_of[case] for case in part) for part in parts.values()]
    entry = _entry(question, place, sizes, [weight for weight in weights if weight], sum(weights))
    return replace(entry, cost=game.cost_of([question]))


def _entry(
    guess: str, place: int, parts: dict[str, int], weights: list[int], whole: int
) -> RankedGuess:
    # fsum does not depend on the order, so equal partitions get exactly equal figures.
    entropy = math.fsum(weight / whole * math.log2(whole / weight) for weight in weights)
    eliminated = sum(weight * (whole - weight) for weight in weights) / whole**2
    return RankedGuess(guess, place, parts, entropy, eliminated, max(weights) / whole)
