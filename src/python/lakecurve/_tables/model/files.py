"""A table's data files: all of them as columns, some of them for the engine, and new ones."""

import functools
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from lakecurve import _native
from lakecurve._tables.model.columns import is_text
from lakecurve._tables.model.runs import Runs, runs_of
from lakecurve._tables.model.store import Store

#: Of files in a listing, or of rows in a file, from 0.
Positions: TypeAlias = npt.NDArray[np.int64]


@dataclass(frozen=True)
class Partition:
    id: Hashable  #: Equal just for files that may be rewritten together.
    native: Any = field(compare=False)  #: The format's own record of it.


@dataclass(frozen=True)
class Listing:
    """The live files, roughly oldest first. There may be millions, so none is an object."""

    locations: pa.Array
    size_bytes: npt.NDArray[np.int64]
    row_counts: npt.NDArray[np.int64]  #: Deleted rows included. -1 where the table does not say.
    deleted_row_counts: npt.NDArray[np.int64]
    partition_numbers: npt.NDArray[np.int64]  #: Positions in `partitions`.
    describe_partitions: Callable[[], Sequence[Partition]]

    @functools.cached_property
    def partitions(self) -> Sequence[Partition]:
        return self.describe_partitions()

    @property
    def all(self) -> Positions:
        return np.arange(len(self.locations))

    @functools.cached_property
    def runs(self) -> Runs:
        return runs_of(self.locations)

    def byte_count(self, files: Positions) -> int:
        return int(self.size_bytes[files].sum())

    def live_row_count(self, files: Positions) -> int:
        """Files for which the table has no count add nothing."""
        return int(np.maximum(self.row_counts[files] - self.deleted_row_counts[files], 0).sum())

    def partition_count(self, files: Positions) -> int:
        return int(np.count_nonzero(np.bincount(self.partition_numbers[files])))


class ColumnStatistics(NamedTuple):
    """An entry for each file, null where unknown. No value but NaN lies outside the bounds."""

    mins: pa.Array
    maxes: pa.Array
    null_counts: pa.Array
    nan_counts: pa.Array


class Deletes(Protocol):
    """A record of rows deleted from one file. Picklable."""

    def positions(self, store: Store) -> Positions: ...


class DataFile(NamedTuple):
    location: str
    size_bytes: int
    row_count: int  #: As in a listing, like `partition_number`.
    partition_number: int
    deletes: Sequence[Deletes]
    #: By field id, the one value of a column that the file lacks, where that is not null.
    constants: Mapping[int, pa.Array]


@dataclass(frozen=True)
class FileSet:
    """All that it takes to read some files in the table's present schema. Picklable."""

    table_name: str
    store: Store
    schema: pa.Schema
    #: By field id, the names that a column may have in files written without ids.
    stored_names: Mapping[int, Sequence[str]]
    files: Sequence[DataFile]

    def open(
        self,
        partitions: pa.RecordBatch | None = None,
        statistics: Callable[[str], ColumnStatistics] | None = None,
    ) -> _native.Input:
        """Reads nothing yet."""
        is_local = all(self.store.is_local(file.location) for file in self.files)
        files = [
            _native.TableFile(
                self.store.address(file.location),
                file.size_bytes,
                row_count=None if file.row_count < 0 else file.row_count,
                partition=0 if partitions is None else file.partition_number,
                constants=file.constants,
                deleted=functools.partial(self._deleted, file) if file.deletes else None,
            )
            for file in self.files
        ]
        return _native.Input.of_table(
            self.table_name,
            None if is_local else self.store,
            self.schema,
            files,
            stored_names=self.stored_names,
            partitions=partitions,
            statistics=statistics,
        )

    def _deleted(self, file: DataFile) -> Positions:
        return np.concatenate([each.positions(self.store) for each in file.deletes])


@dataclass(frozen=True)
class ColumnFacts:
    compressed_bytes: int
    null_count: int
    nan_count: int
    #: The exact least and greatest values that are not NaN. Two nulls if there is none.
    bounds: pa.Array

    def short_bounds(self, length: int | None) -> tuple[bytes, bytes | None]:
        """For a string or binary column with values. There may be no short upper bound."""
        low, high = self.bounds.cast(pa.large_binary()).to_pylist()
        if length is None:
            return low, high
        return _native.shorten_bounds(low, high, length, text=is_text(self.bounds.type))


@dataclass(frozen=True)
class NewFile:
    location: str
    size_bytes: int
    row_count: int
    row_group_offsets: Sequence[int]
    columns: Mapping[str, ColumnFacts]  #: Of the leaves that are not lists or maps.
