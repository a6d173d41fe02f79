"""`lakecurve cluster` changes nothing but the order of the rows."""

import contextlib
import datetime
import decimal
import uuid
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from clustering import random_table, rows_of, shuffled, write
from pages import has_bloom_filter, has_checksum, miscount_rows, page_type

PUBLIC_FILES = Path(__file__).resolve().parents[2].parent / "shared/data/parquet-testing"


def with_id(field, number):
    return field.with_metadata({"PARQUET:field_id": str(number)})


def every_type():
    members = [
        with_id(pa.field("x", pa.int8()), 21),
        with_id(pa.field("y", pa.string(), False), 22),
    ]
    element = with_id(pa.field("element", pa.list_(pa.string())), 23)
    floats = [float("nan"), -0.0, None, float("-inf")]
    columns = {
        "bool": pa.array([True, None, False, True]),
        "uint8": pa.array([255, 0, None, 1], pa.uint8()),
        "uint64": pa.array([2**64 - 1, 0, None, 2**63], pa.uint64()),
        "float16": pa.array(floats, pa.float32()).cast(pa.float16()),
        "float64": pa.array(floats),
        "decimal": pa.array([decimal.Decimal("-1.25"), None, 0, 7], pa.decimal128(9, 2)),
        "decimal256": pa.array([10**60, None, -(10**60), 1], pa.decimal256(70, 3)),
        "date": pa.array([-1, 0, None, 19000], pa.date32()),
        "time": pa.array([5, None, 0, 86_399_999], pa.time32("ms")),
        "zoned": pa.array([1, None, -1, 0], pa.timestamp("ms", "Asia/Tokyo")),
        "duration": pa.array([1, None, -1, 0], pa.duration("s")),
        "large": pa.array(["", None, "é" * 5000, "a\0"], pa.large_string()),
        "fixed": pa.array([b"abc", None, b"\xff\0\0", b"\0\0\0"], pa.binary(3)),
        "uuid": pa.array([uuid.UUID(int=i << 120).bytes for i in [255, 3, 2, 1]], pa.uuid()),
        "category": pa.array(["b", "a", None, "b"]).dictionary_encode(),
        "nothing": pa.nulls(4),
        "s": pa.array([(2, "p"), None, (None, ""), (1, "q")], pa.struct(members)),
        "lists": pa.array([[["a", None], [], None], None, [], [["b"]]], pa.list_(element)),
        "map": pa.array([[("k", 1), ("l", None)], None, [], []], pa.map_(pa.string(), pa.int32())),
        "a b": pa.array([4, 3, 2, 1]),
    }
    fields = [
        with_id(pa.field(name, column.type, nullable=name != "a b"), number)
        for number, (name, column) in enumerate(columns.items(), 1)
    ]
    return pa.table(list(columns.values()), pa.schema(fields, {"owner": "me"}))


@pytest.mark.parametrize(
    "by", ["bool,uint8,uint64,float16,float64", "decimal,decimal256,date,time,zoned,duration",
           'large,fixed,uuid,category,nothing,s.x,"a b"']
)  # fmt: skip
def test_every_type_survives_and_is_a_key(cluster, tmp_path, by):
    source = write(tmp_path / "types.parquet", every_type())
    output = cluster(source, "--by", by, "--files", 2)
    assert rows_of(output.table()) == rows_of(pq.read_table(source))
    for path in output.paths:
        assert pq.read_schema(path).equals(pq.read_schema(source), check_metadata=True)
        assert pq.read_metadata(path).schema.equals(pq.read_metadata(source).schema)


def test_a_struct_member_and_a_dotted_name_are_told_apart(cluster):
    table = {"s": [{"x": 2}, None, {"x": 1}], "s.x": [1, 2, 3]}
    assert cluster(table, "--by", "s.x").table()["s"].to_pylist() == [None, {"x": 1}, {"x": 2}]
    assert cluster(table, "--by", '"s.x"').table()["s.x"].to_pylist() == [1, 2, 3]


def test_a_table_without_rows_keeps_its_schema(cluster):
    output = cluster(random_table(0), "--by", "a,b", "--files", 3)
    assert output.report["rows"] == 0
    assert output.table().equals(random_table(0))


def test_a_file_with_a_nan_has_no_bounds_to_hide_it(cluster):
    values = np.arange(30_000.0)
    values[-1] = np.nan
    columns = {"id": range(30_000), "x": values, "y": values[::-1].astype("f4")}
    output = cluster(
        shuffled(columns), "--by", "id", "--files", 3, "--row-group-rows", 2000, "--memory", "1MB"
    )
    bounded = [
        [footer.row_group(0).column(c).is_stats_set for c in range(3)]
        for footer in output.footers()
    ]
    assert bounded == [[True, True, False], [True, True, True], [True, False, True]]
    assert output.table()["id"].to_pylist() == list(range(30_000))
    rows = duckdb.read_parquet(list(map(str, output.paths)))
    assert sorted(rows.filter("x > 1e9 OR y > 1e9").select("id").fetchall()) == [(0,), (29_999,)]


