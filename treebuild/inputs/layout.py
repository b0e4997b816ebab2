"""Finding the entries in a list's text: a literal, a Hunspell file, running words or a table."""

import re
from collections import Counter
from contextlib import suppress

from treebuild.errors import InputError
from treebuild.inputs.arrays import array_entries
from treebuild.inputs.columns import table_entries
from treebuild.inputs.entries import (
    EVERY_COLUMN,
    MAX_ENTRIES,
    Entries,
    Reading,
    check_cells,
    check_count,
    sample,
)
from treebuild.inputs.headings import is_weight_heading, is_word_heading
from treebuild.inputs.lines import Lines
from treebuild.inputs.literals import is_literal
from treebuild.inputs.sheets import NAMED_SEPARATOR, Row, csv_rows
from treebuild.inputs.table import Table
from treebuild.inputs.words import normalize

# In order of preference. A space stands for any run of blanks.
_SEPARATORS = "\t;|,:= "
_BETWEEN_WORDS = ",;|、\N{FULLWIDTH COMMA}"
_AFTER_STEM = r"(?:/\S|\s[a-z]{2}:\S)"
_STRING_OF_WORDS = re.compile(r"""[\w ]{1,80}= *+["'`]++([^"'`]++)["'`]++(?:\.split.*+)?;?\s*+""")


def parse_text(text: str, reading: Reading) -> Entries:
    """The entries of a list in any of the layouts that docs/word-lists.md describes."""
    if re.match(r"\s*<(?!!--)[?!\w]", text) and "<" not in reading.alphabet:
        raise InputError("this is HTML or XML. Save the words as text or CSV.")
    if is_literal(text) and not (reading.alphabet and reading.is_word(text.split(None, 1)[0])):
        return array_entries(text, reading)
    if words := _STRING_OF_WORDS.fullmatch(text):
        text = words[1]
    named = NAMED_SEPARATOR.match(text)
    lines = Lines(text[named.end() :] if named else text, reading)
    if not reading.alphabet and _is_hunspell(lines):
        stems = [[re.split(rf"{_AFTER_STEM}|\t", line)[0].strip()] for line in lines.texts]
        entries = table_entries(Table(stems, lines.numbers), reading)
        entries.notes.append("Hunspell's affix flags are not expanded")
    elif (first := _start_of_running_words(lines, reading)) is not None:
        entries = _every_word(lines, first, reading)
    else:
        separator = named[1] if named else _separator(sample(lines.texts), reading)
        entries = table_entries(_table(lines, separator), reading)
    entries.skipped += lines.comments
    return entries


def parse_csv(text: str, reading: Reading) -> Entries:
    """The entries of text that is known to be a header and rows, parted by commas."""
    header, *rows = (row for _, row in csv_rows(text.splitlines(), ","))
    check_count(len(rows))
    return table_entries(Table(rows, [*range(1, len(rows) + 1)], ",", header), reading)


def _is_hunspell(lines: Lines) -> bool:
    """Whether stems with flags or fields, as in `walk/DG po:verb`, follow a count or are common."""
    share = lines.share(rf"[^\W\d][^\s/,;]*+{_AFTER_STEM}")
    return share > 1 / 3 or (share > 0 and lines.texts[0].strip().isdecimal())


def _tokens(text: str, reading: Reading, most: int) -> list[str]:
    marks = "".join(mark for mark in _BETWEEN_WORDS if mark not in reading.alphabet)
    return [_unquoted(token) for token in re.split(rf"[\s{marks}]+", text, maxsplit=most) if token]


def _every_word(lines: Lines, first: int, reading: Reading) -> Entries:
    text = "\n".join(lines.texts[first:])
    # Where commas part the entries, a phrase such as `ice cream` is one entry.
    if 2 * sum(map(text.count, ",;|")) >= text.count(" ") > 0 and not reading.alphabet:
        cells = re.split(r"[\n\t,;|]+", text, maxsplit=MAX_ENTRIES)
    else:
        cells = _tokens(text, reading, MAX_ENTRIES)
    check_count(len(cells))
    words = [word for cell in cells if (word := _unquoted(cell))]
    several = 1 < len(lines.texts) - first < len(words)
    notes = ["every word of a line counts (--word-column takes one column)"] * several
    return Entries(words, skipped=lines.texts[:first], notes=notes)


