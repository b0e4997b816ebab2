"""The compiled kernels: found in the cache or compiled, then called through ctypes."""

import ctypes
import functools
import hashlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding
from platformdirs import user_cache_dir

from treebuild.errors import TreebuildError
from treebuild.files import write_atomically
from treebuild.native.layout import address, symbol_of

PACKAGE = Path(__file__).parent.parent
# Every file that a kernel may import.
_KERNEL_FILES = (
    "**/kernels/**/*.py",
    "native/*.py",
    "search/structs.py",
    "matrix/spelled.py",
    "matrix/measures.py",
)
# Anything that Python loads may print too, so the compiler marks its code.
CODE_MARK = "treebuild object code: "
_DIGEST_SIZE = hashlib.sha256().digest_size

# Modules, or folders of them, by their paths in the package and without `.py`.
Sources = tuple[str, ...]

_lock = threading.Lock()
_loaded: dict[tuple[Sources, int], "Library"] = {}


class Library:
    """Each entry is an attribute. It takes arrays, structs and numbers, and releases the GIL."""

    def __init__(self, code: bytes, compile_seconds: float) -> None:
        self.compile_seconds = compile_seconds
        self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
        self._engine.add_object_file(binding.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def __getattr__(self, name: str) -> Callable[..., int]:
        @functools.cache
        def taking(count: int) -> Callable[..., int]:
            if not (start := self._engine.get_function_address(symbol_of(name, count))):
                raise TypeError(f"There is no kernel {name} that takes {count} arguments.")
            return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * count)(start)

        def call(*args: Any) -> int:
            return taking(len(args))(*map(address, args))

        setattr(self, name, call)
        return call


def library(sources: Sources, cell_size: int = 1) -> Library:
    """The entries of `sources`, for a matrix whose cells have this many bytes."""
    if (sources, cell_size) not in _loaded:
        with _lock:
            if (sources, cell_size) not in _loaded:
                _loaded[sources, cell_size] = _load(sources, cell_size)
    return _loaded[sources, cell_size]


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


def run_compiler(cell_size: int, *options: str) -> str:
    """The compiler's output. It runs apart, so that its memory goes back to the system."""
    cpu, features = _processor()
    settings = {
        "TREEBUILD_CELL": f"uint{8 * cell_size}",
        "TREEBUILD_CALLER": str(os.getpid()),
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)]),
        "NUMBA_CPU_NAME": cpu,
        "NUMBA_CPU_FEATURES": features,
        # Optimizing once, after linking, is several times quicker than once for each function.
        "NUMBA_OPT": "0",
        "NUMBA_DISABLE_JIT": "0",
    }
    done = subprocess.run(
        [sys.executable, "-P", "-m", "treebuild.native.compiler", *options],
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        detail = "\n".join(dict.fromkeys(done.stderr.splitlines())) or f"status {done.returncode}"
        raise TreebuildError(f"The search could not be compiled for {cpu}: {detail}")
    return done.stdout


def _processor() -> tuple[str, str]:
    """This one, or the one that numba's variables name. A name alone brings its own features."""
    name, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
    if not name and features is None:
        with suppress(RuntimeError):
            features = binding.get_host_cpu_features().flatten()
    return name or binding.get_host_cpu_name(), features or ""


def cache_file(sources: Sources, cell_size: int) -> Path:
    """Named for all that the code depends on, so that no edit or upgrade runs stale code."""
    target = binding.get_process_triple(), _processor()
    digest = hashlib.sha256(repr((sources, cell_size, llvmlite.__version__, target)).encode())
    for source in _kernel_files(PACKAGE):
        digest.update(source.read_bytes())
    folder = os.environ.get("TREEBUILD_CACHE") or user_cache_dir("treebuild", appauthor=False)
    return Path(folder, f"kernels-{digest.hexdigest()[:32]}")


@functools.cache
def _kernel_files(package: Path) -> list[Path]:
    return [source for pattern in _KERNEL_FILES for source in sorted(package.glob(pattern))]


def _load(sources: Sources, cell_size: int) -> Library:
    path = cache_file(sources, cell_size)
    if code := _cached(path):
        return Library(code, 0.0)
    from filelock import FileLock

    if not seconds_compiling():
        _tell("Compiling the search for this processor: once, in under a minute.")
    start = time.monotonic()
    with ExitStack() as stack:
        # Of processes that start together, as a machine's Dask workers do, only one compiles.
        # Where the file system has no locks all do, since a soft lock would outlive a kill.
        with suppress(OSError):
            stack.enter_context(FileLock(path.with_suffix(".lock"), fallback_to_soft=False))
        code = _cached(path) or _compiled(sources, cell_size, path)
    return Library(code, time.monotonic() - start)


def _cached(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    code = stored[_DIGEST_SIZE:]
    return code if hashlib.sha256(code).digest() == stored[:_DIGEST_SIZE] else None


def _compiled(sources: Sources, cell_size: int, path: Path) -> bytes:
    printed = run_compiler(cell_size, *sources)
    code = bytes.fromhex(printed.partition(CODE_MARK)[2].partition("\n")[0])
    if cache_file(sources, cell_size) != path:
        raise TreebuildError("treebuild's files changed while it was compiling. Run it again.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, hashlib.sha256(code).digest() + code)
    except (OSError, TreebuildError):
        _tell(
            f"The compiled search cannot be kept in {path.parent}; "
            "set TREEBUILD_CACHE to a folder that can be written."
        )
    return code


def _tell(remark: str) -> None:
    with suppress(OSError):
        print(remark, file=sys.stderr)
