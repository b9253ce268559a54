"""What is known of each of a few articles: its words, its kinds and its way up the categories."""

import re
from collections import Counter
from functools import cached_property

import numpy as np

from subdag_neo.ancestry import flows, hops
from subdag_neo.dag import Floats, Ints
from subdag_neo.selection.auto.categories import Categories
from subdag_neo.selection.auto.kinds import IN_BRANCH, KIND_OF_NOUN, KINDS, kinds_named
from subdag_neo.selection.auto.words import definition, qualifier, singular, stem, stems, words

KEYWORD_SHARE = 0.6  # a word in more of the titles than this tells no meaning from another
_TOKEN = re.compile(r"\w+")


class Evidence:
    """Rows are the chosen articles, and columns the categories above any of them, which `nodes` lists."""

    def __init__(self, categories: Categories, upward: Floats, rows: Ints) -> None:
        closure, dag = categories.closure, categories.dag
        self.categories, self.rows = categories, rows
        sources = dag.first_article + rows
        flow, steps = flows(dag, upward, sources), hops(dag, sources)
        self.nodes, columns = np.unique(flow.nodes, return_inverse=True)
        self.flow, self.hops = np.zeros((2, len(rows), len(self.nodes)))
        self.flow[flow.rows, columns], self.hops[flow.rows, columns] = flow.values, steps.values

        articles = [closure.articles[row] for row in rows.tolist()]
        self.titles = [article.name or article.title for article in articles]
        self.texts = [f"{article.description} {article.text}".strip() for article in articles]
        self.definitions = [article.description or definition(article.text) for article in articles]
        self.qualifiers = [qualifier(title) for title in self.titles]
        parents = [dag.parents_of(node).tolist() for node in sources.tolist()]
        self.memberships = [[p for p in own if p and not categories.incidental[p]] for own in parents]
        self.born = np.array(
            [
                any(
                    categories.names[p].head in ("birth", "death") or closure.names[p] == "Living people"
                    for p in own
                )
                for own in parents
            ]
        )
        seen = Counter(word for title in self.titles for word in set(stems(title)))
        self.keywords = {word for word, count in seen.items() if count > max(1, KEYWORD_SHARE * len(rows))}

    def without_keywords(self, text: str) -> str:
        return _TOKEN.sub(lambda word: "" if stem(word[0].lower()) in self.keywords else word[0], text)

    def stems(self, texts: list[str]) -> list[list[str]]:
        return [[word for word in stems(text) if word not in self.keywords] for text in texts]

    @cached_property
    def category_names(self) -> list[str]:
        return [", ".join(self.categories.closure.names[node] for node in own) for own in self.memberships]

    @cached_property
    def mentions(self) -> Floats:
        """How often the title and the opening use a noun of each kind."""
        found = np.zeros((len(self.rows), len(KINDS)))
        for row, (title, text) in enumerate(zip(self.titles, self.texts, strict=True)):
            for word in words(f"{title} {text}"):
                if (kind := KIND_OF_NOUN.get(singular(word))) is not None and stem(word) not in self.keywords:
                    found[row, kind] += 1
        return found

    @cached_property
    def kinds(self) -> Floats:
        """The belief that each article is of each kind. A row's sum is near 0 where nothing tells."""
        votes = self.categories.kinds[self.categories.dag.first_article + self.rows]
        titles = [self.without_keywords(title) for title in self.titles]
        for weight, phrases in [(1.5, self.definitions), (2.0, self.qualifiers), (0.5, titles)]:
            for row, phrase in enumerate(phrases):
                named = kinds_named(phrase)
                for position, kind in enumerate(named):  # the head noun comes last, and counts most
                    votes[row, kind] += weight * 2**position / (2 ** len(named) - 1)
        votes += 0.3 * self.mentions / np.maximum(self.mentions.sum(axis=1, keepdims=True), 2)
        votes[self.born] *= np.where(IN_BRANCH[:, 0], 1, 0.1)
        votes[self.born, 0] += 0.2
        votes **= 1.5
        return np.divide(votes, votes.sum(axis=1, keepdims=True) + 0.1)
