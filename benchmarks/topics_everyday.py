"""Topic trees and headings for everyday texts, by the model of simplewiki-2012.

python benchmarks/topics_everyday.py [unseen | tuning]

A language model judged the unseen texts' trees, and `everyday_verdicts.tsv` has its verdicts. A tree that
has none is printed, to be judged.

useful  every topic fits, and the lowest is at least as narrow as "Economics", "Sports" or "Music"
vague   the topics fit but are broader than that, or the subject is right and some topic does not fit
wrong   the subject is not in the tree, and some topic does not fit
"""

import csv
import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from everyday_texts import Text, everyday_texts
from sklearn.metrics import adjusted_rand_score
from topic_stores import loaded
from topics_documents import N_SETS, SET_SIZE, by_headings

from subdag_loaders.documents.reading import Document
from subdag_neo.api.topics import train
from subdag_neo.store import Store
from subdag_neo.topics.model import Model
from subdag_neo.topics.trees import topic_trees


def judge_trees(model: Model, texts: list[Text]) -> None:
    with Path(__file__).with_name("everyday_verdicts.tsv").open(encoding="utf-8", newline="") as file:
        verdicts = {
            (row["id"], row["topics"]): row["verdict"] for row in csv.DictReader(file, delimiter="\t")
        }
    counts: Counter[str] = Counter()
    for text, tree in zip(texts, topic_trees(model, [Document("", t["text"]) for t in texts]), strict=True):
        key = str(text["id"]), " > ".join(topic.category for topic in tree.topics)
        counts[verdicts.get(key, "not judged")] += 1
        if key not in verdicts:
            print(*key, text["about"], sep="\t")
    print(f"{len(texts)} trees:", ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))


def score_headings(store: Store, news: list[Text]) -> None:
    def score(stories: list[Text]) -> float:
        top, _ = by_headings(store, [story["text"] for story in stories])
        return float(adjusted_rand_score(top, [story["subject"] for story in stories]))

    draws = random.Random(0)
    mean = np.mean([score(draws.sample(news, SET_SIZE)) for _ in range(N_SETS)])
    print(f"ARI of top headings: {score(news):.2f} on all {len(news)}, {mean:.2f} on sets of {SET_SIZE}")
    top, _ = by_headings(store, [story["text"] for story in news])
    print("Top headings:", ", ".join(f"{heading} {count}" for heading, count in Counter(top).most_common()))


if __name__ == "__main__":
    part = everyday_texts(sys.argv[1] if sys.argv[1:] else "unseen")
    with loaded("simplewiki-2012") as simple:
        judge_trees(train(store=simple), part)
        score_headings(simple, [text for text in part if text["genre"] == "news"])
