"""Iceberg's snapshots, delete files, and changing schemas and partitions."""

import datetime
import uuid

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lakes import bag
from pyiceberg.table import StaticTable
from pyiceberg.table.snapshots import Operation
from pyiceberg.transforms import BucketTransform, DayTransform, TruncateTransform
from pyiceberg.types import DoubleType, LongType

import lakecurve
from lakecurve import UnsupportedTableError
from lakecurve._tables.iceberg.storage import IcebergStore


@pytest.mark.parametrize("format_version", ["1", "2"])
def test_a_rewrite_is_one_replace_snapshot(iceberg, format_version):
    iceberg.fill({"x": [2, 0]}, {"x": [1]}, properties={"format-version": format_version})
    handle, parent = iceberg.table, iceberg.version()
    commits = len(handle.metadata.metadata_log)
    lakecurve.optimize(handle, "x")

    assert len(handle.metadata.metadata_log) == commits + 1
    snapshot = handle.current_snapshot()
    assert (snapshot.summary.operation, snapshot.parent_snapshot_id) == (Operation.REPLACE, parent)
    counts = {"added-records": "3", "deleted-records": "3", "total-records": "3"}
    counts |= {"added-data-files": "1", "deleted-data-files": "2", "total-data-files": "1"}
    assert {name: snapshot.summary[name] for name in counts} == counts
    iceberg.append({"x": [3]})
    iceberg.table.delete("x = 1")
    assert iceberg.column("x") == [0, 2, 3]


def test_a_shared_delete_file_stays_until_its_last_data_file_goes(iceberg):
    iceberg.fill({"x": range(4)}, {"x": range(100, 2000)})
    (small,), (large,) = iceberg.files("x = 0"), iceberg.files("x = 100")
    iceberg.add_delete_file({small: [0, 1], large: [0]})
    iceberg.add_delete_file({small: [1, 2]})
    expected = [3, *range(101, 2000)]
    assert iceberg.column("x") == expected

    assert lakecurve.optimize(iceberg.table, target_file_size=large.stat().st_size).committed
    assert (small in iceberg.files(), large in iceberg.files()) == (False, True)
    assert iceberg.table.inspect.delete_files().num_rows == 1
    assert iceberg.column("x") == expected
    lakecurve.optimize(iceberg.table, purge=True)
    assert iceberg.table.inspect.delete_files().num_rows == 0
    assert iceberg.column("x") == expected


def test_renamed_dropped_and_widened_columns_keep_their_meaning(iceberg):
    narrow = {"n": pa.array([7], pa.int32()), "f": pa.array([0.5], pa.float32())}
    iceberg.fill({"a": [1], "b": [2], "gone": [3], "s": [{"u": 4, "v": 5}], **narrow})
    for change in [
        lambda schema: schema.rename_column("a", "swap").delete_column("gone"),
        lambda schema: schema.rename_column("b", "a").delete_column("s.u"),
        lambda schema: schema.rename_column("swap", "b").add_column("gone", LongType()),
        lambda schema: schema.rename_column("s.v", "u").move_first("n"),
        lambda schema: schema.update_column("n", LongType()).update_column("f", DoubleType()),
    ]:
        change(iceberg.table.update_schema()).commit()
    expected = [{"n": 7, "b": 1, "a": 2, "s": {"u": 5}, "f": 0.5, "gone": None}]
    assert iceberg.read().to_pylist() == expected
    assert lakecurve.optimize(iceberg.table, "a,n,f,s.u").files_removed == 1
    assert iceberg.read().to_pylist() == expected
    assert (len(iceberg.files("a = 2")), len(iceberg.files("a = 1"))) == (1, 0)


def test_a_learned_curve_outlives_one_of_its_columns(iceberg):
    iceberg.fill({"a": [1], "b": [2], "c": [3]})
    lakecurve.optimize(iceberg.table, "a,b,c", order="learned:cabcb")
    iceberg.table.update_schema().delete_column("a").rename_column("c", "d").commit()
    with pytest.warns(UserWarning, match="a has been dropped"):
        result = lakecurve.optimize(iceberg.table)
    assert (result.by, result.order) == (("b", "d"), "learned:baba")


