"""Progress of long work. The library only announces it, to whoever watches the call that it is in.

Notes for the user go through `logging`, at level INFO or WARNING.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

Advance = Callable[[int], None]
Unit = Literal["bytes", "items"]
Display = Callable[[str, int | None, Unit], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@dataclass(frozen=True)
class Progress:
    """How far one stage of a call has come."""

    stage: str
    done: int
    total: int | None  # None where the stage cannot tell
    unit: Unit
    ended: bool  # well or not


def stage(name: str, total: int | None = None, unit: Unit = "items") -> AbstractContextManager[Advance]:
    """Announce a stage of work. In a thread of your own, run it through `contextvars.copy_context().run`."""
    display = _display.get()
    return display(name, total, unit) if display else nullcontext(lambda amount: None)


def by_share(advance: Advance, total: int) -> Callable[[float], None]:
    """For work that can only tell what share of it is done. The stage never goes back.

    >>> reach = by_share(print, 200)
    >>> for share in (0.5, 0.4, 1):
    ...     reach(share)
    100
    100
    """
    done = 0

    def reach(share: float) -> None:
        nonlocal done
        if (more := round(share * total) - done) > 0:
            done += more
            advance(more)

    return reach


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Hand `display` the stages of the calls in this block, and of no other thread or task."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def watch_progress(report: Callable[[Progress], object]) -> AbstractContextManager[None]:
    """Call `report` as each stage of the calls in this block starts, advances and ends.

    Other threads' and tasks' calls are not reported. Stages can run side by side, but reports come one
    at a time.

    >>> with watch_progress(lambda now: print(now.stage, now.done, now.ended)), stage("Sums", 2) as advance:
    ...     advance(2)
    Sums 0 False
    Sums 2 False
    Sums 2 True
    """
    one_at_a_time = threading.RLock()

    @contextmanager
    def display(name: str, total: int | None, unit: Unit) -> Iterator[Advance]:
        done = 0

        def advance(amount: int, ended: bool = False) -> None:
            nonlocal done
            with one_at_a_time:
                done += amount
                report(Progress(name, done, total, unit, ended))

        advance(0)
        try:
            yield advance
        finally:
            advance(0, ended=True)

    return shown_by(display)


def duration(seconds: float) -> str:
    """An estimate, as one would say it.

    >>> duration(8), duration(100), duration(20_000)
    ('10 seconds', '2 minutes', '6 hours')
    """
    if seconds < 90:
        return f"{max(round(seconds, -1), 10):.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 90 * 60 else f"{seconds / 3600:.0f} hours"
