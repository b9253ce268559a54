"""The examples of docs/own-data.md, tables.md and genes.md, and what their readers rely on."""

import csv
import gzip
import io
import json
import re
import shlex
from pathlib import Path

import pytest
from graph_views import write

from subdag_neo.result import Result

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGE = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("own-data.md", "genes.md", "tables.md"))

TERMS = {
    "GO:1": ("biological process", ""),
    "GO:2": ("DNA repair", "is_a: GO:1"),
    "GO:3": ("mismatch repair", "is_a: GO:2"),
    "GO:4": ("damage recognition", "relationship: part_of GO:2"),
    "GO:5": ("blood coagulation", "is_a: GO:1"),
    "GO:6": ("control of repair", "is_a: GO:1\nrelationship: regulates GO:2"),
    "GO:7": ("vision", "is_a: GO:1"),
}
GENES = {
    "GO:2": ["BRCA1", "RAD51"],
    "GO:3": ["MLH1"],
    "GO:4": ["XPC"],
    "GO:5": ["F2", "F8", "F9", "VWF"],
    "GO:6": ["SIRT1"],
    "GO:7": [f"OPN{number}" for number in range(30)],
}


@pytest.fixture
def run(cli, scratch_store, tmp_path, monkeypatch):
    """Runs a command line in a folder that holds the page's files, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path, dict(re.findall(r"`(\S+)`:\n\n```csv\n(.*?)```", PAGE, re.DOTALL)))

    def run(line):
        _, *arguments = shlex.split(line)
        done = cli(*arguments, *["--yes"] * (arguments[0] == "load"))
        assert done.code == 0, done.err
        return done.out

    return run


def commands(section):
    text = PAGE.partition(f"# {section}\n")[2].partition("\n#")[0]
    return "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines()


def rows_of(text):
    return {row["title"]: row for row in csv.DictReader(io.StringIO(text))}


def test_the_shop(run):
    _, tree, _ = map(run, commands("Summarise a shop"))
    assert f"```text\n{tree}```" in PAGE
    assert f"```text\n{run(*commands('Two periods'))}```" in PAGE

    rows = rows_of(Path("summary.csv").read_text(encoding="utf-8-sig"))
    sales = list(csv.DictReader(io.StringIO(Path("sales.csv").read_text(encoding="utf-8"))))
    revenue = {row["SKU"]: float(row["Revenue"]) for row in sales}
    assert {title: float(row["amount"]) for title, row in rows.items()} == revenue
    for key, prefix in (("category", "heading"), ("section", "section")):
        groups = {row[key]: row for row in rows.values()}.values()
        assert sum(float(row[f"{prefix}_total"]) for row in groups) == pytest.approx(sum(revenue.values()))
        assert sum(float(row[f"{prefix}_share"]) for row in groups) == pytest.approx(1)


def test_named_columns(run):
    notes = re.findall(r"^Note: .*\n", run(*commands("Tables")), re.MULTILINE)
    assert f"```text\n{''.join(notes)}```" in PAGE
    rows = rows_of(run("subdag-neo infer --all --format csv"))
    assert {title: float(row["amount"]) for title, row in rows.items()} == {
        "Kastendrachen": 1200.5,
        "Dampflok": 2100,
    }


def test_a_gene_list(run, tmp_path):
    obo = "".join(f"[Term]\nid: {term}\nname: {name}\n{links}\n\n" for term, (name, links) in TERMS.items())
    gaf = "".join(
        f"DB\tid-{gene}\t{gene}\tinvolved_in\t{term}\tREF\tIDA\t\tP\t\told-{gene}\tgene\ttaxon:1\t20240101\tDB\t\t\n"
        for term, genes in GENES.items()
        for gene in genes
    )
    listed = "BRCA1\nRAD51\nid-MLH1\nold-XPC\nF2\nF8\nF9\nVWF\nNOPE1\n"
    write(
        tmp_path,
        {"go-basic.obo": obo, "HUMAN-uniprot.gaf.gz": gzip.compress(gaf.encode()), "genes.txt": listed},
    )
    load, infer = commands("Gene lists")
    run(load)
    assert "GO:" not in run(infer)
    page = json.loads(run(f"{infer} --format json"))
    assert {
        heading["label"]: {gene["title"] for gene in heading["articles"]} for heading in page["headings"]
    } == {
        "DNA repair": {"BRCA1", "RAD51", "MLH1", "XPC"},
        "blood coagulation": set(GENES["GO:5"]),
    }
    assert [skipped["title"] for skipped in page["skipped"]] == ["NOPE1"]


def test_own_names_come_back_as_they_went_in(run, tmp_path):
    shelves = {
        "Ticket stubs": ["007", "NaN", "1994"],
        "2024": ["iPod", "a_b", "C#"],
        "Disambiguation": ["TRUE", "null", "=1+1"],
    }
    lines = "".join(f"{item},{shelf}\n" for shelf, items in shelves.items() for item in items)
    write(tmp_path, {"odd.csv": f"item,category\n{lines}", "some.csv": "title;weight\n007;1,5\na_b;4,5\n"})
    run("subdag-neo load odd.csv")
    page = json.loads(run("subdag-neo infer --all --format json"))
    found = {
        heading["label"]: {item["title"] for item in heading["articles"]} for heading in page["headings"]
    }
    assert found == {shelf: set(items) for shelf, items in shelves.items()}
    assert "'=1+1" in rows_of(run("subdag-neo infer --all --format csv"))
    some = rows_of(run("subdag-neo infer --articles some.csv --format csv"))
    assert {title: float(row["share"]) for title, row in some.items()} == {"007": 0.25, "a_b": 0.75}


def test_the_graph_tells_a_weight_from_a_year(run, tmp_path):
    write(tmp_path, {"list.txt": "Box kite, 1200\nCollar, 1999\n"})
    run("subdag-neo load sales.csv")
    rows = rows_of(run("subdag-neo infer --articles list.txt --format csv"))
    assert {title: float(row["amount"]) for title, row in rows.items()} == {"001": 1200, "008": 1999}


def test_some_rows_and_named_columns_of_a_list(run, tmp_path):
    write(tmp_path, {"orders.csv": "Nr,Region,Netto\n001,North,5\n001,South,7\n007,North,2\n001,North,1\n"})
    run("subdag-neo load sales.csv")
    assert json.loads(run("subdag-neo infer --all --format json"))["weight_name"] == "Revenue"
    columns = "--item-column Nr --weight-column Netto"
    page = json.loads(run(f"subdag-neo infer --articles orders.csv {columns} --where Region=North -f json"))
    assert {entry.title: entry.views for entry in Result.from_dict(page).entries} == {"001": 6, "007": 2}
    assert page["weight_name"] == "Netto"


def test_a_bad_table_leaves_the_loaded_graph(run, cli, tmp_path):
    run("subdag-neo load sales.csv")
    write(tmp_path, {"bad.csv": "item,category,revenue\nKite,Toys,five\n"})
    refused = cli("load", "bad.csv", "--replace")
    assert refused.code == 1
    assert "bad.csv, line 2" in refused.err
    assert "Box kite" in run("subdag-neo infer --all")
