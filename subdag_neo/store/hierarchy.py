"""Reading the graph downwards: subcategories, their articles and the articles' texts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from subdag_neo.store.store import Store

_BATCH = 5_000


class Category(NamedTuple):
    title: str
    name: str | None
    share: float | None  # of the graph's articles


def top_categories(store: Store) -> list[Category]:
    """The categories that have no parent."""
    return [Category(*row) for row in store.read("top_categories")[0]["categories"]]


def category_names(store: Store, titles: list[str]) -> dict[str, str | None]:
    """The display name, if any, of each of the titles that is a category."""
    return dict(_in_batches(store, "category_names", titles))


def all_categories(store: Store) -> list[str]:
    return sorted(store.read("all_categories")[0]["titles"])


def subcategories(store: Store, titles: list[str]) -> dict[str, list[str]]:
    return dict(_in_batches(store, "subcategories", titles))


def members(store: Store, titles: list[str], *, with_text: bool) -> dict[str, list[str]]:
    """Each category's articles, without disambiguation pages, which are about no one thing."""
    return dict(_in_batches(store, "members", titles, with_text=with_text))


def article_texts(store: Store, titles: list[str], opening: int) -> dict[str, str]:
    return dict(_in_batches(store, "article_texts", titles, opening=opening))


def _in_batches(store: Store, query: str, titles: list[str], **parameters: Any) -> Iterator[tuple[str, Any]]:
    for start in range(0, len(titles), _BATCH):
        yield from store.read(query, titles=titles[start : start + _BATCH], **parameters)[0]["pairs"]