def test_nanoseconds_survive(cluster):
    output = cluster({"t": pa.array([1001, 1], pa.timestamp("ns"))}, "--by", "t")
    assert output.table()["t"].cast(pa.int64()).to_pylist() == [1, 1001]


def test_int96_survives_outside_the_range_of_nanoseconds(cluster, tmp_path):
    times = [datetime.datetime(year, 12, 31) for year in (9999, 1, 2024)]
    source = write(tmp_path / "int96.parquet", {"t": times}, use_deprecated_int96_timestamps=True)
    output = cluster(source, "--by", "t")
    assert output.footers()[0].schema.column(0).physical_type == "INT96"
    assert output.table(coerce_int96_timestamp_unit="us")["t"].to_pylist() == sorted(times)


def test_each_column_keeps_its_codec_unless_one_is_given(cluster, tmp_path):
    codecs = {"a": "ZSTD", "b": "GZIP", "c": "NONE"}
    source = write(tmp_path / "codecs.parquet", {c: [2, 1] for c in codecs}, compression=codecs)

    def written(*args):
        group = cluster(source, "--by", "a", *args).footers()[0].row_group(0)
        return [group.column(i).compression for i in range(3)]

    assert written() == ["ZSTD", "GZIP", "UNCOMPRESSED"]
    assert written("--codec", "brotli", "--codec-level", 2) == ["BROTLI"] * 3


@pytest.mark.parametrize(
    "column",
    [
        pa.array([[1.0], [np.nan]]),
        pa.array([{"m": [1.0]}, {"m": [np.nan]}]),
        pa.array([[("k", 1.0)], [("k", np.nan)]], pa.map_(pa.string(), pa.float32())),
    ],
    ids=lambda column: str(column.type),
)
def test_a_nan_at_any_depth_leaves_no_bounds(cluster, column):
    output = cluster({"id": [0, 1], "nested": column}, "--by", "id", "--files", 2)
    chunks = [footer.row_group(0).column(footer.num_columns - 1) for footer in output.footers()]
    assert [chunk.is_stats_set for chunk in chunks] == [True, False]


def test_bloom_filters_and_checksums_stay_unless_told_otherwise(cluster, tmp_path):
    table = {"a": [2, 1], "b": ["x", "y"], "flag": [True, False]}
    extras = {"bloom_filter_options": {"b": {"ndv": 9}}, "write_page_checksum": True}
    plain = write(tmp_path / "plain.parquet", table, data_page_version="2.0")
    guarded = write(tmp_path / "guarded.parquet", table, **extras)

    def written(source, *args):
        (path,) = cluster(source, "--by", "a", *args).paths
        pq.read_table(path, page_checksum_verification=True)
        chunks = list(map(pq.read_metadata(path).row_group(0).column, range(3)))
        assert {page_type(path, chunk) for chunk in chunks} == {"DATA_PAGE"}
        filtered = [chunk.path_in_schema for chunk in chunks if has_bloom_filter(chunk)]
        return filtered, has_checksum(path, chunks[0])

    assert written(plain) == ([], False)
    assert written(guarded) == (["b"], True)
    assert written(guarded, "--no-bloom", "--page-checksums", "off") == ([], False)
    assert written(guarded, "--bloom", "a") == (["a"], True)
    assert written(plain, "--page-checksums", "on") == ([], True)


@pytest.mark.parametrize("count", [60, 10])
def test_a_footer_that_miscounts_its_rows_is_damage(cluster, tmp_path, count):
    source = write(tmp_path / "in.parquet", {"x": range(32)})
    miscount_rows(source, count)
    assert "damaged" in cluster.fails(source, "--by", "x")


@pytest.mark.parametrize(
    "pair",
    [
        ({"City": ["a"]}, {"city": ["b"]}),
        ({"s": [{"City": "a"}]}, {"s": [{"city": "b"}]}),
    ],
)
def test_a_column_in_two_letter_cases_is_refused(cluster, tmp_path, pair):
    for number, columns in enumerate(pair):
        write(tmp_path / f"in/{number}.parquet", {"x": [1], **columns})
    message = cluster.fails(tmp_path / "in", "--by", "x")
    assert "City" in message
    assert "city" in message


def test_the_name_of_a_list_element_is_no_difference(cluster, tmp_path):
    for x, compliant in enumerate([True, False]):
        columns = {"x": [x], "l": [[[x]]], "s": [{"m": [x]}]}
        write(tmp_path / f"in/{x}.parquet", columns, use_compliant_nested_type=compliant)
    assert cluster(tmp_path / "in", "--by", "x").table().to_pylist() == [
        {"x": x, "l": [[x]], "s": {"m": [x]}} for x in (0, 1)
    ]


