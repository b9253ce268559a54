"""A folder of tables."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from subdag_loaders.errors import InputError
from subdag_loaders.graph import Graph
from subdag_loaders.jsonl import read_jsonl
from subdag_loaders.layout import Layout
from subdag_loaders.site import Site
from subdag_loaders.text_files import plain_name, read_text


def read_tables(paths: Sequence[Path], layout: Layout = Layout(), rules: str | None = None) -> Graph:
    """Read folders of tables, or the tables themselves."""
    files = {plain_name(f).stem: f for p in map(Path, paths) for f in (p.iterdir() if p.is_dir() else [p])}
    if "subcategories" not in files:
        raise InputError("There is no table of subcategories.")

    def table(name: str, *columns: str) -> pl.DataFrame:
        if name not in files:
            return pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
        data = read_text(files[name]).encode()
        return pl.read_csv(data, separator="\t", quote_char=None, infer_schema=False).unique(
            maintain_order=True
        )

    edges, members = table("subcategories", "child", "parent"), table("memberships", "article", "category")
    records = [record for _, record in read_jsonl(files["texts"])] if "texts" in files else []
    keys = ("title", "text", "description", "wikitext")
    texts = pl.DataFrame(
        {k: [r.get(k) for r in records] for k in keys}, schema=dict.fromkeys(keys, pl.String)
    )
    titles = pl.concat([members["article"], texts["title"]]).unique().sort().rename("title")
    names = pl.concat([edges["child"], edges["parent"], members["category"]]).unique().sort().rename("title")
    views = table("views", "article", "views").select(title="article", views=pl.col("views").cast(pl.Float64))
    articles = titles.to_frame().join(texts, "title", "left").join(views, "title", "left").sort("title")

    def rows(among: pl.Series, column: pl.Series) -> np.ndarray:
        return column.cast(pl.Enum(among)).to_physical().to_numpy().astype(np.int32)

    redirects = table("redirects", "redirect", "target").filter(pl.col("target").is_in(titles.implode()))
    wiki = rules == "wiki" or (rules is None and "Hidden categories" in names)
    return Graph(
        articles=articles.select(column for column in articles if column.name == "title" or column.count()),
        categories=names.to_frame(),
        subcategories=np.column_stack([rows(names, edges["child"]), rows(names, edges["parent"])]),
        memberships=np.column_stack([rows(titles, members["article"]), rows(names, members["category"])]),
        redirects=pl.DataFrame(
            {"title": redirects["redirect"], "article": rows(titles, redirects["target"])}
        ),
        site=Site() if wiki else None,
        sources=[
            file.name
            for name, file in sorted(files.items())
            if name in ("subcategories", "memberships", "views", "texts", "redirects")
        ],
    )
