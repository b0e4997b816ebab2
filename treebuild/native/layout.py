"""Memory that Python and the kernels share: pointers, and structs of 64-bit fields."""

import ctypes
import functools
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

# A pointer is an address to Python, and something to index and add to in a kernel.
Bytes: TypeAlias = Annotated[Any, "uint8"]
Shorts: TypeAlias = Annotated[Any, "uint16"]
Ints: TypeAlias = Annotated[Any, "int32"]
Longs: TypeAlias = Annotated[Any, "int64"]
Doubles: TypeAlias = Annotated[Any, "float64"]
Floats: TypeAlias = Annotated[Any, "float32"]
# Cells of a matrix are one byte or two. The kernels are compiled for each width when it is needed.
Cells: TypeAlias = Annotated[Any, "cell"]

LANES = 64
# A plane has one bit for each of this many words' worth of lanes.
PLANE_WORDS = 4
_LINE = 64


class Struct:
    """A C struct whose annotated fields are integers, pointers or other structs' addresses."""

    def __new__(cls, **fields: Any) -> Any:
        struct = _struct(tuple(cls.__annotations__))
        return struct(**{name: address(value) for name, value in fields.items()})

    if TYPE_CHECKING:

        def __add__(self, index: int) -> Any:
            """In a kernel, the struct `index` places further on."""


@functools.cache
def _struct(names: tuple[str, ...]) -> type:
    return type("Struct", (ctypes.Structure,), {"_fields_": [(n, ctypes.c_int64) for n in names]})


def address(value: Any) -> int:
    """What a kernel is given for an array, a struct or a number. The caller keeps it alive."""
    if isinstance(value, int):
        return value
    if isinstance(value, ctypes.Structure):
        return ctypes.addressof(value)
    return int(value.ctypes.data if value.ndim else value)


def symbol_of(entry: str, arguments: int) -> str:
    """It holds the number of arguments, so that a call with another number finds no code."""
    return f"treebuild_{entry}_{arguments}"


def words_in(struct: type[Struct]) -> int:
    return len(struct.__annotations__)


def padded(count: int) -> int:
    """`count`, rounded up to whole vectors."""
    return -(-count // LANES) * LANES


def aligned(shape: int | tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector straddles two.

    The system supplies each page only when it is first touched.
    """
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LINE, np.uint8)
    start = -memory.ctypes.data % _LINE
    return memory[start : start + size].view(dtype).reshape(shape)
