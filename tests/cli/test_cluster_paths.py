"""What `lakecurve cluster` reads, where it writes, and what it leaves when it fails."""

import os
import resource
import signal
import subprocess
import time

import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from clustering import random_table, snapshot, write


def limit(kind, value):
    """Options that run the program under a resource limit."""
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


@pytest.fixture
def source(tmp_path):
    write(tmp_path / "data/in/table.parquet", {"x": [2, 1], "y": [[1], [2]], "s": [{"m": 1}] * 2})
    return tmp_path / "data/in"


@pytest.fixture
def partitioned(tmp_path):
    for year in (2023, 2024):
        for city in ("a", "b"):
            write(tmp_path / f"in/year={year}/city={city}/f.parquet", {"x": [year, 3, 1, 2]})
    return tmp_path / "in"


def by_directory(output):
    rows = {}
    for path, table in zip(output.paths, output.tables(), strict=True):
        directory = str(path.parent.relative_to(output.directory))
        rows.setdefault(directory, []).append(table["x"].to_pylist())
    return rows


def test_each_partition_is_clustered_inside_itself(cluster, partitioned):
    assert by_directory(cluster(partitioned, "--by", "x", "--files", 2)) == {
        f"year={year}/city={city}": [[1, 2], [3, year]] for year in (2023, 2024) for city in "ab"
    }


def test_where_picks_partitions(cluster, partitioned):
    output = cluster(partitioned, "--by", "x", "--where", "year > 2023 AND city IN ('b', 'c')")
    assert by_directory(output) == {"year=2024/city=b": [[1, 2, 3, 2024]]}
    assert "no partition matches" in cluster.fails(partitioned, "--by", "x", "--where", "year = 1")
    assert "only partition columns" in cluster.fails(partitioned, "--by", "x", "--where", "x = 1")


def test_a_quoted_number_picks_the_same_text(cluster, tmp_path):
    for value in "7", "007":
        write(tmp_path / f"in/p={value}/f.parquet", {"x": [1]})
    for where, picked in {"p = '007'": ["p=007"], "p = 7": ["p=007", "p=7"]}.items():
        assert list(by_directory(cluster(tmp_path / "in", "--by", "x", "--where", where))) == picked


def test_overwriting_some_partitions_keeps_the_others(lakecurve, partitioned, tmp_path):
    args = ["cluster", partitioned, "--by", "x", "--out", tmp_path / "out"]
    lakecurve(*args, "--files", 2)
    before = snapshot(tmp_path / "out")
    lakecurve(*args, "--where", "year = 2024", "--overwrite")
    after = snapshot(tmp_path / "out")
    assert {name: after[name] for name in after if "2024" not in name} == {
        name: before[name] for name in before if "2024" not in name
    }
    assert len(list(tmp_path.glob("out/year=2024/*/*.parquet"))) == 2
    assert pq.read_table(tmp_path / "out").num_rows == 16


def test_a_partition_may_have_a_name_that_looks_hidden(cluster, tmp_path):
    write(tmp_path / "in/_p=1/f.parquet", {"x": [2, 1]})
    assert by_directory(cluster(tmp_path / "in", "--by", "x")) == {"_p=1": [[1, 2]]}


def test_a_partition_column_is_no_key(cluster, partitioned):
    assert "year is a partition column" in cluster.stderr(partitioned, "--by", "year,x")
    assert "year is a partition column" in cluster.fails(partitioned, "--by", "year")


def test_one_key_is_saved_only_for_one_partition(cluster, partitioned, tmp_path):
    save = ["--by", "x", "--save-key", tmp_path / "key"]
    assert "each partition gets its own" in cluster.fails(partitioned, *save, status=2)
    cluster(partitioned, *save, "--where", "year = 2024 AND city = 'a'")
    assert cluster(partitioned, "--key", tmp_path / "key").report["rows"] == 16


