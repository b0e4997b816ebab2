"""Guesses, replies and positions as people type them."""

import re
import shlex
from collections.abc import Iterable, Sequence

from treebuild.errors import InputError
from treebuild.games.ending import UNKNOWN
from treebuild.games.game import Game
from treebuild.games.rules import WIN, History, Rules, Turn
from treebuild.text import Remark, quoted

Words = str | Iterable[str]


def checked_word(rules: Rules, text: object) -> str:
    """`text` as the game spells it, or an InputError if the rules cannot take it."""
    word = rules.kind.spelled(str(text))
    if reason := rules.kind.flaw(word):
        raise InputError(f"{quoted(str(text))} {reason}.")
    return word


def checked_guess(game: Game, text: object, remark: Remark | None = None) -> str:
    """A guess that a person supplied, as the lists spell it. One that they lack gets a remark."""
    if game.is_key and game.spelled(str(text)) not in game.listed:
        raise InputError(f"{quoted(str(text))} is no question of this key.")
    guess = game.spelled(checked_word(game.rules, text))
    if remark and guess not in game.listed:
        remark(f"{quoted(guess)} is not in {game.lists}, but is taken as a guess.")
    return guess


def checked_secret(game: Game, text: object, advice: str = "") -> tuple[str, ...]:
    """The secret that a person named; in a key, each case that it may give."""
    secrets = game.ending.named(str(text).strip()) if game.is_key else (checked_guess(game, text),)
    if secrets[0] not in game.weight_of:
        advice = "" if game.rules.table else advice
        raise InputError(f"{quoted(secrets[0])} is not one of this game's secrets.{advice}")
    return secrets


def require_guessing(game: Game, what: str) -> None:
    """Refuse a key, for which `what` has no meaning."""
    if game.is_key:
        raise InputError(
            f"{what} has no meaning for a key, in which no secret is guessed. "
            "The game 'table' plays a table by guessing."
        )


def parse_reply(rules: Rules, text: object, guess: str) -> str:
    """The reply to `guess` that `text` stands for, spelt as `Rules.reply` spells it.

    A score that only the secret can get, such as `GGGGG` or `4,0`, is the win.
    """
    text = str(text)
    reply = rules.kind.typed_reply(text, guess)
    if reply is None:
        raise InputError(
            f"{quoted(text.strip())} is not a reply to '{guess}': give {reply_forms(rules, guess)}."
        )
    return reply


def reply_forms(rules: Rules, guess: str) -> str:
    """What a reply to `guess` looks like, as part of a sentence."""
    form = rules.kind.reply_form(rules.letters.of(guess))
    return f"{form}, or X for a win" if rules.can_be_secret(guess) else form


def parse_position(game: Game, text: str | History, remark: Remark | None = None) -> list[Turn]:
    """The turns of a position such as `sport=2 spore=3`, whether or not a secret fits them.

    Pairs of guess and reply will do as well. `remark` is told of each guess that the lists lack.
    """
    history: list[Turn] = []
    turns = _typed_turns(game.rules, text) if isinstance(text, str) else text
    for typed_guess, typed_reply in turns:
        if is_won(history):
            guess = checked_guess(game, typed_guess)
            raise InputError(f"'{history[-1].guess}' won the game, so '{guess}' cannot follow it.")
        history.append(parse_turn(game, typed_guess, typed_reply, remark))
    return history


def parse_turn(game: Game, guess: object, reply: object, remark: Remark | None = None) -> Turn:
    """A guess and its reply. In a key, `?` says that the question could not be answered."""
    guess = checked_guess(game, guess, remark)
    if game.is_key and str(reply).strip() == UNKNOWN:
        return Turn(guess, UNKNOWN)
    return Turn(guess, parse_reply(game.rules, reply, guess))


def format_position(history: History) -> str:
    """The text that `parse_position` reads back as `history`."""
    return " ".join(f"{_quote(guess)}={_quote(reply)}" for guess, reply in history)


def is_won(history: History) -> bool:
    return bool(history) and history[-1].reply == WIN


def require_unfinished(game: Game, history: History, secrets: Sequence[str]) -> None:
    """`secrets` are those that fit `history`."""
    if history and game.ending.is_over(history[-1].reply, secrets):
        answer = game.ending.answer(secrets)
        end = f"the answer is {answer}" if answer else f"'{history[-1].guess}' won it"
        raise InputError(f"The game is over: {end}.")


def parse_guesses(game: Game, guesses: Words, remark: Remark | None = None) -> tuple[str, ...]:
    """Guesses such as `flank trudges`, or a list of them, each checked and normalized."""
    typed = _typed_guesses(game.rules, guesses) if isinstance(guesses, str) else guesses
    return tuple(checked_guess(game, guess, remark) for guess in typed)


def format_guesses(guesses: Iterable[str]) -> str:
    """The text that `parse_guesses` reads back as `guesses`."""
    return " ".join(map(_quote, guesses))


def _quote(text: str) -> str:
    if "'" in text and not re.search(r'["\\]', text):  # shlex would write Kai'Sa as 'Kai'"'"'Sa'.
        return f'"{text}"'
    return shlex.quote(text) if re.search(r"""[\s'"\\]""", text) else text


def _is_name(rules: Rules, text: str) -> bool:
    return rules.kind.is_word(rules.kind.spelled(text))


def _shell_words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise InputError(
            f"{quoted(text.strip(), 200)} leaves a quote open. Put a name that holds one between "
            "quotes of the other kind."
        ) from None


def _typed_guesses(rules: Rules, text: str) -> list[str]:
    if rules.table:
        return [text] if _is_name(rules, text) else _shell_words(text)
    return (text if "," in rules.letters.alphabet else text.replace(",", " ")).split()


def _typed_turns(rules: Rules, text: str) -> list[tuple[str, str]]:
    """Each guess with its reply. A reply may hold spaces and commas, so `=` marks the turns."""
    if rules.table:
        return _named_turns(rules, text)
    gaps = r"\s" + "".join(set(",;") - set(rules.letters.alphabet))
    guess = f"[^{gaps}]+" if "=" in rules.letters.alphabet else f"[^{gaps}=]+"
    before, *rest = re.split(rf"(?<![^{gaps}])({guess})\s*=", text)
    replies = [reply.strip().rstrip(",;") for reply in rest[1::2]]
    if before.strip() or not all(reply and "=" not in reply for reply in replies):
        raise _no_position(text, "")
    return list(zip(rest[::2], replies, strict=True))


def _named_turns(rules: Rules, text: str) -> list[tuple[str, str]]:
    """A name or a reply may hold `=`, so a turn is cut after the longest name that starts it."""
    turns, turn = [], ""
    for word in _shell_words(text):
        turn = f"{turn} {word}".lstrip()
        cuts = [(turn[: cut.start()], turn[cut.end() :]) for cut in re.finditer("=", turn)]
        if cuts:
            turns.append(next((c for c in reversed(cuts) if _is_name(rules, c[0])), cuts[0]))
            turn = ""
    if turn:
        raise _no_position(text, " and quotes around a name or reply that holds a space")
    return turns


def _no_position(text: str, more: str) -> InputError:
    return InputError(
        f"{quoted(text.strip(), 200)} is not a position: write each turn as GUESS=REPLY, "
        f"with spaces between the turns{more}."
    )
