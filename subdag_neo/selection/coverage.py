"""Facility location: choose categories so that the articles' best values among them add up to the most."""

import heapq
from collections.abc import Iterator

import numpy as np

from subdag_neo.ancestry import Rows
from subdag_neo.dag import Floats, Ints


class Coverage:
    """`values` has a row for each article: what each category is worth to it."""

    def __init__(self, values: Rows, weights: Floats) -> None:
        self.weights = weights
        order = np.argsort(values.nodes, kind="stable")
        self._articles, self._values = values.rows[order], values.values[order]
        self._starts = np.append(0, np.cumsum(np.bincount(values.nodes)))

    def column(self, node: int) -> tuple[Ints, Floats]:
        """The articles below a category, and what it is worth to each."""
        span = slice(self._starts[node], self._starts[node + 1])
        return self._articles[span], self._values[span]

    def best(self, chosen: list[int]) -> Floats:
        """Each article's highest value among some categories."""
        best = np.zeros(len(self.weights))
        for node in chosen:
            articles, values = self.column(node)
            best[articles] = np.maximum(best[articles], values)
        return best

    def gain(self, node: int, best: Floats) -> float:
        articles, values = self.column(node)
        return float(np.sum(self.weights[articles] * np.maximum(values - best[articles], 0)))

    def greedy(self, chosen: list[int], banned: list[int]) -> Iterator[tuple[int, float]]:
        """Further categories, the best first, each with its gain as a share of the new total.

        Gains only shrink, so an old one is a bound and few are computed again. Of equals, the deepest wins.
        """
        best = self.best(chosen)
        total = float(np.sum(self.weights * best))
        nodes = np.setdiff1d(np.flatnonzero(np.diff(self._starts)), banned)
        bounds = np.append(0, np.cumsum(self.weights[self._articles] * self._values))[self._starts]
        slack = 1e-9 * bounds[-1]  # so that rounding leaves them bounds
        heap = list(zip((-np.diff(bounds)[nodes] - slack).tolist(), (-nodes).tolist(), strict=True))
        heapq.heapify(heap)
        while heap:
            node = -heapq.heappop(heap)[1]
            gain = float(f"{self.gain(node, best):.12g}")
            if heap and (-gain, -node) > heap[0]:
                heapq.heappush(heap, (-gain, -node))
            elif gain > 0:
                total += gain
                yield node, gain / total
                articles, values = self.column(node)
                best[articles] = np.maximum(best[articles], values)
