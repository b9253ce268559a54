"""What matching asks of a wiki. `store.titles.StoredTitles` answers it from Neo4j."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from subdag_loaders.site import Site

Search = tuple[Sequence[str], int]  # phrases, and the most hits that are wanted


class Hit(NamedTuple):
    """An article that a search found."""

    title: str
    views: float | None = None
    disambiguation: bool = False


class Hits(NamedTuple):
    best: list[Hit]  # the most viewed first
    total: int
    complete: bool = True  # False where there were too many to count, and `total` is a lower bound


class Profile(NamedTuple):
    """What the ranker reads of an article."""

    title: str
    views: float | None = None
    redirects: Sequence[str] = ()
    text: str = ""  # the start of it
    categories: Sequence[str] = ()


class TitleIndex(Protocol):
    site: Site | None  # None for a user's own data
    live: bool  # a running wiki, where an article without views has unknown ones and not none
    size: int  # the number of articles

    def search(self, phrases: Sequence[str], limit: int) -> Hits:
        """The articles whose terms (see `words`) hold one of the phrases. "kite*" is a word's start."""
        return self.search_each([(phrases, limit)])[0]

    def search_each(self, searches: Sequence[Search]) -> list[Hits]:
        """Several searches, which cost a database little more than one."""

    def profiles(self, titles: Iterable[str], characters: int) -> list[Profile]:
        """These articles in this order, with so many characters of their texts."""

    def spelled_like(self, keyword: str) -> list[str]:
        """Some names with words that are spelled like the keyword's."""
