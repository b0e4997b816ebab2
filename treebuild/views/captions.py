"""The sentences that reports, pictures and pages share, and how they show a word."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from treebuild.games.avoiding import offensive_words
from treebuild.games.ending import KeyEnding, Terms
from treebuild.games.game import Game
from treebuild.games.rules import Rules, lengths_text
from treebuild.games.typed import format_guesses
from treebuild.text import amount, counted, gap_share
from treebuild.tree.model import Options, Tree

_GUESS_RULES = {
    "any": "Any listed guess is legal.",
    "consistent": "Only a secret that is still possible may be guessed.",
    "ultra": "A guess must be one that would have given every reply so far.",
    "hard": "Hard mode: greens stay in place, and yellows must be used again.",
}


def listed(words: Sequence[str], most: int) -> str:
    """The first `most` of `words`, and how many others there are."""
    others = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + others


def rules_text(tree: Tree) -> str:
    """The rules and the lists, for someone who has never played."""
    game, rules = tree.game, tree.game.rules
    if isinstance(game.ending, KeyEnding):
        return _key_text(game, game.ending)
    extra = len(game.guesses) - len(game.secrets)
    sentences = [
        f"The secret is one of {_pool_text(game)}{', with no repeats' * rules.no_repeats}.",
        _letters_text(rules),
        "Secrets are as likely as their weights say." if game.weights else "",
        rules.kind.meaning(),
        _win_text(rules),
        _GUESS_RULES[rules.guess_rule],
        f"The lists hold {counted(extra, 'extra guess', 'extra guesses')}." if extra else "",
        "Some guesses are avoided until no other secret is left." if game.avoided else "",
    ]
    return " ".join(filter(None, sentences))


def _key_text(game: Game, ending: KeyEnding) -> str:
    labels = {subject.label for subject in ending.subjects}
    shares = {subject.share * len(subject.cases) for subject in ending.subjects}
    sentences = [
        f"The secret is one of {counted(len(ending.subjects), 'name')}.",
        "Secrets are as likely as their weights say." if len(shares) > 1 else "",
        f"Questions are asked, out of {len(game.guesses):,}, until the answer is known.",
        f"It is one of {len(labels):,} labels." if len(labels) < len(ending.subjects) else "",
        "Each question has its own cost." if game.prices else "Each question costs 1.",
    ]
    return " ".join(filter(None, sentences))


def _pool_text(game: Game) -> str:
    rules, size = game.rules, len(game.secrets)
    if rules.table:
        return counted(size, "name")
    if symbols := rules.colors or rules.letters.alphabet:
        return f"{counted(size, 'code')} of {lengths_text(rules)} symbols from {symbols}"
    return f"{counted(size, 'word')} of {lengths_text(rules)} letters"


def _letters_text(rules: Rules) -> str:
    letters = rules.letters
    sentences = {
        "Accents are ignored.": letters.fold_accents,
        f"Each of these is a letter of its own: {listed(letters.tiles, 12)}.": letters.tiles,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _win_text(rules: Rules) -> str:
    if rules.anagram_wins:
        return "Guessing the secret or an anagram of it wins."
    return f"Guessing the secret wins{', and an anagram does not' * rules.kind.ignores_order}."


def proof_text(summary: Mapping[str, Any], tree: Tree) -> str:
    """What is proven of the figures in `summary`, and under which limits."""
    options, terms = tree.options, tree.game.terms
    rivals = f"no strategy{_limits_text(options, terms)}"
    total, bound = summary["total"], summary["total_bound"]
    if options.minimize == "worst":
        figure, claim = "worst case", f"has a worst case below {summary['worst_bound']}"
        gap = terms.count(summary["worst"] - summary["worst_bound"])
    elif options.minimize == "misses":
        least = summary["misses_bound"]
        figure = f"{'weight' if tree.game.weights else 'number'} of misses"
        claim = f"misses less than {amount(least)} within {terms.count(summary['within'])}"
        gap = amount(summary["misses"] - least)
    else:
        figure, claim = terms.mean, f"has a {terms.total} below {amount(bound)}"
        gap = gap_text(total, bound)
    subject = f"The {figure} from here" if "after" in summary else f"The {figure}"
    if summary["optimal"]:
        ground = ", on the file's word" * tree.from_file
        return f"{subject} is proven optimal{ground}: {rivals} {claim}."
    return f"{subject} is not proven optimal: {rivals} {claim}, a gap of {gap}."


def gap_text(total: float, bound: float) -> str:
    """How far `total` is above its bound."""
    return "0" if total == bound else f"{amount(total - bound)} ({gap_share(total, bound)})"


def _limits_text(options: Options, terms: Terms) -> str:
    limits = []
    if options.opening:
        limits.append(f"opens with {format_guesses(options.opening)}")
    if options.first_from:
        limits.append(f"takes its first {terms.guess} from a list of {len(options.first_from):,}")
    if options.max_depth:
        limits.append(f"ends within {terms.count(options.max_depth)}")
    return f" that {' and '.join(limits)}" if limits else ""


def masked_words(game: Game) -> frozenset[str]:
    """The offensive words that the game avoids. They are still secrets, but are not put on show."""
    return game.avoided & offensive_words() & game.listed if game.avoided else frozenset()


def discreet(word: str, masked: frozenset[str]) -> str:
    return word[0].ljust(len(word), "•") if word in masked else word


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
