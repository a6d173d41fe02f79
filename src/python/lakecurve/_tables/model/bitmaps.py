"""Deletion vectors, whose bytes both formats lay out alike.

size (4 bytes, big-endian) | magic number (4) | 64-bit Roaring bitmap | CRC-32 (4, big-endian)
"""

import struct
import zlib

import numpy as np
from pyroaring import BitMap64

from lakecurve._tables.model.files import Positions
from lakecurve._tables.model.store import Store

FRAME_BYTES = 8

_MAGIC = struct.pack("<I", 1681511377)


def read_frame(store: Store, location: str, offset: int, size: int) -> bytes:
    """The `size` bytes between a size and a checksum. Raises ValueError if those are wrong."""
    is_sane = offset >= 0 and 0 <= size < 2**31
    record = bytes(store.read_range(location, offset, size + FRAME_BYTES)) if is_sane else b""
    if not is_sane or len(record) != size + FRAME_BYTES:
        raise ValueError("it does not fit in its file")
    data = record[4:-4]
    if record[:4] + record[-4:] != struct.pack(">II", size, zlib.crc32(data)):
        raise ValueError("its size or checksum is wrong")
    return data


def parse_bitmap(data: bytes, count: int) -> Positions:
    """Raises ValueError if it is damaged, since rows would come back or be lost."""
    if not data.startswith(_MAGIC):
        raise ValueError("its format is unknown")
    try:
        bitmap = BitMap64.deserialize(data[len(_MAGIC) :])
    except IndexError:
        raise ValueError("it is empty") from None
    if len(bitmap) != count:
        raise ValueError("it does not hold as many rows as the table says")
    return np.frombuffer(bitmap.to_array(), np.int64)
