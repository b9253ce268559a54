"""A user's own selector or estimator, and the table of categories."""

import csv
import json
import math

import numpy as np
import pytest

import subdag_neo as sn
from subdag_neo.estimators import PathEM
from subdag_neo.evaluation.gold import GoldPage, Group
from subdag_neo.graphs import graph_closure

EDGES = [("tart", "Pies"), ("flan", "Pies"), ("flan", "Custards"), ("Pies", "Foods"), ("Custards", "Foods")]
CLOSURE = graph_closure(EDGES, {"tart": 3, "flan": 1})[0]  # nodes 1 to 3: Foods, Custards, Pies


def heaviest(task):
    nodes = np.flatnonzero(task.allowed)
    node = nodes[task.estimator.marginals_[nodes].argmax()]
    return sn.Choice([node], task.estimator.posterior(0, np.arange(len(task.allowed)) == node).best())


class FirstParent:
    def fit(self, dag, weights, affinity):
        self.upward_ = np.isin(np.arange(len(dag.parents)), dag.starts) * 1.0

    def report(self):
        return {"rule": "first"}


def test_an_own_selector_is_steered_and_recorded_by_name():
    result = sn.organise(CLOSURE, sn.Options(select=heaviest, exclude=("Foods",)))
    assert [(heading.label, len(heading.articles)) for heading in result.headings] == [("Pies", 2)]
    assert json.loads(result.render("json"))["options"]["select"] == "test_own_methods.heaviest"


def test_an_own_estimator_is_fitted_as_a_copy():
    own = FirstParent()
    result = sn.organise(CLOSURE, sn.Options(estimator=own, select="paper"))
    assert (result.marginals, result.fit) == ({"Foods": 1, "Pies": 0.75, "Custards": 0.25}, {"rule": "first"})
    assert not vars(own)


def test_one_of_our_estimators_can_be_given_as_an_object():
    assert sn.organise(CLOSURE, sn.Options(estimator=PathEM())).headings == sn.organise(CLOSURE).headings


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ([3], "must return a Choice"),
        (sn.Choice([4], [0, 0]), "node 4, which is not among"),
        (sn.Choice([3], [3]), "must place 2 articles"),
        (sn.Choice([2], [2, 2]), '"tart" under a node that is no heading above it'),
        (sn.Choice([2, 3], [2, 3], nesting={2: 3}), "nested node 2 under 3"),
    ],
)
def test_a_faulty_choice_is_explained(choice, message):
    with pytest.raises(sn.UsageError, match=message):
        sn.organise(CLOSURE, sn.Options(select=lambda task: choice))


def test_a_faulty_estimator_is_explained():
    class Idle:
        def fit(self, dag, weights, affinity): ...

    with pytest.raises(sn.UsageError, match="Idle must set `upward_` to 6 numbers"):
        sn.organise(CLOSURE, sn.Options(estimator=Idle()))
    with pytest.raises(sn.UsageError, match="estimator must be"):
        sn.Options(estimator=Idle)


def test_the_table_of_categories():
    pies, _, custards = sn.rank_categories(CLOSURE, sn.Options(estimator="equal", select="paper"))
    entropy = -(math.log(1 / 4) / 4 + 3 / 4 * math.log(3 / 4))
    assert pies[2:] == pytest.approx((0.875, entropy, 0.875 * entropy))
    assert custards == ("Custards", "Custards", 0.125, 0, 0)


def test_rank_prints_the_papers_order(cli, demo_store):
    rows = list(
        csv.DictReader(cli("rank", "Apple", "--select", "paper", "--store", ":demo").out.splitlines())
    )
    page = sn.infer("Apple", sn.Options(select="paper", k=5), store=demo_store, save=False)
    assert {row["category"] for row in rows[:5]} == {heading.category for heading in page.headings}
    assert len(rows) == len(sn.page_closure("Apple", store=demo_store).categories) - 1


def test_the_ranking_in_a_file_keeps_its_accents_in_excel(cli, demo_store, tmp_path):
    assert cli("rank", "Apple", "--store", ":demo", "-o", tmp_path / "apple.csv").code == 0
    assert (tmp_path / "apple.csv").read_text("utf-8").startswith("\ufeffcategory,")


def test_batch_and_evaluate_run_own_methods(demo_store):
    options = sn.Options(select=lambda task: heaviest(task), estimator=FirstParent())
    [made] = sn.batch(["Apple"], options, store=demo_store, save=False, workers=1)
    assert (len(made.headings), made.fit) == (1, {"rule": "first"})
    gold = GoldPage("Apple", [Group(["Food"], ["Apple pie", "Apple juice"]), Group(["Tech"], ["Apple II"])])
    scored = sn.evaluate([gold], sn.Options(select=heaviest), store=demo_store)
    assert list(scored.methods)[-2:] == ["Default", "Own: heaviest"]
    assert scored.mean("Own: heaviest", "headings").mean == 1
