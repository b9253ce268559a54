"""From an editors' page to the same page in sections."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

from subdag_loaders.common.advice import either, setting
from subdag_loaders.common.printing import counted, shortened
from subdag_loaders.errors import InputError, LimitError, NotFoundError, UsageError
from subdag_loaders.mediawiki.titles import page_name
from subdag_loaders.site import Site
from subdag_neo.editing.arranging import Arranged, Scope, arrange
from subdag_neo.editing.changes import edit_summary, unified_diff
from subdag_neo.editing.entries import bold_keyword, linked_titles, subject
from subdag_neo.editing.lines import Listings
from subdag_neo.editing.markup import link
from subdag_neo.editing.offers import with_offers
from subdag_neo.editing.page import Page
from subdag_neo.editing.syntax import unclosed_comment
from subdag_neo.editing.writing import rewritten
from subdag_neo.matching.candidates import Candidates, Match, find_candidates
from subdag_neo.matching.words import unqualified
from subdag_neo.options import Options
from subdag_neo.organising.draft import Draft, Survey
from subdag_neo.result import Entry, Result
from subdag_neo.store import Store, opened
from subdag_neo.store.closures import fetch_closure
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.results import save_result
from subdag_neo.store.titles import StoredTitles, resolve

LONGEST_PAGE = 2**21  # MediaWiki saves none of more bytes
_AS_TYPED = Site(capitalises=False)  # the wiki's own rule is not known yet
_MOST_NAMED = 10  # entries in a note

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Regrouped:
    """A page before and after. Write the text without translating its line ends."""

    original: str
    wikitext: str
    result: Result  # the same page, in any format
    unplaced: list[str]  # loose entries that fit no section
    missing: list[str]  # matching articles that the page does not link

    def diff(self, name: str = "page.txt") -> str:
        """The change as a unified diff; empty if there is none."""
        return unified_diff(self.original, self.wikitext, name)

    @property
    def summary(self) -> str:
        """An edit summary for the wiki."""
        return edit_summary(self.result)


class PageDraft(NamedTuple):
    draft: Draft
    unplaced: list[str]
    missing: list[str]


def wanted(wikitext: str, page: str | None = None) -> tuple[str | None, list[str]]:
    """The keyword and the titles that regrouping needs from a live wiki."""
    return _keyword(_parsed(wikitext), page), linked_titles(wikitext, _AS_TYPED)


def regroup(
    wikitext: str,
    options: Options = Options(),
    *,
    page: str | None = None,
    scope: Scope = "loose",
    store: Store | None = None,
    save: bool = True,
) -> Regrouped:
    """Put a page's loose entries into sections, or with scope "all" every entry. No line is changed."""
    with opened(store) as store:
        graph = store.graph()
        made = draft_wikitext(store, graph, wikitext, options, page, scope)
        result = made.draft.result
        regrouped = Regrouped(wikitext, rewritten(result), result, made.unplaced, made.missing)
        if save:
            save_result(store, result, graph.id)
    for note in made.draft.notes:
        log.info("%s", note)
    return regrouped


def draft_wikitext(
    store: Store,
    graph: GraphInfo,
    wikitext: str,
    options: Options = Options(),
    name: str | None = None,
    scope: Scope = "loose",
    candidates: Candidates | None = None,
    offer: bool = False,
) -> PageDraft:
    """Reads only. With `offer`, the matches that the page lacks are on it too, set aside for review."""
    if scope not in get_args(Scope):
        raise UsageError(f"Regroup takes loose, all or none, not {scope!r}.")
    page = _parsed(wikitext)
    keyword = _keyword(page, name)
    titles = resolve(store, linked_titles(wikitext, graph.site), graph)
    listings = Listings(page, titles, graph.site)
    is_own = candidates is not None
    if candidates is None:
        candidates = candidates_for(store, graph, keyword, options, len(titles))
    linked = set(titles.values())
    lacking = [match for match in candidates.matches if match.title not in linked]
    missing = [match.title for match in lacking if match.likely or options.match == "wide"]
    taken = [*(missing if options.add_missing else ()), *resolve(store, options.take, graph).values()]
    offered = [match.title for match in lacking if offer and match.title not in taken]
    articles = {listing.title for listing in listings.all() if listing.is_article}

    def arranged_with(set_aside: list[str]) -> Arranged:
        closure = fetch_closure(store, sorted({*articles, *taken, *set_aside}), graph)
        return arrange(listings, closure, options, keyword or "Page", scope, set_aside)

    arranged = arranged_with(offered)
    draft = arranged.draft
    if offered and scope != "none":  # what is only on offer must not sway where the page's own lines go
        arranged = arranged_with([])
        draft = draft.with_proposal(with_offers(arranged.draft.result, draft.result))
    draft = _with_matches(draft, lacking).corrected(options)
    missing = [title for title in missing if title not in taken]
    by_hand = {entry.line for entry in draft.result.entries if entry.moved}
    unplaced = [_words(entry) for entry in arranged.unplaced if entry.line not in by_hand]
    notes = _notes(arranged, page, unplaced, missing, bool(draft.edits or taken) or scope == "none")
    draft = replace(draft, notes=tuple(notes), graph_id=graph.id, survey=Survey(titles, candidates, is_own))
    return PageDraft(draft, unplaced, missing)


