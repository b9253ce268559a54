"""Walking texts down the classifiers, by our rule or by the paper's."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.topics.model import Choices, Model
from subdag_neo.topics.settings import Reading
from subdag_neo.topics.words import Vectors

# Platt's sigmoid, fitted once on the margins of texts that were kept out of training, in three data sets.
# On its own it has SLOPE_ALONE. For a whole text it also weighs the margin of the best sibling.
SLOPE_ALONE = 5.2
SLOPE, RIVAL_SLOPE = 4.8, -1.8
NO_RIVAL = -1.0  # the margin of a plain "no"


class Steps(NamedTuple):
    """The edges that texts took."""

    texts: Ints
    edges: Ints
    parents: Ints
    probabilities: Floats


def descend(model: Model, vectors: Vectors, bounds: Ints, reading: Reading, root: int, depth: int) -> Steps:
    """Text i has the rows `bounds[i]:bounds[i + 1]`: one, or one for each sentence by the paper's rule.

    A category joins a text's tree once: at the first level that it can, under its likeliest parent.
    """
    levels = list(_levels(model, vectors, bounds, reading, root, depth))
    return Steps(*map(np.concatenate, zip(*levels, strict=True)))


def _levels(
    model: Model, vectors: Vectors, bounds: Ints, reading: Reading, root: int, depth: int
) -> Iterator[Steps]:
    texts = np.flatnonzero(np.diff(vectors.starts[bounds]))
    categories, above = np.full(len(texts), root), np.ones(len(texts))
    taken = texts << 32 | categories
    for level in range(depth):
        choices = model.choices(vectors, bounds[texts], bounds[texts + 1], categories)
        visits, edges, margins = choices
        if reading.rule == "paper":
            probabilities = sigmoid(SLOPE_ALONE * margins)
        else:
            rivals = model.rivalries[edges] * _rivals(choices)
            probabilities = above[visits] * sigmoid(SLOPE * margins + RIVAL_SLOPE * rivals)
        passed = probabilities > reading.threshold
        if level == 0 and reading.guesses:
            passed |= probabilities == _highest(probabilities, visits)
        likeliest = np.flatnonzero(passed)[np.argsort(-probabilities[passed], kind="stable")]
        keys = texts[visits[likeliest]] << 32 | model.children[edges[likeliest]]
        keys, first = np.unique(keys, return_index=True)
        new = likeliest[np.sort(first[~np.isin(keys, taken)])]
        taken = np.concatenate([taken, keys])
        texts, above = texts[visits[new]], probabilities[new]
        yield Steps(texts, edges[new], categories[visits[new]], above)
        categories = model.children[edges[new]]
        if not len(texts):
            return


def _rivals(choices: Choices) -> Floats:
    """The highest margin among each edge's siblings."""
    best = _highest(choices.margins, choices.visits)
    is_best = choices.margins == best
    is_tied = np.bincount(choices.visits, is_best)[choices.visits] > 1
    second = _highest(np.where(is_best, NO_RIVAL, choices.margins), choices.visits)
    return np.where(is_best & ~is_tied, second, best)


def _highest(values: Floats, groups: Ints) -> Floats:
    """For each value, the highest of its group."""
    highest = np.full(groups.max(initial=0) + 1, -np.inf)
    np.maximum.at(highest, groups, values)
    return highest[groups]


def sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)
