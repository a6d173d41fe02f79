"""`lakecurve.status`."""

from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow.compute as pc

from lakecurve import _native
from lakecurve._arguments import By, Size
from lakecurve._tables.opening import TableLike, open_snapshot
from lakecurve._tables.operations import job, planning
from lakecurve._tables.operations.keys import choose_keys, warn_of_missing_statistics
from lakecurve._warnings import warn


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
    opened = open_snapshot(table)
    listing = opened.listing
    warn(*opened.caveats())
    keys = choose_keys(opened, by, None)
    target_bytes = job.target_file_bytes(opened, target_file_size)
    files = planning.select_files(opened, where, _native.Sql(dialect, time_zone))
    bounds = planning.key_bounds(opened, files, keys) if keys else None
    pending = planning.plan(opened, files, keys, bounds=bounds, target_bytes=target_bytes).files
    is_current = pc.equal(listing.runs.clusterings.take(files), keys.fingerprint if keys else "")
    runs = listing.runs.ids.take(files).filter(is_current)
    depths = {}
    if keys and bounds:
        warn_of_missing_statistics(opened, keys)
        measured = _native.mean_depths(*bounds, listing.partition_numbers[files].tolist())
        depths = dict(zip(keys.spec.columns, measured, strict=True))
    return TableStatus(
        format=opened.format,
        version=opened.version,
        by=tuple(keys.spec.columns) if keys else (),
        order=keys.spec.order if keys else None,
        target_file_size=target_bytes,
        partitions=listing.partition_count(files),
        files=len(files),
        bytes=listing.byte_count(files),
        rows=listing.live_row_count(files),
        deleted_rows=int(listing.deleted_row_counts[files].sum()),
        small_files=int(planning.is_small(listing.size_bytes[files], target_bytes).sum()),
        unclustered_files=len(files) - len(runs),
        runs=len(runs.unique()),
        mean_depth=depths,
        pending_files=len(pending),
        pending_bytes=listing.byte_count(pending),
    )
