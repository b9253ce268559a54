import bz2
import csv
import gzip
import io
import lzma
import tempfile
from pathlib import Path

import pytest
from graph_views import column, edges, members, redirects, weights, write
from hypothesis import given, settings
from hypothesis import strategies as st

from subdag_loaders.common import limits
from subdag_loaders.common.jsonl import read_jsonl
from subdag_loaders.errors import InputError, LimitError
from subdag_loaders.tables.layout import Layout
from subdag_loaders.tables.reading import read_tables

CLEAN = 'article,category,views\nCafé,"Food, drink",1200.5\n"12"" pizza",Food,3\n'


def read(folder, files, **options):
    write(folder, files)
    return read_tables([folder], **options)


def read_weights(folder, *cells, **layout):
    rows = "".join(f"Item {number};Things;{cell}\n" for number, cell in enumerate(cells))
    graph = read(folder, {"memberships.csv": f"article;category;views\n{rows}"}, layout=Layout(**layout))
    return graph.articles["views"].to_list()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("memberships.csv", CLEAN),
        ("Memberships.CSV.gz", gzip.compress(CLEAN.encode(), mtime=0)),
        ("memberships.csv.bz2", bz2.compress(CLEAN.encode())),
        ("memberships.csv.xz", lzma.compress(CLEAN.encode())),
        ("memberships.csv", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("memberships.csv", CLEAN.replace("\n", "\r")),
        ("memberships.csv", CLEAN.replace("\n", "\n\n,,\n")),
        ("memberships.csv", CLEAN.replace("\n", ",\n")),
        ("memberships.csv", CLEAN.replace("é", "e\u0301").replace(" pizza", "\u00a0pizza")),
        ("memberships.csv", CLEAN.replace("\n", ",\n").replace("views,", "views")),
        ("memberships.csv", "sep=,\n" + CLEAN),
        ("memberships.csv", "Sales by category,,\nCategory\n\n" + CLEAN),
        ("memberships.csv", CLEAN + "article,category,views\n"),
        ("memberships.csv", CLEAN + "Total,,1203.5\n"),
        ("memberships.csv", 'Article;Category;Views\nCafé;Food, drink;1.200,50\n"12"" pizza";Food;3\n'),
        (
            "memberships.csv",
            'VIEWS, id, Category, ARTICLE\n1200.5, 1, "Food, drink", Café \n3, 2, Food, 12" pizza',
        ),
        ("memberships.tsv", 'article\tcategory\tviews\nCafé\tFood, drink\t1200.5\n12" pizza\tFood\t3\n'),
        (
            "memberships.txt",
            'article\tcategory\tviews\nCafé\t"Food, drink"\t"1,200.5"\n"12"" pizza"\tFood\t3\n',
        ),
        (
            "memberships.xlsx",
            {
                "A": [
                    ["Report"],
                    [],
                    ["Article", "Category", "Views"],
                    ["Café", "Food, drink", 1200.5],
                    ['12" pizza', "Food", 3],
                ]
            },
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_table_as_people_save_it_gives_the_graph_of_the_clean_one(tmp_path, name, content):
    graph = read(tmp_path, {name: content})
    assert members(graph) == {("Café", "Food, drink"), ('12" pizza', "Food")}
    assert weights(graph) == {"Café": 1200.5, '12" pizza': 3}


def test_a_folder_with_every_table(tmp_path):
    graph = read(
        tmp_path,
        {
            "subcategories.tsv": "child\tparent\nKites\tToys\nKites\tBirds\nKites\tToys\n",
            "memberships.csv": "article,category\nBox kite,Kites\nBox kite,Lost toys\nBox kite,Kites\n",
            "views.csv": "article,views\nBox kite,5\nBoxkite,2\n",
            "redirects.csv": "redirect,target\nBox-kite,Boxkite\nBoxkite,Box kite\nA,B\nB,A\n",
            "texts.jsonl": '{"title": "Box kite", "text": "It flies.", "description": "A kite"}\n'
            '\n{"title": 1994, "text": "A year.", "wikitext": "* [[A]]"}\n',
            "years.csv": "not a table of ours",
        },
    )
    assert edges(graph) == {("Kites", "Toys"), ("Kites", "Birds")}
    assert members(graph) == {("Box kite", "Kites"), ("Box kite", "Lost toys")}
    assert (len(graph.subcategories), len(graph.memberships)) == (2, 2)
    assert weights(graph) == {"Box kite": 7}
    assert redirects(graph) == {"Boxkite": "Box kite", "Box-kite": "Box kite"}
    assert column(graph.articles, "text") == {"Box kite": "It flies.", "1994": "A year."}
    assert column(graph.articles, "description") == {"Box kite": "A kite"}
    assert column(graph.articles, "wikitext") == {"1994": "* [[A]]"}
    assert graph.left_out == {"redirects that lead into a loop": 2}
    assert "years.csv" not in graph.sources


def test_own_names_stay_as_they_are(tmp_path):
    names = ["007", "NaN", "null", "1994", "TRUE", "=1+1", "iPod", "a_b", "C#", "#1", "50%25", "Price > 100"]
    rows = "".join(f"{name},{name}\n" for name in names)
    graph = read(
        tmp_path, {"memberships.csv": f"article,category\n{rows}", "subcategories.csv": "child,parent"}
    )
    assert members(graph) == {(name, name) for name in names}
    assert graph.site is None


@pytest.mark.parametrize(
    ("parent", "rules", "is_wiki"),
    [
        ("Hidden categories", None, True),
        ("Category:Hidden_categories", None, True),
        ("Hidden categories", "none", False),
        ("Toys", "wiki", True),
        ("Toys", None, False),
    ],
)
def test_wiki_rules(tmp_path, parent, rules, is_wiki):
    files = {
        "subcategories.csv": f"child,parent\nStubs,{parent}\n",
        "memberships.csv": "article,category\nbox_kite,Category:Kites\n",
        "views.csv": "article,views\nbox_kite,3\nMain Page,9\n",
    }
    graph = read(tmp_path, files, rules=rules)
    assert (graph.site is not None) == is_wiki
    assert members(graph) == {("Box kite", "Kites") if is_wiki else ("box_kite", "Category:Kites")}
    assert weights(graph) == ({"Box kite": 3} if is_wiki else {"box_kite": 3, "Main Page": 9})


@pytest.mark.parametrize(
    "titles", [['"Heroes"', "Low"], ['"Weird Al" Yankovic', '"A, B"'], ['"Open', "Between", 'Single 12"']]
)
def test_quotes_in_plain_tsv_belong_to_the_titles(tmp_path, titles):
    rows = "".join(f"{title}\tMusic\n" for title in titles)
    graph = read(tmp_path, {"memberships.tsv": f"article\tcategory\n{rows}"})
    assert members(graph) == {(title, "Music") for title in titles}


NAMES = st.text("ab7 \",;\t|é\\'", min_size=1, max_size=6).map(str.strip).filter(bool)


@settings(max_examples=150, deadline=None)
@given(st.sets(st.tuples(NAMES, NAMES), min_size=1, max_size=4), st.sampled_from(",;\t"), st.booleans())
def test_what_a_csv_writer_wrote_comes_back(rows, separator, quote_all):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([("article", "category"), *rows])
    with tempfile.TemporaryDirectory() as folder:
        assert members(read(Path(folder), {"memberships.csv": text.getvalue()})) == rows


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "12.5"], [1.234, 12.5]),
        (["1.234", "12,5"], [1234, 12.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234", "0.125"], [1.234, 0.125]),
        (["1 234,50 €", "€ 3"], [1234.5, 3]),
        (["$1,234.50", "1'000", "12,34,567"], [1234.5, 1000, 1234567]),
        ([" $-   ", " $3.50 ", "-"], [0, 3.5, 0]),
        (["1e3", "+2", ".5", "0", ""], [1000, 2, 0.5, 0, None]),
    ],
)
def test_spellings_of_weights(tmp_path, cells, expected):
    assert read_weights(tmp_path, *cells) == expected


