"""Genes under the terms of an ontology, from GAF files or goatools' associations."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from subdag_loaders.common.assembly import assemble
from subdag_loaders.common.blocks import read_head
from subdag_loaders.common.limits import check_title
from subdag_loaders.common.report import BadRow, ReadReport, reporting
from subdag_loaders.common.text_files import plain_name, read_text, tidy
from subdag_loaders.errors import InputError
from subdag_loaders.graph import Graph
from subdag_loaders.ontologies.reading import is_ontology, read_ontology

_GAF_WIDTHS = range(15, 18)  # 17 since version 2, but editors drop the two last where they are empty
_ASSOCIATION = re.compile(r'"?([^\s,;"]+)"?[\t ]+"?((?:[A-Za-z]+:\d+[;, ]*)+)"?')  # a gene, and its terms


class Annotation(NamedTuple):
    symbol: str
    term: str
    negated: bool = False
    database: str = ""
    gene_id: str = ""
    name: str = ""
    synonyms: str = ""  # divided by bars


def holds_annotations(path: Path) -> bool:
    suffix = plain_name(path).suffix
    if suffix == ".gaf" or not path.is_file():
        return suffix == ".gaf"
    lines = [line.strip() for line in read_head(path).decode(errors="replace").splitlines()]
    first = next((line for line in lines if line and not line.startswith(("!", "#"))), "")
    return bool(_ASSOCIATION.fullmatch(first)) or (bool(lines) and lines[0].startswith("!gaf-version"))


def read_genes(paths: Sequence[Path], skip_bad_rows: bool = False) -> Graph:
    """Terms are the categories, and genes the articles, titled by their symbols.

    A gene's id, and each synonym that no other gene has, redirects to it.
    """
    ontology_files = list(filter(is_ontology, paths))
    gene_files = [path for path in paths if path not in ontology_files]
    if not ontology_files or not gene_files:
        raise InputError(
            "Both an ontology and its annotations are needed, such as go-basic.obo and HUMAN-uniprot.gaf.gz."
        )
    if other := next((path for path in gene_files if not holds_annotations(path)), None):
        raise InputError(
            f"{other} holds no annotations. Load them without it, and use it as a list of genes."
        )
    ontology = read_ontology(ontology_files)
    genes: dict[str, str] = {}
    members, terms = [], []
    identities = set()
    with reporting(skip_bad_rows) as report:
        for gene in (annotation for path in gene_files for annotation in _annotations(path, report)):
            genes[gene.symbol] = genes.get(gene.symbol) or gene.name
            identities.add((gene.symbol, gene.database, gene.gene_id, gene.synonyms))
            term = ontology.main_ids.get(gene.term, gene.term)
            if gene.negated:
                report.left_out["NOT annotations"] += 1
            elif term in ontology.names:
                members.append(gene.symbol)
                terms.append(term)
            else:
                report.left_out[
                    f"annotations to {'obsolete' if term in ontology.obsolete else 'unknown'} terms"
                ] += 1
        if not members:
            listed = ", ".join(map(str, gene_files))
            raise InputError(
                f"No annotation in {listed} names a term of {ontology_files[0]}. Check that they match."
            )
    graph = assemble(
        dict.fromkeys(genes, ""),
        ontology.names,
        ontology.edges,
        (members, terms),
        {alias: symbol for alias, symbol in _aliases(identities).items() if alias not in genes},
        description={symbol: name for symbol, name in genes.items() if name},
    )
    graph.sources = [path.name for path in paths]
    graph.left_out, graph.notes = ontology.left_out + report.left_out, report.notes
    return graph


def _annotations(path: Path, report: ReadReport) -> Iterator[Annotation]:
    for number, line in enumerate(tidy(read_text(path)).split("\n"), 1):
        if line.startswith(("!", "#")) or not line.strip():
            continue
        cells = line.split("\t")
        if len(cells) >= _GAF_WIDTHS.start and not "".join(cells[_GAF_WIDTHS.stop - 1 :]).strip():
            database, gene_id, symbol, qualifier, term = map(str.strip, cells[:5])
            if symbol := symbol or gene_id:
                check_title(symbol, f"{path}, line {number}")
                negated = "NOT" in qualifier.upper().split("|")
                yield Annotation(symbol, term, negated, database, gene_id, cells[9].strip(), cells[10])
                continue
            problem = "the gene has no id and no symbol. Add one."
        elif association := _ASSOCIATION.fullmatch(line.strip()):
            yield from (Annotation(association[1], term) for term in re.findall(r"[^;, ]+", association[2]))
            continue
        else:
            problem = (
                f"a line of GAF has 17 fields divided by tabs, and this has {len(cells)}. Nor is it a gene "
                "with its terms. Check that the file is whole."
            )
        report.bad_rows.append(BadRow(str(path), "line", number, problem))


def _aliases(identities: set[tuple[str, str, str, str]]) -> dict[str, str]:
    """The symbol for each id or synonym that only one gene has. An id outranks a synonym."""
    by_synonym, by_id = defaultdict(set), defaultdict(set)
    for symbol, database, gene_id, synonyms in identities:
        for synonym in synonyms.split("|"):
            by_synonym[synonym.strip()].add(symbol)
        if gene_id:
            by_id[gene_id].add(symbol)
            by_id[gene_id if gene_id.startswith(f"{database}:") else f"{database}:{gene_id}"].add(symbol)
    return {
        alias: min(symbols) for alias, symbols in (by_synonym | by_id).items() if alias and len(symbols) == 1
    }
