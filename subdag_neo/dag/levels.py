"""Ordering a graph from its top down."""

import numpy as np

from subdag_neo.dag.arrays import Ints
from subdag_neo.dag.compiling import late_kernel


def levels(n_nodes: int, children: Ints, parents: Ints) -> Ints:
    """Each node's longest distance from a node with no parent, or -1 in and below a cycle.

    >>> levels(3, np.array([0, 0, 1]), np.array([1, 2, 2])).tolist()
    [2, 1, 0]
    """
    starts = np.concatenate([[0], np.cumsum(np.bincount(parents, minlength=n_nodes))])
    waiting = np.bincount(children, minlength=n_nodes)
    level = np.where(waiting == 0, 0, -1)
    below = children[np.argsort(parents)].astype(np.int64)
    _descend(starts, below, waiting, np.argsort(-level), int((level == 0).sum()), level)
    return level


@late_kernel(steps=lambda starts, below, *_: len(below))
def _descend(starts: Ints, below: Ints, waiting: Ints, queue: Ints, queued: int, level: Ints) -> None:
    done = 0
    while done < queued:
        node = queue[done]
        done += 1
        for edge in range(starts[node], starts[node + 1]):
            child = below[edge]
            waiting[child] -= 1
            if waiting[child] == 0:  # the queue is in level order, so the last parent is the deepest
                level[child] = level[node] + 1
                queue[queued] = child
                queued += 1
