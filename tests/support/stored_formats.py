"""Stores as a release wrote them, which every later release must open.

`stores/format-N.json` holds all of a small store: its files, indexes, nodes and relationships, and what it
must answer. `stores/topics-N.npz` is the model that the same release trained in it. When the format changes,
add files and leave the older ones as they are:

    python tests/support/stored_formats.py
"""

import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from wikis import TOYS, write_tables

import subdag_neo as sn
from subdag_neo.store.connection import Address, Connection
from subdag_neo.store.graph_info import FORMAT
from subdag_neo.store.local.server import Server

FOLDER = Path(__file__).with_name("stores")


def record(store):
    with store.connection()._session() as session:
        indexes = (
            "SHOW INDEXES YIELD name, owningConstraint AS c, createStatement WHERE name STARTS WITH 'subdag'"
        )
        nodes = "MATCH (n) RETURN id(n) AS id, labels(n)[0] AS label, properties(n) AS properties"
        links = (
            "MATCH (a)-[r]->(b) RETURN id(a) AS a, id(b) AS b, type(r) AS type, properties(r) AS properties"
        )
        return {
            "store.json": json.loads((store.folder / "store.json").read_bytes()),
            "schema": session.run(f"{indexes} RETURN createStatement").value(),
            "nodes": session.run(nodes).data(),
            "relationships": session.run(links).data(),
            "result": sn.read_result("Kite", store).to_dict(),
        }


def rebuild(recorded, folder):
    """Write the store again, through none of the product's code that knows the format."""
    home = folder / f"graph-{recorded['store.json']['number']}"
    (folder / "store.json").write_text(json.dumps(recorded["store.json"]))
    (folder / "password").write_text("password-of-a-test\n")
    Server(home).create(folder / "password")
    (home / "subdag-neo").touch()
    address = Address(Server(home).start().uri, password="password-of-a-test")
    with closing(Connection(address, retry_seconds=0)) as connection, connection._session() as session:
        for statement in [*recorded["schema"], "CALL db.awaitIndexes()"]:
            session.run(statement).consume()
        create = "CREATE (n:$($label)) SET n = $properties RETURN id(n)"
        ids = {node["id"]: session.run(create, node).single()[0] for node in recorded["nodes"]}
        link = (
            "MATCH (a), (b) WHERE id(a) = $a AND id(b) = $b CREATE (a)-[r:$($type)]->(b) SET r = $properties"
        )
        for row in recorded["relationships"]:
            session.run(link, row | {"a": ids[row["a"]], "b": ids[row["b"]]}).consume()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sn.Store(Path(scratch, "store")) as store:
        tables = TOYS | {"redirects": [("Milvus", "Red kite")]}
        tables["subcategories"] = [*TOYS["subcategories"], ("Toys", "Kites")]
        texts = [
            {"title": "Box kite", "text": "A box kite is a kite.", "description": "Kind of kite"},
            {"title": "Red kite", "text": "The red kite is a bird of prey. It nests in trees."},
            {"title": "Toy train", "text": "A toy train runs on rails."},
        ]
        sn.load(
            write_tables(Path(scratch, "toys"), tables, texts),
            store=store,
            cleaning=sn.Cleaning(rules="wiki"),
        )
        sn.infer("Kite", sn.Options(select="paper", k=4), store=store)
        FOLDER.mkdir(exist_ok=True)
        with (FOLDER / f"format-{FORMAT}.json").open("x", encoding="utf-8") as file:
            json.dump(record(store), file, indent=1)
        sn.train(store=store)
        shutil.copy(store.folder / "topics.npz", FOLDER / f"topics-{FORMAT}.npz")
        store.stop()
