"""Passing mass up a graph."""

from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.dag.compiling import late_kernel


def lifted(own: Floats, children: Ints, parents: Ints, shares: Floats) -> Floats:
    """Each node's own mass plus its shares of its children's. A node's edges come before its children's.

    >>> import numpy as np
    >>> lifted(np.array([0.0, 1.0, 4.0]), np.array([1, 2]), np.array([0, 1]), np.array([1.0, 0.5])).tolist()
    [3.0, 3.0, 4.0]
    """
    mass = own.copy()
    _lift(children, parents, shares, mass)
    return mass


@late_kernel(steps=lambda children, *_: len(children))
def _lift(children: Ints, parents: Ints, shares: Floats, mass: Floats) -> None:
    for edge in range(len(children) - 1, -1, -1):
        mass[parents[edge]] += mass[children[edge]] * shares[edge]
