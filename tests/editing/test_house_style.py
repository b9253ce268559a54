"""Entries, the lines around them, and the sections of name holders, as the Manual of Style has them."""

import re
from dataclasses import replace

import pytest

from subdag_loaders.site import Site
from subdag_neo.dag.closure import Closure
from subdag_neo.editing.framing import introduction, primary_sentence, template
from subdag_neo.editing.style import entry_line
from subdag_neo.organising import Organiser
from subdag_neo.organising.holders import set_holders_apart
from subdag_neo.organising.lifting import in_house_order, lift_entries
from subdag_neo.organising.phrases import is_back_matter
from subdag_neo.organising.sections import Sections
from subdag_neo.result import Entry, Heading, Result

ENGLISH = Site(language="en")


def entry(title, **fields):
    return Entry(title, 0.1, **fields)


@pytest.mark.parametrize(
    ("title", "fields", "line"),
    [
        ("Spar (1999 film)", {}, "[[Spar (1999 film)|''Spar'' (1999 film)]]"),
        ("Spar Wars", {"kind": "arts.screen.films"}, "''[[Spar Wars]]''"),
        (
            "Sega Spar",
            {"kind": "arts.games.video", "description": "a game console"},
            "[[Sega Spar]], a game console",
        ),
        ("Spar Me", {"kind": "arts.music.songs"}, '"[[Spar Me]]"'),
        ("Spar (band)", {"kind": "arts.music.albums"}, "[[Spar (band)]]"),
        ("List of Spar songs", {"kind": "arts.music.songs"}, "[[List of Spar songs]]"),
        ("USS Spar (WLB-403)", {}, "[[USS Spar (WLB-403)|USS ''Spar'' (WLB-403)]]"),
        ("MS Spar Office", {"kind": "science.computing.software"}, "[[MS Spar Office]]"),
        (
            "Ann Spar",
            {"dates": "born 1950", "description": "Welsh poet"},
            "[[Ann Spar]] (born 1950), Welsh poet",
        ),
        ("Oars discography", {"via": "Spar (song)"}, '[[Spar (song)|"Spar" (song)]], see Oars discography'),
        ("The Spars", {"via": "Spar (band)", "description": "a rock band"}, "[[Spar (band)]], a rock band"),
        ("Iron", {"via": "Fe", "description": "a metal"}, "[[Iron]] (Fe), a metal"),
        (
            "Spar cover",
            {"kind": "arts.literature.books", "description": "a part of a book"},
            "[[Spar cover]], a part of a book",
        ),
        ("Spar (ship)", {}, "[[Spar (ship)]]"),
        ("Feldspar", {"via": "spar", "description": "a mineral"}, "[[Feldspar]], a mineral"),
        ("Calcite", {"via": "Spar", "description": "a mineral"}, "[[Calcite]] or Spar, a mineral"),
        (
            "Society for the Protection of All Rooks",
            {"via": "SPAR"},
            "[[Society for the Protection of All Rooks]]",
        ),
    ],
)
def test_an_entry(title, fields, line):
    assert entry_line(entry(title, **fields), ENGLISH) == f"* {line}"


@pytest.mark.parametrize(
    ("primary", "definition", "sentence"),
    [
        (entry("Spar"), "A spar is a pole {{x}}", "A '''[[spar]]''' is a pole &#123;&#123;x&#125;&#125;."),
        (entry("Spar"), "The spar of a ship is a pole", "The '''[[spar]]''' of a ship is a pole."),
        (entry("Spar"), "Spars are poles", "'''[[Spar]]s''' are poles."),
        (entry("Spar", dates="1900–1950"), "Spar was a poet", "'''[[Spar]]''' (1900–1950) was a poet."),
        (
            entry("Calcite", via="Spar"),
            "Calcite is a mineral",
            "'''[[Calcite]]''' ('''Spar''') is a mineral.",
        ),
    ],
)
def test_the_primary_topics_sentence(primary, definition, sentence):
    result = Result("Spar", [], [primary], site=ENGLISH, primary=primary.title, definition=definition)
    assert primary_sentence(result) == sentence


