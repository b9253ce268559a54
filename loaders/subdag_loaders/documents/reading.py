"""Reading texts: files, folders, standard input, JSON Lines and XML exports."""

import codecs
import json
import math
import os
import re
import sys
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from subdag_loaders.common.advice import setting
from subdag_loaders.common.jsonl import read_jsonl
from subdag_loaders.common.text_files import STANDARD_INPUT, opened, plain_name, read_text, source_name, tidy
from subdag_loaders.documents.formats import READERS, FormatError, NoTextError
from subdag_loaders.errors import InputError, MissingExtraError
from subdag_loaders.mediawiki.titles import normalise
from subdag_loaders.site import Site

Paths = str | Path | Iterable[str | Path]
Texts = Paths | Mapping[str, str]  # a mapping is from titles to texts

JSON_LINES = (".jsonl", ".ndjson", ".json")
PLAIN_TEXT = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".org", ".adoc", ".tex", ".wiki")
MAIL, MAILBOX, ARCHIVED_PAGE = ".eml", ".mbox", (".mht", ".mhtml")
READABLE = (*PLAIN_TEXT, *JSON_LINES, *READERS, MAIL, MAILBOX, *ARCHIVED_PAGE)
# Any other file that is named is taken for plain text, but not these. Each has a format to save it in.
UNREADABLE = dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx") | {".msg": MAIL}
UNREADABLE |= dict.fromkeys((".epub", ".ppt", ".pptx", ".odp"), ".pdf")
MOST_FILE_BYTES = 2**30


class Document(NamedTuple):
    title: str
    text: str
    heading: str = ""  # the title, if it says what the text is about, as a file's name need not
    problem: str | None = None  # why a file has no text
    weight: float | None = None
    categories: tuple[str, ...] = ()  # that came with it


def read_documents(texts: Texts) -> Iterator[Document]:
    """A file is one document, named after it. JSON Lines, exports and mailboxes hold many, with titles."""
    if isinstance(texts, Mapping):
        yield from (Document(title, text, title) for title, text in texts.items())
        return
    paths = listed(texts)
    namesakes = Counter(path.name for path in paths)
    for path in paths:
        if path.is_dir():
            yield from _in_folder(path, path if len(paths) > 1 else Path())
        else:
            yield from _in_file(path, path.name if namesakes[path.name] == 1 else path.as_posix())


def read_examples(paths: Paths, wanted: Container[str], site: Site | None) -> Iterator[tuple[str, str]]:
    """The titles and texts of the `wanted` articles in JSON Lines and exports."""
    for path in listed(paths):
        if _is_json_lines(path):
            for document in _in_json_lines(path, needs_titles=True):
                title = document.title
                if site and title not in wanted:
                    title = normalise(title, site)
                if title in wanted:
                    yield title, document.text
        elif _is_export(path):
            yield from _in_export(path, wanted)
        else:
            raise InputError(
                f"{setting('texts')}: {source_name(path)} is neither JSON Lines (.jsonl, with a title and a "
                "text on each line) nor a MediaWiki XML export (.xml)."
            )


def listed(paths: Paths) -> list[Path]:
    """The distinct paths, once each is known to exist."""
    found = list(dict.fromkeys(map(Path, [paths] if isinstance(paths, str | Path) else paths)))
    for path in found:
        if str(path) != STANDARD_INPUT and not os.path.exists(path):  # noqa: PTH110, as a long name is no error
            raise InputError(
                f"There is no file or folder {path}. Check the name; a text can be piped in too."
            )
    return found


