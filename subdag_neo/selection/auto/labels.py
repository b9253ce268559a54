"""Which categories may be headings, and what a heading is called."""

import re

import numpy as np

from subdag_neo.ancestry import Mask
from subdag_neo.selection.auto.categories import Categories

# "Albums by year" only sorts other categories; "Songs by Prince" and "Albums produced by ..." do not.
_CONTAINER = re.compile(
    r"(?<!ed) by [a-z].*| nach .+| (?:par|por|per|naar|efter|według|podle|pēc|piec|по|за) (?=\w)(?-i:[^A-ZА-Я]).*"
)
_CATCH_ALL = re.compile(
    r"""contents?|articles|main.topic.*|fundamental.*|everyday.life|knowledge|information|concepts|misc.*
    |entit(y|ies)|objects?|things|physical.(entity|objects?)|abstraction|whole|humans|.*\bcategories\b.*|.*\btopics
    |academic.disciplines|scientific.disciplines|.*\bwords|systems|reality|universe""",
    re.IGNORECASE | re.VERBOSE,
)


def label_of(name: str) -> str:
    """
    >>> label_of("Buildings and structures by geographical location"), label_of("Songs by Prince")
    ('Buildings and structures', 'Songs by Prince')
    """
    if name == "Geography":
        return "Places"
    if name == "Entertainment":
        return "Arts and entertainment"
    return _CONTAINER.sub("", name)


def fit_for_heading(categories: Categories) -> Mask:
    """False for the calendar's categories and for those that hold nearly anything."""
    catch_all = np.array([bool(_CATCH_ALL.fullmatch(name)) for name in categories.closure.names])
    return ~(categories.dated | categories.incidental | catch_all)
