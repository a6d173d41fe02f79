"""`lakecurve.status`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lakecurve import _native
from lakecurve._arguments import By, Size
from lakecurve._tables import job, planning
from lakecurve._tables.keys import Keys, choose_keys, warn_of_missing_statistics
from lakecurve._tables.opening import TableLike, open_table
from lakecurve._tables.table import DataFile, Table


@dataclass(frozen=True, kw_only=True)
class TableStatus:
    """How well a table is clustered."""

    format: str  #: "delta" or "iceberg".
    version: int | None  #: The Delta version or Iceberg snapshot id.
    by: tuple[str, ...]
    order: str | None
    target_file_size: int
    partitions: int
    files: int
    bytes: int
    rows: int  #: Live rows, in the files for which the table has a count.
    deleted_rows: int  #: Rows that files still hold, and readers must leave out.
    small_files: int  #: Under half the target size.
    unclustered_files: int  #: Not clustered by these keys.
    runs: int  #: Sets of files that were clustered together by these keys.
    #: For each key column, about how many of a partition's files a filter for one value opens.
    mean_depth: Mapping[str, float]
    pending_files: int  #: What `optimize` would rewrite now.
    pending_bytes: int


def status(
    table: TableLike,
    by: By | None = None,
    *,
    target_file_size: Size | None = None,
    where: str | None = None,
    dialect: str | None = None,
    time_zone: str | None = None,
) -> TableStatus:
    """Reports from the table's metadata, and changes nothing. Arguments are as for `optimize`."""
    opened = open_table(table)
    keys = choose_keys(opened, by, None)
    target_bytes = job.target_file_bytes(opened, target_file_size)
    files = planning.select_files(opened, where, _native.Sql(dialect, time_zone))
    pending = planning.plan(opened, files, keys, target_bytes=target_bytes).files
    runs = [f.run for f in files if keys and f.run and f.run.clustering == keys.fingerprint]
    if keys:
        warn_of_missing_statistics(opened, keys)
    return TableStatus(
        format=opened.format,
        version=opened.version,
        by=tuple(keys.spec.columns) if keys else (),
        order=keys.spec.order if keys else None,
        target_file_size=target_bytes,
        partitions=len({file.partition for file in files}),
        files=len(files),
        bytes=sum(file.size_bytes for file in files),
        rows=planning.live_row_count(files),
        deleted_rows=sum(file.deleted_row_count for file in files),
        small_files=sum(planning.is_small(file, target_bytes) for file in files),
        unclustered_files=len(files) - len(runs),
        runs=len(set(runs)),
        mean_depth=_mean_depths(opened, files, keys) if keys else {},
        pending_files=len(pending),
        pending_bytes=sum(file.size_bytes for file in pending),
    )


def _mean_depths(table: Table, files: Sequence[DataFile], keys: Keys) -> dict[str, float]:
    numbers: dict[object, int] = {}
    partitions = [numbers.setdefault(file.partition, len(numbers)) for file in files]
    depths = _native.mean_depths(*planning.key_bounds(table, files, keys), partitions)
    return dict(zip(keys.spec.columns, depths, strict=True))
