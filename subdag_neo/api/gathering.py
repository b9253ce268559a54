"""What a page is made of: its articles with their weights, and the categories above them."""

import math
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, Self

from subdag_loaders.common.advice import setting
from subdag_loaders.common.printing import shortened
from subdag_loaders.errors import NotFoundError, UsageError
from subdag_loaders.mediawiki.titles import category_name
from subdag_neo.dag.closure import Article, Closure
from subdag_neo.matching.candidates import Candidates, Match, check_keyword, find_candidates
from subdag_neo.options import Options
from subdag_neo.organising.weights import trailing_weights, weights_of
from subdag_neo.result import Skipped
from subdag_neo.store import Store
from subdag_neo.store.closures import check_size, fetch_closure, fetch_closure_above
from subdag_neo.store.graph_info import GraphInfo
from subdag_neo.store.hierarchy import Branch, branch_below, categories_named, members
from subdag_neo.store.titles import StoredTitles, all_titles, look_up, resolve

if TYPE_CHECKING:
    from subdag_neo.editing.arranging import Scope

Articles = Iterable[str] | Mapping[str, float | None] | Literal["all"]

LEAST_P_VALUE = 1e-300  # stands in for 0


@dataclass(frozen=True)
class Subject:
    """What a page is made of. With articles, a category or wikitext, the keyword only names the page."""

    keyword: str | None = None
    articles: Articles | None = None
    category: str | None = None
    wikitext: str | None = None
    scope: "Scope | None" = None
    within: str | None = None  # only what is below this category
    against: Articles | None = None  # the other side of a comparison, or a background

    def __post_init__(self) -> None:
        given = [name for name in ("articles", "category", "wikitext") if getattr(self, name) is not None]
        if len(given) > 1:
            raise UsageError(f"Give only one of {' and '.join(map(setting, given))}.")
        if self.within is not None or self.against is not None:
            if given not in ([], ["articles"]):
                question = "against" if self.within is None else "within"
                raise UsageError(f"{setting(question)} cannot go with {setting(given[0])}.")
            if not given:
                object.__setattr__(self, "articles", "all")
        if self.keyword is not None:
            check_keyword(self.keyword)
        elif not given and self.articles is None:
            raise UsageError("Give a keyword, or the articles to organise.")


@dataclass(frozen=True)
class Found:
    """Some of the graph's articles, or a list of its categories that stand in for articles."""

    candidates: Candidates
    weights: dict[str, float] = field(default_factory=dict)  # in place of the loaded ones, if there are any
    weight_name: str = ""
    lost_weight: float = 0.0  # of the names that are skipped
    terms: dict[str, str] = field(default_factory=dict)  # the display name of each listed category

    def only(self, titles: Container[str]) -> Self:
        matches = [match for match in self.candidates.matches if match.title in titles]
        return replace(self, candidates=replace(self.candidates, matches=matches))

    def closure(self, store: Store, graph: GraphInfo) -> Closure:
        titles, weights = self.candidates.titles, self.weights
        if self.terms:
            terms = [Article(title, weights.get(title), self.terms[title]) for title in dict.fromkeys(titles)]
            return fetch_closure_above(store, terms, zip(titles, titles, strict=True))
        return fetch_closure(store, titles, graph, weights)


def find_articles(
    store: Store, graph: GraphInfo, subject: Subject, options: Options, branch: Branch | None = None
) -> Found:
    """For all articles, only those of the `branch` are read."""
    keyword, articles = subject.keyword, subject.articles
    if isinstance(articles, str) and articles == "all":
        check_size(len(branch.articles) if branch else graph.counts["articles"])
        titles = sorted(branch.articles) if branch else all_titles(store)
        page = keyword or (branch.name if branch else "All items")
        return Found(Candidates(page, list(map(Match, titles))), weight_name=graph.weight_name)
    if articles is not None:
        return _given(store, graph, keyword, articles)
    if subject.category is not None:
        return Found(_members(store, graph, keyword, subject.category), weight_name=graph.weight_name)
    found = store.transact(lambda _: find_candidates(StoredTitles(store, graph), keyword or "", options))
    taken = sorted(set(resolve(store, options.take, graph).values()) - set(found.titles))
    matches = [*found.matches, *(Match(title, likely=False) for title in taken)]
    return Found(replace(found, matches=matches), weight_name=graph.weight_name)