def test_the_decimal_option_settles_an_ambiguous_number(tmp_path):
    assert read_weights(tmp_path, "1.234", decimal="point") == [1.234]
    assert read_weights(tmp_path, "1.234", decimal="comma") == [1234]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["5", "1.234"], "may be 1.234 or 1234. Give decimal="),
        (["5", "12,345"], "may be 12.345 or 12345"),
        (["1,5", "2.5"], "does not have the decimal comma of '1,5'"),
        (["$5", "€5"], "another unit"),
        (["5", "-1"], "is negative"),
        (["5", "($1.50)"], "is negative"),
        (["5", "1e999"], "too large"),
        *((["5", cell], "is not a number") for cell in ("NaN", "inf", "n/a", "1_000", "1.2.3", "12 5", "€")),
    ],
)
def test_bad_weights_are_refused_with_their_line(tmp_path, cells, message):
    with pytest.raises(InputError, match=rf"memberships\.csv, line 3: .*{message}"):
        read_weights(tmp_path, *cells)


@pytest.mark.parametrize(
    ("rows", "weight", "note"),
    [
        ("Kite,Toys,2\nKite,Toys,2\n", 4, "added up"),
        ("Kite,Toys,2\nKite,Gifts,3\n", 5, "added up"),
        ("Kite,Toys,2\nKite,Gifts,2\n", 2, "counts once"),
    ],
)
def test_rows_that_repeat_an_item(tmp_path, rows, weight, note):
    graph = read(tmp_path, {"memberships.csv": f"article,category,views\n{rows}"})
    assert weights(graph) == {"Kite": weight}
    assert note in graph.notes[-1]


