"""Iceberg schemas, in Arrow's terms."""

import uuid
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
from pyiceberg.io.pyarrow import schema_to_pyarrow
from pyiceberg.partitioning import PartitionSpec
from pyiceberg.schema import Schema, index_by_id
from pyiceberg.table.metadata import TableMetadata
from pyiceberg.table.name_mapping import MappedField
from pyiceberg.types import IcebergType, NestedField, StructType

from lakecurve._tables.model.columns import storage_type
from lakecurve._tables.model.errors import UnsupportedTableError


def arrow_schema(schema: Schema) -> pa.Schema:
    """With field ids, and with the 32-bit offsets that Parquet's reader gives."""
    return pa.schema(_narrow(column) for column in schema_to_pyarrow(schema))


def arrow_type(kind: IcebergType) -> pa.DataType:
    """Of a primitive type. A UUID is its 16 bytes."""
    return storage_type(_narrow(pa.field("", schema_to_pyarrow(kind))).type)


def _narrow(column: pa.Field) -> pa.Field:
    kind = column.type
    if pa.types.is_struct(kind):
        kind = pa.struct([_narrow(member) for member in kind])
    elif pa.types.is_map(kind):
        kind = pa.map_(_narrow(kind.key_field), _narrow(kind.item_field))
    elif pa.types.is_large_list(kind):
        kind = pa.list_(_narrow(kind.value_field))
    else:
        kind = {pa.large_string(): pa.string(), pa.large_binary(): pa.binary()}.get(kind, kind)
    return column.with_type(kind)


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
