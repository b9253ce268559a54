"""A driver to one Neo4j database, which runs the queries in `cypher/` and explains its failures."""

import asyncio
import re
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from subdag_loaders.common.advice import either
from subdag_loaders.errors import LimitError, StoreError, SubdagError
from subdag_neo.store.revisions import Revision, revision_of

T = TypeVar("T")
Rows = list[dict[str, Any]]

OLDEST = (5, 26)


class UnreachableError(StoreError):
    """The server does not answer."""


@dataclass(frozen=True)
class Address:
    """A database and how to log in to it."""

    uri: str
    username: str = "neo4j"
    password: str | None = field(default=None, repr=False)
    database: str | None = None
    password_source: str = "NEO4J_USERNAME and NEO4J_PASSWORD"

    def __post_init__(self) -> None:
        if "@" in self.uri:  # never echoed, since it may hold a password
            raise StoreError("Neo4j's address must hold no login. Give NEO4J_USERNAME and NEO4J_PASSWORD.")
        if not re.fullmatch(r"(bolt|neo4j)(\+s|\+ssc)?://(\[.+\]|[^:/]+)(:\d{1,5})?/?(\?.*)?", self.uri):
            raise StoreError(f"{self.uri} cannot be used. An address looks like neo4j://localhost:7687.")

    def __str__(self) -> str:
        return self.uri + (f" (database {self.database})" if self.database else "")


@cache
def query_text(name: str) -> str:
    return files("subdag_neo.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Transaction:
    """Runs queries by the name of their file. Data only ever travels as parameters."""

    inner: neo4j.ManagedTransaction

    def rows(self, query: str, /, **parameters: Any) -> Rows:
        result = self.inner.run(query_text(query), parameters)
        return [dict(zip(result.keys(), record, strict=True)) for record in result]

    def row(self, query: str, /, **parameters: Any) -> dict[str, Any]:
        (row,) = self.rows(query, **parameters)
        return row


class Connection:
    def __init__(self, address: Address, *, retry_seconds: float) -> None:
        self.address, self._thread = address, threading.local()
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=None if address.password is None else (address.username, address.password),
                connection_timeout=10,
                max_transaction_retry_time=retry_seconds,
                telemetry_disabled=True,
            )
            try:
                self.version = checked_version(self._driver.get_server_info().agent, address)
            except BaseException:
                self.close()
                raise

    def transact(self, work: Callable[[Transaction], T], *, writes: bool) -> T:
        """Run `work` in one managed transaction. It may be run again, so it must have no other effect.

        What `work` reads through this connection joins that transaction, which saves starting others.
        """
        if not writes and (outer := getattr(self._thread, "transaction", None)):
            return work(outer)

        def run(inner: neo4j.ManagedTransaction) -> T:
            outer, self._thread.transaction = getattr(self._thread, "transaction", None), Transaction(inner)
            try:
                return work(self._thread.transaction)
            finally:
                self._thread.transaction = outer

        with self._explained(), self._session() as session:
            return (session.execute_write if writes else session.execute_read)(run)

    def revision(self) -> Revision:
        with self._explained(), self._session() as session:
            session.execute_read(lambda inner: Transaction(inner).rows("graph"))
            return revision_of(session.last_bookmarks().raw_values)

    def change_schema(self, query: str) -> None:
        """Run a file of statements about indexes, which cannot share a transaction with data."""
        statements = [statement for statement in query_text(query).split(";") if statement.strip()]
        with self._explained(), self._session() as session:
            session.execute_write(lambda inner: [inner.run(text).consume() for text in statements])

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        with self._driver.session(
            database=self.address.database,
            bookmark_manager=self._driver.execute_query_bookmark_manager,  # a cluster shows us our own writes
            notifications_min_severity=neo4j.NotificationMinimumSeverity.OFF,
            fetch_size=-1,
        ) as session:
            try:
                yield session
            except (KeyboardInterrupt, SystemExit):
                # A message may be half sent or half read, so a polite rollback would fail or hang. Told of
                # a cancellation, the driver drops the socket, and the server rolls back.
                session.__exit__(asyncio.CancelledError, None, None)  # type: ignore[no-untyped-call]
                raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise _explanation(error, self.address) from error


def checked_version(agent: str, address: Address) -> str:
    version = agent.partition("/")[2]
    if tuple(int(number) for number in re.findall(r"\d+", version)[:2]) < OLDEST:
        raise StoreError(f"{address} runs Neo4j {version}, which is too old. It needs 5.26 or newer.")
    return version


def _explanation(error: Exception, address: Address) -> SubdagError:
    code = getattr(error, "code", None) or ""
    detail = " ".join(str(getattr(error, "message", None) or error).split())[:300]
    if code.endswith("AuthenticationRateLimit"):
        return StoreError(f"{address} blocks logins after wrong passwords. Try again in a few seconds.")
    if isinstance(error, exceptions.AuthError):
        return StoreError(f"{address} refused the login. Check {address.password_source}.")
    if code.endswith(("Forbidden", "ForbiddenOnReadOnlyDatabase", "WriteOnReadOnlyAccessDatabase")):
        unsaved = either("save=False", "--no-save")
        return StoreError(f"{address} does not let us write. To only read, pass {unsaved} to infer or batch.")
    if "Memory" in code:
        return LimitError(f"This needs more memory than Neo4j at {address} has for one query: {detail}")
    if code.endswith("DatabaseNotFound"):
        return StoreError(f"{address.uri} has no database {address.database}. Check NEO4J_DATABASE.")
    if isinstance(error, exceptions.ConfigurationError):
        return StoreError(f"{address} cannot be used: {detail}")
    if "SSLCertVerificationError" in "".join(traceback.format_exception(error)):
        return StoreError(
            f"The certificate of {address} is not trusted. Name its authority in SSL_CERT_FILE."
        )
    if isinstance(error, exceptions.ServiceUnavailable | exceptions.SessionExpired):
        return UnreachableError(f"Neo4j at {address} does not answer. Check that it runs. ({detail})")
    return StoreError(f"Neo4j at {address} failed: {detail}")
