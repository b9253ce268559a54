"""The `infer` command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from subdag_loaders.errors import UsageError
from subdag_neo.cli.common import (
    ExplainOption,
    LiveOption,
    NoSaveOption,
    OutputOption,
    StoreOption,
    chosen_store,
    expand_settings,
)
from subdag_neo.cli.terminal import check_output, emit
from subdag_neo.options import Options
from subdag_neo.render import Format, render

if TYPE_CHECKING:
    from collections.abc import Iterable

    from subdag_neo.store import Store


def _input(text: str, *flags: str, **extra: Any) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel="Input", **extra)


@expand_settings
def infer(
    options: Options,
    keyword: Annotated[str | None, typer.Argument(help="What to search for, or the page's name.")] = None,
    articles: Annotated[Path | None, _input("Titles, or titles and weights.", metavar="FILE")] = None,
    everything: Annotated[bool, _input("Summarise every item of the graph.", "--all")] = False,
    documents: Annotated[list[Path] | None, _input("Your own texts; needs `train`.", metavar="PATH")] = None,
    wikitext: Annotated[Path | None, _input("An existing page to regroup.", metavar="FILE")] = None,
    regroup: Annotated[Literal["loose", "all"] | None, _input("Entries of --wikitext to place.")] = None,
    diff: Annotated[bool, _input("Show the change to --wikitext.", "--diff")] = False,
    live: LiveOption = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Fetch from the live wiki again.")] = False,
    format: Annotated[
        Format | None, typer.Option("--format", "-f", help="By default a tree, or wikitext for --wikitext.")
    ] = None,
    output: OutputOption = None,
    explain: ExplainOption = False,
    no_save: NoSaveOption = False,
    store: StoreOption = None,
) -> None:
    """Organise a keyword's articles under the best headings.

    Example: subdag-neo infer Apple
    """
    inputs = {"--articles": articles, "--all": everything, "--documents": documents, "--wikitext": wikitext}
    _check_usage(keyword, [flag for flag, value in inputs.items() if value], live)
    for flag, given, needed, present in [
        ("--diff", diff, "--wikitext", wikitext),
        ("--regroup", regroup, "--wikitext", wikitext),
        ("--refresh", refresh, "--live", live),
    ]:
        if given and not present:
            raise UsageError(f"{flag} needs {needed}.")
    check_output(output)
    if format == "wikitext" and options.match is None:
        options = replace(options, match="strict")  # Wikipedia reverts partial matches

    def source(keyword: str | None, titles: "Iterable[str]") -> "Store":
        chosen = chosen_store(store, live)
        if live is None:
            return chosen
        from subdag_neo.live import fetch_live

        return fetch_live(live, keyword, list(titles), options, refresh=refresh)

    if wikitext:
        from subdag_neo.editing import page as pages
        from subdag_neo.editing import regroup as editing

        text = pages.read_page(wikitext)
        with source(*editing.wanted(text, keyword)) as target:
            page = editing.regroup(
                text, options, page=keyword, scope=regroup or "loose", store=target, save=not no_save
            )
        if diff or ((format or "wikitext") == "wikitext" and not (explain and format is None)):
            emit(page.diff(wikitext.name) if diff else page.wikitext, output)
            return
        result = page.result
    elif documents:
        from subdag_neo.topics.documents import infer_documents

        with source(None, ()) as target:
            result = infer_documents(documents, options, page=keyword, store=target, save=not no_save)
    else:
        from subdag_neo import inference

        given = None
        if articles:
            from subdag_loaders.article_lists import read_articles

            given = read_articles(articles)
        name = keyword or (articles.name.partition(".")[0].strip("-") or None if articles else None)
        with source(None if articles else keyword, given or ()) as target:
            result = inference.infer(
                name, options, articles="all" if everything else given, store=target, save=not no_save
            )
    emit(render(result, format or "tree", explain=explain), output)


def _check_usage(keyword: str | None, inputs: list[str], live: str | None) -> None:
    if len(inputs) > 1:
        raise UsageError(f"Give only one of {' and '.join(inputs)}.")
    if not inputs and keyword is None:
        raise UsageError(
            "Give a keyword, as in `subdag-neo infer Apple`, or --articles, --all, --documents or --wikitext."
        )
    if live and inputs in (["--all"], ["--documents"]):
        raise UsageError(f"{inputs[0]} needs a loaded graph, so it cannot go with --live.")
