"""The bodies of treebuild's files as plain data, read and written as docs/tree-file.md says."""

import hashlib
import tempfile
from pathlib import Path

import msgpack

from treebuild import save_tree

STORED = Path(__file__).parent / "files" / "stored"


def version_of(path):
    return msgpack.unpackb(Path(path).read_bytes())["version"]


def body_of(path):
    body = msgpack.unpackb(Path(path).read_bytes())["body"]
    return msgpack.unpackb(body, ext_hook=lambda _, data: int.from_bytes(data, signed=True))


def body_of_tree(tree):
    with tempfile.TemporaryDirectory() as folder:
        save_tree(tree, Path(folder, "tree"))
        return body_of(Path(folder, "tree"))


def sealed(kind, version, body):
    """The bytes of a file with a true checksum."""

    def wide(number):
        return msgpack.ExtType(1, number.to_bytes(number.bit_length() // 8 + 1, signed=True))

    packed, name = msgpack.packb(body, default=wide), f"treebuild {kind}"
    checksum = hashlib.sha256(f"{name} {version}\n".encode() + packed).digest()
    return msgpack.packb({"format": name, "version": version, "sha256": checksum, "body": packed})
