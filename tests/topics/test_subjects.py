"""The rule "subject", and the headings of a collection, with no database."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from topic_wiki import MATCH, MEMBERSHIPS, STORM, SUBCATEGORIES, TEXTS, WORDS

from subdag_loaders.documents.reading import Document
from subdag_loaders.site import Site
from subdag_neo.dag.closure import Article, Closure
from subdag_neo.options import Options
from subdag_neo.organising import Organiser
from subdag_neo.topics import filing, parents, subjects, trees
from subdag_neo.topics.fitting import fit
from subdag_neo.topics.headings import TopicHeadings
from subdag_neo.topics.hierarchy import Hierarchy
from subdag_neo.topics.proper_names import proper_names
from subdag_neo.topics.settings import Reading
from subdag_neo.topics.trees import Topic, TopicTree, topic_trees
from subdag_neo.topics.words import bags_of


def trained(subcategories=SUBCATEGORIES, **settings):
    hierarchy = Hierarchy.from_edges("Articles", subcategories, MEMBERSHIPS)
    return fit(replace(hierarchy, language="en"), TEXTS, **settings)


@pytest.fixture(scope="module")
def model():
    return trained()


def topics_of(model, text, reading=Reading(), **how):
    (tree,) = topic_trees(model, [Document("note", text)], reading, **how)
    return tree.topics


def path_of(*arguments, **how):
    return [topic.category for topic in topics_of(*arguments, **how)]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (MATCH, ["Games", "Sports", "Footballers"]),  # by the parent of its subject, and not by "People"
        (f"Irish football: {MATCH}", ["Games", "Sports", "Footballers", "Irish footballers"]),
        (
            "Rowers brought oars to the regatta.",
            ["Games", "Sports"],
        ),  # a dated category counts for its parent
        (STORM, ["Weather"]),  # what is above a catch-all says nothing
    ],
)
def test_a_text_gets_the_path_of_its_subject(model, text, path):
    topics = topics_of(model, text)
    assert [(topic.parent, topic.category) for topic in topics] == list(
        zip(["Articles", *path], path, strict=False)
    )


@pytest.mark.parametrize("rule", ["subject", "text", "paper"])
def test_no_rule_shows_a_date_or_a_catch_all(model, rule):
    found = path_of(model, f"Irish {' '.join(WORDS.values())}.", Reading(rule=rule, phi=0.0))
    assert {*found} - {"People"} == {*WORDS} - {"1994 in sports"}


def probabilities_of(model, text):
    return {topic.category: topic.probability for topic in topics_of(model, text, Reading(phi=0.0))}


def test_a_category_counts_less_if_nothing_above_it_is_like_the_text(model, monkeypatch):
    text = "Roll dice and move pieces in wind and rain."  # which says nothing of "Games"
    doubted = probabilities_of(model, text)["Board games"]
    monkeypatch.setattr(subjects, "_share_out", subjects._share_out.__wrapped__)
    monkeypatch.setattr(subjects, "SUPPORT_POWER", 0.0)
    assert doubted < 0.5 < probabilities_of(model, text)["Board games"]


def test_a_narrow_topic_must_be_surer_unless_phi_is_given(model, monkeypatch):
    monkeypatch.setattr(trees, "NARROW_PHI", 1.0)
    assert path_of(model, MATCH) == ["Games", "Sports"]
    assert path_of(model, MATCH, Reading(phi=0.5)) == ["Games", "Sports", "Footballers"]


def test_a_probability_is_the_share_of_the_categories_below(model, monkeypatch):
    monkeypatch.setattr(
        subjects, "_share_out", subjects._share_out.__wrapped__
    )  # which compiles constants in
    monkeypatch.setattr(subjects, "SUPPORT_POWER", 0.0)
    vectors = model.vocabulary.vectors(bags_of([text := "players win a goal in the league with dice"]))
    shape = len(model.vocabulary.idf), len(model.categories)
    likeness = csr_array(vectors, shape=(1, shape[0])) @ csr_array(model.profiles.by_word, shape=shape)
    n_words = len(vectors.values)
    shares = likeness.toarray()[0] ** (subjects.SHARPNESS * n_words / (n_words + subjects.FEW_WORDS))
    below = np.isin(model.categories, ["Sports", "Footballers", "Irish footballers", "1994 in sports"])
    found = probabilities_of(model, text)
    assert 0.1 < found["Sports"] == pytest.approx(shares[below].sum() / shares.sum(), abs=0.001)


def test_root_and_depth_count_the_topics_shown(model):
    assert path_of(model, MATCH, depth=1) == ["Games"]
    assert "Games" in path_of(model, MATCH, Reading(rule="text", phi=0.0), depth=1)  # below "Everyday life"
    assert path_of(model, MATCH, root=model.categories.index("People")) == ["Footballers"]
    assert path_of(trained(depth=2), "Roll dice.") == ["Games"]  # which has learned from all that is below it


def test_a_path_is_cut_short_where_it_drifts(monkeypatch):
    drifting = [edge for edge in SUBCATEGORIES if edge[0] != "Board games"]
    drifting += [("Weather", "Games"), ("Board games", "Weather")]
    drifting.remove(("Weather", "Nature"))
    monkeypatch.setattr("subdag_neo.topics.profiles.CHILDREN_SHARE", 0.0)
    assert path_of(trained(drifting), "Roll dice, and move pieces.") == ["Games", "Board games"]
    monkeypatch.setattr(parents, "DRIFT", 0.0)
    assert path_of(trained(drifting), "Roll dice, and move pieces.") == ["Games", "Weather", "Board games"]


def test_a_title_counts_but_is_no_text(model):
    found = topic_trees(model, [Document("", text, "Storm and rain") for text in ("qwxz", " ")])
    assert [(len(tree.topics), tree.reason) for tree in found] == [(1, None), (0, "the text is empty")]


def test_a_cycle_does_no_harm():
    assert path_of(trained([*SUBCATEGORIES, ("Games", "Sports")]), STORM) == ["Weather"]


def test_explain_gives_each_subject_its_own_sentence(model):
    topics = topics_of(model, f"{MATCH} {STORM}", Reading(phi=0.01), explain=True)
    best = {topic.category: topic.sentences[0] for topic in topics}
    assert (best["Sports"], best["Weather"]) == (MATCH, STORM)


def test_nouns_with_capitals_are_no_proper_names():
    assert proper_names(["Die Mannschaft gewann das Endspiel im Stadion von Hamburg."]) == set()


def page_of(model, paths, **settings):
    """An outline for documents with these paths, each heading with the number of its own documents."""
    paths = {f"{number}": path.split() for number, path in enumerate(paths)}
    closure = filing.closure_of_paths(Closure.from_edges(map(Article, paths), [], [], Site()), paths, model)
    options = Options(**settings)
    result = Organiser(closure, options, "", TopicHeadings(closure, options, "")).draft().result
    tree = result.tree()
    return {" ".join(tree.path(heading.category)): len(heading.articles) for heading in result.headings}


NEWS = [
    *["Games Sports Golf"] * 3,
    *["Games Sports"] * 3,
    "Games Chess",
    *["Politics", "Politics Voting"] * 2,
    "Science Natural Biology",
    "Science Computing",
    "",
]


def test_headings_are_the_topics_that_say_most(model):
    assert page_of(model, NEWS) == {
        "Sports": 3,
        "Sports Golf": 3,
        "Chess": 1,
        "Politics": 4,
        "Science": 0,
        "Science Biology": 1,
        "Science Computing": 1,
    }


def test_a_topic_of_nearly_all_documents_is_no_heading(model):
    paths = ["Games Sports Golf", "Games Sports Rugby"] * 4
    assert page_of(model, paths) == {"Golf": 4, "Rugby": 4}


def test_headings_can_be_steered(model):
    assert len(page_of(model, NEWS, k=3)) == 3
    assert page_of(model, NEWS, max_depth=1) == {"Sports": 6, "Chess": 1, "Politics": 4, "Science": 2}
    assert {"Biology", "Computing"} <= page_of(model, NEWS, exclude=("Science",)).keys()
    assert page_of(model, NEWS, pin=("Voting",))["Politics Voting"] == 2


@pytest.mark.parametrize("filed", [filing.lowest_topics, filing.main_path])
def test_a_weak_guess_files_a_document_nowhere(filed):
    assert [filed(TopicTree("", [Topic("Toys", None, p, "Toys")])) for p in (0.2, 0.3)] == [[], ["Toys"]]
