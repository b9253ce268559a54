"""A user's corrections (`exclude`, `root`, `pin`, `move`, `k`, `max_depth`), the same for every selector."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from subdag_loaders.errors import UsageError

from subdag_neo.ancestry import Mask, below, hops, mask_of
from subdag_neo.closure import Closure
from subdag_neo.dag import ROOT
from subdag_neo.estimators import Estimator
from subdag_neo.options import Options
from subdag_neo.selection.choice import Choice
from subdag_neo.selection.naming import Names
from subdag_neo.selection.placing import ancestors_among, candidates_among, nest, unused_headings, without

log = logging.getLogger(__name__)

Select = Callable[[Options, Mask], Choice]

NO_HEADING = ("other uses", "other")


class Steering:
    def __init__(self, closure: Closure, estimator: Estimator, options: Options) -> None:
        self.closure, self.dag, self.estimator, self.options = closure, closure.dag, estimator, options

    @cached_property
    def categories(self) -> Names:
        closure = self.closure
        return Names("category", closure.site, enumerate(closure.categories), enumerate(closure.names))

    def choose(self, select: Select) -> Choice:
        """Run a selector, and again wherever its choice breaks a rule."""
        options = self.options
        permitted = np.arange(self.dag.n_nodes) < self.dag.first_article
        permitted[ROOT] = False
        choice = select(options, permitted)
        if not (
            options.exclude or options.root is not None or options.pin or options.move or options.max_depth
        ):
            return choice
        # The user names headings as a page without steering shows them.
        labels = choice.labels
        self.categories.add(labels)
        if options.root is not None:
            roots = self.categories.require(options.root, "--root")
            permitted &= np.logical_or.reduce([below(self.dag, root) for root in roots])
        budget = options.k
        while True:
            excluded = [node for pattern in options.exclude for node in self.categories.matching(pattern)]
            allowed = permitted & ~mask_of(self.dag, excluded)
            if budget == 0:
                choice = Choice([], np.full(self.dag.n_articles, ROOT))
            else:
                choice = select(replace(options, k=budget), allowed)
            self.categories.add(choice.labels)
            if any(
                set(self.categories.matching(pattern)) & set(choice.headings) for pattern in options.exclude
            ):
                continue  # a new label is one of those excluded
            pins = sorted({node for name in options.pin for node in self.categories.require(name, "--pin")})
            moves = dict(self._move(move, choice) for move in options.move)
            forced = sorted({*pins, *moves.values()} - {ROOT})
            choice = self._pin(replace(choice, labels=labels | choice.labels), pins, moves)
            if not options.k or not budget or len(choice.headings) <= options.k:
                break
            budget = max(0, budget - (len(choice.headings) - options.k))
        self._check(forced, allowed)
        return self._limit_depth(choice, forced) if options.max_depth else choice

    def _check(self, forced: list[int], allowed: Mask) -> None:
        for node in forced:
            if not allowed[node]:
                raise UsageError(
                    f'"{self.closure.names[node]}" is asked for by --pin or --move, '
                    "but ruled out by --exclude or --root. Drop one of them."
                )
        if self.options.k and len(forced) > self.options.k:
            raise UsageError(f"--pin and --move ask for {len(forced)} headings. Raise -k to that or more.")
        for pattern in self.options.exclude:
            if not self.categories.matching(pattern):  # no error: one list of exclusions serves many pages
                log.warning("%s", self.categories.unknown(pattern, "--exclude"))

    def _move(self, move: str, choice: Choice) -> tuple[int, int]:
        """The row of the article and the node of the heading. Either name may itself hold an equals sign."""
        articles = self.closure.articles
        titles = Names(
            "article",
            self.closure.site,
            enumerate(a.title for a in articles),
            enumerate(a.name for a in articles),
        )
        splits = [(move[:at], move[at + 1 :]) for at, sign in enumerate(move) if sign == "="]
        title, heading = next((pair for pair in reversed(splits) if titles.find(pair[0])), splits[-1])
        row, *namesakes = titles.require(title, "--move")
        if namesakes:
            raise UsageError(
                f'--move: several articles are called "{title}". Give a title: "{articles[row].title}".'
            )
        if heading.strip().casefold() in NO_HEADING and not self.categories.find(heading):
            return row, ROOT
        named = mask_of(self.dag, self.categories.require(heading, "--move"))
        above = hops(self.dag, np.array([self.dag.first_article + row]))
        if not (nodes := above.nodes[named[above.nodes]].tolist()):
            nearest = above.nodes[np.argsort(above.values, kind="stable")[:8]]
            names = ", ".join(self.closure.names[node] for node in nearest) or "none"
            raise UsageError(f'--move: "{title}" is not below "{heading}". Its nearest categories: {names}.')
        return row, max(nodes, key=lambda node: (node in choice.headings, node))

    def _pin(self, choice: Choice, pins: list[int], moves: dict[int, int]) -> Choice:
        """A new pinned heading takes the articles below it, unless they stand lower still."""
        added = sorted({*pins, *moves.values()} - {ROOT, *choice.headings})
        headings, placement = [*choice.headings, *added], choice.placement.copy()
        above = ancestors_among(self.estimator, headings)
        reach = candidates_among(self.estimator, added)
        for pin in sorted(set(pins) & set(added)):
            rows = reach.rows[reach.nodes == pin]
            lower = [node for node in headings if pin in above[node]]
            placement[rows[~np.isin(placement[rows], lower)]] = pin
        placement[list(moves)] = list(moves.values())
        nesting = dict(choice.nesting)
        for node, parent in choice.nesting.items():  # a new heading may fit between the two
            between = [new for new in added if new in above[node] and parent in (ROOT, *above[new])]
            nesting[node] = max(between, default=parent)
        steered = replace(choice, headings=headings, placement=placement, nesting=nesting)
        emptied = unused_headings(self.estimator, steered, pins) - unused_headings(self.estimator, choice)
        return without(steered, emptied)

    def _limit_depth(self, choice: Choice, forced: list[int]) -> Choice:
        """Fold headings that lie too deep into their parents, but lift those that the user asked for."""
        chains: dict[int, list[int]] = {ROOT: []}  # from the top level down to each heading's place
        nesting, home = {}, np.zeros(self.dag.first_article, dtype=np.int64)
        for node, parents in nest(self.estimator, choice).items():
            chain = chains[parents[0] if parents else ROOT]
            if len(chain) == self.options.max_depth and node in forced:
                chain = chain[:-1]
            if len(chain) != self.options.max_depth:
                nesting[node] = chain[-1] if chain else ROOT
                chain = [*chain, node]
            chains[node], home[node] = chain, chain[-1]
        return Choice(list(nesting), home[choice.placement], choice.labels, nesting)
