"""The default selector for wikis: articles that belong together, under a category that says what they are.

`pairs` and `candidates` gather signs, `models` weighs them, `search` finds the best headings for a set of
articles, and `outline` nests and splits them.
"""

from subdag_neo.selection.auto.categories import edge_affinity
from subdag_neo.selection.auto.outline import select

__all__ = ["edge_affinity", "select"]
