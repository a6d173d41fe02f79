"""Deletion vectors: which rows of a data file are no longer in the table."""

import base64
import struct
import uuid
import zlib
from dataclasses import dataclass

import numpy as np
from pyroaring import BitMap64

from lakecurve._tables.delta.actions import Json
from lakecurve._tables.delta.storage import DeltaStore
from lakecurve._tables.model.files import Positions
from lakecurve._tables.model.store import Store

_MAGIC = struct.pack("<I", 1681511377)
# Z85 is the standard library's base 85 with another alphabet.
_FROM_Z85 = bytes.maketrans(
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#",
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~",
)


def _decode_z85(text: str) -> bytes:
    return base64.b85decode(text.encode().translate(_FROM_Z85))


def vector_location(store: DeltaStore, descriptor: Json) -> str | None:
    """None for a vector that lies in the log itself."""
    text: str = descriptor["pathOrInlineDv"]
    match descriptor["storageType"]:
        case "i":
            return None
        case "p":
            return store.locate(text)
        case "u":
            prefix, name = text[:-20], uuid.UUID(bytes=_decode_z85(text[-20:]))
            return f"{prefix}{'/' if prefix else ''}deletion_vector_{name}.bin"
        case other:
            raise ValueError(f"a deletion vector has the unknown storage type {other!r}")


@dataclass(frozen=True)
class DeletionVector:
    descriptor: Json
    location: str | None

    def positions(self, store: Store) -> Positions:
        """Raises ValueError if the vector is damaged, since rows would come back or be lost."""
        try:
            data = self._read(store)
            if not data.startswith(_MAGIC):
                raise ValueError("its format is unknown")
            bitmap = BitMap64.deserialize(data[len(_MAGIC) :])
            if len(bitmap) != self.descriptor["cardinality"]:
                raise ValueError("it does not hold as many rows as the log says")
        except (ValueError, IndexError) as error:  # The second is pyroaring's, for no bytes.
            name = self.location or "in the log"
            raise ValueError(f"the deletion vector {name} is damaged: {error}") from None
        return np.frombuffer(bitmap.to_array(), np.int64)

    def _read(self, store: Store) -> bytes:
        size: int = self.descriptor["sizeInBytes"]
        if self.location is None:
            return _decode_z85(self.descriptor["pathOrInlineDv"])[:size]
        offset = self.descriptor.get("offset") or 0
        is_sane = offset >= 0 and 0 <= size < 2**31
        record = bytes(store.read_range(self.location, offset, size + 8)) if is_sane else b""
        if len(record) != size + 8:
            raise ValueError("it does not fit in its file")
        data = record[4:-4]
        if record[:4] + record[-4:] != struct.pack(">II", size, zlib.crc32(data)):
            raise ValueError("its size or checksum is wrong")
        return data
