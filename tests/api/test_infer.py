"""The main job through the command line, on the demo wiki."""

import json
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from urllib.parse import parse_qs, urlsplit

import pytest

import subdag_neo as sn
from subdag_neo.store.connection import query_text

DEMO = ("--store", ":demo")


@pytest.fixture
def infer(cli, demo_store):
    def run(*arguments):
        outcome = cli("infer", *arguments, "--format", "json", *DEMO)
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)

    return run


def titles(page):
    return [
        entry["title"]
        for heading in [*page["headings"], {"articles": page["other"]}]
        for entry in heading["articles"]
    ]


def ask(store, query, **parameters):
    with store.connection()._session() as session:
        return session.run(query, parameters).data()


def test_demo_prints_the_page_the_link_and_what_to_type(cli, demo_store, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:1")
    code, out, _ = cli("demo")
    assert code == 0
    for expected in ["Apple pie", "invented", "/browser/?dbms=", "subdag-neo infer Mercury"]:
        assert expected in out
    assert demo_store.local.password() not in out


@pytest.mark.parametrize("estimator", ["em", "gibbs", "equal"])
@pytest.mark.parametrize("select", ["auto", "paper", "kdag"])
def test_each_method_places_each_article_once_and_records_its_options(infer, estimator, select):
    page = infer("Apple", "--estimator", estimator, "--select", select, "--no-save")
    assert len(titles(page)) == len(set(titles(page))) == 29
    assert (page["options"]["estimator"], page["options"]["select"]) == (estimator, select)
    assert page["headings"]


@pytest.mark.parametrize(
    ("keyword", "page", "found", "absent"),
    [
        ("Will", "Will", "Will Smith", None),
        ("C++", "C++", "C++", "C (programming language)"),
        ("AC/DC", "AC/DC", "AC/DC", None),
        ("OR", "OR", "OR gate", None),
        ("zurich", "Zürich", "Zürich", None),
        ("new_york", "New York", "New York City", None),
        ("Mercury (disambiguation)", "Mercury", "Mercury (planet)", "Mercury"),
    ],
)
def test_keywords_find_what_a_person_means(infer, keyword, page, found, absent):
    result = infer(keyword, "--no-save")
    assert result["page"] == page
    assert found in titles(result)
    assert absent not in titles(result)


def test_an_unknown_keyword_gets_near_matches(cli, demo_store):
    code, out, err = cli("infer", "Mercry", *DEMO)
    assert (code, out) == (1, "")
    assert "Did you mean: Mercury" in err


@pytest.mark.parametrize(
    "keyword", ['"', "\\", "*", "a:b AND (", "x'}) DETACH DELETE n //", "+#", "\x1b[31mzz"]
)
def test_a_keyword_is_only_ever_text(cli, demo_store, keyword):
    code, _, err = cli("infer", keyword, *DEMO)
    assert (code, err.startswith("Error: No title matches"), "\x1b" in err) == (1, True, False)


def test_strict_keeps_the_meanings_and_lists_the_rest_aside(infer):
    page = infer("Apple", "--match", "strict", "--no-save")
    assert "Apple (band)" in titles(page)
    assert "Apple pie" in set(page["partial_matches"]) - set(titles(page))
    assert (page["primary"], infer("Mercury", "--no-save")["primary"]) == ("Apple", None)


def test_limits_on_the_matches_say_what_they_left_out(infer):
    few = infer("Apple", "--max-articles", "8", "--no-save")
    assert (len(titles(few)), few["left_out"]) == (8, 21)
    assert "Apple (band)" in titles(few)
    dropped = infer("Apple", "--drop-least-viewed", "0.3", "--no-save")
    assert (len(titles(dropped)), len(dropped["skipped"])) == (21, 8)
    viewed = infer("Apple", "--min-views", "1000", "--no-save")
    assert all(entry["views"] >= 1000 for heading in viewed["headings"] for entry in heading["articles"])
    assert len(titles(viewed)) + len(viewed["skipped"]) == 29


def test_given_articles_keep_their_weights_and_unknown_ones_are_listed(infer, tmp_path):
    (tmp_path / "mine.csv").write_text("title,weight\napple_pie,3\nApple juice,1\nAple,5\n")
    page = infer("--articles", tmp_path / "mine.csv", "--no-save")
    assert page["page"] == "mine"
    assert [(entry["title"], entry["weight"]) for entry in page["other"]] == [
        ("Apple pie", 0.75),
        ("Apple juice", 0.25),
    ]
    assert page["skipped"] == [{"title": "Aple", "reason": "not in the graph"}]


def test_titles_typed_on_one_line_are_told_to_take_a_line_each(demo_store):
    with pytest.raises(sn.NotFoundError, match="write one on each line"):
        sn.infer(articles=["Apple pie, Apple juice"], store=demo_store)


def test_the_same_seed_gives_the_same_bytes_whatever_the_order(demo_store):
    articles = [entry.title for entry in sn.infer("Apple", store=demo_store, save=False).entries]
    options = sn.Options(estimator="gibbs", seed=3)
    pages = [
        sn.infer("A", options, articles=order, store=demo_store, save=False)
        for order in (articles, articles[::-1])
    ]
    assert pages[0].render("json") == pages[1].render("json")


def written_back(store):
    rows = ask(
        store,
        "MATCH (c:SubdagCategory) WHERE c.marginal IS NOT NULL OR c.subdag_parents IS NOT NULL RETURN c",
    )
    nodes = [row["c"] for row in rows]
    parents = {node["title"]: node["subdag_parents"] for node in nodes if "subdag_parents" in node}
    return {node["title"]: node["marginal"] for node in nodes}, parents


def expected_back(result):
    """A heading with no category behind it is skipped, so a category hangs under the nearest real one."""
    tree, real = result.tree(), {heading.category for heading in result.headings if heading.is_category}
    return result.marginals, {key: [up for up in tree.path(key)[:-1] if up in real][-1:] for key in real}


def test_properties_describe_the_latest_result_only(demo_store):
    sn.infer("Apple", store=demo_store)
    mercury = sn.infer("Mercury", store=demo_store)
    sn.infer("Phoenix", store=demo_store, save=False)
    assert written_back(demo_store) == expected_back(mercury)


def test_parallel_runs_never_mix_their_properties(demo_store):
    address = demo_store.connection().address  # as a server of the user's own, with no lock file to help

    def run(keyword):
        with sn.Store(uri=address.uri, password=address.password) as store:
            return sn.infer(keyword, store=store)

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(run, ["Apple", "Mercury", "Phoenix", "Java"] * 4))
    assert written_back(demo_store) in [expected_back(result) for result in results]
    assert ask(demo_store, "MATCH (r:SubdagResult {title: 'Java'}) RETURN count(r) AS n") == [{"n": 1}]


