"""Finding articles by name and by keyword."""

from collections.abc import Iterable, Sequence
from operator import itemgetter

from subdag_loaders.mediawiki.titles import as_typed
from subdag_neo.matching.index import Hit, Hits, Profile, Search, TitleIndex
from subdag_neo.matching.terms import PROMINENCES
from subdag_neo.matching.words import index_terms, words
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.store import Store

_MOST_READ = 2_000  # of a common word's matches, of which English Wikipedia can have 200,000
# Lucene gives a range a constant score, so an article's score is its prominence and nothing else.
_BY_PROMINENCE = " ".join(f"[{term} TO {term}]^{level}" for level, term in enumerate(PROMINENCES) if level)


class StoredTitles(TitleIndex):
    """The `TitleIndex` of a store's graph."""

    def __init__(self, store: Store, graph: GraphInfo | None = None) -> None:
        self._store, self._graph = store, graph or store.graph()
        self.site, self.live = self._graph.site, self._graph.live
        self.size = self._graph.counts["articles"]

    def search_each(self, searches: Sequence[Search]) -> list[Hits]:
        queries = [(_any_of(phrases), limit) for phrases, limit in searches]
        if not self.site:
            return [self._among_all(*query) for query in queries]
        # Most searches find few, and those take half the time without the prominences.
        found = self._prominent([(query, limit + 1, limit) for query, limit in queries])
        return [
            hits if hits.complete else self._among_many(*query)
            for hits, query in zip(found, queries, strict=True)
        ]

    def _among_many(self, query: str, limit: int) -> Hits:
        (hits,) = self._prominent([(f"+({query})^0 {_BY_PROMINENCE}", max(_MOST_READ, 5 * limit), limit)])
        # Too few stand out, as in a store whose terms have no prominence, so every match is read.
        return hits if hits.complete or len(hits.best) == limit else self._among_all(query, limit)

    def _among_all(self, query: str, limit: int) -> Hits:
        (row,) = self._store.read("search", query=query, limit=limit)
        return Hits([Hit(*hit) for hit in row["best"]], row["total"])

    def _prominent(self, searches: list[tuple[str, int, int]]) -> list[Hits]:
        """Each is a query, the most matches to read, and the most to return."""
        asked = [{"query": query, "most": most, "limit": limit} for query, most, limit in searches]
        rows = sorted(self._store.read("search_prominent", searches=asked), key=itemgetter("number"))
        return [
            Hits([Hit(*hit) for hit in row["best"]], row["total"], row["total"] < most)
            for row, (_, most, _) in zip(rows, searches, strict=True)
        ]

    def resolve(self, names: Iterable[str]) -> dict[str, str]:
        return resolve(self._store, names, self._graph)

    def hits(self, titles: Iterable[str]) -> list[Hit]:
        """These articles, the most viewed first."""
        return [Hit(*hit) for hit in self._store.read("matches", titles=list(titles))[0]["matches"]]

    def profiles(self, titles: Iterable[str], characters: int) -> list[Profile]:
        (row,) = self._store.read("profiles", titles=list(titles), characters=characters)
        return [Profile(*profile) for profile in row["profiles"]]

    def starting(self, start: str) -> list[str]:
        """Names to suggest for what was typed so far, the most viewed first; or else those spelled alike."""
        starts = {start, start[:1].upper() + start[1:], start.title(), start.upper()}
        found = self._store.read("titles_starting", starts=sorted(starts))[0]["titles"] if self.site else []
        return list(found) or self.spelled_like(start)

    def spelled_like(self, keyword: str) -> list[str]:
        parts = [word.replace("+", r"\+") for word in words(keyword)[:8]]
        query = " ".join(
            f"{word}~{1 if len(word) < 6 else 2} {word}*" if len(word) > 2 else word for word in parts
        )
        return list(self._store.read("search_similar", query=query)[0]["titles"])


def _any_of(phrases: Iterable[str]) -> str:
    """Lucene's query. Terms hold no quotation mark or backslash, so none needs escaping."""
    return " ".join(
        phrase.replace("+", r"\+") if phrase.endswith("*") else f'"{phrase}"' for phrase in phrases
    )


def resolve(store: Store, names: Iterable[str], graph: GraphInfo | None = None) -> dict[str, str]:
    """The article of each name that stands for just one."""
    return {name: titles[0] for name, titles in look_up(store, names, graph).items() if len(titles) == 1}


def look_up(store: Store, names: Iterable[str], graph: GraphInfo | None = None) -> dict[str, list[str]]:
    """The articles that each name may stand for: by title, or else by redirect or display name.

    Case matters on a wiki, as it does there. On own data it only decides between two matches.
    """
    site = (graph or store.graph()).site
    spellings = {name: [name, as_typed(name, site)] if site else [name] for name in names}
    wanted = {spelling for group in spellings.values() for spelling in group}
    existing = store.read("existing_titles", titles=list(wanted))[0]["titles"] if wanted else []
    found = {title: [title] for title in existing}
    unknown = {name for group in spellings.values() if found.keys().isdisjoint(group) for name in group}
    askable = [name for name in unknown if name.strip() and len(name) < 1000]
    if queries := [[name, _any_of([index_terms([name])])] for name in askable]:
        for name, exact, any_case in store.read("other_names", queries=queries)[0]["found"]:
            found[name] = sorted(exact if site else exact or any_case)
    return {
        name: next((found[spelling] for spelling in group if found.get(spelling)), [])
        for name, group in spellings.items()
    }


def page_wikitext(store: Store, title: str) -> str | None:
    return next((row["wikitext"] for row in store.read("wikitext", title=title)), None)


def all_titles(store: Store) -> list[str]:
    return list(store.read("all_titles")[0]["titles"])


def disambiguation_titles(store: Store) -> list[str]:
    return sorted(store.read("disambiguation_titles")[0]["titles"])