def test_an_item_called_total_stays(tmp_path):
    graph = read(tmp_path, {"memberships.csv": "article,category,views\nShell,Oil,2\nTotal,Oil,2\n"})
    assert weights(graph) == {"Shell": 2, "Total": 2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("article,category\nA,B\nParis, Texas,Cities\n", "line 3: this row has 3 fields, not 2"),
        ("article,category,note\nA,B,\nParis, Texas,Cities,\n", "line 3: this row has 4 fields, not 3"),
        ("article,category,note\nParis, Texas,Cities,\nA,B,\n", "line 3: this row has 3 fields, not 4"),
        ("article,category,\nA,B\nParis, Texas,Cities\n", "line 3: this row has 3 fields, not 2"),
        ("article,category,views\n\nA,B,1,5\n", "line 3: this row has 4 fields, not 3"),
        ('article,category,note\nA,B,"two\nlines"\nC,D\n', "line 4: this row has 2 fields, not 3"),
        ('article,category\nA,B\n"Open,C\nD,E\n', "line 3: a double quote is out of place"),
        ('article,category\n"Open,C\nSingle 12",E\n', "line 2: a double quote is out of place"),
        ("article,category\n,B\n", "line 2: 'article' is blank"),
        ("article,category,Category\nA,B,C\n", "line 1: each of the columns 'category', 'Category'"),
        ("article,colour\nA,B\n", "line 1: the columns 'article', 'colour' are not understood"),
        ("Nr;Gruppe\n1;A\n", "no line near the top reads as a header. The first has 'Nr', 'Gruppe'"),
        ("Product,Aisle,Sales\nKite,Toys,5\n", "no categories .* Not read: 'Aisle'.* category_column"),
        ("Goods,Category,Sales\nKite,Toys,5\n", "no categories .* Not read: 'Goods'.* item_column"),
        ("", "no line near the top reads as a header"),
        ("article,category\n", "no categories"),
        ("article,category\nA,B\nCafé,C\n".encode("cp1252"), 'line 3: the text is not UTF-8.*"CSV UTF-8"'),
        ("article,category\n".encode("utf-16"), "line 1: the text is not UTF-8"),
        ("article,category\n".encode("utf-16-le"), "line 1: the text is not UTF-8"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged or cut short"),
    ],
)
def test_a_table_that_cannot_be_read_rightly_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(tmp_path, {"memberships.csv": content})
    assert "memberships.csv" in str(error.value)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"products.csv": CLEAN}, "no table called subcategories or memberships"),
        ({"memberships.csv": CLEAN, "memberships.tsv": CLEAN}, "has both"),
        ({"memberships.csv": CLEAN, "views.csv": "article,views\n17,1\n"}, "no other table has '17'"),
        ({"memberships.csv": CLEAN, "texts.jsonl": '{"text": "A"}'}, 'line 1: there is no "title"'),
        ({"memberships.csv": CLEAN, "texts.jsonl": '{"title": "A", "text": []}'}, '"text" is not text'),
        ({"memberships.csv": CLEAN, "texts.jsonl": r'{"title": "A", "text": "\ud83d"}'}, "line 1: .*half of"),
    ],
)
def test_a_bad_folder_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, files)


@pytest.mark.parametrize(
    ("limit", "value", "row", "message"),
    [
        ("TITLE_BYTES", 4000, "é" * 2001 + ",B", "line 2: the name that starts"),
        ("TITLE_BYTES", 4000, "A," + "step>" * 700, "line 2: the name that starts"),
        ("LINE_BYTES", 2**20, "A" * 2**24, "line 2: the line is longer"),
        ("TABLE_BYTES", 2**20, "A,B\n" * 2**19, "holds more than"),
    ],
    ids=["title", "path", "line", "table"],
)
def test_limits(tmp_path, monkeypatch, limit, value, row, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(LimitError, match=message):
        read(tmp_path, {"memberships.csv.gz": gzip.compress(f"article,category\n{row}".encode(), 1)})


def test_json_lines_are_numbered_as_in_the_file(tmp_path):
    [path] = write(tmp_path, {"pages.jsonl": '\ufeff{"a": "x\u2028y"}\r\n\r\n{"a": 2}'})
    assert list(read_jsonl(path)) == [(1, {"a": "x\u2028y"}), (3, {"a": 2})]


@pytest.mark.parametrize("line", [b"{", b"[1]", b'{"a": "\xe9"}', b"[" * 100_000], ids=range(4))
def test_a_bad_json_line_is_named(tmp_path, line):
    [path] = write(tmp_path, {"pages.jsonl": b"{}\n" + line})
    with pytest.raises(InputError, match=r"pages\.jsonl, line 2: "):
        list(read_jsonl(path))


@pytest.mark.parametrize(
    ("name", "is_wiki"),
    [("simplewiki-2012", True), ("enwiki-2008-inex", False), ("simplewiki-2026-slice", True)],
)
def test_real_folders_read_as_their_lines_split_at_tabs(shared, name, is_wiki):
    def pairs(table):
        with gzip.open(shared / name / f"{table}.tsv.gz", "rt", encoding="utf-8") as lines:
            return {tuple(line.rstrip("\n").split("\t")) for line in list(lines)[1:]}

    graph = read_tables([shared / name])
    assert edges(graph) == pairs("subcategories")
    assert members(graph) == pairs("memberships")
    assert (graph.site is not None) == is_wiki
