"""The one node that records a graph's format and state, and that every writer locks first."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from subdag_loaders.errors import StoreError
from subdag_neo.store.connection import Connection, Rows, Transaction
from subdag_neo.store.graph_info import FORMAT, GraphInfo
from subdag_neo.store.store import Store

T = TypeVar("T")


def create_indexes(connection: Connection) -> None:
    connection.change_schema("create_title_index")  # first, since it fills while the others are made
    connection.change_schema("create_indexes")
    connection.transact(lambda transaction: transaction.rows("await_indexes"), writes=True)


def begin(connection: Connection, graph_id: str) -> None:
    """From here to `finish` the graph counts as incomplete, and any other load's writes are refused."""
    connection.transact(lambda t: t.rows("begin_load", id=graph_id, format=FORMAT), writes=True)


def finish(connection: Connection, graph: GraphInfo, *, links_marked: bool) -> None:
    run(connection, graph.id, "finish_load", info=json.dumps(asdict(graph)), links_marked=links_marked)


def write(database: Store | Connection, graph_id: str, work: Callable[[Transaction], T]) -> T:
    """Run `work` after other writers, if the graph is still the one that it was meant for."""

    def locked(transaction: Transaction) -> T:
        check_unchanged(transaction.rows("lock_graph"), graph_id)
        return work(transaction)

    return database.transact(locked, writes=True)


def run(database: Store | Connection, graph_id: str, query: str, /, **parameters: Any) -> Rows:
    return write(database, graph_id, lambda transaction: transaction.rows(query, **parameters))


def check_unchanged(markers: Rows, graph_id: str) -> None:
    if [marker["id"] for marker in markers] != [graph_id]:
        raise StoreError("Another command replaced the graph while this one ran. Try again.")
