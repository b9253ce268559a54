"""Proper names, which say where and who, but seldom what a text is about."""

import re
from collections import Counter
from collections.abc import Iterable, Set

MOSTLY = 0.9  # the share of a name's uses that have a capital
MOST_CAPITALS = 0.4  # of the long words; with more, the language gives one to every noun, as German does
_LONG, _STEM = 6, 4  # letters
_WORD = re.compile(r"\w+")


def proper_names(texts: Iterable[str]) -> set[str]:
    """
    >>> proper_names(["Farmers in Ireland", "Most farmers keep chickens."]) - {"Most"}
    {'Ireland'}
    """
    uses: Counter[str] = Counter()
    for text in texts:
        uses.update(_WORD.findall(text))
    names = {w for w, n in uses.items() if w[0].isupper() and n >= MOSTLY * (n + uses[w.lower()])}
    long = [word for word in uses if len(word) >= _LONG]
    is_german_like = sum(uses[w] for w in long if w in names) > MOST_CAPITALS * sum(uses[w] for w in long)
    return set() if is_german_like else names


def stems_in(title: str, names: Set[str]) -> list[str]:
    """How the names in a title start, so that "Canadian" is found in a text that has "Canada".

    >>> stems_in("Canadian boxers", {"Canadian"})
    ['Canad']
    >>> stems_in("Music in the United States", {"United"})
    ['Unit', 'Stat']
    >>> stems_in("National Hockey League seasons", set())
    ['Hock', 'Leag']
    """
    words = _WORD.findall(title)
    named = [word for place, word in enumerate(words) if word in names or (place and word[0].isupper())]
    return [word[: max(len(word) - 3, _STEM)] for word in named]
