"""Rehearsing a few pages after a large load. A fresh server has yet to plan each query, and to compile it."""

import time
from contextlib import suppress

from subdag_loaders.common import progress
from subdag_loaders.errors import SubdagError
from subdag_neo.api.infer import make_page
from subdag_neo.matching.words import words
from subdag_neo.options import Options
from subdag_neo.store import Store
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.results import rehearse_saving

LARGE = 500_000  # articles; after a smaller load, the rehearsal would take longer than it saves
_PAGES = 10
_MOST_SECONDS = 10


def warm_up(store: Store, graph: GraphInfo) -> None:
    """Nothing is saved, and a failure is left for the user's own page to report."""
    if graph.site is None or graph.counts["articles"] < LARGE:
        return
    deadline = time.monotonic() + _MOST_SECONDS
    with progress.stage("Warming up"), suppress(SubdagError):
        for title in store.read("some_titles", limit=_PAGES)[0]["titles"]:
            if time.monotonic() < deadline:
                store.ancestry = {}  # so that the server does all the work each time
                page = make_page(store, graph, max(words(title), key=len), None, Options(max_articles=100))
                rehearse_saving(store, page, graph.id)
