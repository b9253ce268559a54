"""Learning the rule "subject": the words of each category's own articles."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from subdag_neo.dag.levels import levels
from subdag_neo.topics.hierarchy import Hierarchy
from subdag_neo.topics.model import CATCH_ALL, Profiles, Roles
from subdag_neo.topics.parents import Likeness, edges_of, ranked_edges
from subdag_neo.topics.proper_names import proper_names, stems_in
from subdag_neo.topics.words import Vectors, Vocabulary, bags_of

PRIOR_TEXTS = 20  # a profile of so many texts counts half
LEAST_VALUE = 0.015  # of a word in a profile of length one
MOST_VALUE = 0.1  # so that no one word makes a text like a category
NAME_WEIGHT = 0.5  # a story about a bank in Argentina is not about Argentine footballers
CONVERSATION = "i me my we us our you your ll ve"  # which an encyclopedia has only in the titles of songs
CHILDREN_SHARE = 0.5  # of a category's summary, beside its own profile
_CATEGORIES_AT_ONCE = 1_000


def fit_profiles(
    hierarchy: Hierarchy,
    own: csr_array,
    vectors: csr_array,
    vocabulary: Vocabulary,
    roles: Roles,
    sample: list[str],
) -> Profiles:
    """`own` has the articles of each of the first categories, and `vectors` each article's words.

    The `sample` of texts shows which words are proper names.
    """
    n_categories = len(roles)
    has_subject = (roles != CATCH_ALL) & (np.arange(n_categories) > 0)
    own = csr_array(diags_array(has_subject.astype(np.float32)) @ own)

    def sums() -> Iterator[csr_array]:
        for start in range(0, n_categories, _CATEGORIES_AT_ONCE):
            yield own[start : start + _CATEGORIES_AT_ONCE] @ vectors

    n_with_word = sum(np.bincount(block.indices, minlength=vectors.shape[1]) for block in sums())
    names = proper_names(sample)
    weights = np.log1p(n_categories / (1 + n_with_word)) * vocabulary.in_text
    weights[vocabulary.vectors(bags_of([" ".join(names)])).columns] *= NAME_WEIGHT
    weights[vocabulary.vectors(bags_of([CONVERSATION])).columns] = 0
    rarity, n_texts = diags_array(weights.astype(np.float32)), own.sum(axis=1)
    profiles = vstack([_unit(block.sqrt() @ rarity).minimum(MOST_VALUE) for block in sums()], format="csr")
    profiles = diags_array(n_texts / (n_texts + PRIOR_TEXTS)) @ profiles
    children = hierarchy.children[:n_categories, :n_categories]
    if levels(n_categories, *edges_of(children)).min() < 0:  # only edges given in Python can have a cycle
        children = hierarchy.shortest_paths().children[:n_categories, :n_categories]
    summaries = profiles
    for _ in range(2):
        summaries = _unit(profiles + CHILDREN_SHARE * _unit(children @ summaries))
    likeness = Likeness(Vectors.of(profiles), Vectors.of(summaries), vectors.shape[1])
    lower, upper, paths = ranked_edges(children, likeness, roles)
    capitals_are_names = bool(names) and hierarchy.language is not None  # a shop may have "Garden Tools"
    below_top = [hierarchy.categories[path[-1]] for path in paths if len(path) > 1 and capitals_are_names]
    needs = {title: stems for title in below_top if (stems := stems_in(title, names))}
    return Profiles(Vectors.of((profiles @ rarity).T), lower, upper, needs)


def _unit(rows: csr_array) -> csr_array:
    """Of length one, and then without the smallest values."""
    rows = csr_array(diags_array(1 / np.sqrt(rows.power(2).sum(axis=1) + 1e-12)) @ rows)
    rows.data[rows.data < LEAST_VALUE] = 0
    rows.eliminate_zeros()
    return rows
