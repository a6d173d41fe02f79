"""Finding columns in Arrow schemas."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa

from lakecurve import _native

FIELD_ID = b"PARQUET:field_id"


@dataclass(frozen=True)
class Leaf:
    """A column that is not a struct, and lies in nothing but structs."""

    path: tuple[str, ...]
    field: pa.Field


def leaves(schema: pa.Schema) -> dict[str, Leaf]:
    """In schema order, under the names by which keys know them."""

    def walk(fields: Iterable[pa.Field], parent: tuple[str, ...]) -> Iterator[Leaf]:
        for child in fields:
            if pa.types.is_struct(child.type):
                yield from walk(child.type, (*parent, child.name))
            else:
                yield Leaf((*parent, child.name), child)

    return {_native.join_column_name(leaf.path): leaf for leaf in walk(schema, ())}


def field_id(column: pa.Field) -> int | None:
    text = (column.metadata or {}).get(FIELD_ID)
    return None if text is None or int(text) < 0 else int(text)


def is_text(kind: pa.DataType) -> bool:
    types = pa.types
    return bool(types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind))


def storage_type(kind: pa.DataType) -> pa.DataType:
    return kind.storage_type if isinstance(kind, pa.BaseExtensionType) else kind
