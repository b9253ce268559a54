"""The articles of one page and their weights, from a user's list or from some rows of a table."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from subdag_loaders.common.advice import setting
from subdag_loaders.common.report import reporting
from subdag_loaders.common.text_files import plain_name
from subdag_loaders.errors import InputError, UsageError
from subdag_loaders.tables.category_cells import row_paths
from subdag_loaders.tables.formats import Cells, open_cells
from subdag_loaders.tables.grids import Frame, as_text
from subdag_loaders.tables.headers import fold, is_score
from subdag_loaders.tables.layout import Layout
from subdag_loaders.tables.list_forms import TERM, read_list, title_in
from subdag_loaders.tables.numbers import read_weights
from subdag_loaders.tables.repeats import ItemRows, item_weights
from subdag_loaders.tables.table import Table
from subdag_loaders.tables.totals import remove_totals

log = logging.getLogger(__name__)

Where = Iterable[str] | Mapping[str, object]


class ArticleList(dict[str, float | None]):
    """Weights by title."""

    weight_name = ""  # their header, such as "Revenue"
    name = ""  # of the file, with the conditions on its rows


def read_articles(source: Path | str | Frame, layout: Layout = Layout(), where: Where = ()) -> ArticleList:
    """Titles in their order, with weights where they are given. The path `-` is standard input.

    `where` keeps the rows that have "COLUMN=VALUE": one of the values, for each column that it names.
    """
    source = Path(source) if isinstance(source, str) else source
    suffix = plain_name(source).suffix if isinstance(source, Path) else ""
    where = _conditions(where)
    with reporting(layout.skip_bad_rows) as report:
        table = read_list(_only_table(open_cells(source, layout), source, layout), layout, suffix, report)
        table["item"][:] = map(title_in, table["item"])
        read_weights(table, layout.decimal)
        are_terms = all(map(TERM.fullmatch, filter(None, table["item"])))
        if not are_terms:  # whose p-values could pass for sums
            remove_totals(table, layout.path_mark, items=None)
        _filter(table, where)
        for row, (title, weight) in enumerate(zip(table["item"], table.weights, strict=True)):
            if weight is not None and not title:
                table.reject(row, "this weight has no title. Add one, or remove the row.")
        _settle_signs(table, are_scores=are_terms or suffix == ".rnk")
        categories = [" > ".join(path) for path in row_paths(table, layout.path_mark)]
        weights = item_weights([ItemRows(table, table["item"], categories)], layout, report)
        if not any(table["item"]):
            raise InputError(f"There are no titles in {table.source}. Write one on each line.")
    if "weight" not in table and table.unread() and layout.weight_column is None:
        report.notes.append(
            f"No weights are read from {table.source}. To use a column, give {setting('weight_column')}."
        )
    for note in report.notes:
        log.warning("%s", note)
    articles = ArticleList((title, weights.get(title)) for title in table["item"] if title)
    articles.weight_name = table.header_of("weight") if weights else ""
    stem = source.name[: len(plain_name(source).stem)].strip("- ") if isinstance(source, Path) else ""
    articles.name = ", ".join(filter(None, [stem, *where]))
    return articles


def read_other_side(against: str, first: Path | None, layout: Layout, where: Where) -> ArticleList:
    """What the rows of `first` that meet `where` are compared with: a file, or its rows with "COLUMN=VALUE".

    Another table is read and filtered as the first is. The first one again, or a plain list, is taken whole.
    """
    where, path = _conditions(where), Path(against)
    is_condition = "=" in against and not path.exists()
    if first and str(first) == "-" and (is_condition or against == "-"):
        raise UsageError("Standard input can be read only once. Give one side as a file.")
    if first and is_condition:
        column = fold(against.partition("=")[0])
        shared = [condition for condition in where if fold(condition.partition("=")[0]) != column]
        if shared == where:
            example = setting("where", against.partition("=")[0] + "=VALUE")
            raise UsageError(f"Say which rows to compare with those that have {against}: give {example}.")
        return read_articles(first, layout, [*shared, against])
    if not path.is_file():
        return read_articles(path, layout, where)
    if first and first.is_file() and path.samefile(first):
        return read_articles(path, layout)
    if (where or layout.headers()) and _is_plain_list(open_cells(path, layout)):
        return read_articles(path)
    return read_articles(path, layout, where)


def _is_plain_list(found: list[Cells]) -> bool:
    return all(len(row.cells) == 1 for cells in found for row in cells.first_rows())


def _conditions(where: Where) -> list[str]:
    if isinstance(where, Mapping):
        return [f"{name}={value}" for name, value in where.items()]
    return [where] if isinstance(where, str) else list(where)


def _only_table(found: list[Cells], source: object, layout: Layout) -> Cells:
    with_header = [cells for cells in found if len(found) == 1 or cells.find_header(layout)]
    if len(with_header) != 1:
        raise InputError(
            f"{source} has {len(found)} sheets. Choose that of the titles with {setting('sheet')}."
        )
    return with_header[0]


def _filter(table: Table, where: list[str]) -> None:
    wanted = defaultdict(set)
    for condition in where:
        name, equals, value = condition.partition("=")
        if not equals:
            raise UsageError(f"{setting('where', condition)} has no value. Write COLUMN=VALUE.")
        positions = [place for place in table.cells if fold(table.header[place]) == fold(name)]
        if not (positions and fold(name)):
            listed = ", ".join(map(repr, filter(None, table.header))) or "none"
            raise InputError(
                f"{table.source} has no column {name!r} to filter by. Its headers are: {listed}."
            )
        present = dict.fromkeys(map(as_text, table.cells[positions[0]]))
        if as_text(value).casefold() not in map(str.casefold, present):
            listed = ", ".join(map(repr, list(present)[:10])) + ", ..." * (len(present) > 10)
            raise InputError(f"No row of {table.source} has {condition}. The column holds {listed}.")
        wanted[positions[0]].add(as_text(value).casefold())
    for position, values in wanted.items():
        table.select(
            [row for row, cell in enumerate(table.cells[position]) if as_text(cell).casefold() in values]
        )
    if wanted and not len(table):
        raise InputError(
            f"No row of {table.source} meets all the conditions of {setting('where')}. Leave one out."
        )


def _settle_signs(table: Table, are_scores: bool) -> None:
    """A minus marks a refund, which `item_weights` takes off, or else the direction of a score."""
    sums: dict[str, float] = defaultdict(float)
    for title, weight in zip(table["item"], table.weights, strict=True):
        sums[title] += weight or 0.0
    if round(min(sums.values(), default=0), 9) >= 0:
        return
    if are_scores or is_score(table.header_of("weight")):
        table.weights = [weight and abs(weight) for weight in table.weights]
        table.report.notes.append(f"The scores of {table.name} have signs, and weigh by their size.")
    elif not table.header_of("weight"):
        table.weights = [None] * len(table)
        table.report.notes.append(
            f"Some numbers in {table.name} are negative, so only its titles are read. "
            "To weigh scores by their size, add the header 'title, score'."
        )
