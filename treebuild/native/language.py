"""What kernels are written in: numba, with raw pointers, structs and calls between entries."""

import operator
import os
import typing
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing import signature
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import models, register_model

from treebuild.native.layout import Struct, symbol_of

Function = TypeVar("Function", bound=Callable[..., Any])
Lowering = Callable[[Any, Any, Any, Any], Any]

CELL = getattr(types, os.environ.get("TREEBUILD_CELL", "uint8"))
OPTIONS = {"error_model": "numpy", "_nrt": False}
ENTRIES: dict[str, tuple[Callable[..., Any], Any]] = {}
INLINED: set[str] = set()

_LONG = ir.IntType(64)


class Pointer(types.Type):  # type: ignore[misc]
    """Indexing has no wraparound, and reads any integer as int64, so signs never mix."""

    def __init__(self, element: Any) -> None:
        self.element = element
        self.value = types.int64 if isinstance(element, types.Integer) else element
        super().__init__(f"Pointer({element})")


class StructPointer(types.Type):  # type: ignore[misc]
    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct
        self.hints = typing.get_type_hints(struct, include_extras=True)
        super().__init__(f"Struct({struct.__name__})")


@register_model(Pointer)
@register_model(StructPointer)
class _AddressModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        element = manager.lookup(getattr(kind, "element", types.int64)).get_value_type()
        super().__init__(manager, kind, element.as_pointer())


def numba_type(annotation: Any) -> Any:
    if annotation in (int, None):
        return types.int64 if annotation is int else types.void
    if isinstance(annotation, type):
        return StructPointer(annotation)
    element = annotation.__metadata__[0]
    return Pointer(CELL if element == "cell" else getattr(types, element))


def kernel(function: Function) -> Function:
    """A function that other kernels call, typed by its arguments. It must not recurse."""
    options = OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def inline(function: Function) -> Function:
    """A kernel that is always inlined, so that its vectors stay in registers."""
    options = OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(forceinline=True, **options)(function))


def hook(function: Function) -> Function:
    """A call to the entry of this name and signature, in whichever file is linked in."""
    symbol, call = _declaration(function)
    # Numba wants an address for every symbol, but only the linked object is ever run.
    binding.add_symbol(symbol, 1)
    return cast(Function, types.ExternalFunction(symbol, call))


def entry(function: Function) -> Function:
    """A kernel with a C signature, from its annotations.

    Python may call it, and entries may call each other in a circle, though none calls itself.
    """
    symbol, call = _declaration(function)
    ENTRIES[symbol] = function, call
    return hook(function)


def inline_entry(function: Function) -> Function:
    """An entry that is always inlined, so that a call through its hook costs nothing."""
    INLINED.add(_declaration(function)[0])
    return entry(function)


def _declaration(function: Callable[..., Any]) -> tuple[str, Any]:
    hints = {name: numba_type(hint) for name, hint in function.__annotations__.items()}
    call = signature(hints.pop("return"), *hints.values())
    return symbol_of(function.__name__, len(hints)), call


def primitive(typer: Callable[..., tuple[Any, Lowering] | None]) -> Any:
    """A function in LLVM's terms. `typer` gives the result's type and the code to emit."""

    def stand_in(*args: Any) -> Any:
        raise NotImplementedError("this function exists only inside a kernel")

    define(stand_in, typer)
    return stand_in


