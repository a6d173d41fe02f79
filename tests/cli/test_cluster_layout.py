"""Where `lakecurve cluster` puts rows, judged by the footers of the files that it writes."""

import datetime
import decimal
import itertools

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from clustering import random_table, rows_of, shuffled, snapshot, write

NOON = datetime.datetime(2024, 1, 1, 12)
LABELS = {
    "integers": pa.array(range(16)),
    "urls": pa.array(f"https://example.com/a/long/common/prefix/{i:02}" for i in range(16)),
    "timestamps": pa.array(NOON + datetime.timedelta(minutes=i) for i in range(16)),
    "int32": pa.array(range(16), pa.int32()),
    "decimals": pa.array(decimal.Decimal(i - 8) / 4 for i in range(16)),
    "doubles": pa.array(i - 7.5 for i in range(16)),
    "powers": pa.array(10**i for i in range(16)),
    "outlier": pa.array([*range(15), 2**62]),
}


@pytest.fixture(scope="module")
def big(tmp_path_factory):
    """About 12 MB in memory, in several files and row groups."""
    directory = tmp_path_factory.mktemp("big")
    table = random_table(200_000)
    for i in range(4):
        write(directory / f"{i}.parquet", table.slice(i * 50_000, 50_000), row_group_size=20_000)
    return directory


def mean_opened(output, column, values):
    return np.mean(output.opened(column, values))


