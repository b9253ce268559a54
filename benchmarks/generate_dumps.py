"""Write SQL dumps and page views of an invented wiki with the shape of English Wikipedia.

    python benchmarks/generate_dumps.py FOLDER [--scale 0.1] [--seed 0]

FOLDER/keywords.tsv lists pages to infer, with their numbers of articles and of ancestor categories.
"""

import argparse
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import generated_wiki as wiki
import numpy as np
import polars as pl
from generated_sql import RUN, TABLES, compressed, dump
from generated_wiki import Integers

ARTICLE, REDIRECT, CATEGORY, OTHER = range(4)
KEYWORDS = (
    "Quartz",
    "Jaguar",
    "Phoenix",
    "Mercury",
    "Zenith",
    "Oxbow",
    "Juniper",
    "Sphinx",
    "Yarrow",
    "Equinox",
)
PAGES_AT_A_TIME = 250_000


class Generator:
    def __init__(self, folder: Path, scale: float, seed: int) -> None:
        self.folder, self.scale = folder, scale
        self.random = random = np.random.default_rng(seed)
        self.counts = [round(count * scale) for count in (wiki.ARTICLES, wiki.REDIRECTS, wiki.CATEGORIES)]
        self.counts.append(round(wiki.PAGES * scale) - sum(self.counts))
        self.words = wiki.Words(random)
        self.categories = wiki.Categories(self.counts[CATEGORY], self.words, random)
        self.category_order = random.permutation(self.counts[CATEGORY])
        self.target_count = round(wiki.LINK_TARGETS * scale)
        self.target_ids = 1 + random.choice(self.target_count, self.counts[CATEGORY], replace=False)
        moments = pl.Series(random.integers(1_300_000_000, 1_767_000_000, 2**16) * 1_000).cast(
            pl.Datetime("ms")
        )
        self.touched, self.linked = moments.dt.strftime("202512%d%H%M%S"), moments.dt.strftime("%F %T")
        self.places = random.random(self.counts[ARTICLE])
        self.article_titles = self.words.titles(np.arange(self.counts[ARTICLE]))
        self.disambiguation = random.random(self.counts[ARTICLE]) < 0.05
        self.meanings = self._plant_keywords()
        self.direct: dict[str, list[int]] = {keyword: [] for keyword in KEYWORDS}
        self.written: Counter[str] = Counter()

    def write(self) -> None:
        kinds = self.random.permutation(np.repeat(np.arange(4, dtype=np.int8), self.counts))
        seen = np.zeros(4, np.int64)
        with ExitStack() as files:
            self.inserts = {table: files.enter_context(dump(self.folder, table)) for table in TABLES}
            self.views = files.enter_context(compressed(self.folder / f"pageviews-{RUN}-120000.gz"))
            for start in range(0, len(kinds), PAGES_AT_A_TIME):
                some = kinds[start : start + PAGES_AT_A_TIME]
                numbers = np.zeros(len(some), np.int64)  # among the pages of their kind
                for kind in range(4):
                    numbers[some == kind] = seen[kind] + np.arange((some == kind).sum())
                seen += np.bincount(some, minlength=4)
                self._write_pages(1 + (start + np.arange(len(some))) * 9 // 7, some, numbers)
            self._write_targets()
        closures = [self.categories.closure_size(np.array(self.direct[keyword])) for keyword in KEYWORDS]
        sizes = [len(self.meanings[keyword]) for keyword in KEYWORDS]
        keywords = pl.DataFrame({"keyword": KEYWORDS, "articles": sizes, "closure": closures})
        keywords.write_csv(self.folder / "keywords.tsv", separator="\t")

    def _plant_keywords(self) -> dict[str, Integers]:
        """Give each keyword a disambiguation page, and 30 to 100 articles in a few clusters of topics."""
        random, meanings = self.random, {}
        sizes = np.linspace(30, 100, len(KEYWORDS)).astype(int)[random.permutation(len(KEYWORDS))]
        chosen = np.split(
            random.choice(len(self.places), sum(sizes + 1), replace=False), np.cumsum(sizes + 1)
        )
        for keyword, pages in zip(KEYWORDS, chosen, strict=False):
            articles = meanings[keyword] = pages[1:]
            centres = random.random(len(articles) // 5)
            self.places[articles] = (
                random.choice(centres, len(articles)) + random.normal(0, 2e-5, len(articles))
            ) % 1
            own = self.words.lower.sample(len(articles), seed=int(pages[0]))
            titles = f"{keyword}_(" + own + "_" + self.words.topics(self.places[articles]) + ")"
            self.article_titles.scatter(pages, [f"{keyword}_(disambiguation)", *titles])
            self.disambiguation[pages] = pages == pages[0]
        return meanings

    def _write_pages(self, ids: Integers, kinds: Integers, numbers: Integers) -> None:
        random, count = self.random, len(ids)
        articles, redirects, categories = (np.flatnonzero(kinds == kind) for kind in range(OTHER))
        numbers[categories] = self.category_order[numbers[categories]]
        titles = self.words.titles(numbers + np.cumsum([0, *self.counts])[kinds])
        titles.scatter(articles, self.article_titles.gather(numbers[articles]))
        titles.scatter(categories, self.categories.titles.gather(numbers[categories]))
        elsewhere = random.choice(
            [1, 2, 3, 4, 6, 10, 15], count, p=[0.23, 0.09, 0.53, 0.04, 0.03, 0.02, 0.06]
        )
        namespaces = np.choose(kinds, [0, 0, 14, elsewhere])
        touched = self.touched.gather(random.integers(len(self.touched), size=count))
        self._insert(
            "page", ids, namespaces, titles, (kinds == REDIRECT).astype(int), random.integers(2, size=count),
            random.random(count).round(12), touched, touched, random.integers(10**8, 13 * 10**8, count),
            random.lognormal(7, 1.6, count).astype(int), "wikitext", None,
        )  # fmt: skip
        self._write_links(ids, kinds, numbers, titles)
        self._write_properties(ids, kinds, numbers, titles)
        self._write_redirects(ids[redirects], numbers[redirects])
        self._write_views(titles, kinds)

    def _write_links(self, ids: Integers, kinds: Integers, numbers: Integers, titles: pl.Series) -> None:
        random, graph = self.random, self.categories
        articles, redirects, categories, others = (np.flatnonzero(kinds == kind) for kind in range(4))
        topical = np.repeat(articles, 1 + random.negative_binomial(2, 0.25, len(articles)))
        homes = graph.of_articles(self.places[numbers[topical]])
        for keyword, meanings in self.meanings.items():
            self.direct[keyword] += homes[np.isin(numbers[topical], meanings)].tolist()
        tracked = np.repeat(articles, random.poisson(6.2, len(articles)))
        tracked = np.append(tracked, np.repeat(redirects, random.poisson(1.5, len(redirects))))
        parents = graph.parents[numbers[categories]].tocoo()
        pages = np.concatenate([topical, tracked, categories[parents.row]])
        links = _distinct(
            pages * graph.count + np.concatenate([homes, graph.hidden(len(tracked)), parents.col])
        )
        # Talk pages and the like make up the rest of the table.
        wanted = round(len(ids) * wiki.LINKS / wiki.PAGES)
        while (lack := wanted - len(links)) > 0:
            links = _distinct(
                np.append(links, random.choice(others, lack) * graph.count + graph.hidden(lack))
            )
        pages, targets = np.divmod(links, graph.count)
        self.written["category edges"] += parents.nnz
        self.written["memberships of articles"] += int((kinds[pages] == ARTICLE).sum())

        spaced = titles.str.replace_all("_", " ", literal=True)
        prefixes = spaced.clone().scatter(np.flatnonzero(random.random(len(ids)) < 0.7), "")
        keys = (prefixes.str.to_uppercase() + "\\n").replace("\\n", "") + spaced.str.to_uppercase()
        edits = (ids[pages] * 31 + (random.random(len(pages)) < 0.3)) % len(self.linked)
        types = pl.Series(["page", "page", "subcat", "page"]).gather(kinds[pages])
        self._insert(
            "categorylinks", ids[pages], keys.gather(pages), self.linked.gather(edits),
            prefixes.gather(pages), types, 1, self.target_ids[targets],
        )  # fmt: skip

    def _write_properties(self, ids: Integers, kinds: Integers, numbers: Integers, titles: pl.Series) -> None:
        chance, article = self.random.random(len(ids)), kinds == ARTICLE
        row = np.where(article, numbers, 0)
        kind_words = self.words.lower.gather(self.random.integers(300, size=len(ids)))
        properties = {
            "defaultsort": (chance < np.where(article, 0.35, 0.02), titles),
            "disambiguation": (article & self.disambiguation[row], ""),
            "hiddencat": ((kinds == CATEGORY) & (numbers >= self.categories.visible), ""),
            "noindex": ((kinds == OTHER) & (chance < 0.3), ""),
            "page_image_free": (article & (chance < 0.55), titles + ".jpg"),
            "wikibase-shortdesc": (
                article & (chance < 0.85),
                "A " + kind_words + " known in " + self.words.topics(self.places[row]),
            ),
            "wikibase_item": (
                article | (kinds == CATEGORY),
                "Q" + pl.Series(chance * 1e8).cast(int).cast(str),
            ),
        }
        rows = pl.concat(
            pl.DataFrame({"page": ids, "name": name, "value": value}).filter(has)
            for name, (has, value) in properties.items()
        )
        self._insert("page_props", *rows.sort("page", "name"), None)

    def _write_redirects(self, ids: Integers, numbers: Integers) -> None:
        random = self.random
        targets = self.article_titles.gather((len(self.places) * random.random(len(ids)) ** 3).astype(int))
        # A few point at a redirect, and a few at a page that does not exist.
        odd = np.flatnonzero(random.random(len(ids)) < 0.001)
        targets.scatter(odd, self.words.titles(len(self.places) + numbers[odd] * 6 // 5 + 1))
        self._insert("redirect", ids, 0, targets, "", "")

    def _write_views(self, titles: pl.Series, kinds: Integers) -> None:
        """An hourly file's layout, with about as many lines for this wiki as a whole day has."""
        titles = titles.str.replace_all(wiki.APOSTROPHE, "'", literal=True)
        for code in ("de", "en", "en.m"):
            viewed = titles.filter(self.random.random(len(kinds)) < np.array([0.6, 0.12, 0, 0.005])[kinds])
            views = 1 + self.random.lognormal(0.5, 1.9, len(viewed)).astype(int)
            lines = pl.DataFrame({"code": code, "title": viewed, "views": views, "bytes": 0})
            self.views.write(
                lines.write_csv(include_header=False, separator=" ", quote_style="never").encode()
            )
            self.written["page view lines"] += len(lines)

    def _write_targets(self) -> None:
        """In blocks that are out of order, since a real table is not sorted by id."""
        order = self.target_ids.argsort()
        sorted_ids = self.target_ids[order]
        for start in self.random.permutation(np.arange(1, self.target_count + 1, PAGES_AT_A_TIME)):
            ids = np.arange(start, min(start + PAGES_AT_A_TIME, self.target_count + 1))
            categories = order[slice(*sorted_ids.searchsorted([start, ids[-1] + 1]))]
            namespaces = self.random.choice([0, 1, 2, 3, 10], len(ids), p=[0.5, 0.1, 0.15, 0.2, 0.05])
            titles = self.words.titles(ids)
            namespaces[self.target_ids[categories] - start] = 14
            titles.scatter(self.target_ids[categories] - start, self.categories.titles.gather(categories))
            self._insert("linktarget", ids, namespaces, titles)

    def _insert(self, table: str, *columns: object) -> None:
        self.inserts[table](*columns)
        self.written[f"{table} rows"] += len(columns[0])


def _distinct(values: Integers) -> Integers:
    values.sort()
    return values[np.append(True, values[1:] != values[:-1])]


def generate(folder: Path, scale: float = 1.0, seed: int = 0) -> dict[str, int]:
    """Write the files, and return how many there are of each thing."""
    folder.mkdir(parents=True, exist_ok=True)
    generator = Generator(folder, scale, seed)
    generator.write()
    return (
        dict(zip(("articles", "redirects", "categories"), generator.counts, strict=False)) | generator.written
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1.0, help="1 is English Wikipedia; at least 0.001")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.scale < 0.001:
        parser.error("--scale must be at least 0.001")
    print("| Generated | Count |\n|---|--:|")
    for name, count in generate(arguments.folder, arguments.scale, arguments.seed).items():
        print(f"| {name} | {count:,} |")
