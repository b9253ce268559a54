"""Which matches are entries, on small wikis in memory and on a real one."""

from math import log
from string import ascii_lowercase

import numpy as np
import pytest
from wikis import write_tables

import subdag_neo as sn
from subdag_loaders.site import Site
from subdag_neo.matching.candidates import find_candidates
from subdag_neo.matching.index import Hits, Profile
from subdag_neo.matching.keywords import Keyword
from subdag_neo.matching.memory import MemoryTitles
from subdag_neo.matching.pool import gather
from subdag_neo.matching.ranker import Ranker
from subdag_neo.store import titles as stored
from subdag_neo.store.titles import StoredTitles


def person(title, views=1):
    return Profile(title, views, categories=["1950 births"])


def matches(keyword, profiles, pages=(), **settings):
    index = MemoryTitles([Profile(p) if isinstance(p, str) else p for p in profiles], pages, **settings)
    return {match.title: match for match in find_candidates(index, keyword).matches}


def entries(found):
    return {title for title, match in found.items() if match.likely}


@pytest.mark.parametrize("language", ["en", "ltg"])
def test_plain_meanings_are_entries_among_any_number_of_partial_matches(language):
    plain = {"Spar (film)", "Spar, Ohio", "SPAR"}
    schools = [Profile(f"Spar Lane School {number}", 1000) for number in range(400)]
    found = matches(
        "Spar", [*plain, "Spar, Ohio mayoral election, 2001", *schools], site=Site(language=language)
    )
    assert entries(found) == plain


def test_the_pool_has_plurals_and_the_word_with_an_article():
    assert entries(matches("Spar", ["Spars (novel)", "The Spar (film)", "Kite"])) == {
        "Spars (novel)",
        "The Spar (film)",
    }


def test_a_redirect_that_is_a_meaning_shows_the_term_and_a_sort_name_is_no_meaning():
    songs = Profile("Kite discography", redirects=["Spar (song)", "Kite songs"])
    battle = Profile("Battle of Spar", redirects=["Spar, Battle of"])
    found = matches("Spar", [songs, battle])
    assert (found[songs.title].likely, found[songs.title].via) == (True, "Spar (song)")
    assert found[battle.title].probability < 1


def test_an_abbreviation_in_an_opening_outranks_mere_initials():
    club = Profile("Kite Flying Club", 5, text="The Kite Flying Club (KFC) is a club. The KFC meets in May.")
    honoured = person("Ann Spar")._replace(text="Ann Spar, KFC, OBE (born 1950) is a judge.")
    found = matches("KFC", [person("Karl Fritz Cole", 5), club, honoured])
    assert (next(iter(found)), entries(found), found[club.title].via) == (club.title, {club.title}, "KFC")
    assert honoured.title not in found


def test_an_abbreviation_of_other_words_in_an_opening_is_no_name_of_the_article():
    rule = Profile("Tether", 9, text="The Kite Flying Club (KFC) rule says that a tether is a short line.")
    club = Profile("Kite Club", 5, text="The Kite Flying Club (KFC) is a club.")
    assert list(matches("KFC", [rule, club])) == [club.title]


def test_a_symbol_is_found_at_the_end_of_a_longer_sentence():
    tin = Profile("Tin", 5, text="Tin is a metal. Its symbol on the periodic table is Sn.")
    assert matches("SN", [tin])["Tin"].via == "Sn"


@pytest.mark.parametrize(("live", "kept"), [(False, []), (True, ["Spar (film)"])])
def test_only_on_a_live_wiki_are_missing_views_unknown(live, kept):
    index = MemoryTitles([Profile("Spar (film)"), Profile("Spar (band)", 2)], live=live)
    assert find_candidates(index, "Spar", sn.Options(min_views=10)).titles == kept


def test_a_bold_term_finds_its_article():
    found = matches("Hargrave", ["Box kite"], bold_terms={"Box kite": ["Hargrave"]})
    assert found["Box kite"].via == "Hargrave"


def test_holders_of_a_name_are_marked_and_one_name_is_no_mere_holding():
    people = ["Ann Spar", "Bob Spar, Jr.", "Spar Jones", "Spar II of Kent", "Saint Spar"]
    found = matches("Spar", [*map(person, people), "Lake Spar"])
    assert [found[title].holder for title in people] == ["surname", "surname", "given name", None, None]
    assert found["Lake Spar"].holder is None
    assert {"Spar II of Kent", "Saint Spar", "Ann Spar"} <= entries(found)


