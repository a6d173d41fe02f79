"""`lakecurve.status`."""

from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow.compute as pc

from lakecurve import _native
from lakecurve._arguments import By, Size
from lakecurve._tables.opening import TableLike, open_snapshot
from lakecurve._tables.operations import planning, settings
from lakecurve._tables.operations.keys import choose_keys, warn_of_missing_statistics
from lakecurve._warnings import capped, warn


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
    rows: int  #: Less `deleted_rows`, in the files for which the table has a count.
    deleted_rows: int  #: Rows that files still hold, and readers must leave out by position.
    equality_deletes: int  #: Keys that readers must look every older row up in.
    small_files: int  #: Under half the target size.
    unclustered_files: int  #: Not clustered by these keys, by us or as well by another tool.
    stale_files: int  #: Of those, the ones that we clustered by other keys. They wait for `full`.
    claimed_files: int  #: Likewise, those that another engine's liquid clustering has claimed.
    runs: int  #: Sets of files that were clustered together by these keys.
    #: For each key column, about how many of a partition's files a filter for one value opens.
    mean_depth: Mapping[str, float]
    planned_depth: Mapping[str, float]  #: About what it would be after `optimize`.
    ideal_depth: Mapping[str, float]  #: What it would be in a perfect grid of the target size.
    pending_files: int  #: What `optimize` would rewrite now.
    pending_bytes: int
    #: "needs full" if there are stale files, else "due" if some are pending, else "healthy".
    verdict: str


@capped()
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
    layout = settings.choose_layout(
        opened, keys, settings.target_file_bytes(opened, target_file_size)
    )
    files = planning.select_files(opened, where, _native.Sql(dialect, time_zone))
    plan = planning.plan(opened, files, layout, forecast=True)
    clusterings = listing.runs.clusterings.take(files)
    runs = listing.runs.ids.take(files).filter(pc.equal(clusterings, layout.clustering))
    stale_count = len(files) - clusterings.null_count - len(runs) if keys else 0
    if keys:
        warn_of_missing_statistics(opened, keys)
    by = tuple(keys.spec.columns) if keys else ()
    depths = dict(zip(by, plan.depths, strict=True))
    return TableStatus(
        format=opened.format,
        version=opened.version,
        by=by,
        order=keys.spec.order if keys else None,
        target_file_size=layout.target_bytes,
        partitions=listing.partition_count(files),
        files=len(files),
        bytes=listing.byte_count(files),
        rows=listing.live_row_count(files),
        deleted_rows=int(listing.deleted_row_counts[files].sum()),
        equality_deletes=opened.equality_delete_count(files),
        small_files=int(planning.is_small(listing.size_bytes[files], layout.target_bytes).sum()),
        unclustered_files=len(files) - len(runs) - len(plan.well_clustered),
        stale_files=stale_count,
        claimed_files=len(listing.providers.take(files).drop_null()),
        runs=len(runs.unique()),
        mean_depth={name: round(depth.now, 3) for name, depth in depths.items()},
        planned_depth={name: round(depth.planned, 3) for name, depth in depths.items()},
        ideal_depth={name: round(depth.ideal, 3) for name, depth in depths.items()},
        pending_files=len(plan.files),
        pending_bytes=listing.byte_count(plan.files),
        verdict="needs full" if stale_count else "due" if plan.groups else "healthy",
    )
