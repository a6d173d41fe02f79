"""Writes a table as clustered Parquet files."""

import pathlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from lakecurve import _native
from lakecurve._arguments import (
    By,
    KeyOptions,
    Size,
    cut_options,
    key_spec,
    read_options,
    size_bytes,
    warn_of_doubts,
)
from lakecurve._data import Data, Path, open_data, path_text
from lakecurve._key import Key
from lakecurve._queries import Queries, QueryLog
from lakecurve._tables.opening import is_table
from lakecurve._warnings import warn


@dataclass(frozen=True, kw_only=True)
class ClusterResult:
    """What `cluster` wrote."""

    rows: int
    files: int
    #: In key order within each partition. A `Path` each, or text if `out` was a URI.
    paths: tuple[pathlib.Path | str, ...]
    key: Key | None  #: None if no single key served, as for a table without rows.


def cluster(
    data: Data,
    by: By | Key,
    out: Path,
    *,
    order: str | None = None,
    queries: Queries | None = None,
    table_name: str = "",
    query_column: str = "",
    ignore_unknown_columns: bool = False,
    dialect: str | None = None,
    time_zone: str | None = None,
    files: int | None = None,
    file_size: Size | None = None,
    size_tolerance: float | None = None,
    row_group_rows: int | None = None,
    codec: str | None = None,
    codec_level: int | None = None,
    bloom: Sequence[str] | None = None,
    page_checksums: bool | None = None,
    where: str = "",
    overwrite: bool = False,
    memory: Size | None = None,
    threads: int | None = None,
    spill_directory: Path = "",
    **options: Unpack[KeyOptions],
) -> ClusterResult:
    """Writes the rows of `data` into the directory `out`, which appears whole or not at all.

    Paths may be s3://, gs://, abfs:// or file:// URIs, given as text.

    `by` names the key columns, or is a fitted `Key`, or is "auto" to take the columns, and the
    order unless one is given, from `advise` on `queries`. The order "tiles" trains on `queries`.
    `where` picks Hive partitions. `dialect` and `time_zone` say how to read both. Files hold
    `file_size` each (1 GB) unless their number is given. `codec`, the `bloom` columns and
    `page_checksums` are the input's unless given. `overwrite` replaces an earlier output of
    `cluster`, or with `where` those partitions of it, and nothing else. Rows beyond `memory` (1 GB)
    wait in `spill_directory` (beside `out`).
    """
    if is_table(data):
        raise TypeError("a Delta or Iceberg table is clustered in place, by lakecurve.optimize")
    reading = read_options(memory, threads)
    cuts = cut_options(files, file_size, size_tolerance, row_group_rows)
    if isinstance(by, Key) and (order is not None or queries is not None or options):
        raise ValueError("a fitted Key takes no order, queries or key options")
    if by == "auto" and options:
        raise ValueError('by="auto" takes no key options')
    rows = open_data(data, sized=by == "auto" and file_size is not None)
    sql = _native.Sql(dialect, time_zone)

    spec = None
    if not isinstance(by, Key):
        chosen = rows.where(where, sql) if isinstance(rows, _native.Input) else rows
        named = None if by == "auto" else key_spec(by, order or "hilbert", **options)
        log = None
        if queries is not None:
            saved = QueryLog(queries, sql, table_name, query_column, ignore_unknown_columns)
            log, _ = saved.read(chosen)
        choice = _native.choose_key(chosen, named, order, log, cuts=cuts, reading=reading)
        warn_of_doubts(choice)
        spec, cuts = choice.spec, choice.cuts

    rewrite = _native.RewriteOptions(
        spec,
        key=by._key if isinstance(by, Key) else None,
        cuts=cuts,
        codec=codec,
        codec_level=codec_level,
        bloom=[bloom] if isinstance(bloom, str) else bloom,
        page_checksums=page_checksums,
        memory_bytes=size_bytes(memory),
        threads=threads,
        spill_directory=path_text(spill_directory),
    )
    written = _native.cluster(rows, path_text(out), rewrite, where, sql, overwrite)
    warn(*written.warnings)
    paths = tuple(
        file.path if "://" in file.path else pathlib.Path(file.path) for file in written.files
    )
    key = None if written.key is None else Key(written.key)
    return ClusterResult(rows=written.row_count, files=len(paths), paths=paths, key=key)
