"""Texts of the kinds that people have: news of five sections, e-mails, abstracts, README files, forum posts.

A language model wrote and labelled them. Their people and events are invented.
"""

import json
from pathlib import Path
from typing import Any

Text = dict[str, Any]

N_TUNING = 250


def everyday_texts(part: str) -> list[Text]:
    """Settings were chosen on the part "tuning". The part "unseen" only measures them."""
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    texts = list(map(json.loads, lines))
    return {"tuning": texts[:N_TUNING], "unseen": texts[N_TUNING:]}[part]
