"""Turning a dump's ids and category titles into rows, with no Python object for each."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, DTypeLike, NDArray

from subdag_loaders.edges import ABSENT
from subdag_loaders.errors import InputError


class Growing:
    """An array that grows in place, so that it is never held twice."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = dtype
        self._bytes = bytearray()

    def extend(self, values: ArrayLike) -> None:
        self._bytes += np.ascontiguousarray(values, self._dtype).data

    def array(self) -> NDArray[np.int32]:
        return np.frombuffer(self._bytes, self._dtype)


class IdMap:
    """A number for each id of a table. Ids may be sparse and in any order."""

    def __init__(self, ids: NDArray[np.integer], values: NDArray[np.int32], path: Path) -> None:
        if (ids[1:] <= ids[:-1]).any():
            order = ids.argsort()
            ids, values = ids[order], values[order]
            if len(repeated := ids[1:][ids[1:] == ids[:-1]]):
                raise InputError(f"{path} is damaged: two rows have the id {repeated[0]}. Fetch it again.")
        self._ids, self._values = ids, values

    def __getitem__(self, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        """The number of each id, or `ABSENT`."""
        if not len(self._ids):
            return np.full(len(ids), ABSENT, np.int32)
        places = self._ids[:-1].searchsorted(ids)
        return np.where(self._ids[places] == ids, self._values[places], np.int32(ABSENT))


class Codes:
    """Gives each distinct title a small number, batch after batch."""

    def __init__(self) -> None:
        self._known = pl.Categories.random()
        self._type = pl.Categorical(self._known)
        self._keeper = pl.Series(dtype=self._type)  # polars forgets the titles when no column uses them

    def __getitem__(self, titles: pl.Series) -> NDArray[np.int32]:
        return titles.cast(self._type).to_physical().to_numpy().astype(np.int32)

    def titles(self) -> pl.Series:
        """The title of each code."""
        return self._known.to_series().rename("title")
