"""The `serve` command."""

import gc
import time
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from subdag_loaders.common import etiquette
from subdag_loaders.errors import UsageError
from subdag_neo.cli.common import StoreOption, chosen_store
from subdag_neo.cli.terminal import note, say

if TYPE_CHECKING:
    from subdag_neo.store import Store


def serve(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="By default 8474, or else a free one.")
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Listen here as a shared site, which visitors cannot change."),
    ] = None,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where visitors find a shared site, if by a name.")
    ] = None,
    live: Annotated[
        list[str] | None, typer.Option(metavar="WIKI", help="Offer a live wiki: a language, or an api.php.")
    ] = None,
    store: StoreOption = None,
) -> None:
    """Make, correct and explore pages in a web browser.

    Example: subdag-neo serve --live en
    """
    if host == "":
        raise UsageError("--host needs an address, such as 127.0.0.1, or 0.0.0.0 for all of this machine's.")
    if url is not None and (host is None or not url.startswith(("http://", "https://"))):
        raise UsageError("--url goes with --host, and is a whole address such as https://tool.example.org.")
    import webbrowser

    from subdag_neo.web.guard import Audience
    from subdag_neo.web.server import serving

    wikis, loaded = live or [], chosen_store(store)
    # A shared site for live wikis does not publish whatever the default store happens to hold.
    is_unasked = host is not None and wikis and loaded.local and store is None
    with nullcontext() if is_unasked else loaded as target:
        _ask_for_contact(wikis)
        _warm_up(None if wikis and store is None else target, is_needed=host is not None and not wikis)
        with serving(target, wikis, Audience(host, url), port) as address, suppress(KeyboardInterrupt):
            say([address])
            note(f"The editor is running{' as a shared site' * (host is not None)}. Ctrl-C stops it.")
            if not no_open and host is None:
                webbrowser.open(address)
            while True:
                time.sleep(3600)


def _ask_for_contact(wikis: list[str]) -> None:
    """Now or never: nobody watches the terminal while a page is being made."""
    from subdag_loaders.mediawiki.live.address import api_address

    if any(etiquette.WIKIMEDIA_HOST.fullmatch(urlsplit(api_address(wiki)).hostname or "") for wiki in wikis):
        etiquette.contact_for_wikimedia()
    etiquette.ask = None


def _warm_up(store: "Store | None", is_needed: bool) -> None:
    """Start the database and load the compiled code, so that the first page need not wait for them."""
    from subdag_neo.organising import compile_kernels
    from subdag_neo.store.store import EmptyStoreError

    with nullcontext() if is_needed else suppress(EmptyStoreError):
        if store:
            store.graph()
    compile_kernels()
    gc.freeze()  # what is loaded stays to the end, and scanning it would hold up an edit
