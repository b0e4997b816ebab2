"""Certificates: a few secrets that on their own need a tree's depth."""

from collections import Counter

from treebuild.errors import VerificationError
from treebuild.proof.exhaustive import WORK_LIMIT, Exhaustive, TooCostlyError
from treebuild.text import counted
from treebuild.tree.model import Tree

_MOST_LINES = 16
_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth"
)


def check_certificate(tree: Tree, work_limit: int = WORK_LIMIT) -> bool:
    """True if the certificate is proven again, and False if that takes over `work_limit` steps.

    A certificate whose secrets can be solved sooner than it says is a VerificationError.
    """
    if tree.game.is_key:
        raise VerificationError("A certificate is about secrets that are guessed, not about a key.")
    game, turns, starts = tree.game, tree.certified_depth - 1, _starts(tree)
    forced = [word for start in starts for word in start]
    try:
        search = Exhaustive(game.rules, tree.certificate, game.guesses, forced, work_limit)
        solvable = any(search.solvable(turns, start) for start in starts)
    except TooCostlyError:
        return False
    if solvable:
        raise VerificationError(
            f"The certificate is false: it says that {counted(len(tree.certificate), 'secret')} "
            f"need {tree.certified_depth} guesses, but {turns} are enough."
        )
    return True


def _starts(tree: Tree) -> list[tuple[str, ...]]:
    """Forced first guesses, such that every strategy under the options begins with one of them.

    Ignoring the options only allows more, unless they bring in a word that the lists lack.
    """
    options, listed = tree.options, set(tree.game.guesses)
    if options.opening:
        return [()] if listed.issuperset(options.opening) else [options.opening]
    return [(), *((guess,) for guess in options.first_from if guess not in listed)]


def explain(tree: Tree) -> str:
    """What the tree's certificate says, in words; empty if it has none. Nothing is checked."""
    if not tree.certificate:
        return ""
    classes: dict[str, list[str]] = {}
    for secret in sorted(tree.certificate):
        classes.setdefault("".join(sorted(tree.game.rules.letters.of(secret))), []).append(secret)
    depth = tree.certified_depth
    anagrams_matter = tree.game.rules.kind.ignores_order and not tree.game.rules.anagram_wins
    sets = [group for group in classes.values() if len(group) > 1 and anagrams_matter]
    sets.sort(key=len, reverse=True)
    others = sorted(set(tree.certificate).difference(*sets))
    verb = "forces" if len(sets) + len(others) == 1 else "force"
    claim = f"{_subject(sets, len(others))} {verb} {_nth_guess(depth)}, whatever is guessed:"
    lines = [" ".join(group) for group in [*sets, others] if group]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"and {len(' '.join(lines[_MOST_LINES:]).split())} more secrets"]
    return "\n  ".join([claim[0].upper() + claim[1:], *lines])


def _subject(sets: list[list[str]], others: int) -> str:
    phrases = [
        f"{_number(count)} set{'s' * (count > 1)} of {_number(size)} anagrams"
        for size, count in Counter(map(len, sets)).items()
    ]
    if others:
        phrases.append(f"{_number(others)} {'other ' * bool(sets)}secret{'s' * (others > 1)}")
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def _number(number: int) -> str:
    words = _NUMBERS.split()
    return words[number] if number < len(words) else f"{number:,}"


def _nth_guess(depth: int) -> str:
    words = _ORDINALS.split()
    if depth >= len(words):
        return f"{depth} guesses"
    return f"{'an' if words[depth].startswith('e') else 'a'} {words[depth]} guess"
