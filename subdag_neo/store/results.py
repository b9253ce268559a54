"""Saving results, and reading them again."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from math import fsum
from typing import Any

from subdag_loaders.common import progress
from subdag_loaders.errors import NotFoundError
from subdag_loaders.mediawiki.titles import page_name
from subdag_neo.matching.words import words
from subdag_neo.result import Entry, Result
from subdag_neo.store import marker
from subdag_neo.store.connection import Connection, Transaction
from subdag_neo.store.graph_info import FORMAT, GraphInfo, check_format
from subdag_neo.store.removal import remove_links, remove_nodes
from subdag_neo.store.store import Store

MOST_DRAWN = 1_000  # entries that get a node; Browser draws no more, and the result's JSON holds them all
_FEWEST_DRAWN = 10  # of a heading
_MOST_MARGINALS = 100  # that Browser can list for a result
_COPY_BATCH = 100
_EARLIER_GRAPH = "earlier"  # in place of the id of a replaced graph, where that is not known


@dataclass(frozen=True)
class SavedResult:
    page: str
    articles: int
    headings: int
    saved: str  # the time, in UTC
    graph_replaced: bool = False  # it was made from a graph that a load has replaced since


def save_result(store: Store, result: Result, graph_id: str | None = None) -> None:
    """Replace the page's result, and the categories' marginals and chosen edges, in one transaction."""
    graph_id = graph_id or store.graph().id
    row = _row(result, graph_id)
    with store.keeping_ancestry():
        marker.write(store, graph_id, lambda transaction: _save(transaction, result, row))


def rehearse_saving(store: Store, result: Result, graph_id: str) -> None:
    """Run the queries of `save_result`, and roll them back."""

    class RehearsedError(Exception):
        pass

    def work(transaction: Transaction) -> None:
        _save(transaction, result, _row(result, graph_id))
        raise RehearsedError

    with suppress(RehearsedError):
        marker.write(store, graph_id, work)


def _save(transaction: Transaction, result: Result, row: dict[str, Any]) -> None:
    _replace(transaction, [row])
    _tie_to_graph(transaction, result)


def bring_forward(store: Store, page: str) -> None:
    """Tie a saved result to the graph again, which a load, or another page, may have changed since."""
    (result,) = read_results(store, [page])
    marker.write(store, store.graph().id, lambda transaction: _tie_to_graph(transaction, result))


def _tie_to_graph(transaction: Transaction, result: Result) -> None:
    """Link its nodes to what they stand for, and give the categories its marginals."""
    tree, real = result.tree(), {heading.category for heading in result.headings if heading.is_category}

    def real_above(parent: str) -> list[str]:
        return [parent] if parent in real else [key for key in tree.path(parent) if key in real][-1:]

    parents = {
        heading.category: [key for parent in heading.parents for key in real_above(parent)]
        for heading in result.headings
        if heading.is_category
    }
    on_graph = {} if result.graph_replaced else result.marginals
    transaction.rows("write_marginals", page=result.page, marginals=on_graph, parents=parents)

    weights = {heading.category: fsum(e.weight for e in heading.articles) for heading in result.headings}
    for key in reversed(list(tree)):
        weights[key] += fsum(weights[child] for child in tree.children[key])
    marginals = result.marginals or {h.category: h.marginal for h in result.headings if h.is_category}
    top = sorted(marginals, key=marginals.__getitem__, reverse=True)[:_MOST_MARGINALS]
    transaction.rows(
        "link_result",
        page=result.page,
        real=list(real),
        weights=weights,
        paths={entry.title: entry.path for entry in _drawn(result)},
        categories=top,
        marginals=[marginals[title] for title in top],
    )


def _drawn(result: Result) -> list[Entry]:
    """The heaviest entries, and the first few of each heading, so that none expands to nothing."""
    heaviest = sorted(result.entries, key=lambda entry: -entry.weight)[:MOST_DRAWN]
    return heaviest + [entry for h in result.headings[:MOST_DRAWN] for entry in h.articles[:_FEWEST_DRAWN]]


def save_results(store: Store, results: Sequence[Result], graph_id: str) -> None:
    """Replace several pages' results at once, leaving the categories alone."""
    latest = [_row(result, graph_id) for result in {result.page: result for result in results}.values()]
    marker.write(store, graph_id, lambda transaction: _replace(transaction, latest))


