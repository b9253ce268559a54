"""The `check` command."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Literal

import typer

from subdag_loaders.errors import InputError, LimitError, NotFoundError, SubdagError, UsageError
from subdag_neo.cli.common import (
    LiveOption,
    NoSaveOption,
    OutputOption,
    SchedulerOption,
    StoreOption,
    WorkersOption,
    chosen_store,
    store_for_page,
)
from subdag_neo.cli.output_file import DIFF_SUFFIXES, LINES_SUFFIXES, PAGE_SUFFIXES, check_output, format_for
from subdag_neo.cli.terminal import emit, mark_for_excel, note, output_to

if TYPE_CHECKING:
    from subdag_neo.api.batching.requests import Failure
    from subdag_neo.editing.checking.findings import Report
    from subdag_neo.store import Store

_FORMATS = ("json", "csv", "wikitext")
_SUFFIXES: dict[str, str] = {k: v for k, v in {**PAGE_SUFFIXES, **LINES_SUFFIXES}.items() if v in _FORMATS}


def check(
    pages: Annotated[
        list[str] | None, typer.Argument(metavar="[PAGE]...", help="By default the whole loaded wiki.")
    ] = None,
    wikitext: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check the page in this file.")
    ] = None,
    live: LiveOption = None,
    fix: Annotated[bool, typer.Option("--fix", help="Print the page with the safe edits made.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print those edits as a diff.")] = False,
    format: Annotated[
        Literal["tree", "table", "json", "csv", "wikitext"] | None,
        typer.Option("--format", "-f", help="By default each finding (tree), or for a whole wiki a table."),
    ] = None,
    output: OutputOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    no_save: NoSaveOption = False,
    store: StoreOption = None,
) -> None:
    """Find what is wrong with a disambiguation page, or which pages of the wiki need work most.

    Example: subdag-neo check Mercury --live en
    """
    pages = pages or []
    is_whole_wiki = not (pages or wikitext)
    if (wikitext or fix or diff) and (len(pages) > 1 or is_whole_wiki):
        raise UsageError("--wikitext, --fix and --diff are for one page: name it, or give its file.")
    if is_whole_wiki and live:
        raise UsageError("Name the pages to check on a live wiki. To check all of them, load the wiki.")
    if (workers or scheduler) and not is_whole_wiki:
        raise UsageError("--workers and --scheduler are for a whole wiki, so name no page.")
    if (fix or diff) and format not in (None, "wikitext"):
        raise UsageError(
            f"--fix and --diff print the page's wikitext, so they cannot go with --format {format}."
        )
    chosen: str | None = "diff" if diff else "wikitext" if fix else format
    chosen = format_for(output, chosen, {**DIFF_SUFFIXES} if diff else _SUFFIXES)
    check_output(output, [None if fix and not diff else wikitext])
    from subdag_neo.api import check as job
    from subdag_neo.editing.page import read_page

    source = _Pages(store, live, read_page(wikitext) if wikitext else None)
    if fix or diff:
        page = next(iter(pages), None)
        with source.ready_for(page) as ready:
            mended = job.fix(page, wikitext=source.wikitext, store=ready)
        emit(
            mended.diff(wikitext.name if wikitext else mended.result.page) if diff else mended.wikitext,
            output,
        )
        note(f"Edit summary: {mended.summary}" if mended.summary else "No safe edit is needed.")
        return
    with chosen_store(store, live) as target, ExitStack() as written:
        sheet = _Sheet(
            chosen or ("table" if is_whole_wiki else "tree"), written.enter_context(output_to(output))
        )
        sheet.mark = mark_for_excel(chosen, output)

        def finish() -> None:
            sheet.end()
            written.close()

        if is_whole_wiki:
            outcomes = job.worklist(
                store=target, save=not no_save, workers=workers, scheduler=scheduler, finish=finish
            )
        else:
            outcomes = source.checked([*pages] or [None], not no_save, finish)
        with closing(outcomes):
            for outcome in outcomes:
                sheet.add(outcome, target)
    if sheet.failures:
        raise SubdagError(f"{sheet.failures:,} of the pages could not be checked. The rest are done.")


@dataclass(frozen=True)
class _Pages:
    """Where named pages come from."""

    folder: Path | None
    live: str | None
    wikitext: str | None

    def ready_for(self, page: str | None) -> "AbstractContextManager[Store]":
        from subdag_neo.editing.regroup import wanted

        keyword, titles = wanted(self.wikitext, page) if self.wikitext else (page, [])
        return store_for_page(self.folder, self.live, keyword, titles)

    def checked(
        self, pages: list[str | None], save: bool, finish: Callable[[], None]
    ) -> "Generator[Report | Failure, None, None]":
        from subdag_neo.api import check as job
        from subdag_neo.api.batching.requests import Failure
        from subdag_neo.store.store import EmptyStoreError

        for page in pages:
            try:
                with self.ready_for(page) as ready:
                    report = job.check(page, wikitext=self.wikitext, store=ready, save=save)
            except (NotFoundError, InputError, LimitError) as error:
                if len(pages) == 1 or isinstance(error, EmptyStoreError):
                    raise
                yield Failure(page or "", str(error))
                continue
            if self.live and report.command:
                report = replace(report, command=job.draft_command(report.page, self.live))
            yield report
        finish()


class _Sheet:
    """The output. Nothing is written before the first page, so an early failure leaves none."""

    def __init__(self, format: str, file: IO[bytes]) -> None:
        from subdag_neo.render.findings import WRITERS

        self.format, self.file, self.writer = format, file, WRITERS[format]()
        self.failures, self.mark, self.started = 0, "", False

    def add(self, outcome: "Report | Failure", store: "Store") -> None:
        from subdag_neo.api.batching.requests import Failure, as_data
        from subdag_neo.render.json import to_json

        if self.format == "wikitext" and not self.writer.site:
            self.writer.site = store.graph().site
        if isinstance(outcome, Failure):
            self.failures += 1
            note(outcome.note)
            self._write(f"{to_json(as_data(outcome))}\n" if self.format == "json" else "")
        else:
            self._write(self.writer.add(outcome))

    def end(self) -> None:
        self._write(self.writer.end())
        for line in self.writer.skipped() if self.format in ("json", "csv") else ():
            note(line)
        if self.writer.lacks_wikitext:
            note("For those checks, load the wiki with --with-text, or use --live or --wikitext.")

    def _write(self, text: str) -> None:
        start, self.started = "" if self.started else self.mark + self.writer.start(), True
        self.file.write((start + text).encode(errors="backslashreplace"))
        self.file.flush()
