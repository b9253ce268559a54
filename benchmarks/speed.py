"""Time each command and its Python call, and print the table of docs/performance.md.

    python benchmarks/speed.py [--large STORE] [--only simplewiki long-lists india own-server large]

STORE holds generated dumps, as `full_load.py FOLDER --store STORE` leaves them. Keywords are drawn at random
from the titles, with a seed, so that nothing is timed only on the pages that it was tuned on.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, get_args

import httpx
import loky
import numpy as np
from timing import run_command, serving, timed
from topic_stores import DATA

import subdag_neo as sn
from subdag_loaders.common.jsonl import read_jsonl
from subdag_neo.matching.candidates import find_candidates
from subdag_neo.matching.words import words
from subdag_neo.render import Format
from subdag_neo.store.closures import fetch_closure
from subdag_neo.store.titles import StoredTitles, all_titles, disambiguation_titles

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))
ESTIMATORS = ("em", "gibbs", "equal")


def print_row(name: str, calls: Iterable[Callable[[], Any]]) -> list[float]:
    seconds = [timed(call).seconds for call in calls]
    worst = f"{np.percentile(seconds, 95):.2f} s" if len(seconds) >= 10 else ""
    print(f"| {name} | {len(seconds)} | {np.median(seconds):.2f} s | {worst} |", flush=True)
    return seconds


def command(*arguments: object) -> Callable[[], Any]:
    return partial(run_command, *arguments)


@cache
def word_counts(store: sn.Store) -> Counter[str]:
    return Counter(word for title in all_titles(store) for word in set(words(title)) if word.isalpha())


def keywords(store: sn.Store, count: int, low: int, high: int) -> list[str]:
    """Words that are in `low` to `high` titles."""
    fitting = sorted(word for word, n in word_counts(store).items() if low <= n <= high)
    return random.Random(0).sample(fitting, count)


def calls(store: sn.Store, pages: Iterable[str], **options: Any) -> Iterator[Callable[[], Any]]:
    return (partial(sn.infer, page, sn.Options(**options), store=store) for page in pages)


@contextmanager
def requests(store: sn.Store, orders: Iterable[dict[str, Any]]) -> Iterator[list[Callable[[], Any]]]:
    """Calls that each ask a running `serve` for a page."""
    with serving(store.folder) as (address, _), httpx.Client(timeout=300, trust_env=False) as client:
        yield [
            lambda order=order: client.post(f"{address}api/drafts", json=order).raise_for_status()
            for order in orders
        ]


def wiki(name: str, store: sn.Store) -> list[str]:
    at = ("--store", store.folder)
    print_row(f"`load` {name}", [command("load", DATA / name, *at)])
    pages = keywords(store, 10, 12, 200)
    for call in calls(store, pages):  # warms the server
        call()
    for estimator in ESTIMATORS:
        infer = (command("infer", page, "--estimator", estimator, *at) for page in pages)
        print_row(f"`infer --estimator {estimator}`, {name}", infer)
        print_row("... as a Python call", calls(store, pages, estimator=estimator))
    return pages


def simplewiki(store: sn.Store) -> None:
    print_row("`--help`", [command("--help")] * 10)
    pages, at = wiki("simplewiki-2012", store), ("--store", store.folder)
    for page in pages:  # a page with no likely meaning has no wikitext
        sn.infer(page, sn.Options(match="wide"), store=store)
    with requests(store, ({"keyword": page} for page in pages)) as asking:
        print_row("A page through `serve`", asking)
    print_row("`rank`", (command("rank", page, *at) for page in pages))
    print_row("`status`", [command("status", *at)] * 10)
    for format in ("wikitext", "html"):
        print_row(
            f"`results show -f {format}`", (command("results", "show", p, "-f", format, *at) for p in pages)
        )
    print_row("`infer of --max-articles 5000`", [command("infer", "of", "--max-articles", 5000, *at)] * 3)
    print_row(f"`batch`, {len(disambiguation_titles(store)):,} pages", [command("batch", *at)])
    print_row("`check`, the whole wiki", [command("check", *at)])
    real = [row for _, row in read_jsonl(DATA / "enwiki-2016-disambiguation" / "wikitext.jsonl.gz")]
    calls = [partial(sn.check, row["title"], wikitext=row["wikitext"], store=store) for row in real]
    print_row("`sn.check`, English pages as wikitext", calls)
    print_row("`evaluate`, 95 pages", [command("evaluate", DATA / "simplewiki-2012" / "gold.jsonl", *at)])
    print_row("`stop`, then `infer`", [lambda: (store.stop(), command("infer", pages[0], *at)())] * 3)


def long_lists(store: sn.Store) -> None:
    at, draw = ("--store", store.folder), random.Random(0)
    run_command("load", DATA / "simplewiki-2012", *at)
    titles = sorted(all_titles(store))
    listed, page = (store.folder.parent / name for name in ("Listed.txt", "Thing.wiki"))
    listed.write_text("".join(f"{title}\n" for title in draw.sample(titles, 50_000)), encoding="utf-8")
    lines = "".join(f"* [[{title}]], a thing\n" for title in draw.sample(titles, 10_000))
    wikitext = f"'''Thing''' may refer to:\n{lines}\n{{{{disambiguation}}}}\n"
    page.write_text(wikitext, encoding="utf-8")
    print_row("`infer --articles`, 50,000 titles", [command("infer", "--articles", listed, *at)] * 3)
    for format in get_args(Format):
        print_row(
            f"... `results show -f {format}`", [command("results", "show", "Listed", "-f", format, *at)]
        )
    print_row("`infer --wikitext`, 10,000 entries", [command("infer", "--wikitext", page, *at)] * 3)
    print_row("... `check --wikitext`", [command("check", "--wikitext", page, *at)])
    with requests(store, [{"wikitext": wikitext}]) as asking:
        print_row("... through `serve`", asking)


def own_server(scratch: Path) -> None:
    from servers import on_this_computer

    moments: dict[tuple[str, bool], float] = {}  # when each stage began, and when it ended

    def clock(progress: sn.Progress) -> None:
        if progress.ended or not progress.done:
            moments[progress.stage, progress.ended] = time.perf_counter()

    with on_this_computer(scratch / "own") as login, sn.Store(**login) as store, sn.watch_progress(clock):
        for state in ("just started", "warm"):
            load = partial(sn.load, DATA / "simplewiki-2012", store=store, replace=True)
            print_row(f"`load` simplewiki-2012 into a server of one's own, {state}", [load])
            counts = store.graph().counts
            seconds = moments["Writing relationships", True] - moments["Writing relationships", False]
            rate = (counts["memberships"] + counts["subcategory edges"]) / seconds
            print(f"| ... its relationships | | {rate:,.0f} a second | |")


def afresh(store: sn.Store, titles: list[str]) -> sn.Closure:
    store.ancestry = {}
    return fetch_closure(store, titles)


def large(store: sn.Store, scratch: Path) -> None:
    pages = keywords(store, 120, 110, 300)
    store.stop()
    store.graph()
    first = print_row(
        "`infer` call, the first pages after a start", calls(store, pages[:5], max_articles=100)
    )
    print(f"| ... each | | {', '.join(f'{seconds:.2f}' for seconds in first)} s | |")
    for call in calls(store, pages[5:20], max_articles=100):
        call()
    for number, estimator in enumerate(ESTIMATORS[:2], 1):  # each on pages that were not seen before
        unseen = pages[40 * number - 20 : 40 * number + 20]
        print_row(
            f"`infer` call, {estimator}, 100 articles, large",
            calls(store, unseen, max_articles=100, estimator=estimator),
        )
    print_row(
        "`infer`, whole command, large",
        (command("infer", p, "--max-articles", 100, "--store", store.folder) for p in pages[:10]),
    )
    with requests(store, ({"keyword": page, "max_articles": 100} for page in pages[100:])) as asking:
        print_row("A page through `serve`, 100 articles, large", asking)
    for count in (28, 101, 801):
        options = sn.Options(max_articles=count)
        lists = [
            find_candidates(StoredTitles(store), page, options).titles
            for page in keywords(store, 10, count, 4 * count)
        ]
        size = np.median([len(afresh(store, titles).categories) for titles in lists])
        print_row(
            f"Closure of {count} articles, {size:,.0f} categories, none cached",
            (partial(afresh, store, t) for t in lists),
        )
    path = scratch / "pages.jsonl"
    path.write_text("".join(json.dumps({"page": page}) + "\n" for page in keywords(store, 400, 10, 60)))
    (seconds,) = print_row("`batch`, 400 pages, large", [command("batch", path, "--store", store.folder)])
    print(f"| ... pages a second for a core | | {400 / seconds / loky.cpu_count():.1f} | |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--large", type=Path, metavar="STORE")
    parser.add_argument(
        "--only", nargs="+", default=["simplewiki", "long-lists", "india", "own-server", "large"]
    )
    arguments = parser.parse_args()
    print("| Work | Runs | Median | 95th percentile |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        india = partial(wiki, "enwiki-2021-india")
        for name, work in {"simplewiki": simplewiki, "long-lists": long_lists, "india": india}.items():
            if name in arguments.only:
                store = sn.Store(Path(folder, name))
                try:
                    work(store)
                finally:
                    store.stop()
        if "own-server" in arguments.only:
            own_server(Path(folder))
        if arguments.large and "large" in arguments.only:
            large(sn.Store(arguments.large), Path(folder))
