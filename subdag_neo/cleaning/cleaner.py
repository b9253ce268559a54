"""From a source's graph to a DAG of subjects."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from subdag_loaders.common.advice import setting
from subdag_loaders.errors import NotFoundError
from subdag_loaders.graph import Edges, Graph
from subdag_loaders.site import Site
from subdag_neo.cleaning.cycles import cycle_edges, find_tops
from subdag_neo.cleaning.maintenance import disambiguation_pages, unwanted_categories
from subdag_neo.cleaning.settings import Cleaning
from subdag_neo.cleaning.specificity import article_shares
from subdag_neo.dag.naming import Names
from subdag_neo.dag.walks import Mask


@dataclass(frozen=True)
class CleanGraph:
    """An acyclic graph, whose categories have a `share` and whose articles a `disambiguation` flag."""

    graph: Graph
    cut: Edges  # child, parent: taken out to break cycles
    top: str | None


def clean(graph: Graph, settings: Cleaning | None = None) -> CleanGraph:
    """Leave out a wiki's maintenance categories, cut the cycles, and measure specificity."""
    settings = settings or Cleaning()
    articles = graph.articles.with_columns(disambiguation=disambiguation_pages(graph))
    graph = _without(graph, unwanted_categories(graph, settings))
    titles, edges = graph.categories["title"], graph.subcategories
    cut, top = np.zeros(0, dtype=np.bool_), None
    if len(titles):
        rank = titles.rank("ordinal").to_numpy().astype(np.int64)
        tops = find_tops(edges, rank)
        top = int(tops[0]) if settings.root is None else _row(titles, settings.root, graph.site)
        cut = cycle_edges(edges, top, tops, rank)
    shares = article_shares(len(articles), len(titles), edges[~cut], graph.memberships)
    categories = graph.categories.drop("hidden", strict=False).with_columns(share=shares)
    return CleanGraph(
        graph=replace(graph, articles=articles, categories=categories, subcategories=edges[~cut]),
        cut=edges[cut],
        top=None if top is None else titles[top],
    )


def _without(graph: Graph, reasons: dict[str, Mask]) -> Graph:
    kept = ~np.logical_or.reduce(list(reasons.values()))
    if kept.all():
        return graph
    new_row = np.cumsum(kept, dtype=np.int32) - 1
    memberships = graph.memberships.compress(kept[graph.memberships[:, 1]], axis=0)
    memberships[:, 1] = new_row[memberships[:, 1]]
    subcategories = new_row[graph.subcategories[kept[graph.subcategories].all(axis=1)]]
    counts = Counter({reason: int(mask.sum()) for reason, mask in reasons.items()})
    counts["links of those categories"] = (
        len(graph.memberships) + len(graph.subcategories) - len(memberships) - len(subcategories)
    )
    return replace(
        graph,
        categories=graph.categories.filter(kept),
        subcategories=subcategories,
        memberships=memberships,
        left_out=graph.left_out + counts,
    )


def _row(titles: pl.Series, root: str, site: Site | None) -> int:
    if (row := titles.index_of(root)) is not None:
        return row
    if rows := Names("category", site, enumerate(titles)).find(root):
        return rows[0]
    raise NotFoundError(
        f'The graph has no category "{root}" to be its top. Check the spelling of {setting("root")}.'
    )
