"""From what a user names (a wiki, folders, files) to a graph."""

from collections.abc import Sequence
from pathlib import Path

from subdag_loaders.download import Download
from subdag_loaders.graph import Graph
from subdag_loaders.layout import Layout
from subdag_loaders.tables import read_tables


def read_sources(
    sources: Sequence[str | Path],
    *,
    download: Download = Download(),
    layout: Layout = Layout(),
    rules: str | None = None,
) -> Graph:
    return read_tables([Path(source) for source in sources], layout, rules)
