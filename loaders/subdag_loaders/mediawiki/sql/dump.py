"""One table of an SQL dump: what its header says, and its rows as a stream."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from subdag_loaders.common import limits
from subdag_loaders.common.blocks import read_blocks, read_head
from subdag_loaders.common.waiting import made_ahead
from subdag_loaders.errors import InputError, LimitError
from subdag_loaders.mediawiki.sql import scanner
from subdag_loaders.mediawiki.sql.rows import RowBatch, not_understood

_NAME = rb"`?(?P<table>\w+)`?\s*"
CREATE = re.compile(rb"CREATE TABLE (?:IF NOT EXISTS )?" + _NAME + rb"\((?P<body>(?:[^';]|'[^']*')*+);", re.I)
_INSERT = re.compile(
    rb"\s*(?:INSERT|REPLACE)\s+(?:IGNORE\s+)?INTO\s+" + _NAME + rb"(?:\((?P<columns>[^)]*)\)\s*)?VALUES", re.I
)
_WITHOUT_ROWS = re.compile(
    rb"\s+|(?:--|#)[^\n]*\n|/\*.*?\*/|;|DELIMITER [^\n]*\n"
    rb"|(?:DROP|LOCK|UNLOCK|SET|USE|START|COMMIT|ALTER|CREATE DATABASE)\b[^;]*;",
    re.I | re.S,
)
_OTHER_SYSTEM = re.compile(rb"^(?:-- (PostgreSQL) database dump|PRAGMA foreign_keys|SQLite format 3)", re.M)
_BANNER = re.compile(rb"^-- (?:MySQL|MariaDB) dump ", re.M)
_DATABASE = re.compile(rb"^-- Host: .*Database: (\w+)", re.M)
FOOTER = b"-- Dump completed"
_NOT_COLUMNS = {"primary", "unique", "key", "index", "fulltext", "constraint"}
STATEMENT_BYTES = 2**16  # ample for anything but rows


@dataclass(frozen=True)
class Dump:
    path: Path
    table: str
    columns: tuple[str, ...]
    database: str  # empty if the header names none
    has_footer: bool  # mysqldump writes either both its opening and its closing comment, or neither
    start: int = 0  # where the table's statements lie, in a file that holds several
    end: int | None = None

    @classmethod
    def open(cls, path: Path) -> Self:
        """Read the header only."""
        head = read_head(path, STATEMENT_BYTES)
        if other := _OTHER_SYSTEM.search(head):
            raise InputError(
                f"{path} is a backup of {(other[1] or b'SQLite').decode()}, and only those of MySQL and "
                "MariaDB can be read. Export the wiki with its script dumpBackup.php, and load that."
            )
        if not (create := CREATE.search(head)):
            raise InputError(
                f"{path} has no CREATE TABLE statement to name its columns, so it is only an excerpt, or not "
                "an SQL dump in UTF-8. Fetch the whole file, or dump the table with --result-file."
            )
        database = _DATABASE.search(head, 0, create.start())
        return cls(
            path,
            table=create["table"].decode(),
            columns=column_names(create["body"]),
            database=database[1].decode() if database else "",
            has_footer=_BANNER.search(head, 0, create.start()) is not None,
        )

    def rows(self) -> Iterator[RowBatch]:
        """Every row, in batches. A file that is cut short raises an error after its last batch."""
        return made_ahead(self._scanned())

    def _scanned(self) -> Generator[RowBatch, None, None]:
        reader = _Reader(self)
        for block in self._blocks():
            yield reader.feed(block)
        yield reader.feed(b"\n")
        if reader.in_insert or reader.rest or (self.has_footer and not reader.completed):
            if reader.rest and not reader.in_insert and b";" in reader.rest:
                raise not_understood(self.path, "a statement is not understood", reader.rest)
            lack = (
                "in a statement" if reader.in_insert or reader.rest else 'without its "Dump completed" line'
            )
            raise cut_short(self.path, lack)

    def _blocks(self) -> Iterator[bytes]:
        position = 0
        for block in read_blocks(self.path):
            end = len(block) if self.end is None else self.end - position
            if part := block[max(self.start - position, 0) : end]:
                yield part
            if end < len(block):
                return
            position += len(block)


def cut_short(path: Path, lack: str) -> InputError:
    return InputError(f"{path} ends {lack}, so it is cut short or only an excerpt. Fetch the whole file.")


class _Reader:
    """Steps through statements, and leaves the rows of each INSERT to the scanner."""

    def __init__(self, dump: Dump) -> None:
        self.dump = dump
        self.rest = b""  # a row or statement whose end has not come yet
        self.in_insert = False
        self.completed = False

    def feed(self, block: bytes) -> RowBatch:
        path, columns = self.dump.path, self.dump.columns
        text = self.rest + block
        data = np.frombuffer(text, np.uint8)
        bounds = np.empty((len(text) // (len(columns) + 1) + 1, len(columns) + 1), np.uint32)
        at = count = 0
        while True:
            if self.in_insert:
                at, count, outcome = scanner.scan_rows(data, at, bounds, count)
                if outcome == scanner.MALFORMED:
                    raise not_understood(path, f"a row is not a list of {len(columns)} values", text[at:])
                if outcome == scanner.UNFINISHED:
                    break
                self.in_insert = False
            elif statement := self._statement(text, at):
                at = statement.end()
            else:
                break
        self.rest = text[at:]
        if not self.in_insert and len(self.rest) > STATEMENT_BYTES:
            raise not_understood(path, "a statement is not understood", self.rest)
        if len(self.rest) > limits.LINE_BYTES:
            raise LimitError(
                f"{path} has a row longer than the limit of {limits.LINE_BYTES:,} bytes. "
                "Fetch the file again."
            )
        return RowBatch(path, columns, data, bounds[:count])

    def _statement(self, text: bytes, at: int) -> re.Match[bytes] | None:
        """Match a comment, a statement without rows, or an INSERT up to its first row."""
        if match := _INSERT.match(text, at):
            if match["columns"] and column_names(match["columns"]) != self.dump.columns:
                raise not_understood(self.dump.path, "an INSERT has other columns than its table", match[0])
            self.in_insert, self.completed = True, False
        elif not (match := CREATE.match(text, at)):
            match = _WITHOUT_ROWS.match(text, at)
            self.completed |= bool(match and match[0].startswith(FOOTER))
            return match
        if match["table"].decode() != self.dump.table:
            raise InputError(
                f"{self.dump.path} is named after one table, but holds more than one table. If it is the "
                "backup of a whole wiki, give it another name, such as backup.sql."
            )
        return match


def column_names(definitions: bytes) -> tuple[str, ...]:
    """The first word of each definition in a list.

    >>> column_names(b"`id` int(8), kind enum('a','b'), PRIMARY KEY (`id`,`kind`)) ENGINE=InnoDB")
    ('id', 'kind')
    """
    flat = re.sub(rb"'[^']*'", b"", definitions)
    for _ in range(2):  # a key may hold a length: KEY (`a`(10),`b`)
        flat = re.sub(rb"\([^()]*\)", b"", flat)
    words = (word.decode().lower() for word in re.findall(rb"(?:^|,)\s*`?(\w+)", flat))
    return tuple(word for word in words if word not in _NOT_COLUMNS)
