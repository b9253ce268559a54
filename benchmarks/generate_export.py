"""Add an XML export to the dumps of `generate_dumps.py`, to measure a load with texts.

    python benchmarks/generate_export.py FOLDER

Every article is longer than the 2,000 characters that a load keeps, which is the worst case for memory.
"""

import argparse
import random
from pathlib import Path
from xml.sax.saxutils import escape

from generated_sql import RUN, compressed

from subdag_loaders.sources import read_sources

HEAD = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">\n'
PAGE = (
    "<page><title>{}</title><ns>0</ns><revision><id>{}</id><timestamp>2026-01-01T00:00:00Z</timestamp>"
    "<text>{}</text></revision></page>\n"
)


def generate(folder: Path) -> Path:
    graph = read_sources(sorted(folder.glob("*.sql.gz")))
    chance = random.Random(0)
    words = graph.categories["title"].head(20_000).str.to_lowercase().str.split(" ").explode().to_list()
    paragraphs = [" ".join(chance.choices(words, k=400))[:2_200] for _ in range(4_096)]
    path = folder / f"{graph.site.name}-{RUN}-pages-articles.xml.gz"
    with compressed(path) as export:
        export.write(HEAD.encode())
        for number, (title, flag) in enumerate(graph.articles.select("title", "disambiguation").iter_rows()):
            if flag:
                meanings = graph.articles["title"].slice(number + 1, 40)
                text = "".join(f"* [[{meaning}]], a thing in the wiki\n" for meaning in meanings)
            else:
                other_name = f" or '''{chance.choice(words)} {chance.choice(words)}'''" * (number % 3 == 0)
                paragraph = paragraphs[number // 100 % len(paragraphs)]  # in runs, so that the file is small
                text = f"'''{title}'''{other_name} is a [[thing]]. {paragraph}"
            export.write(PAGE.format(escape(title), number, escape(text)).encode())
        export.write(b"</mediawiki>\n")
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    print(generate(parser.parse_args().folder))
