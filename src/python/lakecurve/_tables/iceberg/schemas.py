"""Iceberg schemas, in Arrow's terms."""

import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import pyarrow as pa
from pyiceberg import conversions
from pyiceberg.io.pyarrow import schema_to_pyarrow
from pyiceberg.partitioning import PartitionSpec
from pyiceberg.schema import Schema, index_by_id
from pyiceberg.table.metadata import TableMetadata
from pyiceberg.table.name_mapping import MappedField
from pyiceberg.types import IcebergType, NestedField, StructType

from lakecurve._tables.model.columns import (
    FIELD_ID,
    SPECIAL_TYPE,
    VARIANT,
    field_id,
    storage_type,
)
from lakecurve._tables.model.errors import UnsupportedTableError

Json: TypeAlias = dict[str, Any]

LINEAGE = [
    pa.field(name, pa.int64(), metadata={FIELD_ID: str(number)})
    for name, number in [("_row_id", 2147483540), ("_last_updated_sequence_number", 2147483539)]
]

# Java writes geography(OGC:CRS84, spherical), and pyiceberg puts quotes around each.
_SPECIAL = re.compile(r"(variant|geometry|geography)\s*(?:\((.*)\))?", re.DOTALL)
# The keys of a type, beside those of its field id.
_TYPE_KEYS = {"type": "id", "element": "element-id", "key": "key-id", "value": "value-id"}


def simplified(tree: Any) -> Any:
    """Schemas as pyiceberg can take them: with no defaults, and binary for the special types."""
    if isinstance(tree, list):
        return list(map(simplified, tree))
    if not isinstance(tree, dict):
        return tree
    return {
        key: "binary" if key in _TYPE_KEYS and _SPECIAL.fullmatch(str(value)) else simplified(value)
        for key, value in tree.items()
        if key not in ("initial-default", "write-default")
    }


def plain_schema(schema: Json) -> Schema:
    return Schema.model_validate(simplified(schema))


def _nodes(tree: Any) -> Iterator[Json]:
    """The fields, structs, lists and maps in a schema."""
    if isinstance(tree, dict):
        yield tree
        for child in *tree.get("fields", ()), *map(tree.get, _TYPE_KEYS):
            yield from _nodes(child)


def arrow_schema(schema: Json) -> pa.Schema:
    """With field ids, special types, and the 32-bit offsets that Parquet's reader gives."""
    special = {
        node[id_key]: match
        for node in _nodes(schema)
        for key, id_key in _TYPE_KEYS.items()
        if isinstance(kind := node.get(key), str) and (match := _SPECIAL.fullmatch(kind))
    }
    return pa.schema(_narrow(column, special) for column in schema_to_pyarrow(plain_schema(schema)))


def defaults(schema: Json, kind: str) -> dict[int, pa.Array]:
    """By field id, the one value of each column that has an "initial" or a "write" default."""
    found = {}
    for column in _nodes(schema):
        if (value := column.get(f"{kind}-default")) is None:
            continue
        if not isinstance(column["type"], str):
            raise UnsupportedTableError(
                f"the default of column {column['name']!r} is not supported: it is no plain value"
            )
        declared: Any = NestedField.model_validate(simplified(column)).field_type
        stored = arrow_type(declared)
        # Python's times are too coarse, and JSON spells some floats as text.
        if getattr(stored, "unit", "") == "ns" or (
            pa.types.is_floating(stored) and isinstance(value, str)
        ):
            found[column["id"]] = pa.array([value]).cast(stored)
        else:
            found[column["id"]] = pa.array([plain(conversions.from_json(declared, value))], stored)
    return found


def arrow_type(kind: IcebergType) -> pa.DataType:
    """Of a primitive type. A UUID is its 16 bytes."""
    return storage_type(_narrow(pa.field("", schema_to_pyarrow(kind)), {}).type)


def _narrow(column: pa.Field, special: Mapping[int | None, re.Match[str]]) -> pa.Field:
    kind = column.type
    if match := special.get(field_id(column)):
        return _as_special(column, match[1], match[2] or "")
    if pa.types.is_struct(kind):
        kind = pa.struct([_narrow(member, special) for member in kind])
    elif pa.types.is_map(kind):
        kind = pa.map_(_narrow(kind.key_field, special), _narrow(kind.item_field, special))
    elif pa.types.is_large_list(kind):
        kind = pa.list_(_narrow(kind.value_field, special))
    else:
        kind = {pa.large_string(): pa.string(), pa.large_binary(): pa.binary()}.get(kind, kind)
    return column.with_type(kind)


def _as_special(column: pa.Field, name: str, arguments: str) -> pa.Field:
    crs, _, edges = arguments.partition(",") if name == "geography" else (arguments, "", "")
    facts = {
        SPECIAL_TYPE: name,
        "lakecurve:crs": crs.strip(" '\""),
        "lakecurve:edges": edges.strip(" '\"").lower(),
    }
    kind = VARIANT if name == "variant" else pa.binary()
    return column.with_type(kind).with_metadata({**column.metadata, **facts})


def plain(value: object) -> object:
    """One of pyiceberg's values, as pyarrow takes it for a storage type."""
    return value.bytes if isinstance(value, uuid.UUID) else value


def stored_values(array: pa.Array) -> list[Any]:
    """Values as Iceberg's metadata holds them: dates and times as counts."""
    if pa.types.is_temporal(array.type):
        array = array.view(pa.int32() if array.type.bit_width == 32 else pa.int64())
    return list(array.cast(storage_type(array.type)).to_pylist())


def mapped_names(metadata: TableMetadata) -> dict[int, list[str]]:
    """By field id, the names that columns have in files without ids."""

    def walk(fields: Iterable[MappedField]) -> Iterator[MappedField]:
        for field in fields:
            yield field
            yield from walk(field.fields)

    mapped = walk(metadata.name_mapping() or ())
    return {field.field_id: field.names for field in mapped if field.field_id is not None}


def schema_for(metadata: TableMetadata, spec: PartitionSpec) -> Schema:
    """The newest schema that has the spec's source columns, which may since have been dropped."""
    older = sorted(metadata.schemas, key=lambda schema: -schema.schema_id)
    for schema in metadata.schema(), *older:
        if all(schema.find_column_name(field.source_id) for field in spec.fields):
            return schema
    raise UnsupportedTableError(f"no schema has the columns of partition spec {spec.spec_id}")


def manifest_schema(metadata: TableMetadata, spec: PartitionSpec) -> Schema:
    """pyiceberg requires a partition value if its column is required, and Java never does.

    It is null for a void transform, or in a null struct.
    """
    schema = schema_for(metadata, spec)

    def relaxed(column: NestedField) -> NestedField:
        kind = column.field_type
        if isinstance(kind, StructType):
            kind = StructType(*map(relaxed, kind.fields))
        return column.model_copy(update={"field_type": kind, "required": False})

    sources = {field.source_id for field in spec.fields}
    fields = (
        relaxed(column) if sources & index_by_id(Schema(column)).keys() else column
        for column in schema.fields
    )
    return Schema(*fields, schema_id=schema.schema_id)
