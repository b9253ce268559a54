"""What a visitor asks a page to be made of."""

import json
import os
import re
from base64 import b64decode
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, Self

from subdag_loaders.errors import UsageError
from subdag_loaders.tables.article_lists import ArticleList, read_articles, read_other_side
from subdag_loaders.tables.layout import Layout
from subdag_neo.api.infer import Articles, Subject
from subdag_neo.options import Options

LABELS = {  # of the form's fields, by the names of their settings
    "against": "Compare with",
    "k": "Number of headings",
    "max_articles": "Most matches",
    "weight_column": "Its column of weights",
    "where": "Only its rows where",
    "within": "Only what is below the category",
}

_FOLDER = "subdag-neo-upload-"
_KINDS: dict[str, Any] = {
    "everything": bool,
    "articles": list | None,
    "against": list | None,
    "k": int | None,
    "max_articles": int | None,
}


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    def written(self, folder: Path) -> Path:
        folder.mkdir()
        path = folder / (re.sub(r"[^\w.() -]", "_", self.name)[-60:].strip(". ") or "list")
        path.write_bytes(self.content)
        return path


def without_folder(message: str) -> str:
    """A message that names an upload as its sender knows it."""
    return re.sub(rf"{re.escape(str(Path(gettempdir(), _FOLDER)))}\w+[/\\]\w+[/\\]", "", message)


@dataclass(frozen=True)
class Order:
    """Plain data, as the browser sends it. A file is its name and its content in Base64."""

    wiki: str = ""  # a live one; else the loaded graph
    keyword: str = ""
    wikitext: str = ""
    scope: str = ""
    everything: bool = False
    articles: list[str] | None = None
    weight_column: str = ""
    where: str = ""  # COLUMN=VALUE on each line
    within: str = ""
    against: list[str] | None = None
    against_rows: str = ""  # "all", or COLUMN=VALUE
    k: int | None = None
    max_articles: int | None = None

    @classmethod
    def from_dict(cls, data: Any) -> Self:
        try:
            order = cls(**data)
            if all(isinstance(getattr(order, name), _KINDS.get(name, str)) for name in vars(order)):
                order.uploads()
                # A text box gives line feeds, and so does the wiki.
                wikitext = order.wikitext.replace("\r\n", "\n") if order.wikitext.strip() else ""
                return replace(order, keyword=" ".join(order.keyword.split()), wikitext=wikitext)
        except (TypeError, ValueError):
            pass
        raise UsageError("The request names no page that can be made. Reload this page and try again.")

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value != getattr(Order, name)}

    def digest(self, place: str) -> str:
        """The same order at the same place leads to the same draft, so asking again takes up the edits."""
        return sha256(json.dumps([place, self.to_dict()], sort_keys=True).encode()).hexdigest()[:16]

    def uploads(self) -> dict[str, Upload]:
        files = {"articles": self.articles, "against": self.against}
        return {role: _upload(*file) for role, file in files.items() if file is not None}

    def options(self) -> Options:
        return Options(k=self.k, max_articles=self.max_articles or Options.max_articles)

    def subject(self) -> Subject:
        scope: Any = self.scope or None
        articles, against = self._lists()
        return Subject(
            self.keyword or None,
            "all" if self.everything else articles,
            wikitext=self.wikitext or None,
            scope=scope,
            within=self.within.strip() or None,
            against=against,
        )

    def _lists(self) -> tuple[ArticleList | None, Articles | None]:
        layout = Layout(weight_column=self.weight_column.strip() or None)
        where, rows = (
            [line.strip() for line in self.where.splitlines() if line.strip()],
            self.against_rows.strip(),
        )
        with TemporaryDirectory(prefix=_FOLDER) as folder:
            paths = {role: upload.written(Path(folder, role)) for role, upload in self.uploads().items()}
            first = paths.get("articles")
            articles = read_articles(first, layout, where) if first else None
            if "against" in paths:
                return articles, read_other_side(str(paths["against"]), first, layout, where)
            if rows in ("", "all"):
                return articles, "all" if rows else None
            if not first or "=" not in rows or os.path.lexists(rows):  # no visitor names a file of the server
                raise UsageError(
                    'Compare with a file, with "all", or with rows of the table, as in Month=May.'
                )
            return articles, read_other_side(rows, first, layout, where)


def _upload(name: str, content: str) -> Upload:
    return Upload(str(name), b64decode(content, validate=True))
