"""What goes into Neo4j comes out the same, by both ways of importing."""

import random

import networkx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wikis import TOYS, write_tables

import subdag_neo as sn
from subdag_loaders.common import limits
from subdag_loaders.common.assembly import assemble
from subdag_loaders.errors import LimitError
from subdag_loaders.graph import Graph
from subdag_neo.cleaning.cleaner import clean
from subdag_neo.store.closures import fetch_closure
from subdag_neo.store.connection import query_text
from subdag_neo.store.importing import import_graph
from subdag_neo.store.merging import replace_graph
from subdag_neo.store.titles import resolve

AWKWARD = [
    "NaN",
    "null",
    "007",
    "TRUE",
    "=1+1",
    '"',
    '""',
    "\\",
    '\\"',
    "a\nb",
    "a\r\nb",
    " a ",
    "a,b",
    "\x1f",
    "\0",
]


def any_titles():
    found = set(AWKWARD)

    @settings(derandomize=True, database=None, max_examples=600)
    @given(st.text(min_size=1))
    def collect(title):
        found.add(title)

    collect()
    return sorted(found)


@pytest.fixture(scope="module")
def extremes():
    """One graph, to spare loads: any titles, a chain 100,000 deep, 200 parents and a random DAG."""
    titles, chance = any_titles(), random.Random(1)
    edges = [(f"Link {n}", f"Link {n + 1}") for n in range(100_000)]
    edges += [("Wide", f"Parent {n}") for n in range(200)]
    edges += {(f"Node {n}", f"Node {chance.randrange(n)}") for n in range(1, 2000) for _ in range(3)}
    members = [(title, title) for title in titles] + [("Deep", "Link 0"), ("Broad", "Wide")]
    members += {(f"Item {n}", f"Node {chance.randrange(2000)}") for n in range(100) for _ in range(3)}
    articles = {title: row for row, title in enumerate(sorted({article for article, _ in members}))}
    categories = sorted({category for _, category in members} | {end for edge in edges for end in edge})
    row = {title: index for index, title in enumerate(categories)}
    graph = Graph(
        pl.DataFrame({"title": list(articles), "description": list(articles)}),
        pl.DataFrame({"title": categories}),
        np.array([(row[child], row[parent]) for child, parent in edges], np.int32),
        np.array([(articles[article], row[category]) for article, category in members], np.int32),
        pl.DataFrame({"title": ['Say "x", \\ y'], "article": pl.Series([articles["Deep"]], dtype=pl.Int32)}),
    )
    return clean(graph), titles, edges, members


@pytest.fixture(scope="module", params=["importer", "unwind"])
def store(request, extremes, tmp_path_factory, own_server):
    if request.param == "importer":
        store = sn.Store(tmp_path_factory.mktemp("extremes"))
        import_graph(store.local, lambda: extremes[0])
    else:
        store = sn.Store(**own_server)
        replace_graph(store, extremes[0])
    yield store
    store.stop()


def test_any_title_comes_back_and_is_saved_unchanged(store, extremes):
    titles = extremes[1]
    closure = fetch_closure(store, titles)
    assert [(article.title, article.description) for article in closure.articles] == [(t, t) for t in titles]
    assert closure.categories[1:] == titles
    result = sn.infer(titles[-1], articles=titles, store=store)
    assert sn.read_result(titles[-1], store) == result
    assert resolve(store, ['Say "x", \\ y']) == {'Say "x", \\ y': "Deep"}


def test_an_article_may_have_megabytes_of_redirects(tmp_path):
    names = [f"Kite {number} {'x' * 200}" for number in range(12_000)]
    graph = assemble({"Kite": ""}, {"Toys": ""}, [], (["Kite"], ["Toys"]), dict.fromkeys(names, "Kite"))
    with sn.Store(tmp_path) as store:
        import_graph(store.local, lambda: clean(graph))
        assert resolve(store, names[-1:]) == {names[-1]: "Kite"}
        store.stop()


def test_deleting_a_result_takes_only_its_own_marginals_off_the_graph(store):
    for page in ("First", "Second", "Third"):
        sn.infer(page, articles=["Item 1", "Item 2"], store=store)
    sn.delete_result("First", store)
    assert store.read("marked_page") == [{"page": "Third"}]
    sn.delete_result("Third", store)
    assert store.read("explore/highest_marginals") == []


@pytest.mark.parametrize("count", [1, 100])
def test_the_closure_is_that_of_a_plain_search(store, extremes, count):
    _, _, edges, members = extremes
    items = [f"Item {n}" for n in range(count)]
    graph = networkx.DiGraph(edges[100_000:] + [edge for edge in members if edge[0] in items])
    above = set().union(*(networkx.descendants(graph, item) for item in items))
    closure = fetch_closure(store, items)
    names = [*closure.categories, *(article.title for article in closure.articles)]
    found = {
        (names[c], names[p]) for c, p in zip(closure.dag.children, closure.dag.parents, strict=True) if p
    }
    assert found == set(graph.subgraph([*above, *items]).edges)


def test_a_deep_chain_and_200_parents_give_right_marginals(store):
    options = sn.Options(estimator="equal", pin=("Link 100000", "Parent 7"))
    result = sn.infer(options=options, articles={"Deep": 1e15, "Broad": 1e15}, store=store)
    assert result.marginals["Link 100000"] == pytest.approx(0.5)
    assert result.marginals["Parent 7"] == pytest.approx(0.5 / 200)


def test_the_search_upwards_is_planned_with_pruning(store):
    with store.connection()._session() as session:
        plan = session.run(f"EXPLAIN {query_text('ancestors')}", ids=[1]).consume().plan
    assert "VarLengthExpand(Pruning,BFS,All)" in str(plan)


@pytest.mark.parametrize(
    ("limit", "article"),
    [("CLOSURE_CATEGORIES", "Broad"), ("DEPTH", "Item 0"), ("ARTICLES_PER_PAGE", "Broad")],
)
def test_past_a_limit_comes_a_refusal(store, monkeypatch, limit, article):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(LimitError, match="limit"):
        sn.infer(articles=[article, "Item 1"], store=store)


def test_a_title_too_long_for_an_index_is_refused(cli, tmp_path):
    tables = write_tables(tmp_path / "long", TOYS | {"memberships": [("x" * 9000, "Kites")], "views": []})
    code, _, err = cli("load", tables, "--store", tmp_path / "store")
    assert (code, "4,000 bytes" in err) == (1, True), err
