"""A game from its name, its options and its word lists."""

from dataclasses import replace
from typing import Any

from treebuild.errors import InputError
from treebuild.files import STDIN, FilePath
from treebuild.games.avoiding import OFFENSIVE
from treebuild.games.catalog import TABLE, Length, checked_rules, rules_of
from treebuild.games.codes import all_codes
from treebuild.games.game import Game
from treebuild.games.languages import Same, Tiles
from treebuild.games.reader import Reader
from treebuild.games.rules import Rules
from treebuild.games.selection import Selection
from treebuild.inputs.entries import Reading
from treebuild.inputs.sources import WordList, is_bundled, name_of
from treebuild.inputs.weights import DECIMAL_MARKS
from treebuild.text import Remark, counted, quoted


def load_game(
    name: str,
    *,
    words: WordList | None = None,
    guesses: WordList | None = None,
    exclude: WordList | None = None,
    exclude_secrets: WordList | None = None,
    avoid: WordList | None = None,
    table: FilePath | None = None,
    length: Length | None = None,
    pegs: int | None = None,
    colors: int | None = None,
    no_repeats: bool = False,
    scoring: str | None = None,
    anagram_wins: bool = False,
    guess_rule: str | None = None,
    alphabet: str | None = None,
    language: str | None = None,
    tiles: Tiles | None = None,
    fold_accents: bool = False,
    same: Same | None = None,
    weighted: bool = False,
    skip_capitalized: bool = False,
    encoding: str | None = None,
    word_column: int | str | None = None,
    weight_column: int | str | None = None,
    decimal: str | None = None,
    remark: Remark | None = None,
) -> Game:
    """The game `name`. Each keyword is the command-line option of the same name.

    A list is "easy", "full", a path, "-" for standard input, an iterable of words, or a mapping
    of word to weight; `avoid` may also be "none", "profanity" or "offensive", which is its
    default with a bundled dictionary. `remark` is called with a line for each list: what was read
    and left out.
    """
    options: dict[str, Any] = {
        "length": length,
        "pegs": pegs,
        "colors": colors,
        "no_repeats": no_repeats,
        "scoring": scoring,
        "anagram_wins": anagram_wins,
        "alphabet": alphabet,
        "language": language,
        "tiles": tiles,
        "fold_accents": fold_accents,
        "same": same,
    }
    reading = Reading(weighted, encoding, word_column, weight_column, decimal)
    _check_reading(reading, [words, guesses, exclude, exclude_secrets, avoid, table])
    reader = Reader(reading, skip_capitalized, remark)
    if name == TABLE:
        lists = {"words": words, "guesses": guesses, "word_column": word_column}
        _refuse(
            name, "its table holds the game", **options, **lists, skip_capitalized=skip_capitalized
        )
        if table is None:
            raise InputError("The game 'table' needs its file: --table FILE.")
        from treebuild.games.own import table_game  # late, for the other games' start-up

        game = table_game(table, reading, guess_rule or "any", remark)
        game = _less(game, reader, exclude, exclude_secrets)
    else:
        rules = rules_of(name, guess_rule=guess_rule, **options)
        _refuse(name, "that is for the game 'table'", table=table)
        if rules.colors:
            _refuse(
                name, "every code is a guess", guesses=guesses, skip_capitalized=skip_capitalized
            )
        if weighted and (words is None or is_bundled(words)):
            source = name if rules.colors else name_of(words or "easy")
            raise InputError(f"{source} has no weights. Give --words a list that has them.")
        if rules.colors:
            game = _code_game(name, rules, reader, words, fits=pegs is None)
            game = _less(game, reader, exclude, exclude_secrets)
        else:
            words = "easy" if words is None else words
            secrets = reader.secrets(words, rules)
            rules = secrets.rules if length is not None else _fitted(words, secrets)
            game = _word_game(
                name, rules, reader, words, secrets, guesses, exclude, exclude_secrets
            )
    if avoid is None and (is_bundled(words) or is_bundled(guesses)):
        avoid = OFFENSIVE
    return game if avoid is None else replace(game, avoided=reader.avoided(avoid, game))


