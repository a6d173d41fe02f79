"""The curve functions on NumPy arrays."""

import numpy as np
import pytest

import lakecurve

CURVES = [
    (lakecurve.hilbert_encode, lakecurve.hilbert_decode),
    (lakecurve.zorder_encode, lakecurve.zorder_decode),
]


def test_known_keys():
    assert lakecurve.hilbert_encode([0, 0, 1, 1], [0, 1, 1, 0], bits=1).tolist() == [0, 1, 2, 3]
    assert lakecurve.zorder_encode(16, 16, bits=5) == 768
    assert lakecurve.zorder_encode(1, 0, bits=1) == 2
    assert lakecurve.zorder_encode(*[2**21 - 1] * 3, bits=21) == 2**63 - 1


@pytest.mark.parametrize(("encode", "decode"), CURVES)
@pytest.mark.parametrize(("columns", "bits"), [(1, 64), (2, 32), (3, 21), (3, 40), (16, 64)])
def test_decoding_inverts_encoding(encode, decode, columns, bits):
    points = np.random.default_rng(1).integers(0, 2**bits, (columns, 7, 100), dtype=np.uint64)
    keys = encode(*points, bits=bits)
    wide = (columns * bits + 7) // 8
    assert keys.shape == ((7, 100) if columns * bits <= 64 else (7, 100, wide))
    assert np.array_equal(decode(keys, columns=columns, bits=bits), points)


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", ">i4", "i8", ">u8"])
def test_any_integer_type_and_stride_gives_the_same_keys(dtype):
    points = np.arange(120).reshape(60, 2)
    expected = lakecurve.hilbert_encode(points[:, 0].copy(), points[:, 1].copy(), bits=7)
    typed = points.astype(dtype)
    typed.flags.writeable = False
    assert np.array_equal(lakecurve.hilbert_encode(*typed.T, bits=7), expected)


def test_coordinates_broadcast_and_may_be_empty():
    grid = lakecurve.hilbert_encode(*np.ogrid[:8, :8], bits=3)
    assert sorted(grid.ravel()) == list(range(64))
    assert lakecurve.hilbert_encode([], [], bits=3).shape == (0,)
    assert lakecurve.hilbert_decode([], columns=2, bits=3)[0].shape == (0,)


@pytest.mark.parametrize(
    ("coordinates", "bits", "error", "message"),
    [
        (([2**32], [0]), 32, ValueError, "4294967296"),
        (([-1], [0]), 8, ValueError, "negative"),
        (([0.5], [0]), 8, TypeError, "integers"),
        (([1, 2], [1, 2, 3]), 8, ValueError, "shape"),
        ((), 8, ValueError, "1 to 16"),
        (([0],), 65, ValueError, "1 to 64"),
    ],
)
def test_bad_coordinates_are_refused(coordinates, bits, error, message):
    with pytest.raises(error, match=message):
        lakecurve.hilbert_encode(*coordinates, bits=bits)


def test_bad_keys_are_refused():
    with pytest.raises(ValueError, match="key"):
        lakecurve.hilbert_decode([64], columns=2, bits=3)
    with pytest.raises(ValueError, match="15 bytes"):
        lakecurve.hilbert_decode(np.zeros((2, 14), np.uint8), columns=3, bits=40)


def test_python_integers_may_fill_all_64_bits():
    keys = [0, 2**64 - 1]
    decoded = lakecurve.hilbert_decode(keys, columns=2, bits=32)
    assert lakecurve.hilbert_encode(*decoded, bits=32).tolist() == keys
