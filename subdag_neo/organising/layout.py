"""From a selector's choice to the page as it is read: nesting, order, paths and probabilities."""

from collections.abc import Iterator
from itertools import chain, count

import numpy as np

from subdag_loaders.common.trees import Tree
from subdag_neo.dag.arrays import ROOT, Floats, Ints
from subdag_neo.dag.closure import Closure
from subdag_neo.dag.walks import routes
from subdag_neo.estimators import Estimator
from subdag_neo.matching.descriptions import Description, describe
from subdag_neo.result import Alternative, Entry, Heading, Result
from subdag_neo.selection.choice import Arrangement, Choice, Listed, Rival
from subdag_neo.selection.placing import candidates_among, lowest, nest

MARGINALS_KEPT = 2_000
STEP_COST = 1e-9  # of equally probable paths, the shortest wins


def lay_out(closure: Closure, weights: Floats, estimator: Estimator, choice: Choice, page: str) -> Result:
    """The page for a choice, with each article's path to its heading."""
    titles, marginals = closure.categories, np.minimum(estimator.marginals_[: closure.dag.first_article], 1.0)
    plan = choice.arrangement or _arranged(closure, weights, estimator, choice)
    labels = _distinct_labels(closure, plan.headings)
    identities = _identities(closure, plan.headings, labels)
    tree = Tree((number, next(iter(listed.parents), None)) for number, listed in enumerate(plan.headings))
    label_paths = [[labels[step] for step in tree.path(number)] for number in range(len(labels))]
    shares, costs = weights.tolist(), _costs(estimator)

    def alternative(rival: Rival) -> Alternative:
        heading, probability = rival
        if isinstance(heading, list):
            return Alternative(heading=heading, category=None, probability=probability)
        return Alternative(
            heading=label_paths[heading].copy(), category=identities[heading], probability=probability
        )

    def entry(row: int, path: list[str], label: str | None) -> Entry:
        article, alternatives = closure.articles[row], list(map(alternative, plan.rivals[row]))
        said = described(closure, row, label or "")
        return Entry(
            title=article.title,
            weight=shares[row],
            path=path,
            probability=plan.probabilities[row],
            next_best=next(filter(None, (other["category"] for other in alternatives)), None),
            alternatives=alternatives,
            views=article.views,
            before=article.before,
            name=article.name,
            description=said.phrase,
            dates=said.dates,
            predicted=label is not None and not path,
            partial=article.partial,
            kind=plan.kinds[row],
        )

    headings = [
        Heading(
            category=identity,
            label=label,
            marginal=float(marginals[listed.node])
            if listed.node != ROOT
            else _share(weights, plan, tree, number),
            parents=[identities[parent] for parent in listed.parents],
            articles=[
                entry(row, path, label)
                for row, path in zip(
                    listed.rows.tolist(), _paths(closure, costs, listed.target, listed.rows), strict=True
                )
            ],
            is_category=listed.node != ROOT,
        )
        for number, (listed, label, identity) in enumerate(
            zip(plan.headings, labels, identities, strict=True)
        )
    ]
    ranked = 1 + np.argsort(-marginals[1:], kind="stable")
    kept = ranked[(np.arange(len(ranked)) < MARGINALS_KEPT) | np.isin(ranked, choice.headings)]
    names = {}
    if closure.names is not titles:
        shown = {title for heading in headings for entry in heading.articles for title in entry.path}
        shown.update(identities)
        names = {t: name for t, name in zip(titles, closure.names, strict=True) if name != t and t in shown}
    return Result(
        page=page,
        headings=headings,
        other=[entry(row, [], None) for row in plan.other.tolist()],
        marginals={titles[node]: p for node, p in zip(kept.tolist(), marginals[kept].tolist(), strict=True)},
        fit=estimator.report(),
        names=names,
        site=closure.site,
    )


def described(closure: Closure, row: int, heading: str) -> Description:
    article, dag = closure.articles[row], closure.dag
    if closure.site is None:
        return Description(article.description)
    return describe(
        article.title,
        article.text,
        description=article.description,
        categories=[closure.categories[node] for node in dag.parents_of(dag.first_article + row)],
        heading=heading,
        language=closure.site.language,
    )


def likeliest_paths(closure: Closure, estimator: Estimator, heading: int, rows: Ints) -> list[list[str]]:
    """The most probable path from each of some articles up to a heading; empty where there is none."""
    return _paths(closure, _costs(estimator), heading, rows)