def _row(result: Result, graph_id: str) -> dict[str, Any]:
    """A result as `create_results.cypher` takes it."""
    entries = result.entries
    drawn = {entry.title for entry in _drawn(result)}

    def nodes(section: list[Entry]) -> list[dict[str, Any]]:
        return [
            {"title": e.name or e.title, "article": e.title, "weight": e.weight, "path": e.path}
            for e in section
            if e.title in drawn
        ]

    position = {heading.category: index for index, heading in enumerate(result.headings)}
    return {
        "properties": {
            "title": result.page,
            "format": FORMAT,
            "json": json.dumps(
                result.to_dict(lean=len(entries) > MOST_DRAWN), separators=(",", ":"), check_circular=False
            ),
            "saved": datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
            "graph": _EARLIER_GRAPH if result.graph_replaced else graph_id,
            "articles": len(entries),
            "headings": len(result.headings),
        },
        "headings": [
            {
                "properties": {"title": h.label, "category": h.category, "marginal": h.marginal},
                "parents": [position[parent] for parent in h.parents],
                "entries": nodes(h.articles),
            }
            for h in result.headings
        ],
        "other": nodes(result.other),
    }


def list_results(store: Store) -> list[SavedResult]:
    graph = store.graph()
    return [
        SavedResult(row["page"], row["articles"], row["headings"], row["saved"], _is_older(row, graph))
        for row in store.read("list_results")
    ]


def _is_older(saved: dict[str, Any], graph: GraphInfo) -> bool:
    """Whether a result is from an earlier graph. One that names no graph can be told only by its time."""
    return bool(saved["graph"] != graph.id if saved["graph"] else saved["saved"] < graph.loaded)


def saved_page(store: Store, page: str) -> str:
    """The name under which `page` was saved, forgiving case, accents and "(disambiguation)"."""
    store.graph()
    if store.read("read_results", pages=[page]):
        return page
    wanted = words(page_name(page))
    alike = [saved.page for saved in list_results(store) if words(saved.page) == wanted]
    if len(alike) != 1:
        raise NotFoundError(f'No result is saved for "{page}". To list them: {store.command("results list")}')
    return alike[0]


def read_results(store: Store, pages: Sequence[str]) -> list[Result]:
    graph = store.graph()
    found = [row["properties"] for row in store.read("read_results", pages=list(pages))]
    return [replace(_parsed(saved), graph_replaced=_is_older(saved, graph)) for saved in found]


def delete_result(store: Store, page: str) -> None:
    def work(transaction: Transaction) -> None:
        _delete(transaction, [page])
        if transaction.rows("marked_page") == [{"page": page}]:
            transaction.rows("write_marginals", page=page, marginals={}, parents={})

    marker.write(store, store.graph().id, work)


def copy_results(old: Connection, new: Connection) -> None:
    pages = [row["page"] for row in old.transact(lambda t: t.rows("list_results"), writes=False)]

    def copy(batch: list[str]) -> None:
        saved = [
            r["properties"] for r in old.transact(lambda t: t.rows("read_results", pages=batch), writes=False)
        ]
        saved = [properties | {"graph": properties["graph"] or _EARLIER_GRAPH} for properties in saved]
        rows = [_row(_parsed(properties), "") | {"properties": properties} for properties in saved]
        new.transact(lambda t: t.rows("create_results", results=rows), writes=True)

    with progress.stage("Copying saved results", len(pages)) as advance:
        for start in range(0, len(pages), _COPY_BATCH):
            copy(batch := pages[start : start + _COPY_BATCH])
            advance(len(batch))


def _parsed(properties: dict[str, Any]) -> Result:
    check_format(properties["format"], f'The result of "{properties["title"]}"')
    return Result.from_dict(json.loads(properties["json"]))


def _replace(transaction: Transaction, rows: Sequence[dict[str, Any]]) -> None:
    _delete(transaction, [row["properties"]["title"] for row in rows])
    transaction.rows("create_results", results=list(rows))


def _delete(transaction: Transaction, pages: list[str]) -> None:
    found = transaction.row("result_nodes", pages=pages)
    if found["nodes"]:
        check_format(found["format"], "A saved result")
        remove_links(transaction, found["nodes"])
        remove_nodes(transaction, found["nodes"])
