"""The core: from a closure and options to a page, with no database."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from subdag_loaders.common.advice import setting
from subdag_loaders.common.blas import one_blas_thread
from subdag_loaders.errors import UsageError
from subdag_loaders.site import Site
from subdag_neo.dag.arrays import Floats
from subdag_neo.dag.closure import Article, Closure
from subdag_neo.dag.compiling import start_numba
from subdag_neo.estimators import make_estimator
from subdag_neo.estimators.base import shares_of
from subdag_neo.options import Options
from subdag_neo.organising.draft import Draft
from subdag_neo.organising.fitted import Fitted
from subdag_neo.organising.layout import lay_out
from subdag_neo.result import Result
from subdag_neo.selection import make_selector
from subdag_neo.selection.base import Selector
from subdag_neo.selection.choice import Choice

UNSEEN_VIEWS = 0.5  # for a wiki's article that the page view files do not list


def organise(closure: Closure, options: Options = Options(), page: str = "") -> Result:
    """Choose headings for a closure's articles, and put each article under one of them.

    >>> articles = [Article("Tart", 5), Article("Flan", 2), Article("Ale", 2), Article("Mead", 1)]
    >>> memberships = [("Tart", "Pies"), ("Flan", "Pies"), ("Ale", "Drinks"), ("Mead", "Drinks")]
    >>> closure = Closure.from_edges(articles, memberships, [("Pies", "Goods"), ("Drinks", "Goods")])
    >>> [(heading.label, round(heading.marginal, 2)) for heading in organise(closure).headings]
    [('Pies', 0.7), ('Drinks', 0.3)]
    """
    return Organiser(closure, options, page).draft().corrected(options).result


class Organiser:
    """The steps of `organise`, for those who want the fitted `estimator`, or several K from one fit."""

    @one_blas_thread()
    def __init__(
        self, closure: Closure, options: Options = Options(), page: str = "", selector: Selector | None = None
    ) -> None:
        if options.embed and closure.site is None:
            raise UsageError(f"{setting('embed')} works on wikis only. Leave it out for your own data.")
        self.closure, self.options, self.page = closure, options, page
        self.selector = selector or make_selector(closure, options, page)
        self.weights = article_weights(closure, options)
        self.estimator = make_estimator(options).fit(closure.dag, self.weights, self.selector.affinity())

    @one_blas_thread()
    def choose(self, k: int | None) -> Choice:
        return self.selector.choose(self.weights, self.estimator, k)

    @one_blas_thread()
    def result(self, choice: Choice, page: str = "") -> Result:
        result = lay_out(self.closure, self.weights, self.estimator, choice, page or self.page)
        result = self.selector.finish(result)
        return replace(result, options=self.options.to_dict(), partial_closure=self.closure.partial)

    def draft(self) -> Draft:
        """The selector's page, ready for edits."""
        return Draft.of(self.result(self.choose(self.options.k)), Fitted(self.closure, self.estimator))


def article_weights(closure: Closure, options: Options) -> Floats:
    """Each article's share of the page's weight; equal shares where no article has any."""
    views = np.array([0 if options.unweighted else a.views or 0 for a in closure.articles], dtype=np.float64)
    unknown = np.array(
        [closure.live and article.views is None for article in closure.articles], dtype=np.bool_
    )
    if unknown.any() and not unknown.all():
        views[unknown] = np.median(views[~unknown])
    if closure.site:
        views[views == 0] = UNSEEN_VIEWS * views[views > 0].min(initial=1.0)
    return shares_of(views)


def compile_kernels() -> None:
    """Run a tiny page through every method, so that later commands find the compiled code on disk."""
    start_numba()
    memberships = [(f"{kind} {number}", f"{kind}s") for kind in ("Pie", "Ale") for number in range(8)]
    articles = [Article(title) for title, _ in memberships]
    for site, estimator, select in product(
        (None, Site(language="en"), Site(language="de")), ("equal", "em", "gibbs"), ("auto", "paper", "kdag")
    ):
        closure = Closure.from_edges(articles, memberships, [("Pies", "Foods"), ("Ales", "Drinks")], site)
        settings: dict[str, Any] = {"estimator": estimator, "select": select, "k": 2, "chains": 1}
        organise(closure, Options(**settings))
