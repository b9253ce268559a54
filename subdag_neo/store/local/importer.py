"""Neo4j's bulk importer: the files that it reads, and its run."""

import io
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import psutil
from xopen import xopen

from subdag_loaders.common import progress
from subdag_loaders.graph import Edges
from subdag_neo.store.columns import SEPARATOR
from subdag_neo.store.local import java
from subdag_neo.store.local.server import Server

FOLDER = "import"  # in a server's home

_EDGES_AT_A_TIME = 2_000_000
_TYPES = {
    "views": "double",
    "share": "double",
    "disambiguation": "boolean",
    "unexplored": "boolean",
    "redirects": "string[]",
}
# The time of each of the importer's four steps, in nanoseconds: for a byte of nodes, and for a relationship.
_STEP_COSTS = ((12, 0), (0, 140), (0, 280), (0, 110))
_DOTS = 1_000  # that it prints in each step


@dataclass(frozen=True)
class Input:
    """A table for the importer."""

    kind: str  # "nodes=LABEL" or "relationships=TYPE"
    name: str  # of its file, or a regular expression for several
    rows: int
    size: int  # in bytes, unpacked
    widest: int = 0  # the bytes of text in its longest row

    @property
    def holds_nodes(self) -> bool:
        return self.kind.startswith("nodes=")


def write_nodes(
    home: Path, label: str, batches: Iterable[pl.DataFrame], first: int, *, packed: bool = False
) -> Input:
    """The nodes get the ids from `first` on. Packing is for texts, which would fill the disk twice over.

    Each batch is a file, since the importer guesses its progress from the first rows of each.
    """
    ending = ".csv.gz" if packed else ".csv"
    rows = size = widest = 0
    for number, batch in enumerate(batches):
        table = batch.with_columns(pl.col(pl.List(pl.String)).list.join(SEPARATOR))
        table = table.rename(lambda name: f"{name}:{_TYPES.get(name, 'string')}")
        text = io.BytesIO()
        table.with_row_index(":ID", first + rows).write_csv(
            text, include_header=number == 0, quote_style="non_numeric"
        )
        with xopen(home / FOLDER / f"{label}-{number:06}{ending}", "wb", compresslevel=1, threads=0) as file:
            rows, size = rows + len(batch), size + file.write(text.getbuffer())
        widest = max(widest, table.select(pl.sum_horizontal(pl.col(pl.String).str.len_bytes()).max()).item())
    return Input(f"nodes={label}", f"{label}-[0-9]+{ending}", rows, size, widest)


def write_relationships(home: Path, kind: str, edges: Edges, first_child: int) -> Input:
    path = home / FOLDER / f"{kind}.csv"
    with path.open("wb") as file:
        for start in range(0, len(edges), _EDGES_AT_A_TIME):
            children, parents = edges[start : start + _EDGES_AT_A_TIME].T
            rows = pl.DataFrame({":START_ID": children + first_child, ":END_ID": parents})
            rows.write_csv(file, include_header=start == 0)
    return Input(f"relationships={kind}", path.name, len(edges), path.stat().st_size)


def run_importer(server: Server, inputs: list[Input]) -> None:
    # Relative names, since the importer splits a path at its commas.
    arguments = [f"--{file.kind}={FOLDER}/{file.name}" for file in inputs if file.rows]
    off_heap = min(2**30, psutil.virtual_memory().total // 8)
    arguments += ["--id-type=actual", "--multiline-fields=true", "--array-delimiter=U+001F"]
    arguments += ["--bad-tolerance=0", f"--max-off-heap-memory={off_heap}"]
    arguments += [f"--read-buffer-size={2**21 + 2 * max(file.widest for file in inputs)}"]
    flags = ["-Xmx1500m", *java.compiler_flags(sum(file.size for file in inputs))]
    total = sum(file.rows for file in inputs)
    with progress.stage("Importing", total) as advance:
        reach = progress.by_share(advance, total)
        server.run_admin(
            ["database", "import", "full", *arguments, "neo4j"],
            flags,
            lambda output: reach(share_done(output, inputs)),
        )
        reach(1)
    # The importer reserves 256 MB for a log of a few hundred bytes, whatever the settings say.
    for log in server.home.glob("data/transactions/neo4j/neostore.transaction.db.*"):
        os.truncate(log, min(log.stat().st_size, 2**20))


def share_done(output: bytes, inputs: list[Input]) -> float:
    r"""How much of the time has likely passed, by the rows of dots that the importer has printed.

    >>> output = b"(1/4) Node import\n...   5%\n(2/4) Relationship import\n" + b"." * 500
    >>> round(share_done(output, [Input("nodes=A", "", 1, 42), Input("relationships=B", "", 1, 4)]), 2)
    0.56
    """
    node_bytes = sum(file.size for file in inputs if file.holds_nodes)
    relationships = sum(file.rows for file in inputs if not file.holds_nodes)
    costs = [a_byte * node_bytes + a_link * relationships for a_byte, a_link in _STEP_COSTS]
    steps = re.split(rb"\n\(\d/4\) ", b"\n" + output)[1 : len(costs) + 1]
    if not steps:
        return 0.0
    dots = b"".join(re.findall(rb"\n[-. ]+", steps[-1])).count(b".")
    now = len(steps) - 1
    return (sum(costs[:now]) + costs[now] * min(dots / _DOTS, 1)) / sum(costs)