def test_compatible_schemas_are_unified(cluster, tmp_path):
    required = pa.schema([pa.field("a", pa.int64(), False), pa.field("b", pa.string())])
    write(tmp_path / "in/1.parquet", pa.table({"a": [3], "b": ["x"]}, required))
    write(tmp_path / "in/2.parquet", {"b": ["y"], "new": [[{"m": 1}]], "a": [1]})
    write(tmp_path / "in/3.parquet", {"a": pa.array([None], pa.int64()), "b": [None]})
    assert cluster(tmp_path / "in", "--by", "a").table().to_pylist() == [
        {"a": None, "b": None, "new": None},
        {"a": 1, "b": "y", "new": [{"m": 1}]},
        {"a": 3, "b": "x", "new": None},
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (pa.field("v", pa.int64()), pa.field("v", pa.string())),
        (pa.field("v", pa.timestamp("ms")), pa.field("v", pa.timestamp("us"))),
        (pa.field("v", pa.timestamp("us", "UTC")), pa.field("v", pa.timestamp("us", "Asia/Tokyo"))),
        (pa.field("v", pa.decimal128(9, 2)), pa.field("v", pa.decimal128(9, 3))),
        (with_id(pa.field("v", pa.int64()), 1), with_id(pa.field("v", pa.int64()), 2)),
        (pa.field("v", pa.int64(), False), pa.field("other", pa.int64())),
    ],
)
def test_other_schemas_are_refused_by_file_and_column(cluster, tmp_path, first, second):
    for name, field in [("first", first), ("second", second)]:
        schema = pa.schema([pa.field("a", pa.int64()), field])
        write(tmp_path / f"in/{name}.parquet", schema.empty_table())
    message = cluster.fails(tmp_path / "in", "--by", "a")
    assert "column v" in message
    assert "second.parquet" in message


def test_long_lists_and_strings_cross_pages_and_spills(cluster, tmp_path):
    rng = np.random.default_rng(0)
    lengths = rng.permutation([0, 1, 1023, 1024, 1025, 70_000] * 4)
    columns = {
        "id": range(len(lengths)),
        "list": [rng.integers(0, 99, length) for length in lengths],
        "blob": [rng.bytes(20 * length) for length in lengths],
    }
    source = write(tmp_path / "long.parquet", shuffled(columns), data_page_size=999)
    enough = cluster.fails(source, "--by", "id", "--memory", "1MB").split("at least ")[1].strip()
    output = cluster(source, "--by", "id", "--memory", enough)
    assert output.report["spilled_bytes"] > 0
    assert output.table().equals(pa.table(columns))


def read_with_pyarrow(paths):
    tables = [pq.ParquetFile(path, coerce_int96_timestamp_unit="us").read() for path in paths]
    table = pa.concat_tables(tables)
    # Python's dates end with the year 9999.
    columns = [c.cast("int64") if pa.types.is_timestamp(c.type) else c for c in table.columns]
    return table.schema, rows_of(pa.table(columns, table.column_names))


def read_with_duckdb(paths):
    rows = duckdb.read_parquet([str(path) for path in paths])
    return rows.columns, rows.types, sorted(rows.select("hash(COLUMNS(*))").fetchall())


@pytest.mark.parametrize(
    "source", sorted(PUBLIC_FILES.rglob("*.parquet")) or [None], ids=lambda p: p and p.stem
)
def test_the_public_test_files_come_back_the_same(shared, cluster, source):
    schema = pq.read_metadata(source).schema
    flat = [leaf.path for leaf in schema if leaf.max_repetition_level == 0]
    if not flat:
        assert "not supported as a key" in cluster.fails(source, "--by", schema.column(0).path)
        return
    by = ",".join(f'"{name}"' if ":" in name else name for name in flat[:2])
    output = cluster(source, "--by", by, "--files", 3)
    assert all(footer.schema.equals(schema) for footer in output.footers())
    expected = {}
    for read in (read_with_pyarrow, read_with_duckdb):
        with contextlib.suppress(OverflowError, ValueError, duckdb.Error):
            expected[read] = read([source])
    assert expected
    for read, contents in expected.items():
        assert read(output.paths) == contents


@pytest.mark.parametrize(
    ("name", "by"), [("nycflights13", "tailnum,dest,time_hour"), ("geonames_cities", "lon,lat")]
)
def test_the_real_tables_come_back_the_same(shared, cluster, name, by):
    source = shared / f"data/{name}.parquet"
    output = cluster(source, "--by", by, "--file-size", "256KB", "--memory", "16MB")
    assert all(abs(size / (256 * 1024) - 1) <= 0.15 for size in output.sizes())
    before = duckdb.read_parquet(str(source))
    after = duckdb.read_parquet([str(path) for path in output.paths])
    assert after.types == before.types
    assert len(after) == len(before)
    assert len(before.except_(after)) == 0


def test_nested_columns_of_one_type_are_told_apart(lakecurve, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    home, work = [{"city": "H"}], [{"city": "W"}]
    pq.write_table(pa.table({"id": [1], "home": home, "work": work, "a": [[1]]}), folder / "1")
    pq.write_table(pa.table({"id": [2], "work": work, "home": home, "b": [[2]]}), folder / "2")
    lakecurve("cluster", folder, "--by", "id", "--out", tmp_path / "out")
    rows = pq.read_table(tmp_path / "out").to_pydict()
    assert (rows["home"], rows["a"], rows["b"]) == (home * 2, [[1], None], [None, [2]])
    assert len(lakecurve.json("explain", folder, "--where", "home.city = 'H'")["files_kept"]) == 2
