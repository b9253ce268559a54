"""The `infer` command."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from subdag_loaders.common.settings import option
from subdag_loaders.errors import UsageError
from subdag_loaders.tables.layout import LIST_SETTINGS, Layout
from subdag_neo.cli.common import (
    ExplainOption,
    FormatOption,
    ItemsOption,
    NoSaveOption,
    OutputOption,
    StoreOption,
    chosen_store,
    expand_settings,
    some_settings,
    store_for_page,
)
from subdag_neo.cli.output_file import DIFF_SUFFIXES, PAGE_SUFFIXES, check_output, format_for
from subdag_neo.cli.terminal import ask, emit, emit_result, note
from subdag_neo.options import Options

if TYPE_CHECKING:
    from subdag_neo.api.infer import Articles
    from subdag_neo.result import Result

    ListLayout = Layout
else:
    ListLayout = some_settings(Layout, LIST_SETTINGS)


@dataclass(frozen=True)
class Input:
    """Where the articles come from, if not from a keyword's matches in the loaded graph."""

    articles: Path | None = option(None, "Input", "Titles, or a table of titles and weights.", metavar="FILE")
    where: tuple[str, ...] = option((), "Input", "Only these rows of --articles.", metavar="COLUMN=VALUE")
    all: bool = option(False, "Input", "Summarise every item of the graph.")
    within: str | None = option(None, "Input", "Only the items below this category.", metavar="CATEGORY")
    against: str | None = option(
        None,
        "Input",
        "Compare with a list or a background, `all`, or the rows with COLUMN=VALUE.",
        metavar="FILE",
    )
    documents: tuple[str, ...] = option((), "Input", "Your own files, folders or JSON Lines.", metavar="PATH")
    wikitext: Path | None = option(None, "Input", "An existing page, returned in sections.", metavar="FILE")
    category: str | None = option(
        None, "Input", "A category's articles, as a list in sections.", metavar="NAME"
    )
    regroup: Literal["loose", "all"] | None = option(None, "Input", "Which of the editors' entries to place.")
    diff: bool = option(False, "Input", "Show only the change to --wikitext, or to the wiki's own page.")
    live: str | None = option(None, "Input", "Ask a live wiki: a language, or an api.php.", metavar="WIKI")
    refresh: bool = option(False, "Input", "Fetch from the live wiki again.")

    def __post_init__(self) -> None:
        if len(self.given) > 1:
            raise UsageError(f"Give only one of --{' and --'.join(self.given)}.")
        for name in ("within", "against"):
            if getattr(self, name) is not None and (self.live or self.documents or self.diff or self.regroup):
                raise UsageError(f"--{name} works on a loaded graph, with --articles or --all.")
        if self.where and not self.articles:
            raise UsageError("--where filters the rows of a table. Name that table with --articles.")
        if self.refresh and not self.live:
            raise UsageError("--refresh needs --live.")
        for name in ("regroup", "diff"):
            if getattr(self, name) and self.given not in ([], ["wikitext"]):
                raise UsageError(
                    f"--{name} needs a keyword or --wikitext, and cannot go with --{self.given[0]}."
                )
        if self.live and (self.all or self.documents):
            raise UsageError(f"--{self.given[0]} needs a loaded graph, so it cannot go with --live.")

    @property
    def given(self) -> list[str]:
        return [
            name for name in ("articles", "all", "documents", "wikitext", "category") if getattr(self, name)
        ]


@expand_settings
def infer(
    source: Input,
    columns: ListLayout,
    options: Options,
    keyword: Annotated[str | None, typer.Argument(help="What to search for, or the page's name.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    explain: ExplainOption = False,
    items: ItemsOption = None,
    no_save: NoSaveOption = False,
    store: StoreOption = None,
) -> None:
    """Organise a keyword's articles under the best headings.

    Example: subdag-neo infer Apple
    """
    if keyword is None and not (source.given or source.within or source.against):
        raise UsageError("Give a keyword, as in `subdag-neo infer Apple`. For other inputs, see --help.")
    layout = Layout(**vars(columns))
    if layout != Layout() and not (source.articles or source.against):
        raise UsageError("The options for tables apply to --articles. For the graph's, give them to `load`.")
    if source.diff:
        format_for(output, "diff", DIFF_SUFFIXES)
    else:
        format = format_for(output, format, PAGE_SUFFIXES)
    format = format or ("wikitext" if source.wikitext and not explain else "tree")
    may_replace_page = format == "wikitext" and not source.diff
    check_output(
        output,
        [source.articles, source.against, *source.documents, None if may_replace_page else source.wikitext],
    )
    if source.documents:
        from subdag_neo.api.documents import infer_documents

        with chosen_store(store) as target:
            result = infer_documents(
                source.documents, options, page=keyword, store=target, save=not no_save, ask=ask
            )
    else:
        result = _infer(source, layout, options, keyword, store, save=not no_save)
    if source.diff:
        from subdag_neo.editing.changes import unified_diff

        name = source.wikitext.name if source.wikitext else result.page
        emit(unified_diff(result.source or "", result.render("wikitext"), name), output)
    else:
        emit_result(result, format, output, explain=explain, items=items)
    if result.source is not None and (source.diff or format == "wikitext"):
        from subdag_neo.editing.changes import edit_summary

        if summary := edit_summary(result):
            note(f"Edit summary: {summary}")
    elif source.diff:
        note(f'The text of a page "{result.page}" is not in this store, so the diff makes a new page.')


def _infer(
    source: Input, layout: Layout, options: Options, keyword: str | None, folder: Path | None, save: bool
) -> "Result":
    from subdag_neo.api import infer as job

    articles: job.Articles | None = "all" if source.all else None
    search, titles, wikitext = None if source.category else keyword, list(options.take), None
    if source.wikitext:
        from subdag_neo.editing.page import read_page
        from subdag_neo.editing.regroup import wanted

        wikitext = read_page(source.wikitext)
        search, linked = wanted(wikitext, keyword)
        titles += linked
    elif source.articles:
        from subdag_loaders.tables.article_lists import read_articles

        articles = read_articles(source.articles, layout, source.where)
        search, titles = None, list(articles)
    against = _other_side(source, layout)
    with store_for_page(
        folder, source.live, search, titles, options, category=source.category, refresh=source.refresh
    ) as store:
        return job.infer(
            keyword,
            options,
            articles=articles,
            category=source.category,
            wikitext=wikitext,
            scope=source.regroup,
            within=source.within,
            against=against,
            store=store,
            save=save,
        )


def _other_side(source: Input, layout: Layout) -> "Articles | None":
    if source.against is None:
        return None
    from subdag_loaders.tables.article_lists import read_other_side

    if source.against == "all" and not Path("all").is_file():
        return "all"
    return read_other_side(source.against, source.articles, layout, source.where)
