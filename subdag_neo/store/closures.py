"""Pulling a page's ancestor closure into memory."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from subdag_loaders.common import limits
from subdag_loaders.errors import LimitError
from subdag_neo.dag.closure import OPENING, Article, Closure
from subdag_neo.dag.compiling import expect_large_work
from subdag_neo.store import marker
from subdag_neo.store.ancestry import Ancestry
from subdag_neo.store.connection import Transaction
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.store import Store

MOST_CACHED = 300_000  # categories, about 60 MB; beyond that the next page starts afresh
_WORTH_OF_A_FETCH = 100  # categories, which take as long to read as a small query does
_FEWEST_FETCHES = 10  # which the climb over a whole graph takes, whatever its size
_MANY_ARTICLES, _MANY_CATEGORIES = 2_000, 1_000_000  # on a page, and in a graph: either makes a large closure
_MOST_LOOKED_UP = 0.6  # of a graph's articles; for more, it is quicker to read them all


class _Members(NamedTuple):
    articles: Sequence[Article]
    categories: list[list[int]]  # the ids of each article's


def fetch_closure(
    store: Store,
    titles: Sequence[str],
    graph: GraphInfo | None = None,
    weights: Mapping[str, float] | None = None,
) -> Closure:
    """The closure of those `titles` that are articles of the graph, with `weights` if there are any."""
    graph = graph or store.graph()
    check_size(len(titles))
    if len(titles) > _MANY_ARTICLES or graph.counts["categories"] > _MANY_CATEGORIES:
        expect_large_work()

    def read(transaction: Transaction) -> _Members:
        wanted = dict.fromkeys(titles)
        if len(wanted) > _MOST_LOOKED_UP * graph.counts["articles"]:
            rows = [
                row
                for row in transaction.row("all_articles", opening=OPENING)["articles"]
                if row[0] in wanted
            ]
        else:
            rows = transaction.row("articles", titles=list(wanted), opening=OPENING)["articles"]
        articles = [Article(row[0], weights.get(row[0]) if weights else row[1], *row[2:-1]) for row in rows]
        return _Members(articles, [row[-1] for row in rows])

    return _fetch(store, graph, read)


def fetch_closure_above(
    store: Store, articles: Sequence[Article], memberships: Iterable[tuple[str, str]]
) -> Closure:
    """The closure of articles that are not in the graph, from pairs of their titles and categories."""
    graph, pairs = store.graph(), list(memberships)

    def read(transaction: Transaction) -> _Members:
        ids = dict(transaction.row("category_ids", titles=list({category for _, category in pairs}))["ids"])
        categories: dict[str, list[int]] = {article.title: [] for article in articles}
        for article, category in pairs:
            if category in ids:
                categories[article].append(ids[category])
        return _Members(articles, list(categories.values()))

    return _fetch(store, graph, read)


def check_size(n_articles: int) -> None:
    if n_articles > limits.ARTICLES_PER_PAGE:
        raise LimitError(f"This page has {n_articles:,} articles; the limit is {limits.ARTICLES_PER_PAGE:,}.")


def _fetch(store: Store, graph: GraphInfo, read: Callable[[Transaction], _Members]) -> Closure:
    revision = store.revision()
    known, size = store.ancestry.get(revision) or Ancestry(), graph.counts["categories"]

    def work(transaction: Transaction) -> tuple[_Members, Ancestry]:
        members = read(transaction)
        wanted = chain.from_iterable(members.categories)
        # Once fetching page by page has cost as much as the whole graph would, the rest is fetched at once.
        if size <= MOST_CACHED and known.fetches == _FEWEST_FETCHES + size // _WORTH_OF_A_FETCH:
            wanted = chain(wanted, transaction.row("nodes_with_label", label="SubdagCategory")["ids"])
        ancestry = known.extended(transaction, wanted)
        marker.check_unchanged(transaction.rows("graph"), graph.id)
        return members, ancestry

    members, ancestry = store.transact(work)
    store.ancestry = {revision: ancestry} if len(ancestry) <= MOST_CACHED else {}
    return _closure(members, ancestry, graph)


def _closure(members: _Members, ancestry: Ancestry, graph: GraphInfo) -> Closure:
    articles, categories = members
    direct = ancestry.rows_of(chain.from_iterable(categories))
    owners = np.repeat(np.arange(len(articles)), np.fromiter(map(len, categories), np.int64))
    kept = ancestry.above(direct)
    rows, place, edges = np.flatnonzero(kept).tolist(), np.cumsum(kept) - 1, kept[ancestry.children]
    titles, names = [ancestry.titles[row] for row in rows], [ancestry.names[row] for row in rows]
    shares = ancestry.shares[kept]
    closure = Closure.build(
        articles,
        titles,
        place[np.column_stack([ancestry.children[edges], ancestry.parents[edges]])],
        np.column_stack([owners, place[direct]]),
        names=[name or title for name, title in zip(names, titles, strict=True)] if any(names) else None,
        shares=None if np.isnan(shares).any() else shares,
        site=graph.site,
    )
    return replace(closure, live=graph.live, partial=bool(ancestry.unexplored[kept].any()))
