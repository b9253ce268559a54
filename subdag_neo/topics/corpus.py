"""What a model learns from: a hierarchy of the store's graph, and its articles' texts."""

import heapq
import logging
import zlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from subdag_loaders.common.advice import setting
from subdag_loaders.common.progress import stage
from subdag_loaders.documents.reading import Paths, listed, read_examples
from subdag_loaders.errors import InputError
from subdag_neo.selection.language import site_language
from subdag_neo.store import Store, marker
from subdag_neo.store import hierarchy as queries
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.topics.fitting import OPENING, fit
from subdag_neo.topics.hierarchy import Hierarchy
from subdag_neo.topics.model import Model
from subdag_neo.topics.roles import calendars
from subdag_neo.topics.roots import find_root
from subdag_neo.topics.settings import ALL_TOPS, Training

log = logging.getLogger(__name__)

# Where no option sets a bound, these keep the largest wikis within a laptop's memory.
MOST_TOPICS = 20_000
MOST_SEARCHED, MOST_LEVELS = 200_000, 100  # categories, and their levels, that are searched for examples
MOST_TEXTS = 200_000

SUBJECT_TOPS = ("Main topic classifications", "Articles", "Sachsystematik")  # below a wiki's own top
LEAST_TOP_SHARE = 0.8  # of a wiki's articles; the rest may hang from categories that were never filed


@dataclass(frozen=True)
class Corpus:
    hierarchy: Hierarchy
    texts: dict[str, str]

    def only(self, titles: Collection[str]) -> Self:
        texts = {title: text for title, text in self.texts.items() if title in titles}
        return replace(self, hierarchy=self.hierarchy.with_articles(texts.__contains__), texts=texts)

    def fit(self, depth: int | None = None, delta: int | None = None) -> Model:
        """Train, choosing what is not given."""
        hierarchy = self.hierarchy
        if depth is None and len(hierarchy.categories) > MOST_TOPICS:
            depth = max(int(hierarchy.levels[MOST_TOPICS]) - 1, 1)
        return fit(hierarchy, self.texts, depth, delta)


def fetch_corpus(store: Store, graph: GraphInfo, training: Training, files: Paths = ()) -> Corpus:
    """Texts come from `files` if there are any, and else from the graph."""
    files = listed(files)
    root = _default_root(store, graph) if training.root is None else _named_root(store, graph, training.root)
    language = _language(graph, root)

    def children_of(titles: list[str]) -> dict[str, list[str]]:
        if titles == [ALL_TOPS]:
            return {ALL_TOPS: [category.title for category in queries.top_categories(store)]}
        found = queries.subcategories(store, titles)
        if language is None:
            return found
        dates = calendars(list(set().union(*found.values())), language)
        return {title: [child for child in below if child not in dates] for title, below in found.items()}

    def go_on(level: int, n_categories: int) -> bool:
        if training.depth is None:
            return level < MOST_LEVELS and n_categories < MOST_SEARCHED
        if training.delta is None:
            return level < training.depth or (level < MOST_LEVELS and n_categories < MOST_SEARCHED)
        return level < training.depth + training.delta

    with stage("Reading the examples"):
        members_of = partial(queries.members, store, with_text=not files)
        hierarchy = replace(Hierarchy.descend(root, children_of, members_of, go_on), language=language)
        if files:
            examples = read_examples(files, set(hierarchy.articles), graph.site)
            openings = ((title, text[:OPENING]) for title, text in examples if text.strip())
            texts = dict(heapq.nsmallest(MOST_TEXTS, openings, key=lambda pair: checksum(pair[0])))
        else:
            sample = heapq.nsmallest(MOST_TEXTS, hierarchy.articles, key=checksum)
            texts = queries.article_texts(store, sample, OPENING)
    marker.check_unchanged(store.read("graph"), graph.id)
    if not texts:
        raise InputError(
            f"No title in {setting('texts')} is an article below {hierarchy.name}. "
            f"Check the titles and {setting('root')}."
            if files
            else f"No article below {hierarchy.name} has a text. "
            f"Give {setting('texts')}: JSON Lines or an XML export."
        )
    if len(texts) == MOST_TEXTS:
        log.info(
            "Learning from a sample of %s texts. A narrower %s leaves more for each topic.",
            f"{MOST_TEXTS:,}",
            setting("root"),
        )
    return Corpus(hierarchy, texts).only(texts)


def checksum(title: str) -> int:
    """A fixed draw for each title, to take samples by."""
    return zlib.crc32(title.encode())


def _language(graph: GraphInfo, root: str) -> str | None:
    """That of the rules for a wiki's names. Whoever starts from "Years" wants dates, and gets no rules."""
    if graph.site is None:
        return None
    language = site_language(graph.site)
    return None if root != ALL_TOPS and calendars([root], language) else language


def _default_root(store: Store, graph: GraphInfo) -> str:
    tops = queries.top_categories(store)
    if graph.site is None or graph.top is None:
        return tops[0].title if len(tops) == 1 else ALL_TOPS
    near = queries.subcategories(store, [graph.top])[graph.top]
    near += [title for children in queries.subcategories(store, near).values() for title in children]
    is_partial = any(top.title == graph.top and (top.share or 1) < LEAST_TOP_SHARE for top in tops)
    return next((title for title in SUBJECT_TOPS if title in near), ALL_TOPS if is_partial else graph.top)


def _named_root(store: Store, graph: GraphInfo, name: str) -> str:
    if queries.category_names(store, [name]):
        return name
    titles = queries.all_categories(store)
    return titles[find_root(name, titles, queries.category_names(store, titles), "the graph")]
