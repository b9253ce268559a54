"""The learned part: logistic regressions, fitted by benchmarks/fit_selector.py."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from subdag_neo.dag import Floats

Model = dict[str, float]  # a weight for each feature's name
Models = dict[str, Model]

BIAS = "bias"


@cache
def shipped_models() -> Models:
    models: Models = json.loads(files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))
    return models


def log_odds(model: Model, features: dict[str, Floats]) -> Floats:
    return np.asarray(sum((model[name] * values for name, values in features.items()), model[BIAS]))


def probability(model: Model, features: dict[str, Floats]) -> Floats:
    return 1 / (1 + np.exp(-log_odds(model, features)))
