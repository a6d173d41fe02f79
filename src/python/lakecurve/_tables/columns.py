"""Finding columns in Arrow schemas, and laying rows of one schema out in another."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from lakecurve import _native
from lakecurve._tables.casting import cast_exactly, check_same_meaning, decode, storage_type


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
    text = (column.metadata or {}).get(b"PARQUET:field_id")
    return None if text is None or int(text) < 0 else int(text)


class Matcher:
    """Says which stored column holds a column of the table. This one goes by name."""

    def find(self, wanted: pa.Field, stored: Sequence[pa.Field]) -> int | None:
        names = [column.name for column in stored]
        if wanted.name in names:
            return names.index(wanted.name)
        folded = [name.lower() for name in names]
        return folded.index(wanted.name.lower()) if wanted.name.lower() in folded else None

    def fill(self, wanted: pa.Field, row_count: int) -> pa.Array:
        """The values of a column that is not stored."""
        return pa.nulls(row_count, wanted.type)

    def check_used(self, stored: Sequence[pa.Field], found: Iterable[int | None]) -> None:
        """Sees a struct's members and those that were wanted. The rest have been dropped."""

    def cast(self, array: pa.Array, kind: pa.DataType) -> pa.Array:
        """A stored column's values in the table's type, which is not nested."""
        return cast_exactly(array, kind)


class StrictMatcher(Matcher):
    """Matches by name, and fails rather than leave a column behind. For rows that are new."""

    def check_used(self, stored: Sequence[pa.Field], found: Iterable[int | None]) -> None:
        used = set(found)
        for position, column in enumerate(stored):
            if position not in used:
                raise ValueError(f"the table has no column for {column.name!r} of the data")

    def cast(self, array: pa.Array, kind: pa.DataType) -> pa.Array:
        check_same_meaning(array.type, kind)
        return super().cast(array, kind)


@dataclass(frozen=True)
class IdMatcher(Matcher):
    """Matches by field id, as Iceberg does."""

    #: By field id, the names that the column may have in files written without ids.
    names: Mapping[int | None, Sequence[str]] = field(default_factory=dict)
    #: By field id, the value of a column that the file lacks, where that is not null.
    constants: Mapping[int | None, object] = field(default_factory=dict)

    def find(self, wanted: pa.Field, stored: Sequence[pa.Field]) -> int | None:
        wanted_id = field_id(wanted)
        stored_ids = [field_id(column) for column in stored]
        if wanted_id in stored_ids:
            return stored_ids.index(wanted_id)
        if None in stored_ids and not self.names:
            raise ValueError(
                "it has columns without field ids, and the table has no schema.name-mapping.default"
            )
        for position, column in enumerate(stored):
            if stored_ids[position] is None and column.name in self.names.get(wanted_id, ()):
                return position
        return None

    def fill(self, wanted: pa.Field, row_count: int) -> pa.Array:
        value = self.constants.get(field_id(wanted))
        if value is None:
            return super().fill(wanted, row_count)
        return pa.repeat(pa.scalar(value, storage_type(wanted.type)), row_count).cast(wanted.type)


def conform(batch: pa.RecordBatch, schema: pa.Schema, matcher: Matcher) -> pa.RecordBatch:
    """The rows of `batch` in `schema`: reordered, renamed, widened and filled, at every depth.

    Raises ValueError, naming the column, if a value would change or a required one is null.
    """
    columns = _members(list(batch.schema), batch.columns, schema, batch.num_rows, matcher, None)
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def _members(
    stored: Sequence[pa.Field],
    arrays: Sequence[pa.Array],
    wanted: Iterable[pa.Field],
    row_count: int,
    matcher: Matcher,
    parent_is_null: pa.Array | None,
) -> list[pa.Array]:
    found = [(column, matcher.find(column, stored)) for column in wanted]
    # Iceberg allows both `a` and `A`, and a column fills only the one that it is spelt as.
    exact = {at for column, at in found if at is not None and stored[at].name == column.name}
    found = [(c, None if at in exact and stored[at].name != c.name else at) for c, at in found]
    matcher.check_used(stored, (position for _, position in found))
    members = []
    for column, position in found:
        try:
            if position is None:
                array = matcher.fill(column, row_count)
            else:
                array = _convert(arrays[position], column.type, matcher, parent_is_null)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowTypeError) as error:
            raise ValueError(f"column {column.name!r} must be {column.type}: {error}") from None
        except ValueError as error:
            raise ValueError(f"in {column.name!r}, {error}") from None
        members.append(_check_required(array, column, parent_is_null))
    return members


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
    array: pa.Array, kind: pa.DataType, matcher: Matcher, parent_is_null: pa.Array | None = None
) -> pa.Array:
    array = decode(array)
    if not pa.types.is_nested(kind) and array.type == kind:
        return array
    if array.null_count == len(array) and not pa.types.is_nested(array.type):
        return pa.nulls(len(array), kind)
    if not pa.types.is_nested(kind):
        if parent_is_null is not None and pa.types.is_primitive(array.type):
            array = pc.if_else(parent_is_null, None, array)  # What lies beneath it is no value.
        return matcher.cast(array, kind)
    if pa.types.is_map(array.type):  # Its keys and items would reach beyond a slice.
        array = pa.concat_arrays([array])
    is_null = array.is_null() if array.null_count else None

    if pa.types.is_struct(kind) and pa.types.is_struct(array.type):
        hidden = is_null
        if parent_is_null is not None:
            hidden = pc.or_(array.is_null(), parent_is_null)
        arrays = [array.field(i) for i in range(array.type.num_fields)]
        members = _members(list(array.type), arrays, kind, len(array), matcher, hidden)
        return pa.StructArray.from_arrays(members, fields=list(kind), mask=is_null)
    if pa.types.is_map(kind) and pa.types.is_map(array.type):
        keys = _convert(array.keys, kind.key_type, matcher)
        items = _convert(array.items, kind.item_type, matcher)
        items = _check_required(items, kind.item_field, None)
        return pa.MapArray.from_arrays(array.offsets, keys, items, type=kind, mask=is_null)
    if pa.types.is_list(kind) and hasattr(array.type, "value_field"):
        # Not by a cast, which gives other values from a list view.
        ends = pc.cumulative_sum_checked(array.value_lengths().fill_null(0).cast(pa.int32()))
        offsets = pa.concat_arrays([pa.array([0], pa.int32()), ends])
        values = _convert(array.flatten(), kind.value_type, matcher)
        values = _check_required(values, kind.value_field, None)
        return pa.ListArray.from_arrays(offsets, values, type=kind, mask=is_null)
    raise pa.ArrowTypeError(f"found {array.type}")
