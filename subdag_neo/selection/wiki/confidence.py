"""How sure each entry's section is, and which others it might belong in."""

from collections import defaultdict
from itertools import chain

import numpy as np

from subdag_neo.dag.arrays import Floats
from subdag_neo.dag.walks import Mask, offsets
from subdag_neo.kinds.outline import KINDS, WITHIN, Kind
from subdag_neo.selection.choice import Rival
from subdag_neo.selection.settings import LEAST_ALTERNATIVE, MOST_ALTERNATIVES, TEMPERATURE
from subdag_neo.selection.wiki.facets import OTHER, PEOPLE, PLACES, welcome_in
from subdag_neo.selection.wiki.peers import without_descendants
from subdag_neo.selection.wiki.section import PlannedSection


def confidences(page: PlannedSection, beliefs: Floats) -> tuple[list[float | None], list[list[Rival]]]:
    """Each kind has one home, on the page or not. A home's probability is the sum of its kinds'."""
    own = without_descendants(beliefs) ** (1 / TEMPERATURE)
    own /= own.sum(axis=1, keepdims=True)
    held = _kinds_held(page)
    homes = _homes(page, held)
    probabilities: list[float | None] = [None] * len(beliefs)
    homeless = np.array([not isinstance(home, int) for home in homes])
    for section, parent in page.walk():
        if len(rows := section.loose) and section.kinds:
            host = parent if section.facet == "leftovers" else section
            guests = welcome_in(host) & homeless if host in page.children else np.zeros_like(homeless)
            for row, total in zip(
                rows.tolist(), own[rows][:, held[section] | guests].sum(axis=1).tolist(), strict=True
            ):
                probabilities[row] = round(min(total, 1.0), 4)
            own[np.ix_(rows, held[section])] = 0
    kinds_in = defaultdict(list)
    for column, home in enumerate(homes):
        if home is not None:
            kinds_in[home].append(column)
    distinct, starts = list(kinds_in), offsets(np.array(list(map(len, kinds_in.values()))))[:-1]
    totals = np.add.reduceat(own[:, list(chain(*kinds_in.values()))], starts, axis=1).round(4)
    best = np.argsort(-totals, axis=1, kind="stable")[:, :MOST_ALTERNATIVES]
    rivals = [
        [
            Rival(_listed(distinct[at]), p)
            for at, p in zip(columns, values, strict=True)
            if p >= LEAST_ALTERNATIVE
        ]
        for columns, values in zip(best.tolist(), np.take_along_axis(totals, best, 1).tolist(), strict=True)
    ]
    return probabilities, rivals


def _kinds_held(page: PlannedSection) -> dict[PlannedSection, Mask]:
    """Which kinds each section is for. Leftovers are for those that no sibling is for."""
    held: dict[PlannedSection, Mask] = {}
    for section, parent in page.walk():
        held[section] = np.asarray(WITHIN[:, [kind.index for kind in section.kinds]].any(axis=1))
        if section.facet == "leftovers":
            for sibling in parent.children:
                if sibling.facet == "kind" and sibling in held:
                    held[section] &= ~held[sibling]
    return held


def _homes(page: PlannedSection, held: dict[PlannedSection, Mask]) -> list[int | tuple[str, ...] | None]:
    """For each kind, the number of its lowest section, or else the usual headings that it would get."""
    homes: list[int | tuple[str, ...] | None] = list(_USUAL_HOMES)
    numbered = enumerate(page.walk())
    for number, (section, parent) in sorted(numbered, key=lambda pair: -np.count_nonzero(held[pair[1][0]])):
        by_kind = section.facet == "kind" or (
            section.facet == "leftovers" and any(sibling.facet == "kind" for sibling in parent.children)
        )
        if by_kind and not section.place.country:
            for column in np.flatnonzero(held[section]).tolist():
                homes[column] = number
    return homes


def _usual_headings(kind: Kind) -> tuple[str, ...] | None:
    while kind.depth > 1:
        kind = KINDS[kind.parent or 0]
    top = kind if kind.parent is None else KINDS[kind.parent]
    path = (
        [top] if top in (PEOPLE, PLACES) else [step for step in dict.fromkeys([top, kind]) if step != OTHER]
    )
    return tuple(step.heading for step in path) or None


_USUAL_HOMES = list(map(_usual_headings, KINDS))


def _listed(home: int | tuple[str, ...]) -> int | list[str]:
    return home if isinstance(home, int) else list(home)
