"""What the columns of a table hold, told from their headers and from the user's `Layout`."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from subdag_loaders.common.advice import setting
from subdag_loaders.errors import InputError
from subdag_loaders.tables.layout import Layout

# For each role, patterns for a folded header, the best first. Two matches of one pattern are ambiguous.
_KEY = "(id|code|no|number|key)"
_THING = "(item|product|article|document|paper|page|gene)"
_UNIT = r"( in| eur| usd| gbp| chf| jpy| inr| cad| aud| ytd| \d{4})*"
_TITLE = "article|article title|page title|title"
_CHILD = "child|child (category|id)|sub ?category"
_CATEGORY = "categor(y|ies)|category name|(google )?product category|(go )?term( id)?|go id"
_PATH = "(category|full) path|breadcrumbs?"
_TAG = "concepts?|subjects?|topics?|tags?|keywords?"  # a category only where there is no other
_ITEM = (
    "(url )?handle",
    "sku",
    "(gene |hgnc |mgi )?symbol",
    f"{_THING} {_KEY}",
    _THING,
    f"{_THING} (name|title)",
)
_LABEL = (f"{_THING} (name|title)", _THING, "name", "title")
_PARENT = (f"parent( category)? {_KEY}", "parent( category| name)?|super ?category")
_WEIGHT = (
    f"weights?|(total |net |gross |annual )?(views|page ?views|revenue|sales|turnover|citations){_UNIT}",
)
_AMOUNT = (f"(counts?|score|amount|value|hits){_UNIT}",)  # weights only where there is nothing else to read
_SCORE = r"score|stat|nes|(log ?\d* ?)?(fc|fold ?change)"
_P_VALUES = ("fdr|p ?adj(ust(ed)?)?|adjusted p ?value|q ?value", "p( ?val(ue)?)?")
_PRICE = r"(\w+ )?price"
_NAME_OF_THING = "product|(product|item) (name|title)|name"  # two things may share it
_NUMBERED_LEVEL = re.compile(r"(?:(?:category )?(?:level|l|tier)|(?:sub ?)?category|cat) ?(\d+)(?: name)?")
_NAMED_LEVELS = (
    "division",
    "department",
    "(main|top) category",
    _CATEGORY,
    "sub ?category",
    "sub ?sub ?category",
)
_OTHERS = ("path", f"(category )?{_KEY}", "description", "redirect", "target", _CHILD, _PATH, _TAG)
_KNOWN = re.compile(
    "|".join(
        (*_ITEM, *_LABEL, *_PARENT, *_WEIGHT, *_AMOUNT, *_NAMED_LEVELS, *_OTHERS, _NUMBERED_LEVEL.pattern)
    )
)

# The tables of a folder. With these headers, whatever else they hold is an extra column.
STANDARD = {
    "subcategories": {"id": "child", "parent": "parent"},
    "memberships": {"item": "article", "category": "category"},
    "views": {"item": "article", "weight": "views"},
    "redirects": {"redirect": "redirect", "target": "target"},
}


@dataclass
class Columns:
    """Positions in a row.

    The roles are item, item_name, description, weight; category (a name, an id or a path); id, name and
    parent, which describe a category; variant_of (the item whose category it has); redirect and target.
    """

    roles: dict[str, int] = field(default_factory=dict)
    levels: list[int] = field(default_factory=list)

    def positions(self) -> list[int]:
        return [*self.roles.values(), *self.levels]


def fold(header: str) -> str:
    """
    >>> fold(" Parent_ID "), fold("parentId"), fold("Revenue (€)")
    ('parent id', 'parent id', 'revenue')
    """
    words = re.findall(r"[^\W_]+", header.casefold())
    return re.sub(r"^(parent|child|category|item|product|gene)(?=id$|name$)", r"\1 ", " ".join(words))


def recognised(row: Sequence[str], layout: Layout) -> int:
    """How many cells of a row could be headers."""
    chosen = set(map(fold, layout.headers().values()))
    return sum(cell in chosen or bool(_KNOWN.fullmatch(cell)) for cell in map(fold, row) if cell)


def is_score(header: str) -> bool:
    """Whether a column's numbers have a sign that tells a direction, as a fold change does."""
    return bool(re.fullmatch(_SCORE, fold(header)))


