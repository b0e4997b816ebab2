"""Weights as people write them, turned into integers with nothing rounded."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from treebuild.errors import InputError
from treebuild.inputs.entries import Entries
from treebuild.text import quoted

Weight = int | Fraction

MAX_DIGITS = 100

_GROUPING = "' \N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_NUMBER = {
    mark: re.compile(
        rf"(?P<sign>[-+\N{{MINUS SIGN}}]?)(?=[{mark}]?\d)"
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{2,3}})*[{other}{_GROUPING}]\d{{3}})"
        rf"(?:[{mark}](?P<places>\d*))?(?:[eE](?P<power>[-+]?\d{{1,9}}))?\s?(?P<percent>%?)"
    )
    for mark, other in (".,", ",.")
}
DECIMAL_MARKS = {"point": ".", "comma": ","}


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in _NUMBER.values())


def ends_with_sum(cells: list[str]) -> bool:
    """Whether the last cell is the sum of the others, under either decimal mark."""
    for mark in _NUMBER:
        with suppress(InputError):
            *parts, last = (Fraction(_value(text, mark)) for text in cells)
            if abs(sum(parts) - last) * 10**6 <= last:
                return True
    return False


def summed_weights(
    entries: Entries, secrets: dict[int, str], decimal: str | None
) -> dict[str, Weight]:
    """The weight of each of `secrets`, which are by entry. A repeated word gets the sum."""
    if not any(entries.weights):
        place = entries.place(min(secrets))
        raise InputError(f"{place}: the weight is missing. --weighted needs one for each word.")
    mark = DECIMAL_MARKS[decimal] if decimal else entries.decimal_mark or _decimal_mark(entries)
    weight_of: dict[str, Weight] = {}
    for index, secret in secrets.items():
        try:
            weight = _value(entries.weights[index], mark)
        except InputError as error:
            word = quoted(entries.words[index])
            raise InputError(f"{entries.place(index)}: the weight of {word} {error}") from None
        weight_of[secret] = weight_of[secret] + weight if secret in weight_of else weight
    if not any(weight_of.values()):
        raise InputError("every weight is zero, so there is no mean.")
    return weight_of


def scaled(weights: Sequence[Weight]) -> tuple[tuple[int, ...], int]:
    """The weights as integers, and the least power of ten that makes them so."""
    scale = 1
    for weight in weights:
        while scale % weight.denominator:
            scale *= 10
    return tuple(weight.numerator * (scale // weight.denominator) for weight in weights), scale


def _decimal_mark(entries: Entries) -> str:
    """The mark that the whole column uses. The first number that only one mark fits decides."""
    doubtful = None
    for index, text in enumerate(entries.weights):
        if "," in text or "." in text:
            marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(text)]
            if len(marks) == 1:
                return marks[0]
            if marks and doubtful is None:
                doubtful = index
    if doubtful is None:
        return "."
    raise InputError(
        f"{entries.place(doubtful)}: {quoted(entries.weights[doubtful])} may be thousands or a "
        "decimal. Say which mark the decimals have: --decimal point or --decimal comma."
    )


def _value(text: str, mark: str) -> Weight:
    if text.isdecimal() and len(text) <= MAX_DIGITS:
        return int(text)
    if not text:
        raise InputError("is missing.")
    match = _NUMBER[mark].fullmatch(text)
    if not match:
        like = " written like the others" if is_number(text) else ""
        raise InputError(f"is {quoted(text)}, which is not a number{like}.")
    places = (match["places"] or "").rstrip("0")
    digits = (re.sub(r"\D", "", match["whole"]) + places).lstrip("0")
    power = int(match["power"] or 0) - len(places) - 2 * len(match["percent"])
    if not digits:
        return 0
    if match["sign"] not in ("", "+"):
        raise InputError(f"is {quoted(text)}, and a weight cannot be negative.")
    if power < -MAX_DIGITS or len(digits) + power > MAX_DIGITS:
        raise InputError(f"has more than {MAX_DIGITS} digits before or after its decimal mark.")
    return Fraction(int(digits) * 10 ** max(power, 0), 10 ** max(-power, 0))