def test_odd_partition_values_stay_data(cluster, tmp_path):
    values = ["a b", "50%25", "50%", "..", "..%2F..%2Fup", "%2Fetc", "", "é\n'\"", "a=b", "*"]
    values.append("__HIVE_DEFAULT_PARTITION__")
    for i, value in enumerate(values):
        write(tmp_path / f"in/p={value}/f.parquet", {"x": [i]})
    before = set(tmp_path.iterdir())
    output = cluster(tmp_path / "in", "--by", "x")
    assert set(tmp_path.iterdir()) == before | {output.directory}
    expected = {f"p={value}": [[i]] for i, value in enumerate(values) if "50" not in value}
    assert by_directory(output) == expected | {"p=50%": [[1, 2]]}
    picked = cluster(tmp_path / "in", "--by", "x", "--where", "p = '../../up' OR p IS NULL")
    assert sorted(picked.table()["x"].to_pylist()) == [4, 10]


def test_partition_escapes_are_hives_and_not_a_web_forms(cluster, tmp_path):
    for i, value in enumerate(["a+b", "a b", "a%0D%0Ab", "a%0Ab", "%4%41%"]):
        write(tmp_path / f"in/p={value}/f.parquet", {"x": [i]})
    picked = cluster(tmp_path / "in", "--by", "x", "--where", "p IN ('a+b', 'a\r\nb', '%4A%')")
    assert sorted(picked.table()["x"].to_pylist()) == [0, 2, 4]


def test_hidden_names_are_skipped_and_no_file_is_read_twice(cluster, source):
    for name in ("_SUCCESS", ".table.parquet.crc"):
        (source / name).write_text("not Parquet")
    write(source / "_temporary/part.parquet", {"x": [9]})
    (source / "again.parquet").symlink_to(source / "table.parquet")
    (source / "loop").symlink_to(source)
    assert cluster(source, source / "table.parquet", "--by", "x").report["rows"] == 2


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:-20], "is truncated"),
        (lambda data: data[:4] + b"\xff" * (len(data) - 12) + data[-8:], "damaged Parquet footer"),
        (lambda data: data[:4] + b"\xff" * 40 + data[44:], ""),
        (lambda data: b"x,y\n1,2\n", "is a CSV file, not Parquet. Convert it"),
        (lambda data: b"\x89PNG\0\0" * 9, "is not a Parquet file"),
    ],
)
def test_a_bad_file_is_named(cluster, source, damage, cause):
    (source / "bad.parquet").write_bytes(damage((source / "table.parquet").read_bytes()))
    message = cluster.fails(source, "--by", "x")
    assert "bad.parquet" in message
    assert cause in message


def test_missing_input_is_named(cluster, tmp_path):
    assert "absent: no such file" in cluster.fails(tmp_path / "absent", "--by", "x")
    (tmp_path / "empty").mkdir()
    assert "no Parquet files in" in cluster.fails(tmp_path / "empty", "--by", "x")


@pytest.mark.parametrize(
    ("marker", "kind"),
    [
        ("_delta_log/0.json", "Delta table"),
        ("metadata/v1.metadata.json", "Iceberg table"),
        (".hoodie/x", "Hudi table"),
        ("_spark_metadata/0", "Spark stream"),
    ],
)
def test_a_table_format_is_refused(lakecurve, cluster, source, tmp_path, marker, kind):
    table = tmp_path / "lake/table"
    file = write(table / "data/p=1/f.parquet", {"x": [1]})
    write(table / marker, {"x": [1]})
    (tmp_path / "link.parquet").symlink_to(file)
    for path in table, table.parent, file.parent, file, tmp_path / "link.parquet":
        assert kind in cluster.fails(path, "--by", "x")
    before = snapshot(table)
    assert kind in lakecurve.fails("cluster", source, "--by", "x", "--out", table / "new/out")
    assert snapshot(table) == before


