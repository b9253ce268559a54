"""Gathering the candidates for a keyword's page from a live wiki."""

import logging
from contextlib import suppress
from itertools import chain, zip_longest

from subdag_loaders.common.advice import setting
from subdag_loaders.errors import NotFoundError
from subdag_loaders.mediawiki.live.graph import live_graph
from subdag_loaders.mediawiki.live.wiki import LiveWiki, SearchHits
from subdag_loaders.mediawiki.titles import normalise
from subdag_loaders.site import Site
from subdag_neo.cleaning.cleaner import clean
from subdag_neo.cleaning.maintenance import disambiguation_pages
from subdag_neo.editing.entries import ListedTitles, listed_titles
from subdag_neo.matching import words
from subdag_neo.matching.candidates import find_candidates
from subdag_neo.matching.keywords import Keyword
from subdag_neo.matching.memory import MemoryTitles
from subdag_neo.matching.pages import is_english
from subdag_neo.matching.pool import part_of_name
from subdag_neo.options import Options

_FULL_HITS = 20  # search hits that are fetched in full even if their titles are no meanings

log = logging.getLogger(__name__)


class LivePool:
    """Openings come only 20 to a request, so most search hits have just a title and a description."""

    def __init__(self, wiki: LiveWiki, keyword: str, options: Options) -> None:
        self._wiki, self._keyword, self._options = wiki, keyword, options
        self._hits: list[str] = []  # the best first; they fill up any request that has room

    def gather(self, titles: list[str]) -> None:
        """Fetch the wiki's own page and its links, the keyword's meanings, the titles and the best hits."""
        wiki, keyword = self._wiki, self._keyword
        base = words.unqualified(keyword) if keyword.endswith(")") else keyword
        base = normalise(base, Site(capitalises=False)) or keyword
        found = wiki.find(base)
        meanings = [*found.qualified, *(hit for hit in found.in_title if _is_meaning(hit, found.spelling))]
        self._hits = self._other_hits(found, meanings)
        word = Keyword(base, is_english(wiki.site.language))
        named = chain(*word.places, word.synonyms)
        sure = [*titles, *self._linked(), keyword, *meanings, f"The {base}", f"{base}s", *named]
        wiki.fetch([*sure, *self._hits[:_FULL_HITS]], spare=self._hits)
        if not self._own_pages():  # it may have another language's qualifier, or other capitals
            wiki.fetch_wikitexts(sorted(self._disambiguation_pages() & set(wiki.titles_of(meanings))))
            wiki.fetch(self._linked(), spare=self._hits)
        if found.spelling != base:
            self._add_variants(found.spelling, base)

    def entries(self) -> list[str]:
        """The articles that the page will list, each fetched in full. An opening may change the ranking."""
        while self._wiki.lacking(entries := self._ranked()):
            self._wiki.fetch(entries, spare=self._hits)
        return entries

    def _ranked(self) -> list[str]:
        """Where the wiki has a page, its editors have judged the doubtful matches already."""
        wiki, wide = self._wiki, self._options.match == "wide"
        listed = wiki.titles_of(name for page in self._own_pages() for name in page.entries)
        with suppress(NotFoundError):  # `infer` will say so
            index = MemoryTitles.of(clean(live_graph(wiki.site, wiki.articles)).graph)
            found = find_candidates(index, self._keyword, self._options)
            # A list of a name's holders must be whole, and only an article tells that it is a person's.
            parts = {match.holder for match in found.matches if match.holder and match.likely and not listed}
            word = Keyword(found.page)
            return listed + [
                match.title
                for match in found.matches
                if wide
                or match.title == found.primary
                or (match.probability == 1 if listed else match.likely)
                or (part_of_name(word, match.title) in parts and wiki.lacking([match.title]))
            ]
        return listed

    def _other_hits(self, found: SearchHits, meanings: list[str]) -> list[str]:
        """The best of both searches by turns. The hits beyond `max_articles` leave the pool."""
        most, known = max(self._options.max_articles, Options.max_articles), set(meanings)
        partial = [hit for hit in found.in_title if hit not in known]
        if len(partial) > most:
            log.info(
                'More than %d titles contain "%s". The best are used; %s fetches more.',
                most, found.spelling, setting("max_articles"),
            )  # fmt: skip
            kept = self._wiki.titles_of([*meanings, *partial[:most]])
            self._wiki.forget(set(self._wiki.titles_of(partial[most:])).difference(kept))
        return list(filter(None, chain.from_iterable(zip_longest(partial[:most], found.in_text))))

    def _own_pages(self) -> list[ListedTitles]:
        """What the disambiguation pages list. The wikitext of any other page is dropped."""
        flagged, articles = self._disambiguation_pages(), self._wiki.articles
        for title in articles.keys() - flagged:
            articles[title].wikitext = None
        return [listed_titles(page.wikitext, self._wiki.site) for page in articles.values() if page.wikitext]

    def _disambiguation_pages(self) -> set[str]:
        graph = live_graph(self._wiki.site, self._wiki.articles)
        return set(graph.articles["title"].filter(disambiguation_pages(graph)))

    def _linked(self) -> list[str]:
        links = ((*page.entries, *page.see_also, page.primary) for page in self._own_pages())
        return list(filter(None, chain.from_iterable(links)))

    def _add_variants(self, spelling: str, typed: str) -> None:
        """On a wiki with language variants, an article also has its names in the variant that was typed."""
        for title, article in self._wiki.articles.items():
            names = {name.replace(spelling, typed) for name in (title, *article.redirects)}
            article.redirects |= names - self._wiki.articles.keys()


def _is_meaning(title: str, keyword: str) -> bool:
    """
    >>> _is_meaning("The Kite (film)", "kite"), _is_meaning("Kite line", "kite")
    (True, False)
    """
    name, wanted = (words.words(words.unqualified(text)) for text in (title, keyword))
    return name in (wanted, ["the", *wanted])
