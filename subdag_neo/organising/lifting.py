"""Keeping a page's entries out of subsections that only its partial matches need."""

from subdag_neo.matching.words import unqualified
from subdag_neo.organising.holders import NAME_PARTS
from subdag_neo.organising.phrases import is_leftovers
from subdag_neo.organising.sections import Sections
from subdag_neo.result import Entry

_LONGEST = 12  # entries; a longer section is worth its subsections
_FEWEST = 2  # entries of a subsection
_LEAST_MAIN = 0.1  # of the views of all matches, for a meaning to lead


def in_house_order(entries: list[Entry], keyword: str) -> list[Entry]:
    """As the Manual of Style orders a list: the main meaning, "X (y)", "X, Y", other names, and holders."""
    meanings = [entry for entry in entries if unqualified(entry.title) == keyword]
    total = sum(entry.weight for entry in meanings)

    def rank(entry: Entry) -> int:
        if entry not in meanings:
            return 4 if entry.holder else 3
        if entry.weight > max(total / 2, _LEAST_MAIN):
            return 0
        return 2 if entry.title.startswith(f"{keyword}, ") else 1

    return sorted(entries, key=rank)


def lift_entries(page: Sections, primary: str | None) -> None:
    """Wikitext leaves the partial matches out, and must then read as if it had been made without them."""
    tree = page.tree

    def listed(key: str) -> list[Entry]:
        below = (entry for section in (key, *tree.below(key)) for entry in page.entries[section])
        return [entry for entry in below if not entry.partial and entry.title != primary]

    for key in list(tree):
        if key not in tree.parent or not tree.children[key]:
            continue
        if all(page.headings[child].label.lower() in NAME_PARTS for child in tree.children[key]):
            continue
        parts = {child: listed(child) for child in tree.children[key]}
        rest = next((child for child in parts if is_leftovers(page.headings[child].label)), None)
        small = [entries for child, entries in parts.items() if len(entries) < _FEWEST and child != rest]
        if len(listed(key)) <= _LONGEST or len(parts) - len(small) < 2:
            lifted = [entry for entries in parts.values() for entry in entries]
            page.regroup(in_house_order(lifted, page.given.page), key)
        elif rest:
            page.regroup([entry for entries in small for entry in entries], rest)
