"""The numbers that are set by hand in the selectors for wikis.

They were chosen on the pages that docs/quality.md does not set aside, on enwiki-2016-disambiguation, and on
benchmarks/labelled_pages/tuning.jsonl.
"""

from dataclasses import dataclass

# The shape of a page, after "Organizing disambiguation pages by subject area"
SHORTEST_PAGE = 8  # fewer entries stay a flat list
LONGEST_SECTION = 10  # a longer one is split
SHORTEST_SECTION = 2  # a top section has no parent to merge into, so two entries keep theirs
SHORTEST_SUBSECTION = 3
WHOLE_PAGE = 0.95  # a heading over this share of the entries says nothing, and its subsections replace it
NEARLY_ALL = 0.85  # so does one over this share, if it leaves a single entry or the page is a person's name
MOST_OF_PAGE = 0.5  # and a wide subject, such as science, from this share and SHORTEST_PAGE entries
LARGEST_PART = 0.7  # a category with more of a section only repeats its heading
HUGE_PAGE = 1000  # entries
MAIN_WEIGHT = 0.25  # the share of the views from which a meaning is a main one

# Kinds
# Editors mostly set these apart from their subjects. What is left of a subject then gets this heading.
STAND_APART = {"science.computing": "Science and engineering", "places.buildings": "Places"}
# Kinds that editors sometimes put under a subject, although its heading is false for them
_NOT_REAL = ("arts.fiction", "religion.mythology")
UNWELCOME = {
    "people": _NOT_REAL,
    "places": (*_NOT_REAL, "organizations.schools", "science.astronomy"),
    "science": ("transportation.vehicles",),
}
LEAST_BELIEF = 0.4  # the probability from which an entry stands under a heading, given the one above
TEMPERATURE = 1.5  # flattens the probabilities that are shown, until editors agree about as often as they say
LEAST_ALTERNATIVE = 0.03  # the probability from which another section is worth naming
MOST_ALTERNATIVES = 3
MERGE_CANDIDATES = 8  # the smallest sections, of which `k` joins the two most alike
LEAST_KINSHIP = 0.05  # added to the chance of confusing two sections, so that size decides among strangers

# Categories
LEAST_FLOW = 0.1  # an article that sends less of its mass through a category only drifts there
MOST_READ = 2000  # the heaviest categories, whose names the model of kinds reads
MOST_PARTS = 30  # categories into which one section is split
LEAST_COVER = 0.75  # the share of a section that categories must hold in order to split it,
LONG_SECTION = 20  # unless it has more entries than this
MOST_OVERLAP = 0.25  # the share of a category's entries that may already stand under its siblings
LEAST_AGREEMENT = 0.25  # added to the chance that a category is of its section's kind, to weigh it
# Outside English, a catch-all is known by the share and the number of the closure's categories below it.
CATCH_ALL_BREADTH, CATCH_ALL_SIZE = 0.6, 4.5

# A wiki of unknown language is English if this share of its first names and texts has an English word.
ENGLISH_SHARE, LANGUAGE_SAMPLE = 0.2, 500


@dataclass(frozen=True)
class Affinity:
    """The estimator's start: by what factor a child prefers a parent."""

    same_head: float = 8  # "Rock albums" to "Albums"
    same_word: float = 2  # "Rock albums" to "Rock music"
    both_plural: float = 3  # from a class to a class
    same_kind: float = 8  # where the model is sure that both are of one kind
    into_calendar: float = 0.01


@dataclass(frozen=True)
class Peers:
    """A kind's probability is multiplied by (least_share + its share of the page) ** page, and by 1 + the
    sum over the other entries of their probability of it, times their weighted cosines with this entry."""

    page: float = 0.7
    least_share: float = 0.05
    words: float = 10
    categories: float = 5
    opening: int = 200  # characters that are compared
    longest_fitted_page: int = 60  # on a longer one, the sum is scaled down to that of so many entries
    most_entries: int = 500  # beyond this, entries are not compared


@dataclass(frozen=True)
class ByCategorySettings:
    """For wikis that are not in English. Scores are in units of one entry's pair scores."""

    longest_section: int = 12
    sample: int = 120  # articles that choose the headings of a longer list
    most_samples: int = 3
    most_categories: int = 1000  # that describe the sample
    most_candidates: int = 300  # of those, that may be headings
    keyword_share: float = 0.6  # a word in more of the titles tells no meaning from another
    longest_fitted_page: int = 60  # the weights know nothing of longer ones
    # Two articles score their chance to share a heading, less threshold + usual_part * the page's mean
    # chance. That is about where joining them raises the expected Rand index.
    threshold: float = 0.25
    usual_part: float = 0.3
    per_extra_entry: float = 0.005  # raises the threshold in a section that is too long
    # An article under a heading scores fit_weight * (the log odds that the label suits it - poor_odds).
    fit_weight: float = 0.05
    poor_odds: float = -4.0
    price: float = 0.12  # of a heading
    parent_price: float = 0.2  # of a heading over others
    related_sections: float = 0.25  # the chance from which two sections share an outer heading
    related_articles: float = 0.5  # and two loose articles
    lone_odds: float = -1.8  # the log odds from which a label may stand over one article
    most_other: float = 0.1  # the share of "Other uses" above which such headings are opened


AFFINITY, PEERS, BY_CATEGORY = Affinity(), Peers(), ByCategorySettings()


def page_limits(n_entries: int, longest: int, max_depth: int | None) -> tuple[int, int]:
    """The longest section that is not split, and the most levels. A huge page has more of both."""
    huge = n_entries >= HUGE_PAGE
    return longest * (2 if huge else 1), max_depth or (4 if huge else 3)
