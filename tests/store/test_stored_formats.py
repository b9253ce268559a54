import json
import shutil

import pytest
from stored_formats import FOLDER, rebuild
from wikis import PIES, write_tables

import subdag_neo as sn
from subdag_neo.store.graph_info import FORMAT

MY_NOTES = "MATCH (note:Note)-[:ON]->(article) RETURN note.text, article.title"
TEXTS = {"Hawk": "A bird of prey that nests in trees.", "Engine": "It runs on rails."}
TOPICS = {1: [{"Birds": 0.9834}, {"Toys": 0.9105, "Trains": 0.7547}]}  # as that format's release gave them


def cut_to(old, new):
    """`new` without the fields that later releases added."""
    if isinstance(old, dict):
        return {name: cut_to(value, new[name]) for name, value in old.items()}
    return [cut_to(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_store_of_each_format_opens_whole(number, tmp_path):
    recorded = json.loads((FOLDER / f"format-{number}.json").read_bytes())
    kite = next(node for node in recorded["nodes"] if node["properties"].get("redirects"))
    recorded["nodes"].append({"id": -1, "label": "Note", "properties": {"text": "mine"}})
    recorded["relationships"].append({"a": -1, "b": kite["id"], "type": "ON", "properties": {}})
    rebuild(recorded, tmp_path)
    shutil.copy(FOLDER / f"topics-{number}.npz", tmp_path / "topics.npz")
    with sn.Store(tmp_path) as store:
        trees = sn.classify(TEXTS, store=store)
        assert [{t.category: t.probability for t in tree.topics} for tree in trees] == TOPICS[number]
        assert store.graph().counts == recorded["store.json"]["graph"]["counts"]
        found = sn.infer("milvus", sn.Options(pin=("Birds",)), store=store)
        assert [(entry.title, entry.views, entry.path) for entry in found.entries] == [
            ("Red kite", 60, ["Birds"])
        ]
        assert {row["category"] for row in store.read("explore/highest_marginals")} == set(found.marginals)
        assert not sn.read_result("Kite", store).graph_replaced
        with store.connection()._session() as session:
            assert session.run(MY_NOTES).values() == [["mine", "Red kite"]]
            session.run("MATCH (r:SubdagResult {title: 'Kite'}) SET r.saved = '2020-01-01 00:00 UTC'")
        assert sn.read_result("Kite", store).graph_replaced  # it names no graph, and is older than this one
        sn.load(write_tables(tmp_path / "pies", PIES), store=store, replace=True)
        assert sn.read_result("Kite", store).graph_replaced
        assert cut_to(recorded["result"], sn.read_result("Kite", store).to_dict()) == recorded["result"]
        store.stop()
    with sn.Store(tmp_path / "replaced-1") as old, old.connection()._session() as session:
        assert session.run(MY_NOTES).values() == [["mine", "Red kite"]]
    old.stop()
