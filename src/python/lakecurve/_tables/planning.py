"""Presents a table's metadata to the planner."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from lakecurve import _native
from lakecurve._tables.keys import Keys, settings_fingerprint
from lakecurve._tables.table import DataFile, Table


@dataclass(frozen=True)
class Plan:
    groups: list[list[DataFile]]
    output_file_count: int
    deferred_bytes: int

    @property
    def files(self) -> list[DataFile]:
        return [file for group in self.groups for file in group]


def select_files(table: Table, where: str | None, sql: _native.Sql) -> list[DataFile]:
    """The files of the partitions that satisfy `where`."""
    if where is None:
        return table.files
    partitions = list(dict.fromkeys(file.partition for file in table.files))
    matches = table.match_partitions(where, sql, partitions)
    chosen = {partition for partition, match in zip(partitions, matches, strict=True) if match}
    return [file for file in table.files if file.partition in chosen]


def is_small(file: DataFile, target_bytes: int) -> bool:
    return 2 * file.size_bytes < target_bytes


def key_bounds(
    table: Table, files: Sequence[DataFile], keys: Keys
) -> tuple[pa.RecordBatch, pa.RecordBatch]:
    """The key columns' least and greatest values, a row for each file."""
    names = keys.spec.columns
    lows, highs = zip(*(table.bounds(files, table.leaves[name]) for name in names), strict=True)
    return pa.record_batch(list(lows), names=names), pa.record_batch(list(highs), names=names)


def plan(
    table: Table,
    files: Sequence[DataFile],
    keys: Keys | None,
    *,
    target_bytes: int,
    max_group_bytes: int | None = None,
    budget_bytes: int | None = None,
    full: bool = False,
    purge: bool = False,
) -> Plan:
    oldest_first = sorted(files, key=lambda file: file.run.sequence if file.run else float("inf"))
    mins, maxes = key_bounds(table, oldest_first, keys) if keys else (None, None)
    settings = settings_fingerprint(table, keys) if keys and full else None
    planned = _native.plan(
        [_describe(file, settings) for file in oldest_first],
        clustering=keys.fingerprint if keys else "",
        mins=mins,
        maxes=maxes,
        target_file_bytes=target_bytes,
        max_group_bytes=max_group_bytes,
        budget_bytes=budget_bytes,
        full=full,
        purge=purge,
    )
    groups = [[oldest_first[i] for i in group.files] for group in planned.groups]
    return Plan(groups, sum(group.file_count for group in planned.groups), planned.deferred_bytes)


def _describe(file: DataFile, settings: str | None) -> _native.PlanFile:
    """Given `settings`, a file that was written under others belongs to no run."""
    run = file.run if file.run and settings in (None, file.run.settings) else None
    return _native.PlanFile(
        partition=file.partition.id,
        size_bytes=file.size_bytes,
        row_count=file.input.row_count,
        deleted_row_count=file.deleted_row_count,
        run=run.id if run else "",
        clustering=run.clustering if run else "",
    )


def live_row_count(files: Sequence[DataFile]) -> int:
    """By the table's metadata. Files for which it has no count add nothing."""
    return sum(max((file.input.row_count or 0) - file.deleted_row_count, 0) for file in files)
