"""Fields of settings classes, described well enough for the command line to make its options from them."""

from dataclasses import field
from typing import Any, TypeVar

T = TypeVar("T")


def option(default: T, group: str, text: str, **extra: Any) -> T:
    """A dataclass field with its help text; `extra` may hold `min`, `max` and `metavar`."""
    return field(default=default, metadata={"group": group, "help": text, **extra})
