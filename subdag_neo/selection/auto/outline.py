"""From the search's sections to a whole page: nesting related headings, and splitting long sections."""

from dataclasses import dataclass

import numpy as np

from subdag_neo.ancestry import Mask, flows, mask_of
from subdag_neo.closure import Closure
from subdag_neo.dag import ROOT, Floats, Ints
from subdag_neo.estimators import Estimator
from subdag_neo.options import Options
from subdag_neo.selection.auto.candidates import Candidates
from subdag_neo.selection.auto.categories import categories_of
from subdag_neo.selection.auto.embedding import embedded_similarities
from subdag_neo.selection.auto.evidence import Evidence
from subdag_neo.selection.auto.labels import fit_for_heading, label_of
from subdag_neo.selection.auto.models import Models, log_odds, probability, shipped_models
from subdag_neo.selection.auto.pairs import pair_features
from subdag_neo.selection.auto.search import LOOSE, Search
from subdag_neo.selection.auto.vectors import product
from subdag_neo.selection.choice import Choice

SHORTEST_PAGE = 8  # fewer articles stay a flat list
LONGEST_SECTION = 12
DEEPEST = 4
SAMPLE = 120  # articles that choose the headings of a longer list

T = dict(t=0.3, lam=0.06, f0=-4.0, price=0.2, tp=0.3, pp=0.1, ramp=0.03, guard=0.15)


def select(
    closure: Closure,
    weights: Floats,
    estimator: Estimator,
    options: Options,
    allowed: Mask,
    *,
    models: Models | None = None,
) -> Choice:
    outline = Outline(closure, weights, estimator, options, models or shipped_models())
    rows = np.arange(closure.dag.n_articles)
    if len(rows) >= (1 if options.k else SHORTEST_PAGE):
        outline.divide(rows, ROOT, allowed[: closure.dag.first_article] & fit_for_heading(outline.categories))
    labels = {node: label_of(closure.names[node]) for node in outline.parents}
    return Choice(list(outline.parents), outline.placement, labels, outline.parents)


@dataclass
class Scores:
    candidates: Candidates
    together: Floats
    related: Floats
    fit: Floats


class Outline:
    def __init__(
        self, closure: Closure, weights: Floats, estimator: Estimator, options: Options, models: Models
    ) -> None:
        self.categories = categories_of(closure)
        self.dag, self.upward = closure.dag, estimator.upward_
        self.weights, self.options, self.models = weights, options, models
        self.deepest = options.max_depth or DEEPEST
        self.placement = np.full(self.dag.n_articles, ROOT)
        self.parents: dict[int, int] = {}

    def depth(self, heading: int) -> int:
        return 0 if heading == ROOT else 1 + self.depth(self.parents[heading])

    def divide(self, rows: Ints, above: int, allowed: Mask) -> None:
        by_weight = rows[np.argsort(-self.weights[rows], kind="stable")]
        sample = np.sort(by_weight[np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE)).astype(np.int64)])
        evidence = Evidence(self.categories, self.upward, sample)
        free = allowed & ~mask_of(self.dag, list(self.parents))[: len(allowed)]
        if above != ROOT:
            under = flows(self.dag, self.upward, evidence.nodes, mask_of(self.dag, [above]))
            free &= mask_of(self.dag, evidence.nodes[under.rows])[: len(allowed)]
        candidates = Candidates(evidence, free)
        if not len(candidates.nodes):
            return
        suffix = ", embedded" if self.options.embed else ""
        features = pair_features(evidence, embedded_similarities(evidence) if self.options.embed else None)
        together = probability(self.models["together" + suffix], features)
        np.fill_diagonal(together, 1)
        odds = log_odds(self.models["suits"], candidates.features(together))
        fit = T["lam"] * (np.minimum(odds, 0) - T["f0"])
        threshold, reach = T["t"], candidates.reach
        if above != ROOT:
            mean = (together.sum() - len(sample)) / (len(sample) * (len(sample) - 1))
            threshold = max(threshold, min(mean, threshold + T["ramp"] * (len(rows) - LONGEST_SECTION)))
        bonds = (together - threshold) / max(together.sum(axis=1).mean() - 1, 1)
        placed = Search(bonds, fit, reach, T["price"]).run(self.options.k)
        if above != ROOT:
            sizes = np.bincount(placed + 1)[placed + 1]
            placed[(sizes < 2) | (sizes > 0.85 * len(sample))] = LOOSE
        nodes = np.append(candidates.nodes, above)
        self.placement[sample] = nodes[placed]
        new = dict.fromkeys(nodes[np.unique(placed[placed != LOOSE])].tolist(), above)
        if above == ROOT and self.deepest > 1 and new:
            related = probability(self.models["related" + suffix], features)
            self._nest(candidates, placed, related, fit, new)
        self.parents |= new
        if len(sample) < len(rows) and new:
            self._place(np.setdiff1d(rows, sample), list(new), above)
        if self.options.k is None:
            for heading in new:
                members = rows[self.placement[rows] == heading]
                if len(members) > LONGEST_SECTION and self.depth(heading) < self.deepest:
                    self.divide(members, heading, allowed)

    def _nest(
        self, candidates: Candidates, placed: Ints, related: Floats, fit: Floats, new: dict[int, int]
    ) -> None:
        used = np.unique(placed[placed != LOOSE])
        members = np.concatenate(
            [placed == used[:, None], np.eye(len(placed), dtype=np.bool_)[placed == LOOSE]]
        )
        means = members / members.sum(axis=1, keepdims=True)
        reach = product(members, ~candidates.reach) == 0
        above = flows(self.dag, self.upward, candidates.nodes[used])
        is_above = np.zeros((len(used), self.dag.first_article), dtype=np.bool_)
        is_above[above.rows, above.nodes] = True
        is_above[np.arange(len(used)), candidates.nodes[used]] = True
        reach[: len(used)] &= is_above[:, candidates.nodes]
        if self.options.k:
            reach &= np.isin(np.arange(reach.shape[1]), used)
        bonds = product(product(means, related), means.T) - T["tp"]
        fits = np.minimum(product(means, fit), 0.1)
        chosen = Search(bonds, 3 * fits, reach, T["pp"] + 0.3).run()
        for column in np.unique(chosen[chosen != LOOSE]).tolist():
            items, parent = np.flatnonzero(chosen == column), int(candidates.nodes[column])
            if len(items) < 2 or new.get(parent, ROOT) != ROOT:
                continue
            for item in items.tolist():
                if item >= len(used):
                    self.placement[candidates.evidence.rows[members[item]]] = parent
                elif (child := int(candidates.nodes[used[item]])) != parent and child not in new.values():
                    new[child] = parent
                else:
                    continue
                new[parent] = ROOT

    def _place(self, rows: Ints, headings: list[int], above: int) -> None:
        found = flows(self.dag, self.upward, self.dag.first_article + rows, mask_of(self.dag, headings), 0.1)
        best = found._replace(
            values=(found.values * -np.log(self.categories.breadth[found.nodes])).round(9)
        ).best()
        self.placement[rows] = np.where(best == ROOT, above, best)
