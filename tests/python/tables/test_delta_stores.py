"""Delta tables on object stores: real servers, and a network that loses and repeats requests."""

import json
import math
import pickle
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import deltalake
import numpy as np
import pyarrow as pa
import pytest
from stores import ACCESS_KEY, SECRET_KEY

import lakecurve
from lakecurve import ConflictError, UnsupportedTableError
from lakecurve._tables.model.committer import Committer
from lakecurve._tables.opening import DeltaLocation, open_snapshot
from lakecurve._tables.operations import job, rewriting

COMMIT = r"PUT .*/\d+\.json"
UPLOAD = r"PUT .*/lakecurve-.*parquet"


def column(uri: str, name: str = "x") -> list:
    """In the order of the files."""
    return deltalake.DeltaTable(uri).to_pyarrow_table(engine="datafusion")[name].to_pylist()


def ours(bucket) -> list[str]:
    return [key for key in bucket.keys() if "lakecurve" in key]  # noqa: SIM118


def commit(bucket, version: int) -> list[dict]:
    return list(map(json.loads, bucket.read(f"t/_delta_log/{version:020}.json").splitlines()))


@pytest.fixture
def table(delta, s3) -> str:
    """0..5 in two files, at version 2."""
    delta.fill({"x": [4, 0, 2]}, {"x": [5, 1, 3]})
    return s3.upload(delta.root, "t")


@pytest.mark.parametrize("cloud", ["s3", "azure"])
def test_a_round_trip(request, cloud):
    bucket = request.getfixturevalue(cloud)
    uri = f"{bucket.uri}/a%20table"
    rows = pa.table({"p": ["a b", "50%", None] * 2, "x": range(6)})
    deltalake.write_deltalake(
        uri, rows, partition_by=["p"], configuration={"delta.checkpointInterval": "2"}
    )
    handle = deltalake.DeltaTable(uri)
    assert lakecurve.optimize(handle, "x").version == handle.version() == 1
    assert handle.metadata().configuration["lakecurve.by"] == "x"
    assert lakecurve.append(uri, pa.table({"p": ["50%"], "x": [6]})).version == 2
    assert lakecurve.status(uri).unclustered_files == 0
    assert lakecurve.vacuum(uri).paths == ()
    assert lakecurve.vacuum(uri, retention_hours=0, force=True).files_deleted == 3
    assert sorted(column(uri)) == list(range(7))
    data = [key for key in bucket.keys("a table") if "_delta_log" not in key]
    assert data == ours(bucket)
    assert len(data) == 4
    assert f"a table/_delta_log/{2:020}.checkpoint.parquet" in bucket.keys("a table/_delta_log")


def test_vectors_timestamps_and_keys_go_in_one_commit(delta, s3):
    delta.fill({"x": range(10)})
    delta.enable("inCommitTimestamp", readers=["deletionVectors"])
    delta.delete_rows(delta.files()[0], [0, 9])
    vector = delta.actions("add")[0]["deletionVector"]
    enabled = {"configuration": {"delta.enableInCommitTimestamps": "true"}}
    delta.commit(
        {"commitInfo": {"inCommitTimestamp": 2**42}},
        {"metaData": delta.actions("metaData", 0)[0] | enabled},
    )
    uri = s3.upload(delta.root, "t")
    assert lakecurve.optimize(uri, "x").version == 5
    info, metadata, remove, _ = commit(s3, 5)
    assert info["commitInfo"]["inCommitTimestamp"] == 2**42 + 1
    assert metadata["metaData"]["configuration"]["lakecurve.by"] == "x"
    assert remove["remove"]["deletionVector"] == vector
    assert column(uri) == list(range(1, 9))


def test_requests_are_few_and_overlap(delta, s3, proxy):
    delta.fill(*({"x": [i]} for i in range(20)))
    uri = s3.upload(delta.root, "t")
    proxy.spoil(r"GET .*\.json", times=21, delay=0.05)
    lakecurve.status(uri)
    assert (len(proxy.requests), proxy.count("parquet")) == (23, 0)  # With the hint and a listing.
    assert proxy.most_at_once > 4

    proxy.reset()
    lakecurve.optimize(uri, "x")
    assert proxy.count("HEAD") == 0
    assert proxy.count(r"GET [^?]*parquet") <= 2 * 20
    assert (proxy.count(UPLOAD), proxy.count(COMMIT), proxy.count("list-type")) == (1, 1, 3)
    assert proxy.count(r"PUT .*\.tmp") == 2
    lakecurve.append(uri, pa.table({"x": [20]}))
    assert proxy.count(r"PUT .*\.tmp") == 2  # The store has been proved.


