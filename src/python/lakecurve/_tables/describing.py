"""The results of the table operations, as `lakecurve-table` prints them."""

from lakecurve._native import format_bytes, format_count
from lakecurve._tables.operations.reporting import TableStatus
from lakecurve._tables.operations.rewriting import OptimizeResult
from lakecurve._tables.operations.vacuuming import VacuumResult


def _files(count: int, size_bytes: int) -> str:
    return f"{format_count(count, 'file')} ({format_bytes(size_bytes)})"


def _keys(result: OptimizeResult | TableStatus) -> str:
    return f"{', '.join(result.by)} ({result.order})" if result.by else "none"


def describe_optimize(result: OptimizeResult, dry_run: bool) -> str:
    lines = []
    if result.keys_changed:
        lines.append(f"{'Would set' if dry_run else 'Set'} the keys to {_keys(result)}.")
    if result.files_removed:
        rows = format_count(result.rows_rewritten, "row")
        lines.append(
            f"{'Would rewrite' if dry_run else 'Rewrote'} {rows}: "
            f"{_files(result.files_removed, result.bytes_removed)} into "
            f"{'about ' if dry_run else ''}{result.files_added:,} "
            f"({format_bytes(result.bytes_added)})"
            + (f", in {result.commits:,} commits." if result.commits > 1 else ".")
        )
    elif result.committed and not result.keys_changed:
        lines.append("Changed only the table's metadata.")
    if result.bytes_deferred:
        later = "later run" if result.files_removed else "run with a larger one"
        lines.append(f"The budget leaves {format_bytes(result.bytes_deferred)} for a {later}.")
    return "\n".join(lines) or "Nothing to do."


def describe_status(result: TableStatus, dry_run: bool) -> str:
    deleted = f"{result.deleted_rows:,} deleted"
    if result.equality_deletes:
        deleted += (
            f", less the matches of {format_count(result.equality_deletes, 'equality delete')}"
        )
    clustered = format_count(result.files - result.unclustered_files, "file")
    facts = {
        "Table": f"{result.format}, version {result.version}",
        "Keys": _keys(result),
        "Rows": f"{result.rows:,}, and {deleted}",
        "Files": f"{result.files:,} ({format_bytes(result.bytes)}) in "
        + format_count(result.partitions, "partition"),
        "Small": f"{result.small_files:,} under half of {format_bytes(result.target_file_size)}",
        "Clustered": f"{clustered}, with {format_count(result.runs, 'run')} of ours",
    }
    table = [f"{name:<12}{text}" for name, text in facts.items()]
    return "\n".join([*_verdict(result), "", *_depths(result), "", *table])


def _verdict(result: TableStatus) -> list[str]:
    lines = []
    if result.stale_files:
        lines.append(
            f"Needs full: the keys have changed, and only `optimize --full` rewrites the "
            f"{format_count(result.stale_files, 'file')} clustered by earlier ones."
        )
    if result.pending_files:
        share = result.pending_bytes / max(result.bytes, 1)
        lines.append(
            f"A run is due: `optimize` would rewrite "
            f"{_files(result.pending_files, result.pending_bytes)}, {share:.0%} of the bytes."
        )
    lines = lines or ["Healthy: `optimize` has nothing to rewrite."]
    if result.claimed_files:
        lines.append(
            f"Another engine has clustered {format_count(result.claimed_files, 'file')}, which "
            "only `optimize --full` rewrites."
        )
    return lines


def _depths(result: TableStatus) -> list[str]:
    if not result.by:
        return ["The table has no keys. Give --by to see how well it is clustered by some."]
    title = "Files that one value opens"
    columns = {
        "now": result.mean_depth,
        "after a run": result.planned_depth,
        "ideal": result.ideal_depth,
    }
    width = max(len(title), *(len(name) + 2 for name in result.by))
    rows = [(title, *columns)]
    rows += [
        (f"  {name}", *(f"{each[name]:,.1f}" for each in columns.values())) for name in result.by
    ]
    return [f"{name:<{width}}{now:>9}{planned:>14}{ideal:>9}" for name, now, planned, ideal in rows]


def describe_vacuum(result: VacuumResult, dry_run: bool) -> str:
    files = format_count(result.files_deleted, "file")
    summary = f"{'Would delete' if dry_run else 'Deleted'} {files}"
    if result.snapshots_expired:
        summary += f" of {format_count(result.snapshots_expired, 'expired snapshot')}"
    summary += f", keeping the last {format_count(result.retention_hours, 'hour')}."
    return "\n".join([*(result.paths if dry_run else ()), summary])
