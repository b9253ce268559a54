"""Training and classifying beside hiclass on wikispeedia, and the whole commands on simplewiki-2012.

pip install hiclass
python benchmarks/topics_speed.py [hiclass | commands]
"""

import os
import subprocess
import sys
from functools import partial
from itertools import cycle, islice
from typing import Any

from everyday_texts import everyday_texts
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from timing import COMMAND, best_of
from topic_stores import DATA, kept_and_held_out, label_paths, loaded

from subdag_loaders.documents.reading import read_documents
from subdag_neo.evaluation.report import table
from subdag_neo.topics.corpus import Corpus
from subdag_neo.topics.model import Model
from subdag_neo.topics.trees import topic_trees

N_FILES = 5_000
NOTE = "The striker scored twice in the cup final, and her club won the league for the first time."


def train_hiclass(local_classifier: Any, corpus: Corpus) -> Any:
    """hiclass takes one path of labels for a text, so a text with two subjects is given twice."""
    from hiclass import LocalClassifierPerParentNode

    rows = [(title, path) for title, paths in label_paths(corpus).items() for path in paths]
    row_of = {title: row for row, title in enumerate(corpus.texts)}
    words = TfidfVectorizer(sublinear_tf=True, min_df=2)
    vectors = words.fit_transform(corpus.texts.values())[[row_of[title] for title, _ in rows]]
    labels = [path + [""] * (corpus.hierarchy.height - len(path)) for _, path in rows]
    return make_pipeline(words, LocalClassifierPerParentNode(local_classifier).fit(vectors, labels))


def classify_hiclass(pipeline: Any, texts: dict[str, str]) -> list[set[str]]:
    return [set(path) - {""} for path in pipeline[1].predict(pipeline[0].transform(texts.values())).tolist()]


def classify_ours(model: Model, texts: dict[str, str]) -> list[set[str]]:
    return [{topic.category for topic in tree.topics} for tree in topic_trees(model, read_documents(texts))]


def beside_hiclass() -> None:
    """From texts in memory to a model, and from texts to topics; the best of 3 and of 5 runs."""
    with loaded("wikispeedia") as store:
        kept, held_out = kept_and_held_out(store)
    paths = label_paths(held_out)
    true = [set().union(*paths[title]) for title in held_out.texts]
    rows: list[dict[str, Any]] = []
    for name, train, classify in [
        ("subdag-neo", Corpus.fit, classify_ours),
        ("hiclass, its default logistic regression", partial(train_hiclass, None), classify_hiclass),
        ("hiclass, LinearSVC", partial(train_hiclass, LinearSVC(class_weight="balanced")), classify_hiclass),
    ]:
        training, _, model = best_of(3, train, kept)
        classifying, _, found = best_of(5, classify, model, held_out.texts)
        right = sum(len(topics & subjects) for topics, subjects in zip(found, true, strict=True))
        f1 = 2 * right / sum(map(len, found + true))
        rows.append({"Method": name, "F1": f1, "Training, s": training, "Classifying, s": classifying})
    for row in rows:
        for step in ("Training", "Classifying"):
            row[f"{step}, times ours"] = f"{row[f'{step}, s'] / rows[0][f'{step}, s']:.1f}"
    print(f"{len(kept.texts):,} texts to train on, {len(true):,} to classify\n\n{table(rows)}")


def run(*arguments: object) -> int:
    """The peak memory of a command, in kilobytes on Linux."""
    process = subprocess.Popen([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{arguments} failed")
    return usage.ru_maxrss


def whole_commands() -> None:
    rows = []
    with loaded("simplewiki-2012") as store:
        note = store.folder.with_name("note.txt")
        note.write_text(NOTE, encoding="utf-8")
        (folder := store.folder.with_name("notes")).mkdir()
        for number, text in enumerate(islice(cycle(everyday_texts("tuning")), N_FILES)):
            (folder / f"{number}.txt").write_text(text["text"], encoding="utf-8")
        for name, repeats, arguments in [
            ("train", 1, ["train"]),
            ("classify, one text", 5, ["classify", note]),
            (f"classify, {N_FILES:,} files", 2, ["classify", folder]),
            ("infer --documents, one text", 3, ["infer", "--documents", note]),
            (f"infer --documents, {N_FILES:,} files", 2, ["infer", "--documents", folder]),
            (
                "classify, all texts",
                1,
                ["classify", DATA / "simplewiki-2012" / "texts.jsonl.gz", "-f", "json"],
            ),
        ]:
            seconds, _, peak = best_of(repeats, run, *arguments, "--store", store.folder)
            rows.append(
                {"Command": name, "Seconds": f"{seconds:.2f}", "Peak memory, GB": f"{peak / 1e6:.2f}"}
            )
    print(table(rows))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("hiclass", "commands"):
        {"hiclass": beside_hiclass, "commands": whole_commands}[part]()
