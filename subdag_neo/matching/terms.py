"""What the title index holds for an article of a wiki, beyond the words of its names.

`@pc` stands for its initials, `=pc` for another name, and `%07` for its prominence. No word has these marks.
"""

from collections.abc import Iterable, Sequence

from subdag_neo.matching.aliases import initials, key, names_in
from subdag_neo.matching.words import index_terms

PROMINENCES = [f"%{level:02}" for level in range(32)]


def wiki_terms(
    names: Sequence[str], views: float | None, text: str | None, bold: Iterable[str] | None
) -> str:
    """`names` are the title and then the redirects.

    >>> wiki_terms(["Box kite"], 100, "A box kite or Hargrave is a kite.", None)
    '^ box kite $ @bk =hargrave %06'
    """
    terms = index_terms(names)
    title = terms[1 : terms.index("$")].split()
    for letters in initials(title):
        terms += f" @{letters}"
    terms += alias_terms("".join(title), text, bold)
    # Without views, the number of redirects tells how well known an article is.
    level = int(len(names) + (views or 0)).bit_length() - 1
    return f"{terms} {PROMINENCES[level if level < len(PROMINENCES) else -1]}"


def alias_terms(title_key: str, text: str | None, bold: Iterable[str] | None) -> str:
    """The terms of the other names in an article's opening, each with a space before it."""
    aliases = {*(names_in(text) if text else ()), *map(key, bold or ())} - {title_key}
    return "".join(f" ={alias}" for alias in sorted(aliases))


def initials_phrase(keyword: str) -> str:
    return f"@{key(keyword)}"


def alias_phrase(keyword: str) -> str:
    return f"={key(keyword)}"
