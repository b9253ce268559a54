"""From documents' topics to the closure that is organised, and back to what the page says of each."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise

from subdag_neo.dag.arrays import ROOT
from subdag_neo.dag.closure import Closure
from subdag_neo.result import Alternative, Entry, Heading, Result
from subdag_neo.topics.model import Model
from subdag_neo.topics.subjects import lineage
from subdag_neo.topics.trees import TopicTree

LEAST_PROBABILITY = 0.25  # a document whose best topic is a weaker guess stands under no heading


def lowest_topics(tree: TopicTree) -> list[str]:
    """In a user's own taxonomy, a document is filed under each. The graph knows what is above them."""
    parents = {topic.parent for topic in tree.topics}
    likely = [topic.category for topic in tree.topics if topic.probability >= LEAST_PROBABILITY]
    return [category for category in likely if category not in parents]


def main_path(tree: TopicTree) -> list[str]:
    """A tree by subject has no branches, as its topics are more likely than not."""
    return [topic.category for topic in tree.topics if topic.probability >= LEAST_PROBABILITY]


def given_paths(model: Model, closure: Closure) -> dict[str, list[str]]:
    """For each article with a category, the path of topics that most of its categories have in common."""
    assert model.profiles
    tree, dag = lineage(model.profiles, model.roles, 0), closure.dag
    topic_of = {title: topic for title, topic in zip(model.categories, tree.topics, strict=True) if topic > 0}

    def path_to(node: int) -> list[str]:
        """From the nearest category that the model knows."""
        queue, path = deque([node]), []
        while queue and closure.categories[queue[0]] not in topic_of:
            queue.extend(set(dag.parents_of(queue.popleft()).tolist()) - {ROOT, *queue})
        topic = topic_of[closure.categories[queue[0]]] if queue else 0
        while topic:
            path.append(model.categories[topic])
            topic = tree.parents[topic]
        return path[::-1]

    found = {}
    for row, article in enumerate(closure.articles):
        paths = [path_to(node) for node in dag.parents_of(dag.first_article + row) if node != ROOT]
        if paths:
            found[article.title] = max(paths, key=lambda one: sum(len({*one} & {*other}) for other in paths))
    return found


def closure_of_paths(closure: Closure, paths: Mapping[str, list[str]], model: Model) -> Closure:
    """The same articles under their own topics alone, so that no edge of the graph can lead them astray."""
    parents: dict[str, tuple[int, str]] = {}  # a path may pass over a topic, so the longest decides
    for path in paths.values():
        for level, (parent, child) in enumerate(pairwise(path)):
            parents[child] = max(parents.get(child, (-1, "")), (level, parent))
    tree = Closure.from_edges(
        closure.articles,
        [(title, path[-1]) for title, path in paths.items() if path],
        [(child, parent) for child, (_, parent) in parents.items()],
        closure.site,
    )
    return replace(tree, names=list(map(model.label, tree.categories)))


def with_probabilities(result: Result, trees: Iterable[TopicTree]) -> Result:
    """How sure the page is of a classified document is how sure the model was."""
    beliefs = {tree.title: {topic.category: topic.probability for topic in tree.topics} for tree in trees}
    outline, labels = result.tree(), {heading.category: heading.label for heading in result.headings}

    def believed(entry: Entry, heading: Heading) -> Entry:
        belief, above = beliefs.get(entry.title, {}), outline.path(heading.category)
        sure = [belief[category] for category in entry.path if category in belief]
        if entry.moved or not sure:
            return entry
        others = [
            Alternative(heading=[labels[step] for step in outline.path(other)], category=other, probability=p)
            for other, p in sorted(belief.items(), key=lambda pair: -pair[1])
            if other in labels and other not in above and other not in entry.path
            if belief.keys().isdisjoint(outline.children[other])
        ]
        next_best = others[0]["category"] if others else None
        return replace(entry, probability=sure[-1], alternatives=others, next_best=next_best)

    headings = [replace(h, articles=[believed(entry, h) for entry in h.articles]) for h in result.headings]
    return replace(result, headings=headings)
