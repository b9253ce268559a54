"""Live wikis, regrouping and the editor's guide, against a real MediaWiki."""

import bz2
import csv
import html
import json
import re
import shlex
from collections import defaultdict
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import pytest
from mediawiki import running_mediawiki
from wikipedia import skipping_waits

from subdag_loaders.common.web import Client
from subdag_loaders.errors import NotFoundError
from subdag_loaders.mediawiki.live.api import Api
from subdag_loaders.mediawiki.live.cache import Cache
from subdag_loaders.mediawiki.live.climbing import climb
from subdag_loaders.mediawiki.live.wiki import LiveWiki
from subdag_loaders.site import Site
from subdag_neo.live import fetch_live, live_store
from subdag_neo.live.page import LivePage
from subdag_neo.options import Options
from subdag_neo.render.wikitext import render_wikitext
from subdag_neo.result import Entry, Heading, Result
from subdag_neo.store.titles import all_titles

GUIDE = (Path(__file__).parents[2] / "docs" / "editing.md").read_text(encoding="utf-8")
FLAT_PAGE = """\
'''Mercury''' may refer to:
* [[Mercury (planet)]], the planet nearest the Sun
* [[Mercury (element)]], a metal
** [[Mercury poisoning]]
* [[Freddie Mercury]] (1946–1991), British singer
* [[Mercury, Nevada]], a town
* [[Mercury Rev]], an American band
* "Mercury", a song on the album ''[[Mercury – Act 1]]''
* [[Mercury (automobile)]], a make of car
* [[Mercury (1999 film)|''Mercury'' (1999 film)]] <!-- article requested -->
* [[Mercury Islands]], New Zealand
* [[Mercury Records]], a record label
* [[Project Mercury]], a space program
* [[Mercury (mythology)]], a Roman god
* [[Mercury Prize]]

== See also ==
* [[Quicksilver]]

{{disambiguation}}
"""


def demo_pages(keyword):
    """The demo wiki's articles about a keyword, and the categories above them."""
    demo, parents = files("subdag_neo") / "demo_wiki", defaultdict(list)
    for name, prefix in ("memberships", ""), ("subcategories", "Category:"):
        rows = csv.reader((demo / f"{name}.tsv").read_text(encoding="utf-8").splitlines()[1:], delimiter="\t")
        for child, parent in rows:
            parents[prefix + child].append(f"Category:{parent}")
    texts = map(json.loads, (demo / "texts.jsonl").read_text(encoding="utf-8").splitlines())
    pages = {row["title"]: row["text"] for row in texts if keyword in row["title"]}
    waiting = list(pages)
    for title in waiting:
        hidden = "__HIDDENCAT__" * ("Category:Hidden categories" in parents[title])
        pages[title] = pages.get(title, hidden) + "".join(f"\n[[{parent}]]" for parent in parents[title])
        waiting += [parent for parent in parents[title] if parent not in waiting]
    return pages


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    pages = {"Template:Disambiguation": "<includeonly>[[Category:Disambiguation pages]]</includeonly>"}
    pages |= demo_pages("Mercury") | demo_pages("Apple Valley")
    pages |= {"Mercury": FLAT_PAGE, "Quicksilver": "#REDIRECT [[Mercury (element)]]"}
    pages |= {  # Each of these articles enters the cycle at another category.
        "Yin (sign)": "[[Category:Shade]]",
        "Yang (sign)": "[[Category:Light]] [[Category:Red category]]",
        "Yin, Yang": "#REDIRECT [[Yang (sign)]]",
        "Category:Shade": "[[Category:Light]]",
        "Category:Light": "[[Category:Shade]] [[Category:Light]]",
    }
    pages |= {f"Twig {n}": "".join(f"[[Category:Branch {n} {m}]]" for m in range(20)) for n in range(3)}
    pages |= {f"Category:Branch 0 {m}": "[[Category:Light]] [[Category:Checks]]" for m in (3, 7)}
    pages |= {"Category:Checks": "__HIDDENCAT__", "Bud": "[[Category:Checks]]"}
    pages |= {f"Category:Step {n}": f"[[Category:Step {n + 1}]]" for n in range(12)}
    pages |= {"Deep (one)": "[[Category:Step 0]]", "Freddie (band)": "[[Category:Step 9]]"}
    pages |= {"Buds": "#REDIRECT [[Twig 0]] [[Category:Checks]]"}
    with running_mediawiki(tmp_path_factory.mktemp("wiki"), "en", pages) as wiki:
        yield wiki
        live_store(wiki.api).stop()


