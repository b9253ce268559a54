"""The examples of one category, in words of their own, scaled by how well they tell its children apart."""

from typing import NamedTuple

import numpy as np

from subdag_loaders.common.kernels import kernel
from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.topics.words import Columns, Singles, Vectors

RELEVANCE_POWER, LEAST_DIVERGENCE, PRIOR_TEXTS = 0.15, 0.02, 3


class Examples(NamedTuple):
    vectors: Vectors
    words: Columns  # the vocabulary's column for each of theirs
    scales: Floats  # by which each word's values were multiplied


def scaled_examples(vectors: Vectors, n_words: int, rows: Ints, places: Ints, starts: Ints) -> Examples:
    """Some `rows`, of which child i has those at `places[starts[i]:starts[i + 1]]`.

    A word's scale grows with the KL divergence of P(child | word), smoothed by PRIOR_TEXTS, from P(child).
    The scaled rows keep their mean length.
    """
    sizes = vectors.starts[rows + 1] - vectors.starts[rows]
    bounds = np.append(0, np.cumsum(sizes))
    local = Vectors(np.empty(bounds[-1], np.float32), np.empty(bounds[-1], np.int32), bounds)
    words = np.empty(min(n_words, bounds[-1]), np.int32)
    words = words[: _gather(*vectors, rows, np.zeros(n_words, np.int32), *local[:2], words)]
    totals, seen = np.full(len(words), float(PRIOR_TEXTS)), np.zeros(len(words))
    priors = PRIOR_TEXTS * np.add.reduceat(sizes[places], starts[:-1]) / max(sizes[places].sum(), 1)
    _count(local.columns, bounds, places, starts, priors, np.zeros(len(words)), totals, seen)
    scales = (seen / totals + np.log(PRIOR_TEXTS / totals) + LEAST_DIVERGENCE) ** RELEVANCE_POWER
    if len(words):
        scales /= np.sqrt(np.average(scales**2, weights=np.bincount(local.columns, local.values**2)))
    local.values[:] *= scales.astype(np.float32)[local.columns]
    return Examples(local, words, scales)


@kernel
def _gather(
    values: Singles, columns: Columns, starts: Ints, rows: Ints, numbers: Columns,
    local_values: Singles, local_columns: Columns, words: Columns,
) -> int:  # fmt: skip
    """Copy the rows, numbering their words as they come, and return how many those are."""
    used = n_words = 0
    for row in rows:
        for place in range(starts[row], starts[row + 1]):
            word = columns[place]
            if not numbers[word]:
                words[n_words] = word
                n_words += 1
                numbers[word] = n_words
            local_values[used], local_columns[used] = values[place], numbers[word] - 1
            used += 1
    return n_words


@kernel
def _count(
    columns: Columns, bounds: Ints, places: Ints, starts: Ints, priors: Floats, counts: Floats,
    totals: Floats, seen: Floats,
) -> None:  # fmt: skip
    for child in range(len(priors)):
        rows, prior = places[starts[child] : starts[child + 1]], priors[child]
        for row in rows:
            for place in range(bounds[row], bounds[row + 1]):
                counts[columns[place]] += 1
        for row in rows:
            for place in range(bounds[row], bounds[row + 1]):
                word = columns[place]
                if counts[word]:
                    totals[word] += counts[word]
                    seen[word] += (counts[word] + prior) * np.log1p(counts[word] / prior)
                    counts[word] = 0
