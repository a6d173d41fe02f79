"""lakecurve.cluster, compare and advise."""

import os
import pickle
import signal
import sys
import threading

import duckdb
import numpy as np
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lakecurve
from lakecurve import _native

ON_A = [f"a = {value % 64}" for value in range(128)]


def distinct_per_file(result, column):
    return {len(pq.read_table(path)[column].unique()) for path in result.paths}


def test_every_library_is_clustered_and_judged_alike(grid, grid_in_any_library, tmp_path):
    result = lakecurve.cluster(grid_in_any_library(), ["a", "url"], tmp_path / "out", files=16)
    assert (result.rows, result.files) == (4096, 16)
    assert distinct_per_file(result, "a") == distinct_per_file(result, "url") == {16}
    assert pq.read_table(tmp_path / "out").cast(grid.schema).sort_by("id") == grid

    layouts = lakecurve.compare(grid_in_any_library(), "a,url", files=16, orders=["hilbert"])
    assert layouts["hilbert"].files_opened == {"a": 4, "url": 4, "all": 1}
    assert lakecurve.advise(grid_in_any_library(), ON_A, files=16).by == {"a": 1}


def test_parquet_files_are_input_too(grid, tmp_path):
    pq.write_table(grid, tmp_path / "in.parquet")
    key = lakecurve.Key.fit(grid, "a,url")
    result = lakecurve.cluster(tmp_path / "in.parquet", key, tmp_path / "out", files=16)
    assert result.key == key
    assert lakecurve.compare(result.paths, "a")["current"].mean_files_opened == 4
    advice = lakecurve.advise(str(tmp_path / "out"), ON_A)
    assert (advice.before.mean_files_opened, advice.after.mean_files_opened) == (4, 1)
    assert advice.worth_rewriting and advice.break_even_queries > 0


def test_explain_and_inspect_take_parquet_files(grid, tmp_path):
    paths = lakecurve.cluster(grid, "a,url", tmp_path / "out", files=16).paths
    explanation = lakecurve.explain(tmp_path / "out", "a = 5")
    holding = [str(path) for path in paths if 5 in pq.read_table(path)["a"].to_pylist()]
    assert explanation.kept == dict.fromkeys(holding, (0,))
    assert (explanation.files_total, explanation.rows_kept) == (16, 1024)
    assert "Files to open" in str(pickle.loads(pickle.dumps(explanation)))
    with pytest.warns(UserWarning, match="soundex"):
        assert len(lakecurve.explain(paths, "soundex(url) = 'x'").files_kept) == 16

    inspection = lakecurve.inspect(paths, ["a", "url"])
    assert (inspection.verdict, inspection.rows) == ("leave", 4096)
    assert [column.mean_depth for column in inspection.columns] == [4, 4]
    assert lakecurve.inspect(paths).verdict is None
    with pytest.raises(TypeError, match="not Table"):
        lakecurve.inspect(grid)


def test_a_file_uri_is_a_local_path(grid, tmp_path):
    out = (tmp_path / "a b").as_uri()
    assert lakecurve.cluster(grid, "a", out).paths == tuple((tmp_path / "a b").glob("*.parquet"))
    assert lakecurve.inspect(out).rows == 4096


def test_rows_are_sampled_when_memory_is_short(tmp_path):
    table = pa.table({"a": np.arange(500_000) * 7919 % 500_000})
    pq.write_table(table, tmp_path / "in.parquet")
    for data in table, tmp_path / "in.parquet":
        layouts = lakecurve.compare(data, "a", orders="linear", files=8, memory="8MB", threads=1)
        assert "500,000 rows" in str(layouts) and "on a sample of" in str(layouts)
        assert layouts["linear"].mean_files_opened == 1
        assert layouts["unsorted"].mean_rows_read == pytest.approx(500_000, rel=0.01)
        assert lakecurve.advise(data, ON_A, memory="8MB", threads=2).by == {"a": 1}


def test_compare_finds_the_coordinates_in_a_struct():
    table = pa.table({"at": [{"x": 1.0 * i, "y": 2.0 * i} for i in range(40)]})
    layouts = lakecurve.compare(table, "at", orders="geohash", files=4)
    assert list(layouts["geohash"].files_opened) == ["at.x", "at.y", "all"]


def test_options_reach_the_files(grid, tmp_path):
    result = lakecurve.cluster(
        grid, "a", tmp_path / "out", files=2, row_group_rows=512, size_tolerance=0, codec="zstd"
    )
    footer = pq.read_metadata(result.paths[0])
    assert (footer.num_rows, footer.num_row_groups) == (2048, 4)
    assert footer.row_group(0).column(0).compression == "ZSTD"


def test_a_table_in_memory_can_be_judged_by_file_size(grid, tmp_path):
    quarter = os.path.getsize(*lakecurve.cluster(grid, "id", tmp_path / "out").paths) // 4
    assert lakecurve.compare(grid, "a", file_size=quarter)["hilbert"].files == 4


