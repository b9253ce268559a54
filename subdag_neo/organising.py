"""The core: from a closure and options to a page, with no database."""

from dataclasses import replace

import numpy as np

from subdag_neo.closure import Closure
from subdag_neo.dag import Floats
from subdag_neo.estimators import make_estimator
from subdag_neo.estimators.base import shares_of
from subdag_neo.layout import lay_out
from subdag_neo.options import Options
from subdag_neo.result import Result
from subdag_neo.selection import paper

UNSEEN_VIEWS = 0.5  # for a wiki's article that the page view files do not list


def organise(closure: Closure, options: Options = Options(), page: str = "") -> Result:
    """Choose headings for a closure's articles, and put each article under one of them."""
    weights = article_weights(closure, options)
    allowed = np.arange(closure.dag.n_nodes) < closure.dag.first_article
    allowed[0] = False
    select, affinity = paper.select, None
    if options.select == "auto" and closure.site:
        try:
            from subdag_neo.selection import auto

            select, affinity = auto.select, auto.edge_affinity(closure)
        except (ImportError, AttributeError):
            pass
    estimator = make_estimator(options).fit(closure.dag, weights, affinity)
    choice = select(closure, weights, estimator, options, allowed)
    settings = {
        key: list(value) if isinstance(value, tuple) else value for key, value in vars(options).items()
    }
    return replace(lay_out(closure, weights, estimator, choice, page), options=options.to_dict())


def article_weights(closure: Closure, options: Options) -> Floats:
    """Each article's share of the page's weight."""
    views = np.array([0.0 if options.unweighted else article.views or 0.0 for article in closure.articles])
    if closure.site:
        views[views == 0] = UNSEEN_VIEWS * views[views > 0].min(initial=1.0)
    return shares_of(views)


def compile_kernels() -> None:
    """Run a tiny page through every method, so that later commands find the compiled code on disk."""
