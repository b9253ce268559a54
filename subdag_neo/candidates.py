"""Which articles belong on a keyword's page."""

import logging
import re
from dataclasses import dataclass, field

from subdag_loaders.errors import NotFoundError, UsageError
from subdag_loaders.titles import normalise
from subdag_neo.options import Options
from subdag_neo.result import Skipped
from subdag_neo.store import Store, words
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.titles import Match, near_matches, page_wikitext, resolve, search

log = logging.getLogger(__name__)

_MOST_SEE_ALSO = 20
_SPARE = 100  # matches fetched beyond the wanted number, since some are disambiguation pages
_LONGEST_KEYWORD = 1_000


@dataclass(frozen=True)
class Candidates:
    """The articles of a page, and what its search set aside."""

    page: str
    titles: list[str]
    skipped: list[Skipped] = field(default_factory=list)
    primary: str | None = None
    see_also: list[str] = field(default_factory=list)
    partial_matches: list[str] = field(default_factory=list)
    left_out: int = 0


@dataclass(frozen=True)
class TitleMatches:
    """What titles and redirects say about a keyword. In each list the most viewed come first."""

    meanings: list[Match]  # "Apple (band)", "Apple, Oklahoma"
    partial: list[Match]  # "Apple pie"
    disambiguation_pages: list[str]
    unfetched_meanings: int
    unfetched: int  # meanings or not


def check_keyword(keyword: str) -> None:
    if not keyword.strip() or len(keyword) > _LONGEST_KEYWORD:
        raise UsageError(f"A keyword has 1 to {_LONGEST_KEYWORD:,} characters.")
    if re.search("[\ud800-\udfff]", keyword):
        raise UsageError("The keyword is not valid UTF-8. Check the terminal's encoding.")


def matching_titles(store: Store, keyword: str, limit: int = Options().max_articles) -> TitleMatches:
    """At least the best `limit` of each kind."""
    meanings = search(store, words.meanings_query(keyword), limit + _SPARE)
    containing = search(store, words.containing_query(keyword), limit + _SPARE)
    known = set(meanings.best)
    partial = [match for match in containing.best if match not in known]
    return TitleMatches(
        meanings=[match for match in meanings.best if not match.disambiguation],
        partial=[match for match in partial if not match.disambiguation],
        disambiguation_pages=[match.title for match in meanings.best + partial if match.disambiguation],
        unfetched_meanings=meanings.total - len(known),
        unfetched=max(containing.total - len(known) - len(partial), 0),
    )


def find_candidates(
    store: Store, keyword: str, options: Options = Options(), graph: GraphInfo | None = None
) -> Candidates:
    """The entries of the wiki's own page where its text is known, and otherwise the titles that match."""
    graph = graph or store.graph()
    keyword = " ".join(keyword.split())
    if graph.site:
        keyword = re.sub(r"(?i)(?<=\S) \(disambiguation\)$", "", normalise(keyword, graph.site) or keyword)
    matches = matching_titles(store, keyword, options.max_articles)
    page, own_page = _names(keyword, matches) if graph.site else (keyword, None)
    if own_page == keyword and keyword.endswith(")"):  # such as "Rēzne (zeimeibu škiršona)"
        base = words.unqualified(keyword)
        matches = matching_titles(store, base, options.max_articles)
        page = keyword if base in matches.disambiguation_pages else base
    listed = _listed(store, own_page, graph) if own_page else None

    strict = options.match == "strict"
    if listed and options.match != "wide":
        wanted, unfetched = [], 0
    elif strict:
        wanted, unfetched = matches.meanings, matches.unfetched_meanings
    else:
        wanted, unfetched = matches.meanings + matches.partial, matches.unfetched
    kept, dropped = _well_viewed(wanted, unfetched, options)
    primary = listed.primary if listed else None
    if graph.site and primary is None:
        primary = _primary(store, page, matches, graph)
    chosen = [
        *([primary] if primary else []),
        *(listed.titles if listed else []),
        *kept[: options.max_articles],
    ]
    titles = list(dict.fromkeys(chosen))
    if not (titles or own_page or dropped or matches.disambiguation_pages):
        raise _nothing_found(store, keyword, matches)

    on_page = {*titles, own_page}
    aside = [match.title for match in matches.meanings + matches.partial if match.title not in on_page]
    see_also = (listed.see_also if listed else []) + matches.disambiguation_pages[:_MOST_SEE_ALSO]
    return Candidates(
        page=page,
        titles=titles,
        skipped=(listed.skipped if listed else []) + [item for item in dropped if item.title not in on_page],
        primary=primary,
        see_also=[title for title in dict.fromkeys(see_also) if title not in on_page],
        partial_matches=[title for title in aside if title not in set(kept)][: options.max_articles]
        if strict
        else [],
        left_out=sum(title not in on_page for title in kept) + unfetched,
    )


