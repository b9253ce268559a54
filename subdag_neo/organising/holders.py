"""Sections for people who only have the keyword as a part of their name."""

import re
from math import fsum

from subdag_neo.matching.words import words
from subdag_neo.organising.sections import Sections
from subdag_neo.result import Entry, Heading

NAME_PARTS = ("surname", "given name")
_FEWEST = 2  # holders that make a subsection
_PEOPLE = "People"


def set_holders_apart(page: Sections, primary: str | None = None) -> None:
    """Editors list holders by name and not by occupation, below the meanings."""
    people = sorted(filter(_is_person, page.all_entries()), key=_order)
    listed = [entry for entry in people if not entry.partial and entry.title != primary]
    parts = [entry.holder for entry in listed]
    if len(listed) < 2 or not any(parts):
        return
    if len(set(parts)) == 1:
        alike = [entry for entry in people if entry.holder == parts[0]]
        _gather(page, alike, _heading(page, f"People with the {parts[0]}", None, alike))
        return
    found = (key for key in page.tree.children[None] if page.headings[key].label == _PEOPLE)
    key = next(found, None) or _heading(page, _PEOPLE, None, people)
    _gather(page, people, key)
    # No entry may stand above the subsections. "Ann II" has a given name, but "Ann (singer)" may not.
    is_named = all(entry.holder or not entry.title.endswith(")") for entry in listed)
    if is_named and all(parts.count(part) >= _FEWEST for part in NAME_PARTS):
        for part in NAME_PARTS:
            alike = [entry for entry in page.entries[key] if (entry.holder or "given name") == part]
            page.regroup(alike, _heading(page, part.capitalize(), key, alike))


def _is_person(entry: Entry) -> bool:
    return bool(entry.holder) or (entry.kind or "").startswith("people")


def _order(entry: Entry) -> tuple[bool, bool, list[str], int]:
    """Those known by the name alone come first, as they were born. Holders go by the alphabet."""
    year = re.search(r"\d+", entry.dates)
    born = int(year[0]) * (-1 if "BC" in entry.dates else 1) if year else 10_000
    name = words(entry.title.partition(" (")[0]) if entry.holder else []
    return entry.partial, bool(entry.holder), name, born


def _heading(page: Sections, label: str, parent: str | None, entries: list[Entry]) -> str:
    share = min(fsum(entry.weight for entry in entries), 1.0)
    return page.add_heading(Heading(label, label, share, [], [], is_category=False), parent)


def _gather(page: Sections, entries: list[Entry], key: str) -> None:
    page.regroup(entries, key)
    page.tree.put(key, None)
