"""Clusters two tables for a query log, and measures what another log reads of the written files.

    scripts/bench learned FOLDER [--seeds N...] [--left-out]

FOLDER holds data/tpch_month.parquet and data/nycflights13.parquet, and the modules tpch_filters and
flight_filters, whose log(seed, copies) gives so many filters of each of their templates.
"""

import argparse
import importlib
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

PROGRAM = Path(__file__).parents[2] / "build/bin/lakecurve"
COPIES = 40
TEST_SEED = 977
LAYOUTS = {"hilbert": ["--order=hilbert"], "auto": [], "tiles": ["--order=tiles"]}


@dataclass(frozen=True)
class Subject:
    name: str
    table: Path
    files: int
    module: str
    targets: dict[str, float]


def lakecurve(*words: object) -> tuple[dict, float]:
    """Its result, and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [PROGRAM, *map(str, words), "--json", "--quiet"]
    result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Trial:
    """The files that one log gives one table."""

    def __init__(self, subject: Subject, log: Sequence[str], flags: Sequence[str], folder: Path):
        self.folder = folder
        self.out = folder / "out"
        self.arguments = [subject.table, f"--files={subject.files}", *flags]
        self.arguments += ["--queries", self._save(log, "training.sql")]
        written, _ = lakecurve(
            "cluster", *self.arguments, "--by=auto", "--out", self.out, "--overwrite"
        )
        self.order = written["order"].partition(":")[0]
        self.column = written["by"][0]
        sizes = [pq.read_metadata(file).num_rows for file in self.out.glob("*.parquet")]
        self.row_count = sum(sizes)
        self.unevenness = max(abs(size / statistics.mean(sizes) - 1) for size in sizes)

    def _save(self, log: Sequence[str], name: str) -> Path:
        path = self.folder / name
        path.write_text(";\n".join(log))
        return path

    def percent_read(self, log: Sequence[str]) -> float:
        queries = self._save(log, "test.sql")
        flags = ["--by", self.column, "--order=linear", "--queries", queries, "--memory=8GB"]
        layouts = lakecurve("compare", self.out, *flags)[0]["layouts"]
        (current,) = (each for each in layouts if each["name"] == "current")
        return 100 * current["mean_rows_read"] / self.row_count


def show_subject(subject: Subject, seeds: Sequence[int], folder: Path) -> bool:
    """Says whether every target was met."""
    workload = importlib.import_module(subject.module)
    print(f"\n{subject.name}, {subject.files} files")
    print("layout    seed  order     read  target  other templates  forecast/found  uneven  CPU s")
    is_met = True
    for name, flags in LAYOUTS.items():
        for seed in seeds:
            log = workload.log(seed, COPIES)
            trial = Trial(subject, log, flags, folder)
            advice, seconds = lakecurve("advise", *trial.arguments)
            error = 100 * advice["after"]["share_read"] / trial.percent_read(log) - 1
            read = trial.percent_read(workload.log(TEST_SEED, COPIES))
            others = ""
            if hasattr(workload, "unseen"):
                others = f"{trial.percent_read(workload.unseen(TEST_SEED, COPIES)):.1f}"
            target = subject.targets.get(name)
            missed = target is not None and read > target
            missed |= abs(error) > 0.05 or trial.unevenness > 0.15
            is_met &= not missed
            print(
                f"{name:8}{seed:6}  {trial.order:8}{read:6.1f}{target or '':8}{others:>17}"
                f"{error:+16.1%}{trial.unevenness:8.1%}{seconds:7.1f}{'  MISSED' * missed}",
                flush=True,
            )
    return is_met


def show_left_out(subject: Subject, seed: int, folder: Path) -> None:
    workload = importlib.import_module(subject.module)
    log, test = workload.log(seed, COPIES), workload.log(TEST_SEED, COPIES)
    count = len(log) // COPIES
    print(f"\n{subject.name}, {subject.files} files: each template, when the log lacks it")
    for name, flags in LAYOUTS.items():
        read = []
        for template in range(count):
            rest = [where for i, where in enumerate(log) if i % count != template]
            read.append(Trial(subject, rest, flags, folder).percent_read(test[template::count]))
        each = " ".join(f"{percent:5.1f}" for percent in read)
        print(f"{name:8}mean {statistics.mean(read):5.1f}  of {each}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[4242, 1, 2], help="of the logs")
    parser.add_argument("--left-out", action="store_true", help="leave out TPC-H's templates too")
    arguments = parser.parse_args()
    sys.path.append(str(arguments.folder))
    data = arguments.folder / "data"
    tpch, flights = data / "tpch_month.parquet", data / "nycflights13.parquet"
    subjects = [
        Subject("TPC-H", tpch, 770, "tpch_filters", {"auto": 35, "tiles": 33}),
        Subject("TPC-H", tpch, 100, "tpch_filters", {"auto": 41.5, "tiles": 39}),
        Subject("flights", flights, 200, "flight_filters", {"auto": 26, "tiles": 23.5}),
    ]
    print("Percent of the rows that are read, and the CPU seconds of advise")
    with tempfile.TemporaryDirectory() as folder:
        met = [show_subject(subject, arguments.seeds, Path(folder)) for subject in subjects]
        for subject in subjects[1 if arguments.left_out else 2 :]:
            show_left_out(subject, arguments.seeds[0], Path(folder))
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
