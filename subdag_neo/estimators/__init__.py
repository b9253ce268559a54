"""The paper's three ways to estimate marginals and P(category | article), on plain arrays."""

from dataclasses import fields

from subdag_neo.estimators.base import Estimator
from subdag_neo.estimators.em import PathEM
from subdag_neo.estimators.equal import EqualWeighting
from subdag_neo.estimators.gibbs import BayesNet
from subdag_neo.options import Options

__all__ = ["BayesNet", "EqualWeighting", "Estimator", "PathEM", "make_estimator"]

ESTIMATORS: dict[str, type[Estimator]] = {"equal": EqualWeighting, "em": PathEM, "gibbs": BayesNet}


def make_estimator(options: Options) -> Estimator:
    """The estimator that `options` name, with their settings."""
    kind = ESTIMATORS[options.estimator]
    return kind(**{setting.name: getattr(options, setting.name) for setting in fields(kind)})
