"""The categories that earlier pages have fetched. Pages share most of their ancestors."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from subdag_loaders.common import limits
from subdag_loaders.errors import LimitError
from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.dag.walks import Mask, offsets, reached
from subdag_neo.store.connection import Transaction

# Neo4j searches afresh from each starting node, and cannot stop at what we know. So we climb a level at a
# time, and leave it to one search only where the way is narrow and may be long.
_NARROW, _LONG = 16, 8  # categories, and levels


def _empty(kind: type) -> Any:
    return field(default_factory=lambda: np.empty(0, kind))


@dataclass(frozen=True, eq=False)
class Ancestry:
    """Some categories and all above them, a row for each. It never changes, so threads can share it."""

    ids: Ints = _empty(np.int64)  # Neo4j's
    by_id: Ints = _empty(np.int64)  # the rows in the order of their ids
    titles: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # "" where there is none
    shares: Floats = _empty(np.float64)  # NaN where there is none
    unexplored: Mask = _empty(np.bool_)
    children: Ints = _empty(np.int64)  # the rows at both ends of each edge, sorted by child
    parents: Ints = _empty(np.int64)
    fetches: int = 0  # how often it was extended

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, ids: Iterable[int]) -> Ints:
        """-1 for an id that is not here."""
        return _places(np.fromiter(ids, np.int64), self.ids, self.by_id)

    def above(self, rows: Ints) -> Mask:
        """Which rows are among these, or above one of them."""
        return reached(offsets(np.bincount(self.children, minlength=len(self))), self.parents, rows)

    def extended(self, transaction: Transaction, ids: Iterable[int]) -> "Ancestry":
        """With these categories too."""
        found = self._fetch(transaction, ids)
        if not found:
            return self
        known = np.append(self.ids, np.array(found["ids"], np.int64))
        order = np.argsort(known)
        children, parents = _places(np.array([found["children"], found["parents"]], np.int64), known, order)
        edges = np.flatnonzero(parents >= 0)  # a user may have linked ours to a node of theirs
        edges = edges[np.argsort(children[edges], kind="stable")]
        return Ancestry(
            known,
            order,
            self.titles + found["titles"],
            self.names + found["names"],
            np.append(self.shares, np.array(found["shares"], np.float64)),
            np.append(self.unexplored, np.isin(found["ids"], found["unexplored"])),
            np.append(self.children, children[edges]),
            np.append(self.parents, parents[edges]),
            self.fetches + 1,
        )

    def _fetch(self, transaction: Transaction, ids: Iterable[int]) -> dict[str, list[Any]]:
        """The columns of `categories.cypher`, for the categories at or above `ids` that are not here."""
        found: dict[str, list[Any]] = defaultdict(list)
        seen: set[int] = set()

        def new(ids: Iterable[int]) -> list[int]:
            unseen = np.array(sorted(set(ids) - seen), np.int64)
            return list(unseen[_places(unseen, self.ids, self.by_id) < 0].tolist())

        frontier, levels = new(ids), 0
        while frontier:
            if len(frontier) <= _NARROW and (levels >= _LONG or not len(self)):
                frontier = new(frontier + transaction.row("ancestors", ids=frontier)["ids"])
            seen.update(frontier)
            if len(seen) > limits.CLOSURE_CATEGORIES:
                raise LimitError(
                    f"This page has more categories than the limit, {limits.CLOSURE_CATEGORIES:,}."
                )
            level = transaction.row("categories", ids=frontier)
            for name, column in level.items():
                found[name] += column
            frontier, levels = new(level["parents"]), levels + 1
        return found


def _places(wanted: Ints, ids: Ints, order: Ints) -> Ints:
    """Where each is in `ids`, which `order` sorts, or -1."""
    if not len(ids):
        return np.full(wanted.shape, -1)
    places = order.take(np.searchsorted(ids, wanted, sorter=order), mode="clip")
    return np.where(ids[places] == wanted, places, -1)
