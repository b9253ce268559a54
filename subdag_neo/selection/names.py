"""What categories' names say: what they hold, whether they may be headings, and what those are called."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import count
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from subdag_neo.dag.arrays import Ints
from subdag_neo.dag.row_cache import RowCache
from subdag_neo.dag.walks import Mask
from subdag_neo.kinds.words import stem
from subdag_neo.selection.language import ENGLISH
from subdag_neo.selection.words import LINKS, is_plural, words

NONE = -1
WIDTH = 6  # nouns of a name that are compared

_RULES = tomllib.loads(files(__package__).joinpath("names.toml").read_text(encoding="utf-8"))
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)|\d0s\b")
_LETTER = re.compile(r"[^\W\d_]")
_READING = np.dtype(
    [
        ("head", np.int64),  # the hash of the head noun, or NONE
        ("nouns", np.int64, WIDTH + 1),
        ("plural", np.bool_),  # the head noun is
        ("depiction", np.bool_),
        ("dated", np.bool_),
        ("incidental", np.bool_),  # it says nothing of what an article is, or only that it is about a person
        ("never_heading", np.bool_),
        ("label", np.int64),  # the hash of its label in lower case
    ],
    align=True,
)


def never_headings(names: Sequence[str], language: str = "") -> Mask:
    """Which of a wiki's categories only date their members, or hold nearly anything.

    >>> never_headings(["1994 albums", "Living people", "Contents", "44", "Set theory", "C++", "水"]).tolist()
    [True, True, True, True, False, False, False]
    """
    return CategoryNames(names, language).never_heading


class CategoryNames:
    """Arrays with a value for each name. A page can have tens of thousands, so each is read only once.

    >>> names = CategoryNames(["1994 rock albums by artist", "1994 births", "Albums"], "en")
    >>> names.incidental.tolist(), bool(names.head[0] == names.head[2]), names.labelled("albums").tolist()
    ([False, True, False], True, [False, False, True])
    """

    def __init__(self, names: Sequence[str], language: str) -> None:
        read = _readings(language)(names)
        self.head: Ints = read["head"].copy()
        self.nouns: Ints = read["nouns"].copy()
        self.plural: Mask = read["plural"].copy()
        self.depiction: Mask = read["depiction"].copy()
        self.dated: Mask = read["dated"].copy()
        self.incidental: Mask = read["incidental"].copy()
        self.never_heading: Mask = read["never_heading"].copy()
        self._labels: Ints = read["label"].copy()

    def labelled(self, label: str) -> Mask:
        """Which names have a label, given in lower case."""
        return np.asarray(self._labels == hash(label))


@lru_cache(maxsize=2)
def _readings(language: str) -> RowCache:
    return RowCache(lambda names: _Reader(names).read(language), _READING, most=300_000)  # 60 MB


class _Reader:
    """Reads many names at once, and each distinct word once."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._size = names, len(names)
        self._lowered = [name.lower() for name in names]
        self._owner = np.repeat(np.arange(self._size), [name.count(" ") + 1 for name in self._lowered])
        self._tokens, self._token = _numbered(" ".join(self._lowered).split(" "))

    def read(self, language: str) -> NDArray[np.void]:
        tokens, lowered, read = self._tokens, self._lowered, np.zeros(self._size, _READING)
        readings = list(map(_read, tokens))
        nouns, plurals, years, letters = (list(map(itemgetter(part), readings)) for part in range(4))
        is_noun = self._spread(map(bool, nouns))
        noun = np.fromiter(map(hash, nouns), np.int64)[self._token]

        links = self._spread(token in LINKS or token[:1] == "(" for token in tokens)
        links &= self._rank(np.ones_like(links)) > 1  # "Set theory" is no theory that is set somewhere
        in_head = is_noun & (self._rank(links) == 0)
        head = self._last(in_head, self._token)
        read["head"], read["plural"] = self._last(in_head, noun), np.array([*plurals, False])[head]
        place = np.minimum(self._rank(is_noun)[is_noun] - 1, WIDTH)
        read["nouns"] = NONE
        read["nouns"][self._owner[is_noun], place] = noun[is_noun]
        read["label"] = [hash(label_of(name, language).lower()) for name in self._names]

        def listed(texts: Iterable[str], rule: str) -> Mask:
            return np.fromiter(map(_listed(rule, language).__contains__, texts), np.bool_)

        after_in = self._rank(self._spread(token == "in" for token in tokens)) > 0
        read["depiction"] = self._total(self._spread(listed(nouns, "depictions")) & after_in) > 0
        number = self._total(self._spread(letters)) == 0  # "44"
        dates = self._spread(listed(nouns, "periods")) | self._spread(years)
        read["dated"] = dated = number | (self._total(dates) > 0)  # "1994 albums", "Albums by year"
        incidental = number | listed(lowered, "everyone") | listed([*nouns, ""], "calendar")[head]
        incidental |= self._total(self._spread(listed(tokens, "life_dates"))) > 0
        incidental |= dated & np.array([noun == "event" for noun in [*nouns, ""]])[head]
        catch_all = listed(lowered, "catch_alls") | listed([*nouns, ""], "catch_all_heads")[head]
        read["incidental"], read["never_heading"] = incidental, dated | incidental | catch_all
        return read

    def _spread(self, by_distinct_token: Iterable[bool]) -> Mask:
        return np.fromiter(by_distinct_token, np.bool_)[self._token]

    def _total(self, chosen: Mask) -> Ints:
        return np.bincount(self._owner[chosen], minlength=self._size)

    def _rank(self, chosen: Mask) -> Ints:
        """For each token, how many of the chosen its name has had so far."""
        totals = self._total(chosen)
        return np.asarray(np.cumsum(chosen) - (np.cumsum(totals) - totals)[self._owner])

    def _last(self, chosen: Mask, values: Ints) -> Ints:
        """For each name, the value of its last chosen token."""
        totals = self._total(chosen)
        return np.where(totals > 0, np.append(NONE, values[chosen])[np.cumsum(totals)], NONE)


@lru_cache(maxsize=1 << 18)  # pages share most of their words
def _read(token: str) -> tuple[str, bool, bool, bool]:
    """A token's noun, whether that is in the plural, and whether the token holds a year, and a letter."""
    word = "".join(words(token)[-1:])
    return stem(word), is_plural(word), bool(_YEAR.search(token)), bool(_LETTER.search(token))


def _numbered(texts: Sequence[str]) -> tuple[list[str], Ints]:
    numbers = dict(zip(dict.fromkeys(texts), count()))
    return list(numbers), np.fromiter(map(numbers.__getitem__, texts), np.int64, len(texts))


@cache
def _listed(rule: str, language: str) -> frozenset[str]:
    """A language's own list. Where the language is unknown, that of all."""
    tables = [_RULES.get(language, {})] if language else _RULES.values()
    return frozenset(word for table in tables for word in table.get(rule, ()))


def label_of(name: str, language: str) -> str:
    """A name without the part that only sorts its subcategories.

    >>> [label_of(name, "en") for name in ("Albums by year", "Songs by Prince", "Pay per click engines")]
    ['Albums', 'Songs by Prince', 'Pay per click engines']
    """
    for preposition in sorted(_listed("sorted_by", language)):
        before, found, after = name.partition(f" {preposition} ")
        # German nouns have capitals. Elsewhere a capital starts a name, and "directed by" is no sorting.
        if found and (after[:1].islower() or preposition == "nach") and not before.endswith("ed"):
            name = before
    if language == ENGLISH and name.startswith("Geography"):
        return "Places" if name == "Geography" else re.sub("^Geography of ", "Places in ", name)
    return name
