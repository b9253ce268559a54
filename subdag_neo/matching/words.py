"""The words by which titles are found.

Neo4j's analysers drop "Will", miss "Zurich" or read "C++" as "C", so we index words of our own making.
A name is indexed as `^ apple $ band`: the marks enclose what it would be called without its qualifier.
"""

import re
import unicodedata
from collections.abc import Iterable

_QUALIFIER = re.compile(r"(?<=\S)(?:, .*| \(.*\)|（.*）)$", re.DOTALL)
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})


class _Folding(dict[int, str]):
    """For `str.translate`: lower case, no accents, and a space for what is no part of a word."""

    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        self[code] = "".join(map(_fold, letters.translate(_PLAIN)))
        return self[code]


def _fold(letter: str) -> str:
    if "\u0300" <= letter <= "\u036f":
        return ""
    if unicodedata.category(letter)[0] not in "LNM" and letter not in "+#":
        return " "
    return f" {letter} " if unicodedata.name(letter, "").startswith(_UNSPACED) else letter


_FOLDING = _Folding()
_ASCII_FOLDING = "".join(_FOLDING[code] for code in range(128)).encode().ljust(256)  # several times quicker


def words(text: str) -> list[str]:
    """
    >>> words("Zürich: AC/DC & C++"), words("!!!")
    (['zurich', 'ac', 'dc', 'c++'], ['212121'])
    """
    folded = text.encode().translate(_ASCII_FOLDING).decode() if text.isascii() else text.translate(_FOLDING)
    return folded.split() or text.strip().encode(errors="replace").hex().split()


def unqualified(title: str) -> str:
    """
    >>> unqualified("Apple (band)"), unqualified("Apple, Oklahoma"), unqualified("Apple pie")
    ('Apple', 'Apple', 'Apple pie')
    """
    return _QUALIFIER.sub("", title)


def index_terms(names: Iterable[str]) -> str:
    """
    >>> index_terms(["Apple (band)", "The Apples"])
    '^ apple $ band ^ the apples $'
    """
    terms: list[str] = []
    for name in names:
        base = unqualified(name) if "(" in name or "," in name or "（" in name else name
        terms += ["^", *words(base), "$", *name[len(base) :].translate(_FOLDING).split()]
    return " ".join(terms)


def meaning_phrases(keyword: str) -> list[str]:
    """The terms of names that are the keyword, with a qualifier or without."""
    return [f"^ {' '.join(words(keyword))} $", index_terms([keyword])]


def containing_phrases(keyword: str) -> list[str]:
    """The terms of names that hold the keyword's words in a row, wherever the qualifier starts."""
    parts = words(keyword)
    phrases = [parts, *([*parts[:gap], "$", *parts[gap:]] for gap in range(1, min(len(parts), 20)))]
    return [" ".join(phrase) for phrase in phrases]
