"""Partition specs: sorting rows into partitions, and picking partitions by a filter."""

import contextlib
import decimal
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyiceberg.partitioning import PartitionField, PartitionSpec
from pyiceberg.schema import index_by_id
from pyiceberg.table.metadata import TableMetadata
from pyiceberg.transforms import (
    BucketTransform,
    IdentityTransform,
    TimeTransform,
    Transform,
    TruncateTransform,
    UnknownTransform,
    VoidTransform,
)
from pyiceberg.typedef import Record
from pyiceberg.types import IcebergType, TimestampNanoType, TimestampType, TimestamptzNanoType

from lakecurve import _native
from lakecurve._tables.iceberg.schemas import arrow_type, plain, schema_for, stored_values
from lakecurve._tables.model.columns import storage_type
from lakecurve._tables.model.committer import group_rows
from lakecurve._tables.model.errors import UnsupportedTableError

#: Each is a spec's id, and values for its fields.
Partitions: TypeAlias = Sequence[tuple[int, Record]]

_PERIODS = {"year": "Y", "month": "M", "day": "D", "hour": "h"}  # As NumPy calls them.
# No text is the greatest with a given prefix. This many of the highest character stand in.
_TAIL = 64


def check_transforms(spec: PartitionSpec) -> None:
    for field in spec.fields:
        if isinstance(field.transform, UnknownTransform):
            raise UnsupportedTableError(f"the partition transform {field.transform!r} is unknown")


def check_readable(metadata: TableMetadata) -> None:
    """pyiceberg cannot read a manifest whose partitions have nanoseconds."""
    columns = index_by_id(metadata.schema())
    for field in (field for spec in metadata.partition_specs for field in spec.fields):
        column = columns.get(field.source_id)
        has_nanos = column and isinstance(
            column.field_type, TimestampNanoType | TimestamptzNanoType
        )
        if has_nanos and isinstance(field.transform, IdentityTransform | VoidTransform):
            raise UnsupportedTableError(
                f"partition field {field.name}, a time in nanoseconds, is not supported"
            )


def identity_columns(metadata: TableMetadata, specs: Iterable[PartitionSpec]) -> list[str]:
    """The top-level columns by whose plain values all of `specs` partition."""
    sources = [
        {field.source_id for field in spec.fields if isinstance(field.transform, IdentityTransform)}
        for spec in specs
    ]
    columns = metadata.schema().fields
    return [column.name for column in columns if all(column.field_id in ids for ids in sources)]


def identity_values(spec: PartitionSpec, values: Record) -> dict[int, object]:
    """By field id, the columns whose one value a partition gives."""
    return {
        field.source_id: values[i]
        for i, field in enumerate(spec.fields)
        if isinstance(field.transform, IdentityTransform)
    }


def constant_columns(metadata: TableMetadata, partitions: Partitions) -> pa.RecordBatch | None:
    """The columns that have one value in every one of `partitions`, if there are any."""
    specs = metadata.specs()
    used = {spec_id for spec_id, _ in partitions} or {metadata.default_spec_id}
    rows = [identity_values(specs[spec_id], values) for spec_id, values in partitions]
    columns = map(
        metadata.schema().find_field, identity_columns(metadata, map(specs.__getitem__, used))
    )
    arrays = {
        column.name: pa.array(
            [plain(r[column.field_id]) for r in rows], arrow_type(column.field_type)
        )
        for column in columns
    }
    return pa.record_batch(arrays) if arrays else None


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
        kind = metadata.schema().find_type(field.source_id)
        if getattr(column.type, "unit", "") == "ns":  # Its bucket is that of its microsecond.
            kind, micros = TimestampType(), column.to_numpy().astype("datetime64[us]")
            column = pa.chunked_array([pa.array(micros, mask=column.is_null().to_numpy())])
        transform = field.transform.pyarrow_transform(kind)
        keys.append(transform(column.cast(storage_type(column.type))))
    for scalars, part in group_rows(keys, rows):
        yield Record(*(stored_values(pa.repeat(scalar, 1))[0] for scalar in scalars)), part


