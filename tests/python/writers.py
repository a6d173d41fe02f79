"""Every type that five libraries write to Parquet, in rows that have an id from 0 to 3.

Each gives a common set of columns, which tables can hold and Spark can read, and a rare one.
"""

import datetime
import math
import tempfile
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet as pq

DAYS = [datetime.date(1, 1, 1), datetime.date(1969, 12, 31), datetime.date(9999, 12, 31), None]
TIMES = [
    datetime.datetime(1901, 2, 3),
    datetime.datetime(1969, 12, 31, 23, 59, 59, 999_001),
    datetime.datetime(2200, 1, 1, 0, 0, 0, 999),
    None,
]
TEXTS = ["", "é" * 70, "\U0010ffff" * 70, None]
BYTES = [b"", b"\0\x80", b"\xff" * 70, None]
FLOATS = [-math.inf, -0.0, math.nan, None]


def _integers(kind):
    top = 2 ** (kind.bit_width - pa.types.is_signed_integer(kind))
    return pa.array([top - 2**kind.bit_width, 1, top - 1, None], kind)


def _decimals(precision, scale, make=pa.decimal128):
    texts = ["-" + "9" * precision, "1", "9" * precision]
    return pa.array([*(Decimal(f"{t}e-{scale}") for t in texts), None], make(precision, scale))


COMMON = {
    "flag": pa.array([False, True, True, None]),
    **{name: _integers(pa.type_for_alias(name)) for name in ("int8", "int16", "int32", "int64")},
    "f32": pa.array([0.1, -0.0, 3e38, None], pa.float32()),
    "f64": pa.array(FLOATS),
    "small": _decimals(9, 2),
    "medium": _decimals(18, 0),
    "large": _decimals(38, 10),
    "text": pa.array(TEXTS),
    "bytes": pa.array(BYTES),
    "day": pa.array(DAYS),
    "local": pa.array(TIMES),
    "instant": pa.array(TIMES, pa.timestamp("us", "UTC")),
    "list": pa.array([[[True, None], []], [None], [], None]),
    "record": pa.array(
        [{"n": 1.5, "l": ["a"]}, {"n": None, "l": None}, {"n": -3.0, "l": []}, None]
    ),
    "map": pa.array([[("k", 1.5)], [("k", None)], [], None], pa.map_(pa.string(), pa.float64())),
}
RARE = {
    **{f"uint{bits}": _integers(pa.type_for_alias(f"uint{bits}")) for bits in (8, 16, 32, 64)},
    "nanos": pa.array([-1, 1, 2**62, None], pa.timestamp("ns")),
    "tokyo": pa.array([-1, 1, 2**40, None], pa.timestamp("ms", "Asia/Tokyo")),
    "time": pa.array([0, 1, 86_399_999_999, None], pa.time64("us")),
    "span": pa.array([-1, 0, 2**40, None], pa.duration("us")),
    "category": pa.array(["b", "a", "b", None]).dictionary_encode(),
    "pair": pa.array([[1, 2], [3, None], [5, 6], [7, 8]], pa.list_(pa.int64(), 2)),
    "nothing": pa.nulls(4),
}
_ONLY_ARROW = {
    "f16": pa.array([0.1, -0.0, math.nan, None], pa.float32()).cast(pa.float16()),
    "seconds": pa.array([-1, 0, 2**33, None], pa.timestamp("s")),
    "clock": pa.array([0, 1, 86_399, None], pa.time32("s")),
    "date64": pa.array(DAYS, pa.date64()),
    "fixed": pa.array([b"\0\0", b"a\x80", b"\xff\xff", None], pa.binary(2)),
    "uuid": pa.array([*(uuid.UUID(int=i).bytes for i in (0, 255, 2**127)), None], pa.uuid()),
    "json": pa.array(["1", "{}", "[]", None], pa.json_()),
    "long_text": pa.array(TEXTS, pa.large_string()),
    "long_list": pa.array([[1], [None], [], None], pa.large_list(pa.int8())),
    "narrow": _decimals(9, 2, pa.decimal32),
}
_PAGES = {"data_page_version": "1.0"}  # Or Spark could not read them in an Iceberg table.
_SQL = {
    "duckdb": {
        "huge": "(id - 1) * 2 ** 100",
        "uuid": "md5(id::TEXT)::UUID",
        "span": "INTERVAL (id) MONTH + INTERVAL 5 SECOND",
        "zoned_time": "TIMETZ '01:00:00+00' + INTERVAL (id) HOUR",
        "choice": "(['b', 'a'])[id]::ENUM('b', 'a')",
        "json": "to_json(id)",
        "either": "union_value(n := id)::UNION(n BIGINT, s TEXT)",
        "endless": "IF(id = 0, DATE '1970-01-01', DATE '5000-01-01')",
    },
    "spark": {
        "months": "make_ym_interval(id, 1)",
        "seconds": "make_dt_interval(id, 1)",
        "padded": "CAST(id AS CHAR(5))",
        "folded": "collate(IF(id = 0, 'a', 'B'), 'UTF8_LCASE')",
        "any": "parse_json(concat('{\"value\": ', id, '}'))",
    },
}


def _table(columns):
    return pa.table({"id": range(4), **columns})


def write_pyarrow(path, rare, spark):
    pq.write_table(_table(RARE | _ONLY_ARROW if rare else COMMON), path, **_PAGES)


def write_pandas(path, rare, spark):
    if not rare:
        kinds = {
            c.type: pandas.ArrowDtype(c.type) for c in COMMON.values() if not c.type.num_fields
        }
        frame = _table(COMMON).drop_columns("map").to_pandas(types_mapper=kinds.get)
        return frame.to_parquet(path, **_PAGES)
    frame = _table(RARE).to_pandas().set_axis(pandas.Index([7, 5, 9, 8], name="label"))
    frame["masked"] = pandas.array([1, None, 3, 4], "Int16")
    frame["truth"] = pandas.array([True, None, False, True], "boolean")
    frame["size"] = pandas.Categorical(["S", "L", None, "M"], ["S", "M", "L", "XL"], ordered=True)
    frame["month"] = pandas.period_range("2024-01", periods=4, freq="M")
    frame["bin"] = pandas.interval_range(0, 4)
    return frame.to_parquet(path)


def write_polars(path, rare, spark):
    frame = polars.from_arrow(_table(RARE if rare else COMMON))
    if rare:
        kind = polars.Enum(["S", "M", "L", "XL"])
        frame = frame.with_columns(size=polars.Series(["S", "L", None, "M"], dtype=kind))
    frame.write_parquet(path)


def write_duckdb(path, rare, spark):
    more = [f"{sql} AS {name}" for name, sql in _SQL["duckdb"].items()] if rare else []
    rows = duckdb.from_arrow(_table(RARE if rare else COMMON).drop_columns(["span"] * rare))
    rows.select(", ".join(["*", *more])).write_parquet(str(path))


def spark_frame(rare, spark):
    if rare:
        columns = (f"{sql} AS {name}" for name, sql in _SQL["spark"].items())
        return spark.range(4, numPartitions=1).selectExpr("id", *columns)
    return spark.createDataFrame(_table(COMMON)).coalesce(1)


def write_spark(path, rare, spark):
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        spark_frame(rare, spark).write.parquet(folder, mode="overwrite")
        next(Path(folder).glob("*.parquet")).rename(path)


WRITERS = {
    "pyarrow": write_pyarrow,
    "pandas": write_pandas,
    "polars": write_polars,
    "duckdb": write_duckdb,
    "spark": write_spark,
}
