"""A checkpoint's file, for one game under one set of options."""

import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from msgspec import Struct
from msgspec.structs import asdict

from treebuild.errors import InputError, VerificationError
from treebuild.files import FilePath, check_writable, read_limited, shown, write_atomically
from treebuild.games.avoiding import avoid_advice
from treebuild.games.game import Game
from treebuild.solve.checkpoint.knowledge import restore
from treebuild.solve.checkpoint.state import State, tree_from_text
from treebuild.solve.runs import Run
from treebuild.text import counted, quoted
from treebuild.tree.envelope import seal, typed, unseal
from treebuild.tree.model import Options, Tree, measure
from treebuild.tree.replay import replayed
from treebuild.tree.schema import StoredGame, game_from, stored_game

# The version that is written. Every earlier one is read too.
VERSION = 3
MAX_BYTES = 256 << 20

# What a message calls the fields that have no option of their own name.
_FIELD_NAMES = {
    "min_length": "the least length",
    "max_length": "the greatest length",
    "colors": "the set of colors",
    "dotless_i": "the dotless i",
}


class Header(Struct):
    """What a checkpoint is about. Its keys stand beside those of the `State`."""

    game: StoredGame
    options: Options


@contextmanager
def sole_use(path: FilePath) -> Iterator[None]:
    """Keep other builds from a checkpoint. The system lifts the lock if this process is killed."""
    _check_path(path)
    # Each save replaces the file, so the lock is on another beside it.
    target = Path(os.path.realpath(path))
    # A soft lock is a mere file, which a killed build would leave in the way for good.
    lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=0, fallback_to_soft=False)
    with ExitStack() as stack:
        # Some shared file systems have no locks, and a build there is better than none.
        with suppress(OSError):
            try:
                stack.enter_context(lock)
            except Timeout:
                raise InputError(
                    f"Another build is using the checkpoint {shown(path)}. "
                    "Stop that one, or name another file."
                ) from None
        yield


def _check_path(path: FilePath) -> None:
    check_writable(path)
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"A checkpoint must be an ordinary file, and {shown(path)} is not.")


class CheckpointFile:
    """Making one reads the file if it exists, and refuses it unless it fits and can be replaced.

    `tree` is the best tree that it held, replayed by the rules.
    """

    def __init__(self, path: FilePath, game: Game, options: Options) -> None:
        self.path, self._game, self._options = path, game, options
        self._header = Header(stored_game(game), options)
        self.tree: Tree | None = None
        self._state: State | None = None
        _check_path(path)
        if os.path.exists(path):
            self._read()

    def restore(self, run: Run) -> bool:
        """Whether there was anything to go on from."""
        state, self._state = self._state, None
        if state is None:
            return False
        with self._blaming_the_file():
            tree = self.tree
            restore(run, state, tree.root if tree else None)
            if tree and run.total_bound > tree.figures.total:
                raise InputError("Its bounds are above the total of its own tree.")
        return True

    def write(self, state: State) -> None:
        data = seal("checkpoint", VERSION, asdict(self._header) | asdict(state))
        write_atomically(self.path, data)

    def _read(self) -> None:
        name = shown(self.path)
        _, body = unseal(read_limited(self.path, MAX_BYTES), "checkpoint", VERSION, name)
        with self._blaming_the_file():
            header, state = typed(body, Header), typed(body, State)
            game = game_from(header.game)
        if found := _differences(game, header.options, self._game, self._options):
            raise InputError(
                f"{name} is the checkpoint of another build: {'; '.join(found)}. "
                "Repeat that build's options, or name another file."
                + avoid_advice(game, self._game)
            )
        with self._blaming_the_file():
            self._state, self.tree = state, self._replayed(state)

    def _replayed(self, state: State) -> Tree | None:
        if state.tree is None:
            return None
        root, game = tree_from_text(state.tree), self._game
        try:
            figures = measure(game, root)
        except (LookupError, ValueError):
            raise InputError("Its tree does not find every secret.") from None
        return replayed(Tree(game, self._options, root, figures, 0, state.worst_bound))

    @contextmanager
    def _blaming_the_file(self) -> Iterator[None]:
        try:
            yield
        except (InputError, VerificationError) as error:
            raise InputError(f"{shown(self.path)} is malformed. {error}") from None


def _differences(saved: Game, saved_options: Options, game: Game, options: Options) -> list[str]:
    """A clause for each. The game's name is only a label, and does not count."""
    if saved.rules.family != game.rules.family:
        return [f"its game is {saved.name}, not {game.name}"]
    words = [*saved.listed, *options.opening, *options.first_from]
    saved = replace(saved, rules=saved.rules.restated(game.rules, words))
    return [*_of_games(saved, game), *_of_fields(saved_options, options)]


def _of_games(saved: Game, game: Game) -> Iterator[str]:
    yield from _of_fields(saved.rules, game.rules)
    if saved.avoided != game.avoided:
        # No word is named, since it may be a slur.
        noun = "name" if saved.rules.table else "word"
        yield f"it avoids {counted(len(saved.avoided), noun)}, and this build others"
    if saved.secrets != game.secrets:
        yield _of_lists("secret", "secrets", saved.secrets, game.secrets)
    elif saved.extra_guesses != game.extra_guesses:
        yield _of_lists("extra guess", "extra guesses", saved.extra_guesses, game.extra_guesses)
    elif (saved.weight_of, saved.weight_scale) != (game.weight_of, game.weight_scale):
        yield "its weights differ"
    elif (saved.prices, saved.price_scale) != (game.prices, game.price_scale):
        yield "its costs differ"
    elif saved.ending.verdict_of != game.ending.verdict_of:
        yield "its labels differ"


def _of_fields(saved: Any, given: Any) -> Iterator[str]:
    """Every field of the options, or of the rules and their letters."""
    for key in (field.name for field in fields(given)):
        if (then := getattr(saved, key)) == (now := getattr(given, key)):
            continue
        if key == "letters":
            yield from _of_fields(then, now)
        elif key == "same":
            yield "other letters count as one (see --same and --language none)"
        elif key == "table":
            yield "its table of replies differs"
        else:
            yield _contrast(_FIELD_NAMES.get(key, "--" + key.replace("_", "-")), then, now)


def _of_lists(singular: str, plural: str, then: Collection[str], now: Collection[str]) -> str:
    word = min(set(then) ^ set(now))
    return (
        f"it has {counted(len(then), singular, plural)} and this build has {len(now):,}, "
        f"and {quoted(word)} is only in {'the checkpoint' if word in then else 'this build'}"
    )


def _contrast(name: str, then: object, now: object) -> str:
    if _shown(then) == _shown(now):
        return f"{name} differs"
    return f"{name} was {_shown(then)} and is now {_shown(now)}"


def _shown(value: object) -> str:
    if value is True:
        return "given"
    if not value:
        return "not given"
    return quoted(",".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