def test_stored_keys_follow_their_columns(iceberg):
    iceberg.fill({"a": [1], "b": [2]})
    lakecurve.optimize(iceberg.table, "a,b")
    iceberg.table.update_schema().rename_column("a", "new name").commit()
    result = lakecurve.optimize(iceberg.table)
    assert (result.by, result.committed) == (("new name", "b"), False)

    iceberg.table.update_schema().delete_column("b").commit()
    with pytest.warns(UserWarning, match="b has been dropped"):
        assert lakecurve.optimize(iceberg.table).by == ("new name",)


def test_imported_files_are_read_by_the_name_mapping(iceberg):
    rows = pa.table({"x": [2, 1], "s": [{"m": 20}, {"m": 10}]})
    iceberg.create(rows.schema, (), {})
    pq.write_table(rows, iceberg.folder / "plain.parquet")
    iceberg.table.add_files([str(iceberg.folder / "plain.parquet")])
    iceberg.table.update_schema().rename_column("x", "y").commit()
    lakecurve.optimize(iceberg.table, "y")
    assert iceberg.read().to_pydict() == {"y": [1, 2], "s": [{"m": 10}, {"m": 20}]}


def test_hidden_and_evolved_partitions_keep_their_meaning(iceberg):
    times = [datetime.datetime(1969, 12, 31, 23), datetime.datetime(2024, 1, 2, 3), None] * 2
    rows = pa.table({"at": times, "id": range(6), "name": ["ab", "ac", "b/ c", None, "é", "b"]})
    iceberg.fill(rows)
    for change in [
        lambda spec: spec.add_field("at", DayTransform(), "day"),
        lambda spec: spec.add_field("id", BucketTransform(2), "bucket"),
        lambda spec: spec.remove_field("day").add_field("name", TruncateTransform(1), "initial"),
    ]:
        change(iceberg.table.update_spec()).commit()
        iceberg.append(rows)
        lakecurve.append(iceberg.table, rows, compact_after=None)

    def partitions() -> list[str]:
        return [f"{t.file.spec_id} {t.file.partition}" for t in iceberg.table.scan().plan_files()]

    before = set(partitions())
    assert len(partitions()) == 2 * len(before) - 1  # Both writers chose the same ones.
    filters = ["true", "at < '1970-01-01T00:00:00'", "at is null", "id = 4", "name = 'b/ c'"]
    found = [bag(iceberg.read(where)) for where in filters]
    assert [len(each) for each in found] == [42, 14, 14, 7, 7]

    by_field = lakecurve.status(iceberg.table, where="day = DATE '2024-01-02'").files
    by_source = lakecurve.status(iceberg.table, where="at >= '2024-01-02T00:00:00'").files
    assert 0 < by_field < by_source < len(partitions())
    lakecurve.optimize(iceberg.table, "id")
    assert sorted(partitions()) == sorted(before)
    assert [bag(iceberg.read(where)) for where in filters] == found


@pytest.mark.parametrize("zone", [None, "UTC"])
@pytest.mark.parametrize("transform", ["year", "month", "day", "hour"])
def test_times_before_1970_land_in_their_own_partitions(iceberg, transform, zone):
    texts = ["1960-03-31T23:59:59.25", "1959-12-31T23:59:59.999999", "1969-12-31T23:59:59.5"]
    texts += ["1960-04-01T00:00:00", "1970-01-01T00:00:00"]
    times = pa.array([*texts, None]).cast(pa.timestamp("us")).cast(pa.timestamp("us", zone))
    iceberg.create(pa.schema({"at": times.type}), (), {})
    iceberg.table.update_spec().add_field("at", transform, "period").commit()
    lakecurve.append(iceberg.table, pa.table({"at": times}))
    for text in texts:
        assert len(iceberg.read(f"at = '{text}{'+00:00' if zone else ''}'")) == 1
    assert len(iceberg.read("at is null")) == 1