def test_a_large_file_goes_up_in_parts(s3, proxy):
    rows = pa.table({"x": np.random.default_rng(0).integers(0, 2**62, 1_300_000)})
    uri = f"{s3.uri}/t"
    deltalake.DeltaTable.create(uri, rows.schema)
    for request in "POST .*uploads", "PUT .*partNumber=2", "POST .*uploadId":
        proxy.spoil(request, drop=True)
    lakecurve.append(uri, rows)
    assert proxy.count("partNumber") == 3
    assert deltalake.DeltaTable(uri).to_pyarrow_table(engine="datafusion")["x"] == rows["x"]


@pytest.mark.parametrize(
    "fault",
    [{"status": 500}, {"status": 503}, {"drop": True}, {"drop": True, "deliveries": 1}],
    ids=str,
)
def test_every_kind_of_request_is_tried_again(table, s3, proxy, fault):
    kinds = ["list-type", r"GET .*json", r"GET [^?]*parquet", UPLOAD, COMMIT, "POST .*delete"]
    faults = [proxy.spoil(kind, **fault) for kind in kinds]
    assert lakecurve.optimize(table, "x").version == 3
    assert [each.hits for each in faults] == [1] * 6
    assert (column(table), len(ours(s3))) == (list(range(6)), 1)


@pytest.mark.parametrize(
    "fault",
    [{"deliveries": 2}, {"drop": True, "deliveries": 1}, {"status": 500, "deliveries": 1}],
    ids=str,
)
@pytest.mark.parametrize("retries", ["0", "3"])
def test_our_own_commit_is_recognised(table, s3, proxy, fault, retries):
    proxy.spoil(COMMIT, **fault)
    result = lakecurve.append(DeltaLocation(table, {"max_retries": retries}), pa.table({"x": [6]}))
    assert result.version == deltalake.DeltaTable(table).version() == 3
    assert sorted(column(table)) == list(range(7))


def test_a_commit_that_arrives_after_its_timeout_is_recognised(table, s3, proxy):
    resent = threading.Event()

    def let_the_first_arrive() -> None:
        resent.set()
        while f"t/_delta_log/{3:020}.json" not in s3.keys("t"):
            time.sleep(0.01)

    proxy.spoil(COMMIT, before=lambda: resent.wait(60))
    proxy.spoil(COMMIT, before=let_the_first_arrive)
    options = {"max_retries": "0", "timeout": "3s"}
    assert lakecurve.optimize(DeltaLocation(table, options), "x").version == 3
    assert resent.is_set()
    assert column(table) == list(range(6))


@pytest.mark.parametrize("deliveries", [0, 1])
def test_files_stay_while_the_outcome_is_unknown(table, s3, proxy, deliveries):
    proxy.spoil(COMMIT, drop=True, deliveries=deliveries, times=math.inf)
    proxy.spoil(r"GET .*3\.json", status=503, times=math.inf)
    with pytest.raises(OSError, match="may or may not be committed"):
        lakecurve.optimize(DeltaLocation(table, {"max_retries": "0"}), "x")
    proxy.reset()
    assert deltalake.DeltaTable(table).version() == 2 + deliveries
    assert (sorted(column(table)), len(ours(s3))) == (list(range(6)), 1)


def test_a_rival_who_takes_the_version_is_judged(table, s3, proxy):
    rival = deltalake.DeltaTable(table, storage_options=dict(s3.env))
    append = lambda: deltalake.write_deltalake(rival, pa.table({"x": [6]}), mode="append")  # noqa: E731
    proxy.spoil(COMMIT, before=append)
    assert lakecurve.optimize(table, "x").version == 4

    kept = ours(s3)
    rival.update_incremental()
    proxy.spoil(COMMIT, before=lambda: rival.delete("x = 6"))
    with pytest.raises(ConflictError, match="version 5 changed or removed"):
        lakecurve.optimize(table, full=True)
    assert (column(table), ours(s3)) == (list(range(6)), kept)


def test_of_racing_committers_one_rewrite_and_every_append_win(table, s3, monkeypatch):
    ready, commit = threading.Barrier(6, timeout=60), Committer.commit
    monkeypatch.setattr(Committer, "commit", lambda *a: (ready.wait(), commit(*a)))
    with ThreadPoolExecutor(6) as pool:
        rewrites = [pool.submit(lakecurve.optimize, table) for _ in range(3)]
        appends = [pool.submit(lakecurve.append, table, pa.table({"x": [x]})) for x in (6, 7, 8)]
    outcomes = sorted(type(each.exception()).__name__ for each in rewrites)
    assert outcomes == ["ConflictError", "ConflictError", "NoneType"]
    assert len({each.result().version for each in appends}) == 3
    assert (sorted(column(table)), len(ours(s3))) == (list(range(9)), 4)


