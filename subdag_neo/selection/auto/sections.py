"""Putting appraised articles into sections, and related sections under a common heading.

Headings are columns of the candidates here, and articles are rows of the evidence.
"""

from dataclasses import dataclass, field

import numpy as np

from subdag_neo.ancestry import Mask
from subdag_neo.dag import Floats, Ints
from subdag_neo.selection.auto.appraisal import Appraisal
from subdag_neo.selection.auto.search import LOOSE, Search
from subdag_neo.selection.auto.vectors import product

LONGEST_SECTION = 12
T = dict(
    t=0.28,
    te=0.3,
    lam=0.05,
    f0=-4.0,
    price=0.12,
    tp=0.35,
    pp=0.03,
    ramp=0.005,
    lone=-1.5,
    minsub=2,
    maxsub=0.8,
    other=0.1,
    cap=0,
    pl=1,
)


@dataclass
class Sections:
    placed: Ints  # each article's heading, or LOOSE
    parents: dict[int, int] = field(default_factory=dict)  # of the headings that are nested

    @property
    def headings(self) -> list[int]:
        return sorted({*self.placed.tolist(), *self.parents.values()} - {LOOSE})

    @property
    def sizes(self) -> Ints:
        """Of each article's section."""
        return np.bincount(self.placed - LOOSE)[self.placed - LOOSE]


def page_sections(appraisal: Appraisal, weights: Floats, k: int | None, nested: bool) -> Sections:
    sections = _search(appraisal, 0.0, k)
    if k is None:
        sections.placed[sections.sizes < 2] = LOOSE
        if len(weights) < LONGEST_SECTION and len(sections.headings) < 2:
            return Sections(np.full(len(weights), LOOSE))
    if nested:
        _nest(appraisal, sections, may_open=k is None)
    if k is None:
        _open_for_one(appraisal, sections, weights)
    return sections


def subsections(appraisal: Appraisal, length: int) -> Sections:
    """The parts of a section of this length. The longer it is, the less it takes to part its articles."""
    sections = _search(appraisal, T["ramp"] * (length - LONGEST_SECTION), None)
    sizes = sections.sizes
    sections.placed[(sizes < T["minsub"]) | (sizes > T["maxsub"] * len(sizes))] = LOOSE
    return sections


def _fit(appraisal: Appraisal) -> Floats:
    return T["lam"] * (np.minimum(appraisal.suits, T["cap"]) - T["f0"])


def _search(appraisal: Appraisal, urge: float, k: int | None) -> Sections:
    n = len(appraisal.together)
    friends = appraisal.together.sum() / n - 1
    usual = friends / max(n - 1, 1)
    threshold = T["t"] + T["te"] * usual
    threshold = max(threshold, min(usual, threshold + urge))
    bonds = (appraisal.together - threshold) / max(friends, 1)
    return Sections(Search(bonds, _fit(appraisal), appraisal.candidates.credible, T["price"]).run(k))


def _nest(appraisal: Appraisal, sections: Sections, may_open: bool) -> None:
    """The same search once more, with the sections and the loose articles as its items."""
    candidates, placed, headings = appraisal.candidates, sections.placed, sections.headings
    loose = np.flatnonzero(placed == LOOSE)
    members = np.concatenate(
        [placed == np.array(headings)[:, None], np.arange(len(placed)) == loose[:, None]]
    )
    means = members / members.sum(axis=1, keepdims=True)
    reach: Mask = product(means, candidates.credible) > 0.5
    reach[: len(headings)] &= candidates.at_or_above(headings)
    if not may_open:
        reach &= np.isin(np.arange(reach.shape[1]), headings)
    bonds = product(product(means, appraisal.related), means.T) - T["tp"]
    fit = T["pl"] * product(means, _fit(appraisal))
    chosen = Search(bonds, fit, reach, T["pp"] + 0.2).run()
    chosen[Sections(chosen).sizes < 2] = LOOSE
    placed[loose] = chosen[len(headings) :]
    for heading, parent in zip(headings, chosen.tolist(), strict=False):
        if parent != LOOSE and heading not in chosen:
            sections.parents[heading] = parent


def _open_for_one(appraisal: Appraisal, sections: Sections, weights: Floats) -> None:
    """Give loose articles a heading of their own where one clearly suits, until few are left."""
    placed = sections.placed
    suits = np.where(appraisal.candidates.credible, appraisal.suits, -np.inf)
    merit = suits.max(axis=1) + 3 * weights
    for row in np.argsort(-merit.round(9), kind="stable").tolist():
        if placed[row] == LOOSE and merit[row] > T["lone"]:
            best = int(suits[row].argmax())
            if best in sections.headings or np.mean(placed == LOOSE) > T["other"] or weights[row] > 0.25:
                placed[row] = best
