"""Casts that change no value. Arrow's "safe" ones turn 1e300 into infinity and 7 into true."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from lakecurve._tables.model.columns import is_text, storage_type


def decode(array: pa.Array) -> pa.Array:
    """The values of a dictionary array, or any other as it is."""
    if not pa.types.is_dictionary(array.type):
        return array
    takeable = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    values = array.dictionary
    return values.cast(takeable.get(values.type, values.type)).take(array.indices)


def check_same_meaning(given: pa.DataType, wanted: pa.DataType) -> None:
    """Raises ArrowTypeError where a cast would have to assume a unit or a time zone."""
    given, wanted = storage_type(given), storage_type(wanted)
    if is_text(given) or is_text(wanted):
        return
    if pa.types.is_temporal(given) != pa.types.is_temporal(wanted):
        raise pa.ArrowTypeError(f"found {given}")
    if bool(getattr(given, "tz", None)) != bool(getattr(wanted, "tz", None)):
        raise pa.ArrowTypeError(f"found {given}, and only one of the two has a time zone")


def cast_exactly(array: pa.Array, kind: pa.DataType) -> pa.Array:
    """Raises one of Arrow's errors unless every value can be had back from the result."""
    types = pa.types
    if array.type == kind:
        return array
    if isinstance(array, pa.ExtensionArray):
        return cast_exactly(array.storage, kind)
    has_digits = not types.is_primitive(array.type) and not types.is_null(array.type)
    if has_digits and types.is_floating(kind):
        return _parse_floats(array.cast(pa.large_string()), kind)
    result = array.cast(kind)
    if has_digits and types.is_integer(kind):  # Arrow lets hexadecimal digits wrap around.
        is_hex = pc.match_substring(array.cast(pa.large_string()), "x", ignore_case=True)
        same = pc.invert(pc.and_(is_hex, pc.less(result, pa.scalar(0, kind))))
    elif has_digits or not _may_lose(array.type, kind):
        return result
    elif types.is_floating(array.type):
        # Arrow rounds a decimal's digits to a float exactly only from text.
        back = result.cast(pa.string()) if types.is_decimal(kind) else result
        given = array.cast(pa.float64())
        back = back.cast(array.type, safe=False).cast(pa.float64())
        same = pc.or_(pc.equal(given, back), pc.and_(pc.is_nan(given), pc.is_nan(back)))
    else:
        same = pc.equal(array, result.cast(array.type, safe=False))
    if (row := pc.index(same, False).as_py()) >= 0:
        raise pa.ArrowInvalid(f"the {array.type} {array[row]} would become {result[row]}")
    return result


def _may_lose(given: pa.DataType, wanted: pa.DataType) -> bool:
    """Arrow itself checks integers and units of time, and text holds anything."""
    types = pa.types
    if types.is_integer(given) and (types.is_integer(wanted) or types.is_decimal(wanted)):
        return False
    return not (is_text(wanted) or (types.is_timestamp(given) and types.is_timestamp(wanted)))


def _parse_floats(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    """A float stands for a text if it has that text's digits, to as many places as that has."""
    floats = texts.cast(kind)
    respelt = pc.not_equal(texts, floats.cast(texts.type))
    pairs = zip(texts.filter(respelt).to_pylist(), floats.filter(respelt).to_pylist(), strict=True)
    for text, number in pairs:
        given = Decimal(text)
        places = len("".join(map(str, given.as_tuple().digits)).rstrip("0")) or 1
        if given.is_finite() and Decimal(f"{number:.{places - 1}e}") != given:
            raise pa.ArrowInvalid(f"{text} would become {number}")
    return floats