def _names(keyword: str, matches: TitleMatches) -> tuple[str, str | None]:
    """The keyword as the wiki spells it ("Zürich" for "zurich"), and the wiki's own page for it."""
    wanted = words.words(keyword)
    titles = [match.title for match in matches.meanings] + matches.disambiguation_pages
    spellings = [name for title in titles for name in (title, words.unqualified(title))]
    spellings = [name for name in spellings if words.words(name) == wanted]
    page = keyword if keyword in spellings or not spellings else spellings[0]
    own = [title for title in matches.disambiguation_pages if title == page or title.startswith(f"{page} (")]
    return page, min(
        own, key=lambda title: (title != page, "(disambiguation)" not in title, title), default=None
    )


def _primary(store: Store, page: str, matches: TitleMatches, graph: GraphInfo) -> str | None:
    """The article that the wiki shows for the bare name."""
    title = resolve(store, [page], graph).get(page)
    return None if title in matches.disambiguation_pages else title


def _listed(store: Store, own_page: str, graph: GraphInfo) -> Candidates | None:
    wikitext = page_wikitext(store, own_page)
    if not wikitext:
        return None
    from subdag_neo.editing.entries import listed_titles

    listed = listed_titles(wikitext, graph.site)
    titles = resolve(store, [*listed.entries, *listed.see_also, listed.primary or ""], graph)
    found = [titles[name] for name in listed.entries if name in titles and titles[name] != own_page]
    if not found:
        return None
    return Candidates(
        page=own_page,
        titles=found,
        skipped=[Skipped(name, "not in the graph") for name in listed.entries if name not in titles],
        primary=titles.get(listed.primary or ""),
        see_also=[titles[name] for name in listed.see_also if name in titles],
    )


def _well_viewed(matches: list[Match], unfetched: int, options: Options) -> tuple[list[str], list[Skipped]]:
    """The matches that the options about views keep, and those that they drop."""
    n_dropped = int(options.drop_least_viewed * (len(matches) + unfetched)) - unfetched
    by_views = sorted(matches, key=lambda match: -(match.views or 0))[::-1]
    reasons = {match.title: "among the least viewed" for match in by_views[: max(n_dropped, 0)]}
    too_few = f"fewer than {options.min_views:g} views"
    reasons |= {match.title: too_few for match in matches if (match.views or 0) < options.min_views}
    kept = [match.title for match in matches if match.title not in reasons]
    return kept, [Skipped(title, reason) for title, reason in sorted(reasons.items())]


def _nothing_found(store: Store, keyword: str, matches: TitleMatches) -> NotFoundError:
    if matches.partial:
        return NotFoundError(
            f'No title is a meaning of "{keyword}", but "{matches.partial[0].title}" contains it. '
            "To use such titles, pass --match wide."
        )
    near = near_matches(store, keyword)
    advice = f"Did you mean: {', '.join(near)}?" if near else f"See what is loaded: {store.command('status')}"
    return NotFoundError(f'No title matches "{keyword}". {advice}')