def _periods(times: pa.ChunkedArray, period: str) -> pa.ChunkedArray:
    """Whole periods since 1970, rounded down. pyiceberg's own are wrong for some earlier times."""
    counts = times.to_numpy().astype(f"datetime64[{_PERIODS[period]}]").astype(np.int64)
    return pa.chunked_array([pa.array(counts, mask=times.is_null().to_numpy()).cast(pa.int32())])


def match(
    metadata: TableMetadata, where: str, sql: _native.Sql, partitions: Partitions
) -> list[bool]:
    """Evaluates a filter on partition fields, or else on the columns that they derive from."""
    columns = _partition_columns(metadata, partitions)
    if not columns:
        raise ValueError("where picks partitions, and the table is not partitioned")
    try:
        return _native.filter_partitions(where, sql, pa.record_batch(columns))
    except ValueError:
        with contextlib.suppress(ValueError):
            return _Sources(metadata, partitions).may_match(where, sql)
        raise


def _partition_columns(metadata: TableMetadata, partitions: Partitions) -> dict[str, pa.Array]:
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


class _Sources:
    """What partitions' values say of the columns that they derive from."""

    def __init__(self, metadata: TableMetadata, partitions: Partitions) -> None:
        schema, specs = metadata.schema(), metadata.specs()
        ids = sorted({field.source_id for spec in specs.values() for field in spec.fields})
        self._types: dict[str, IcebergType] = {}
        #: For each column and partition, the transforms of that column, with their values.
        self._derived: dict[str, list[list[tuple[Transform[Any, Any], Any]]]] = {}
        for number in ids:
            if name := schema.find_column_name(number):
                self._types[name] = schema.find_type(number)
                self._derived[name] = [
                    [
                        (field.transform, values[i])
                        for i, field in enumerate(specs[spec_id].fields)
                        if field.source_id == number
                        and not isinstance(field.transform, VoidTransform | UnknownTransform)
                    ]
                    for spec_id, values in partitions
                ]

    def may_match(self, where: str, sql: _native.Sql) -> list[bool]:
        mins, maxes, null_counts = {}, {}, []
        for name, kind in self._types.items():
            lows, highs = [], []
            for derived in self._derived[name]:
                ranges = [_range(each, kind, value) for each, value in derived if value is not None]
                known = list(filter(None, ranges))
                lows.append(max((low for low, _ in known), default=None))
                highs.append(min((high for _, high in known), default=None))
            mins[name], maxes[name] = (pa.array(each, arrow_type(kind)) for each in (lows, highs))
            null_counts.append([int(d[0][1] is None) if d else -1 for d in self._derived[name]])
        bounds = pa.record_batch(mins), pa.record_batch(maxes)
        return _native.may_match(where, sql, *bounds, null_counts, self._may_hold)

    def _may_hold(self, partition: int, name: str, wanted: pa.Array) -> bool:
        """A bucket has no range, but each value has one bucket."""
        buckets = [
            (transform.transform(self._types[name]), bucket)
            for transform, bucket in self._derived[name][partition]
            if isinstance(transform, BucketTransform)
        ]
        return any(all(of(v) == bucket for of, bucket in buckets) for v in stored_values(wanted))


def _range(transform: Transform[Any, Any], kind: IcebergType, value: Any) -> tuple[Any, Any] | None:
    """The least and greatest values that `transform` turns into `value`, if they are known."""
    if isinstance(transform, IdentityTransform):
        return plain(value), plain(value)
    stored = arrow_type(kind)
    if isinstance(transform, TimeTransform):
        periods = np.array([value, value + 1], f"datetime64[{_PERIODS[str(transform)]}]")
        unit = getattr(stored, "unit", "D")
        start, end = periods.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        return start, end - 1
    if not isinstance(transform, TruncateTransform):
        return None
    if isinstance(value, str | bytes):
        top = "\U0010ffff" if isinstance(value, str) else b"\xff"
        return value, value + top * (_TAIL if len(value) >= transform.width else 0)  # type: ignore[operator]
    if isinstance(value, int):
        return value, min(value + transform.width - 1, 2 ** (stored.bit_width - 1) - 1)
    with decimal.localcontext(prec=2 * stored.precision):
        count = min(value.scaleb(stored.scale) + transform.width, 10**stored.precision) - 1
        return value, decimal.Decimal(count).scaleb(-stored.scale)
