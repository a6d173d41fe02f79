"""Iceberg tables on object stores, which are reached through each table's own FileIO."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from lakes import IcebergLake
from pyiceberg.io import FileIO
from pyiceberg.io.pyarrow import PyArrowFileIO
from stores import ACCESS_KEY, AZURE_ACCOUNT, AZURE_KEY, SECRET_KEY

import lakecurve
from lakecurve import ConflictError
from lakecurve._tables.model.committer import Committer
from lakecurve._tables.operations import rewriting

ROWS = pa.table({"p": ["a", "b", "a", "b"], "x": [3, 2, 1, 0]})


class OtherFileIO(FileIO):
    """As a user may plug in: it has only the interface's own methods."""

    def new_input(self, location):
        return PyArrowFileIO(self.properties).new_input(location)

    def new_output(self, location):
        return PyArrowFileIO(self.properties).new_output(location)

    def delete(self, location):
        PyArrowFileIO(self.properties).delete(location)


def lake_in(bucket, folder, endpoint=None, io="pyiceberg.io.pyarrow.PyArrowFileIO") -> IcebergLake:
    host = f"127.0.0.1:{bucket.port}"
    properties = {
        "warehouse": bucket.uri,
        "py-io-impl": io,
        "s3.endpoint": endpoint or f"http://{host}",
        "s3.region": "us-east-1",
        "s3.access-key-id": ACCESS_KEY,
        "s3.secret-access-key": SECRET_KEY,
        "adls.account-name": AZURE_ACCOUNT,
        "adls.account-key": AZURE_KEY,
        "gcs.service.host": f"http://{host}",
        "gcs.oauth2.token": "dummytoken",
        "gcs.oauth2.token-expires-at": str(2**42),
    }
    for service in "blob", "dfs":
        properties[f"adls.{service}-storage-authority"] = host
        properties[f"adls.{service}-storage-scheme"] = "http"
    return IcebergLake(folder, properties)


def data_files(bucket) -> list[str]:
    return bucket.keys("db/t/data")


@pytest.fixture
def remote(s3, proxy, tmp_path) -> IcebergLake:
    lake = lake_in(s3, tmp_path, proxy.url)
    lake.fill(ROWS, ROWS, partition_by=["p"])
    proxy.reset()
    return lake


@pytest.mark.parametrize("cloud", ["s3", "azure", "gcs", "another FileIO"])
def test_a_round_trip(request, cloud, tmp_path, monkeypatch):
    if cloud == "another FileIO":
        monkeypatch.setattr("pyiceberg.io.OtherFileIO", OtherFileIO, raising=False)
        bucket = request.getfixturevalue("s3")
        lake = lake_in(bucket, tmp_path, io="pyiceberg.io.OtherFileIO")
    else:
        lake = lake_in(bucket := request.getfixturevalue(cloud), tmp_path)
    lake.fill(ROWS, partition_by=["p"])
    assert lakecurve.optimize(lake.table, "x").files_added == 2
    lakecurve.append(lake.table, pa.table({"p": ["a"], "x": [4]}))
    assert lakecurve.vacuum(lake.table, retention_hours=0, force=True).snapshots_expired == 2
    assert lake.column("x") == list(range(5))
    assert ["lakecurve" in key for key in data_files(bucket)] == [True] * 3
    assert not [key for key in bucket.keys("db") if SECRET_KEY.encode() in bucket.read(key)]


def test_a_file_is_opened_once_and_new_ones_are_found_by_listing(remote, proxy):
    lakecurve.optimize(remote.table, "x")
    assert (proxy.count(r"HEAD .*parquet"), proxy.count("prefix=db/t/data")) == (4, 2)
    assert proxy.count(r"GET [^?]*parquet") <= 2 * 4


@pytest.mark.parametrize("fault", [{"status": 503}, {"drop": True}, {"deliveries": 2}], ids=str)
def test_lost_and_repeated_requests_do_no_harm(remote, s3, proxy, fault):
    faults = [proxy.spoil(f"{verb} [^?]*parquet", **fault) for verb in ("GET", "PUT")]
    lakecurve.optimize(remote.table, "x")
    assert [each.hits for each in faults] == [1, 1]
    assert (remote.column("x"), len(data_files(s3))) == ([0, 0, 1, 1, 2, 2, 3, 3], 6)


def test_of_racing_rewrites_one_wins(remote, s3, monkeypatch):
    ready, commit = threading.Barrier(3, timeout=60), Committer.commit
    monkeypatch.setattr(Committer, "commit", lambda *a: (ready.wait(), commit(*a)))
    with ThreadPoolExecutor(3) as pool:
        rewrites = [pool.submit(lakecurve.optimize, remote.table) for _ in range(2)]
        append = pool.submit(lakecurve.append, remote.table, pa.table({"p": ["c"], "x": [4]}))
    assert {type(each.exception()) for each in rewrites} == {ConflictError, type(None)}
    assert append.result().rows_added == 1
    assert (remote.column("x"), len(data_files(s3))) == ([0, 0, 1, 1, 2, 2, 3, 3, 4], 7)


def test_the_files_of_tasks_that_never_report_are_swept(remote, s3, monkeypatch):
    before = data_files(s3)

    def never_report(tasks, progress):
        assert [len(pickle.loads(pickle.dumps(task))()) for task in tasks] == [1]
        raise RuntimeError("lost")

    monkeypatch.setattr(rewriting, "run_here", never_report)
    with pytest.raises(RuntimeError, match="lost"):
        lakecurve.optimize(remote.table, "x")
    assert data_files(s3) == before
