"""The settings of one inference. The command line makes its options from these fields."""

from dataclasses import dataclass
from typing import Literal

from subdag_loaders.settings import option


@dataclass(frozen=True, kw_only=True)
class Options:
    """How a page is made. A result records these."""

    estimator: Literal["em", "gibbs", "equal"] = option("em", "Method", "How marginals are estimated.")
    select: Literal["auto", "paper", "kdag"] = option("auto", "Method", "How headings are chosen.")
    k: int | None = option(None, "Method", "Number of headings; chosen for you if not given.", min=1)
    unweighted: bool = option(False, "Method", "Give every article the same weight.")
    embed: bool = option(False, "Method", "Compare articles by sentence embeddings (the text extra).")
    seed: int = option(0, "Method", "Seed of the sampler.", min=0)

    match: Literal["wide", "strict"] | None = option(
        None, "Candidates", "Titles that hold the keyword (wide), or only its meanings (strict)."
    )
    max_articles: int = option(200, "Candidates", "Most matches to keep, the best first.", min=1)
    min_views: float = option(0.0, "Candidates", "Leave out matches with fewer views.", min=0)
    drop_least_viewed: float = option(
        0.0, "Candidates", "Share of the matches to leave out; the paper uses 0.3.", min=0, max=1
    )

    exclude: tuple[str, ...] = option(
        (), "Steering", "Never a heading: a name, or a pattern with * and ?.", metavar="CATEGORY"
    )
    pin: tuple[str, ...] = option((), "Steering", "Always a heading.", metavar="CATEGORY")
    move: tuple[str, ...] = option((), "Steering", "Put an article under a heading.", metavar="TITLE=HEADING")
    root: str | None = option(None, "Steering", "Take headings only from below this.", metavar="CATEGORY")
    max_depth: int | None = option(None, "Steering", "Most levels of headings.", min=1)

    tolerance: float = option(1e-9, "Estimators", "EM stops when the log-likelihood gains no more.", min=0)
    max_iterations: int = option(100, "Estimators", "Most updates of EM.", min=1)