def find_branch(store: Store, graph: GraphInfo, name: str) -> Branch:
    """A category by its title or its display name, with all that is below it."""
    spellings = _spellings(graph, name)
    meant = next(filter(None, categories_named(store, spellings).values()), {})
    if not meant:
        raise NotFoundError(f'{setting("within")}: the graph has no category "{name}". Check its spelling.')
    if len(meant) > 1:
        listed = ", ".join(f'"{title}"' for title in sorted(meant)[:10]) + ", ..." * (len(meant) > 10)
        raise UsageError(
            f'{setting("within")}: {len(meant)} categories are called "{name}". Give one of {listed}.'
        )
    return branch_below(store, *meant.popitem())


def _spellings(graph: GraphInfo, category: str) -> list[str]:
    return [category, category_name(category, graph.site)] if graph.site else [category]


def _members(store: Store, graph: GraphInfo, page: str | None, category: str) -> Candidates:
    names = _spellings(graph, category)
    found = members(store, names, with_text=False)
    name = next((name for name in names if name in found), None)
    if name is None:
        raise NotFoundError(f'The graph has no category "{category}". Check its spelling and its capitals.')
    if not found[name]:
        raise NotFoundError(f'"{name}" has no articles of its own. Name one of its subcategories.')
    return Candidates(page or name, list(map(Match, sorted(found[name]))))


def _given(
    store: Store, graph: GraphInfo, page: str | None, articles: Iterable[str] | Mapping[str, float | None]
) -> Found:
    """The articles that the names stand for. The weights of two names for one article add up."""
    given = weights_of(articles)
    described = articles if hasattr(type(articles), "weight_name") else given  # as `read_articles` gives it
    page, weight_name = page or getattr(described, "name", ""), getattr(described, "weight_name", "")
    check_size(len(given))
    found, terms = look_up(store, given, graph), {}
    if weighted := trailing_weights(given, found):
        given, found = weighted, look_up(store, weighted, graph)
    if not graph.site and not any(found.values()):
        named = categories_named(store, list(given))
        found = {name: sorted(meant) for name, meant in named.items()}
        terms = {title: shown for meant in named.values() for title, shown in meant.items()}
        if graph.is_ontology and (scores := _from_p_values(given)):
            given, weight_name = scores, "-log10 p"
    titles = {name: meant[0] for name, meant in found.items() if len(meant) == 1}
    skipped = [Skipped(name, _reason(found[name])) for name in sorted(given.keys() - titles.keys())]
    if not titles:
        raise NotFoundError(_none_usable(skipped))
    weights: dict[str, float] = {}
    for name in sorted(titles):
        if (weight := given[name]) is not None:
            weights[titles[name]] = weights.get(titles[name], 0.0) + weight
    return Found(
        Candidates(page or "Articles", list(map(Match, titles.values())), skipped),
        weights,
        weight_name if weights or terms else graph.weight_name,
        math.fsum(given[name.title] or 0.0 for name in skipped),
        terms,
    )


def _from_p_values(scores: Mapping[str, float | None]) -> dict[str, float | None]:
    """Scores that all lie from 0 to 1 are p-values, of which the smallest must weigh most.

    >>> _from_p_values({"a": 0.01, "b": None}), _from_p_values({"a": 0.01, "b": 3})
    ({'a': 2.0, 'b': None}, {})
    """
    if not 0 < max(filter(None, scores.values()), default=0) <= 1:
        return {}
    return {name: None if p is None else abs(math.log10(max(p, LEAST_P_VALUE))) for name, p in scores.items()}


def _none_usable(skipped: list[Skipped]) -> str:
    if not skipped:
        return "The list has no titles."
    first = f'"{shortened(skipped[0].title, 100)}" is {skipped[0].reason}.'
    if len(skipped) == 1:
        return f"{first} It is the list's only title: for several, write one on each line."
    return f"None of the {len(skipped):,} given titles can be used. For one, {first}"


def _reason(meant: list[str]) -> str:
    return f'ambiguous: {len(meant)} have this name, such as "{meant[0]}"' if meant else "not in the graph"
