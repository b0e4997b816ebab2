"""Small trees for the tests of reports, pictures and text formats, made without the search."""

import random

from treebuild import Node, Tree, load_game
from treebuild.games.rules import WIN, Turn
from treebuild.tree.model import Options, measure


def plain_tree(game, seed=0, tries=8):
    """At each position, the best of a few legal guesses drawn at random."""
    chance = random.Random(seed)

    def grow(secrets, history):
        drawn = chance.choices(game.guesses, k=tries) if len(secrets) > 2 else []
        legal = [word for word in drawn if not game.why_illegal(word, history, secrets)]
        guess = min(
            [chance.choice([word for word in secrets if not game.avoids(word, secrets)]), *legal],
            key=lambda word: sum(len(part) ** 2 for part in game.split(secrets, word).values()),
        )
        parts = game.split(secrets, guess)
        parts.pop(WIN, None)
        return Node(
            guess,
            {reply: grow(part, [*history, Turn(guess, reply)]) for reply, part in parts.items()},
        )

    return tree_of(game, grow(list(game.secrets), []))


def tree_of(game, root, **options):
    """`root` as a tree whose only bounds are the trivial ones."""
    return Tree(
        game, Options(**options), root, measure(game, root), sum(game.weight_of.values()), 1
    )


def hand_tree():
    """Jotto on seven words: total 17, and worst 4, reached by a run through three anagrams."""
    run = Node("least", {"5": Node("slate", {"5": Node("stale")})})
    root = Node("mover", {"1": run, "4": Node("hover"), "0": Node("fuzzy", {"0": Node("chick")})})
    words = ["least", "slate", "stale", "mover", "hover", "fuzzy", "chick"]
    return tree_of(load_game("jotto", words=words), root)


def random_game(seed):
    """A small game of any family, guess rule, scoring and weighting."""
    chance = random.Random(seed)
    if seed % 4 == 0:
        rule = chance.choice(["any", "consistent"])
        return load_game("mastermind", pegs=chance.randint(1, 3), colors=3, guess_rule=rule)
    lengths = [3] if seed % 4 < 3 else [2, 3, 4]
    words = ["".join(chance.choices("abgyéß", k=chance.choice(lengths))) for _ in range(40)]
    weighted = chance.random() < 0.4
    secrets = {word: chance.choice([0, 0.5, 1, 7]) for word in words[:30]} | {words[0]: 2}
    lists = {"words": secrets if weighted else [*secrets], "guesses": words[30:]}
    if seed % 4 == 1:
        rule = chance.choice(["any", "consistent", "hard"])
        return load_game("wordle", length=3, guess_rule=rule, weighted=weighted, **lists)
    return load_game(
        "jotto",
        length=3 if len(lengths) == 1 else "2-4",
        scoring=chance.choice(["matched", "distinct", "guess-letters", "secret-letters"]),
        anagram_wins=chance.random() < 0.4,
        guess_rule=chance.choice(["any", "consistent"]),
        weighted=weighted,
        **lists,
    )
