"""Derive the bundled dictionaries from SCOWL 2020.12.07, as Debian's package `scowl` has it."""

import argparse
import gzip
import re
import shutil
from pathlib import Path

LEVELS = {"common": 10, "easy": 50, "full": 80}
DESTINATION = Path(__file__).resolve().parent.parent / "treebuild" / "inputs" / "dictionaries"


def derive(scowl: Path, level: int) -> list[bytes]:
    """The English and American words up to `level` that hold only a to z, sorted."""
    files = [*scowl.glob("english-words.*"), *scowl.glob("american-words.*")]
    if not files:
        raise SystemExit(f"{scowl} holds no SCOWL lists. Install `scowl`, or pass --scowl.")
    words = {
        word
        for file in files
        if int(file.suffix[1:]) <= level
        for word in file.read_bytes().splitlines()
    }
    return sorted(word for word in words if re.fullmatch(rb"[a-z]+", word))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    parser.add_argument("--notice", type=Path, default=Path("/usr/share/doc/scowl/copyright"))
    paths = parser.parse_args()
    for name, level in LEVELS.items():
        words = derive(paths.scowl, level)
        packed = gzip.compress(b"\n".join(words) + b"\n", mtime=0)
        (DESTINATION / f"{name}.txt.gz").write_bytes(packed)
        print(f"{name}: {len(words):,} words")
    shutil.copyfile(paths.notice, DESTINATION / "NOTICE")


if __name__ == "__main__":
    main()
