"""One table of an SQL dump: what its header says, and its rows as a stream."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from subdag_loaders.common.blocks import read_head
from subdag_loaders.common.waiting import made_ahead
from subdag_loaders.errors import InputError

if TYPE_CHECKING:
    from subdag_loaders.mediawiki.sql.rows import RowBatch

NAME = rb"`?(?P<table>\w+)`?\s*"
CREATE = re.compile(rb"CREATE TABLE (?:IF NOT EXISTS )?" + NAME + rb"\((?P<body>(?:[^';]|'[^']*')*+);", re.I)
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

    def rows(self) -> Iterator["RowBatch"]:
        """Every row, in batches. A file that is cut short raises an error after its last batch."""
        from subdag_loaders.mediawiki.sql.statements import scanned  # only a load of dumps starts numba

        return made_ahead(scanned(self))


def cut_short(path: Path, lack: str) -> InputError:
    return InputError(f"{path} ends {lack}, so it is cut short or only an excerpt. Fetch the whole file.")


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
