"""Texts that need not fit in memory. A table has their positions, and reads them when it is written out."""

import weakref
from pathlib import Path
from tempfile import SpooledTemporaryFile

import polars as pl

from subdag_loaders.errors import InputError

IN_MEMORY = 2**27  # bytes
_PREFIX = 4  # bytes that give a text's length
AT = "_at"  # ends the name of a column of positions: "text_at" stands for "text"


class Spool:
    """Its file has no name, so nothing is left behind. It is in `folder`, since /tmp may be in memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = SpooledTemporaryFile(IN_MEMORY, dir=str(folder))  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.size = 0  # bytes

    @property
    def on_disk(self) -> bool:
        return self.size > IN_MEMORY

    def add(self, text: str | None) -> int | None:
        """The position of the text. All are added before any is read."""
        if not text:
            return None
        data, position = text.encode(), self.size
        try:
            if position <= IN_MEMORY < position + _PREFIX + len(data):
                self._folder.mkdir(parents=True, exist_ok=True)
            self.size += self._file.write(len(data).to_bytes(_PREFIX) + data)
        except OSError as error:
            raise InputError(
                f"Cannot keep the articles' texts in {self._folder}: {error.strerror}. Make room there."
            ) from error
        return position

    def filled(self, table: pl.DataFrame) -> pl.DataFrame:
        """The table with texts in place of their positions. A text that it already has stays."""
        for positions in table.select(pl.selectors.ends_with(AT)):
            name = positions.name.removesuffix(AT)
            texts = pl.Series(name, list(map(self.read, positions)), pl.String)
            table = table.drop(positions.name).with_columns(
                pl.coalesce(name, texts) if name in table else texts
            )
        return table

    def read(self, position: int | None) -> str | None:
        if position is None:
            return None
        self._file.seek(position)
        return self._file.read(int.from_bytes(self._file.read(_PREFIX))).decode()
