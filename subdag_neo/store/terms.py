"""The terms of `matching.terms`, made a column at a time. Name by name, English Wikipedia's take a minute."""

import string

import numpy as np
import polars as pl

from subdag_loaders.site import Site
from subdag_neo.matching.aliases import LONGEST_INITIALS, MINOR_WORDS
from subdag_neo.matching.terms import PROMINENCES, alias_terms
from subdag_neo.matching.words import index_terms, words

_PLAIN = "^[0-9A-Za-z][ -~]*$"  # a name in ASCII, which is sure to have a word before its qualifier
_BETWEEN_WORDS = [mark for mark in string.punctuation if words(f"a{mark}b") == ["a", "b"]]


def terms_of(articles: pl.DataFrame, bold_terms: pl.Series | None, site: Site | None) -> pl.Series:
    """The terms of articles that have a title, a name, redirects, views and a text."""
    own, redirects = _name_terms(articles["title"]), articles["redirects"]
    others = redirects.to_frame().with_row_index().explode("redirects").drop_nulls()
    others = others.with_columns(terms=_name_terms(others["redirects"])).group_by("index").agg("terms")
    terms = own + (" " + _name_terms(articles["name"])).fill_null("")
    terms += pl.repeat("", len(own), eager=True).scatter(
        others["index"], " " + others["terms"].list.join(" ")
    )
    if site is None:
        return terms
    title = own.str.slice(2).str.splitn(" $", 2).struct[0].str.split(" ")
    terms += _initials(title)
    if bold_terms is not None or articles["text"].count():
        bold = [None] * len(terms) if bold_terms is None else bold_terms.to_list()
        terms += pl.Series(list(map(alias_terms, title.list.join(""), articles["text"], bold)))
    names = 1 + articles["name"].is_not_null().cast(pl.UInt32) + redirects.list.len().fill_null(0)
    level = np.frexp((names + articles["views"].fill_null(0)).to_numpy())[1] - 1
    return terms + " " + pl.Series(PROMINENCES).gather(level.clip(0, len(PROMINENCES) - 1))


def _name_terms(names: pl.Series) -> pl.Series:
    """`index_terms` of each name."""
    folded = names.str.to_lowercase().str.replace_many(_BETWEEN_WORDS, [" "])
    base = names.str.find(r"\S(?:, | \(.*\)$)") + 1
    name, length = pl.col("name"), pl.col("base").fill_null(pl.col("name").str.len_bytes())
    marked = pl.format("^ {} ${}", name.str.head(length), name.str.slice(length))
    terms = pl.DataFrame({"name": folded, "base": base}).select(marked).to_series()
    terms = terms.str.replace_all("  +", " ").str.strip_chars_end(" ")
    others = (~names.str.contains(_PLAIN)).arg_true()
    return terms.scatter(
        others, pl.Series([index_terms([name]) for name in names.gather(others)], dtype=pl.String)
    )


def _initials(title: pl.Series) -> pl.Series:
    """The terms for the `initials` of titles that are lists of words, each with a space before it."""

    def term(name: pl.Expr, wanted: pl.Expr) -> pl.Expr:
        letters = name.list.eval(pl.element().str.head(1)).list.join("")
        return (
            pl.when(wanted, name.list.len().is_between(2, LONGEST_INITIALS))
            .then(" @" + letters)
            .otherwise(pl.lit(""))
        )

    every, main = pl.col("every"), pl.col("main")
    both = title.to_frame("every").with_columns(main=every.list.filter(~pl.element().is_in(MINOR_WORDS)))
    return both.select(term(every, pl.lit(True)) + term(main, main.list.len() < every.list.len())).to_series()
