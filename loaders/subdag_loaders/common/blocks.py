"""Streaming files that are too large to read whole."""

import os
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl

from subdag_loaders.common.progress import stage
from subdag_loaders.common.text_files import opened
from subdag_loaders.common.waiting import made_ahead

BLOCK_BYTES = 2**22


def read_head(path: Path, size: int = 2**16) -> bytes:
    """The file's first bytes, decompressed."""
    with opened(path) as stream:
        return stream.read(size).removeprefix(BOM_UTF8)


def read_blocks(path: Path) -> Iterator[bytes]:
    """The decompressed bytes, with progress."""
    with opened(path) as stream, stage(f"Reading {path.name}", path.stat().st_size, "bytes") as advance:
        reported = 0
        for block, position in made_ahead(_blocks_and_positions(stream)):
            advance(position - reported)
            reported = position
            yield block


def _blocks_and_positions(stream: BinaryIO) -> Generator[tuple[bytes, int], None, None]:
    block = stream.read(BLOCK_BYTES).removeprefix(BOM_UTF8)
    while block:
        yield block, os.lseek(stream.fileno(), 0, os.SEEK_CUR)
        block = stream.read(BLOCK_BYTES)


def split_text(data: bytes, separator: str) -> pl.Series:
    """The parts as a column. Wikimedia's files have a few values that stop in the middle of a character."""
    parts: pl.Series = pl.Series([data.decode("utf-8", "replace")]).str.split(separator)[0]
    return parts
