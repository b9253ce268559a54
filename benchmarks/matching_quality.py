"""Fit the ranker of matches, and score it against the entries of editors' pages.

    python benchmarks/matching_quality.py ../shared/data [--write] [--set-aside]

A fifth of the pages are set aside: nothing is fitted on them, and they are scored only on request.
The model-labelled pages of labelled_matches.jsonl are fitted on, and never scored.
"""

import argparse
import json
import math
import zlib
from collections import ChainMap, Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matching_data import EditorsPage, editors_pages, labelled_pages, vital_wiki, wiki_in
from sklearn.ensemble import HistGradientBoostingClassifier

from subdag_loaders.errors import NotFoundError
from subdag_neo import matching
from subdag_neo.matching.candidates import find_candidates
from subdag_neo.matching.features import USUAL_SHARE, Features, patterns
from subdag_neo.matching.keywords import Keyword
from subdag_neo.matching.memory import MemoryTitles
from subdag_neo.matching.pages import find_page
from subdag_neo.matching.patterns import frames
from subdag_neo.matching.pool import Member, Pool, gather
from subdag_neo.matching.ranker import Ranker
from subdag_neo.matching.ranking import LIKELY
from subdag_neo.matching.words import unqualified, words

FOLDS, DEPTH, TREES, POOL = 5, 4, 300, 300
RISING = [
    "rate of",
    "listed with",
    "views beside",
    "named ",
    "uses ",
    "is a variant",
    "is a synonym",
    "has one name",
    "has its own",
    "has its letters",
    "share of the most",
    "defines",
    "in capitals in",
]
FALLING = [
    "rank by views",
    "holding found",
    "aliases found",
    "initials found",
    "first use",
    "rank among",
    "siblings",
    "extends",
    "holds another",
]
Examples = tuple[list[dict[str, float]], list[bool]]


class FrameRates:
    """The pages that list a name with some frame, over the titles that have that frame around any word."""

    def __init__(self, pages: list[EditorsPage], titles: set[str]) -> None:
        self._of_page = {
            page.title: {
                frame for entry in page.entries for frame in frames(Keyword(page.keyword), entry[-1])
            }
            for page in pages
        }
        self._pages = Counter(frame for listed in self._of_page.values() for frame in listed if frame)
        self._titles = Counter(frame for title in titles for frame in frames_of_all_words(title))
        self.rates = {f: rate for f, count in sorted(self._pages.items()) if (rate := self._rate(f, count))}

    def without(self, page: EditorsPage) -> ChainMap[str, float]:
        """A page's own entries must not vouch for themselves."""
        own = self._of_page.get(page.title, ())
        return ChainMap({frame: self._rate(frame, self._pages[frame] - 1) for frame in own}, self.rates)

    def _rate(self, frame: str, pages: int) -> float:
        return round(pages / (self._titles[frame] + 20), 3) if pages >= 2 else 0.0


def frames_of_all_words(title: str) -> set[str]:
    return {frame for word in words(unqualified(title)) for frame in frames(keyword_of(word), title)}


@cache
def keyword_of(word: str) -> Keyword:
    return Keyword(word, english=False)


class Judged(NamedTuple):
    """The doubtful matches of a page in one wiki, and whether each is listed."""

    pool: Pool
    listed: dict[Member, bool]


def judged(page: EditorsPage, wiki: MemoryTitles) -> Judged:
    gold = page.gold(wiki)
    keyword, _, meanings = find_page(wiki, wiki.site, page.keyword, POOL)
    pool = gather(wiki, keyword, meanings, POOL)
    doubtful = [m for m in pool.members if m.names and not (m.meaning or m.disambiguation or m.coded)]
    if page.unlisted is not None:
        doubtful = [member for member in doubtful if member.title in {*gold, *page.unlisted}]
    elif page.links_a_name_page:  # which has the holders of the name, so their absence says nothing
        doubtful = [m for m in doubtful if m.title in gold or not (m.holder or m.has_one_name)]
    return Judged(pool, {member: member.title in gold for member in doubtful})


