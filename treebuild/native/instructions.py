"""The two operations for which LLVM does not find the processor's instruction by itself."""

from typing import Any

from llvmlite import binding, ir
from numba.core import types

from treebuild.native.language import call_llvm, primitive
from treebuild.native.layout import LANES
from treebuild.native.library import target_machine
from treebuild.native.vectors import Lanes, Typed, converter, loader

_TABLE = 16
_INT = ir.IntType(32)


def _register_bytes() -> int:
    """What the target adds bytes in. A processor given by name has no list of features to read."""
    doubling = "define <64 x i8> @f(<64 x i8> %v) { %s = add <64 x i8> %v, %v ret <64 x i8> %s }"
    assembly = target_machine().emit_assembly(binding.parse_assembly(doubling))
    return 64 if "zmm" in assembly else 32 if "ymm" in assembly else _TABLE


REGISTER_BYTES = _register_bytes()
# For work that seldom fills 64 lanes: as many shorts as one register holds.
REGISTER_SHORTS = REGISTER_BYTES // 2
load_register = loader(REGISTER_SHORTS)
register_of = converter(Lanes(types.uint16, REGISTER_SHORTS))
_SHUFFLE = {64: "llvm.x86.avx512.pshuf.b.512", 32: "llvm.x86.avx2.pshuf.b"}.get(REGISTER_BYTES)
if binding.get_process_triple().startswith(("aarch64", "arm64")):
    _SHUFFLE = "llvm.aarch64.neon.tbl1.v16i8"


def table_of(entries: list[int], any_byte: bool = False) -> Any:
    """A kernel function that looks up each byte in up to 16 entries.

    A byte of 16 or more is allowed only with `any_byte`, and gives 0.
    """
    kind = ir.VectorType(ir.IntType(8), REGISTER_BYTES)
    table = kind((entries + [0] * (_TABLE - len(entries))) * (REGISTER_BYTES // _TABLE))

    def in_register(builder: Any, indices: Any) -> Any:
        if any_byte and "x86" in (_SHUFFLE or ""):  # It gives 0 only where the top bit is set.
            add_capped = f"llvm.uadd.sat.v{REGISTER_BYTES}i8"
            indices = call_llvm(builder, add_capped, kind, indices, kind(128 - _TABLE))
        if _SHUFFLE:
            return call_llvm(builder, _SHUFFLE, kind, table, indices)
        found = places = builder.and_(indices, kind(_TABLE - 1))
        for lane in map(_INT, range(REGISTER_BYTES)):
            entry = builder.extract_element(table, builder.extract_element(places, lane))
            found = builder.insert_element(found, entry, lane)
        return builder.select(builder.icmp_unsigned("==", places, indices), found, kind(0))

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        pieces = [
            in_register(builder, _lanes(builder, args[0], args[0], range(at, at + REGISTER_BYTES)))
            for at in range(0, LANES, REGISTER_BYTES)
        ]
        while len(pieces) > 1:
            both = range(2 * pieces[0].type.count)
            pieces = [
                _lanes(builder, pieces[at], pieces[at + 1], both) for at in range(0, len(pieces), 2)
            ]
        return pieces[0]

    return primitive(lambda indices: (Lanes(types.uint8), emit))


def _lanes(builder: Any, first: Any, second: Any, chosen: range) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(chosen))(list(chosen)))


@primitive
def majority(first: Lanes, second: Lanes, third: Lanes) -> Typed:
    """The carry of adding three planes."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        if REGISTER_BYTES == 64:
            name, truth_table = "llvm.x86.avx512.pternlog.q.256", _INT(0b11101000)
            return call_llvm(builder, name, first.llvm, *args, truth_table)
        a, b, c = args
        return builder.or_(builder.and_(a, b), builder.and_(builder.xor(a, b), c))

    return first, emit
