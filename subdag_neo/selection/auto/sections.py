"""Putting appraised articles into sections, and related sections under a common heading.

Headings are columns of the candidates here, and articles are rows of the evidence.
"""

from dataclasses import dataclass, field

import numpy as np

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
    tp=0.4,
    ts=0.25,
    pp=0.2,
    ramp=0.005,
    lone=-1.8,
    minsub=2,
    maxsub=0.8,
    other=0.1,
    cap=0,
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
    """The top of a page: `k` headings if that is given, in two levels if `nested`."""
    sections, short = _search(appraisal, 0.0, k), len(weights) < LONGEST_SECTION
    if k is None:
        sections.placed[sections.sizes < 2] = LOOSE
        if short and len(sections.headings) < 2:
            return Sections(np.full(len(weights), LOOSE))
        if nested:
            _gather(appraisal, sections)
        if not short:
            _open_for_one(appraisal, sections, weights)
    if nested:
        _adopt(appraisal, sections)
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


def _gather(appraisal: Appraisal, sections: Sections) -> None:
    """Find common headings by the same search, with the sections and the loose articles as its items."""
    candidates, placed, headings = appraisal.candidates, sections.placed, sections.headings
    loose = np.flatnonzero(placed == LOOSE)
    members = np.concatenate(
        [placed == np.array(headings)[:, None], np.arange(len(placed)) == loose[:, None]]
    )
    means = members / members.sum(axis=1, keepdims=True)
    reach = product(means, candidates.credible) > 0.5
    reach[: len(headings)] &= candidates.at_or_above(headings)
    bonds = product(product(means, appraisal.related), means.T) - T["tp"]
    bonds[: len(headings), : len(headings)] += T["tp"] - T["ts"]
    chosen = Search(bonds, product(means, _fit(appraisal)), reach, T["pp"]).run()
    chosen[Sections(chosen).sizes < 2] = LOOSE
    placed[loose] = chosen[len(headings) :]
    for heading, parent in zip(headings, chosen.tolist(), strict=False):
        if parent != LOOSE and heading not in chosen:
            sections.parents[heading] = parent


def _open_for_one(appraisal: Appraisal, sections: Sections, weights: Floats) -> None:
    """Give a loose article a heading that clearly suits it: main meanings, then others until few are left."""
    candidates, placed = appraisal.candidates, sections.placed
    telling = (candidates.agreement > 0.3) & candidates.named if candidates.categories.english else True
    suits = np.where(candidates.credible & telling, appraisal.suits, -np.inf)
    main = candidates.evidence.meanings | (weights > 0.25)
    spare = len(sections.headings)
    for row in np.lexsort((-suits.max(axis=1).round(9), ~main)).tolist():
        if placed[row] == LOOSE and suits[row].max() + main[row] > T["lone"]:
            best = int(suits[row].argmax())
            if best in sections.headings:
                placed[row] = best
            elif spare and (main[row] or np.mean(placed == LOOSE) > T["other"]):
                placed[row], spare = best, spare - 1


def _adopt(appraisal: Appraisal, sections: Sections) -> None:
    """Nest what is plainly part of another heading of the page, as "Chemistry" is of "Science"."""
    candidates, parents = appraisal.candidates, sections.parents
    tops = np.array([heading for heading in sections.headings if heading not in parents], dtype=np.int64)
    above = candidates.at_or_above(tops.tolist())[:, tops]
    for row in np.argsort(-candidates.nodes[tops]).tolist():  # the deepest first
        heading = int(tops[row])
        if heading not in parents.values():
            agreement = candidates.agreement[sections.placed == heading][:, tops].mean(axis=0)
            agreement *= above[row] & (tops != heading) & candidates.named[tops]
            if agreement.max() > 0.5:
                parents[heading] = int(tops[agreement.argmax()])
