"""A trained model: a linear classifier on each edge of the hierarchy, and a profile of each category."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdag_loaders.common.advice import setting
from subdag_loaders.errors import UsageError
from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.dag.compiling import late_kernel
from subdag_neo.topics.settings import Reading
from subdag_neo.topics.words import Columns, Singles, Vectors, Vocabulary

Roles = NDArray[np.int8]
# A tree passes over a category such as "1994 albums" or "Albums by artist", and over one such as "Society".
TOPIC, SKIPPED, CATCH_ALL = 0, 1, 2


class Profiles(NamedTuple):
    """What the rule "subject" goes by."""

    by_word: Vectors  # a row for each word, with its weight in each category's profile
    lower: Ints  # the ends of the edges, which go from the top down, with each category's best parent first
    upper: Ints
    needs: dict[str, list[str]]  # what a text must hold to get a topic: "Canad", for "Canadian boxers"


class Choices(NamedTuple):
    """Each edge down from some categories, for the text that has reached that category."""

    visits: Ints  # which pair of a text and a category; ascending
    edges: Ints
    margins: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """Category 0 is the root. Category i's edges are `starts[i]:starts[i + 1]`, and lead to `children`."""

    categories: list[str]
    starts: Ints
    children: Ints
    weights: Vectors  # a row for each edge
    biases: Floats
    rivalries: Floats  # the share of a child's examples that are in none of its siblings
    vocabulary: Vocabulary
    depth: int
    delta: int | None
    n_texts: int
    roles: Roles  # by category
    profiles: Profiles | None  # a model of format 1 has none
    is_wiki: bool
    names: dict[str, str] = field(default_factory=dict)  # display names, where they are not the titles
    graph_id: str = ""

    @property
    def root(self) -> str:
        return self.categories[0]

    @property
    def n_topics(self) -> int:
        return int(np.count_nonzero(self.roles[np.unique(self.children)] == TOPIC))

    @cached_property
    def profiles_by_category(self) -> Vectors:
        from scipy.sparse import csc_array

        assert self.profiles
        shape = len(self.categories), len(self.vocabulary.idf)
        return Vectors.of(csc_array(self.profiles.by_word, shape=shape))

    def settled(self, reading: Reading) -> Reading:
        """With the rule that "auto" stands for."""
        if reading.rule == "subject" and not self.profiles:
            raise UsageError(f"This model is older than {setting('rule', 'subject')}. Train a new one.")
        usual: Literal["subject", "text"] = "subject" if self.is_wiki else "text"
        return replace(reading, rule=usual) if reading.rule == "auto" else reading

    def label(self, category: str) -> str:
        return self.names.get(category, category)

    def choices(self, vectors: Vectors, first: Ints, last: Ints, categories: Ints) -> Choices:
        """Score each category's edges by the highest margin among the rows `first:last` beside it."""
        sizes = np.diff(self.starts)[categories]
        visits = np.repeat(np.arange(len(categories)), sizes)
        edges = np.arange(len(visits)) + (self.starts[categories] + sizes - np.cumsum(sizes))[visits]
        return Choices(visits, edges, self.margins(vectors, first[visits], last[visits], edges))

    def margins(self, vectors: Vectors, first: Ints, last: Ints, edges: Ints) -> Floats:
        found = products(self.weights, edges, vectors, first, last, len(self.vocabulary.idf))
        return found + self.biases[edges]


def products(weights: Vectors, rows: Ints, vectors: Vectors, first: Ints, last: Ints, n_words: int) -> Floats:
    """The highest product of each of some `rows` of weights with the vectors `first:last` beside it."""
    found = np.full(len(rows), -np.inf)
    _multiply(*weights, *vectors, first, last, rows, np.argsort(rows), np.zeros(n_words, np.float32), found)
    return found


@late_kernel(steps=lambda weights, *_: len(weights))
def _multiply(
    weights: Singles, words: Columns, weight_starts: Ints, values: Singles, columns: Columns, starts: Ints,
    first: Ints, last: Ints, edges: Ints, order: Ints, dense: Singles, products: Floats,
) -> None:  # fmt: skip
    """`order` brings equal edges together, so each edge's weights are spread into `dense` only once."""
    spread = range(0)
    current = -1
    for pair in order:
        if edges[pair] != current:
            for place in spread:
                dense[words[place]] = 0.0
            current = edges[pair]
            spread = range(weight_starts[current], weight_starts[current + 1])
            for place in spread:
                dense[words[place]] = weights[place]
        for row in range(first[pair], last[pair]):
            product = 0.0 if starts[row] < starts[row + 1] else -np.inf  # no known word, no vote
            for place in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):  # unsigned is faster
                product += values[place] * dense[np.uint32(columns[place])]
            products[pair] = max(products[pair], product)
