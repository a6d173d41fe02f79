"""Hilbert and Z-order keys of integer coordinates, on NumPy arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lakecurve import _native

#: One uint64 a point; or for keys of over 64 bits, a last axis of big-endian bytes.
Keys: TypeAlias = NDArray[np.uint64] | NDArray[np.uint8]

_MAX_COLUMNS = 16
_MAX_BITS = 64


def hilbert_encode(*coordinates: ArrayLike, bits: int) -> Keys:
    """The Hilbert key of each point. `coordinates` are 1 to 16 arrays, which broadcast together.

    Raises ValueError unless every coordinate is an integer in [0, 2**bits).

    >>> hilbert_encode([0, 0, 1, 1], [0, 1, 1, 0], bits=1)
    array([0, 1, 2, 3], dtype=uint64)
    """
    return _encode(_native.Curve.HILBERT, coordinates, bits)


def zorder_encode(*coordinates: ArrayLike, bits: int) -> Keys:
    """As `hilbert_encode`, for Z-order. The first coordinate gives the highest bit."""
    return _encode(_native.Curve.ZORDER, coordinates, bits)


def hilbert_decode(keys: ArrayLike, *, columns: int, bits: int) -> tuple[NDArray[np.uint64], ...]:
    """The inverse of `hilbert_encode`: one array for each of the `columns` coordinates."""
    return _decode(_native.Curve.HILBERT, keys, columns, bits)


def zorder_decode(keys: ArrayLike, *, columns: int, bits: int) -> tuple[NDArray[np.uint64], ...]:
    """The inverse of `zorder_encode`: one array for each of the `columns` coordinates."""
    return _decode(_native.Curve.ZORDER, keys, columns, bits)


def empty_keys(count: int, key_bits: int) -> Keys:
    if key_bits <= 64:
        return np.empty(count, np.uint64)
    return np.empty((count, (key_bits + 7) // 8), np.uint8)


def _encode(curve: _native.Curve, coordinates: tuple[ArrayLike, ...], bits: int) -> Keys:
    _check_shape(len(coordinates), bits)
    arrays = np.broadcast_arrays(*(_unsigned(values, "coordinates") for values in coordinates))
    narrow = all(array.itemsize <= 4 for array in arrays)
    columns = [
        np.ravel(array.astype(np.uint32 if narrow else np.uint64, copy=False)) for array in arrays
    ]
    keys = empty_keys(arrays[0].size, len(columns) * bits)
    _native.encode(curve, columns, bits, keys)
    return keys.reshape(arrays[0].shape + keys.shape[1:])


def _decode(
    curve: _native.Curve, keys: ArrayLike, columns: int, bits: int
) -> tuple[NDArray[np.uint64], ...]:
    _check_shape(columns, bits)
    array = _unsigned(keys, "keys")
    flat: Keys
    if columns * bits <= 64:
        shape, flat = array.shape, np.ravel(array.astype(np.uint64, copy=False))
    elif array.dtype == np.uint8 and array.ndim > 0:
        shape, flat = array.shape[:-1], np.ravel(array).reshape(-1, array.shape[-1])
    else:
        raise TypeError(f"keys of {columns * bits} bits must be rows of uint8, not {array.dtype}")
    points = [np.empty(len(flat), np.uint64) for _ in range(columns)]
    _native.decode(curve, flat, bits, points)
    return tuple(point.reshape(shape) for point in points)


def _check_shape(columns: int, bits: int) -> None:
    """Comes before the library's own check, because the output is allocated first."""
    if not 1 <= columns <= _MAX_COLUMNS:
        raise ValueError(f"a point has 1 to {_MAX_COLUMNS} coordinates, not {columns}")
    if not 1 <= bits <= _MAX_BITS:
        raise ValueError(f"bits must be from 1 to {_MAX_BITS}, not {bits}")


def _unsigned(values: ArrayLike, what: str) -> NDArray[Any]:
    """`values` as unsigned integers, without a copy if they are an array of integers."""
    array = np.asarray(values)
    if array.dtype.kind in "fO" and not hasattr(values, "dtype"):
        # NumPy makes floats of Python's integers if some need all 64 bits and others do not.
        exact = np.asarray(values, dtype=object)
        if all(isinstance(value, int | np.integer) for value in exact.flat):
            if not all(0 <= value < 2**64 for value in exact.flat):
                raise ValueError(f"{what} must be from 0 to 2**64 - 1")
            array = exact.astype(np.uint64)
    if array.size == 0 and array.dtype.kind != "u":
        return array.astype(np.uint64)
    if array.dtype.kind not in "biu":
        raise TypeError(f"{what} must be integers, not {array.dtype}")
    if array.dtype.kind == "i" and (least := array.min()) < 0:
        raise ValueError(f"{what} must not be negative, but one is {least}")
    return array.view(array.dtype.str.replace("i", "u"))
