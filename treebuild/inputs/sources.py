"""From a file, standard input or a data frame to text. A workbook or a frame becomes CSV."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from treebuild.errors import InputError, located
from treebuild.files import FilePath, input_name, read_input
from treebuild.text import byte_size, quoted

WordList = FilePath | Iterable[str] | Mapping[str, object]

BUNDLED = ("common", "easy", "full")

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u00ad\x1a\0"


@dataclass
class Document:
    """Text with `\\n` for line ends, and what its source tells of its rows.

    `separator` is empty unless it is known. `notes` holds what the user should hear.
    """

    text: str
    notes: list[str] = field(default_factory=list)
    separator: str = ""
    has_header: bool = False


def is_bundled(source: WordList | None) -> bool:
    return isinstance(source, str) and source in BUNDLED


def is_document(source: object) -> bool:
    """Whether `source` is a path, or a DataFrame or Series of pandas."""
    return isinstance(source, str | os.PathLike) or hasattr(source, "to_csv")


def name_of(source: WordList) -> str:
    """What messages call a list."""
    if not isinstance(source, str | os.PathLike):
        return "The word list"
    return f"The {source} dictionary" if is_bundled(source) else input_name(source)


def bundled_words(name: str, shortest: int, longest: int) -> list[str]:
    """The words of a bundled dictionary that have these lengths, sorted."""
    import gzip

    packed = (Path(__file__).parent / "dictionaries" / f"{name}.txt.gz").read_bytes()
    text = "\n" + gzip.decompress(packed).decode("ascii")
    return re.findall(rf"\n(.{{{shortest},{longest}}})(?=\n)", text)


def read_document(
    source: Any,
    limit: int,
    encoding: str | None = None,
    sheet: str | None = None,
    *,
    insists: bool = True,
    joint: str = "|",
) -> Document:
    """The text of `source`, of at most `limit` bytes. `joint` joins a cell that holds a list.

    Unless the reader `insists`, `encoding` and `sheet` were given for another file, and are used
    only if this one is not Unicode, or has such a sheet.
    """
    if not isinstance(source, str | os.PathLike):
        return Document(_csv(_frame_rows(source), joint), separator=",", has_header=True)
    data = read_input(source, limit)
    with located(input_name(source)):
        data = _unpacked(data, limit) if data.startswith(b"\x1f\x8b") else data
        if data.startswith(_WORKBOOKS):
            return _workbook(data, limit, sheet, insists)
        if sheet is not None and insists:
            raise InputError("this is no workbook, so it has no --sheet.")
        return _decoded(data, encoding, insists)


def _unpacked(data: bytes, limit: int) -> bytes:
    import gzip
    import zlib

    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError("this gzip file is damaged or cut short.") from None
    if len(data) > limit:
        raise InputError(f"it unpacks to more than the limit of {byte_size(limit)}.")
    return data


def _decoded(data: bytes, encoding: str | None, insists: bool) -> Document:
    import chardet

    codec = named = encoding and _codec(encoding)
    if not (named and insists):
        found = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
        codec = found and _codec(found)
        codec = codec if not named or str(codec).startswith("utf") else named
    if not codec or data.startswith(b"{\\rtf"):
        raise InputError("this is not text. Save it as text or CSV, or name its --encoding.")
    try:
        text = data.decode(codec)
    except UnicodeError:
        raise InputError(f"this is not text in {codec}. Name its --encoding.") from None
    how = "" if named else " (--encoding names another)"
    notes = [] if text.isascii() or codec.startswith("utf") else [f"read as {codec}{how}"]
    return Document(_content(text.replace("\r\n", "\n").replace("\r", "\n")), notes)


def _content(text: str) -> str:
    """`text` without Markdown's fences, a terminal's colours and invisible marks."""
    # A pattern that begins with fixed text is found many times faster than a choice of several.
    text = re.sub(r"```(?<![^\n]```).*", "", text)
    text = re.sub(r"\x1b\[[0-9;]*m", "", text)
    for mark in _INVISIBLE:
        text = text.replace(mark, "")
    return text


def _codec(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"{quoted(encoding)} is not a text encoding that Python knows.") from None
    return codecs.lookup(encoding).name


def _workbook(data: bytes, limit: int, wanted: str | None, insists: bool) -> Document:
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    try:
        book = load_workbook(io.BytesIO(data))
        named = [name for name in book.sheet_names if name.lower() == str(wanted).lower()]
        if wanted is not None and insists and not named:
            names = ", ".join(map(quoted, book.sheet_names[:10]))
            raise InputError(f"it has no sheet {quoted(str(wanted))}. Its sheets are {names}.")
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in named or shown)
        sheet = next((sheet for sheet in sheets if sheet.end), None)
        if sheet is None or sheet.end is None:
            raise InputError("its sheet is empty.")
        if 2 * (sheet.end[0] + 1) * (sheet.end[1] + 1) > limit:
            raise InputError(f"as CSV, it is larger than the limit of {byte_size(limit)}.")
        rows = sheet.to_python(skip_empty_area=False)
    except CalamineError:
        raise InputError("this is no workbook that can be opened. Save it as CSV.") from None
    chose = len(shown) > 1 and not named
    notes = [f"sheet {quoted(sheet.name)} of {len(shown)} (--sheet names another)"] * chose
    return Document(_content(_csv(rows, "")), notes, ",")


def _frame_rows(frame: Any) -> list[list[object]]:
    """The header and the rows. An index that does more than count them is the first column."""
    frame = frame.to_frame() if frame.ndim == 1 else frame
    if frame.index.dtype.kind not in "iu" or frame.index.name is not None:
        frame = frame.reset_index(allow_duplicates=True)
    return [[*frame.columns], *frame.astype(object).where(frame.notna(), "").to_numpy().tolist()]


def _csv(rows: Iterable[Iterable[object]], joint: str) -> str:
    import csv

    def text(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return f"{value:.15g}"  # What a spreadsheet shows: 2, and 0.3 for 0.1 + 0.2.
        if isinstance(value, str) or not isinstance(value, Iterable):
            return " ".join(str(value).split())
        return joint.join(map(text, value))

    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(text, row) for row in rows)
    return out.getvalue()