@pytest.mark.parametrize("kind", [polars.Categorical, polars.Enum(["z", "y", "x"])], ids=str)
@pytest.mark.parametrize("lazy", [False, True])
def test_the_categories_of_polars_are_keys_and_cargo(tmp_path, kind, lazy):
    frame = polars.DataFrame({"c": ["y", None, "x", "z"], "i": [3, 2, 1, 0]}, {"c": kind, "i": int})
    given = frame.lazy() if lazy else frame
    for by in "c", "i":
        lakecurve.cluster(given, by, tmp_path / by, files=2)
        read = polars.read_parquet(tmp_path / by)
        assert read.schema == frame.schema
        assert read.sort("i").equals(frame.sort("i"))
        assert lakecurve.compare(given, by, file_size="1GB")["hilbert"].files == 1


def test_a_null_among_the_values_of_a_dictionary_is_a_null(tmp_path):
    column = pa.DictionaryArray.from_arrays([2, 1, None, 0], ["a", None, "b"])
    lakecurve.cluster(pa.table({"c": column}), "c", tmp_path / "out")
    assert pq.read_table(tmp_path / "out")["c"].to_pylist() == [None, None, "a", "b"]


def test_a_column_that_arrow_cannot_hold_is_named(tmp_path):
    frame = polars.DataFrame({"k": [1], "wide": [2**100]}, {"k": int, "wide": polars.Int128})
    with pytest.raises(ValueError, match="'wide' is Int128"):
        lakecurve.cluster(frame, "k", tmp_path / "out")


def test_an_extension_type_of_unknown_order_is_no_key(tmp_path):
    session = duckdb.connect(config={"arrow_lossless_conversion": True})
    table = session.sql("SELECT unnest([256, 1, -1])::HUGEINT AS h, 1 AS k").to_arrow_table()
    for call in lakecurve.Key.fit, lambda *given: lakecurve.cluster(*given, tmp_path / "out"):
        with pytest.raises(ValueError, match=r"\bh\b.*extension type"):
            call(table, "h")
    lakecurve.cluster(table, "k", tmp_path / "out")
    assert pq.read_table(tmp_path / "out") == table


@pytest.mark.parametrize(
    "kind",
    [pa.timestamp("s"), pa.timestamp("s", "Asia/Tokyo"), pa.duration("ms"), pa.time32("s")],
    ids=str,
)
@pytest.mark.parametrize("order", ["hilbert", "tiles"])
def test_a_key_fits_its_own_table_though_parquet_stores_another_type(tmp_path, kind, order):
    numbers = pa.array(np.random.default_rng(0).permutation(4096), f"int{kind.bit_width}")
    table = pa.table({"t": numbers.cast(kind), "n": numbers})
    key = lakecurve.Key.fit(table, "t", order=order, files=4)
    result = lakecurve.cluster(table, key, tmp_path / "out", files=4, size_tolerance=0)
    assert [pq.read_table(path)["n"].to_numpy().min() // 1000 for path in result.paths] == [
        *range(4)
    ]


@pytest.mark.parametrize(
    "index",
    [
        pandas.RangeIndex(100, 103),
        pandas.RangeIndex(3, name="id"),
        pandas.RangeIndex(0, -6, -2),
        pandas.RangeIndex(3, name=""),
        pandas.Index(["p", "q", "r"]),
        pandas.MultiIndex.from_arrays([pandas.RangeIndex(3), ["p", "q", "r"]]),
        pandas.MultiIndex.from_arrays([pandas.RangeIndex(n, n + 3, name=f"n{n}") for n in (5, 7)]),
    ],
    ids=repr,
)
def test_the_labels_of_a_frame_follow_its_rows(tmp_path, index):
    frame = pandas.DataFrame({"k": [30, 20, 10]}, index)
    frame.to_parquet(tmp_path / "in.parquet")
    for name, given in {"frame": frame, "file": tmp_path / "in.parquet"}.items():
        lakecurve.cluster(given, "k", tmp_path / name, files=2)
        pandas.testing.assert_frame_equal(pandas.read_parquet(tmp_path / name), frame[::-1])


def test_a_failed_read_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        lakecurve.cluster(tmp_path / "absent.parquet", "x", tmp_path / "out")
    (tmp_path / "loop.parquet").symlink_to("loop.parquet")
    for path in tmp_path / "loop.parquet", tmp_path / ("x" * 300):
        with pytest.raises(OSError, match=path.name):
            lakecurve.cluster(path, "x", tmp_path / "out")


@pytest.mark.parametrize("choice", [{"by": "auto"}, {"by": "a,url", "order": "tiles"}])
def test_queries_shape_the_layout(grid, tmp_path, choice):
    (tmp_path / "log.sql").write_text("\n".join(ON_A))
    out, queries = tmp_path / "out", tmp_path / "log.sql"
    result = lakecurve.cluster(grid, out=out, queries=queries, files=16, **choice)
    assert distinct_per_file(result, "a") == {4}