def _start_of_running_words(lines: Lines, reading: Reading) -> int | None:
    """In a list with many words to a line, the index of the first line after any title."""
    if reading.word_column == EVERY_COLUMN:
        return 0
    rows = [_tokens(line[:20_000], reading, 1000) for line in lines.texts[:200]]
    has_columns = reading.weighted or (reading.word_column is not None and reading.insists)
    if not rows or has_columns or _has_heading(rows):
        return None
    words = [normalize(token[:200]) for row in rows for token in row if reading.is_word(token)]
    *above, last = rows
    # The last line is the whole list if it stands alone, or dwarfs a few lines of title.
    dwarfs_them = len(above) < 5 and len(last) > max(2 * sum(map(len, above)), 8)
    is_list = len(last) > 1 and 3 * sum(map(reading.is_word, last)) > 2 * len(last)
    if is_list and (not above or (dwarfs_them and len(set(map(len, words))) > 1)):
        return len(above)
    if reading.alphabet and len({len(token) for row in rows for token in row}) == 1:
        return 0
    if sorted(map(len, rows))[len(rows) // 2] < 2 or not words:
        return None
    wrapped = lines.texts[0].rstrip().endswith(",") and not lines.texts[-1].rstrip().endswith(",")
    if len(words) == sum(map(len, rows)) and (wrapped or words == sorted(words)):
        return 0
    return _start_of_grid(rows, words)


def _start_of_grid(rows: list[Row], words: list[str]) -> int | None:
    """Where rows of different words of one length begin. Labels and definitions are not so."""
    length, count = Counter(map(len, words)).most_common(1)[0]
    if 4 * count <= 3 * sum(map(len, rows)) or 10 * len(set(words)) < 8 * len(words):
        return None
    alike = [sum(len(normalize(token)) == length for token in row) for row in rows]
    start = next((i for i, row in enumerate(rows) if 4 * alike[i] >= 3 * len(row)), 0)
    # A row that is as wide as the rest is a row of a table, and no title.
    return None if start and len(rows[start - 1]) == len(rows[start]) else start


def _has_heading(rows: list[Row]) -> bool:
    """Whether the first row names a column of words, and is not itself a row of such words."""
    first = rows[0]
    if len(rows) == 1:
        return bool(len(first) == 2 and is_word_heading(first[0]) and is_weight_heading(first[1]))
    unlike = not set(map(len, first)) <= set(map(len, rows[1]))
    return unlike and len(first) == len(rows[1]) and any(map(is_word_heading, first))


def _separator(lines: list[str], reading: Reading) -> str:
    """The separator that best sets a column of words apart; empty for one word to a line."""
    bare = [line.strip(" ")[:2000] for line in lines]
    marks = [mark for mark in _SEPARATORS if mark not in reading.alphabet]
    parted = {mark: [_cells(line, mark) for line in bare if mark in line] for mark in marks}
    usual = [mark for mark in marks if 2 * len(parted[mark]) > len(bare)]
    # A tab is never part of an entry. Where weights are wanted, most lines may lack theirs.
    usual = usual or [mark for mark in (marks if reading.weighted else "\t") if parted[mark]]

    def words_set_apart(mark: str) -> int:
        at = [i for row in parted[mark] for i, cell in enumerate(row) if reading.is_word(cell)]
        return max(Counter(at).values(), default=0)

    best = max(map(words_set_apart, usual), default=0)
    # A title or two may suit another separator better.
    return next((mark for mark in usual if 4 * words_set_apart(mark) >= 3 * best > 0), "")


def _table(lines: Lines, separator: str) -> Table:
    if not separator:
        return Table([[_unquoted(line)] for line in lines.texts], lines.numbers)
    check_cells(sum(line.count(separator) for line in lines.texts))
    if separator != " ":
        with suppress(InputError):  # Not CSV after all, so its quotes are plain text.
            row_at = dict(csv_rows(lines.texts, separator))
            rows = [list(map(_unquoted, row)) for row in row_at.values()]
            return Table(rows, [lines.numbers[at - 1] for at in row_at], separator)
    return Table([_cells(line, separator) for line in lines.texts], lines.numbers, separator)


def _cells(line: str, separator: str) -> Row:
    return [_unquoted(cell) for cell in line.split(None if separator == " " else separator)]


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] in "\"'“\u2018" and cell[-1] in "\"'”\u2019":
        return cell[1:-1].strip()
    return cell
