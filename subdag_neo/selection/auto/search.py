"""Choosing headings and placing items under them, in one local search."""

from dataclasses import dataclass

import numpy as np

from subdag_neo.ancestry import Mask
from subdag_neo.dag import Floats, Ints
from subdag_neo.selection.auto.vectors import GRID, on_grid

LOOSE = -1  # under no heading
TRIES = 3  # headings tried for each set of items
MISCOUNT = 1e6  # the cost of each heading more or less than was asked for


@dataclass
class Search:
    """Raises the sum of `fit` over the placed items and of `bonds` over the pairs that share a heading.

    Each step makes the best move of a set of items to one heading. The sets are the single items, each item
    with its friends, and the present groups. So a step can open, rename, split or merge.
    """

    bonds: Floats  # item by item, symmetric; negative for a pair that is better apart
    fit: Floats  # item by heading; negative where the item is better left loose
    reach: Mask  # item by heading: where it may stand
    price: float  # of each heading

    def __post_init__(self) -> None:
        self.bonds = on_grid(self.bonds) * ~np.eye(len(self.bonds), dtype=np.bool_)
        self.fit = on_grid(self.fit) * self.reach

    def run(self, k: int | None = None) -> Ints:
        """Each item's heading, or LOOSE. With `k`, that many headings are used where there are enough."""
        placed = np.full(len(self.bonds), LOOSE)
        if self.reach.any():
            alone = np.eye(len(placed), dtype=np.bool_)
            seeds = np.concatenate([alone, np.unique(alone | (self.bonds > 0), axis=0)])
            for wanted in dict.fromkeys([None, k]):
                while self._step(placed, seeds, wanted):
                    pass
        return placed

    def _step(self, placed: Ints, seeds: Mask, k: int | None) -> bool:
        used = np.unique(placed[placed != LOOSE])
        groups = placed == used[:, None]
        worth = self.fit.copy()  # of each item under each heading, while the others stay
        worth[:, used] += self.bonds @ groups.T
        present = np.where(placed == LOOSE, 0.0, worth[np.arange(len(placed)), placed])

        sets = np.concatenate([seeds, groups])
        movable = self.reach & (placed[:, None] != np.arange(self.reach.shape[1]))
        promise = sets @ (movable * (worth + 1))  # the 1 stands for the bonds inside the set
        tries = min(TRIES, promise.shape[1])
        targets = np.argsort(-promise, axis=1, kind="stable")[:, :tries].ravel()
        movers = np.repeat(sets, tries, axis=0) & movable.T[targets]
        gain = (movers * (worth.T[targets] - present)).sum(axis=1)
        together = groups.T @ groups  # such pairs lose their bond twice in `present`, but keep it
        gain += ((movers @ (self.bonds * (1 + together))) * movers).sum(axis=1) / 2
        emptied = ((movers * 1.0) @ groups.T == groups.sum(axis=1)).sum(axis=1)
        count = len(used) - emptied + (movers.any(axis=1) & ~np.isin(targets, used))

        # Items may also go loose: one at a time, or a group at once.
        leavers = np.concatenate([np.diag(placed != LOOSE), groups])
        loss = leavers @ present - ((leavers @ self.bonds) * leavers).sum(axis=1) / 2
        closed = ((leavers * 1.0) @ groups.T == groups.sum(axis=1)).sum(axis=1)
        movers, targets = np.concatenate([movers, leavers]), np.append(targets, np.full(len(leavers), LOOSE))
        gain, count = np.append(gain, -loss), np.append(count, len(used) - closed)

        if k is None:
            gain -= self.price * (count - len(used))
        else:
            gain -= MISCOUNT * (np.abs(count - k) - abs(len(used) - k))
        best = int(gain.argmax())
        if gain[best] < 1 / GRID:
            return False
        placed[movers[best]] = targets[best]
        return True
