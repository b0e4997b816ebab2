"""Vectors of 64 lanes for the kernels. LLVM maps them onto whatever the processor has.

Integer lanes are unsigned. Operators work lane by lane, and a number on the right stands for
that number in every lane. A comparison gives a vector of booleans.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import types
from numba.extending import models, register_model

from treebuild.native.language import CELL, Lowering, Pointer, call_llvm, define, primitive
from treebuild.native.layout import LANES

Vector: TypeAlias = Any
Typed = tuple[Any, Lowering]


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, count: int = LANES) -> None:
        self.element, self.count = element, count
        self.is_float = element == types.float32
        self.bits = 1 if element == types.boolean else element.bitwidth
        self.llvm = ir.VectorType(ir.FloatType() if self.is_float else ir.IntType(self.bits), count)
        self.suffix = f"v{count}{'f' if self.is_float else 'i'}{self.bits}"
        super().__init__(f"Vector({element}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, kind.llvm)


BOOLEANS = Lanes(types.boolean)


def _convert(context: Any, builder: Any, value: Any, source: Any, target: Lanes) -> Any:
    """A number or a vector as `target`: numbers fill every lane, and lanes are cut or widened."""
    if not isinstance(source, Lanes):
        scalar = context.cast(builder, value, source, target.element)
        first = builder.insert_element(target.llvm(ir.Undefined), scalar, ir.IntType(32)(0))
        zeros = ir.VectorType(ir.IntType(32), target.count)(None)
        return builder.shuffle_vector(first, first, zeros)
    if source == target:
        return value
    if source.is_float:
        return builder.trunc(builder.fptosi(value, Lanes(types.uint32).llvm), target.llvm)
    if target.is_float:
        return builder.uitofp(value, target.llvm)
    return (builder.zext if source.bits < target.bits else builder.trunc)(value, target.llvm)


def converter(target: Lanes) -> Any:
    def convert(source: Any) -> Typed:
        return target, lambda context, builder, call, args: _convert(
            context, builder, args[0], source, target
        )

    return primitive(convert)


byte_lanes = converter(Lanes(types.uint8))
short_lanes = converter(Lanes(types.uint16))
int_lanes = converter(Lanes(types.int32))
cell_lanes = converter(Lanes(CELL))
float_lanes = converter(Lanes(types.float32))


def _binary(build: Callable[[Any, Lanes, Any, Any], Any], compares: bool = False) -> Any:
    def typer(left: Lanes, right: Any) -> Typed:
        def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
            return build(builder, left, args[0], _convert(context, builder, args[1], right, left))

        return Lanes(types.boolean, left.count) if compares else left, emit

    return typer


def _instruction(for_integers: str, for_floats: str = "") -> Any:
    return _binary(
        lambda builder, kind, a, b: getattr(builder, for_floats if kind.is_float else for_integers)(
            a, b
        )
    )


def _compare(builder: Any, kind: Lanes, sign: str, a: Any, b: Any) -> Any:
    return (builder.fcmp_ordered if kind.is_float else builder.icmp_unsigned)(sign, a, b)


def _comparison(sign: str) -> Any:
    return _binary(lambda builder, kind, a, b: _compare(builder, kind, sign, a, b), True)


def _extreme(sign: str) -> Any:
    return _binary(
        lambda builder, kind, a, b: builder.select(_compare(builder, kind, sign, a, b), a, b)
    )


def _saturating(name: str) -> Any:
    return _binary(
        lambda builder, kind, a, b: call_llvm(
            builder, f"llvm.{name}.sat.{kind.suffix}", kind.llvm, a, b
        )
    )


for _operators, _typer in {
    (operator.add, operator.iadd): _instruction("add", "fadd"),
    (operator.sub, operator.isub): _instruction("sub", "fsub"),
    (operator.mul, operator.imul): _instruction("mul", "fmul"),
    (operator.and_, operator.iand): _instruction("and_"),
    (operator.or_, operator.ior): _instruction("or_"),
    (operator.xor,): _instruction("xor"),
    (operator.lshift,): _instruction("shl"),
    (operator.rshift,): _instruction("lshr"),
    (operator.eq,): _comparison("=="),
    (operator.ne,): _comparison("!="),
    (operator.lt,): _comparison("<"),
    (operator.gt,): _comparison(">"),
    (operator.ge,): _comparison(">="),
}.items():
    for _operator in _operators:
        define(_operator, _typer, Lanes, Lanes)
        define(_operator, _typer, Lanes, types.Number)

lesser = primitive(_extreme("<"))
greater = primitive(_extreme(">"))
add_capped = primitive(_saturating("uadd"))
subtract_floored = primitive(_saturating("usub"))


def loader(count: int) -> Any:
    def read(pointer: Pointer) -> Typed:
        kind = Lanes(pointer.element, count)
        return kind, lambda context, builder, call, args: builder.load(
            builder.bitcast(args[0], kind.llvm.as_pointer()), align=1
        )

    return primitive(read)


load = loader(LANES)


@primitive
def store(pointer: Pointer, value: Any) -> Typed:
    kind = Lanes(pointer.element, value.count if isinstance(value, Lanes) else LANES)

    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        lanes = _convert(context, builder, args[1], value, kind)
        builder.store(lanes, builder.bitcast(args[0], kind.llvm.as_pointer()), align=1)

    return types.void, emit


@primitive
def where(condition: Lanes, if_true: Any, if_false: Lanes) -> Typed:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        chosen = _convert(context, builder, args[1], if_true, if_false)
        return builder.select(args[0], chosen, args[2])

    return if_false, emit


@primitive
def bits(condition: Lanes) -> Typed:
    """The booleans as the bits of an integer, lane 0 lowest."""
    return types.int64, lambda context, builder, call, args: builder.bitcast(
        args[0], ir.IntType(LANES)
    )


@primitive
def booleans(word: Any) -> Typed:
    """The reverse of `bits`."""
    return BOOLEANS, lambda context, builder, call, args: builder.bitcast(args[0], BOOLEANS.llvm)


@primitive
def least(lanes: Lanes) -> Typed:
    """The smallest of some integer lanes."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        name = f"llvm.vector.reduce.umin.{lanes.suffix}"
        return builder.zext(call_llvm(builder, name, lanes.llvm.element, args[0]), ir.IntType(64))

    return types.int64, emit


@primitive
def count_bits(lanes: Lanes) -> Typed:
    return lanes, lambda context, builder, call, args: call_llvm(
        builder, f"llvm.ctpop.{lanes.suffix}", lanes.llvm, args[0]
    )


@primitive
def exponent_and_fraction(lanes: Lanes) -> Typed:
    """For floats x = 2**e * (1 + f), the pair of vectors e and f."""
    pair = types.UniTuple(lanes, 2)
    integers = Lanes(types.uint32).llvm

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        raw = builder.bitcast(args[0], integers)
        exponent = builder.sub(builder.lshr(raw, integers(23)), integers(127))
        mantissa = builder.or_(builder.and_(raw, integers(2**23 - 1)), integers(127 << 23))
        fraction = builder.fsub(builder.bitcast(mantissa, lanes.llvm), lanes.llvm(1.0))
        return context.make_tuple(builder, pair, [builder.sitofp(exponent, lanes.llvm), fraction])

    return pair, emit
