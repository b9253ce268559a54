"""Tables as shops, R and data frames give them."""

from decimal import Decimal

import pandas as pd
import polars as pl
import pytest
from graph_views import column, members, weights, write

from subdag_loaders.errors import InputError, UsageError
from subdag_loaders.sources import read_sources
from subdag_loaders.tables.article_lists import read_articles
from subdag_loaders.tables.layout import Layout
from subdag_neo.graphs import organise_graph
from subdag_neo.organising.weights import weights_of

SALES = {
    "SKU": ["007", "008", "009", "010"],
    "Category": ["Toys > Kites", "Toys > Kites", "Pets", None],
    "Revenue": [1.234, 2.0, None, 7.0],
}
WEIGHTS = {"007": 1.234, "008": 2, "010": 7}


def read(folder, files, **layout):
    return read_sources(write(folder, files), layout=Layout(**layout))


def test_blank_levels_beside_an_item_are_not_filled_down(tmp_path):
    graph = read(tmp_path, {"a.csv": "SKU,L1,L2,Sales\n1,Toys,Kites,100\n2,,,50\n3,Pets,Dogs,30\n4,,Misc,7"})
    assert members(graph) == {("1", "Toys > Kites"), ("3", "Pets > Dogs")}
    assert sum(weights(graph).values()) == 187


@pytest.mark.parametrize("parent", ["W-1", "id:16"])
def test_a_named_category_column_is_used_and_a_variation_has_its_parent_s(tmp_path, parent):
    table = f'ID,SKU,Name,Categories,Category ID,Parent\n17,W-1-R,Red,,,{parent}\n16,W-1,Sock,"A > B, C",5,\n'
    graph = read(tmp_path, {"a.csv": table}, category_column="Categories", category_separator=",")
    assert members(graph) == {(item, category) for item in ("W-1", "W-1-R") for category in ("A > B", "C")}


def test_magento(tmp_path):
    files = {"a.csv": "sku,categories,weight,price\nL,Shop/Lines\\/Reels,0.1,5\nK,Shop/Kites,0.4,30\nK,,,\n"}
    with pytest.raises(InputError, match="'weight', 'price' could be the weight"):
        read(tmp_path, files)
    with pytest.raises(InputError, match="path_separator='/'"):
        read(tmp_path, files, weight_column="price")
    graph = read(tmp_path, files, weight_column="", path_separator="/")
    assert (members(graph), weights(graph)) == ({("L", "Shop > Lines/Reels"), ("K", "Shop > Kites")}, {})


def test_shopify_s_variants_are_rows_of_their_product(tmp_path):
    table = "Handle,Title,Product Category,Variant SKU,Variant Price\nk,Kite,Toys,K1,30\nk,,,K2,30\nk,,,,\n"
    graph = read(tmp_path, {"a.csv": table}, weight_column="Variant Price")
    assert (weights(graph), column(graph.articles, "name")) == ({"k": 60}, {"k": "Kite"})
    assert graph.weight_name == "Variant Price"


@pytest.mark.parametrize(("ids", "cell"), [(("10 - ", "11 - "), "11"), (("", ""), "Toys > Lines, Reels")])
def test_google_s_taxonomy(tmp_path, ids, cell):
    files = {
        "taxonomy.txt": "# Version: 2021\n{}Toys\n{}Toys > Lines, Reels\n".format(*ids),
        "feed.tsv": f"id\ttitle\tgoogle_product_category\nL-1\tReel\t{cell}\n",
    }
    assert members(read(tmp_path, files)) == {("Reel", "Toys > Lines, Reels")}


def test_google_s_real_taxonomy(shared):
    graph = read_sources([shared / "taxonomies" / "taxonomy-with-ids.en-US.txt.gz"])
    assert len(graph.articles) + len(graph.categories) == 5595


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(SALES),
        pd.DataFrame(SALES).set_index("SKU").convert_dtypes(),
        pl.DataFrame(SALES),
        pl.DataFrame(SALES).lazy().with_columns(pl.col("Revenue").cast(pl.Decimal(9, 3))),
    ],
    ids=["pandas", "indexed", "polars", "lazy decimals"],
)
def test_frames(frame):
    graph = read_sources([frame])
    assert (weights(graph), len(members(graph))) == (WEIGHTS, 3)
    assert weights_of(frame) == WEIGHTS | {"009": None}
    page = organise_graph(frame)
    assert page == organise_graph(frame, frame) == organise_graph(frame, pd.Series(SALES["SKU"]))
    assert [[item.title for item in heading.articles] for heading in page.headings] == [["008", "007"]]


