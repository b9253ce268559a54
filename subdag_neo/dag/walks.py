"""Walks up a `Dag`: which categories lie above a node, how much of its mass they get, and by what path."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdag_loaders.errors import LimitError
from subdag_neo.dag.arrays import ROOT, Dag, Floats, Ints
from subdag_neo.dag.compiling import late_kernel

Mask = NDArray[np.bool_]

BLOCK = 64  # nodes that a walk skips at once if it has reached none of them
BUFFER = 2**20
MOST_PAIRS = 100_000_000  # 1.6 GB


class Rows(NamedTuple):
    """A sparse matrix in CSR form, as `scipy.sparse.csr_array` takes it. Nodes ascend within a row."""

    values: Floats
    nodes: Ints
    starts: Ints

    @property
    def rows(self) -> Ints:
        """The row of each value."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def where(self, kept: Mask) -> "Rows":
        return Rows(self.values[kept], self.nodes[kept], offsets(kept)[self.starts])

    def take(self, rows: Ints) -> "Rows":
        """The matrix of some rows, which may repeat."""
        sizes = self.starts[rows + 1] - self.starts[rows]
        starts = offsets(sizes)
        picked = np.repeat(self.starts[rows] - starts[:-1], sizes) + np.arange(starts[-1])
        return Rows(self.values[picked], self.nodes[picked], starts)

    def at(self, rows: Ints, nodes: Ints, absent: float = 0.0) -> Floats:
        """The values at pairs of a row and a node."""
        keys, wanted = np.append(self.rows << 32 | self.nodes, 2**62), rows << 32 | nodes
        found = np.searchsorted(keys, wanted)
        return np.where(keys[found] == wanted, np.append(self.values, absent)[found], absent)

    def best(self) -> Ints:
        """Each row's node with the highest value; the deepest of equals, and ROOT for an empty row."""
        rows, size = self.rows, len(self.starts) - 1
        highest, best = np.full(size, -np.inf), np.full(size, ROOT)
        np.maximum.at(highest, rows, self.values)
        tied = self.values == highest[rows]
        np.maximum.at(best, rows[tied], self.nodes[tied])
        return best


def offsets(sizes: Ints | Mask) -> Ints:
    """Where each of some consecutive runs starts, and where the last one ends."""
    return np.append(0, np.cumsum(sizes))


def mask_of(dag: Dag, nodes: Ints | list[int]) -> Mask:
    mask = np.zeros(dag.n_nodes, dtype=np.bool_)
    mask[nodes] = True
    return mask


def article_nodes(dag: Dag) -> Ints:
    return np.arange(dag.first_article, dag.n_nodes)


def flows(dag: Dag, upward: Floats, sources: Ints, among: Mask | None = None, floor: float = 0.0) -> Rows:
    """The share of each source's mass that passes through each category above it.

    `upward` is the share of a child's mass that takes each edge. Only values of `floor` or more, at nodes
    `among` those given, are kept; they are exact all the same. With no floor, every ancestor is there.
    """
    return _walk(dag, upward, sources, among, floor, shortest=False)


def hops(dag: Dag, sources: Ints, among: Mask | None = None) -> Rows:
    """The least number of edges from each source to each category above it."""
    return _walk(dag, np.ones(len(dag.parents)), sources, among, 0.0, shortest=True)


def routes(dag: Dag, costs: Floats, target: int) -> Ints:
    """Each node's next step on its cheapest path up to `target`, or ROOT where it has none."""
    distance, steps = np.full(dag.n_nodes, np.inf), np.full(dag.n_nodes, ROOT)
    distance[target] = 0.0
    _route(dag.starts, dag.parents, costs, int(target), distance, steps)
    return steps


def below(dag: Dag, node: int) -> Mask:
    """Which nodes descend from a category."""
    return np.not_equal(routes(dag, np.ones(len(dag.parents)), node), ROOT)


