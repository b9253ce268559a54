"""Linear SVMs for all the children of a category at once.

This is liblinear's method, dual coordinate descent on the squared hinge loss (Hsieh et al., ICML 2008). The
children's SVMs read the same examples, so one pass over those serves them all.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from subdag_loaders.common.kernels import kernel
from subdag_neo.dag.arrays import Ints
from subdag_neo.dag.walks import Mask
from subdag_neo.topics.words import Columns, Singles, Vectors

C = 2.0
BIAS_FEATURE = 0.3  # the value of the constant feature whose weight is the bias
PASSES = 5  # accuracy stops rising long before the solver has converged
_SVMS_AT_ONCE = 64


def fit_svms(examples: Vectors, n_words: int, positives: Sequence[Ints]) -> Iterator[tuple[Singles, float]]:
    """The weights and the bias that tell each set of rows from the rest, with balanced class weights."""
    n_examples = len(examples.starts) - 1
    order = np.concatenate([_shuffled(n_examples, seed) for seed in range(PASSES)])
    for start in range(0, len(positives), _SVMS_AT_ONCE):
        some = positives[start : start + _SVMS_AT_ONCE]
        labels = np.zeros((n_examples, len(some)), np.bool_)
        for svm, rows in enumerate(some):
            labels[rows, svm] = True
        n_positive = np.array([len(rows) for rows in some], np.float32)
        slacks = np.where(labels, n_positive, n_examples - n_positive) / (C * n_examples)  # 1 / 2C, weighted
        weights, biases = np.zeros((n_words, len(some)), np.float32), np.zeros(len(some), np.float32)
        _descend(*examples, labels, slacks.astype(np.float32), order, weights, biases)
        yield from zip(np.ascontiguousarray(weights.T), biases.tolist(), strict=True)


@lru_cache(maxsize=1024)  # most categories have one of a few sizes
def _shuffled(size: int, seed: int) -> Ints:
    return np.random.RandomState(seed).permutation(size).astype(np.int64)  # the same in every NumPy


@kernel
def _descend(
    values: Singles, words: Columns, starts: Ints, labels: Mask, slacks: Singles, order: Ints,
    weights: Singles, biases: Singles,
) -> None:  # fmt: skip
    n_svms = len(biases)
    duals, margins = np.zeros_like(slacks), np.empty_like(biases)
    for row in order:
        places = range(np.uint64(starts[row]), np.uint64(starts[row + 1]))  # unsigned is faster
        squares = BIAS_FEATURE**2
        for svm in range(n_svms):
            margins[svm] = biases[svm]
        for place in places:
            value, word = values[place], np.uint32(words[place])
            squares += value * value
            for svm in range(n_svms):
                margins[svm] += value * weights[word, svm]
        for svm in range(n_svms):
            sign, dual, slack = 1.0 if labels[row, svm] else -1.0, duals[row, svm], slacks[row, svm]
            step = max(-dual, (1 - sign * margins[svm] - slack * dual) / (squares + slack))
            if step != 0:
                duals[row, svm] += step
                biases[svm] += sign * step * BIAS_FEATURE**2
                for place in places:
                    weights[np.uint32(words[place]), svm] += sign * step * values[place]
