"""The compiled kernels: found in the cache or compiled, then called through ctypes."""

import contextlib
import ctypes
import hashlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding

from treebuild.errors import TreebuildError
from treebuild.files import write_atomically
from treebuild.native.layout import address

PACKAGE = Path(__file__).parent.parent
KERNEL_PACKAGES = ("matrix/kernels", "search/kernels")
_OTHER_SOURCES = ("native/*.py", "search/structs.py", "matrix/spelled.py", "matrix/measures.py")
_DIGEST_SIZE = hashlib.sha256().digest_size

_lock = threading.Lock()
_loaded: dict[int, "Library"] = {}


class Library:
    """Each entry is an attribute. It takes arrays, structs and numbers, and releases the GIL."""

    def __init__(self, code: bytes, compile_seconds: float) -> None:
        self.compile_seconds = compile_seconds
        self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
        self._engine.add_object_file(binding.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def __getattr__(self, name: str) -> Callable[..., int]:
        start = self._engine.get_function_address(f"treebuild_{name}")
        if not start:
            raise AttributeError(name)
        function = ctypes.CFUNCTYPE(ctypes.c_int64)(start)

        def call(*args: Any) -> int:
            return int(function(*[ctypes.c_int64(address(arg)) for arg in args]))

        setattr(self, name, call)
        return call


def library(cell_size: int = 1) -> Library:
    """The kernels for a matrix whose cells have this many bytes."""
    with _lock:
        if cell_size not in _loaded:
            _loaded[cell_size] = _load(cell_size)
        return _loaded[cell_size]


def seconds_compiling() -> float:
    """The time that this process has spent waiting for the compiler."""
    return sum(loaded.compile_seconds for loaded in list(_loaded.values()))


def target_machine() -> binding.TargetMachine:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    cpu, features = _processor()
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(cpu, features, opt=3, reloc=reloc, jit=True)


def run_compiler(cell_size: int, *options: str) -> bytes:
    """The compiler's output. It runs apart, so that its memory goes back to the system."""
    settings = {
        "TREEBUILD_CELL": f"uint{8 * cell_size}",
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)]),
        # Optimizing once, after linking, is several times quicker than once for each function.
        "NUMBA_OPT": "0",
        "NUMBA_DISABLE_JIT": "0",
    }
    command = [sys.executable, "-P", "-m", "treebuild.native.compiler", *options]
    done = subprocess.run(
        command, env=os.environ | settings, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode:
        detail = done.stderr.decode(errors="replace").strip()
        raise TreebuildError(f"The search could not be compiled: {detail}")
    return done.stdout


def _processor() -> tuple[str, str]:
    try:
        return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    except RuntimeError:
        return binding.get_host_cpu_name(), ""


def _cache_file(cell_size: int) -> Path:
    """Named for all that the code depends on, so that no edit or upgrade runs stale code."""
    digest = hashlib.sha256(repr((cell_size, llvmlite.__version__, _processor())).encode())
    for pattern in (*_OTHER_SOURCES, *(f"{package}/*.py" for package in KERNEL_PACKAGES)):
        for source in sorted(PACKAGE.glob(pattern)):
            digest.update(source.read_bytes())
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.environ.get("TREEBUILD_CACHE") or Path(caches, "treebuild")
    return Path(folder, f"kernels-{digest.hexdigest()[:32]}")


def _load(cell_size: int) -> Library:
    path = _cache_file(cell_size)
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        code = stored[_DIGEST_SIZE:]
        if hashlib.sha256(code).digest() == stored[:_DIGEST_SIZE]:
            return Library(code, 0.0)
    print("Compiling the search for this processor: once, in under a minute.", file=sys.stderr)
    start = time.monotonic()
    code = run_compiler(cell_size)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, hashlib.sha256(code).digest() + code)
    except (OSError, TreebuildError):
        print(
            f"The compiled search cannot be kept in {path.parent}; "
            "set TREEBUILD_CACHE to a folder that can be written.",
            file=sys.stderr,
        )
    return Library(code, time.monotonic() - start)
