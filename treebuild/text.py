"""Text on its way to a person."""

from collections.abc import Callable, Sequence

# Takes a line that is meant for stderr.
Remark = Callable[[str], None]

# These are part of the spelling of Persian and Indic words, and of emoji.
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
_LONGEST_AMOUNT = 15


def log_remark(text: str) -> None:
    """What becomes of a remark in Python: a warning of the logger `treebuild`.

    Until a program sets up logging, Python prints it on stderr.
    """
    import logging  # late, as the command line never logs

    logging.getLogger("treebuild").warning("%s", text)


def printable(text: str) -> str:
    """`text` with every control or invisible character written as its escape, such as `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def quoted(text: str, longest: int = 40) -> str:
    """Someone else's text, made short and safe for a message."""
    shown = text if len(text) <= longest else text[:longest] + "..."
    return f"'{printable(shown)}'"


def counted(number: int, singular: str, plural: str = "") -> str:
    """A number with its noun: `1 word`, `2,315 words`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def in_a_row(items: Sequence[str], word: str = "and", most: int | None = None) -> str:
    """Such as `a, b and c`. Those after the first `most` are counted: `a, b and 7 more`."""
    shown = list(items[:most])
    if others := len(items) - len(shown):
        shown.append(f"{others:,} more")
    return f"{', '.join(shown[:-1])} {word} {shown[-1]}" if shown[1:] else shown[0]


def amount(total: float) -> str:
    """A total or a bound. A fraction that does not end is cut, since rounding up is not proven."""
    text = f"{total:,}"
    whole, _, fraction = text.partition(".")
    is_endless = len(text) > _LONGEST_AMOUNT and bool(fraction) and total >= 1 and "e" not in text
    return f"{whole}.{fraction[:4]}" if is_endless else text


def byte_size(size: int) -> str:
    """A size in the units of `--memory`, where 1 KB is 1,024 bytes."""
    units = ["bytes", "KB", "MB", "GB", "TB", "PB", "EB"]
    power = min(max(size.bit_length() - 1, 0) // 10, len(units) - 1)
    amount = size / 1024**power
    return f"{amount:.{4 if amount >= 999.5 else 3}g} {units[power]}"


def gap_share(total: float, bound: float) -> str:
    """The share of `total` that is above `bound`. A gap is never shown as none."""
    share = (total - bound) / total
    return f"{share:.2%}" if share >= 0.0001 else "under 0.01%"


def percent(chance: float) -> str:
    """Only a certainty is shown as 100%, and only an impossibility as 0%."""
    shown = f"{chance:.1%}".replace(".0%", "%")
    if chance in (0, 1):
        return shown
    return {"100%": "over 99.9%", "0%": "under 0.1%"}.get(shown, shown)


def table_lines(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """`sides` has a `<` for each column of text, and a `>` for each column of figures."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [table_line(row, widths, sides) for row in rows]


def table_line(row: Sequence[str], widths: Sequence[int], sides: str) -> str:
    cells = zip(row, widths, sides, strict=True)
    return "  ".join(c.ljust(w) if side == "<" else c.rjust(w) for c, w, side in cells).rstrip()
