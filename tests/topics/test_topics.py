"""Topic trees with no database: words, training, the two rules, scoring."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC
from topic_shop import HIERARCHY, MEMBERSHIPS, SUBCATEGORIES, TEXTS

from subdag_loaders.common.sentences import sentences_of
from subdag_loaders.documents.reading import Document, read_documents
from subdag_loaders.errors import InputError, UsageError
from subdag_neo.topics import corpus, examples, fitting, svm, trees
from subdag_neo.topics.corpus import Corpus
from subdag_neo.topics.descent import SLOPE_ALONE
from subdag_neo.topics.drawing import draw
from subdag_neo.topics.fitting import fit
from subdag_neo.topics.hierarchy import Hierarchy
from subdag_neo.topics.scoring import hierarchical_scores, paper_experiment, predict
from subdag_neo.topics.settings import Reading, Training
from subdag_neo.topics.trees import Topic, TopicTree, topic_trees
from subdag_neo.topics.words import Vectors, bags_of

KITE, BREAD = "It flies on a string in the wind.", "Bake the dough until the loaf has a crust."
LIBLINEAR = {"C": svm.C, "class_weight": "balanced", "intercept_scaling": svm.BIAS_FEATURE, "tol": 1e-8}


@pytest.fixture(scope="module")
def model():
    return fit(HIERARCHY, TEXTS)


def tree_of(model, text, reading=Reading(), **how):
    (tree,) = topic_trees(model, [Document("note", text)], reading, **how)
    return tree


def categories(*arguments, **how):
    return {topic.category for topic in tree_of(*arguments, **how).topics}


def words(text):
    return bags_of([text]).hashes.tolist()


@settings(deadline=None)
@given(st.lists(st.text("abcZ19é ,.\n-", max_size=60), max_size=5))
def test_words_are_those_of_a_plain_split(texts):
    bags = bags_of(texts)
    for row, text in enumerate(texts):
        distinct = dict.fromkeys(re.findall(r"\w+", text.lower()))
        found = bags.hashes[bags.starts[row] : bags.starts[row + 1]].tolist()
        assert found == [words(word)[0] for word in distinct]
        assert len(set(found)) == len(distinct)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (unicodedata.normalize("NFD", "CRÊPE"), "crêpe"),
        ("ΟΔΟΣ", "οδος"),
        ("box\u00a0kite\r\n", "box kite"),
        ("**box**_kite_ 🪁\ud800", "box kite"),
    ],
)
def test_spellings_of_a_word_are_one(typed, clean):
    assert words(typed) == words(clean)


def test_scripts_without_spaces_share_pairs_of_characters():
    assert len(set(words("我喜欢风筝")) & set(words("风筝在飞"))) == 1
    assert len(words("हिन्दी भाषा")) == 2  # vowel signs are marks, and part of the word


def test_the_opening_and_the_definition_count_most():
    filler = " ".join(f"w{number}" for number in range(300))
    counts = bags_of([f"first is definition {filler} last"]).counts
    assert counts[2] > counts[0] > 5 * counts[-1]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ('He said "Go." She went? Yes.', ['He said "Go."', "She went?", "Yes."]),
        ("J. R. Ash paid 3.50 to Mrs. Elm.", ["J. R. Ash paid 3.50 to Mrs. Elm."]),
        (
            "A line that was\r\n  wrapped.\r\n\r\nHeading\r\nNext",
            ["A line that was wrapped.", "Heading", "Next"],
        ),
        ("风筝在飞。我喜欢。", ["风筝在飞。", "我喜欢。"]),
        (" \n ", []),
    ],
)
def test_sentences(text, sentences):
    assert list(sentences_of(text)) == sentences


@pytest.mark.parametrize(
    ("delta", "expected"),
    [
        (0, {"Marbles", "Dice"}),
        (1, {"Marbles", "Dice", "Box kite", "Delta kite"}),
        (None, {"Marbles", "Dice", "Box kite", "Delta kite", "Tank engine", "Express engine"}),
    ],
)
def test_examples_lie_within_delta_levels(delta, expected):
    examples = HIERARCHY.below(len(HIERARCHY.categories), delta).toarray()[HIERARCHY.categories.index("Toys")]
    assert set(np.array(HIERARCHY.articles)[examples]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("loaf crust", {"Food"}),  # a label that is shallower than the others
        (
            "Steam from the boiler drives the engine on rails.",
            {"Toys", "Trains", "Steam trains"},
        ),  # only child
        ("Children roll glass cubes in a game.", {"Toys"}),  # filed at an inner category
        ("A kite flies on a string in the wind.", {"Toys", "Outdoors", "Kites"}),  # two parents
    ],
)
def test_a_text_gets_its_categories(model, text, expected):
    assert categories(model, text) == expected


def test_a_tree_has_each_topic_once_and_below_a_likelier_parent(model):
    topics = tree_of(model, KITE, Reading(phi=0.0)).topics
    assert Counter(topic.category for topic in topics) == Counter(
        {c for c, _ in SUBCATEGORIES} - {"Unstocked"}
    )
    probability = {"Goods": 1.0}
    for topic in topics:
        assert (topic.category, topic.parent) in SUBCATEGORIES
        assert topic.probability <= probability[topic.parent]
        probability[topic.category] = topic.probability


def test_one_example_for_each_category_is_enough():
    hierarchy = Hierarchy.from_edges("All", [("A", "All"), ("B", "All")], [("a", "A"), ("b", "B")])
    model = fit(hierarchy, {"a": "loaf crust", "b": "kite string"})
    assert (categories(model, "crust"), categories(model, "string")) == ({"A"}, {"B"})


def test_root_and_depth(model):
    text = "Steam from the boiler drives the engine on rails."
    assert categories(model, text, depth=2) == {"Toys", "Trains"}
    assert categories(fit(HIERARCHY, TEXTS, depth=1), text) == {"Toys"}
    (topic,) = tree_of(model, text, root=model.categories.index("Toys"), depth=1).topics
    assert (topic.category, topic.parent) == ("Trains", "Toys")


@pytest.mark.parametrize("rule", ["text", "paper"])
@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", trees.EMPTY),
        (" \n", trees.EMPTY),
        ("qwxz vbnm", trees.NO_KNOWN_WORD),
        ("?!", trees.NO_KNOWN_WORD),
    ],
)
def test_no_topic_without_a_known_word(model, rule, text, reason):
    (tree,) = topic_trees(model, read_documents({"Box kite": text}), Reading(rule=rule), explain=True)
    assert (tree.topics, tree.reason) == ([], reason)


def test_a_high_phi_is_obeyed(model):
    assert tree_of(model, KITE, Reading(phi=1.0)).reason == "no topic is more probable than phi"


@pytest.mark.parametrize("reading", [Reading(), Reading(rule="subject")])
def test_a_tree_does_not_depend_on_its_neighbours(model, monkeypatch, reading):
    documents = list(read_documents(TEXTS | {"Empty": ""}))
    together = list(topic_trees(model, documents, reading, explain=True))
    monkeypatch.setattr(trees, "_TEXTS_AT_ONCE", 1)
    assert list(topic_trees(model, documents[::-1], reading, explain=True)) == together[::-1]


def test_training_does_not_depend_on_the_order_of_its_input(model):
    hierarchy = Hierarchy.from_edges("Goods", SUBCATEGORIES[::-1], MEMBERSHIPS[::-1])
    again = fit(hierarchy, dict(reversed(TEXTS.items())))
    assert np.array_equal(again.weights.values, model.weights.values)


def test_the_svms_converge_to_those_of_liblinear(monkeypatch):
    monkeypatch.setattr(svm, "PASSES", 300)
    monkeypatch.setattr(svm, "_SVMS_AT_ONCE", 2)
    draws = np.random.default_rng(0)
    rows = draws.random((40, 12)) * (draws.random((40, 12)) < 0.3)
    positives = [np.arange(3), np.arange(2, 25), np.arange(30, 40)]
    found = svm.fit_svms(Vectors.of(csr_array(rows)), 12, positives)
    for chosen, (weights, bias) in zip(positives, found, strict=True):
        expected = LinearSVC(**LIBLINEAR).fit(rows, np.isin(np.arange(40), chosen))
        assert [*weights, bias] == pytest.approx([*expected.coef_[0], *expected.intercept_], abs=1e-3)


@pytest.mark.parametrize("phi", [0.1, 0.5])
@pytest.mark.parametrize("delta", [0, 1, 2])
def test_the_papers_rule_equals_a_literal_reading(monkeypatch, delta, phi):
    monkeypatch.setattr(fitting, "LEAST_WEIGHT", 0.0)
    monkeypatch.setattr(examples, "RELEVANCE_POWER", 0.0)
    monkeypatch.setattr(svm, "PASSES", 200)
    model, text = fit(HIERARCHY, TEXTS, depth=2, delta=delta), f"{KITE} {BREAD} Qwxz. Pegs hold the canvas."

    def matrix(texts, titles=None):
        vectors = model.vocabulary.vectors(bags_of(texts, titles))
        return csr_array(
            csr_array(vectors, shape=(len(texts), len(model.vocabulary.idf))).toarray(), dtype=float
        )

    def children(category):
        return [child for child, parent in SUBCATEGORIES if parent == category]

    def pages(category, levels):
        own = {title for title, filed in MEMBERSHIPS if filed == category}
        return own.union(*(pages(child, levels - 1) for child in children(category) if levels))

    def topics(category, levels):
        titles = sorted(pages(category, 0).union(*(pages(child, delta) for child in children(category))))
        for child in children(category) if levels else ():
            labels = [title in pages(child, delta) for title in titles]
            if any(labels) and not all(labels):
                machine = LinearSVC(**LIBLINEAR).fit(
                    matrix([TEXTS[title] for title in titles], titles), labels
                )
                margins = machine.decision_function(matrix([KITE, BREAD, "Pegs hold the canvas."]))
                labels = [1 / (1 + math.exp(-SLOPE_ALONE * margin)) > phi for margin in margins]
            if any(labels):
                yield from (child, *topics(child, levels - 1))

    expected = set(topics("Goods", 2))
    assert "Food" in expected
    assert categories(model, text, Reading(rule="paper", phi=phi)) == expected


@pytest.mark.parametrize("reading", [Reading(phi=0.1), Reading(rule="paper", phi=0.5)])
def test_explain_gives_each_topic_its_own_sentence(model, reading):
    topics = tree_of(model, f"{KITE} {BREAD}", reading, explain=True).topics
    behind = {topic.category: topic.sentences for topic in topics}
    assert (behind["Food"], behind["Outdoors"]) == ([BREAD], [KITE])


def test_a_wikis_detours_teach_nothing():
    hierarchy = Hierarchy.from_edges("Goods", [*SUBCATEGORIES, ("Food", "Tents")], MEMBERSHIPS)
    assert "Tents" in categories(Corpus(hierarchy, TEXTS).fit(), BREAD)
    assert categories(fit(replace(hierarchy, language="en"), TEXTS), BREAD, Reading(rule="text")) == {"Food"}


def test_the_default_depth_is_all_the_levels_that_fit(monkeypatch):
    assert Corpus(HIERARCHY, TEXTS).fit().depth == 3
    monkeypatch.setattr(corpus, "MOST_TOPICS", 5)
    assert Corpus(HIERARCHY, TEXTS).fit().depth == 1


@pytest.mark.parametrize("texts", [{}, dict.fromkeys(TEXTS, "?")])
def test_nothing_to_learn_from(texts):
    with pytest.raises(InputError, match='no subcategory of "Goods" has an article with a text'):
        fit(HIERARCHY, texts)


@pytest.mark.parametrize(
    "make", [lambda: Training(depth=0), lambda: Training(delta=-1), lambda: Reading(phi=math.nan)]
)
def test_senseless_settings(make):
    with pytest.raises(UsageError):
        make()


def test_hierarchical_f1_counts_ancestors_but_not_the_root(model):
    hierarchy = Hierarchy.from_edges(
        "Goods", SUBCATEGORIES, [("1", "Food"), ("2", "Tents"), ("3", "Steam trains")]
    )
    texts = {"1": BREAD, "2": "A kite flies on a string in the wind.", "3": ""}
    scores = hierarchical_scores(*predict(model, Corpus(hierarchy, texts), Reading()))
    # Found: Food; Toys, Outdoors, Kites; none. True: Food; Outdoors, Tents; Toys, Trains, Steam trains.
    assert scores == {"topics per text": 4 / 3, "precision": 2 / 4, "recall": 2 / 6, "F1": 4 / 10}


def test_the_papers_experiment_scores_only_articles_beyond_its_reach():
    chain = [("Steam trains", "Trains"), ("Old", "Steam trains"), ("Older", "Old"), ("Oldest", "Older")]
    hierarchy = Hierarchy.from_edges("Goods", SUBCATEGORIES + chain, [*MEMBERSHIPS, ("Relic", "Oldest")])
    texts = TEXTS | {"Relic": "Steam from the boiler drives the engine on rails."}
    rows = paper_experiment(Corpus(hierarchy, texts))
    grid = [(row["delta"], row["phi"]) for row in rows if row["rule"] == "paper"]
    assert grid == [(0, 0.1), (0, 0.5), (1, 0.1), (1, 0.5), (2, 0.1), (2, 0.5)]
    assert {row["texts"] for row in rows} == {1}
    assert [(row["rule"], row["topics per text"], row["accuracy"]) for row in rows[-2:]] == [
        ("text", 3, 1),
        ("subject", 3, 1),
    ]
    with pytest.raises(InputError, match="there are none"):
        paper_experiment(Corpus(HIERARCHY, TEXTS))


def test_a_drawing_nests_topics_and_keeps_text_harmless():
    topics = [
        Topic("Toys", None, 0.9, "Toys", ["Play\x1b[2J."]),
        Topic("c7", None, 0.5, "[red]Food"),
        Topic("Kites", "Toys", 0.8, "Kites"),
    ]
    assert [line.split(" ·")[0] for line in draw(TopicTree("a\x07\nb", topics)).splitlines()] == [
        r"a\x07\nb",
        "├─ Toys",
        r"│  │  “Play\x1b[2J.”",
        "│  └─ Kites",
        "└─ [red]Food",
    ]