@pytest.fixture
def infer(cli, wiki):
    def run(*arguments):
        outcome = cli("infer", *arguments, "--live", wiki.api, "--format", "json")
        assert outcome.code == 0, outcome.err
        return Result.from_dict(json.loads(outcome.out))

    return run


def titles_of(result):
    return {entry.title for entry in result.entries}


def links_of(rendered):
    return {link["title"] for link in rendered["links"]}


def test_candidates_are_the_entries_of_the_wikis_own_page(infer):
    result = infer("mercury", "--match", "strict")
    assert {"Mercury (planet)", "Mercury (element)", "Freddie Mercury"} <= titles_of(result)
    assert "Mercury, Savoie" in result.partial_matches
    assert "Mercury (1999 film)" in [entry.title for entry in result.entries if not entry.is_article]
    assert result.primary is None
    assert "planet" in next(e.description for e in result.entries if e.title == "Mercury (planet)")
    assert not {"Good articles", "Coordinates on Wikidata", "Geography stubs"} & result.marginals.keys()


def test_the_page_s_own_text_is_always_fresh_and_its_titles_within_minutes(infer, wiki):
    wiki.write({"Kite (toy)": "[[Category:Light]]", "Kite (bird)": "[[Category:Shade]]"})
    first = infer("Kite")
    infer("Yin")
    asked = len(wiki.requests())
    assert infer("Kite") == first
    assert len(wiki.requests()) == asked + 1
    assert titles_of(first) == {"Kite (toy)", "Kite (bird)"}
    wiki.write({"Kite": "* [[Twig 1]]\n{{Disambiguation}}", "Kite (band)": "[[Category:Light]]"})
    edited = infer("Kite")
    assert titles_of(edited) == {"Twig 1"} and "Kite (band)" in edited.partial_matches
    wiki.write({"Kite (bird)": "#REDIRECT [[Yang (sign)]]"})
    with skipping_waits() as waits:
        waits.append(301)
        assert {"Kite (bird)", "Yang (sign)"} & set(infer("Kite").partial_matches) == {"Yang (sign)"}


def test_one_request_brings_the_parents_of_over_50_categories(wiki, tmp_path):
    with Client() as client, closing(Cache(tmp_path / "answers.sqlite")) as cache:
        api = Api(wiki.api, client, cache)
        own = {f"Twig {n}": [f"Branch {n} {m}" for m in range(20)] for n in range(3)}
        asked = len(wiki.requests())
        parents, unexplored = climb(api, own, lambda names: (), budget=1)
    assert len(wiki.requests()) == asked + 1
    assert (len(parents), parents["Branch 0 7"], parents["Branch 1 7"]) == (60, ["Light"], [])
    assert unexplored == {"Light"}


def test_a_result_says_whether_its_closure_is_partial(infer):
    results = [infer("Deep", "--select", select) for select in ("auto", "paper", "auto")]
    assert [result.partial_closure for result in results] == [True, False, True]
    assert ["Step 12" in result.marginals for result in results] == [False, True, False]
    assert "The closure is partial" in str(results[0])


def test_a_category_s_members_are_fetched_even_if_it_is_hidden(wiki):
    with fetch_live(wiki.api, category="category:checks") as store:
        assert store.read("members", titles=["Checks"], with_text=False)[0]["pairs"] == [["Checks", ["Bud"]]]
        assert "Mercury (planet)" not in all_titles(store)
    for name in ("Nothing", "a|b"):
        with pytest.raises(NotFoundError, match="no article in a category"):
            fetch_live(wiki.api, category=name)


