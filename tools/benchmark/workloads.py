"""The named workloads: what to solve, the right answer, and the peer to run beside."""

import itertools
import random
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from tools.benchmark.process import BenchmarkError

SAMPLE_SEED = 1


@dataclass(frozen=True)
class Words:
    """A bundled dictionary or a file of the data folder; or its first words, or a sample.

    `codes-4x5` is every code of 4 pegs and 5 colours.
    With `zipf` they are shuffled, and each is weighted in inverse proportion to its place. With
    `heaviest` each has a random weight from 1 to that. Given `lines`, the source is only a name.
    """

    source: str
    first: int | None = None
    sample: int | None = None
    zipf: bool = False
    heaviest: int = 0
    lines: tuple[str, ...] = ()

    def read(self, data: Path | None) -> list[str]:
        if self.lines:
            return list(self.lines)
        if codes := re.fullmatch(r"codes-(\d)x(\d)", self.source):
            colors = "123456789"[: int(codes[2])]
            return list(map("".join, itertools.product(colors, repeat=int(codes[1]))))
        words = _bundled(self.source) if self.source in ("easy", "full") else self._file(data)
        if (self.first or 0) > len(words):
            raise BenchmarkError(f"{self.source} has only {len(words)} words.")
        if self.zipf:
            random.Random(SAMPLE_SEED).shuffle(words)
            return [f"{word},{1_000_000 // place}" for place, word in enumerate(words, 1)]
        if self.heaviest:
            chance = random.Random(SAMPLE_SEED)
            return [f"{word},{chance.randint(1, self.heaviest)}" for word in words[: self.first]]
        if self.sample:
            return random.Random(SAMPLE_SEED).sample(words, self.sample)
        return words[: self.first]

    def _file(self, data: Path | None) -> list[str]:
        for folder in (data, data / "words", data / "tables") if data else ():
            if (folder / self.source).is_file():
                return (folder / self.source).read_text(encoding="utf-8").splitlines()
        raise BenchmarkError(f"{self.source} is missing. Name its folder with --data.")


def _bundled(name: str) -> list[str]:
    from treebuild.games.load import load_game

    return list(load_game("jotto", words=name).secrets)


@dataclass(frozen=True)
class Workload:
    """One task. In `build` and `peer_arguments`, a key of `lists` stands for that list's file.

    `figure` is the key of build's JSON that holds the answer. A proof must equal `expected`;
    any other run must not exceed it. The figure `fits` is 1 if there is a tree and 0 if it is
    proven that there is none, and must always equal `expected`.
    """

    name: str
    build: str
    expected: int | None = None
    lists: Mapping[str, Words] = field(default_factory=dict)
    peer: str | None = None
    peer_arguments: str = ""
    stop: str = "--exact"
    figure: str = "total"
    threads: int = 1
    seconds_for_target: int = 0  # if set, `stop` is the total that the release has by then
    certifies: bool = False  # whether to time `certify` and `verify --proof` too

    @property
    def is_proof(self) -> bool:
        return self.stop == "--exact" or self.figure == "fits"


def jotto_prefix(size: int) -> Workload:
    """The commonest `size` words; the baseline is run only where it ends within minutes."""
    known = {50: 166, 100: 384, 150: 626, 200: 882, 250: 1147, 500: 2554, 600: 3153, 750: 4091}
    lists = {"SECRETS": Words("sgb-words.txt", first=size)}
    workload = Workload(f"jotto-{size}", "jotto --words SECRETS", known.get(size), lists)
    if size > 250:
        return replace(workload, build=f"{workload.build} --memory 4GB", threads=2)
    return replace(workload, peer="jotto", peer_arguments="SECRETS any 0")


def _growth(size: int) -> list[Workload]:
    lists = {"SECRETS": Words("full", sample=size)}
    return [
        Workload(f"growth-{size}-{label}", "jotto --words SECRETS", lists=lists, stop=stop)
        for label, stop in (("first", "--time 0"), ("5s", "--time 5"))
    ]


WORDLE = "wordle --words SECRETS --guesses GUESSES"
HARD = "--guess-rule hard --max-depth 6"
FULL_WORST = "jotto --words full --avoid none --minimize worst"
ORIGINAL = {
    "SECRETS": Words("wordle-secrets-2315.txt"),
    "GUESSES": Words("wordle-guesses-12972.txt"),
}
LISTS_OF_2022 = {
    "SECRETS": Words("wordle-secrets-2309.txt"),
    "GUESSES": Words("wordle-guesses-14855.txt"),
}

