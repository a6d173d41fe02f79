"""`lakecurve.optimize`."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

import pyarrow as pa

from lakecurve import _native
from lakecurve._arguments import By, Queries, Size, query_text, read_options, warn_of_doubts
from lakecurve._data import table_source
from lakecurve._tables import job, planning
from lakecurve._tables.keys import Keys, choose_keys, warn_of_missing_statistics
from lakecurve._tables.opening import TableLike, open_table
from lakecurve._tables.reading import LiveRows
from lakecurve._tables.table import Change, DataFile, Table
from lakecurve._tables.writing import NewFile, RewriteTask, Writer
from lakecurve._warnings import warn

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

#: Runs tasks anywhere, and gives their results in order. Raises if one fails.
Runner: TypeAlias = Callable[[Sequence[RewriteTask]], Iterable[list[NewFile]]]

_MAX_ADVICE_FILES = 256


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
    opened = open_table(table)
    target_bytes = job.target_file_bytes(opened, target_file_size)
    sql = _native.Sql(dialect, time_zone)
    files = planning.select_files(opened, where, sql)
    if by == "auto":
        choice = _advise(
            opened, files, queries, sql, order, target_bytes, read_options(memory, threads)
        )
        keys = _advised_keys(opened, choice, insists=full or purge)
        files = files if keys else []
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
        return _estimate(opened, plan, keys)
    return carry_out(opened, plan, keys, writer, run)


def run_here(tasks: Sequence[RewriteTask]) -> Iterable[list[NewFile]]:
    """One after another, since each uses every thread."""
    return (task() for task in tasks)


def carry_out(
    table: Table, plan: planning.Plan, keys: Keys | None, writer: Writer, run: Runner
) -> OptimizeResult:
    """Rewrites the plan's groups, and commits them and any new keys together."""
    estimate = _estimate(table, plan, keys)
    if not plan.groups and not estimate.keys_changed:
        return estimate
    change = Change(removed=plan.files, properties=keys.properties if keys else {})
    partitions = [group[0].partition for group in plan.groups]
    tasks = [
        RewriteTask(writer, table.schema, [file.input for file in group], table.directory(part))
        for group, part in zip(plan.groups, partitions, strict=True)
    ]
    with job.committing(table, change, keys, writer, [task.directory for task in tasks]):
        for partition, written in zip(partitions, run(tasks) if tasks else (), strict=True):
            change.added += [(partition, file) for file in written]
    return replace(
        estimate,
        files_added=len(change.added),
        rows_rewritten=sum(file.row_count for _, file in change.added),
        bytes_added=sum(file.size_bytes for _, file in change.added),
        committed=True,
        version=table.version,
    )


def _estimate(table: Table, plan: planning.Plan, keys: Keys | None) -> OptimizeResult:
    size_bytes = sum(file.size_bytes for file in plan.files)
    return OptimizeResult(
        files_removed=len(plan.files),
        files_added=plan.output_file_count,
        rows_rewritten=planning.live_row_count(plan.files),
        bytes_removed=size_bytes,
        bytes_added=size_bytes,
        bytes_deferred=plan.deferred_bytes,
        by=tuple(keys.spec.columns) if keys else (),
        order=keys.spec.order if keys else None,
        keys_changed=bool(keys and keys.properties),
        committed=False,
        version=table.version,
    )


def _optional_size(name: str, size: Size | None) -> int | None:
    return None if size is None else job.positive_size(name, size)


def _advised_keys(table: Table, advice: _native.KeyChoice, *, insists: bool) -> Keys | None:
    spec = advice.spec
    if not advice.worth_rewriting and not insists:
        stored = choose_keys(table, None, None)
        if stored is None or (stored.spec.by, stored.spec.order) != (spec.by, spec.order):
            warn(" ".join([*advice.notes, f"Give by={spec.by!r} to cluster by that all the same."]))
        return stored
    warn_of_doubts(advice)
    keys = choose_keys(table, spec.by, spec.order)
    return keys and replace(keys, spec=spec)  # With the training of tiles.


def _advise(
    table: Table,
    files: Sequence[DataFile],
    queries: Queries | None,
    sql: _native.Sql,
    order: str | None,
    target_bytes: int,
    reading: _native.ReadOptions,
) -> _native.KeyChoice:
    if not files:
        raise ValueError('by="auto" needs rows to look at, and there are none')
    spread = files[:: -(-len(files) // _MAX_ADVICE_FILES)]
    # A filter on a partition column is served already, so it must not draw a key to itself.
    schema = pa.schema(each for each in table.schema if each.name not in table.partition_columns)
    source = LiveRows(table.store, schema, [file.input for file in spread]).source()
    partition_bytes = sum(file.size_bytes for file in files) / len({f.partition for f in files})
    # Keys outlast the table's present size, and with a file or two all keys would score the same.
    file_count = min(max(round(partition_bytes / target_bytes), 16), 4096)
    lengths = (table.bounds_rule(leaf).length for leaf in table.leaves.values())
    log = None
    if queries is not None:
        text = query_text(queries)
        all_columns = table_source(table.row_schema.empty_table())
        warn(*_native.Workload.parse(all_columns, text, sql, "", ()).warnings)
        log = _native.Workload.parse(source, text, sql, "", table.partition_columns)
    return _native.choose_key(
        source,
        None,
        order,
        log,
        cuts=_native.CutOptions(files=file_count),
        stats_length=min(filter(None, lengths), default=0),
        reading=reading,
    )
