"""The categories of a user's tables, from edges, from ids with parents, from paths or from level columns."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from subdag_loaders.ontology import Ontology
from subdag_loaders.table import Table, check_title

Steps = tuple[str, ...]
Cell = TypeVar("Cell")

_NO_PARENT = {"", "0", "-1", "-", "null", "none", "\\n", "n/a", "na", "root"}  # as databases export it


class Taxonomy:
    """A category's title is its path or its id where it has one, so that two may share a name."""

    def __init__(self, path_separator: str | None) -> None:
        self.names: dict[str, str] = {}  # by title; blank where the title is the name
        self.edges: list[tuple[str, str]] = []  # child, parent
        self._separator = path_separator
        self._ids: dict[str, str] = {}  # the titles of paths that also have an id
        self._complete = False  # whether a table lists all the categories, so that any other is a slip

    def add_ontology(self, ontology: Ontology) -> None:
        self.names |= ontology.names
        self.edges += ontology.edges
        self._ids |= ontology.main_ids | dict.fromkeys(ontology.obsolete - ontology.main_ids.keys(), "")
        self._separator, self._complete = None, True

    def add_parents(self, table: Table) -> list[str]:
        """Take a table that has a row for each category or edge. Returns the category of each row."""
        self._separator = None
        ids = table["id"]
        for row, (title, name, parent) in enumerate(
            zip(ids, table.get("name"), table["parent"], strict=True)
        ):
            if not title and (name or parent):
                raise table.error(row, f"{table.header_of('id')!r} is blank. Fill it in, or remove the row.")
            if title:
                self._name(table, row, title, name)
        parents = table["parent"]
        if "name" in table:
            self._complete = True
            parents = [
                ""
                if parent == title or (parent.casefold() in _NO_PARENT and parent not in self.names)
                else parent
                for title, parent in zip(ids, parents, strict=True)
            ]
        self.edges += [edge for edge in zip(ids, self._find(table, parents), strict=True) if edge[1]]
        return ids

    def place(self, table: Table) -> list[str]:
        """The category of each row of any other table, or a blank. Those that are new are added."""
        if table.columns.levels:
            paths = _level_paths(table)
            first_rows = _first_rows(paths)
            titles = {path: self._add_path(table, row, path) for path, row in first_rows.items()}
            categories = [titles[path] for path in paths]
        elif "id" in table and "item" in table and (self._complete or not self._has_paths(table["category"])):
            if not self._complete:
                for row, (title, name) in enumerate(zip(table["id"], table["category"], strict=True)):
                    self._name(table, row, title, name)
            categories = self._find(table, table["id"])
        else:
            categories = self._find(table, table.get("category"))
        if "parent" in table:
            edges = zip(categories, self._find(table, table["parent"]), strict=True)
            self.edges += [edge for edge in edges if all(edge)]
        if "item" not in table:
            self._complete = True
            self._ids.update(pair for pair in zip(table.get("id"), categories, strict=True) if all(pair))
        return categories

    def _name(self, table: Table, row: int, title: str, name: str) -> None:
        known = self.names.get(title)
        if known and name and known != name:
            raise table.error(row, f"the id {title!r} names both {known!r} and {name!r}. Give each its own.")
        if title:
            self.names[title] = known or name

    def _has_paths(self, references: list[str]) -> bool:
        return bool(self._separator) and any(str(self._separator) in cell for cell in references)

    def _find(self, table: Table, references: list[str]) -> list[str]:
        """The titles of the categories that cells refer to, by title, id, path or name."""
        titles_by_name = defaultdict(list)
        for title, name in self.names.items():
            titles_by_name[name].append(title)
        titles = {"": ""}
        for reference, row in _first_rows(references).items():
            named = titles_by_name.get(reference, []) if self._complete else []
            if not reference or reference in self.names:
                titles[reference] = reference
            elif reference in self._ids:
                titles[reference] = self._ids[reference]
            elif self._separator and self._separator in reference:
                steps = [step.strip() for step in reference.split(self._separator)]
                titles[reference] = self._add_path(table, row, tuple(filter(None, steps)))
            elif len(named) == 1:
                titles[reference] = named[0]
            elif named:
                raise table.error(
                    row, f"{reference!r} is the name of {named[0]!r} and of {named[1]!r}. Write one of these."
                )
            elif self._complete:
                raise table.error(
                    row, f"the taxonomy has no category {reference!r}. Add it, or correct this."
                )
            else:
                titles[reference] = reference
                self.names[reference] = ""
        return [titles[reference] for reference in references]

    def _add_path(self, table: Table, row: int, path: Steps) -> str:
        title = " > ".join(path)
        if path and title not in self.names:
            check_title(title, table.where(row))
            titles = [" > ".join(path[: depth + 1]) for depth in range(len(path))]
            self.names.setdefault(path[0], "")
            for (parent, child), name in zip(pairwise(titles), path[1:], strict=True):
                if child not in self.names:
                    self.names[child] = name
                    self.edges.append((child, parent))
        return title


def _first_rows(cells: Sequence[Cell]) -> dict[Cell, int]:
    """The row in which each distinct cell first stands, in their order."""
    rows: dict[Cell, int] = {}
    for row, cell in enumerate(cells):
        rows.setdefault(cell, row)
    return rows


def _level_paths(table: Table) -> list[Steps]:
    """Each row's levels. In an outline, which writes a name only once, blanks repeat the row above."""
    levels = [table.cells[position] for position in table.columns.levels]
    rows: list[Steps] = list(zip(*levels, strict=True))
    is_outline = any(not row[0] and any(row) for row in rows) and not any(
        above and above == below for above, below in pairwise(levels[0])
    )
    paths: list[Steps] = []
    for number, path in enumerate(rows):
        if is_outline and paths:
            blanks = next((depth for depth, name in enumerate(path) if name), len(path))
            path = paths[-1] if blanks == len(path) else (*paths[-1], *[""] * blanks)[:blanks] + path[blanks:]
        while path and not path[-1]:
            path = path[:-1]
        if "" in path:
            header = table.header[table.columns.levels[path.index("")]]
            raise table.error(number, f"{header!r} is blank, but a level below it is not. Fill it in.")
        paths.append(path)
    return paths
