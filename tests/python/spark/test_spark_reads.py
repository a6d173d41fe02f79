"""What only Spark can tell of our checkpoints, dates, partitions and skipping."""

import datetime

import pyarrow as pa
import pytest
from lakes import DeltaLake

import lakecurve


@pytest.fixture
def setting(spark):
    """Changes Spark's settings for one test."""
    changed = []
    yield lambda name, value: (changed.append(name), spark.conf.set(name, value))
    for name in changed:
        spark.conf.unset(name)


@pytest.mark.parametrize(
    "properties",
    [
        "'delta.enableDeletionVectors' = 'true', 'delta.enableInCommitTimestamps' = 'true'",
        "'delta.checkpointPolicy' = 'v2', 'delta.checkpoint.writeStatsAsStruct' = 'true', "
        "'delta.checkpoint.writeStatsAsJson' = 'false'",
    ],
    ids=["vectors", "v2"],
)
def test_spark_goes_on_from_our_checkpoint(spark, tmp_path, properties):
    table = f"delta.`{tmp_path}/a`"
    spark.sql(
        f"CREATE TABLE {table} USING delta PARTITIONED BY (p) TBLPROPERTIES ({properties}, "
        "'delta.checkpointInterval' = '2') AS SELECT id, id % 2 AS p FROM range(0, 10, 1, 1)"
    )
    spark.sql(f"DELETE FROM {table} WHERE id = 3")
    assert lakecurve.append(tmp_path / "a", pa.table({"id": [10], "p": [0]})).version == 2

    # Under another name, of which Spark remembers nothing.
    log = (tmp_path / "a").rename(tmp_path / "b") / "_delta_log"
    for path in log.glob("*[01].*"):
        path.unlink()
    table = f"delta.`{tmp_path}/b`"
    spark.sql(f"DELETE FROM {table} WHERE id = 4")
    found = spark.sql(f"SELECT id FROM {table} WHERE p = 0 OR id < 4 ORDER BY id").collect()
    assert [row.id for row in found] == [0, 1, 2, 6, 8, 10]
    assert len(spark.sql(f"SELECT * FROM {table} WHERE id = 10").inputFiles()) == 1


def test_old_dates_read_the_same_whatever_the_rebase_mode(spark, tmp_path, setting):
    table = f"delta.`{tmp_path}`"
    spark.sql(f"CREATE TABLE {table} USING delta AS SELECT DATE '0001-01-01' AS day")
    lakecurve.optimize(tmp_path, "day")
    lakecurve.append(tmp_path, pa.table({"day": [datetime.date(1000, 1, 1)]}))
    for mode in "EXCEPTION", "LEGACY":
        setting("spark.sql.parquet.datetimeRebaseModeInRead", mode)
        found = spark.sql(f"SELECT string(day) FROM {table} ORDER BY day").collect()
        assert [row[0] for row in found] == ["0001-01-01", "1000-01-01"]


def test_both_writers_fill_one_partition(spark, tmp_path):
    delta = DeltaLake(tmp_path)
    values = {"f": [1e10], "g": pa.array([0.1], pa.float32()), "t": [datetime.datetime(2024, 1, 1)]}
    rows = pa.table({"x": [1], **values})
    delta.create(rows.schema, list(values), {})
    lakecurve.append(delta.root, rows)
    spark.sql(f"INSERT INTO delta.`{delta.root}` SELECT * FROM delta.`{delta.root}`")
    ours, theirs = (delta.actions("add", version)[0]["partitionValues"] for version in (1, 2))
    assert ours == theirs
