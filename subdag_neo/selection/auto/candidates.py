"""The categories that could head some of the articles, and the signs that one suits an article."""

import numpy as np

from subdag_neo.ancestry import Mask
from subdag_neo.dag import Floats
from subdag_neo.selection.auto.evidence import Evidence
from subdag_neo.selection.auto.kinds import IN_BRANCH, IN_FIELD, IS_SPECIFIC
from subdag_neo.selection.auto.labels import label_of
from subdag_neo.selection.auto.vectors import counts, product
from subdag_neo.selection.auto.words import stems

MOST_CANDIDATES = 400


class Candidates:
    """Columns of the evidence, of which no two have the same label."""

    def __init__(self, evidence: Evidence, allowed: Mask) -> None:
        self.evidence = evidence
        names, nodes = evidence.categories.closure.names, evidence.nodes
        pull = np.sqrt(evidence.flow).sum(axis=0) + (0.5**evidence.hops * (evidence.hops > 0)).sum(axis=0)
        columns = np.flatnonzero(allowed[nodes])
        columns = columns[np.argsort(-pull[columns].round(9), kind="stable")][:MOST_CANDIDATES]
        by_label: dict[str, int] = {}
        for column in columns.tolist():
            by_label.setdefault(label_of(names[nodes[column]]), column)
        self.labels, columns = list(by_label), np.array(list(by_label.values()), dtype=np.int64)
        self.nodes, self.flow, self.hops = (
            nodes[columns],
            evidence.flow[:, columns],
            evidence.hops[:, columns],
        )
        self.reach: Mask = self.hops > 0

    def features(self, together: Floats) -> dict[str, Floats]:
        """Arrays that broadcast to article by candidate. `together` is the chance of each pair to share a heading."""
        evidence, nodes, flow = self.evidence, self.nodes, self.flow
        categories = evidence.categories
        friends_flow = product(together, flow)
        label_stems = [stems(label) for label in self.labels]
        columns = {stem: i for i, stem in enumerate(dict.fromkeys(s for label in label_stems for s in label))}
        wording = counts(label_stems, columns)
        length = np.maximum(wording.sum(axis=1), 1)

        def echo(texts: list[str]) -> Floats:
            return np.divide(product(counts(evidence.stems(texts), columns) > 0, wording.T), length)

        named = categories.kind[nodes] >= 0
        kinds = categories.kinds[nodes]
        same_kind = product(evidence.kinds * IS_SPECIFIC, kinds.T)
        same_branch = product(product(evidence.kinds, IN_BRANCH), product(kinds, IN_BRANCH).T)
        branch_known = product(evidence.kinds, IN_BRANCH).max(axis=1, keepdims=True)
        general = named & (IS_SPECIFIC[categories.kind[nodes]] == 0)
        plural = categories.plural[nodes]
        breadth = categories.breadth[nodes]
        return {
            "flow": np.sqrt(flow),
            "log flow": np.log(flow + 1e-3),
            "hops": np.log(np.maximum(self.hops, 1)),
            "friends' flow": friends_flow / together.sum(axis=1, keepdims=True),
            "friends' reach": product(together, self.reach) / together.sum(axis=1, keepdims=True),
            "friends' share": friends_flow / (flow.sum(axis=0) + 0.1),
            "page's flow": flow.mean(axis=0),
            "page's reach": self.reach.mean(axis=0),
            "log breadth": np.log(breadth),
            "breadth": breadth,
            "in title": echo(evidence.titles),
            "in definition": echo(evidence.definitions),
            "in text": echo(evidence.texts),
            "in categories": echo(evidence.category_names),
            "keyword": counts(
                label_stems,
                dict.fromkeys(evidence.keywords, 0)
                and {k: i for i, k in enumerate(sorted(evidence.keywords))},
            ).sum(axis=1)
            / length,
            "length": np.log(length),
            "plural": plural * 1.0,
            "container": np.array([" by " in categories.closure.names[n] for n in nodes]) * 1.0,
            "named kind": named * 1.0,
            "same kind": same_kind,
            "same named kind": same_kind * named,
            "same branch": same_branch,
            "same named branch": same_branch * named,
            "whole branch": same_branch * general,
            "same field": product(product(evidence.kinds, IN_FIELD), product(kinds, IN_FIELD).T),
            "other branch": (branch_known - same_branch) * named,
            "other branch, plural": (branch_known - same_branch) * named * plural,
        }