@pytest.mark.parametrize("out", ["s3:/bucket/key", "file://host/out", "hdfs://a/out", "~/out"])
def test_a_place_elsewhere_is_not_taken_for_a_local_folder(lakecurve, source, tmp_path, out):
    before = snapshot(tmp_path)
    message = lakecurve.fails("cluster", source, "--by", "x", "--out", out, cwd=tmp_path)
    assert out.partition("/")[0] in message
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["--by", "xx"], 1, "xx"),
        (["--by", "y"], 1, "is a list"),
        (["--by", "s"], 1, "such as s.m"),
        (["--by", "x", "--bloom", "nope"], 1, "nope"),
        (["--by", "x", "--codec", "zip"], 1, "unknown codec"),
        (["--by", "x", "--scale", "raw", "--bits", "1"], 1, "x"),
        (["--by", "x", "--where", "x = 1"], 1, "no Hive partition"),
        (["--by", "x", "--spill-dir", "absent"], 1, "absent"),
        (["--by", "x", "--files", "2", "--file-size", "1MB"], 2, "--files"),
        (["--by", "auto"], 2, "--queries"),
        ([], 2, "--by"),
    ],
)
def test_bad_options_write_nothing(cluster, source, args, status, cause):
    assert cause in cluster.fails(source, *args, status=status)


@pytest.mark.parametrize("out", ["data/in", "data", "data/in/sub", "link/new", "other/../data/in/"])
def test_the_output_never_overlaps_the_input(lakecurve, source, tmp_path, out):
    (tmp_path / "link").symlink_to(source)
    before = snapshot(tmp_path)
    args = ["cluster", source, "--by", "x", "--out", out, "--overwrite"]
    assert "the input" in lakecurve.fails(*args, cwd=tmp_path)
    assert snapshot(tmp_path) == before


def test_only_our_own_output_is_overwritten(lakecurve, source, tmp_path):
    out = tmp_path / "new/out"
    args = ["cluster", source, "--by", "x", "--out", out]
    lakecurve(*args, "--files", 2)
    first = snapshot(out)
    assert "--overwrite" in lakecurve.fails(*args)
    assert snapshot(out) == first

    lakecurve(*args, "--overwrite")
    assert sorted(snapshot(out.parent)) == ["out", "out/_lakecurve", "out/part-00000.parquet"]

    (out / "notes.txt").write_text("mine")
    assert "notes.txt" in lakecurve.fails(*args, "--overwrite")
    (out / "notes.txt").unlink()
    (out / "_lakecurve").unlink()
    assert "no earlier output" in lakecurve.fails(*args, "--overwrite")
    (out / "part-00000.parquet").unlink()
    lakecurve(*args)


def test_an_output_with_the_marker_of_format_version_1_is_ours(lakecurve, source, tmp_path):
    write(tmp_path / "out/part-00007.parquet", {"x": [9]})
    text = "Written by lakecurve cluster, whose --overwrite may replace this directory.\n"
    (tmp_path / "out/_lakecurve").write_text(text)
    lakecurve("cluster", source, "--by", "x", "--out", tmp_path / "out", "--overwrite")
    assert polars.read_parquet(tmp_path / "out")["x"].to_list() == [1, 2]


def test_a_report_or_a_key_replaces_nothing_that_is_read(lakecurve, source, tmp_path):
    queries = tmp_path / "queries.sql"
    queries.write_text("x = 1")
    (tmp_path / "link").hardlink_to(queries)
    (tmp_path / "dangling").symlink_to("data/in/new.key")
    (tmp_path / "out").mkdir()
    before = snapshot(tmp_path)
    compare = ["compare", source, "--by", "x", "--queries", queries, "--html"]
    cluster = ["cluster", source, "--by", "x", "--out", tmp_path / "out", "--save-key"]
    for args in (
        [*compare, queries],
        [*compare, tmp_path / "link"],
        [*compare, source / "report.html"],
        [*cluster, source / "key"],
        [*cluster, tmp_path / "dangling"],
        [*cluster, tmp_path / "out/key"],
    ):
        assert str(args[-1]) in lakecurve.fails(*args)
        assert snapshot(tmp_path) == before
    assert "is a Parquet file" in lakecurve.fails(*cluster, source / "table.parquet", status=2)


