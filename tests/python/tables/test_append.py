"""`lakecurve.append`."""

import datetime
import shutil
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from lakes import DeltaLake, bag

import lakecurve
from lakecurve import ConflictError, UnsupportedTableError
from lakecurve._tables.operations import rewriting


def test_new_rows_arrive_clustered_and_well_sized(lake):
    draw = np.random.default_rng(0)
    rows = pa.table({"x": draw.integers(0, 100, 30000), "z": draw.random(30000)})
    lake.create(rows.schema, (), {})
    result = lakecurve.append(lake.table, rows, by="x", target_file_size=30000)
    assert (result.rows_added, result.version, result.compaction) == (30000, lake.version(), None)
    assert bag(lake.read()) == bag(rows)
    assert all(22000 < file.stat().st_size < 38000 for file in lake.files())
    assert len(lake.files("x = 50")) <= 2
    assert not lakecurve.optimize(lake.table).committed


def test_small_files_are_compacted_when_they_pile_up(lake):
    lake.create(pa.schema({"x": pa.int64()}), (), {})
    counts = []
    for x in range(5):
        result = lakecurve.append(lake.table, pa.table({"x": [x]}), by="x", compact_after=3)
        counts.append((len(lake.files()), result.compaction is not None))
    assert counts == [(1, False), (2, False), (1, True), (2, False), (1, True)]
    assert lake.column("x") == list(range(5))


def test_a_failed_compaction_is_a_warning_since_the_rows_are_in(lake, monkeypatch):
    lake.fill({"x": [1]})
    monkeypatch.setattr(rewriting, "carry_out", lambda *_: 1 / 0)
    with pytest.warns(UserWarning, match="the rows were added"):
        lakecurve.append(lake.table, pa.table({"x": [2]}), compact_after=2)
    assert lake.column("x") == [1, 2]


def test_a_pandas_range_index_is_a_column_if_it_has_a_name(delta):
    pandas = pytest.importorskip("pandas")
    delta.create(pa.schema({"id": pa.int64(), "x": pa.int64()}), (), {})
    for x, name in enumerate(["id", None, "x"]):
        index = pandas.RangeIndex(10, 4, -3, name=name)
        lakecurve.append(delta.root, pandas.DataFrame({"x": [x, x]}, index))
    assert bag(delta.read()) == bag(pa.table({"id": [10, 7] + [None] * 4, "x": [0, 0, 1, 1, 2, 2]}))


def test_rows_go_to_partitions_of_every_type(lake):
    instant = datetime.datetime(1969, 12, 31, 23, 59, 59, 700)
    values = {
        "text": ["a b/%=é", None],
        "number": [-1, None],
        "flag": [True, None],
        "day": [instant.date(), None],
        "local": [instant, None],
        "instant": [instant.replace(tzinfo=datetime.UTC), None],
        "money": [Decimal("1.50"), None],
    }
    rows = pa.table({"x": [0, 1], **values})
    lake.create(rows.schema, list(values), {})
    for _ in range(2):
        lakecurve.append(lake.table, rows)
    assert lakecurve.optimize(lake.table, "x", where="flag AND money = 1.5").files_removed == 2
    assert bag(lake.read()) == bag(pa.concat_tables([rows, rows]))
    assert len(lake.files("number = -1")) == 1


def test_columns_are_matched_by_name_from_any_library(lake):
    polars, pandas = pytest.importorskip("polars"), pytest.importorskip("pandas")
    lake.fill({"x": [0], "s": ["a"], "l": [["a"]]})
    lakecurve.append(lake.table, polars.DataFrame({"l": [["b"]], "s": ["b"], "x": [1]}))
    lakecurve.append(lake.table, pandas.DataFrame({"x": np.array([2], np.int8)}))
    expected = pa.table({"x": [0, 1, 2], "s": ["a", "b", None], "l": [["a"], ["b"], None]})
    assert bag(lake.read()) == bag(expected)


