"""Showing the matches that an editors' page lacks, without changing the page."""

from collections import defaultdict
from dataclasses import replace

from subdag_neo.organising.phrases import is_other_uses
from subdag_neo.result import Entry, Result


def with_offers(page: Result, wider: Result) -> Result:
    """The page with the partial matches of `wider`, each under the nearest heading that both have."""
    tree, keys = wider.tree(), {heading.category for heading in page.headings}
    leftovers = next((h.category for h in page.headings if not h.parents and is_other_uses(h.label)), None)
    offers: dict[str | None, list[Entry]] = defaultdict(list)
    for key, entries in [*((h.category, h.articles) for h in wider.headings), (None, wider.other)]:
        home = next((above for above in reversed(tree.path(key)) if above in keys), leftovers)
        offers[home] += [entry if home == key else entry.unexplained() for entry in entries if entry.partial]
    return replace(
        page,
        headings=[replace(h, articles=h.articles + offers[h.category]) for h in page.headings],
        other=page.other + offers[None],
        partial_matches=wider.partial_matches,
        names=wider.names | page.names,
    )
