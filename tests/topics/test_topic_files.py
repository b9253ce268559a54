"""The files of topic trees: texts going in, and the saved model."""

import gzip
import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from dump_files import export
from topic_shop import HIERARCHY, TEXTS, kept_model

from subdag_loaders.documents.reading import read_documents, read_examples
from subdag_loaders.errors import InputError, StoreError, UsageError
from subdag_loaders.site import Site
from subdag_neo.topics.fitting import fit
from subdag_neo.topics.model_file import FORMAT, DamagedModelError, read_model, write_model
from subdag_neo.topics.settings import Reading
from subdag_neo.topics.trees import topic_trees


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [folder / name for name in files]


def read(paths):
    return [(document.title, document.text) for document in read_documents(paths)]


def test_a_folder_lists_every_file_that_it_cannot_read(tmp_path):
    write(
        tmp_path,
        {
            "b.TXT": "\ufeffone\r\ntwo",
            "a/c.md.gz": gzip.compress(b"three"),
            "d.jsonl": '{"title": 1994, "text": "four"}\n\n{"text": null}\n',
            "latin.txt": "crêpe".encode("latin-1"),
            "photo.png": "PNG",
            "~$open.docx": "a lock",
            ".git/config": "hidden",
        },
    )
    documents = list(read_documents(tmp_path))
    assert [(document.title, document.text) for document in documents[:4]] == [
        ("a/c.md.gz", "three"),
        ("b.TXT", "one\ntwo"),
        ("1994", "four"),
        ("d.jsonl, line 3", ""),
    ]
    latin, photo = documents[4:]
    assert "not UTF-8" in latin.problem
    assert (photo.title, photo.problem) == ("photo.png", "not text, PDF, Word, HTML or e-mail")


def test_files_of_one_name_are_told_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"a/n.txt": "1", "b/n.txt": "2", "b/m.txt": "3"})
    assert read(["a/n.txt", "b/n.txt", "b/m.txt"]) == [("a/n.txt", "1"), ("b/n.txt", "2"), ("m.txt", "3")]
    assert read(["a", "b"]) == [("a/n.txt", "1"), ("b/m.txt", "3"), ("b/n.txt", "2")]


@pytest.mark.parametrize(
    ("piped", "expected"),
    [
        (b"{a} kite\n", [("standard input", "{a} kite\n")]),
        (b"", [("standard input", "")]),
        (b'\xef\xbb\xbf{"title": "A", "text": "a"}\n{"title": "B", "text": "b"}', [("A", "a"), ("B", "b")]),
    ],
)
def test_standard_input_is_a_text_or_json_lines(monkeypatch, piped, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(piped))))
    assert read("-") == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.jsonl", '{"title": "A", "text": "a"}\n{"title": "B", "body": "b"}', 'line 2: there is no "text"'),
        ("t.jsonl", '{"title": "A", "text": ["a"]}', 'line 1: "text" is not a string'),
        ("t.jsonl", '{"title": ["A"], "text": "a"}', 'line 1: "title" is not a string'),
        ("t.jsonl", '{"title": "A", "te', "line 1: not valid JSON"),
        ("t.jsonl", "", "is empty"),
        ("t.txt", "kite".encode("utf-16"), "not UTF-8"),
        ("t.jsonl", '{"text": "a", "weight": "1,5"}', 'line 1: "weight" is "1,5"'),
        ("t.jsonl", '{"text": "a", "weight": -1}', "Give a number, 0 or more"),
        ("t.jsonl", '{"text": "a", "weight": NaN}', "Give a number, 0 or more"),
        ("t.jsonl", '{"categories": [{"title": "Food"}]}', '"categories" is not a list of names'),
        ("t.odt", "PK", "save it as .docx"),
        ("t.docx", "PK", "is damaged, or is no Word file"),
        ("t.pdf", "%PDF", "is damaged, or is no PDF file"),
        ("t.eml", "Dear Ann", "has no headers"),
        ("t.mbox", "Dear Ann", "holds no message"),
    ],
)
def test_a_named_file_that_cannot_be_read_is_an_error(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path, {name: content}))


def test_a_missing_file_or_an_empty_folder_is_an_error_before_any_result(tmp_path):
    with pytest.raises(InputError, match="has no files"):
        read(tmp_path)
    with pytest.raises(InputError, match="There is no file or folder"):
        next(read_documents([*write(tmp_path, {"a.txt": "a"}), tmp_path / "b.txt"]))


def test_only_the_wanted_examples_are_kept(tmp_path):
    pages = {"Bun": "A '''bun''' is [[bread]].\n[[Category:Food]]", "Spur": "Not wanted."}
    lines = '{"title": "box_kite", "text": "It flies."}\n{"title": "Spar", "text": "Not wanted."}'
    paths = write(tmp_path, {"pages.xml.gz": gzip.compress(export(pages)), "more.jsonl": lines})
    found = dict(read_examples(paths, {"Bun", "Box kite"}, Site()))
    assert found == {"Bun": "A bun is bread.", "Box kite": "It flies."}
    with pytest.raises(InputError, match="neither JSON Lines"):
        list(read_examples(write(tmp_path, {"Bun.txt": "A bun."}), {"Bun"}, None))


