"""Which worker has which unit. Units and reports travel in batches, by any transport.

Everything here runs on the build's own thread.
"""

import itertools
import pickle
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from operator import eq

from treebuild.errors import TreebuildError
from treebuild.search.units import Report, Unit
from treebuild.solve.workers import ClusterError, Workers
from treebuild.text import Remark, printable

OVERDUE_SECONDS = 10.0
_MOST_LOSSES = 10


@dataclass(eq=False)
class Member:
    """A worker process that has built the matrix. `send` takes a batch for it."""

    address: str
    threads: int
    send: Callable[[bytes], object]
    patience: float = OVERDUE_SECONDS
    overdue: bool = False
    in_hand: dict[int, float] = field(default_factory=dict)  # when each was sent, oldest first
    last_path: tuple[int, ...] = ()

    def claim_on(self, path: tuple[int, ...]) -> tuple[int, int]:
        """Idle threads come first, and then a memo that has seen positions near `path`."""
        same = [*map(eq, path, self.last_path), False]
        return -(len(self.in_hand) // self.threads), same.index(False)


@dataclass
class _Errand:
    unit: Unit
    report: Future[Report] = field(default_factory=Future)
    losses: int = 0


class Crew(Workers):
    """A transport gives `listen`, and from there calls `join`, `leave` and `receive`."""

    unit_work = 400_000_000

    def __init__(self, remark: Remark | None) -> None:
        self.remark = remark or (lambda text: None)
        self._members: list[Member] = []
        self._errands: dict[int, _Errand] = {}
        self._unsent: list[int] = []
        self._done: list[Future[Report]] = []
        self._numbers = itertools.count()

    @property
    def count(self) -> int:
        """Half as many again as there are threads, which hides the time that a hand-over takes."""
        return sum(member.threads + member.threads // 2 + 1 for member in self._answering())

    def submit(self, unit: Unit) -> Future[Report]:
        number = next(self._numbers)
        self._errands[number] = errand = _Errand(unit)
        self._unsent.append(number)
        return errand.report

    def wait(self, running: Collection[Future[Report]]) -> Collection[Future[Report]]:
        self._send()
        self.listen()
        self._take_back_overdue()
        done, self._done = self._done, []
        return done

    def listen(self) -> None:
        """Take what has come from the workers, waiting a moment if nothing has."""
        raise NotImplementedError

    def join(self, member: Member) -> None:
        self._members.append(member)

    def leave(self, member: Member) -> None:
        self._members.remove(member)
        for number in member.in_hand.keys() & self._errands.keys():
            self._errands[number].losses += 1
            if self._errands[number].losses == _MOST_LOSSES:
                raise ClusterError(
                    f"{_MOST_LOSSES} workers died, each on the same piece of the search. "
                    "See their logs: they may be short of memory."
                )
        self._unsent += member.in_hand

    def receive(self, member: Member, batch: bytes) -> None:
        """Of two reports on one unit, the first counts."""
        member.overdue = False
        for number, report in pickle.loads(batch):
            if isinstance(report, str):
                raise failure_of(member.address, report)
            member.in_hand.pop(number, None)
            if errand := self._errands.pop(number, None):
                errand.report.set_result(report)
                self._done.append(errand.report)

    def _answering(self) -> Iterator[Member]:
        return (member for member in self._members if not member.overdue)

    def _send(self) -> None:
        if not (members := list(self._answering())):
            return
        batches: dict[Member, list[tuple[int, Unit]]] = {}
        for number in filter(self._errands.__contains__, self._unsent):
            unit = self._errands[number].unit
            path = (*unit.position.path, *unit.guesses[:1])
            member = max(members, key=lambda member: member.claim_on(path))
            member.last_path, member.in_hand[number] = path, time.monotonic()
            batches.setdefault(member, []).append((number, unit))
        self._unsent.clear()
        for member, batch in batches.items():
            member.send(pickle.dumps(batch))

    def _take_back_overdue(self) -> None:
        """The worker gets no more until it answers. One that is only slow gains patience."""
        now = time.monotonic()
        for member in self._members:
            if member.in_hand and now - next(iter(member.in_hand.values())) > member.patience:
                self.remark(
                    f"The worker at {printable(member.address)} has not answered for "
                    f"{member.patience:g} s. Its work goes to the first worker that does."
                )
                self._unsent += member.in_hand
                member.in_hand, member.overdue, member.patience = {}, True, 2 * member.patience


def failure_of(address: str, why: str) -> TreebuildError:
    return ClusterError(f"The worker at {printable(address)} failed. {why}")
