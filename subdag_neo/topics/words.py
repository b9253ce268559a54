"""From texts to TF-IDF vectors.

A word is known only by a 64-bit hash of its letters, so no text is ever split into Python strings.
A saved model holds these hashes: a change to the hashing or the weighting needs a new model format.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from subdag_neo.dag.arrays import Ints
from subdag_neo.dag.compiling import late_kernel

Hashes = NDArray[np.uint64]
Singles = NDArray[np.float32]
Columns = NDArray[np.int32]

# A text says what it is about at its start, and above all after its first "is". The numbers were chosen by
# cross-validation: a word counts BASE, plus each peak's height, which falls off over its width in words.
BASE, TITLE = 0.5, 30.0
START_HEIGHT, START_WIDTH = 5.0, 100.0
DEFINITION_HEIGHT, DEFINITION_WIDTH = 15.0, 12.0
COPULAS = "is was are were ist sind est sont es è é är jest"
IDF_POWER = 0.75
LEAST_TEXTS, TEXTS_WITH_ALL_WORDS = 3, 1_000  # a rarer word is noise, unless there are few texts

_SEPARATOR, _LETTER, _UNSPACED = 0, 1, 2
# Thai and Lao, Myanmar, Khmer, kana, Chinese: with no spaces to go by, each pair of neighbours is a word.
_UNSPACED_BLOCKS = ((0x0E00, 0x0F00), (0x1000, 0x10A0), (0x1780, 0x1800), (0x3040, 0x3100), (0x3400, 0xA000))
_MIX = np.uint64(0x9E3779B97F4A7C15)
_IN_TITLE = np.uint64(1)  # the lowest bit of a hash
_BUCKET_SHIFT = np.uint64(47)
_CHARACTERS_AT_ONCE = 2**20


class Bags(NamedTuple):
    """The distinct words of each text, and how much each counts."""

    counts: Singles
    hashes: Hashes
    starts: Ints


class Vectors(NamedTuple):
    """Sparse rows, in the order that `scipy.sparse.csr_array` takes."""

    values: Singles
    columns: Columns
    starts: Ints

    @classmethod
    def of(cls, matrix: Any) -> Self:
        """The rows of a SciPy matrix."""
        rows = matrix.tocsr()
        return cls(rows.data.astype(np.float32), rows.indices.astype(np.int32), rows.indptr.astype(np.int64))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    hashes: Hashes  # ascending
    idf: Singles

    @classmethod
    def learn(cls, bags: Bags) -> Self:
        n_texts = len(bags.starts) - 1
        hashes, n_with_word = np.unique(bags.hashes, return_counts=True)
        kept = n_with_word >= (LEAST_TEXTS if n_texts > TEXTS_WITH_ALL_WORDS else 1)
        idf = (1 + np.log(n_texts / n_with_word[kept])) ** IDF_POWER
        return cls(hashes[kept], idf.astype(np.float32))

    def vectors(self, bags: Bags) -> Vectors:
        """Rows of length one. A text with no known word gets an empty row, whatever its title."""
        values, columns = np.empty_like(bags.counts), np.empty(len(bags.counts), dtype=np.int32)
        starts = np.zeros_like(bags.starts)
        _look_up(*bags, self.hashes, self._buckets, self.idf, values, columns, starts)
        return Vectors(values[: starts[-1]], columns[: starts[-1]], starts)

    @property
    def in_text(self) -> NDArray[np.bool_]:
        """Which words are those of texts, and not of titles."""
        return np.asarray(self.hashes & _IN_TITLE == 0)

    @cached_property
    def _buckets(self) -> NDArray[np.uint32]:
        """Where the hashes with the same leading bits start."""
        leading = (self.hashes >> _BUCKET_SHIFT).astype(np.int64)
        return np.searchsorted(leading, np.arange(2 ** (64 - int(_BUCKET_SHIFT)) + 1)).astype(np.uint32)


def bags_of(texts: Sequence[str], titles: Sequence[str] | None = None) -> Bags:
    """Count the words of each text. Those of its title are kept apart, as words of their own.

    >>> bags_of(["Pie, PIE and tart", "?"]).starts.tolist()
    [0, 3, 3]
    """
    rows = list(chain.from_iterable(zip(titles or [""] * len(texts), texts, strict=True)))
    batch = np.cumsum([len(text) for text in texts], dtype=np.int64) // _CHARACTERS_AT_ONCE
    cuts = [0, *(2 * np.flatnonzero(np.diff(batch)) + 2), len(rows)]
    parts = [_scanned(rows[start:stop], _copulas()) for start, stop in pairwise(cuts)]
    counts, hashes, sizes = map(np.concatenate, zip(*parts, strict=True))
    return Bags(counts, hashes, np.append(0, np.cumsum(sizes))[::2].copy())


@np.errstate(over="ignore")  # hashes are meant to wrap around
def _scanned(rows: list[str], copulas: Hashes) -> tuple[Singles, Hashes, Ints]:
    """The bags of rows that are a title and its text by turns, and the size of each."""
    rows = [unicodedata.normalize("NFC", row) for row in rows]
    codes = np.frombuffer(" ".join([*rows, ""]).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    hashes, sizes = np.empty(len(codes), dtype=np.uint64), np.array([len(row) + 1 for row in rows], np.int64)
    _split(codes, *_alphabet(), hashes, sizes)
    counts = np.empty(sizes.sum(), dtype=np.float32)
    _count(hashes, sizes, copulas, np.full(4 * sizes.max(initial=0), -1, dtype=np.int32), counts)
    return counts[: sizes.sum()].copy(), hashes[: sizes.sum()].copy(), sizes


@cache
def _copulas() -> Hashes:
    return _scanned(["", COPULAS], np.empty(0, dtype=np.uint64))[1]


@cache
def _alphabet() -> tuple[NDArray[np.uint8], Hashes]:
    """The kind and the lower case of each character of Unicode's first plane."""
    characters = list(map(chr, range(2**16)))
    kinds = np.array([unicodedata.category(char)[0] in "LMN" for char in characters], dtype=np.uint8)
    for start, stop in _UNSPACED_BLOCKS:
        kinds[start:stop] *= _UNSPACED
    return kinds, np.array([ord(char.casefold()[0]) for char in characters], dtype=np.uint64)


