"""How long a table's removed files must stay."""

import re
from collections.abc import Mapping
from fractions import Fraction

_PROPERTY = "delta.deletedFileRetentionDuration"

# In seconds. Delta takes no months or years, whose lengths vary, unless they add up to none.
_UNITS: dict[str, int | Fraction] = {
    "week": 604_800,
    "day": 86_400,
    "hour": 3_600,
    "minute": 60,
    "second": 1,
    "millisecond": Fraction(1, 1_000),
    "microsecond": Fraction(1, 1_000_000),
}
_MONTHS = {"year": 12, "month": 1}
_TERM = (
    rf"([+-]?)\s*([0-9]{{1,19}}(?:\.[0-9]*)?|\.[0-9]+)\s+({'|'.join(_UNITS | _MONTHS)})s?(?:\s+|$)"
)


def retention_seconds(properties: Mapping[str, str]) -> Fraction:
    """Reads the interval as Spark does. Raises ValueError on one that Spark would not take."""
    text = properties.get(_PROPERTY, "1 week")
    terms = re.sub(r"^interval\s+", "", str(text).strip().lower())
    if re.fullmatch(f"(?:{_TERM})+", terms):
        counts = [(Fraction(sign + count), unit) for sign, count, unit in re.findall(_TERM, terms)]
        seconds = Fraction(sum(count * _UNITS.get(unit, 0) for count, unit in counts))
        is_whole = all(count.denominator == 1 or unit == "second" for count, unit in counts)
        if is_whole and seconds >= 0 and not sum(n * _MONTHS.get(unit, 0) for n, unit in counts):
            return seconds
    raise ValueError(
        f"table property {_PROPERTY} is {text!r}, so there is no telling which files may go; "
        "give it in weeks, days or smaller units, such as 'interval 30 days'"
    )
