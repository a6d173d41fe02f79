"""What five libraries see in a table that has ids: its types, its rows, and what filters find.

Each filter compares a column with one of its own values. With `push`, the reader may skip by
statistics; without, it tests every row, which gives the truth.
"""

import functools
import operator
from dataclasses import dataclass

import duckdb
import pandas
import polars
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from pyspark.sql import functions, types

COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}


@dataclass
class Seen:
    types: object
    rows: list[str]
    found: dict


def _texts(rows):
    return sorted(map(repr, rows))


def _cases(values):
    """Given a few values of each column."""
    for name, some in values.items():
        for number, value in enumerate(some):
            for symbol in COMPARISONS:
                yield (name, symbol, number), value


def _exact(table):
    """Python's times would lose nanoseconds."""
    columns = [c.cast("int64") if getattr(c.type, "unit", "") == "ns" else c for c in table.columns]
    return _texts(pa.table(columns, table.column_names).to_pylist())


def see_pyarrow(dataset, push):
    table = dataset.to_table()
    dataset = dataset if push else ds.dataset(table)
    order = pc.sort_indices(table["id"]).to_pylist()[:3]
    types = pa.types
    flat = (types.is_integer, types.is_float32, types.is_float64, types.is_decimal128)
    flat += (types.is_temporal, types.is_string, types.is_binary, types.is_boolean)
    names = [field.name for field in table.schema if any(is_a(field.type) for is_a in flat)]
    found = {}
    for case, value in _cases({name: [table[name][row] for row in order] for name in names}):
        test = COMPARISONS[case[1]](ds.field(case[0]), value)
        if value.as_py() == value.as_py():
            found[case] = sorted(dataset.to_table(["id"], filter=test)["id"].to_pylist())
    return Seen(table.schema.remove_metadata(), _exact(table), found)


def see_pandas(frame):
    frame = frame.sort_values("id")
    kinds = {name: repr(kind) for name, kind in frame.dtypes.items()}
    return Seen(kinds, [repr(row) for row in frame.itertuples()], {})


def see_polars(lazy, push):
    frame = lazy.collect().sort("id")
    lazy = lazy if push else frame.lazy()
    names = [n for n, kind in frame.schema.items() if not kind.is_nested() and kind != polars.Null]
    found = {}
    for case, value in _cases({name: [frame[name][i : i + 1] for i in range(3)] for name in names}):
        if isinstance(value.dtype, polars.BaseExtension):
            continue
        test = COMPARISONS[case[1]](polars.col(case[0]), polars.lit(value[0], value.dtype))
        found[case] = sorted(lazy.filter(test).select("id").collect()["id"])
    return Seen(frame.schema, _exact(frame.to_arrow()), found)


def see_duckdb(relation, push):
    """Its values go in and out as text."""
    if not push:
        duckdb.sql("CREATE OR REPLACE TEMP TABLE loaded AS FROM relation")
        relation = duckdb.table("loaded")
    texts = relation.order("id").select("COLUMNS(*)::TEXT").fetchall()
    kinds = dict(zip(relation.columns, relation.types, strict=True))
    values = {
        name: [row[i] for row in texts[:3]]
        for i, (name, kind) in enumerate(kinds.items())
        if kind.id not in ("list", "array", "struct", "map")
    }
    found = {}
    for case, text in _cases(values):
        value = duckdb.ConstantExpression(text).cast(kinds[case[0]])
        test = COMPARISONS[case[1]](duckdb.ColumnExpression(case[0]), value)
        found[case] = sorted(relation.filter(test).select("id").fetchall())
    return Seen(kinds, _texts(texts), found)


def see_spark(frame, push):
    """A query takes long, so there is only one, with a filter for each column."""
    rows = frame.select(functions.to_json(functions.struct("*"))).collect()
    flat = [f for f in frame.schema if isinstance(f.dataType, types.AtomicType) and f.name != "id"]
    flat = [field for field in flat if not isinstance(field.dataType, types.VariantType)]
    shown = (functions.col(f.name).cast(_spelling(f)) for f in flat)
    picked = frame.where("id IN (1, 2)").select(*shown).collect()
    tests = {}
    for field in flat:
        values = (functions.lit(row[field.name]).cast(field.dataType) for row in picked)
        tests[field.name] = functools.reduce(operator.or_, (frame[field.name] == v for v in values))
    if push:
        parts = (frame.where(test).select(functions.lit(n), "id") for n, test in tests.items())
        matches = map(tuple, functools.reduce(lambda a, b: a.union(b), parts).collect())
    else:
        truths = frame.select("id", *(test.alias(n) for n, test in tests.items())).collect()
        matches = [(name, row.id) for row in truths for name in tests if row[name]]
    found = dict.fromkeys(matches, True)
    return Seen(frame.schema, _texts(rows), found)


def _spelling(field):
    return "binary" if isinstance(field.dataType, types.BinaryType) else "string"


def see_folder(folder, reader, spark, push):
    return {
        "pyarrow": lambda: see_pyarrow(ds.dataset(folder), push),
        "pandas": lambda: see_pandas(pandas.read_parquet(folder)),
        "polars": lambda: see_polars(polars.scan_parquet(folder), push),
        "duckdb": lambda: see_duckdb(duckdb.read_parquet(str(folder)), push),
        "spark": lambda: see_spark(spark.read.parquet(str(folder)), push),
    }[reader]()
