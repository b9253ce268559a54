"""The forms that a list of articles comes in: titles, links, addresses, titles with weights, or a table."""

import re
from urllib.parse import unquote

from subdag_loaders.common.advice import setting
from subdag_loaders.common.report import ReadReport
from subdag_loaders.errors import InputError
from subdag_loaders.tables.delimited import DelimitedFile
from subdag_loaders.tables.formats import Cells
from subdag_loaders.tables.grids import Grid
from subdag_loaders.tables.headers import Columns, find_list_columns, recognised
from subdag_loaders.tables.layout import Layout
from subdag_loaders.tables.numbers import is_weight
from subdag_loaders.tables.opening import check_named_columns, header_place
from subdag_loaders.tables.table import Header, Table

_SAMPLE_LINES = 1000
_TITLE_LINES = 5  # how far down a header of one word may stand
# How a line ends if it has a weight.
_WEIGHTED = {
    "\t": re.compile(r"\S *\t"),
    ";": re.compile(r';( *"?\W{0,2}\d[\d.,\s]*\W{0,2})?$'),
    ",": re.compile(r',( *"?\W{0,2}[\d.]+([eE][-+]?\d+)?"?|"[\d.,]+")?,*$'),
}
_NUMBER_IN_TITLE = re.compile(r"(?<!\S)[1-9]\d{0,2},\d{3}$|, \d{4}$")  # "Warhammer 40,000", "July 4, 1776"
_NUMBER = re.compile(r"[-\d.,]+([eE][-+]?\d+)?")
_LINK = r"\[\[:?([^\[\]|#]+)[^\[\]]*\]\]"
_LISTED_LINK = re.compile(rf"^ *[*#][^\n]*?{_LINK}", re.MULTILINE)
TERM = re.compile(r"[A-Za-z]+:\d{5,}")  # an ontology's, such as GO:0006260
_SCORED_TERM = re.compile(rf"^({TERM.pattern})[ \t]+({_NUMBER.pattern})[ \t]*$", re.MULTILINE)
_ADDRESS = re.compile(r"https?://[^/\s]+/(?:wiki/([^?#]+)|\S*index\.php\?(?:\S*&)?title=([^&#]+)).*")


def read_list(cells: Cells, layout: Layout, suffix: str, report: ReadReport) -> Table:
    if isinstance(cells, DelimitedFile) and _LISTED_LINK.search(cells.text):
        links = [[link[1] if (link := _LISTED_LINK.match(line)) else ""] for line in cells.text.split("\n")]
        cells = Grid(cells.source, links, ["title"], unit="line")
    elif isinstance(cells, DelimitedFile) and (scored := _scored_terms(cells.text)):
        cells = Grid(cells.source, scored, ["title", "score"], unit="line")
    header = cells.find_header(layout)
    if header and not _is_header(
        header, cells, layout, isinstance(cells, Grid) or suffix in (".csv", ".tsv")
    ):
        header = None
    header = _over_row_names(cells, header) or header
    check_named_columns(
        [name for row in ([header] if header else cells.first_rows()) for name in row.cells], layout
    )
    if header:
        where = header_place(cells, header)
        columns = find_list_columns(header.cells, where, layout)
        if "item" not in columns.roles and len(header.cells) == 1:
            columns = Columns({"item": 0})
        if "item" not in columns.roles:
            raise _no_titles(cells, header)
        if header.line and len(header.cells) == 1:
            report.notes.append(f"{where}: {header.cells[0]!r} is taken for a header.")
        return cells.table(header, columns, report)
    separator = _separator(cells.text) if isinstance(cells, DelimitedFile) else "\t"
    for row in cells.first_rows():
        if _is_unknown_header(row, separator):
            raise _no_titles(cells, row)
    if separator and (isinstance(cells, DelimitedFile) or len(cells.rows[0]) > 1):
        return cells.table(Header(0, ["", ""], 0, separator), Columns({"item": 0, "weight": 1}), report)
    return cells.table(Header(0, [""], 0), Columns({"item": 0}), report)


