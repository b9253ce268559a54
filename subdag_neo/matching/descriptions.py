"""An article's short description, as editors write it after a link. None is better than a wrong one."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from subdag_neo.matching.definitions import defining_phrase, in_english, is_about, is_sound
from subdag_neo.matching.lexicon import (
    FUNCTION_WORDS,
    GENERAL_WORDS,
    POSTMODIFIERS,
    SETTLEMENTS,
    VAGUE_NOUNS,
    lexicon,
)
from subdag_neo.matching.openings import Opening, read_opening
from subdag_neo.matching.pages import is_english
from subdag_neo.matching.people import is_invented, is_person, life_dates
from subdag_neo.matching.phrases import Phrase
from subdag_neo.matching.words import unqualified, words

_SHORT, _LONGEST = 8, 12  # words: what we aim at, and the most where a phrase cannot end sooner
_DATES = re.compile(
    r" \((born \d{4}|died \d{3,4}|(?:c\. ?)?\d{1,4}(?: BCE?)? ?[–-] ?(?:c\. ?)?\d{1,4}(?: BCE?)?)\)$"
)
_NO_DESCRIPTION = re.compile(r"Wikimedia |Topics referred to by the same term|none$", re.IGNORECASE)
_PLACES_IN = re.compile(r"(\w+) (?:and \w+ )?(?:in|of) ((?:the )?[A-Z][^(,]*)")  # a category's name
_EMPTY_WORDS = FUNCTION_WORDS | VAGUE_NOUNS | GENERAL_WORDS
_WORK = "album|book|film|movie|novel|play|poem|song"
_MADE = "(?:directed|recorded|written)"
_SETTLEMENT = "|".join(sorted(SETTLEMENTS))
_PRAISE = (
    r"(?:(?:very |world[- ])?(?:famous|notable|noted|well[- ]known|prominent|renowned|acclaimed)"
    r"|distinguished|influential|successful|popular(?! music| culture| song)|up[- ]and[- ]coming"
    r"|(?:\w+-time )?(?:(?:[A-Z][\w-]*,?|and|award) ){0,5}?[\w-]*(?:winning|nominated))"
)
_PLAINER = [
    (re.compile(wordy), plain)
    for wordy, plain in [
        (r",? (?:(?:that|which) is )?(?:located|situated)(?= (?:in|on|at|near) )", ""),
        (r" (in|of|from) the (?:U\.S\. |US |United States |American )?[Ss]tate of (?=[A-Z])", r" \1 "),
        (rf"\b({_SETTLEMENT}) found(?= in )", r"\1"),
        (rf"^(an? (?:\w+ )?(?:{_SETTLEMENT})) of (?=[A-Z])", r"\1 in "),
        (rf"\b({_WORK}) (?:(?:that|which) was )?{_MADE}(?: and {_MADE})?(?= by [A-Z])", r"\1"),
        (r'^(an? \w+) (?:in|of) the ([A-Z][\w-]+) "?d[eé]parte?ment"?(?: in .*|$)', r"\1 in \2"),
        (r" the county of (?=[A-Z]\w+ County)", " "),
        (rf"^(an? )(?:{_PRAISE},? (?:and )?)+(?!and |of |in |by |for )", r"\1"),
        (r"^(?:an?|the) (?:name|term|word) (?:for|given to|used for) (?=an? )", ""),
        (r"^the (?=one of )", ""),
        (r"\bUnited States of America\b", "United States"),
        (rf"\b({_SETTLEMENT}) of [\d,.]+ (?:people|inhabitants)\b", r"\1"),
        (r"^a (?!one|once|[Ee]u|[Oo]u)(?=[AEIOaeio])", "an "),
        (r"^an (?=2|19|Uni[tv]|Euro|[B-DF-GJ-NP-TV-Zb-df-gj-np-tv-z][a-z]{3})", "a "),
    ]
]
_DATED = re.compile(r"(?<=[a-z]{3})(?:,? from (?:[A-Z][a-z]+ )?\d.{0,20} (?:to|until)|, born) .*")
_OF_A_WORD = re.compile(
    r"(?:an?|the) (?:\w+ )?(?:name|phrase|term|word)(?:$| (?:for|given|that|used|which) )"
)
_NO_ROLE = re.compile(r"(?:[A-Z][\w-]+ )*(?:man|person|woman)")
# A category such as "Welsh rock singers", and not one by club, faith or sex.
_OCCUPATION = re.compile(
    r"(?!Jewish|Christian|Lesbian)([A-Z][a-z]+(?:an|sh|ese|ch|i) "
    r"(?:(?!women|male|female)[a-z-]+ )*[a-z]+(?:er|or|ist|ian|ect|et))s"
)
_OFFICEHOLDERS = re.compile(r"((?:Prime |Vice )?\w+)s( of (?:the )?[A-Z][\w ]+)")
# Such an article has the categories of a person's birth and death.
_EVENT = re.compile("(?:Assassination|Death|Disappearance|Execution|Killing|Murder|Shooting) of ")
_BY_A_MAKER = re.compile(r" \([A-Z][^()]* (song|album|EP|novel)\)$")
_PLAIN_PLACE = re.compile(
    r"an? (?!former |fictional )(?:[\w-]+ )?"
    r"(?:borough|city|commune|community|municipality|place|town|village)(?: (?:in|of) .*)?"
)
_OFFICE = re.compile(
    r"(?:the )?((?:(?:\d+\w\w|Prime|Vice|Grand) )*(\w+)(?: consort)? of (?:the )?[A-Z][\w-]+"
    r"(?:,? (?:and |of )?[A-Z][\w-]+(?! of))*)"
    r"(?=\.$|,? (?:from|between|until|since|for|in|during|who|and (?:the|an?)) )"
)
_NOUN_GROUP_END = re.compile(rf"[,;]|\.(?: |$)| (?:{'|'.join(sorted(FUNCTION_WORDS))}|best|known|He|She) ")
# Three of a longer list will do. The last is a single word, so it is no adjective of the next.
_ROLES = re.compile(r"^([\w -]*[a-z], [a-z -]+), ([a-z]+(?:er|or|ist|ian))(?:, [a-z -]+){2,}$")
_IDENTIFYING = ("in", "by", "from", "near", "on")


class Description(NamedTuple):
    phrase: str = ""  # "American actor", "a city in Arkansas"
    dates: str = ""  # of a person's life: "1809–1865", "born 1960"


def describe(
    title: str,
    text: str,
    *,
    description: str = "",
    categories: Iterable[str] = (),
    heading: str = "",
    language: str = "en",
) -> Description:
    """From the wiki's own short `description` if there is one, and else from the opening `text`.

    >>> describe("Ann Kite", "Ann Kite (born 3 May 1960) is a Welsh poet who lives in Bath.")
    Description(phrase='Welsh poet', dates='born 1960')
    """
    opening, categories = read_opening(text), list(categories)
    defining, english = defining_phrase(title, opening), is_english(language)
    person = is_person(opening, categories) and not _EVENT.match(title)
    person = person and not is_invented(opening, categories)
    dates = ""
    if person:
        own = opening if defining or is_about(title, opening) else read_opening("")
        dates = life_dates(own, categories, english)
    known = {_stem(word) for word in words(f"{title} {heading}")}
    if description and not _NO_DESCRIPTION.match(description):
        if not english:
            return Description(description, "" if re.search(r"\d{4}", description) else dates)
        # The years after an officeholder's description may be those in office.
        given = _DATES.search(description)
        if given and (given[1] == dates or given[1].startswith(("born", "died"))):
            description, dates = description[: given.start()], given[1]
        phrase = _uncapitalised(description)
    elif english and (work := _BY_A_MAKER.search(title)):
        return Description(_year_of(work[1], categories))
    elif defining and in_english(opening):
        phrase = _shortened(_plainer(defining, opening, person), person, known)
        if _OF_A_WORD.match(phrase):
            phrase = ""
        if phrase.startswith("a") and phrase.islower() and unqualified(title) == title:
            phrase += _where(phrase.rpartition(" ")[2], categories, text, known)
        if ", " in title.partition(" (")[0] and _PLAIN_PLACE.fullmatch(phrase):
            phrase = ""  # the title says that it is a place, and where
    else:
        phrase = _whole(defining) if defining else ""
    if dates and english and not phrase:
        phrase = _occupation(categories, f"{opening.subject} {opening.predicate}")
    if person and english and not phrase:
        phrase = _role(title, opening, bool(dates)) or _only_occupation(categories)
    if _NO_ROLE.fullmatch(phrase):
        phrase = _only_occupation(categories)
    if "–" in dates and not description:
        phrase = re.sub("^(?:former|retired) (?=.* )", "", phrase)
    if dates.startswith("born") and dates in title:
        dates = ""
    return Description(phrase if _adds_to(phrase, known) else "", dates)


def _plainer(phrase: Phrase, opening: Opening, person: bool) -> Phrase:
    said = phrase.up_to(phrase.clause_end())
    if person:
        said = _DATED.sub("", said)
    said = _in_plain_words(said)
    if opening.verb == "was" and phrase.tokens[0] == "a" and phrase.tokens[1] in SETTLEMENTS | {"country"}:
        said = "a former" + said[1:]
    return Phrase(said)


def _in_plain_words(said: str) -> str:
    for wordy, plain in _PLAINER:
        said = wordy.sub(plain, said)
    return said


def _shortened(phrase: Phrase, person: bool, known: set[str]) -> str:
    """The noun with its adjectives, and where there is room, its place or maker."""
    ends = [end for end in (*phrase.early_ends(), len(phrase.tokens)) if phrase.n_words(end) <= _LONGEST]
    ends = [end for end in ends if is_sound(phrase.up_to(end))]
    if not ends:
        return ""
    end, *longer = ends
    if person and phrase.tokens[end : end + 2] == ["and", "the"]:  # that role is the greater one
        if not longer and (second := _shortened(Phrase(phrase.after(end + 1)), person, known)):
            return second
        end = longer[0] if longer else end
    elif longer and phrase.n_words(longer[0]) <= _SHORT + 1:
        core, more = phrase.tokens[:end], phrase.tokens[end : longer[0]]
        names = " ".join(word for word in more if not word.islower())
        if more[0] in _IDENTIFYING and names:
            wanted = _adds_to(names, known) and not (person and any(word[0].isupper() for word in core))
        else:  # "a device" says little, and "a device that cools food" is short enough
            wanted = len(core) == 2 and longer[0] == len(phrase.tokens)
        end = longer[0] if wanted else end
    if not person and _is_vague(phrase, end):
        fuller = (later for later in longer if later > end and not _is_vague(phrase, later))
        if (end := next(fuller, end)) == 2:
            return ""
    said = _without_known_places(phrase.up_to(end), known)
    return _ROLES.sub(r"\1 and \2", re.sub("^(?:an?|the) ", "", said)) if person else said


def _is_vague(phrase: Phrase, end: int) -> bool:
    """Whether what matters comes later, as with "a theory (that ...)" or "a Welsh company (that ...)"."""
    last, *following = phrase.tokens[end - 1 : end + 2]
    is_bare = end == 2 and following != [] and following[-1].islower() and last not in SETTLEMENTS
    return is_bare or (end <= 4 and last in _EMPTY_WORDS) or not _adds_to(phrase.up_to(end), set())


def _without_known_places(said: str, known: set[str]) -> str:
    """
    >>> _without_known_places("a city in Ash County, Iowa, United States", {"iowa"})
    'a city in Ash County'
    """
    places = re.fullmatch(r"(an? .*?) in ([A-Z][^,]*(?:, (?:the )?[A-Z][^,]*)*)", said)
    if not places or " and " in places[2] or " or " in places[2]:
        return said
    kept = list(takewhile(lambda place: _adds_to(place, known), places[2].split(", ")))
    if kept:
        return f"{places[1]} in {', '.join(kept[:2])}"
    noun_group, _, last = places[1].rpartition(" ")
    is_participle = last in POSTMODIFIERS or (last.endswith("ed") and last not in lexicon().nouns)
    return noun_group if is_participle and " " in noun_group else places[1]


def _where(noun: str, categories: list[str], text: str, known: set[str]) -> str:
    """What tells one "commune" from another: " in Aisne", where a category and the text agree on that."""
    found = filter(None, map(_PLACES_IN.fullmatch, categories)) if noun in SETTLEMENTS else ()
    places = sorted(
        named[2] for named in found if _stem(named[1].lower()) == _stem(noun) and named[2] in text
    )
    return next((f" in {place}" for place in places if _adds_to(place, known)), "")


def _year_of(work: str, categories: list[str]) -> str:
    """All that editors add where the title names the maker: [[Halo (Beyoncé song)]], 2008."""
    years = (re.fullmatch(rf"(\d{{4}}) (?:{work}|single|book)s", name) for name in categories)
    return min((year[1] for year in years if year), default="")


def _role(title: str, opening: Opening, is_dated: bool) -> str:
    """For a person whose sentence is no plain definition: the office, or the noun with its adjectives.

    >>> _role("Ann", read_opening("Ann (1900–1950) was Queen of Kent until she fled to Bath."), True)
    'Queen of Kent'
    >>> _role("Ann", read_opening("Ann was born in Bath. She is a Welsh poet and has won prizes."), False)
    'Welsh poet'
    """
    again = re.match("(?:He|She) (?:is|was) (.*)", opening.second_sentence)
    is_about_them = is_dated or is_about(title, opening)
    for predicate in (opening.predicate if is_about_them else "", again[1] if again else ""):
        if (office := _OFFICE.match(predicate)) and office[2].lower() in lexicon().person_nouns:
            return office[1]
        if predicate.startswith(("a ", "an ")):
            group = _NOUN_GROUP_END.split(_in_plain_words(predicate).partition(" ")[2])[0]
            noun = group.rpartition(" ")[2].lower()
            if noun in lexicon().person_nouns and 0 < group.count(" ") < _SHORT and is_sound(group):
                return group
    return ""


def _occupation(categories: list[str], sentence: str) -> str:
    """From the category whose noun comes first in the opening sentence."""
    uses = [
        (use.start(), -len(occupation), occupation)
        for occupation in _occupations(categories)
        if (use := re.search(rf"\b{occupation.split()[-1]}s?\b", sentence))
    ]
    return min(uses)[2] if uses else ""


def _only_occupation(categories: list[str]) -> str:
    """The one office that the categories give, or else their one occupation."""
    held = (named for named in map(_OFFICEHOLDERS.fullmatch, categories) if named)
    offices = [named[1] + named[2] for named in held if words(named[1])[-1] in lexicon().person_nouns]
    return next((found[0] for found in (offices, _occupations(categories)) if len(found) == 1), "")


def _occupations(categories: list[str]) -> list[str]:
    found = (named[1] for named in map(_OCCUPATION.fullmatch, categories) if named)
    return [occupation for occupation in found if FUNCTION_WORDS.isdisjoint(occupation.split())]


def _whole(phrase: Phrase) -> str:
    """We cannot shorten other languages, and there a full stop after a number may end no sentence."""
    end = len(phrase.tokens)
    said = phrase.up_to(end)
    return said if phrase.n_words(end) <= _LONGEST and is_sound(said) and len(phrase.tokens[-1]) > 3 else ""


def _uncapitalised(description: str) -> str:
    first, second, *_ = [*description.split(), "", ""]
    is_common = first.lower() in lexicon().common_words and first[1:].islower() and not second[:1].isupper()
    return description[0].lower() + description[1:] if is_common else description


def _adds_to(phrase: str, known: set[str]) -> bool:
    return bool(phrase) and any(
        _stem(word) not in known for word in words(phrase) if word not in _EMPTY_WORDS
    )


def _stem(word: str) -> str:
    """Enough to match "city" with "Cities"."""
    return re.sub("(?:ies|y|s)$", "", word)
