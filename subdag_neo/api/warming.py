"""Doing during a load what would otherwise slow its first pages."""

from threading import Thread

from subdag_loaders.site import Site
from subdag_neo.dag.closure import Article, Closure
from subdag_neo.dag.compiling import start_numba
from subdag_neo.dag.walks import reached
from subdag_neo.organising import organise


def start_compiling(site: Site | None) -> Thread:
    """Compile the kernels of a page with default options, to disk. Any other is compiled when first used."""
    memberships = [(f"{kind} {number}", f"{kind}s") for kind in ("Pie", "Ale") for number in range(8)]
    articles = [Article(title) for title, _ in memberships]
    above = [("Pies", "Foods"), ("Ales", "Drinks")]

    def work() -> None:
        start_numba()  # or so small a page would do without
        closure = Closure.from_edges(articles, memberships, above, site)
        organise(closure)
        reached(closure.dag.starts, closure.dag.parents, closure.dag.parents)

    compiler = Thread(target=work, daemon=True)
    compiler.start()
    return compiler
