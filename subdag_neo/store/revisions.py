"""Telling whether a database was written to, by us or by anyone."""

import base64
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

# Neo4j's bookmark is PackStream: a list of one database's id and its transaction count, and an empty list.
_BOOKMARK = re.compile(rb"\x91\xcc\x10(.{16})(?:[\xc8-\xcb](.{1,8})|([\x00-\x7f]))\x90", re.DOTALL)


class Revision(NamedTuple):
    """The state of a database. Every write changes it."""

    database: object
    writes: int = 0

    def next(self) -> "Revision":
        return self._replace(writes=self.writes + 1)


def revision_of(bookmarks: Iterable[str]) -> Revision:
    """The format is not documented. Bookmarks in another can still be compared, but no write leads to `next`.

    >>> revision_of(["FB:kcwQ4Majrm1fR1OQEPgWJkuNJMkAj5A="]).writes, revision_of(["new"]).database
    (143, ('new',))
    """
    marks = sorted(bookmarks)
    with suppress(ValueError):
        (mark,) = marks
        if found := _BOOKMARK.fullmatch(base64.b64decode(mark.removeprefix("FB:"))):
            return Revision(found[1], int.from_bytes(found[2] or found[3]))
    return Revision(tuple(marks) or object())