def test_a_failed_run_leaves_nothing(delta, s3, proxy, monkeypatch):
    delta.fill({"p": [1, 2, 3], "x": [1, 2, 3]}, partition_by=["p"])
    uri = s3.upload(delta.root, "t")
    before = s3.keys()
    proxy.spoil(UPLOAD, skip=1, status=403, deliveries=1)
    with pytest.raises(PermissionError, match="AccessDenied"):
        lakecurve.optimize(uri, "x")
    assert s3.keys() == before

    def never_report(tasks, progress):
        """As when Spark loses its executors."""
        assert [len(pickle.loads(pickle.dumps(task))()) for task in tasks] == [1]
        raise RuntimeError("lost")

    monkeypatch.setattr(rewriting, "run_here", never_report)
    with pytest.raises(RuntimeError, match="lost"):
        lakecurve.optimize(uri, "x")
    assert s3.keys() == before


def test_a_new_file_that_has_gone_is_not_committed(table, s3, monkeypatch):
    delete = s3.filesystem.delete_file
    monkeypatch.setattr(job, "warn_of_short_statistics", lambda *_: delete(ours(s3)[0]))
    with pytest.raises(ConflictError, match="is gone"):
        lakecurve.optimize(table, "x")
    assert deltalake.DeltaTable(table).version() == 2


def test_a_store_that_ignores_the_condition_is_refused(table, s3, proxy):
    before = s3.keys()
    proxy.spoil(r"PUT .*\.tmp", skip=1, status=200)
    with pytest.raises(UnsupportedTableError, match="created twice"):
        lakecurve.optimize(table, "x")
    assert s3.keys() == before


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("AWS_S3_LOCKING_PROVIDER", "dynamodb"),
        ("AWS_CONDITIONAL_PUT", "dynamo:commits"),
        ("AWS_S3_ALLOW_UNSAFE_RENAME", "true"),
    ],
)
def test_settings_that_make_commits_unsafe_stop_only_writers(table, monkeypatch, name, value):
    with pytest.raises(UnsupportedTableError, match=name):
        lakecurve.optimize(DeltaLocation(table, {name.lower(): value}), "x")
    monkeypatch.setenv(name, value)
    with pytest.raises(UnsupportedTableError, match=name):
        lakecurve.optimize(table, "x")
    assert lakecurve.status(table).rows == 6


def test_the_options_of_a_handle_come_before_the_environment(table, s3, proxy, monkeypatch):
    options = {**s3.env, "timeout": "60s", "an option of deltalake's": "1"}
    handle = deltalake.DeltaTable(table, storage_options=options)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "another")
    assert lakecurve.optimize(handle, "x").version == handle.version() == 3
    assert proxy.requests == []


def test_a_listing_that_is_cut_short_is_asked_for_again(table, proxy):
    fault = proxy.spoil("list-type", truncate=True)
    assert lakecurve.optimize(table, "x").committed
    assert fault.hits


def test_credentials_may_come_from_a_profile(table, monkeypatch, tmp_path):
    for name in "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_ALLOW_HTTP":
        monkeypatch.delenv(name)
    keys = f"aws_access_key_id={ACCESS_KEY}\naws_secret_access_key={SECRET_KEY}"
    (tmp_path / "credentials").write_text(f"[work]\n{keys}\n")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    assert lakecurve.optimize(table, "x").committed


def test_credentials_appear_nowhere(table, s3):
    given = DeltaLocation(table, dict(s3.env))
    seen = [repr(given), repr(lakecurve.optimize(given, "x"))]
    seen.append(repr(open_snapshot(given).file_set(np.arange(1))))
    seen += [s3.read(key).decode("latin-1") for key in s3.keys("t")]
    mistakes = [
        DeltaLocation(table, {"AWS_SECRET_ACCESS_KEY": f"{SECRET_KEY}-wrong"}),
        DeltaLocation(table, {"AWS_SESSION_TOKEN": f"{SECRET_KEY}-token"}),
        table.replace("//", f"//{ACCESS_KEY}:{SECRET_KEY}@"),
        table.replace("//", f"//{ACCESS_KEY}:/{SECRET_KEY}@"),
        f"{table}?secret={SECRET_KEY}",
    ]
    for mistake in mistakes:
        with pytest.raises((PermissionError, ValueError)) as caught:
            lakecurve.status(mistake)
        seen += traceback.format_exception(caught.value)
    assert not [text for text in seen if SECRET_KEY in text]


def test_a_signature_in_a_url_is_left_out_of_errors(azure, monkeypatch):
    monkeypatch.delenv("AZURE_STORAGE_ACCOUNT_KEY")
    options = {"azure_storage_sas_token": "sv=2020-08-04&sp=rl&sr=c&se=2099-01-01&sig=XYZ%2BXYZ"}
    with pytest.raises(OSError, match="cannot read") as caught:
        lakecurve.status(DeltaLocation(f"{azure.uri}/t", options))
    assert "XYZ" not in str(caught.value)


def test_an_empty_place_is_no_table(s3):
    with pytest.raises(FileNotFoundError, match="not a Delta table"):
        lakecurve.status(f"{s3.uri}/nothing")
