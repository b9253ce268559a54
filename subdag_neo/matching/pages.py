"""What a wiki calls a keyword's page."""

import re
from typing import NamedTuple

from subdag_loaders.mediawiki.titles import as_typed, page_name
from subdag_loaders.site import Site
from subdag_neo.matching.index import Hits, TitleIndex
from subdag_neo.matching.keywords import Keyword
from subdag_neo.matching.words import containing_phrases, unqualified, words

_SPELLINGS_COUNTED = 50
_LONGEST_ABBREVIATION = 3  # letters: "PA" is no slip for "Pa", as "KITE" is for "Kite"


class KeywordPage(NamedTuple):
    keyword: Keyword  # as the wiki spells it: "Zürich" for "zurich"
    own_page: str | None  # the wiki's disambiguation page
    meanings: Hits


def find_page(index: TitleIndex, site: Site, typed: str, limit: int) -> KeywordPage:
    english = is_english(site.language)

    def meanings_of(name: str) -> tuple[Hits, list[str]]:
        found = index.search(Keyword(name, english).searches()["meanings"], limit)
        return found, [hit.title for hit in found.best if hit.disambiguation]

    name = page_name(as_typed(typed, site))
    meanings, pages = meanings_of(name)
    if name in pages and _is_qualified_as_disambiguation(index, name):
        wider, wider_pages = meanings_of(unqualified(name))
        if unqualified(name) not in wider_pages:
            return KeywordPage(Keyword(unqualified(name), english), name, wider)

    titles = [hit.title for hit in sorted(meanings.best, key=lambda hit: hit.disambiguation)]
    spellings = [spelt for title in titles for spelt in (title, unqualified(title))]
    spellings = [spelt for spelt in spellings if words(spelt) == words(name)]
    is_abbreviation = typed.isupper() and len(typed) <= _LONGEST_ABBREVIATION
    if name not in spellings and not is_abbreviation and (spellings or typed.islower()):
        commonest = _commonest_spelling(index, [*spellings[:1], name, name.upper()])
        if commonest != name:
            name = commonest
            meanings, pages = meanings_of(name)  # "KITE" has no plural, but "Kite" has
    own = (
        title
        for title in sorted(pages, key=lambda title: (title != name, page_name(title) != name, title))
        if page_name(title) == name
        or (unqualified(title) == name and _is_qualified_as_disambiguation(index, title))
    )
    return KeywordPage(Keyword(name, english), next(own, None), meanings)


def is_english(language: str) -> bool:
    """Tables name no language, and are taken for English."""
    return language.partition("-")[0] in ("", "en", "simple")


def _commonest_spelling(index: TitleIndex, spellings: list[str]) -> str:
    """The first that the most titles have: "Lee" is no slip for the village of Lée, but "nba" is for NBA."""
    titles = [hit.title for hit in index.search(containing_phrases(spellings[0]), _SPELLINGS_COUNTED).best]

    def uses(spelling: str) -> int:
        return sum(bool(re.search(rf"(?<!\w){re.escape(spelling)}(?!\w)", title)) for title in titles)

    return max(spellings, key=uses)


def _is_qualified_as_disambiguation(index: TitleIndex, title: str) -> bool:
    """Whether its brackets hold the wiki's word for such pages, such as "(Begriffsklärung)"."""
    qualifier = title.removeprefix(unqualified(title))
    if not qualifier.endswith(")") or Keyword(unqualified(title)).lists_holders(title):
        return False
    return all(hit.disambiguation for hit in index.search([f"$ {' '.join(words(qualifier))}"], 5).best)
