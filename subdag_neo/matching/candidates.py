"""Which articles belong on a keyword's page."""

import re
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import NamedTuple

from subdag_loaders.common.advice import setting
from subdag_loaders.errors import NotFoundError, UsageError
from subdag_loaders.site import Site
from subdag_neo.matching import words
from subdag_neo.matching.index import TitleIndex
from subdag_neo.matching.pages import find_page
from subdag_neo.matching.pool import gather
from subdag_neo.matching.ranker import Ranker, shipped_ranker
from subdag_neo.matching.ranking import Match as Match
from subdag_neo.matching.ranking import rank
from subdag_neo.options import Options
from subdag_neo.result import Skipped

_MOST_SEE_ALSO = 10
_SPARE = 30  # matches fetched beyond the wanted number, since some are disambiguation pages
_LONGEST_KEYWORD = 1_000


@dataclass(frozen=True)
class Candidates:
    """The articles of a page, and what its search set aside."""

    page: str  # as the wiki spells it
    matches: list[Match]  # the primary topic, then the likely ones, then the rest; the best first
    skipped: list[Skipped] = field(default_factory=list)
    own_page: str | None = None  # the wiki's disambiguation page
    primary: str | None = None
    see_also: list[str] = field(default_factory=list)
    partial_matches: list[str] = field(default_factory=list)  # what a strict match set aside
    left_out: int = 0

    @property
    def titles(self) -> list[str]:
        return [match.title for match in self.matches]


class _Found(NamedTuple):
    """Every candidate, before the options narrow them."""

    candidates: Candidates
    strict: set[str]  # the titles that a strict match keeps
    views: dict[str, float | None]
    unfetched_meanings: int
    unfetched: int  # meanings or not


def check_keyword(keyword: str) -> None:
    if not keyword.strip() or len(keyword) > _LONGEST_KEYWORD:
        raise UsageError(f"A keyword has 1 to {_LONGEST_KEYWORD:,} characters.")
    if re.search("[\ud800-\udfff]", keyword):
        raise UsageError("The keyword is not valid UTF-8. Check the terminal's encoding.")


def find_candidates(
    index: TitleIndex,
    keyword: str,
    options: Options = Options(),
    ranker: Ranker | None = None,
) -> Candidates:
    """The matches of a keyword. The wiki's own page is named, but not read."""
    keyword, limit = " ".join(keyword.split()), max(options.max_articles, Options.max_articles) + _SPARE
    if index.site is None:
        return _narrowed(index, _in_own_data(index, keyword, limit), options)
    return _narrowed(index, _in_wiki(index, index.site, keyword, limit, ranker or shipped_ranker()), options)


def _in_own_data(index: TitleIndex, keyword: str, limit: int) -> _Found:
    """Every name that holds the keyword is an entry, the meanings first."""
    meanings = index.search(words.meaning_phrases(keyword), limit)
    holding = index.search(words.containing_phrases(keyword), limit)
    views = {hit.title: hit.views for hit in meanings.best + holding.best}
    return _Found(
        Candidates(keyword, list(map(Match, views))),
        {hit.title for hit in meanings.best},
        views,
        meanings.total - len(meanings.best),
        max(holding.total - len(views), 0),
    )


def _in_wiki(index: TitleIndex, site: Site, typed: str, limit: int, ranker: Ranker) -> _Found:
    keyword, own_page, meanings = find_page(index, site, typed, 2 * limit)  # the own page has few views
    pool = gather(index, keyword, meanings, limit)
    primary = pool.primary.title if pool.primary else None
    views = {
        member.title: member.profile.views
        for member in pool.members
        if not member.disambiguation or keyword.lists_holders(member.title)
    }
    matches, see_also = [], []
    for match in rank(pool, ranker):
        if match.title in views:
            matches.append(match)
        elif (match.likely and not match.holder) or keyword.is_variant(match.title):
            see_also.append(match.title)
    candidates = Candidates(keyword.text, matches, [], own_page, primary, see_also[:_MOST_SEE_ALSO])
    holding, read = pool.found["holding"], {member.title for member in pool.members}
    return _Found(
        candidates,
        {match.title for match in matches if match.likely},
        views,
        meanings.total - len(meanings.best),
        max(holding.total - len({hit.title for hit in (*holding.best, *meanings.best)} & read), 0),
    )


def _narrowed(index: TitleIndex, found: _Found, options: Options) -> Candidates:
    known, strict = found.candidates, options.match == "strict"
    matches = {match.title: match for match in known.matches}
    wanted = [title for title in matches if title in found.strict or not strict]
    aside = [title for title in matches if strict and title not in found.strict and title != known.primary]
    unfetched = found.unfetched_meanings if strict else found.unfetched
    judged = {t: found.views[t] for t in wanted if found.views[t] is not None or not index.live}
    dropped = _poorly_viewed(judged, unfetched, options)
    kept = [title for title in wanted if title not in dropped]
    if primary := known.primary:
        matches[primary] = replace(matches.get(primary, Match(primary)), likely=True)
    titles = list(dict.fromkeys([primary, *kept] if primary else kept))[: options.max_articles]
    if not (titles or dropped or known.see_also or (known.own_page and not aside)):
        raise _nothing_found(index, known.page, aside)
    on_page = {*titles, known.own_page}
    return replace(
        known,
        matches=[matches[title] for title in titles],
        skipped=[Skipped(title, reason) for title, reason in sorted(dropped.items()) if title not in on_page],
        see_also=[title for title in known.see_also if title not in on_page],
        partial_matches=aside[: options.max_articles],
        left_out=sum(title not in on_page for title in kept) + unfetched,
    )


def _poorly_viewed(views: dict[str, float | None], unfetched: int, options: Options) -> dict[str, str]:
    """The titles that the options about views drop, each with the reason."""
    n_dropped = int(options.drop_least_viewed * (len(views) + unfetched)) - unfetched
    by_views = sorted(views, key=lambda title: -(views[title] or 0))[::-1]
    reasons = dict.fromkeys(by_views[: max(n_dropped, 0)], "among the least viewed")
    too_few = f"fewer than {options.min_views:g} views"
    return reasons | {title: too_few for title in views if (views[title] or 0) < options.min_views}


def _nothing_found(index: TitleIndex, keyword: str, partial_matches: list[str]) -> NotFoundError:
    if partial_matches:
        return NotFoundError(
            f'No title is a meaning of "{keyword}", but "{partial_matches[0]}" is a partial match. '
            f"To use such titles, pass {setting('match', 'wide')}."
        )
    near = _near_matches(index, keyword)
    advice = f"Did you mean: {', '.join(near)}?" if near else "Check the spelling, and which graph is loaded."
    return NotFoundError(f'No title matches "{keyword}". {advice}')


def _near_matches(index: TitleIndex, keyword: str, count: int = 5) -> list[str]:
    """Keywords that are spelled like one that found nothing."""
    wanted = " ".join(words.words(keyword))
    likeness = {
        base: SequenceMatcher(None, wanted, " ".join(words.words(base))).ratio()
        for base in sorted(set(map(words.unqualified, index.spelled_like(keyword))))
    }
    return sorted((base for base in likeness if likeness[base] > 0.5), key=lambda base: -likeness[base])[
        :count
    ]
