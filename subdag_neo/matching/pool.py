"""The articles that might belong on a keyword's page, found by a few searches of bounded size."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from subdag_neo.matching.aliases import (
    abbreviates_another,
    initials,
    key,
    names_given_later,
    names_in,
    names_in_lead,
)
from subdag_neo.matching.index import Hits, Profile, TitleIndex
from subdag_neo.matching.keywords import Keyword
from subdag_neo.matching.lexicon import FUNCTION_WORDS
from subdag_neo.matching.openings import Opening, head_noun, read_opening
from subdag_neo.matching.people import is_invented, is_person
from subdag_neo.matching.synonyms import Sense
from subdag_neo.matching.words import unqualified, words

Holder = Literal["surname", "given name"]

_LIMITS = {"epithets": 30, "aliases": 50, "initials": 100, "compounds": 30, "codes": 50, "synonyms": 30}
_MOST_BY_REDIRECT = 50  # articles with the keyword only in a longer redirect; they are many and seldom listed
_TEXT_READ = 1_000  # characters
_JUNIOR = re.compile(r",? [JS]r\.?$")
# "John the Baptist", "John II of France" and "Saint John" are known by the one name.
_RANK = re.compile(r"^(?:Saint|St\.|Pope|King|Queen|Emperor|Empress|Prince|Princess) ")
_EPITHET = re.compile(r" (?:of|the|[IVX]+)(?: .*|$)")
_NO_PERSONAL_NAME = re.compile(r"^The | (?:of|the|and|&|in) |\d|[:!?]")
_NO_PLACE = re.compile(r" & |['’](?:re|m|ll|t)\b|[!?]$")
_WORKS = frozenset(["album", "band", "book", "film", "movie", "novel", "play", "poem", "single", "song"])
_SURNAME_FIRST = re.compile(r"(?<![\w-])(?:Korean|Chinese|Taiwanese|Vietnamese|of (?:South |North )?Korea) ?")
_ONE_SYLLABLE = re.compile("[^aeiouy]*[aeiouy]+[^aeiouy]*|nguyen")


def part_of_name(keyword: Keyword, title: str) -> Holder | None:
    """What the keyword would be, if the title were a person's."""
    name = _JUNIOR.sub("", unqualified(title))
    if keyword.text.isupper() or _NO_PERSONAL_NAME.search(name):
        return None
    parts, size = name.split(), len(keyword.text.split())
    if words(" ".join(parts[-size:])) == keyword.words:
        return "surname"
    return "given name" if words(" ".join(parts[:size])) == keyword.words else None


