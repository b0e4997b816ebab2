"""Finding the entries in a list's text."""

from treebuild.games.lists.entries import Entries, Reading, check_count


def parse_text(text: str, reading: Reading) -> Entries:
    check_count(text.count("\n"))
    if not reading.weighted:
        return Entries(text.replace(",", " ").split())
    rows = [[*line.replace(",", " ").split(), ""] for line in text.splitlines() if line.strip()]
    return Entries([row[0] for row in rows], [row[1] for row in rows])
