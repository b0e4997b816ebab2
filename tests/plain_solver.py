"""A solver that prunes nothing, on the plain rules, and random games small enough for it."""

import functools
import math
import random
from dataclasses import replace

from treebuild import InputError, define_game, define_key, load_game
from treebuild.games.game import Game
from treebuild.games.jotto import SCORINGS
from treebuild.games.rules import WIN, Rules, Turn
from treebuild.tree.model import Node, Options, Tree, measure


@functools.lru_cache(maxsize=4)
def _splitter(rules):
    return functools.cache(rules.split)


def least_total(game, options, depth, miss_price=None):
    """The least total with no game longer than `depth`, or infinity; with `within`, the misses.

    With `miss_price` it is the total, plus that price for each unit of weight that is missed.
    """
    rules = game.rules
    split = _splitter(rules)

    @functools.cache
    def allowed(guess, reply):
        return frozenset(rules.allowed(game.guesses, [Turn(guess, reply)]))

    def still_legal(legal, guess, reply):
        return legal if rules.guess_rule == "any" else legal & allowed(guess, reply)

    def is_over(reply, part):
        verdict_of = game.ending.verdict_of
        return len({verdict_of[case] for case in part}) == 1 if verdict_of else reply == WIN

    def price(guess, made):
        if miss_price:
            return game.price_of(guess) + miss_price * (made == options.within)
        return game.price_of(guess) if options.within is None else made == options.within

    def after(guess, secrets, legal, made):
        cost = 0
        for reply, part in split(secrets, guess).items():
            if not is_over(reply, part):
                cost += total(tuple(part), still_legal(legal, guess, reply), made + 1)
        return cost

    @functools.cache
    def total(secrets, legal, made):
        if made == depth:
            return math.inf
        free = (made == 0 and options.first_from) or legal
        if not game.avoided.issuperset(secrets):
            free = [guess for guess in free if guess not in game.avoided]
        guesses = options.opening[made : made + 1] or free
        weight = sum(game.weight_of[secret] for secret in secrets)
        return min(weight * price(g, made) + after(g, secrets, legal, made) for g in guesses)

    return total(game.secrets, frozenset(game.guesses), 0)


def plain_tree(game):
    """A key's optimal tree, under no options."""

    @functools.cache
    def best(cases):
        weight, plans = sum(game.weight_of[case] for case in cases), []
        for question in game.guesses:
            over, parts = game.outcome(list(cases), question)
            if len(over) + len(parts) > 1:
                below = {reply: best(tuple(part)) for reply, part in parts.items()}
                total = weight * game.price_of(question) + sum(t for t, _ in below.values())
                plans.append((total, Node(question, {r: node for r, (_, node) in below.items()})))
        return min(plans, key=lambda plan: plan[0])

    total, root = best(game.secrets)
    return Tree(game, Options(), root, measure(game, root), total, 1)


def loosest_depth(game, options):
    """No tree needs more: a guess that is not forced can always rule out a secret."""
    return len(game.secrets) + len(options.opening) + 1


def least_worst(game, options):
    return _least_worst(game, Options(opening=options.opening, first_from=options.first_from))


@functools.lru_cache(maxsize=16)
def _least_worst(game, options):
    return next(d for d in range(1, 99) if least_total(game, options, d) < math.inf)


