"""From a keyword, a list of articles, a category or an editors' page to a draft, and to a saved page."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

from subdag_neo.api.gathering import Articles, Subject
from subdag_neo.api.questions import Question
from subdag_neo.dag.closure import Closure
from subdag_neo.matching.candidates import Candidates
from subdag_neo.options import Options
from subdag_neo.organising.draft import Draft
from subdag_neo.organising.matches import draft_matches
from subdag_neo.result import Result
from subdag_neo.store import Store, opened
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.results import save_result
from subdag_neo.store.titles import page_wikitext

if TYPE_CHECKING:
    from subdag_neo.editing.arranging import Scope

__all__ = ["Articles", "Subject", "draft", "infer", "make_draft", "make_page", "page_closure", "save_draft"]

log = logging.getLogger(__name__)


def infer(
    keyword: str | None = None,
    options: Options = Options(),
    *,
    articles: Articles | None = None,
    category: str | None = None,
    wikitext: str | None = None,
    scope: "Scope | None" = None,
    within: str | None = None,
    against: Articles | None = None,
    store: Store | None = None,
    save: bool = True,
) -> Result:
    """Make a page as `draft` does, and write it back to the store."""
    with opened(store) as store:
        made = draft(
            keyword,
            options,
            articles=articles,
            category=category,
            wikitext=wikitext,
            scope=scope,
            within=within,
            against=against,
            store=store,
        )
        if save:
            save_draft(made, store)
        return made.result


def draft(
    keyword: str | None = None,
    options: Options = Options(),
    *,
    articles: Articles | None = None,
    category: str | None = None,
    wikitext: str | None = None,
    scope: "Scope | None" = None,
    within: str | None = None,
    against: Articles | None = None,
    store: Store | None = None,
) -> Draft:
    """A page that can be edited: of the keyword's matches or, where the wiki has its own page, of that.

    With `articles` (titles, titles with weights, or "all"), the members of a `category`, or the `wikitext`
    of an editors' page, the keyword only names the page. `scope` says which of editors' entries to place.
    `within` keeps what is below one category. `against` is a second list: the other side of a comparison,
    or the background of which `articles` are a sample.
    """
    with opened(store) as store:
        made = make_draft(
            store,
            store.graph(),
            Subject(keyword, articles, category, wikitext, scope, within, against),
            options,
        )
    for note in made.notes:
        log.info("%s", note)
    return made


def save_draft(draft: Draft, store: Store | None = None) -> None:
    """Save the page as it stands, in place of its earlier result. Its graph must still be the loaded one."""
    with opened(store) as store:
        save_result(store, draft.result, draft.graph_id)


def page_closure(
    keyword: str | None = None,
    options: Options = Options(),
    *,
    articles: Articles | None = None,
    store: Store | None = None,
) -> Closure:
    """The articles that `infer` would organise, with every category above them."""
    subject = Subject(keyword, articles)
    with opened(store) as store:
        graph = store.graph()
        question = Question(store, graph, subject, options)
        if _own_wikitext(store, graph, question.found.candidates):
            return make_draft(store, graph, subject, options).closure
        return question.found.closure(store, graph)


def make_page(
    store: Store, graph: GraphInfo, keyword: str | None, articles: Articles | None, options: Options
) -> Result:
    return make_draft(store, graph, Subject(keyword, articles), options).result


def make_draft(
    store: Store, graph: GraphInfo, subject: Subject, options: Options, offer: bool = False
) -> Draft:
    """Reads only. Every job comes here, so no two can disagree about a page.

    With `offer`, an editors' page also holds the matches that it lacks, set aside for review.
    """
    wikitext, scope, name, candidates = subject.wikitext, subject.scope, subject.keyword, None
    if wikitext is None:
        question = Question(store, graph, subject, options)
        candidates = question.found.candidates
        if not (wikitext := _own_wikitext(store, graph, candidates)):
            answer = question.answer()
            made = draft_matches(answer.closure, answer.candidates, options)
            proposal = replace(
                made.proposal,
                is_list=subject.category is not None or subject.against is not None,
                weight_name=question.found.weight_name,
                against=answer.against,
            )
            return replace(
                made.with_proposal(proposal).corrected(options), graph_id=graph.id, notes=answer.notes
            )
        # Whoever steers the selector wants to see its headings, and not the editors'.
        scope, name = scope or ("all" if options.is_steered else None), candidates.page
        options = replace(options, add_missing=options.add_missing or options.match == "wide")
    from subdag_neo.editing.regroup import draft_wikitext

    return draft_wikitext(store, graph, wikitext, options, name, scope or "loose", candidates, offer).draft


def _own_wikitext(store: Store, graph: GraphInfo, candidates: Candidates) -> str | None:
    has_texts = graph.live or graph.counts.get("disambiguation pages with wikitext") != 0
    if has_texts and candidates.own_page and (wikitext := page_wikitext(store, candidates.own_page)):
        from subdag_neo.editing.regroup import has_entries

        return wikitext if has_entries(wikitext) else None
    return None
