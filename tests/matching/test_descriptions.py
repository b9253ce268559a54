"""Descriptions from invented openings."""

from dataclasses import replace

import pytest

import subdag_neo as sn
from subdag_loaders.site import Site
from subdag_neo.dag.closure import Article, Closure
from subdag_neo.matching.candidates import Candidates, Match
from subdag_neo.matching.definitions import definition
from subdag_neo.matching.descriptions import describe
from subdag_neo.organising.matches import draft_matches


@pytest.mark.parametrize(
    ("title", "opening", "phrase"),
    [
        ("Spar", "Spar is a city of the state of Ohio in the United States of America.", "a city in Ohio"),
        ("Spar", "Spar is a 1998 film starring Ann Kite. It won.", "a 1998 film"),
        ("Spar", '"Spar" is a song written by Alice in Chains.', "a song by Alice in Chains"),
        (
            "Spar",
            "The Spar is a large, tall, white obelisk that stands on a hill.",
            "a large, tall, white obelisk",
        ),
        ("Spar", "Spar is an oil painting by Ann Kite, who was Welsh.", "an oil painting by Ann Kite"),
        ("Spar", "The spar is a muscular organ present in birds.", "a muscular organ"),
        ("Spar", "A spar is an adult who has no home.", "an adult who has no home"),
        ("Spar of Bath", "Spar of Bath is a chess club established in Bath.", "a chess club"),
        ("Spar", "Spar is a video game set in a world of kites.", "a video game"),
        ("Spar", "Spar is a town in the U.S. It has a mill.", "a town in the U.S."),
        ("Spar", "Spar was a municipality in Bern.", "a former municipality in Bern"),
        ("Spar", "In sailing, a spar is a device that holds a sail.", "a device that holds a sail"),
        ("Spar", "Spar is the largest lake that freezes, which is rare.", "the largest lake that freezes"),
        ("Ann Spar", "Ann Mary Spar (born 1950) is a Welsh poet best known for her odes.", "Welsh poet"),
        ("Spar", "Spar is a line of colour changing LED lamps.", "a line of colour changing LED lamps"),
        ("Spar", "Spar is a part of the U.S. state of Ohio.", "a part of Ohio"),
        ("A. M. Spar", "Ann Mary Spar (born 1950) is a Irish poet.", "Irish poet"),
        ("Spar Inc.", "Spar is an United States airline.", "a United States airline"),
        ("Spar", "Ann Kite (born 1950), known by her stage name Spar, is a singer.", "singer"),
        (
            "Ann Spar",
            "Ann Spar (born 1950) was the 3rd mayor of Bath from 1990 to 1994.",
            "3rd mayor of Bath",
        ),
        ("Spar", "Spar is the home of Ann Kite, the third mayor of Bath.", "the home of Ann Kite"),
        ("History of Spar", "History is the study of the past.", ""),
        ("Spar", "Spar ist eine Handelskette.", "eine Handelskette"),
        ("Rēzne", "Rēzne — upe Latgolā.", "upe Latgolā"),
        ("Ann Spar", "Ann Spar (born 1950) is a famous Emmy Award-winning Irish poet.", "Irish poet"),
        ("Ann Spar", "Ann Spar (1900–1950) was Queen of Kent from 1920. She sang.", "Queen of Kent"),
        ("Ann Spar", "Ann Spar was born in Bath. She is a Welsh poet and has a kite.", "Welsh poet"),
        ("Spar", "Spar is a fictional sailor. He is old.", "a fictional sailor"),
        ("Spar", "The Kingdom of Spar is a country in Asia.", "a country in Asia"),
        ("Spar", 'Spar is a commune of the Aube "département" in France.', "a commune in Aube"),
        ("Spar", "Spar is a Welsh drama series, it began on the radio in 1990.", "a Welsh drama series"),
        (
            "Ann Spar",
            "Ann Spar (born 1950) is a Welsh author, second in fame in Wales to Bo Kite and to nobody else.",
            "Welsh author, second in fame",
        ),
        (
            "Ann Spar",
            "Ann Spar (1900–1950) was a Welsh football inside forward who played for Bath.",
            "Welsh football inside forward",
        ),
        ("Spar", "Spar is a trace of a wet finger left on a kite.", "a trace of a wet finger"),
        ("Spar", "Spar is a that happened in Bath.", ""),
        # A vague phrase goes on until it says something.
        (
            "Spar",
            "Spar is a small object used to pluck the strings of a harp.",
            "a small object used to pluck the strings of a harp",
        ),
        (
            "Spar",
            "Spar is a Welsh company that makes kites and sails for the army.",
            "a Welsh company that makes kites and sails for the army",
        ),
        ("Spar", "Spar is a theory about how the many winds of the world lift and turn a kite.", ""),
        ("Spar", "Spar is a set of tools.", ""),
        ("Spar", "Spar is a word used in sailing.", ""),
        ("Spar", "Spar is the name for a time zone.", "a time zone"),
        ("Ann Spar", "Ann Spar (1900–1950) was a Welsh woman.", ""),
        ("Ann Spar", "Ann Spar (1900–1950) was a former Welsh athlete, born in Bath.", "Welsh athlete"),
        # Of a person's roles, the one with "the" stays, or the first three.
        (
            "Ann Spar",
            "Ann Spar (1900–1950) was a mayor of Old Bath and the 32nd President of the Welsh Republic.",
            "32nd President of the Welsh Republic",
        ),
        (
            "Ann Spar",
            "Ann Spar (1900–1950) was a Welsh poet, actress, novelist, essayist, painter, and judge.",
            "Welsh poet, actress and novelist",
        ),
        # The article is not the subject, or the sentence defines nothing.
        ("Spar Memorial", "Ann Spar was the 16th mayor of Bath.", ""),
        ("Spar thermometer", "The mercury in a Spar thermometer is a dense liquid.", ""),
        ("Spar Memorial", "The Spar Memorial honours Ann Spar, who was a mayor.", ""),
        ("Spar", "Spar is in Ohio. It is a town.", ""),
        # No short part is whole.
        ("Spar", "Spar is the first film by Ann Kite that was shown in all the towns along the river.", ""),
        ("Spar", "Spar is a term used for animals and plants that gain from what people do to the land.", ""),
        ("Spar", "Spar is a large and very", ""),
        ("Spar", "Spar ist eine am 3. Mai gegründete Stadt.", ""),
    ],
)
def test_the_phrase(title, opening, phrase):
    assert describe(title, opening).phrase == phrase


