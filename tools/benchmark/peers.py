"""The other solvers: how each is called, and where it prints its answer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from tools.benchmark.process import BenchmarkError, Finished


@dataclass(frozen=True)
class Peer:
    """`fixed_paths` says where a solver that takes no options looks for each list."""

    title: str
    total_pattern: str
    nodes_pattern: str | None = None
    arguments: str = ""
    fixed_paths: Mapping[str, str] = field(default_factory=dict)
    address_space: int | None = None

    def total(self, output: str) -> int:
        if found := re.search(self.total_pattern, output, re.MULTILINE):
            return int(found[1])
        raise BenchmarkError(f"{self.title} printed no total.")

    def nodes(self, output: str) -> int | None:
        found = self.nodes_pattern and re.search(self.nodes_pattern, output, re.MULTILINE)
        return int(found[1]) if found else None

    def met_a_limit(self, finished: Finished) -> bool:
        """Whether the time limit or the memory cap stopped it, as opposed to a fault."""
        filled = self.address_space is not None and "memory allocation of" in finished.stderr
        return finished.timed_out or filled


PEERS = {
    "wordle": Peer(
        "alex1770/wordle", r"^Best first guess score <?= (\d+)$", r"^Nodes used = (\d+)$"
    ),
    "mmstrat": Peer("mastermind-strategy", r"^(\d+):\d+:\d+$", arguments="-S -q -s optimal"),
    "rust-wordle": Peer(
        "nkoppel/OptimalWordleSolver",
        r"^(\d+)\n\Z",
        fixed_paths={"SECRETS": "words/solution_words_2.txt", "GUESSES": "words/guess_words_2.txt"},
        address_space=19 << 30,
    ),
    "key": Peer("the baseline for keys", r"^total (\d+),", r" nodes (\d+)$"),
    "streed": Peer("a program that gives pystreed a table and a depth", r"^total (\d+),"),
    "wins": Peer("the baseline for misses", r", misses (\d+)$"),
    "jotto": Peer("the Jotto baseline", r"^width \d+ total (\d+) "),
    "jotto-bits": Peer("the Jotto baseline on bit sets", r"^total (\d+),", r" (\d+) scans"),
}
# The total that alex1770/wordle prints where no tree fits.
NO_TREE = 1_000_000_000
# Another treebuild's command, which runs every workload as this one does.
RELEASE = "release"
