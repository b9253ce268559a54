"""An editors' page as a draft: its own sections, with the loose entries placed. No database is needed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import fsum
from typing import Literal, NamedTuple

from subdag_loaders.common.trees import Tree
from subdag_neo.dag.closure import Closure
from subdag_neo.editing.entries import see_also_titles
from subdag_neo.editing.lines import Listing, Listings
from subdag_neo.editing.page import PSEUDO, Section
from subdag_neo.editing.placing.placer import Placer, Target
from subdag_neo.options import Options
from subdag_neo.organising import Organiser
from subdag_neo.organising.draft import Draft
from subdag_neo.organising.lookup import LEVELS
from subdag_neo.organising.phrases import is_back_matter, is_leftovers, is_other_uses, phrases
from subdag_neo.result import Entry, Heading, Result

Scope = Literal["loose", "all", "none"]

_FEWEST = 2  # entries that make a new section beside the editors'


class Arranged(NamedTuple):
    draft: Draft
    placed: int  # loose entries that got a section of their subject
    unplaced: list[Entry]  # and those that did not


@dataclass(eq=False)
class _Unit:
    """An entry with its sub-entries."""

    entries: list[Entry]
    title: str  # of the one that decides its place
    home: str | None = None


def arrange(
    listings: Listings,
    closure: Closure,
    options: Options = Options(),
    page: str = "Page",
    scope: Scope = "loose",
    set_aside: Sequence[str] = (),
) -> Arranged:
    """Place the loose entries, or with scope "all" every entry that can move, or with "none" no line at all.

    The closure has the page's articles. Any other of its articles becomes a new entry, or if it is
    `set_aside` a partial match.
    """
    proposed = Organiser(listings.added_to(closure, set_aside), options, page).draft()
    arranger = _Arranger(listings, proposed, options, scope)
    loose = arranger.loose
    unplaced = arranger.place()
    lines = [unit for unit in loose if unit.entries[0].line]
    left = [unit.entries[0] for unit in lines if unit in unplaced]
    return Arranged(proposed.with_proposal(arranger.result()), len(lines) - len(left), left)


class _Arranger:
    def __init__(self, listings: Listings, proposed: Draft, options: Options, scope: Scope) -> None:
        self.listings, self.page, self.options = listings, listings.page, options
        self.proposal, self.closure = proposed.result, proposed.closure
        self.is_rigid = self.page.is_rigid
        self.scope = "loose" if self.is_rigid and scope == "all" else scope
        self.proposed = {heading.category: heading for heading in self.proposal.headings}
        self.proposed_tree = self.proposal.tree()
        self.proposed_entries = {entry.title: entry for entry in self.proposal.entries}
        self.proposed_homes = {e.title: h.category for h in self.proposal.headings for e in h.articles}
        self.headings: dict[str, Heading] = {}
        self.tree: Tree[str] = Tree([])
        self.sections: dict[str, Section] = {}  # of the headings that are the editors'
        self.dissolved: dict[str, Section] = {}  # by label: a new heading takes over its line and anchors
        self.units: list[_Unit] = []
        self.loose: list[_Unit] = []
        self._listed: set[str] = set()
        if listings.primary:
            self.units.append(self._unit([listings.primary], listings.primary))
        self._read(self.page.lead, None)
        new = [entry for entry in self.proposal.entries if entry.title not in self._listed]
        aside = {article.title for article in self.closure.articles if article.partial}
        self.loose += [_Unit([replace(entry, partial=entry.title in aside)], entry.title) for entry in new]

    def place(self) -> set[_Unit]:
        """The editors' sections come first, then the selector's. Returns what fits neither."""
        if not self.loose:
            return set()
        waiting = self.loose
        pinned = {key for key, heading in self.proposed.items() if self._is_pinned(heading)}
        is_anew = self.scope == "all" or all(section.is_caption for section in self.sections.values())
        had_sections = bool(self.sections)
        wanted = [unit for unit in waiting if pinned.isdisjoint(self._proposed_path(unit))]
        if self.scope != "all":
            waiting = self._without(waiting, self._into_existing(wanted))
        if not self.is_rigid and self.scope != "none":
            waiting = self._without(waiting, self._into_new(waiting, 1 if is_anew else _FEWEST, pinned))
        # What was just placed can be the peer that another entry lacked, which a second run would notice.
        while had_sections and self.scope == "loose" and (placed := self._into_existing(waiting)):
            waiting = self._without(waiting, placed)
        all_go = self.headings and (self.scope == "all" or not had_sections)
        for unit in waiting:
            if all_go or not unit.entries[0].line:
                unit.home = self._leftovers(make=bool(all_go))
        return set(waiting)

    def result(self) -> Result:
        entries: dict[str | None, list[Entry]] = {key: [] for key in [*self.tree, None]}
        staying = [unit for unit in self.loose if unit.home is None and unit.entries[0].line]
        units = sorted(self.units + staying, key=lambda unit: unit.entries[0].line or 0)
        for unit in units + self._in_order(self._without(self.loose, staying)):
            entries[unit.home] += [self._standing(entry, unit.home) for entry in unit.entries]
        shares: dict[str, float] = {}
        for key in reversed(list(self.tree)):
            shares[key] = fsum([*(e.weight for e in entries[key]), *map(shares.pop, self.tree.children[key])])
            if not self.headings[key].is_category:
                self.headings[key] = replace(self.headings[key], marginal=min(shares[key], 1.0))
        headings = []
        for key in self.tree:
            parents = dict.fromkeys([self.tree.parent[key], *self.headings[key].parents[1:]])
            shown = [parent for parent in parents if parent in self.headings and self.tree.parent[key]]
            headings.append(replace(self.headings[key], parents=shown, articles=entries[key]))
        return replace(
            self.proposal,
            headings=headings,
            other=entries[None],
            primary=self.listings.primary.title if self.listings.primary else None,
            see_also=see_also_titles(self.page, self.closure.site),
            partial_matches=[entry.title for own in entries.values() for entry in own if entry.partial],
            source=str(self.page),
        )

    def _read(self, section: Section, parent: str | None) -> None:
        key = self._add_editors(section, parent) if section.heading else None
        is_open = not section.heading or (
            self.scope == "all" and not (section.is_caption or section.has_text)
        )
        n_kept = len(self.units)
        for item in filter(self.listings.of.__contains__, section.items):
            unit = self._unit(self.listings.of[item], self.listings.leader(item))
            if is_open and self.scope != "none" and not (item.held or item.fixed):
                self.loose.append(unit)
            else:
                unit.home = key
                self.units.append(unit)
        meanings = [child for child in section.children if not is_back_matter(child.label)]
        for child in meanings:
            self._read(child, key)
        is_empty = n_kept == len(self.units) and meanings == section.children
        if key and is_open and is_empty and not self.tree.children[key]:
            self.tree.remove(key)
            del self.headings[key]
            self.dissolved.setdefault(section.label, self.sections.pop(key))

    def _unit(self, listings: list[Listing], leader: Listing) -> _Unit:
        entries = []
        for listing in listings:
            entry = listing.entry(self.proposed_entries[listing.title])
            entries.append(replace(entry, weight=0.0) if listing.title in self._listed else entry)
            self._listed.add(listing.title)
        return _Unit(entries, leader.title)

    def _add_editors(self, section: Section, parent: str | None) -> str:
        key = f"{parent}{LEVELS}{section.label}" if parent else section.label
        key = f"{key} (line {section.heading.number})" if key in self.headings or not key else key
        # An entry added at its end would stand inside a part that goes on into the next section.
        ends_included = self.is_rigid and any(getattr(b, "included", False) for b in section.body[-1:])
        self.headings[key] = Heading(
            key,
            section.label,
            0.0,
            [],
            [],
            is_category=False,
            line=section.heading.number,
            fixed=section.heading.included or ends_included,
        )
        self.sections[key] = section
        self.tree.put(key, parent)
        return key

    @cached_property
    def _placer(self) -> Placer:
        return Placer(self.closure, self.proposal.page)

    def _into_existing(self, units: list[_Unit]) -> list[_Unit]:
        """A caption says more than its entries' kind does, so nothing is put under one."""
        targets = {
            key: Target(tuple(self.headings[above].label for above in self.tree.path(key)), [])
            for key in self.tree
            if not (self.headings[key].fixed or (key in self.sections and self.sections[key].is_caption))
        }
        for unit in self.units + self.loose:
            if unit.home in targets and not unit.entries[0].partial:
                targets[unit.home].titles.append(unit.title)
        places = self._placer.place([unit.title for unit in units], targets) if targets and units else {}
        for unit in units:
            unit.home = places.get(unit.title)
        return [unit for unit in units if unit.home]

    def _into_new(self, units: list[_Unit], fewest: int, pinned: set[str]) -> list[_Unit]:
        """Under the selector's headings, as deep as those have enough entries and the page can nest."""
        is_pseudo = self._has_only_pseudo_headings()
        paths = {unit: self._proposed_path(unit)[: 1 if is_pseudo else None] for unit in units}
        sizes = Counter(key for unit in units if not unit.entries[0].partial for key in paths[unit])
        homes: dict[str | None, str | None] = {None: None}
        for key in self.proposed_tree:
            parent, heading = homes[self.proposed_tree.parent[key]], self.proposed[key]
            is_published = fewest == 1 and self.options.select != "auto" and not is_pseudo
            if sizes[key] >= (1 if key in pinned else fewest) or is_published:
                homes[key] = self._heading(heading, parent)
            else:
                homes[key] = parent
        for unit in units:
            unit.home = homes[paths[unit][-1]] if paths[unit] else None
        return [unit for unit in units if unit.home]

    def _heading(self, heading: Heading, parent: str | None) -> str | None:
        """The page's heading of that label, or else a new one above the captions and the leftovers."""
        siblings = self.tree.children[parent]
        for key in [*siblings, *self.tree]:
            if key == heading.category or self.headings[key].label.casefold() == heading.label.casefold():
                return None if self.headings[key].fixed else key
        if parent in self.sections and self.sections[parent].level == PSEUDO:
            return parent
        position = len(siblings)
        while position and self._stays_last(siblings[position - 1]):
            position -= 1
        old = self.dissolved.pop(heading.label, None)
        old = old if old and (old.level == PSEUDO) == self._has_only_pseudo_headings() else None
        self.headings[heading.category] = replace(heading, line=old.heading.number if old else None)
        self.tree.put(heading.category, parent, position)
        return heading.category

    def _has_only_pseudo_headings(self) -> bool:
        """Then new ones are written alike, and cannot nest."""
        levels = [section.level for section in self.sections.values() or self.page.closing[:1]]
        return set(levels) == {PSEUDO}

    def _stays_last(self, key: str) -> bool:
        section = self.sections.get(key)
        if section is None or (section.level == PSEUDO and not self._has_only_pseudo_headings()):
            return False  # a real heading above it would swallow it
        return section.is_caption or is_leftovers(section.label)

    def _leftovers(self, make: bool) -> str | None:
        tops = [self.headings[key] for key in self.tree.children[None]]
        if found := [heading for heading in tops if is_other_uses(heading.label) and not heading.fixed]:
            return found[-1].category
        label = phrases(self.closure.site)["other_uses"]
        return self._heading(Heading(label, label, 0.0, [], [], is_category=False), None) if make else None

    def _proposed_path(self, unit: _Unit) -> list[str]:
        return self.proposed_tree.path(self.proposed_homes.get(unit.title))

    def _is_pinned(self, heading: Heading) -> bool:
        return any(
            pin.casefold() in (heading.label.casefold(), heading.category.casefold())
            for pin in self.options.pin
        )

    def _in_order(self, units: list[_Unit]) -> list[_Unit]:
        """Entries keep the editors' order, but in a new section places go by country and state."""
        rank = {entry.title: row for row, entry in enumerate(self.proposal.entries)}
        others = {unit.home for unit in units if not (unit.entries[0].kind or "").startswith("places")}
        return sorted(
            units, key=lambda u: -1 if u.home in others or u.home in self.sections else rank[u.title]
        )

    def _standing(self, entry: Entry, home: str | None) -> Entry:
        if home not in self.sections and home == self.proposed_homes.get(entry.title):
            return entry
        return entry.unexplained()

    @staticmethod
    def _without(units: list[_Unit], placed: Sequence[_Unit]) -> list[_Unit]:
        gone = set(placed)
        return [unit for unit in units if unit not in gone]
