"""A page: headings that form a sub-DAG, with each article under one of them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self, TypedDict

from subdag_loaders.common.trees import Tree
from subdag_loaders.site import Site
from subdag_neo.render import Format, convert, render

if TYPE_CHECKING:
    import networkx
    import pandas
    import py2neo

MOST_FDR = 0.05  # the false discovery rate up to which a category counts as enriched
_BASIC_FIELDS = ("title", "weight", "path", "probability", "next_best", "views", "name", "description")


class Alternative(TypedDict):
    """A section in which an entry might also belong."""

    heading: list[str]  # labels, from the top level down
    category: str | None  # the identity of that heading, or None where the page lacks it
    probability: float


class Enrichment(TypedDict):
    """How a category of a list compares with the same category of its background."""

    count: int  # of the list's items that are below it
    size: int  # of the background's
    expected: float  # the count of a random list of that length
    p_value: float
    fdr: float
    members: list[str]  # all that are counted, under whichever heading they stand


@dataclass(frozen=True)
class Entry:
    """An article on the page."""

    title: str
    weight: float  # its share of the page's weight
    path: list[str] = field(default_factory=list)  # from one of its own categories up to its heading
    probability: float | None = None  # that this is its heading
    next_best: str | None = None  # the category of the next best heading
    views: float | None = None  # its raw weight
    name: str | None = None  # shown in place of the title
    description: str = ""
    alternatives: list[Alternative] = field(default_factory=list)  # other likely sections, the best first
    predicted: bool = False  # it stands here on its text's evidence: its categories do not lead here
    moved: bool = False  # by hand
    partial: bool = False  # only a partial match, which wikitext sets aside for review
    via: str | None = None  # the redirect or other name by which it matches the keyword
    holder: str | None = None  # "surname" or "given name", for a person who only has the keyword as that
    dates: str = ""  # a person's, such as "1809–1865" or "born 1960"
    kind: str | None = None  # what it most likely is, in the outline of kinds
    line: int | None = None  # its line on an editors' page, from 1
    wikitext: str | None = None  # that line, if an edit rewrote it
    under: int | None = None  # for a sub-entry, the line of the entry that it moves with
    fixed: bool = False  # it is inside a template, a table or a part that other pages include
    is_article: bool = True  # False for a red link, and for a line that is about no article
    before: float | None = None  # in a comparison, its raw weight on the other side

    @property
    def change(self) -> float:
        return (self.views or 0.0) - (self.before or 0.0)

    def unexplained(self) -> Self:
        """For another heading than the selector's, where its path and probability do not hold."""
        return replace(self, path=[], probability=None, next_best=None, predicted=False)


@dataclass(frozen=True)
class Heading:
    """A section of the page: a chosen category, a usual heading, or an editor's."""

    category: str
    label: str
    marginal: float
    parents: list[str]  # chosen categories, transitively reduced; an outline nests it under the first
    articles: list[Entry]  # those directly under it; may be empty
    is_category: bool = True  # False where no real category is behind it
    line: int | None = None  # its line on an editors' page
    fixed: bool = False  # it is inside a part that other pages include


@dataclass(frozen=True)
class Skipped:
    """An input that is not on the page."""

    title: str
    reason: str


