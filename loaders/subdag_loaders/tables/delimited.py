"""CSV and TSV, read by the standard library, which tells the line and the width of every row."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from subdag_loaders.common import limits
from subdag_loaders.common.report import ReadReport
from subdag_loaders.common.text_files import read_text, source_name, tidy
from subdag_loaders.errors import InputError
from subdag_loaders.tables.headers import Columns
from subdag_loaders.tables.layout import Layout
from subdag_loaders.tables.table import HEADER_SEARCH_ROWS, Header, NumberedCells, Table, best_header

SEPARATORS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}
_PREVIEW_CHARACTERS = 100_000
_STRAY_QUOTE = 'a double quote is out of place. Write a value that holds quotes as "a ""quoted"" word".'
_QUOTED_FIELD = re.compile(r'"(?:(?<![^\t\n]")|(?<=\t "))[^"]*(?:""[^"]*)*"(?![^\t\n])')


class DelimitedFile:
    unit = "line"

    def __init__(self, path: Path | str) -> None:
        self.source = source_name(path)
        self.text = re.sub(r"\Asep=.(?=\n)", "", tidy(read_text(path)))  # a hint for Excel
        csv.field_size_limit(limits.LINE_BYTES)

    def find_header(self, layout: Layout) -> Header | None:
        """The row that reads most like a header, with the separator that makes it so."""
        rows = (row for separator in SEPARATORS for row in self._preview(separator))
        return best_header(rows, layout)

    def first_rows(self) -> list[Header]:
        """The first row, as each separator divides it. R writes no name over its row names: that is blank."""
        found = []
        for separator in SEPARATORS:
            rows = [
                row for row in self._preview(separator) if any(row.cells) and not row.cells[0].startswith("#")
            ]
            are_wider = [len(row.cells) == len(rows[0].cells) + 1 and row.cells[-1] for row in rows[1:]]
            is_prose = f"{separator} " in self.text[:_PREVIEW_CHARACTERS]  # "Paris", then "Paris, Texas"
            if are_wider and all(are_wider) and not is_prose:
                rows[0].cells.insert(0, "")
            found += rows[:1]
        return found

    def _preview(self, separator: str) -> Iterator[Header]:
        preview = io.StringIO(self.text[:_PREVIEW_CHARACTERS])
        reader, line = csv.reader(preview, delimiter=separator, skipinitialspace=True), 1
        for cells in islice(reader, HEADER_SEARCH_ROWS):
            yield Header(line, [cell.strip() for cell in cells], reader.line_num, separator)
            line = reader.line_num + 1

    def table(self, header: Header, columns: Columns, report: ReadReport) -> Table:
        table = Table(self.source, header.cells, columns, report)
        table.fill(_even(_without_footer(self._rows(header), table), header, table), str.strip)
        for position in table.name_positions():
            if "\n" in "".join(table.cells[position]):
                _check_quotes_are_paired(table, table.cells[position], header.separator)
        return table

    def _rows(self, header: Header) -> Iterator[NumberedCells]:
        """The rows below the header that are not blank."""
        quoted = header.separator != "\t" or _is_quoted(self.text.split("\n", max(header.line - 1, 0))[-1])
        reader = csv.reader(
            islice(io.StringIO(self.text), header.last_line, None),
            delimiter=header.separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        line = header.last_line + 1
        try:
            for cells in reader:
                if "".join(cells).strip():
                    yield line, cells
                line = header.last_line + reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{self.source}, line {line}: {_STRAY_QUOTE}") from error


def _without_footer(rows: Iterable[NumberedCells], table: Table) -> Iterator[NumberedCells]:
    """Lines of prose that end a wide table, such as "Exported on 5 January", are not rows of it."""
    held: list[NumberedCells] = []
    is_wide = len(table.header) > 2 and 0 not in table.columns.levels
    for row in rows:
        if len(row[1]) == 1 and is_wide and " " in row[1][0].strip():
            held.append(row)
            continue
        yield from held
        held.clear()
        yield row
    if held:
        table.report.notes.append(
            f"{table.name} ends with a note, from line {held[0][0]} on. It is not read."
        )


def _even(rows: Iterable[NumberedCells], header: Header, table: Table) -> Iterator[NumberedCells]:
    """Rows as wide as the header. One of another width may have its cells in the wrong columns.

    Blank fields may follow if every row has them, and the lowest levels may be left off.
    """
    width = len(header.cells)
    named = max(*table.columns.positions(), *(i for i, name in enumerate(header.cells) if name), 0) + 1
    shortest = named
    while shortest - 1 in table.columns.levels[1:]:
        shortest -= 1
    usual = 0
    for line, cells in rows:
        found, expected = len(cells), 0
        if not found == width == usual:
            if found < shortest or "".join(cells[width:]).strip():
                expected = width
            elif found >= named:
                usual = usual or found
                if found != usual and header.separator != "\t":  # nobody types a tab in a name
                    expected = usual
            cells += [""] * (width - found)
        if expected:
            table.reject_line(
                line, _wrong_width(found, expected, header), math.nan if "weight" in table else None
            )
        else:
            yield line, cells


def _wrong_width(found: int, expected: int, header: Header) -> str:
    separator = SEPARATORS[header.separator]
    fix = f"Give all rows the same number, and put double quotes around a value that holds a {separator}."
    if not header.line:
        fix = "Write a title, or a title and its weight, on each line; or add a header that has 'title'."
    return f"this row has {found} field{'s' * (found != 1)}, not {expected}. {fix}"


def _is_quoted(text: str) -> bool:
    r"""Whether the quotes of a TSV file wrap its fields, as Excel's do, or belong to its titles.

    A program that quotes leaves no quote bare, and wraps either all its text or what needs it.

    >>> _is_quoted('a\t"Pots, pans"\n'), _is_quoted('"a"\t"b"\n"c"\t1\n')
    (True, True)
    >>> _is_quoted('a\tb\n"Heroes"\tSongs\n')
    False
    """
    if '"' not in text or '"' in _QUOTED_FIELD.sub("", text):
        return False
    fields = [field[1:-1] for field in _QUOTED_FIELD.findall(text)]
    if any("\t" in field and "\n" in field for field in fields):  # two bare quotes, rows apart
        return False
    wraps_all = len(fields) > 1 and all('"' in line for line in text.split("\n") if line.strip())
    return wraps_all or any(re.search(r'[",;\t\n]', field) for field in fields)


def _check_quotes_are_paired(table: Table, names: list[str], separator: str) -> None:
    """Two stray quotes make one valid field of all the rows between them."""
    for row, name in enumerate(names):
        if "\n" in name and name.count(separator) >= max(len(table.header) - 1, 1):
            raise table.error(row, _STRAY_QUOTE)
