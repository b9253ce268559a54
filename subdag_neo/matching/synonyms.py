"""The fuller names that an English word stands for, by WordNet: "Nuclear fusion" for "fusion"."""

from bisect import bisect_left
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Sense(NamedTuple):
    word: str  # as it is spelt in this sense: "Au"
    rank: int  # 0 for the word's commonest sense


def synonyms(key: str) -> dict[str, Sense]:
    """By the title that each would have. The word is given as its `aliases.key`.

    >>> synonyms("au")["Gold"]
    Sense(word='Au', rank=0)
    """
    lines = _lines()
    rows = (line.split("|") for line in lines[bisect_left(lines, f"{key}|") : bisect_left(lines, f"{key}}}")])
    return {
        name[0].upper() + name[1:]: Sense(word, int(rank)) for _, word, rank, *names in rows for name in names
    }


@cache
def _lines() -> list[str]:
    """They are sorted, so only a word's own need parsing. benchmarks/build_synonyms.py makes them."""
    return files(__package__).joinpath("synonyms.txt").read_text(encoding="utf-8").splitlines()
