"""The order of a section's entries, after the Manual of Style for disambiguation pages."""

import re

from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.kinds.outline import KINDS, Kind
from subdag_neo.selection.settings import MAIN_WEIGHT
from subdag_neo.selection.wiki.evidence import PageEvidence
from subdag_neo.selection.words import without_accents

UNDATED = 9999

_YEAR = re.compile(r"(?<![\d-])(?:1\d|20)\d\d(?!\d)")
_BORN = re.compile(r"\([^()]*?\b(\d{3,4})\b")
_DATED_CATEGORY = re.compile(r"^(\d{3,4}) (?!deaths|.*(?:endings|disestablishments))")


def ordered(evidence: PageEvidence, rows: Ints, kinds: list[Kind | None], weights: Floats) -> Ints:
    """Main meanings lead and partial matches trail. Between them, like stands with like."""
    keyword, weighted = _plain(evidence.page), weights.min(initial=0) < weights.max(initial=0)

    def key(row: int) -> tuple[bool, float, int, tuple[object, ...], str]:
        article, kind = evidence.closure.articles[row], kinds[row]
        title = _plain(article.name or article.title)
        name = title.partition(" (")[0]
        is_meaning = keyword in (name, name.partition(", ")[0])
        is_main = is_meaning and (title == keyword or weights[row] >= MAIN_WEIGHT) and weighted
        lists = kind.lists if kind else "things"
        group = kind.index if kind else len(KINDS)
        within: tuple[object, ...] = (not is_meaning, -weights[row])
        if lists == "places":
            country, state = evidence.place(row)
            group, within = -1, (not is_meaning, not country, country, not state, state)
        elif lists == "people":
            group, within = -2, (_without_numeral(name), _year(evidence, row, _BORN))
        elif lists == "works":
            within = (_year(evidence, row, _YEAR),)
        return article.partial, -weights[row] * is_main, group, within, title

    return rows[sorted(range(len(rows)), key=[key(row) for row in rows.tolist()].__getitem__)]


def _year(evidence: PageEvidence, row: int, pattern: re.Pattern[str]) -> int:
    """Of a work, or of a person's birth."""
    article = evidence.closure.articles[row]
    qualifier = article.title.partition(" (")[2]
    for text in (f"({qualifier}" * ("died" not in qualifier), article.wording, article.description):
        if found := pattern.search(text):
            return int(found[found.lastindex or 0])
    years = [int(found[1]) for name in evidence.category_names(row) if (found := _DATED_CATEGORY.match(name))]
    found = pattern.search(article.text)
    return min(years, default=int(found[found.lastindex or 0]) if found else UNDATED)


def _without_numeral(name: str) -> str:
    """So that Charles IX follows Charles V, by their years of birth."""
    return re.sub(r"(?<=\w) [ivx]+(?= of |,|$)", "", name)


def _plain(text: str) -> str:
    """Without case or accents, and with numbers that sort by their size."""
    return re.sub(r"\d+", lambda number: number[0].zfill(6), without_accents(text).casefold())
