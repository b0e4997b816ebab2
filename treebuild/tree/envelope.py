"""The wrapper of every treebuild file: what it is, its version, and a checksum of its body."""

import hashlib
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

import msgpack
import msgspec

from treebuild.errors import InputError, VerificationError
from treebuild.text import printable, quoted

MAX_CONTAINERS = 1_000_000
MAX_VALUES = 4_000_000

# A field's whole number, which may be wider than 64 bits.
Count = Annotated[int, msgspec.Meta(ge=0)]
T = TypeVar("T")

_PREFIX = "treebuild "
_BIG_INTEGER = 1
# Above every sum of weights that a list can give, and still within the range of a float.
_MAX_INTEGER_BYTES = 104
_MALFORMED = (ValueError, TypeError, msgpack.UnpackException)


def seal(kind: str, version: int, body: object) -> bytes:
    """The bytes of a file of this kind. `body` is plain data, or msgspec's structs."""
    packed = msgpack.packb(msgspec.to_builtins(body, builtin_types=[bytes]), default=_pack_integer)
    checksum = _checksum(kind, version, packed)
    envelope = {"format": _PREFIX + kind, "version": version, "sha256": checksum, "body": packed}
    return bytes(msgpack.packb(envelope))


def unseal(data: bytes, kind: str, newest_version: int, source_name: str) -> tuple[int, Any]:
    """The version and body of a sealed file, or an InputError that says what is wrong with it."""
    name = printable(source_name)
    envelope = _open(data, kind, name)
    found, version, packed = (envelope.get(key) for key in ("format", "version", "body"))
    altered = InputError(f"{name} was altered or damaged: it does not match its checksum.")
    if not (isinstance(found, str) and type(version) is int and isinstance(packed, bytes)):
        raise altered
    found = found.removeprefix(_PREFIX)
    intact = envelope.get("sha256") == _checksum(found, version, packed)
    if found == kind and version > newest_version:
        raise InputError(
            f"{name} is in format version {version}, newer than the {newest_version} that this "
            f"treebuild reads{'' if intact else ', or else damaged'}. Upgrade treebuild."
        )
    if not intact or version < 1:
        raise altered
    if found != kind:
        raise InputError(f"{name} is a treebuild file of kind {quoted(found)}, not a {kind}.")
    try:
        return version, _unpack(packed)
    except _MALFORMED:
        raise InputError(f"{name} is malformed, or past the limits of size or nesting.") from None


def typed(body: object, kind: type[T]) -> T:
    """A file's body as a `kind`, or an InputError that names the field that does not fit."""
    try:
        return msgspec.convert(body, kind, builtin_types=[bytes])
    except msgspec.ValidationError as error:
        fault, _, path = str(error).replace("`", "'").partition(" - at ")
        where = f"Its field '{printable(path.partition('$.')[2])}" if "$." in path else "Its body"
        if (key := fault.removeprefix("Object missing required field ")) != fault:
            raise InputError(f"{where} lacks the key {key}.") from None
        fault = printable(fault[:1].lower() + fault[1:80])
        raise InputError(f"{where} holds the wrong kind of value: {fault}.") from None


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Blame the file of this name for an error about what it holds."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name} is malformed. {error}") from None
    except VerificationError as error:
        raise VerificationError(f"{name} fails its check. {error}") from None


def _open(data: bytes, kind: str, name: str) -> dict[Any, Any]:
    if not data:
        raise InputError(f"{name} is empty, so it is not a treebuild {kind}.")
    # After a map's first byte come the first key, a string's first byte, and the prefix.
    start = data[:8] + data[9 : 9 + len(_PREFIX)]
    if not (b"\x84\xa6format" + _PREFIX.encode()).startswith(start):
        raise InputError(f"{name} is not a treebuild {kind} file.")
    try:
        return dict(_unpack(data))
    except msgpack.OutOfData:
        raise InputError(f"{name} is truncated: it ends after {len(data):,} bytes.") from None
    except _MALFORMED:
        raise InputError(f"{name} was altered or damaged: it is not valid msgpack.") from None


def _unpack(data: bytes) -> Any:
    """msgspec's own decoder could neither cap the count of values nor type a wide integer."""
    # Skipping allocates nothing, so a length that the data cannot fill costs no memory.
    dry_run = msgpack.Unpacker(max_buffer_size=max(len(data), 1))
    dry_run.feed(data)
    dry_run.skip()
    containers = values = 0

    def within_limit(container: Sized) -> Sized:
        nonlocal containers, values
        containers, values = containers + 1, values + len(container)
        if containers > MAX_CONTAINERS or values > MAX_VALUES:
            raise ValueError("too many values")
        return container

    return msgpack.unpackb(
        data,
        list_hook=within_limit,
        object_hook=within_limit,
        ext_hook=_unpack_integer,
        strict_map_key=False,
        max_array_len=MAX_VALUES // 2,
        max_map_len=MAX_VALUES // 4,
    )


def _checksum(kind: str, version: int, packed: bytes) -> bytes:
    return hashlib.sha256(f"{_PREFIX}{kind} {version}\n".encode() + packed).digest()


def _pack_integer(value: object) -> Any:
    if not isinstance(value, int):
        raise TypeError(f"cannot store {type(value).__name__} in a treebuild file")
    size = value.bit_length() // 8 + 1
    return msgpack.ExtType(_BIG_INTEGER, value.to_bytes(size, "big", signed=True))


def _unpack_integer(code: int, data: bytes) -> int:
    if code != _BIG_INTEGER or len(data) > _MAX_INTEGER_BYTES:
        raise ValueError("not an integer extension")
    return int.from_bytes(data, "big", signed=True)
