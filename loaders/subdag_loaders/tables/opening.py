"""From the folders, files, workbooks and frames that a user names to tables whose columns have roles."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from subdag_loaders.common.advice import setting
from subdag_loaders.common.report import ReadReport
from subdag_loaders.common.text_files import plain_name
from subdag_loaders.errors import InputError
from subdag_loaders.tables.delimited import DelimitedFile
from subdag_loaders.tables.formats import TABLE_SUFFIXES, Cells, TableSource, open_cells
from subdag_loaders.tables.grids import Grid
from subdag_loaders.tables.headers import STANDARD, find_columns, fold, header_help, recognised
from subdag_loaders.tables.layout import Layout
from subdag_loaders.tables.table import Header, Table

_ID_AND_PATH = re.compile(r"(\d+) [-–] (.+)")


def list_files(paths: Sequence[Path]) -> list[Path]:
    """The files to read: those that are named, and the standard tables of each folder."""
    files = [file for path in paths for file in (_folder_files(path) if path.is_dir() else [path])]
    return list({file.resolve(): file for file in files}.values())


def open_tables(sources: Sequence[TableSource], layout: Layout, report: ReadReport) -> list[Table]:
    """A table for each file or frame, and for each sheet that has one."""
    tables = [table for source in sources for table in _tables_of(source, layout, report)]
    check_named_columns([cell for table in tables for cell in table.header], layout)
    has_taxonomy = any("item" not in table and "redirect" not in table for table in tables)
    for table in tables:
        if "item" in table and "category" in table:
            _correct_roles(table, layout, has_taxonomy)
    return tables


def check_named_columns(headers: Sequence[str], layout: Layout) -> None:
    for role, name in layout.headers().items():
        if fold(name) not in map(fold, headers):
            listed = ", ".join(map(repr, filter(None, dict.fromkeys(headers))))
            raise InputError(
                f"No table has the column {name!r}. Give {Layout.option_of(role)} one of {listed}."
            )


def header_place(cells: Cells, header: Header) -> str:
    return cells.source + f", {cells.unit} {header.line}" * bool(header.line)


def _folder_files(folder: Path) -> Iterator[Path]:
    found: dict[str, Path] = {}
    for file in sorted(folder.iterdir()):
        name = plain_name(file)
        is_table = name.stem in STANDARD and name.suffix in TABLE_SUFFIXES
        if (is_table or name.name == "texts.jsonl") and found.setdefault(name.stem, file) != file:
            raise InputError(
                f"{folder} has both {found[name.stem].name} and {file.name}. Remove one of them."
            )
    if not found.keys() & {"subcategories", "memberships"}:
        raise InputError(
            f"{folder} has no table called subcategories or memberships. Name the files to read."
        )
    yield from found.values()


def _tables_of(source: TableSource, layout: Layout, report: ReadReport) -> list[Table]:
    found = open_cells(source, layout)
    sheets = [cells for cells in found if isinstance(cells, Grid)]
    if len(found) > 1 and not layout.sheet:
        chosen = [sheet for sheet in sheets if _holds_table(sheet, layout)] or sheets[:1]
        report.notes += [f"{Path(s.source).name} has no known header." for s in sheets if s not in chosen]
        found = [*(sheets := chosen)]
    if len(found) == 1:
        return [_read(found[0], layout, plain_name(source).stem if isinstance(source, Path) else "", report)]
    tables = [_read(sheet, layout, sheet.name.casefold(), report) for sheet in sheets]
    # Sheets for two years, or a sheet and its summary, would be counted twice.
    weighted = [repr(sheet.name) for sheet, table in zip(sheets, tables, strict=True) if "weight" in table]
    if len(weighted) > 1 and not layout.sheet:
        raise InputError(
            f"{source}: the sheets {', '.join(weighted)} all have weights. "
            f"Give {setting('sheet')} for each one to read."
        )
    return tables


def _read(cells: Cells, layout: Layout, name: str, report: ReadReport) -> Table:
    if isinstance(cells, DelimitedFile):
        cells = _product_taxonomy(cells) or cells
    header = cells.find_header(layout)
    if header is None:
        first = max((row.cells for row in cells.first_rows()), key=len, default=[])
        found = f" The first has {', '.join(map(repr, first))}." if len(first) > 1 else ""
        raise InputError(
            f"{cells.source}: no {cells.unit} near the top reads as a header.{found} {header_help()}"
        )
    return cells.table(header, find_columns(header.cells, header_place(cells, header), layout, name), report)


def _product_taxonomy(file: DelimitedFile) -> Grid | None:
    """Google's format has no header, and on each line "11 - Toys > Kites", or the path alone."""
    first = re.search(r"^[^#\s].*", file.text, re.MULTILINE)
    if not first or not re.search(
        rf"^(\d+ - )?{re.escape(first[0].strip().split(' - ')[-1])} > ", file.text, re.M
    ):
        return None
    lines = ["" if line.startswith("#") else line.strip() for line in file.text.split("\n")]
    rows = [match.groups() if (match := _ID_AND_PATH.fullmatch(line)) else ("", line) for line in lines]
    return Grid(file.source, rows, ["category id", "path"], unit="line")


def _holds_table(sheet: Grid, layout: Layout) -> bool:
    """A sheet of notes may have a known word in it, but not two in one row. Only paths stand alone."""
    header = sheet.find_header(layout)
    return header is not None and (recognised(header.cells, layout) > 1 or "path" in map(fold, header.cells))


def _correct_roles(table: Table, layout: Layout, has_other_taxonomy: bool) -> None:
    """A table that seems to list items may list categories, which only its cells can tell."""
    roles, header = table.columns.roles, fold(table.header_of("category"))
    names = table["item_name" if "item_name" in table else "item"]
    pairs = zip(table["category"], names, strict=True)
    is_named = fold(layout.item_column or "") == fold(table.header_of("item"))
    if "path" in header and not is_named and all(path.endswith(name) for path, name in pairs):
        roles.setdefault("id", roles.pop("item"))
        roles.pop("item_name", None)
    elif "parent" in header and not has_other_taxonomy and {*table["category"]} <= {*table["item"], ""}:
        renamed = {"item": "id", "item_name": "name", "category": "parent"}
        table.columns.roles = {renamed.get(role, role): position for role, position in roles.items()}
