"""`train`, `classify`, `infer --documents` and `evaluate --topics` on a real Neo4j."""

import json

import pytest
import topic_wiki
from dump_files import export
from topic_shop import SUBCATEGORIES, TEXTS, write_shop
from wikis import write_tables

from subdag_loaders.errors import InputError, NotFoundError
from subdag_neo.api.documents import infer_documents
from subdag_neo.api.load import load
from subdag_neo.api.topics import classify, saved_model, train
from subdag_neo.render import FORMATS, render
from subdag_neo.store.results import read_results
from subdag_neo.topics import corpus
from subdag_neo.topics.model_file import FILE_NAME
from subdag_neo.topics.scoring import evaluate_topics
from subdag_neo.topics.settings import Training

NOTES = {
    "bread.txt": "Bake the dough until the loaf has a crust.",
    "buns.txt": "Sweet dough goes in the oven.",
    "camp.txt": "Campers sleep under canvas.",
    "pegs.txt": "We lost the pegs and poles of the tent.",
    "blank.txt": "",
}


@pytest.fixture
def shop(scratch_store, tmp_path):
    load(write_shop(tmp_path / "shop"), store=scratch_store, yes=True)
    return scratch_store


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes").mkdir()
    for name, text in NOTES.items():
        (tmp_path / "notes" / name).write_text(text, encoding="utf-8")
    return tmp_path / "notes"


def edges_of(text, store, **settings):
    (tree,) = classify({"": text}, store=store, **settings)
    return [(topic.category, topic.parent) for topic in tree.topics]