def test_fetching_again_keeps_what_a_user_added(infer, wiki):
    infer("Mercury")
    planet = "(:SubdagArticle {title: 'Mercury (planet)'})"
    with live_store(wiki.api) as store, store.connection()._session() as session:
        session.run(f"MATCH {planet.replace('(:', '(planet:')} CREATE (:Note)-[:ABOUT]->(planet)").consume()
        infer("Mercury", "--refresh")
        assert session.run(f"MATCH (note:Note)-->{planet} RETURN count(note)").value() == [1]


def test_fetching_another_page_does_not_count_as_replacing_the_graph(cli, infer, wiki):
    infer("Yin"), infer("Deep")
    listed = cli("results", "list", "--live", wiki.api).out
    assert ("Yin" in listed, "replaced" in listed) == (True, False)


def test_a_page_does_not_depend_on_those_fetched_before_it(infer, wiki, tmp_path):
    first = infer("Yin", "-k", "1")
    assert titles_of(first) == {"Yin (sign)", "Yang (sign)"}
    wiki.write({"Dusk (late)": "[[Category:Shade]]"})
    (tmp_path / "list.txt").write_text("dusk_(late)\nQuicksilver\nNo such page\nA|B", encoding="utf-8")
    other = infer("--articles", tmp_path / "list.txt")
    assert titles_of(other) == {"Dusk (late)", "Mercury (element)"}
    assert infer("Yin", "-k", "1") == first


@pytest.mark.parametrize("keyword", ["Zebra", "C#", "Category:Light", '"', "a|b"])
def test_a_keyword_that_matches_nothing_is_reported(cli, wiki, keyword):
    outcome = cli("infer", keyword, "--live", wiki.api)
    assert (outcome.code, outcome.out) == (1, "")
    assert "No title matches" in outcome.err


def test_the_guide_leads_from_a_flat_page_to_pasted_wikitext(cli, wiki, tmp_path, monkeypatch):
    """It ends by stopping the database, so it comes after the other tests that use one."""
    monkeypatch.chdir(tmp_path)
    Path("page.txt").write_bytes(FLAT_PAGE.replace("\n", "\r\n").encode())
    commands = re.findall(r"^subdag-neo (.*--live en.*?)(?:  +#.*)?$", GUIDE, re.MULTILINE)
    outcomes = {}
    for command in commands:
        outcome = outcomes[command] = cli(*shlex.split(command.replace("--live en", f"--live {wiki.api}")))
        assert outcome.code == 0, outcome.err
    assert len(outcomes) >= 6

    first = next(outcome for command, outcome in outcomes.items() if "--wikitext" in command)
    assert "* [[Mercury, Savoie]]" in first.err  # the page lacks it
    diff = next(outcome.out for command, outcome in outcomes.items() if "--add-missing" in command)
    assert "+== " in diff
    assert "+* [[Mercury, Savoie]]" in diff
    pasted = Path("new.txt").read_bytes().decode()
    assert set(FLAT_PAGE.splitlines()) <= set(pasted.split("\r\n"))
    before, after = wiki.render(FLAT_PAGE), wiki.render(pasted)
    assert links_of(after) == links_of(before)
    sections = [section["line"] for section in after["sections"]]
    assert sections == re.findall(r"^=+ (.*) =+\r$", pasted, re.MULTILINE)
    assert len(sections) >= 5
    assert sections[-1] == "See also"
    assert "== Space ==\r\n=== Missions ===\r\n* [[Project Mercury" in pasted
    assert {request.split("&")[0] for request in wiki.requests()} <= {"GET action=query", "POST "}


LINKABLE = [
    "Category:Kites", "File:Kite.png", "/dev/null", "//Hus", "Rock 'n' roll", "A''b", "'Til", "A & B",
    "Mailto:me", "Kite: The Movie", "* Star", "= Equal =", "Kite (1999 film)", "'Allo' (album)",
    "ISBN 0306406152", "A --",
]  # fmt: skip
UNLINKABLE = [
    "<script>alert(1)</script>", "a]] b [[c", "{{x}}", "a --> b <!--", ":Colon", "[bold]", "a|b", "C#",
    "~~~~", "../up", "a&amp;b", "100%25", "{{subst:x}}", "<nowiki>", "[http://example.test x]",
    "#1 <ref>x</ref>", "-{x}-",
]  # fmt: skip


