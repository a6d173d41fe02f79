"""Lays new rows out in a table's schema."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from lakecurve._tables.model.columns import field_id, storage_type, without_voids
from lakecurve._tables.operations.casting import cast_exactly, check_same_meaning, decode
from lakecurve._tables.operations.encoded_values import check_encoding

#: By field id, the one value of a column that new rows lack.
Defaults: TypeAlias = Mapping[int, pa.Array]


def conform(batch: pa.RecordBatch, schema: pa.Schema, defaults: Defaults) -> pa.RecordBatch:
    """The rows of `batch` in `schema`: matched by name, cast and filled, at every depth.

    Void columns are left out.

    Raises ValueError, naming the column, if it would be left behind, if a value would change, or if
    a required one is null.
    """
    columns = _members(list(batch.schema), batch.columns, schema, batch.num_rows, None, defaults)
    return pa.RecordBatch.from_arrays(columns, schema=without_voids(schema)[0])


def _stored(kind: pa.DataType) -> pa.DataType:
    return without_voids([pa.field("", kind)])[0][0].type if pa.types.is_nested(kind) else kind


def _find(wanted: pa.Field, stored: Sequence[pa.Field]) -> int | None:
    names = [column.name for column in stored]
    if wanted.name in names:
        return names.index(wanted.name)
    folded = [name.lower() for name in names]
    return folded.index(wanted.name.lower()) if wanted.name.lower() in folded else None


def _members(
    stored: Sequence[pa.Field],
    arrays: Sequence[pa.Array],
    wanted: Iterable[pa.Field],
    row_count: int,
    parent_is_null: pa.Array | None,
    defaults: Defaults,
) -> list[pa.Array]:
    found = [(column, _find(column, stored)) for column in wanted]
    # Iceberg allows both `a` and `A`, and a column fills only the one that it is spelt as.
    exact = {at for column, at in found if at is not None and stored[at].name == column.name}
    found = [(c, None if at in exact and stored[at].name != c.name else at) for c, at in found]
    if unused := set(range(len(stored))) - {at for _, at in found}:
        raise ValueError(f"the table has no column for {stored[min(unused)].name!r} of the data")
    members = []
    for column, position in found:
        try:
            if position is None:
                array = _absent(column, row_count, defaults)
            else:
                array = _fit(arrays[position], stored[position], column, defaults, parent_is_null)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowTypeError) as error:
            raise ValueError(f"column {column.name!r} must be {column.type}: {error}") from None
        except ValueError as error:
            raise ValueError(f"in {column.name!r}, {error}") from None
        if not pa.types.is_null(column.type):
            members.append(_check_required(array, column, parent_is_null))
    return members


def _absent(column: pa.Field, row_count: int, defaults: Defaults) -> pa.Array:
    number = field_id(column)
    if number is None or number not in defaults:
        return pa.nulls(row_count, _stored(column.type))
    return pa.repeat(defaults[number][0], row_count).cast(column.type)


def _fit(
    array: pa.Array,
    given: pa.Field,
    wanted: pa.Field,
    defaults: Defaults,
    parent_is_null: pa.Array | None = None,
) -> pa.Array:
    if pa.types.is_nested(wanted.type) and storage_type(array.type) != array.type:
        array = array.storage
    array = _convert(array, wanted.type, defaults, parent_is_null)
    check_encoding(array, given, wanted, parent_is_null)
    return array


def _check_required(array: pa.Array, column: pa.Field, parent_is_null: pa.Array | None) -> pa.Array:
    if column.nullable or array.null_count == 0:
        return array
    present = array if parent_is_null is None else array.filter(pc.invert(parent_is_null))
    if present.null_count:
        raise ValueError(f"column {column.name!r} is required, but has nulls")
    # Nulls that a null parent hides. Parquet's writer refuses them, so uncover what lies beneath.
    if pa.types.is_struct(array.type):
        children = [array.field(i) for i in range(array.type.num_fields)]
        return pa.StructArray.from_arrays(children, fields=list(array.type))
    buffers = [None, *array.buffers()[1 : array.type.num_buffers]]
    values = [array.values] if pa.types.is_nested(array.type) else None
    return pa.Array.from_buffers(array.type, len(array), buffers, 0, array.offset, values)


def _convert(
    array: pa.Array, kind: pa.DataType, defaults: Defaults, parent_is_null: pa.Array | None
) -> pa.Array:
    array = decode(array)
    if not pa.types.is_nested(kind) and array.type == kind:
        return array
    if array.null_count == len(array) and not pa.types.is_nested(array.type):
        return pa.nulls(len(array), _stored(kind))
    if not pa.types.is_nested(kind):
        if parent_is_null is not None and pa.types.is_primitive(array.type):
            array = pc.if_else(parent_is_null, None, array)  # What lies beneath it is no value.
        check_same_meaning(array.type, kind)
        return cast_exactly(array, kind)
    if pa.types.is_map(array.type):  # Its keys and items would reach beyond a slice.
        array = pa.concat_arrays([array])
    is_null = array.is_null() if array.null_count else None

    if pa.types.is_struct(kind) and pa.types.is_struct(array.type):
        hidden = is_null
        if parent_is_null is not None:
            hidden = pc.or_(array.is_null(), parent_is_null)
        arrays = [array.field(i) for i in range(array.type.num_fields)]
        members = _members(list(array.type), arrays, kind, len(array), hidden, defaults)
        return pa.StructArray.from_arrays(members, fields=list(_stored(kind)), mask=is_null)
    if pa.types.is_map(kind) and pa.types.is_map(array.type):
        keys = _fit(array.keys, array.type.key_field, kind.key_field, defaults)
        items = _fit(array.items, array.type.item_field, kind.item_field, defaults)
        items = _check_required(items, kind.item_field, None)
        return pa.MapArray.from_arrays(array.offsets, keys, items, type=_stored(kind), mask=is_null)
    if pa.types.is_list(kind) and hasattr(array.type, "value_field"):
        # Not by a cast, which gives other values from a list view.
        ends = pc.cumulative_sum_checked(array.value_lengths().fill_null(0).cast(pa.int32()))
        offsets = pa.concat_arrays([pa.array([0], pa.int32()), ends])
        values = _fit(array.flatten(), array.type.value_field, kind.value_field, defaults)
        values = _check_required(values, kind.value_field, None)
        return pa.ListArray.from_arrays(offsets, values, type=_stored(kind), mask=is_null)
    raise pa.ArrowTypeError(f"found {array.type}")
