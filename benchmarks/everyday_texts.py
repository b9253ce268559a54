"""Texts of the kinds that people have: news of five sections, e-mails, abstracts, README files, forum posts.

A language model wrote and labelled them, and all their people and events are invented.
"""

import json
import random
from itertools import groupby
from pathlib import Path
from typing import Any

Text = dict[str, Any]


def everyday_texts(part: str) -> list[Text]:
    """The part "unseen" is a third of each genre and of each section of the news; "tuning" is the rest."""
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    texts, draws, unseen = list(map(json.loads, lines)), random.Random(21), set()
    for _, alike in groupby(texts, lambda text: text["subject" if text["genre"] == "news" else "genre"]):
        numbers = [text["id"] for text in alike]
        unseen.update(draws.sample(numbers, len(numbers) // 3))
    return [text for text in texts if (text["id"] in unseen) == (part == "unseen")]
