"""A result as a disambiguation page in the form that Wikipedia's Manual of Style asks for."""

from collections.abc import Iterator
from itertools import chain

from subdag_loaders.common.advice import setting
from subdag_loaders.common.printing import counted
from subdag_loaders.errors import NotFoundError
from subdag_neo.editing.framing import introduction, listed_entries, primary_sentence, template
from subdag_neo.editing.markup import escaped, heading, link
from subdag_neo.editing.style import entry_line
from subdag_neo.editing.writing import rewritten
from subdag_neo.matching.words import words
from subdag_neo.organising.lifting import in_house_order
from subdag_neo.organising.phrases import phrases
from subdag_neo.render.outline import Outline, OutlineSection
from subdag_neo.result import Entry, Result

_FEWEST = 3  # entries that are worth a section
_LONGEST_LIST = 10  # entries that need no headings
_KEEP_THE_HEADINGS = ("Take", "Remove", "Describe")  # after any other edit, the headings are the user's

_Listed = dict[OutlineSection, list[Entry]]


def render_wikitext(result: Result) -> str:
    """The primary topic, the introduction, the sections, "See also" and the template.

    An editors' page keeps its own lines instead. Partial matches are left out, under the same headings.
    """
    if result.source is not None:
        return rewritten(result)
    if not listed_entries(result):
        raise _no_entries(result)
    said, outline = phrases(result.site), Outline(result)
    body = "\n\n".join(_sections(outline, said["other_uses"]))
    if result.is_list:
        return body + "\n"
    gap = "\n\n" if body.startswith("=") else "\n"
    blocks = [primary_sentence(result), gap.join(filter(None, [introduction(result), body]))]
    if result.see_also:
        lines = (f"* {link(title, result.site)}" for title in result.see_also)
        blocks.append("\n".join([heading(said["see_also"], 2), *lines]))
    blocks.append(_for_review(outline))
    blocks.insert(0 if "template_first" in said else len(blocks), template(result))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _sections(outline: Outline, other_uses: str) -> Iterator[str]:
    """Those that have an entry to list, less a heading that would stand over all that is left."""
    result, listed = outline.result, {entry.title for entry in listed_entries(outline.result)}
    entries = {s: [entry for entry in s.entries if entry.title in listed] for s in outline.sections}
    is_asked_for = any(edit["edit"] not in _KEEP_THE_HEADINGS for edit in result.edits) or any(
        map(result.options.get, ("k", "pin"))
    )
    is_thinned = not is_asked_for and any(
        entry.partial or entry.holder or entry.title == result.primary for entry in result.entries
    )
    first, entries = _folded(entries, result.page) if is_thinned else ([], entries)
    if first:
        yield "\n".join(entry_line(entry, result.site) for entry in first)
    shown = [section for section, whole in _with_subsections(entries).items() if whole]
    tops = [section for section in shown if section.parent is None]
    is_idle = len(tops) == 1 and not first and (is_thinned or tops[0].heading is None)
    if result.primary and all(entry.holder for own in entries.values() for entry in own):
        is_idle = False  # only the heading tells that these are not meanings
    for section in shown:
        label = section.label if section.heading else other_uses
        above = [] if is_idle and section in tops else [heading(label, 2 + section.depth - is_idle)]
        above += [outline.in_words(outline.figures(section))] if outline.columns else []
        if lines := above + [entry_line(entry, result.site) for entry in entries[section]]:
            yield "\n".join(lines)


def _folded(entries: _Listed, keyword: str) -> tuple[list[Entry], _Listed]:
    """What stands above the first heading, and the sections that are left.

    The headings were chosen with the partial matches, so those that now have too little give way.
    """
    tops = {section: whole for section, whole in _with_subsections(entries).items() if section.parent is None}
    # The holders of a name keep their section even on a page that needs no other.
    others = {
        section: own
        for section, own in tops.items()
        if not (section.heading and len(own) >= _FEWEST and any(entry.holder for entry in own))
    }

    def in_sections_below(size: int) -> list[Entry]:
        return [entry for s, own in others.items() if len(own) < size or not s.heading for entry in own]

    loose, everything = in_sections_below(_FEWEST), list(chain.from_iterable(others.values()))
    if len(loose) > _LONGEST_LIST:
        loose = in_sections_below(_FEWEST - 1)
    is_flat = len(everything) <= _LONGEST_LIST or loose == everything
    loose = everything if is_flat else loose
    kept = {section: [entry for entry in own if entry not in loose] for section, own in entries.items()}
    # Places come by country and state. Nothing but the alphabet orders things of several kinds.
    loose.sort(key=lambda entry: [] if entry.title.startswith(f"{keyword}, ") else words(entry.title))
    loose = in_house_order(loose, keyword)
    return (loose, kept) if is_flat else ([], kept | {OutlineSection("", []): loose})


def _with_subsections(entries: _Listed) -> _Listed:
    whole: _Listed = {}
    for section in reversed(entries):
        whole[section] = entries[section] + [entry for child in section.children for entry in whole[child]]
    return dict(reversed(whole.items()))


def _for_review(outline: Outline) -> str:
    """A comment, so that pasting the whole output shows none of it."""
    result, lines = outline.result, []
    places = {entry.title: (entry, section) for section in outline.sections for entry in section.entries}
    for title in result.partial_matches:
        entry, section = places.get(title) or (Entry(title, 0.0), None)
        place = f" → {escaped(section.label)}" if section and section.heading else ""
        lines.append(entry_line(entry, result.site) + place)
    if lines:
        lines.insert(0, "For review: partial matches, the best first. Move up those known by the word alone.")
    if result.left_out:
        lines.append(f"{counted(result.left_out, 'further match', 'further matches')} left out.")
    return "<!-- " + "\n".join(lines) + "\n-->" if lines else ""


def _no_entries(result: Result) -> NotFoundError:
    cause = f'"{result.page}" has no likely meaning{" but its own article" * bool(result.primary)}'
    if not result.partial_matches:
        return NotFoundError(f"{cause}, so there is no page to write.")
    best = ", ".join(f'"{title}"' for title in result.partial_matches[:3])
    return NotFoundError(
        f"{cause}, so the page would be empty. It has partial matches such as {best}: "
        f"list one with {setting('take', result.partial_matches[0])}, or all with {setting('match', 'wide')}."
    )
