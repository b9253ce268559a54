"""Documents as sentences: these vote by the paper's rule, and explain a topic by any."""

from itertools import chain

import numpy as np

from subdag_loaders.common.sentences import sentences_of
from subdag_loaders.documents.reading import Document
from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.topics.descent import SLOPE_ALONE, sigmoid
from subdag_neo.topics.model import Model, products
from subdag_neo.topics.settings import Reading
from subdag_neo.topics.words import bags_of

SENTENCES_SHOWN = 2


class Sentences:
    """Document i has the rows `bounds[i]:bounds[i + 1]` of `vectors`."""

    def __init__(self, model: Model, documents: list[Document]) -> None:
        split = [list(sentences_of(document.text)) for document in documents]
        self._model, self._sentences = model, list(chain.from_iterable(split))
        self.vectors = model.vocabulary.vectors(bags_of(self._sentences))
        self.bounds = np.cumsum([0, *map(len, split)])
        self._sizes = np.diff(self.vectors.starts)

    def for_edge(self, document: int, edge: int, reading: Reading) -> list[str]:
        """Those that speak most for a classifier's choice."""
        rows = self._rows(document)
        margins = self._model.margins(self.vectors, rows, rows + 1, np.full(len(rows), edge))
        if reading.rule == "paper":  # the votes
            return self._best(rows, sigmoid(SLOPE_ALONE * margins) - reading.threshold)
        # What a sentence adds to the whole text's margin grows with its length.
        return self._best(rows, (margins - self._model.biases[edge]) * np.sqrt(self._sizes[rows]))

    def like_category(self, document: int, category: int) -> list[str]:
        """Those that add most to the text's likeness to a category's profile."""
        rows, n_words = self._rows(document), len(self._model.vocabulary.idf)
        profiles, wanted = self._model.profiles_by_category, np.full(len(rows), category)
        likeness = products(profiles, wanted, self.vectors, rows, rows + 1, n_words)
        return self._best(rows, likeness * np.sqrt(self._sizes[rows]))

    def _rows(self, document: int) -> Ints:
        rows = np.arange(self.bounds[document], self.bounds[document + 1])
        return np.asarray(rows[self._sizes[rows] > 0])

    def _best(self, rows: Ints, support: Floats) -> list[str]:
        best = np.argsort(-support, kind="stable")[: np.count_nonzero(support > 0)]
        return list(dict.fromkeys(self._sentences[row] for row in rows[best]))[:SENTENCES_SHOWN]
