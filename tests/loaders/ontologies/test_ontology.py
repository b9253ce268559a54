import gzip

import pytest
from graph_views import column, edges, members, redirects, write

from subdag_loaders.errors import InputError
from subdag_loaders.ontologies.annotations import read_genes
from subdag_loaders.sources import read_sources
from subdag_loaders.tables.reading import read_tables

OBO = r"""format-version: 1.2

[Term]
id: GO:1
name: process

[Term]
id: GO:2
name: 3'\,5' repair
alt_id: GO:20
def: "Mends \"breaks\"." [PMID:1]
is_a: GO:1 {source="x"} ! process

[Term]
id: GO:3
name: joining
relationship: part_of GO:20 ! repair

[Term]
id: GO:4
name: control of repair
is_a: GO:1
is_a: OTHER:1
relationship: regulates GO:2
relationship: has_part GO:3

[Term]
id: GO:5
name: obsolete mending
is_a: GO:1
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""


def line(gene_id, symbol, term, qualifier="involved_in", synonyms=""):
    cells = [
        "DB",
        gene_id,
        symbol,
        qualifier,
        term,
        "PMID:1",
        "IDA",
        "",
        "P",
        f'"{symbol}" protein',
        synonyms,
    ]
    return "\t".join([*cells, "protein", "taxon:9606", "20240101", "DB", "", ""]) + "\n"


GAF = "!gaf-version: 2.2\n" + "".join(
    [
        line("P1", "ABC1", "GO:3", synonyms="old1|shared|DEF2|P2"),
        line("P1", "ABC1", "GO:3", synonyms="old1|shared|DEF2|P2"),
        line("P1", "ABC1", "GO:4", "NOT|involved_in"),
        line("P2", "DEF2", "GO:20", synonyms="shared"),
        line("P2", "DEF2", "GO:5"),
        line("P3", "nan", "GO:99"),
    ]
)


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\t\t\n", "\n").replace("\n", "\r\n").rstrip(),
        lambda text: text.replace("\n", "\r").replace(" protein", "\u00a0protein"),
    ],
    ids=["clean", "edited on Windows", "saved by Excel on a Mac"],
)
def test_genes_under_terms(tmp_path, saved):
    graph = read_genes(write(tmp_path, {"a.gaf.gz": gzip.compress(saved(GAF).encode()), "a.obo": saved(OBO)}))
    assert edges(graph) == {("GO:2", "GO:1"), ("GO:3", "GO:2"), ("GO:4", "GO:1")}
    assert members(graph) == {("ABC1", "GO:3"), ("DEF2", "GO:2")}
    assert column(graph.categories, "name") == {
        "GO:1": "process",
        "GO:2": "3',5' repair",
        "GO:3": "joining",
        "GO:4": "control of repair",
    }
    assert column(graph.articles, "description")["nan"] == '"nan" protein'
    by_id = {"P1": "ABC1", "P2": "DEF2", "P3": "nan"}
    assert redirects(graph) == by_id | {f"DB:{key}": gene for key, gene in by_id.items()} | {"old1": "ABC1"}
    assert graph.left_out == {
        "NOT annotations": 1,
        "annotations to obsolete terms": 1,
        "annotations to unknown terms": 1,
        "obsolete terms": 1,
        "links to obsolete or unknown terms": 1,
        "relations other than is_a and part_of": 2,
    }


def test_a_table_may_annotate_an_ontology(tmp_path):
    graph = read_tables(write(tmp_path, {"a.obo": OBO, "a.csv": "gene,term\nA,GO:20\nB,joining\nC,GO:5\n"}))
    assert members(graph) == {("A", "GO:2"), ("B", "GO:3")}
    assert graph.left_out["annotations to obsolete terms"] == 1


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.obo": OBO}, "Both an ontology and its annotations"),
        ({"a.gaf": GAF}, "Both an ontology and its annotations"),
        ({"a.obo": OBO.replace("name: joining", "joining"), "a.gaf": GAF}, "a.obo, line 16: .*not valid OBO"),
        ({"a.obo": "<!DOCTYPE html>\n", "a.gaf": GAF}, "a.obo, line 1: .*not valid OBO"),
        ({"a.obo": OBO, "a.gaf": GAF + "DB\tP4\tGHI\n"}, "a.gaf, line 8: .* this has 3"),
        ({"a.obo": OBO, "a.gaf": line("P1", "A", "HP:1")}, "No annotation in"),
    ],
)
def test_a_bad_ontology_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_genes(write(tmp_path, files))


def test_loose_obo_and_replaced_terms_with_goatools_associations(tmp_path):
    loose = OBO.replace("\n\n", "\ndate: 05:20:2021 12:00\n! a remark\n!\nxref: a b [\n\n", 2)
    loose += "[Term]\nid: GO:6\nis_obsolete: true\nreplaced_by: GO:7\n"
    loose += "[Term]\nid: GO:7\nis_obsolete: true\nreplaced_by: GO:20 ! repair\n"
    graph = read_sources(write(tmp_path, {"a.obo": loose, "a.txt": "A\tGO:6;GO:3\nB\tGO:4;GO:99\n"}))
    assert members(graph) == {("A", "GO:2"), ("A", "GO:3"), ("B", "GO:4")}
    assert graph.left_out["annotations to unknown terms"] == 1
