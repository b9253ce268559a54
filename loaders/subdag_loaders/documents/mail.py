"""The subject and the text of an e-mail, with the "documents" extra."""

import codecs
import email
import email.policy
import mailbox
from collections.abc import Iterator
from contextlib import closing, suppress
from email.message import EmailMessage, MIMEPart
from pathlib import Path, PurePosixPath

from subdag_loaders.documents.formats import READERS, FormatError, NoTextError, library, page_text

SHORT_REPLY = 300  # characters; "Yes, Friday suits me" is about what it answers


def read_mail(data: bytes) -> tuple[str, str]:
    """What the sender wrote, forwarded and attached. What a reply quotes counts only if it says little."""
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
    parts = _body(message)
    quoted = parts.get("text", "")
    own = [parts.get("text_top"), quoted if parts.get("type") == "forward" else "", parts.get("text_bottom")]
    text = "\n\n".join(filter(None, [*own, *_attached(message)]))
    return f"{text}\n\n{quoted}".strip() if len(text) < SHORT_REPLY and quoted not in text else text


def _body(message: EmailMessage) -> dict[str, str]:
    """What is quoted or forwarded as "text", between "text_top" and "text_bottom"."""
    quotequail = library("quotequail", "e-mail")
    if (plain := message.get_body(("plain",))) and (text := _decoded(plain)).strip():
        return quotequail.unwrap(text) or {"text_top": text}
    if not (page := message.get_body(("html",))) or not (markup := _decoded(page)).strip():
        return {}
    parts, as_text = (
        quotequail.unwrap_html(markup) or {"html_top": markup},
        library("trafilatura", "e-mail").html2txt,
    )
    return parts | {
        name.replace("html", "text"): as_text(f"<html><body>{part}</body></html>")
        for name, part in parts.items()
        if name.startswith("html")
    }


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