def test_a_frame_of_edges_is_read_by_its_headers():
    edges = [("Tart", "Pies"), ("Flan", "Pies"), ("Ale", "Drinks"), ("Mead", "Drinks")]
    frame = pd.DataFrame(edges, columns=["child", "parent"])[["parent", "child"]]
    assert organise_graph(frame) == organise_graph(edges)
    with pytest.raises(InputError, match="the data frame: the columns 'a', 'b' are not understood"):
        organise_graph(pl.DataFrame({"a": ["x"], "b": ["y"]}))


def test_parquet_with_a_list_of_categories(tmp_path):
    table = {"SKU": [7, 8], "Categories": [["Pots, pans", "Sale"], []], "Sales": [Decimal("1.234"), None]}
    pl.DataFrame(table).write_parquet(path := tmp_path / "a[1].parquet")
    graph = read_sources([path])
    assert (members(graph), weights(graph)) == ({("7", "Pots, pans"), ("7", "Sale")}, {"7": 1.234})
    assert read_articles(path) == {"7": 1.234, "8": None}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b"[]", "json is not a format for tables"),
        ("a.feather", b"ARROW1\0\0", "feather is not a format for tables"),
        ("a.gmt", b"Set\tnote\tA\tB\n", "Give the annotations as GAF"),
        ("a.csv", b"PK\x03\x04\x14\0", 'in Excel, as "CSV UTF-8"'),
        ("a.parquet", b"sku,category", "it is not Parquet"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, name, content, message):
    for reader in (lambda path: read_sources([path]), read_articles):
        with pytest.raises(InputError, match=message):
            reader(*write(tmp_path, {name: content}))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", '"","baseMean","log2FoldChange"\n"A",120.5,2.1\n"B",80,-1.7\n', {"A": None, "B": None}),
        ("a.tsv", "baseMean\tpadj\nA\t120.5\tNA\nB\t80\t0.1\n", {"A": None, "B": None}),
        ("a.csv", '"","gene"\n"1","A"\n"2","B"\n', {"A": None, "B": None}),
        ("a.csv", "hgnc_symbol,log2FC,padj\nA,1.2,0.01\nB,-1,0.02\n", {"A": None, "B": None}),
        ("a.rnk", "# gene\tscore\nA\t2.1\nB\t-1.7\n", {"A": 2.1, "B": 1.7}),
        ("a.rnk", "A\t2.1\nB\t-1.7\n", {"A": 2.1, "B": 1.7}),
        ("a.txt", "A\t2.1\nB\t-1.7\n", {"A": None, "B": None}),
        ("a.txt", "A,5\nA,-2\nB,1\n", {"A": 3, "B": 1}),
        ("a.txt", "A, 1200\nB, 3400\nC, 12\n", {"A": 1200, "B": 3400, "C": 12}),
        ("a.txt", "A,3\nB,2\nC,1\nGesamtergebnis,6\n", {"A": 3, "B": 2, "C": 1}),
        ("a.txt", "Total,3\nB,9\nC,1\n", {"Total": 3, "B": 9, "C": 1}),
        ("a.txt", "== Toys ==\n* [[A|a]], 1994, of [[C]]\n** ''[[B#x]]''\n", {"A": None, "B": None}),
        (
            "a.txt",
            "https://x.org/wiki/A_%26_B#c\nhttp://x.org/w/index.php?title=C&oldid=1",
            {"A & B": None, "C": None},
        ),
    ],
)
def test_lists_from_other_programs(tmp_path, name, content, expected):
    assert read_articles(*write(tmp_path, {name: content})) == expected


def test_a_list_takes_the_column_settings_and_a_filter(tmp_path):
    table = "Nr;Land;Jahr;Umsatz\nA;DE;2024;1,5\nA;FR;2024;2\nA;DE;2025;4\nB;IT;2024;8\n;;;15,5\n"
    [path], layout = write(tmp_path, {"a.csv": table}), Layout(item_column="nr", weight_column="Umsatz")
    assert read_articles(path, layout) == {"A": 7.5, "B": 8}
    assert read_articles(path, layout, ["Land=DE", "Land=fr", "Jahr=2024"]) == {"A": 3.5}
    assert read_articles(path, layout, {"Jahr": 2025}) == {"A": 4}
    for where, message in [("Land=ES", "holds 'DE', 'FR', 'IT'"), ("Ort=X", "no column 'Ort'.*'Land'")]:
        with pytest.raises(InputError, match=message):
            read_articles(path, layout, [where])
    with pytest.raises(UsageError, match="COLUMN=VALUE"):
        read_articles(path, layout, ["Land"])


def test_a_named_category_column_serves_the_items_and_their_taxonomy(tmp_path):
    files = {
        "a.csv": "id,parent_id,Shelf\n1,,Toys\n2,1,Kites\n",
        "b.csv": "ID,Name,Shelf,Parent\n7,A,Kites,\n8,B,,7",
    }
    assert members(read(tmp_path, files, category_column="Shelf")) == {("7", "2"), ("8", "2")}
