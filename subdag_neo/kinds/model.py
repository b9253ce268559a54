"""The probabilities of an entry's kinds, from the model that comes with the package."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from subdag_neo.dag.arrays import ROOT, Floats
from subdag_neo.dag.row_cache import RowCache
from subdag_neo.kinds.embedded import with_embeddings
from subdag_neo.kinds.features import Evidence, read
from subdag_neo.kinds.network import GRID, FeatureVectors, Layers, softmax
from subdag_neo.kinds.outline import KINDS, TOPS, Kind

if TYPE_CHECKING:
    from subdag_neo.dag.closure import Closure

BATCH = 1024

_by_closure: "WeakKeyDictionary[Closure, dict[tuple[str, bool], Floats]]" = WeakKeyDictionary()


def probabilities(entries: Sequence[Evidence], keyword: str = "", embed: bool = False) -> Floats:
    """Entries by `KINDS`. A kind's probability includes those below it, so the top kinds add up to 1.

    `embed` also reads each entry's sentence embedding, and needs the "text" extra. The entries are then taken
    for one page, on which those that resemble each other tend to share a kind.
    """
    vectors, by_words, by_embedding = _load()
    found = np.empty((len(entries), len(KINDS)))
    for start in range(0, len(entries), BATCH):
        batch = entries[start : start + BATCH]
        scores = by_words.scores(vectors.pooled([read(entry, keyword) for entry in batch]))
        found[start : start + BATCH] = (
            with_embeddings(scores, batch, keyword, by_embedding) if embed else softmax(scores)
        )
    return with_descendants(found)


def closure_probabilities(closure: "Closure", keyword: str = "", embed: bool = False) -> Floats:
    """`probabilities` for a closure's articles, in its order. Selecting, placing and checking share them."""
    known = _by_closure.setdefault(closure, {})
    if (keyword, embed) not in known:
        known[keyword, embed] = found = probabilities(evidence_in(closure), keyword, embed)
        found.flags.writeable = False
    return known[keyword, embed]


def category_probabilities(names: Sequence[str]) -> Floats:
    """For each category's name, the probabilities of the kinds of an article in that category."""
    return _by_category(names)


def _of_categories(names: list[str]) -> Floats:
    return probabilities([Evidence(categories=[name]) for name in names])


_by_category = RowCache(_of_categories, (np.float64, len(KINDS)), most=30_000)  # 30 MB


def likeliest(row: Floats, at_least: float = 0.5) -> Kind | None:
    """The deepest kind that is at least so probable, in one row of probabilities."""
    found, choices = None, [kind.index for kind in TOPS]
    while choices and row[best := max(choices, key=row.__getitem__)] >= at_least:
        found, choices = KINDS[best], list(KINDS[best].children)
    return found


def with_descendants(own: Floats) -> Floats:
    total = own.copy()
    for kind in reversed(KINDS):
        if kind.parent is not None:
            total[:, kind.parent] += total[:, kind.index]
    return np.minimum(total, 1.0)


def evidence_in(closure: "Closure") -> list[Evidence]:
    dag, found = closure.dag, []

    def above(node: int) -> list[int]:
        return [parent for parent in dag.parents_of(node).tolist() if parent != ROOT]

    for node, article in enumerate(closure.articles, dag.first_article):
        own = above(node)
        found.append(
            Evidence(
                title=article.name or article.title,
                wording=article.wording,
                description=article.description,
                text=article.text,
                categories=[closure.names[category] for category in own],
                parents=[
                    closure.names[p] for p in {parent for category in own for parent in above(category)}
                ],
            )
        )
    return found


@cache
def _load() -> tuple[FeatureVectors, Layers, Layers]:
    with files(__package__).joinpath("model.npz").open("rb") as file, np.load(file) as arrays:
        vectors = FeatureVectors(arrays["known"], arrays["table"], float(arrays["step"]))
        by_words, by_embedding = (
            Layers(arrays[f"{name} hidden"] / GRID, arrays[f"{name} output"] / GRID)
            for name in ("words", "embedding")
        )
    return vectors, by_words, by_embedding