def test_a_key_is_private_and_a_replaced_file_keeps_its_mode(lakecurve, cluster, source, tmp_path):
    key, page = tmp_path / "key", tmp_path / "page.html"
    cluster(source, "--by", "x", "--save-key", key, umask=0o022)
    assert key.stat().st_mode & 0o777 == 0o600
    key.chmod(0o640)
    page.touch(0o600)
    cluster(source, "--by", "x", "--save-key", key, umask=0o077)
    lakecurve("inspect", source, "--by", "x", "--html", page, umask=0o022)
    assert (key.stat().st_mode & 0o777, page.stat().st_mode & 0o777) == (0o640, 0o600)


@pytest.mark.parametrize("memory", ["1GB", "1MB"])
def test_a_failed_write_keeps_the_earlier_output(lakecurve, tmp_path, memory):
    source = write(tmp_path / "in.parquet", random_table(50_000))
    args = ["cluster", source, "--by", "a,b", "--out", tmp_path / "out", "--memory", memory]
    lakecurve(*args, "--files", 2)
    before = snapshot(tmp_path)
    message = lakecurve.fails(*args, "--overwrite", **limit(resource.RLIMIT_FSIZE, 200_000))
    assert ("cannot spill" if memory == "1MB" else "cannot write") in message
    assert "File too large" in message
    assert snapshot(tmp_path) == before


@pytest.fixture
def running(lakecurve, tmp_path):
    """A run that has staged some of its files and is stopped, and its arguments."""
    source = write(tmp_path / "in.parquet", random_table(100_000))
    args = ["cluster", source, "--by", "a,b", "--out", tmp_path / "out"]
    slow = ["--files", "200", "--codec", "brotli", "--codec-level", "11", "--threads", "1"]
    with subprocess.Popen(
        [lakecurve.path, *args, *slow],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not any(tmp_path.glob(".out*/part-00002.parquet")):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGSTOP)
        yield process, args
        process.kill()


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing(running, tmp_path, sent):
    process, _ = running
    process.send_signal(sent)
    process.send_signal(signal.SIGCONT)
    assert process.wait() == -sent
    assert b"interrupted" in process.stderr.read()
    assert os.listdir(tmp_path) == ["in.parquet"]


def test_a_rerun_waits_for_no_dead_run_but_respects_a_live_one(lakecurve, running, tmp_path):
    process, args = running
    assert "another run" in lakecurve.fails(*args)
    process.kill()
    process.wait()
    assert not (tmp_path / "out").exists()
    assert lakecurve.json(*args)["rows"] == 100_000
    assert sorted(snapshot(tmp_path)) == [
        "in.parquet",
        "out",
        "out/_lakecurve",
        "out/part-00000.parquet",
    ]


@pytest.mark.parametrize("lost", ["*", "part-00000.parquet"])
def test_a_run_that_has_lost_staged_files_publishes_nothing(running, tmp_path, lost):
    """As when a host that cannot see its lock takes it for dead."""
    process, _ = running
    for path in tmp_path.glob(f".out*/{lost}"):
        path.unlink()
    process.send_signal(signal.SIGCONT)
    assert process.wait() == 1
    assert os.listdir(tmp_path) == ["in.parquet"]


def test_many_files_need_few_descriptors(cluster, tmp_path):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table({"x": [3, 1, 2]}), sink)
    contents = sink.getvalue().to_pybytes()
    (tmp_path / "in").mkdir()
    for i in range(10_000):
        (tmp_path / f"in/{i}.parquet").write_bytes(contents)
    few = limit(resource.RLIMIT_NOFILE, 256)
    output = cluster(tmp_path / "in", "--by", "x", "--files", 1000, "--threads", 300, **few)
    assert len(output.paths) == 1000
    assert sum(output.row_counts()) == 30_000