@late_kernel(steps=lambda codes, *_: 2 * len(codes))
def _split(
    codes: NDArray[np.uint32], kinds: NDArray[np.uint8], lower: Hashes, hashes: Hashes, sizes: Ints
) -> None:
    """Hash each word, and turn `sizes` from numbers of characters into numbers of words."""
    start, used = 0, np.uint64(0)
    for row in range(len(sizes)):
        first, word, kind, letter = used, np.uint64(0), _SEPARATOR, np.uint64(0)
        for code in codes[start : start + sizes[row]]:  # no jumps in here: they would take most of the time
            before, previous, known = kind, letter, min(code, np.uint32(0xFFFF))
            kind, letter = kinds[known], lower[known]
            ended = np.uint64((before == _UNSPACED) | ((before == _LETTER) & (kind != _LETTER)))
            hashes[used] = word
            used += ended
            goes_on = np.uint64((kind == _LETTER) & (before == _LETTER))
            pairs = np.uint64((kind == _UNSPACED) & (before == _UNSPACED))
            word = ((word & -goes_on) ^ (previous * _MIX & -pairs) ^ letter) * _MIX
        start += sizes[row]
        sizes[row] = used - first


@late_kernel(steps=lambda hashes, sizes, *_: 5 * int(sizes.sum()))
def _count(hashes: Hashes, sizes: Ints, copulas: Hashes, slots: Columns, counts: Singles) -> None:
    """Keep each word once in its row, in place. `slots` is a hash table of places in `hashes`."""
    start = used = 0
    for row in range(len(sizes)):
        first, definition, n_slots = used, -1, 4 * sizes[row]
        for position in range(sizes[row]):
            word = hashes[start + position]
            word = ((word ^ (word >> np.uint64(32))) * _MIX) & ~_IN_TITLE
            count = BASE + START_HEIGHT / (1 + position / START_WIDTH) ** 2
            if row % 2 == 0:
                word, count = word | _IN_TITLE, TITLE
            elif definition >= 0:
                count += DEFINITION_HEIGHT / (1 + ((position - definition) / DEFINITION_WIDTH) ** 2)
            else:
                for copula in copulas:
                    definition = position if word == copula else definition
            slot = np.int64(word >> np.uint64(33)) * n_slots >> 31
            while slots[slot] >= first and hashes[slots[slot]] != word:  # earlier rows' slots are free
                slot = slot + 1 if slot + 1 < n_slots else 0
            if slots[slot] < first:
                slots[slot], hashes[used], counts[used] = used, word, 0.0
                used += 1
            counts[slots[slot]] += count
        start += sizes[row]
        sizes[row] = used - first


@late_kernel(steps=lambda counts, *_: 3 * len(counts))
def _look_up(
    counts: Singles, hashes: Hashes, bag_starts: Ints, known: Hashes, buckets: NDArray[np.uint32],
    idf: Singles, values: Singles, columns: Columns, starts: Ints,
) -> None:  # fmt: skip
    for row in range(len(starts) - 1):
        used, squares, has_word = starts[row], np.float64(0), False
        for place in range(bag_starts[row], bag_starts[row + 1]):
            bucket = np.int64(hashes[place] >> _BUCKET_SHIFT)
            for column in range(buckets[bucket], buckets[bucket + 1]):
                if known[column] == hashes[place]:
                    values[used], columns[used] = np.sqrt(counts[place]) * idf[column], column
                    squares += values[used] ** 2
                    has_word |= not hashes[place] & _IN_TITLE
                    used += 1
        starts[row + 1] = used if has_word else starts[row]
        length = np.float32(np.sqrt(squares))
        for place in range(starts[row], starts[row + 1]):
            values[place] /= length
