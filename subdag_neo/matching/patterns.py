"""What an article's name has in common with names of other words, by which editors' choices carry over."""

import re

from subdag_neo.matching.keywords import Keyword
from subdag_neo.matching.lexicon import FUNCTION_WORDS
from subdag_neo.matching.words import unqualified, words

_NUMBER = re.compile(r"\d+|[ivx]+")
_PART = re.compile(r"[\w.]+|[-:']")


def frames(keyword: Keyword, name: str) -> list[str]:
    """What surrounds the keyword in a name: all of it, the word before, the word after, and the last word.

    >>> frames(Keyword("Ash"), "Fort Ash 12 (Ohio)")
    ['fort * 0', 'fort <', '> 0', '>> 0']
    """
    parts = [
        "0" if _NUMBER.fullmatch(part) and part not in keyword.words else part
        for part in words(unqualified(name))
    ]
    if (start := keyword.position(parts)) is None:
        return [""] * 4
    before, after = parts[:start], parts[start + len(keyword.words) :]
    plural = "s" * (parts[start : start + len(keyword.words)] != keyword.words)
    return [
        f"{''.join(before)} *{plural} {''.join(after)}".strip(),  # the same for "F.C." and "FC"
        f"{before[-1]} <{plural}" if before else "",
        f"{plural}> {after[0]}" if after else "",
        f"{plural}>> {after[-1]}" if after else "",
    ]


def shape(keyword: Keyword, name: str) -> str:
    """Its capitals, marks and small words; two stars are an abbreviation. Empty without the keyword.

    >>> [shape(Keyword("Ash"), name) for name in ("F.C. Ash", "Ash-on-Sea", "Mountain ashes", "Elm")]
    ['A *', '* - on - Aa', 'Aa *s', '']
    """
    base = unqualified(name)
    if not keyword.is_in(base):
        return ""
    return " ".join([_shape_of_part(keyword, part) for part in _PART.findall(base)])


def outline(name_shape: str) -> str:
    """Where the keyword stands, and whether the name is a proper one.

    >>> outline("* Aa Aa"), outline("Aa a *s")
    ('first, proper', 'last')
    """
    if not name_shape:
        return "absent"
    first, *later = name_shape.split()
    place = "first" if "*" in first else "last" if later and "*" in later[-1] else "within"
    return place + ", proper" * (first == "A" or any(part[0] == "A" for part in later))


def _shape_of_part(keyword: Keyword, part: str) -> str:
    plain = words(part)
    if plain[0] in keyword.words:
        return "**" if keyword.text.isupper() else "*"
    if plain == keyword.plural[-1:]:
        return "*s"
    if part in FUNCTION_WORDS or not part[0].isalnum():
        return part
    return "0" if part[0].isdigit() else "a" if part.islower() else "A" if part.isupper() else "Aa"
