"""Scoring topic trees against the true categories of texts that training did not see."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from subdag_loaders.common.advice import setting
from subdag_loaders.documents.reading import Paths, read_documents
from subdag_loaders.errors import InputError
from subdag_neo.store import Store, opened
from subdag_neo.topics.corpus import Corpus, checksum, fetch_corpus
from subdag_neo.topics.model import TOPIC, Model
from subdag_neo.topics.settings import Reading, Training
from subdag_neo.topics.trees import topic_trees

Row = dict[str, str | int | float]

PAPER_DEPTH, PAPER_DELTAS, PAPER_PHIS = 3, (0, 1, 2), (0.1, 0.5)


def evaluate_topics(
    training: Training = Training(),
    reading: Reading = Reading(),
    *,
    texts: Paths = (),
    paper_grid: bool = False,
    store: Store | None = None,
) -> list[Row]:
    """Rows of a table: hierarchical F1 on a fifth of the texts, or the paper's experiment.

    This trains models of its own, and leaves the saved one alone.
    """
    with opened(store) as store:
        # An article's true topics may lie any number of levels above it.
        corpus = fetch_corpus(store, store.graph(), replace(training, delta=None), texts)
    if paper_grid:
        return paper_experiment(corpus, training.depth or PAPER_DEPTH)
    kept, held_out = split(corpus, [title for title in corpus.texts if is_held_out(title)])
    model = kept.fit(training.depth, training.delta)
    return [_settings(model, reading, held_out) | hierarchical_scores(*predict(model, held_out, reading))]


def is_held_out(title: str) -> bool:
    return checksum(title) % 5 == 0


def split(corpus: Corpus, held_out: list[str]) -> tuple[Corpus, Corpus]:
    """The articles to learn from, and those to score."""
    if not held_out:
        raise InputError(f"Too few texts to evaluate: none of the {len(corpus.texts):,} can be held out.")
    kept, scored = corpus.texts.keys() - held_out, set(held_out)
    return corpus.only(kept), corpus.only(scored)


def paper_experiment(corpus: Corpus, depth: int = PAPER_DEPTH) -> list[Row]:
    """The paper's table 1, with a topic counted right if it is a true ancestor; and our rules beside it."""
    hierarchy, reach = corpus.hierarchy, depth + max(PAPER_DELTAS)
    near = hierarchy.members[: hierarchy.n_within(reach)].sum(axis=0)
    far = [title for title, count in zip(hierarchy.articles, near, strict=True) if not count]
    if not far:
        raise InputError(
            f"The paper's experiment scores articles with no category within {reach} levels of "
            f"{hierarchy.name}, and there are none. Choose a deeper graph, or a lower {setting('depth')}."
        )
    kept, held_out = split(corpus, far)
    models = {delta: kept.fit(depth, delta) for delta in PAPER_DELTAS}
    readings = [
        *(Reading(rule="paper", phi=phi) for phi in PAPER_PHIS),
        Reading(rule="text"),
        Reading(rule="subject"),
    ]
    return [
        _settings(model, reading, held_out) | _tree_scores(*predict(model, held_out, reading)[:2])
        for model, reading in product(models.values(), readings)
    ]


def predict(model: Model, corpus: Corpus, reading: Reading) -> tuple[csr_array, csr_array, csr_array]:
    """By article and possible topic: those found, the true ones, and those found with their ancestors."""
    hierarchy, n_categories = corpus.hierarchy, len(model.categories)
    row = {title: row for row, title in enumerate(model.categories)}
    trees = topic_trees(
        model, read_documents({title: corpus.texts[title] for title in hierarchy.articles}), reading
    )
    topics = np.array(
        [(n, row[t.category]) for n, tree in enumerate(trees) for t in tree.topics], dtype=np.int64
    )
    shape = len(hierarchy.articles), len(hierarchy.categories)
    found = csr_array((np.ones(len(topics), dtype=np.bool_), tuple(topics.reshape(-1, 2).T)), shape=shape)
    true = hierarchy.below(n_categories, None).T.tocsr()
    implied = found @ hierarchy.descendants(n_categories, None).T
    shown = 1 + np.flatnonzero(model.roles[1:] == TOPIC)
    return found[:, shown], true[:, shown], implied[:, shown]


def hierarchical_scores(found: csr_array, true: csr_array, implied: csr_array) -> Row:
    """Precision, recall and F1 over all pairs of a text and an ancestor (Kiritchenko et al., 2005)."""
    right, n_implied, n_true = int((implied * true).sum()), int(implied.sum()), int(true.sum())
    return {
        "topics per text": int(found.sum()) / found.shape[0],
        "precision": right / max(n_implied, 1),
        "recall": right / max(n_true, 1),
        "F1": 2 * right / max(n_implied + n_true, 1),
    }


def _tree_scores(found: csr_array, true: csr_array) -> Row:
    """A tree is accurate if all its topics are right, and partly if over half are; never if empty."""
    right, size = (found * true).sum(axis=1), found.sum(axis=1)
    return {
        "topics per text": float(size.mean()),
        "right topics": float(right.sum() / max(size.sum(), 1)),
        "partial accuracy": float(np.mean(2 * right > size)),
        "accuracy": float(np.mean((right == size) & (size > 0))),
    }


def _settings(model: Model, reading: Reading, held_out: Corpus) -> Row:
    reading = model.settled(reading)
    return {
        "rule": reading.rule,
        "depth": model.depth,
        "delta": "all" if model.delta is None else model.delta,
        "phi": reading.threshold,
        "texts": len(held_out.texts),
    }
