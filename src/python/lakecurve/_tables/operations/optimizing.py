"""`lakecurve.optimize`."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from lakecurve import _native
from lakecurve._arguments import By, Queries, Size, read_options
from lakecurve._tables.model.committer import Change, Committer
from lakecurve._tables.model.files import NewFile
from lakecurve._tables.opening import TableLike, open_committer
from lakecurve._tables.operations import advising, job, planning
from lakecurve._tables.operations.keys import Keys, choose_keys, warn_of_missing_statistics
from lakecurve._tables.operations.writing import RewriteTask, Writer
from lakecurve._warnings import warn

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

#: Runs tasks anywhere, and gives their results in order. Raises if one fails.
Runner: TypeAlias = Callable[[Sequence[RewriteTask]], Iterable[list[NewFile]]]


@dataclass(frozen=True, kw_only=True)
class OptimizeResult:
    """What `optimize` did. After a dry run, what it would do, with the output estimated."""

    files_removed: int
    files_added: int
    rows_rewritten: int  #: Deleted rows are not counted.
    bytes_removed: int
    bytes_added: int
    bytes_deferred: int  #: Left for a later run by `budget`.
    by: tuple[str, ...]  #: The key columns. Empty if files were only packed.
    order: str | None
    keys_changed: bool
    committed: bool
    version: int | None  #: The Delta version or Iceberg snapshot id that the table was left at.


def optimize(
    table: TableLike,
    by: By | None = None,
    *,
    order: str | None = None,
    target_file_size: Size | None = None,
    where: str | None = None,
    full: bool = False,
    purge: bool = False,
    queries: Queries | None = None,
    dialect: str | None = None,
    time_zone: str | None = None,
    budget: Size | None = None,
    max_group_size: Size | None = None,
    memory: Size | None = None,
    threads: int | None = None,
    dry_run: bool = False,
    spark: "SparkSession | None" = None,
) -> OptimizeResult:
    """Clusters the files of a table that need it, in one commit that changes no data.

    Args:
        table: A `deltalake.DeltaTable`, the path of one, or a `pyiceberg` table. It is read at its
            latest version, and a handle is brought up to date.
        by: The key columns, or "auto" to choose them for `queries`. They are stored with the table
            and are the default from then on. With none given or stored, small files are packed.
        order: Such as "hilbert" (the first default) or "zorder". Stored like `by`.
        target_file_size: Bytes, or text such as "256MB". By default the table's setting, else the
            size that the last clustering aimed at, else 1 GB.
        where: A SQL filter on partition columns, which picks the partitions to work on.
        full: Reclusters everything, files clustered under earlier keys or settings too, except
            where that would only reproduce the same files.
        purge: Also rewrites every file that has a deleted row.
        queries: SQL filters or SELECT statements, for `by="auto"`. If the advisor finds that
            other keys would not pay, it warns, and unless `full` or `purge` keeps the stored keys
            or, with none, does nothing.
        dialect: "duckdb", "spark", "trino" or "postgres": how to read `where` and `queries`.
        time_zone: That of their times; UTC by default.
        budget: The most bytes to rewrite. The rest is left for later runs.
        max_group_size: The most bytes to cluster together; 150 GB by default.
        memory: The memory for rewriting one group. Larger groups spill to disk.
        threads: The threads for rewriting one group. By default all cores, or `spark.task.cpus`.
        dry_run: Only plans.
        spark: Runs the groups as tasks of this session. The driver commits.

    Raises:
        ConflictError: Another writer changed the schema, or a file that was being rewritten.
        UnsupportedTableError: The table has a feature or a store that cannot be handled safely.
    """
    committer = open_committer(table)
    committer.check_files()
    opened = committer.snapshot
    target_bytes = job.target_file_bytes(opened, target_file_size)
    sql = _native.Sql(dialect, time_zone)
    files = planning.select_files(opened, where, sql)
    if by == "auto":
        reading = read_options(memory, threads)
        choice = advising.advise(opened, files, queries, sql, order, target_bytes, reading)
        keys = advising.advised_keys(opened, choice, insists=full or purge)
        files = files if keys else files[:0]
    elif queries is not None:
        raise ValueError('a table stores no training, so queries are only used with by="auto"')
    else:
        keys = choose_keys(opened, by, order)
    plan = planning.plan(
        opened,
        files,
        keys,
        target_bytes=target_bytes,
        max_group_bytes=_optional_size("max_group_size", max_group_size),
        budget_bytes=_optional_size("budget", budget),
        full=full,
        purge=purge,
    )
    if plan.deferred_bytes and not plan.groups:
        warn(
            f"a budget of {budget} is too small for any of the {plan.deferred_bytes:,} bytes "
            "that are left"
        )
    run: Runner = run_here
    if spark is not None:
        from lakecurve.spark import _run_tasks, _task_threads

        run = functools.partial(_run_tasks, spark)
        threads = _task_threads(spark) if threads is None else threads
    writer = job.make_writer(opened, keys, target_bytes, memory, threads)
    if dry_run:
        if keys:
            warn_of_missing_statistics(opened, keys)
        return _estimate(committer, plan, keys)
    return carry_out(committer, plan, keys, writer, run)


def run_here(tasks: Sequence[RewriteTask]) -> Iterable[list[NewFile]]:
    """One after another, since each uses every thread."""
    return (task() for task in tasks)


def carry_out(
    committer: Committer, plan: planning.Plan, keys: Keys | None, writer: Writer, run: Runner
) -> OptimizeResult:
    """Rewrites the plan's groups, and commits them and any new keys together."""
    estimate = _estimate(committer, plan, keys)
    if not plan.groups and not estimate.keys_changed:
        return estimate
    change = Change(removed=plan.files, properties=keys.properties if keys else {})
    table = committer.snapshot
    numbers = (table.listing.partition_numbers[group[0]] for group in plan.groups)
    partitions = [table.listing.partitions[number] for number in numbers]
    tasks = [
        RewriteTask(writer, table.file_set(group), committer.directory(part))
        for group, part in zip(plan.groups, partitions, strict=True)
    ]
    with job.committing(committer, change, keys, writer, [task.directory for task in tasks]):
        for partition, written in zip(partitions, run(tasks) if tasks else (), strict=True):
            change.added += [(partition, file) for file in written]
    return replace(
        estimate,
        files_added=len(change.added),
        rows_rewritten=sum(file.row_count for _, file in change.added),
        bytes_added=sum(file.size_bytes for _, file in change.added),
        committed=True,
        version=committer.version,
    )


def _estimate(committer: Committer, plan: planning.Plan, keys: Keys | None) -> OptimizeResult:
    listing = committer.snapshot.listing
    size_bytes = listing.byte_count(plan.files)
    return OptimizeResult(
        files_removed=len(plan.files),
        files_added=plan.output_file_count,
        rows_rewritten=listing.live_row_count(plan.files),
        bytes_removed=size_bytes,
        bytes_added=size_bytes,
        bytes_deferred=plan.deferred_bytes,
        by=tuple(keys.spec.columns) if keys else (),
        order=keys.spec.order if keys else None,
        keys_changed=bool(keys and keys.properties),
        committed=False,
        version=committer.version,
    )


def _optional_size(name: str, size: Size | None) -> int | None:
    return None if size is None else job.positive_size(name, size)