class Shares:
    """The listed share of the matches that have some pattern. A rare pattern stays near the usual share."""

    def __init__(self, pages: dict[str, list[Judged]]) -> None:
        self._of_page: dict[str, dict[str, np.ndarray]] = {}
        self._totals: dict[str, np.ndarray] = defaultdict(int)
        for title, wikis in pages.items():
            matches = {
                (member.title, pattern): listed
                for pool, members in wikis
                for member, listed in members.items()
                for pattern in patterns(pool, member, member.title).values()
                if pattern
            }
            own = self._of_page[title] = defaultdict(int)
            for (_, pattern), listed in matches.items():
                own[pattern] += np.array([listed, 1])
                self._totals[pattern] += np.array([listed, 1])
        shares = {pattern: self._share(*self._totals[pattern]) for pattern in sorted(self._totals)}
        self.shares = {pattern: share for pattern, share in shares.items() if share != USUAL_SHARE}

    def without(self, page: EditorsPage) -> ChainMap[str, float]:
        own = self._of_page.get(page.title, {})
        return ChainMap({p: self._share(*self._totals[p] - counts) for p, counts in own.items()}, self.shares)

    @staticmethod
    def _share(listed: int, seen: int) -> float:
        """In coarse steps, or the trees would tell a page's own labels from what they take off the total."""
        if seen < 3 and listed < 2:
            return USUAL_SHARE
        share = (listed + 3 * USUAL_SHARE) / (seen + 3)
        return round(USUAL_SHARE * 1.5 ** round(math.log(share / USUAL_SHARE, 1.5)), 4)


def examples_of(page: EditorsPage, wikis: list[Judged], rates: FrameRates, shares: Shares) -> Examples:
    rows, labels = [], []
    for pool, members in wikis:
        features = Features(pool, rates.without(page), shares.without(page))
        rows += [features.of(member, member.title) for member in members]
        labels += members.values()
    return rows, labels


def fit(examples: list[Examples], rates: FrameRates, shares: Shares) -> dict:
    """The ranker as plain data."""
    rows = [row for page_rows, _ in examples for row in page_rows]
    names, values = list(rows[0]), np.array([list(row.values()) for row in rows], float).round(4)
    model = HistGradientBoostingClassifier(
        learning_rate=0.1,
        max_iter=TREES,
        max_depth=DEPTH,
        min_samples_leaf=20,
        l2_regularization=8,
        max_features=0.2,
        monotonic_cst=[name.startswith(tuple(RISING)) - name.startswith(tuple(FALLING)) for name in names],
        early_stopping=False,
        random_state=0,
    ).fit(values, [label for _, labels in examples for label in labels])
    splits, thresholds, leaves = zip(*(completed(tree.nodes) for (tree,) in model._predictors), strict=True)
    data = {
        "features": names,
        "frame_rates": rates.rates,
        "shares": shares.shares,
        "bias": round(model._baseline_prediction.item(), 4),
    }
    data |= {"splits": splits, "thresholds": thresholds, "leaves": leaves}
    assert np.allclose(
        Ranker.from_dict(data).probabilities(rows), model.predict_proba(values)[:, 1], atol=0.02
    )
    return data


def completed(nodes: np.ndarray) -> tuple[list[int], list[float], list[float]]:
    """A tree of scikit-learn's, level by level. An early leaf is repeated down to the full depth."""
    level, inner = [nodes[0]], []
    for _ in range(DEPTH):
        inner += level
        level = [
            node if node["is_leaf"] else nodes[node[side]] for node in level for side in ("left", "right")
        ]
    return (
        [int(node["feature_idx"]) for node in inner],
        [round(float(node["num_threshold"]), 5) for node in inner],
        [round(float(node["value"]), 4) for node in level],
    )


def counts(page: EditorsPage, wiki: MemoryTitles, ranker: Ranker) -> Counter[str]:
    gold = page.gold(wiki)
    try:
        found = find_candidates(wiki, page.keyword, ranker=ranker)
    except NotFoundError:
        return Counter(gold=len(gold))
    unscored = {page.keyword, *(hit.title for hit in wiki.hits(found.titles) if hit.disambiguation)}
    matches = [match for match in found.matches if match.title not in unscored]
    entries = {match.title for match in matches if match.likely}
    plain = {match.title for match in matches if match.probability == 1}
    # Editors link a page of the name's holders. This wiki has few such pages, so we list the holders instead.
    likely = entries - {match.title for match in matches if match.holder and match.probability < LIKELY}
    return Counter(
        gold=len(gold),
        ours=len(entries),
        right=len(gold & entries),
        likely=len(likely),
        likely_right=len(gold & likely),
        best=len(gold.intersection(match.title for match in matches[:20])),
        pool=len(gold.intersection(found.titles)),
        plain=len(plain),
        plain_right=len(gold & plain),
    )