def test_results_are_listed_shown_again_and_deleted(cli, demo_store):
    printed = cli("infer", "Phoenix", *DEMO).out
    assert "Phoenix" in cli("results", "list", *DEMO).out
    assert cli("results", "show", "phoenix", *DEMO).out == printed
    assert cli("results", "delete", "Phoenix", *DEMO).code == 0
    assert cli("results", "show", "Phoenix", *DEMO).code == 1
    assert ask(demo_store, "MATCH (n:SubdagEntry|SubdagHeading) WHERE NOT ()-->(n) RETURN n") == []


def test_the_output_files_suffix_picks_the_format(cli, demo_store, tmp_path):
    assert cli("infer", "Zürich", "-o", tmp_path / "z.csv", *DEMO).out == ""
    assert (tmp_path / "z.csv").read_bytes().startswith("\ufeff".encode())
    assert [path.name for path in tmp_path.iterdir()] == ["z.csv"]


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("--all", "--diff"),
        ("--all", "--articles", "x"),
        ("Apple", "-k", "0"),
        (" ",),
        ("Apple", "-o", "no/such/x"),
    ],
)
def test_wrong_usage_exits_with_2(cli, demo_store, arguments):
    assert cli("infer", *arguments, *DEMO).code == 2


@pytest.mark.parametrize(
    "query", sorted(path.name for path in files("subdag_neo.cypher").joinpath("explore").iterdir())
)
def test_each_query_for_browser_finds_something(demo_store, query):
    sn.check("Apple Valley", store=demo_store)
    result = sn.infer("Apple", store=demo_store)
    heading = next(h.category for h in result.headings if any(entry.path for entry in h.articles))
    text = query_text(f"explore/{query.removesuffix('.cypher')}")
    assert ask(demo_store, text, page="Apple", article="Apple pie", heading=heading)


@pytest.mark.parametrize("page", ["Adam's \\ \\u0027 \"page\"\n' RETURN 1 //", "$page `x` & #1"])
def test_a_pages_name_cannot_alter_the_query_in_the_link(demo_store, page):
    sn.infer(page, articles=["Apple pie"], store=demo_store)
    (query,) = parse_qs(urlsplit(sn.browser_link(page, demo_store)).query)["arg"]
    assert not {"&", "#"} & set(query)  # at which Browser would cut it
    assert {row["path"][0]["title"] for row in ask(demo_store, query)} == {page}
    sn.delete_result(page, demo_store)


def test_browse_infers_a_page_that_is_not_saved_and_opens_the_link(cli, demo_store, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    code, out, _ = cli("browse", "Will", *DEMO)
    assert (code, opened) == (0, out.splitlines()[:1])
    assert str(demo_store.local.password_file) in out
    assert sn.read_result("Will", demo_store).entries


def test_status_shows_the_graph_and_the_server(cli, demo_store):
    out = cli("status", *DEMO).out
    assert demo_store.connection().address.uri in out
    assert "238 articles" in out


@pytest.mark.parametrize(
    "command", [("infer", "Apple"), ("browse",), ("batch",), ("results", "list"), ("status",)]
)
def test_an_empty_store_says_how_to_load(cli, tmp_path, command):
    code, out, err = cli(*command, "--store", tmp_path / "empty")
    assert "subdag-neo load" in out + err
    assert (code, (tmp_path / "empty").exists()) == (0 if command == ("status",) else 1, False)
