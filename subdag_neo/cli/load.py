"""The commands that fill and empty a store."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subdag_loaders.errors import StoreError
from subdag_loaders.mediawiki.download import Download
from subdag_loaders.tables.layout import Layout
from subdag_neo.cleaning.settings import Cleaning
from subdag_neo.cli.common import LiveOption, StoreOption, chosen_store, expand_settings
from subdag_neo.cli.terminal import ask, emit, say

if TYPE_CHECKING:
    from subdag_neo.store import Store
    from subdag_neo.store.graph_info import GraphInfo


@expand_settings
def load(
    cleaning: Cleaning,
    download: Download,
    layout: Layout,
    sources: Annotated[list[str] | None, typer.Argument(help="A wiki's name, a folder, or files.")] = None,
    pattern: Annotated[
        str | None,
        typer.Option(metavar="CYPHER", help="Read your own nodes in Neo4j, named from the items up."),
    ] = None,
    query: Annotated[
        list[str] | None,
        typer.Option(metavar="CYPHER", help="Read a table from your Neo4j; may be repeated."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace the graph that is loaded.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Agree to a first load into NEO4J_URI.")] = False,
    store: StoreOption = None,
) -> None:
    """Load a category graph into Neo4j.

    Example: subdag-neo load simplewiki
    """
    from subdag_neo.api import load as job

    with chosen_store(store) as target:
        before = _replaced(target)
        graph = job.load(
            *sources or (),
            *([job.OwnGraph(pattern, query or ())] if pattern or query else ()),
            store=target,
            replace=replace,
            yes=yes,
            ask=ask,
            cleaning=cleaning,
            download=download,
            layout=layout,
        )
        say([f"Loaded into {target}", *report_lines(graph), *_kept_lines(target, before)])
        subject = "KEYWORD" if graph.site else "--articles genes.txt" if graph.is_ontology else "--all"
        say(["", f"Next: {target.command(f'infer {subject}')}"])


def views(
    files: Annotated[list[Path] | None, typer.Argument(help="Page view files, hourly or complete.")] = None,
    day: Annotated[str, typer.Option(metavar="YYYYMMDD", help="The day to fetch, without files.")] = "recent",
    mirror: Annotated[str, typer.Option(metavar="URL", help="The site to fetch from.")] = Download.mirror,
    wiki: Annotated[str | None, typer.Option(metavar="NAME", help="Whose views, if no dump told.")] = None,
    store: StoreOption = None,
) -> None:
    """Replace the page views, without loading the graph again.

    Example: subdag-neo views --day 20260101
    """
    from subdag_neo.api.views import refresh_views

    with chosen_store(store) as target:
        download = Download(views=day, mirror=mirror, wiki=wiki)
        counts = refresh_views(*files or (), store=target, download=download).counts
    say([f"{counts['articles with views']:,} of {counts['articles']:,} articles have views now."])


def unload(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    live: LiveOption = None,
    store: StoreOption = None,
) -> None:
    """Remove our graph and saved results, and nothing else."""
    from subdag_neo.api import load as job

    with chosen_store(store, live) as target:
        if not (yes or ask(f"Remove the graph and the saved results from {target}?")):
            raise StoreError(
                f"Nothing was removed. To remove the graph and results from {target}, pass --yes."
            )
        before = _replaced(target)
        kept = job.unload(target)
        say([f"{target} holds no graph now.", *_kept_lines(target, before)])
        if kept:
            say([f"{kept:,} nodes stay, with the label SubdagKept, for what you added to them."])


def demo(store: StoreOption = None) -> None:
    """Load a small invented wiki and print its Apple page."""
    from subdag_neo.api.browsing import browser_link
    from subdag_neo.api.infer import infer
    from subdag_neo.api.load import load_demo
    from subdag_neo.cli.server import login_lines
    from subdag_neo.render import render

    with load_demo(chosen_store(store) if store else None) as target:
        emit(render(infer("Apple", store=target), "tree"))
        say(
            [
                "",
                "This wiki is invented. See the page in Neo4j Browser:",
                f"  {browser_link('Apple', target)}",
            ]
        )
        tries = ["infer Mercury --explain", "infer Apple --format wikitext", "browse Apple", "stop"]
        say([*login_lines(target), "", "Correct it in your web browser:", f"  {target.command('serve')}"])
        say(["", "Type next:", *(f"  {target.command(command)}" for command in tries)])
        say(["", "Or load a real wiki:", "  subdag-neo load simplewiki"])


def report_lines(graph: "GraphInfo") -> Iterator[str]:
    yield f"  Sources: {', '.join(graph.sources)}"
    yield f"  Rules:   {'wiki' if graph.site else 'none (every name is kept)'}"
    if graph.top and graph.site:
        yield f"  Top:     {graph.top}"
    for what, count in graph.counts.items():
        if count:
            yield f"  {count:>13,} {what if graph.site else what.replace('articles', 'items')}"
    if graph.left_out:
        yield "Left out"
        yield from (f"  {count:>13,} {reason}" for reason, count in graph.left_out.items())
    yield from (f"Note: {text}" for text in graph.notes)


def _replaced(store: "Store") -> list[Path]:
    return store.local.replaced() if store.local else []


def _kept_lines(store: "Store", before: list[Path]) -> Iterator[str]:
    for folder in _replaced(store):
        if folder not in before:
            yield f"The old graph, with all that was added to it by hand, is kept in {folder}"
            yield "  Open that with --store, or delete it when you no longer need it."
