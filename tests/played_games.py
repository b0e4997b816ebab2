"""Published games, and small games and trees made by the plain rules alone."""

import random

from treebuild.games.game import Game
from treebuild.games.rules import WIN, Rules
from treebuild.solve.task import Strategy
from treebuild.tree.model import Figures, Node, Options, Tree, measure

TWO_LETTER_WORDS = """
    ad ah am an as at ay be by cs db do eh em es ex fa go gs ha he hi ho id if in is it kw kc ks la
    lo ls ma me mi ms mu my no nu of oh on or ow ox ph pa pi re rs sh so ti to ts uh um up us vs we
    ya ye yo""".split()  # noqa: SIM905

MOVER = (
    "sport=2 spore=3 spare=2 pared=2 scare=2 scape=1 joker=3 loner=3 grove=4 gorge=3 hover=4 "
    "mover=X"
)
PEARL = "trios=1 false=3 slang=2 swell=2 passe=3 abase=2 pleat=4 paler=5 pearl=X"
# Each of these holds a slip: sevens scores 2, and frees scores 4.
INCHED = "clamps=1 boughs=1 trines=3 sevens=3 defies=3 bindle=4 belier=2 ceding=5 inched=X"
REVELS = "flack=1 trudges=3 hominy=0 wares=3 pared=2 frees=2 berserk=4 levers=6 revels=X"


def before_the_win(game_text):
    return game_text.rsplit(" ", 1)[0]


def first_secret_tree(game, **options):
    """The tree that always guesses the first possible secret."""

    def grow(secrets):
        parts = game.split(secrets, secrets[0])
        return Node(secrets[0], {r: grow(part) for r, part in parts.items() if r != WIN})

    root = grow(game.secrets)
    return Tree(game, Options(**options), root, measure(game, root), len(game.secrets), 1)


def random_game(seed, size=30):
    """A game of three-letter words; the seed picks its rules, lists and weights."""
    chance = random.Random(seed)
    family = chance.choice(["jotto", "pegs", "wordle"])
    rules = Rules(
        family,
        3,
        3,
        anagram_wins=family == "jotto" and chance.random() < 0.3,
        guess_rule=chance.choice(["any", "consistent", "hard" if family == "wordle" else "any"]),
    )
    words = chance.sample([a + b + c for a in "abcde" for b in "abcde" for c in "abcde"], size + 10)
    heaviest = chance.choice([0, 0, 4, 10_000])
    weights = tuple(chance.randint(1, heaviest) for _ in range(size)) if heaviest else ()
    return Game(family, rules, tuple(sorted(words[:size])), tuple(sorted(words[size:])), weights)


def strategy(guess, total, worst=5, bound=0, proven=False):
    return Strategy(lambda: Node(guess), Figures(total, {worst: 1}), bound, proven)


class FixedPlanner:
    """Stands for the search, and gives what `answer` makes of each task."""

    def __init__(self, answer):
        self.solve = lambda game, task: [answer(task)]