class Member:
    """An article of the pool, and how it matches."""

    def __init__(self, keyword: Keyword, profile: Profile, disambiguation: bool, found_by: set[str]) -> None:
        self.keyword, self.profile, self.title = keyword, profile, profile.title
        self.disambiguation, self._found_by = disambiguation, found_by
        self.in_title, self.coded = keyword.is_in(self.title), "codes" in found_by

    @cached_property
    def opening(self) -> Opening:
        return read_opening(self.profile.text)

    @cached_property
    def by_initials(self) -> bool:
        return self.keyword.key in initials(words(unqualified(self.title).replace("'s ", " ")))

    @cached_property
    def named_later(self) -> bool:
        if not self._may_be_named:
            return False
        text = self._text_without_title
        return self.keyword.key in names_given_later(text) or bool(
            self.keyword.in_quotes.search(text, 0, 500)
        )

    @cached_property
    def named_in_lead(self) -> bool:
        """The index knows bold terms too. Capitals after a person's name are an honour: "Ann Kite, PC"."""
        if not self._may_be_named:
            return False
        if self.keyword.text.isupper() and not self.by_initials and self.person:
            return False
        if not self.by_initials and not self.keyword.text.isupper() and (self.spelling or "").isupper():
            return False  # a ticker or a code that happens to spell a word
        if self.keyword.key in FUNCTION_WORDS and self.spelling != self.keyword.text.upper():
            return False
        if abbreviates_another(self.keyword.text, self.title, self.opening.lead):
            return False
        if self.keyword.key in names_in_lead(self._without_title(self.opening.lead)):
            return True
        return "aliases" in self._found_by and self.keyword.key not in names_in(self.profile.text)

    @cached_property
    def sense(self) -> Sense | None:
        """In which the dictionary has the keyword stand for one of its names."""
        if "synonyms" not in self._found_by:
            return None
        names = {name.lower() for name in (self.title, *self.profile.redirects)}
        return next((sense for name, sense in self.keyword.synonyms.items() if name.lower() in names), None)

    @cached_property
    def spelling(self) -> str | None:
        """The keyword as the text first has it: "Fm" for "FM"."""
        found = self.keyword.in_any_case.findall(self.profile.text)
        if self.keyword.text in found or not found:
            return self.keyword.text if found else None
        return str(next((use for use in found if not use.islower()), found[0]))

    @property
    def aliased(self) -> bool:
        return self.named_in_lead or self.named_later

    @cached_property
    def person(self) -> bool:
        return is_person(self.opening, self.profile.categories)

    @cached_property
    def redirects(self) -> list[str]:
        """Those that hold the keyword, the shortest first."""
        return sorted(filter(self.keyword.is_in, self.profile.redirects), key=lambda name: (len(name), name))

    @property
    def names(self) -> list[str]:
        """Those by which it is scored: its title if it matches in any way of its own, and a redirect."""
        if self.in_title:
            return [self.title]
        is_compound = any(word.startswith(self.keyword.key) for word in words(self.title))
        matches = self.aliased or self.by_initials or self.coded or bool(self.sense) or is_compound
        return [self.title] * matches + self.redirects[:1]

    @cached_property
    def meaning(self) -> str | None:
        """The title or redirect that makes it a plain meaning: "Mercury (planet)", "Mercury, Nevada"."""
        if self.keyword.lists_holders(self.title):
            return self.title
        redirects = self.redirects if "meanings" in self._found_by else []  # some articles have hundreds
        own = [] if self._has_a_comma_of_its_own else [self.title]
        names = [*own, *(name for name in redirects if not self._is_sort_name(name))]
        return next(filter(self.keyword.is_meaning, names), None)

    @cached_property
    def holder(self) -> Holder | None:
        """Whether it is a person who only has the keyword as a part of their name."""
        if not self.in_title or self.meaning or not self.person or self.has_one_name:
            return None
        if is_invented(self.opening, self.profile.categories):
            return None
        part = part_of_name(self.keyword, self.title)
        return "surname" if part == "given name" and self._has_surname_first() else part

    @cached_property
    def has_one_name(self) -> bool:
        name = _EPITHET.sub("", _RANK.sub("", unqualified(self.title)))
        return self.person and words(name) == self.keyword.words

    @cached_property
    def _may_be_named(self) -> bool:
        """A quick test, which spares most members the reading of their names."""
        return "aliases" in self._found_by or self.keyword.key in key(self._text_without_title)

    @cached_property
    def _text_without_title(self) -> str:
        return self._without_title(self.profile.text)

    @property
    def _has_a_comma_of_its_own(self) -> bool:
        """As "Sugar, We're Goin Down" has, where "Sugar, Ohio" has a qualifier."""
        if not self.title.startswith(f"{self.keyword.text}, "):
            return False
        return bool(_NO_PLACE.search(self.title)) or head_noun(self.opening.predicate) in _WORKS

    def _without_title(self, text: str) -> str:
        """Or "Peter and the Wolf" would read as two names."""
        name = unqualified(self.title)
        start = text.lower().find(name.lower()) if self.in_title and not self.meaning else -1
        return text if start < 0 else f"{text[:start]}_{text[start + len(name) :]}"

    def _has_surname_first(self) -> bool:
        """As in "Lee Myung-bak" and "Yao Ming"."""
        said = " ".join([self.opening.predicate, *self.profile.categories])
        is_short = _ONE_SYLLABLE.fullmatch(self.keyword.words[0])
        return bool(is_short and _SURNAME_FIRST.search(said)) and not re.search("American|Hong Kong", said)

    def _is_sort_name(self, redirect: str) -> bool:
        """Wikis have redirects such as "Lincoln, Abraham" and "Lincoln, Battle of"."""
        return ", " in redirect.partition(" (")[0] and (
            self.person or sorted(words(redirect)) == sorted(words(self.title))
        )


@dataclass(frozen=True)
class Pool:
    keyword: Keyword
    members: list[Member]  # the most viewed first
    found: dict[str, Hits]  # by the name of the search
    wiki_size: int

    @cached_property
    def primary(self) -> Member | None:
        articles = (member for member in self.members if not member.disambiguation)
        return next((m for m in articles if self.keyword.text in (m.title, *m.profile.redirects)), None)


def gather(index: TitleIndex, keyword: Keyword, meanings: Hits, limit: int) -> Pool:
    """The pool around the meanings, with up to `limit` of the names that hold the keyword."""
    searches = keyword.searches()
    limits = {"holding": limit, **_LIMITS}
    found = dict.fromkeys(["meanings", *limits], Hits([], 0)) | {"meanings": meanings}

    def look_for(*names: str) -> None:
        if asked := {name: (searches[name], limits[name]) for name in names if searches[name]}:
            found.update(zip(asked, index.search_each(list(asked.values())), strict=True))

    look_for("holding", "aliases", "initials", "codes", "synonyms")
    # Where every name that holds the keyword is here, the epithets are too. Where not, compounds lose anyway.
    look_for("epithets" if found["holding"].total > limit else "compounds")
    found["codes"] = _coded(keyword, found["codes"])
    hits = {hit.title: hit for search in found.values() for hit in search.best}
    titles = sorted(hits, key=lambda title: (-(hits[title].views or 0), title))
    found_by = defaultdict(set)
    for name, search in found.items():
        for hit in search.best:
            found_by[hit.title].add(name)
    by_redirect = [title for title in titles if found_by[title] == {"holding"} and not keyword.is_in(title)]
    unread = set(by_redirect[_MOST_BY_REDIRECT:])
    members = [
        Member(keyword, profile, hits[profile.title].disambiguation, found_by[profile.title])
        for profile in index.profiles([title for title in titles if title not in unread], _TEXT_READ)
    ]
    return Pool(keyword, members, found, index.size)


def _coded(keyword: Keyword, found: Hits) -> Hits:
    """The one article of each place, among all that have its name."""
    articles = {hit.title: hit for hit in found.best if not hit.disambiguation}
    hits = (next(filter(None, map(articles.get, titles)), None) for titles in keyword.places)
    best = list(dict.fromkeys(filter(None, hits)))
    return Hits(best, len(best))
