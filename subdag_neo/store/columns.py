"""The properties of a graph's nodes, as both ways of importing write them."""

import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import polars as pl

from subdag_loaders.common import limits
from subdag_loaders.common.waiting import made_ahead, result_of
from subdag_loaders.graph import Graph
from subdag_loaders.spool import AT
from subdag_neo.cleaning.cleaner import CleanGraph
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.terms import terms_of

SEPARATOR = "\x1f"  # between the redirects of an article, in the importer's files

_BATCH_WITH_TEXTS = 20_000  # about 50 MB
_ARTICLE = {"title": pl.String, "name": pl.String, "views": pl.Float64, "description": pl.String} | {
    "text": pl.String,
    "wikitext": pl.String,
    "disambiguation": pl.Boolean,
}
_CATEGORY = {"title": pl.String, "name": pl.String, "share": pl.Float64, "unexplored": pl.Boolean}


def article_batches(graph: Graph, size: int) -> Iterator[pl.DataFrame]:
    usable = graph.redirects.filter(~pl.col("title").str.contains(SEPARATOR, literal=True))
    redirects = usable.sort("article", "title")
    size = min(size, _BATCH_WITH_TEXTS) if graph.spool else size

    def completed(articles: pl.DataFrame, start: int) -> pl.DataFrame:
        batch = _properties(articles, _ARTICLE).with_row_index("row", start)
        first, last = redirects["article"].search_sorted(pl.Series([start, start + size]))
        lists = redirects[first:last].group_by(row=pl.col("article").cast(pl.UInt32))
        batch = batch.join(lists.agg(redirects="title"), on="row", how="left", maintain_order="left")
        return batch.drop("row").with_columns(
            terms=terms_of(batch, articles.get_column("bold_terms", default=None), graph.site),
            disambiguation=pl.when("disambiguation").then(True),  # no property where it is false
        )

    with ThreadPoolExecutor(2) as pool:
        begun = (
            pool.submit(completed, graph.with_texts(graph.articles.slice(start, size)), start)
            for start in range(0, len(graph.articles), size)
        )
        yield from map(result_of, made_ahead(begun))


def category_batches(graph: Graph, size: int) -> Iterator[pl.DataFrame]:
    return _properties(graph.categories, _CATEGORY).iter_slices(size)


def describe(clean: CleanGraph) -> GraphInfo:
    """The report of loading `clean`, which is first checked to fit into Neo4j."""
    graph = clean.graph
    for titles in (graph.articles["title"], graph.categories["title"]):
        limits.check_titles(titles, ", ".join(graph.sources))
    articles = _properties(graph.articles, _ARTICLE)
    counts = {
        "articles": len(articles),
        "categories": len(graph.categories),
        "memberships": len(graph.memberships),
        "subcategory edges": len(graph.subcategories),
        "edges cut to break cycles": len(clean.cut),
        "redirects": len(graph.redirects),
        "disambiguation pages": int(articles["disambiguation"].sum()),
        "disambiguation pages with wikitext": _count_texts(graph, "wikitext"),
        "articles with views" if graph.site else "articles with a weight": int((articles["views"] > 0).sum()),
        "articles with a description": articles["description"].count(),
        "articles with text": _count_texts(graph, "text"),
    }
    return GraphInfo(
        id=uuid.uuid4().hex,
        loaded=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        sources=graph.sources,
        site=graph.site,
        top=clean.top,
        counts=counts,
        left_out={reason: int(count) for reason, count in graph.left_out.items() if count},
        notes=graph.notes,
        weight_name=graph.weight_name,
    )


def _count_texts(graph: Graph, name: str) -> int:
    """In the table or in the spool."""
    table = _properties(graph.articles, {name: pl.String, name + AT: pl.Int64})
    return int(table.select(pl.any_horizontal(pl.all().is_not_null()).sum()).item())


def _properties(table: pl.DataFrame, types: dict[str, type[pl.DataType]]) -> pl.DataFrame:
    """Every column of `types`, with null for what is absent or empty."""
    columns = []
    for name, kind in types.items():
        column = (pl.col(name) if name in table.columns else pl.lit(None)).cast(kind)
        columns.append((pl.when(column != "").then(column) if kind is pl.String else column).alias(name))
    return table.select(columns)
