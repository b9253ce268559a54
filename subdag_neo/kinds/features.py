"""What the model reads: an entry's words, sorted into fields by the part that they play."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from subdag_neo.kinds.words import stem


@dataclass(frozen=True)
class Evidence:
    """What is known of an article, a red link or an unlinked line. Any part may be missing."""

    title: str = ""
    wording: str = ""  # its whole line on an editors' page, as a reader sees it
    description: str = ""
    text: str = ""  # the opening
    categories: Sequence[str] = ()
    parents: Sequence[str] = ()  # of those categories


class Field(IntEnum):
    NAME = 0
    NAME_HEAD = 1
    KEYWORD = 2
    QUALIFIER = 3
    HEAD = 4  # of "a French rock band from Versailles": band
    PHRASE = 5  # French rock band
    CONTEXT = 6  # from Versailles
    CATEGORY_HEADS = 7
    CATEGORIES = 8
    PARENTS = 9


_N_FIELDS = len(Field)

# A change to the features needs a new model: run benchmarks/kinds/train.py.
MASK = "§"
MOST_CHARACTERS = 400
MOST_WORDS = 36
MOST_CATEGORIES = 40

_TOKEN = re.compile(r"[^\W_]+|[,;:.\"!&–]")
_BRACKETS = re.compile(r"\s*\(([^()]*)\)")
_NAME_END = re.compile(
    r"[,;]\"? (?=[a-z\d]|An? |The )|: (?=[a-z])|\s[-–—]\s|—"  # punctuation before a description
    r"|(?<=[)\"])[,:]? (?!\()"  # the end of a qualifier or a quoted title
    r"| (?=(?:is|was|are|by|an?) )"
    r"|, (?=(?:[A-Z][\w.-]* ){1,3}(?!(?:of|and|de|the|upon|on) )[a-z])"  # ", American actress"
)
_OTHER_NAME = re.compile(
    r"(?:or|also|aka|a\.k\.a|formerly|commonly|often|sometimes|officially|originally|better|known"
    r"|abbreviated)\b.*?[,;] (?=an? |the )"
)
_COPULA = re.compile(r"\b(?:is|was|are|were|refers to|means)\b")
_SORT_OF = re.compile(
    r"^\W*(?:(?:an?|the|any|one of the) )?"
    r"(?:(?:\w+ )?(?:type|kind|form|sort|name|term|word|piece) (?:of|for) )?",
    re.IGNORECASE,
)
_PHRASE_ENDS = frozenset(
    """, ; . of in by from for on at to with that which who whose where when near between during about as
    into under within through over around along across against after before since off the a an used known
    starring featuring serving playing consisting containing using involving running""".split()  # noqa: SIM905
)
_TRAILER = re.compile(
    r"\w{3,}(?<!e)ed|\w+(?:al|ent|ous|ive|er|on|st|ri|te|de)ly|and|or|also|best|most|now|once|first|often"
    r"|written|made|built|found|set|born|held|sold|spoken|grown|run|given|native|active|endemic|similar|common"
)


def read(entry: Evidence, keyword: str = "") -> list[list[str]]:
    """The features of each field. The keyword is masked in the name, since every entry of a page has it."""
    fields: list[list[str]] = [[] for _ in range(_N_FIELDS)]
    title = entry.title[:MOST_CHARACTERS]
    name, gloss = split_line(entry.wording[:MOST_CHARACTERS]) if entry.wording else (title, "")
    if name or title:
        _read_name(name, _keyword_tokens(keyword), fields)
        for qualifier in _BRACKETS.findall(name + title):  # a piped link may hide the title's
            fields[Field.QUALIFIER] += _with_pairs(_tokens(qualifier))
    for definition in (gloss, entry.description[:MOST_CHARACTERS]):
        _read_definition(definition, fields)
    if entry.text:
        _read_opening(entry.text[:MOST_CHARACTERS], fields)
    for category in sorted(entry.categories)[:MOST_CATEGORIES]:
        head, words = _category(category)
        fields[Field.CATEGORY_HEADS] += head
        fields[Field.CATEGORIES] += words
    for category in sorted(entry.parents)[:MOST_CATEGORIES]:
        fields[Field.PARENTS] += _category(category)[0]
    return [list(dict.fromkeys(features)) if features[1:] else features for features in fields]


def sentence(entry: Evidence) -> str:
    """The entry in one line, for a sentence embedding."""
    opening = _BRACKETS.sub("", entry.text[:MOST_CHARACTERS])
    copula = _COPULA.search(opening, 0, 160)
    definition = opening[copula.end() if copula else 0 :][:120].split(". ")[0].strip()
    about = entry.description or definition or "; ".join(sorted(entry.categories)[:3])
    return ", ".join(filter(None, [entry.wording or entry.title, about]))[:MOST_CHARACTERS]


def split_line(line: str) -> tuple[str, str]:
    """An entry's name, and what the line says of it.

    >>> split_line("Phoenix, Arizona, a city in the United States")
    ('Phoenix, Arizona', 'a city in the United States')
    """
    for end in _NAME_END.finditer(line):
        name = line[: end.start()]
        if name.count("(") <= name.count(")") and name.count('"') + end[0].count('"') != 1:
            return name, line[end.end() :]
    return line, ""


def _read_name(name: str, keyword: frozenset[str], fields: list[list[str]]) -> None:
    written = _TOKEN.findall(_BRACKETS.sub("", name))[:MOST_WORDS]
    if not written:
        return
    plain = list(map(_normal, written))
    words = [MASK if word in keyword else word for word in plain]
    shapes = [MASK if word == MASK else _shape(token) for word, token in zip(words, written, strict=True)]
    fields[Field.KEYWORD] += [word for word in plain if word in keyword]
    fields[Field.NAME] += [*_with_pairs(words), f"^{words[0]}", "shape:" + " ".join(shapes[:5])]
    fields[Field.NAME] += [f"-{word[-3:]}" for word in words if len(word) > 4]
    head = _phrase(words)[-1:]
    fields[Field.NAME_HEAD] += [*head, f"last:{shapes[-1]}", *(f"-{w[-4:]}" for w in head if len(w) > 5)]


def _read_definition(definition: str, fields: list[list[str]]) -> None:
    if not definition:
        return
    definition = _BRACKETS.sub("", definition)
    if other_name := _OTHER_NAME.match(definition):
        definition = definition[other_name.end() :]
    lead_in = _SORT_OF.match(definition)
    start = lead_in.end() if lead_in else 0
    words = _tokens(definition[start:])
    phrase = _phrase(words)
    heads = [word for word, following in pairwise([*phrase, "and"]) if following in ("and", "or")]
    fields[Field.HEAD] += [*heads, *(f"-{head[-4:]}" for head in heads if len(head) > 6)]
    fields[Field.PHRASE] += _with_pairs(words[: len(phrase) + 1])
    fields[Field.CONTEXT] += [*_tokens(definition[:start]), *words[len(phrase) :]]
    fields[Field.CONTEXT] += map(" ".join, pairwise(words[len(phrase) : len(phrase) + 4]))


def _read_opening(text: str, fields: list[list[str]]) -> None:
    plain = _BRACKETS.sub("", text)
    if copula := _COPULA.search(plain, 0, 160):
        _read_definition(plain[copula.end() :], fields)
        if plain.startswith("In "):  # "In music, a scale is"
            fields[Field.CONTEXT] += _tokens(plain.partition(",")[0])
    else:
        fields[Field.CONTEXT] += _tokens(plain)


@lru_cache(maxsize=1 << 15)
def _category(name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A category's head, and all its words. A plural head says what members are, others their subject."""
    words = _tokens(name)
    phrase = _phrase(_tokens(_BRACKETS.sub("", name)) if "(" in name else words)
    is_plural = bool(phrase) and phrase[-1] not in _TOKEN.findall(name.lower())
    head = (*phrase[-1:], " ".join(phrase[-2:]), f"{phrase[-1]}+{is_plural:d}") if phrase else ()
    return head, (*words, *map(" ".join, pairwise(words[: len(phrase) + 1])))


def _phrase(words: list[str]) -> list[str]:
    """The opening noun phrase, without a participle after it: "tool once used by" gives "tool"."""
    for end, word in enumerate(words):
        if end and word in _PHRASE_ENDS and (len(words[end - 1]) > 1 or word != "."):
            while end > 1 and word.isalpha() and _TRAILER.fullmatch(words[end - 1]):
                end -= 1
            return words[:end]
    return words


def _with_pairs(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def _tokens(text: str) -> list[str]:
    return list(map(_normal, _TOKEN.findall(text)[:MOST_WORDS]))


@lru_cache(maxsize=1)
def _keyword_tokens(keyword: str) -> frozenset[str]:
    return frozenset(_tokens(keyword))


@lru_cache(maxsize=1 << 17)
def _normal(token: str) -> str:
    return stem(token) if token.isalpha() else re.sub(r"\d", "0", stem(token))


def _shape(token: str) -> str:
    if token.isalpha():
        return "a" if token.islower() else "A" if len(token) == 1 else "AA" if token.isupper() else "Aa"
    return "0" if token.isdigit() else "A0" if token.isalnum() else token
