"""A live page against a local server with English Wikipedia's shape and Wikimedia's limits."""

import logging
import re
from contextlib import closing
from pathlib import Path

import pytest
from wikipedia import (
    Page,
    Wikipedia,
    english_shaped,
    loopback_as_wikimedia,
    serving,
    skipping_waits,
)

from subdag_loaders.common import etiquette
from subdag_loaders.common.web import Client
from subdag_loaders.errors import LimitError
from subdag_loaders.mediawiki.live.api import Api
from subdag_loaders.mediawiki.live.cache import Cache
from subdag_loaders.mediawiki.live.wiki import LiveWiki
from subdag_loaders.site import Site
from subdag_neo.dag.closure import Article, Closure
from subdag_neo.live.page import LivePage
from subdag_neo.options import Options
from subdag_neo.organising import article_weights

ME = "me@example.org"
CHAIN = {f"Step {number}": [f"Step {number + 1}"] for number in range(30)}


@pytest.fixture
def server(caplog, monkeypatch):
    monkeypatch.setenv(etiquette.CONTACT_VARIABLE, ME)
    caplog.set_level(logging.INFO)
    with skipping_waits() as waits, serving(None) as server:
        server.waits = waits
        yield server


@pytest.fixture
def fetch(server, tmp_path):
    """Fetches a page as a new command would."""

    def fetch(keyword=None, titles=(), cache="cache", category=None, **settings):
        server.requests.clear()
        with Client(server.api, api=True) as client, closing(Cache(tmp_path / cache)) as answers:
            page = LivePage(LiveWiki(Api(server.api, client, answers)), Options(**settings))
            return page.fetch(keyword, titles, category).graph

    return fetch


def kites(count, **views):
    pages = {
        f"Kite {number:02}": Page(["Step 0"], views=views.get(f"k{number}", 30)) for number in range(count)
    }
    return Wikipedia(pages, CHAIN)


def views_of(graph):
    return graph.articles["views"].to_list()


def explored(graph):
    return set(graph.categories["title"].gather(graph.subcategories[:, 0]))


def test_all_holders_of_a_name_are_fetched_and_not_just_the_first_hits(server, fetch):
    names = [f"A{first}{second} Kite" for first in "bcdfghjklmnpq" for second in "aeiouy"]
    server.wiki = Wikipedia({name: Page(["1950 births"], f"{name} is a poet.") for name in names}, CHAIN)
    articles = fetch("Kite").articles
    assert sorted(articles.filter(articles["text"] != "")["title"]) == names


@pytest.mark.parametrize(("entries", "most"), [(30, 10), (100, 30)])
def test_a_page_keeps_to_its_budget_and_has_the_parents_of_all_own_categories(server, fetch, entries, most):
    server.wiki = Wikipedia(pages := english_shaped("Mercury", entries))
    graph = fetch("Mercury")
    assert len(server.requests) <= most
    listed = [page for title, page in pages.items() if f"[[{title}]]" in pages["Mercury"].wikitext]
    own = {category for page in listed for category in page.categories if category.startswith("Topic")}
    assert len(listed) == entries and len(own - explored(graph)) <= len(own) // 20
    assert len(explored(graph)) > 100 * sum(
        "generator" in asked and "cllimit" in asked for asked in server.requests
    )
    assert graph.categories["unexplored"].any()


def test_what_is_cached_saves_requests_and_changes_nothing(server, fetch):
    server.wiki = Wikipedia(pages := english_shaped("Mercury", 30, 0))
    first = fetch("Mercury")
    fetch(titles=list(pages)[:25], cache="other")
    second = fetch("Mercury", cache="other")
    assert first.categories.equals(second.categories) and (first.subcategories == second.subcategories).all()
    server.waits.append(3600)
    assert fetch("Mercury").categories.equals(first.categories)
    assert [asked for asked in server.requests if asked["prop"] in ("categories", "pageviews")] == []
    server.waits.append(8 * 24 * 3600)
    fetch("Mercury")
    assert any(asked["prop"] == "categories" for asked in server.requests)


@pytest.mark.parametrize("settings", [{"select": "paper"}, {"select": "kdag"}, {"estimator": "gibbs"}])
def test_the_published_methods_get_the_whole_closure_and_all_views(server, fetch, caplog, settings):
    server.wiki = kites(40, **{f"k{number}": None for number in range(6)})
    graph = fetch(titles=server.wiki.pages, **settings)
    assert explored(graph) == CHAIN.keys() and not graph.categories["unexplored"].any()
    assert views_of(graph) == [None] * 6 + [30] * 34
    assert "needs every category above the articles. On English Wikipedia that is about 158" in caplog.text


def test_a_short_page_has_its_views_and_a_failed_look_up_is_unknown(server, fetch):
    server.wiki = kites(7, k0=0, k3=None)
    assert views_of(fetch(titles=server.wiki.pages)) == [0, 30, 30, None, 30, 30, 30]


