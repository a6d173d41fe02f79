"""What the operations need of a table format."""

import math
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa

from lakecurve import _native
from lakecurve._tables import runs
from lakecurve._tables.casting import storage_type
from lakecurve._tables.columns import Leaf, leaves
from lakecurve._tables.errors import ConflictError
from lakecurve._tables.reading import Input
from lakecurve._tables.store import Store
from lakecurve._tables.writing import NewFile, ParquetSettings

_COMMIT_ATTEMPTS = 40
_GUARD_HOURS = 7 * 24


@dataclass(frozen=True)
class Partition:
    id: str  #: Equal just for files that may be rewritten together.
    native: Any = field(compare=False)  #: The format's own record of it.


@dataclass(frozen=True)
class DataFile:
    input: Input
    partition: Partition
    size_bytes: int
    deleted_row_count: int
    native: Any  #: The format's own record of it.

    @cached_property
    def run(self) -> runs.Run | None:
        return runs.run_of(self.input.location)


@dataclass(frozen=True)
class BoundsRule:
    """What the table's settings let its metadata say of a column's least and greatest values."""

    kept: bool
    length: int | None  #: To which strings and binaries are cut.
    remedy: str  #: The setting that would keep more.


@dataclass
class Change:
    """One commit. It adds rows, or moves those of the removed files, or only sets properties."""

    adds_rows: bool = False
    removed: Sequence[DataFile] = ()
    added: list[tuple[Partition, NewFile]] = field(default_factory=list)
    properties: Mapping[str, str] = field(default_factory=dict)
    #: Set from the moment the commit is sent until it is known to have lost. While it is, the added
    #: files may be part of the table, and must not be deleted whatever goes wrong.
    may_be_live: bool = False


class Table(ABC):
    """A table as it was when opened. Opening refuses what cannot be handled safely."""

    format: ClassVar[str]
    target_size_property: ClassVar[str]
    #: What the files of appended rows say in their footers.
    new_footer_keys: ClassVar[Mapping[str, str]] = {}

    store: Store
    #: A Delta version, or an Iceberg snapshot id (None before the first).
    version: int | None
    properties: Mapping[str, str]
    #: Of the data files to be written.
    schema: pa.Schema
    #: Of the rows that readers see. It may have partition columns that `schema` lacks.
    row_schema: pa.Schema
    #: The top-level columns that have one value in each new partition.
    partition_columns: Sequence[str]

    @cached_property
    def leaves(self) -> dict[str, Leaf]:
        return leaves(self.schema)

    @cached_property
    def files(self) -> list[DataFile]:
        """The live files, roughly oldest first."""
        return self._list_files()

    @abstractmethod
    def _list_files(self) -> list[DataFile]: ...

    @abstractmethod
    def match_partitions(
        self, where: str, sql: _native.Sql, among: Sequence[Partition]
    ) -> list[bool]:
        """Whether each satisfies a filter on partition columns."""

    @abstractmethod
    def split(self, rows: pa.Table) -> Iterator[tuple[Partition, pa.Table]]:
        """Sorts rows of `row_schema` into partitions, as rows of `schema`."""

    @abstractmethod
    def directory(self, partition: Partition) -> str:
        """A location for new files."""

    @abstractmethod
    def bounds(self, files: Sequence[DataFile], leaf: Leaf) -> tuple[pa.Array, pa.Array]:
        """The files' recorded least and greatest values, null where unknown.

        Other writers' bounds may be rounded. They guide planning, and never decide what is read.
        """

    @abstractmethod
    def bounds_rule(self, leaf: Leaf) -> BoundsRule: ...

    @abstractmethod
    def parquet_settings(self) -> ParquetSettings: ...

    @abstractmethod
    def check_writable(self, change: Change) -> None:
        """Refuses, before any file is written, a change that could not be committed safely."""

    @abstractmethod
    def _try_commit(self, change: Change) -> bool:
        """Checks what others have committed, then tries once. False if another writer came first.

        Raises ConflictError if the change no longer applies. On success, updates `version`.
        """

    def commit(self, change: Change) -> None:
        """Commits atomically, after any commits of others that do not conflict with it."""
        for attempt in range(_COMMIT_ATTEMPTS):
            if self._try_commit(change):
                return
            change.may_be_live = False
            time.sleep(random.uniform(0, min(0.01 * 2**attempt, 2)))
        raise ConflictError(f"other writers committed first {_COMMIT_ATTEMPTS} times in a row")

    @abstractmethod
    def retention_hours(self) -> float:
        """How long the table's settings keep files after their removal; 0 if they do not say."""

    def default_retention_hours(self) -> int:
        return max(math.ceil(self.retention_hours()), _GUARD_HOURS)

    @abstractmethod
    def vacuum(self, retention_hours: int, *, dry_run: bool) -> tuple[list[str], int]:
        """Gives the files deleted and the number of snapshots expired."""

    def integer_property(self, name: str) -> int | None:
        text = self.properties.get(name)
        try:
            return None if text is None else int(text)
        except ValueError:
            raise ValueError(f"table property {name} must be an integer, not {text!r}") from None


def group_rows(
    keys: Sequence[pa.ChunkedArray], rows: pa.Table
) -> Iterator[tuple[list[pa.Scalar], pa.Table]]:
    """Each distinct tuple of `keys`, with its rows in their order. Nulls and NaNs group too."""
    if not keys:
        yield [], rows
        return
    columns = {str(i): key.cast(storage_type(key.type)) for i, key in enumerate(keys)}
    numbered = pa.table({**columns, "row": np.arange(rows.num_rows)})
    groups = numbered.group_by(list(columns), use_threads=False).aggregate([("row", "list")])
    for i in range(groups.num_rows):
        yield [groups[name][i] for name in columns], rows.take(groups["row_list"][i].values)


def short_directory(path: str) -> str:
    """Cuts each name to a length that file systems take. Only metadata says what a file holds."""
    return "/".join(name[:200] for name in path.split("/"))
