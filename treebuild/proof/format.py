"""A proof as plain data, and its file. docs/proofs.md describes the format.

Nothing here is trusted: the checker holds whatever is read against the tree's own game.
"""

import hashlib
import json
import lzma
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
from msgspec import Meta, Struct, field
from numpy.typing import NDArray

from treebuild.errors import InputError, VerificationError
from treebuild.files import FilePath, read_limited, shown, write_atomically
from treebuild.games.game import Game
from treebuild.text import byte_size
from treebuild.tree.envelope import Count, naming, seal, typed, unseal
from treebuild.tree.file import shipped_proofs
from treebuild.tree.model import Options

FORMAT_VERSION = 2
MAX_BYTES = 32 * 2**20
MAX_CLAIMS = 8_000_000
MAX_SECTIONS = 4
MAX_SYMMETRIES = 256
MAX_PLACES = 32
MAX_CLASS_SIZE = 1000
MAX_ENDGAME_SIZE = 31
MAX_GUESSES = 255  # that lead to a claim's position
NO_TREE = 1 << 61  # Above every total, so a bound this high says that no tree fits.
GLANCED = 32  # A part of up to so many secrets needs no claim for its one-ply bound.
# What a check may take for its table and its claims, which leaves room in 2 GB for the rest.
_MOST_MEMORY = 1600 * 2**20
_MEMORY_PER_CLAIM = 170
_PLANES = 8

Claims: TypeAlias = NDArray[np.int64]
_Positive = Annotated[int, Meta(ge=1)]


class Symmetry(NamedTuple):
    """A word's image has its symbols at `places`, in that order, renamed."""

    places: tuple[int, ...]
    renaming: dict[str, str]


class Section(NamedTuple):
    """Says that no tree within `max_depth` has a total under `bound`, or if None, that none fits.

    With `within`, the total is the weight of the secrets that take more guesses than that. Each
    claim is a row of parent, guess, reply and bound. The bound `-k` says that no tree fits, as the
    secrets of the `k`th of the `endgames` show.
    """

    max_depth: int | None
    bound: int | None
    claims: Claims
    within: int | None = None
    endgames: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True, repr=False, eq=False)
class Proof:
    """Claims that bound the total, or the worst case, of every tree for one game and its options.

    `subject` has a digest of each thing that it is about. It says nothing until it is checked.
    Claims count weights in `unit`s and costs in `price_unit`s. A proof of version 1 has no unit,
    and its claims give their bounds as gains over capacity.
    """

    subject: dict[str, bytes]
    classes: tuple[tuple[str, ...], ...] = ()
    symmetries: tuple[Symmetry, ...] = ()
    sections: tuple[Section, ...] = ()
    unit: int | None = 1
    price_unit: int = 1

    def __repr__(self) -> str:
        return f"<Proof: {self.claims:,} claims>"

    @property
    def claims(self) -> int:
        return sum(len(section.claims) for section in self.sections)

    @property
    def total_bound(self) -> int:
        """What it says of the total, in scaled weights, under its tightest cap."""
        return self.bound_within(0)

    def bound_within(self, cap: int | None, within: int | None = None) -> int:
        """What it says of the trees that keep to `cap`: of their total, or their misses `within`.

        Those trees are also among the trees within any higher cap.
        """
        bounds = (
            each.bound or 0
            for each in self.sections
            if each.within == within
            and (each.max_depth is None or (cap is not None and cap <= each.max_depth))
        )
        return max(bounds, default=0)

    @property
    def worst_bound(self) -> int:
        """What it says of the worst case."""
        unfit = (each.max_depth or 0 for each in self.sections if each.bound is None)
        return max(unfit, default=0) + 1

    @property
    def avoids(self) -> bool:
        """Whether it is about a game with avoided words."""
        return self.subject.get("avoided words") != _digest([])


ProofSource: TypeAlias = Proof | FilePath


