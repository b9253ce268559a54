"""Telling a user what to type next on a store, in Python or on the command line."""

import os
from pathlib import Path

from subdag_loaders.common.advice import either, setting
from subdag_neo.store.local.places import DEMO, store_folder

_FUNCTIONS = {"results list": "list_results", "views": "refresh_views", "demo": "load_demo"}


def command_for(command: str, store: Path | None, wiki: str | None = None) -> str:
    """What runs `command` on a local store, or with None on a user's own server.

    `wiki` names the live wiki whose store it is.

    >>> command_for("load simplewiki", store_folder(DEMO)), command_for("stop", store_folder(DEMO))
    ("load('simplewiki', store=Store(':demo'))", "Store(':demo').stop()")
    """
    is_default = store is None or (store == store_folder(None) and not os.environ.get("NEO4J_URI"))
    folder = None if is_default else DEMO if store == store_folder(DEMO) else str(store)
    option = f" {setting('store', folder)}" if folder else ""
    option = f" {setting('live', wiki)}" if wiki else option
    python_store = f"Store({folder!r})" if folder else "store" if store is None else None
    return either(_call(command, python_store), f"subdag-neo {command}{option}")


def _call(command: str, store: str | None) -> str:
    if command == "stop":
        return f"{store or 'Store()'}.stop()"
    function, *words = _FUNCTIONS.get(command, command).split()
    return f"{function}({', '.join([*map(repr, words), *([f'store={store}'] if store else [])])})"
