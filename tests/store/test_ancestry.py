"""Pages of one `Store` share the categories that they fetch, but never stale ones."""

import pickle
import random

import pytest
from wikis import TOYS, write_tables

import subdag_neo as sn
from subdag_neo.store import closures
from subdag_neo.store.closures import fetch_closure
from subdag_neo.store.connection import Transaction

MOVE_KITES = """
    MATCH (kites {title: 'Kites'})-[old:SUBCATEGORY_OF]->(), (birds:SubdagCategory {title: 'Birds'})
    DELETE old CREATE (kites)-[:SUBCATEGORY_OF]->(birds)
"""


@pytest.fixture
def store(scratch_store, tmp_path):
    sn.load(write_tables(tmp_path / "toys", TOYS), store=scratch_store)
    return scratch_store


@pytest.fixture
def fetched(monkeypatch):
    """The ids of the categories that are read from Neo4j."""
    ids, rows = [], Transaction.rows

    def noted(self, query, /, **parameters):
        ids.extend(parameters["ids"] if query == "categories" else [])
        return rows(self, query, **parameters)

    monkeypatch.setattr(Transaction, "rows", noted)
    return ids


def above_the_box_kite(store):
    return set(sn.infer(articles=["Box kite"], store=store).marginals)


def test_a_category_is_fetched_once_although_results_are_saved(store, fetched):
    above_the_box_kite(store)  # the first save also writes new labels and property names
    above_the_box_kite(store)
    fetched.clear()
    assert above_the_box_kite(store) == {"Kites", "Toys", "Contents"}
    assert set(sn.infer(articles=["Toy train"], store=store).marginals) == {"Trains", "Toys", "Contents"}
    assert len(fetched) == 1


def test_after_many_pages_the_rest_of_a_small_graph_is_fetched_at_once(store, fetched, monkeypatch):
    monkeypatch.setattr(closures, "_FEWEST_FETCHES", 1)
    alone = fetch_closure(store, ["Box kite"])
    assert len(fetched) == 3
    assert fetch_closure(store, ["Box kite"]).categories == alone.categories
    assert len(fetched) == len(set(fetched)) == store.graph().counts["categories"]


def test_a_users_edit_shows_on_the_next_page(store, cypher):
    above_the_box_kite(store)
    above_the_box_kite(store)
    cypher(MOVE_KITES)
    assert above_the_box_kite(store) == {"Kites", "Birds", "Contents"}


def test_an_edit_between_a_draft_and_its_saving_is_not_taken_for_the_saving(store, cypher):
    above_the_box_kite(store)
    draft = sn.draft(articles=["Box kite"], store=store)
    cypher(MOVE_KITES)
    sn.save_draft(draft, store)
    assert above_the_box_kite(store) == {"Kites", "Birds", "Contents"}


def test_a_reload_by_another_shows_on_the_next_page(store, tmp_path):
    above_the_box_kite(store)
    tables = write_tables(tmp_path / "new", TOYS | {"subcategories": [("Kites", "Aircraft")]})
    with pickle.loads(pickle.dumps(store)) as other:
        sn.load(tables, store=other, replace=True)
    assert above_the_box_kite(store) == {"Kites", "Aircraft"}


def test_no_more_than_the_limit_is_kept(store, fetched, monkeypatch):
    monkeypatch.setattr(closures, "MOST_CACHED", 2)
    for _ in range(2):
        fetch_closure(store, ["Box kite"])
    assert len(fetched) == 6


def test_a_closure_does_not_depend_on_earlier_pages(scratch_store, tmp_path):
    draw = random.Random(0)
    edges = [(f"C{n}", f"C{draw.randrange(max(n - 30, 0), n)}") for n in range(1, 300) for _ in range(2)]
    members = [(f"A{n}", f"C{draw.randrange(300)}") for n in range(60)]
    sn.load(write_tables(tmp_path, {"subcategories": edges, "memberships": members}), store=scratch_store)
    for size in (1, 3, 1, 30, 2, 60):
        titles = [title for title, _ in draw.sample(members, size)]
        found = fetch_closure(scratch_store, titles)
        expected = sn.Closure.from_edges(map(sn.Article, titles), members, edges)
        assert found.categories == expected.categories
        assert found.dag.starts.tolist() == expected.dag.starts.tolist()
        assert found.dag.parents.tolist() == expected.dag.parents.tolist()
