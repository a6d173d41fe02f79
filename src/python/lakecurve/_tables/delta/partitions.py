"""Partition values, which the log holds as text, and each writer spells in its own way."""

import datetime
import functools
import math
import re
from decimal import Decimal

import numpy as np
import pyarrow as pa

from lakecurve._tables.casting import is_text
from lakecurve._tables.delta.values import parse_values
from lakecurve._tables.errors import UnsupportedTableError


def spell(scalar: pa.Scalar) -> str | None:
    """As Spark does."""
    match scalar.as_py():
        case None:
            return None
        case "" | "__HIVE_DEFAULT_PARTITION__" as value:
            raise ValueError(f"a Delta partition value cannot be {value!r}: it is read as null")
        case bytes():
            raise UnsupportedTableError("append does not support binary partition columns")
        case bool() as value:
            return str(value).lower()
        case float() as value:
            return _spell_float(
                np.float32(value) if scalar.type == pa.float32() else np.float64(value)
            )
        case Decimal() as value:
            return format(value, "f")
        case datetime.datetime() as value if value.tzinfo:
            return value.replace(tzinfo=None).isoformat("T", "microseconds") + "Z"
        case datetime.datetime() as value:
            return value.isoformat(" ", "microseconds").rstrip("0").removesuffix(".")
        case value:
            return str(value)


def _spell_float(value: np.float32 | np.float64) -> str:
    """As Java does."""
    if not math.isfinite(value):
        return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}[str(value)]
    if value == 0 or 1e-3 <= abs(float(value)) < 1e7:
        return np.format_float_positional(value, trim="0")
    digits, _, exponent = np.format_float_scientific(value, trim="0").partition("e")
    return f"{digits}E{int(exponent)}"


@functools.lru_cache(maxsize=1 << 16)
def identity(text: str | None, kind: pa.DataType) -> str | None:
    """Equal for the spellings that every reader takes for one value."""
    if text is None or is_text(kind) or pa.types.is_binary(kind):
        return text
    # Without an offset, an instant is read in each reader's own zone.
    if getattr(kind, "tz", None) and not re.search(r":.*(Z|[+-][\d:]+)$", text):
        kind = pa.timestamp(kind.unit)
    try:
        return spell(parse_values([text], kind)[0]) or text
    except OverflowError:  # Python's years are 1 to 9999.
        return text
