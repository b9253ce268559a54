"""Showing progress: bars on a terminal, and plain lines in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from subdag_loaders.common.printing import printable
from subdag_loaders.common.progress import Advance, Unit, duration
from subdag_neo.cli.terminal import note

if TYPE_CHECKING:
    from rich.progress import Progress

_LINE_SECONDS = 15
_PACE_SECONDS = 5
_WORTH_A_LINE = 0.5  # seconds
_bars_lock = threading.Lock()


class _Tally:
    """How far a stage has come."""

    def __init__(self, total: int | None, unit: Unit) -> None:
        self.total, self.unit, self.done, self._started = total, unit, 0, time.monotonic()

    def advance(self, amount: int) -> None:
        self.done += amount

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def __str__(self) -> str:
        return how_far(self.done, self.total, self.unit, self.seconds)


def how_far(done: int, total: int | None, unit: Unit, seconds: float) -> str:
    """With the likely time that is left, once there is a pace to go by.

    >>> how_far(2 * 10**8, 10**9, "bytes", 30), how_far(5, 1000, "items", 1), how_far(5, None, "items", 30)
    ('200 of 1,000 MB, about 2 minutes left', '5 of 1,000', '5')
    >>> how_far(5, 1000, "items", 30)  # a slow start says little about the rest
    '5 of 1,000'
    """
    scale, suffix = (10**6, " MB") if unit == "bytes" else (1, "")
    if not total:
        return f"{done // scale:,}{suffix}" if done else ""
    amount = f"{done // scale:,} of {total // scale:,}{suffix}"
    if seconds < _PACE_SECONDS or not total / 100 < done < total:
        return amount
    return f"{amount}, about {duration(seconds * (total - done) / done)} left"


@contextmanager
def show_stage(name: str, total: int | None, unit: Unit) -> Iterator[Advance]:
    tally = _Tally(total, unit)
    with (_bar if sys.stderr.isatty() else _lines)(name, tally) as advance:
        yield advance
    if tally.seconds >= _WORTH_A_LINE:
        note(f"{name}: {tally.seconds:.1f} s")


@contextmanager
def _lines(name: str, tally: _Tally) -> Iterator[Advance]:
    """They come by the clock, so that a stage that cannot tell its progress still shows that it lives."""
    ended = threading.Event()

    def tell() -> None:
        while not ended.wait(_LINE_SECONDS):
            note(f"{name} ... {tally}".rstrip())

    threading.Thread(target=tell, daemon=True).start()
    try:
        yield tally.advance
    finally:
        ended.set()


@contextmanager
def _bar(name: str, tally: _Tally) -> Iterator[Advance]:
    def advance(amount: int) -> None:
        tally.advance(amount)
        bars.update(task, completed=tally.done)

    with _bars_lock:
        bars = _bars()
        task = bars.add_task(printable(name), total=tally.total, tally=tally)
        bars.start()
    try:
        yield advance
    finally:
        with _bars_lock:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()


@cache
def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[tally]}"),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
