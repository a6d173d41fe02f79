"""A table as the engine's input: what its log says must never have a matching row skipped."""

import datetime
import json
import math
import random
from decimal import Decimal
from pathlib import Path

import deltalake
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lakes import DeltaLake

import lakecurve
from lakecurve import _native
from lakecurve._tables.delta.checkpoints import write_checkpoint
from lakecurve._tables.delta.disk import DiskStore
from lakecurve._tables.opening import is_table, open_snapshot, table_input

TOP = "\U0010ffff"
NOON = datetime.datetime(2024, 2, 29, 12)
TIMES = [
    datetime.datetime(1969, 12, 31, 23, 59, 59, 999300),
    *(NOON + datetime.timedelta(microseconds=n) for n in (0, 1, 700, 999, 1000, 10**6)),
]
VALUES = {
    "long": pa.array([-(2**63), -(2**53) - 1, 0, 2**53 + 1, 2**63 - 2, 2**63 - 1]),
    "float": pa.array([-3e38, 0.1, 0.3, 3.4e38, math.nan], pa.float32()),
    "double": pa.array([-math.inf, -0.0, 0.1 + 0.2, 1e300, math.nan]),
    "cents": pa.array(["-0.01", "1.10", "12345678901234567.89", "12345678901234567.01"]).cast(
        pa.decimal128(19, 2)
    ),
    "wide": pa.array(["-" + "9" * 38, "1", "1" * 19, "1" * 25, "9" * 38]).cast(pa.decimal128(38)),
    "day": pa.array([datetime.date(1, 1, 1), NOON.date(), datetime.date(9999, 12, 31)]),
    "local": pa.array(TIMES, pa.timestamp("us")),
    "instant": pa.array(TIMES, pa.timestamp("us", "UTC")),
    "text": pa.array(["", "a'b", "k" * 64 + "a", "k" * 64 + TOP, "é" * 70, TOP * 70]),
    "flag": pa.array([False, True]),
}


def kept(table, where: str) -> set[str]:
    """The names of the files that a filter must open."""
    sql, reading = _native.Sql(None, "UTC"), _native.ReadOptions()
    report = _native.explain(table_input(table)[0], where, sql, "", reading)
    return {Path(path).name for path in json.loads(report.json)["files_kept"]}


def literal(value: object) -> str:
    if isinstance(value, str | datetime.date):
        return "'" + str(value).replace("'", "''") + "'"
    return format(value, "f") if isinstance(value, Decimal) else repr(value)


def test_no_file_with_a_matching_row_is_skipped(lake):
    draw = random.Random(5)

    def rows() -> pa.Table:
        picks = {name: draw.choices([*range(len(v)), None], k=2) for name, v in VALUES.items()}
        columns = {n: VALUES[n].take(pa.array(picks[n], pa.int64())) for n in VALUES}
        inner = pa.StructArray.from_arrays(
            [columns["double"]], ["x"], mask=pa.array([draw.random() < 0.3 for _ in range(2)])
        )
        return pa.table({**columns, "s": inner})

    lake.fill(*(rows() for _ in range(8)))
    for _ in range(4):
        lakecurve.append(lake.table, rows())
    stored = {file.name: pq.read_table(file).flatten() for file in lake.files()}
    skipped = 0
    for name, values in (*VALUES.items(), ("s.x", VALUES["double"])):
        column = name if "." in name else f'"{name}"'
        for value in *values.to_pylist(), None:
            if isinstance(value, float) and not math.isfinite(value):
                continue
            where = f"{column} IS NULL" if value is None else f"{column} = {literal(value)}"
            holders = {file for file, found in stored.items() if value in found[name].to_pylist()}
            opened = kept(lake.table, where)
            assert holders <= opened, where
            skipped += len(stored) - len(opened)
    assert skipped > 300


def test_the_log_alone_rules_files_out(lake):
    lake.fill(*({"p": [i % 2], "x": [i]} for i in range(4)), partition_by=["p"])
    (wanted,) = lake.files("x = 3")
    for file in set(lake.files()) - {wanted}:
        file.unlink()
    assert kept(lake.table, "x >= 2 AND p = 1") == {wanted.name}


def forge(delta: DeltaLake, values: pa.Array, low: str, high: str, kind=None) -> None:
    """Makes a table of one file, whose bounds are these texts of JSON."""
    delta.create(pa.schema({"x": kind or values.type}), (), {})
    delta.add_file("a.parquet", pa.table({"x": values}), write_statistics=False)
    bounds = f'"minValues":{{"x":{low}}},"maxValues":{{"x":{high}}}'
    stats = f'{{"numRecords":{len(values)},{bounds},"nullCount":{{"x":0}}}}'
    delta.commit({"add": delta.actions("add")[0] | {"stats": stats}})


