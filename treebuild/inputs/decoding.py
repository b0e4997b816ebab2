"""The text of a file that a person saved: a list, a table or another solver's tree."""

import codecs
import gzip
import io
import math
import re
import zlib

from treebuild.errors import InputError
from treebuild.files import FilePath, input_name, read_input
from treebuild.text import Remark, byte_size, quoted

_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf", b"\xfd7zXZ")
# A list may have more accents than prose. Cyrillic or Greek, taken as Western, has little else.
_MOST_NOISE = 0.8
# Invisible marks, and the fences of Markdown around what was pasted.
_NO_CONTENT = re.compile(r"[\ufeff\u200b\u200e\u200f\u00ad\x1a]|```(?<![^\n]```).*")


def read_text(
    source: FilePath, limit: int, encoding: str | None = None, remark: Remark | None = None
) -> str:
    """The text of a file or of standard input, unpacked if it is gzip, with `\\n` for line ends.

    It is Unicode or else in `encoding`. If that is assumed to be Windows-1252, `remark` is told.
    """
    from charset_normalizer import from_bytes

    name, other = input_name(source), _codec(encoding or "cp1252")
    data = _unpacked(read_input(source, limit), name, limit)
    allowed = ["utf_8", "utf_16", "utf_32", other]
    found = from_bytes(data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    # The library ranks by likeness to prose, and so would take `ÓRGÃO` in UTF-8 for Windows-1252.
    texts = [match for match in found if "\0" not in str(match)]
    match = min(texts, key=lambda match: not match.encoding.startswith("utf"), default=None)
    assumed = match and match.encoding == "cp1252" and not encoding
    if match is None or (assumed and match.chaos > _MOST_NOISE):
        raise InputError(
            f"{name}: this is not text in {encoding or 'UTF-8'}. Save it as UTF-8, or name the "
            "encoding of a list, as in --encoding cp1251."
        )
    if remark and assumed:
        remark("taken as Windows-1252 (--encoding names another)")
    return _NO_CONTENT.sub("", str(match).replace("\r\n", "\n").replace("\r", "\n"))


def _codec(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"{quoted(encoding)} is not a text encoding that Python knows.") from None
    return codecs.lookup(encoding).name


def _unpacked(data: bytes, name: str, limit: int) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError(f"{name}: this gzip file is damaged or cut short.") from None
        if len(data) > limit:
            raise InputError(f"{name}: it unpacks to more than the limit of {byte_size(limit)}.")
    if data.startswith(_DOCUMENTS):
        raise InputError(f"{name} is an archive, workbook or document. Save it as text or CSV.")
    return data
