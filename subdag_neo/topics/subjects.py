"""The rule "subject": a text is compared with every category at once, and the best pass their share upwards.

Classifiers that descend lose a text at their first wrong turn. On a wiki that is soon, because nothing in a
football report says "Everyday life".
"""

from typing import NamedTuple

import numpy as np

from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.dag.compiling import late_kernel
from subdag_neo.topics.model import CATCH_ALL, TOPIC, Profiles, Roles
from subdag_neo.topics.words import Columns, Singles, Vectors

SHARPNESS = 13  # a category's probability is in proportion to this power of its likeness to the text
FEW_WORDS = 10  # a text with so many has half of that power, and so leaves more doubt
LEAST_SHARE = 1e-4  # beside that of the likeliest category; a smaller one is left out
# A category that is far more like a text than any topic above it is often so by chance, as "Basketball
# players" is to a story of the palace guard. Its likeness is multiplied by a power of (theirs / its own).
SUPPORT_POWER, LEAST_SUPPORT = 0.2, 0.1
OUTSIDE = -1


class Lineage(NamedTuple):
    """One tree out of the graph. The arrays are by category, and have OUTSIDE for one that is not in it."""

    topics: Ints  # the lowest topic at or above it, or else the root
    parents: Ints  # the lowest topic above it, or else the root
    witnesses: Ints  # the lowest topic above it that has articles of its own
    ranks: Ints  # higher than those of its ancestors


class Subjects(NamedTuple):
    """The topics of some texts."""

    texts: Ints
    categories: Ints
    sources: Ints  # the category, at or below each topic, that is most like the text
    probabilities: Floats


def lineage(profiles: Profiles, roles: Roles, root: int) -> Lineage:
    """Each category below `root` hangs from its best parent. What is above a catch-all is no topic of it."""
    topics, parents, witnesses, role = {root: root}, {}, {root: OUTSIDE}, roles.tolist()
    has_profile = np.zeros(len(roles), np.bool_)
    has_profile[profiles.by_word.columns], has_profile[root] = True, False
    for child, parent in zip(profiles.lower.tolist(), profiles.upper.tolist(), strict=True):
        if parent in topics and child not in topics:
            parents[child] = above = topics[parent]
            witnesses[child] = above if has_profile[above] else witnesses[above]
            topics[child] = (
                child if role[child] == TOPIC else root if role[child] == CATCH_ALL else topics[parent]
            )
    found = Lineage(*np.full((4, len(roles)), OUTSIDE))
    found.topics[list(topics)], found.parents[list(parents)] = list(topics.values()), list(parents.values())
    found.witnesses[list(topics)], found.ranks[list(topics)] = list(witnesses.values()), range(len(topics))
    return found


def subjects(profiles: Profiles, tree: Lineage, vectors: Vectors, least: float, guess: bool) -> Subjects:
    """The topics more probable than `least`, parents first. A `guess` adds the best top-level one."""
    (values, words, starts), (weights, owners, word_starts) = vectors, profiles.by_word
    texts, categories, sources, probabilities = _share_out(
        words, word_starts, values, starts, weights, owners, *tree[:3], float(least), guess
    )
    order = np.argsort(tree.ranks[categories], kind="stable")
    return Subjects(texts[order], categories[order], sources[order], probabilities[order])


@late_kernel(steps=lambda words, word_starts, *_: int(np.diff(word_starts)[words].sum()) // 4)
def _share_out(
    words: Columns, word_starts: Ints, values: Singles, starts: Ints, weights: Singles, categories: Columns,
    topics: Ints, parents: Ints, witnesses: Ints, least: float, guess: bool,
) -> tuple[Ints, Ints, Ints, Floats]:  # fmt: skip
    likeness, shares = np.zeros(len(topics), np.float32), np.zeros(len(topics))
    sources, reached = np.zeros_like(topics), np.zeros_like(topics)
    inside = (topics != OUTSIDE).astype(np.float32)
    texts, found, behind, probabilities = [0][:0], [0][:0], [0][:0], [0.0][:0]
    for text in range(len(starts) - 1):
        likeness[:] = 0
        for place in range(starts[text], starts[text + 1]):
            word, value = words[place], values[place]
            for at in range(np.uint64(word_starts[word]), np.uint64(word_starts[word + 1])):
                likeness[np.uint32(categories[at])] += value * weights[at]
        highest = np.float32(0)
        for category in range(len(topics)):
            likeness[category] *= inside[category]
            highest = max(highest, likeness[category])
        n_words = starts[text + 1] - starts[text]
        power = SHARPNESS * max(n_words, 1) / (n_words + FEW_WORDS)
        floor = highest * LEAST_SHARE ** (1 / power)
        total, n_reached, best_top = 0.0, 0, OUTSIDE
        for category in range(len(topics)):
            if likeness[category] > floor:
                above = witnesses[category]
                support = 1.0 if above == OUTSIDE else LEAST_SUPPORT
                while above != OUTSIDE:
                    above, support = witnesses[above], max(support, likeness[above] / likeness[category])
                share = (min(support, 1.0) ** SUPPORT_POWER * likeness[category] / highest) ** power
                topic, top = topics[category], OUTSIDE
                total += share
                while parents[topic] != OUTSIDE:
                    if not shares[topic]:
                        reached[n_reached], sources[topic] = topic, category
                        n_reached += 1
                    elif likeness[category] > likeness[sources[topic]]:
                        sources[topic] = category
                    shares[topic] += share
                    topic, top = parents[topic], topic
                if top != OUTSIDE and (best_top == OUTSIDE or shares[top] > shares[best_top]):
                    best_top = top
        for topic in reached[:n_reached]:
            if shares[topic] > least * total or (guess and topic == best_top):
                texts.append(text)
                found.append(topic)
                behind.append(sources[topic])
                probabilities.append(shares[topic] / total)
            shares[topic] = 0
    return (
        np.array(texts, np.int64),
        np.array(found, np.int64),
        np.array(behind, np.int64),
        np.array(probabilities),
    )
