"""What the benchmarks share: a timer, and the installed command."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

COMMAND = shutil.which("subdag-neo", path=Path(sys.executable).parent) or "subdag-neo"


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float  # of this process alone
    result: Any


def timed(work: Callable[..., Any], *arguments: Any, **settings: Any) -> Timing:
    start, cpu_start = time.perf_counter(), time.process_time()
    result = work(*arguments, **settings)
    return Timing(time.perf_counter() - start, time.process_time() - cpu_start, result)


def best_of(repeats: int, work: Callable[..., Any], *arguments: Any) -> Timing:
    """The quickest run, so that compiling and cold caches do not count."""
    return min((timed(work, *arguments) for _ in range(repeats)), key=lambda timing: timing.seconds)


def run_command(*arguments: object, cwd: Path | None = None) -> None:
    subprocess.run([COMMAND, *map(str, arguments)], cwd=cwd, check=True, capture_output=True)


@contextmanager
def serving(store: Path) -> Iterator[tuple[str, int]]:
    """The address and the process id of a `serve` that leaves no drafts behind."""
    command = [COMMAND, "serve", "--no-open", "--port", "0", "--store", str(store)]
    with TemporaryDirectory() as home:
        environment = os.environ | {"SUBDAG_NEO_HOME": home}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                yield server.stdout.readline().strip(), server.pid
            finally:
                server.terminate()