def random_case(seed):
    """A game of any kind, and options."""
    chance = random.Random(seed)
    make = chance.choice([_word_game] * 5 + [_table_game, _code_game])
    game, outsiders = (_attribute_game if seed % 10 == 9 else make)(chance)
    if chance.random() < 0.2:
        # Every set of legal guesses is a position of its own to the plain solver.
        extra = game.extra_guesses[:: 1 if len(game.secrets) < 6 else len(game.guesses) // 12 + 1]
        game = replace(game, rules=replace(game.rules, guess_rule="ultra"), extra_guesses=extra)
    if chance.random() < 0.35:
        pool = chance.choice([[1, 2, 3], [0, 1, 5], [1, 7, 40, 999, 12345]])
        game = replace(game, weights=(1, *chance.choices(pool, k=len(game.secrets) - 1)))
    if chance.random() < 0.3:
        share, listed = chance.choice([0.15, 0.5, 0.85]), sorted(game.listed)
        game = replace(game, avoided=frozenset(w for w in listed if chance.random() < share))
    # Forced guesses come from outside the lists too, where they are legal on that turn alone.
    forced = sorted(outsiders | {chance.choice(game.secrets)})
    chance.shuffle(forced)
    first = [word for word in forced[: chance.randint(1, 3)] if not game.avoids(word, game.secrets)]
    start = chance.choice(["free", "free", "free", "opening", "first"])
    return game, Options(
        chance.choice(["mean", "mean", "worst"]),
        chance.choice([None, None, 2, 3, 4, 5]),
        tuple(forced[: chance.randint(1, 2)]) if start == "opening" else (),
        tuple(sorted(first)) if start == "first" else (),
    )


def random_key_case(seed):
    """A key with any mix of labels, costs, weights and uncertain cells, and options."""
    chance = random.Random(seed)
    game = random_key(chance)
    forced = chance.choices(game.guesses, k=chance.randint(1, 3))
    start = chance.choice(["free", "free", "free", "opening", "first"])
    return game, Options(
        chance.choice(["mean", "mean", "worst"]),
        chance.choice([None, None, None, 2, 3, 4, 5]),
        tuple(forced) if start == "opening" else (),
        tuple(sorted(set(forced))) if start == "first" else (),
    )


def random_key(chance):
    """Few replies make equal rows, and questions that split alike, common."""
    secrets = [f"Secret {number}" for number in range(chance.randint(2, 14))]
    count = chance.choice([1, 3, 4, 5, 6, 8, 70 if len(secrets) < 8 else 7])
    kinds = [["yes", "no"], ["yes", "no", "no", "no"], ["a", "b", "c"], ["1", "2", "X", "a b", "5"]]
    kinds = chance.sample(kinds, chance.randint(1, 3))
    replies = {f"Is it {number}?": chance.choice(kinds) for number in range(count)}
    doubt = chance.choice([0, 0, 0.4, 0.8]) / count

    def reply(question, _):
        given = replies[question]
        return set(chance.choices(given, k=3)) if chance.random() < doubt else chance.choice(given)

    def drawn(names, *pools):
        pool = chance.choice(pools)
        return pool and {name: chance.choice(pool) for name in names}

    weights = drawn(secrets, None, None, [1, 2, 3], [0, 1, 5], [0.1, 7, 40, 999, 12345])
    costs = drawn(replies, None, None, [1, 2, 3], [1, 1, 50], [0.25, 1.5, 7, 300])
    labels = drawn(secrets, None, None, "ab", "abc", "abcdef")
    try:
        return define_key(secrets, replies, reply, weights=weights, costs=costs, labels=labels)
    except InputError:  # It has one verdict, or no weight.
        return random_key(chance)


def _table_game(chance):
    """Replies with no pattern at all, to secrets and to questions."""
    replies = chance.choice([["yes", "no"], ["a", "b", "c"], ["yes", "no", "no", "X", "a b"]])
    secrets = [f"Secret {number}" for number in range(chance.randint(1, 10))]
    questions = [f"Is it {number}?" for number in range(chance.choice([0, 3, 6, 70]))]
    rule = chance.choice(["any", "any", "consistent", "ultra"])
    game = define_game(
        secrets, lambda *_: chance.choice(replies), guesses=questions, guess_rule=rule
    )
    return game, set(questions[:2])


def random_attributes(chance):
    """Records with numbers, single values and sets. Few values make equal rows common."""
    kinds = [
        lambda: chance.randint(-2, 3),
        lambda: [chance.choice(["north", "south", "east"])],
        lambda: chance.sample(["red", "blue", "gold", "pink"], chance.randint(1, 3)),
    ]
    columns = {f"trait {n}": chance.choice(kinds) for n in range(chance.randint(1, 3))}
    return [
        {"name": f"Secret {number}"} | {column: draw() for column, draw in columns.items()}
        for number in range(chance.randint(2, 14))
    ]


def _attribute_game(chance):
    rule = chance.choice(["any", "any", "consistent"])
    game = load_game("attributes", table=random_attributes(chance), guess_rule=rule, remark=None)
    return game, set()


def _code_game(chance):
    """Codes, of which all, those of some patterns, or any few are secrets."""
    pegs, colors = chance.choice([(2, 3), (2, 4), (3, 2), (3, 3)])
    game = load_game("mastermind", pegs=pegs, colors=colors)
    codes = game.secrets
    secrets = chance.choice(
        [
            codes[:16],
            [code for code in codes if len(set(code)) == pegs or pegs > colors],
            chance.sample(codes, 6),
        ]
    )
    extra = tuple(sorted(set(codes) - set(secrets)))
    return replace(game, secrets=tuple(sorted(secrets)), extra_guesses=extra), set(codes[:2])


def _word_game(chance):
    """Few letters make anagrams, repeats and equal guesses common."""
    family = chance.choice(["jotto", "jotto", "wordle", "pegs"])
    length = chance.choice([2, 3, 3, 4])
    jotto = family == "jotto"
    rules = Rules(
        family,
        length - (jotto and chance.random() < 0.3),
        length,
        scoring=chance.choice([*SCORINGS, "matched"]) if jotto else "matched",
        anagram_wins=jotto and chance.random() < 0.2,
        guess_rule=chance.choice(
            ["any", "any", "consistent"] + ["hard"] * 3 * (family == "wordle")
        ),
    )
    alphabet = "abcdefgh"[: chance.randint(3, 8)]

    def words(count):
        lengths = [chance.randint(rules.min_length, length) for _ in range(count)]
        return {"".join(chance.choices(alphabet, k=size)) for size in lengths}

    secrets = words(chance.randint(1, 20))
    # Past 64 guesses a scan has several blocks, and the guess rules make narrow views.
    extra = words(chance.choice([0, 3, 10, 150 if len(secrets) < 13 else 5])) - secrets
    return Game("jotto", rules, tuple(sorted(secrets)), tuple(sorted(extra))), words(2)


def anagram_game(seed):
    """Jotto on a few sets of anagrams of different sizes, which make the deepest games."""
    chance, secrets = random.Random(seed), set()
    for _ in range(chance.randint(3, 7)):
        letters = chance.sample("abcdefg", chance.choice([3, 3, 3, 4] if seed % 3 == 0 else [3]))
        secrets |= {
            "".join(chance.sample(letters, len(letters))) for _ in range(chance.randint(1, 4))
        }
    extra = {"".join(chance.sample("abcdefg", 3)) for _ in range(4)} - secrets
    rules = Rules("jotto", 3, 4, guess_rule="consistent" if seed % 5 == 0 else "any")
    return Game("jotto", rules, tuple(sorted(secrets)), tuple(sorted(extra)))


def endgame_game(seed):
    """A few words and those that differ from them in one letter, under any guess rule."""
    chance, secrets = random.Random(seed), set()
    for _ in range(chance.randint(2, 3)):
        stem, place = "".join(chance.choices("abcde", k=2)), chance.randrange(3)
        letters = chance.sample("abcdefghij", chance.randint(3, 7))
        secrets |= {stem[:place] + letter + stem[place:] for letter in letters}
    family = chance.choice(["jotto", "wordle", "pegs"])
    rule = chance.choice(["any", "consistent", "ultra"] + ["hard"] * 2 * (family == "wordle"))
    extra = {"".join(chance.sample("abcdefghij", 3)) for _ in range(chance.choice([0, 4, 8]))}
    rules = Rules(family, 3, 3, guess_rule=rule)
    game = Game("jotto", rules, tuple(sorted(secrets)), tuple(sorted(extra - secrets)))
    if seed % 3 == 0:
        game = replace(game, avoided=frozenset(chance.sample(game.guesses, 4)))
    return game


def blind_case(seed):
    """A table of few questions, with equal rows, in which a guess at most secrets tells nothing."""
    chance = random.Random(seed)
    secrets = [f"s{number}" for number in range(chance.randint(4, 9))]
    questions = [f"q{number}" for number in range(chance.randint(0, 3))]
    telling = questions + chance.sample(secrets, chance.choice([0, 0, 1, 2]))
    rows = [{guess: chance.choice("aabbc") for guess in telling} for _ in range(4)]
    row_of = {word: chance.choice(rows) for word in secrets + questions}
    rule = chance.choice(["any", "any", "any", "consistent", "ultra"])
    game = define_game(
        secrets,
        lambda guess, secret: row_of[secret].get(guess, "a"),
        guesses=questions,
        guess_rule=rule,
    )
    if pool := chance.choice([[], [1, 2], [0, 1, 5], [1, 1, 3, 9, 30]]):
        game = replace(game, weights=(1, *chance.choices(pool, k=len(secrets) - 1)))
    return game, Options(chance.choice(["mean", "mean", "worst"]), chance.choice([None, 4, 5, 6]))


def partly_symmetric_case(seed):
    """Codes of which a few are no secrets, no guesses, heavier or avoided."""
    chance = random.Random(seed)
    pegs, colors = chance.choice([(2, 4), (2, 5), (3, 3), (4, 2)])
    rule = chance.choice(["any", "any", "consistent", "ultra"])
    game = load_game("mastermind", pegs=pegs, colors=colors, guess_rule=rule)
    codes, sample = game.secrets, chance.sample(game.secrets, chance.randint(1, 2))
    odd = set(chance.choice([sample, sample, [code for code in codes if code[0] == "1"]]))
    secrets = tuple(code for code in codes if code not in odd)
    changes = [
        {"secrets": secrets},
        {"secrets": secrets, "extra_guesses": tuple(sorted(odd))},
        {"weights": tuple(1 + 8 * (code in odd) for code in codes)},
        {"avoided": frozenset(odd)},
    ]
    opening = chance.choice([(), (), (chance.choice(secrets),)])
    return replace(game, **chance.choice(changes)), Options("mean", chance.choice([4, 5]), opening)
