"""The lines of a list that say something, without comments, bullets and numbering."""

import re

from treebuild.errors import InputError
from treebuild.inputs.entries import MAX_ENTRIES, Reading, check_count, sample

_COMMENT = re.compile(r"[#*%]|//|/\*|;+\s|--|<!--|[-=_+|: ]{3,}$")
_TRAILING_COMMENT = re.compile(r"\s(?:#|//)(?![A-Z/]{3,}[!?0]?$).*")
_LATER_CELLS = re.compile(r"[\t,;].*")
_MARKER = re.compile(r"\s*+(?:[-*+•]\s|#?\d{1,9}(?:[.):]|\s-))\s*(?=[^\W\d]|[\"'])")
_NEXT_ON_LINE = re.compile(r"(?<=\d)[,;] *+(?=[^\W\d])|(?<=[^\W\d]),? ++(?=\d{1,9}[.)] )")


class Lines:
    """`texts` holds what the lines say, and `numbers` where each stands in the file."""

    def __init__(self, text: str, reading: Reading) -> None:
        every = text.split("\n")
        self.numbers = [n for n, line in enumerate(every, 1) if line.strip(' \t,;"')]
        self.texts = [every[number - 1] for number in self.numbers]
        self.comments: list[str] = []
        if not all(map(reading.is_word, self.texts)):
            if len(self.texts) == 1 and not reading.alphabet:
                self._unfold(self.texts[0].strip())
            if "#" not in reading.alphabet and self.share(r"(.*\s)?#\d") > 1 / 2:
                # As in `Wordle #1: CRANE`, these number the puzzles and begin no comments.
                self.texts = [re.sub(r"#(?=\d)", "", line) for line in self.texts]
            self._drop_markers()
            self._drop_comments(reading)

    def share(self, pattern: str | re.Pattern[str]) -> float:
        """About what share of the lines begin with `pattern`."""
        some = [line[:200] for line in sample(self.texts) if not line.startswith("# ")]
        return sum(bool(re.match(pattern, line)) for line in some) / max(len(some), 1)

    def _unfold(self, line: str) -> None:
        """Give each entry of `crane 120, dough 45` or `1. crane 2. dough` a line of its own."""
        if line[-1:].isdecimal() or _MARKER.match(line):
            self.texts = _NEXT_ON_LINE.split(line, MAX_ENTRIES)
            check_count(len(self.texts))
            self.numbers *= len(self.texts)

    def _drop_markers(self) -> None:
        if self.share(_MARKER) > 1 / 2:
            self.texts = [
                x[found.end() :] if (found := _MARKER.match(x)) else x for x in self.texts
            ]

    def _drop_comments(self, reading: Reading) -> None:
        numbers, texts, closer = [], [], ""
        for number, line in zip(self.numbers, self.texts, strict=True):
            bare = line.strip()
            if closer or (_COMMENT.match(bare) and not reading.is_word(_LATER_CELLS.sub("", bare))):
                closer = closer or {"/*": "*/", "<!": "-->"}.get(bare[:2], "")
                closer = "" if closer in bare else closer
                self.comments.append(bare)
            elif bare:
                numbers.append(number)
                commented = ("#" in line or "//" in line) and '"' not in line
                texts.append(_TRAILING_COMMENT.sub("", line) if commented else line)
        if closer:
            raise InputError(f"a comment is never closed with {closer}.")
        self.numbers, self.texts = numbers, texts
