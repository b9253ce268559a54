"""The editor's drafts as a release kept them, which every later release must open.

`stores/drafts-N.sqlite` holds edited drafts of the demo wiki, and `stores/drafts-N.json` the wikitext of each
with and without its last edit. When what a draft keeps changes, add a pair and leave the older ones:

    python tests/support/stored_drafts.py N
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from editor import PAGE, edited, visitor
from stored_formats import FOLDER

from subdag_neo.api.load import load_demo
from subdag_neo.web import server

PLACE = "https://wiki.example/w/api.php"  # no request goes there: an edited draft opens without its wiki
EDITS = [
    ({"keyword": "Java"}, {"edit": "Add", "title": "Java mouse-deer", "heading": "Animals"}),
    ({"wikitext": PAGE}, {"edit": "Move", "entry": "Mercury Rev", "heading": "Music"}),
]


def record(store, path):
    pages = {}
    with tempfile.TemporaryDirectory() as scratch, patch.object(server, "data_folder", lambda: Path(scratch)):
        with server.serving(store, port=0) as address, visitor(address) as client:
            for order, edit in EDITS:
                before = client.post("drafts", json=order).json()
                after = edited(client, before, edit).json()
                pages[after["id"]] = [view["wiki"]["wikitext"] for view in (after, before)]
        with closing(sqlite3.connect(Path(scratch, "drafts.sqlite"), isolation_level=None)) as file:
            file.execute("UPDATE drafts SET place = ?", [PLACE])
            file.execute("VACUUM INTO ?", [str(path)])
    path.with_suffix(".json").write_text(json.dumps(pages, indent=1) + "\n")


if __name__ == "__main__":
    with load_demo() as demo:
        record(demo, FOLDER / f"drafts-{sys.argv[1]}.sqlite")
        demo.stop()
