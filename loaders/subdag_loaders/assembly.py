"""Making a `Graph` from titles, for the sources that have no ids of their own."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from subdag_loaders.graph import Edges, Graph

Pairs = tuple[Sequence[str], Sequence[str]]  # the lower ends and the upper ends; a blank end is no edge
Values = Mapping[str, str] | Mapping[str, float]  # by title


def assemble(
    articles: Mapping[str, str],
    categories: Mapping[str, str],
    subcategories: Sequence[tuple[str, str]],
    memberships: Pairs,
    redirects: Mapping[str, str],
    **article_columns: Values,
) -> Graph:
    """Articles and categories map titles to names. All is sorted, so the input's order leaves no trace."""
    article_table, category_table = _nodes(articles, article_columns), _nodes(categories, {})
    article_titles, category_titles = article_table["title"], category_table["title"]
    children, parents = ([edge[end] for edge in subcategories] for end in (0, 1))
    aliases = sorted(redirects)
    targets = _rows([redirects[alias] for alias in aliases], article_titles)
    return Graph(
        articles=article_table,
        categories=category_table,
        subcategories=_edges(_rows(children, category_titles), _rows(parents, category_titles)),
        memberships=_edges(_rows(memberships[0], article_titles), _rows(memberships[1], category_titles)),
        redirects=pl.DataFrame({"title": pl.Series(aliases, dtype=pl.String), "article": targets}),
    )


def _nodes(names: Mapping[str, str], columns: Mapping[str, Values]) -> pl.DataFrame:
    titles = sorted(names)
    table = [pl.Series("title", titles, dtype=pl.String)]
    if any(names.values()):
        table.append(pl.Series("name", [names[title] or None for title in titles], dtype=pl.String))
    for column, values in columns.items():
        if values:
            dtype = pl.Float64 if column == "views" else pl.String
            table.append(pl.Series(column, list(map(values.get, titles)), dtype=dtype))
    return pl.DataFrame(table)


def _rows(titles: Sequence[str], among: pl.Series) -> NDArray[np.int32]:
    """The row of each title, or -1."""
    codes = pl.Series(titles, dtype=pl.String).cast(pl.Enum(among), strict=False).to_physical()
    return codes.cast(pl.Int32).fill_null(-1).to_numpy()


def _edges(lower: NDArray[np.int32], upper: NDArray[np.int32]) -> Edges:
    edges = pl.DataFrame({"lower": lower, "upper": upper}).filter(pl.all_horizontal(pl.all() >= 0))
    return edges.unique().sort("lower", "upper").to_numpy(order="c", writable=True)