LISTS_OF_2023 = LISTS_OF_2022 | {"SECRETS": Words("wordle-secrets-3158.txt")}
NO_ANAGRAMS = {"SECRETS": Words("sgb-no-anagrams.txt", first=600)}
JOTTO = "jotto --words SECRETS"

BESIDE_PEERS = [
    Workload(
        "wordle-salet",
        f"{WORDLE} --max-depth 6 --opening salet",
        7920,
        ORIGINAL,
        "wordle",
        "-h SECRETS -a GUESSES -g 6 -w salet",
    ),
    Workload(
        "wordle-salet-hard",
        f"{WORDLE} {HARD} --opening salet",
        8122,
        ORIGINAL,
        "wordle",
        "-h SECRETS -a GUESSES -g 6 -H -w salet",
    ),
    Workload(
        "wordle-first-66",
        f"{WORDLE} --max-depth 6 --first-from FIRST",
        7920,
        {**ORIGINAL, "FIRST": Words("wordle-first-66.txt")},
        "wordle",
        "-h SECRETS -a GUESSES -g 6 -t FIRST",
    ),
    Workload("wordle-2309", f"{WORDLE} --memory 4GB", 7883, LISTS_OF_2022, "rust-wordle"),
    Workload("mastermind-4x7", "mastermind --colors 7", 11228, {}, "mmstrat", "-r p4c7r"),
    Workload("bulls-and-cows", "bulls-and-cows", 26274, {}, "mmstrat", "-r bc"),
    jotto_prefix(200),
    jotto_prefix(250),
    Workload("no-anagrams-600", JOTTO, 3180, NO_ANAGRAMS, "jotto-bits", "SECRETS"),
    Workload(
        "jotto-easy",
        "jotto --words SECRETS",
        30892,
        {"SECRETS": Words("easy")},
        "jotto",
        "SECRETS any 5",
        stop="--stop-at 30892 --time 600",
    ),
]

KEY = "key --table TABLE"
COSTED_KEY = f"{KEY} --cost-row cost --weighted --weight-column weight"


def _key(name: str, build: str, total: int | None) -> Workload:
    return Workload(name, build, total, {"TABLE": Words(f"{name}.csv")}, "key", "TABLE")


KEYS = [
    _key("faults-100", COSTED_KEY, 53437),
    _key("parts-100", f"{COSTED_KEY} --label-column label", 51902),
    _key("sort-7", KEY, 62416),
    _key("faults-150", COSTED_KEY, 49680),
    # STreeD takes no weights, and needs a depth. The header and the costs take two lines.
    Workload(
        "parts-40-within-6",
        f"{KEY} --cost-row cost --label-column label --ignore-column weight --max-depth 6",
        499,
        {"TABLE": Words("parts-100.csv", first=42)},
        "streed",
        "TABLE 6",
    ),
]


def _misses(
    name: str, game: str, within: int, misses: int, lists: Mapping[str, Words], family: str = ""
) -> Workload:
    """The baseline is run only where it is given its `family`."""
    build, peer = f"{game} --minimize misses --within {within}", "wins" if family else None
    return Workload(name, build, misses, lists, peer, f"{family} {within} SECRETS", figure="misses")


MISSES = [
    _misses("misses-4x5", "mastermind --colors 5", 4, 68, {"SECRETS": Words("codes-4x5")}, "pegs"),
    _misses("misses-jotto-300", JOTTO, 4, 189, jotto_prefix(300).lists, "jotto"),
    _misses("misses-4x6", "mastermind --max-depth 5", 4, 539, {}),
]

ALL_WORDS = ORIGINAL | {"SECRETS": ORIGINAL["GUESSES"]}
DEEP = f"{WORDLE} --memory 4GB"


def _fit(
    name: str, build: str, fits: int, peer: str, lists: Mapping[str, Words] = ALL_WORDS
) -> Workload:
    """It ends at the first tree within the cap."""
    peer, stop = f"-h SECRETS -a GUESSES -c 4 -d {peer}", "--exact --stop-at 1000000"
    return Workload(name, f"{DEEP} {build}", fits, lists, "wordle", peer, stop, "fits")


