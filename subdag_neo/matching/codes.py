"""The places that a code stands for. Editors list them, though few articles give their own code."""

import json
from functools import cache
from importlib.resources import files


def places_coded(code: str) -> list[list[str]]:
    """For each place, the English titles that its article may have, the most probable first.

    >>> [titles[-1] for titles in places_coded("CA")]
    ['Canada', 'California']
    """
    return _places().get(code, []) if len(code) <= 3 and code.isupper() else []


@cache
def _places() -> dict[str, list[list[str]]]:
    """benchmarks/build_codes.py makes the table."""
    return dict(json.loads(files(__package__).joinpath("codes.json").read_bytes())["places"])