def reached(starts: Ints, parents: Ints, sources: Ints) -> Mask:
    """Which nodes are among the sources or above one, in a graph whose nodes are in any order.

    >>> reached(np.array([0, 1, 1, 2]), np.array([1, 0]), np.array([0])).tolist()
    [True, True, False]
    """
    found = np.zeros(len(starts) - 1, dtype=np.bool_)
    found[sources] = True
    _spread(starts, parents, np.argsort(~found, kind="stable"), int(found.sum()), found)
    return found


def _walk(dag: Dag, edges: Floats, sources: Ints, among: Mask | None, floor: float, shortest: bool) -> Rows:
    kept = np.ones(dag.n_nodes, dtype=np.bool_) if among is None else among.copy()
    kept[ROOT] = False
    # The kernel meets a row's nodes in descending order, so it takes the rows backwards too.
    sources, sizes = sources[::-1].copy(), np.zeros(len(sources), dtype=np.int64)
    values, nodes = np.empty(BUFFER + dag.first_article), np.empty(BUFFER + dag.first_article, dtype=np.int64)
    scratch = np.full(dag.n_nodes, -1.0), np.zeros(dag.first_article // BLOCK + 1, dtype=np.bool_)
    graph, output = (dag.starts, dag.parents, edges), (values, nodes, sizes)
    parts, done, total = [(values[:0], nodes[:0])], 0, 0
    while done < len(sources):
        done, used = _climb(graph, shortest, sources, done, kept, float(floor), scratch, output)
        if (total := total + used) > MOST_PAIRS:
            raise LimitError(
                f"This page has over {MOST_PAIRS:,} pairs of an article and a category above it, "
                "which is the limit. Give fewer articles."
            )
        parts.append((values[:used][::-1].copy(), nodes[:used][::-1].copy()))
    found, at = zip(*reversed(parts), strict=True)
    return Rows(np.concatenate(found), np.concatenate(at), offsets(sizes[::-1]))


@late_kernel(steps=lambda graph, shortest, sources, *_: len(sources) * len(graph[0]) // 2)
def _climb(
    graph: tuple[Ints, Ints, Floats],
    shortest: bool,
    sources: Ints,
    row: int,
    kept: Mask,
    floor: float,
    scratch: tuple[Floats, Mask],
    output: tuple[Floats, Ints, Ints],
) -> tuple[int, int]:
    """Fill the output with rows from `row` on. A negative `value` marks a node that is not reached."""
    (starts, parents, edges), (value, blocks), (values, nodes, sizes) = graph, scratch, output
    used = 0
    while row < len(sources) and used < BUFFER:
        node = sources[row]
        value[node] = 0.0 if shortest else 1.0
        while node >= ROOT:
            here = value[node]
            if here >= 0:
                value[node] = -1.0
                if node != sources[row] and kept[node] and here >= floor:
                    values[used], nodes[used] = here, node
                    used += 1
                    sizes[row] += 1
                for edge in range(starts[node], starts[node + 1]):
                    parent = parents[edge]
                    blocks[parent // BLOCK] = True
                    if not shortest:
                        value[parent] = max(value[parent], 0.0) + here * edges[edge]
                    elif value[parent] < 0 or here + edges[edge] < value[parent]:
                        value[parent] = here + edges[edge]
            node = min(node, len(blocks) * BLOCK) - 1
            while node >= ROOT and not blocks[node // BLOCK]:
                node -= node % BLOCK + 1
        blocks[:] = False
        row += 1
    return row, used


@late_kernel(steps=lambda starts, parents, *_: len(parents))
def _route(starts: Ints, parents: Ints, costs: Floats, target: int, distance: Floats, steps: Ints) -> None:
    for node in range(target + 1, len(steps)):
        for edge in range(starts[node], starts[node + 1]):
            through = distance[parents[edge]] + costs[edge]
            if through < distance[node]:
                distance[node], steps[node] = through, parents[edge]


@late_kernel(steps=lambda starts, parents, *_: len(parents))
def _spread(starts: Ints, parents: Ints, stack: Ints, height: int, found: Mask) -> None:
    while height:
        height -= 1
        node = stack[height]
        for edge in range(starts[node], starts[node + 1]):
            if not found[parents[edge]]:
                found[parents[edge]], stack[height] = True, parents[edge]
                height += 1
