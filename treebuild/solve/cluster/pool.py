"""The build's side of a Dask cluster: reaching its scheduler, and its workers as they come and go.

A worker has one connection to the build, which the scheduler passes on. A Dask task for each
unit would cost the build several milliseconds, and so keep only a few dozen cores busy.
"""

import asyncio
import logging
import pickle
import queue
import time
import uuid
import warnings
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn, TypeVar

from treebuild.errors import InputError
from treebuild.solve.cluster import remote
from treebuild.solve.cluster.crew import OVERDUE_SECONDS, Crew, Member, failure_of
from treebuild.solve.resources import parse_size
from treebuild.solve.solver import Solver
from treebuild.solve.workers import POLL_SECONDS, ClusterError
from treebuild.text import Remark, printable, quoted

ANSWER_SECONDS = 5
_ROLL_CALL_SECONDS = 0.25
_SILENT_SECONDS = 60
_ALONE_SECONDS = 2
_CLOSE_SECONDS = 0.2

T = TypeVar("T")


@contextmanager
def connected(scheduler: object) -> Iterator[Any]:
    """A client for an address, or the caller's own client, which is left open."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "A cluster needs Dask. In treebuild's checkout, run: pip install '.[cluster]'"
        ) from None
    if isinstance(scheduler, Client):
        if scheduler.asynchronous or scheduler.status != "running":
            raise InputError("The Dask client must be running, and not asynchronous.")
        _check_cluster(scheduler)
        yield scheduler
    elif isinstance(scheduler, str) and scheduler.strip():
        with _quiet_dask(), _own_client(Client, scheduler.strip()) as client:
            _check_cluster(client)
            yield client
    else:
        raise InputError("The scheduler must be an address, such as tcp://host:8786, or a Client.")


def on_loop(client: Any, work: Coroutine[Any, Any, T]) -> Future[T]:
    """Start `work` on the client's event loop, where the client's methods can be awaited."""
    return asyncio.run_coroutine_threadsafe(work, client.loop.asyncio_loop)


async def check_worker(client: Any, address: str) -> bool:
    """Whether the worker answered. One with no treebuild, or another, is a ClusterError."""
    try:
        found = (await client.run(remote.offer_service, workers=[address]))[address]
    except OSError:
        return False
    except Exception as error:
        found = error
    if isinstance(found, Exception):
        has = f"has no treebuild that can serve a cluster ({remote.reason(found)})"
    else:
        _check_dask(f"The worker at {printable(address)}", found[1])
        if found[0] == remote.identity():
            return True
        has = f"has treebuild {printable(str(found[0]))}"
    raise ClusterError(
        f"The worker at {printable(address)} {has}, but this is treebuild {remote.identity()}. "
        "Install the same on every worker, and restart it."
    )


def _check_dask(whose: str, theirs: str) -> None:
    """Dask changes its messages between releases, and a mismatch hangs with no error."""
    ours = remote.dask_version()
    if theirs.split(".")[:2] != ours.split(".")[:2]:
        raise ClusterError(
            f"{whose} has Dask {printable(theirs)}, but this build has Dask {ours}. "
            "Install the same release on both."
        )


@contextmanager
def _own_client(kind: Any, address: str) -> Iterator[Any]:
    # Made in two steps, so that one that fails to start can be closed too.
    client = kind.__new__(kind)
    try:
        try:
            client.__init__(address, timeout=ANSWER_SECONDS, set_as_default=False, name="treebuild")
        except Exception as error:
            raise ClusterError(
                f"Cannot reach a Dask scheduler at {quoted(address, 200)}: {remote.reason(error)}."
            ) from None
        yield client
    finally:
        with suppress(Exception):
            client.close(timeout=_CLOSE_SECONDS)
        # Otherwise its destructor tries again as Python exits, waits, and prints a traceback.
        client.status = "closed"


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask logs a traceback for each broken connection, where the user is owed one sentence."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Mismatched versions")
            yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _check_cluster(client: Any) -> None:
    async def check() -> None:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                packages = (await client.scheduler.versions())["packages"]
                _check_dask("The scheduler", packages["distributed"])
                await client.run_on_scheduler(remote.offer_relay)
                addresses = await client.nthreads()
        except ClusterError:
            raise
        except Exception as error:
            raise ClusterError(
                "The Dask scheduler does not answer, or lacks this treebuild: "
                f"{remote.reason(error)}."
            ) from None
        # A worker that is slow to answer is checked again before it gets any work.
        with suppress(TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS):
                await asyncio.gather(*(check_worker(client, address) for address in addresses))

    on_loop(client, check()).result()


class Cluster(Crew):
    """The coroutines run on the client's event loop, and leave calls for the build's thread."""

    def __init__(
        self,
        client: Any,
        solver: Solver,
        memory: int | str | None,
        remark: Remark | None,
        patience: float = OVERDUE_SECONDS,
    ) -> None:
        """A worker that has not answered for `patience` seconds loses its units."""
        super().__init__(remark)
        self._patience = patience
        self._client, self._fingerprint = client, remote.fingerprint(solver)
        # A copy of a matrix has none of its cells.
        game = pickle.dumps((replace(solver.encoding.matrix), solver.encoding.weight_of))
        self._order = {"game": game, "memory": None if memory is None else parse_size(memory)}
        self._calls: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._tasks: set[asyncio.Task[Any]] = set()
        # Workers whose connection broke. The scheduler may list a dead one for minutes more.
        self._lost: set[str] = set()
        on_loop(client, self._guarded(self._watch))

    def listen(self) -> None:
        with suppress(queue.Empty):
            self._calls.get(timeout=POLL_SECONDS)()
        for _ in range(self._calls.qsize()):
            self._calls.get()()

    def stop(self) -> None:
        """A worker whose connection closes stops its units and frees its memory."""
        with suppress(Exception):
            on_loop(self._client, self._cancel()).result(_CLOSE_SECONDS)

    def _later(self, function: Callable[..., object], *arguments: object) -> None:
        self._calls.put(partial(function, *arguments))

    async def _watch(self) -> None:
        links: dict[str, asyncio.Task[None]] = {}
        seen, was_alone = time.monotonic(), False
        while True:
            threads = await self._roll_call()
            for address, link in list(links.items()):
                if link.done() or address not in threads:
                    links.pop(address).cancel()
                    self._lost.add(address)
            for address in threads.keys() - links.keys():
                link = asyncio.create_task(self._guarded(self._link, address, threads[address]))
                links[address] = link
            seen = time.monotonic() if threads.keys() - self._lost else seen
            if (alone := time.monotonic() - seen > _ALONE_SECONDS) != was_alone:
                waits = "The cluster has no workers. The search waits until one joins."
                goes_on = "A worker has joined, and the search goes on."
                self._later(self.remark, waits if alone else goes_on)
            was_alone = alone
            await asyncio.sleep(_ROLL_CALL_SECONDS)

    async def _roll_call(self) -> dict[str, int]:
        """Each worker's address, and its threads."""
        try:
            if self._client.status != "running":
                raise OSError("the connection closed")
            async with asyncio.timeout(_SILENT_SECONDS):
                return dict(await self._client.nthreads())
        except Exception as error:
            raise ClusterError(f"The Dask scheduler was lost: {remote.reason(error)}.") from None

    async def _link(self, address: str, threads: int) -> None:
        """Have the worker build its matrix, and then serve until its connection breaks."""
        from distributed.comm import connect

        client, token = self._client, uuid.uuid4().hex
        if not await check_worker(client, address):
            return
        self._lost.discard(address)
        with suppress(OSError):
            comm = await connect(client.scheduler.address, **client.connection_args)
            try:
                await comm.write({"op": remote.RELAY, "reply": False, "worker": address})
                await comm.write({"op": remote.SERVE, "reply": False, "token": token} | self._order)
                answer = await comm.read()
                if answer.get("fingerprint") != self._fingerprint:
                    raise failure_of(address, answer.get("error", "It built another matrix."))
                await self._exchange(comm, address, threads, token)
            finally:
                comm.abort()

    async def _exchange(self, comm: Any, address: str, threads: int, token: str) -> None:
        batches, loop = asyncio.Queue[bytes](), asyncio.get_running_loop()
        member = Member(
            address,
            threads,
            lambda batch: loop.call_soon_threadsafe(batches.put_nowait, batch),
            self._patience,
        )

        async def send() -> None:
            while True:
                await comm.write(await batches.get())

        async def receive() -> None:
            while True:
                self._later(self.receive, member, await comm.read())

        task = None
        with suppress(Exception):  # If the scheduler is lost, the next roll call says so.
            task = self._client.submit(
                remote.stay_busy, token, key=f"treebuild-{token}", workers=[address]
            )
        self._later(self.join, member)
        try:
            await remote.until_one_ends(send(), receive())
        finally:
            self._later(self.leave, member)
            if task is not None:
                task.release()

    async def _guarded(self, work: Callable[..., Coroutine[Any, Any, None]], *args: Any) -> None:
        task = asyncio.current_task()
        assert task
        self._tasks.add(task)
        try:
            await work(*args)
        except ClusterError as error:
            self._later(_raise, error)
        except Exception as error:
            self._later(_raise, ClusterError(f"The cluster failed: {remote.reason(error)}."))
        finally:
            self._tasks.discard(task)

    async def _cancel(self) -> None:
        """Again and again, since a cancellation that meets an answer can be swallowed."""
        await asyncio.sleep(0)
        while tasks := list(self._tasks):
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=_CLOSE_SECONDS / 4)


def _raise(error: Exception) -> NoReturn:
    raise error
