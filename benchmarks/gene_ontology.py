"""Write the Gene Ontology and its human annotations as OBO and GAF, from Bioconductor's SQLite files.

    apt-get download r-bioc-go.db r-bioc-org.hs.eg.db
    for package in r-bioc-*.deb; do dpkg-deb -x "$package" unpacked; done
    python benchmarks/gene_ontology.py unpacked OUT

OUT gets go-basic.obo, goa_human.gaf.gz and genes.txt, the genes of three KEGG pathways. Bioconductor keeps no
NOT annotations, and none to obsolete terms.
"""

import argparse
import gzip
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# Namespace, aspect and default qualifier.
BRANCHES = {
    "bp": ("biological_process", "P", "involved_in"),
    "mf": ("molecular_function", "F", "enables"),
    "cc": ("cellular_component", "C", "located_in"),
}
PATHWAYS = {"00010": "glycolysis", "03030": "DNA replication", "04610": "complement and coagulation"}
ESCAPES = str.maketrans({character: f"\\{character}" for character in '\\"!{}'} | {"\n": " "})


def obo_lines(go: sqlite3.Connection) -> Iterator[str]:
    clauses = defaultdict(list)
    for term, synonym, is_id in go.execute("SELECT _id, synonym, like_go_id FROM go_synonym"):
        clauses[term].append(
            f"alt_id: {synonym}" if is_id else f'synonym: "{synonym.translate(ESCAPES)}" RELATED []'
        )
    for branch in BRANCHES:
        for term, parent, relation in go.execute(
            f"SELECT link._id, go_id, relationship_type FROM go_{branch}_parents link "
            "JOIN go_term parent ON parent._id = _parent_id WHERE go_id != 'all'"
        ):
            tag = "is_a:" if relation == "isa" else f"relationship: {relation.replace(' ', '_')}"
            clauses[term].append(f"{tag} {parent}")
    clauses[None] = ["is_obsolete: true"]
    yield "format-version: 1.2\nontology: go"
    for term, go_id, name, branch, definition in go.execute(
        "SELECT _id, go_id, term, ontology, definition FROM go_term WHERE go_id != 'all' "
        "UNION ALL SELECT NULL, go_id, term, ontology, definition FROM go_obsolete ORDER BY go_id"
    ):
        yield f"\n[Term]\nid: {go_id}\nname: {name.translate(ESCAPES)}"
        yield f"namespace: {BRANCHES[branch.lower()][0]}"
        yield f'def: "{(definition or "").translate(ESCAPES)}" []'
        yield from clauses[term]


def gaf_lines(human: sqlite3.Connection) -> Iterator[str]:
    synonyms = dict(human.execute("SELECT _id, group_concat(alias_symbol, '|') FROM alias GROUP BY _id"))
    yield "!gaf-version: 2.2"
    for branch, (_, aspect, qualifier) in BRANCHES.items():
        for gene, gene_id, symbol, name, term, evidence in human.execute(
            f"SELECT _id, gene_id, symbol, gene_name, go_id, evidence FROM go_{branch} "
            "JOIN genes USING (_id) JOIN gene_info USING (_id)"
        ):
            yield (
                f"NCBIGene\t{gene_id}\t{symbol}\t{qualifier}\t{term}\tGO_REF:0000000\t{evidence}\t\t{aspect}\t"
                f"{name}\t{synonyms.get(gene, '')}\tgene\ttaxon:9606\t20220912\tNCBI\t\t"
            )


def pathway_genes(human: sqlite3.Connection) -> list[str]:
    query = "SELECT symbol FROM kegg JOIN gene_info USING (_id) WHERE path_id = ?"
    return sorted({symbol for pathway in PATHWAYS for (symbol,) in human.execute(query, [pathway])})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("unpacked", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    go, human = (
        sqlite3.connect(next(arguments.unpacked.rglob(f"{name}.sqlite"))) for name in ("GO", "org.Hs.eg")
    )
    arguments.out.mkdir(parents=True, exist_ok=True)
    files = {
        "go-basic.obo": obo_lines(go),
        "goa_human.gaf.gz": gaf_lines(human),
        "genes.txt": pathway_genes(human),
    }
    for name, lines in files.items():
        data = "".join(f"{line}\n" for line in lines).encode()
        (arguments.out / name).write_bytes(gzip.compress(data, 6, mtime=0) if name.endswith(".gz") else data)


if __name__ == "__main__":
    main()
