"""The failures that the API raises. All are a `SubdagError`."""

from subdag_loaders.errors import (
    InputError,
    LimitError,
    MissingExtraError,
    NotFoundError,
    StoreError,
    SubdagError,
    UsageError,
)

__all__ = [
    "InputError",
    "LimitError",
    "MissingExtraError",
    "NotFoundError",
    "StoreError",
    "SubdagError",
    "UsageError",
]
