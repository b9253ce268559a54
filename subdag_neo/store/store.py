"""The database that a command works on: a local store, or a server of the user's own."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from urllib.parse import urlsplit

from subdag_loaders.common.advice import either
from subdag_loaders.common.settings import check_kind
from subdag_loaders.errors import NotFoundError, StoreError, UsageError
from subdag_neo.store.connection import Address, Connection, Rows, Transaction, UnreachableError
from subdag_neo.store.graph_info import GraphInfo, check_format
from subdag_neo.store.local import java, places
from subdag_neo.store.local.commands import command_for
from subdag_neo.store.local.folder import LocalStore
from subdag_neo.store.local.server import Endpoint
from subdag_neo.store.revisions import Revision

if TYPE_CHECKING:
    from subdag_neo.store.ancestry import Ancestry

T = TypeVar("T")


class EmptyStoreError(NotFoundError):
    """No graph is loaded."""


class Store:
    """A Neo4j database with one graph and its results. It connects, and starts a local server, on first use.

    With `folder` it is that local store, and with `uri` that server. With neither, it is the server of
    NEO4J_URI if that is set, else the local store of SUBDAG_NEO_STORE, else the default one.
    """

    def __init__(
        self,
        folder: str | Path | None = None,
        *,
        uri: str | None = None,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
    ) -> None:
        if not isinstance(folder, str | os.PathLike | None):
            raise UsageError(f"A store's folder must be a path, not {folder!r}.")
        if not all(isinstance(part, str | None) for part in (uri, username, password, database)):
            raise UsageError("A store's uri, username, password and database must be text.")
        self._connection: Connection | None = None
        self.ancestry: dict[Revision, Ancestry] = {}  # what closures have fetched, while that is the revision
        self.held: Revision | None = None  # set for a batch, which reads each category only once
        self._place: Address | LocalStore
        self.named_by_caller = bool(folder or uri)
        if uri := uri or (None if folder else os.environ.get("NEO4J_URI")):
            self._place = Address(
                uri,
                username or os.environ.get("NEO4J_USERNAME") or "neo4j",
                password or os.environ.get("NEO4J_PASSWORD"),
                database or os.environ.get("NEO4J_DATABASE") or None,
            )
        else:
            self._place = LocalStore(places.store_folder(folder))

    @classmethod
    def live(cls, wiki: str) -> Self:
        """The local store of a live wiki."""
        store = cls(places.folder_for("live", wiki))
        store._place = LocalStore(store.folder, wiki)
        return store

    @property
    def local(self) -> LocalStore | None:
        return self._place if isinstance(self._place, LocalStore) else None

    @property
    def folder(self) -> Path:
        """Where files that belong with this database are kept. It may not exist yet."""
        return self.local.folder if self.local else places.folder_for("servers", str(self._place))

    def command(self, command: str) -> str:
        """What to type to run `command` on this store: a command line or, for a Python caller, a call."""
        return self.local.command(command) if self.local else command_for(command, None)

    def graph(self) -> GraphInfo:
        """The graph that is loaded. While a local load builds the next one, that is still the old one."""
        if self.local and self.local.server() is None:
            with self.turn():  # a first load is worth the wait
                pass
        markers = self.markers()
        if markers and markers[0]["views_staged"]:
            from subdag_neo.store.views import apply_staged_views

            with self.turn():
                if (markers := self.markers()) and markers[0]["views_staged"]:  # or another has done it
                    apply_staged_views(self, self.checked(markers))
        return self.checked(markers)

    def markers(self) -> Rows:
        """The marker node, if there is one. A format that is not ours to read or change is refused."""
        markers = self.read("graph")
        for found in markers:
            check_format(found["format"], self)
        return markers

    def recorded_graph(self) -> GraphInfo:
        """The graph that is loaded, without starting a local server."""
        return (self.local and self.local.recorded_graph()) or self.graph()

    def graph_id(self) -> str:
        return self.recorded_graph().id

    def checked(self, markers: Rows) -> GraphInfo:
        """The graph that the marker node describes, if it is whole."""
        if not markers:
            raise self._empty()
        if not markers[0]["complete"]:
            raise StoreError(
                f"The graph in {self} is incomplete: a load is under way, or was interrupted. "
                "Wait for it, or run it again."
            )
        return GraphInfo.from_dict(json.loads(markers[0]["info"]))

    def read(self, query: str, /, **parameters: Any) -> Rows:
        """Run the file `cypher/QUERY.cypher`."""
        return self.transact(lambda transaction: transaction.rows(query, **parameters))

    def write(self, query: str, /, **parameters: Any) -> Rows:
        return self.transact(lambda transaction: transaction.rows(query, **parameters), writes=True)

    def transact(self, work: Callable[[Transaction], T], *, writes: bool = False) -> T:
        return self._connected(lambda connection: connection.transact(work, writes=writes), writes=writes)

    def revision(self) -> Revision:
        return self.held or self._connected(Connection.revision, writes=False)

    @contextmanager
    def keeping_ancestry(self) -> Iterator[None]:
        """Around one write that changes no category's titles or edges. Any other write still counts."""
        before = self.ancestry
        yield
        self.ancestry = {revision.next(): ancestry for revision, ancestry in before.items()}

    def _connected(self, use: Callable[[Connection], T], *, writes: bool) -> T:
        local = self.local
        if local is None:
            return use(self.connection())
        # A write must not land in a graph whose results a load has already copied.
        with local.server_lock() if writes and local.server() else nullcontext():
            used = self._connection
            try:
                used = self.connection()
                return use(used)
            except StoreError as error:
                if writes and java.is_disk_full(local.folder):
                    raise StoreError(f"{error}\nThe disk of {self} is full. Free some space.") from error
                replaced = used is not None and used.address.uri != getattr(local.running(), "uri", None)
                if not (replaced or isinstance(error, UnreachableError)):
                    raise
            if self._connection is used:  # its server was stopped, killed or replaced since we connected
                self.close()
            return use(self.connection())

    def turn(self) -> AbstractContextManager[None]:
        """Keep others from changing a local store's graph. They can still read it, and save results."""
        return self.local.lock() if self.local and self.folder.is_dir() else nullcontext()

    def connection(self) -> Connection:
        if connection := self._connection:
            return connection
        if isinstance(self._place, Address):
            connection = Connection(self._place, retry_seconds=30)
        elif endpoint := self._place.endpoint():
            connection = connect_locally(self._place, endpoint)
        else:
            raise self._empty()
        if sooner := self._connection:  # made by another thread meanwhile
            connection.close()
            return sooner
        self._connection = connection
        return connection

    def connect_if_running(self) -> bool:
        """Connect to a local server without starting it or waiting for a load."""
        if self.local and self.local.password() and (endpoint := self.local.running()):
            self._connection = self._connection or connect_locally(self.local, endpoint)
            return True
        return False

    def browser(self) -> str:
        """Where Neo4j Browser is. For a user's server this is the usual place, which we do not check."""
        if self.local and (endpoint := self.local.running()):
            return endpoint.browser
        uri = urlsplit(self.connection().address.uri)
        host = f"[{uri.hostname}]" if ":" in (uri.hostname or "") else uri.hostname
        return f"https://{host}:7473/browser/" if "+s" in uri.scheme else f"http://{host}:7474/browser/"

    def close(self) -> None:
        """Close the connection. A local server stays running."""
        connection, self._connection, self.ancestry = self._connection, None, {}
        if connection is not None:
            connection.close()

    def stop(self) -> bool:
        """Stop a local server, and return whether it was running."""
        self.close()
        return self.local is not None and self.local.stop()

    def _empty(self) -> EmptyStoreError:
        if self.local and self.local.wiki:
            making = either("fetch_live() and infer()", self.command("infer KEYWORD"))
            return EmptyStoreError(f"No page of {self.local.wiki} is made yet. Make one with: {making}")
        return EmptyStoreError(
            f"No graph is loaded in {self}. Load one with: {self.command('load simplewiki')}\n"
            f"A folder of tables or dumps works too, and `{either('load_demo()', 'subdag-neo demo')}` "
            "needs nothing."
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __str__(self) -> str:
        return str(self.folder if self.local else self._place)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_connection": None, "ancestry": {}}  # a worker process opens its own


def connect_locally(local: LocalStore, endpoint: Endpoint) -> Connection:
    source = f"{local.password_file}, or delete that file to get a new password"
    address = Address(endpoint.uri, "neo4j", local.password(), "neo4j", source)
    return Connection(address, retry_seconds=0)  # waiting is no use: a server that is gone must be started


@contextmanager
def opened(store: Store | None) -> Iterator[Store]:
    """The given store, or the default one for the length of the block."""
    if store is not None:
        check_kind(store, Store)
    with nullcontext(store) if store else Store() as chosen:
        yield chosen
