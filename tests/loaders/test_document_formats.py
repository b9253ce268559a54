"""PDF, Word, HTML and e-mail. LibreOffice, qpdf and pdftoppm made the files in support/documents."""

import gzip
import mailbox
import socket
import sys
from email.message import EmailMessage
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from subdag_loaders.common import limits
from subdag_loaders.documents.formats import PROTECTED, SCAN
from subdag_loaders.documents.reading import read_documents
from subdag_loaders.errors import InputError, MissingExtraError

FILES = Path(__file__).parents[1] / "support" / "documents"
LONG = "The crêpes need flour, eggs and milk, and the batter should rest for an hour. " * 5
MENU = "<ul>" + '<li><a href="/sport">Football</a></li>' * 9 + "</ul>"
PAGE = f"<html><body><nav>{MENU}</nav><article><p>{LONG}</p></article><footer>Privacy</footer></body></html>"


def one(path, data=None):
    if data is not None:
        path.write_bytes(bytes(data))
    (document,) = read_documents(path)
    return document


def words(document):
    return " ".join(document.text.split())


def mail(text, subject="Supper", **how):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.org", subject
    message.set_content(text, **how)
    return message


def word_file(path, changes):
    with ZipFile(FILES / "fixtures.docx") as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(*changes.get(name, (b"", b""))))
    return path


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("catalyst.pdf", "Méthanol from CO₂ The conversion of carbon dioxide"),
        ("no_copying.pdf", "How cells keep genes silent"),  # encrypted, but anyone may open it
        ("fixtures.docx", "Spring Match Notes Cup semi-final Goalkeeper injured"),  # a table
    ],
)
def test_a_file_gives_its_text(tmp_path, name, start):
    assert words(one(FILES / name)).startswith(start)
    packed = gzip.compress((FILES / name).read_bytes())
    assert words(one(tmp_path / f"{name.upper()}.gz", packed)).startswith(start)


@pytest.mark.parametrize(("name", "reason"), [("scan.pdf", SCAN), ("password.pdf", PROTECTED)])
def test_a_file_with_no_text_is_listed_with_the_reason(name, reason):
    assert one(FILES / name).problem == reason


def test_a_word_file_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        one(FILES / "fixtures.docx")


def test_a_saved_page_loses_its_menus_and_its_folder(tmp_path):
    (tmp_path / "Crêpes_files").mkdir()
    (tmp_path / "Crêpes_files" / "advert.html").write_text("<p>Buy</p>")
    latin = PAGE.replace("<body>", '<head><meta charset="windows-1252"></head><body>').encode("cp1252")
    (tmp_path / "Crêpes.html").write_bytes(latin)
    assert words(one(tmp_path)) == LONG.strip()
    assert words(one(tmp_path / "page.mhtml", mail(PAGE, subtype="html"))) == LONG.strip()


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (mail(LONG, charset="latin-1", cte="base64"), LONG),
        (mail(f"<p>Thanks.</p><blockquote>{LONG}</blockquote>", subtype="html"), f"Thanks. {LONG}"),
        (mail(f"<html><style>p {{top: 0}}</style><body>{LONG}</body></html>", subtype="html"), LONG),
        (
            mail("<table><tr><td>Flour</td><td>Eggs<br>Milk</td></tr></table>", subtype="html"),
            "Flour Eggs Milk",
        ),
        (mail(""), "Supper"),
    ],
)
def test_a_mail_gives_its_subject_and_its_words(tmp_path, message, expected):
    document = one(tmp_path / "a.eml", message)
    assert (document.title, document.heading, document.text.split()) == ("a.eml", "Supper", expected.split())


def test_attachments_count_if_they_can_be_read(tmp_path):
    message = mail("Here.")
    message.add_alternative("<p>Here.</p>", subtype="html")
    for name in ("scan.pdf", "password.pdf", "fixtures.docx"):
        message.add_attachment((FILES / name).read_bytes(), "application", "octet-stream", filename=name)
    message.add_attachment(b"\x89PNG", "image", "png", filename="logo.png")
    message.add_attachment(mail("An earlier note."))
    expected = f"Here. {words(one(FILES / 'fixtures.docx'))} An earlier note."
    assert words(one(tmp_path / "a.eml", message)) == expected


def test_a_mailbox_is_many_documents_and_stays_as_it_is(tmp_path):
    box = mailbox.mbox(path := tmp_path / "inbox.mbox")
    box.add(mail("One", subject="Crêpes"))
    box.add(mail("Two", subject=""))
    box.close()
    before = path.read_bytes()
    found = [(document.title, document.text) for document in read_documents(path)]
    assert (found, path.read_bytes()) == ([("Crêpes", "One"), ("inbox.mbox, message 2", "Two")], before)


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingExtraError, match='PDF files needs the "documents" extra'):
        one(FILES / "catalyst.pdf")
    problems = {document.title: document.problem for document in read_documents(FILES)}
    assert (problems["fixtures.docx"], '".[documents]"' in problems["scan.pdf"]) == (None, True)


def test_no_document_causes_a_request(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        doctype = f'<!DOCTYPE html SYSTEM "{url}" [<!ENTITY far SYSTEM "{url}">]>'
        links = (
            f'<meta http-equiv="refresh" content="0;url={url}"><img src="{url}"><iframe src="{url}"></iframe>'
        )
        page = doctype + PAGE.replace("<nav>", f"{links}<nav>&far;")
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        (tmp_path / "address.html").write_text(url)
        (tmp_path / "mail.eml").write_bytes(bytes(mail(page, subtype="html")))
        entity = (b"<w:document", f'<!DOCTYPE d SYSTEM "{url}"><w:document'.encode())
        word_file(tmp_path / "word.docx", {"word/document.xml": entity})
        read = {document.title for document in read_documents(tmp_path) if document.text}
        assert read >= {"page.html", "mail.eml", "word.docx"}
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
