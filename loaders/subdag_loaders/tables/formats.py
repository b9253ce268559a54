"""Opening a file or a frame by its format, which the file's ending tells."""

from pathlib import Path

from subdag_loaders.common.text_files import plain_name
from subdag_loaders.errors import InputError
from subdag_loaders.tables.delimited import DelimitedFile
from subdag_loaders.tables.grids import Frame, Grid, frame_grid, parquet_grid
from subdag_loaders.tables.layout import Layout

TableSource = Path | Frame | Grid
Cells = DelimitedFile | Grid

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *PARQUET, *WORKBOOKS)

# Other programs' files. Those that are text would pass for a list of titles.
_OTHER_FORMATS = {
    ".json .ndjson .yaml .yml .xml .htm .html .pdf .doc .docx .odt .rtf .numbers .feather .db .sqlite "
    ".rds .rdata": "Export its table as CSV, .xlsx or Parquet.",
    ".graphml .gexf .gml .dot": "Export its edges as a table of child and parent.",
    ".gpad .gpa .gmt": "Give the annotations as GAF, or as a table of gene and term.",
    ".jsonld .ofn .owx .omn": "Get the ontology in OBO or SKOS.",
}


def open_cells(source: TableSource, layout: Layout) -> list[Cells]:
    """The cells of a file or a frame, or those of each sheet of a workbook."""
    if not isinstance(source, Path):
        return [source if isinstance(source, Grid) else frame_grid(source)]
    suffix = plain_name(source).suffix
    if suffix in PARQUET:
        return [parquet_grid(source)]
    if suffix in WORKBOOKS:
        from subdag_loaders.tables.workbooks import read_sheets

        if not (sheets := read_sheets(source, layout.sheet)):
            raise InputError(f"{source} is empty. Check that it is the right file.")
        return [*sheets]
    for suffixes, remedy in _OTHER_FORMATS.items():
        if suffix in suffixes.split():
            raise InputError(f"Cannot read {source}: {suffix} is not a format for tables here. {remedy}")
    return [DelimitedFile(source)]
