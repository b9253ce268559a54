"""English words, as far as the outline and the model need them."""

import re
from functools import lru_cache

_IRREGULAR = {"children": "child", "movies": "movie"} | {
    word: word for word in ("peoples", "series", "species")
}
_PLURALS = [
    (re.compile(r"(?<=\w\w)ies$"), "y"),
    (re.compile(r"(?<=ss|sh|ch|.x)es$"), ""),
    (re.compile(r"men$"), "man"),
    (re.compile(r"(?<=\w[^sui])s$"), ""),
]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """A word in lower case, without a plural's ending. It is for comparing words, not for showing them.

    >>> [stem(word) for word in ["Cities", "churches", "pies", "Sportsmen", "virus"]]
    ['city', 'church', 'pie', 'sportsman', 'virus']
    """
    word = word.lower()
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    for ending, singular in _PLURALS if word.endswith(("s", "men")) else ():
        if ending.search(word):
            return ending.sub(singular, word)
    return word
