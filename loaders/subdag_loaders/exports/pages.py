"""Streaming the pages of an XML export."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from subdag_loaders import limits
from subdag_loaders.blocks import read_blocks, read_head
from subdag_loaders.errors import InputError, LimitError
from subdag_loaders.site import Site
from subdag_loaders.titles import (
    ARTICLE_NAMESPACE,
    CATEGORY_NAMESPACE,
    FILE_NAMESPACE,
    TEMPLATE_NAMESPACE,
    normalise,
)
from subdag_loaders.wikimedia import site_named

_ENGLISH = {
    "category": CATEGORY_NAMESPACE,
    "template": TEMPLATE_NAMESPACE,
    "file": FILE_NAMESPACE,
    "image": FILE_NAMESPACE,
}
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_REDIRECT = re.compile(r"\s*#(\w+)\s*:?\s*\[\[([^\[\]|]*)")
_HEAD_BYTES = 2**18  # ample for the list of namespaces


class Page(NamedTuple):
    namespace: int
    title: str  # without its prefix
    wikitext: str  # of the last revision
    redirect: str | None  # the target, with its prefix


def is_export(path: Path) -> bool:
    """Whether the file is MediaWiki's XML, compressed or not."""
    return re.match(rb"\W*(?:<[?!][^>]*>\s*)*<mediawiki\b", read_head(path, 2**12)) is not None


@dataclass(frozen=True)
class Export:
    path: Path
    site: Site
    namespaces: dict[str, int]  # by prefix in lower case; the English ones work on every wiki

    @classmethod
    def open(cls, path: Path) -> Self:
        """Read the description of the site only."""
        if not is_export(path):
            raise InputError(f"{path} is not a MediaWiki export. Make one with the wiki's Special:Export.")
        events = list(_events(XMLPullParser(["start"]), read_head(path, _HEAD_BYTES), path))
        if not events:
            raise _cut_short(path)
        _, root = events[0]
        names = {
            int(key): namespace
            for namespace in root.iterfind("{*}siteinfo/{*}namespaces/{*}namespace")
            if re.fullmatch(r"-?\d{1,9}", key := namespace.get("key", ""))
        }
        site = site_named(root.findtext("{*}siteinfo/{*}dbname", ""))
        base = root.findtext("{*}siteinfo/{*}base", "")
        address = re.fullmatch(r"(https?://.+?(?:[?&]title=|/wiki/|\.php/)|https?://.+/).*", base)
        category = names.get(CATEGORY_NAMESPACE)
        site = replace(
            site,
            language=root.get(_LANGUAGE, site.language),
            article_url=f"{address[1]}$1" if address else site.article_url,
            category_namespace=(category is not None and category.text) or site.category_namespace,
            capitalises=root.findtext("{*}siteinfo/{*}case") != "case-sensitive",
        )
        return cls(
            path, site, _ENGLISH | {name.text.lower(): key for key, name in names.items() if name.text}
        )

    def split(self, link: str, default: int = ARTICLE_NAMESPACE) -> tuple[int, str]:
        """The namespace and the normalised title that a link names."""
        prefix, colon, rest = link.partition(":")
        if colon and (namespace := self.namespaces.get(normalise(prefix, self.site).lower())) is not None:
            return namespace, normalise(rest, self.site)
        if colon and not prefix.strip():
            return self.split(rest.lstrip(": "))
        return default, normalise(link, self.site)

    def pages(self) -> Iterator[Page]:
        """Every page, in the file's order. A file that is cut short raises an error after its last page."""
        parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
        root, wikitext, unfinished, complete = None, "", 0, False
        for block in read_blocks(self.path):
            unfinished += len(block)
            for event, element in _events(parser, block, self.path):
                if root is None:
                    root, xmlns = element, element.tag.removesuffix("mediawiki")
                    page_tag, revision_tag, text_tag = (xmlns + tag for tag in ("page", "revision", "text"))
                elif event == "start":
                    continue
                elif element.tag == revision_tag:
                    wikitext, unfinished = element.findtext(text_tag, ""), 0
                    element.clear()
                elif element.tag == page_tag:
                    yield self._page(element, xmlns, wikitext)
                    wikitext, unfinished = "", 0
                    root.clear()
                complete = event == "end" and element is root
            if unfinished > limits.LINE_BYTES:
                raise LimitError(
                    f"{self.path} has a page longer than the limit of {limits.LINE_BYTES:,} bytes. "
                    "Check that this is an export of pages."
                )
        if not complete:
            raise _cut_short(self.path)

    def _page(self, page: Element, xmlns: str, wikitext: str) -> Page:
        title, number = page.findtext(xmlns + "title", ""), page.findtext(xmlns + "ns", "").strip()
        if len(title.encode()) > limits.TITLE_BYTES:
            raise LimitError(
                f"{self.path} has a title longer than the limit of {limits.TITLE_BYTES:,} bytes. "
                "Check the file."
            )
        if number.isdecimal():
            namespace = int(number[:9])
            title = (title if namespace == ARTICLE_NAMESPACE else title.split(":", 1)[-1]).replace("_", " ")
        else:  # exports before 2012 have only the prefix
            namespace, title = self.split(title)
        marker, written = page.find(xmlns + "redirect"), _REDIRECT.match(wikitext)
        target = None if marker is None else marker.get("title", "")
        if not target and written and (marker is not None or written[1].lower() == "redirect"):
            target = written[2]
        return Page(namespace, title, wikitext, target)


def _events(parser: "XMLPullParser[Element]", block: bytes, path: Path) -> Iterator[tuple[str, Element]]:
    try:
        parser.feed(block)
        yield from parser.read_events()  # type: ignore[misc]  # we ask only for events with elements
    except ParseError as error:
        raise InputError(f"{path} is damaged: {error}. Fetch or export it again.") from error


def _cut_short(path: Path) -> InputError:
    return InputError(
        f"{path} ends before </mediawiki>, so it is cut short or only an excerpt. Fetch it whole."
    )
