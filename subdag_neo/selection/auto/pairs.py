"""Signs that two articles belong under one heading."""

import re

import numpy as np

from subdag_neo.dag import Floats
from subdag_neo.selection.auto.evidence import Evidence
from subdag_neo.selection.auto.kinds import BRANCHES, IN_BRANCH, IN_FIELD, IS_SPECIFIC
from subdag_neo.selection.auto.vectors import cosines, product, tf_idf
from subdag_neo.selection.auto.words import head_phrase, singular, stem, words


def pair_features(evidence: Evidence, embedded: dict[str, Floats] | None = None) -> dict[str, Floats]:
    """Matrices of article by article, or values that broadcast to one."""
    n = len(evidence.rows)
    features = {}
    for name, similarity in (_similarities(evidence) | (embedded or {})).items():
        features[name] = alike = np.sqrt(np.maximum(similarity, 0)) * (1 - np.eye(n))
        usual = alike.sum(axis=1) / max(n - 1, 1)  # what all the page shares is no reason to group
        features[f"usual {name}"] = (usual[:, None] + usual) / 2
    branches = product(evidence.kinds, IN_BRANCH)
    crowd = np.log1p(branches.sum(axis=0))  # editors split a crowded branch by its fields
    features["crowd"] = product(branches * crowd, branches.T)
    features["crowd, same kind"] = features["crowd"] * features["kind"]
    for name in ("people", "places", "arts"):
        column = BRANCHES.index(name)
        belief = branches[:, column]
        features[f"both {name}"] = both = np.outer(belief, belief)
        features[f"both {name}, crowd"] = both * crowd[column]
        features[f"both {name}, same kind"] = both * features["kind"]
        features[f"one of {name}"] = np.abs(belief[:, None] - belief)
    has_text = np.array([bool(text) for text in evidence.texts]) * 1.0
    features["both have text"] = np.outer(has_text, has_text)
    features["page size"] = np.full((n, n), np.log(min(n, 60)))
    return features


def _similarities(evidence: Evidence) -> dict[str, Floats]:
    categories, nodes = evidence.categories, evidence.nodes
    specificity = -np.log(categories.breadth[nodes]) * ~categories.incidental[nodes]
    titles, texts = evidence.stems(evidence.titles), evidence.stems(evidence.texts)
    named = evidence.stems(evidence.category_names)
    defined = evidence.stems(
        [f"{d} {q}" for d, q in zip(evidence.definitions, evidence.qualifiers, strict=True)]
    )
    heads = [
        [categories.names[node].head for node in own]
        + [singular(w) for w in words(head_phrase(d))[-1:] + words(q)[-1:]]
        for own, d, q in zip(evidence.memberships, evidence.definitions, evidence.qualifiers, strict=True)
    ]
    shapes = np.array([_shape(title, evidence.keywords) for title in evidence.titles])
    branches = product(evidence.kinds, IN_BRANCH)
    return {
        "flow": cosines(np.sqrt(evidence.flow) * specificity),
        "near": cosines((evidence.hops > 0) * 0.6**evidence.hops * specificity * ~categories.dated[nodes]),
        "title": cosines(tf_idf(titles)),
        "heads": cosines(tf_idf(heads)),
        "definition": cosines(tf_idf(defined)),
        "words": cosines(
            tf_idf([a + b + c + 2 * d for a, b, c, d in zip(titles, texts, named, defined, strict=True)])
        ),
        "shape": (shapes[:, None] == shapes) * 1.0,
        "kind": cosines(evidence.kinds * (0.3 + 0.7 * IS_SPECIFIC)),
        "branch": product(branches, branches.T),
        "field": cosines(product(evidence.kinds, IN_FIELD)),
        "mentions": cosines(product(evidence.mentions, IN_FIELD)),
    }


def _shape(title: str, keywords: set[str]) -> str:
    """The pattern of a title, with K for the keyword.

    >>> [_shape(title, {"jack"}) for title in ("Jack Van Impe", "Jack, Ohio", "Union jack (flag)")]
    ['KX', 'K,', 'XK(']
    """

    def letter(found: re.Match[str]) -> str:
        word = found[0]
        return "K" if stem(word.lower()) in keywords else "0" if word.isdigit() else "xX"[word[0].isupper()]

    pattern = re.sub(r"\w+", letter, re.sub(r"([(,]).*", r"\1", title)).replace(" ", "")
    return re.sub(r"(.)\1+", r"\1", pattern)
