"""Finding the list among the arrays and mappings of JSON or of a program."""

from dataclasses import replace

from treebuild.errors import InputError
from treebuild.inputs.columns import table_entries
from treebuild.inputs.entries import EVERY_COLUMN, Entries, Reading, sample
from treebuild.inputs.headings import is_word_heading
from treebuild.inputs.literals import Value, parse_literals
from treebuild.inputs.table import WIDEST, Table
from treebuild.text import quoted

MAX_NESTING = 32


def array_entries(text: str, reading: Reading) -> Entries:
    groups = [value for value in parse_literals(text, MAX_NESTING) if value.items]
    lists = _lists_in(Value("", 1, groups), reading, has_quotes=any(q in text for q in "\"'`"))
    named = [found for found in lists if found.key and found.key == reading.word_column]
    every = reading.word_column == EVERY_COLUMN
    if named or every:
        reading = replace(reading, word_column=None)
    if len(lists) != 1 and (every or reading.every_array or not lists):
        parts = [table_entries(_table([*found.items]), reading) for found in lists]
        return Entries(
            [word for part in parts for word in part.words],
            [weight for part in parts for weight in part.weights],
            [line for part in parts for line in part.lines],
            notes=[f"all of its {len(lists):,} lists are read"] * bool(lists),
            decimal_mark=".",
        )
    chosen = named or [found for found in lists if (found.key or "").lower() == "words"] or lists
    if len(chosen) > 1:
        names = " and ".join(quoted(found.key or f"line {found.line}") for found in chosen[:2])
        raise InputError(
            f"it holds more than one list, such as {names}. Name one with --word-column, "
            f"or take every word with --word-column {EVERY_COLUMN}."
        )
    entries = table_entries(_table([*chosen[0].items]), reading)
    if len(lists) > 1:
        entries.notes.append(
            f"of its {len(lists):,} lists, only {quoted(chosen[0].key or '')} is read"
        )
    return entries


def _lists_in(group: Value, reading: Reading, has_quotes: bool) -> list[Value]:
    """The groups, at or below this one, that hold words."""
    items = [*group.items]
    inner = [item for item in items if item.items != ()]
    if not inner or (len(inner) == len(items) and _are_records(inner, reading)):
        # Where words are quoted, a bare one is a name in the program.
        is_code = has_quotes and all(item.is_bare and item.key is None for item in items)
        has_words = any(reading.is_word(text) for row in _table(sample(items)).rows for text in row)
        return [group] if has_words and not is_code else []
    if 2 * len(inner) < len(items) > 4 and not any(item.key for item in items):
        raise InputError(f"line {inner[0].line}: a bracket stands among the words.")
    inner = [item for item in inner if item.key not in ("meta", "metadata", "info")]
    found = [each for item in inner for each in _lists_in(item, reading, has_quotes)]
    return [replace(each, key=each.key or group.key) for each in found]


def _are_records(groups: list[Value], reading: Reading) -> bool:
    """Whether these are the rows of one table, and not lists in their own right."""
    first, last = groups[0].items, groups[-1].items
    if len(groups) == 1:
        return any(is_word_heading(item.key or "") and reading.is_word(item.text) for item in first)
    if {item.key for item in first if item.key} & {item.key for item in last}:
        return True
    plain = not any(value.key for value in (*groups, *first)) and not any(x.items for x in first)
    alike = groups[0].text == groups[-1].text and len(first) == len(last) > 1
    return plain and alike and not all(reading.is_word(item.text) for item in last)


def _table(items: list[Value]) -> Table:
    """A row for each item. Its key, if it has one, is its first cell."""
    keys = (cell.key for item in sample(items) for cell in item.items if cell.key is not None)
    header = [*dict.fromkeys(keys)][:WIDEST]
    rows = [_cells(item, header) for item in items]
    if any(item.key is not None for item in items):
        rows = [[(item.key or "").strip(), *row] for item, row in zip(items, rows, strict=True)]
        header.insert(0, "" if any(map(is_word_heading, header)) else "word")
    # Rows that are plain arrays may begin with a header, as the rows of a sheet do.
    plain_rows = not header and any(item.items for item in items)
    return Table(rows, [item.line for item in items], ",", None if plain_rows else header)


def _cells(item: Value, header: list[str]) -> list[str]:
    if not header or not item.items:
        return [cell.text.strip() for cell in item.items or [item]]
    texts = {cell.key: cell.text.strip() for cell in item.items}
    return [texts.get(name, "") for name in header]
