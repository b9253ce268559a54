"""What the names of a closure's categories say about them and about the edges between them."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from subdag_loaders.kernels import kernel

from subdag_neo.closure import Closure
from subdag_neo.dag import Floats, Ints
from subdag_neo.selection.auto.kinds import KIND_OF_NOUN, KINDS, UNKNOWN
from subdag_neo.selection.auto.words import head_phrase, is_plural, singular, stem, words

_DATED = re.compile(
    r"\b(?:1\d|20)\d\d|\d(?:0s|st|nd|rd|th)[ -]?(?:centur|millenn|$)|^\d+s?(?: BCE?)?(?: births| deaths|$)"
)
_CALENDAR_HEADS = frozenset(
    [
        "birth",
        "death",
        "year",
        "decade",
        "century",
        "millennia",
        "establishment",
        "disestablishment",
        "chronology",
    ]
)
_LIFE_AND_DEATH = re.compile(r"(?:living|missing) people|^Events by|deaths|year of ", re.IGNORECASE)


class Name(NamedTuple):
    head: str
    stems: frozenset[str]
    plural: bool
    kind: int
    dated: bool
    incidental: bool


@lru_cache(maxsize=1 << 16)
def read_name(name: str) -> Name:
    phrase = head_phrase(name)
    nouns = [singular(word) for word in words(phrase)]
    kinds = [KIND_OF_NOUN[noun] for noun in nouns if noun in KIND_OF_NOUN]
    head = nouns[-1] if nouns else name
    dated = bool(_DATED.search(name))
    return Name(
        head=head,
        stems=frozenset(map(stem, words(name))),
        plural=is_plural(phrase.lower()),
        kind=kinds[-1] if kinds else UNKNOWN,
        dated=dated,
        incidental=head in _CALENDAR_HEADS or bool(_LIFE_AND_DEATH.search(name)) or (dated and not nouns),
    )


class Categories:
    """Arrays by node, for the root and the categories."""

    def __init__(self, closure: Closure) -> None:
        self.closure = closure
        self.dag = closure.dag
        self.names = [read_name(name) for name in closure.names]
        heads, self.stems, *columns = zip(*self.names, strict=True)
        self.plural, self.kind, self.dated, self.incidental = map(np.array, columns)
        numbers: dict[str, int] = {}
        self.head = np.array([numbers.setdefault(head, len(numbers)) for head in heads])

    @cached_property
    def affinity(self) -> Floats:
        dag = self.dag
        n = dag.starts[dag.first_article]
        child, parent = dag.children[:n], dag.parents[:n]
        stems = self.stems
        shared = [
            not stems[c].isdisjoint(stems[p]) for c, p in zip(child.tolist(), parent.tolist(), strict=True)
        ]
        affinity = np.ones(len(dag.parents))
        affinity[:n] = np.where(self.head[child] == self.head[parent], 8.0, np.where(shared, 2.0, 1.0))
        affinity[:n] *= np.where(self.plural[child] & self.plural[parent], 3.0, 1.0)
        affinity[:n] *= np.where((self.kind[child] == self.kind[parent]) & (self.kind[child] >= 0), 3.0, 1.0)
        return affinity * np.where(self.incidental[dag.parents], 0.01, 1.0)

    @cached_property
    def split(self) -> Floats:
        return self.affinity / np.bincount(self.dag.children, self.affinity)[self.dag.children]

    @cached_property
    def breadth(self) -> Floats:
        """The share of the closure's categories that flow into each."""
        mass = np.ones(self.dag.first_article)
        _lift(self.dag.starts, self.dag.parents, self.split, mass)
        return mass / len(mass)

    @cached_property
    def kinds(self) -> Floats:
        dag = self.dag
        kinds = np.zeros((dag.n_nodes, len(KINDS)))
        known = np.flatnonzero(self.kind >= 0)
        kinds[known, self.kind[known]] = 1
        inherits = np.ones(dag.n_nodes)
        inherits[: dag.first_article] = np.where(self.kind >= 0, 0, np.where(self.plural, 1, 0.7))
        _inherit(dag.starts, dag.parents, self.split * inherits[dag.children], kinds)
        return kinds


@lru_cache(maxsize=1)
def categories_of(closure: Closure) -> Categories:
    """The names are read once for the estimator and the selector."""
    return Categories(closure)


def edge_affinity(closure: Closure) -> Floats:
    """How much each child prefers each of its parents, beside `dag.parents`."""
    return categories_of(closure).affinity


@kernel
def _lift(starts: Ints, parents: Ints, split: Floats, mass: Floats) -> None:
    for node in range(len(mass) - 1, 0, -1):
        for edge in range(starts[node], starts[node + 1]):
            mass[parents[edge]] += split[edge] * mass[node]


@kernel
def _inherit(starts: Ints, parents: Ints, split: Floats, values: Floats) -> None:
    for node in range(len(values)):
        for edge in range(starts[node], starts[node + 1]):
            for column in range(values.shape[1]):
                values[node, column] += split[edge] * values[parents[edge], column]