def test_what_the_title_or_the_heading_says_is_left_out():
    opening = "Spar is a city in Ash County, Ohio, United States."
    assert describe("Spar (Ohio)", opening).phrase == "a city in Ash County"
    assert describe("Spar, Ohio", opening).phrase == ""
    assert describe("Spar, Ohio", "Spar was a town in Ohio.").phrase == "a former town"
    assert describe("Spar", "Spar is a city in Ohio.", heading="Ohio").phrase == "a city"
    assert describe("Spar, Ohio", "Spar is a small city in Ohio.").phrase == ""
    song = describe("Spar (Abba song)", "Spar is a song by Abba.", categories=["1975 songs"])
    assert song.phrase == "1975"
    assert describe("Spar (band)", "Spar is a band.").phrase == ""


def test_a_category_that_the_opening_bears_out_describes_a_person():
    categories = ["1950 births", "Welsh painters", "Welsh singers"]
    assert (
        describe("Ann Spar", "Few singers are like Ann Spar.", categories=categories).phrase == "Welsh singer"
    )


@pytest.mark.parametrize(
    ("categories", "phrase"),
    [
        (["Welsh cricketers"], "Welsh cricketer"),
        (["Welsh cricketers", "Presidents of Wales"], "President of Wales"),
        (["Welsh cricketers", "Welsh singers", "Companions of Honour"], ""),
    ],
)
def test_where_the_opening_defines_nothing_a_single_office_or_occupation_does(categories, phrase):
    assert (
        describe("Ann Spar", "She grew up in Bath.", categories=["1950 births", *categories]).phrase == phrase
    )