def _costs(estimator: Estimator) -> Floats:
    return np.asarray(STEP_COST - np.log(np.maximum(estimator.upward_, np.finfo(np.float64).tiny)))


def _paths(closure: Closure, costs: Floats, heading: int, rows: Ints) -> list[list[str]]:
    if heading == ROOT or not len(rows):
        return [[] for _ in rows]
    steps = routes(closure.dag, costs, heading)
    firsts = steps[closure.dag.first_article + rows].tolist()
    paths: dict[int, list[str]] = {}
    for node in set(firsts):
        paths[node] = path = []
        while node != ROOT:
            path.append(closure.categories[node])
            node = int(steps[node])
    return [paths[first].copy() for first in firsts]


def _share(weights: Floats, plan: Arrangement, tree: Tree[int], heading: int) -> float:
    """A heading with no category has no marginal, and shows the weight of its entries."""
    return min(sum(float(weights[plan.headings[n].rows].sum()) for n in [heading, *tree.below(heading)]), 1.0)


def _distinct_labels(closure: Closure, headings: list[Listed]) -> list[str]:
    """A label that repeats gives way to its category's name or title, or else names the heading above it."""
    labels: dict[str, None] = {}
    for listed in headings:
        above = [f"{listed.label} ({headings[parent].label})" for parent in listed.parents]
        own = [closure.names[listed.node], closure.categories[listed.node]]
        if not closure.site:  # where a title is an id or a whole path
            own, above = own[:1], [*above, own[1]]
        numbered = (f"{listed.label} ({number})" for number in count(2))
        labels[
            next(s for s in chain([listed.label], filter(None, own), above, numbered) if s not in labels)
        ] = None
    return list(labels)


def _identities(closure: Closure, headings: list[Listed], labels: list[str]) -> list[str]:
    """A heading with no category goes by its label, marked if that is some category's title."""
    titles = set(closure.categories)
    return [
        closure.categories[listed.node] or (f"{label} <heading>" if label in titles else label)
        for listed, label in zip(headings, labels, strict=True)
    ]


def _arranged(closure: Closure, weights: Floats, estimator: Estimator, choice: Choice) -> Arrangement:
    """The heaviest first among headings and among the articles of each, and the estimator's probabilities."""
    placement, parents = choice.placement, nest(estimator, choice)
    by_weight = np.argsort(-weights, kind="stable")
    placed = placement[by_weight]
    rows = {node: by_weight[placed == node] for node in [ROOT, *choice.headings]}
    position = {node: n for n, node in enumerate(_reading_order(closure, weights, parents, rows))}
    headings = [
        Listed(
            choice.labels.get(node, closure.names[node]),
            node,
            [position[p] for p in parents[node]],
            rows[node],
            node,
        )
        for node in position
    ]
    candidates, everyone = candidates_among(estimator, choice.headings), np.arange(len(placement))

    def with_probabilities(nodes: Ints) -> Iterator[tuple[int, float]]:
        return zip(nodes.tolist(), np.minimum(candidates.at(everyone, nodes), 1.0).tolist(), strict=True)

    rivals = lowest(estimator, choice.headings, candidates)  # one above the article's own is no alternative
    next_best = rivals.where(rivals.nodes != placement[rivals.rows]).best()
    return Arrangement(
        headings,
        rows[ROOT],
        [None if node == ROOT else p for node, p in with_probabilities(placement)],
        [[] if node == ROOT else [Rival(position[node], p)] for node, p in with_probabilities(next_best)],
        [None] * len(placement),
    )


def _reading_order(
    closure: Closure, weights: Floats, parents: dict[int, list[int]], rows: dict[int, Ints]
) -> list[int]:
    """Depth first. A wiki leads with its most viewed meaning, and other data with the largest total."""
    tree = Tree((node, next(iter(above), None)) for node, above in parents.items())
    total = {node: float(weights[rows[node]].sum()) for node in parents}
    peak = {node: weights[rows[node]].max(initial=0) if closure.site else 0 for node in parents}
    for node, parent in reversed(tree.parent.items()):
        if parent is not None:
            total[parent] += total[node]
            peak[parent] = max(peak[parent], peak[node])
    tree.sort(lambda node: (-peak[node], -float(f"{total[node]:.12g}"), closure.categories[node]))
    return list(tree)
