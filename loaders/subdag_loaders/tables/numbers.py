"""Weights as people write them: 1234.5, 1,234.50, 1.234,50 €, 1 234,50 or (20.00)."""

import math
import re
from collections.abc import Iterable

from subdag_loaders.common.advice import setting
from subdag_loaders.tables.layout import DecimalMark
from subdag_loaders.tables.table import Table


def _spelling(decimal: str, grouping: str) -> re.Pattern[str]:
    groups = rf"[1-9]\d{{0,2}}(?:[{grouping}]\d{{2,3}})*[{grouping}]\d{{3}}"  # of two digits in India
    return re.compile(rf"(?:(?:\d+|{groups})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_BLANKS = " \u202f\u2009'’"
_SPELLINGS: dict[DecimalMark, tuple[re.Pattern[str], dict[int, int | None]]] = {
    "point": (_spelling(".", f",{_BLANKS}"), str.maketrans("", "", f",{_BLANKS}")),
    "comma": (_spelling(",", f".{_BLANKS}"), str.maketrans(",", ".", f".{_BLANKS}")),
}
_UNIT = r"(?:[$€£¥₹%]|EUR|USD|GBP|CHF)?"
_WITH_UNIT = re.compile(rf"\+?({_UNIT})\s*(.*?)\s*({_UNIT})", re.DOTALL)
_NEGATIVE = re.compile(r"([^\d(−-]*)(?:[-−](.+)|\((.+)\)(\D*))|(.+)-", re.DOTALL)  # -5, (5) or 5-
_DASH = re.compile(rf"({_UNIT})\s*[-–—]\s*({_UNIT})")  # zero, in a spreadsheet's accounting format
_MOST_ROUNDING = 0.015  # the share by which a total may miss the sum of rounded rows


def read_weights(table: Table, decimal: DecimalMark | None) -> None:
    """Set the table's weights. One column has one decimal mark, so 1.234 is clear beside 12.5."""
    if "weight" not in table:
        return
    numbers = _numbers(table, decimal)
    table.weights = weights = [numbers[cell] for cell in table["weight"]]
    for row, weight in enumerate(weights):
        if weight != weight:
            table.reject(
                row, f"the weight {table['weight'][row]!r} is not a number. Write one, or leave it blank."
            )
    if not math.isfinite(sum(map(abs, filter(None, weights)))):
        largest = max(filter(None, weights), key=abs)
        raise table.error(weights.index(largest), "the weight is too large. Scale them down.")


def is_weight(text: str) -> bool:
    return bool(_readings(text)[1])


def rounding_step(weights: Iterable[float]) -> float:
    """What the weights may have been rounded to.

    >>> rounding_step([3, 40]), rounding_step([3, 0.25])
    (1.0, 0.01)
    """
    distinct = set(weights)
    return 10.0 ** -next((n for n in range(6) if all(round(w, n) == round(w, 9) for w in distinct)), 6)


def adds_up(total: float, added: float, count: int, step: float) -> bool:
    """Whether `total` is that of `count` weights that were rounded to `step` and then `added`.

    >>> adds_up(100, 99, 3, 1), adds_up(4, 3, 3, 1), adds_up(100, 98.5, 3, 0.1)
    (True, False, False)
    """
    miss = abs(total - added)
    if miss > _MOST_ROUNDING * abs(total) + 1e-9:
        return False
    return miss < (count * step + rounding_step([total])) / 2 or math.isclose(total, added)


def _numbers(table: Table, decimal: DecimalMark | None) -> dict[str | float, float | None]:
    """What each distinct cell means, or NaN."""
    cells = table["weight"]
    numbers: dict[str | float, float | None] = {"": None}
    undecided: dict[str, dict[DecimalMark, float]] = {}
    first_with_unit: dict[str, str | float] = {}
    reason = setting("decimal", decimal)

    def refuse(cell: str | float, problem: str) -> Exception:
        return table.error(cells.index(cell), f"the weight {cell!r} {problem}")

    for cell in dict.fromkeys(cells):
        if cell == "":
            continue
        unit, readings = _readings(cell) if isinstance(cell, str) else ("", {})
        if not readings:
            numbers[cell] = math.nan if isinstance(cell, str) else float(cell)
        elif len(readings) == 2:
            undecided[str(cell)] = readings
        elif decimal in (None, *readings):
            [(mark, numbers[cell])] = readings.items()
            if decimal is None:
                decimal, reason = mark, repr(cell)
        else:
            raise refuse(cell, f"does not have the decimal {decimal} of {reason}. Write all in one way.")
        if unit and first_with_unit.setdefault(unit, cell) is cell and len(first_with_unit) > 1:
            raise refuse(cell, f"has another unit than {next(iter(first_with_unit.values()))!r}. Use one.")

    for cell, readings in undecided.items():
        low, high = sorted(readings.values(), key=abs)
        if low != high and decimal is None:
            fix = f"Give {setting('decimal', 'point')} or {setting('decimal', 'comma')}, or write"
            raise refuse(cell, f"may be {low:g} or {high:.0f}. {fix} it as {low:.4f} or {high:.0f}.")
        numbers[cell] = readings[decimal or "point"]
    return numbers


def _readings(text: str) -> tuple[str, dict[DecimalMark, float]]:
    """The unit of a weight, and its value with each decimal mark that fits.

    >>> _readings("1.234"), _readings("1 234,50 €")
    (('', {'point': 1.234, 'comma': 1234.0}), ('€', {'comma': 1234.5}))
    """
    if text.isascii() and text.isdigit():
        return "", dict.fromkeys(_SPELLINGS, float(text))
    if dash := _DASH.fullmatch(text):
        return dash[1] + dash[2], dict.fromkeys(_SPELLINGS, 0.0)
    sign = 1
    if negative := _NEGATIVE.fullmatch(text):
        sign, text = -1, "".join(filter(None, negative.groups()))
    before, digits, after = _WITH_UNIT.fullmatch(text).groups()  # type: ignore[union-attr]  # matches any text
    spellings = _SPELLINGS.items()
    return before + after, {
        mark: sign * float(digits.translate(plain))
        for mark, (pattern, plain) in spellings
        if pattern.fullmatch(digits)
    }
