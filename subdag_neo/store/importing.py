"""Filling a local store with Neo4j's bulk importer."""

import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import polars as pl

from subdag_loaders.common import progress
from subdag_loaders.common.edges import unique_edges
from subdag_loaders.common.waiting import POLL_SECONDS, result_of
from subdag_loaders.common.writing import writing_to
from subdag_loaders.errors import StoreError
from subdag_neo.cleaning.cleaner import CleanGraph
from subdag_neo.store import marker
from subdag_neo.store.columns import article_batches, category_batches, describe
from subdag_neo.store.connection import Connection
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.local.class_archive import archive_in_background
from subdag_neo.store.local.folder import LocalStore
from subdag_neo.store.local.importer import FOLDER, Input, run_importer, write_nodes, write_relationships
from subdag_neo.store.local.jars import neo4j_jars
from subdag_neo.store.local.server import Server
from subdag_neo.store.results import copy_results
from subdag_neo.store.store import connect_locally

_BATCH = 200_000
_INDEX_SHARES = {"subdag_terms": 0.72, "subdag_article": 0.22, "subdag_category": 0.06}  # of the time


def import_graph(local: LocalStore, read: Callable[[], CleanGraph]) -> GraphInfo:
    """Build a new database beside the old one, copy the saved results, and only then switch.

    The graph comes as a function, so that its memory is free again before Java needs it.
    """
    with local.building() as server:
        graph, inputs = _write_files(read(), server, local.password_file)
        if graph.counts["articles"]:  # a live wiki's store starts empty, which the importer refuses
            run_importer(server, inputs)
        shutil.rmtree(server.home / FOLDER)
        with progress.stage("Starting Neo4j"):
            endpoint = server.start()
        with closing(connect_locally(local, endpoint)) as new:
            _index(new, graph.counts["articles"])
            marker.begin(new, graph.id)
            marker.finish(new, graph, links_marked=False)
            with local.server_lock():  # until here, results may still be saved to the old graph
                _keep_results(local, new)
                local.switch(graph)
        local.announce(endpoint)
        archive_in_background(server.home)
    return graph


def _keep_results(local: LocalStore, new: Connection) -> None:
    try:
        if endpoint := local.started(announce=False):
            with closing(connect_locally(local, endpoint)) as old:
                copy_results(old, new)
    except StoreError as error:
        raise StoreError(
            f"The saved results could not be copied, so the old graph stays. {error}\n"
            f"To set a broken graph aside, with its results: {local.command('unload')}"
        ) from error


def _write_files(clean: CleanGraph, server: Server, password_file: Path) -> tuple[GraphInfo, list[Input]]:
    """Returns the report and the importer's files.

    A node's id is its row: the categories first, so that those of a closure lie close together.
    """
    info, graph, home = describe(clean), clean.graph, server.home
    (home / FOLDER).mkdir()
    neo4j_jars()  # in this thread, where Ctrl-C can end a first download
    first_article = len(graph.categories)

    def articles() -> Iterator[pl.DataFrame]:
        for batch in article_batches(graph, _BATCH):
            yield batch
            advance(len(batch))

    def write_memberships() -> Input:
        """By category, since a climb passes over all the relationships of each category that it meets."""
        members, homes = graph.memberships.T
        return write_relationships(home, "IN_CATEGORY", unique_edges(homes, members)[:, ::-1], first_article)

    with (
        writing_to(home / FOLDER),
        ThreadPoolExecutor(1) as aside,
        progress.stage("Preparing the import", len(graph.articles)) as advance,
    ):
        created = aside.submit(server.create, password_file)
        categories = aside.submit(write_nodes, home, "SubdagCategory", category_batches(graph, _BATCH), 0)
        links = [
            aside.submit(write_relationships, home, "SUBCATEGORY_OF", graph.subcategories, 0),
            aside.submit(write_relationships, home, "CUT_SUBCATEGORY_OF", clean.cut, 0),
            aside.submit(write_memberships),
        ]
        written = write_nodes(home, "SubdagArticle", articles(), first_article, packed=bool(graph.spool))
        result_of(created)
        inputs = [result_of(categories), written, *map(result_of, links)]
    return info, inputs


def _index(connection: Connection, articles: int) -> None:
    aside = ThreadPoolExecutor(1)
    created = aside.submit(marker.create_indexes, connection)
    aside.shutdown(wait=False)  # after Ctrl-C, the thread ends when the server does
    with progress.stage("Indexing titles", articles) as advance:
        reach = progress.by_share(advance, articles)
        while wait([created], POLL_SECONDS).not_done:
            if articles > _BATCH and wait([created], 1).not_done:  # asking would only delay a small graph
                rows = connection.transact(lambda t: t.rows("index_progress"), writes=False)
                reach(sum(_INDEX_SHARES.get(row["name"], 0) * row["percent"] / 100 for row in rows))
        created.result()
        reach(1)
