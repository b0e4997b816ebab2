"""Makes a game of its lists, and says what became of each."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from treebuild.errors import InputError, located
from treebuild.games.avoiding import AVOID_LISTS, avoided_under
from treebuild.games.catalog import checked_rules
from treebuild.games.dictionary import dictionary_entries
from treebuild.games.game import Game
from treebuild.games.languages import letters_for
from treebuild.games.pegs import all_codes
from treebuild.games.rules import Rules
from treebuild.games.selection import Selection
from treebuild.inputs.entries import MAX_BYTES, Entries, Reading
from treebuild.inputs.numbers import Number, is_number, scaled
from treebuild.inputs.rows import unquoted
from treebuild.inputs.sources import WordList, is_bundled, name_of, read_document
from treebuild.text import Remark, counted, quoted


@dataclass(frozen=True)
class Reader:
    """`reading` describes the file of secrets. The others use it where they leave a doubt."""

    reading: Reading
    skip_capitalized: bool
    remark: Remark

    def word_game(
        self,
        name: str,
        rules: Rules,
        words: WordList,
        guesses: WordList | None,
        exclude: WordList | None,
        exclude_secrets: WordList | None,
        *,
        fits_length: bool,
    ) -> Game:
        rules, secrets = self._secrets(words, rules, fits_length)
        if guesses is None and exclude is None and exclude_secrets is None:
            return self._game(name, rules, words, secrets)
        scored = rules.letters.of
        more = None if guesses is None else self._playable(guesses, rules, every_array=True)
        spelling_of = {scored(word): word for word in reversed(secrets.words())}
        known = {*spelling_of, *map(scored, more.words() if more else ())}
        banned = self._exclusions(exclude, rules, known)
        retired = self._exclusions(exclude_secrets, rules, spelling_of)
        secrets.exclude(banned | retired)
        game = self._game(name, rules, words, secrets)
        extra = [spelling_of[word] for word in (retired & spelling_of.keys()) - banned]
        if guesses is not None and more:
            more.exclude(banned)
            extra += [w for w in self._guesses(guesses, more) if scored(w) not in spelling_of]
            if rules.guess_rule == "consistent":
                self.remark(
                    "Only possible secrets are consistent, so the extra guesses will not be used."
                )
        return replace(game, extra_guesses=tuple(sorted(extra)))

    def code_game(
        self, name: str, rules: Rules, words: WordList | None, *, fits_length: bool
    ) -> Game:
        if words is None:
            return Game(name, rules, all_codes(rules))
        rules, secrets = self._secrets(words, rules, fits_length)
        game = self._game(name, rules, words, secrets)
        return replace(
            game, extra_guesses=tuple(c for c in all_codes(rules) if c not in game.listed)
        )

    def less(self, game: Game, exclude: WordList | None, exclude_secrets: WordList | None) -> Game:
        """A game of codes or from a table, without what is excluded."""
        if exclude is None and exclude_secrets is None:
            return game
        banned = self._exclusions(exclude, game.rules, game.listed)
        retired = banned | self._exclusions(exclude_secrets, game.rules, game.weight_of)
        kept = {word: weight for word, weight in game.weight_of.items() if word not in retired}
        if not any(kept.values()):
            raise InputError(f"The exclusions leave no secret{' that has a weight' * bool(kept)}.")
        extra = tuple(sorted(game.listed.difference(kept, banned)))
        weights = tuple(kept.values()) if game.weights else ()
        return replace(game, secrets=tuple(kept), extra_guesses=extra, weights=weights)

    def avoided(self, source: WordList, game: Game) -> frozenset[str]:
        if isinstance(source, str) and source in AVOID_LISTS:
            return avoided_under(source, game)
        selection = replace(self, skip_capitalized=False)._playable(source, game.rules)
        avoided = frozenset(map(game.spelled, selection.words()))
        if avoided.isdisjoint(game.listed):
            selection.entries.notes.append("none is in the game, so nothing is avoided")
        self._report(source, selection)
        return avoided

    def first_guesses(self, source: WordList, game: Game) -> tuple[str, ...]:
        playable = self._playable(source, game.rules)
        guesses = sorted(map(game.spelled, self._guesses(source, playable)))
        unlisted = [guess for guess in guesses if guess not in game.listed]
        if unlisted and not game.is_key:  # A key refuses them.
            self.remark(
                f"{name_of(source)}: {game.lists} lack "
                f"{counted(len(unlisted), 'guess', 'guesses')}, such as {quoted(unlisted[0])}, "
                "taken all the same."
            )
        return tuple(guesses)

    def weights(
        self, source: WordList, secrets: Sequence[str], rules: Rules | None = None
    ) -> list[Number]:
        """Each secret's weight in a list of its own. Without `rules`, the secrets are names."""
        if is_bundled(source):
            raise InputError(f"{name_of(source)} has no weights. Give --weights a file.")
        reading = replace(self._other_reading(), weighted=True)
        if rules is None:
            secret_of = {form(name): name for form in (str.casefold, str) for name in secrets}
            entries = _read(source, replace(reading, names=frozenset(map(str.casefold, secrets))))
            found = [secret_of.get(x) or secret_of.get(x.casefold()) for x in entries.words]
        else:
            entries = self._entries(source, rules, reading)
            secret_of = {rules.letters.of(secret): secret for secret in secrets}
            found = list(map(secret_of.get, Selection(entries, rules).scored))
        if not any(found):
            raise InputError(
                f"{name_of(source)} holds none of the secrets, so it gives no weights."
            )
        weighed = {at: secret for at, secret in enumerate(found) if secret}
        weight_of = self._summed(source, entries, weighed)
        read = counted(len(found), "entry", "entries")
        notes = [f"read {read}, which weigh {counted(len(weight_of), 'secret')}", *entries.notes]
        if lacking := [secret for secret in secrets if secret not in weight_of]:
            texts = enumerate(entries.weights)
            every = {at: str(at) for at, text in texts if is_number(text)}
            weight_of |= dict.fromkeys(lacking, min(self._summed(source, entries, every).values()))
            notes.append(
                f"its smallest weight goes to the {counted(len(lacking), 'secret')} that it "
                f"lacks, such as {quoted(lacking[0])}"
            )
        self.remark(f"{name_of(source)}: {'; '.join(notes)}.")
        return [weight_of[secret] for secret in secrets]

    def _secrets(
        self, source: WordList, rules: Rules, fits_length: bool
    ) -> tuple[Rules, Selection]:
        """The playable secrets, and the rules with the letters and the length that suit them."""
        entries = self._entries(source, rules, self.reading)
        letters, notes = letters_for(rules.letters, () if is_bundled(source) else entries.words)
        entries.notes += notes
        rules = replace(rules, letters=letters)
        secrets = Selection(entries, rules, skip_capitalized=self.skip_capitalized)
        lengths = {len(secrets.scored[index]) for index in secrets.kept} if fits_length else ()
        if (
            len(lengths) == 1
            and not rules.min_length <= (length := min(lengths)) <= rules.max_length
        ):
            entries.notes.append(f"playing with its word length, {length}")
            try:
                rules = checked_rules(replace(rules, min_length=length, max_length=length))
            except InputError as error:
                raise InputError(
                    f"{name_of(source)} has words of {length:,} letters. {error}"
                ) from None
        secrets.keep_playable(rules)
        return rules, secrets

    def _game(self, name: str, rules: Rules, source: WordList, secrets: Selection) -> Game:
        """The game on these secrets, with their weights if it has any."""
        _check_some_kept(source, secrets)
        weighted = self.reading.weighted
        weight_of = self._summed(source, secrets.entries, secrets.merged()) if weighted else {}
        weights, scale = scaled([weight_of[secret] for secret in sorted(weight_of)])
        secrets.merge_repeats(", with the weights added" if weights else "")
        self._report(source, secrets)
        return Game(name, rules, tuple(sorted(secrets.words())), (), weights, scale)

    def _summed(
        self, source: WordList, entries: Entries, words: dict[int, str]
    ) -> dict[str, Number]:
        with located(name_of(source)):
            return entries.summed_weights(words, self.reading.decimal)

    def _exclusions(
        self, source: WordList | None, rules: Rules, known: Collection[str]
    ) -> set[str]:
        """The words of a list of exclusions as they are scored, like the `known` ones."""
        if source is None:
            return set()
        selection = Selection(self._entries(source, rules, self._other_reading()), rules)
        found = {selection.scored[index] for index in selection.kept}
        if found.isdisjoint(known):
            selection.entries.notes.append("none is in the game, so it excludes nothing")
        self._report(source, selection)
        return found

    def _playable(self, source: WordList, rules: Rules, *, every_array: bool = False) -> Selection:
        reading = replace(self._other_reading(), every_array=every_array)
        entries = self._entries(source, rules, reading)
        selection = Selection(entries, rules, skip_capitalized=self.skip_capitalized)
        selection.keep_playable(rules)
        return selection

    def _guesses(self, source: WordList, selection: Selection) -> list[str]:
        _check_some_kept(source, selection)
        selection.merge_repeats()
        self._report(source, selection)
        return selection.words()

    def _other_reading(self) -> Reading:
        return replace(self.reading, weighted=False, insists=False)

    def _entries(self, source: WordList, rules: Rules, reading: Reading) -> Entries:
        if is_bundled(source):
            if rules.colors or rules.table:
                raise InputError(f"{name_of(source)} holds words, and this is not a word game.")
            return Entries(dictionary_entries(str(source), rules))
        if rules.table and isinstance(source, str | os.PathLike):
            # A name may hold any separator, so each has a line of its own.
            document = read_document(source, MAX_BYTES, reading.encoding, insists=False)
            names = [unquoted(line) for line in document.text.split("\n") if line.strip()]
            return Entries(names, notes=document.notes)
        symbols = rules.colors or rules.letters.alphabet
        alphabet = symbols and symbols + "".join(rules.letters.tiles)
        return _read(source, replace(reading, alphabet=alphabet))

    def _report(self, source: WordList, selection: Selection) -> None:
        if not is_bundled(source) or "excluded" in selection.left_out:
            self.remark(f"{name_of(source)}: {selection.account()}")


def _read(source: WordList, reading: Reading) -> Entries:
    from treebuild.inputs.lists import read_entries  # late, for the bundled dictionaries' start-up

    return read_entries(source, reading)


def _check_some_kept(source: WordList, selection: Selection) -> None:
    if selection.kept:
        return
    rules, advice = selection.rules, ""
    if any(reason.startswith("not of length") for reason in selection.left_out):
        advice = f" Choose another length with {'--pegs' if rules.colors else '--length'}."
    elif "not a word" in selection.left_out:
        advice = " For words of digits or signs, name those with --alphabet."
    what = "name of this table" if rules.table else "word for this game"
    raise InputError(f"{name_of(source)} has no {what}: {selection.account()}{advice}")