def test_rows_that_do_not_fit_are_refused_whole(lake):
    lake.create(pa.schema([pa.field("x", pa.int32(), nullable=False)]), (), {})
    on_disk = lake.on_disk()
    for rows, message in [
        (pa.table({"x": [1], "extra": [2]}), "extra"),
        (pa.table([[1], [2]], ["x", "x"]), "'x'"),
        (pa.table({"x": [1, None]}), "required"),
        (pa.table({"x": [2**40]}), "int32"),
        (pa.table({"x": [1.5]}), "int32"),
    ]:
        with pytest.raises(ValueError, match=message):
            lakecurve.append(lake.table, rows)
    assert lakecurve.append(lake.table, pa.table({"x": []})).files_added == 0
    assert lake.on_disk() == on_disk


NOON = datetime.datetime(2024, 1, 1, 12)


@pytest.mark.parametrize(
    ("given", "kind"),
    [
        ([1e300], pa.float32()),
        ([0.1], pa.float32()),
        ([2**53 + 1], pa.float64()),
        ([Decimal("0.123")], pa.decimal128(9, 2)),
        ([0.125], pa.decimal128(9, 2)),
        ([NOON], pa.date32()),
        ([NOON], pa.timestamp("us", "UTC")),
        ([NOON.replace(tzinfo=datetime.UTC)], pa.timestamp("us")),
        (pa.array([1], pa.timestamp("ns")), pa.timestamp("us")),
        ([5], pa.timestamp("us")),
        ([7], pa.bool_()),
        (["1e400"], pa.float64()),
        (["1e-400"], pa.float64()),
        (["9007199254740993"], pa.float64()),
        ([Decimal(2**24 + 1)], pa.float32()),
        ([Decimal("1.5")], pa.int64()),
        ([b"1e300"], pa.float32()),
        (["0xFFFFFFFFFFFFFFFF"], pa.int64()),
        (pa.opaque(pa.float64(), "a", "b").wrap_array(pa.array([1e300])), pa.float32()),
        ([[1e300]], pa.list_(pa.float32())),
        ([{"m": 7}], pa.struct({"m": pa.bool_()})),
        (pa.array([1e300]).dictionary_encode(), pa.float32()),
    ],
    ids=str,
)
def test_a_cast_that_would_change_a_value_is_refused(lake, given, kind):
    lake.create(pa.schema({"amount": kind}), (), {})
    on_disk = lake.on_disk()
    with pytest.raises(ValueError, match="amount"):
        lakecurve.append(lake.table, pa.table({"amount": given}))
    assert lake.on_disk() == on_disk


def test_exact_casts_are_made(lake):
    kinds = {"f": pa.float32(), "day": pa.date32(), "flag": pa.bool_(), "d": pa.decimal128(9, 2)}
    lake.create(pa.schema(kinds), (), {})
    given = {"f": [0.5, np.nan], "day": [NOON.replace(hour=0), None], "flag": [1, 0], "d": [0.1, 2]}
    lakecurve.append(lake.table, pa.table(given))
    stored = {"day": [NOON.date(), None], "d": [Decimal("0.1"), Decimal(2)]}
    assert bag(lake.read()) == bag(pa.table(given | stored).cast(pa.schema(kinds)))


LISTS = [[1, 2], [3], None, [4, 5], [6]]