def is_mere_name(header: str, others: Iterable[str]) -> bool:
    """Whether the column of items holds names, not ids. A title is one if it stands beside an id."""
    has_id = any(re.fullmatch(_KEY, fold(other)) for other in others)
    return bool(re.fullmatch(_NAME_OF_THING + "|title|item" * has_id, fold(header)))


def find_columns(header: Sequence[str], where: str, layout: Layout, table_name: str = "") -> Columns:
    """The columns of a table to load. `where` is the header's file and line, for messages."""
    found = _ColumnMatcher(header, where, layout)
    standard = STANDARD.get(table_name, {})
    if standard and set(standard.values()) <= set(found.folded) and not found.chosen:
        for role, name in standard.items():
            found.take(role, name)
        if table_name == "memberships":
            found.take_weight(*_WEIGHT)
    elif "redirect" in found.folded and "target" in found.folded:
        found.take("redirect", "redirect")
        found.take("target", "target")
    elif _has_parents(found):
        _take_parents(found)
    else:
        _take_items(found)
    roles = found.columns.roles.keys()
    usable = found.columns.levels or roles & {"category", "target"} or roles >= {"id", "parent"}
    if not usable and not roles >= {"item", "weight"}:
        raise InputError(
            f"{where}: the columns {found.listed(range(len(header)))} are not understood. {header_help()}"
        )
    return found.columns


def header_help() -> str:
    return (
        "A table needs a header with child and parent; or id, parent and name; or an item with its category, "
        f"path, levels or weight. Name other headers with settings such as {setting('item_column')} and "
        f"{setting('category_column')}."
    )


def find_list_columns(header: Sequence[str], where: str, layout: Layout) -> Columns:
    """The columns of a list of articles: an item, and perhaps its weight."""
    found = _ColumnMatcher(header, where, layout)
    if found.take("item", "article", *_ITEM, "title", "id", "name", "url") or found.take_row_names():
        found.take_weight("weight", *_WEIGHT, *_AMOUNT)
        with suppress(InputError):  # these only help to tell totals and repeated weights
            found.take_levels()
            found.take("category", *(() if found.columns.levels else (_PATH, _CATEGORY, *_NAMED_LEVELS)))
            found.take("item_name", *_LABEL)
    elif found.take("item", _CATEGORY):  # terms with scores
        found.take_weight(*_P_VALUES, *_WEIGHT, *_AMOUNT)
    return found.columns


def _has_parents(found: "_ColumnMatcher") -> bool:
    """Whether rows give a category's parent. Beside an item, a parent may instead be that of the item."""
    roles = found.columns.roles
    has_items = found.take("item", *_ITEM)
    if found.columns.levels or ("parent" not in roles and not found.has(*_PARENT)):
        return False
    if ("category" in roles or found.has("categories")) and (has_items or found.has("name", "title")):
        return "parent" in roles or "id" in roles or found.has("parent category")
    if not has_items or "id" in roles or found.has(f"category {_KEY}"):
        return True
    return found.has("parent category") if found.has(_CATEGORY) else found.has(_KEY)


def _take_parents(found: "_ColumnMatcher") -> None:
    """A row for each category, with its parent, and perhaps an item that is in it."""
    roles = found.columns.roles
    if "category" in roles:  # as the user named it
        has_id = "id" in roles or found.has(f"category {_KEY}") or ("item" not in roles and found.has(_KEY))
        roles["name" if has_id else "id"] = roles.pop("category")
    found.take("parent", *_PARENT)
    found.take("id", "child", f"category {_KEY}", _KEY, _CHILD, _CATEGORY, "name", "title")
    if "id" in found.columns.roles and not found.holds("id", _CHILD):
        found.take("name", _CATEGORY, "name", "title", "label")
    if "item" in found.columns.roles:
        found.take("item_name", *_LABEL)
    found.take_weight(*_WEIGHT)


