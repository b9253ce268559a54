"""Pulling a page's ancestor closure into memory."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from subdag_loaders import limits
from subdag_loaders.errors import LimitError
from subdag_neo.closure import Article, Closure
from subdag_neo.dag import Ints
from subdag_neo.store import marker
from subdag_neo.store.connection import Transaction
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.store import Store

OPENING = 500  # characters of an article's text that a selector sees
# Neo4j searches afresh from each starting node. So a wide frontier climbs a level at a time, and only
# a narrow one, which may be a very long chain, is left to one search.
_NARROW = 16


def fetch_closure(store: Store, titles: Sequence[str], graph: GraphInfo | None = None) -> Closure:
    """The closure of those `titles` that are articles of the graph."""
    graph = graph or store.graph()
    check_size(len(titles))

    def work(transaction: Transaction) -> Closure:
        rows = transaction.row("articles", titles=list(dict.fromkeys(titles)), opening=OPENING)["articles"]
        articles = [Article(*row[:-1]) for row in rows]
        return _closure(transaction, articles, [row[-1] for row in rows], graph)

    return store.transact(work)


def fetch_closure_above(
    store: Store, articles: Sequence[Article], memberships: Iterable[tuple[str, str]]
) -> Closure:
    """The closure of articles that are not in the graph, from pairs of their titles and categories."""
    graph, pairs = store.graph(), list(memberships)

    def work(transaction: Transaction) -> Closure:
        ids = dict(transaction.row("category_ids", titles=list({category for _, category in pairs}))["ids"])
        categories: dict[str, list[int]] = {article.title: [] for article in articles}
        for article, category in pairs:
            if category in ids:
                categories[article].append(ids[category])
        return _closure(transaction, articles, list(categories.values()), graph)

    return store.transact(work)


def check_size(n_articles: int) -> None:
    if n_articles > limits.ARTICLES_PER_PAGE:
        raise LimitError(f"This page has {n_articles:,} articles; the limit is {limits.ARTICLES_PER_PAGE:,}.")


def _closure(
    transaction: Transaction, articles: Sequence[Article], categories: list[list[int]], graph: GraphInfo
) -> Closure:
    found = _ancestors(transaction, set(chain.from_iterable(categories)))
    marker.check_unchanged(transaction.rows("graph"), graph.id)
    ids, titles, names, shares, parents = zip(*found, strict=True) if found else [()] * 5
    nodes = np.array(ids, dtype=np.int64)
    return Closure.build(
        articles,
        titles,
        _edges(parents, nodes),
        _edges(categories, nodes),
        names=[name or title for name, title in zip(names, titles, strict=True)] if any(names) else None,
        shares=None if None in shares else np.array(shares, dtype=np.float64),
        site=graph.site,
    )


def _ancestors(transaction: Transaction, frontier: set[int]) -> list[list[Any]]:
    """For each category at or above `frontier`: its id, title, name, share and its parents' ids."""
    found: list[list[Any]] = []
    seen: set[int] = set()
    while frontier:
        if len(frontier) <= _NARROW:
            frontier = set(transaction.row("ancestors", ids=list(frontier))["ids"]) - seen
        seen |= frontier
        if len(seen) > limits.CLOSURE_CATEGORIES:
            raise LimitError(
                f"Over {limits.CLOSURE_CATEGORIES:,} categories, the limit, lie above this page."
            )
        level = transaction.row("categories", ids=sorted(frontier))["categories"]
        found += level
        frontier = {parent for category in level for parent in category[-1]} - seen
    return found


def _edges(parents: Sequence[list[int]], nodes: Ints) -> Ints:
    """Pairs of a row of `parents` and a place in `nodes`."""
    order = np.argsort(nodes)
    upper = order[np.searchsorted(nodes, np.fromiter(chain.from_iterable(parents), np.int64), sorter=order)]
    lower = np.repeat(np.arange(len(parents)), np.fromiter(map(len, parents), np.int64))
    return np.column_stack([lower, upper])
