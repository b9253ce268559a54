"""Writing tables as mariadb-dump does, in MediaWiki's current schema."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from generated_wiki import APOSTROPHE
from isal import igzip

WIKI, RUN = "enwiki", "20260101"
_ROWS_PER_STATEMENT = 12_000
_COLUMNS = {
    "page": "page_id int, page_namespace int, page_title varbinary(255), page_is_redirect tinyint, "
    "page_is_new tinyint, page_random double, page_touched binary(14), page_links_updated varbinary(14), "
    "page_latest int, page_len int, page_content_model varbinary(32), page_lang varbinary(35)",
    "categorylinks": "cl_from int, cl_sortkey varbinary(230), cl_timestamp timestamp, "
    "cl_sortkey_prefix varbinary(255), cl_type enum('page','subcat','file'), cl_collation_id smallint, "
    "cl_target_id bigint",
    "linktarget": "lt_id bigint, lt_namespace int, lt_title varbinary(255)",
    "page_props": "pp_page int, pp_propname varbinary(60), pp_value blob, pp_sortkey float",
    "redirect": "rd_from int, rd_namespace int, rd_title varbinary(255), rd_interwiki varbinary(32), "
    "rd_fragment varbinary(255)",
}
TABLES = tuple(_COLUMNS)

Insert = Callable[..., None]


def compressed(path: Path) -> igzip.IGzipFile:
    return igzip.IGzipFile(path, "wb", compresslevel=2, mtime=0)


@contextmanager
def dump(folder: Path, table: str) -> Iterator[Insert]:
    """Yield a function that writes rows, given as columns. One value may stand for a whole column."""
    columns = ",\n".join("  `{}` {}".format(*column.split()) for column in _COLUMNS[table].split(", "))

    def insert(*values: object) -> None:
        rows = pl.DataFrame({str(place): column for place, column in enumerate(values)})
        for statement in rows.iter_slices(_ROWS_PER_STATEMENT):
            text = io.BytesIO()
            statement.write_csv(
                text,
                include_header=False,
                line_terminator="),\n(",
                quote_char="'",
                quote_style="non_numeric",
                null_value="NULL",
            )
            body = text.getvalue()[:-3].replace(APOSTROPHE.encode(), b"\\'")
            file.write(b"INSERT INTO `%s` VALUES\n(%s;\n" % (table.encode(), body))

    with compressed(folder / f"{WIKI}-{RUN}-{table}.sql.gz") as file:
        file.write(
            f"-- MariaDB dump 10.19\n--\n-- Host: generated    Database: {WIKI}\n\n"
            f"CREATE TABLE `{table}` (\n{columns}\n) ENGINE=InnoDB DEFAULT CHARSET=binary;\n\n".encode()
        )
        yield insert
        file.write(b"\n-- Dump completed on 2026-01-01 12:00:00\n")
