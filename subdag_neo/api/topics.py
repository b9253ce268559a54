"""Training a store's topic model, and classifying with it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from subdag_loaders.common.advice import setting
from subdag_loaders.common.locks import locked
from subdag_loaders.common.printing import counted
from subdag_loaders.documents.reading import Document, Paths, Texts, listed, read_documents
from subdag_loaders.errors import NotFoundError, StoreError
from subdag_neo.store import Store, opened
from subdag_neo.store.hierarchy import category_names
from subdag_neo.topics.model import Model
from subdag_neo.topics.model_file import FILE_NAME, check_replaceable, read_model, write_model
from subdag_neo.topics.roots import find_root
from subdag_neo.topics.settings import Reading, Training, check_depth
from subdag_neo.topics.trees import TopicTree, topic_trees

Ask = Callable[[str], bool]


def train(training: Training = Training(), *, texts: Paths = (), store: Store | None = None) -> Model:
    """Learn a classifier at each category, and save the model with the store, in place of the last.

    `texts` are JSON Lines files or XML exports; without any, the graph's own texts are used.
    """
    from subdag_neo.topics.corpus import fetch_corpus  # only training waits for SciPy

    with opened(store) as store:
        graph, path = store.graph(), store.folder / FILE_NAME
        check_replaceable(path)
        model = fetch_corpus(store, graph, training, texts).fit(training.depth, training.delta)
        names = {title: name for title, name in category_names(store, model.categories).items() if name}
        model = replace(model, names=names, graph_id=graph.id)
        store.folder.mkdir(parents=True, exist_ok=True)
        with store.turn(), locked(path.with_suffix(".lock"), "another training to save its model"):
            write_model(model, path)
    list(topic_trees(model, [Document("", "")]))  # compiles the last kernel, so that no `classify` has to
    return model


def classify(
    texts: Texts,
    reading: Reading = Reading(),
    *,
    root: str | None = None,
    depth: int | None = None,
    explain: bool = False,
    store: Store | None = None,
    ask: Ask | None = None,
) -> Iterator[TopicTree]:
    """Stream a topic tree for each text, from `root` down for `depth` levels.

    `texts` maps titles to texts, or names files and folders; "-" is standard input. `ask` is asked
    whether to train a model, if the store needs one.
    """
    check_depth(depth)
    if not isinstance(texts, Mapping):
        texts = listed(texts)  # a misspelt name is told before any training
    with opened(store) as store:
        model = saved_model(store, ask)
    row = 0 if root is None else find_root(root, model.categories, model.names, "the trained model")
    if not _has_topics(model, model.settled(reading), row):
        raise NotFoundError(
            f'{setting("root")}: the model has no topic below "{root}". '
            f"Choose a broader one, or train with this {setting('root')}."
        )
    return topic_trees(model, read_documents(texts), reading, root=row, depth=depth, explain=explain)


def _has_topics(model: Model, reading: Reading, row: int) -> bool:
    if model.profiles and reading.rule == "subject":
        return row in model.profiles.upper
    return bool(model.starts[row] < model.starts[row + 1])


def saved_model(store: Store, ask: Ask | None = None) -> Model:
    """The store's model, if it was trained on the graph that is loaded now. This starts no local server."""
    graph, path = store.recorded_graph(), store.folder / FILE_NAME
    model = _read_once(path, _version(path)) if path.exists() else None
    if model and model.graph_id == graph.id:
        return model
    problem = f"{store} has no topic model yet."
    if model:
        problem = f"The graph in {store} has changed since its topic model was trained."
    advice = f"Train one with: {store.command('train')}"
    if not (n_texts := graph.counts.get("articles with text")):
        advice = (
            f"The graph has no texts to learn from, so give {setting('texts')} to: {store.command('train')}"
        )
    elif ask and ask(f"{problem} Train one now, from {counted(n_texts, 'text')}?"):
        return train(store=store)
    raise (StoreError if model else NotFoundError)(f"{problem} {advice}")


def _version(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


@lru_cache(maxsize=1)
def _read_once(path: Path, version: tuple[int, int, int]) -> Model:
    """A program may classify one text at a time, which takes far less than reading the model."""
    return read_model(path)
