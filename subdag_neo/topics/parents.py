"""The parent whose subject a category shares: for "Politicians", "Politics" and not "People"."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.dag.levels import levels
from subdag_neo.topics.model import CATCH_ALL, TOPIC, Roles, products
from subdag_neo.topics.words import Vectors

# A parent scores (likeness to its top-level topic) * (likeness to itself) * LEVEL_DISCOUNT ** (its level).
# A catch-all, which makes its child a top-level topic, has CATCH_ALL_LIKENESS for the first two factors.
LEVEL_DISCOUNT, CATCH_ALL_LIKENESS, LEAST_LIKENESS = 0.6, 0.005, 0.003
DRIFT = 0.7  # down a path, likeness rises; where it falls below this share of its peak, the path has drifted

Path = list[int]  # topics, from the top level down


@dataclass(frozen=True)
class Likeness:
    """Cosines of categories with others."""

    profiles: Vectors
    summaries: Vectors  # each category's profile, with those of the two levels below it
    n_words: int

    def to_paths(self, categories: Ints, paths: list[Path]) -> Floats:
        tops, lasts = (np.array([path[end] if path else 0 for path in paths], np.int64) for end in (0, -1))
        # A top's own articles say what it is about. "People" has none, and its summary is like anything.
        likeness = self._to(self.profiles, tops, categories) * self._to(self.summaries, lasts, categories)
        return np.where(tops > 0, likeness, CATCH_ALL_LIKENESS)

    def along(self, categories: Ints, paths: list[Path]) -> list[Floats]:
        sizes, topics = list(map(len, paths)), np.fromiter(chain.from_iterable(paths), np.int64)
        return np.split(self._to(self.summaries, topics, np.repeat(categories, sizes)), np.cumsum(sizes)[:-1])

    def _to(self, vectors: Vectors, rows: Ints, categories: Ints) -> Floats:
        found = products(vectors, rows, self.summaries, categories, categories + 1, self.n_words)
        return np.maximum(found, 0) + LEAST_LIKENESS


def ranked_edges(children: csr_array, likeness: Likeness, roles: Roles) -> tuple[Ints, Ints, list[Path]]:
    """The two ends of the edges, from the top down and each category's best first, and each topic's path.

    Where the best path drifts, as Science > Astronomy > Planets > Earth > Climate does, a further edge
    leads to the last topic before that.
    """
    lower, upper = edges_of(children)
    level = levels(len(roles), lower, upper)[lower]
    paths: list[Path] = [[] for _ in roles]
    depths, ranked = np.zeros(len(roles)), []
    for edges in (np.flatnonzero(level == number) for number in range(1, level.max() + 1)):
        scores = likeness.to_paths(lower[edges], [paths[parent] for parent in upper[edges]])
        edges = edges[np.lexsort((-scores * LEVEL_DISCOUNT ** depths[upper[edges]], lower[edges]))]
        best = edges[np.diff(lower[edges], prepend=-1) > 0]
        above = [paths[parent] for parent in upper[best]]
        depths[lower[best]] = depths[upper[best]] + 1
        for child, path, alike in zip(lower[best], above, likeness.along(lower[best], above), strict=True):
            if len(drifted := np.flatnonzero(alike < DRIFT * np.maximum.accumulate(alike))):
                path = path[: drifted[0]]
                ranked.append((child, path[-1]))
            if roles[child] != CATCH_ALL:
                paths[child] = [*path, child] if roles[child] == TOPIC else path
        ranked += zip(lower[edges], upper[edges], strict=True)
    lower, upper = np.array(ranked, np.int64).T.copy()
    return lower, upper, [path for path, role in zip(paths, roles, strict=True) if role == TOPIC]


def edges_of(children: csr_array) -> tuple[Ints, Ints]:
    upper, lower = children.nonzero()
    return lower.astype(np.int64), upper.astype(np.int64)
