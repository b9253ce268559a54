"""What the names of a closure's categories say about them and about the edges between them."""

from functools import cached_property

import numpy as np

from subdag_neo.dag.arrays import Floats
from subdag_neo.dag.closure import Closure
from subdag_neo.dag.mass import lifted
from subdag_neo.dag.walks import Mask
from subdag_neo.estimators.base import split
from subdag_neo.selection.language import ENGLISH
from subdag_neo.selection.names import NONE, CategoryNames, label_of
from subdag_neo.selection.settings import AFFINITY, CATCH_ALL_BREADTH, CATCH_ALL_SIZE


class Categories:
    """Arrays by node, for the root and the categories, and by edge, beside `dag.parents`."""

    def __init__(self, closure: Closure, language: str) -> None:
        self.closure, self.dag, self.language = closure, closure.dag, language
        self.names = CategoryNames(closure.names, language)
        between = self.dag.starts[self.dag.first_article]  # the edges between categories come first
        self._child, self._parent = self.dag.children[:between], self.dag.parents[:between]

    def label_of(self, name: str) -> str:
        return label_of(name, self.language)

    @cached_property
    def affinity(self) -> Floats:
        """High for edges that keep to one kind of thing, and low for those into the calendar."""
        names, child, parent = self.names, self._child, self._parent
        nouns = names.nouns.T[(names.nouns != NONE).any(axis=0)]
        lower, upper = np.where(nouns == NONE, NONE - 1, nouns).take(child, 1), nouns.take(parent, 1)
        same_word = np.any([(lower == noun).any(axis=0) for noun in upper], axis=0)
        affinity = np.where(self._same_head, AFFINITY.same_head, np.where(same_word, AFFINITY.same_word, 1))
        affinity *= np.where(self._plural[child] & self._plural[parent], AFFINITY.both_plural, 1)
        return self._with_memberships(affinity) * np.where(
            names.incidental[self.dag.parents], AFFINITY.into_calendar, 1
        )

    @cached_property
    def is_a(self) -> Mask:
        """The edges by which a child's members are what the parent's name says, or are on its subject.

        "Iowa" is one of the "States", but what is in it is no state. "Apple products" are no "Apples".
        """
        names, child, parent = self.names, self._child, self._parent
        mention = (names.nouns[child] == names.head[parent, None]).any(axis=1) | ~self._plural[child]
        drifts = (mention & ~self._same_head) | (names.depiction[child] & ~names.depiction[parent])
        return np.asarray(self._with_memberships(~(drifts & self._plural[parent])), dtype=np.bool_)

    @cached_property
    def breadth(self) -> Floats:
        """The share of the closure's categories that lies below each. It needs no count of the whole wiki."""
        count, shares = self.dag.first_article, split(self.dag, self.affinity)
        return lifted(np.full(count, 1 / count), self._child, self._parent, shares[: len(self._child)])

    @cached_property
    def fit_for_heading(self) -> Mask:
        """For every node. False for the calendar's categories, and for those that hold nearly anything."""
        top = self.breadth > max(CATCH_ALL_BREADTH, CATCH_ALL_SIZE / self.dag.first_article)
        # English catch-alls are known by name, and a live wiki's closure ends at telling categories.
        unfit = self.names.never_heading | (top & (self.language != ENGLISH))
        return np.append(~unfit, np.zeros(self.dag.n_articles, np.bool_))

    @cached_property
    def _same_head(self) -> Mask:
        head = self.names.head
        return np.asarray((head[self._child] == head[self._parent]) & (head[self._child] != NONE))

    @cached_property
    def _plural(self) -> Mask:
        return np.asarray(self.names.plural & (self.language == ENGLISH))

    def _with_memberships(self, values: Floats | Mask) -> Floats:
        return np.append(values, np.ones(len(self.dag.parents) - len(values)))
