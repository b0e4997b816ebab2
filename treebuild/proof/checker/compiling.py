"""Compiles the checker with numba, and keeps the code under a name that no other source has."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from treebuild.errors import TreebuildError

Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise TreebuildError("A proof cannot be checked while NUMBA_DISABLE_JIT is set.")

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:32]
# Nothing compiled allocates, so it needs no counts of references.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _Announcer(event.Listener):  # type: ignore[misc]
    """Numba tells it of each function that it has not found in a cache."""

    has_spoken = False

    def on_start(self, event: Any) -> None:
        if not self.has_spoken and event.data["dispatcher"].py_func.__qualname__.endswith(_DIGEST):
            self.has_spoken = True
            with suppress(OSError):
                print("Compiling the checker: once, in under a minute.", file=sys.stderr)

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def entry(function: Function) -> Function:
    """Open to calls from Python, by many threads at once."""
    # Numba names a cache after its function, and misses a change in any other file.
    function.__qualname__ += f"_{_DIGEST}"
    jitted = numba.njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError):  # With no folder to write in, every run compiles.
        jitted.enable_caching()
    return cast(Function, jitted)


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


def inlined(function: Function) -> Function:
    """For what is called so often that handing it the table would take longer than its work."""
    jitted = numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(Function, jitted)


def pasted(function: Function) -> Function:
    """Compiled only as part of its caller. That is quicker for what has one caller, and it is the
    only way to give back a slice of an array.
    """
    return cast(Function, numba.njit(function, inline="always", **_OPTIONS))