def has_entries(wikitext: str) -> bool:
    return any(section.items for section in Page(wikitext).sections())


def _parsed(wikitext: str) -> Page:
    if len(wikitext) > LONGEST_PAGE:
        raise LimitError(
            f"A page has at most {LONGEST_PAGE:,} characters. Check that this is the right file."
        )
    if line := unclosed_comment(wikitext):
        raise InputError(
            f"The comment on line {line} is never closed, so it hides all below it. End it with -->."
        )
    page = Page(wikitext)
    if not any(section.items for section in page.sections()):
        raise InputError(
            'The page has no entries to regroup. They are lines that start with *, above "See also". '
            "Copy the source from the edit box, not the page as it is shown."
        )
    return page


def _keyword(page: Page, given: str | None) -> str | None:
    """The given one, or the page's own, or else the name that most of its titles share."""
    if name := page_name(given or "") or bold_keyword(page):
        return name
    links = (subject(item.line) for section in page.sections() for item in section.items)
    names = Counter(map(unqualified, filter(None, links)))
    return next((name for name, count in names.most_common(1) if count > 1), None)


def candidates_for(
    store: Store, graph: GraphInfo, keyword: str | None, options: Options, n_linked: int
) -> Candidates:
    wider = replace(options, max_articles=options.max_articles + n_linked)
    try:
        return find_candidates(StoredTitles(store, graph), keyword, wider) if keyword else Candidates("", [])
    except NotFoundError:  # then the page lacks nothing
        return Candidates("", [])


def _with_matches(draft: Draft, lacking: list[Match]) -> Draft:
    """The draft, with what the search knows of the articles that the page lacks."""
    names = {match.title: match.via for match in lacking}
    result = draft.result.with_entries(lambda e: e if e.line else replace(e, via=names.get(e.title)))
    listed = {entry.title for entry in result.entries if not entry.partial}
    return draft.with_proposal(
        replace(result, partial_matches=[title for title in names if title not in listed])
    )


def _words(entry: Entry) -> str:
    return ", ".join(filter(None, [entry.name or entry.via or entry.title, entry.description]))


def _notes(
    arranged: Arranged, page: Page, unplaced: list[str], missing: list[str], is_edited: bool
) -> list[str]:
    result, notes = arranged.draft.result, []
    if arranged.placed:
        notes.append(f"Placed {counted(arranged.placed, 'entry', 'entries')}.")
    if unplaced and result.headings:
        named = "".join(f"\n  {shortened(entry, 70)}" for entry in unplaced[:_MOST_NAMED])
        notes.append(f"No section fits {counted(len(unplaced), 'entry', 'entries')}:{named}")
    elif unplaced:
        notes.append(
            f"No section fits, or the page is short enough to need none. To ask for some, set {setting('k')}."
        )
    if not (arranged.placed or arranged.unplaced or is_edited):
        anew = either("scope='all'", "--regroup all")
        notes.append(
            "No entry is loose."
            + f" To regroup the editors' sections too, pass {anew}." * bool(result.headings)
        )
    if fixed := sum(item.fixed for section in page.sections() for item in section.items):
        notes.append(
            f"{counted(fixed, 'entry or list stays', 'entries or lists stay')} in place: inside a template, "
            "a table, or a part that other pages include."
        )
    if missing:
        lines = "".join(f"\n* {link(title, result.site)}" for title in missing)
        lacks = counted(len(missing), "matching article")
        notes.append(f"The page lacks {lacks}. To add them, pass {setting('add_missing', True)}:{lines}")
    return notes
