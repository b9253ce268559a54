"""Choosing a section level by level: among the top sections, then among the chosen one's subsections."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from subdag_loaders.common.blas import one_blas_thread
from subdag_neo.dag.arrays import Floats
from subdag_neo.dag.closure import Closure
from subdag_neo.editing.placing.features import Labels, Option, features, is_of_people
from subdag_neo.editing.placing.likeness import Likeness
from subdag_neo.editing.placing.model import PlacingModel, shipped_model
from subdag_neo.kinds.outline import kinds_of_heading
from subdag_neo.organising.phrases import is_leftovers, is_other_uses

# The probability that takes an entry to a section, and to a subsection: staying above one is never false.
_SURE, _SURE_BELOW = 0.65, 0.75
_BATCH = 256


class Target(NamedTuple):
    """A section that can take entries."""

    labels: Labels
    titles: list[str]  # of the entries directly under it


class Fork(NamedTuple):
    """The sections directly below one heading, or at the top. The last option is none of them."""

    above: Labels
    below: list[Labels]
    options: list[Option]
    rest: Labels  # where an entry stands that fits none: under the leftovers, or else directly above
    of_people: bool


class Misplaced(NamedTuple):
    labels: Labels  # of a better section; empty for no section
    odds: float  # that it belongs there, against where it stands


class Placer:
    """Titles are those of the closure."""

    @one_blas_thread()
    def __init__(self, closure: Closure, keyword: str, model: PlacingModel | None = None) -> None:
        self.likeness, self.model = Likeness(closure, keyword), model
        self.rows = {article.title: row for row, article in enumerate(closure.articles)}

    def place(self, loose: Sequence[str], targets: Mapping[str, Target]) -> dict[str, str]:
        """The key of each title's section: the deepest that fits. A title that fits none is left out."""
        places = self._descend(dict.fromkeys(loose, ()), self.forks(list(targets.values())))
        keys = {target.labels: key for key, target in reversed([*targets.items()])}
        return {title: keys[labels] for title, labels in places.items() if labels in keys}

    def doubts(self, targets: Sequence[Target]) -> dict[tuple[str, Labels], Misplaced]:
        """For each title in each section, the strongest rival of that section or of one above it."""
        forks, found = self.forks(targets), dict[tuple[str, Labels], Misplaced]()
        for fork in forks.values():
            homes = [
                (t, own.labels) for own in targets if _is_within(own.labels, fork.above) for t in own.titles
            ]
            for home, row in zip(homes, self._probabilities([t for t, _ in homes], fork), strict=True):
                own = option_of(home[1], fork)
                rival = max((n for n in range(len(row)) if n != own), key=row.__getitem__)
                odds = float(row[rival] / max(row[own], 1e-9))
                if home not in found or odds > found[home].odds:
                    found[home] = Misplaced([*fork.below, fork.rest][rival], odds)
        for home, doubt in found.items():
            if doubt.odds > 1 and doubt.labels and not _is_within(home[1], doubt.labels):
                found[home] = doubt._replace(labels=self._descend({home[0]: doubt.labels}, forks)[home[0]])
        return found

    def likest(self, title: str, others: Sequence[str]) -> str | None:
        others = [other for other in others if other != title]
        rows = np.array([self.rows[own] for own in (title, *others)], dtype=np.int64)
        return others[int(self.likeness.between(rows[:1], rows[1:]).sum(axis=0).argmax())] if others else None

    def kinship(self, title: str, other: str) -> float:
        """From 0 to 1: how far two entries are of one kind."""
        return float(
            np.sqrt(self.likeness.own_kinds[[self.rows[title], self.rows[other]]].prod(axis=0)).sum()
        )

    def forks(self, targets: Sequence[Target]) -> dict[Labels, Fork]:
        """Each after the one above it."""
        rows = [self.rows[title] for target in targets for title in target.titles]
        of_people = is_of_people(self.likeness, rows, [target.labels[0] for target in targets])
        return {fork.above: fork for fork in self._forks((), targets, of_people)}

    def features(self, titles: Sequence[str], fork: Fork) -> Floats:
        rows = np.array([self.rows[title] for title in titles], dtype=np.int64)
        return features(self.likeness, rows, fork.above, fork.options, fork.of_people)

    def _forks(self, above: Labels, targets: Sequence[Target], of_people: bool) -> Iterator[Fork]:
        inside: dict[Labels, list[Target]] = {}
        for target in targets:
            inside.setdefault(target.labels[: len(above) + 1], []).append(target)
        leftovers = [
            own for own in inside if own != above and (is_leftovers if above else is_other_uses)(own[-1])
        ]
        below = [own for own in inside if own != above and own not in leftovers]
        if below:
            options = [Option([t.labels for t in inside[own]], self._rows_of(inside[own])) for own in below]
            rest = [target for own in [above, *leftovers] for target in inside.get(own, ())]
            options.append(Option([], self._rows_of(rest)))
            yield Fork(above, below, options, next(iter(leftovers), above), of_people)
        for own in below:
            yield from self._forks(own, inside[own], of_people)

    def _rows_of(self, targets: Sequence[Target]) -> list[int]:
        return [self.rows[title] for target in targets for title in target.titles]

    def _descend(self, places: dict[str, Labels], forks: Mapping[Labels, Fork]) -> dict[str, Labels]:
        for fork in forks.values():
            titles = [title for title, labels in places.items() if labels == fork.above]
            if not titles:
                continue
            # Nothing says what belongs in an empty section under a heading that we do not know.
            is_telling = [bool(o.rows or kinds_of_heading(o.headings[0][-1:])) for o in fork.options[:-1]]
            for title, row in zip(titles, self._probabilities(titles, fork), strict=True):
                fits = row[:-1] * is_telling
                best = int(fits.argmax())
                if fits[best] >= (_SURE_BELOW if fork.above else _SURE):
                    places[title] = fork.below[best]
                elif fork.above:
                    places[title] = fork.rest
        return places

    @one_blas_thread()
    def _probabilities(self, titles: Sequence[str], fork: Fork) -> list[Floats]:
        batches = (titles[start : start + _BATCH] for start in range(0, len(titles), _BATCH))
        model = self.model or shipped_model()
        return [row for batch in batches for row in model.probabilities(self.features(batch, fork))]


def option_of(labels: Labels, fork: Fork) -> int:
    """Which of a fork's options holds a section."""
    own = labels[: len(fork.above) + 1]
    return fork.below.index(own) if own in fork.below else len(fork.below)


def _is_within(labels: Labels, above: Labels) -> bool:
    return labels[: len(above)] == above
