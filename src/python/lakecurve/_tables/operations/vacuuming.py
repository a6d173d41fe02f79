"""`lakecurve.vacuum`."""

from dataclasses import dataclass

from lakecurve._tables.opening import TableLike, open_committer
from lakecurve._warnings import capped

_MAX_HOURS = 1000 * 365 * 24


@dataclass(frozen=True, kw_only=True)
class VacuumResult:
    """What `vacuum` did. After a dry run, what it would do."""

    files_deleted: int
    paths: tuple[str, ...]  #: Of those files.
    snapshots_expired: int  #: Always 0 in Delta.
    retention_hours: int


@capped()
def vacuum(
    table: TableLike,
    *,
    retention_hours: int | None = None,
    orphans: bool = False,
    force: bool = False,
    dry_run: bool = False,
) -> VacuumResult:
    """Deletes files that no version of the table has needed for `retention_hours`.

    Args:
        table: As for `optimize`.
        retention_hours: How far back time travel must keep working. By default 7 days, or the
            table's own setting if that is longer.
        orphans: In Iceberg, also deletes files as old that no metadata names, such as a killed
            run's. In Delta that is always done.
        force: Allows less than the default, which can break readers and writers still at work.
        dry_run: Only lists the files.
    """
    opened = open_committer(table)
    guard = opened.default_retention_hours()
    hours = guard if retention_hours is None else retention_hours
    if not isinstance(hours, int) or not 0 <= hours <= _MAX_HOURS:
        raise ValueError(f"retention_hours must be an integer from 0 to {_MAX_HOURS}, not {hours}")
    if hours < guard and not force:
        raise ValueError(
            f"a retention of {hours} hours is under the guard of {guard}, and could delete files "
            "that are still in use; force allows it"
        )
    paths, snapshots_expired = opened.vacuum(hours, orphans=orphans, dry_run=dry_run)
    return VacuumResult(
        files_deleted=len(paths),
        paths=tuple(sorted(paths)),
        snapshots_expired=snapshots_expired,
        retention_hours=hours,
    )
