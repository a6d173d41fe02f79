"""Partition values, which the log holds as text, and each writer spells in its own way."""

import datetime
import math
import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from lakecurve._tables.delta.values import parse_values
from lakecurve._tables.model.columns import is_text
from lakecurve._tables.model.errors import UnsupportedTableError
from lakecurve._tables.model.files import Partition

# Integers and dates that are spelt as `spell` would.
_PLAIN = re.compile(r"0|-?[1-9][0-9]*|[0-9]{4}-[0-9]{2}-[0-9]{2}")


def partition(columns: Sequence[pa.Field], texts: Sequence[str | None]) -> Partition:
    pairs = [(column, text or None) for column, text in zip(columns, texts, strict=True)]
    return Partition(
        tuple(_identity(text, column.type) for column, text in pairs),
        {column.name: text for column, text in pairs},
    )


def group(
    columns: Sequence[pa.Field], texts: Sequence[pa.Array], file_count: int
) -> tuple[npt.NDArray[np.int64], list[Partition]]:
    """Numbers each file's partition, and gives the partitions, as their first files spell them."""
    numbers = np.zeros(file_count, np.int64)
    firsts = np.arange(min(file_count, 1))
    identities = []
    for column, spelt in zip(columns, texts, strict=True):
        encoded = spelt.fill_null("").dictionary_encode()
        kind, seen = column.type, dict[str | None, int]()
        distinct = (_identity(text or None, kind) for text in encoded.dictionary.to_pylist())
        codes = np.array([seen.setdefault(each, len(seen)) for each in distinct], np.int64)
        codes = codes[encoded.indices.to_numpy()]
        identities.append(np.array(list(seen), object)[codes])
        combined = numbers * len(seen) + codes
        _, firsts, numbers = np.unique(combined, return_index=True, return_inverse=True)
    if not columns:
        return numbers, [Partition((), {})] * len(firsts)
    names = [column.name for column in columns]
    ids = zip(*(each[firsts].tolist() for each in identities), strict=True)
    spellings = zip(*([t or None for t in c.take(firsts).to_pylist()] for c in texts), strict=True)
    natives = (dict(zip(names, each, strict=True)) for each in spellings)
    return numbers, list(map(Partition, ids, natives))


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


def _identity(text: str | None, kind: pa.DataType) -> str | None:
    """Equal for the spellings that every reader takes for one value."""
    if text is None or is_text(kind) or pa.types.is_binary(kind):
        return text
    if (pa.types.is_integer(kind) or pa.types.is_date(kind)) and _PLAIN.fullmatch(text):
        return text
    # Without an offset, an instant is read in each reader's own zone.
    if getattr(kind, "tz", None) and not re.search(r":.*(Z|[+-][\d:]+)$", text):
        kind = pa.timestamp(kind.unit)
    try:
        return spell(parse_values([text], kind)[0]) or text
    except OverflowError:  # Python's years are 1 to 9999.
        return text
