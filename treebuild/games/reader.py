"""Reads the lists of one game, and says what became of each."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace

from treebuild.errors import InputError
from treebuild.games.avoiding import AVOID_LISTS, avoided_under
from treebuild.games.game import Game
from treebuild.games.languages import letters_for
from treebuild.games.rules import Rules
from treebuild.games.selection import Selection
from treebuild.inputs.entries import Entries, Reading
from treebuild.inputs.sources import (
    MAX_BYTES,
    WordList,
    bundled_words,
    is_bundled,
    name_of,
    read_entries,
)
from treebuild.inputs.weights import scaled, summed_weights
from treebuild.text import Remark


@dataclass(frozen=True)
class Reader:
    reading: Reading
    skip_capitalized: bool
    remark: Remark | None

    def secrets(self, source: WordList, rules: Rules) -> Selection:
        """The words of the list of secrets. Its rules may have letters that suit it better."""
        entries = self._entries(source, rules, self.reading)
        letters, notes = letters_for(rules.letters, () if is_bundled(source) else entries.words)
        entries.notes += notes
        rules = replace(rules, letters=letters)
        return Selection(entries, rules, skip_capitalized=self.skip_capitalized)

    def exclusions(self, source: WordList | None, rules: Rules, known: Collection[str]) -> set[str]:
        """The words of a list of exclusions as they are scored, like the `known` ones."""
        if source is None:
            return set()
        selection = Selection(self._other_entries(source, rules), rules)
        found = set(map(rules.letters.of, selection.words()))
        if found.isdisjoint(known):
            selection.entries.notes.append("none is in the game, so it excludes nothing")
        self._report(source, selection)
        return found

    def playable(self, source: WordList, rules: Rules, *, every_array: bool = False) -> Selection:
        entries = self._other_entries(source, rules, every_array)
        selection = Selection(entries, rules, skip_capitalized=self.skip_capitalized)
        selection.keep_playable(rules)
        return selection

    def guesses(
        self, source: WordList, selection: Selection, banned: Collection[str] = ()
    ) -> list[str]:
        selection.exclude(banned)
        _check_some_kept(source, selection)
        selection.merge_repeats()
        self._report(source, selection)
        return selection.words()

    def avoided(self, source: WordList, game: Game) -> frozenset[str]:
        if isinstance(source, str) and source in AVOID_LISTS:
            return avoided_under(source, game)
        selection = replace(self, skip_capitalized=False).playable(source, game.rules)
        avoided = frozenset(map(game.spelled, selection.words()))
        if avoided.isdisjoint(game.listed):
            selection.entries.notes.append("none is in the game, so nothing is avoided")
        self._report(source, selection)
        return avoided

    def game(self, name: str, rules: Rules, source: WordList, secrets: Selection) -> Game:
        """The game on these secrets, with their weights if it has any."""
        _check_some_kept(source, secrets)
        weights: tuple[int, ...] = ()
        scale = 1
        if self.reading.weighted:
            try:
                weight_of = summed_weights(secrets.entries, secrets.merged(), self.reading.decimal)
            except InputError as error:
                raise InputError(f"{name_of(source)}: {error}") from None
            weights, scale = scaled([weight_of[secret] for secret in sorted(weight_of)])
        secrets.merge_repeats(", with the weights added" if weights else "")
        self._report(source, secrets)
        return Game(name, rules, tuple(sorted(secrets.words())), (), weights, scale)

    def _other_entries(self, source: WordList, rules: Rules, every_array: bool = False) -> Entries:
        reading = replace(self.reading, weighted=False, insists=False, every_array=every_array)
        return self._entries(source, rules, reading)

    def _entries(self, source: WordList, rules: Rules, reading: Reading) -> Entries:
        if is_bundled(source):
            if rules.colors or rules.table:
                raise InputError(f"{name_of(source)} holds words, and this is not a word game.")
            longest = rules.max_length * max(map(len, rules.letters.tiles), default=1)
            return Entries(bundled_words(str(source), rules.min_length, longest))
        if rules.table and isinstance(source, str | os.PathLike):
            from treebuild.inputs.decoding import read_text

            # A name may hold any separator, so each has a line of its own.
            lines = read_text(source, MAX_BYTES, reading.encoding).split("\n")
            return Entries(list(filter(str.strip, lines)))
        symbols = rules.colors or rules.letters.alphabet
        alphabet = symbols and symbols + "".join(rules.letters.tiles)
        return read_entries(source, replace(reading, alphabet=alphabet))

    def _report(self, source: WordList, selection: Selection) -> None:
        if self.remark and (not is_bundled(source) or "excluded" in selection.left_out):
            self.remark(f"{name_of(source)}: {selection.account()}")


def _check_some_kept(source: WordList, selection: Selection) -> None:
    if selection.kept:
        return
    advice = ""
    if any(reason.startswith("not of length") for reason in selection.left_out):
        advice = (
            f" Choose another length with {'--pegs' if selection.rules.colors else '--length'}."
        )
    elif not selection.rules.table and "excluded" not in selection.left_out:
        advice = " For words of digits or signs, name those with --alphabet."
    raise InputError(f"{name_of(source)} has no word for this game: {selection.account()}{advice}")
