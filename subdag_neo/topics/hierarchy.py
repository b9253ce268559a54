"""The part of a category graph that lies below one root."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
from scipy.sparse import csr_array, eye_array

from subdag_neo.dag.arrays import Ints
from subdag_neo.topics.settings import ALL_TOPS

Lookup = Callable[[list[str]], Mapping[str, Sequence[str]]]  # from categories to what is directly in each


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Categories are in order of level, then title, so the root is row 0. Articles are in title order."""

    categories: list[str]
    levels: Ints  # the length of the shortest path from the root
    children: csr_array  # Boolean, categories x categories
    articles: list[str]
    members: csr_array  # Boolean, categories x articles
    language: str | None = None  # of a wiki, or "" if it is unknown; None for a user's own data

    @classmethod
    def descend(
        cls, root: str, children_of: Lookup, members_of: Lookup, go_on: Callable[[int, int], bool]
    ) -> Self:
        """Walk down from the root, a level at a time, while `go_on(level, categories so far)`."""
        level_of, frontier = {root: 0}, [root]
        children: dict[str, Sequence[str]] = {}
        while frontier and go_on(level := level_of[frontier[0]], len(level_of)):
            found = children_of(frontier)
            children |= found
            frontier = sorted(set(chain.from_iterable(found.values())) - level_of.keys())
            level_of |= dict.fromkeys(frontier, level + 1)
        categories = list(level_of)
        members = members_of(categories)
        articles = sorted(set(chain.from_iterable(members.values())))
        return cls(
            categories,
            np.array(list(level_of.values()), dtype=np.int64),
            _matrix(children, categories, categories),
            articles,
            _matrix(members, categories, articles),
        )

    @classmethod
    def from_edges(
        cls, root: str, subcategories: Iterable[tuple[str, str]], memberships: Iterable[tuple[str, str]]
    ) -> Self:
        """All that is below `root`, from (child, parent) and (article, category) titles.

        >>> Hierarchy.from_edges("Foods", [("Pies", "Foods"), ("Foods", "All")], []).categories
        ['Foods', 'Pies']
        """
        return cls.descend(root, _lookup(subcategories), _lookup(memberships), lambda *_: True)

    @property
    def name(self) -> str:
        """What a message calls the root."""
        return "the graph's top" if self.categories[0] == ALL_TOPS else f'"{self.categories[0]}"'

    @property
    def height(self) -> int:
        return int(self.levels[-1])

    def shortest_paths(self) -> Self:
        """Without the edges that are on no shortest path from the root."""
        edges = self.children.tocoo()
        edges.data = self.levels[edges.col] > self.levels[edges.row]
        edges.eliminate_zeros()
        return replace(self, children=edges.tocsr())

    def below(self, n_categories: int, delta: int | None) -> csr_array:
        """For the first categories, the articles within `delta` levels below each (None: any number)."""
        return self.descendants(n_categories, delta) @ self.members

    def descendants(self, n_categories: int, delta: int | None) -> csr_array:
        """Each category is one of its own."""
        reached = frontier = eye_array(n_categories, len(self.categories), dtype=np.bool_, format="csr")
        steps = 0
        while frontier.nnz and steps != delta:
            frontier = (frontier @ self.children) > reached
            reached, steps = reached + frontier, steps + 1
        return reached

    def n_within(self, depth: int) -> int:
        """How many categories are at most `depth` levels below the root, which is one of them."""
        return int(np.searchsorted(self.levels, depth, side="right"))

    def with_articles(self, kept: Callable[[str], bool]) -> Self:
        columns = [column for column, title in enumerate(self.articles) if kept(title)]
        return replace(self, articles=[self.articles[c] for c in columns], members=self.members[:, columns])


def _lookup(edges: Iterable[tuple[str, str]]) -> Lookup:
    inside: dict[str, list[str]] = {}
    for lower, upper in edges:
        inside.setdefault(upper, []).append(lower)
    return lambda categories: {category: inside.get(category, []) for category in categories}


def _matrix(lists: Mapping[str, Sequence[str]], rows: list[str], columns: list[str]) -> csr_array:
    column_of = {title: column for column, title in enumerate(columns)}
    found = [sorted({column_of[title] for title in lists.get(row, ())}) for row in rows]
    indices = np.fromiter(chain.from_iterable(found), dtype=np.int32)
    starts = np.cumsum([0, *map(len, found)])
    return csr_array(
        (np.ones(len(indices), dtype=np.bool_), indices, starts), shape=(len(rows), len(columns))
    )