@pytest.mark.parametrize(
    ("given", "kind", "stored"),
    [
        (pa.array([Decimal("19.99"), None], pa.decimal128(38, 18)), pa.float64(), [19.99, None]),
        (pa.array([Decimal(1)], pa.decimal128(18, 0)), pa.int64(), [1]),
        (["0.10000000000000001", "-inf", "0.0"], pa.float64(), [0.1, -np.inf, 0.0]),
        ([datetime.time(1)], pa.string(), ["01:00:00.000000"]),
        (pa.array([[0.5], [0.1]])[:1], pa.list_(pa.float32()), [[0.5]]),
        (
            pa.array([{"m": 0.1}, None, {"m": 1}])[1:],
            pa.struct({"m": pa.float32()}),
            [None, {"m": 1.0}],
        ),
        (
            pa.array([[("k", 1)], [("k", 0.1)]], pa.map_(pa.string(), pa.float64()))[:1],
            pa.map_(pa.string(), pa.float32()),
            [[("k", 1.0)]],
        ),
        (pa.array(LISTS, pa.large_list_view(pa.int64())), pa.list_(pa.int64()), LISTS),
        (
            pa.array(LISTS, pa.list_view(pa.int64())).take([0, 3, 4])[:2],
            pa.list_(pa.int64()),
            [[1, 2], [4, 5]],
        ),
    ],
    ids=lambda each: str(each) if isinstance(each, pa.DataType) else "",
)
def test_values_arrive_as_they_were_given(lake, given, kind, stored):
    lake.create(pa.schema({"v": kind}), (), {})
    lakecurve.append(lake.table, pa.table({"v": given}))
    assert lake.read()["v"].to_pylist() == stored


@pytest.mark.parametrize("value", ["", "__HIVE_DEFAULT_PARTITION__"])
def test_a_delta_partition_value_that_would_be_read_as_null_is_refused(delta, value):
    delta.fill({"p": ["a"], "x": [1]}, partition_by=["p"])
    with pytest.raises(ValueError, match="null"):
        lakecurve.append(delta.root, pa.table({"p": [value], "x": [2]}))


@pytest.mark.parametrize(
    ("values", "spelling"),
    [
        (pa.array([1e10]), "1.0E10"),
        (pa.array([1e-5]), "1.0E-5"),
        (pa.array([-np.inf]), "-Infinity"),
        (pa.array([0.1], pa.float32()), "0.1"),
        (pa.array([NOON]), "2024-01-01 12:00:00"),
        (pa.array([NOON.replace(microsecond=120_000)]), "2024-01-01 12:00:00.12"),
    ],
    ids=str,
)
def test_delta_spells_a_partition_as_spark_does_unless_it_is_there(tmp_path, values, spelling):
    rows = pa.table({"p": values, "x": [1]})
    new, present = DeltaLake(tmp_path / "new"), DeltaLake(tmp_path / "present")
    new.create(rows.schema, ["p"], {})
    lakecurve.append(new.root, rows)
    assert new.actions("add")[0]["partitionValues"] == {"p": spelling}

    present.fill(rows, partition_by=["p"])
    (theirs,) = present.actions("add")
    lakecurve.append(present.root, rows)
    assert present.actions("add")[0]["partitionValues"] == theirs["partitionValues"]


def test_a_table_that_was_dropped_and_made_anew_is_a_conflict(lake, before_commit):
    def remake():
        if isinstance(lake, DeltaLake):
            shutil.rmtree(lake.root / "_delta_log")
        else:
            lake.catalog.drop_table("db.t")
            lake.catalog.drop_namespace("db")
        lake.fill({"x": [9]})

    lake.fill({"x": [1]}, {"x": [2]})
    before_commit(remake)
    with pytest.raises(ConflictError):
        lakecurve.append(lake.table, pa.table({"x": [3]}))
    assert lake.column("x") == [9]
    assert not lake.litter()


def test_delta_readers_of_changes_see_the_new_rows(delta):
    delta.fill({"x": [1]}, properties={"delta.enableChangeDataFeed": "true"})
    lakecurve.append(delta.root, pa.table({"x": [2]}), compact_after=2)
    changes = pa.table(delta.table.load_cdf(starting_version=2).read_all())
    assert changes.select(["x", "_change_type"]).to_pylist() == [{"x": 2, "_change_type": "insert"}]


def test_delta_constraints_stop_append_but_not_optimize(delta):
    delta.fill({"x": [2, 1]})
    delta.table.alter.add_constraint({"positive": "x > 0"})
    with pytest.raises(UnsupportedTableError, match=r"CHECK.*positive"):
        lakecurve.append(delta.root, pa.table({"x": [-1]}))
    assert lakecurve.optimize(delta.root, "x").committed
