"""Small games with their true figures and their proofs, for the tests of proofs."""

import functools
import math
import random
from dataclasses import replace
from typing import NamedTuple

import plain_solver

from treebuild import load_game
from treebuild.games.game import Game
from treebuild.proof.format import Proof
from treebuild.proof.verify import check_proof
from treebuild.proof.writer.certify import ProofWriter
from treebuild.tree.model import Options


class Case(NamedTuple):
    """`total` is the least within the options' depth, and infinite if no tree fits it.

    With `options.within` it is the weight of the misses.
    """

    game: Game
    options: Options
    total: float
    worst: int
    proof: Proof

    def check(self, proof):
        """The bounds that `proof` gives on the total, or else the misses, and on the worst case."""
        proven = check_proof(proof, self.game, self.options, self.options.max_depth, 1)
        return (
            proven.misses_bound if self.options.within else proven.total_bound,
            proven.worst_bound,
        )


def _code_game(seed):
    """Every code is a secret, so the symmetries hold unless the weights or `avoided` break them."""
    chance = random.Random(seed)
    pegs, colors = chance.choice([(2, 3), (2, 4), (3, 2), (4, 2)])
    rule = chance.choice(["any", "consistent"])
    game = load_game("mastermind", pegs=pegs, colors=colors, guess_rule=rule)
    weights = tuple(1 + 3 * code.count("1") for code in game.secrets)
    changes = chance.choice(
        [{}, {}, {"weights": weights}, {"avoided": frozenset({"11", "111", "12"})}]
    )
    opening = chance.choice([(), (), (chance.choice(game.secrets),)])
    return replace(game, **changes), Options(max_depth=chance.choice([None, 4]), opening=opening)


def _anagram_game(seed):
    game, chance = plain_solver.anagram_game(seed), random.Random(seed)
    weights = chance.choice([(), tuple(chance.randint(1, 9) for _ in game.secrets)])
    avoided = frozenset(chance.sample(game.secrets, chance.choice([0, 0, 2])))
    opening = tuple(chance.choices(game.secrets, k=chance.choice([0, 0, 1, 2])))
    options = Options(max_depth=chance.choice([None, None, 5]), opening=opening)
    return replace(game, weights=weights, avoided=avoided), options


def _endgame_game(seed):
    return plain_solver.endgame_game(seed), Options()


@functools.lru_cache(maxsize=256)
def case(seed):
    makers = [plain_solver.random_case] * 4 + [
        _anagram_game,
        _code_game,
        plain_solver.random_key_case,
        _endgame_game,
    ]
    game, options = makers[seed % len(makers)](seed)
    if (
        not game.rules.colors and not game.ending.verdict_of
    ):  # The plain solver is slow with many guesses.
        game = replace(game, extra_guesses=game.extra_guesses[:6])
    worst = plain_solver.least_worst(game, options)
    if seed % 3 == 2:
        within = random.Random(seed).randint(1, worst)
        options = replace(options, minimize="misses", within=within)
    depth = options.max_depth or plain_solver.loosest_depth(game, options)
    total = plain_solver.least_total(game, options, depth)
    writer = ProofWriter(game, options, threads=1 + seed % 2)
    if worst > 1:
        writer.prove_depth(worst - 1)
    if total < math.inf:
        writer.prove_total(options.max_depth, total)
    return Case(game, options, total, worst, writer.proof())
