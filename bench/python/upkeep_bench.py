"""What keeping up a table costs besides its rows: requests, long logs and shared delete files.

Times are CPU seconds, the least of a few runs.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import deltalake
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import stores
from cluster_bench import PROGRAM
from faulty_proxy import Proxy
from lakes import DeltaLake, IcebergLake
from measure import cpu_seconds

import lakecurve

_RUNS = 3
_FILES_A_COMMIT = 1000


def least_seconds(work: Callable[[], object]) -> float:
    return min(cpu_seconds(work) for _ in range(_RUNS))


@contextlib.contextmanager
def counted_bucket() -> Iterator[tuple[stores.Bucket, Proxy]]:
    """A bucket of MinIO, which the environment reaches through the proxy."""
    with stores.run_minio() as port, Proxy(port) as proxy:
        bucket = stores.s3_bucket(port)
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            del os.environ[name]
        os.environ.update(bucket.env, AWS_ENDPOINT_URL=proxy.url)
        yield bucket, proxy


def scans(work: Path) -> None:
    random = np.random.default_rng(1)
    rows = pa.table({name: random.integers(0, 1 << 62, 1 << 20) for name in "xabcydef"})
    print("The command's requests on S3, and the listings among them")
    with counted_bucket() as (bucket, proxy):

        def write(rows: pa.Table, key: str, groups: int = 1) -> None:
            size = len(rows) // groups
            pq.write_table(rows, key, size, use_dictionary=False, filesystem=bucket.filesystem)

        def count(label: str, command: str, key: str, *flags: object) -> None:
            proxy.reset()
            arguments = [PROGRAM, command, f"{bucket.uri}/{key}", "--by", "x,y", *flags]
            subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
            print(f"  {command:10}{label:26}{proxy.count():4}{proxy.count('list-type'):4}")

        for groups in 1, 8, 64:
            key, label = f"large{groups}", f"64 MB in {groups} row groups"
            write(rows, f"{key}/a.parquet", groups)
            count(label, "cluster", key, "--out", work / key)
            count(label, "compare", key, "--files", "16")
        for partition in range(20):
            write(rows[:10], f"events/p={partition}/a.parquet")
        count("20 partitions", "inspect", "events")


def requests(work: Path) -> None:
    """Each starts from the table's URI. The table has a commit for each file."""
    lake, random = DeltaLake(work), np.random.default_rng(1)
    lake.fill(*({"x": random.random(1000), "y": random.random(1000)} for _ in range(120)))
    optimizers = {
        "z_order": lambda uri: deltalake.DeltaTable(uri).optimize.z_order(["x", "y"]),
        "lakecurve": lambda uri: lakecurve.optimize(uri, ["x", "y"]),
    }
    print("Requests to optimize a Delta table of 120 small files on S3")
    with counted_bucket() as (bucket, proxy):
        for name, optimizer in optimizers.items():
            uri = bucket.upload(lake.root, name)
            proxy.reset()
            optimizer(uri)
            print(f"  {name:12}{len(proxy.requests):6}")


def long_log(folder: Path, file_count: int) -> Path:
    """A clustered table of 100 partitions. Only its log exists."""
    lake = DeltaLake(folder)
    row = pa.table({"p": ["0"], "id": [0], "x": [0], "y": [0.5], "text": ["a"]})
    row = row.append_column("at", pa.array([0], pa.timestamp("us", "UTC")))
    lake.create(row.schema, ["p"], {})
    lakecurve.append(lake.root, row, by=["x", "y"])
    (first,) = lake.actions("add")
    stem, size = Path(first["path"]).name.rsplit("-", 2)[0], 1 << 30
    runs = [uuid.uuid4().hex[:16] for _ in range(100)]

    def add(i: int) -> dict[str, object]:
        low = {"id": i, "x": i % 997, "y": i / 3, "text": f"a{i}", "at": "2024-01-01T00:00:00.000Z"}
        stats = {"numRecords": 10**7, "minValues": low, "maxValues": low | {"x": i % 997 + 50}}
        path = f"p={i % 100}/{stem}-{runs[i % 100]}-{i:05}.parquet"
        facts = {"path": path, "partitionValues": {"p": str(i % 100)}, "size": size}
        return first | facts | {"stats": json.dumps(stats | {"nullCount": dict.fromkeys(low, 0)})}

    lake.commit({"remove": {"path": first["path"], "dataChange": True}})
    for version, start in enumerate(range(0, file_count, _FILES_A_COMMIT), lake.version() + 1):
        lines = (json.dumps({"add": add(i)}) for i in range(start, start + _FILES_A_COMMIT))
        (lake.root / f"_delta_log/{version:020}.json").write_text("\n".join(lines))
    return lake.root


def logs(work: Path) -> None:
    commits = long_log(work, 50_000)
    checkpoint = shutil.copytree(commits, work / "checkpoint")
    deltalake.DeltaTable(checkpoint).create_checkpoint()
    row = pa.table({"p": ["new"], "x": [1], "y": [1.0]})

    def optimize(table: Path) -> None:
        assert not lakecurve.optimize(table).committed

    calls = {
        "deltalake": lambda table: deltalake.DeltaTable(table).get_add_actions(flatten=True),
        "status": lakecurve.status,
        "optimize": optimize,
        "append": lambda table: lakecurve.append(table, row),
    }
    print("A log of 50,000 files, beside deltalake's load with statistics")
    for form, table in ("commits", commits), ("checkpoint", checkpoint):
        seconds = {name: least_seconds(lambda: call(table)) for name, call in calls.items()}  # noqa: B023
        for name, spent in seconds.items():
            print(f"  {form:12}{name:12}{spent:6.2f} s{spent / seconds['deltalake']:6.1f}x")


def deletes(work: Path) -> None:
    print("optimize, with one position delete file that names half the rows of every file")
    for file_count in 100, 600:
        (folder := work / str(file_count)).mkdir()
        lake, rows = IcebergLake(folder), pa.table({"x": range(1000)})
        lake.create(rows.schema, (), {})
        paths = [folder / f"{i}.parquet" for i in range(file_count)]
        for path in paths:
            pq.write_table(rows, path)
        lake.table.add_files([f"file://{path}" for path in paths])
        lake.add_delete_file(dict.fromkeys(paths, range(0, 1000, 2)))
        spent = cpu_seconds(lambda: lakecurve.optimize(lake.table, "x"))  # noqa: B023
        print(f"  {file_count} files{spent:8.2f} s{1000 * spent / file_count:6.1f} ms a file")


def main() -> None:
    parts = {each.__name__: each for each in (scans, requests, logs, deletes)}
    parser = argparse.ArgumentParser("scripts/bench upkeep", description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
