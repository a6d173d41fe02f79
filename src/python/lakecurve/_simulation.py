"""Judges layouts by what queries would read, without writing anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

from lakecurve import _native
from lakecurve._arguments import (
    By,
    KeyOptions,
    Queries,
    Size,
    check_counts,
    check_cuts,
    key_spec,
    size_bytes,
    workload,
)
from lakecurve._data import Data, open_data
from lakecurve._warnings import warn


@dataclass(frozen=True, kw_only=True)
class Forecast:
    """What a query reads under one layout, on average."""

    files: int  #: In the whole layout.
    mean_files_opened: float
    mean_row_groups_opened: float
    mean_rows_read: float


@dataclass(frozen=True, kw_only=True)
class Layout(Forecast):
    """One order's result in `compare`."""

    #: An order; "current" for files as they are; "unsorted" for rows cut as they stand.
    name: str
    #: The mean for each workload: "queries", or else each key column and "all".
    files_opened: Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class Advice:
    """The best key that `advise` found. Pass `by` and `order` to `cluster` or `optimize`."""

    by: dict[str, float]  #: Columns and their weights.
    order: str  #: "linear" means that a plain sort is best.
    before: Forecast
    after: Forecast
    worth_rewriting: bool
    #: How many queries repay the rewrite. 0 if none would, or if the size on disk is unknown.
    break_even_queries: float
    log_too_short: bool
    notes: tuple[str, ...]  #: The verdicts, as sentences.


def compare(
    data: Data,
    by: By,
    *,
    orders: Sequence[str] = (),
    queries: Queries | None = None,
    table_name: str = "",
    dialect: str | None = None,
    time_zone: str | None = None,
    files: int | None = None,
    file_size: Size | None = None,
    size_tolerance: float | None = None,
    row_group_rows: int | None = None,
    stats_length: int | None = None,
    seed: int = 0,
    **options: Unpack[KeyOptions],
) -> dict[str, Layout]:
    """Simulates `orders` (by default all that suit the columns), and returns the layouts by name.

    Without `queries`, it generates filters on each key column and on all of them together.
    `table_name` picks this table out of statements that read several. `dialect` ("duckdb",
    "spark", "trino" or "postgres") and `time_zone` (UTC) say how to read them. `stats_length` cuts
    string statistics as Iceberg (16) and Delta (32) do.
    """
    check_counts(stats_length=stats_length)
    cuts = cut_options(files, file_size, size_tolerance, row_group_rows)
    spec = key_spec(by, "hilbert", **options)
    sql = _native.Sql(dialect, time_zone)
    rows = open_data(data, sized=file_size is not None)
    log = None if queries is None else workload(rows, queries, sql, table_name)
    names = [orders] if isinstance(orders, str) else orders
    report = _native.compare(rows, spec, cuts, names, log, stats_length or 0, seed)
    warn(*report.warnings)
    return {
        layout.name: Layout(
            name=layout.name,
            files_opened={
                name: cost.files for name, cost in zip(report.workloads, layout.costs, strict=True)
            },
            **vars(_forecast(layout.file_count, layout.mean)),
        )
        for layout in report.layouts
    }


def advise(
    data: Data,
    queries: Queries,
    *,
    table_name: str = "",
    dialect: str | None = None,
    time_zone: str | None = None,
    max_columns: int = 4,
    consider_tiles: bool = False,
    files: int | None = None,
    file_size: Size | None = None,
    size_tolerance: float | None = None,
    row_group_rows: int | None = None,
    stats_length: int | None = None,
    seed: int = 0,
) -> Advice:
    """Chooses key columns, weights and an order for `queries`. Options are as for `compare`."""
    check_counts(max_columns=max_columns, stats_length=stats_length)
    cuts = cut_options(files, file_size, size_tolerance, row_group_rows)
    rows = open_data(data, sized=file_size is not None)
    advice = _native.advise(
        rows,
        workload(rows, queries, _native.Sql(dialect, time_zone), table_name),
        cuts,
        max_columns=max_columns,
        consider_tiles=consider_tiles,
        stats_length=stats_length or 0,
        seed=seed,
    )
    return Advice(
        by=dict(zip(advice.spec.columns, advice.spec.weights, strict=True)),
        order=advice.spec.order,
        before=_forecast(advice.before.file_count, advice.before.cost),
        after=_forecast(advice.after.file_count, advice.after.cost),
        worth_rewriting=advice.worth_rewriting,
        break_even_queries=advice.break_even_queries,
        log_too_short=advice.log_too_short,
        notes=tuple(advice.notes),
    )


def cut_options(
    files: int | None,
    file_size: Size | None,
    size_tolerance: float | None,
    row_group_rows: int | None,
) -> _native.CutOptions:
    check_cuts(files, file_size, row_group_rows)
    return _native.CutOptions(
        files=files,
        file_bytes=size_bytes(file_size),
        size_tolerance=size_tolerance,
        row_group_rows=row_group_rows,
    )


def _forecast(file_count: int, cost: _native.Cost) -> Forecast:
    return Forecast(
        files=file_count,
        mean_files_opened=cost.files,
        mean_row_groups_opened=cost.row_groups,
        mean_rows_read=cost.rows,
    )
