"""Regrouping through a store and the command line."""

import gzip
import json
import re

import pytest

from subdag_loaders.errors import InputError, LimitError
from subdag_neo.editing.regroup import Regrouped, draft_wikitext, regroup, wanted
from subdag_neo.options import Options
from subdag_neo.result import Result

PAGE = "'''Mercury''' may refer to:\r\n* [[Mercury (planet)]]\r\n* Found on [[mercury_(element)|Earth]]\r\n"


@pytest.mark.parametrize(
    ("wikitext", "page", "keyword"),
    [
        ("A '''[[spar]]''' is a pole.\n\n'''''Spar''''' or '''Spars''' may also be:\n* [[A]]", None, "Spar"),
        ("* [[Spar (band)]]\n* [[Spar, Ohio]]\n* [[Calcite]]", None, "Spar"),
        ("* [[Calcite]]", None, None),
        ("'''Spar''' may be:\n* [[Calcite]]", "Spur (disambiguation)", "Spur"),
    ],
)
def test_the_keyword_of_a_page(wikitext, page, keyword):
    assert wanted(wikitext, page)[0] == keyword


def test_a_page_as_it_is_shown_is_refused():
    with pytest.raises(InputError, match="edit box"):
        wanted("Spar may refer to:\nSpar (band), from Oslo\n")


def test_a_file_larger_than_any_page_is_refused():
    with pytest.raises(LimitError, match="right file"):
        wanted("* [[Spar]]\n" * 200_000)


def test_the_diff_marks_a_missing_line_end():
    diff = Regrouped("a\r\nb", "b\r\na", Result("", [], []), [], []).diff("p.txt")
    mark = "\\ No newline at end of file\n"
    assert diff == f"--- p.txt\n+++ p.txt\n@@ -1,2 +1,2 @@\n-a\r\n-b\n{mark}+b\r\n+a\n{mark}"


def test_what_the_page_lacks_is_not_linked_anywhere_on_it(demo_store):
    page = regroup(PAGE, store=demo_store, save=False)
    assert (page.wikitext, page.diff()) == (PAGE, "")
    assert {"Mercury (mythology)", "Mercury, Nevada"} <= set(page.missing)
    assert not {"Mercury", "Mercury (planet)", "Mercury (element)", "Mercury poisoning"} & set(page.missing)
    assert "Mercury poisoning" in regroup(PAGE, Options(match="wide"), store=demo_store, save=False).missing


def test_a_file_can_be_regrouped_in_place(cli, demo_store, tmp_path):
    path = tmp_path / "page.txt"
    path.write_bytes(PAGE.encode())
    moves = ["--move", "Mercury (planet)=Sky", "--move", "found on=Other uses"]
    outcome = cli("infer", "--wikitext", path, "-o", path, *moves, "--store", ":demo", "--no-save")
    assert outcome.code == 0, outcome.err
    lead, planet, element = PAGE.splitlines(keepends=True)
    assert path.read_bytes().decode() == f"{lead}\r\n== Sky ==\r\n{planet}\r\n== Other uses ==\r\n{element}"


@pytest.mark.parametrize("scope", ["loose", "all"])
def test_real_pages_lose_no_line_and_settle_in_one_run(shared, demo_store, scope):
    path = shared / "enwiki-2019-disambiguation" / "wikitext.jsonl.gz"
    for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        after = regroup(row["wikitext"], scope=scope, store=demo_store, save=False).wikitext
        before_lines, after_lines = (
            sorted(line for line in text.split("\n") if line.strip() and not line.startswith("="))
            for text in (row["wikitext"], after)
        )
        assert after_lines == before_lines
        assert after.endswith(re.search(r"(?s)(== ?See also.*)?\Z", row["wikitext"])[0])
        assert regroup(after, scope=scope, store=demo_store, save=False).wikitext == after


@pytest.mark.parametrize("scope", ["loose", "all"])
def test_matches_on_offer_leave_the_page_as_the_command_line_makes_it(shared, simplewiki_store, scope):
    path = shared / "enwiki-2016-disambiguation" / "wikitext.jsonl.gz"
    rows = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    graph = simplewiki_store.graph()
    for row in (row for row in rows if row["title"] in ("AM", "Alph", "Atomic", "Attorney", "BLM")):
        plain, offering = (
            draft_wikitext(
                simplewiki_store, graph, row["wikitext"], Options(), row["title"], scope, None, offer
            )
            for offer in (False, True)
        )
        assert any(entry.partial for entry in offering.draft.result.entries)
        assert offering.draft.result.render("wikitext") == plain.draft.result.render("wikitext")
