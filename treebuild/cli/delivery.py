"""Saves the result of a search, which may have taken hours, and never over a better one."""

import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, redirect_stdout, suppress
from pathlib import Path

from treebuild.cli.output import remark
from treebuild.errors import InputError, TreebuildError
from treebuild.files import FilePath, check_writable, descriptor_of, shown

Save = Callable[[FilePath], object]
_STDOUT = 1


class Destination:
    """The file that `-o` names, or else `default`. It is checked now, before the work begins."""

    def __init__(self, output: str | None, default: str, inputs: Iterable[FilePath] = ()) -> None:
        # The default comes from a game's name, which may be any text.
        self._output, self._default = output, default.replace(os.sep, "-")
        if output is None:
            check_writable(next(name for name in self._names() if not os.path.lexists(name)))
        else:
            check_writable(output, inputs)

    def deliver(
        self, save: Save, report: Callable[[], object], is_no_worse_than: Callable[[str], bool]
    ) -> None:
        """Call `save`, and then `report`, which prints. If the file fails, another is written.

        Without `-o`, a file is replaced only if the result `is_no_worse_than` what it holds.
        """
        from treebuild.solve.budget import handling_signals

        path = self._output
        may_be_a_pipe = path is not None and os.path.exists(path) and not os.path.isfile(path)
        try:
            # Nothing may cut a saving short, but a pipe with no reader would wait for ever.
            with nullcontext() if may_be_a_pipe else handling_signals(lambda: None):
                path = self._unasked_name(is_no_worse_than) if path is None else path
                self._save_somewhere(path, save)
        except InputError:
            with suppress(OSError), reporting_beside(path):
                report()
            raise
        with reporting_beside(path):
            report()
        if self._output is None and path != self._default:
            remark(
                f"Kept {shown(self._default)}, which holds a different or a better result. "
                "To replace it, name it with -o."
            )
        remark(f"Wrote {shown(path)}.")

    def _names(self) -> Iterator[str]:
        stem, suffix = os.path.splitext(self._default)
        yield self._default
        yield from (f"{stem}-{number}{suffix}" for number in itertools.count(2))

    def _unasked_name(self, is_no_worse_than: Callable[[str], bool]) -> str:
        def serves(name: str) -> bool:
            # Making the file takes its name, so two commands that end together get one each.
            with suppress(OSError):
                Path(name).touch(exist_ok=False)
                return True
            if os.path.isfile(name) and os.access(name, os.W_OK):
                with suppress(TreebuildError):
                    return is_no_worse_than(name)
            return not os.path.lexists(name)

        return next(filter(serves, self._names()))

    def _save_somewhere(self, path: str, save: Save) -> None:
        try:
            save(path)
        except InputError as error:
            with suppress(OSError):
                if self._output is None and not os.path.getsize(path):
                    os.remove(path)
            name = f"treebuild-{os.urandom(4).hex()}{Path(path).suffix}"
            for other in (os.path.join(folder, name) for folder in _other_folders(path)):
                try:
                    save(other)
                except InputError:
                    continue
                raise InputError(f"{error} Wrote {shown(other)} instead.") from None
            raise


def reporting_beside(path: str | None) -> AbstractContextManager[object]:
    """If `path` is standard output, the report goes to stderr, so that the file stays whole."""
    is_stdout = path is not None and descriptor_of(path) == _STDOUT
    return redirect_stdout(sys.stderr) if is_stdout else nullcontext()


def _other_folders(path: str) -> Iterator[str]:
    import tempfile

    if os.path.isfile(path) and descriptor_of(path) is None:
        yield os.path.dirname(path)
    for find in (os.getcwd, Path.home, tempfile.gettempdir):
        with suppress(OSError, RuntimeError):
            yield str(find())
