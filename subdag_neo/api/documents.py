"""The bridge between the two papers: a sub-DAG for documents that are not in the graph."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

from subdag_loaders.common.printing import counted
from subdag_loaders.documents.reading import Document, Texts, listed, read_documents
from subdag_loaders.errors import InputError
from subdag_loaders.mediawiki.titles import category_name
from subdag_neo.api.topics import Ask, saved_model
from subdag_neo.dag.closure import OPENING, Article
from subdag_neo.options import Options
from subdag_neo.organising import Organiser
from subdag_neo.result import Result, Skipped
from subdag_neo.store import Store, opened
from subdag_neo.store.closures import check_size, fetch_closure_above
from subdag_neo.store.hierarchy import categories_named
from subdag_neo.store.results import save_result
from subdag_neo.topics import filing
from subdag_neo.topics.headings import TopicHeadings
from subdag_neo.topics.model import Model
from subdag_neo.topics.trees import TopicTree, topic_trees

log = logging.getLogger(__name__)


@dataclass
class _Collection:
    """Documents as articles. Each has categories that came with it or a topic tree, or else is skipped."""

    articles: dict[str, Article] = field(default_factory=dict)
    given: dict[str, tuple[str, ...]] = field(default_factory=dict)
    trees: list[TopicTree] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def to_classify(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Take the documents in, keeping only their openings, and pass on those that need the model."""
        for document in _with_distinct_titles(documents):
            if document.problem:
                self.skipped.append(Skipped(document.title, document.problem))
                continue
            title, weight = document.title, document.weight
            self.articles[title] = Article(title, weight, text=document.text[:OPENING])
            check_size(len(self.articles))
            if document.categories:
                self.given[title] = document.categories
            else:
                yield document

    def skip(self, title: str, reason: str) -> None:
        del self.articles[title]
        self.skipped.append(Skipped(title, reason))

    def weighted(self) -> list[Article]:
        """Beside documents that have a weight, one that has none counts 1."""
        articles = list(self.articles.values())
        if all(article.views is None for article in articles):
            return articles
        return [replace(article, views=1.0) if article.views is None else article for article in articles]


def infer_documents(
    documents: Texts,
    options: Options = Options(),
    *,
    page: str | None = None,
    store: Store | None = None,
    save: bool = True,
    ask: Ask | None = None,
) -> Result:
    """Organise documents by the categories that come with them, or else by the store's topic model.

    `documents` maps titles to texts, or names files and folders. Their links are saved only inside the
    result, never in the graph. A document that gets no topic is listed as skipped. `ask` is asked
    whether to train a model, if one is needed.
    """
    if not isinstance(documents, Mapping):
        documents = listed(documents)
    with opened(store) as store:
        graph_id, collection, model = store.graph_id(), _Collection(), None
        texts = collection.to_classify(read_documents(documents))
        if first := next(texts, None):
            model = saved_model(store, ask)
            for tree in topic_trees(model, chain([first], texts)):
                if tree.reason:
                    collection.skip(tree.title, tree.reason)
                else:
                    collection.trees.append(tree)
        memberships = _given_memberships(store, collection)
        skipped = sorted(collection.skipped, key=lambda skipped: skipped.title)
        if not collection.articles:
            example = f' "{skipped[0].title}": {skipped[0].reason.rstrip(".")}.' if skipped else ""
            raise InputError(f"No document has a topic, so there is nothing to organise.{example}")
        result = _organised(store, collection, memberships, model, options, page or _page_name(documents))
        result = replace(result, skipped=skipped + result.skipped)
        if save:
            save_result(store, result, graph_id)
        return result


def _organised(
    store: Store,
    collection: _Collection,
    memberships: list[tuple[str, str]],
    model: Model | None,
    options: Options,
    page: str,
) -> Result:
    articles, trees, selector = collection.weighted(), collection.trees, None
    if model and model.is_wiki and trees:
        closure = fetch_closure_above(store, articles, memberships)
        paths = filing.given_paths(model, closure) | {tree.title: filing.main_path(tree) for tree in trees}
        closure = filing.closure_of_paths(closure, paths, model)
        if options.select == "auto" and not options.embed:
            selector = TopicHeadings(closure, options, page)
    else:
        predicted = [(tree.title, topic) for tree in trees for topic in filing.lowest_topics(tree)]
        closure = fetch_closure_above(store, articles, memberships + predicted)
    result = Organiser(closure, options, page, selector).draft().corrected(options).result
    if not trees:
        return result.with_entries(lambda entry: replace(entry, is_article=False))
    return replace(filing.with_probabilities(result, trees), predicted=True)


def _given_memberships(store: Store, collection: _Collection) -> list[tuple[str, str]]:
    """A category goes by its title or its display name. A document is skipped if it names none."""
    site, written = store.graph().site, sorted(set(chain(*collection.given.values())))
    names = [category_name(name, site) if site else name for name in written]
    found = categories_named(store, names)
    titles = {name: found[known] for name, known in zip(written, names, strict=True)}
    for title, categories in collection.given.items():
        if not any(map(titles.get, categories)):
            collection.skip(title, f'the graph has no category "{categories[0]}"')
    if unknown := [name for name in written if not titles[name]]:
        lacked = counted(len(unknown), "category", "categories")
        log.warning('The graph lacks %s that the documents name, such as "%s".', lacked, unknown[0])
    for name in written:
        if len(titles[name]) > 1:
            raise InputError(f'Several categories are called "{name}". Give a title: "{min(titles[name])}".')
    return [(title, meant) for title, given in collection.given.items() for c in given for meant in titles[c]]


def _with_distinct_titles(documents: Iterable[Document]) -> Iterator[Document]:
    """A second "Notes" becomes "Notes (2)"."""
    seen: Counter[str] = Counter()
    for document in documents:
        title = document.title
        seen[title] += 1
        while seen[title] > 1:
            title = f"{title} ({seen[title]})"
            seen[title] += 1
        yield document._replace(title=title)


def _page_name(documents: Texts) -> str:
    """A single folder or file gives the page its name."""
    paths = [] if isinstance(documents, Mapping) else listed(documents)
    name = paths[0].resolve().name.partition(".")[0].strip("-") if len(paths) == 1 else ""
    return name if name and name.isprintable() else "Documents"
