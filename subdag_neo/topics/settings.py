"""The settings of training and of classifying. The command line makes its options from these fields."""

from dataclasses import dataclass
from typing import Literal

from subdag_loaders.common.advice import setting
from subdag_loaders.common.settings import check_fields, option
from subdag_loaders.errors import UsageError

ALL_TOPS = ""  # the root above every category that has no parent
DEFAULT_PHI = {"subject": 0.5, "auto": 0.4, "text": 0.4, "paper": 0.1}


@dataclass(frozen=True, kw_only=True)
class Training:
    """Which classifiers are learned, and from which articles."""

    root: str | None = option(
        None, "Topics", "The category to start from; by default the top of the subjects.", metavar="CATEGORY"
    )
    depth: int | None = option(
        None, "Topics", "Levels of topics (the paper's sigma); by default all that fit.", min=1
    )
    delta: int | None = option(
        None, "Topics", "Levels below a topic whose articles are its examples; by default all.", min=0
    )

    def __post_init__(self) -> None:
        check_fields(self)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How a text's topics are chosen."""

    rule: Literal["auto", "subject", "text", "paper"] = option(
        "auto",
        "Topics",
        "Find the subject (auto, on a wiki), predict all categories of the text, or let its sentences vote.",
    )
    phi: float | None = option(
        None,
        "Topics",
        "The probability that a topic must pass: 0.5 to 0.65 (subject), 0.4 (text) or 0.1 (paper).",
        min=0,
        max=1,
    )

    def __post_init__(self) -> None:
        check_fields(self)

    @property
    def threshold(self) -> float:
        return DEFAULT_PHI[self.rule] if self.phi is None else self.phi

    @property
    def guesses(self) -> bool:
        """Whether the best top-level topic is always shown: with its probability, it says more than none."""
        return self.phi is None and self.rule != "paper"


def check_depth(depth: int | None) -> None:
    if depth is not None and depth < 1:
        raise UsageError(f"{setting('depth')} is {depth}. Give 1 or more.")
