import json

import pytest
from editors_pages import case

import subdag_neo as sn


@pytest.mark.parametrize("estimator", ["em", "gibbs", "equal"])
def test_simplewikis_apple_page(simplewiki_store, estimator):
    result = sn.infer("Apple", sn.Options(estimator=estimator), store=simplewiki_store)
    heading = {entry.title: heading.category for heading in result.headings for entry in heading.articles}
    assert heading["Apple pie"] == heading["Apple strudel"] != heading["Apple Macintosh"]
    assert result.primary == "Apple"


@pytest.mark.parametrize("schema", ["cl_to", "linktarget"])
def test_the_latgalian_dumps_load_and_answer(cli, scratch_store, shared, schema):
    assert "903 articles" in cli("load", shared / "ltgwiki-sql" / schema, "--yes").out
    for keyword in ("Rēzne", "rezne", "Rēzne (zeimeibu škiršona)"):
        page = sn.Result.from_dict(json.loads(cli("infer", keyword, "-k", "3", "-f", "json").out))
        assert (page.page, page.primary) == ("Rēzne", "Rēzne")
        assert "Rēzne (zeimeibu škiršona)" not in [entry.title for entry in page.entries]
        assert "Nadabeigti rakstīni" not in page.marginals


def test_check_finds_the_faults_of_lincoln(simplewiki_store):
    found = sn.check(wikitext=case("lincoln"), store=simplewiki_store).findings
    assert {f.line for f in found if f.kind == "misplaced"} - {22} == {7, 9, 14}
    assert [f.line for f in found if f.kind == "duplicate"] == [15]
    assert "Washington University" in [f.title for f in found if f.kind == "partial-match"]
    assert [f.line for f in found if f.kind == "style" and f.edits] == [6, 6, 24]


@pytest.mark.parametrize("name", ["Salem", "Hamilton"])
def test_check_finds_a_missing_page(simplewiki_store, name):
    assert [finding.kind for finding in sn.check(name, store=simplewiki_store).findings] == ["missing-page"]


def test_a_word_of_thousands_of_titles_fits_in_the_servers_memory(simplewiki_store):
    result = sn.infer("of", sn.Options(max_articles=5000), store=simplewiki_store)
    assert len(result.entries) > 3000


@pytest.mark.parametrize("query", ["search", "search_prominent"])
def test_a_search_returns_any_number_of_titles_with_the_most_viewed_first(simplewiki_store, query):
    search = {"query": "a* b* c* s*", "limit": 20_000, "most": 100_000}
    (row,) = simplewiki_store.read(query, **search, searches=[search])
    views = [views or 0 for _, views, _ in row["best"]]
    assert len(views) == 20_000 < row["total"]
    assert views == sorted(views, reverse=True)
