"""Results go to standard output or a file, and notes to standard error."""

import logging
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO, TYPE_CHECKING

import typer

from subdag_loaders.common.printing import counted, printable, shortened
from subdag_loaders.common.writing import replacing, writing_to
from subdag_loaders.errors import SubdagError
from subdag_neo.cli.output_file import is_standard_output
from subdag_neo.render import Format, render

if TYPE_CHECKING:
    from subdag_neo.result import Result


def note(text: str) -> None:
    with suppress(OSError), _given_up_on_failure(sys.stderr):  # the work goes on if nobody listens
        print(printable(text, keep="\n"), file=sys.stderr, flush=True)


def replace_closed_streams() -> None:
    """Python has None for a stream that was closed before it started."""
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115


@contextmanager
def _given_up_on_failure(stream: IO[str]) -> Iterator[None]:
    """Python would flush a broken stream again as it exits, and complain."""
    try:
        yield
    except OSError:
        with Path(os.devnull).open("w") as nowhere, suppress(OSError):
            os.dup2(nowhere.fileno(), stream.fileno())
        raise


def say(lines: Iterable[str]) -> None:
    """Print a report whose lines may hold users' text."""
    emit("".join(printable(line) + "\n" for line in lines))


def emit(text: str, path: Path | None = None) -> None:
    with output_to(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def mark_for_excel(format: str | None, path: Path | None) -> str:
    """The byte order mark that a CSV file starts with, since Excel garbles accents without it."""
    return "\ufeff" if format == "csv" and path and path.suffix else ""


def emit_result(
    result: "Result", format: Format, path: Path | None, *, explain: bool, items: int | None = None
) -> None:
    emit(mark_for_excel(format, path) + render(result, format, explain=explain, items=items), path)
    if items is not None and format not in ("tree", "csv"):
        note(f"--items shortens a tree or a CSV. In {format}, every item is there.")
    if format == "wikitext":  # a page to paste shows no marks
        entries = result.entries
        if aside := sum(entry.partial for entry in entries):
            note(f"{counted(aside, 'partial match', 'partial matches')} set aside; --take lists one.")
        if guessed := [
            entry.name or entry.title for entry in entries if entry.predicted and not entry.partial
        ]:
            note(f"Predicted from wording, not from categories: {shortened('; '.join(guessed), 300)}")
    if format in ("csv", "dot"):  # these have no place for what is not on the page
        for skipped in result.skipped:
            note(f"Skipped {skipped.title}: {skipped.reason}")
        if result.background is not None and not result.headings:
            note("No category is enriched beyond chance.")
        if result.partial_closure:
            note("The closure is partial: only the nearer categories were fetched from the wiki.")
        if result.left_out:
            note(f"{result.left_out:,} more matches were left out; --max-articles keeps more.")


@contextmanager
def output_to(path: Path | None) -> Iterator[IO[bytes]]:
    """Bytes, so that neither the locale nor Windows' line ends change a result. A file appears whole."""
    if path is None or is_standard_output(path):
        if sys.stdout is None:
            raise SubdagError("Standard output is closed, so nothing can be printed.")
        with writing_to("standard output"), _given_up_on_failure(sys.stdout):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    with writing_to(gettempdir()), TemporaryFile() as unnamed:  # so a killed run leaves no draft behind
        yield unnamed
        unnamed.seek(0)
        with replacing(path) as draft, _compressed_as_named(draft) as file:
            shutil.copyfileobj(unnamed, file)


def _compressed_as_named(path: Path) -> IO[bytes]:
    compression = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}.get(path.suffix.lower())
    file: IO[bytes] = import_module(compression).open(path, "wb") if compression else path.open("wb")
    return file


def ask(question: str) -> bool:
    """Without a terminal nobody can answer, which counts as no."""
    return sys.stdin.isatty() and typer.confirm(printable(question), err=True)


def ask_for_text(question: str) -> str:
    return str(typer.prompt(question, default="", show_default=False, err=True))


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def show_notes() -> None:
    """Show our own log, and silence the libraries', whose failures reach us as exceptions."""
    logging.getLogger().addHandler(logging.NullHandler())
    for package in ("subdag_neo", "subdag_loaders"):
        logger = logging.getLogger(package)
        logger.setLevel(logging.INFO)
        logger.handlers = [_Notes()]
