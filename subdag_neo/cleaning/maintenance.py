"""Telling the categories that run a wiki from those that describe its subjects."""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl
from numpy.typing import NDArray

from subdag_loaders.graph import Edges, Graph
from subdag_loaders.site import Site
from subdag_neo.cleaning.settings import Cleaning
from subdag_neo.dag.walks import Mask

_LEFT_OUT = "maintenance", "hidden", "disambiguation"  # kinds of rule


def unwanted_categories(graph: Graph, settings: Cleaning) -> dict[str, Mask]:
    """The categories to leave out, by reason. None has two reasons."""
    titles = graph.categories["title"]
    asked = _matching(titles, map(_glob, settings.drop_category))
    reasons = {"categories left out on request": asked}
    if graph.site is not None:
        hidden = _parents_in(graph.subcategories, _named(graph, "hidden")) > 0
        if "hidden" in graph.categories.columns:
            hidden |= graph.categories["hidden"].fill_null(False).to_numpy()
        kept = _matching(titles, map(_glob, settings.keep_category)) | _named(graph, "topics")
        named = _named(graph, *_LEFT_OUT)
        named |= _with_dependents(
            graph.subcategories, _named(graph, "branches") & ~kept, hidden | named | kept
        )
        reasons["hidden categories"] = hidden & ~asked
        reasons["maintenance categories, by name"] = named & ~(kept | hidden | asked)
    return reasons


def maintenance_names(names: list[str], site: Site) -> list[str]:
    """Those of a wiki's categories that are left out for their names alone."""
    titles = pl.Series("title", names, pl.String)
    named = _named_among(titles, site, *_LEFT_OUT) & ~_named_among(titles, site, "topics")
    return titles.filter(named).to_list()


def disambiguation_pages(graph: Graph) -> Mask:
    """The source's own flags; where it has none, the members of a category of such pages."""
    if "disambiguation" in graph.articles.columns and graph.articles["disambiguation"].is_not_null().any():
        return graph.articles["disambiguation"].fill_null(False).to_numpy()
    flagged = np.zeros(len(graph.articles), dtype=np.bool_)
    if graph.site is not None:
        flagged[graph.memberships[_named(graph, "disambiguation")[graph.memberships[:, 1]], 0]] = True
        flagged |= graph.articles["title"].str.ends_with(" (disambiguation)").to_numpy()
    return flagged


@cache
def _rules() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("rules.toml").read_text(encoding="utf-8"))


def _named(graph: Graph, *kinds: str) -> Mask:
    return _named_among(graph.categories["title"], graph.site, *kinds)


def _named_among(titles: pl.Series, site: Site | None, *kinds: str) -> Mask:
    language = site.language.partition("-")[0] if site else ""  # "zh-Hans" has the rules of "zh"
    rules = [named for code, named in _rules().items() if not language or code in ("en", language)]
    patterns = (pattern for named in rules for kind in kinds for pattern in named.get(kind, ()))
    return _matching(titles, patterns)


def _glob(pattern: str) -> str:
    return "(?is)^" + pl.escape_regex(pattern).replace(r"\*", ".*").replace(r"\?", ".") + "$"


def _matching(titles: pl.Series, patterns: Iterable[str]) -> Mask:
    any_pattern = "|".join(f"(?:{pattern})" for pattern in patterns)  # one pass over millions of titles
    if not any_pattern:
        return np.zeros(len(titles), dtype=np.bool_)
    return titles.str.contains(any_pattern).to_numpy()


def _parents_in(edges: Edges, mask: Mask) -> NDArray[np.int64]:
    return np.bincount(edges[mask[edges[:, 1]], 0], minlength=len(mask))


def _with_dependents(edges: Edges, branch: Mask, barrier: Mask) -> Mask:
    """`branch` and what has no other way up.

    This stops at `barrier`, since a real subject may have only a hidden parent ("... named after bands").
    """
    n_parents = np.bincount(edges[:, 0], minlength=len(branch))
    open_to_join = (n_parents > 0) & ~barrier
    while (joining := open_to_join & ~branch & (_parents_in(edges, branch) == n_parents)).any():
        branch = branch | joining
    return branch
