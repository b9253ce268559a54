import gzip
import subprocess
import sys

import pytest
from graph_views import write

from subdag_loaders.errors import InputError
from subdag_loaders.tables.article_lists import read_articles
from subdag_loaders.tables.layout import Layout


def read(folder, name, content):
    return read_articles(*write(folder, {name: content}))


@pytest.mark.parametrize(
    "titles",
    [
        ["Paris, Texas", "Washington, D.C.", "Apple"],
        ["Springfield", "Springfield, Ohio", "Springfield, Oregon"],
        ["Paris, Maine", "Paris, Ontario, Canada"],
        ["Election, 2008", "July 4, 1776"],
        ["Warhammer 40,000", "Warhammer"],
        ["Page, Arizona", "Paris, Texas"],
        ["Gene", "Title", "Product"],
        ["apple", "pear", "paper"],
        ["007", "NaN", "1994", "#1 Crush", "=1+1"],
        ['"Heroes"', "Low", "Steins;Gate"],
        ['"Weird Al" Yankovic', 'Single 12"'],
        ["20,000", "1,4-Dioxane"],
    ],
    ids=lambda titles: titles[0],
)
def test_each_line_of_a_plain_list_is_a_title(tmp_path, titles):
    content = "\ufeff" + " \r\n\r\n".join(titles)
    assert list(read(tmp_path, "list.txt", content).items()) == [(title, None) for title in titles]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Title\n"Paris, Texas"\n007\n'),
        ("a.csv", "Title\nParis, Texas\n007\n"),
        ("a.csv", 'My list\n\ntitle\n"Paris, Texas"\n007\n'),
        ("a.csv", '"Paris, Texas"\n"007"\n'),
        ("a.csv", '"Paris, Texas",,\n007,,\n'),
        ("a.txt", "gene\nParis, Texas\n007\nParis, Texas\n"),
        ("a.txt", 'Symbol,log2FC\n"Paris, Texas",-1\n007,2\n'),
        ("a.xlsx", {"A": [["Paris, Texas"], ["007"]]}),
    ],
)
def test_a_column_of_titles(tmp_path, name, content):
    assert read(tmp_path, name, content) == {"Paris, Texas": None, "007": None}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'title,weight\n"Paris, Texas",1200.5\nGene,3\n'),
        ("a.csv", '"Paris, Texas",1200.5\nGene,3\n'),
        ("a.txt", 'Gene, 3\n"Paris, Texas", 1200.5\n'),
        ("a.txt", "Paris, Texas\t1200.5\nGene\t1\nGene\t2\n"),
        ("a.csv", "sep=;\nParis, Texas;1.200,5\nGene;3\n"),
        (
            "a.csv",
            "\ufeffMy list;;\r\nViews;Note;ARTICLE\r\n1200,5;x;Paris, Texas\r\n3;;Gene\r\n1203,5;;Total\r\n",
        ),
        ("a.tsv.gz", gzip.compress(b"title\tcount\nParis, Texas\t1200.5\nGene\t3\n", mtime=0)),
        ("a.xlsx", {"A": [["Title", "Revenue"], ["Paris, Texas", 1200.5], ["Gene", 3]]}),
        ("a.xlsx", {"A": [["Paris, Texas", 1200.5], ["Gene", 3]]}),
    ],
)
def test_titles_with_weights(tmp_path, name, content):
    assert read(tmp_path, name, content) == {"Paris, Texas": 1200.5, "Gene": 3}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title,sales\nApple,1\nPear,-2\n", "line 3: 'Pear' comes to -2, which is negative"),
        ("Apple,1\nPear,many\n", "line 2: the weight 'many' is not a number"),
        ("Apple\t1.234\n", "line 1: .* write it as 1.2340 or 1234"),
        ("Apple,1\nParis, Texas,2\n", "line 2: this row has 3 fields"),
        ("title,weight\n,1\n", "line 2: this weight has no title"),
        ("thing,weight\nA,1\n", "line 1: no column is headed 'title'"),
        ("Apple,n/a\nPear,2\nPlum,3\n", "line 1: the weight 'n/a' is not a number"),
        ("Nr,Menge,Umsatz\nA,1,5\nB,2,3\n", "line 1: no column .* one of 'Nr', 'Menge', 'Umsatz', or"),
        ('"","x"\n"1","TP53"\n"2","BRCA1"\n', "line 1: no column .* one of 'x', or"),
        (",0\n0,TP53\n1,BRCA1\n", "line 1: no column .* one of '0', or"),
        ("title,views,revenue\nA,1,2\n", "could be the weight"),
        ("\n\n", "no titles"),
    ],
)
def test_a_bad_list_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "list.txt", content)


@pytest.mark.parametrize(("content", "column"), [('"","x"\n"1","TP53"\n', "x"), (",0\n0,TP53\n", "0")])
def test_the_column_that_the_message_offers_is_read(tmp_path, content, column):
    assert read_articles(*write(tmp_path, {"a.csv": content}), Layout(item_column=column)) == {"TP53": None}


def test_a_name_that_ends_in_a_digit_does_not_swallow_its_weight(tmp_path):
    assert read(tmp_path, "a.txt", "TP53,120\n007,340\n") == {"TP53": 120, "007": 340}


def test_a_missing_list_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        read_articles(tmp_path / "absent.txt")


def test_standard_input_is_read_without_heavy_imports():
    code = (
        "import sys; from subdag_loaders.tables.article_lists import read_articles;"
        "print(ascii(read_articles('-')), 'polars' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", code], input="Zürich\t2\n".encode(), capture_output=True)
    assert run.stdout.strip() == rb"{'Z\xfcrich': 2.0} False"
