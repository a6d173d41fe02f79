"""Presents a table's metadata to the planner. Files are ascending positions in its listing."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from lakecurve import _native
from lakecurve._tables.model.files import Positions
from lakecurve._tables.model.snapshot import Snapshot
from lakecurve._tables.operations.keys import Keys, settings_fingerprint

#: The key columns' least and greatest values, a row for each file.
KeyBounds: TypeAlias = tuple[pa.RecordBatch, pa.RecordBatch]


@dataclass(frozen=True)
class Plan:
    groups: list[Positions]  #: Each is oldest first.
    output_file_count: int
    deferred_bytes: int

    @property
    def files(self) -> Positions:
        return np.concatenate([np.arange(0), *self.groups])


def select_files(table: Snapshot, where: str | None, sql: _native.Sql) -> Positions:
    """The files of the partitions that satisfy `where`."""
    if where is None:
        return table.listing.all
    matches = np.array(table.match_partitions(where, sql), bool)
    return np.flatnonzero(matches[table.listing.partition_numbers])


def is_small(size_bytes: npt.ArrayLike, target_bytes: int) -> npt.NDArray[np.bool_]:
    return np.asarray(size_bytes) < (target_bytes + 1) // 2


def key_bounds(table: Snapshot, files: Positions, keys: Keys) -> KeyBounds:
    names = keys.spec.columns
    lows, highs = zip(*table.bounds(files, [table.leaves[name] for name in names]), strict=True)
    return pa.record_batch(list(lows), names=names), pa.record_batch(list(highs), names=names)


def plan(
    table: Snapshot,
    files: Positions,
    keys: Keys | None,
    *,
    target_bytes: int,
    bounds: KeyBounds | None = None,
    max_group_bytes: int | None = None,
    budget_bytes: int | None = None,
    full: bool = False,
    purge: bool = False,
) -> Plan:
    """`bounds` are those of `files`, if the caller has them already."""
    listing, runs = table.listing, table.listing.runs
    by_age = pc.array_sort_indices(runs.sequences.take(files)).to_numpy()  # Those of no run last.
    oldest_first = files[by_age]
    mins = maxes = None
    if keys:
        mins, maxes = (each.take(by_age) for each in bounds or key_bounds(table, files, keys))
    ids, clusterings = runs.ids, runs.clusterings
    if keys and full:  # A file that was written under other settings then belongs to no run.
        is_current = pc.equal(runs.settings, settings_fingerprint(table, keys))
        ids, clusterings = (pc.if_else(is_current, each, None) for each in (ids, clusterings))
    described = {
        "size_bytes": listing.size_bytes,
        "row_count": listing.row_counts,
        "deleted_row_count": listing.deleted_row_counts,
        "partition": listing.partition_numbers,
        "run": ids,
        "clustering": clusterings,
    }
    planned = _native.plan(
        pa.record_batch(described).take(oldest_first),
        clustering=keys.fingerprint if keys else "",
        mins=mins,
        maxes=maxes,
        target_file_bytes=target_bytes,
        max_group_bytes=max_group_bytes,
        budget_bytes=budget_bytes,
        full=full,
        purge=purge,
    )
    groups = planned.groups
    file_count = sum(group.file_count for group in groups)
    return Plan([oldest_first[group.files] for group in groups], file_count, planned.deferred_bytes)
