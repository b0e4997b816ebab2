"""Reading the fields of data that may come from a stranger. A wrong one is an InputError."""

from typing import TypeVar

from treebuild.errors import InputError

# Above every sum of weights that a list can give, and still within the range of a float.
_MAX_INTEGER = 10**250

T = TypeVar("T")


def field_of(data: object, key: str, kind: type[T]) -> T:
    value = data.get(key) if isinstance(data, dict) else None
    if type(value) is not kind or (isinstance(value, int) and not 0 <= value < _MAX_INTEGER):
        raise InputError(f"Its field '{key}' is missing or holds the wrong kind of value.")
    return value


def items_of(data: object, key: str, kind: type[T]) -> list[T]:
    items = field_of(data, key, list)
    if not set(map(type, items)) <= {kind} or (
        kind is int and items and not 0 <= min(items) <= max(items) < _MAX_INTEGER
    ):
        raise InputError(f"Its field '{key}' holds the wrong kind of value.")
    return items
