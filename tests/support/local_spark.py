"""A Spark session on loopback, with Delta and Iceberg, for tests and benchmarks."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession
from stores import ACCESS_KEY, SECRET_KEY

BUILD = Path(__file__).resolve().parents[2] / "build"
JARS = BUILD / "spark-jars"


def start(folder: Path, master: str, settings: Mapping[str, str], s3_port: int = 1) -> SparkSession:
    """Starts Spark with all its files under `folder`, and an Iceberg catalog called `ice`.

    The catalog is the SQLite file catalog.db, which pyiceberg can open too. s3a:// leads to a port
    of loopback, by default a closed one.
    """
    if not JARS.is_dir():
        raise FileNotFoundError(f"{JARS} is missing: run scripts/test")
    os.environ.update(
        PYSPARK_PYTHON=sys.executable,
        AWS_EC2_METADATA_DISABLED="true",
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="127.0.0.1",
        # Executor processes are launched with these two.
        SPARK_HOME=pyspark.__path__[0],
        SPARK_SCALA_VERSION="2.13",
    )
    defaults = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraClassPath": f"{JARS}/*",
        "spark.executor.extraClassPath": f"{JARS}/*",
        "spark.executorEnv.PYTHONPATH": str(BUILD / "python"),
        "spark.local.dir": str(folder / "scratch"),
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension,"
        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.sql.catalog.ice": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.ice.type": "jdbc",
        "spark.sql.catalog.ice.uri": f"jdbc:sqlite:{folder}/catalog.db",
        "spark.sql.catalog.ice.jdbc.schema-version": "V1",
        "spark.sql.catalog.ice.cache-enabled": "false",
        "spark.sql.catalog.ice.warehouse": str(folder / "iceberg"),
    }
    s3 = {
        "endpoint": f"http://127.0.0.1:{s3_port}",
        "endpoint.region": "us-east-1",
        "path.style.access": "true",
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "access.key": ACCESS_KEY,
        "secret.key": SECRET_KEY,
        "fast.upload.buffer": "array",
    }
    defaults |= {f"spark.hadoop.fs.s3a.{name}": value for name, value in s3.items()}
    return SparkSession.builder.master(master).config(map={**defaults, **settings}).getOrCreate()
