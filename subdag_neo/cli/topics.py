"""The commands `train` and `classify`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from subdag_loaders.common.printing import counted
from subdag_loaders.errors import UsageError
from subdag_neo.cli.common import OutputOption, StoreOption, chosen_store, expand_settings
from subdag_neo.cli.output_file import LINES_SUFFIXES, check_output, format_for
from subdag_neo.cli.terminal import ask, output_to, say
from subdag_neo.topics.settings import Reading, Training

TextsOption = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="JSON Lines or an XML export to learn from, in place of the graph's texts."
    ),
]


@expand_settings
def train(training: Training, texts: TextsOption = None, store: StoreOption = None) -> None:
    """Learn to place texts in the graph's categories.

    Example: subdag-neo train --root Science
    """
    from subdag_neo.api import topics as job

    with chosen_store(store) as target:
        model = job.train(training, texts=texts or (), store=target)
    topics, levels = counted(model.n_topics, "topic"), counted(model.depth, "level")
    below = f' below "{model.label(model.root)}"' if model.root else ""
    summary = f"Learned {topics} on {levels}{below}, from {counted(model.n_texts, 'text')}."
    say([summary, f"Next: {target.command('classify FILE')}"])


@expand_settings
def classify(
    reading: Reading,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Text, PDF, Word, HTML or e-mail files, folders or JSON Lines; by default standard input.",
        ),
    ] = None,
    root: Annotated[
        str | None, typer.Option(metavar="CATEGORY", help="Take it that the texts are in this category.")
    ] = None,
    depth: Annotated[int | None, typer.Option(min=1, help="Levels of topics; by default all.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the sentences behind each topic.")] = False,
    format: Annotated[
        Literal["tree", "json"] | None,
        typer.Option("--format", "-f", help="A tree, or a line of JSON, for each text."),
    ] = None,
    output: OutputOption = None,
    store: StoreOption = None,
) -> None:
    """Print each text's topic tree, with probabilities.

    Example: subdag-neo classify notes.txt --explain
    """
    from subdag_neo.api import topics as job
    from subdag_neo.render.json import to_json
    from subdag_neo.topics.drawing import draw

    if not paths and sys.stdin.isatty():
        raise UsageError("Name a file or a folder, as in `subdag-neo classify notes.txt`, or pipe a text in.")
    as_json = format_for(output, format, LINES_SUFFIXES) == "json"
    check_output(output, paths or ["-"])
    with chosen_store(store) as target:
        trees = job.classify(
            paths or "-", reading, root=root, depth=depth, explain=explain, store=target, ask=ask
        )
    with output_to(output) as file:
        for number, tree in enumerate(trees):
            text = to_json(tree.to_dict()) + "\n" if as_json else "\n" * (number > 0) + draw(tree)
            file.write(text.encode())
