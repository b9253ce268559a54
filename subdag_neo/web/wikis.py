"""The graphs that a server makes pages from: the loaded one, and live wikis."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from subdag_loaders.common.progress import stage
from subdag_loaders.common.web import shown
from subdag_loaders.errors import LimitError, NotFoundError, StoreError, UsageError
from subdag_loaders.mediawiki.live.address import api_address
from subdag_loaders.mediawiki.live.suggestions import titles_starting
from subdag_loaders.mediawiki.titles import page_name
from subdag_neo.api.infer import Subject, make_draft
from subdag_neo.editing.regroup import wanted
from subdag_neo.live import ready_store
from subdag_neo.matching.pages import find_page
from subdag_neo.matching.words import unqualified
from subdag_neo.organising.draft import Draft
from subdag_neo.store import Store
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.store import EmptyStoreError
from subdag_neo.store.titles import StoredTitles
from subdag_neo.web.orders import Order

MOST_SUGGESTIONS = 8
MOST_SUMMARISED = 200_000  # items of a whole graph, on a shared site


class Wikis:
    """On a shared site, only the live wikis that were named can be reached."""

    def __init__(self, store: Store | None, live: Sequence[str], is_shared: bool) -> None:
        self.store, self.is_shared = store, is_shared
        addresses = map(api_address, live)
        self.live = {shown(address): address for address in addresses}  # visitors see no password

    def graph(self) -> GraphInfo | None:
        with suppress(EmptyStoreError):
            return self.store.recorded_graph() if self.store else None
        return None

    def loaded(self) -> Store:
        if self.store is None:
            raise NotFoundError("This site has no loaded graph. Choose one of its live wikis.")
        return self.store

    def has_replaced(self, draft: Draft) -> bool:
        """Whether the loaded graph is no longer the one that a draft came from."""
        with suppress(EmptyStoreError, StoreError):
            return self.loaded().graph_id() != draft.graph_id
        return True

    def address(self, wiki: str) -> str:
        address = api_address(wiki)
        if self.is_shared and address not in self.live:
            named = ", ".join(self.live) or "its loaded graph"
            raise UsageError(f"This site does not reach that wiki. It works on {named}.")
        return self.live.get(address, address)

    def place(self, wiki: str) -> str:
        """What a wiki's drafts are filed under."""
        return shown(self.address(wiki)) if wiki else str(self.loaded())

    def reaches(self, place: str) -> bool:
        is_any_wiki = not self.is_shared and place.startswith(("http://", "https://"))
        return is_any_wiki or place in self.live or place == str(self.store)

    def describe(self) -> list[dict[str, Any]]:
        """The choices of the first page. A wiki that was named comes before the loaded one."""
        choices: list[dict[str, Any]] = [
            {"wiki": address, "label": f"{urlsplit(address).netloc}, live", "isWiki": True}
            for address in self.live
        ]
        if graph := self.graph():
            name = (graph.site and graph.site.name) or ("Loaded wiki" if graph.site else "Loaded data")
            size = f"{graph.counts['articles']:,} {'articles' if graph.site else 'items'}"
            choices.append({"wiki": "", "label": f"{name}, {size}", "isWiki": bool(graph.site)})
        return choices

    def make(self, order: Order) -> tuple[Draft, str]:
        """A draft, and the title that its page has or would get on the wiki."""
        subject = order.subject()
        with self._ready(order, subject) as store, stage("Organising the page"):
            graph = store.graph()
            if _reads_all(subject) and self.is_shared and graph.counts["articles"] > MOST_SUMMARISED:
                raise LimitError(f"This site summarises at most {MOST_SUMMARISED:,} items. Give a list.")
            draft = make_draft(store, graph, subject, order.options(), offer=True)
            return draft, _title_on_wiki(store, graph, draft)

    def suggest(self, wiki: str, start: str) -> list[str]:
        """Names that begin so: first those that several articles share."""
        if wiki:
            titles = titles_starting(self.address(wiki), start)
        else:
            titles = StoredTitles(self.loaded()).starting(start)
        names = Counter(map(unqualified, titles))
        return [name for name, _ in names.most_common(MOST_SUGGESTIONS)]

    @contextmanager
    def _ready(self, order: Order, subject: Subject) -> Iterator[Store]:
        if not order.wiki:
            yield self.loaded()
            return
        if _reads_all(subject) or subject.against:
            raise UsageError("Only a loaded graph can be summarised or compared. Type a keyword.")
        keyword, titles = subject.keyword, list[str]()
        if subject.wikitext:
            keyword, titles = wanted(subject.wikitext, keyword)
        elif subject.articles:
            keyword, titles = None, list(subject.articles)
        address = self.address(order.wiki)
        with stage("Asking the wiki"), ready_store(address, keyword, titles, order.options()) as store:
            yield store


def _reads_all(subject: Subject) -> bool:
    return "all" in (subject.articles, subject.against) or subject.within is not None


def _title_on_wiki(store: Store, graph: GraphInfo, draft: Draft) -> str:
    """An article under the bare name must never be the page that the edit form replaces."""
    if graph.site is None:
        return ""
    index, name = StoredTitles(store, graph), page_name(draft.result.page)
    if own_page := find_page(index, graph.site, name, 200).own_page:
        return own_page
    return f"{name} (disambiguation)" if index.resolve([name]) else name
