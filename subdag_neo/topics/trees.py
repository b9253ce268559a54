"""From documents to topic trees, with no database."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from subdag_loaders.common.advice import setting
from subdag_loaders.documents.formats import MOST_CHARACTERS
from subdag_loaders.documents.reading import Document
from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.topics.descent import descend
from subdag_neo.topics.model import CATCH_ALL, SKIPPED, Model
from subdag_neo.topics.sentences import Sentences
from subdag_neo.topics.settings import Reading
from subdag_neo.topics.subjects import lineage, subjects
from subdag_neo.topics.words import bags_of

EMPTY = "the text is empty"
NO_KNOWN_WORD = "the model knows none of its words"

# Below the first levels, a subject that is only just more likely than not is often a misfit, and adds little.
BROAD_LEVELS, NARROW_PHI = 2, 0.65

_TEXTS_AT_ONCE, _CHARACTERS_AT_ONCE = 2_000, 4_000_000

_Step = tuple[int, int, float, list[str] | None]  # a category, its parent, its probability and its sentences


@dataclass(frozen=True)
class Topic:
    category: str
    parent: str | None  # the root or an earlier topic; None where the graph has several tops
    probability: float
    label: str
    sentences: list[str] | None = None  # those that speak most for it, if they were asked for


@dataclass(frozen=True)
class TopicTree:
    """Topics come level by level, the likeliest first."""

    title: str
    topics: list[Topic] = field(default_factory=list)
    reason: str | None = None  # why there is no topic

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--format json` prints it."""
        topics = [
            {key: value for key, value in vars(topic).items() if key != "sentences" or value is not None}
            for topic in self.topics
        ]
        return {"title": self.title, "topics": topics} | ({"reason": self.reason} if self.reason else {})


def topic_trees(
    model: Model,
    documents: Iterable[Document],
    reading: Reading = Reading(),
    *,
    root: int = 0,
    depth: int | None = None,
    explain: bool = False,
) -> Iterator[TopicTree]:
    """A tree for each document, in their order, that does not depend on the other documents."""
    reading, depth = model.settled(reading), depth or model.depth
    rule = _by_subject if reading.rule == "subject" else _by_descent
    return rule(model, _batches(documents), reading, root, depth, explain)


def _by_subject(
    model: Model, batches: Iterable[list[Document]], reading: Reading, root: int, depth: int, explain: bool
) -> Iterator[TopicTree]:
    assert model.profiles
    profiles, tree = model.profiles, lineage(model.profiles, model.roles, root)
    for batch in batches:
        texts = [f"{d.heading}\n{d.text}" if d.text.strip() else "" for d in batch]
        vectors = model.vocabulary.vectors(bags_of(texts))
        found = subjects(profiles, tree, vectors, reading.threshold, reading.guesses)
        reasons = None
        if explain:
            sentences = Sentences(model, batch)
            reasons = list(map(sentences.like_category, found.texts, found.sources))
        steps = found.texts, found.categories, tree.parents[found.categories], found.probabilities
        candidates = _grouped(len(batch), steps, reasons)
        for document, text, topics, n_words in zip(
            batch, texts, candidates, np.diff(vectors.starts), strict=True
        ):
            path = _shown(model, topics, root, depth, profiles.needs, text)
            if reading.phi is None:
                path[BROAD_LEVELS:] = [t for t in path[BROAD_LEVELS:] if t.probability > NARROW_PHI]
            yield _tree(document, path, n_words)


def _by_descent(
    model: Model, batches: Iterable[list[Document]], reading: Reading, root: int, depth: int, explain: bool
) -> Iterator[TopicTree]:
    levels = model.depth if model.roles.any() else depth  # a category that is passed over is no level
    for batch in batches:
        sentences = Sentences(model, batch) if explain or reading.rule == "paper" else None
        if sentences and reading.rule == "paper":
            vectors, bounds = sentences.vectors, sentences.bounds
        else:
            bags = bags_of([document.text for document in batch], [document.heading for document in batch])
            vectors, bounds = model.vocabulary.vectors(bags), np.arange(len(batch) + 1)
        taken = descend(model, vectors, bounds, reading, root, levels)
        reasons = None
        if sentences and explain:
            reasons = [
                sentences.for_edge(*step, reading) for step in zip(taken.texts, taken.edges, strict=True)
            ]
        steps = taken.texts, model.children[taken.edges], taken.parents, taken.probabilities
        candidates = _grouped(len(batch), steps, reasons)
        for document, topics, n_words in zip(batch, candidates, np.diff(vectors.starts[bounds]), strict=True):
            yield _tree(document, _shown(model, topics, root, depth, {}, ""), n_words)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document._replace(text=document.text[:MOST_CHARACTERS]))
        size += len(batch[-1].text)
        if len(batch) == _TEXTS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _grouped(
    n_texts: int, steps: tuple[Ints, Ints, Ints, Floats], sentences: list[list[str]] | None
) -> list[list[_Step]]:
    """By text, from arrays of texts, categories, parents and probabilities."""
    grouped: list[list[_Step]] = [[] for _ in range(n_texts)]
    columns = [column.tolist() for column in (*steps[:3], steps[3].round(4))]
    for text, category, parent, probability, behind in zip(*columns, sentences or repeat(None), strict=False):
        grouped[text].append((category, parent, probability, behind))
    return grouped


def _shown(
    model: Model, steps: list[_Step], root: int, depth: int, needs: dict[str, list[str]], text: str
) -> list[Topic]:
    """The steps, of which a parent's comes before its child's, without those that a tree passes over."""
    above, found = {root: (model.categories[root] or None, 0)}, []  # the lowest topic shown, and its level
    for row, parent, probability, sentences in steps:
        category, (topic, level) = model.categories[row], above[parent]
        if model.roles[row] == CATCH_ALL:
            above[row] = above[root]
        elif (
            model.roles[row] == SKIPPED
            or level == depth
            or any(w not in text for w in needs.get(category, ()))
        ):
            above[row] = topic, level
        else:
            above[row] = category, level + 1
            found.append((level, Topic(category, topic, probability, model.label(category), sentences)))
    return [topic for _, topic in sorted(found, key=lambda pair: (pair[0], -pair[1].probability))]


def _tree(document: Document, topics: list[Topic], n_words: int) -> TopicTree:
    if topics:
        return TopicTree(document.title, topics)
    if n_words:
        return TopicTree(document.title, reason=f"no topic is more probable than {setting('phi')}")
    return TopicTree(
        document.title, reason=document.problem or (NO_KNOWN_WORD if document.text.strip() else EMPTY)
    )
