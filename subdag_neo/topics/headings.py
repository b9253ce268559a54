"""The selector for documents that a wiki's model has classified. Its closure is the tree of their topics."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from subdag_neo.dag.arrays import ROOT
from subdag_neo.selection.base import Task
from subdag_neo.selection.choice import Choice
from subdag_neo.selection.taxonomy import Taxonomy

MOST_OF_TOPIC = 2 / 3  # a topic with so much of a top-level one stands beside it: "Sports", and not "Games"
FEW_STOP = 0.15  # unless more of the documents than this have no topic below the top-level one
MOST_OF_PAGE = 0.6  # a heading over more of the documents says little, and its topics replace it
SHORT_SECTION = 5  # is not divided
MOST_LEVELS = 3

Paths = dict[int, list[int]]  # for some documents, their topics from one level down


class TopicHeadings(Taxonomy):
    def select(self, task: Task) -> Choice:
        """Every document that has a topic gets a heading, which is the lowest topic of all in its section."""
        if task.k:
            return super().select(task)
        dag = task.closure.dag
        nesting: dict[int, int] = {}
        placement = np.full(dag.n_articles, ROOT)
        shortest = max(2, round(math.sqrt(dag.n_articles) / 4))

        def add(section: Paths, parent: int, level: int) -> None:
            heading, below = _shared_topic(section)
            nesting[heading], placement[list(section)] = parent, heading
            # A top-level topic that is nobody's lowest, such as "Science", says too little on its own.
            is_vague = dag.parents_of(heading)[0] == ROOT and all(below.values())
            for part in _by_topic(below) if level < MOST_LEVELS else ():
                if is_vague or (len(section) > SHORT_SECTION and len(part) >= shortest):
                    add(part, heading, level + 1)

        for topic in _by_topic({row: _path(task, row) for row in range(dag.n_articles)}):
            for section in _top_sections(topic, dag.n_articles, is_top=True):
                add(section, ROOT, 1)
        return Choice(list(nesting), placement, nesting=nesting)


def _path(task: Task, row: int) -> list[int]:
    dag, path = task.closure.dag, []
    node = dag.first_article + row
    while (node := int(dag.parents_of(node)[-1])) != ROOT:
        path.append(node)
    return [node for node in reversed(path) if task.allowed[node]]


def _top_sections(section: Paths, n_documents: int, is_top: bool) -> Iterator[Paths]:
    heading, below = _shared_topic(section)
    parts = _by_topic(below)
    n_stopped = len(section) - sum(map(len, parts))
    if n_stopped > FEW_STOP * len(section):
        parts = []
    elif len(section) <= max(MOST_OF_PAGE * n_documents, SHORT_SECTION):
        is_top &= heading == next(iter(section.values()))[0]
        parts = [part for part in parts if is_top and len(part) >= MOST_OF_TOPIC * len(section)]
    for part in parts:
        yield from _top_sections(part, n_documents, is_top=False)
    lifted = {row for part in parts for row in part}
    if rest := {row: path for row, path in section.items() if row not in lifted}:
        yield rest


def _by_topic(paths: Paths) -> list[Paths]:
    parts: dict[int, Paths] = defaultdict(dict)
    for row, path in paths.items():
        if path:
            parts[path[0]][row] = path
    return list(parts.values())


def _shared_topic(section: Paths) -> tuple[int, Paths]:
    """The lowest topic of all the documents, and their topics below it."""
    shared = [topics[0] for topics in zip(*section.values(), strict=False) if len(set(topics)) == 1]
    return shared[-1], {row: path[len(shared) :] for row, path in section.items()}
