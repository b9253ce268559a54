"""The processes that make a batch's pages. They only read from Neo4j."""

import gc
import logging
import os
import signal
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic

import loky
import psutil

from subdag_loaders.common import advice
from subdag_loaders.common.blas import one_blas_thread
from subdag_loaders.common.waiting import as_finished, result_of
from subdag_loaders.errors import MissingExtraError, StoreError, SubdagError
from subdag_neo.api.batching.requests import Asked, Failure, Made
from subdag_neo.store import Store
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.revisions import Revision
from subdag_neo.store.store import EmptyStoreError

log = logging.getLogger(__name__)

_stores: dict[str, Store] = {}  # by graph: a worker keeps its connection from task to task


@dataclass(frozen=True)
class PageMaker(Generic[Asked, Made]):
    """All that a worker needs to know of a batch."""

    store: Store
    graph: GraphInfo
    make: Callable[[Store, GraphInfo, Asked], Made]
    on_command_line: bool = field(default_factory=lambda: advice.on_command_line)
    revision: Revision = field(default_factory=lambda: Revision(uuid.uuid4()))  # whatever it saves meanwhile

    def __call__(self, pages: Sequence[Asked | Failure]) -> list[Made | Failure]:
        advice.on_command_line = self.on_command_line  # failures are worded for the batch's caller
        with one_blas_thread():  # set once, and not at each step of each page
            return [page if isinstance(page, Failure) else self._outcome(page) for page in pages]

    def _outcome(self, request: Asked) -> Made | Failure:
        store = _stores.setdefault(self.graph.id + str(self.store), copy(self.store))
        store.held = self.revision
        try:
            return store.transact(lambda _: self.make(store, self.graph, request))  # one for all its reads
        except (StoreError, EmptyStoreError, MissingExtraError):
            raise  # no other page would fare better
        except Exception as error:
            return Failure(request.page, str(error) if isinstance(error, SubdagError) else repr(error))


@dataclass
class Workers:
    count: int
    start: Callable[[], Executor]  # at first, and again after a worker's death
    death: type[Exception]  # what the task of a dead worker raises

    def run(
        self, make: PageMaker[Asked, Made], tasks: Iterable[Sequence[Asked | Failure]]
    ) -> Iterator[list[Made | Failure]]:
        """In order. Only a few tasks for each worker are under way at a time, which bounds the memory."""
        executor, waiting = self.start(), deque(tasks)
        under_way: deque[Future[list[Made | Failure]]] = deque()  # those of the first waiting tasks
        while waiting:
            try:
                for task in islice(waiting, len(under_way), 3 * self.count + 1):
                    under_way.append(executor.submit(make, task))
                outcomes = result_of(under_way[0])
            except self.death:
                failed = {future for future in as_finished(under_way) if future.exception()}
                while under_way:
                    task, future = waiting.popleft(), under_way.popleft()
                    yield from self._one_by_one(make, task) if future in failed else [future.result()]
                executor = self.start()
            else:
                waiting.popleft()
                under_way.popleft()
                yield outcomes

    def _one_by_one(
        self, make: PageMaker[Asked, Made], task: Sequence[Asked | Failure]
    ) -> Iterator[list[Made | Failure]]:
        """With nothing else under way, a death shows which page is to blame."""
        for page in task:
            executor = self.start()
            try:
                yield result_of(executor.submit(make, [page]))
            except self.death:
                yield [Failure(page.page, "It killed its worker, perhaps for lack of memory.")]


@contextmanager
def local_workers(count: int | None) -> Iterator[Workers]:
    count = count or loky.cpu_count()
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    pools: list[Executor] = []

    def start() -> Executor:
        if not (pools and _answers(pools[-1])):
            pool = loky.ProcessPoolExecutor(
                count, initializer=_set_up, initargs=(os.getpid(),), env=one_thread
            )
            stack.callback(pool.shutdown, kill_workers=True)
            if not _answers(pool):
                raise SubdagError("The workers die as they start, perhaps for lack of memory. Try fewer.")
            pools.append(pool)
        return pools[-1]

    with ExitStack() as stack:
        yield Workers(count, start, BrokenExecutor)


def _answers(pool: Executor) -> bool:
    try:
        return result_of(pool.submit(bool, True))
    except BrokenExecutor:
        return False


@contextmanager
def dask_workers(scheduler: str) -> Iterator[Workers]:
    """Dask runs a dead worker's tasks again on another, and gives up on a task after a few deaths."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise MissingExtraError(advice.setting("scheduler"), "dask") from error
    try:
        client = Client(scheduler, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise SubdagError(f"No Dask scheduler answers at {scheduler}. Check its address.") from error

    def start() -> Executor:
        """Dask does not bring back a worker that is killed while it starts, so one must answer first."""
        if not client.nthreads():
            log.info("Waiting for a worker to join the Dask cluster at %s.", scheduler)
        executor: Executor = client.get_executor(pure=False)
        result_of(executor.submit(bool, True))
        return executor

    with client:
        try:
            yield Workers(max(sum(client.nthreads().values()), 2), start, KilledWorker)
        except CancelledError as error:
            raise SubdagError(f"The Dask cluster failed: {error!r}. Run this again to resume.") from error


def _set_up(parent_id: int) -> None:
    gc.set_threshold(100_000)  # a page's objects are freed as it ends, and scanning the caches is no use
    _end_with(parent_id)


def _end_with(parent_id: int) -> None:
    """A worker would otherwise wait for ever when its command is killed. Ctrl-C is the command's business."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        try:
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
