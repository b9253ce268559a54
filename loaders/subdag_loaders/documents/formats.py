"""The text of a PDF, a Word document or a web page, with the "documents" extra.

Each library is handed bytes, never an address or a path, so that no document can make it fetch anything.
"""

import io
import re
import warnings
from collections.abc import Callable
from contextlib import closing
from importlib import import_module
from typing import Any
from zipfile import ZipFile

from subdag_loaders.common import limits
from subdag_loaders.errors import InputError, MissingExtraError

MOST_CHARACTERS = 1_000_000  # of a text are read
SCAN = "it is a scan with no text; run text recognition (OCR) on it first"
PROTECTED = "it is protected by a password; save a copy without one"

_SCANNER_WORDS = 5  # a scanner may stamp a few on each page
_SPLIT_WORD = re.compile("[\x02\ufffe]")  # PDFium's marks for a hyphen at the end of a line
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # the container of .doc files, and of encrypted .docx files


class NoTextError(InputError):
    """The file is whole, but has no text for us. The message is the reason to list it with."""


class FormatError(InputError):
    """The file is not what its name says. The message follows that name."""


def library(name: str, files: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # of what it lacks to download, which we never do
            return import_module(name)
    except ImportError as error:
        raise MissingExtraError(f"Reading {files}", "documents") from error


def pdf_text(data: bytes) -> str:
    pdfium, pages, size, has_image = library("pypdfium2", "PDF files"), [], 0, False
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            for page in document:
                with closing(page):
                    pages.append(page.get_textpage().get_text_bounded())
                    has_image = has_image or any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
                if (size := size + len(pages[-1])) > MOST_CHARACTERS:
                    break
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise NoTextError(PROTECTED) from error
        raise FormatError("is damaged, or is no PDF file") from error
    text = _SPLIT_WORD.sub("", "\n".join(pages)).replace("\r\n", "\n")
    if has_image and len(re.findall(r"\w{1,12}", text)) <= _SCANNER_WORDS * len(pages):
        raise NoTextError(SCAN)
    return text


def word_text(data: bytes) -> str:
    """With its tables and text boxes, and without what a tracked change has deleted."""
    if data.startswith(_OLD_OFFICE):
        is_encrypted = "EncryptedPackage".encode("utf-16-le") in data
        raise NoTextError(PROTECTED if is_encrypted else "it is in Word's old format; save it as .docx")
    mammoth = library("mammoth", "Word files")
    try:
        with ZipFile(file := io.BytesIO(data)) as archive:
            parts = archive.infolist()
        size = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        text: str | None = mammoth.extract_raw_text(file).value if size <= limits.LINE_BYTES else None
    except Exception as error:  # zipfile, zlib, the XML parser and mammoth each have their own
        raise FormatError("is damaged, or is no Word file") from error
    if text is None:
        raise FormatError(f"unpacks to more than the limit of {limits.LINE_BYTES:,} bytes")
    if not text.strip() and any("/media/" in part.filename for part in parts):
        raise NoTextError(SCAN)
    return text


def page_text(data: bytes | str) -> str:
    """The main text, without menus, footers and readers' comments."""
    trafilatura = library("trafilatura", "web pages")
    return str(trafilatura.extract(data, include_comments=False) or trafilatura.html2txt(data))


READERS: dict[str, Callable[[bytes], str]] = {
    ".pdf": pdf_text,
    ".docx": word_text,
    ".html": page_text,
    ".htm": page_text,
    ".xhtml": page_text,
}
