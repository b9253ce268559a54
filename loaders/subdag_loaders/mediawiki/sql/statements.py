"""Stepping through the statements of a dump, for the rows that they insert."""

import re
from collections.abc import Generator, Iterator

import numpy as np

from subdag_loaders.common import limits
from subdag_loaders.common.blocks import read_blocks
from subdag_loaders.errors import InputError, LimitError
from subdag_loaders.mediawiki.sql import scanner
from subdag_loaders.mediawiki.sql.dump import (
    CREATE,
    FOOTER,
    NAME,
    STATEMENT_BYTES,
    Dump,
    column_names,
    cut_short,
)
from subdag_loaders.mediawiki.sql.rows import RowBatch, not_understood

_INSERT = re.compile(
    rb"\s*(?:INSERT|REPLACE)\s+(?:IGNORE\s+)?INTO\s+" + NAME + rb"(?:\((?P<columns>[^)]*)\)\s*)?VALUES", re.I
)
_WITHOUT_ROWS = re.compile(
    rb"\s+|(?:--|#)[^\n]*\n|/\*.*?\*/|;|DELIMITER [^\n]*\n"
    rb"|(?:DROP|LOCK|UNLOCK|SET|USE|START|COMMIT|ALTER|CREATE DATABASE)\b[^;]*;",
    re.I | re.S,
)


def scanned(dump: Dump) -> Generator[RowBatch, None, None]:
    reader = _Reader(dump)
    for block in _blocks(dump):
        yield reader.feed(block)
    yield reader.feed(b"\n")
    if reader.in_insert or reader.rest or (dump.has_footer and not reader.completed):
        if reader.rest and not reader.in_insert and b";" in reader.rest:
            raise not_understood(dump.path, "a statement is not understood", reader.rest)
        lack = "in a statement" if reader.in_insert or reader.rest else 'without its "Dump completed" line'
        raise cut_short(dump.path, lack)


def _blocks(dump: Dump) -> Iterator[bytes]:
    position = 0
    for block in read_blocks(dump.path):
        end = len(block) if dump.end is None else dump.end - position
        if part := block[max(dump.start - position, 0) : end]:
            yield part
        if end < len(block):
            return
        position += len(block)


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
