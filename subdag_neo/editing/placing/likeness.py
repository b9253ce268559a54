"""What is known of each entry, as vectors whose products say how alike two entries are."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from subdag_neo.dag.arrays import ROOT, Floats, Ints
from subdag_neo.dag.closure import Article, Closure
from subdag_neo.kinds.outline import KINDS, TOPS
from subdag_neo.kinds.words import stem
from subdag_neo.matching.words import words
from subdag_neo.organising.phrases import in_english
from subdag_neo.selection.wiki.evidence import PageEvidence
from subdag_neo.selection.wiki.gazetteer import NOWHERE

_LEVELS = 5  # of categories above an article that count
_DECAY = 0.6  # from each level to the next
_OPENING = 150  # characters of an article's text, which say what it is
_CHILDREN = np.array([[kind.parent == above.index for above in KINDS] for kind in KINDS], dtype=np.float64)


class Likeness:
    """Rows are the closure's articles. Kinds and places are known on English wikis only."""

    def __init__(self, closure: Closure, keyword: str) -> None:
        self.has_kinds = bool(closure.site) and in_english(closure.site)
        self.kinds = np.zeros((len(closure.articles), len(KINDS)))
        self.places = [NOWHERE] * len(closure.articles)
        if self.has_kinds:
            evidence = PageEvidence(closure, keyword, embed=False)
            self.kinds, self.places = evidence.first_look, list(map(evidence.place, range(len(self.places))))
        self.own_kinds = np.maximum(self.kinds - self.kinds @ _CHILDREN, 0)  # without those below them
        self.keyword = stems(keyword)
        self.words = [stems(_said(article)) - self.keyword for article in closure.articles]
        self.categories = _categories_above(closure)
        self.category_names = closure.names
        self._dense = [np.sqrt(self.own_kinds), self.kinds[:, [kind.index for kind in TOPS]]]
        self._sparse = [
            _vectors([dict.fromkeys(sorted(found), 1.0) for found in self.words]),
            _vectors(self.categories),
            _vectors([dict.fromkeys(filter(None, place), 1.0) for place in self.places]),
        ]

    def between(self, rows: Ints, others: Ints) -> Floats:
        """Respects by rows by others, from 0 to 1. No entry is like itself."""
        products = [vectors[rows] @ vectors[others].T for vectors in self._dense]
        products += [(vectors[rows] @ vectors[others].T).toarray() for vectors in self._sparse]
        return np.asarray(np.stack(products) * (rows[:, None] != others))


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, words(text)))


def _said(article: Article) -> str:
    return " ".join(
        [article.name or article.title, article.wording, article.description, article.text[:_OPENING]]
    )


def _categories_above(closure: Closure) -> list[dict[int, float]]:
    """For each article, how near each category is: 1 for its own."""

    @cache
    def parents(node: int) -> list[int]:
        return [parent for parent in closure.dag.parents_of(node).tolist() if parent != ROOT]

    def above(article: int) -> dict[int, float]:
        near: dict[int, float] = {}
        level, nearness = [article], 1.0
        for _ in range(_LEVELS):
            level = sorted({parent for node in level for parent in parents(node) if parent not in near})
            near.update(dict.fromkeys(level, nearness))
            nearness *= _DECAY
        return near

    return list(map(above, range(closure.dag.first_article, closure.dag.n_nodes)))


def _vectors(bags: Sequence[Mapping[str, float] | Mapping[int, float]]) -> csr_array:
    """Of length 1. What many entries of the page have counts for little."""
    counts = Counter(key for bag in bags for key in bag)
    columns = {key: column for column, key in enumerate(counts)}
    rows = np.repeat(np.arange(len(bags)), np.array(list(map(len, bags)), dtype=np.int64))
    used = np.array([columns[key] for bag in bags for key in bag], dtype=np.int64)
    rarity = np.log((len(bags) + 1) / np.array(list(counts.values())))
    values = np.array([value for bag in bags for value in bag.values()]) * rarity[used]
    values /= np.sqrt(np.bincount(rows, values**2, len(bags)))[rows]
    return csr_array((values, (rows, used)), shape=(len(bags), len(columns)))
