"""A working copy of a page, on which edits are carried out."""

import re
from dataclasses import replace
from itertools import count
from typing import assert_never

from subdag_loaders.errors import UsageError
from subdag_neo.organising import edits
from subdag_neo.organising.fitted import Fitted
from subdag_neo.organising.lookup import entry_named, heading_named, headings_named, path_of, split_path
from subdag_neo.organising.phrases import is_leftovers, is_other_uses, phrases
from subdag_neo.result import Entry, Heading, Result, Skipped

_INCLUDED = "other pages include that part of this one"


class Sections:
    """Headings are known by their `category`, and None is no heading. The given result is left as it is."""

    def __init__(self, result: Result, proposal: Result, fitted: Fitted) -> None:
        self.given, self.proposal, self.fitted, self.site = result, proposal, fitted, result.site
        self.headings = {heading.category: heading for heading in result.headings}
        self.tree = result.tree()
        self.entries: dict[str | None, list[Entry]] = {h.category: [*h.articles] for h in result.headings}
        self.entries[None] = [*result.other]
        self.skipped, self.names = [*result.skipped], {**result.names}
        self.templates = [*result.templates]

    def result(self) -> Result:
        headings = []
        for key in self.tree:
            first, further = self.tree.parent[key], self.headings[key].parents[1:]
            parents = [p for p in dict.fromkeys([first, *further]) if p in self.headings]
            headings.append(replace(self.headings[key], parents=parents, articles=self.entries[key]))
        chosen = {h.category: h.marginal for h in headings if h.is_category and self.given.marginals}
        listed = {e.title: e.partial for entries in self.entries.values() for e in entries}
        aside = dict.fromkeys([*self.given.partial_matches, *filter(listed.get, listed)])
        return replace(
            self.given,
            headings=headings,
            other=self.entries[None],
            skipped=self.skipped,
            names=self.names,
            templates=self.templates,
            marginals=self.given.marginals | chosen,
            partial_matches=[title for title in aside if listed.get(title, True)],
        )

    def apply(self, edit: edits.Edit) -> None:
        match edit:
            case edits.Move(name, heading, before):
                self._move(self._movable(name), self._heading_or_new(heading), before)
            case edits.Add(title, heading, description):
                self._add(title, self._heading_or_new(heading), description)
            case edits.Remove(name):
                removed = self._take_out(self._movable(name, alone=True))
                self.skipped += [Skipped(entry.title, "removed by hand") for entry in removed]
            case edits.Describe(name, description):
                entry = self._movable(name, alone=True)
                self._swap(entry, replace(entry, description=" ".join(description.split())))
            case edits.Rewrite(name, wikitext, description):
                entry = self._movable(name, alone=True)
                if not (entry.line and wikitext.strip()):
                    raise UsageError("Only a line of an editors' page can be rewritten, and not to nothing.")
                self._swap(entry, replace(entry, wikitext=wikitext.strip(), description=description))
            case edits.AddTemplate(name):
                if self.given.source is None or not re.fullmatch(r"\w[^{}<>\[\]\n]*", name):
                    raise UsageError('Only an editors\' page takes a template, by a name such as "hndis".')
                self.templates += [name] * (name not in self.templates)
            case edits.Take(name, taken):
                for entry in self._with_sub_entries(self._movable(name, alone=True)):
                    self._swap(entry, replace(entry, partial=not taken))
            case edits.AddHeading(heading):
                self._heading_or_new(heading)
            case edits.MoveHeading(heading, under, before):
                self._move_heading(self._changeable(heading), self._heading_or_new(under), before)
            case edits.Rename(heading, label):
                key = self._changeable(heading)
                label = self._unused(" ".join(label.split()), self.tree.parent[key], key)
                self.headings[key] = replace(self.headings[key], label=label)
            case edits.Merge(heading, into):
                self._merge(self._changeable(heading), self._heading_or_new(into))
            case edits.RemoveHeading(heading):
                key = self._changeable(heading)
                self._merge(key, self.tree.parent[key])
            case _:
                assert_never(edit)

    def add_heading(self, heading: Heading, parent: str | None) -> str:
        """Leftovers stay last among the headings beside it."""
        keys = (f"{heading.category} ({n})" if n > 1 else heading.category for n in count(1))
        key = next(key for key in keys if key not in self.headings)
        siblings, position = self.tree.children[parent], len(self.tree.children[parent])
        while position and is_leftovers(self.headings[siblings[position - 1]].label):
            position -= 1
        self.headings[key], self.entries[key] = replace(heading, category=key, articles=[]), []
        self.tree.put(key, parent, position)
        return key

    def regroup(self, entries: list[Entry], key: str) -> None:
        """Put entries first under a heading, as our own choice and not as a move by hand."""
        for entry in entries:
            self._take_out(entry, key)
        self.entries[key][:0] = [
            replace(new, moved=False, probability=old.probability, predicted=old.predicted)
            for old, new in zip(entries, self._relocated(entries, key), strict=True)
        ]

    def all_entries(self) -> list[Entry]:
        return [entry for key in [*self.tree, None] for entry in self.entries[key]]

    def _place_of(self, entry: Entry) -> tuple[str | None, int]:
        places = ((key, row) for key, own in self.entries.items() for row, e in enumerate(own) if e is entry)
        return next(places)

    def _movable(self, name: str | int, alone: bool = False) -> Entry:
        entry = entry_named(self.all_entries(), name, self.site)
        if entry.fixed:
            raise UsageError(
                f'"{entry.title}" on line {entry.line} must stay as it is: it is inside a template or a '
                f"table, or {_INCLUDED}."
            )
        if entry.under and not alone:
            raise UsageError(f'"{entry.title}" is a sub-entry. Move the entry on line {entry.under}.')
        return entry

    def _changeable(self, name: str) -> str:
        key = heading_named(self.headings, self.tree, name, self.site)
        self._check_headings_can_change()
        return key

    def _check_headings_can_change(self) -> None:
        if fixed := next((heading for heading in self.headings.values() if heading.fixed), None):
            raise UsageError(f'The headings cannot change: at "{fixed.label}", {_INCLUDED}.')

    def _with_sub_entries(self, entry: Entry) -> list[Entry]:
        key, row = self._place_of(entry)
        family, lines = [entry], {entry.line}
        for below in self.entries[key][row + 1 :]:
            if below.under is None or below.under not in lines:
                break
            family.append(below)
            lines.add(below.line)
        return family

    def _swap(self, old: Entry, new: Entry) -> None:
        key, row = self._place_of(old)
        self.entries[key][row] = new

    def _take_out(self, entry: Entry, staying: str | None = None) -> list[Entry]:
        """A heading that this leaves empty goes too, unless it is `staying` or above that."""
        family, (key, row) = self._with_sub_entries(entry), self._place_of(entry)
        del self.entries[key][row : row + len(family)]
        for above in reversed(self.tree.path(key)):
            if self.entries[above] or self.tree.children[above] or above in self.tree.path(staying):
                break
            if any(heading.fixed or above in heading.parents[1:] for heading in self.headings.values()):
                break
            self._drop(above)
        return family

    def _drop(self, key: str) -> None:
        self.tree.remove(key)
        del self.headings[key], self.entries[key]

    def _move(self, entry: Entry, key: str | None, before: str | int | None) -> None:
        following = None if before is None else self._movable(before)
        if following is entry or (following is None and self._place_of(entry)[0] == key):
            return
        if following and self._place_of(following)[0] != key:
            raise UsageError(f'"{following.title}" is not under that heading, so nothing can go before it.')
        is_new_here = self._place_of(entry)[0] != key
        family = self._take_out(entry, key)
        row = self._place_of(following)[1] if following else None
        self._put(self._relocated(family, key) if is_new_here else family, key, row)

    def _put(self, family: list[Entry], key: str | None, row: int | None = None) -> None:
        """On a wiki an entry goes last. Own data stays in order of weight."""
        if key is not None and self.headings[key].fixed:
            raise UsageError(f'Nothing can be put under "{self.headings[key].label}": {_INCLUDED}.')
        own = self.entries[key]
        if row is None:
            row = len(own) if self.site else sum(entry.weight >= family[0].weight for entry in own)
        own[row:row] = family

    def _relocated(self, entries: list[Entry], key: str | None) -> list[Entry]:
        category = key if key is not None and self.headings[key].is_category else None
        paths = self.fitted.paths([entry.title for entry in entries], category)
        self.names |= self.fitted.display_names({step for path in paths for step in path})
        return [
            replace(entry.unexplained(), path=path, moved=True)
            for entry, path in zip(entries, paths, strict=True)
        ]

    def _add(self, title: str, key: str | None, description: str) -> None:
        title = " ".join(title.split())
        if not title:
            raise UsageError("An entry needs a title.")
        if any(entry.title == title for entry in self.all_entries()):
            raise UsageError(f'"{title}" is on the page already.')
        self._put(self._relocated([Entry(title, 0.0, description=" ".join(description.split()))], key), key)
        self.skipped = [skipped for skipped in self.skipped if skipped.title != title]

    def _heading_or_new(self, name: str) -> str | None:
        """The heading of that name. Whatever the page lacks of its path is made."""
        if not name.strip():
            return None
        if headings_named(self.headings, self.tree, name, self.site):
            return heading_named(self.headings, self.tree, name, self.site)
        if restored := self._restored(name):
            return restored
        *above, label = split_path(name)
        if not above and label.casefold() in (
            "other",
            "other uses",
            phrases(self.site)["other_uses"].casefold(),
        ):
            if self.given.source is None:
                return None
            tops = self.tree.children[None]
            if leftovers := [key for key in tops if is_other_uses(self.headings[key].label)]:
                return leftovers[-1]
        parent = self._heading_or_new(" > ".join(above))
        heading = self.fitted.heading(label, self.headings)
        if heading.category in self.headings:  # the page shows this category under another label
            if not above:
                return heading.category
            heading = Heading(label, label, 0.0, [], [], is_category=False)
        self._check_headings_can_change()
        if heading.is_category and not above:
            parent = self.fitted.lowest_above(heading.category, list(self.headings))
        self._unused(heading.label, parent)
        self.names |= self.fitted.display_names([heading.category])
        return self.add_heading(heading, parent)

    def _restored(self, name: str) -> str | None:
        """A heading that an earlier edit emptied comes back where it stood."""
        headings, tree = {h.category: h for h in self.proposal.headings}, self.proposal.tree()
        found = headings_named(headings, tree, name, self.site)
        if len(found) != 1 or found[0] in self.headings:
            return None
        parent = None
        for key in tree.path(found[0]):
            if key not in self.headings:
                self._unused(headings[key].label, parent)
                later = tree.children[tree.parent[key]][tree.children[tree.parent[key]].index(key) :]
                self.add_heading(replace(headings[key], parents=[]), parent)
                siblings = [sibling for sibling in self.tree.children[parent] if sibling != key]
                self.tree.put(key, parent, next((n for n, s in enumerate(siblings) if s in later), None))
            parent = key
        return parent

    def _unused(self, label: str, parent: str | None, owner: str | None = None) -> str:
        """No label occurs twice. Editors repeat theirs in different sections, and may go on doing so."""
        if not label:
            raise UsageError("A heading needs a label.")
        for key in self.headings if self.given.source is None else self.tree.children[parent]:
            if key != owner and self.headings[key].label.casefold() == label.casefold():
                raise UsageError(
                    f'The page already has the heading "{path_of(self.headings, self.tree, key)}". '
                    "Use or merge with that one, or choose another label."
                )
        if self.given.source is None and label.casefold() == "other uses":
            raise UsageError('"Other uses" is what stands under no heading. Merge with it instead.')
        return label

    def _move_heading(self, key: str, parent: str | None, before: str | None) -> None:
        if key in self.tree.path(parent):
            raise UsageError(f'"{self.headings[key].label}" cannot go under itself.')
        self._unused(self.headings[key].label, parent, key)
        siblings = [sibling for sibling in self.tree.children[parent] if sibling != key]
        following = None if before is None else heading_named(self.headings, self.tree, before, self.site)
        if following == key:
            return
        if following and following not in siblings:
            raise UsageError(f'"{before}" is not beside that place, so nothing can go before it.')
        if parent != self.tree.parent[key]:
            self._forget_further_parents()
        self.tree.put(key, parent, siblings.index(following) if following else None)

    def _merge(self, key: str, into: str | None) -> None:
        if key == into:
            raise UsageError(f'"{self.headings[key].label}" cannot be merged with itself.')
        if fixed := next((entry for entry in self.entries[key] if entry.fixed), None):
            self._movable(fixed.line or fixed.title)
        if into is not None and key in self.tree.path(into):  # the subheading takes its parent's place
            parent = self.tree.parent[key]
            self.tree.put(into, parent, self.tree.children[parent].index(key))
        if into != self.tree.parent[key] and self.tree.children[key]:
            self._forget_further_parents()
            for child in [*self.tree.children[key]]:
                self.tree.put(child, into)
        self.entries[into] += self._relocated(self.entries[key], into)
        if not self.site:
            self.entries[into].sort(key=lambda entry: -entry.weight)
        self._drop(key)

    def _forget_further_parents(self) -> None:
        """Once headings are nested by hand, the graph's further edges could close a cycle."""
        self.headings = {key: replace(heading, parents=[]) for key, heading in self.headings.items()}