def test_full_rewrites_the_booleans_that_spark_could_not_read(iceberg):
    rows = pa.table({"x": [1, 2], "flag": [True, False]})
    iceberg.create(rows.schema, (), {})
    name = (
        "lakecurve-a409399676e1-e2d655-1-1073741824-1d87de4a4824b75b-de7b09d7536e078e-00000.parquet"
    )
    iceberg.add_file(name, rows, data_page_version="2.0")
    assert not lakecurve.optimize(iceberg.table, "x").files_removed
    assert lakecurve.optimize(iceberg.table, "x", full=True).files_removed == 1
    assert not lakecurve.optimize(iceberg.table, "x", full=True).committed


def test_version_1_may_have_dropped_the_partition_field_of_a_required_column(iceberg):
    schema = pa.schema([pa.field("p", pa.int64(), nullable=False), pa.field("x", pa.int64())])
    rows = pa.table({"p": [1, 1], "x": [2, 1]}, schema)
    iceberg.fill(rows, partition_by=["p"], properties={"format-version": "1"})
    iceberg.table.update_spec().remove_field("p").commit()
    lakecurve.append(iceberg.table, rows)
    assert lakecurve.optimize(iceberg.table, "x").rows_rewritten == 4
    assert iceberg.column("x", "p = 1") == [1, 1, 2, 2]


def test_a_required_member_of_a_null_struct_has_a_null_partition(iceberg):
    rows = pa.table({"s": pa.array([{"a": 1}, None], pa.struct([pa.field("a", "int64", False)]))})
    iceberg.create(rows.schema, ["s.a"], {})
    lakecurve.append(iceberg.table, rows)
    assert {task.file.partition[0] for task in iceberg.table.scan().plan_files()} == {1, None}


def test_columns_may_differ_only_in_letter_case(iceberg):
    iceberg.create(pa.schema({"a": pa.int64(), "A": pa.int64()}), (), {})
    lakecurve.append(iceberg.table, pa.table({"a": [1]}))
    assert pq.read_table(iceberg.files()[0]).to_pylist() == [{"a": 1, "A": None}]


def test_a_position_delete_past_the_end_of_its_file_is_damage(iceberg):
    iceberg.fill({"x": range(200)})
    iceberg.delete_rows(iceberg.files()[0], [3, 200])
    with pytest.raises(ValueError, match="damaged"):
        lakecurve.optimize(iceberg.table, "x")
    assert not iceberg.litter()


def test_the_types_that_delta_lacks(iceberg):
    ids = [uuid.UUID(int=2**127), uuid.UUID(int=255)]
    rows = pa.table(
        {
            "id": pa.array([each.bytes for each in ids], pa.uuid()),
            "fixed": pa.array([b"\xff" * 20, b"a" * 20], pa.binary(20)),
            "time": [datetime.time(23, 59, 59, 999999), datetime.time(0)],
        }
    )
    iceberg.fill(rows)
    lakecurve.optimize(iceberg.table, "id,fixed,time", order="linear")
    assert iceberg.read().to_pylist() == rows.take([1, 0]).to_pylist()
    (task,) = iceberg.table.scan().plan_files()
    assert (task.file.lower_bounds[1], task.file.upper_bounds[1]) == (ids[1].bytes, ids[0].bytes)
    assert len(iceberg.read("time = '23:59:59.999999'")) == 1
    assert lakecurve.status(iceberg.table).mean_depth == {"id": 1, "fixed": 1, "time": 1}


def test_the_settings_of_the_table_shape_its_files(iceberg):
    properties = {
        "write.parquet.compression-codec": "gzip",
        "write.parquet.row-group-limit": "500",
        "write.target-file-size-bytes": "10000",
        "write.data.path": f"file://{iceberg.folder}/elsewhere",
    }
    iceberg.create(pa.schema({"x": pa.int64()}), (), properties)
    lakecurve.append(iceberg.table, pa.table({"x": range(20000)}), by="x")
    assert len(iceberg.files()) > 2
    for file in iceberg.files():
        assert file.parent == iceberg.folder / "elsewhere"
        group = pq.read_metadata(file).row_group(0)
        assert (group.column(0).compression, group.num_rows <= 600) == ("GZIP", True)


