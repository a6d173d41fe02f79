"""What `optimize` does with a table that others write to: their deletes, and their clustering.

A table gets 30 daily appends, each followed by `optimize`, and six deletes by deltalake or
pyiceberg, which copy the files that they touch. Only rows and files are counted. The order in which
deltalake writes rows moves the figures a little from run to run.
"""

import argparse
import itertools
import statistics
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from lakes import FORMATS, DeltaLake, Lake

import lakecurve

_DAYS = 30
_DAILY_ROWS = 20_000
_CUSTOMERS = 100_000
_KEYS = ["day", "customer"]

#: Each draws a filter, given the number of days so far.
_DELETES: dict[str, Callable[[np.random.Generator, int], str]] = {
    "1 row": lambda draw, days: f"id = {draw.integers(days * _DAILY_ROWS)}",
    "5 rows": lambda draw, days: f"id IN {tuple(draw.integers(0, days * _DAILY_ROWS, 5).tolist())}",
    "a customer": lambda draw, days: f"customer = {draw.integers(_CUSTOMERS)}",
}


def one_day(draw: np.random.Generator, day: int) -> pa.Table:
    return pa.table(
        {
            "id": day * _DAILY_ROWS + np.arange(_DAILY_ROWS),
            "day": np.full(_DAILY_ROWS, day),
            "customer": draw.integers(0, _CUSTOMERS, _DAILY_ROWS),
            "amount": draw.random(_DAILY_ROWS),
        }
    )


def depth(lake: Lake) -> float:
    return statistics.mean(lakecurve.status(lake.table, _KEYS).mean_depth.values())


def fresh_depth(lake: Lake, file_size: str | None) -> float:
    """With no size, in as many files as it has now."""
    with tempfile.TemporaryDirectory() as folder:
        copy = type(lake)(Path(folder))
        copy.fill(lake.read())
        lakecurve.optimize(copy.table, _KEYS, target_file_size=file_size, full=True)
        if file_size is None:
            size = lakecurve.status(copy.table).bytes // len(lake.files())
            lakecurve.optimize(copy.table, target_file_size=size, full=True)
        return depth(copy)


def history(lake: Lake, kind: str, days: list[int], size: str, seed: int) -> tuple[float, float]:
    """Rows rewritten for each that the deletes copied, and the worst depth beside a fresh one."""
    draw = np.random.default_rng(seed)
    copied = rewritten = 0
    worst = 0.0
    lake.create(one_day(draw, 0).schema, (), {})
    for day in range(1, _DAYS + 1):
        lake.append(one_day(draw, day - 1))
        lakecurve.optimize(lake.table, _KEYS, target_file_size=size)
        for _ in range(days.count(day)):
            before = set(lake.files())
            lake.table.delete(_DELETES[kind](draw, day))
            copied += sum(pq.read_metadata(f).num_rows for f in set(lake.files()) - before)
            rewritten += lakecurve.optimize(lake.table).rows_rewritten
            worst = max(worst, depth(lake) / fresh_depth(lake, size))
    return rewritten / copied, worst


def deletes(seeds: int) -> None:
    print("Six deletes: rows rewritten over rows copied, and the worst depth over a fresh layout's")
    schedules = {"at the end": [_DAYS] * 6, "every 5 days": list(range(5, _DAYS + 1, 5))}
    for name, size, when, kind in itertools.product(
        FORMATS, ("100KB", "400KB"), schedules, _DELETES
    ):
        figures = []
        for seed in range(seeds):
            with tempfile.TemporaryDirectory() as folder:
                lake = FORMATS[name](Path(folder))
                figures.append(history(lake, kind, schedules[when], size, seed))
        text = "".join(f"{rows:8.2f}x{deep:6.2f}x" for rows, deep in figures)
        print(f"  {name:9}{size:7}{when:14}{kind:12}{text}", flush=True)


def others(seeds: int) -> None:
    print("Files of deltalake's z_order: depth over ours, and the share of rows that we rewrite")
    for top, size, seed in itertools.product((1000, 100_000), (400_000, 1_000_000), range(seeds)):
        with tempfile.TemporaryDirectory() as folder:
            draw, lake = np.random.default_rng(seed), DeltaLake(Path(folder))
            columns = {name: draw.integers(0, top, _DAYS * _DAILY_ROWS) for name in _KEYS}
            lake.fill({**columns, "amount": draw.random(_DAYS * _DAILY_ROWS)})
            lake.table.optimize.z_order(_KEYS, target_size=size)
            sizes = [file.stat().st_size for file in lake.files()]
            target = str(statistics.median_high(sizes))
            ratio = depth(lake) / fresh_depth(lake, None)
            rows = lakecurve.optimize(lake.table, _KEYS, target_file_size=target).rows_rewritten
            share = rows / _DAYS / _DAILY_ROWS
            print(f"  keys below {top:<8,}{len(sizes):4} files{ratio:8.2f}x{share:7.0%}")


def main() -> None:
    parts = {each.__name__: each for each in (deletes, others)}
    parser = argparse.ArgumentParser("scripts/bench unattended", description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in [options.only] if options.only else parts:
        parts[name](options.seeds)


if __name__ == "__main__":
    main()
