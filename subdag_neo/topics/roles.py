"""Which of a wiki's categories are topics, by the rule that says which may head a section of a page."""

from collections.abc import Sequence

import numpy as np

from subdag_neo.selection.names import CategoryNames, label_of
from subdag_neo.topics.model import CATCH_ALL, SKIPPED, TOPIC, Roles


def calendars(names: Sequence[str], language: str) -> set[str]:
    """Those that say nothing of what their articles are about, such as "1950 births". No model has them."""
    incidental = CategoryNames(names, language).incidental
    return {names[row] for row in np.flatnonzero(incidental).tolist()}


def roles_of(names: Sequence[str], language: str) -> Roles:
    """
    >>> roles_of(["Albums", "1994 albums", "Albums by artist", "Everyday life"], "en").tolist()
    [0, 1, 1, 2]
    """
    read = CategoryNames(names, language)
    only_sorts = [label_of(name, language).count(" ") < name.count(" ") for name in names]
    return np.select([read.dated | only_sorts, read.never_heading], [SKIPPED, CATCH_ALL], TOPIC).astype(
        np.int8
    )
