"""Remembering what was worked out for names, of which pages share most."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class RowCache:
    """Wraps a function that gives an array with a row for each name, and asks it only about new names.

    >>> lengths = RowCache(lambda names: print(names) or np.array([*map(len, names)]), int, most=10)
    >>> lengths(["ab", "c", "ab"]).tolist(), lengths(["c", "def"]).tolist()
    ['ab', 'c']
    ['def']
    ([2, 1, 2], [1, 3])
    """

    def __init__(self, compute: Callable[[list[str]], NDArray[Any]], row: DTypeLike, most: int) -> None:
        self._compute, self._most, self._row = compute, most, np.dtype(row)
        self._rows: dict[str, bytes] = {}  # compact, and nothing for the garbage collector to scan

    def __call__(self, names: Sequence[str]) -> NDArray[Any]:
        rows = self._rows  # which other threads only add to
        if new := list(dict.fromkeys(name for name in names if name not in rows)):
            data, width = self._compute(new).tobytes(), self._row.itemsize
            rows.update(zip(new, [data[at : at + width] for at in range(0, len(data), width)], strict=True))
            if len(rows) > self._most:
                self._rows = {}
        return np.frombuffer(bytearray().join(map(rows.__getitem__, names)), self._row)