DEPTHS = [
    _fit("all-words-within-5", "--max-depth 5", 0, "-g 5"),
    _fit("all-words-prate", "--max-depth 6 --opening prate", 1, "-n 100 -w prate"),
    _fit("hard-adieu", f"{HARD} --opening adieu", 0, "-H -w adieu", LISTS_OF_2023),
    _fit("all-words-hard-within-6", HARD, 0, "-H"),
    Workload("all-words-worst", f"{DEEP} --minimize worst", 6, ALL_WORDS, figure="worst"),
    Workload(
        "all-words-hard-worst",
        f"{DEEP} --minimize worst --guess-rule hard",
        7,
        ALL_WORDS,
        figure="worst",
    ),
    Workload(
        "all-words-lants",
        f"{DEEP} --max-depth 6 --opening lants",
        52896,
        ALL_WORDS,
        stop="--stop-at 52896 --time 1800",
    ),
]

TWO_KINDS = Words(
    "two kinds",
    lines=("name,common", *(f"s{row},{'yes' if row < 120 else 'no'}" for row in range(200))),
)
COMMONEST_400 = Words("sgb-no-anagrams.txt", first=400)
# Small changes to a game, each after the plain game that it should not be much slower than.
VARIANTS = [
    Workload("variants-mastermind", "mastermind", 5625),
    Workload("table-120-80", "table --table TABLE", 10700, {"TABLE": TWO_KINDS}),
    Workload(
        "table-zoo", "table --table TABLE --ignore-column type", 669, {"TABLE": Words("zoo.csv")}
    ),
    Workload(
        "mastermind-no-1111",
        "mastermind --exclude-secrets LEFT_OUT",
        5620,
        {"LEFT_OUT": Words("one code", lines=("1111",))},
    ),
    Workload("no-anagrams-400", JOTTO, 1986, {"SECRETS": COMMONEST_400}),
    Workload(
        "no-anagrams-400-weighted",
        f"{JOTTO} --weighted",
        10511,
        {"SECRETS": replace(COMMONEST_400, heaviest=10)},
    ),
]

CERTIFY = [
    Workload("certify-wordle", WORDLE, 7920, ORIGINAL, certifies=True),
    Workload("certify-bulls", "bulls-and-cows", 26274, certifies=True),
    Workload("certify-jotto-500", JOTTO, 2554, jotto_prefix(500).lists, certifies=True),
]

GROUPS = {
    "certify": CERTIFY,
    "depths": DEPTHS,
    "variants": VARIANTS,
    "misses": MISSES,
    "keys": KEYS,
    "peers": BESIDE_PEERS,
    "proofs": [
        Workload("wordle-all", WORDLE, 7920, ORIGINAL, threads=2),
        Workload("wordle-all-hard", f"{WORDLE} {HARD}", 8122, ORIGINAL, threads=2),
        Workload("mastermind-4x8", "mastermind --colors 8", 20471, threads=2),
        Workload("wordle-3158", WORDLE, 11219, LISTS_OF_2023, threads=2),
        Workload("mastermind-4x9", "mastermind --colors 9", 34666, threads=2),
        jotto_prefix(300),
        _misses("misses-wordle-3", WORDLE, 3, 927, ORIGINAL),
        _misses("misses-bulls", "bulls-and-cows --max-depth 7", 6, 50, {}),
        Workload("jotto-600-1gb", f"{JOTTO} --memory 1GB", 3153, jotto_prefix(600).lists),
        Workload("jotto-worst", FULL_WORST, 13, figure="worst"),
        Workload("jotto-worst-1gb", f"{FULL_WORST} --memory 1GB", 13, figure="worst"),
    ],
    "races": [
        Workload(
            "jotto-easy-30700", "jotto --avoid none", 30700, stop="--stop-at 30700 --time 600"
        ),
        Workload(
            "jotto-easy-zipf",
            f"{JOTTO} --weighted",
            lists={"SECRETS": Words("easy", zipf=True)},
            seconds_for_target=30,
        ),
    ],
    "growth": [workload for size in (1000, 2000, 5000, 10000) for workload in _growth(size)],
    "quick": [
        Workload("mastermind-4x6", "mastermind", 5625, {}, "mmstrat", "-r p4c6r"),
        jotto_prefix(100),
    ],
}


def select(names: Iterable[str]) -> list[Workload]:
    """The workloads that these names of workloads and groups mean, each once."""
    chosen = {workload.name: workload for name in names for workload in _named(name)}
    return list(chosen.values())


def _named(name: str) -> list[Workload]:
    if name in GROUPS:
        return GROUPS[name]
    if prefix := re.fullmatch(r"jotto-([1-9][0-9]*)", name):
        return [jotto_prefix(int(prefix[1]))]
    for group in GROUPS.values():
        if found := [workload for workload in group if workload.name == name]:
            return found
    raise BenchmarkError(f"There is no workload {name!r}. See --list.")
