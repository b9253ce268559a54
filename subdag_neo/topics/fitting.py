"""Learning the classifiers (Kumar, Rengarajan and Annie, AAAI 2017, "Methodology")."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from subdag_loaders.common.advice import setting
from subdag_loaders.common.progress import stage
from subdag_loaders.errors import InputError
from subdag_neo.dag.arrays import Ints
from subdag_neo.topics.examples import scaled_examples
from subdag_neo.topics.hierarchy import Hierarchy
from subdag_neo.topics.model import TOPIC, Model
from subdag_neo.topics.profiles import fit_profiles
from subdag_neo.topics.roles import roles_of
from subdag_neo.topics.svm import fit_svms
from subdag_neo.topics.words import Columns, Singles, Vectors, Vocabulary, bags_of

OPENING = 5_000  # characters of an example that are read
SAMPLE = 10_000  # texts are enough to see how a word is usually written
LEAST_WEIGHT = 0.05  # smaller ones are most of a model's size, and none of its accuracy


class Classifier(NamedTuple):
    """What tells one child's examples from the other examples of its parent."""

    parent: int
    child: int
    weights: Singles
    words: Columns
    bias: float
    rivalry: float


def fit(
    hierarchy: Hierarchy, texts: Mapping[str, str], depth: int | None = None, delta: int | None = None
) -> Model:
    """Train on those of the hierarchy's articles that have a text. None stands for all levels."""
    depth = depth or max(hierarchy.height, 1)
    hierarchy = hierarchy.with_articles(lambda title: bool(texts.get(title, "").strip()))
    bags = bags_of([texts[title][:OPENING] for title in hierarchy.articles], hierarchy.articles)
    vocabulary = Vocabulary.learn(bags)
    vectors, n_words = vocabulary.vectors(bags), len(vocabulary.idf)
    n_categories, n_parents = hierarchy.n_within(depth), hierarchy.n_within(depth - 1)
    # A wiki's edges drift: by some path or other, every composer is below "Geology".
    taught = hierarchy.shortest_paths() if hierarchy.language is not None and delta is None else hierarchy
    examples = taught.below(n_categories, delta)
    found: list[Classifier] = []
    with stage("Training", total=int(examples.indptr[n_parents])) as advance:
        for parent in range(n_parents):
            children = {child: _row(examples, child) for child in _row(taught.children, parent)}
            children = {child: rows for child, rows in children.items() if len(rows)}
            if children and len(vectors.values):
                found += _classifiers(parent, children, _row(hierarchy.members, parent), vectors, n_words)
            advance(len(_row(examples, parent)))
    if not found or found[0].parent != 0:
        raise InputError(
            f"There is nothing to learn from: no subcategory of {hierarchy.name} has an article with a text"
            + (
                f". Give texts with {setting('texts')}."
                if delta is None
                else f" within {setting('delta', delta)}. Raise it."
            )
        )
    parents, lower, weights, words, biases, rivalries = zip(*found, strict=True)
    categories, language = hierarchy.categories[:n_categories], hierarchy.language
    roles = np.full(n_categories, TOPIC, np.int8) if language is None else roles_of(categories, language)
    # The lowest topics stand for all that is below them.
    own = vstack([hierarchy.members[:n_parents], examples[n_parents:]], format="csr")
    sample = [
        texts[title][:OPENING] for title in hierarchy.articles[:: len(hierarchy.articles) // SAMPLE + 1]
    ]
    with stage("Describing the topics"):
        profiles = fit_profiles(
            hierarchy, own, csr_array(vectors, shape=(own.shape[1], n_words)), vocabulary, roles, sample
        )
    return Model(
        categories=categories,
        starts=np.searchsorted(parents, np.arange(n_categories + 1)),
        children=np.array(lower, dtype=np.int64),
        weights=Vectors(np.concatenate(weights), np.concatenate(words), np.cumsum([0, *map(len, words)])),
        biases=np.array(biases),
        rivalries=np.array(rivalries),
        vocabulary=vocabulary,
        depth=depth,
        delta=delta,
        n_texts=len(hierarchy.articles),
        roles=roles,
        profiles=profiles,
        is_wiki=language is not None,
    )


def _classifiers(
    parent: int, children: dict[int, Ints], own: Ints, vectors: Vectors, n_words: int
) -> Iterator[Classifier]:
    """One SVM for each child. The parent's `own` articles count against all, unless a child has them too."""
    rows = np.unique(np.concatenate([own, *children.values()])).astype(np.int64)
    places = [np.searchsorted(rows, examples) for examples in children.values()]
    all_places, starts = np.concatenate(places), np.cumsum([0, *map(len, places)])
    in_one_child = np.bincount(all_places, minlength=len(rows)) == 1
    local, words, scales = scaled_examples(vectors, n_words, rows, all_places, starts)
    for child, examples, (weights, bias) in zip(
        children, places, fit_svms(local, len(words), places), strict=True
    ):
        weights = (weights * scales).astype(np.float32)
        if len(examples) == len(rows) or not len(words):  # nothing to tell apart, as with an only child
            weights[:], bias = 0, 2 * len(examples) / len(rows) - 1
        kept = np.flatnonzero(np.abs(weights) >= LEAST_WEIGHT)
        yield Classifier(parent, child, weights[kept], words[kept], bias, in_one_child[examples].mean())


def _row(matrix: csr_array, row: int) -> Ints:
    found: Ints = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
    return found
