"""Measures peak memory under a budget, and output size, on tables with awkward rows.

    scripts/bench memory [cluster] [simulate] [optimize] [size] [--only NAME] [--data DIR]

Every run is a process of its own. The tables are written with pyarrow's defaults, unless they say
otherwise.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cluster_bench import MB, PROGRAM, size_of, spawn

if TYPE_CHECKING:
    import pyarrow as pa

BUDGET_MB = 256


def noise(count: int, length: int) -> "pa.Array":
    """Distinct strings, which Snappy cannot shrink."""
    import numpy as np
    import pyarrow as pa

    letters = np.random.default_rng(length).integers(48, 112, count * length, np.uint8)
    offsets = np.arange(count + 1, dtype=np.int32) * length
    return pa.StringArray.from_buffers(count, pa.py_buffer(offsets), pa.py_buffer(letters))


def keys(rows: int, seed: int = 0) -> dict[str, Any]:
    import numpy as np

    random = np.random.default_rng(seed)
    return {"x": random.integers(0, 1 << 30, rows), "y": random.integers(0, 1 << 30, rows)}


def after_nulls(nulls: int, values: "pa.Array") -> dict[str, Any]:
    import pyarrow as pa

    column = pa.chunked_array([pa.nulls(nulls, values.type), values])
    return {**keys(len(column)), "s": column}


def blobs_in_lists() -> dict[str, Any]:
    import pyarrow as pa

    return after_nulls(200_000, pa.ListArray.from_arrays(range(0, 6001, 6), noise(6000, 100_000)))


def late_blobs() -> dict[str, Any]:
    """The large rows are spread over the input, and last in key order."""
    import numpy as np

    table = after_nulls(300_000, noise(1000, 700_000))
    order = np.random.default_rng(1).permutation(len(table["s"]))
    return {"x": order, "y": order, "s": table["s"].take(order)}


def wide(columns: int, rows: int, seed: int = 0) -> dict[str, Any]:
    import numpy as np

    random = np.random.default_rng(seed)
    return {**keys(rows, seed), **{f"c{i}": random.random(rows) for i in range(columns - 2)}}


def repeated(distinct: int, length: int, rows: int) -> dict[str, Any]:
    import numpy as np
    import pyarrow as pa

    codes = np.random.default_rng(1).integers(0, distinct, rows, np.int32)
    return {**keys(rows), "s": pa.DictionaryArray.from_arrays(codes, noise(distinct, length))}


#: Each gives the columns of its files, in turn.
TABLES: dict[str, Callable[[], Iterator[dict[str, Any]]]] = {
    "null rows, then 700 KB blobs": lambda: iter([after_nulls(200_000, noise(1000, 700_000))]),
    "3 KB keys": lambda: iter([{**keys(200_000), "x": noise(200_000, 3000)}]),
    "450 columns": lambda: iter([wide(450, 150_000)]),
    "blobs in lists": lambda: iter([blobs_in_lists()]),
    "blobs late in key order": lambda: iter([late_blobs()]),
    "repeated 7 KB strings": lambda: iter([repeated(100, 7000, 200_000)]),
    "1,200 files of 200 columns": lambda: (wide(200, 200, seed) for seed in range(1200)),
    "tiny rows, then 128 KB ones": lambda: iter([after_nulls(60_000, noise(3000, 128 << 10))]),
    "600 strings of 3 KB": lambda: iter([repeated(600, 3000, 200_000)]),
    "15,000 strings of 160 bytes": lambda: iter([repeated(15_000, 160, 1_000_000)]),
    "10,000 strings of 3 KB": lambda: iter([repeated(10_000, 3000, 240_000)]),
    "20,000 strings of 40 bytes": lambda: iter([repeated(20_000, 40, 480_000)]),
}
NAMES = list(TABLES)
#: The tables of each part.
PARTS = {
    "cluster": NAMES[:8],
    "simulate": NAMES[:2],
    "optimize": NAMES[5:7],
    "size": NAMES[8:],
}
SMALL_BUDGETS_MB = {NAMES[7]: 32}


# These run in a child, as they import much.


def generate(name: str, directory: str) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    staging = Path(f"{directory}.partial")
    staging.mkdir(parents=True, exist_ok=True)
    for number, columns in enumerate(TABLES[name]()):
        pq.write_table(pa.table(columns), staging / f"{number:04}.parquet", store_schema=False)
    staging.rename(directory)


def convert(directory: str) -> None:
    import deltalake

    deltalake.convert_to_deltalake(directory)


def optimize(directory: str, threads: int) -> None:
    import lakecurve

    lakecurve.optimize(directory, ["x", "y"], full=True, memory=BUDGET_MB * MB, threads=threads)


def duckdb_sort(source: str, out: str) -> None:
    import duckdb

    Path(out).mkdir()
    with duckdb.connect() as connection:
        connection.read_parquet(f"{source}/*.parquet").create_view("source")
        connection.execute("COPY (FROM source ORDER BY x, y) TO ?", [f"{out}/all.parquet"])


def in_child(function: Callable[..., None], *arguments: object) -> list[object]:
    return [sys.executable, __file__, "--call", json.dumps([function.__name__, *arguments])]


class Bench:
    def __init__(self, data: Path, scratch: Path, threads: int) -> None:
        self.data = data
        self.scratch = scratch
        self.out = scratch / "out"
        self.threads = threads

    def table(self, name: str) -> Path:
        directory = self.data / name.replace(" ", "-").replace(",", "")
        if not directory.exists():
            spawn(*in_child(generate, name, str(directory)))
        return directory

    def measure(self, what: str, name: str, command: list[object], note: Callable[[], str]) -> None:
        _, _, usage = spawn(*command)
        budget = SMALL_BUDGETS_MB.get(name, BUDGET_MB)
        print(
            f"{what:10}{name:30}{budget:10}{usage.ru_maxrss / 1024:10.0f}"
            f"{usage.ru_utime + usage.ru_stime:8.1f}  {note()}",
            flush=True,
        )
        shutil.rmtree(self.out, ignore_errors=True)

    def run(self, what: str, name: str, *options: object, note: Callable[[], str] = str) -> None:
        budget = ["--memory", SMALL_BUDGETS_MB.get(name, BUDGET_MB) * MB, "--threads", self.threads]
        command = [PROGRAM, what, self.table(name), *options, *budget, "--quiet"]
        self.measure(what, name, command, note)

    def cluster(self, name: str, note: Callable[[], str] = str) -> None:
        self.run("cluster", name, "--by", "x,y", "--out", self.out, note=note)

    def simulate(self, name: str) -> None:
        column = "x" if name == "3 KB keys" else "s"
        queries = self.scratch / "queries.sql"
        queries.write_text(f"{column} < 'A'\ny < 1000000\n")
        self.run("compare", name, "--by", f"{column},y", "--files", 16)
        self.run("advise", name, "--queries", queries, "--files", 16)

    def optimize(self, name: str) -> None:
        shutil.copytree(self.table(name), self.out)
        spawn(*in_child(convert, str(self.out)))
        self.measure("optimize", name, in_child(optimize, str(self.out), self.threads), str)

    def size(self, name: str) -> None:
        spawn(*in_child(duckdb_sort, str(self.table(name)), str(self.out)))
        theirs = size_of(self.out)
        shutil.rmtree(self.out)
        self.cluster(name, lambda: f"{size_of(self.out) / theirs:.2f} of DuckDB's size")


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench memory", description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--only", default="", help="the tables whose names hold this")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--data", type=Path, help="keeps the tables here; they take 4 GB")
    parser.add_argument("--call", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.call:
        function, *arguments = options.call
        globals()[function](*arguments)
        return
    if not set(options.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")

    print(f"{'':40}{'budget MB':>10}{'peak MB':>10}{'CPU s':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.data or Path(scratch), Path(scratch), options.threads)
        for part in options.parts or PARTS:
            for name in PARTS[part]:
                if options.only in name:
                    getattr(bench, part)(name)


if __name__ == "__main__":
    main()
