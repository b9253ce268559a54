"""The subject and the text of an e-mail."""

import codecs
import email
import email.policy
import mailbox
from collections.abc import Iterator
from contextlib import closing, suppress
from email.message import EmailMessage, MIMEPart
from pathlib import Path, PurePosixPath

from subdag_loaders.documents.formats import READERS, FormatError, NoTextError, library, page_text


def read_mail(data: bytes) -> tuple[str, str]:
    """With what it quotes and attaches, since "Friday suits me" is about what it answers."""
    message = _parsed(data)
    return " ".join(str(message["subject"] or "").split()), _text(message)


def mails_in(path: Path) -> Iterator[bytes]:
    with closing(mailbox.mbox(path, create=False)) as box:
        yield from map(box.get_bytes, box.keys())


def archived_page_text(data: bytes) -> str:
    """A browser saves a page as a single file in the form of an e-mail."""
    page = _parsed(data).get_body(("html",))
    return page_text(_bytes(page)) if page else ""


def _parsed(data: bytes) -> EmailMessage:
    message = email.message_from_bytes(
        data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=email.policy.default
    )
    if not message.keys():
        raise FormatError("has no headers, so it is no e-mail")
    return message


def _text(message: EmailMessage) -> str:
    return "\n\n".join(filter(None, [_body(message), *_attached(message)]))


def _body(message: EmailMessage) -> str:
    if (plain := message.get_body(("plain",))) and (text := _decoded(plain).strip()):
        return text
    if page := message.get_body(("html",)):
        return str(library("trafilatura", "HTML e-mail").html2txt(f"<html>{_decoded(page)}</html>"))
    return ""


def _attached(message: EmailMessage) -> Iterator[str]:
    """One that cannot be read, such as a photo or a scan, does not spoil the message."""
    for part in message.iter_attachments():
        suffix = PurePosixPath(part.get_filename() or "").suffix.lower()
        if part.get_content_type() == "message/rfc822":
            yield _text(part.get_content())
        elif part.is_multipart():
            yield from _attached(part)
        elif suffix in READERS:
            with suppress(FormatError, NoTextError):
                yield READERS[suffix](_bytes(part))
        elif part.get_content_type() in ("text/plain", "text/markdown"):
            yield _decoded(part)


def _decoded(part: MIMEPart) -> str:
    try:
        text = _bytes(part).decode(part.get_content_charset("utf-8"), errors="replace")
    except LookupError as error:
        raise FormatError(f"names a character set that does not exist ({error})") from error
    return text.replace("\r\n", "\n")


def _bytes(part: MIMEPart) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""
