"""Reading files within a limit, and writing them so that nothing is ever half written."""

import errno
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from treebuild.errors import InputError
from treebuild.text import byte_size, printable

FilePath = str | os.PathLike[str]

STDIN = "-"
_MOST_LINKS = 40


def shown(path: FilePath) -> str:
    """A path as messages give it."""
    return printable(os.fspath(path)) or "''"


def read_limited(path: FilePath, limit: int) -> bytes:
    """The bytes of a file or pipe, of which no more than `limit` are ever read."""
    try:
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            known_too_large = status.st_size > limit
            # Asking for the whole limit reserves that much memory, which is slow on Windows.
            wanted = -1 if stat.S_ISREG(status.st_mode) and status.st_size else limit + 1
            data = b"" if known_too_large else file.read(wanted)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {shown(path)}: {_reason(error)}.") from None
    if known_too_large or len(data) > limit:
        raise InputError(f"{shown(path)} is larger than the limit of {byte_size(limit)}.")
    return data


def input_name(source: FilePath) -> str:
    """What messages call a file, or standard input."""
    return "Standard input" if source == STDIN else shown(source)


def read_input(source: FilePath, limit: int) -> bytes:
    """`read_limited`, where `-` is standard input."""
    if source != STDIN:
        return read_limited(source, limit)
    if sys.stdin is None:
        raise InputError("Standard input is closed, so '-' names nothing to read.")
    data = sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"Standard input is larger than the limit of {byte_size(limit)}.")
    return data


def check_writable(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    """Refuse a path that `write_atomically` could not write, or that is one of `inputs`.

    Among those, `-` is the file that standard input may be redirected from.
    """
    for source in inputs:
        if _feeds_stdin(path) if source == STDIN else same_file(path, source):
            raise InputError(f"{shown(path)} is an input of this command. Write to another file.")
    try:
        if (descriptor := descriptor_of(path)) is not None:
            os.write(descriptor, b"")
        elif not _is_stream(path):
            # Only a real write finds a full disk or a read-only mount.
            _write_beside(_target(path), b"\0").unlink()
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot write {shown(path)}: {_reason(error)}.") from None


def write_atomically(path: FilePath, data: bytes) -> None:
    """Write `data`, so that whatever happens `path` holds all of it or what it held before."""
    try:
        if (descriptor := descriptor_of(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif _is_stream(path):
            Path(path).write_bytes(data)
        else:
            _replace(_target(path), data)
    except (OSError, ValueError) as error:
        if is_closed_pipe(error):
            raise
        raise InputError(f"Cannot write {shown(path)}: {_reason(error)}.") from None


def descriptor_of(path: FilePath) -> int | None:
    """The open stream that a path such as /dev/stdout or /dev/fd/3 names.

    The shell may have pointed it at a file, which opening the path again would empty.
    """
    link = os.path.abspath(path)
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(link)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(link):
            break
        link = os.path.join(folder, os.readlink(link))
    return None


def is_closed_pipe(error: Exception) -> bool:
    """Windows reports a write to one as an invalid argument, and names no file."""
    if isinstance(error, OSError) and os.name == "nt" and error.filename is None:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)


def _replace(target: Path, data: bytes) -> None:
    draft = _write_beside(target, data)
    try:
        with suppress(OSError):
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _write_beside(target: Path, data: bytes) -> Path:
    """A new file in the folder of `target`, with `data` on the disk."""
    draft = target.with_name(f".treebuild-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    return draft


def _target(path: FilePath) -> Path:
    """The file to replace. A symbolic link is followed, and a read-only file is respected."""
    target = Path(os.path.realpath(path))
    if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise OSError(errno.EISDIR, "it is a folder")
    if not target.parent.is_dir():
        raise OSError(errno.ENOENT, "its folder does not exist")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    return target


def _is_stream(path: FilePath) -> bool:
    """Whether `path` is a device or a pipe, such as /dev/null, which must never be replaced."""
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _feeds_stdin(path: FilePath) -> bool:
    with suppress(OSError, ValueError):
        return os.path.isfile(path) and os.path.samestat(os.stat(path), os.fstat(0))
    return False


def same_file(first: FilePath, second: FilePath) -> bool:
    try:
        return os.path.samefile(first, second)
    except (OSError, ValueError):
        # One of them is yet to be written, as a checkpoint may be.
        return _full_name(first) == _full_name(second)


def _full_name(path: FilePath) -> str:
    with suppress(ValueError):
        path = os.path.realpath(path)
    return os.path.normcase(path)


def _reason(error: Exception) -> str:
    reason = getattr(error, "strerror", None) or str(error)
    return reason[:1].lower() + reason[1:]