def test_mediawiki_shows_titles_labels_and_descriptions_as_text(wiki):
    texts = [*LINKABLE, *UNLINKABLE, "__NOTOC__", "'''b'''", "http://example.test"]
    entries = [Entry(title, 0.1) for title in LINKABLE + UNLINKABLE]
    headings = [
        Heading(f"c{row}", text, 0.1, [], [Entry(f"Kite {row}", 0.1, description=text)])
        for row, text in enumerate(texts)
    ]
    result = Result("'<b>{{x}}'", headings, entries, site=Site(), see_also=["Spur"], partial_matches=texts)
    rendered = wiki.render(render_wikitext(result))

    def shown(markup):
        return html.unescape(re.sub(r"<[^>]*>", "", markup)).replace("\xa0", " ")

    assert links_of(rendered) == {*LINKABLE, "Spur", *(f"Kite {row}" for row in range(len(texts)))}
    assert [shown(section["line"]) for section in rendered["sections"]] == [*texts, "Other uses", "See also"]
    assert [shown(item) for item in re.findall(r"<li>(.*?)</li>", rendered["text"])] == [
        *(f"Kite {row}, {text}" for row, text in enumerate(texts)),
        *LINKABLE,
        *UNLINKABLE,
        "Spur",
    ]
    assert "'<b>{{x}}' may refer to:" in shown(rendered["text"])
    assert "For review" not in rendered["text"]
    assert [template["title"] for template in rendered["templates"]] == ["Template:Disambiguation"]
    assert [category["category"] for category in rendered["categories"]] == ["Disambiguation_pages"]
    assert rendered["images"] == rendered["externallinks"] == rendered["iwlinks"] == []


def latgalian_pages(shared, start):
    """Some pages of the real export, the categories above them, and the templates that add categories."""
    with bz2.open(next((shared / "ltgwiki").glob("*.xml.bz2"))) as export:
        pages = ElementTree.parse(export).iterfind("{*}page")
        texts = {page.findtext("{*}title"): page.findtext("{*}revision/{*}text") for page in pages}
    chosen = ["Taiss:Zeimeibu škiršona", "Taiss:Nadabeigts", *(t for t in texts if t.startswith(start))]
    for title in chosen:
        above = re.findall(r"\[\[(?:Kategoreja|Category): *([^]|]+)", texts.get(title, ""))
        chosen += sorted({f"Kategoreja:{name.strip()}" for name in above} - set(chosen))
    return {title: texts[title] for title in chosen if title in texts}


def test_a_wiki_in_another_language(shared, tmp_path):
    with (
        running_mediawiki(tmp_path, "ltg", latgalian_pages(shared, "Rēzne")) as served,
        Client() as client,
        closing(Cache(tmp_path / "answers.sqlite")) as cache,
    ):
        source = LiveWiki(Api(served.api, client, cache))
        cleaned = LivePage(source, Options(select="paper", match="wide")).fetch("Rēzne")
    graph = cleaned.graph
    assert (graph.site.language, graph.site.category_namespace) == ("ltg", "Kategoreja")
    own_pages = graph.articles.filter("disambiguation").select("title", "wikitext").rows()
    assert [(title, text[:7]) for title, text in own_pages] == [("Rēzne (zeimeibu škiršona)", "Pasauku")]
    assert "Rēzne (mīsts)" in graph.redirects["title"]
    categories = set(graph.categories["title"])
    assert {"Latgolys upis", "Mīsti Latgolā", "Zineiba"} <= categories
    assert not {"Nadabeigti rakstīni", "Zeimeibu škiršona"} & categories
    assert len(cleaned.cut)  # the real cycle through Kultura and Zineiba
