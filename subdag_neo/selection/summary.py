"""The default selector for a user's own data: headings that cover the weight and tell the items apart.

It reads no names, so it suits any taxonomy in any language.
"""

import math

import numpy as np

from subdag_neo.ancestry import Mask, Rows, flows, mask_of
from subdag_neo.closure import Closure
from subdag_neo.dag import Floats
from subdag_neo.estimators import Estimator
from subdag_neo.estimators.base import pass_up, split
from subdag_neo.options import Options
from subdag_neo.selection.choice import Choice
from subdag_neo.selection.coverage import Coverage

EVEN_SHARE = 0.1  # of the weight is spread evenly, so that light items are not all left over
FLOOR = 1e-3  # an item does not go under a category that gets less of its mass
FLOW_POWER = 0.25
PRICE, LEAST_PRICE = 0.15, 0.004
NESTING_FLOW = 0.3  # the share of a heading's mass that must pass through its parent
ENRICH = 1.0
PSEUDO = 1.0
SMALL = 2


def edge_affinity(closure: Closure) -> Floats:
    """No parent is preferred. The paper's start would prefer those near the top."""
    return np.ones(len(closure.dag.parents))


def select(
    closure: Closure, weights: Floats, estimator: Estimator, options: Options, allowed: Mask
) -> Choice:
    """Add headings while each pays its price, or up to `options.k`, and drop those that later ones outdo."""
    values = _values(closure, estimator, allowed)
    coverage = Coverage(values, (1 - EVEN_SHARE) * weights + EVEN_SHARE / max(len(weights), 1))
    price = 0.0 if options.k else max(LEAST_PRICE, PRICE / math.sqrt(max(len(weights), 1)))
    headings: list[int] = []
    dropped: list[int] = []
    while True:
        for node, gain in coverage.greedy(headings, dropped):
            if gain < price or len(headings) == options.k:
                break
            headings.append(node)
        n_dropped = len(dropped)
        while (spare := _spare(coverage, headings, _nesting(estimator, headings), price)) is not None:
            headings.remove(spare)
            dropped.append(spare)
        if len(dropped) == n_dropped:
            placement = values.where(mask_of(closure.dag, headings)[values.nodes]).best()
            return Choice(headings, placement, nesting=_nesting(estimator, headings))


def _values(closure: Closure, estimator: Estimator, allowed: Mask) -> Rows:
    """What each category is worth as the heading of each item below it."""
    dag = closure.dag
    above = estimator.posterior(FLOOR, allowed)
    members = np.bincount(above.nodes, minlength=dag.first_article)
    worth = 1e-6 + np.maximum(1 - np.maximum(members, SMALL) / max(dag.n_articles, SMALL + 1), 0)
    if closure.shares is not None:
        mass = pass_up(dag, split(dag, None), np.ones(dag.n_articles))[: dag.first_article]
        typical = (mass + 1e-300) / np.maximum(members, 1)
        worth *= 1 + ENRICH * np.log(
            np.maximum(mass / (dag.n_articles * closure.shares + PSEUDO * typical), 1)
        )
    return above._replace(values=(worth[above.nodes] * above.values**FLOW_POWER).round(12))


def _nesting(estimator: Estimator, headings: list[int]) -> dict[int, int]:
    """Each heading's parent: the lowest heading that gets much of its mass."""
    dag, nodes = estimator.dag_, np.array(headings, dtype=np.int64)
    above = flows(dag, estimator.upward_, nodes, mask_of(dag, headings), NESTING_FLOW)
    lowest = above._replace(values=np.zeros(len(above.nodes))).best()
    return dict(zip(headings, lowest.tolist(), strict=True))


def _spare(coverage: Coverage, headings: list[int], nesting: dict[int, int], price: float) -> int | None:
    """The first heading that no longer pays its price, and holds no others together."""
    best, second = np.zeros((2, len(coverage.weights)))
    for node in headings:
        articles, values = coverage.column(node)
        second[articles] = np.maximum(second[articles], np.minimum(best[articles], values))
        best[articles] = np.maximum(best[articles], values)
    least = price * np.sum(coverage.weights * best)
    parents = list(nesting.values())
    return next((n for n in headings if coverage.gain(n, second) <= least and parents.count(n) < 2), None)