def test_one_delete_file_of_many_data_files_is_read_once_for_all(iceberg, monkeypatch):
    iceberg.create(pa.schema({"x": pa.int64()}), (), {})
    paths = [iceberg.folder / f"{i}.parquet" for i in range(20)]
    for i, path in enumerate(paths):
        pq.write_table(pa.table({"x": range(20 * i, 20 * i + 20)}), path)
    iceberg.table.add_files([f"file://{path}" for path in paths])
    iceberg.add_delete_file({path: [i] for i, path in enumerate(paths)})
    reads, read = [], IcebergStore.read
    monkeypatch.setattr(IcebergStore, "read", lambda *a: reads.append(a) or read(*a))
    lakecurve.optimize(iceberg.table, "x")
    assert len(reads) == 2  # To count its rows, and to apply them.
    assert iceberg.column("x") == [x for x in range(400) if x % 21]


@pytest.mark.parametrize(
    ("column", "transform", "where", "picked"),
    [
        ("at", "day", "at >= '2024-01-02T00:00:00'", [2, 3]),
        ("at", "day", "at < TIMESTAMP '1970-01-01 00:00:00' OR at IS NULL", [0, 4]),
        ("at", "hour", "at = '2024-01-01 23:30:00'", [1]),
        ("at", "month", "at BETWEEN '2024-01-31' AND '2024-02-01'", [1, 2]),
        ("day", "year", "day > '2024-12-31'", [3]),
        ("n", "truncate[10]", "n IN (-1, 19)", [0, 2, 3]),
        ("n", "bucket[64]", "n = 9 OR n IN (10)", [1, 2]),
        ("name", "truncate[1]", "name = 'b'", [2]),
        ("name", "truncate[1]", "name LIKE 'az%'", [0, 1]),
        ("name", "bucket[999]", "name = 'ab' OR name IS NULL", [0, 4]),
        ("money", "truncate[100]", "money > 1.99", [2, 3]),
    ],
)
def test_where_may_name_the_columns_that_partitions_derive_from(
    iceberg, column, transform, where, picked
):
    texts = ["1969-12-31T23:59:59", "2024-01-01T23:00", "2024-01-02", "2025-06-01", None]
    times = pa.array(texts).cast(pa.timestamp("us"))
    rows = {"id": range(5), "at": times, "day": times.cast(pa.date32(), safe=False)}
    rows |= {"n": [-5, 9, 10, 11, None], "name": ["ab", "ac", "b", "c", None]}
    rows["money"] = pa.array(["-0.01", "1.99", "2", "9.5", None]).cast(pa.decimal128(3, 2))
    iceberg.create(pa.table(rows).schema, (), {})
    iceberg.table.update_spec().add_field(column, transform, "part").commit()
    lakecurve.append(iceberg.table, pa.table(rows))
    before = set(iceberg.files())
    lakecurve.optimize(iceberg.table, "id", where=where)
    rewritten = (pq.ParquetFile(file).read()["id"] for file in before - set(iceberg.files()))
    assert sorted(i for ids in rewritten for i in ids.to_pylist()) == picked
    for other in "id = 1", f"{column} IS NULL OR id = 1", f"hash({column}) = 1":
        with pytest.raises(ValueError, match=r"only partition columns|cannot evaluate"):
            lakecurve.status(iceberg.table, where=other)


def test_a_table_without_a_catalog_is_refused(iceberg):
    iceberg.fill({"x": [2, 1]})
    static = StaticTable.from_metadata(iceberg.table.metadata_location)
    assert lakecurve.status(static).rows == 2
    with pytest.raises(UnsupportedTableError, match="catalog"):
        lakecurve.optimize(static, "x")
    assert not iceberg.litter()
