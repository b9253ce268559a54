"""Learn the lexicon of descriptions, or print some descriptions for reading.

    python benchmarks/descriptions.py ../shared/data --write
    python benchmarks/descriptions.py ../shared/data --sample 150 [--set-aside] [--seed N]

A fifth of the articles are set aside: nothing is learned from them.
"""

import argparse
import json
import random
import re
import textwrap
import zlib
from collections import Counter
from pathlib import Path

from matching_data import wiki_in

from subdag_neo import matching
from subdag_neo.matching.descriptions import describe
from subdag_neo.matching.index import Profile
from subdag_neo.matching.lexicon import FUNCTION_WORDS, POSTMODIFIERS, PREPOSITIONS
from subdag_neo.matching.openings import head_noun, read_opening
from subdag_neo.matching.people import has_a_life

WIKIS = ("simplewiki-2012", "enwiki-2019-pages")
AFTER_NOUNS_ONLY = {".", "of", "that", "which", "who", "whose"}


def nouns_in(texts: list[str]) -> list[str]:
    """Words that end "a ..." as only nouns can. "Directed" ends it too, but nearly always before "by"."""
    ends, sure_ends, alone = Counter(), Counter(), Counter()
    for text in texts:
        tokens = re.findall(r"[\w'-]+|\S", text[:600])
        for start in (i for i, token in enumerate(tokens) if token.lower() in ("a", "an", "the")):
            group = tokens[start + 1 : start + 8]
            end = next((i for i, token in enumerate(group) if token in FUNCTION_WORDS or token == "."), 0)
            if end and group[end] in AFTER_NOUNS_ONLY | PREPOSITIONS:
                ends[group[end - 1]] += 1
                sure_ends[group[end - 1]] += group[end] in AFTER_NOUNS_ONLY
                alone[group[0]] += end == 1
    nouns = (word for word, count in sure_ends.items() if count >= 3 and count >= 0.15 * ends[word])
    nouns = (word for word in nouns if alone[word] >= (5 if word.endswith(("ing", "ly")) else 1))
    return sorted(word for word in nouns if word.islower() and not is_participle(word))


def is_participle(word: str) -> bool:
    is_regular = word.endswith("ed") and len(word) > 4 and not word.endswith(("eed", "rshed"))
    return is_regular or word.rpartition("-")[2] in POSTMODIFIERS


def common_words_in(texts: list[str]) -> list[str]:
    """The first words of definitions that are mostly in lower case there."""
    starts = (re.match(r"(?:an?|the) ([^\W\d][\w-]+)", read_opening(text).predicate) for text in texts)
    counts = Counter(start[1] for start in starts if start)
    return sorted(
        w for w, count in counts.items() if w.islower() and count > max(1, 2 * counts[w.capitalize()])
    )


def person_nouns_in(articles: list[Profile]) -> list[str]:
    """The nouns that define people. Not all of them show a life, so a large share is enough."""
    uses, lives = Counter(), Counter()
    for article in articles:
        opening = read_opening(article.text)
        if (noun := head_noun(opening.predicate)) and not opening.subject.startswith(("A ", "An ")):
            uses[noun] += 1
            lives[noun] += has_a_life(opening, article.categories)
    nouns = (noun for noun, count in lives.items() if count >= 5 and count >= 0.8 * uses[noun])
    return sorted(noun for noun in nouns if not re.fullmatch(r".{1,3}|.{3,}ing|.*s(?<!ss)", noun))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the package's lexicon")
    parser.add_argument("--sample", type=int, default=0, help="descriptions to print from each wiki")
    parser.add_argument("--set-aside", action="store_true", help="take them from the articles set aside")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    wikis = {}
    for name in WIKIS:
        wiki = wiki_in(arguments.data / name)
        articles = [wiki.articles[hit.title] for hit in wiki.hits(wiki.articles) if not hit.disambiguation]
        wikis[name] = [
            article
            for article in articles
            if article.text and (zlib.crc32(article.title.encode()) % 5 == 0) == arguments.set_aside
        ]
    if arguments.write and not arguments.set_aside:
        texts = [article.text for articles in wikis.values() for article in articles]
        learned = {"nouns": " ".join(nouns_in(texts)), "common words": " ".join(common_words_in(texts))}
        learned["person nouns"] = " ".join(
            person_nouns_in([a for articles in wikis.values() for a in articles])
        )
        text = json.dumps(learned, indent=0, ensure_ascii=False)
        Path(matching.__file__).with_name("lexicon.json").write_text(text + "\n", encoding="utf-8")
    for name, articles in wikis.items():
        described = [(a, describe(a.title, a.text, categories=a.categories)) for a in articles]
        phrased = [(article, said) for article, said in described if said.phrase]
        lengths = sorted(len(said.phrase.split()) for _, said in phrased)
        print(f"{name}: {len(phrased) / len(articles):.1%} of {len(articles):,} get a phrase,", end=" ")
        print(f"{sum(length < 8 for length in lengths) / len(lengths):.1%} of them under 8 words")
        for article, said in random.Random(arguments.seed).sample(phrased, arguments.sample):
            print(f"{article.title} [{said.dates}] {said.phrase} <= {textwrap.shorten(article.text, 190)}")


if __name__ == "__main__":
    main()
