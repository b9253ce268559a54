"""What speaks for an entry standing in each of some sections that lie side by side, or in none of them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from subdag_neo.dag.arrays import Floats, Ints
from subdag_neo.editing.placing.likeness import Likeness, stems
from subdag_neo.kinds.outline import BY_ID, KINDS, WITHIN, kinds_of_heading
from subdag_neo.selection.wiki import gazetteer

Labels = tuple[str, ...]  # a section's heading, after those above it

_MOST_PEERS = 100  # of one section
_FLOOR = 0.004  # a probability below this is no more unlikely
_DEPTHS = np.array([kind.depth + 1 for kind in KINDS])
_SAME_TOP = np.array([[a.id.partition(".")[0] == b.id.partition(".")[0] for b in KINDS] for a in KINDS])
_JOINS = re.compile(r"[,/&、]|\b(?:and|or)\b")


class Option(NamedTuple):
    """A section with its subsections."""

    headings: list[Labels]  # its own first; empty for none of the sections
    rows: list[int]  # of its entries


def features(
    likeness: Likeness, rows: Ints, above: Labels, options: Sequence[Option], people: bool
) -> Floats:
    """Rows by options by features. On a page of `people`, "Sports" is a heading for sportspeople."""
    prefix = ("People",) if people else ()
    headings = [[(*prefix, *labels) for labels in option.headings] for option in options]
    columns = [
        *_by_kinds(likeness, rows, (*prefix, *above), headings),
        *_by_words(likeness, rows, options),
        *_by_place(likeness, rows, options),
        *_by_peers(likeness, rows, options),
        np.array([not option.headings for option in options]),
        np.array([not option.headings for option in options]) * bool(above),
        np.array([[bool(likeness.categories[row])] for row in rows.tolist()]),
        np.array(likeness.has_kinds),
        np.array(bool(above)),
        np.array(np.log(len(options))),
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=-1).astype(np.float64)


def is_of_people(likeness: Likeness, rows: Sequence[int], tops: Sequence[str]) -> bool:
    people = BY_ID["people"]
    if not rows or any(people in kinds_of_heading([label]) for label in tops):
        return False
    return bool(likeness.kinds[list(rows), people.index].mean() > 2 / 3)


def _by_kinds(likeness: Likeness, rows: Ints, above: Labels, headings: list[list[Labels]]) -> list[Floats]:
    """A kind goes to the section that names it most narrowly: songs to "Music" rather than to "Arts"."""
    named, invited = (
        np.array([_claims(above, own, guests) for own in headings]) * likeness.has_kinds
        for guests in (False, True)
    )
    is_known, is_none = np.asarray(named.any(axis=1)), np.array([not own for own in headings])
    around = _claim(above, True) > 0
    scope = (around | invited.any(axis=0)) if around.any() else ~around
    won = np.where(is_none[:, None], scope & ~named.any(axis=0), (named > 0) & (named == named.max(axis=0)))
    welcome = np.where(is_none[:, None], scope & ~invited.any(axis=0), invited > 0)
    akin = np.where(is_none[:, None], ~(named.any(axis=0) @ _SAME_TOP), (named > 0) @ _SAME_TOP) & scope
    own = likeness.own_kinds[rows]
    speaks = is_known | (is_none & is_known.any())
    masses = [(own @ held.T) / (own @ scope + _FLOOR)[:, None] * speaks for held in (won, welcome, akin)]
    return [
        *masses,
        *(np.log(mass + _FLOOR) / 3 * speaks for mass in masses),
        is_known.astype(np.float64),
        np.array(is_known[~is_none].mean()),
        is_none * is_known[~is_none].mean(),
    ]


def _claims(above: Labels, headings: list[Labels], guests: bool) -> Ints:
    outer = _claim(above, False).tobytes()
    telling = [labels for labels in headings if _claim(labels, False).tobytes() != outer]
    return np.asarray(np.max([0 * _DEPTHS, *(_claim(labels, guests) for labels in telling)], axis=0))


@lru_cache(maxsize=1 << 12)
def _claim(labels: Labels, guests: bool) -> Ints:
    """For each kind, the depth at which a heading names it, or 0."""
    columns = [kind.index for kind in kinds_of_heading(labels, guests)]
    return np.asarray((WITHIN[:, columns] * _DEPTHS[columns]).max(axis=1, initial=0))


def _by_words(likeness: Likeness, rows: Ints, options: Sequence[Option]) -> list[Floats]:
    """Whether an entry, or a category above it, has the words of a heading. This works in any language."""
    said, filed = np.zeros((2, len(rows), len(options)))
    nodes = {node for row in rows.tolist() for node in likeness.categories[row]}
    names = {node: _name(likeness.category_names[node]) for node in nodes}
    parts_with: dict[str, set[tuple[frozenset[str], int]]] = defaultdict(set)  # with their options' columns
    for column, option in enumerate(options):
        for text in (text for labels in option.headings for text in _JOINS.split(labels[-1])):
            for word in (part := _name(text) - likeness.keyword):
                parts_with[word].add((part, column))

    def parts_in(words: frozenset[str]) -> set[tuple[frozenset[str], int]]:
        return set().union(*(parts_with[word] for word in words if word in parts_with))

    named = {node: {at for part, at in parts_in(name) if part <= name} for node, name in names.items()}
    for n, row in enumerate(rows.tolist()):
        for part, column in parts_in(likeness.words[row]):
            said[n, column] = max(said[n, column], (len(part & likeness.words[row]) / len(part)) ** 2)
        for node, nearness in likeness.categories[row].items():
            for column in named[node]:
                filed[n, column] = max(filed[n, column], nearness)
    return [said, filed, *(found.max(axis=1, keepdims=True) - found for found in (said, filed))]


@lru_cache(maxsize=1 << 15)
def _name(text: str) -> frozenset[str]:
    return stems(text) if text.strip() else frozenset()


def _by_place(likeness: Likeness, rows: Ints, options: Sequence[Option]) -> list[Floats]:
    """Whether an entry lies in a place that a heading names, or is known to lie elsewhere."""
    inside, outside = np.zeros((2, len(rows), len(options)))
    regions = [_regions(likeness.places[row]) for row in rows.tolist()]
    for column, option in enumerate(options):
        named = [_regions_in(labels[-1]) for labels in option.headings]
        anywhere = frozenset[str]().union(*named)
        inside[:, column] = [not own.isdisjoint(anywhere) for own in regions]
        if named and named[0]:
            outside[:, column] = [bool(own) and own.isdisjoint(anywhere) for own in regions]
    is_none = np.array([not option.headings for option in options])
    fits_none = outside.any(axis=1, keepdims=True) & ~inside.any(axis=1, keepdims=True)
    return [inside, outside, 1.0 * (is_none & fits_none), inside.max(axis=1, keepdims=True) - inside]


def _regions(place: gazetteer.Place) -> set[str]:
    return {*place, gazetteer.continent_of(place.country)} - {""} if place.country else set()


@lru_cache(maxsize=1 << 12)
def _regions_in(label: str) -> frozenset[str]:
    continents = [name for name in gazetteer.continents() if name in label]
    return frozenset([*continents, *(place.state or place.country for place in gazetteer.named(label))])


def _by_peers(likeness: Likeness, rows: Ints, options: Sequence[Option]) -> list[Floats]:
    """In each respect: the likest entry of a section, its mean likeness, and its share of all likeness."""
    peers = [np.array(o.rows[:: 1 + len(o.rows) // _MOST_PEERS], dtype=np.int64) for o in options]
    alike = np.split(likeness.between(rows, np.concatenate(peers)), np.cumsum(list(map(len, peers)))[:-1], -1)
    sizes = np.stack([(rows[:, None] != own).sum(axis=1) for own in peers], axis=-1)
    best = np.stack([own.max(axis=-1, initial=0) for own in alike], axis=-1)
    mean = np.stack([own.sum(axis=-1) for own in alike], axis=-1) / np.maximum(sizes, 1)
    mass = np.stack([(own**2).sum(axis=-1) for own in alike], axis=-1)
    share = mass / (mass.sum(axis=-1, keepdims=True) + 0.02)
    lead = best.max(axis=-1, keepdims=True) - best
    return [*np.sqrt(best), *np.sqrt(mean), *share, *lead, np.log1p(sizes) / 2, sizes == 0]
