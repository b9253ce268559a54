"""The default selector for English wikis: editors' usual sections, with real categories behind them.

`evidence` and `peers` read the entries, `sectioning` cuts the page along the `facets`, a `plan` steers that
by the `wishes` and the `budget`, and `backing`, `ordering` and `confidence` finish it. See docs/methods.md.
"""

from subdag_neo.selection.wiki.selector import Wiki

__all__ = ["Wiki"]
