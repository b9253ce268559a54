"""Telling that an article is about one person, and when they lived."""

import re
from collections.abc import Iterable

from subdag_neo.matching.lexicon import lexicon
from subdag_neo.matching.openings import Opening, head_noun

_YEAR = r"(\d{1,4}(?: BC)?)"
_BORN = re.compile(
    rf"{_YEAR} births|Geboren (\d+)|Naissance en (?:\w+ )?(\d+)|Nacidos en (\d+)|Nati nel (\d+)"
    r"|Nascidos em (\d+)|Родившиеся в (\d+) году|Urodzeni w (\d+)|Födda (\d+)|(\d+)年[生出]生?"
)
_DIED = re.compile(
    rf"{_YEAR} deaths|Gestorben (\d+)|Décès en (?:\w+ )?(\d+)|Fallecidos en (\d+)|Morti nel (\d+)"
    r"|Mortos em (\d+)|Умершие в (\d+) году|Zmarli w (\d+)|Avlidna (\d+)|(\d+)年(?:没|逝世)"
)
_PEOPLE = re.compile(r"Living people$|People from |.* (?:births|deaths)$")
_BRACKETS = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")
_DAY = r"(?:(?:\d\d?(?:st|nd|rd|th)? (?:of )?)?[A-Z][a-z]{2,8},? (?:\d\d?(?:st|nd|rd|th)?,? )?)"
_FULL_DATE = re.compile(r"\d\d? [A-Z][a-z]{2,8},? \d{4}|[A-Z][a-z]{2,8} \d\d?,? \d{4}")
_PLACE = r"(?:(?: in|,) [^\d;–—]+?)?"
_SPAN = re.compile(
    rf"(?:^|[;,] |born )(c\. ?)?{_DAY}?(\d{{3,4}}){_PLACE} ?[–—-] ?"
    rf"(?:died )?(c\. ?)?{_DAY}?(\d{{3,4}}){_PLACE}(?:$|;)"
)
_BIRTH = re.compile(
    rf"\b(?:[Bb]orn|b\.):? (?:[^\d;]*?(?:, | on | in ))??(?:on |in )?{_DAY}?(\d{{4}}){_PLACE}$"
)
_PERSONAL_NAME = re.compile(r"(?!(?:The|An?|In) )[A-Z][^\s:\d]*(?: [^\sa-z&\d][^\s:\d]*){1,4}")
_INVENTED = re.compile(
    r".{0,35}\b(?:character(?! actor| actress)|fictional|fictitious|god|goddess|mytholog\w+)\b"
)
_GROUPS = ("band", "duo", "group", "trio")
_SHORTEST_LIFE, _LONGEST_LIFE = 16, 122  # a shorter span is more often a reign
_EARLIEST_LIVING = 1910


def is_person(opening: Opening, categories: Iterable[str]) -> bool:
    if head_noun(opening.predicate) in _GROUPS:  # a band may be among the "People from" its town
        return False
    return has_a_life(opening, categories) or (
        opening.verb in ("is", "was")
        and not opening.second_sentence.startswith(("It ", "Its ", "The "))
        and bool(_PERSONAL_NAME.fullmatch(opening.subject))
        and head_noun(opening.predicate) in lexicon().person_nouns
    )


def is_invented(opening: Opening, categories: Iterable[str]) -> bool:
    return bool(_INVENTED.match(opening.predicate)) or any(
        name.endswith(" characters") for name in categories
    )


def has_a_life(opening: Opening, categories: Iterable[str]) -> bool:
    """A span of years is not enough, since wars have one too."""
    if any(_PEOPLE.match(name) or _BORN.fullmatch(name) or _DIED.fullmatch(name) for name in categories):
        return True
    if (
        opening.second_sentence.startswith(("He ", "His ", "She ", "Her "))
        and "ship" not in opening.predicate
    ):
        return True
    brackets = " ".join(_BRACKETS.findall(opening.lead))
    return bool(re.search(r"\b[Bb]orn\b", brackets)) or _is_life(*_years_of(_FULL_DATE.findall(brackets)))


def life_dates(opening: Opening, categories: Iterable[str], english: bool = True) -> str:
    """The years of a person's life. None are given where the opening and the categories disagree.

    >>> life_dates(Opening("Ann Kite (3 May 1901 – 1980)", "Ann Kite", "was", "a poet.", ""), [])
    '1901–1980'
    """
    categories = list(categories)
    born, died = _year_in(categories, _BORN), _year_in(categories, _DIED)
    for brackets in map(str.strip, _BRACKETS.findall(opening.lead)):
        if (span := _SPAN.search(brackets)) and _is_life(int(span[2]), int(span[4])):
            if born not in ("", span[2]) or died not in ("", span[4]):
                return ""
            first, last = (f"c. {span[i + 1]}" if span[i] else span[i + 1] for i in (1, 3))
            return f"{first} – {last}" if " " in first + last else f"{first}–{last}"
        if birth := _BIRTH.search(brackets):
            if born not in ("", birth[1]):
                return ""
            born = birth[1]
    if born and died:
        return f"{born.removesuffix(' BC') if died.endswith('BC') else born}–{died}"
    if died:
        return f"died {died}" if english else f"† {died}"
    # A year of birth alone says that the person lives.
    if (
        born.isdigit()
        and int(born) >= _EARLIEST_LIVING
        and (opening.verb != "was" or "Living people" in categories)
    ):
        return f"born {born}" if english else f"* {born}"
    return ""


def _year_in(categories: list[str], pattern: re.Pattern[str]) -> str:
    """A page about a duo has two years of birth, and so none."""
    years = {found[found.lastindex or 0] for found in map(pattern.fullmatch, categories) if found}
    return years.pop() if len(years) == 1 else ""


def _years_of(dates: list[str]) -> tuple[int, int]:
    return (int(dates[0][-4:]), int(dates[1][-4:])) if len(dates) == 2 else (0, 0)


def _is_life(born: int, died: int) -> bool:
    return _SHORTEST_LIFE <= died - born <= _LONGEST_LIFE
