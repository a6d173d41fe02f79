"""Iceberg schemas and partition specs, in Arrow's terms."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyiceberg.expressions import BooleanExpression, parser, visitors
from pyiceberg.io.pyarrow import schema_to_pyarrow
from pyiceberg.partitioning import PartitionField, PartitionSpec
from pyiceberg.schema import Schema, index_by_id
from pyiceberg.table.metadata import TableMetadata
from pyiceberg.table.name_mapping import MappedField
from pyiceberg.transforms import IdentityTransform, TimeTransform, UnknownTransform, VoidTransform
from pyiceberg.typedef import Record
from pyiceberg.types import IcebergType, NestedField, StructType

from lakecurve import _native
from lakecurve._tables.casting import storage_type
from lakecurve._tables.errors import UnsupportedTableError
from lakecurve._tables.table import group_rows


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


def mapped_names(metadata: TableMetadata) -> dict[int | None, list[str]]:
    """By field id, the names that columns have in files without ids."""

    def walk(fields: Iterable[MappedField]) -> Iterator[MappedField]:
        for field in fields:
            yield field
            yield from walk(field.fields)

    return {field.field_id: field.names for field in walk(metadata.name_mapping() or ())}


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


def check_transforms(spec: PartitionSpec) -> None:
    for field in spec.fields:
        if isinstance(field.transform, UnknownTransform):
            raise UnsupportedTableError(f"the partition transform {field.transform!r} is unknown")


def identity_columns(metadata: TableMetadata) -> list[str]:
    """The top-level columns by whose plain values new files are partitioned."""
    fields = metadata.spec().fields
    ids = {field.source_id for field in fields if isinstance(field.transform, IdentityTransform)}
    return [column.name for column in metadata.schema().fields if column.field_id in ids]


def identity_values(spec: PartitionSpec, values: Record) -> dict[int | None, object]:
    """By field id, the columns whose one value a partition gives."""
    return {
        field.source_id: plain(values[i])
        for i, field in enumerate(spec.fields)
        if isinstance(field.transform, IdentityTransform)
    }


def split(
    metadata: TableMetadata, rows: pa.Table, paths: dict[int | None, tuple[str, ...]]
) -> Iterator[tuple[Record, pa.Table]]:
    """Sorts rows into the partitions of the present spec. `paths` finds columns by field id."""
    keys = []
    for field in metadata.spec().fields:
        if isinstance(field.transform, VoidTransform):
            keys.append(pa.chunked_array([pa.nulls(rows.num_rows, pa.int32())]))
            continue
        top, *inner = paths[field.source_id]
        column = rows[top]
        for name in inner:
            column = pc.struct_field(column, column.type.get_field_index(name))
        if isinstance(field.transform, TimeTransform):
            keys.append(_periods(column, str(field.transform)))
            continue
        transform = field.transform.pyarrow_transform(metadata.schema().find_type(field.source_id))
        keys.append(transform(column.cast(storage_type(column.type))))
    for scalars, part in group_rows(keys, rows):
        yield Record(*(stored_values(pa.repeat(scalar, 1))[0] for scalar in scalars)), part


def _periods(times: pa.ChunkedArray, period: str) -> pa.ChunkedArray:
    """Whole periods since 1970, rounded down. pyiceberg's own are wrong for some earlier times."""
    unit = {"year": "Y", "month": "M", "day": "D", "hour": "h"}[period]
    counts = times.to_numpy().astype(f"datetime64[{unit}]").astype(np.int64)
    return pa.chunked_array([pa.array(counts, mask=times.is_null().to_numpy()).cast(pa.int32())])


def match_partitions(
    metadata: TableMetadata, where: str, sql: _native.Sql, partitions: Sequence[tuple[int, Record]]
) -> list[bool]:
    """Evaluates a filter on partition fields, or else on the columns that they derive from."""
    columns = _partition_columns(metadata, partitions)
    if not columns:
        raise ValueError("where picks partitions, and the table is not partitioned")
    try:
        return _native.filter_partitions(where, sql, pa.record_batch(columns))
    except ValueError:
        if (expression := _filter_on_sources(metadata, where)) is None:
            raise
    evaluators = {}
    for spec_id in {spec_id for spec_id, _ in partitions}:
        spec = metadata.specs()[spec_id]
        projected = visitors.inclusive_projection(metadata.schema(), spec)(expression)
        fields = spec.partition_type(schema_for(metadata, spec)).fields
        evaluators[spec_id] = visitors.expression_evaluator(Schema(*fields), projected, True)
    return [evaluators[spec_id](values) for spec_id, values in partitions]


def _partition_columns(
    metadata: TableMetadata, partitions: Sequence[tuple[int, Record]]
) -> dict[str, pa.Array]:
    """A column for each partition field, null in the partitions of specs that lack it."""
    specs = metadata.specs()
    types: dict[str, IcebergType] = {}
    positions = {}
    for spec_id in sorted({metadata.default_spec_id, *(spec_id for spec_id, _ in partitions)}):
        spec = specs[spec_id]
        typed = spec.partition_type(schema_for(metadata, spec)).fields
        for position, field in enumerate(spec.fields):
            name = _present_name(metadata, field)
            kind = typed[position].field_type
            if (
                not isinstance(field.transform, VoidTransform)
                and types.setdefault(name, kind) == kind
            ):
                positions[spec_id, name] = position
    return {
        name: pa.array(
            [
                plain(values[positions[spec_id, name]]) if (spec_id, name) in positions else None
                for spec_id, values in partitions
            ],
            arrow_type(kind),
        )
        for name, kind in types.items()
    }


def _present_name(metadata: TableMetadata, field: PartitionField) -> str:
    if isinstance(field.transform, IdentityTransform):
        return metadata.schema().find_column_name(field.source_id) or field.name
    return field.name


def _filter_on_sources(metadata: TableMetadata, where: str) -> BooleanExpression | None:
    """None unless pyiceberg can read `where`, and it names only partitions' source columns."""
    try:
        expression = parser.parse(where)
        ids = visitors.extract_field_ids(visitors.bind(metadata.schema(), expression, True))
    except Exception:  # The parser's errors are those of a library beneath it.
        return None
    sources = {field.source_id for spec in metadata.partition_specs for field in spec.fields}
    return expression if ids <= sources else None
