"""Reads the live rows of data files, in the table's present schema, for the rewrite engine."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lakecurve import _native
from lakecurve._tables.columns import Matcher, conform
from lakecurve._tables.errors import UnsupportedTableError
from lakecurve._tables.store import Store
from lakecurve._tables.traits import Traits, uses_julian_calendar

#: Row numbers in a file, from 0.
Positions: TypeAlias = npt.NDArray[np.int64]

_BATCH_ROWS = 1 << 16
_BATCH_BYTES = 16 << 20  # The engine's memory budget does not count the batches that it is handed.


class Deletes(Protocol):
    """A record of rows deleted from one file. Picklable."""

    def positions(self, store: Store) -> Positions: ...


@dataclass(frozen=True)
class Input:
    """All that it takes to read one data file. Picklable."""

    location: str
    matcher: Matcher
    deletes: Sequence[Deletes] = ()
    #: What the table's metadata says, deleted rows included. None if it does not say.
    row_count: int | None = None


class LiveRows:
    """The rows of some files, a row group at a time. Threads may read at once."""

    def __init__(self, store: Store, schema: pa.Schema, inputs: Sequence[Input]) -> None:
        self._schema = schema
        self.traits = Traits()
        files = [_File(store, each, schema, self.traits) for each in inputs]
        self._parts = [(file, group) for file in files for group in range(file.row_group_count)]
        self.row_count = sum(file.live_row_count for file in files)
        self._size_bytes = sum(file.size_bytes for file in files)

    def source(self) -> _native.Source:
        return _native.Source(
            self._schema.with_metadata(self.traits.footer_keys),
            len(self._parts),
            self._read,
            size_bytes=self._size_bytes,
        )

    def _read(self, part: int, columns: list[str]) -> Iterator[pa.RecordBatch]:
        file, row_group = self._parts[part]
        return file.read(row_group, pa.schema(self._schema.field(name) for name in columns))


def traits_of(store: Store, schema: pa.Schema, inputs: Sequence[Input]) -> Traits:
    return LiveRows(store, schema, [replace(each, deletes=()) for each in inputs]).traits


class _File:
    def __init__(self, store: Store, spec: Input, schema: pa.Schema, traits: Traits) -> None:
        self._store = store
        self._spec = spec
        try:
            with store.open(spec.location) as stream:
                self.size_bytes: int = stream.size()
                file = pq.ParquetFile(stream)
                traits.add(stream, file, schema, spec.matcher)
        except ValueError as error:
            raise ValueError(f"cannot read {spec.location}: {error}") from None
        self._footer = file.metadata
        row_count: int = self._footer.num_rows
        self.row_group_count: int = self._footer.num_row_groups
        sizes = [self._footer.row_group(i).num_rows for i in range(self.row_group_count)]
        if sum(sizes) != row_count:
            raise ValueError(
                f"{spec.location} is damaged: its footer says {row_count} rows, but its row groups "
                f"hold {sum(sizes)}"
            )
        if spec.row_count not in (None, row_count):
            raise ValueError(
                f"{spec.location} holds {row_count} rows, but the table says {spec.row_count}"
            )
        self._first_rows = np.cumsum([0, *sizes])
        found = [deletes.positions(store) for deletes in spec.deletes]
        self._deleted = np.unique(np.concatenate([np.empty(0, np.int64), *found]))
        if len(strays := self._deleted[(self._deleted < 0) | (self._deleted >= row_count)]):
            raise ValueError(
                f"the record of rows deleted from {spec.location} is damaged: it names row "
                f"{strays[0]} of {row_count}"
            )
        self.live_row_count = row_count - len(self._deleted)

    def read(self, row_group: int, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        try:
            first_row = int(self._first_rows[row_group])
            for batch in self._read_stored(row_group, schema):
                live = self._without_deleted(batch, first_row)
                first_row += batch.num_rows
                if uses_julian_calendar(self._footer):
                    self._refuse_old_dates(live)
                if live.num_rows:
                    yield conform(live, schema, self._spec.matcher)
        except ValueError as error:
            raise ValueError(f"cannot read {self._spec.location}: {error}") from None

    def _read_stored(self, row_group: int, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        facts = self._footer.row_group(row_group)
        batch_rows = _BATCH_BYTES * facts.num_rows // max(facts.total_byte_size, 1)
        with self._store.open(self._spec.location) as stream:
            # Nanoseconds, the default for INT96, wrap around outside the years 1677 to 2262.
            file = pq.ParquetFile(
                stream,
                metadata=self._footer,
                coerce_int96_timestamp_unit="us",
                buffer_size=1 << 20,
                pre_buffer=False,
                page_checksum_verification=True,
            )
            stored = list(file.schema_arrow)
            found = (self._spec.matcher.find(column, stored) for column in schema)
            # With nothing wanted in the file, one column is still needed to count the rows.
            wanted = {stored[i].name for i in found if i is not None} or {stored[0].name}
            # By position, because a name with a dot in it would be taken for a path.
            indices = [i for i, path in enumerate(file.reader.column_paths) if path[0] in wanted]
            yield from file.reader.iter_batches(
                min(max(batch_rows, 1), _BATCH_ROWS), [row_group], indices, use_threads=False
            )

    def _without_deleted(self, batch: pa.RecordBatch, first_row: int) -> pa.RecordBatch:
        begin, end = np.searchsorted(self._deleted, [first_row, first_row + batch.num_rows])
        if begin == end:
            return batch
        keep = np.ones(batch.num_rows, bool)
        keep[self._deleted[begin:end] - first_row] = False
        return batch.filter(keep)

    def _refuse_old_dates(self, batch: pa.RecordBatch) -> None:
        if any(_has_old_dates(column) for column in batch.columns):
            raise UnsupportedTableError(
                f"{self._spec.location} has dates before 1900 in Spark's legacy calendar, which a "
                "rewrite would shift; rewrite it with Spark's datetimeRebaseModeInWrite=CORRECTED"
            )


def _has_old_dates(array: pa.Array) -> bool:
    if pa.types.is_struct(array.type):
        return any(_has_old_dates(member) for member in array.flatten())
    if pa.types.is_nested(array.type):
        return _has_old_dates(array.values)
    if pa.types.is_date(array.type) or pa.types.is_timestamp(array.type):
        limit = pa.scalar(datetime.date(1900, 1, 1)).cast(array.type)
        return bool(pc.any(pc.less(array, limit)).as_py())
    return False
