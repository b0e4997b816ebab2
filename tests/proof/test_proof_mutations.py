"""The checker is hard to fool. TREEBUILD_MUTATIONS=100000 tries more than the usual few hundred."""

import os
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from proof_cases import case

from treebuild import InputError, VerificationError
from treebuild.proof.format import NO_TREE, Symmetry, proof_from_data, proof_to_data
from treebuild.tree.envelope import seal, unseal

MUTATIONS = int(os.environ.get("TREEBUILD_MUTATIONS", "400"))
PARENT, GUESS, REPLY, BOUND = range(4)
WILD = [-1, 0, 1, 255, 256, 2**31, 2**32, 2**61, 2**62, 2**63 - 1, -(2**63)]


def raise_bounds(claims, chance):
    chosen = [chance.random() < chance.choice([0.2, 1]) for _ in claims]
    claims[chosen, BOUND] += chance.choice([1, 1, 2, 50])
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
    return np.vstack([claims, [index, guess, claims[index, REPLY] or 1, claims[index, BOUND]]])


def alter_position(claims, chance):
    claims[chance.randrange(len(claims)), chance.randrange(3)] = chance.randrange(6)
    return claims


def invent_claims(claims, chance):
    """Something for the largest part of every guess, which is what a raised bound lacks."""
    parent, bound = (
        chance.choice([0, chance.randrange(len(claims))]),
        chance.choice([3, 9, 40, 2**61]),
    )
    return np.vstack(
        [claims, [[parent, guess, 1, bound] for guess in range(chance.randint(1, 20))]]
    )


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


def unit_of(proof, section):
    return proof.unit * (1 if section.within else proof.price_unit)


def forged(known, chance):
    """A proof with a few changes. Mostly it claims too much, and it states what it claims."""
    proof, section = known.proof, chance.choice(known.proof.sections)
    depth, claims, first = section.max_depth, section.claims.copy(), int(section.claims[0, BOUND])
    aim = chance.choice(["same", "total", "total", "total", "depth", "no tree"])
    if aim == "depth":
        depth = chance.choice([None, (depth or 0) + 1])
    claims[0, BOUND] = NO_TREE if aim == "no tree" else first + (aim == "total")
    for change in chance.choices(OF_CLAIMS + OF_GAME, k=chance.randint(1, 3)):
        if change in OF_CLAIMS:
            claims = change(claims, chance)
        else:
            proof = change(proof, known.game, chance)
    raised = unit_of(proof, section) * (int(claims[0, BOUND]) - first)
    is_total = 0 <= claims[0, BOUND] < NO_TREE
    bound = max((section.bound or 0) + raised, 0) if is_total else None
    return replace(proof, sections=(section._replace(max_depth=depth, bound=bound, claims=claims),))


def through_a_file(proof):
    return proof_from_data(unseal(seal("proof", 2, proof_to_data(proof)), "proof", 2, "file")[1])


def outcome_of(known, proof):
    """Whatever the checker accepts must be true."""
    try:
        total, worst = known.check(through_a_file(proof))
    except (VerificationError, InputError) as error:
        return "false claim" if "does not follow" in str(error) else "refused"
    assert total <= known.total
    assert worst <= known.worst
    return "true"


@pytest.mark.slow
def test_no_changed_proof_confirms_a_false_bound():
    outcomes, each_game = Counter(), max(MUTATIONS // 1000, 10)
    for number in range(MUTATIONS):
        known = case(number // each_game)
        if known.proof.sections:
            outcomes[outcome_of(known, forged(known, random.Random(number)))] += 1
    print(dict(outcomes))
    assert min(outcomes[kind] for kind in ("false claim", "refused", "true")) > MUTATIONS // 20


@pytest.mark.slow
def test_no_claim_holds_above_the_true_cost_of_the_start():
    """With or without a class or a symmetry that was made up, and with every other claim true."""
    for seed in range(MUTATIONS // 10):
        known, chance = case(seed), random.Random(seed)
        for section in known.proof.sections:
            if section.bound is None:
                raised = section._replace(max_depth=section.max_depth + 1)
            else:
                claims, unit = section.claims.copy(), unit_of(known.proof, section)
                claims[0, BOUND] += 1
                raised = section._replace(bound=section.bound + unit, claims=claims)
            proof = replace(known.proof, sections=(raised,))
            assert outcome_of(known, proof) == "false claim", seed
            for change in OF_GAME:
                assert outcome_of(known, change(proof, known.game, chance)) != "true", seed
