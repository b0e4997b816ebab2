"""Numbers as people write them, read with nothing rounded."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from treebuild.errors import InputError
from treebuild.text import quoted

Number = int | Fraction
# What a message calls the number at an index: `line 3: the weight of 'crane'`.
Subject = Callable[[int], str]

MAX_DIGITS = 100
DECIMAL_MARKS = {"point": ".", "comma": ","}

_GROUPING = "' \N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_NUMBER = {
    mark: re.compile(
        rf"(?P<sign>[-+\N{{MINUS SIGN}}]?)(?=[{mark}]?\d)"
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{2,3}})*[{other}{_GROUPING}]\d{{3}})"
        rf"(?:[{mark}](?P<places>\d*))?(?:[eE](?P<power>[-+]?\d{{1,9}}))?\s?(?P<percent>%?)"
    )
    for mark, other in (".,", ",.")
}
_WITH_UNIT = re.compile(r"([$€£¥]?) ?[-+]?\d[\d.,]*+( ?(?:[€°]?[^\W\d]{0,7}[²³]?))")


def is_number(text: str) -> bool:
    return bool(_NUMBER["."].fullmatch(text) or _NUMBER[","].fullmatch(text))


def without_unit(texts: list[str]) -> list[str]:
    """The numbers of `$5` and `$12`, or of `2 m` and `3 m`, if every text has the same unit."""
    if not (first := _WITH_UNIT.fullmatch(texts[0])):
        return texts
    before, after = first[1], first[2].lstrip()
    if not all(text.startswith(before) and text.endswith(after) for text in texts):
        return texts
    bare = [text.removeprefix(before).removesuffix(after).strip() for text in texts]
    return bare if (before or after) and all(map(is_number, bare)) else texts


def ends_with_sum(cells: list[str]) -> bool:
    """Whether the last cell is the sum of the others, under either decimal mark."""
    for mark in _NUMBER:
        with suppress(InputError):
            *parts, last = (Fraction(_value(text, mark)) for text in cells)
            if abs(sum(parts) - last) * 10**6 <= last:
                return True
    return False


def decimal_mark(texts: Sequence[str], subject: Subject, option: str | None, separator: str) -> str:
    """The mark of a whole column. The first number that only one mark fits decides."""
    if option:
        return DECIMAL_MARKS[option]
    if separator == "," and not any("," in text for text in texts):
        return "."
    doubtful = []
    for index, text in enumerate(texts):
        if "," in text or "." in text:
            marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(text)]
            if len(marks) == 1:
                return marks[0]
            if marks:
                doubtful.append(index)
    if not doubtful:
        return "."
    raise InputError(
        f"{subject(doubtful[0])} is {quoted(texts[doubtful[0]])}, which may be thousands or a "
        "decimal. Say which mark the decimals have: --decimal point or --decimal comma."
    )


def read_numbers(
    texts: Iterable[tuple[int, str]], subject: Subject, mark: str, *, signed: bool = False
) -> list[Number]:
    """The value of each text, which comes after its index."""
    numbers = []
    for index, text in texts:
        try:
            numbers.append(_value(text, mark))
            if not signed and numbers[-1] < 0:
                raise InputError(f"is {quoted(text)}, and cannot be negative.")
        except InputError as error:
            raise InputError(f"{subject(index)} {error}") from None
    return numbers


def scaled(weights: Sequence[Number]) -> tuple[tuple[int, ...], int]:
    """The weights as integers, and the least power of ten that makes them so."""
    scale = 1
    for weight in weights:
        while scale % weight.denominator:
            scale *= 10
    return tuple(weight.numerator * (scale // weight.denominator) for weight in weights), scale


def _value(text: str, mark: str) -> Number:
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
    if power < -MAX_DIGITS or len(digits) + power > MAX_DIGITS:
        raise InputError(f"has more than {MAX_DIGITS} digits before or after its decimal mark.")
    size = Fraction(int(digits) * 10 ** max(power, 0), 10 ** max(-power, 0))
    return size if match["sign"] in ("", "+") else -size