def test_json_lines_carry_weights_and_categories(tmp_path):
    lines = [
        {"title": "A", "weight": 2, "categories": ["Food", " Toys ", "Food", 7]},
        {"title": "B", "text": "b", "weight": "0.5", "categories": "Food"},
        {"title": "C", "text": "c", "weight": None, "categories": []},
    ]
    documents = read_documents(write(tmp_path, {"t.jsonl": "\n".join(map(json.dumps, lines))}))
    assert [(d.weight, d.categories) for d in documents] == [
        (2, ("Food", "Toys", "7")),
        (0.5, ("Food",)),
        (None, ()),
    ]


def test_a_model_of_format_1_gives_the_same_topics_for_ever():
    texts = {"Delta kite": "A kite is a thing that flies in the WIND.", "Supper": "Bake a sweet crêpe."}
    found = topic_trees(read_model(kept_model(1)), read_documents(texts))
    assert [{topic.category: topic.probability for topic in tree.topics} for tree in found] == [
        pytest.approx({"Toys": 0.94, "Outdoors": 0.762, "Kites": 0.93}, abs=0.001),
        pytest.approx({"Food": 0.953}, abs=0.001),
    ]


def test_a_model_of_format_1_says_that_it_has_no_subjects():
    with pytest.raises(UsageError, match="Train a new one"):
        topic_trees(read_model(kept_model(1)), [], Reading(rule="subject"))


def test_a_model_of_format_2_gives_the_same_subjects_for_ever():
    (tree,) = topic_trees(
        read_model(kept_model(2)),
        read_documents({"Camp": "Pegs hold the canvas, and the string."}),
        Reading(rule="subject", phi=0.01),
    )
    assert {topic.category: topic.probability for topic in tree.topics} == pytest.approx(
        {"Outdoors": 0.916, "Food": 0.083, "Tents": 0.916}, abs=0.001
    )


def test_a_short_text_needs_no_numba_for_the_same_topics():
    script = f"""
import sys
from pathlib import Path
from subdag_neo.topics.model_file import read_model
from subdag_neo.topics.trees import Document, Reading, topic_trees
model, texts = read_model(Path({str(kept_model(2))!r})), [Document("", "Pegs hold a kite"), Document("", "?")]
def trees():
    return [list(topic_trees(model, texts, Reading(rule=rule, phi=0.0))) for rule in ("subject", "text")]
plain = trees()
assert "numba" not in sys.modules and plain[0][0].topics and plain[1][0].topics
import numba
assert trees() == plain
"""
    subprocess.run([sys.executable, "-W", "error::RuntimeWarning", "-c", script], check=True)


def test_a_saved_model_reads_back_the_same(tmp_path):
    model = replace(fit(HIERARCHY, TEXTS, delta=2), is_wiki=True, names={"Food": "Köstliches"}, graph_id="g1")
    write_model(model, tmp_path / "topics.npz")
    again = read_model(tmp_path / "topics.npz")
    assert list(topic_trees(again, read_documents(TEXTS))) == list(topic_trees(model, read_documents(TEXTS)))
    assert (again.graph_id, again.delta, again.n_texts) == ("g1", 2, len(TEXTS))
    assert [path.name for path in tmp_path.iterdir()] == ["topics.npz"]


def altered(path, **changes):
    with np.load(kept_model(FORMAT)) as archive:
        np.savez(path, **dict(archive) | changes)
    return path


def test_a_newer_format_is_refused_and_never_replaced(tmp_path):
    path = altered(tmp_path / "topics.npz", format=FORMAT + 1)
    before = path.read_bytes()
    for attempt in (read_model, lambda path: write_model(read_model(kept_model(1)), path)):
        with pytest.raises(StoreError, match="newer subdag-neo"):
            attempt(path)
    assert path.read_bytes() == before


def test_a_damaged_file_is_an_error_or_harmless_and_can_be_replaced(tmp_path):
    whole, path, model = kept_model(1).read_bytes(), tmp_path / "topics.npz", read_model(kept_model(1))
    expected, n_errors = list(topic_trees(model, read_documents(TEXTS))), 0
    for at in range(0, len(whole), 37):
        for data in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            path.write_bytes(data)
            try:
                assert list(topic_trees(read_model(path), read_documents(TEXTS))) == expected
            except DamagedModelError:
                n_errors += 1
    assert n_errors > 1.8 * len(whole) / 37  # the rest hit a field that zip files do not use
    path.write_bytes(whole[:100])
    write_model(model, path)
    assert read_model(path).n_texts == len(TEXTS)


@pytest.mark.parametrize(
    "changes",
    [
        {"biases": np.array([json.loads], dtype=object)},  # would be a pickle
        {"children": np.full(8, 99)},
        {"idf": np.ones(1, dtype=np.float32)},
        {"roles": np.zeros(1, dtype=np.int8)},
        {"upper": np.full(9, 99)},
    ],
)
def test_arrays_that_are_not_a_model_are_refused(tmp_path, changes):
    with pytest.raises(DamagedModelError, match="is damaged"):
        read_model(altered(tmp_path / "topics.npz", **changes))


def test_a_failed_write_keeps_the_old_model(tmp_path, monkeypatch):
    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError("No space left on device")

    (path,) = write(tmp_path, {"topics.npz": kept_model(1).read_bytes()})
    monkeypatch.setattr(np, "savez", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_model(read_model(path), path)
    assert path.read_bytes() == kept_model(1).read_bytes()
