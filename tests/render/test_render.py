import csv
import io
import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pages import all_called, apple, large, shop

from subdag_loaders.common.printing import printable, width
from subdag_loaders.errors import NotFoundError, UsageError
from subdag_neo.render import FORMATS, render
from subdag_neo.result import Entry, Heading, Result


def csv_rows(result):
    return list(csv.DictReader(io.StringIO(render(result, "csv"), newline="")))


def graphviz(result, format):
    if not shutil.which("dot"):
        pytest.skip("Graphviz's dot is not on the path")
    run = subprocess.run(["dot", f"-T{format}"], input=render(result, "dot").encode(), capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    return run.stdout


def test_tree_of_a_wiki_page():
    assert render(apple()).splitlines() == [
        "Apple",
        "4 articles under 4 headings",
        "Primary topic: Apple",
        "",
        "Foods ·····································  50.0%",
        "├─ Apple – edible fruit",
        "└─ Pies ···································  10.0%  also under Baking",
        "   └─ Apple pie",
        "",
        "Companies ·································  45.0%",
        "└─ Apple Inc.",
        "",
        "Baking ····································   0.0%  see Pies",
        "",
        "Other uses ································   5.0%",
        "└─ Adam's apple",
        "",
        "See also",
        "└─ Apples (disambiguation)",
        "",
        "Partial matches, set aside",
        "└─ Big Apple",
        "",
        "Skipped",
        "└─ Aple: not in the graph",
        "",
        "3 further matches left out; raise max_articles to see more.",
    ]


def test_tree_of_own_data_has_names_and_totals_that_add_up():
    assert render(shop()).splitlines() == [
        "Sales",
        "4 items under 3 headings, 2,000.00 in total",
        "",
        "Toys ······································ 1,500.50   75.0%",
        "├─ Accessories ····························   300.00   15.0%",
        "│  └─ String [008]                            300.00   15.0%",
        "└─ Box kite                                 1,200.50   60.0%",
        "",
        "Accessories ·······························   199.50   10.0%",
        "└─ String [009]                               199.50   10.0%",
        "",
        "Other ·····································   300.00   15.0%",
        "└─ Gift card                                  300.00   15.0%",
    ]


@pytest.mark.parametrize(
    ("weight", "shown"), [(10**15, "1,000,000,000,000,000"), (0, "0"), (19.9, "19.90"), (3e-7, "3e-07")]
)
def test_a_total_keeps_its_digits(weight, shown):
    assert f"1 item, {shown} in total" in render(Result("", [], [Entry("Kite", 1.0, views=weight)]))


def test_shares_that_do_not_follow_the_totals_are_explained():
    assert "a share is of the number of items" in render(replace(shop(), options={"unweighted": True}))


def test_a_page_without_headings_is_a_flat_list():
    result = Result("Kite", [], [Entry("Kite", 0.6, description="a toy"), Entry("Kite (bird)", 0.4)])
    assert render(result) == "Kite\n2 items\n\n• Kite – a toy\n• Kite (bird)\n"


def test_explain_shows_path_probability_and_next_best():
    assert "│    → Fruits → Foods\n│    probability 0.80; next best: Baking\n" in render(
        apple(), explain=True
    )
    assert "→ Kites → Toys\n" in render(shop(), explain=True)


def test_predicted_links_are_marked():
    result = replace(apple(), predicted=True)
    assert "is predicted from its text" in render(result)
    assert "→ Fruits (predicted) → Foods" in render(result, explain=True)
    assert csv_rows(result)[0]["path"] == "Foods > Fruits (predicted)"
    assert render(result, "dot").count("[style=dashed]") == 3
    assert '"articleUrl":null' in render(result, "html")  # a document is no page of the wiki


def test_figures_line_up_in_any_script():
    labels = ["Fruit", "果物", "Fru\u0301ta"]
    result = Result("", [Heading(label, label, 0.1, [], [Entry(label, 1 / 3)]) for label in labels], [])
    assert [width(line) for line in render(result).splitlines() if line.endswith("%")] == [50, 50, 50]


def test_only_the_tree_cuts_a_large_result():
    result = large(5_000, 10)
    lines = render(result).splitlines()
    assert len(lines) < 150
    assert [line.split()[-3:] for line in lines if "… 497 more" in line] == [["more", "994", "9.9%"]] * 10
    assert "Long sections are cut" in lines[-1]
    for format in ("json", "html", "dot", "csv"):
        assert "Item 4999" in render(result, format)
    assert len(csv_rows(result)) == 5_000


@pytest.mark.parametrize("format", FORMATS)
def test_empty_and_very_deep_pages(format):
    if format == "wikitext":
        with pytest.raises(NotFoundError, match="no page to write"):
            render(Result("Nothing", [], []), format)
    else:
        assert render(Result("Nothing", [], []), format).endswith("\n")
    chain = [Heading(f"C{n}", f"C{n}", 0.0, [f"C{n - 1}"] if n else [], []) for n in range(1_500)]
    chain[-1].articles.append(Entry("Kite", 1.0, ["C1499"]))
    assert "Kite" in render(Result("Deep", chain, []), format)


def test_an_unknown_format_is_refused():
    with pytest.raises(UsageError, match="Choose from tree, json"):
        render(apple(), "outline")


def test_the_tree_and_json_import_nothing_heavy():
    code = (
        "import sys; from subdag_neo.result import Result; page = Result('', [], []);"
        "page.render(); page.render('json'); print({'rich', 'flask', 'polars'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("result", [apple(), shop(), large(10_001, 3)], ids=["wiki", "own", "large"])
def test_json_holds_the_whole_result(result):
    assert Result.from_dict(json.loads(render(result, "json"))) == result


def test_csv_sections_and_headings_each_add_up_to_the_input():
    rows = csv_rows(shop())
    columns = ["title", "name", "amount", "heading", "heading_total", "section", "section_total"]
    assert [[row[column] for column in columns] for row in rows] == [
        ["007", "Box kite", "1200.5", "Toys", "1200.5", "Toys", "1500.5"],
        ["008", "String", "300", "Accessories", "300", "Toys", "1500.5"],
        ["009", "String", "199.5", "Accessories", "199.5", "Accessories", "199.5"],
        ["010", "Gift card", "300", "Other", "300", "Other", "300"],
    ]
    assert sum(float(row["heading_share"]) for row in rows) == pytest.approx(1)


@pytest.mark.parametrize("title", ["=1+1", "+44", "-x", "@SUM(A1)", " =1", "\n=1", "＝1"])
def test_csv_holds_no_formula(title):
    [row] = csv_rows(all_called(title))
    assert {row[name] for name in ("title", "name", "heading", "path", "description")} == {"'" + title}


def test_graphviz_reads_the_sub_dag():
    graph = json.loads(graphviz(apple(), "json"))
    nodes = {node["label"].split("\\n")[0]: node for node in graph["objects"]}
    names = list(nodes)
    assert {(names[edge["tail"]], names[edge["head"]]) for edge in graph["edges"]} == {
        ("Apple", "Foods"),
        ("Apple pie", "Pies"),
        ("Pies", "Foods"),
        ("Pies", "Baking"),
        ("Apple Inc.", "Companies"),
        ("Adam's apple", "Other uses"),
    }
    assert float(nodes["Foods"]["fontsize"]) > float(nodes["Pies"]["fontsize"])
    assert nodes["Companies"]["URL"] == "https://wiki.example/wiki/Category:Companies_by_country"


@pytest.mark.parametrize(
    "title", ["<b>x</b>", 'a" -> "b', "ends in \\", r"\N\n\G", "&lt; &#65; R&D", "\x1b[1m"]
)
def test_graphviz_draws_a_title_as_it_is(title):
    texts = ElementTree.fromstring(graphviz(all_called(title), "svg")).iterfind(".//{*}text")
    assert sorted(text.text for text in texts) == sorted([printable(title)] * 3 + ["1.000"])


def test_the_manual_names_every_field():
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    data = apple().to_dict()
    fields = [*data, *data["site"], *data["headings"][0], *data["other"][0], *csv_rows(apple())[0]]
    assert [field for field in fields if f"`{field}`" not in manual] == []