def read_guesses(
    source: WordList,
    game: Game,
    remark: Remark | None = None,
    *,
    encoding: str | None = None,
    word_column: int | str | None = None,
    skip_capitalized: bool = False,
) -> tuple[str, ...]:
    """The words of a list that can be played in `game`, sorted, whether it lists them or not."""
    if game.rules.colors and is_bundled(source):
        raise InputError(f"{name_of(source)} holds words, and {game.name} is played with codes.")
    reader = Reader(Reading(encoding=encoding, word_column=word_column), skip_capitalized, remark)
    guesses = sorted(map(game.spelled, reader.guesses(source, reader.playable(source, game.rules))))
    unlisted = [guess for guess in guesses if guess not in game.listed]
    if unlisted and remark:
        remark(
            f"{name_of(source)}: the word lists lack {counted(len(unlisted), 'guess', 'guesses')}, "
            f"such as {quoted(unlisted[0])}, taken all the same."
        )
    return tuple(guesses)


def _word_game(
    name: str,
    rules: Rules,
    reader: Reader,
    words: WordList,
    secrets: Selection,
    guesses: WordList | None,
    *exclusions: WordList | None,
) -> Game:
    scored = rules.letters.of
    secrets.keep_playable(rules)
    if all(source is None for source in (guesses, *exclusions)):
        return reader.game(name, rules, words, secrets)
    more = None if guesses is None else reader.playable(guesses, rules, every_array=True)
    spelling_of = {scored(word): word for word in reversed(secrets.words())}
    known = {*spelling_of, *map(scored, more.words() if more else ())}
    banned = reader.exclusions(exclusions[0], rules, known)
    retired = reader.exclusions(exclusions[1], rules, spelling_of)
    secrets.exclude(banned | retired)
    game = reader.game(name, rules, words, secrets)
    extra = [spelling_of[word] for word in (retired & spelling_of.keys()) - banned]
    if guesses is not None and more:
        extra += [w for w in reader.guesses(guesses, more, banned) if scored(w) not in spelling_of]
        if reader.remark and rules.guess_rule == "consistent":
            reader.remark(
                "Only possible secrets are consistent, so the extra guesses will not be used."
            )
    return replace(game, extra_guesses=tuple(sorted(extra)))


def _code_game(name: str, rules: Rules, reader: Reader, words: WordList | None, fits: bool) -> Game:
    if words is None:
        return Game(name, rules, all_codes(rules))
    secrets = reader.secrets(words, rules)
    rules = _fitted(words, secrets) if fits else rules
    secrets.keep_playable(rules)
    game = reader.game(name, rules, words, secrets)
    return replace(game, extra_guesses=tuple(c for c in all_codes(rules) if c not in game.listed))


def _less(
    game: Game, reader: Reader, exclude: WordList | None, exclude_secrets: WordList | None
) -> Game:
    """A game of codes or from a table, without what is excluded."""
    banned = reader.exclusions(exclude, game.rules, game.listed)
    retired = banned | reader.exclusions(exclude_secrets, game.rules, game.weight_of)
    kept = {secret: weight for secret, weight in game.weight_of.items() if secret not in retired}
    if not any(kept.values()):
        raise InputError(f"The exclusions leave no secret{' that has a weight' * bool(kept)}.")
    extra = tuple(sorted(game.listed.difference(kept, banned)))
    weights = tuple(kept.values()) if game.weights else ()
    return replace(game, secrets=tuple(kept), extra_guesses=extra, weights=weights)


def _refuse(name: str, reason: str, **options: object) -> None:
    for option, value in options.items():
        if value is not None and value is not False:
            raise InputError(f"{name} takes no --{option.replace('_', '-')}: {reason}.")


def _check_reading(reading: Reading, sources: list[WordList | None]) -> None:
    if sum(isinstance(source, str) and source == STDIN for source in sources) > 1:
        raise InputError("Only one list can come from standard input.")
    if reading.decimal is not None and reading.decimal not in DECIMAL_MARKS:
        raise InputError(f"--decimal takes point or comma, not {quoted(reading.decimal)}.")
    if not reading.weighted and (reading.weight_column is not None or reading.decimal):
        raise InputError("--weight-column and --decimal describe weights, so they need --weighted.")


def _fitted(source: WordList, secrets: Selection) -> Rules:
    """The rules, with the length of the list's words if they all have the same."""
    rules = secrets.rules
    lengths = set(map(len, map(rules.letters.of, secrets.words())))
    if len(lengths) != 1 or rules.min_length <= min(lengths) <= rules.max_length:
        return rules
    (length,) = lengths
    secrets.entries.notes.append(f"playing with its word length, {length}")
    try:
        return checked_rules(replace(rules, min_length=length, max_length=length))
    except InputError as error:
        raise InputError(f"{name_of(source)} has words of {length:,} letters. {error}") from None