@pytest.mark.parametrize("order", ["hilbert", "zorder"])
@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
def test_a_grid_opens_four_of_sixteen_files(cluster, order, labels):
    grid = shuffled({"a": labels.take(np.arange(256) // 16), "b": np.arange(256) % 16})
    output = cluster(grid, "--by", "a,b", "--order", order, "--files", 16)
    assert output.row_counts() == [16] * 16
    assert output.opened("a", labels.to_pylist()) == [4] * 16
    assert output.opened("b", range(16)) == [4] * 16


def test_a_column_of_two_values_gets_its_share(cluster):
    table = shuffled({"a": np.arange(256) // 128, "b": np.arange(256) % 128})
    output = cluster(table, "--by", "a,b", "--files", 16)
    assert output.opened("a", [0]) == [8]
    assert output.opened("b", [5]) == [2]


def test_equal_keys_are_split_among_files(cluster):
    table = shuffled({"a": [0] * 900 + list(range(1, 101)), "b": [0] * 900 + list(range(1, 101))})
    assert cluster(table, "--by", "a,b", "--files", 10).row_counts() == [100] * 10


@pytest.mark.parametrize("key", [pa.array([7] * 100), pa.nulls(100, pa.string()), pa.nulls(100)])
def test_a_constant_key_keeps_the_input_order(cluster, key):
    output = cluster({"a": key, "id": range(100)}, "--by", "a", "--files", 4)
    assert output.row_counts() == [25] * 4
    assert output.table()["id"].to_pylist() == list(range(100))


def test_files_and_row_groups_are_in_key_order(cluster):
    output = cluster(shuffled({"x": range(100)}), "--by", "x", "--files", 5, "--row-group-rows", 5)
    assert output.row_group_bounds("x") == [
        [(first, first + 4) for first in range(start, start + 20, 5)] for start in range(0, 100, 20)
    ]
    assert output.table()["x"].to_pylist() == list(range(100))


def test_no_file_is_empty(cluster):
    assert cluster({"x": [3, 1, 2]}, "--by", "x", "--files", 10).row_counts() == [1, 1, 1]


@pytest.mark.parametrize("cut", [("--files", 7), ("--file-size", "1MB")])
def test_threads_and_memory_change_no_byte(cluster, big, cut):
    ample = cluster(big, "--by", "a,b", *cut, "--threads", 1)
    assert ample.report["spilled_bytes"] == 0
    assert ample.table().sort_by("id").equals(pq.read_table(big))
    for threads, memory in [(7, "1GB"), (3, "1MB")]:
        other = cluster(big, "--by", "a,b", *cut, "--threads", threads, "--memory", memory)
        assert snapshot(other.directory) == snapshot(ample.directory)
    assert other.report["spilled_bytes"] > 10 * 2**20


def test_one_key_with_most_of_the_bytes_spills_in_order(cluster):
    rows = 20_000
    key = np.where(np.arange(rows) % 20 == 0, 500, np.arange(rows) % 1000)
    text = [f"{i:08}" * 1000 if k == 500 else "" for i, k in enumerate(key)]
    table = pa.table({"key": key, "id": np.arange(rows), "text": text})
    output = cluster(table, "--by", "key", "--files", 3, "--memory", "1MB")
    assert output.table().equals(table.sort_by("key"))


def test_rows_follow_the_saved_key(lakecurve, cluster, tmp_path):
    key = tmp_path / "key"
    first = cluster(random_table(3000), "--by", "a,b", "--files", 5, "--save-key", key)
    keys = lakecurve("key", first.directory, "--key", key).stdout.split()
    assert len(keys) == 3000
    assert keys == sorted(keys)
    again = cluster(random_table(3000), "--key", key, "--files", 5)
    assert snapshot(again.directory) == snapshot(first.directory)


def test_a_stale_key_is_reported(cluster, tmp_path):
    key = tmp_path / "key"
    cluster({"x": range(100), "y": range(100)}, "--by", "x,y", "--save-key", key)
    warning = cluster.stderr({"x": range(50, 150), "y": range(100)}, "--key", key)
    assert "50% of x lies outside" in warning
    assert "column 'x'" in cluster.fails({"x": ["a"], "y": [1]}, "--key", key)


ORDERS = """linear zorder skilling iceberg-zorder iceberg-zorder-1.11 iceberg-hilbert
    delta-zorder delta-hilbert geo-hilbert geohash"""


@pytest.mark.parametrize("order", ORDERS.split())
def test_every_order_sorts_by_its_keys(lakecurve, cluster, tmp_path, order):
    rng = np.random.default_rng(0)
    table = pa.table({"x": rng.uniform(-180, 180, 2000), "y": rng.uniform(-90, 90, 2000)})
    key = tmp_path / "key"
    output = cluster(table, "--by", "x,y", "--order", order, "--files", 4, "--save-key", key)
    keys = lakecurve("key", output.directory, "--key", key).stdout.split()
    assert keys == sorted(keys)
    assert rows_of(output.table()) == rows_of(table)


def test_optimised_cuts_and_tiles_open_fewer_files_even_when_spilling(cluster, tmp_path):
    rng = np.random.default_rng(0)
    source = write(tmp_path / "cube.parquet", {c: rng.integers(0, 200, 150_000) for c in "xyz"})

    def cost(*args):
        output = cluster(source, "--by", "x,y,z", "--files", 100, "--memory", "1MB", *args)
        assert output.report["spilled_bytes"] > 0
        assert all(1350 <= rows <= 1650 for rows in output.row_counts())
        return np.mean([mean_opened(output, column, range(200)) for column in "xyz"])

    equal, optimised, tiles = cost("--size-tolerance", 0), cost(), cost("--order", "tiles")
    assert optimised < 0.93 * equal
    assert tiles < min(optimised, 1.07 * 100 ** (2 / 3))


@pytest.fixture
def square(tmp_path):
    rng = np.random.default_rng(0)
    return write(tmp_path / "square.parquet", {c: rng.integers(0, 1000, 40_000) for c in "xyz"})


@pytest.mark.parametrize("order", ["hilbert", "tiles"])
def test_a_weight_favours_its_column(cluster, square, order):
    output = cluster(square, "--by", "x:4,y", "--order", order, "--files", 64)
    assert 3 * mean_opened(output, "x", range(1000)) < mean_opened(output, "y", range(1000))


def test_tiles_train_on_queries(cluster, square, tmp_path):
    queries = tmp_path / "queries.sql"
    queries.write_text("\n".join(f"{'y' if i % 20 == 0 else 'x'} = {3 * i}" for i in range(300)))
    tiles = ["--by", "x,y", "--order", "tiles", "--files", 64]
    blind, trained = cluster(square, *tiles), cluster(square, *tiles, "--queries", queries)
    assert mean_opened(trained, "x", range(900)) < 0.5 * mean_opened(blind, "x", range(900))


def test_auto_takes_the_columns_that_queries_filter_on(cluster, square, tmp_path):
    queries = tmp_path / "queries.sql"
    queries.write_text("\n".join(f"{'xz'[i % 2]} = {3 * i}" for i in range(300)))
    output = cluster(square, "--by", "auto", "--queries", queries, "--files", 64)
    assert sorted(output.report["by"]) == ["x", "z"]
    assert mean_opened(output, "z", range(1000)) < 16


@pytest.mark.parametrize("order", ["tiles", "zorder", "linear"])
def test_auto_writes_the_order_that_is_given(cluster, square, tmp_path, order):
    queries = tmp_path / "queries.sql"
    queries.write_text("\n".join(f"{'xz'[i % 2]} = {3 * i}" for i in range(300)))
    auto = ["--by", "auto", "--queries", queries, "--files", 64]
    assert cluster(square, *auto, "--order", order).report["order"] == order


def test_auto_looks_only_at_the_partitions_that_are_picked(cluster, tmp_path):
    values = np.random.default_rng(0).integers(0, 1000, 50_000)
    write(tmp_path / "in/p=1/f.parquet", {"x": 0 * values[:2000], "y": values[:2000]})
    write(tmp_path / "in/p=2/f.parquet", {"x": values, "y": 0 * values})
    queries = tmp_path / "queries.sql"
    queries.write_text("\n".join(f"{'xy'[i % 2]} = {i}" for i in range(1, 300)))
    auto = ["--by", "auto", "--queries", queries, "--files", 16]
    assert cluster(tmp_path / "in", *auto, "--where", "p = 1").report["by"] == ["y"]
    assert cluster(tmp_path / "in", *auto, "--where", "p = 2").report["by"] == ["x"]


def test_a_small_output_has_row_groups_to_skip(cluster):
    output = cluster(shuffled({"x": np.arange(400_000)}), "--by", "x")
    (bounds,) = output.row_group_bounds("x")
    assert 24 <= len(bounds) <= 48
    assert cluster({"x": range(5000)}, "--by", "x").footers()[0].num_row_groups == 1


@pytest.mark.parametrize("order", ["hilbert", "tiles"])
def test_files_meet_their_size_on_disk(cluster, big, order):
    sizes = cluster(big, "--by", "a,b", "--order", order, "--file-size", "300KB").sizes()
    assert all(abs(size / (300 * 1024) - 1) <= 0.15 for size in sizes)


def test_files_meet_their_size_when_rows_differ_in_size(cluster):
    rng = np.random.default_rng(0)
    key = rng.integers(0, 1000, 30_000)
    blobs = [rng.bytes(400) if k < 200 else bytes(400) if k < 500 else b"" for k in key]
    sizes = cluster({"key": key, "blob": blobs}, "--by", "key", "--file-size", "200KB").sizes()
    assert all(abs(size / (200 * 1024) - 1) <= 0.15 for size in sizes)


@pytest.mark.parametrize("ratio", [0.3, 1.02, 1.2, 1.6, 2.05])
def test_no_file_is_a_sliver(cluster, ratio):
    table = random_table(20_000)
    [whole] = cluster(table, "--by", "a,b", "--files", 1).sizes()
    sizes = cluster(table, "--by", "a,b", "--file-size", int(whole / ratio)).sizes()
    assert len(sizes) == (1 if ratio < 1.5 else 2)
    assert max(sizes) < 1.3 * min(sizes)


def test_only_columns_that_repeat_get_a_dictionary(cluster):
    rows = random_table(20_000)
    group = cluster(rows, "--by", "id").footers()[0].row_group(0)
    chunks = map(group.column, range(group.num_columns))
    found = [chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page]
    assert found == ["a", "list.list.element"]


def test_page_indexes_and_bloom_filters_are_written(cluster):
    table = shuffled({"x": range(1000), "name": [f"n{2 * i}" for i in range(1000)]})
    output = cluster(table, "--by", "x", "--bloom", "name", "--row-group-rows", 500)
    [footer] = output.footers()
    for group, leaf in itertools.product(range(2), range(2)):
        chunk = footer.row_group(group).column(leaf)
        assert chunk.has_column_index
        assert chunk.has_offset_index

    def excluded(column, value):
        probe = "SELECT bloom_filter_excludes FROM parquet_bloom_probe(?, ?, ?)"
        rows = duckdb.execute(probe, [str(output.paths[0]), column, value]).fetchall()
        return [excludes for (excludes,) in rows]

    assert excluded("name", "n10") == [False, True]
    assert excluded("name", "n11") == [True, True]
    assert excluded("x", 5000) == [False, False]