def test_a_band_is_no_person():
    said = describe("Ann Spar", "Ann Spar is a Welsh band.", categories=["People from Bath"])
    assert said.phrase == "a Welsh band"


def test_an_event_in_a_life_is_no_person():
    opening, categories = "Ann Spar (1950–1990) was a singer.", ["1950 births", "Welsh singers"]
    assert describe("Death of Ann Spar", opening, categories=categories) == ("", "")


def test_a_category_places_a_bare_settlement():
    opening = "Spar is a commune. It lies in the Aisne department."
    assert describe("Spar", opening, categories=["Communes in Aisne"]).phrase == "a commune in Aisne"


@pytest.mark.parametrize(
    ("opening", "categories", "dates"),
    [
        ("Ann Spar (May 3, 1901 - June 4, 1980) was a poet.", [], "1901–1980"),
        ("Ann Spar (born 3 May 1960 in Bath) is a poet.", [], "born 1960"),
        ("Ann Spar (c. 1500 – 1560) was a poet. She wrote odes.", [], "c. 1500 – 1560"),
        ("", ["1946 births", "Living people"], "born 1946"),
        ("", ["1901 births", "1980 deaths"], "1901–1980"),
        ("Ann Spar (born 1960) is a poet.", ["1961 births"], ""),
        ("Ann Spar (born 1860) was a poet.", [], ""),
        ("", ["1946 births", "1950 births"], ""),
        ("The Ann Spar (1914–1948) was a war.", [], ""),
    ],
)
def test_life_dates(opening, categories, dates):
    assert describe("Ann Spar", opening, categories=categories).dates == dates


@pytest.mark.parametrize(
    ("description", "said"),
    [
        ("Welsh poet (born 1960)", ("Welsh poet", "born 1960")),
        ("Politician in Wales", ("politician in Wales", "born 1960")),
        ("Mayor of Bath (1990–1994)", ("mayor of Bath (1990–1994)", "born 1960")),
        ("Wikimedia list article", ("singer", "born 1960")),
    ],
)
def test_the_wikis_own_description_comes_first(description, said):
    assert describe("Ann Spar", "Ann Spar (born 1960) is a singer.", description=description) == said


def test_a_definition_keeps_its_clause_and_its_verb():
    assert definition("Spar", "Spars are a kind of pole that holds a sail; they are old.") == (
        "is",
        "a kind of pole that holds a sail",
    )
    assert definition("The Spars", "The Spars were a Welsh band.") == ("were", "a Welsh band")
    assert definition("Spar", "Masts are the tallest spars.") is None


def test_a_page_has_them(simplewiki_store):
    page = sn.infer("Lincoln", store=simplewiki_store, save=False)
    said = {entry.title: (entry.dates, entry.description) for entry in page.entries}
    assert said["Abraham Lincoln"] == ("1809–1865", "16th President of the United States")
    assert "President" not in said["Lincoln Memorial"][1]


def test_a_description_keeps_what_a_lost_heading_said():
    jobs = {f"A{letter} Spar": "writer" if letter < "h" else "actor" for letter in "bcdefghijklmno"}
    articles = [Article(name, 1, text=f"{name} (born 1950) is a {job}.") for name, job in jobs.items()]
    members = [(name, f"{job.capitalize()}s") for name, job in jobs.items()]
    closure = Closure.from_edges(articles, members, [("Writers", "People"), ("Actors", "People")])
    holders = Candidates("Spar", [Match(name, holder="surname") for name in jobs])
    page = draft_matches(replace(closure, site=Site(language="en")), holders, sn.Options()).result
    assert {entry.title: entry.description for entry in page.entries} == jobs
