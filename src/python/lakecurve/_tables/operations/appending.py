"""`lakecurve.append`."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lakecurve import _native
from lakecurve._arguments import By, Size
from lakecurve._data import ArrowStream, table_source, to_table
from lakecurve._tables.model.columns import without_voids
from lakecurve._tables.model.committer import Change, Committer
from lakecurve._tables.model.files import Partition, Positions
from lakecurve._tables.model.snapshot import Snapshot
from lakecurve._tables.opening import TableLike, open_committer
from lakecurve._tables.operations import planning, rewriting, settings
from lakecurve._tables.operations.conforming import conform
from lakecurve._tables.operations.job import Job
from lakecurve._tables.operations.keys import choose_keys
from lakecurve._tables.operations.rewriting import OptimizeResult
from lakecurve._tables.operations.writing import Writer
from lakecurve._warnings import capped, warn

_BATCH_ROWS = 1 << 16


@dataclass(frozen=True, kw_only=True)
class AppendResult:
    """What `append` did."""

    files_added: int
    rows_added: int
    bytes_added: int
    version: int | None  #: The Delta version or Iceberg snapshot id that added the rows.
    compaction: OptimizeResult | None  #: The commit that followed, if small files had piled up.


@capped()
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
            to the table's types where no value changes. Those that are missing take their default,
            or null; any extra one is an error. A pandas index that has a name is a column.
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
    committer = open_committer(table)
    committer.check_files()
    opened = committer.snapshot
    keys = choose_keys(opened, by, order)
    target_bytes = settings.target_file_bytes(opened, target_file_size)
    job = Job(committer, settings.choose_layout(opened, keys, target_bytes), memory, threads)
    opened.check_storable()
    rows = _conform(to_table(data), committer)

    change = job.new_change()
    change.new_row_count = rows.num_rows
    if rows.num_rows or change.properties:
        job.check(change)
        parts = committer.split(rows) if rows.num_rows else ()
        present = _newest_settings(opened, job.writer)
        directories: set[str] = set()
        with job.committing(change, directories):
            for partition, part in parts:
                directories.add(directory := committer.directory(partition))
                source = table_source(part.replace_schema_metadata(committer.new_footer_keys))
                written = job.writer.write(source, present, directory)
                change.added += [(partition, file) for file in written]

    compaction = None
    if compact_after and (touched := _crowded(opened, change, compact_after, target_bytes)):
        try:
            compaction = _compact(table, touched, compact_after, target_bytes, memory, threads)
        except Exception as error:  # A caller who saw it raised would add the rows again.
            warn(f"the rows were added, but compacting small files failed: {error}")
    return AppendResult(
        files_added=len(change.added),
        rows_added=rows.num_rows,
        bytes_added=sum(file.size_bytes for _, file in change.added),
        version=committer.version,
        compaction=compaction,
    )


def _newest_settings(table: Snapshot, writer: Writer) -> _native.FileSettings | None:
    try:
        return writer.settings_of(table.file_set(table.listing.all[-1:]).open())
    except (OSError, ValueError, NotImplementedError):  # New rows do not depend on old files.
        return None


def _conform(rows: pa.Table, committer: Committer) -> pa.Table:
    """In the table's `row_schema`, less its void columns."""
    names = pa.schema(dict.fromkeys(rows.column_names, pa.bool_()), rows.schema.metadata)
    for name, start, step, size in _native.named_ranges(names):
        if size == rows.num_rows:
            rows = rows.append_column(name, [start + step * np.arange(size)])
    schema, defaults = committer.snapshot.row_schema, committer.write_defaults()
    batches = (conform(batch, schema, defaults) for batch in rows.to_batches(_BATCH_ROWS))
    return pa.Table.from_batches(batches, without_voids(schema)[0])


def _small_files(
    table: Snapshot, partitions: Collection[Partition], target_bytes: int
) -> dict[Partition, Positions]:
    listing = table.listing
    small = np.flatnonzero(planning.is_small(listing.size_bytes, target_bytes))
    numbers = listing.partition_numbers[small]
    known = enumerate(listing.partitions)
    return {each: small[numbers == number] for number, each in known if each in partitions}


def _crowded(table: Snapshot, change: Change, threshold: int, target_bytes: int) -> set[Partition]:
    """The partitions that got rows, and that `change` leaves with so many small files."""
    counts = Counter[Partition]()
    for partition, file in change.added:
        counts[partition] += bool(planning.is_small(file.size_bytes, target_bytes))
    for partition, files in _small_files(table, counts, target_bytes).items():
        counts[partition] += len(files)
    return {partition for partition, count in counts.items() if count >= threshold}


def _compact(
    table: TableLike,
    partitions: Collection[Partition],
    threshold: int,
    target_bytes: int,
    memory: Size | None,
    threads: int | None,
) -> OptimizeResult | None:
    """Shows the planner only small files, so that an append never pays for a large rewrite."""
    committer = open_committer(table)
    committer.check_files()
    opened = committer.snapshot
    small = _small_files(opened, partitions, target_bytes).values()
    if not (piled := [files for files in small if len(files) >= threshold]):
        return None
    layout = settings.choose_layout(opened, choose_keys(opened, None, None), target_bytes)
    plan = planning.plan(opened, np.sort(np.concatenate(piled)), layout)
    if not plan.groups:
        return None
    return rewriting.carry_out(Job(committer, layout, memory, threads), plan)
