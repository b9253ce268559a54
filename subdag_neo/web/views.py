"""A draft as the editor shows it: the reader's view of the page, and what editing adds to that."""

from dataclasses import replace

from subdag_loaders.common.printing import counted
from subdag_neo.editing.changes import edit_summary, unified_diff
from subdag_neo.organising.lookup import LEVELS
from subdag_neo.render.outline import Outline
from subdag_neo.render.view import View, view_of
from subdag_neo.result import Entry, Result
from subdag_neo.web.listed import listed_only, listed_wikitext, names_of_headings
from subdag_neo.web.work import Work


def draft_view(work: Work) -> View:
    result, history = work.draft.result, work.history
    view: View = view_of(listed_only(result)) | {
        "id": work.id,
        "version": history.version,
        "made": work.made,
        "canUndo": history.done > 0,
        "canRedo": history.done < len(history.steps),
        "isEditorsPage": result.source is not None,
        "headingNames": list(names_of_headings(result).items()),
    }
    if result.site:  # a note on predicted entries would come and go with edits, and each of them says it too
        view["notes"] = Outline(
            replace(result, headings=[], other=[], left_out=0, partial_closure=False)
        ).notes()
    if result.against is not None:
        view["notes"] += work.draft.notes
    if result.left_out and not result.site:
        view["notes"].append(_left_out(result))
    return view | {"wiki": _for_the_wiki(work) if result.site else None}


def _for_the_wiki(work: Work) -> View:
    result = work.draft.result
    wikitext = work.wikitext
    before = listed_wikitext(work.draft.proposal) if result.source is None else result.source
    return {
        "title": work.title,
        "wikitext": wikitext,
        "diff": unified_diff(before, wikitext, "").splitlines()[2:],
        "summary": "" if result.source is None else edit_summary(result),
        "partial": _partial_matches(result),
        "leftOut": _left_out(result) if result.left_out else "",
    }


def _left_out(result: Result) -> str:
    matches = counted(result.left_out, "further match", "further matches")
    return f'{matches} left out. To see more, raise "Most matches" under Options on the first page.'


def _partial_matches(result: Result) -> list[View]:
    """The best first, each with the section that it would go to."""
    outline, tree = Outline(result), result.tree()
    rank = {title: row for row, title in enumerate(result.partial_matches)}

    def shown(entry: Entry, category: str | None) -> View:
        return {
            "entry": entry.line or entry.title,
            "name": outline.name(entry),
            "url": outline.entry_url(entry),
            "description": outline.description(entry),
            "section": LEVELS.join(map(outline.label, tree.path(category))),
        }

    found = [(e, s.heading and s.heading.category) for s in outline.sections for e in s.entries if e.partial]
    found.sort(key=lambda pair: rank.get(pair[0].title, -1))
    return [shown(entry, category or None) for entry, category in found]
