"""Deletion vectors: which rows of a data file are no longer in the table."""

import base64
import uuid
from dataclasses import dataclass

from lakecurve._tables.delta.actions import Json
from lakecurve._tables.delta.storage import DeltaStore
from lakecurve._tables.model import bitmaps
from lakecurve._tables.model.files import Positions
from lakecurve._tables.model.store import Store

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
        facts, size = self.descriptor, self.descriptor["sizeInBytes"]
        try:
            if self.location is None:
                data = _decode_z85(facts["pathOrInlineDv"])[:size]
            else:
                data = bitmaps.read_frame(store, self.location, facts.get("offset") or 0, size)
            return bitmaps.parse_bitmap(data, facts["cardinality"])
        except ValueError as error:
            name = self.location or "in the log"
            raise ValueError(f"the deletion vector {name} is damaged: {error}") from None