@pytest.mark.parametrize(
    ("title", "text", "holder"),
    [
        ("Ann Lee", "Ann Lee is a Welsh poet.", "surname"),
        ("Lee Jones", "Lee Jones (born 1950) is a Welsh poet.", "given name"),
        ("Lee Min-su", "Lee Min-su (born 1950) is a South Korean poet.", "surname"),
        ("Ann Spar-Lee", "Ann Spar-Lee (born 1950) is a poet.", None),
        ("Ann of Lee", "Ann of Lee (born 1950) is a poet.", None),
        ("Lee and the Kites", "Lee and the Kites is the stage name of Ann Spar. She sings.", None),
    ],
)
def test_who_holds_a_name(title, text, holder):
    assert matches("Lee", [Profile(title, text=text)])[title].holder == holder


def test_the_holders_of_a_name_are_listed_all_or_not_at_all():
    surnamed = [person(f"Ann{letter * 2} Spar", views) for views, letter in enumerate(ascii_lowercase)]
    given = [person(f"Spar Ash{letter}") for letter in ascii_lowercase]
    assert entries(matches("Spar", surnamed + given[:9])) == {p.title for p in surnamed + given[:9]}
    assert entries(matches("Spar", surnamed + given)) == {p.title for p in surnamed}


def test_a_code_stands_for_its_country_and_its_state():
    places = ["Gabon", "Georgia (U.S. state)", "Georgia (country)", "Georgia", "Gabon (film)", "Ga (letter)"]
    found = matches("GA", places, pages=["Georgia"])
    assert entries(found) == {"Gabon", "Georgia (U.S. state)", "Ga (letter)"}
    assert found["Gabon"].via == "GA"


@pytest.mark.parametrize(
    ("keyword", "title", "text"),
    [
        ("Spar", "Kite Systems", "Kite Systems (NASDAQ: SPAR) is a company."),
        ("Italian", "Kite", 'Kite (Italian "Nibbio") is a city.'),
        ("IN", "Kite", "Kite (in, or near, Bath) is a park."),
    ],
)
def test_not_all_that_stands_in_brackets_is_a_name(keyword, title, text):
    found = matches(keyword, [f"{keyword} (film)", Profile(title, text=text)])
    assert title not in found


def test_a_name_in_quotation_marks_makes_a_compound_an_entry():
    text = 'A spar guitar (also called an "electric spar" or "spar") is an instrument.'
    others = ["Spar (fish)", Profile("Spar drum", 5, text="A spar drum is an instrument.")]
    found = matches("Spar", [Profile("Spar guitar", 5, text=text), *others])
    assert found["Spar guitar"].likely
    assert found["Spar guitar"].probability > 1.5 * found["Spar drum"].probability


def test_the_words_of_a_title_are_not_other_names():
    tale = Profile("Ann and the Spar", text="Ann and the Spar is a tale.")
    game = Profile("Contract spar", text="Contract spar, or simply spar, is a game.")
    index = MemoryTitles([tale, game])
    pool = gather(index, Keyword("Spar"), Hits([], 0), 10)
    assert [member.title for member in pool.members if member.aliased] == [game.title]


def test_the_dictionary_finds_what_never_names_the_word():
    found = matches("AU", [Profile("Gold", 9), Profile("Astronomical unit", 9), "Iron"])
    assert (entries(found), found["Gold"].via) == ({"Gold", "Astronomical unit"}, "Au")
    assert "Gold" not in matches("AU", ["Gold", "AU (film)"], site=Site(language="de"))


def test_of_many_matches_by_a_longer_redirect_only_the_best_known_are_read():
    index = MemoryTitles([Profile(f"Kite {n}", n, [f"Old Elm Lane {n}"]) for n in range(80)])
    found = find_candidates(index, "Elm")
    assert (set(found.titles), found.left_out) == ({f"Kite {n}" for n in range(30, 80)}, 30)


def test_a_synonym_may_be_a_redirect():
    assert "Kwangchow" in matches("Canton", [Profile("Kwangchow", 9, ["Guangzhou"])])


