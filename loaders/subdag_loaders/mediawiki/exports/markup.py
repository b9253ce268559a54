"""What a page's wikitext says, short of expanding its templates.

Patterns, not a parser: an export has millions of pages, and only links and plain words are wanted. Each
alternative of a pattern starts with a fixed character, never with `^`, so that `re` can skip ahead to it.
"""

import re
from collections.abc import Iterator
from operator import itemgetter

from subdag_loaders.mediawiki.exports.pages import Export
from subdag_loaders.mediawiki.titles import (
    CATEGORY_NAMESPACE,
    FILE_NAMESPACE,
    TEMPLATE_NAMESPACE,
    decode_entities,
)


def _elements(*tags: str) -> re.Pattern[str]:
    """Comments, and these elements with their content. One that is never closed stops at the next like it."""
    opening = rf"<({'|'.join(tags)})(?:\s[^<>]*)?(?<!/)>"
    return re.compile(rf"<!--.*?(?:-->|\Z)|{opening}(?:[^<]++|<(?!/?\1\b))*+</\1\s*>", re.I | re.S)


_LITERAL = ("nowiki", "pre", "syntaxhighlight", "source", "math")
_INERT_ON_PAGE = _elements(*_LITERAL, "includeonly")
_INERT_IN_TEMPLATE = _elements(*_LITERAL, "noinclude")
_NOT_PROSE = _elements(
    *("ref", "references", "gallery", "imagemap", "timeline", "score", "table", "includeonly"), *_LITERAL[2:]
)
_ONLY_INCLUDED = re.compile(r"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.S)
_PREFIXED_LINK = re.compile(r"\[\[([^\[\]{}<>|:\n]++:[^\[\]{}<>|\n]++)(?:\||\]\])")
_LEGAL = re.compile(r"[^\[\]{}<>|\x00-\x1f]{1,255}")  # a link to any other title is shown as text
_TEMPLATE = re.compile(r"\{\{\s*+([^\[\]{}<>|#\n]++)\s*+(?=\||\}\})")
_DESCRIPTION = re.compile(r"\{\{\s*(?:short[ _]description\s*\|(?:\s*1\s*=)?|SHORTDESC:)([^{}|]*)", re.I)
_BOLD = re.compile(r"'''(.{1,200}?)'''(?!')")
_BRACES = re.compile(r"\{\{()|\n[ :]*+\{\|()|\}\}|\n *+\|\}(?!\})")  # a group marks an opening
_INNER_LINK = re.compile(r"\[\[([^\[\]|]*+)(?:\|((?:[^\[\]]|\[(?!\[)[^\[\]]*+\])*+))?\]\]")
_WEB_LINK = re.compile(r"\[(?:https?:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_LANGUAGE_PREFIX = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple):")
_PICTURE = re.compile(r":.*\.(?:jpe?g|png|svg|gif|tiff?|webp|og[gv]|webm)\s*$", re.I)
_BREAK = re.compile(r"<br\b[^<>]*>", re.I)
_LINE_MARKS = re.compile(r"\n(?:[*#:;=]+|-{4,})")
_DECORATION = re.compile(r"</?[A-Za-z][^<>]*>|''+|__[^\W_]+__|=(?<!==)=*+[ \t]*+$", re.M)
_LEFT_BY_TEMPLATES = re.compile(r"\([ ,;]*+\)")


def as_shown(wikitext: str) -> str:
    """The part that takes effect on the page itself."""
    return _INERT_ON_PAGE.sub("", wikitext)


def as_included(wikitext: str) -> str:
    """The part of a template that takes effect on the pages that use it."""
    return _INERT_IN_TEMPLATE.sub("", "".join(_ONLY_INCLUDED.findall(wikitext)) or wikitext)


def categories(wikitext: str, export: Export) -> Iterator[str]:
    for link in _PREFIXED_LINK.findall(wikitext):
        namespace, title = export.split(link)
        if namespace == CATEGORY_NAMESPACE and _LEGAL.fullmatch(title) and not link.lstrip().startswith(":"):
            yield title


def templates(wikitext: str, export: Export) -> set[str]:
    names = (export.split(name, TEMPLATE_NAMESPACE) for name in set(_TEMPLATE.findall(wikitext)))
    return {title for namespace, title in names if namespace == TEMPLATE_NAMESPACE}


def short_description(wikitext: str) -> str | None:
    match = _DESCRIPTION.search(wikitext)
    description = decode_entities(match[1]).strip() if match else ""
    return None if description.lower() in ("", "none") else description


def plain_text(wikitext: str, export: Export | None = None) -> str:
    """The prose, a paragraph to a line: no templates, tables, references, pictures or categories."""
    return undecorated(prose(wikitext, export))


def bold_terms(prose: str) -> list[str]:
    """What the first paragraph has in bold, which by custom are the names of its subject."""
    lines = (line for line in prose.split("\n") if not line.startswith(":"))  # no hatnote
    # The first with any text. Most start with a letter, and need not be stripped to tell.
    first = next((line for line in lines if line.lstrip("'")[:1].isalpha() or undecorated(line)), "")
    terms = (undecorated(term).strip(" ,;:") for term in _BOLD.findall(first))
    return list(dict.fromkeys(filter(None, terms)))


def prose(wikitext: str, export: Export | None) -> str:
    """As `plain_text`, but still with its emphasis, tags and marks of lists."""

    def label(link: re.Match[str]) -> str:
        target, text = link.groups()
        if ":" in target and not target.startswith(":"):
            namespace = export and export.split(target)[0]
            is_file = _PICTURE.search(target) or namespace in (FILE_NAMESPACE, CATEGORY_NAMESPACE)
            if is_file or (text is None and _LANGUAGE_PREFIX.match(target)):
                return ""
        return text or target.lstrip(":")

    text = _without_braces(_NOT_PROSE.sub("", wikitext))
    return _INNER_LINK.sub(label, _INNER_LINK.sub(label, text))  # a picture's caption may hold links


def undecorated(prose: str) -> str:
    text = _LINE_MARKS.sub("\n", "\n" + _BREAK.sub(" ", _WEB_LINK.sub(itemgetter(1), prose)))
    *cut, rest = _LEFT_BY_TEMPLATES.split(decode_entities(_DECORATION.sub("", text)))
    lines = "".join([*(part.removesuffix(" ") for part in cut), rest]).split("\n")
    return "\n".join(filter(None, [" ".join(line.split()) for line in lines]))


def brace_spans(text: str) -> list[tuple[int, int]]:
    """The outermost templates and tables. One that is never closed stays, as it does on the page."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for brace in _BRACES.finditer("\n" + text):
        if brace.lastindex:
            opened.append(brace.end() - 1 - len(brace[0].lstrip("\n")))
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, brace.end() - 1))
    return spans


def _without_braces(text: str) -> str:
    edges = [0, *(edge for span in brace_spans(text) for edge in span), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
