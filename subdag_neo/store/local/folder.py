"""A store's folder on this computer.

store.json     names the graph in use; replacing this one file is what completes a load
password       for the user "neo4j"
graph-N/       a Neo4j home
replaced-N/    a store of its own, which holds a graph that a load replaced
store.lock     held through a load, and by whatever else must see no graph change
server.lock    held briefly: to start the server, to write to it, and to switch it for another

Reading takes neither lock. Whoever takes both takes store.lock first.
"""

import json
import logging
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from subdag_loaders.common import progress
from subdag_loaders.common.locks import if_free, locked
from subdag_loaders.common.writing import replacing, write_json
from subdag_loaders.errors import StoreError
from subdag_neo.store.graph_info import FORMAT, GraphInfo, check_format
from subdag_neo.store.local.class_archive import archive_in_background
from subdag_neo.store.local.commands import command_for
from subdag_neo.store.local.places import make_folder
from subdag_neo.store.local.server import Endpoint, Server

log = logging.getLogger(__name__)

_LOCK, _SERVER_LOCK = "store.lock", "server.lock"
_OURS = "subdag-neo"  # a file in each home that we made; no other folder is ever deleted or moved


@dataclass(frozen=True)
class LocalStore:
    folder: Path
    wiki: str | None = None  # the live wiki whose store this is

    def command(self, command: str) -> str:
        return command_for(command, self.folder, self.wiki)

    @property
    def password_file(self) -> Path:
        return self.folder / "password"

    def password(self) -> str | None:
        """None if it is lost, in which case the next start sets a new one."""
        with suppress(FileNotFoundError, UnicodeError):
            return self.password_file.read_text(encoding="utf-8-sig").strip() or None
        return None

    def server(self) -> Server | None:
        """The server of the graph in use, whether it runs or not."""
        state = self._state()
        return Server(self._home(state["number"])) if state["graph"] else None

    def running(self) -> Endpoint | None:
        server = self.server()
        return server.running() if server else None

    def recorded_graph(self) -> GraphInfo | None:
        """The graph as it was loaded, read without a server."""
        graph = self._state()["graph"]
        return GraphInfo.from_dict(graph) if graph else None

    def replaced(self) -> list[Path]:
        kept = [state.parent for state in self.folder.glob("replaced-*/store.json")]
        return sorted(kept, key=lambda folder: (len(folder.name), folder.name))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep the graph from being replaced."""
        make_folder(self.folder)
        with locked(self.folder / _LOCK, f"a load or another command on {self.folder} to finish"):
            yield

    def server_lock(self) -> AbstractContextManager[None]:
        """Keep the server in use from being started, written to or switched by others."""
        return locked(self.folder / _SERVER_LOCK, f"another command's turn on the server of {self.folder}")

    def endpoint(self) -> Endpoint | None:
        """The running server, which is started if need be; None if nothing is loaded."""
        if not self.folder.is_dir():
            return None
        self.tidy_if_idle()
        return self.started(announce=True)

    def started(self, *, announce: bool) -> Endpoint | None:
        """As `endpoint`, but it clears nothing away, so a load may call it."""
        if self.password() and (endpoint := self.running()):
            return endpoint
        make_folder(self.folder)
        with self.server_lock():
            server = self.server()
            if server is None:
                return None
            if not (self.password() and (endpoint := server.running())):
                endpoint = self._start(server)
                if announce:
                    self.announce(endpoint)
                    archive_in_background(server.home)  # if an earlier attempt was stopped
            return endpoint

    def stop(self) -> bool:
        """Returns whether the server was running. It stops even where store.json is damaged."""
        if not self.folder.is_dir():
            return False
        with self.lock(), self.server_lock():
            with suppress(StoreError):
                self.tidy()
            stopped = [Server(mark.parent).stop() for mark in self.folder.glob(f"graph-*/{_OURS}")]
            return any(stopped)

    @contextmanager
    def building(self) -> Iterator[Server]:
        """Yield the empty home of the next graph. It is discarded unless the block calls `switch`."""
        with self.lock():
            self.tidy()
            if not (self.folder / "store.json").exists():
                if self.password_file.exists():
                    raise StoreError(f"{self.password_file} is not ours. Use an empty folder as the store.")
                write_json(self.folder / "store.json", self._state())
            if self.password() is None and not self.started(announce=False):
                with replacing(self.password_file) as draft:
                    _write_secret(draft, secrets.token_hex(16))
            home = self._home(self._state()["number"] + 1)
            home.mkdir(mode=0o700, exist_ok=True)
            if any(home.iterdir()):
                raise StoreError(f"{home} is not ours, and is in the way. Move it, or use another store.")
            (home / _OURS).touch()
            try:
                yield Server(home)
            finally:
                self.tidy()

    def switch(self, graph: GraphInfo | None) -> None:
        """With the lock held: put the home that was built in use or, with None, no home at all."""
        with self.server_lock():
            state = self._state()
            if state["graph"] and self._home(state["number"]).is_dir():
                write_json(self._home(state["number"]) / "store.json", state)
            new = {"format": FORMAT, "number": state["number"] + 1, "graph": graph and asdict(graph)}
            write_json(self.folder / "store.json", new)
            self.tidy()

    def record(self, graph: GraphInfo) -> None:
        """Update what is known of the graph in use."""
        write_json(self.folder / "store.json", self._state() | {"graph": asdict(graph)})

    def announce(self, endpoint: Endpoint) -> None:
        log.info(
            "Neo4j runs at %s and stays running for later commands. To stop it: %s",
            endpoint.uri,
            self.command("stop"),
        )

    def tidy_if_idle(self) -> None:
        if (self.folder / "store.json").exists() and os.access(self.folder, os.W_OK):
            if_free(self.folder / _LOCK, lambda: if_free(self.folder / _SERVER_LOCK, self._tidy))

    def tidy(self) -> None:
        """With the lock held: set a replaced graph aside, and clear what a killed command left."""
        with self.server_lock():
            self._tidy()

    def _tidy(self) -> None:
        number = self._state()["number"]
        if (self._home(number - 1) / "store.json").exists():
            self._set_aside(number - 1)
        for place in (self.folder, self._home(number)):
            for draft in place.glob(".*.draft*"):
                draft.unlink()
        unfinished = self._home(number + 1)
        if (unfinished / _OURS).exists():
            Server(unfinished).stop(gently=False)
            for path in set(unfinished.iterdir()) - {unfinished / _OURS}:  # the mark goes last
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            shutil.rmtree(unfinished)

    def _set_aside(self, number: int) -> None:
        home, kept = self._home(number), self.folder / f"replaced-{number}"
        Server(home).stop()
        kept.mkdir(mode=0o700, exist_ok=True)
        if password := self.password():
            _write_secret(kept / "password", password)
        shutil.copyfile(home / "store.json", kept / "store.json")
        home.replace(kept / home.name)

    def _start(self, server: Server) -> Endpoint:
        databases, has_password = server.home / "data" / "databases", self.password() is not None
        # Without its graph Neo4j would make an empty one, and without its users take the password "neo4j".
        if not (databases / "neo4j").is_dir() or (has_password and not (databases / "system").is_dir()):
            raise StoreError(
                f"{server.home} has lost its data. Restore it, or give it up with: {self.command('unload')}"
            )
        with progress.stage("Starting Neo4j"):
            return server.start() if has_password else self._start_with_new_password(server)

    def _start_with_new_password(self, server: Server) -> Endpoint:
        """The file appears last, so after an interruption the next command starts over."""
        log.warning("The password in %s is gone, so a new one is put there.", self.password_file)
        server.stop()
        with replacing(self.password_file) as draft:
            _write_secret(draft, secrets.token_hex(16))
            server.forget_logins()
            server.create(draft)
            return server.start()

    def _home(self, number: int) -> Path:
        return self.folder / f"graph-{number}"

    def _state(self) -> dict[str, Any]:
        path = self.folder / "store.json"
        try:
            state: dict[str, Any] = json.loads(path.read_bytes())
            check_format(state["format"], self.folder)
            if not isinstance(state["number"], int):
                raise TypeError("number")
            if state["graph"] is not None:
                GraphInfo.from_dict(state["graph"])
        except FileNotFoundError:
            if any(self.folder.glob(f"graph-*/{_OURS}")):
                raise StoreError(f"{path} is missing. Restore it, or use another store.") from None
            return {"format": FORMAT, "number": 0, "graph": None}
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(
                f"{path} is damaged, or is not ours. Restore it, or use another store."
            ) from error
        return state


def _write_secret(path: Path, secret: str) -> None:
    path.touch(mode=0o600)
    path.write_text(secret + "\n", encoding="utf-8")
