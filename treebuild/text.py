"""Text on its way to a person."""


def printable(text: str) -> str:
    """`text` with every control or invisible character written as its escape, such as `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(text: str, longest: int = 40) -> str:
    """Someone else's text, made short and safe for a message."""
    shown = text if len(text) <= longest else text[:longest] + "..."
    return f"'{printable(shown)}'"


def counted(number: int, singular: str, plural: str = "") -> str:
    """A number with its noun: `1 word`, `2,315 words`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def byte_size(size: int) -> str:
    """A size in the units of `--memory`, where 1 KB is 1,024 bytes."""
    units = ["bytes", "KB", "MB", "GB", "TB", "PB", "EB"]
    power = min(max(size.bit_length() - 1, 0) // 10, len(units) - 1)
    amount = size / 1024**power
    return f"{amount:.{4 if amount >= 999.5 else 3}g} {units[power]}"