def test_sql_that_cannot_be_judged_warns_at_the_caller_s_line(grid):
    with pytest.warns(UserWarning, match="soundex") as caught:
        layouts = lakecurve.compare(grid, "a", queries="soundex(url) = 'x'", files=16)
    assert caught[0].filename == __file__
    assert layouts["hilbert"].mean_files_opened == 16


def test_an_exported_history_is_read_by_its_path(grid, tmp_path):
    history = tmp_path / "my history.csv"
    history.write_text("body,calls\nFROM t WHERE a = 1,3\nFROM t,1\nFROM u WHERE a = 2,9\n")
    options = {"table_name": "t", "query_column": "body", "files": 16}
    with pytest.warns(UserWarning, match="1 used, 1 on other tables, 1 not judged") as caught:
        layouts = lakecurve.compare(grid, "a", queries=str(history), **options)
    assert len(caught) == 1
    assert layouts["linear"].mean_files_opened == (3 * 1 + 16) / 4
    assert layouts.log.examples["other_tables"][0]["place"] == "line 4"
    with pytest.warns(UserWarning):
        assert lakecurve.advise(grid, history, **options).log == layouts.log


def test_a_filter_on_a_list_is_on_this_table(grid):
    nested = grid.append_column("s", pa.array([{"tags": [1]}] * len(grid)))
    with pytest.warns(UserWarning, match="do not describe"):
        log = lakecurve.compare(nested, "a", queries="a = 1 AND s.tags IS NULL", files=4).log
    assert (log.used, log.partly_judged) == (1, 1)


def test_only_an_earlier_output_is_overwritten(grid, tmp_path):
    lakecurve.cluster(grid, "a", tmp_path / "out", files=2)
    with pytest.raises(FileExistsError):
        lakecurve.cluster(grid, "a", tmp_path / "out")
    assert lakecurve.cluster(grid, "a", tmp_path / "out", overwrite=True).files == 1


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"by": "missing"}, ValueError, "missing"),
        ({"by": "auto"}, ValueError, "needs queries"),
        ({"queries": "a = 1"}, ValueError, "tiles"),
        ({"files": 0}, ValueError, "files"),
        ({"files": 2, "file_size": "1GB"}, ValueError, "not both"),
        ({"file_size": "huge"}, ValueError, "huge"),
        ({"codec": "zip"}, ValueError, "zip"),
        ({"data": "no/such/folder"}, FileNotFoundError, "no/such/folder"),
        ({"data": 3}, TypeError, "not int"),
    ],
)
def test_bad_arguments_write_nothing(grid, tmp_path, arguments, error, message):
    with pytest.raises(error, match=message):
        lakecurve.cluster(**{"data": grid, "by": "a", "out": tmp_path / "out", **arguments})
    assert os.listdir(tmp_path) == []


def test_a_source_s_error_and_wrong_types_reach_the_caller(grid, tmp_path):
    def rewrite(read):
        options = _native.RewriteOptions(_native.KeySpec("a"))
        _native.rewrite(_native.Source(grid.schema, 4, read), str(tmp_path), "part-", options)

    with pytest.raises(ZeroDivisionError):
        rewrite(lambda part, columns: 1 / 0)
    with pytest.raises(ValueError, match="instead of"):
        rewrite(lambda part, columns: [pa.record_batch({name: [1.5] for name in columns})])
    assert os.listdir(tmp_path) == []


@pytest.fixture(scope="module")
def long_input(tmp_path_factory):
    """Parquet files that take seconds, during which the library runs no Python code."""
    folder = tmp_path_factory.mktemp("long")
    a, b = np.random.default_rng(3).integers(0, 1 << 20, (2, 250_000))
    pq.write_table(pa.table({"a": a, "b": b}), folder / "0.parquet")
    for copy in range(1, 40):
        (folder / f"{copy}.parquet").write_bytes((folder / "0.parquet").read_bytes())
    return folder


@pytest.mark.parametrize("call", ["cluster", "compare"])
def test_another_thread_runs_and_ctrl_c_stops_the_call(long_input, tmp_path, call):
    """The thread that sends the signal can run only if the call releases the GIL."""
    entered = threading.Event()
    native = getattr(_native, call)
    returned = []

    def interrupt():
        entered.wait()
        os.kill(os.getpid(), signal.SIGINT)

    def watched(*arguments):
        entered.set()
        # Unlike Python code, `extend` stores a result before any signal handler runs.
        returned.extend(map(native, *([argument] for argument in arguments)))

    sender = threading.Thread(target=interrupt)
    interval, handler = sys.getswitchinterval(), signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.setswitchinterval(1000)
    sender.start()
    try:
        with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(_native, call, watched)
            out = [tmp_path / "out"] if call == "cluster" else []
            getattr(lakecurve, call)(long_input, "a,b", *out)
    finally:
        sys.setswitchinterval(interval)
        sender.join()
        signal.signal(signal.SIGINT, handler)
    assert returned == []
    assert os.listdir(tmp_path) == []
