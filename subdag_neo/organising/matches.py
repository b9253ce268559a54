"""A keyword's matches as a page, with the partial ones marked."""

import re
from dataclasses import replace

from subdag_neo.dag.closure import Closure
from subdag_neo.matching.candidates import Candidates
from subdag_neo.matching.definitions import definition, first_sentence
from subdag_neo.options import Options
from subdag_neo.organising import Organiser
from subdag_neo.organising.draft import Draft
from subdag_neo.organising.holders import set_holders_apart
from subdag_neo.organising.layout import described
from subdag_neo.organising.lifting import lift_entries
from subdag_neo.organising.phrases import in_english
from subdag_neo.organising.sections import Sections
from subdag_neo.result import Entry, Result


def draft_matches(closure: Closure, candidates: Candidates, options: Options) -> Draft:
    """A wide match takes the partial ones in, and a strict one has none."""
    partial = dict.fromkeys(m.title for m in candidates.matches if not m.likely and options.match != "wide")
    remarkable = {m.title: m for m in candidates.matches if m.via or m.holder or m.title in partial}
    if partial or candidates.primary:  # the primary topic stands above the sections of the wikitext
        aside = {*partial, candidates.primary}
        closure = replace(closure, articles=[replace(a, partial=a.title in aside) for a in closure.articles])

    def marked(entry: Entry) -> Entry:
        match = remarkable.get(entry.title)
        if match or entry.partial:
            entry = replace(entry, partial=entry.title in partial)
        is_real = (entry.kind or "people").startswith("people")  # a character has a surname too
        return replace(entry, via=match.via, holder=match.holder if is_real else None) if match else entry

    draft = Organiser(closure, options, candidates.page).draft()
    proposal = replace(
        draft.proposal.with_entries(marked),
        skipped=candidates.skipped,
        primary=candidates.primary,
        definition=_definition(closure, candidates.primary),
        see_also=candidates.see_also,
        partial_matches=list(dict.fromkeys([*partial, *candidates.partial_matches])),
        left_out=candidates.left_out,
    )
    if remarkable and not options.is_steered:
        page = Sections(proposal, proposal, draft.fitted)
        if in_english(closure.site):
            set_holders_apart(page, candidates.primary)
        lift_entries(page, candidates.primary)
        proposal = _described_anew(page.result(), closure)
    return draft.with_proposal(proposal)


def _described_anew(page: Result, closure: Closure) -> Result:
    """A description omits what its heading says. But entries move, and wikitext may drop a top heading."""
    rows = {article.title: row for row, article in enumerate(closure.articles)}
    labels = {
        e.title: heading.label for heading in page.headings if heading.parents for e in heading.articles
    }

    def anew(entry: Entry) -> Entry:
        if entry.partial:
            return entry
        return replace(
            entry, description=described(closure, rows[entry.title], labels.get(entry.title, "")).phrase
        )

    return page.with_entries(anew)


def _definition(closure: Closure, title: str | None) -> str:
    """With the subject as the opening has it, if that is "An apple" for the title "Apple"."""
    text = next((article.text for article in closure.articles if article.title == title), "")
    if not (title and in_english(closure.site)):
        return ""
    if (found := definition(title, text)) is None:
        return first_sentence(title, text)
    name = f"(?i:{re.escape(title[0])}){re.escape(title[1:])}"
    common = re.match(rf"(?:In [^,.]*, )?((?i:an?|the) {name})\b", text)
    subject = common[1][0].upper() + common[1][1:] if common else title
    return f"{subject} {found.verb} {found.phrase}"
