from dataclasses import replace

from subdag_loaders.site import Site
from subdag_neo.editing.entries import listed_titles
from subdag_neo.render.wikitext import render_wikitext
from subdag_neo.result import Entry, Heading, Result


def entry(title, description=""):
    return Entry(title, 0.1, description=description)


RESULT = Result(
    "Spar",
    [
        Heading("Sailing", "Sailing", 0.4, [], []),
        Heading("Rigging", "Rigging", 0.4, ["Sailing"], [entry("Spar", "Pole of a sailing ship")]),
        Heading(
            "Music by genre",
            "Music",
            0.3,
            [],
            [entry("Spar (Abba song)"), entry("Spar (1999 album)", "An album.")],
        ),
        Heading(
            "Singers", "Singers", 0.1, ["Music by genre"], [entry("Ann Spar", "Welsh singer (born 1950)")]
        ),
    ],
    other=[entry("Spar, Ohio", "Village in the U.S.")],
    site=Site(language="en"),
    primary="Spar",
    see_also=["Spur (disambiguation)"],
    partial_matches=["Spar buoy"],
    left_out=3,
    options={"k": 4},  # or so short a page would have no headings
)


def test_a_page_follows_the_manual_of_style():
    assert render_wikitext(RESULT).split("\n") == [
        "'''[[Spar]]''' is a pole of a sailing ship.",
        "",
        "'''Spar''' may also refer to:",
        "",
        "== Music ==",
        '* [[Spar (Abba song)|"Spar" (Abba song)]]',
        "* [[Spar (1999 album)|''Spar'' (1999 album)]], an album",
        "",
        "=== Singers ===",
        "* [[Ann Spar]] (born 1950), Welsh singer",
        "",
        "== Other uses ==",
        "* [[Spar, Ohio]], village in the U.S.",
        "",
        "== See also ==",
        "* [[Spur (disambiguation)]]",
        "",
        "<!-- For review: partial matches, the best first. Move up those known by the word alone.",
        "* [[Spar buoy]]",
        "3 further matches left out.",
        "-->",
        "",
        "{{disambiguation}}",
        "",
    ]


def test_what_is_written_is_read_back():
    listed = listed_titles(render_wikitext(RESULT))
    assert {listed.primary, *listed.entries} == {entry.title for entry in RESULT.entries}
    assert (listed.primary, listed.see_also) == (RESULT.primary, RESULT.see_also)


def test_a_flat_page_has_no_sections():
    result = Result("Spar (disambiguation)", [], [entry("Spar (shop)", "Dutch chain")], site=Site())
    expected = "'''Spar''' may refer to:\n* [[Spar (shop)]], Dutch chain\n\n{{disambiguation}}\n"
    assert render_wikitext(result) == expected


def test_a_page_speaks_the_language_of_its_wiki():
    wikitext = render_wikitext(replace(RESULT, site=Site(language="de")))
    assert wikitext.startswith("'''[[Spar]]''', Pole of a sailing ship.\n\n'''Spar''' steht außerdem für:")
    assert all(part in wikitext for part in ("== Sonstiges ==", "== Siehe auch ==", "{{Begriffsklärung}}"))


def test_escape_codes_and_line_breaks_do_not_get_through():
    wikitext = render_wikitext(Result("A\x1b[2J", [], [entry("B\x1b]0;\nC", "d\x9b\n== E ==")], site=Site()))
    assert wikitext.replace("\n", "").isprintable()
    assert "\n==" not in wikitext
