"""Finding the real category behind each heading."""

import numpy as np

from subdag_neo.dag.arrays import ROOT, Ints
from subdag_neo.dag.walks import Mask, Rows, below, hops, mask_of
from subdag_neo.selection.wiki.evidence import PageEvidence
from subdag_neo.selection.wiki.facets import PLACES, names_of, spellings
from subdag_neo.selection.wiki.gazetteer import Place, in_place, named
from subdag_neo.selection.wiki.section import PlannedSection


class Backing:
    """No category is behind two headings, and that of a heading lies above those of its subsections."""

    def __init__(self, evidence: PageEvidence, reach: Rows, allowed: Mask) -> None:
        self.evidence, self.dag, self.reach, self.free = evidence, evidence.dag, reach, allowed.copy()
        self.totals = np.bincount(reach.nodes, reach.values, self.dag.first_article)
        self.targets: dict[
            PlannedSection, int
        ] = {}  # the best category for each section, whether or not it gets it

    def back(self, page: PlannedSection) -> None:
        self.free[[section.node for section, _ in page.walk()]] = False
        for section in page.children:
            self._back(section, self.free)

    def _back(self, section: PlannedSection, within: Mask) -> list[int]:
        """Returns the highest categories at or below the section."""
        if section.node != ROOT and any(child.node == ROOT for child, _ in section.walk()):
            within = within & below(self.dag, section.node)
        lower = [node for child in section.children for node in self._back(child, within)]
        self.targets[section] = section.node
        if section.node == ROOT and len(section.kinds) == 1:
            nodes = self._suitable(section)
            self.targets[section] = int(nodes[0]) if len(nodes) else ROOT
            nodes = nodes[within[nodes] & self.free[nodes]]
            if lower:
                above = hops(self.dag, np.array(lower), mask_of(self.dag, nodes))
                nodes = nodes[np.bincount(above.nodes, minlength=self.dag.first_article)[nodes] == len(lower)]
            if len(nodes) and section.facet != "leftovers":
                section.node = self.targets[section] = int(nodes[0])
                self.free[section.node] = False
        return lower if section.node == ROOT else [section.node]

    def _suitable(self, section: PlannedSection) -> Ints:
        return np.array(list(dict.fromkeys(self._namesakes(section) + self._alike(section))), dtype=np.int64)

    def _namesakes(self, section: PlannedSection) -> list[int]:
        """The categories that have the heading's name, or another name for it and most of its entries."""
        [kind], where = section.kinds, section.place.state or section.place.country
        others = () if where else names_of(kind)
        if section.facet == "place" and kind == PLACES:
            others = (f"places {in_place(where)}".lower(),)
        own, scores = spellings(section.label), {}
        for name in dict.fromkeys([*own, *others]):
            if node := self._by_name(name):
                held = np.count_nonzero(below(self.dag, node)[self.dag.first_article + section.rows])
                if 2 * held > len(section) or (held and name in own):
                    scores[node] = (name in own and 2 * held > len(section), held, -node)
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def _alike(self, section: PlannedSection) -> list[int]:
        """The categories of the section's kind and place that hold all its entries, the closest fit first.

        The fit is the F1 of the mass that reaches a category from the section and from the whole page.
        """
        links, [kind] = self.reach.take(section.rows), section.kinds
        nodes, columns = np.unique(links.nodes, return_inverse=True)
        f1 = 2 * np.bincount(columns, links.values) / (len(section) + self.totals[nodes])
        agreement = self.evidence.category_kinds(nodes)[:, kind.index]
        suits = np.flatnonzero((np.bincount(columns) == len(section)) & (agreement > 0.5))
        ranked: list[int] = nodes[
            suits[np.argsort(-(f1 * agreement)[suits].round(9), kind="stable")]
        ].tolist()
        return [node for node in ranked if _lies_in(self.evidence.closure.names[node], section.place)]

    def _by_name(self, name: str) -> int:
        """Of "Albums" and "Albums by artist", the higher. ROOT if there is none."""
        categories = self.evidence.categories
        nodes = np.flatnonzero(categories.names.labelled(name))
        return int(next(iter(nodes[categories.fit_for_heading[nodes]]), ROOT))


def _lies_in(name: str, place: Place) -> bool:
    return not place.country or any(place in (found, Place(found.country)) for found in named(name))
