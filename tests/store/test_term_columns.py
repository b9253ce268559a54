"""A load's terms, made a column at a time, against those made name by name."""

import polars as pl
from hypothesis import example, given, settings
from hypothesis import strategies as st

from subdag_loaders.site import Site
from subdag_neo.matching.terms import wiki_terms
from subdag_neo.matching.words import index_terms
from subdag_neo.store.terms import terms_of

PIECES = ["Kite", "of", "The", "C++", "7", " ", " ", ", ", " (", ")", "Zürich", "İ", "東京", "（", "）", "\n"]
NAMES = st.lists(st.sampled_from(PIECES) | st.characters(max_codepoint=127), min_size=1).map("".join)
ARTICLES = st.tuples(
    st.lists(NAMES, min_size=1, max_size=4),
    st.none() | st.floats(0, 1e12),
    st.sampled_from([None, "A kite or Hargrave is a toy."]),
    st.sampled_from([None, ["Kite", "Box kite"]]),
)
SCHEMA = {
    "title": pl.String,
    "name": pl.String,
    "redirects": pl.List(pl.String),
    "views": pl.Float64,
    "text": pl.String,
}


@given(st.lists(ARTICLES, min_size=1, max_size=20))
@example([([name], 3, None, None) for name in ("House of Lords (UK)", "A $5 ^, B", "A (b) c", "A , b", "!")])
@settings(max_examples=40, deadline=None)
def test_columns_give_the_terms_that_a_search_expects(articles):
    rows = [
        (names[0], *(names[1:2] or [None]), names[2:] or None, views, text)
        for names, views, text, _ in articles
    ]
    table = pl.DataFrame(rows, SCHEMA, orient="row")
    bold = pl.Series([article[3] for article in articles], dtype=pl.List(pl.String))
    assert terms_of(table, bold, Site()).to_list() == [wiki_terms(*article) for article in articles]
    assert terms_of(table, None, None).to_list() == [index_terms(names) for names, *_ in articles]
