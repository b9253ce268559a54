"""The default selector for wikis that are not in English: like articles, under a category that they share.

`evidence` reads the closure, `pairs` and `candidates` gather signs, `appraisal` weighs them, `search` finds
the best headings, and `sections` and `outline` make a page of those. See docs/methods.md.
"""

from functools import cached_property

from subdag_neo.dag.arrays import Floats
from subdag_neo.selection.base import Selector, Task
from subdag_neo.selection.by_category.models import Models, shipped_models
from subdag_neo.selection.by_category.outline import GrowingOutline
from subdag_neo.selection.categories import Categories
from subdag_neo.selection.choice import Choice
from subdag_neo.selection.language import language_of
from subdag_neo.selection.placing import pruned


class ByCategory(Selector):
    @cached_property
    def categories(self) -> Categories:
        return Categories(self.closure, language_of(self.closure))

    @cached_property
    def models(self) -> Models:
        return shipped_models()

    def affinity(self) -> Floats:
        return self.categories.affinity

    def label_of(self, name: str) -> str:
        return self.categories.label_of(name)

    def select(self, task: Task) -> Choice:
        outline = GrowingOutline(task, self.categories, self.models, self.options.max_depth)
        return pruned(task.estimator, outline.choice())
