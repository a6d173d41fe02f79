"""What changing a table needs of its format."""

import math
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pyarrow as pa

from lakecurve import _native
from lakecurve._tables.model.columns import storage_type
from lakecurve._tables.model.errors import ConflictError
from lakecurve._tables.model.files import Listing, NewFile, Partition, Positions
from lakecurve._tables.model.snapshot import Snapshot

_COMMIT_ATTEMPTS = 40
_GUARD_HOURS = 7 * 24


@dataclass
class Change:
    """One commit. It adds rows, or moves those of the removed files, or moves none."""

    new_row_count: int = 0
    removed: Positions = field(default_factory=lambda: np.arange(0))
    added: list[tuple[Partition, NewFile]] = field(default_factory=list)
    properties: Mapping[str, str] = field(default_factory=dict)
    purges: bool = False  #: Whether metadata must forget the values of files that have gone.
    #: What the added files are clustered by, and the size that they were cut to.
    spec: _native.KeySpec | None = None
    target_file_bytes: int = 0
    started: float = field(default_factory=time.monotonic)
    #: Set from the moment the commit is sent until it is known to have lost. While it is, the added
    #: files may be part of the table, and must not be deleted whatever goes wrong.
    may_be_live: bool = False

    @property
    def adds_rows(self) -> bool:
        return self.new_row_count > 0

    def settings(self) -> dict[str, str]:
        """For the commit to record, like `figures`."""
        keys = {"by": self.spec.by, "order": self.spec.order} if self.spec else {}
        return _record({**keys, "target-file-size": self.target_file_bytes})

    def figures(self, listing: Listing) -> dict[str, str]:
        written = sum(file.row_count for _, file in self.added)
        stored = self.new_row_count + int(listing.row_counts[self.removed].clip(0).sum())
        return _record(
            {
                "rows-written": written,
                "deleted-rows-dropped": max(stored - written, 0),
                "seconds": round(time.monotonic() - self.started, 3),
            }
        )


def _record(facts: Mapping[str, object]) -> dict[str, str]:
    return {f"lakecurve.{name}": str(value) for name, value in facts.items()}


class Committer(ABC):
    """Changes the table of a snapshot, in one commit or in several that share no files.

    Making one refuses what cannot be written safely.
    """

    #: What the files of appended rows say in their footers.
    new_footer_keys: ClassVar[Mapping[str, str]] = {}

    snapshot: Snapshot
    #: The snapshot's, until a commit moves it.
    version: int | None

    def stored_names(self) -> dict[int, str]:
        """By field id, what new files call the columns that they do not call by their names."""
        return {}

    def write_defaults(self) -> Mapping[int, pa.Array]:
        """By field id, the one value that new rows get in a column that they lack."""
        return {}

    def needs_tidying(self, *, purge: bool) -> bool:
        """Whether a commit that moves no rows would be of use, after those made so far."""
        return False

    @abstractmethod
    def split(self, rows: pa.Table) -> Iterator[tuple[Partition, pa.Table]]:
        """Sorts rows of the snapshot's `row_schema` into partitions, as rows of its `schema`.

        Void columns have been left out.
        """

    @abstractmethod
    def directory(self, partition: Partition) -> str:
        """A location for new files."""

    @abstractmethod
    def check_files(self) -> None:
        """Refuses a table with files that could not be rewritten."""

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

    def prepare_next(self) -> None:  # noqa: B027
        """Comes between a commit and the reading of the files for another."""

    @abstractmethod
    def retention_hours(self) -> float:
        """How long the table's settings keep files after their removal; 0 if they do not say."""

    def default_retention_hours(self) -> int:
        return max(math.ceil(self.retention_hours()), _GUARD_HOURS)

    @abstractmethod
    def vacuum(
        self, retention_hours: int, *, orphans: bool, dry_run: bool
    ) -> tuple[list[str], int]:
        """Gives the files deleted and the number of snapshots expired."""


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
