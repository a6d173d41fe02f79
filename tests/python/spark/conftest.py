"""One Spark session for all these tests, with two executor processes."""

import local_spark
import pytest
from pyiceberg.catalog.sql import SqlCatalog
from stores import ACCESS_KEY, SECRET_KEY


@pytest.fixture(scope="package")
def spark_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("spark")


@pytest.fixture(scope="package")
def s3_port(request):
    """Without MinIO a closed one, and the tests that ask for a bucket are skipped."""
    try:
        return request.getfixturevalue("minio")
    except pytest.skip.Exception:
        return 1


@pytest.fixture(scope="package")
def spark(spark_folder, s3_port):
    # The tests are too short to repay the JVM's optimising compiler.
    quick = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.driver.extraJavaOptions": quick,
        "spark.executor.extraJavaOptions": quick,
        "spark.task.maxFailures": "2",
        "spark.locality.wait": "0",
        "spark.sql.geospatial.enabled": "true",
    }
    with local_spark.start(spark_folder, "local-cluster[2,1,1024]", settings, s3_port) as session:
        session.sql("CREATE NAMESPACE ice.db")
        yield session


@pytest.fixture(scope="package")
def catalog(spark, spark_folder, s3_port):
    """Spark's catalog `ice`, through pyiceberg."""
    s3 = {
        "s3.endpoint": f"http://127.0.0.1:{s3_port}",
        "s3.region": "us-east-1",
        "s3.access-key-id": ACCESS_KEY,
        "s3.secret-access-key": SECRET_KEY,
    }
    return SqlCatalog("ice", uri=f"sqlite:///{spark_folder}/catalog.db", **s3)