def _in_folder(folder: Path, prefix: Path) -> Iterator[Document]:
    """Every file at any depth, except hidden ones. One that cannot be read does not stop the rest."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    # A browser saves the pictures and scripts of "Page.html" in "Page_files".
    assets = {name.with_name(f"{name.stem}_files") for name in names if name.suffix in (".htm", ".html")}
    names = [name for name in names if not _is_hidden(name) and assets.isdisjoint(name.parents)]
    if not names:
        raise InputError(f"The folder {folder} has no files. Put texts in it, or name another.")
    for name in names:
        path, title = folder / name, _storable((prefix / name).as_posix())
        try:
            if plain_name(path).suffix in READABLE or _is_export(path):
                yield from _in_file(path, title)
            else:
                yield Document(title, "", problem=_unreadable(path))
        except (InputError, MissingExtraError) as error:
            yield Document(title, "", problem=_storable(str(error)))


def _is_hidden(name: Path) -> bool:
    """Word keeps a "~$" file beside each document that is open."""
    return any(part.startswith((".", "~$")) for part in name.parts)


def _unreadable(path: Path) -> str:
    if other := UNREADABLE.get(suffix := plain_name(path).suffix):
        return f"{suffix} files are not read; save it as {other}"
    return "not text, PDF, Word, HTML or e-mail"


def _in_file(path: Path, title: str) -> Iterator[Document]:
    suffix, title = plain_name(path).suffix, _storable(source_name(title))
    if _is_json_lines(path):
        yield from _in_json_lines(path)
    elif _is_export(path):
        yield from (Document(title, text, title) for title, text in _in_export(path, None))
    elif suffix in UNREADABLE:
        raise InputError(f"{path}: {_unreadable(path)}.")
    elif suffix == MAILBOX:
        yield from _in_mailbox(path, title)
    elif suffix in READABLE and suffix not in PLAIN_TEXT:
        try:
            yield _extracted(_file_bytes(path), suffix, title)
        except FormatError as error:
            raise InputError(f"{path} {error}. Check the file.") from error
    else:
        yield Document(title, read_text(path))


def _file_bytes(path: Path) -> bytes:
    with opened(path) as stream:
        data = stream.read(MOST_FILE_BYTES + 1)
    if len(data) > MOST_FILE_BYTES:
        raise FormatError(f"is larger than the limit of {MOST_FILE_BYTES:,} bytes")
    return data


def _extracted(data: bytes, suffix: str, title: str) -> Document:
    from subdag_loaders.documents import mail

    try:
        if suffix == MAIL:
            subject, text = mail.read_mail(data)
            return Document(title, _storable(text.strip() or subject), _storable(subject))
        return Document(title, _storable(READERS.get(suffix, mail.archived_page_text)(data)))
    except NoTextError as error:
        return Document(title, "", problem=str(error))


def _in_mailbox(path: Path, title: str) -> Iterator[Document]:
    """Each message is named by its subject."""
    from subdag_loaders.documents.mail import mails_in

    number = 0
    for number, data in enumerate(mails_in(path), 1):
        try:
            document = _extracted(data, MAIL, f"{title}, message {number}")
        except FormatError as error:
            document = Document(f"{title}, message {number}", "", problem=f"it {error}")
        yield document._replace(title=document.heading or document.title)
    if not number:
        raise InputError(f"{path} holds no message. Check that it is a mailbox, and is not compressed.")


def _in_json_lines(path: Path, needs_titles: bool = False) -> Iterator[Document]:
    line = 0
    for line, record in read_jsonl(path):
        where = f"{source_name(path)}, line {line}"
        # Examples to learn from have their categories in the graph.
        weight, categories = (
            (None, ()) if needs_titles else (_weight(record, where), _categories(record, where))
        )
        title, text = record.get("title"), record.get("text", None if categories else ...)
        if not isinstance(text, str | None):
            raise _lacks("text", record, where)
        title = tidy(str(title)).strip() if isinstance(title, str | int | float) else title
        if not (title and isinstance(title, str)) and (needs_titles or title):
            raise _lacks("title", record, where)
        name = title or _storable(f"{source_name(path.name)}, line {line}")
        yield Document(name, text or "", title or "", weight=weight, categories=categories)
    if not line:
        raise InputError(f"{source_name(path)} is empty. Check that it was written to its end.")


def _weight(record: dict[str, Any], where: str) -> float | None:
    if (given := record.get("weight")) in (None, ""):
        return None
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(given, bool) and 0 <= (weight := float(given)) < math.inf:
            return weight
    raise InputError(f'{where}: "weight" is {json.dumps(given)[:40]}. Give a number, 0 or more.')


def _categories(record: dict[str, Any], where: str) -> tuple[str, ...]:
    """A list of names or ids, or a single one."""
    given = record.get("categories")
    names = given if isinstance(given, list) else [] if given is None else [given]
    if not all(type(name) in (str, int) for name in names):
        raise InputError(f'{where}: "categories" is not a list of names. Write ["Physics", "History"].')
    return tuple(dict.fromkeys(filter(None, (tidy(str(name)).strip() for name in names))))


def _lacks(key: str, record: dict[str, Any], where: str) -> InputError:
    cause = f'"{key}" is not a string' if record.get(key) else f'there is no "{key}"'
    return InputError(f'{where}: {cause}. Write {{"title": "...", "text": "..."}}.')


def _in_export(path: Path, wanted: Container[str] | None) -> Iterator[tuple[str, str]]:
    from subdag_loaders.mediawiki.exports.texts import read_texts

    return read_texts(path, wanted)


def _is_export(path: Path) -> bool:
    if not plain_name(path).suffix.startswith(".xml"):  # parts of a dump end in .xml-p1p41242
        return False
    from subdag_loaders.mediawiki.exports.pages import is_export

    return is_export(path)


def _is_json_lines(path: Path) -> bool:
    if str(path) != STANDARD_INPUT:
        return plain_name(path).suffix in JSON_LINES
    start = sys.stdin.buffer.peek().removeprefix(codecs.BOM_UTF8)  # type: ignore[union-attr]
    return re.match(rb'\s*\{\s*"', start) is not None


def _storable(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return name.encode(errors="backslashreplace").decode()