def subject_of(game: Game, options: Options) -> dict[str, bytes]:
    rules, letters, table = game.rules, game.rules.letters, game.rules.table
    playable = {*game.guesses, *options.opening, *options.first_from}
    facts: dict[str, object] = {
        "rules": [rules.family, rules.scoring, rules.anagram_wins, rules.guess_rule],
        "letters": [letters.tiles, letters.fold_accents, letters.same],
        "secrets": game.secrets,
        "guesses": [guess for guess in game.guesses if guess not in game.weight_of],
        "replies": table and [table.secrets, table.guesses, table.replies, _hex(table.cells)],
        "weights": list(game.weight_of.values()),
        "avoided words": sorted(game.avoided & playable),
        "options": [options.max_depth, options.opening, sorted(options.first_from)],
    }
    if verdict_of := game.ending.verdict_of:
        facts |= {"costs": game.prices, "labels": [verdict_of[case] for case in game.secrets]}
    return {name: _digest(fact) for name, fact in facts.items()}


def _digest(fact: object) -> bytes:
    return hashlib.sha256(json.dumps(fact, separators=(",", ":")).encode()).digest()


def _hex(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def check_subject(proof: Proof, game: Game, options: Options) -> None:
    """Raise VerificationError unless `proof` is about this game, with or without its `avoid`."""
    own = subject_of(game, options)
    if not proof.avoids:
        del own["avoided words"]
    if other := [name for name, digest in own.items() if proof.subject.get(name) != digest]:
        raise VerificationError(f"It was made for other {' and '.join(other)}.")


def scored_words(game: Game) -> tuple[str, ...]:
    """The words that replies are counted over. Under `ultra`, a guess too must fit the replies."""
    if game.rules.guess_rule == "ultra":
        return tuple(filter(game.rules.can_be_secret, game.guesses))
    return game.secrets


def numbered_words(game: Game, options: Options) -> dict[str, int]:
    """The number by which a claim names each guess."""
    secrets = () if game.is_key else scored_words(game)
    words = dict.fromkeys([*secrets, *game.guesses, *options.opening, *options.first_from])
    return {word: number for number, word in enumerate(words)}


def table_bytes(game: Game, options: Options) -> int:
    """The size of the checker's table of replies."""
    cells = len(scored_words(game)) * len(numbered_words(game, options))
    return cells * np.min_scalar_type(len(game.rules.kind.replies())).itemsize


def most_claims(game: Game, options: Options) -> int:
    """How many claims a check has the memory for. A game that leaves none is an InputError."""
    table = table_bytes(game, options)
    if (room := (_MOST_MEMORY - table) // _MEMORY_PER_CLAIM) < MAX_SECTIONS:
        raise InputError(
            f"A proof for this game needs a table of {byte_size(table)}, "
            f"past the limit of {byte_size(_MOST_MEMORY)}."
        )
    return min(room, MAX_CLAIMS)


def save_proof(proof: Proof, path: FilePath) -> None:
    """Write `proof` to `path`. If that fails, a file already there stays whole."""
    data = seal("proof", FORMAT_VERSION, proof_to_data(proof))
    if len(data) > MAX_BYTES:
        raise InputError(f"The proof's file would pass the limit of {byte_size(MAX_BYTES)}.")
    write_atomically(path, data)


def load_proof(source: FilePath) -> Proof:
    """The proof in a file, or the shipped proof of that name. It is well formed, and unchecked."""
    name = shown(source)
    _, body = unseal(read_limited(proof_path(source), MAX_BYTES), "proof", FORMAT_VERSION, name)
    with naming(name):
        return proof_from_data(body)


def proof_path(source: FilePath) -> Path:
    """A file wins over a shipped proof of the same name."""
    is_file = os.path.exists(source) and not os.path.isdir(source)
    return Path(source) if is_file else shipped_proofs().get(os.fspath(source), Path(source))


def proof_to_data(proof: Proof) -> object:
    return _StoredProof(
        proof.subject,
        [_StoredClass(members) for members in proof.classes],
        [
            _StoredSymmetry(places, "".join(renaming), "".join(renaming.values()))
            for places, renaming in proof.symmetries
        ],
        [
            _StoredSection(len(claims), _packed(claims), depth, bound, within, endgames)
            for depth, bound, claims, within, endgames in proof.sections
        ],
        proof.unit,
        proof.price_unit,
    )


def proof_from_data(data: object) -> Proof:
    stored = typed(data, _StoredProof)
    counts = [section.count for section in stored.sections]
    classes = tuple(each.secrets for each in stored.classes)
    endgames = (members for section in stored.sections for members in section.endgames)
    for count, limit, what in (
        (max(map(len, classes), default=0), MAX_CLASS_SIZE, "secrets in a class"),
        (max(map(len, endgames), default=0), MAX_ENDGAME_SIZE, "secrets in an endgame"),
        (len(stored.symmetries), MAX_SYMMETRIES, "symmetries"),
        (len(stored.sections), MAX_SECTIONS, "sections"),
        (sum(counts), MAX_CLAIMS, "claims"),
    ):
        if count > limit:
            raise InputError(f"It has more than the limit of {limit:,} {what}.")
    if not counts or 0 in counts:
        raise InputError("It has no section, or one with no claim.")
    if any(len(s.old) != len(s.new) or len(s.places) > MAX_PLACES for s in stored.symmetries):
        raise InputError("A symmetry has too many places, or symbols that do not pair off.")
    return Proof(
        stored.subject,
        classes,
        tuple(Symmetry(s.places, dict(zip(s.old, s.new, strict=True))) for s in stored.symmetries),
        tuple(
            Section(s.max_depth, s.bound, _unpacked(s), s.within, s.endgames)
            for s in stored.sections
        ),
        stored.unit,
        stored.price_unit,
    )


class _StoredClass(Struct):
    secrets: tuple[str, ...]


class _StoredSymmetry(Struct):
    places: tuple[Count, ...]
    old: str = field(name="from")
    new: str = field(name="to")


class _StoredSection(Struct):
    count: Count
    claims: bytes
    max_depth: Count | None = None
    bound: Count | None = None
    within: _Positive | None = None
    endgames: tuple[tuple[Count, ...], ...] = ()


class _StoredProof(Struct):
    subject: dict[str, bytes]
    classes: list[_StoredClass]
    symmetries: list[_StoredSymmetry]
    sections: list[_StoredSection]
    unit: _Positive | None = None
    price_unit: _Positive = 1


def _packed(claims: Claims) -> bytes:
    """Parents as differences, and guesses too under one parent; then like bytes side by side."""
    columns = claims.T.astype("<i8", order="C")
    columns[:2] = np.diff(columns[:2], prepend=0)
    columns[1] = np.where(columns[0] == 0, columns[1], claims[:, 1])
    planes = columns.view(np.uint8).reshape(4, -1, _PLANES).swapaxes(1, 2).tobytes()
    # The bytes are no text, and repeat only nearby.
    settings = {"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": 1 << 16, "lc": 4, "pb": 0}
    return lzma.compress(planes, filters=[settings])


def _unpacked(section: _StoredSection) -> Claims:
    count = section.count
    unpacker, size = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=2**27), 4 * _PLANES * count
    try:
        planes = unpacker.decompress(section.claims, size + 1)
    except lzma.LZMAError:
        planes = b""
    if len(planes) != size or not unpacker.eof:
        raise InputError("Its claims cannot be unpacked, or are not as many as it says.")
    by_claim = np.frombuffer(planes, np.uint8).reshape(4 * _PLANES, count).T.copy()
    claims = by_claim.view("<i8").astype(np.int64, copy=False)
    parents, guesses = claims[:, 0], claims[:, 1]
    sums = np.concatenate([[0], np.cumsum(guesses)])
    guesses[:] = sums[1:] - sums[np.maximum.accumulate(np.arange(count) * (parents != 0))]
    parents[:] = np.cumsum(parents)
    return claims