@pytest.mark.parametrize(
    ("values", "low", "high"),
    [
        (VALUES["instant"][2:5], '"2024-02-29T13:00:00.000+01:00"', '"2024-02-29T12:00:00.000Z"'),
        (VALUES["local"][:1], '"1970-01-01T00:00:00.000"', '"1969-12-31T23:59:59.999"'),
        (pa.array(["k" * 32 + "z"]), f'"{"k" * 32}"', f'"{"k" * 32}"'),
        (pa.array(["kk" + TOP]), '"kk"', '"kk\\ufffd"'),
        (pa.array([TOP * 33]), json.dumps(TOP * 32), json.dumps(TOP * 32)),
        (pa.array([2**53 + 1, 2**60 + 1]), str(2**53 + 2), str(2**60)),
        (pa.array([2**60 + 1]), "1.152921504606847E18", "1.152921504606847E18"),
        (VALUES["cents"][2:], "1.2345678901234568e16", "1.2345678901234566e16"),
        (VALUES["wide"][3:4], str(2**63 - 1), str(2**63 - 1)),
        (pa.array([1.0, math.inf]), "1.0", '"NaN"'),
        (pa.array([1.0, math.inf]), "1.0", '"Infinity"'),
        (pa.array([b"\xff"]), '"\\u00ff"', '"\\u00ff"'),
        (pa.array([1]), "[", "{"),
    ],
)
@pytest.mark.parametrize("is_parsed", [False, True])
def test_the_bounds_that_delta_writers_round_are_widened(delta, values, low, high, is_parsed):
    forge(delta, values, low, high)
    if is_parsed:
        settings = {"delta.checkpoint.writeStatsAsJson": "false"}
        delta.commit({"metaData": delta.actions("metaData", 0)[0] | {"configuration": settings}})
        write_checkpoint(DiskStore(str(delta.root)), 3)
    snapshot = open_snapshot(delta.root)
    found = snapshot.statistics(snapshot.leaves["x"])
    (least,), (most,) = found.mins.to_pylist(), found.maxes.to_pylist()
    for value in values.to_pylist():
        assert least is None or not value < least
        assert most is None or not value > most
    assert found.nan_counts.null_count == 1


def test_widened_bounds_still_rule_files_out(delta):
    forge(delta, VALUES["instant"][1:2], '"2024-02-29T12:00:00.000Z"', '"2024-02-29T12:00:00Z"')
    assert kept(delta.root, "x > '2024-02-29 12:00:00.000998'") == {"a.parquet"}
    assert kept(delta.root, "x > '2024-02-29 12:00:00.000999' OR x < '2024-02-29 12:00'") == set()


def test_a_float_that_became_a_double_is_found(delta):
    value = pa.array([0.1], pa.float32())
    forge(delta, value, "0.1", "0.1", pa.float64())
    delta.enable(readers=["typeWidening"])
    assert kept(delta.root, f"x = {value[0].as_py()!r}") == {"a.parquet"}
    assert kept(delta.root, "x = 0.2") == set()


def test_a_partition_value_that_cannot_be_read_is_not_taken_for_null(delta):
    delta.fill({"p": [1], "x": [1]}, partition_by=["p"])
    (add,) = delta.actions("add")
    for values, message in ({"p": "one"}, "cannot be a value of p"), ({"P": "1"}, "value of P"):
        (delta.root / f"_delta_log/{2:020}.json").write_text(
            json.dumps({"add": add | {"partitionValues": values}})
        )
        with pytest.raises(ValueError, match=message):
            table_input(delta.root)


def test_a_partition_of_only_some_iceberg_files_rules_out_no_others(iceberg):
    iceberg.fill({"p": [1, 2], "x": [1, 2]})
    iceberg.table.update_spec().add_identity("p").commit()
    iceberg.append({"p": [1, 2], "x": [3, 4]})
    assert kept(iceberg.table, "p = 1") == {file.name for file in iceberg.files("p = 1")}
    assert len(iceberg.files("p = 1")) == 2


@pytest.mark.parametrize("mode", ["name", "id"])
def test_mapped_columns_are_read_under_their_present_names(tmp_path, mode):
    rows = pa.table({"p": [1, 1, 2], "x": [1, 2, 3], "s": [{"y": 4}, {"y": 5}, {"y": 6}]})
    settings = {"delta.columnMapping.mode": mode}
    deltalake.write_deltalake(tmp_path, rows, partition_by=["p"], configuration=settings)
    assert lakecurve.status(tmp_path, by="x,s.y", where="p = 1").mean_depth == {"x": 1, "s.y": 1}
    counts = [len(kept(tmp_path, where)) for where in ("p = 2", "x = 2", "s.y > 3", "s.y > 6")]
    assert counts == [1, 1, 2, 0]
    snapshot, out = open_snapshot(tmp_path), tmp_path / "_copy"
    _native.rewrite(
        snapshot.file_set(snapshot.listing.all).open(), str(out), "", _native.RewriteOptions(None)
    )
    assert pq.read_table(next(out.iterdir())).sort_by("x").to_pydict() == {
        "x": [1, 2, 3],
        "s": rows["s"].to_pylist(),
    }


def test_only_handles_are_known_to_be_tables(lake):
    lake.fill({"x": [1]})
    assert [is_table(each) for each in (lake.table, lake.root, lake.read())] == [True, False, False]
