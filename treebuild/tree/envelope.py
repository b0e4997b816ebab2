"""The wrapper of every treebuild file: what it is, its version, and a checksum of its body."""

import hashlib
from collections.abc import Sized
from typing import Any

import msgpack

from treebuild.errors import InputError
from treebuild.text import printable, quoted

MAX_CONTAINERS = 1_000_000
MAX_VALUES = 4_000_000

_PREFIX = "treebuild "
_BIG_INTEGER = 1
_MAX_INTEGER_BYTES = 256
_MALFORMED = (ValueError, TypeError, msgpack.UnpackException)


def seal(kind: str, version: int, body: object) -> bytes:
    """The bytes of a file of this kind. Integers in `body` may be wider than 64 bits."""
    packed = msgpack.packb(body, default=_pack_integer)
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
