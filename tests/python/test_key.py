"""lakecurve.Key."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from lakecurve import Key, _native, hilbert_encode
from lakecurve._key import resolved_spec
from lakecurve._queries import QueryLog


def test_every_library_gives_the_same_key(grid, grid_in_any_library):
    expected = Key.fit(grid, by=["a", "url"])
    key = Key.fit(grid_in_any_library(), by=["a", "url"])
    assert key == expected
    assert key.compute(grid_in_any_library()) == expected.compute(grid)


def test_sorting_by_the_key_makes_square_files(grid):
    ordered = grid.take(pc.sort_indices(Key.fit(grid, by="a, url").compute(grid)))
    for file in ordered.to_batches(256):
        assert (len(file["a"].unique()), len(file["url"].unique())) == (16, 16)


def test_a_learned_key_keeps_its_pattern(grid):
    key = Key.fit(grid, by="a, url", order="learned:aaab")
    assert pickle.loads(pickle.dumps(key)).order == "learned:aaab"
    ordered = grid.take(pc.sort_indices(key.compute(grid)))
    for file in ordered.to_batches(256):
        assert (len(file["a"].unique()), len(file["url"].unique())) == (8, 32)


@pytest.mark.parametrize("as_stream", [False, True])
def test_tiles_draw_parameters_from_the_rows(grid, as_stream):
    rows = grid.to_reader(1000) if as_stream else grid
    key = Key.fit(rows, "a, url", order="tiles", files=16, queries="url = ?")
    files = grid.append_column("file", key.compute(grid)).group_by("file")
    assert (
        files.aggregate([("url", "count_distinct")])["url_count_distinct"].to_pylist() == [4] * 16
    )


def test_a_spec_takes_its_training_to_other_processes(grid):
    log = QueryLog("url = ?", _native.Sql(None, None), "", "", False)
    spec = pickle.loads(
        pickle.dumps(resolved_spec(grid.schema, "a,url", "tiles", log, grid.select))
    )
    key = Key(_native.Key.fit(spec, grid.to_batches(), _native.LayoutOptions(16), 0))
    assert key == Key.fit(grid, "a, url", order="tiles", files=16, queries="url = ?")


def test_raw_keys_are_the_curve_s_across_batches():
    x, y = np.random.default_rng(2).integers(0, 1024, (2, 70_000))
    table = pa.table({"x": x, "y": y})
    keys = Key.fit(table, ["x", "y"], scale="raw", bits=10).compute(table)
    assert np.array_equal(keys, hilbert_encode(x, y, bits=10))


def test_wide_keys_are_big_endian_bytes():
    table = pa.table({"x": [2**39], "y": [1]})
    key = Key.fit(table, ["x", "y"], order="zorder", scale="raw", bits=40)
    assert key.key_bits == 80
    assert key.compute(table).to_pylist() == [(2**79 + 1).to_bytes(10, "big")]


def test_columns_are_borrowed_not_copied():
    table = pa.table({"n": np.arange(200_000), "text": pa.repeat("x" * 100, 200_000)})
    shared_pool = pa.default_memory_pool()
    pool = pa.proxy_memory_pool(shared_pool)
    pa.set_memory_pool(pool)
    try:
        output_bytes = Key.fit(table, ["n", "text"]).compute(table).nbytes
    finally:
        pa.set_memory_pool(shared_pool)
    assert output_bytes <= pool.max_memory() < 1.1 * output_bytes


def test_a_key_survives_storing_and_threads(grid):
    key = Key.fit(grid, {"a": 2, "url": 1})
    copies = [Key.from_bytes(key.to_bytes()), pickle.loads(pickle.dumps(key)), key, key]
    assert set(copies) == {key} != {Key.fit(grid, ["a", "url"])}
    assert key == Key.fit(grid, "a:2,url")
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda each: each.compute(grid), copies)) == [key.compute(grid)] * 4
    with pytest.raises(ValueError, match="key"):
        Key.from_bytes(key.to_bytes()[:-1])


def test_struct_members_and_odd_names():
    table = pa.table({"s": [{"x": 2}, None, {"x": 1}], "s.x": [1, 2, 3], "other": [[1], [], None]})
    assert pc.sort_indices(Key.fit(table, "s.x").compute(table)).to_pylist() == [1, 2, 0]
    assert pc.sort_indices(Key.fit(table, '"s.x"').compute(table)).to_pylist() == [0, 1, 2]


def test_a_table_without_rows(grid):
    assert Key.fit(grid[:0], "a").compute(grid[:0]) == pa.array([], pa.uint64())


def test_drift_is_reported():
    key = Key.fit(pa.table({"day": range(100)}), "day")
    assert key.out_of_range(pa.table({"day": range(200)})) == {"day": 0.5}


def test_tiles_train_on_queries(grid):
    queries = [f"a = {value}" for value in range(64)]
    files = Key.fit(grid, "a,url", order="tiles", files=16, queries=queries).compute(grid)
    per_value = pa.table({"a": grid["a"], "file": files}).group_by("a")
    assert set(per_value.aggregate([("file", "count_distinct")])[1].to_pylist()) == {1}


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"by": "urk"}, ValueError, "url"),
        ({"by": []}, ValueError, "column"),
        ({"by": "a", "order": "hilbret"}, ValueError, "hilbert"),
        ({"by": "a", "order": "tiles"}, ValueError, "files="),
        ({"by": "a", "queries": "a = 1"}, ValueError, "tiles"),
        ({"by": "url", "scale": "raw"}, ValueError, "url"),
        ({"by": "a", "bit": 3}, TypeError, "'bit'"),
    ],
)
def test_bad_arguments_are_named(grid, arguments, error, message):
    with pytest.raises(error, match=message):
        Key.fit(grid, **arguments)


def test_bad_tables_are_named(grid):
    with pytest.raises(TypeError, match="not dict"):
        Key.fit({"a": [1]}, "a")
    with pytest.raises(ValueError, match="list"):
        Key.fit(pa.table({"a": [[1]]}), "a")
    with pytest.raises(ValueError, match="string"):
        Key.fit(grid, "a").compute(pa.table({"a": ["1"]}))


def test_an_error_in_a_stream_reaches_the_caller_unchanged(grid):
    def batches():
        yield from grid.to_batches()
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        Key.fit(pa.RecordBatchReader.from_batches(grid.schema, batches()), "a")
