"""Broad kinds of thing, such as "people of music", and the English nouns that name them."""

import tomllib
from importlib.resources import files

import numpy as np

from subdag_neo.selection.auto.words import head_phrase, singular, words

_TABLE = tomllib.loads(files(__package__).joinpath("kinds.toml").read_text(encoding="utf-8"))

KINDS = [(branch, field) for branch, fields in _TABLE.items() for field in fields]
UNKNOWN = -1
KIND_OF_NOUN = {noun: kind for kind, (b, f) in enumerate(KINDS) for noun in _TABLE[b][f].split()}

BRANCHES = list(_TABLE)
FIELDS = sorted({field for _, field in KINDS} - {"any"})
IN_BRANCH = np.array([[branch == b for b in BRANCHES] for branch, _ in KINDS], dtype=np.float64)
IN_FIELD = np.array([[field == f for f in FIELDS] for _, field in KINDS], dtype=np.float64)
IS_SPECIFIC = IN_FIELD.sum(axis=1)


def kinds_named(phrase: str) -> list[int]:
    """The kinds of the nouns in a phrase's head, in their order.

    >>> [KINDS[kind] for kind in kinds_named("American movie actors of Iowa")]
    [('arts', 'screen'), ('people', 'screen')]
    """
    nouns = map(singular, words(head_phrase(phrase)))
    return [KIND_OF_NOUN[noun] for noun in nouns if noun in KIND_OF_NOUN]
