"""From a list's entries to the words that a game can use, with an account of the rest."""

from collections.abc import Callable, Collection

from treebuild.games.rules import Rules, lengths_text
from treebuild.inputs.entries import Entries
from treebuild.inputs.words import normalize
from treebuild.text import counted, quoted


class Selection:
    """The entries still kept, by their index, and those left out, by reason."""

    def __init__(self, entries: Entries, rules: Rules, *, skip_capitalized: bool = False) -> None:
        self.entries, self.rules = entries, rules
        self.spellings = _spellings(rules, entries.words)
        self.scored = list(map(rules.letters.of, self.spellings))
        self.kept = list(range(len(entries.words)))
        self.left_out: dict[str, list[int]] = {}
        what = "code" if rules.colors else "name in the table" if rules.table else "word"
        if what != "word" or rules.letters.alphabet or not all(map(str.isalpha, self.spellings)):
            self._keep(f"not a {what}", rules.kind.is_word, self.spellings)
        if skip_capitalized:
            self._keep("capitalized", lambda word: word == word.lower(), entries.words)

    def words(self) -> list[str]:
        return [self.spellings[index] for index in self.kept]

    def keep_playable(self, rules: Rules) -> None:
        lengths = range(rules.min_length, rules.max_length + 1)
        self._keep(f"not of length {lengths_text(rules)}", lambda word: len(word) in lengths)
        if rules.no_repeats:
            self._keep("with a repeated letter", lambda word: len(set(word)) == len(word))

    def exclude(self, unwanted: Collection[str]) -> None:
        if unwanted:
            self._keep("excluded", lambda word: word not in unwanted)

    def merged(self) -> dict[int, str]:
        """By entry, the first spelling of the same letters."""
        first = {self.scored[index]: self.spellings[index] for index in reversed(self.kept)}
        return {index: first[self.scored[index]] for index in self.kept}

    def merge_repeats(self, how: str = "") -> None:
        if len(set(self.scored)) == len(self.scored):
            return
        for reason, texts in ("repeated", self.spellings), ("merged", self.scored):
            first = {texts[index]: index for index in reversed(self.kept)}
            self._retain(reason + how, sorted(first.values()))

    def account(self) -> str:
        """How many entries were read, and how many left out, by reason and with examples."""
        read = len(self.spellings)
        text = f"read {counted(read, 'entry', 'entries')}, kept {len(self.kept):,}"
        if self.left_out:
            reasons = [
                f"{len(indexes):,} {reason} {_examples([self.entries.words[i] for i in indexes])}"
                for reason, indexes in self.left_out.items()
            ]
            text += f", left out {read - len(self.kept):,}: {', '.join(reasons)}"
        if skipped := self.entries.skipped:
            lines = counted(len(skipped), "title, header or comment line")
            text += f"; skipped {lines} {_examples(skipped)}"
        return "; ".join([text, *self.entries.notes]) + "."

    def _keep(
        self, reason: str, wanted: Callable[[str], bool], texts: list[str] | None = None
    ) -> None:
        texts = texts or self.scored
        self._retain(reason, [index for index in self.kept if wanted(texts[index])])

    def _retain(self, reason: str, kept: list[int]) -> None:
        if len(kept) < len(self.kept):
            still = set(kept)
            self.left_out[reason] = [index for index in self.kept if index not in still]
            self.kept = kept


def _spellings(rules: Rules, words: list[str]) -> list[str]:
    """A list's entries as the game spells them."""
    if rules.table:
        return list(map(rules.kind.spelled, words))
    # No game takes a longer word, and normalizing a long run of accents takes quadratic time.
    spelled: Callable[[str], str] = normalize if rules.letters.plain else rules.letters.spelled
    return [spelled(word) if len(word) < 200 else word for word in words]


def _examples(texts: list[str]) -> str:
    shown = [quoted(text, 24) for text in texts[:3]] + ["..."] * (len(texts) > 3)
    return f"({', '.join(shown)})"
