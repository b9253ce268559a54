"""Putting a graph into a store, and taking it out."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from subdag_loaders.common import progress
from subdag_loaders.common.advice import either, setting
from subdag_loaders.common.settings import check_kind
from subdag_loaders.errors import InputError, StoreError
from subdag_loaders.mediawiki.download import Download
from subdag_loaders.sources import Source, read_sources
from subdag_loaders.tables.article_lists import read_articles
from subdag_loaders.tables.layout import Layout
from subdag_neo.api.warming import warm_up
from subdag_neo.cleaning.cleaner import CleanGraph, clean
from subdag_neo.cleaning.settings import Cleaning
from subdag_neo.store import Store, opened
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.importing import import_graph
from subdag_neo.store.local.places import DEMO
from subdag_neo.store.merging import replace_graph
from subdag_neo.store.own_graph import OwnGraph, with_own_graphs_read
from subdag_neo.store.unloading import remove_everything

__all__ = ["Download", "Layout", "OwnGraph", "load", "load_demo", "read_articles", "unload"]

Ask = Callable[[str], bool]

_DEMO_SOURCE = "the demo's invented wiki"


def load(
    *sources: Source | OwnGraph,
    store: Store | None = None,
    replace: bool = False,
    yes: bool = False,
    ask: Ask = lambda question: False,
    cleaning: Cleaning = Cleaning(),
    download: Download = Download(),
    layout: Layout = Layout(),
) -> GraphInfo:
    """Load a wiki by name, a folder, files, frames or an `OwnGraph`, and return the report.

    Loading over a graph needs `replace`, and the first load into the server of NEO4J_URI needs `yes`.
    Where they are missing, `ask` gets the question. Bad input leaves the old graph in place, and saved
    results are kept.
    """
    for settings, kind in [(cleaning, Cleaning), (download, Download), (layout, Layout)]:
        check_kind(settings, kind)

    def read(target: Store) -> CleanGraph:
        given, columns = with_own_graphs_read(sources, target, layout)
        graph = read_sources(given, download=download, layout=columns, rules=cleaning.rules)
        with progress.stage("Cleaning"):
            cleaned = clean(graph, cleaning)
        if not len(cleaned.graph.memberships):
            cause = "is in a category that is kept" if len(graph.memberships) else "is in a category"
            raise InputError(f"{', '.join(graph.sources)}: no article {cause}, so nothing is loaded.")
        return cleaned

    with opened(store) as store:
        return _install(store, lambda: read(store), lambda: _get_consent(store, replace, yes, ask))


def load_demo(store: Store | None = None) -> Store:
    """The store of the demo, loaded with a small invented wiki if it is still empty."""

    def read() -> CleanGraph:
        graph = read_sources([Path(str(files("subdag_neo") / "demo_wiki"))])
        graph.sources = [_DEMO_SOURCE]
        return clean(graph)

    store = store or Store(DEMO)
    if store.local is None:
        raise StoreError("The demo runs only in a local store.")
    with store.local.lock():
        loaded = store.local.recorded_graph()
        if loaded is None:
            _install(store, read, lambda: None)
        elif loaded.sources != [_DEMO_SOURCE]:
            raise StoreError(
                f"{store} holds another graph. Run the demo in another store, or unload this one."
            )
    return store


def unload(store: Store | None = None) -> int:
    """Remove the graph and the saved results. A local store's are set aside in its folder.

    Returns how many nodes stay on a server, because a user added something to them.
    """
    with opened(store) as store:
        if store.local is None:
            return remove_everything(store)
        if store.local.server():
            store.close()
            with store.local.lock():
                store.local.switch(None)
        return 0


def _install(store: Store, read: Callable[[], CleanGraph], get_consent: Callable[[], None]) -> GraphInfo:
    if store.local is None:
        get_consent()
        return replace_graph(store, read())
    with store.local.lock():
        get_consent()
        graph = import_graph(store.local, read)
    store.close()
    warm_up(store, graph)
    return graph


def _get_consent(store: Store, replace: bool, yes: bool, ask: Ask) -> None:
    if store.local:
        loaded = store.local.recorded_graph()
    else:
        markers = store.markers()
        if not (markers or yes or store.named_by_caller or ask(f"Load into {store}, which NEO4J_URI names?")):
            raise StoreError(
                f"NEO4J_URI names {store}, where nothing of ours is yet. "
                f"Pass {setting('yes', True)} to load into it, or "
                f"{either('store=Store(FOLDER)', '--store DIR')} for a local database."
            )
        loaded = store.checked(markers) if markers and markers[0]["complete"] else None
    if loaded and not replace:
        holds = f"{store} already holds a graph, loaded {loaded.loaded}."
        if not ask(f"{holds} Replace it?"):
            raise StoreError(
                f"{holds} Pass {setting('replace', True)} to replace it; saved results are kept."
            )
