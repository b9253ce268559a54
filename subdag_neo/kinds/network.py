"""A small network: each field's features are summed as vectors, and one hidden layer reads the sums."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from subdag_neo.dag.arrays import Floats, Ints

# Weights and activations are multiples of 1 / GRID. Their products then add up without rounding, so no result
# depends on the order of the sums, which changes with the number of threads and the size of a batch.
GRID = 4096.0
SPREAD = 20  # gives the parts of a sentence embedding a variance of about 1


def on_grid(values: NDArray[np.floating]) -> Floats:
    return np.rint(values.astype(np.float64) * GRID) / GRID


def hashes(features: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(feature.encode(errors="replace")) for feature in features], dtype=np.uint32)


def look_up(bags: Sequence[Sequence[str]], known: NDArray[np.uint32]) -> tuple[Ints, Ints]:
    """The rows of all known features, and how many of them each bag has."""
    features = list(chain.from_iterable(bags))
    distinct = list(set(features))
    keys = hashes(distinct)
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    row_of = dict(zip(distinct, np.where(known[places] == keys, places, -1).tolist(), strict=True))
    rows = np.fromiter(map(row_of.__getitem__, features), np.int64, len(features))
    owners = np.repeat(np.arange(len(bags)), list(map(len, bags)))
    return rows[rows >= 0], np.bincount(owners[rows >= 0], minlength=len(bags))


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Layers:
    """A hidden layer and an output layer. The last row of each is its bias."""

    hidden: Floats
    output: Floats

    def scores(self, inputs: Floats) -> Floats:
        filled = np.flatnonzero(inputs.any(axis=0))  # a category's name fills only two fields
        used = slice(filled.min(initial=len(self.hidden)), filled.max(initial=0) + 1)
        active = on_grid(np.maximum(on_grid(inputs[:, used]) @ self.hidden[used] + self.hidden[-1], 0))
        return np.asarray(active @ self.output[:-1] + self.output[-1])


@dataclass(frozen=True)
class FeatureVectors:
    """A vector for each known feature."""

    known: NDArray[np.uint32]  # the features' hashes, sorted
    table: NDArray[np.int8]
    step: float  # what 1 in the table stands for

    def pooled(self, entries: Sequence[Sequence[Sequence[str]]]) -> Floats:
        """Each entry's fields side by side: the sum of a field's vectors over the root of their number."""
        rows, sizes = look_up(list(chain.from_iterable(entries)), self.known)
        sums = np.zeros((len(sizes), self.table.shape[1]))
        starts = np.cumsum(sizes) - sizes
        for size in set(sizes.tolist()) - {0}:  # several times quicker than reduceat
            bags = np.flatnonzero(sizes == size)
            vectors = self.table[rows[starts[bags] + np.arange(size)[:, None]]]
            sums[bags] = vectors.sum(axis=0, dtype=np.int32) * (self.step / np.sqrt(size))
        return sums.reshape(len(entries), -1)
