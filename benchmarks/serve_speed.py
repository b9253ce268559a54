"""How soon the web editor shows a page and an edit, and how soon the HTML file of a whole wiki opens.

    python benchmarks/serve_speed.py STORE [--keyword John] [--entries 100]

STORE holds a loaded wiki, such as simplewiki-2012. The page is a pasted flat list of the keyword's best
matches. Times run in Chromium, from the click or the key to the frame after the change. It needs Playwright
and `chromium`.
"""

import argparse
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import psutil
from playwright.sync_api import Page, sync_playwright
from timing import serving, timed

import subdag_neo as sn

REPEATS, VISITORS = 9, 20

# Milliseconds from an action until the wikitext has changed and a frame is drawn.
_UNTIL_SHOWN = """async (key) => {
  const text = () => document.querySelector(".wikitext")?.textContent;
  const [before, start] = [text(), performance.now()];
  const changed = new Promise((done) => new MutationObserver(() => text() !== before && done())
    .observe(document, {childList: true, subtree: true}));
  const press = new KeyboardEvent("keydown", {key, altKey: true, bubbles: true});
  if (key) document.activeElement.dispatchEvent(press);
  else document.querySelector("form").requestSubmit();
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def in_the_editor(page: Page, address: str, wikitext: str, server: psutil.Process) -> None:
    def measured(key: str | None) -> tuple[float, float]:
        before = sum(server.cpu_times()[:2])
        with page.expect_response("**/advice"):
            shown = page.evaluate(_UNTIL_SHOWN, key)
        return shown, 1000 * (sum(server.cpu_times()[:2]) - before)

    pages = []
    for _ in range(1 + REPEATS):
        page.goto(address)
        page.get_by_text("Paste wikitext").click()
        page.get_by_label("The page's source").fill(wikitext)
        pages.append(measured(None))
    page.locator(".entry").first.click()
    edits = [measured("ArrowDown") for _ in range(REPEATS)]
    for name, runs in ("A page", pages[1:]), ("An edit", edits):
        shown, cpu = map(median, zip(*runs, strict=True))
        print(f"{name}: {shown:.0f} ms; with its findings, {cpu:.0f} ms of the server's CPU")


def all_at_once(address: str, wikitext: str) -> None:
    def visit(number: int) -> float:
        order = {"keyword": f"Visitor {number}", "wikitext": wikitext}
        run = timed(httpx.post, f"{address}api/drafts", json=order, timeout=120, trust_env=False)
        assert run.result.json()["page"] == order["keyword"]
        return run.seconds

    with ThreadPoolExecutor(VISITORS) as pool:
        print(f"{VISITORS} pages at once: the last in {max(pool.map(visit, range(VISITORS))):.1f} s")


def whole_wiki(page: Page, store: sn.Store, file: Path) -> None:
    result = sn.infer(articles="all", store=store, save=False)
    file.write_text(result.render("html"), encoding="utf-8")
    seconds = []
    for _ in range(3):
        page.goto("about:blank")
        start = time.perf_counter()
        page.goto(file.as_uri())
        page.locator(".row").first.wait_for()
        seconds.append(time.perf_counter() - start)
    size = file.stat().st_size / 1e6
    print(f"HTML of {len(result.entries):,} articles: {size:.1f} MB, opens in {median(seconds):.2f} s")


def main(folder: Path, keyword: str, entries: int) -> None:
    with sn.Store(folder) as store, TemporaryDirectory() as scratch, sync_playwright() as driver:
        found = sn.infer(keyword, sn.Options(match="wide", max_articles=entries), store=store, save=False)
        lines = "".join(f"* [[{entry.title}]], {entry.description}\n" for entry in found.entries[:entries])
        wikitext = f"'''{keyword}''' may refer to:\n{lines}\n{{{{disambiguation}}}}\n"
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        with serving(folder) as (address, process):
            in_the_editor(page, address, wikitext, psutil.Process(process))
            all_at_once(address, wikitext)
        whole_wiki(page, store, Path(scratch, "all.html"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--keyword", default="John")
    parser.add_argument("--entries", type=int, default=100)
    arguments = parser.parse_args()
    main(arguments.store, arguments.keyword, arguments.entries)
