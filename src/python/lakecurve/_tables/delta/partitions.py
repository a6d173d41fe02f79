"""Partition values, which the log holds as text, and each writer spells in its own way."""

import datetime
import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakecurve._tables.delta.actions import TEXT
from lakecurve._tables.delta.values import parse_texts
from lakecurve._tables.model.columns import is_text
from lakecurve._tables.model.errors import UnsupportedTableError
from lakecurve._tables.model.files import Partition


def identify(columns: Sequence[pa.Field], texts: Sequence[pa.Array], count: int) -> pa.Array:
    """For each of `count` rows of values, a text that is equal just for those of one partition."""
    parts = [pa.repeat(pa.scalar("", TEXT), count)]
    for column, spelt in zip(columns, texts, strict=True):
        encoded = spelt.fill_null("").dictionary_encode()
        found = _identities(encoded.dictionary, column.type)
        lengths = pc.binary_length(found).cast(TEXT)  # A value may hold any separator.
        parts.append(_join(lengths, ":", found).take(encoded.indices))
    return _join(*parts)


def describe(columns: Sequence[pa.Field], texts: Sequence[pa.Array], count: int) -> list[Partition]:
    """The partition of each of those rows. An empty text stands for null."""
    natives: list[dict[str, str | None]] = [{} for _ in range(count)]
    for column, spelt in zip(columns, texts, strict=True):
        name = column.name
        for native, text in zip(natives, spelt.to_pylist(), strict=True):
            native[name] = text or None
    return list(map(Partition, identify(columns, texts, count).to_pylist(), natives))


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


def _identities(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    """Equal for the spellings that every reader takes for one value."""
    if is_text(kind) or pa.types.is_binary(kind):
        return texts
    if not getattr(kind, "tz", None):
        return _respell(texts, kind)
    # Without an offset, an instant is read in each reader's own zone.
    has_offset = pc.match_substring_regex(texts, r":.*(Z|[+-][\d:]+)$")
    instants = _respell(pc.if_else(has_offset, texts, None), kind)
    local_times = _respell(pc.if_else(has_offset, None, texts), pa.timestamp(kind.unit))
    return pc.coalesce(_join(instants, "Z"), local_times)


def _respell(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    parsed = parse_texts(pc.if_else(pc.equal(texts, ""), None, texts), kind)
    if pa.types.is_temporal(kind):
        parsed = parsed.view(pa.int32() if kind.bit_width == 32 else pa.int64())
    return pc.coalesce(parsed.cast(TEXT), _join("?", texts))


def _join(*parts: pa.Array | str) -> pa.Array:
    typed = (pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*typed)
