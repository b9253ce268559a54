"""The paper's three ways to estimate marginals and P(category | article), on plain arrays."""

from subdag_neo.estimators.base import Estimator
from subdag_neo.estimators.em import PathEM
from subdag_neo.estimators.equal import EqualWeighting
from subdag_neo.options import Options

__all__ = ["EqualWeighting", "Estimator", "PathEM", "make_estimator"]


def make_estimator(options: Options) -> Estimator:
    """The estimator that `options` name, with their settings."""
    if options.estimator == "em":
        return PathEM(options.tolerance, options.max_iterations)
    return EqualWeighting()