@pytest.mark.parametrize("wiki", [kites(40), kites(3, k0=None, k1=None, k2=None)])
def test_views_that_are_slow_or_fail_cost_one_request(server, fetch, wiki):
    server.wiki = wiki
    assert set(views_of(fetch(titles=wiki.pages))) == {None}
    assert sum(asked.get("prop") == "pageviews" for asked in server.requests) == 1
    assert server.waits == []


def test_unknown_views_weigh_as_the_median_of_the_known():
    articles = [Article("A", 10), Article("B", None), Article("C", 20), Article("D", 90)]
    closure = Closure.from_edges(articles, [], [], Site())
    live = Closure(**vars(closure) | {"live": True})
    assert (140 * article_weights(live, Options())).tolist() == pytest.approx([10, 20, 20, 90])


def test_a_keyword_in_another_language_variant_finds_the_wiki_s_titles(server, fetch):
    server.wiki = Wikipedia({"蘋果": Page(["Step 0"]), "蘋果 (電影)": Page(["Step 0"])}, CHAIN)
    server.wiki.variants = {"苹果": "蘋果"}
    graph = fetch("苹果")
    assert graph.redirects.rows() == [("苹果", 0), ("苹果 (電影)", 1)]


def test_the_pool_has_every_meaning_the_best_hits_and_mentions(server, fetch, caplog):
    pages = {
        f"Kite school {number}": Page(["Step 0"], "A school.", views=900 - number) for number in range(300)
    }
    pages |= {"KITE (radio)": Page(text="A station."), "The Kite": Page(), "Box toy": Page(text="Or kite.")}
    pages |= {"Ann Kite": Page(["1901 births"], "Ann Kite was a poet.", views=1000)}
    server.wiki = Wikipedia(pages, CHAIN)
    graph = fetch("kite")
    texts = dict(graph.articles.select("title", "text").rows())
    assert all(texts[title] for title in ("KITE (radio)", "Box toy", "Kite school 0", "Ann Kite"))
    assert {"The Kite", "Kite school 198"} <= texts.keys() and "Kite school 199" not in texts
    assert texts["Kite school 198"] is None and "More than 200 titles" in caplog.text


def test_with_a_wide_match_every_entry_is_fetched_in_full(server, fetch):
    server.wiki = Wikipedia(
        {f"Kite school {number}": Page(["Step 0"], "A school.") for number in range(90)}, CHAIN
    )
    assert fetch("Kite", match="wide").articles["text"].to_list() == ["A school."] * 90


def test_a_category_is_fetched_whole_unless_it_is_huge(server, fetch, caplog):
    server.wiki = kites(600)
    assert len(fetch(category="Step 0").articles) == 600 and "600 articles take about 150" in caplog.text
    server.wiki = kites(9_000)
    with pytest.raises(LimitError, match="over 5,000 articles"):
        fetch(category="Step 0", cache="other")
    assert len(server.requests) == 12


def test_without_a_contact_requests_are_paced_across_commands(server, fetch, caplog):
    server.wiki = kites(20)
    with loopback_as_wikimedia():
        for cache in "abc":
            fetch(titles=server.wiki.pages, cache=cache)
    assert server.refused == 0 and sum(server.counts.values()) > 20 and server.waits
    assert re.search(r"Waiting \d+ s\. Wikimedia allows 10 requests a minute without a contact", caplog.text)


def test_with_a_contact_nothing_waits(server, fetch):
    server.wiki = kites(20)
    with loopback_as_wikimedia(ME):
        fetch(titles=server.wiki.pages, select="paper")
    assert len(server.requests) > 30 and server.waits == [] and ME in server.agents.pop()


def test_a_limit_that_was_not_known_is_explained_and_waited_out(server, fetch, caplog, monkeypatch):
    monkeypatch.delenv(etiquette.CONTACT_VARIABLE)
    server.wiki = kites(2)
    assert explored(fetch(titles=server.wiki.pages, select="paper")) == CHAIN.keys()
    assert server.refused and "429 Too Many Requests, as it limits how often" in caplog.text


@pytest.mark.parametrize(("answers", "sent"), [(["User:Me", ME], ME), ([""], "category graph tool")])
def test_a_contact_is_asked_for_once_and_sent_to_wikimedia_only(server, fetch, answers, sent):
    server.wiki, waiting = kites(1), list(answers)
    with loopback_as_wikimedia() as folder:
        etiquette.ask = lambda question: waiting.pop(0)
        for cache in "ab":
            fetch(titles=["Kite 00"], cache=cache)
        assert Path(folder, "contact.txt").read_text(encoding="utf-8").strip() == answers[-1]
        assert not waiting and [sent in agent for agent in server.agents] == [True]
        server.agents.clear()
        with Client("https://wiki.test/api.php") as other:
            other.get(server.api)
        assert ME not in server.agents.pop()


def test_with_no_terminal_the_setting_is_named(server, caplog):
    with loopback_as_wikimedia(), Client(server.api):
        assert "set SUBDAG_NEO_CONTACT" in caplog.text
