"""An invented wiki with the shape of English Wikipedia. `generate_dumps.py` writes it out.

Every category and article has a place on a ring of topics, and most of its parents lie near that place. So
related articles share ancestors and words, and a closure widens level by level as a real one does.
"""

from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

PAGES, ARTICLES, REDIRECTS, CATEGORIES = 64_000_000, 7_000_000, 11_000_000, 2_500_000
LINKS, LINK_TARGETS = 209_000_000, 100_000_000
APOSTROPHE = "\x01"  # stands for one until the writer has quoted the text

_LEVELS = (1, 14, 60, 180, 400, 700, 1_100, 1_600, 2_400, 4_000, 9_000, 30_000, 110_000, 380_000, 900_000)
_HIDDEN_SHARE = 0.014
_TOPICS = 4_000
_WORDS = 200_003  # a prime, so that multiplying shuffles the words


class Words:
    """A distinct title for each number, computed so that none has to be kept."""

    def __init__(self, random: np.random.Generator) -> None:
        syllables = [
            "".join(s) for s in product("bcdfghklmnprstvw", "aeiou", ["", "", "", "n", "r", "l", "s"])
        ]
        syllables += ["zé", "kö", "ña", f"o{APOSTROPHE}d"]
        drawn = [
            pl.Series(syllables).gather(random.integers(len(syllables), size=2 * _WORDS)) for _ in range(3)
        ]
        third = drawn[2].scatter(np.flatnonzero(random.random(2 * _WORDS) < 0.5), "")
        self.lower = (drawn[0] + drawn[1] + third).unique(maintain_order=True).head(_WORDS)
        self.capital = self.lower.str.head(1).str.to_uppercase() + self.lower.str.slice(1)

    def titles(self, numbers: Integers) -> pl.Series:
        common = (_WORDS ** scatter(numbers)).astype(np.int64)  # Zipf's law
        own, kind = self._own_words(numbers)
        return self.capital.gather(common) + "_" + own + "_" + kind

    def category_titles(self, numbers: Integers, places: Floats) -> pl.Series:
        own, kind = self._own_words(numbers)
        return self.capital.gather(_topic(places)) + "_" + kind + "s_of_" + own

    def topics(self, places: Floats) -> pl.Series:
        return self.lower.gather(_topic(places))

    def _own_words(self, numbers: Integers) -> tuple[pl.Series, pl.Series]:
        word = numbers * 7_919 % _WORDS
        return self.capital.gather(word), self.lower.gather(numbers // _WORDS + word % 40)


class Categories:
    """Visible categories level by level from the top, then the parent of hidden ones, then those."""

    def __init__(self, count: int, words: Words, random: np.random.Generator) -> None:
        self.count, self.visible = count, count - max(round(count * _HIDDEN_SHARE), 2)
        self._random = random
        starts = np.cumsum((0, *_LEVELS))
        self._starts = np.append(starts[starts < 0.7 * self.visible], self.visible)
        self._sizes = np.diff(self._starts)
        numbers = np.arange(self.visible)
        levels = self._starts.searchsorted(numbers, "right") - 1
        places = (numbers - self._starts[levels] + 0.5) / self._sizes[levels]

        children = np.repeat(numbers[1:], 1 + random.poisson(2.5, self.visible - 1))
        above = np.maximum(
            levels[children] - random.geometric(0.8, len(children)), np.minimum(levels[children] - 1, 1)
        )
        self._acyclic = _matrix(children, self._near(places[children], above), count)
        tracked = np.repeat(numbers[1:], random.poisson(1.0, self.visible - 1))
        hidden = np.arange(self.visible + 1, count)
        self.parents = (
            self._acyclic
            + self._cycles()
            + _matrix(tracked, self.hidden(len(tracked)), count)
            + _matrix(hidden, np.full(len(hidden), self.visible), count)
        )

        titles = words.category_titles(
            np.arange(count), np.append(places, random.random(count - self.visible))
        )
        stubs = np.flatnonzero((levels == levels[-1]) & (random.random(self.visible) < 0.02))
        titles.scatter(stubs, titles.gather(stubs) + "_stubs")
        titles.scatter(hidden, "Articles_lacking_" + titles.gather(hidden))
        self.titles = titles.scatter([0, self.visible], ["Main_topic_classifications", "Hidden_categories"])

    def of_articles(self, places: Floats) -> Integers:
        """A visible category for each place, mostly of the lowest levels."""
        lowest = len(self._sizes) - 1
        return self._near(places, np.maximum(lowest + 1 - self._random.geometric(0.45, len(places)), 2))

    def hidden(self, count: int) -> Integers:
        return self.visible + ((self.count - self.visible) ** self._random.random(count)).astype(np.int64)

    def closure_size(self, direct: Integers) -> int:
        """How many visible categories lie at or above these, were there no cycles."""
        seen = np.zeros(self.count, bool)
        while len(direct := np.unique(direct[~seen[direct]])):
            seen[direct] = True
            direct = self._acyclic[direct].indices
        return int(seen.sum())

    def _near(self, places: Floats, levels: Integers) -> Integers:
        """Rounding to a power of two makes hubs, with heavy-tailed sizes. A few links go far, to hubs."""
        random, sizes = self._random, self._sizes[levels]
        far = random.random(len(places)) < 0.12
        offsets = (np.where(far, random.random(len(places)), places) * sizes).astype(np.int64)
        offsets += random.integers(-3, 4, len(places))
        bits = (
            random.geometric(0.55, len(places))
            - 1
            + far * (np.log2(sizes) * random.random(len(places))).astype(np.int64)
        )
        return self._starts[levels] + (offsets % sizes >> bits << bits)

    def _cycles(self) -> csr_array:
        """Edges from a category's ancestor back down to it, most of them over a step or two."""
        lower = self._random.integers(self._starts[3], self.visible, max(self.count // 800, 3))
        upper, steps = lower.copy(), self._random.geometric(0.4, len(lower))
        for step in range(steps.max()):
            going = (steps > step) & (upper >= self._starts[3])
            upper[going] = self._acyclic.indices[self._acyclic.indptr[upper[going] + 1] - 1]
        return _matrix(upper, lower, self.count)


def scatter(numbers: Integers) -> Floats:
    """A fraction that looks random, but is always the same for one number."""
    return (numbers * 2_654_435_761 % 2**31) ** 2 % 1_000_003 / 1_000_003


def _topic(places: Floats) -> Integers:
    return 1_000 + (places * _TOPICS).astype(np.int64)


def _matrix(rows: Integers, columns: Integers, size: int) -> csr_array:
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(size, size))
