"""`lakecurve.append`."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lakecurve._arguments import By, Size
from lakecurve._data import ArrowStream, table_source, to_table
from lakecurve._tables import job, planning
from lakecurve._tables.columns import StrictMatcher, conform
from lakecurve._tables.keys import choose_keys
from lakecurve._tables.opening import TableLike, open_table
from lakecurve._tables.optimizing import OptimizeResult, carry_out, run_here
from lakecurve._tables.reading import traits_of
from lakecurve._tables.table import Change, Partition, Table
from lakecurve._tables.traits import Traits
from lakecurve._warnings import warn

_BATCH_ROWS = 1 << 16


@dataclass(frozen=True, kw_only=True)
class AppendResult:
    """What `append` did."""

    files_added: int
    rows_added: int
    bytes_added: int
    version: int | None  #: The Delta version or Iceberg snapshot id that added the rows.
    compaction: OptimizeResult | None  #: The commit that followed, if small files had piled up.


def append(
    table: TableLike,
    data: ArrowStream,
    *,
    by: By | None = None,
    order: str | None = None,
    target_file_size: Size | None = None,
    compact_after: int | None = 16,
    memory: Size | None = None,
    threads: int | None = None,
) -> AppendResult:
    """Adds rows to a table in one commit, clustered by its keys and cut into well-sized files.

    Args:
        table: As for `optimize`. It must exist.
        data: Any Arrow-compatible table; it is held in memory. Columns are matched by name and cast
            to the table's types where no value changes. Those that are missing are null; any extra
            one is an error. A pandas index that has a name is a column.
        by: As for `optimize`, like `order`, `target_file_size`, `memory` and `threads`.
        compact_after: Once a partition that got rows has this many files under half the target
            size, those are compacted in a second commit. None never compacts. If compaction fails,
            that is a warning, since the rows have been added.

    Raises:
        ConflictError: Another writer changed the table's schema or settings, or dropped it.
        UnsupportedTableError: As for `optimize`, or the table has constraints that are not checked.
    """
    if compact_after is not None and compact_after < 2:
        raise ValueError(f"compact_after must be at least 2, or None, not {compact_after}")
    opened = open_table(table)
    keys = choose_keys(opened, by, order)
    target_bytes = job.target_file_bytes(opened, target_file_size)
    writer = job.make_writer(opened, keys, target_bytes, memory, threads)
    rows = _conform(to_table(data), opened.row_schema)

    change = Change(adds_rows=rows.num_rows > 0, properties=keys.properties if keys else {})
    if rows.num_rows or change.properties:
        parts = opened.split(rows) if rows.num_rows else ()
        traits = _newest_traits(opened)
        with job.committing(opened, change, keys, writer, directories=()):
            for partition, part in parts:
                directory = opened.directory(partition)
                source = table_source(part.replace_schema_metadata(opened.new_footer_keys))
                written = writer.write(source, part.num_rows, traits, directory)
                change.added += [(partition, file) for file in written]

    compaction = None
    if compact_after is not None and change.added:
        touched = {partition for partition, _ in change.added}
        try:
            compaction = _compact(table, touched, compact_after, target_bytes, memory, threads)
        except Exception as error:  # A caller who saw it raised would add the rows again.
            warn(f"the rows were added, but compacting small files failed: {error}")
    return AppendResult(
        files_added=len(change.added),
        rows_added=rows.num_rows,
        bytes_added=sum(file.size_bytes for _, file in change.added),
        version=opened.version,
        compaction=compaction,
    )


def _newest_traits(table: Table) -> Traits:
    try:
        return traits_of(table.store, table.schema, [file.input for file in table.files[-1:]])
    except (FileNotFoundError, ValueError):  # New rows do not depend on old files.
        return Traits()


def _conform(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    # pandas exports an index that counts by a step as no more than its ends.
    for index in (rows.schema.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and index["name"] not in (None, *rows.column_names):
            labels = np.arange(index["start"], index["stop"], index["step"])
            if len(labels) == rows.num_rows:
                rows = rows.append_column(str(index["name"]), [labels])
    batches = rows.to_batches(_BATCH_ROWS)
    return pa.Table.from_batches((conform(b, schema, StrictMatcher()) for b in batches), schema)


def _compact(
    table: TableLike,
    partitions: Collection[Partition],
    threshold: int,
    target_bytes: int,
    memory: Size | None,
    threads: int | None,
) -> OptimizeResult | None:
    """Shows the planner only small files, so that an append never pays for a large rewrite."""
    opened = open_table(table)
    small = defaultdict(list)
    for file in opened.files:
        if file.partition in partitions and planning.is_small(file, target_bytes):
            small[file.partition].append(file)
    piled = [file for files in small.values() if len(files) >= threshold for file in files]
    if not piled:
        return None
    keys = choose_keys(opened, None, None)
    plan = planning.plan(opened, piled, keys, target_bytes=target_bytes)
    if not plan.groups:
        return None
    writer = job.make_writer(opened, keys, target_bytes, memory, threads)
    return carry_out(opened, plan, keys, writer, run_here)
