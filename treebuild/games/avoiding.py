"""The bundled lists of words that a player should not be told to guess."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from treebuild.games.game import Game

OFFENSIVE = "offensive"
# By each name that `avoid` takes, how many paragraphs of the bundled file it stands for: the first
# has slurs and obscenities, and the second sexual and anatomical words.
AVOID_LISTS = {"none": 0, "profanity": 1, OFFENSIVE: 2}


@cache
def offensive_words(name: str = OFFENSIVE) -> frozenset[str]:
    """The words of a bundled list. docs/reference/games.md says where they come from."""
    import gzip

    packed = (Path(__file__).parent / "offensive.txt.gz").read_bytes()
    paragraphs = gzip.decompress(packed).decode("ascii").split("\n\n")
    return frozenset(" ".join(paragraphs[: AVOID_LISTS[name]]).split())


def avoided_under(name: str, game: Game) -> frozenset[str]:
    """The words of a bundled list that can be played in `game`, as it spells them."""
    words = map(game.spelled, offensive_words(name))
    return frozenset(word for word in words if not game.rules.kind.flaw(word))


def avoid_advice(stored: Game, game: Game) -> str:
    """The option under which `game` would avoid what `stored` does, as a sentence; or nothing."""
    names = (name for name in AVOID_LISTS if avoided_under(name, stored) == stored.avoided)
    name = stored.avoided != game.avoided and next(names, "")
    return f" To use it, give --avoid {name}." if name else ""


def masked(game: Game, words: Sequence[str]) -> tuple[str, ...]:
    """`words`, with stars for all but the first letter of those that are offensive and avoided."""
    unfit = game.avoided and game.avoided & offensive_words()
    return tuple(word[0].ljust(len(word), "*") if word in unfit else word for word in words)
