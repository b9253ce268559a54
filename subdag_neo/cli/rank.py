"""The `rank` command."""

from pathlib import Path
from typing import Annotated

import typer

from subdag_neo.cli.common import LiveOption, OutputOption, StoreOption, expand_settings, store_for_page
from subdag_neo.cli.output_file import check_output, format_for
from subdag_neo.cli.terminal import emit, mark_for_excel
from subdag_neo.options import Options


@expand_settings
def rank(
    options: Options,
    keyword: Annotated[str | None, typer.Argument(help="What to search for.")] = None,
    articles: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Titles, or a table of titles and weights.")
    ] = None,
    output: OutputOption = None,
    live: LiveOption = None,
    store: StoreOption = None,
) -> None:
    """Print the marginal, entropy and rank score of every category above a page's articles, as CSV.

    Example: subdag-neo rank Apple --select paper -o apple.csv
    """
    format_for(output, "csv", {".csv": "csv"})
    check_output(output, [articles])
    from subdag_loaders.tables.article_lists import read_articles
    from subdag_neo.api.infer import page_closure
    from subdag_neo.organising.ranking import CategoryScore, rank_categories
    from subdag_neo.render.csv import csv_text

    titles = read_articles(articles) if articles else None
    with store_for_page(store, live, None if articles else keyword, titles or (), options) as source:
        closure = page_closure(keyword, options, articles=titles, store=source)
    text = csv_text(CategoryScore._fields, rank_categories(closure, options, keyword or ""))
    emit(mark_for_excel("csv", output) + text, output)
