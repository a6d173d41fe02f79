"""Optimises Delta tables with lakecurve and with deltalake's z_order, at the same file count.

Files opened are counted from the minimums and maximums in each table's own log. Then it sets the
CPU time of `optimize` beside that of `cluster` on the same files. Each one's best run counts.
"""

import argparse
import os
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

import datasets
import deltalake
import numpy as np
import pyarrow as pa
from datasets import Dataset
from measure import cpu_seconds, files_admitting

import lakecurve

_TRIES = 8
_RUNS = 5

#: Rewrites a table, aiming at files of so many bytes.
Optimizer = Callable[[Path, list[str], int], object]


def z_order(table: Path, by: list[str], target_bytes: int) -> object:
    """It ends a file only between batches of 8,192 rows, which caps a small table's file count."""
    properties = deltalake.WriterProperties(compression="SNAPPY")
    return deltalake.DeltaTable(table).optimize.z_order(
        by, target_size=target_bytes, writer_properties=properties
    )


def ours(table: Path, by: list[str], target_bytes: int) -> object:
    return lakecurve.optimize(table, by, target_file_size=target_bytes)


def logged_files(table: Path) -> pa.Table:
    return pa.table(deltalake.DeltaTable(table).get_add_actions(flatten=True))


def run(
    data: Dataset, optimizer: Optimizer, target_bytes: int, work: Path
) -> tuple[pa.Table, float]:
    """On a new table of the data's files. Gives its log afterwards, and the time."""
    table = shutil.copytree(data.folder, work / "table", copy_function=os.link)
    deltalake.convert_to_deltalake(table)
    seconds = cpu_seconds(lambda: optimizer(table, data.by, target_bytes))
    files = logged_files(table)
    shutil.rmtree(table)
    return files, seconds


def aim(data: Dataset, optimizer: Optimizer, file_count: int, work: Path) -> tuple[int, pa.Table]:
    """Adjusts the target size towards `file_count` files. Gives the nearest size, and its log."""
    target_bytes, logs = data.size_bytes // file_count, {}
    for _ in range(_TRIES):
        files = logs[target_bytes] = run(data, optimizer, target_bytes, work)[0]
        if len(files) == file_count:
            break
        target_bytes = max(target_bytes * len(files) // file_count, 1)
    return min(logs.items(), key=lambda tried: abs(len(tried[1]) - file_count))


def beside_cluster(data: Dataset, work: Path) -> None:
    """Both keep the files' codec, aim at one size, and take turns."""
    target_bytes, out = data.size_bytes // 8, work / "clustered"
    optimizing, clustering = [], []
    for _ in range(_RUNS):
        optimizing.append(run(data, ours, target_bytes, work)[1])
        clustering.append(
            cpu_seconds(
                lambda: lakecurve.cluster(data.folder, data.by, out, file_size=target_bytes)
            )
        )
        shutil.rmtree(out)
    least = min(optimizing), min(clustering)
    print(f"{data.name:18}{least[0]:10.2f}{least[1]:10.2f}{least[0] / least[1]:8.2f}")


def mean_files_opened(data: Dataset, files: pa.Table) -> float:
    bounds = {name: (files[f"min.{name}"], files[f"max.{name}"]) for name in data.by}
    return fmean(files_admitting(bounds, boxes) for boxes in data.workloads.values())


def tables(source: Path, work: Path) -> Iterator[Dataset]:
    if source.is_dir():
        yield datasets.flights(source, work / "flights")
        yield datasets.cities(source, work / "cities")
    else:
        print(f"Skipping the real tables: {source} is absent")
    yield datasets.urls(work / "urls")


def beside_z_order(sets: list[Dataset], work: Path) -> None:
    print(
        f"{'table':18}{'optimizer':12}{'files':>7}{'opened':>9}{'fewer':>8}{'CPU s':>8}{'ratio':>8}"
    )
    savings = []
    for data in sets:
        theirs = aim(data, z_order, data.file_count, work)
        aims = {z_order: theirs, ours: aim(data, ours, len(theirs[1]), work)}
        turns = [[run(data, each, aims[each][0], work)[1] for each in aims] for _ in range(_RUNS)]
        times = np.min(turns, axis=0)
        names = "z_order", "lakecurve"
        for name, (_, files), seconds in zip(names, aims.values(), times, strict=True):
            opened = mean_files_opened(data, files)
            saving = 1 - opened / mean_files_opened(data, theirs[1])
            costs = f"{opened:9.2f}{saving:8.0%}{seconds:8.2f}{seconds / times[0]:8.2f}"
            print(f"{data.name:18}{name:12}{len(files):7}{costs}")
        savings.append(saving)
    print(f"On average lakecurve opens {fmean(savings):.0%} fewer files.")


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench tables", description=__doc__)
    datasets.add_data_option(parser)
    parser.add_argument("--only", choices=["z_order", "cluster"])
    options = parser.parse_args()
    warnings.simplefilter("always")

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        sets = list(tables(options.data, work))
        if options.only != "cluster":
            beside_z_order(sets, work)
        if options.only != "z_order":
            print(f"{'CPU s':18}{'optimize':>10}{'cluster':>10}{'ratio':>8}")
            for data in *sets, datasets.star_schema("star schema", work / "star", 2_000_000, 20):
                beside_cluster(data, work)


if __name__ == "__main__":
    main()