def define(function: Any, typer: Callable[..., tuple[Any, Lowering] | None], *kinds: Any) -> None:
    """Give `function`, which may be an operator, a meaning for arguments of `kinds`."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            args = [types.unliteral(arg) for arg in args]
            if kinds and not (len(args) == len(kinds) and all(map(isinstance, args, kinds))):
                return None
            typed = typer(*args)
            return typed and signature(typed[0], *args)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        typed = typer(*call.args)
        assert typed
        result = typed[1](context, builder, call, args)
        return context.get_dummy_value() if typed[0] == types.void else result

    infer_global(function, types.Function(Template))
    lower_builtin(function, *(kinds or [types.VarArg(types.Any)]))(lower)


def _element(context: Any, builder: Any, call: Any, args: Any) -> Any:
    index = context.cast(builder, args[1], call.args[1], types.int64)
    if isinstance(call.args[0], StructPointer):
        index = builder.mul(index, _LONG(len(call.args[0].hints)))
    return builder.gep(args[0], [index], inbounds=True)


def _get(pointer: Pointer, index: Any) -> tuple[Any, Lowering]:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        value = builder.load(_element(context, builder, call, args))
        return context.cast(builder, value, pointer.element, pointer.value)

    return pointer.value, emit


def _set(pointer: Pointer, index: Any, value: Any) -> tuple[Any, Lowering]:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        stored = context.cast(builder, args[2], value, pointer.element)
        builder.store(stored, _element(context, builder, call, args))

    return types.void, emit


define(operator.getitem, _get, Pointer, types.Integer)
define(operator.setitem, _set, Pointer, types.Integer, types.Number)
for _kind in (Pointer, StructPointer):
    define(operator.add, lambda base, index: (base, _element), _kind, types.Integer)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = StructPointer

    def generic_resolve(self, struct: StructPointer, name: str) -> Any:
        return numba_type(struct.hints[name]) if name in struct.hints else None


def _field(context: Any, builder: Any, struct: StructPointer, base: Any, name: str) -> Any:
    slot = builder.gep(base, [_LONG(list(struct.hints).index(name))], inbounds=True)
    held = context.get_value_type(numba_type(struct.hints[name]))
    return builder.bitcast(slot, held.as_pointer())


@lower_getattr_generic(StructPointer)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, struct: StructPointer, base: Any, name: str) -> Any:
    return builder.load(_field(context, builder, struct, base, name))


@lower_setattr_generic(StructPointer)  # type: ignore[untyped-decorator]
def _write_field(context: Any, builder: Any, call: Any, args: Any, name: str) -> None:
    struct, given = call.args
    value = context.cast(builder, args[1], given, numba_type(struct.hints[name]))
    builder.store(value, _field(context, builder, struct, args[0], name))


def pointer_from(annotation: Any) -> Any:
    """A kernel function that turns an address or a pointer into this kind of pointer or struct."""
    target = numba_type(annotation)

    def convert(address: Any) -> tuple[Any, Lowering]:
        how = "inttoptr" if isinstance(address, types.Integer) else "bitcast"
        return target, lambda context, builder, call, args: getattr(builder, how)(
            args[0], context.get_value_type(target)
        )

    return primitive(convert)


def call_llvm(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


@primitive
def read_shared(word: Pointer) -> tuple[Any, Lowering]:
    """`word[0]`, which another thread may be writing. A plain read could be hoisted or repeated."""
    return types.int64, lambda context, builder, call, args: builder.load_atomic(
        args[0], "monotonic", 8
    )


@primitive
def write_shared(word: Pointer, value: Any) -> tuple[Any, Lowering]:
    return types.void, lambda context, builder, call, args: builder.store_atomic(
        args[1], args[0], "monotonic", 8
    )


@primitive
def prefetch(pointer: Pointer) -> tuple[Any, Lowering]:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        line = builder.bitcast(args[0], ir.IntType(8).as_pointer())
        read, keep, data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), line, read, keep, data)

    return types.void, emit


@primitive
def stack_pointer() -> tuple[Any, Lowering]:
    """An address in the calling kernel's frame. It falls as the calls go deeper."""
    return types.int64, lambda context, builder, call, args: builder.ptrtoint(
        cgutils.alloca_once(builder, ir.IntType(8)), _LONG
    )


@primitive
def log2(value: Any) -> tuple[Any, Lowering]:
    return types.float64, lambda context, builder, call, args: call_llvm(
        builder, "llvm.log2.f64", ir.DoubleType(), args[0]
    )


@primitive
def count_ones(word: Any) -> tuple[Any, Lowering]:
    return types.int64, lambda context, builder, call, args: builder.ctpop(args[0])


@primitive
def lowest_bit(bits: Any) -> tuple[Any, Lowering]:
    """The index of the lowest set bit."""
    return types.int64, lambda context, builder, call, args: builder.cttz(args[0], ir.IntType(1)(1))


@primitive
def bit_length(value: Any) -> tuple[Any, Lowering]:
    return types.int64, lambda context, builder, call, args: builder.sub(
        _LONG(64), builder.ctlz(args[0], ir.IntType(1)(0))
    )