@dataclass(frozen=True)
class Result:
    """Lists are in reading order, and a heading comes after its first parent."""

    page: str
    headings: list[Heading]
    other: list[Entry]  # under no heading
    skipped: list[Skipped] = field(default_factory=list)
    marginals: dict[str, float] = field(default_factory=dict)  # the chosen and the 2,000 highest
    options: dict[str, Any] = field(default_factory=dict)
    fit: dict[str, Any] = field(default_factory=dict)  # the estimator's report on itself
    names: dict[str, str] = field(default_factory=dict)  # display names of categories in paths, if any
    site: Site | None = None  # None for a user's own data
    primary: str | None = None  # the wiki's primary topic; it is also one of the entries
    definition: str = ""  # of the primary topic, as in "An apple is the fruit of a tree"
    see_also: list[str] = field(default_factory=list)  # other disambiguation pages
    partial_matches: list[str] = field(default_factory=list)  # for review, the best first; on the page or not
    left_out: int = 0  # matches beyond `max_articles`
    predicted: bool = False  # the first step of each path is a classifier's guess
    partial_closure: bool = False  # only the nearer categories above the articles were fetched
    graph_replaced: bool = field(default=False, compare=False)  # by a load, since this result was saved
    weight_name: str = ""  # the header of a user's own weights, such as "Revenue"
    is_list: bool = False  # a category's members, and no disambiguation page
    source: str | None = None  # the wikitext of the editors' page that this one rearranges
    templates: list[str] = field(default_factory=list)  # that edits added to that page
    edits: list[dict[str, Any]] = field(default_factory=list)  # the corrections made by hand, in order
    other_categories: dict[str, list[str]] = field(
        default_factory=dict
    )  # the titles in `other`, by top level
    against: str | None = None  # in a comparison, the name of the other side
    background: int | None = None  # for a sample, the number of items that it was tested against
    enrichment: dict[str, Enrichment] = field(default_factory=dict)  # for a sample, by heading's category

    @property
    def entries(self) -> list[Entry]:
        return [entry for heading in self.headings for entry in heading.articles] + self.other

    def with_entries(self, change: Callable[[Entry], Entry]) -> Self:
        headings = [
            replace(heading, articles=list(map(change, heading.articles))) for heading in self.headings
        ]
        return replace(self, headings=headings, other=list(map(change, self.other)))

    def tree(self) -> Tree[str]:
        """The headings' categories as an outline, each under its first parent."""
        return Tree((heading.category, next(iter(heading.parents), None)) for heading in self.headings)

    def render(self, format: Format = "tree", *, explain: bool = False, items: int | None = None) -> str:
        """The text that `--format` prints."""
        return render(self, format, explain=explain, items=items)

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str | None:
        html: str | None = convert(self, "notebook")
        return html

    def to_networkx(self) -> "networkx.DiGraph":
        """Nodes are ("category", title) and ("article", title), and edges point upwards."""
        return convert(self, "networkx")

    def to_pandas(self, items: int | None = None) -> "pandas.DataFrame":
        """A row for each entry, with the columns of `--format csv`; with `items=0`, for each heading."""
        return convert(self, "pandas", items=items)

    def to_py2neo(self) -> "py2neo.Subgraph":
        """`Category` and `Article` nodes that are bound to no database."""
        return convert(self, "py2neo")

    def to_dict(self, *, lean: bool = False) -> dict[str, Any]:
        """Plain data, as `--format json` prints it. `lean` leaves out further fields that no entry sets."""
        names = _set_fields(self.entries) if lean else list(vars(Entry("", 0.0)))
        values = attrgetter(*names)

        def plain(entries: list[Entry]) -> list[dict[str, Any]]:
            return [dict(zip(names, values(entry), strict=True)) for entry in entries]

        return vars(self) | {
            "headings": [vars(h) | {"articles": plain(h.articles)} for h in self.headings],
            "other": plain(self.other),
            "skipped": [{**vars(skipped)} for skipped in self.skipped],
            "site": self.site and {**vars(self.site)},
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {
            "headings": [
                Heading(**h | {"articles": [Entry(**e) for e in h["articles"]]}) for h in data["headings"]
            ],
            "other": [Entry(**entry) for entry in data["other"]],
            "skipped": [Skipped(**skipped) for skipped in data["skipped"]],
            "site": data["site"] and Site(**data["site"]),
        }
        return cls(**{name: value for name, value in data.items() if name != "changes"} | parts)


def _set_fields(entries: list[Entry]) -> list[str]:
    """The basic ones, and those in which some entry departs from the default."""
    defaults = {name: value for name, value in vars(Entry("", 0.0)).items() if name not in _BASIC_FIELDS}
    columns = zip(*map(attrgetter(*defaults), entries), strict=True)
    pairs = zip(defaults.items(), columns, strict=False)
    return [*_BASIC_FIELDS, *(name for (name, usual), column in pairs if column.count(usual) < len(entries))]
