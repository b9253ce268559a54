"""Measure a load from .sql.gz files to the first answered `infer`: time, memory and disk.

    python benchmarks/generate_dumps.py FOLDER [--scale 0.1]
    python benchmarks/full_load.py FOLDER [--store DIR] [--keyword WORD] [--memory GB]

Memory is the resident size of the command and of every Java process of the store, added up five times a
second. Without --store, a temporary store is made, stopped and removed. Neo4j's memory is sized from the
machine's; with --memory, the commands are told that the machine has that much.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import polars as pl
import psutil
from timing import COMMAND, timed

import subdag_neo as sn
from subdag_neo.organising import compile_kernels

ON_A_MACHINE_WITH = """
import psutil
memory = psutil.virtual_memory()._replace(total={})
psutil.virtual_memory = lambda: memory
from subdag_neo.cli import main
main()
"""
STAGE_LINE = re.compile(r"(.+): ([\d.]+) s")


class Meter(threading.Thread):
    def __init__(self, store: Path) -> None:
        super().__init__(daemon=True)
        self.store = store
        self.memory: list[tuple[float, int]] = []  # when, bytes
        self.disk_peak = 0

    def run(self) -> None:
        while True:
            self.memory.append((time.monotonic(), sum(map(_resident, self._processes()))))
            self.disk_peak = max(self.disk_peak, size_of(self.store))
            time.sleep(0.2)

    def peak(self, since: float) -> int:
        return max((size for when, size in self.memory if when >= since), default=self.memory[-1][1])

    def _processes(self) -> set[psutil.Process]:
        """The server outlives the command that starts it, so it is found by its working folder."""
        working = (each for each in psutil.process_iter(["cwd"]) if each.info["cwd"])
        in_store = {each for each in working if Path(each.info["cwd"]).is_relative_to(self.store)}
        return in_store | set(psutil.Process().children(recursive=True))


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def size_of(folder: Path) -> int:
    total = 0
    with suppress(OSError):  # files come and go during a load
        for file in folder.rglob("*"):
            with suppress(OSError):
                total += file.stat().st_size
    return total


def run(command: list[str], arguments: list[str], meter: Meter) -> list[tuple[str, float, int]]:
    """Name, seconds and peak memory of each stage that the command reports, and then of the whole."""
    start, rows = time.monotonic(), []
    line = [*command, *arguments, "--store", str(meter.store)]
    with subprocess.Popen(line, stdout=sys.stderr, stderr=subprocess.PIPE, encoding="utf-8") as process:
        for note in process.stderr or ():
            print(note, end="", file=sys.stderr)
            if stage := STAGE_LINE.fullmatch(note.strip()):
                rows.append((stage[1], float(stage[2]), meter.peak(time.monotonic() - float(stage[2]))))
    if process.returncode:
        raise SystemExit(f"{arguments[0]} failed")
    return [*rows, (f"**`{arguments[0]}` in all**", time.monotonic() - start, meter.peak(start))]


def first_pages(dumps: Path, meter: Meter) -> list[tuple[str, float, int]]:
    """The next pages, as calls that share nothing but the server."""
    compile_kernels()
    for module in ("api.infer", "editing.regroup"):
        import_module(f"subdag_neo.{module}")
    rows, start = [], time.monotonic()
    for keyword, size, _ in pl.read_csv(dumps / "keywords.tsv", separator="\t").tail(5).iter_rows():
        with sn.Store(meter.store) as store:
            seconds = timed(sn.infer, keyword, store=store).seconds
        rows.append((f"Then a page of {size} articles, as a call", seconds, meter.peak(start)))
    return rows


def measure(dumps: Path, store: Path, keyword: str, memory_gb: float | None) -> None:
    command = (
        [sys.executable, "-c", ON_A_MACHINE_WITH.format(int(memory_gb * 2**30))] if memory_gb else [COMMAND]
    )
    meter = Meter(store.resolve())
    meter.start()
    start = time.monotonic()
    try:
        rows = run(command, ["load", str(dumps), "--replace"], meter) + run(
            command, ["infer", keyword], meter
        )
        rows.append(("**From the dumps to the first answer**", time.monotonic() - start, meter.peak(start)))
        rows += first_pages(dumps, meter)
    finally:
        subprocess.run([COMMAND, "stop", "--store", store], stdout=sys.stderr, check=False)
    print("| Stage | Time | Peak memory |\n|---|--:|--:|")
    for name, seconds, memory in rows:
        print(f"| {name} | {seconds:.2f} s | {memory / 1e9:.2f} GB |")
    print("\n| Disk | Size |\n|---|--:|")
    sizes = {
        "Dumps": size_of(dumps),
        "Store at its peak": meter.disk_peak,
        "Store at the end": size_of(store),
    }
    for name, size in sizes.items():
        print(f"| {name} | {size / 1e9:.2f} GB |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--store", type=Path, help="load into this store, replacing its graph, and keep it")
    parser.add_argument("--keyword", default="Mercury")
    parser.add_argument("--memory", type=float, metavar="GB")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.folder, options.store or Path(scratch, "store"), options.keyword, options.memory)
