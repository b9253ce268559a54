"""Boosted trees that tell how probably editors would list an article; see benchmarks/matching_quality.py."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from subdag_neo.dag.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Ranker:
    """Each tree is a row. It is complete, and the children of node i are 2i + 1 and 2i + 2."""

    features: list[str]
    frame_rates: Mapping[str, float]
    shares: Mapping[str, float]
    bias: float
    splits: Ints  # the feature that each inner node tests
    thresholds: Floats  # a larger value goes right
    leaves: Floats  # log-odds

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        arrays: dict[str, Any] = {name: np.array(data[name]) for name in ("splits", "thresholds", "leaves")}
        return cls(**data | arrays)

    def probabilities(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        values = np.array([[row[name] for name in self.features] for row in rows], float)
        values = values.reshape(len(rows), len(self.features)).round(4)  # as they were in fitting
        n_trees, n_inner = self.splits.shape
        trees, nodes = np.arange(n_trees), np.zeros((len(rows), n_trees), np.intp)
        starts = np.arange(len(rows))[:, None] * len(self.features)
        for _ in range(n_inner.bit_length()):
            at = trees * n_inner + nodes  # flat positions are several times quicker than pairs
            nodes = 2 * nodes + 1 + (values.take(starts + self.splits.take(at)) > self.thresholds.take(at))
        log_odds = self.bias + self.leaves[trees, nodes - n_inner].sum(axis=1)
        return np.asarray(1 / (1 + np.exp(-log_odds)))


@cache
def shipped_ranker() -> Ranker:
    return Ranker.from_dict(json.loads(files(__package__).joinpath("ranker.json").read_bytes()))