def test_a_character_is_not_listed_with_the_holders_of_its_name():
    sailor = Profile("Bo Spar", text="Bo Spar is a fictional sailor. He is old.")
    assert matches("Spar", [sailor, person("Ann Spar")])[sailor.title].holder is None


@pytest.mark.parametrize(("others", "taken"), [([], 2), (["Spar (film)"], 1), (["Spar"], 0)])
def test_a_page_with_no_primary_topic_gets_two_meanings(others, taken):
    always_a_fifth = Ranker([], {}, {}, log(0.2 / 0.8), np.zeros((0, 0), int), *np.zeros((2, 0, 0)))
    compounds = {"Spar oil", "Spar rope", "Spar torpedo"}
    found = find_candidates(MemoryTitles(map(Profile, [*compounds, *others])), "Spar", ranker=always_a_fifth)
    assert sum(match.likely for match in found.matches if match.title in compounds) == taken


def test_a_comma_in_the_name_of_a_work_starts_no_qualifier():
    song = Profile("Spar, My Dear", text='"Spar, My Dear" is a song.')
    found = matches("Spar", [song, "Spar, Ash & Elm", "Spar, Ohio"])
    assert [title for title in found if found[title].probability == 1] == ["Spar, Ohio"]


def test_thousands_of_holders_do_not_flood_the_page_and_a_name_page_stands_for_them():
    holders = [person(f"Ann{number} Spar", number) for number in range(2000)]
    assert len(entries(matches("Spar", ["Spar (film)", *holders]))) <= 2
    linked = entries(matches("Spar", ["Spar (surname)", *holders[-8:]], pages=["Spar (surname)"]))
    assert {"Spar (surname)"} <= linked <= {"Spar (surname)", "Ann1999 Spar"}


@pytest.mark.parametrize(
    ("keyword", "entry", "partial"),
    [
        ("Apple", "Apple Inc.", "Apple pie"),
        ("Lincoln", "Abraham Lincoln", "Lincoln Navigator"),
        ("Kennedy", "John F. Kennedy", "John F. Kennedy International Airport"),
        ("John", "John of England", "John Travolta"),
        ("PC", "Personal computer", "Potato chip"),
        ("ABC", "American Broadcasting Company", "American Bank Center"),
        ("USB", "Universal Serial Bus", "USB hub"),
        ("Milan", "A.C. Milan", "Milan Cathedral"),
        ("Java", "Java (programming language)", "JavaScript"),
        ("Mercury", "Freddie Mercury", "Mercury battery"),
    ],
)
def test_simplewikis_pages(simplewiki_store, keyword, entry, partial):
    index = StoredTitles(simplewiki_store)
    likely = {match.title: match.likely for match in find_candidates(index, keyword).matches}
    assert (likely[entry], likely[partial]) == (True, False)
    assert find_candidates(index, keyword, sn.Options(match="strict")).titles == list(
        filter(likely.get, likely)
    )


def test_a_bounded_search_finds_the_same_best_matches(simplewiki_store, monkeypatch):
    index = StoredTitles(simplewiki_store)
    whole = index.search(["john"], 20)
    monkeypatch.setattr(stored, "_MOST_READ", 100)
    bounded = index.search(["john"], 20)
    assert (whole.complete, bounded.complete, bounded.total) == (True, False, 100)
    assert bounded.best == whole.best


def test_a_store_without_the_newer_terms_still_finds_and_ranks_titles(
    scratch_store, cypher, monkeypatch, tmp_path
):
    names = ["Spar (film)", "Ann Spar", *(f"Spar Lane {number}" for number in range(30))]
    tables = {"subcategories": [], "memberships": [(name, "1950 births") for name in names[1:2]]}
    tables["memberships"] += [(name, "Things") for name in names]
    sn.load(write_tables(tmp_path, tables), store=scratch_store, cleaning=sn.Cleaning(rules="wiki"))
    index = StoredTitles(scratch_store)
    before = find_candidates(index, "Spar"), index.search(["spar"], 2)
    assert index.search(["@as"], 1).total == 1
    cypher("MATCH (a:SubdagArticle) SET a.terms = split(split(a.terms, ' @')[0], ' %')[0]")
    monkeypatch.setattr(stored, "_MOST_READ", 10)
    assert index.search(["@as"], 1).total == 0
    assert (find_candidates(index, "Spar"), index.search(["spar"], 2)) == before
