"""Small pages are made without numba, and come out the same."""

import json
import subprocess
import sys

# Prints whether numba is loaded after a small page, the page, and the same again after a large one.
SCRIPT = """
import json, random, sys
from subdag_loaders.site import Site
from subdag_neo.dag.closure import Article, Closure
from subdag_neo.options import Options
from subdag_neo.organising import organise

def page(size, select):
    draw = random.Random(size)
    articles = [Article(f"Item {n}", draw.random()) for n in range(size // 4)]
    memberships = [(a.title, f"Kind{draw.randrange(size)}s") for a in articles for _ in range(2)]
    edges = [(f"Kind{n}s", f"Kind{draw.randrange(n)}s") for n in range(1, size) for _ in range(2)]
    closure = Closure.from_edges(articles, memberships, edges, Site(language="en"))
    return organise(closure, Options(select=select)).to_dict()

for large in (None, 4000):
    large and page(large, "paper")
    pages = [page(100, select) for select in ("auto", "paper", "kdag")]
    print(json.dumps(["numba" in sys.modules, pages]))
"""


def test_a_page_is_the_same_to_the_last_digit_with_and_without_numba():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    (before, interpreted), (after, compiled) = map(json.loads, run.stdout.splitlines())
    assert (before, after) == (False, True)
    assert interpreted == compiled
    assert len(compiled[1]["headings"]) > 1
