"""One Neo4j server on loopback, and the folder that it lives in."""

import json
import os
import shutil
import socket
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from subprocess import Popen

import psutil

from subdag_loaders.common.writing import write_json, writing_to
from subdag_loaders.errors import StoreError
from subdag_neo.store.browser import style_command
from subdag_neo.store.local import java
from subdag_neo.store.local.class_archive import sharing_flag
from subdag_neo.store.local.places import size_of

_MIB = 2**20
_ATTEMPTS = 3  # another program can take a port between our choice and the server's start
_MOST_WORKERS = 4  # that build an index; each holds batches in the heap
_PATIENCE = 900  # seconds; recovery after a crash takes a while in a large store


@dataclass(frozen=True)
class Endpoint:
    """Where a server was last seen to listen."""

    pid: int
    home: str
    bolt: int
    http: int

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt}"

    @property
    def browser(self) -> str:
        return f"http://127.0.0.1:{self.http}/browser/"


@dataclass(frozen=True)
class Server:
    home: Path

    def create(self, password_file: Path) -> None:
        """Make the folder of a new server. The password goes by file, since arguments are public."""
        self._configure(0, 0)
        arguments = ["dbms", "set-initial-password", f"@{password_file}"]
        self.run_admin(arguments, java.compiler_flags(0))

    def forget_logins(self) -> None:
        """Set the database of users aside, so that `create` can give a stopped server a new password."""
        data = self.home / "data"
        aside = Path(tempfile.mkdtemp(prefix="old-logins-", dir=self.home))
        for part in (data / "dbms", data / "transactions" / "system", data / "databases" / "system"):
            if part.exists():
                part.replace(aside / f"{part.parent.name}-{part.name}")

    def run_admin(
        self, arguments: Sequence[str], flags: Sequence[str], watch: java.Watch | None = None
    ) -> None:
        """Run neo4j-admin to its end."""
        output = self.home / f"{arguments[1]}.log"
        if java.run(["org.neo4j.cli.AdminTool", *arguments], [*flags, sharing_flag(output)], output, watch):
            raise StoreError(f"Neo4j's {arguments[1]} tool failed: {java.cause_in(output, self.home)}")

    def running(self) -> Endpoint | None:
        last = self._last_endpoint()
        here = last and last.home == str(self.home) and java.is_working_in(last.pid, self.home)
        return last if here else None

    def start(self) -> Endpoint:
        """Start it, on the ports that it had before if they are free, so that links to Browser last."""
        self.stop(gently=False)  # one that was never ready, or whose folder was moved under it
        last = self._last_endpoint()
        wanted = (last.bolt, last.http) if last else (0, 0)
        output = self.home / "server.log"
        for _ in range(_ATTEMPTS):
            bolt, http = _free_ports(wanted)
            process = self._launch(bolt, http, output)
            try:
                ready = _await_start(process, output)
            except BaseException:
                self.stop(gently=False)
                raise
            if ready:
                endpoint = Endpoint(process.pid, str(self.home), bolt, http)
                write_json(self.home / "endpoint.json", asdict(endpoint))
                process.returncode = 0  # it outlives us on purpose, so Popen need not warn
                return endpoint
            if b"already in use" not in output.read_bytes():
                break
            wanted = (0, 0)
        raise StoreError(f"Neo4j did not start: {java.cause_in(output, self.home)}\nIts log is {output}.")

    def stop(self, *, gently: bool = True) -> bool:
        """Returns whether anything was running."""
        processes = java.working_in(self.home)
        serving = self.running() if gently else None
        for process in processes:
            java.end([process], gently=serving is not None and process.pid == serving.pid)
        shutil.rmtree(self.home / "tmp", ignore_errors=True)
        return bool(processes)

    def _last_endpoint(self) -> Endpoint | None:
        with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
            last = json.loads((self.home / "endpoint.json").read_bytes())
            return Endpoint(int(last["pid"]), last["home"], int(last["bolt"]), int(last["http"]))
        return None

    def _configure(self, bolt: int, http: int) -> int:
        """Write the settings, and return the heap's size, which is Java's own business."""
        page_cache, heap = memory_for(size_of(self.home / "data"), psutil.virtual_memory().total)
        settings = files(__package__).joinpath("neo4j.conf").read_text(encoding="utf-8")
        workers = min(os.cpu_count() or 1, _MOST_WORKERS)
        settings = settings.format(
            bolt=bolt, http=http, page_cache=page_cache, workers=workers, style=style_command()[1:]
        )
        (self.home / "conf").mkdir(parents=True, exist_ok=True)
        with writing_to(self.home):
            (self.home / "conf" / "neo4j.conf").write_text(settings, encoding="utf-8")
        return heap

    def _launch(self, bolt: int, http: int, output: Path) -> Popen[bytes]:
        heap = self._configure(bolt, http)
        arguments = [f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}", "--console-mode"]
        flags = [f"-Xmx{heap // _MIB}m", "-Xmn256m", "-XX:+ExitOnOutOfMemoryError", sharing_flag(output)]
        flags += java.compiler_flags(size_of(self.home / "data" / "databases"))
        return java.start(["org.neo4j.server.CommunityEntryPoint", *arguments], flags, output)


def memory_for(store_bytes: int, machine_bytes: int) -> tuple[int, int]:
    """The most bytes of page cache and of heap: room for the store, within a modest part of the machine."""
    page_cache = min(store_bytes * 5 // 4 + 256 * _MIB, machine_bytes // 8)
    heap = min(2048 * _MIB + store_bytes // 20, machine_bytes // 4)
    return page_cache, max(heap, 512 * _MIB)


def _free_ports(wanted: tuple[int, int]) -> list[int]:
    with ExitStack() as stack:
        listeners = []
        for port in wanted:
            try:
                listener = socket.create_server(("127.0.0.1", port))
            except OSError:
                listener = socket.create_server(("127.0.0.1", 0))
            listeners.append(stack.enter_context(listener))
        return [listener.getsockname()[1] for listener in listeners]


def _await_start(process: Popen[bytes], output: Path) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while process.poll() is None:
        if b" Started." in output.read_bytes():
            return True
        if time.monotonic() > deadline:
            raise StoreError(f"Neo4j was not ready after {_PATIENCE} seconds. Its log is {output}.")
        time.sleep(0.02)
    return False