PLACES = [entry(f"Spar, {state}", kind="places.settlements") for state in ("Iowa", "Ohio", "Utah")]
SPARS = [entry(f"{name} Spar", kind="people", holder="surname") for name in ("Cy", "Ann", "Bo")]
NAMESAKES = [entry(f"Ann B. Spar ({job})", kind="people.arts") for job in ("poet", "actor")]


@pytest.mark.parametrize(
    ("page", "entries", "expected"),
    [
        ("Spar", PLACES, "{{geodis}}"),
        ("SP", PLACES[:2], "{{disambiguation}}"),
        ("Spar", SPARS, "{{surname}}"),
        ("Ann B. Spar", NAMESAKES, "{{hndis|Spar, Ann B.}}"),
        ("Spar", PLACES + SPARS, "{{disambiguation|geo|surname}}"),
        ("Spar", PLACES[:2] + SPARS[:2], "{{disambiguation}}"),
        ("Spar", [*PLACES, replace(SPARS[0], partial=True)], "{{geodis}}"),
    ],
)
def test_the_template(page, entries, expected):
    result = Result(page, [], entries, site=ENGLISH)
    assert template(result) == expected
    assert ("is a surname" in introduction(result)) == (expected == "{{surname}}")


@pytest.mark.parametrize(
    ("language", "start", "end"),
    [
        ("ja", "'''Spar'''\n", "{{Aimai}}\n"),
        ("zh", "'''Spar'''可以指：", "{{disambig}}\n"),
        ("fr", "{{homonymie}}", "]]\n"),
    ],
)
def test_other_languages(language, start, end):
    wikitext = Result("Spar", [], PLACES, site=Site(language=language)).render("wikitext")
    assert (wikitext.startswith(start), wikitext.endswith(end)) == (True, True)


def test_closing_sections_in_other_languages():
    labels = [
        "関連項目",
        "参见",
        "Примечания",
        "Referencias",
        "Enlaces externos",
        "Przypisy",
        "Ligações externas",
    ]
    assert all(map(is_back_matter, [*labels, "Notes et références"]))
    assert not is_back_matter("Lugares")


def sections(*headings, change=set_holders_apart):
    given = Result(
        "Spar", [Heading(label, label, 0.1, above, own) for label, above, own in headings], [], site=ENGLISH
    )
    page = Sections(given, given, Organiser(Closure.from_edges([], [], [])).draft().fitted)
    change(page)
    return [
        (heading.label, [entry.title for entry in heading.articles]) for heading in page.result().headings
    ]


def test_holders_get_their_label_and_stand_by_name_below_the_meanings():
    assert sections(("People", [], SPARS), ("Places", [], PLACES))[1] == (
        "People with the surname",
        ["Ann Spar", "Bo Spar", "Cy Spar"],
    )


def test_there_is_one_section_of_people_and_those_known_by_the_name_alone_lead():
    kings = [
        entry(f"Spar {n}", kind="people", dates=dates) for n, dates in (("IX", "900–950"), ("V", "90–9 BC"))
    ]
    singers, poets = ("Singers", ["People"], [*SPARS[:2], *kings]), ("Poets", ["People"], SPARS[2:])
    assert sections(("People", [], []), singers, poets, ("Places", [], PLACES))[1:] == [
        ("People", ["Spar V", "Spar IX", "Ann Spar", "Bo Spar", "Cy Spar"])
    ]


def test_surnames_and_given_names_keep_their_subsections():
    given = [entry(f"Spar {name}", kind="people", holder="given name") for name in ("Ash", "Elm", "Oak")]

    def change(page):
        set_holders_apart(page)
        lift_entries(page, None)

    page = sections(("People", [], [entry("Spar II", kind="people"), *given, *SPARS]), change=change)
    assert [(label, len(titles)) for label, titles in page] == [
        ("People", 0),
        ("Surname", 3),
        ("Given name", 4),
    ]