def _take_items(found: "_ColumnMatcher") -> None:
    """Items with their categories or weights, or the paths of a taxonomy alone."""
    roles = found.columns.roles
    # The options that describe a table of parents may match headers of this one too.
    roles.pop("name", None)
    if "item" not in roles and found.has("name"):
        roles.pop("id", None)
    if "parent" in roles:
        roles.setdefault("category", roles.pop("parent"))
    found.take("item", "title")
    found.take_levels()
    if not found.columns.levels:
        # Beside an item, a bare "path" may be that of a file.
        paths = (f"{_CATEGORY}|path",) if "item" in roles else ("path", _CATEGORY)
        found.take("category", _PATH, *paths, *_NAMED_LEVELS)
    if not ("item" in roles and found.layout.category_column and "category" in roles):
        found.take("id", f"category {_KEY}")
    if "name" in found.folded or not (found.columns.levels or "category" in roles):
        found.take("item", _KEY, "name")
    if not (found.columns.levels or "category" in roles):
        found.take_row_names()
    if "item" not in roles:
        found.take("id", _KEY)
    elif not found.columns.levels:
        if "id" in roles and "category" not in roles:
            roles["category"] = roles.pop("id")
        found.take("category", *_PARENT, _TAG)
    if "item" in roles and (found.columns.levels or "category" in roles):
        found.take("variant_of", "parent sku", "parent", f"parent {_KEY}")
    if "item" in roles and not found.holds("item", _TITLE):
        found.take("item_name", *_LABEL)
        found.take("description", "description")
    found.take_weight(*_WEIGHT, *(() if found.columns.levels or "category" in roles else _AMOUNT))


class _ColumnMatcher:
    """Hands out the columns of one header, each at most once, and first to the user's choices."""

    def __init__(self, header: Sequence[str], where: str, layout: Layout) -> None:
        self.header, self.where, self.layout = header, where, layout
        self.folded = [fold(cell) for cell in header]
        self.columns = Columns()
        for role, name in layout.headers().items():
            position = self._only(role, self._named(name))
            if position is not None and role.startswith("level"):
                self.columns.levels.append(position)
            elif position is not None:
                self.columns.roles[role] = position
        self.chosen = bool(self.columns.roles or self.columns.levels)

    def take(self, role: str, *patterns: str) -> bool:
        """Give the role the best free column, unless it has one. Tells whether it has one now."""
        for pattern in patterns:
            if (
                role not in self.columns.roles
                and (position := self._only(role, self._free(pattern))) is not None
            ):
                self.columns.roles[role] = position
        return role in self.columns.roles

    def take_weight(self, *patterns: str) -> None:
        if self.layout.weight_column is not None:
            return
        if self.take("weight", *patterns) and self.holds("weight", "weight"):
            # Beside a price it is likely that of the parcel.
            self._only("weight", [self.columns.roles["weight"], *self._free(_PRICE)])

    def take_row_names(self) -> bool:
        """R and pandas write the names of their rows in a first column that has no header."""
        if self.folded and self.folded[0] in ("", "unnamed 0"):
            self.columns.roles.setdefault("item", 0)
        return "item" in self.columns.roles

    def take_levels(self) -> None:
        if self.columns.levels or "category" in self.columns.roles:
            return
        numbered = sorted(
            self._free(_NUMBERED_LEVEL.pattern), key=lambda i: int(re.sub(r"\D", "", self.folded[i]))
        )
        named = [i for level in _NAMED_LEVELS if (i := self._only("level", self._free(level))) is not None]
        if numbered and self.folded[numbered[0]].startswith("sub"):  # Category, Subcategory 1, Subcategory 2
            numbered = named + numbered
        if len(numbered) > 1 or (numbered and not named):
            self.columns.levels = numbered
        elif len(named) > 1:
            self.columns.levels = named

    def has(self, *patterns: str) -> bool:
        return any(map(self._free, patterns))

    def holds(self, role: str, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.folded[self.columns.roles[role]]))

    def listed(self, positions: Sequence[int]) -> str:
        return ", ".join(repr(self.header[i]) for i in positions if self.header[i])

    def _named(self, name: str) -> list[int]:
        exact = [i for i, cell in enumerate(self.header) if cell == name]
        return exact or [i for i, cell in enumerate(self.folded) if cell and cell == fold(name)]

    def _free(self, pattern: str) -> list[int]:
        taken = self.columns.positions()
        return [i for i, cell in enumerate(self.folded) if i not in taken and re.fullmatch(pattern, cell)]

    def _only(self, role: str, positions: list[int]) -> int | None:
        if len(positions) > 1:
            fix = f"Choose one with {Layout.option_of(role)}, or rename the others."
            raise InputError(
                f"{self.where}: each of the columns {self.listed(positions)} could be the "
                f"{role.replace('_', ' ')}. {fix}"
            )
        return positions[0] if positions else None