def report(name: str, pages: list[Counter[str]]) -> None:
    for least in (1, 3):
        chosen = [page for page in pages if page["gold"] >= least]
        total = sum(chosen, Counter())
        gold, ours, right = total["gold"], total["ours"], total["right"]
        table = np.array([(2 * page["right"], page["gold"] + page["ours"]) for page in chosen])
        samples = table[np.random.default_rng(0).integers(len(table), size=(1000, len(table)))].sum(axis=1)
        low, high = np.percentile(samples[:, 0] / samples[:, 1], [2.5, 97.5])
        likely, likely_right = total["likely"], total["likely_right"]
        print(
            f"| {name} | {least} | {len(table)} | {gold} | {right / ours:.2f} | {right / gold:.2f} "
            f"| {2 * right / (gold + ours):.3f} ({low:.2f} to {high:.2f}) "
            f"| precision {likely_right / likely:.2f}, F1 {2 * likely_right / (gold + likely):.3f} "
            f"| {total['best'] / gold:.1%} | {total['pool'] / gold:.1%} "
            f"| {2 * total['plain_right'] / (gold + total['plain']):.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the package's ranker")
    parser.add_argument("--set-aside", action="store_true", help="also score the pages set aside")
    arguments = parser.parse_args()

    simple = arguments.data / "simplewiki-2012"
    wikis = {
        "": wiki_in(simple),
        ", no texts": wiki_in(simple, texts=False),
        ", no views": wiki_in(simple, views=False),
        ", neither": wiki_in(simple, views=False, texts=False),
        ", English articles": wiki_in(arguments.data / "enwiki-2019-pages"),
        ", vital articles": vital_wiki(arguments.data),
    }
    pages = editors_pages(arguments.data)
    training = [page for page in pages if not page.set_aside]
    labelled = labelled_pages()
    rates = FrameRates(training + labelled, {title for wiki in wikis.values() for title in wiki.articles})
    matches = {
        page.title: [judged(page, wiki) for wiki in wikis.values() if page.gold(wiki)] for page in training
    }
    whole, *poorer = list(wikis.values())[:4]
    for page, wiki in zip(labelled, cycle(poorer)):
        matches[page.title] = [judged(page, whole), judged(page, wiki)]
    shares = Shares(matches)
    examples = {p.title: examples_of(p, matches[p.title], rates, shares) for p in training + labelled}
    fold_of = {title: zlib.crc32(title[::-1].encode()) % FOLDS for title in examples}
    rankers = [
        Ranker.from_dict(
            fit([examples[title] for title in examples if fold_of[title] != fold], rates, shares)
        )
        for fold in range(FOLDS)
    ]

    def ranker_for(page: EditorsPage) -> Ranker:
        return replace(
            rankers[fold_of[page.title]], frame_rates=rates.without(page), shares=shares.without(page)
        )

    print("| Pages | Least entries | Pages | Entries | Precision | Recall | F1 (95%) ", end="")
    print("| Only likely holders | Best 20 | In the pool | Plain F1 |\n" + "|---" * 11 + "|")
    for name, wiki in wikis.items():
        scores = [
            counts(page, wiki, ranker_for(page)) for page in training if page.scored and page.gold(wiki)
        ]
        report(f"Cross-validated{name}", scores)
    data = fit(list(examples.values()), rates, shares)
    if arguments.set_aside:
        ranker = Ranker.from_dict(data)
        report(
            "Set aside", [counts(page, wikis[""], ranker) for page in pages if page.set_aside and page.scored]
        )
    if arguments.write:
        lines = (
            f"{json.dumps(name)}:{json.dumps(part, separators=(',', ':'))}" for name, part in data.items()
        )
        Path(matching.__file__).with_name("ranker.json").write_text("{" + ",\n".join(lines) + "}\n")


if __name__ == "__main__":
    main()
