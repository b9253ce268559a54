"""What a category's name says: what it holds, whether it may be a heading, and what that heading is called."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from subdag_neo.selection.auto.kinds import UNKNOWN, kinds_of_nouns
from subdag_neo.selection.auto.words import head_phrase, is_plural, nouns

_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)|\d(?:0s|st|nd|rd|th)\b|^\d+(?: BCE?)?$")
_RULES = tomllib.loads(files(__package__).joinpath("names.toml").read_text(encoding="utf-8"))
_PERIODS, _CALENDAR, _BIRTHS_AND_DEATHS, _EVERYONE, _CATCH_ALLS = (
    frozenset(_RULES[key]) for key in ("periods", "calendar", "births_and_deaths", "everyone", "catch_alls")
)
# "Albums by year" only sorts other categories. "Songs by Prince" and "Films directed by women" do not.
_SORTED_BY = re.compile(
    r"(?<!ed) by [a-z].*| nach .+| (?:par|por|per|naar|efter|według|podle|pēc|piec|по) [a-zà-ÿа-я].*"
)
# What editors call these sections
_USUAL_LABELS = [
    (re.compile(r"^Geography$"), "Places"),
    (re.compile(r"^Geography of "), "Places in "),
    (re.compile(r"^Entertainment$"), "Arts and entertainment"),
]


class Name(NamedTuple):
    head: str  # the head noun, in the singular
    nouns: frozenset[str]
    plural: bool
    kind: int
    dated: bool  # "1994 albums", "Albums by year"
    incidental: bool  # says nothing of what an article is: "1994", "1994 births"
    biographical: bool  # except that it is about a person
    catch_all: bool


@lru_cache(maxsize=1 << 16)
def read_name(name: str) -> Name:
    """
    >>> name = read_name("1994 rock albums by artist")
    >>> name.head, name.plural, name.dated, name.incidental
    ('album', True, True, False)
    """
    lowered, phrase, all_nouns = name.lower(), head_phrase(name), nouns(name)
    head_nouns = all_nouns if phrase == name else nouns(phrase)
    head = head_nouns[-1] if head_nouns else name
    kinds = kinds_of_nouns(head_nouns)
    dated = bool(_YEAR.search(name)) or not _PERIODS.isdisjoint(all_nouns)
    biographical = lowered in _EVERYONE or not _BIRTHS_AND_DEATHS.isdisjoint(lowered.split())
    catch_all = lowered in _CATCH_ALLS or head in ("category", "topic") or "-speaking " in name
    return Name(
        head=head,
        nouns=frozenset(all_nouns),
        plural=is_plural(phrase.lower()),
        kind=kinds[-1] if kinds and not catch_all else UNKNOWN,
        dated=dated,
        incidental=biographical or head in _CALENDAR or (dated and (head == "event" or not head_nouns)),
        biographical=biographical,
        catch_all=catch_all,
    )


def label_of(name: str) -> str:
    """
    >>> label_of("Buildings and structures by geographical location"), label_of("Songs by Prince")
    ('Buildings and structures', 'Songs by Prince')
    """
    label = _SORTED_BY.sub("", name)
    for pattern, usual in _USUAL_LABELS:
        label = pattern.sub(usual, label)
    return label