def test_entries_leave_the_subsections_that_only_partial_matches_need():
    fort = entry("Fort Spar", partial=True)
    page = ("Places", [], []), ("Iowa", ["Places"], [PLACES[0], fort]), ("Ohio", ["Places"], PLACES[1:2])
    lifted = sections(*page, change=lambda page: lift_entries(page, None))
    assert lifted == [("Places", ["Spar, Iowa", "Spar, Ohio"]), ("Iowa", ["Fort Spar"])]
    long = [
        (state, ["Places"], [entry(f"Spar {n}, {state}") for n in range(7)]) for state in ("Iowa", "Ohio")
    ]
    assert sections(page[0], *long, change=lambda page: lift_entries(page, None))[0] == ("Places", [])


def lines_of(sizes, **fields):
    """The page with so many entries under each heading, beside a partial match. An entry is a star."""
    headings = []
    for label, size in sizes.items():
        holder = "surname" if label.endswith("surname") else None
        own = [entry(f"Spar ({label} {n})", holder=holder) for n in range(size)]
        headings.append(Heading(label, label, 0.1, [], [*own, entry(f"Spar {label}", partial=True)]))
    lines = Result("Spar", headings, [], site=ENGLISH, **fields).render("wikitext").splitlines()
    return "".join(
        line[0] if line[0] == "*" else line.strip("=") for line in lines if line.startswith(("*", "="))
    )


@pytest.mark.parametrize(
    ("sizes", "page"),
    [
        ({"Films": 3, "Places": 7}, "**********"),
        ({"Films": 3, "Places": 8}, " Films *** Places ********"),
        ({"Films": 0, "Places": 11}, "***********"),
        ({"Films": 1, "Places": 8, "Ships": 2}, " Places ******** Other uses ***"),
        ({"Films": 1, "Places": 2, "People with the surname": 9}, "*** People with the surname *********"),
        ({"Places": 2, "People with the surname": 2}, "****"),
    ],
)
def test_wikitext_drops_headings_that_no_longer_divide_anything(sizes, page):
    assert lines_of(sizes) == page


def test_holders_keep_their_heading_below_a_primary_topic():
    people = Heading("People with the surname", "People with the surname", 0.1, [], SPARS)
    page = Result("Spar", [people], [entry("Spar")], site=ENGLISH, primary="Spar").render("wikitext")
    assert "== People with the surname ==" in page


def test_a_holder_among_the_other_uses_does_not_make_them_a_section():
    science = Heading("Science", "Science", 0.1, [], [entry("Spar (unit)"), entry("Spar (mineral)")])
    others = [SPARS[0], entry("Spar (song)"), entry("Spar (car)")]
    page = Result("Spar", [science], others, site=ENGLISH).render("wikitext")
    assert re.findall(r"==|(?<=\[\[)[^]|]+", page) == [
        *(f"Spar ({kind})" for kind in ("car", "mineral", "song", "unit")),
        SPARS[0].title,
    ]


@pytest.mark.parametrize(("edit", "page"), [("Take", "***"), ("Move", " Films * Places **")])
def test_headings_that_were_edited_stay(edit, page):
    assert lines_of({"Films": 1, "Places": 2}, edits=[{"edit": edit}]) == page


def test_a_plain_list_has_the_main_meaning_first_and_holders_last():
    titles = ["Spar River", "Spar, Iowa", "Spar (film)"]
    entries = [SPARS[0], *map(entry, titles), Entry("Spar, Ohio", 0.5)]
    ordered = [entry.title for entry in in_house_order(entries, "Spar")]
    assert ordered == ["Spar, Ohio", "Spar (film)", "Spar, Iowa", "Spar River", "Cy Spar"]
