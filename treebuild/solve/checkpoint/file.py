"""A checkpoint's file, for one game under one set of options."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from treebuild.errors import InputError, VerificationError
from treebuild.files import FilePath, check_writable, read_limited, shown, write_atomically
from treebuild.games.avoiding import avoid_advice
from treebuild.games.game import Game
from treebuild.solve.checkpoint.differences import differences
from treebuild.solve.checkpoint.restore import restore
from treebuild.solve.checkpoint.state import State, state_from_data, state_to_data, tree_from_text
from treebuild.solve.runs import Run
from treebuild.tree.envelope import seal, unseal
from treebuild.tree.game_schema import version_for
from treebuild.tree.model import Options, Tree, measure
from treebuild.tree.replay import replayed
from treebuild.tree.schema import game_from_data, game_to_data, options_to_data

FORMAT_VERSION = 2
MAX_BYTES = 256 << 20


@contextmanager
def sole_use(path: FilePath) -> Iterator[None]:
    """Keep other builds from a checkpoint. The system lifts the lock if this process is killed."""
    _check_path(path)
    # Each save replaces the file, so the lock is on another beside it.
    target = Path(os.path.realpath(path))
    with ExitStack() as stack:
        # Some shared file systems have no locks, and a build there is better than none.
        with suppress(OSError, NotImplementedError):
            try:
                stack.enter_context(FileLock(target.with_name(f".{target.name}.lock"), timeout=0))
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
        self._header = {"game": game_to_data(game), "options": options_to_data(options)}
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
        data = seal("checkpoint", version_for(self._game), self._header | state_to_data(state))
        write_atomically(self.path, data)

    def _read(self) -> None:
        name = shown(self.path)
        _, body = unseal(read_limited(self.path, MAX_BYTES), "checkpoint", FORMAT_VERSION, name)
        with self._blaming_the_file():
            state = state_from_data(body)
            game, options = game_from_data(body.get("game")), body.get("options")
            if not isinstance(options, dict):
                raise InputError("It lacks its options.")
        if found := differences(game, options, self._game, self._options):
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
