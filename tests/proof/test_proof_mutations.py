"""The checker is hard to fool. TREEBUILD_MUTATIONS=100000 tries more than the usual few hundred."""

import functools
import os
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from proof_cases import case

from treebuild import InputError, VerificationError
from treebuild.analysis.proving.prover import Prover
from treebuild.proof.checker import table as tables
from treebuild.proof.checker.positions import start_of
from treebuild.proof.format import Section, Symmetry, proof_from_data, proof_to_data
from treebuild.tree.envelope import seal, unseal

MUTATIONS = int(os.environ.get("TREEBUILD_MUTATIONS", "400"))
PARENT, GUESS, REPLY, GAIN = range(4)
WILD = [-1, 0, 1, 255, 256, 2**31, 2**32, 2**61, 2**62, 2**63 - 1, -(2**63)]


def raise_bounds(claims, chance):
    chosen = [chance.random() < chance.choice([0.2, 1]) for _ in claims]
    claims[chosen, GAIN] += chance.choice([1, 1, 2, 50])
    return claims


def drop(claims, chance):
    index = chance.randrange(len(claims))
    claims[claims[:, PARENT] > index, PARENT] -= chance.choice([0, 1])
    return np.delete(claims, index, axis=0) if len(claims) > 1 else claims


def reorder(claims, chance):
    order = np.array([0, *chance.sample(range(1, len(claims)), len(claims) - 1)])
    if chance.random() < 0.5:
        claims[:, PARENT] = np.argsort(order)[claims[:, PARENT] % len(claims)]
    return claims[order]


def rest_on_itself(claims, chance):
    """A claim becomes its own parent, or gets a copy below it, by a guess that may be idle."""
    index = chance.randrange(len(claims))
    if chance.random() < 0.3:
        claims[index, PARENT] = index
        return claims
    guess = claims[index, GUESS] if index else chance.randrange(12)
    return np.vstack([claims, [index, guess, claims[index, REPLY] or 1, claims[index, GAIN]]])


def alter_position(claims, chance):
    claims[chance.randrange(len(claims)), chance.randrange(3)] = chance.randrange(6)
    return claims


def invent_claims(claims, chance):
    """Something for the largest part of every guess, which is what a raised bound lacks."""
    parent, gain = chance.choice([0, chance.randrange(len(claims))]), chance.choice([1, 9, 2**61])
    return np.vstack([claims, [[parent, guess, 1, gain] for guess in range(chance.randint(1, 20))]])


def write_wild_number(claims, chance):
    claims[chance.randrange(len(claims)), chance.randrange(4)] = chance.choice(WILD)
    return claims


OF_CLAIMS = [
    *(raise_bounds, drop, reorder, rest_on_itself),
    *(alter_position, invent_claims, write_wild_number),
]


def invent_class(proof, game, chance):
    words = game.secrets if chance.random() < 0.9 else (*game.guesses, "")
    members = chance.sample(words, min(chance.choice([1, 2, 2, 3]), len(words)))
    if chance.random() < 0.5:
        members = [word for word in words if set(word) == set(members[0])]
    kept = [
        each for each in proof.classes if set(each).isdisjoint(members) or chance.random() < 0.2
    ]
    return replace(proof, classes=(*kept, tuple(members)))


def drop_class(proof, game, chance):
    return replace(proof, classes=tuple(each[chance.randrange(2) :] for each in proof.classes[1:]))


def invent_symmetry(proof, game, chance):
    symbols, length = sorted(set("".join(game.guesses))), min(len(game.secrets[0]), 32)
    places = chance.choice([range(length), chance.sample(range(length), length), [0] * length])
    old = chance.sample(symbols, min(chance.choice([0, 2, 3]), len(symbols)))
    renaming = dict(zip(old, chance.choice([old[::-1], old[:1] * len(old)]), strict=True))
    return replace(proof, symmetries=(*proof.symmetries, Symmetry(tuple(places), renaming)))


OF_GAME = [invent_class, drop_class, invent_symmetry]


def forged(known, chance):
    """A proof with a few changes. Mostly it claims too much, and it states what it claims."""
    proof, (depth, _, claims) = known.proof, chance.choice(known.proof.sections)
    claims, changes = claims.copy(), chance.choices(OF_CLAIMS + OF_GAME, k=chance.randint(1, 3))
    aim = chance.choice(["same", "total", "total", "total", "depth", "no tree"])
    if aim == "depth":
        depth = chance.choice([None, (depth or 0) + 1])
    claims[0, GAIN] = tables.NO_TREE if aim == "no tree" else claims[0, GAIN] + (aim == "total")
    for change in changes:
        if change in OF_CLAIMS:
            claims = change(claims, chance)
        else:
            proof = change(proof, known.game, chance)
    bound = 0
    with suppress(VerificationError):
        replies = tables.plain_replies(known.game, known.options, 1, lambda *_: None)
        table, unit, tail = tables.make_table(known.game, known.options, proof, *replies)
        secrets = start_of(table).secrets
        capacity = int(table.weights[secrets] @ table.turn_of[: len(secrets)])
        if proof is not known.proof:
            # If the checker takes an invented class or symmetry, make the very most of it.
            table = table._replace(max_depth=tables.NO_CAP if depth is None else depth)
            prover = Prover(table, False, 1, 0, lambda *_: None)
            prover.reach(tables.NO_TREE, "")
            found = prover.claims(prover.bounds[-1], 100_000)
            claims = claims if found is None else found
        gain = int(claims[0, GAIN])
        bound = None if gain >= tables.NO_TREE else max(unit * (capacity + gain + tail), 0)
    return replace(proof, sections=(Section(depth, bound, claims),))


def through_a_file(proof):
    return proof_from_data(unseal(seal("proof", 1, proof_to_data(proof)), "proof", 1, "file")[1])


@pytest.mark.slow
def test_no_changed_proof_confirms_a_false_bound(monkeypatch):
    scored = functools.lru_cache(1)(functools.partial(tables.plain_replies, watch=lambda *_: None))

    def plain_replies(game, options, threads, watch):
        number_of, cells = scored(game, options, threads)
        return number_of, cells.copy()

    monkeypatch.setattr(tables, "plain_replies", plain_replies)
    outcomes, each_game = Counter(), max(MUTATIONS // 1000, 10)
    for number in range(MUTATIONS):
        known = case(number // each_game)
        if not known.proof.sections:
            continue
        try:
            proven = known.check(through_a_file(forged(known, random.Random(number))))
        except (VerificationError, InputError) as error:
            outcomes["false claim" if "does not follow" in str(error) else "refused"] += 1
        else:
            assert proven.total_bound <= known.total, number
            assert proven.worst_bound <= known.worst, number
            outcomes["true"] += 1
    print(dict(outcomes))
    assert min(outcomes[kind] for kind in ("false claim", "refused", "true")) > MUTATIONS // 20
