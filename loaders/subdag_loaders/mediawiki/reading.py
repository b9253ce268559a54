"""A wiki's files as a graph, or as the texts and page views of a graph from other files."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from subdag_loaders.common.advice import setting
from subdag_loaders.errors import UsageError
from subdag_loaders.graph import Graph
from subdag_loaders.mediawiki.download import Download
from subdag_loaders.mediawiki.download.cache import Fetched, read_day, read_fetched_views, without_views
from subdag_loaders.mediawiki.exports.pages import Export
from subdag_loaders.mediawiki.exports.parts import check_parts
from subdag_loaders.mediawiki.exports.texts import add_texts
from subdag_loaders.mediawiki.exports.wiki import read_export
from subdag_loaders.mediawiki.files import WikiFormat
from subdag_loaders.mediawiki.origin import common_site
from subdag_loaders.mediawiki.sql.backups import tables_in
from subdag_loaders.mediawiki.sql.dump_set import needed_tables
from subdag_loaders.mediawiki.views import NoViewsError, add_views, read_views
from subdag_loaders.mediawiki.wikimedia import site_named
from subdag_loaders.site import Site


class WikiFiles:
    """Names and headers are checked on opening, before the long work starts. There may be no files."""

    def __init__(
        self, files_of: Callable[[WikiFormat], list[Path]], download: Download, fetched: Fetched
    ) -> None:
        dumps = [dump for path in files_of(WikiFormat.SQL) for dump in tables_in(path)]
        self._exports = [Export.open(path) for path in files_of(WikiFormat.EXPORT)]
        self._site = common_site(dumps, self._exports, files_of(WikiFormat.SITE_INFO))
        self._tables = needed_tables(dumps) if dumps else {}
        self._notes = check_parts(files_of(WikiFormat.EXPORT)) + fetched.notes
        self._by_name = bool(fetched.dumps)
        self._viewed = site_named(download.wiki) if download.wiki else self._site
        view_files, self._views = _views(
            files_of(WikiFormat.VIEWS), self._viewed, download, fetched, self._notes
        )
        self._read = [
            *dict.fromkeys(dump.path for dump in self._tables.values()),
            *files_of(WikiFormat.EXPORT),
            *view_files,
        ]

    def from_dumps(self) -> Graph:
        from subdag_loaders.mediawiki.sql.wiki import read_wiki  # only a load of dumps starts numba

        return self._with_views(self._with_texts(read_wiki(self._tables, self._site)))

    def from_exports(self) -> Graph:
        return self._with_views(read_export(self._exports, self._site))

    def added_to(self, graph: Graph) -> Graph:
        """A graph from other files, with these texts and page views."""
        if graph.site and self._viewed.name:
            graph.site = self._viewed
        return self._with_views(self._with_texts(graph))

    def _with_texts(self, graph: Graph) -> Graph:
        if self._exports:
            add_texts(graph, self._exports)
        return graph

    def _with_views(self, graph: Graph) -> Graph:
        if self._views is not None:
            if "views" in graph.articles:
                self._notes.append("The weights are those of the page view files, not those of the tables.")
            add_views(graph, self._views)
        graph.sources += [path.name for path in self._read]
        graph.notes += self._notes + ([] if self._exports else _on_descriptions(graph, self._by_name))
        return graph


def _views(
    given: list[Path], site: Site, download: Download, fetched: Fetched, notes: list[str]
) -> tuple[list[Path], pl.DataFrame | None]:
    """The views of the files given, or of those that came with a wiki's name, or of the day asked for."""
    if given and download.views_day:
        raise UsageError(f"Both {setting('views')} and {given[0]} give page views. Leave one out.")
    if given:
        return given, read_views(given, site)
    try:
        if fetched.views:
            return fetched.views, read_fetched_views(fetched.views, site)
        if download.views_day:
            file, views = read_day(site, download)
            return [file], views
    except NoViewsError as error:
        if download.views_day:
            raise
        notes.append(without_views(error))
    return [], None


def _on_descriptions(graph: Graph, by_name: bool) -> list[str]:
    """An entry's description is the wiki's own short one, or comes from its article's opening."""
    present = pl.any_horizontal(False, pl.col("^(description|text)$").is_not_null())
    described = int(graph.articles.with_columns(described=present)["described"].sum())
    if graph.site is None or 2 * described >= len(graph.articles):
        return []
    how_many = (
        f"Only {described:,} of {len(graph.articles):,} articles have" if described else "No article has"
    )
    remedy = f"with {setting('with_text', True)}" if by_name else "together with the wiki's XML export"
    return [
        f"{how_many} a description or a text. Without one, an entry is a bare title, and is harder to find "
        f"and to place. To get them, load again {remedy}."
    ]