def written(folder, lines):
    (folder / "found.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    return folder / "found.jsonl"


def sections(result):
    return {h.label: {entry.title: round(entry.weight, 3) for entry in h.articles} for h in result.headings}


def test_train_then_classify(shop, notes, cli):
    untrained = cli("classify", notes)
    assert (untrained.code, "subdag-neo train" in untrained.err) == (1, True)
    assert 'Learned 7 topics on 3 levels below "Goods", from 11 texts.' in cli("train").out

    lines = {
        line["title"]: line for line in map(json.loads, cli("classify", notes, "-f", "json").out.splitlines())
    }
    assert lines.keys() == NOTES.keys()
    assert lines["blank.txt"] == {"title": "blank.txt", "topics": [], "reason": "the text is empty"}
    (food,) = lines["bread.txt"]["topics"]
    assert (food["category"], food["parent"], 0.5 < food["probability"] < 1) == ("Food", "Goods", True)

    out = cli("classify", notes / "camp.txt", notes / "blank.txt", "--explain", "--root", "outdoors").out
    assert out.startswith("camp.txt\n└─ Tents ···")
    assert out.endswith("“Campers sleep under canvas.”\n\nblank.txt\n  No topic: the text is empty.\n")
    assert 'Did you mean "Toys"' in cli("classify", notes, "--root", "Tois").err
    assert 'no topic below "Food"' in cli("classify", notes, "--root", "Food").err


def test_a_model_knows_that_the_graph_has_changed(shop, notes, tmp_path, cli):
    train(store=shop)
    tops = [(child, parent) for child, parent in SUBCATEGORIES if parent != "Goods"]
    load(write_shop(tmp_path / "shop", tops), store=shop, yes=True, replace=True)
    for command in (["classify"], ["infer", "--documents"]):
        outcome = cli(*command, notes)
        assert (outcome.code, outcome.out, "has changed since" in outcome.err) == (1, "", True)
    train(store=shop)  # now there are several tops
    assert edges_of(NOTES["camp.txt"], shop) == [("Outdoors", None), ("Tents", "Outdoors")]
    assert edges_of(NOTES["bread.txt"], shop) == [("Food", None)]


def test_training_options_and_failures(shop, monkeypatch):
    model = train(Training(root="category:toys", depth=1, delta=0), store=shop)
    assert (model.categories, model.n_texts) == (["Toys", "Kites", "Trains", "Unstocked"], 4)
    saved = (shop.folder / FILE_NAME).read_bytes()
    with pytest.raises(NotFoundError, match='the graph has no category "Boats"'):
        train(Training(root="Boats"), store=shop)
    with pytest.raises(InputError, match='no subcategory of "Food"'):
        train(Training(root="Food"), store=shop)
    assert (shop.folder / FILE_NAME).read_bytes() == saved
    monkeypatch.setattr(corpus, "MOST_TEXTS", 6)
    assert train(store=shop).n_texts == 6


def test_texts_from_an_export(scratch_store, tmp_path):
    load(write_shop(tmp_path / "shop", texts={}), store=scratch_store, yes=True)
    with pytest.raises(NotFoundError, match="The graph has no texts to learn from"):
        classify({"": "loaf"}, store=scratch_store, ask=lambda question: True)
    with pytest.raises(InputError, match="Give texts"):
        train(store=scratch_store)
    (tmp_path / "pages.xml").write_bytes(export(TEXTS | {"Spur": "Not in the graph."}))
    assert train(texts=tmp_path / "pages.xml", store=scratch_store).n_texts == len(TEXTS)
    assert edges_of("loaf crust", scratch_store) == [("Food", "Goods")]


def test_a_wiki_has_subjects_and_no_calendar(scratch_store, tmp_path):
    load(topic_wiki.write(tmp_path / "wiki"), store=scratch_store, yes=True)
    model = train(store=scratch_store)
    assert (model.root, {"Years", "1990 births"} & {*model.categories}) == ("Articles", set())
    assert edges_of(topic_wiki.MATCH, scratch_store, depth=2) == [("Games", "Articles"), ("Sports", "Games")]

    lines = [
        {"title": "Storm", "text": topic_wiki.STORM, "weight": 7},
        {"title": "Match", "text": topic_wiki.MATCH},
        {"title": "Transfer", "categories": ["category:irish_footballers", "1990 births"], "weight": 2},
    ]
    result = infer_documents(written(tmp_path, lines), store=scratch_store)
    assert sections(result) == {"Weather": {"Storm": 0.7}, "Footballers": {"Transfer": 0.2, "Match": 0.1}}
    (storm,) = classify({"Storm": topic_wiki.STORM}, store=scratch_store)
    assert result.entries[0].probability == storm.topics[0].probability < 1

    (scores,) = evaluate_topics(store=scratch_store)
    assert (scores["rule"], scores["phi"]) == ("subject", 0.5)
    assert "1990 births" in train(Training(root="Years"), store=scratch_store).categories


def test_training_is_offered_and_never_forced(shop, notes):
    with pytest.raises(NotFoundError, match=r"has no topic model yet\. Train one with"):
        classify(notes, store=shop, ask=lambda question: False)
    assert not (shop.folder / FILE_NAME).exists()
    questions = []
    for job in (infer_documents, classify):
        job(notes, store=shop, ask=lambda question: not questions.append(question))
    assert questions == [f"{shop} has no topic model yet. Train one now, from 11 texts?"]


def test_a_model_is_read_again_only_after_training(shop):
    train(store=shop)
    assert saved_model(shop) is saved_model(shop)
    train(Training(depth=1), store=shop)
    assert saved_model(shop).depth == 1


def test_given_categories_need_no_model(shop, tmp_path, caplog):
    lines = [
        {"title": "Note", "categories": ["food", "Boats"], "weight": 5},
        {"title": "Note", "categories": "Food", "weight": 2},
        {"title": "Note (2)", "categories": ["Tents"], "weight": 2},
        {"title": "Note", "categories": ["Tents"]},
        {"title": "Lost", "categories": ["Boats"]},
    ]
    result = infer_documents(written(tmp_path, lines), store=shop)
    assert sections(result) == {
        "Food": {"Note": 0.5, "Note (2)": 0.2},
        "Tents": {"Note (2) (2)": 0.2, "Note (3)": 0.1},
    }
    assert [(item.title, item.reason) for item in result.skipped] == [
        ("Lost", 'the graph has no category "Boats"')
    ]
    assert not result.predicted
    assert 'lacks 1 category that the documents name, such as "Boats"' in caplog.text


def test_topics_show_their_display_names(scratch_store, tmp_path):
    folder = write_tables(
        tmp_path, {}, [{"title": "a", "text": "loaf crust"}, {"title": "b", "text": "kite"}]
    )
    (folder / "subcategories.csv").write_text(
        "id,parent,name\n1,,Goods\n2,1,Food\n3,1,Toys\n", encoding="utf-8"
    )
    (folder / "memberships.csv").write_text("article,category\na,2\nb,3\n", encoding="utf-8")
    load(folder, store=scratch_store, yes=True)
    train(Training(root="Goods"), store=scratch_store)
    (tree,) = classify({"": "crust"}, store=scratch_store)
    assert [(topic.category, topic.label) for topic in tree.topics] == [("2", "Food")]


def test_documents_are_organised_and_never_enter_the_graph(shop, notes, cypher):
    links = "MATCH (a:SubdagArticle)-[:IN_CATEGORY]->(c) RETURN a.title, c.title ORDER BY a.title, c.title"
    before = cypher(links)
    train(store=shop)
    result = infer_documents(notes, store=shop)
    assert {heading.category: {e.title for e in heading.articles} for heading in result.headings} == {
        "Food": {"bread.txt", "buns.txt"},
        "Tents": {"camp.txt", "pegs.txt"},
    }
    assert [(item.title, item.reason) for item in result.skipped] == [("blank.txt", "the text is empty")]
    assert (result.page, result.predicted) == ("notes", True)
    assert read_results(shop, ["notes"]) == [result]
    assert cypher(links) == before
    assert all("camp.txt" in render(result, format) for format in FORMATS)
    with pytest.raises(InputError, match=r"No document has a topic.*the text is empty"):
        infer_documents({"Blank": ""}, store=shop)


def test_evaluating_leaves_the_saved_model_alone(shop, cli):
    row = json.loads(cli("evaluate", "--topics", "--format", "json").out)
    assert row["texts"] == sum(corpus.checksum(title) % 5 == 0 for title in TEXTS)
    assert row["F1"] > 0.5
    assert not (shop.folder / FILE_NAME).exists()


def test_the_demo_trains_and_classifies(demo_store):
    train(store=demo_store)
    found = edges_of("The planet orbits the Sun and has two moons.", demo_store, depth=2)
    assert found == [("Science", "Contents"), ("Astronomy", "Science")]


def test_quality_on_wikispeedia(shared, scratch_store):
    load(shared / "wikispeedia", store=scratch_store, yes=True)
    (row,) = evaluate_topics(store=scratch_store)
    assert (row["texts"], row["F1"] > 0.835) == (916, True)
