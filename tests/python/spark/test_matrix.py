"""Every type of every writer goes through each rewrite, and every reader sees the same after."""

import duckdb
import polars
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import readers
from lakes import DeltaLake
from writers import WRITERS, spark_frame

import lakecurve

# Files of one or two rows, whose bounds are as tight as can be, cannot meet a size.
pytestmark = pytest.mark.filterwarnings("ignore:.*(target|statistics)")

UNABLE_TO_READ_RARE = {
    "pyarrow": ["spark"],
    "pandas": ["spark"],
    "polars": ["spark"],
    "duckdb": ["spark", "polars"],
    "spark": ["polars"],
}


@pytest.fixture(autouse=True)
def vectorised(spark):
    for name in "parquet.enableVectorizedReader", "iceberg.vectorization.enabled":
        spark.conf.set(f"spark.sql.{name}", "true")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in/rows.parquet"


def assert_same(after, before):
    for reader, seen in before.items():
        assert after[reader].types == seen.types, reader
        assert after[reader].rows == seen.rows, reader
        assert after[reader].found == seen.found, reader


@pytest.mark.parametrize("rare", [False, True], ids=["common", "rare"])
@pytest.mark.parametrize("writer", WRITERS)
def test_cluster(spark, source, tmp_path, writer, rare):
    WRITERS[writer](source, rare, spark)
    unable = UNABLE_TO_READ_RARE[writer] if rare else ()
    able = [name for name in WRITERS if name not in unable]
    before = {name: readers.see_folder(source.parent, name, spark, False) for name in able}
    lakecurve.cluster(source, "id", tmp_path / "out", files=4)
    after = {name: readers.see_folder(tmp_path / "out", name, spark, True) for name in able}
    assert_same(after, before)


def check_optimize(open_table, see, list_files, read_rows):
    """DuckDB has no reader of tables, so it reads their files."""
    before = see(push=False)
    before["duckdb"] = readers.see_duckdb(duckdb.from_arrow(read_rows()), push=False)
    result = lakecurve.optimize(open_table(), "id", target_file_size="1KB")
    assert (result.rows_rewritten, result.files_added) == (4, 4)
    after = see(push=True)
    after["duckdb"] = readers.see_duckdb(duckdb.read_parquet(list_files()), push=True)
    assert_same(after, before)


@pytest.mark.parametrize("writer", WRITERS)
def test_delta(spark, source, tmp_path, writer):
    delta = DeltaLake(tmp_path)
    if writer == "spark":
        spark_frame(False, spark).write.format("delta").save(str(delta.root))
    else:
        WRITERS[writer](source, False, spark)
        delta.create(pq.read_schema(source), (), {})
        delta.adopt(source)

    def see(push):
        return {
            "pyarrow": readers.see_pyarrow(delta.table.to_pyarrow_dataset(), push),
            "pandas": readers.see_pandas(
                delta.table.to_pandas().sort_values("id", ignore_index=True)
            ),
            "polars": readers.see_polars(polars.scan_delta(delta.table), push),
            "spark": readers.see_spark(spark.read.format("delta").load(str(delta.root)), push),
        }

    check_optimize(lambda: delta.root, see, lambda: list(map(str, delta.files())), delta.read)


@pytest.mark.parametrize("writer", WRITERS)
def test_iceberg(spark, catalog, source, tmp_path, writer):
    name = f"db.matrix_{writer}"
    if writer == "spark":
        spark_frame(False, spark).writeTo(f"ice.{name}").create()
    else:
        WRITERS[writer](source, False, spark)
        table = catalog.create_table(name, pq.read_schema(source), location=f"file://{tmp_path}/t")
        table.add_files([str(source)])

    def table():
        return catalog.load_table(name)

    def see(push):
        rows = table().scan().to_arrow().cast(table().schema().as_arrow())
        return {
            "pyarrow": readers.see_pyarrow(ds.dataset(rows), push),
            "pandas": readers.see_pandas(rows.to_pandas().sort_values("id", ignore_index=True)),
            "polars": readers.see_polars(polars.scan_iceberg(table()), push),
            "spark": readers.see_spark(spark.table(f"ice.{name}"), push),
            "spark, vectorised": readers.see_spark(
                spark.table(f"ice.{name}").drop("list", "record", "map"), push
            ),
        }

    def files():
        return [task.file.file_path for task in table().scan().plan_files()]

    check_optimize(table, see, files, lambda: table().scan().to_arrow())