def _is_unknown_header(row: Header, separator: str | None) -> bool:
    """Three or more words over a list with weights, or a blank over the row names of R or pandas.

    Two words may be a title with a bad weight, and are reported as that.
    """
    if separator:
        return row.separator == separator and any(row.cells[2:]) and not any(map(is_weight, row.cells))
    return row.separator != "\t" and not row.cells[0] and any(row.cells)


def _no_titles(cells: Cells, header: Header) -> InputError:
    listed = ", ".join(map(repr, filter(None, header.cells)))
    return InputError(
        f"{header_place(cells, header)}: no column is headed 'title'. "
        f"Give {setting('item_column')} one of {listed}, or write a title on each line."
    )


def _scored_terms(text: str) -> list[list[str]]:
    r"""REVIGO's format: a term and a number on each line, with a space between, and comments after %.

    >>> _scored_terms("% GO p\nGO:0006260 1e-5"), _scored_terms("GO:0006260 1e-5\nTP53")
    ([['', ''], ['GO:0006260', '1e-5']], [])
    """
    if not _SCORED_TERM.search(text):
        return []
    rows = [[] if line.startswith(("%", "#", "!")) else line.split() for line in text.split("\n")]
    if all(len(row) <= 2 and TERM.fullmatch(row[0]) for row in rows if row):
        return [[*row, "", ""][:2] for row in rows]
    return []


def _is_header(header: Header, cells: Cells, layout: Layout, is_table: bool) -> bool:
    """One known word needs more evidence, since "Gene" and "Page, Arizona" are also articles."""
    if not header.line or layout.headers() or recognised(header.cells, layout) > 1:
        return True
    names = list(filter(None, header.cells))
    if any(map(_NUMBER.fullmatch, names)):
        return False
    in_lower_case = all(name.islower() for name in names)
    if header.line > 1:
        return is_table and in_lower_case and header.line <= _TITLE_LINES
    is_phrase = isinstance(cells, DelimitedFile) and cells.text.startswith(f"{names[0]}, ")
    return in_lower_case or (not is_phrase and (is_table or len(names) > 1))


def _over_row_names(cells: Cells, known: Header | None) -> Header | None:
    """A header as R writes it: a blank, and then names."""
    for row in cells.first_rows():
        names = list(filter(None, row.cells))
        is_blank_then_names = len(names) > 1 and not row.cells[0] and not any(map(_NUMBER.fullmatch, names))
        if is_blank_then_names and (known is None or known.line == row.line):
            return row
    return None


def _separator(text: str) -> str | None:
    r"""What stands between titles and weights in a list with no header, if it has weights.

    >>> _separator("Apple, 1200\nPear, 2.5"), _separator("Paris, Texas\nJuly 4, 1776\nWarhammer 40,000")
    (',', None)
    """
    sample = text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    lines = [line.rstrip(" ") for line in sample if line.strip(" \t,;")]
    for separator, weighted in _WEIGHTED.items():
        found = list(filter(weighted.search, lines))
        clear = [line for line in found if separator != "," or not _NUMBER_IN_TITLE.search(line)]
        if 2 * len(clear) >= len(lines) or (clear and len(found) == len(lines)):
            return separator
    return None


def title_in(cell: str) -> str:
    """
    >>> title_in("https://en.wikipedia.org/wiki/Caf%C3%A9_au_lait#History"), title_in("[[Kite|kites]]")
    ('Café au lait', 'Kite')
    """
    if cell.startswith("[[") and (link := re.fullmatch(_LINK, cell)):
        return link[1].strip()
    if cell.startswith("http") and (address := _ADDRESS.fullmatch(cell)):
        return unquote(address[1] or address[2].replace("+", " ")).replace("_", " ")
    return cell
