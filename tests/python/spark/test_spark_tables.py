"""Tables that Spark and lakecurve take turns to write."""

import pytest
from spark_tables import SparkTable

import lakecurve

ROWS = """
SELECT id, CAST(id % 2 AS INT) AS p, pmod(xxhash64(id), 100) AS a,
  concat('https://example.com/', pmod(xxhash64(id, 1), 100)) AS s,
  CAST(id / 7 AS DECIMAL(30, 10)) AS price, timestamp_micros(id * 1000700) AS time,
  IF(id % 9 = 0, DOUBLE('NaN'), id) AS x, named_struct('l', array(id, NULL)) AS nested
FROM range({}, {}, 1, 2)
"""
FILTERS = [
    "a = 7",
    "price = 1.0",
    "time = timestamp_micros(7004900)",
    "isnan(x)",
    "p = 1 AND s LIKE 'https://example.com/9%'",
]


@pytest.fixture(params=["delta", "iceberg"])
def table(request, spark, catalog, tmp_path):
    """4,000 rows in two partitions. Deleting rows from it leaves the data files as they are."""
    made = SparkTable(spark, catalog, request.param, tmp_path)
    properties = {
        "delta": "'delta.enableDeletionVectors' = 'true', 'delta.enableChangeDataFeed' = 'true'",
        "iceberg": "'write.delete.mode' = 'merge-on-read', 'write.distribution-mode' = 'none'",
    }[made.format]
    made.sql(
        f"CREATE TABLE {{t}} USING {made.format} PARTITIONED BY (p) TBLPROPERTIES ({properties}) "
        f"AS {ROWS.format(0, 4000)}"
    )
    return made


def test_spark_and_lakecurve_take_turns(table):
    files = table.files()
    table.sql("DELETE FROM {t} WHERE id % 100 IN (0, 1)")
    assert table.files() == files
    assert lakecurve.status(table.ours).deleted_rows == 80
    # Spark takes NaN as the greatest number. Iceberg skips by bounds that leave it out.
    filters = ["true", *FILTERS, *(["x > 1e9"] if table.format == "delta" else [])]
    expected = [table.rows(where) for where in filters]
    assert all(expected)

    result = lakecurve.optimize(table.ours, ["a", "price"], target_file_size="12KB")
    assert (result.files_removed, result.rows_rewritten) == (len(files), 3920)
    assert len(table.files()) == result.files_added > len(files)
    assert [table.rows(where) for where in filters] == expected
    if table.format == "delta":
        changes = table.spark.read.format("delta").option("readChangeFeed", True)
        assert changes.option("startingVersion", result.version).table(table.name).count() == 0
        assert table.sql("SELECT count(*) FROM {t} VERSION AS OF 0")[0][0] == 4000

    table.sql(f"INSERT INTO {{t}} {ROWS.format(4000, 4100)}")
    table.sql("DELETE FROM {t} WHERE id = 2")
    lakecurve.append(table.ours, table.spark.sql(ROWS.format(4100, 4200)).toArrow())
    ids = [i for i in range(4200) if i >= 4000 or (i % 100 > 1 and i != 2)]
    before = table.rows()
    if table.format == "delta":
        table.sql("OPTIMIZE {t} ZORDER BY (a, s)")
    else:
        table.sql(
            "CALL ice.system.rewrite_data_files('{t}', options => map('rewrite-all', 'true'))"
        )
    assert lakecurve.optimize(table.ours).rows_rewritten == len(ids)
    assert table.rows() == before
    assert [row.id for row in table.sql("SELECT id FROM {t} ORDER BY id")] == ids


def test_groups_run_as_tasks_and_a_failed_one_commits_nothing(table):
    rows, files = table.rows(), table.files()
    version = lakecurve.status(table.ours).version
    whole = files[-1].read_bytes()
    files[-1].write_bytes(whole[:100])
    with pytest.raises(ValueError, match=files[-1].name):
        lakecurve.optimize(table.ours, ["a", "price"], spark=table.spark)
    assert lakecurve.status(table.ours).version == version
    assert not list(files[0].parents[1].rglob("*lakecurve*"))

    files[-1].write_bytes(whole)
    table.spark.sparkContext.setJobGroup(table.name, "")
    result = lakecurve.optimize(table.ours, ["a", "price"], spark=table.spark)
    tracker = table.spark.sparkContext.statusTracker()
    (job,) = tracker.getJobIdsForGroup(table.name)
    assert tracker.getStageInfo(tracker.getJobInfo(job).stageIds[0]).numTasks == 2
    assert (result.files_removed, result.files_added) == (len(files), 2)
    assert table.rows() == rows


def test_a_mapped_delta_table_is_judged_by_its_log(spark, catalog, tmp_path):
    table = SparkTable(spark, catalog, "delta", tmp_path)
    table.sql(
        "CREATE TABLE {t} USING delta CLUSTER BY (a) TBLPROPERTIES ("
        "'delta.columnMapping.mode' = 'name', 'delta.enableRowTracking' = 'true') "
        f"AS {ROWS.format(0, 4000)}"
    )
    table.sql("ALTER TABLE {t} RENAME COLUMN id TO n")
    assert lakecurve.status(tmp_path, by="n").mean_depth == {"n": 1}
    # The last row of the first file has a time that the log cuts to milliseconds.
    filters = ["n = 1999", "time = '1970-01-01 00:33:20.3993+00:00'", "n < 0", "x > 1e9"]
    assert [len(lakecurve.explain(tmp_path, where).files_kept) for where in filters] == [1, 1, 0, 2]
    assert (
        lakecurve.compare(tmp_path, "n", files=4, queries="n = 7")["hilbert"].mean_files_opened == 1
    )
