"""Waiting for other threads and processes. On Windows, Ctrl-C can end only a wait that polls."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.2
_AHEAD = 3


def as_finished(futures: Iterable[Future[T]]) -> Iterator[Future[T]]:
    pending = set(futures)
    while pending:
        finished, pending = wait(pending, POLL_SECONDS, FIRST_COMPLETED)
        yield from finished


def result_of(future: Future[T]) -> T:
    while not future.done():
        wait([future], POLL_SECONDS)
    return future.result()


def made_ahead(items: Generator[T, None, None]) -> Generator[T, None, None]:
    """The same items, none of which is None. Another thread makes the next few while one is in use.

    >>> list(made_ahead(number * 2 for number in range(5)))
    [0, 2, 4, 6, 8]
    """
    context = copy_context()  # so that its stages are shown

    def make() -> T | None:
        return context.run(lambda: next(items, None))

    with closing(items), ThreadPoolExecutor(1) as maker:
        coming = deque(maker.submit(make) for _ in range(_AHEAD))
        while (item := result_of(coming.popleft())) is not None:
            coming.append(maker.submit(make))
            yield item
