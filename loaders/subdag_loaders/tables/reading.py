"""A graph from tables: a folder with the standard ones, or a taxonomy as a business keeps it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from subdag_loaders.common.advice import setting
from subdag_loaders.common.assembly import assemble, text_column
from subdag_loaders.common.jsonl import read_jsonl
from subdag_loaders.common.limits import check_title
from subdag_loaders.common.report import ReadReport, reporting
from subdag_loaders.common.text_files import plain_name, tidy
from subdag_loaders.errors import InputError
from subdag_loaders.graph import Graph
from subdag_loaders.mediawiki.redirects import follow_redirects
from subdag_loaders.mediawiki.titles import normalise
from subdag_loaders.ontologies.reading import is_ontology, read_ontology
from subdag_loaders.site import Site
from subdag_loaders.tables.category_cells import fill_outline, inherit_categories, row_paths, split_categories
from subdag_loaders.tables.formats import TableSource
from subdag_loaders.tables.grids import Grid, frame_grid
from subdag_loaders.tables.headers import STANDARD
from subdag_loaders.tables.items import Items
from subdag_loaders.tables.layout import Layout
from subdag_loaders.tables.numbers import read_weights
from subdag_loaders.tables.opening import list_files, open_tables
from subdag_loaders.tables.repeats import ItemRows, item_weights, refuse_namesakes
from subdag_loaders.tables.table import Table
from subdag_loaders.tables.taxonomy import TableTaxonomy
from subdag_loaders.tables.totals import remove_totals

Rules = Literal["wiki", "none"] | None

_HIDDEN = {f"{prefix}Hidden{space}categories" for prefix in ("", "Category:") for space in " _"}
_CATEGORY_ROLES = ("category", "id", "parent")
_TEXT_FIELDS = ("text", "description", "wikitext")


def read_tables(
    sources: Sequence[TableSource | str], layout: Layout = Layout(), rules: Rules = None
) -> Graph:
    """Read folders of tables, the tables themselves, or frames. An OBO or SKOS file may be the taxonomy.

    Wiki rules apply if `rules` says so, or else if there is a category "Hidden categories". Only then is the
    graph's `site` set, and are titles spelt as a wiki spells them.
    """
    files = list_files([Path(source) for source in sources if isinstance(source, str | Path)])
    grids = [s if isinstance(s, Grid) else frame_grid(s) for s in sources if not isinstance(s, str | Path)]
    with reporting(layout.skip_bad_rows) as report:
        graph = _read(files, grids, layout, rules, report)
    graph.sources = [file.name for file in files] + [grid.source for grid in grids]
    graph.left_out, graph.notes = +report.left_out, report.notes
    return graph


def _read(files: list[Path], grids: list[Grid], layout: Layout, rules: Rules, report: ReadReport) -> Graph:
    text_files = [file for file in files if plain_name(file).suffix == ".jsonl"]
    ontology_files = list(filter(is_ontology, files))
    tables = open_tables(
        [*(f for f in files if f not in text_files + ontology_files), *grids], layout, report
    )
    report.notes += filter(None, map(_columns_note, tables))
    site = Site() if rules == "wiki" or (rules is None and any(map(_has_hidden_categories, tables))) else None
    if site:
        _respell(tables, site)
    _prepare(tables, layout, is_wiki=site is not None)

    taxonomy, items = TableTaxonomy(layout, has_paths=site is None), Items(report)
    if ontology_files:
        ontology = read_ontology(ontology_files, layout.language)
        taxonomy.add_ontology(ontology)
        report.left_out += ontology.left_out
        report.notes += ontology.notes
    listings, category_weights = _add_categories(tables, taxonomy, items, layout, report)
    weights = {}
    if items.names or any(plain_name(file).stem == "subcategories" for file in files):
        report.left_out["weights of categories"] += len(category_weights)
    else:
        weights = items.add_leaves(taxonomy, category_weights)
    if not taxonomy.names:
        listed = ", ".join([*map(str, files), *(grid.source for grid in grids)])
        columns = "".join(f" {note}" for note in map(_columns_note, tables) if note)
        raise InputError(
            f"There are no categories with items in {listed}.{columns} Add a table that has some, or name "
            f"the columns with {setting('item_column')} and {setting('category_column')}."
        )
    texts = _read_texts(text_files, items, site)
    redirects = _read_redirects([table for table in tables if "redirect" in table], items, report)
    if weighed := [table for table in tables if "item" in table and not table.has_categories]:
        if weights or any("weight" in listing.table for listing in listings):
            report.notes.append(
                f"The weights are those of {weighed[0].name}, not those beside the categories."
            )
        items.check_weighed(weighed, redirects)
        for table in weighed:
            # A wiki's views cover pages that are not loaded. A business's total must not shrink.
            items.add_weighed(table, redirects, keep_unknown=site is None)
        weights = item_weights([ItemRows(t, t["item"], [""] * len(t)) for t in weighed], layout, report)
    elif listings := [listing for listing in listings if "weight" in listing.table]:
        refuse_namesakes(listings, layout)
        weights = item_weights(listings, layout, report)
        if lacking := [t.name for t in tables if "item" in t and "weight" not in t]:
            report.notes.append(f"No weights were read from {', '.join(lacking)}.")

    if not weights and any(table.unread() for table in tables) and layout.weight_column is None:
        report.notes.append(
            f"No weights were read. If a column has them, name it with {setting('weight_column')}."
        )
    if not site and (alike := taxonomy.look_alikes()):
        examples = "; ".join(" and ".join(map(repr, titles)) for titles in alike[:3])
        report.notes.append(
            f"Names of categories that look alike, and stay apart: {len(alike):,} ({examples})."
        )
    graph = assemble(
        items.names,
        taxonomy.names,
        taxonomy.edges,
        (items.members, items.categories),
        redirects,
        views=weights,
        description=items.descriptions | texts["description"],
        text=texts["text"],
        wikitext=texts["wikitext"],
    )
    graph.site = site
    if weights and not site:
        graph.weight_name = next(
            table.header_of("weight") for table in weighed or tables if "weight" in table
        )
    return graph


def _prepare(tables: list[Table], layout: Layout, is_wiki: bool) -> None:
    """Leave rows that each give one item, one category and a weight that is no total."""
    for table in tables:
        fill_outline(table)
        read_weights(table, layout.decimal)
    inherit_categories(tables)
    placed = None if is_wiki or not any("weight" in table for table in tables) else _placed_items(tables)
    for table in tables:
        remove_totals(
            table, None if is_wiki else layout.path_mark, placed if placed or table.has_categories else None
        )
        split_categories(table, layout)


def _placed_items(tables: list[Table]) -> set[str]:
    """The ids and names of the items that some row puts in a category."""
    return {
        name
        for table in tables
        if "item" in table and table.has_categories
        for *names, path in zip(table["item"], table.get("item_name"), row_paths(table, None), strict=True)
        if path
        for name in names
        if name
    }


def _has_hidden_categories(table: Table) -> bool:
    return any(not _HIDDEN.isdisjoint(table[role]) for role in _CATEGORY_ROLES if role in table)


def _respell(tables: list[Table], site: Site) -> None:
    article = cache(lambda title: normalise(title, site))
    category = cache(lambda title: article(title.removeprefix(f"{site.category_namespace}:")))
    for table in tables:
        for role in table.columns.roles.keys() & {"item", "redirect", "target", *_CATEGORY_ROLES}:
            table[role][:] = map(category if role in _CATEGORY_ROLES else article, table[role])


def _reading_order(table: Table) -> tuple[bool, bool]:
    """Categories are defined before anything refers to them."""
    return "item" in table, "parent" not in table


def _add_categories(
    tables: list[Table], taxonomy: TableTaxonomy, items: Items, layout: Layout, report: ReadReport
) -> tuple[list[ItemRows], dict[str, float]]:
    """Build the taxonomy, and put the items in it. Returns their rows, and the weights of the other rows."""
    of_items, of_categories = [], []
    for table in sorted(tables, key=_reading_order):
        if not table.has_categories:
            continue
        categories = taxonomy.add(table)
        if "item" in table:
            items.add(table, categories)
            of_items.append(ItemRows(table, table["item"], categories))
            continue
        for row, (category, weight) in enumerate(zip(categories, table.weights, strict=True)):
            if weight is not None and not category:
                table.reject(row, "this weight has no category. Add one, or remove the row.")
        of_categories.append(ItemRows(table, categories, [""] * len(table)))
    return of_items, item_weights(of_categories, layout, report)


def _read_texts(files: list[Path], items: Items, site: Site | None) -> dict[str, dict[str, str]]:
    """Each field's text by title. An article that only has a text is kept, with no category."""
    texts: dict[str, dict[str, str]] = {name: {} for name in _TEXT_FIELDS}
    for file in files:
        for line, record in read_jsonl(file):
            title = record.get("title")
            title = str(title) if type(title) is int else title
            if not isinstance(title, str) or not title.strip():
                raise InputError(f'{file}, line {line}: there is no "title". Add it, as text.')
            if title not in items.names:
                title = normalise(title, site) if site else tidy(title).strip()
                check_title(title, f"{file}, line {line}")
                items.names.setdefault(title, "")
            for name, values in texts.items():
                if isinstance(value := record.get(name), str):
                    values.setdefault(title, value)
                elif value is not None:
                    raise InputError(f'{file}, line {line}: "{name}" is not text. Put it in double quotes.')
    return texts


def _read_redirects(tables: list[Table], items: Items, report: ReadReport) -> dict[str, str]:
    """Where each redirect ends. An article keeps its title against a redirect of the same name."""
    if not tables:
        return {}
    rows = (row for table in tables for row in zip(table["redirect"], table["target"], strict=True))
    targets = {alias: target for alias, target in rows if alias and alias not in items.names}
    articles = list(items.names)
    found = follow_redirects(
        text_column(targets), text_column(targets.values()), text_column(articles), report.left_out
    )
    return {alias: articles[row] for alias, row in found.rows()}


def _columns_note(table: Table) -> str | None:
    """Says how the headers were understood, unless they are the standard ones."""
    read = {role: table.header_of(role) for role in table.columns.roles}
    if {role: header.casefold() for role, header in read.items()} in STANDARD.values() and not table.unread():
        return None
    parts = [f"{role.replace('_', ' ')} {header!r}" for role, header in read.items()]
    if table.columns.levels:
        parts.append(
            "levels " + " > ".join(repr(table.header[position]) for position in table.columns.levels)
        )
    unread = f" Not read: {', '.join(map(repr, table.unread()))}." if table.unread() else ""
    return f"Columns of {table.name}: {', '.join(parts)}.{unread}"
