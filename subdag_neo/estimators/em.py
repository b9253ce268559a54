"""PathEM (section 4 of the paper): EM over the paths from the root to each article."""

import logging
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from subdag_loaders.common.advice import setting
from subdag_neo.dag.arrays import ROOT, Dag, Floats, Ints
from subdag_neo.dag.compiling import late_kernel
from subdag_neo.estimators.base import Estimator, pass_up, split
from subdag_neo.options import Options

log = logging.getLogger(__name__)

NEGLIGIBLE = 1e-100  # a share of the weight whose flow may underflow, and that no likelihood would show


@dataclass(eq=False)
class PathEM(Estimator):
    """The downward-upward algorithm, in time linear in the edges.

    We carry log alpha, and alpha * beta in place of beta, so that nothing underflows or overflows in a deep
    graph. One update reaches the likelihood's maximum, so the start decides the result.

    A fit also sets `edge_probabilities_`, p(child | parent) beside `dag.parents`; `log_likelihoods_`, for a
    unit of weight, at the start and after each update; `n_iter_`, the number of updates, of which the last
    shows that nothing changes any more; and `converged_`.
    """

    tolerance: float = Options.tolerance
    max_iterations: int = Options.max_iterations

    def _fit(self, dag: Dag, weights: Floats, affinity: Floats | None) -> None:
        self.upward_ = split(dag, affinity)
        self.edge_probabilities_: Floats = 1 / np.bincount(dag.parents)[dag.parents]
        if affinity is not None:  # the start under which paths follow the affinities
            self._maximise(dag, np.ones(dag.n_articles))
        self.log_likelihoods_ = [self._expect(dag, weights)]
        self.n_iter_, self.converged_ = 0, False
        while not self.converged_ and self.n_iter_ < self.max_iterations:
            self._maximise(dag, weights)
            self.log_likelihoods_.append(self._expect(dag, weights))
            self.n_iter_ += 1
            self.converged_ = self.log_likelihoods_[-1] - self.log_likelihoods_[-2] <= self.tolerance
        if not self.converged_:
            log.warning(
                "EM stopped before it saw the likelihood settle. Raise %s.", setting("max_iterations")
            )

    def _expect(self, dag: Dag, weights: Floats) -> float:
        """Eq. 18, and from it each edge's share of the paths to its child. Returns the log-likelihood."""
        log_alpha = np.zeros(dag.n_nodes)
        with np.errstate(divide="ignore"):
            _pass_down(dag.starts, dag.parents, np.log(self.edge_probabilities_), log_alpha, self.upward_)
        seen = weights > NEGLIGIBLE
        return float(np.sum(weights[seen] * log_alpha[dag.first_article :][seen]))

    def _maximise(self, dag: Dag, weights: Floats) -> None:
        """Eqs. 19 and 20. The mass at a node is alpha * beta, and so its alpha after this update (eq. 21)."""
        self.marginals_ = mass = pass_up(dag, self.upward_, weights)
        at_parent = mass[dag.parents]
        np.divide(mass[dag.children] * self.upward_, at_parent, self.edge_probabilities_, where=at_parent > 0)

    def report(self) -> dict[str, Any]:
        return {
            "iterations": self.n_iter_,
            "converged": self.converged_,
            "log_likelihoods": self.log_likelihoods_,
        }


@late_kernel(steps=lambda starts, parents, *_: 3 * len(parents))
def _pass_down(starts: Ints, parents: Ints, log_edges: Floats, log_alpha: Floats, upward: Floats) -> None:
    for node in range(ROOT + 1, len(log_alpha)):
        highest = -math.inf
        for edge in range(starts[node], starts[node + 1]):
            highest = max(highest, log_alpha[parents[edge]] + log_edges[edge])
        log_alpha[node] = highest
        if highest == -math.inf or starts[node + 1] - starts[node] == 1:
            continue  # with no weight below it, or only one parent, a node keeps its shares
        total = 0.0
        for edge in range(starts[node], starts[node + 1]):
            upward[edge] = math.exp(log_alpha[parents[edge]] + log_edges[edge] - highest)
            total += upward[edge]
        for edge in range(starts[node], starts[node + 1]):
            upward[edge] /= total
        log_alpha[node] += math.log(total)
