"""A title index in memory, for a graph that is in no store."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from subdag_loaders.graph import Graph
from subdag_loaders.site import LIVE, Site
from subdag_neo.matching.index import Hit, Hits, Profile, Search, TitleIndex
from subdag_neo.matching.terms import wiki_terms


class MemoryTitles(TitleIndex):
    """The `TitleIndex` of a wiki's articles. It suggests no other spellings."""

    def __init__(
        self,
        profiles: Iterable[Profile],
        disambiguation_pages: Iterable[str] = (),
        site: Site | None = Site(),
        bold_terms: Mapping[str, Sequence[str] | None] = {},
        live: bool = False,
    ) -> None:
        self.articles = {profile.title: profile for profile in profiles}
        self.site, self.live, self.size = site, live, len(self.articles)
        self._disambiguation_pages = set(disambiguation_pages)
        self._terms: dict[str, str] = {}
        self._postings: defaultdict[str, set[str]] = defaultdict(set)
        for title, views, redirects, text, _ in self.articles.values():
            self._terms[title] = f" {wiki_terms([title, *redirects], views, text, bold_terms.get(title))} "
            for term in self._terms[title].split():
                self._postings[term].add(title)
        self._vocabulary = sorted(self._postings)

    @classmethod
    def of(cls, graph: Graph) -> Self:
        redirects, categories = defaultdict(list), defaultdict(list)
        for name, article in graph.redirects.select("title", "article").iter_rows():
            redirects[article].append(name)
        for article, category in graph.memberships.tolist():
            categories[article].append(graph.categories["title"][category])
        rows = graph.articles.to_dicts()
        return cls(
            (
                Profile(row["title"], row.get("views"), redirects[i], row.get("text") or "", categories[i])
                for i, row in enumerate(rows)
            ),
            (row["title"] for row in rows if row.get("disambiguation")),
            graph.site,
            {row["title"]: row.get("bold_terms") for row in rows},
            any(source.endswith(LIVE) for source in graph.sources),
        )

    def search_each(self, searches: Sequence[Search]) -> list[Hits]:
        return [self._search(*search) for search in searches]

    def _search(self, phrases: Sequence[str], limit: int) -> Hits:
        found = {
            title
            for phrase in phrases
            for whole in self._completions(phrase)
            for title in min((self._postings[term] for term in whole.split()), key=len)
            if f" {whole} " in self._terms[title]
        }
        return Hits(self.hits(found)[:limit], len(found))

    def hits(self, titles: Iterable[str]) -> list[Hit]:
        hits = (Hit(t, self.articles[t].views, t in self._disambiguation_pages) for t in titles)
        return sorted(hits, key=lambda hit: (-(hit.views or 0), hit.title))

    def profiles(self, titles: Iterable[str], characters: int) -> list[Profile]:
        return [self.articles[t]._replace(text=self.articles[t].text[:characters]) for t in titles]

    def spelled_like(self, keyword: str) -> list[str]:
        return []

    def _completions(self, phrase: str) -> list[str]:
        if not phrase.endswith("*"):
            return [phrase]
        first, last = (bisect_left(self._vocabulary, phrase[:-1] + end) for end in ("", "\U0010ffff"))
        return self._vocabulary[first:last]
