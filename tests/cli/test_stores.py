"""The command on object stores."""

import math
import signal
import subprocess
import threading

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from stores import ACCESS_KEY, SECRET_KEY


def noise(rows, seed=0, columns="xyz"):
    random = np.random.default_rng(seed)
    return pa.table({name: random.integers(0, 1 << 62, rows) for name in columns})


@pytest.fixture
def events(tmp_path):
    for part, name in enumerate(["New%20York", "Oslo", "a b+c"]):
        folder = tmp_path / "events" / f"city={name}"
        folder.mkdir(parents=True)
        pq.write_table(noise(3000, part), folder / "a.parquet", row_group_size=500)
    return tmp_path / "events"


def contents(folder):
    return [path.read_bytes() for path in sorted(folder.rglob("*.parquet"))]


def cluster(uri, out, *more):
    return "cluster", uri, "--by", "x,y", "--files", 4, "--out", out, *more


@pytest.mark.parametrize("cloud", ["s3", "azure", "gcs"])
def test_every_command_gives_what_it_does_on_a_disk(lakecurve, events, tmp_path, request, cloud):
    bucket = request.getfixturevalue(cloud)
    uri = bucket.upload(events, "events")
    lakecurve(*cluster(events, tmp_path / "local"))
    assert lakecurve.json(*cluster(uri, f"{bucket.uri}/out"))["rows"] == 9000
    lakecurve(*cluster(events, f"{bucket.uri}/out/", "--overwrite"))
    fetched = bucket.download("out", tmp_path / "fetched")
    assert contents(fetched) == contents(tmp_path / "local")
    assert [key for key in bucket.keys("out") if ".parquet" not in key] == ["out/_lakecurve"]
    assert duckdb.sql(f"SELECT count(*) FROM '{fetched}/**/*.parquet'").fetchall() == [(9000,)]

    log = tmp_path / "log.sql"
    log.write_text("x < 1000000000000000000\ny > 4000000000000000000\n")
    for command, *flags in [
        ("explain", "--where", "city = 'New York' AND x > 4600000000000000000", "--json"),
        ("inspect", "--by", "x,y", "--json"),
        ("compare", "--by", "x,y", "--files", 4, "--json"),
        ("advise", "--queries", log, "--files", 4, "--json"),
        ("key", "--by", "x,y"),
    ]:
        local = lakecurve(command, events, *flags).stdout
        assert lakecurve(command, uri, *flags).stdout == local.replace(str(events), uri)
    one = lakecurve.json("explain", f"{uri}/city=a b+c/a.parquet", "--where", "x > 0")
    assert one["files_total"] == 1


def test_file_uris_are_local_paths(lakecurve, events, tmp_path):
    lakecurve(*cluster(events.as_uri(), (tmp_path / "a b").as_uri()))
    assert len(contents(tmp_path / "a b")) == 12


def test_partitions_take_one_listing_and_requests_overlap(lakecurve, s3, proxy, tmp_path):
    pq.write_table(noise(10), tmp_path / "a")
    for part in range(20):
        s3.write(f"events/p={part}/a.parquet", (tmp_path / "a").read_bytes())
    proxy.spoil("GET .*parquet", delay=0.2, times=math.inf)
    lakecurve("explain", f"{s3.uri}/events", "--where", "p = 3", "--threads", 1)
    assert (proxy.count("list-type"), proxy.count()) == (1, 21)
    assert proxy.most_at_once > 4


@pytest.mark.parametrize("row_group_rows", [1 << 14, 1 << 20])
def test_a_scan_of_64_mb_takes_few_requests(lakecurve, s3, proxy, tmp_path, row_group_rows):
    rows = noise(1 << 20, columns="xabcydef")
    pq.write_table(
        rows, "a", row_group_rows, use_dictionary=False, compression=None, filesystem=s3.filesystem
    )
    lakecurve(*cluster(f"{s3.uri}/a", tmp_path / "out"))
    assert proxy.count() < 20
    assert pq.read_table(tmp_path / "out").sort_by("x") == rows.sort_by("x")


def test_dropped_refused_and_repeated_requests_change_nothing(
    lakecurve, s3, proxy, events, tmp_path
):
    uri = s3.upload(events, "events")
    lakecurve(*cluster(events, tmp_path / "local"))
    faults = [
        proxy.spoil("list-type", status=503, times=2),
        proxy.spoil("GET .*parquet", drop=True),
        proxy.spoil("GET .*parquet", truncate=True),
        proxy.spoil("GET .*parquet", status=500, times=2),
        proxy.spoil("PUT .*parquet", drop=True),
        proxy.spoil("PUT .*parquet", drop=True, deliveries=1),
        proxy.spoil("PUT .*parquet", deliveries=2),
        proxy.spoil("DELETE", drop=True, deliveries=1),
    ]
    lakecurve(*cluster(uri, f"{s3.uri}/out"))
    assert all(fault.hits for fault in faults)
    assert contents(s3.download("out", tmp_path / "fetched")) == contents(tmp_path / "local")


def test_a_failed_run_leaves_the_earlier_output(lakecurve, s3, proxy, events):
    lakecurve(*cluster(events, f"{s3.uri}/out"))
    before = s3.keys()
    proxy.spoil("PUT .*parquet", status=403, skip=5, times=math.inf)
    assert "cannot write s3://" in lakecurve.fails(*cluster(events, f"{s3.uri}/out", "--overwrite"))
    assert s3.keys() == before


def test_a_large_file_that_fails_midway_is_never_seen(lakecurve, s3, proxy, tmp_path):
    pq.write_table(noise(1 << 20), tmp_path / "a")
    proxy.spoil("PUT .*partNumber=2", status=403)
    arguments = "cluster", tmp_path / "a", "--by", "x", "--out", f"{s3.uri}/out"
    lakecurve.fails(*arguments)
    assert s3.keys() == []
    lakecurve(*arguments)
    assert pq.read_table("out", filesystem=s3.filesystem).num_rows == 1 << 20


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, None])
def test_a_run_that_is_stopped_or_overtaken(lakecurve, s3, proxy, events, stop):
    arguments = cluster(events, f"{s3.uri}/out")
    reached, resume = threading.Event(), threading.Event()
    proxy.spoil("PUT .*parquet", skip=5, before=lambda: (reached.set(), resume.wait(60)))
    with subprocess.Popen([lakecurve.path, *map(str, arguments)], stderr=subprocess.PIPE) as run:
        assert reached.wait(60)
        assert "unfinished output" in lakecurve.fails("inspect", f"{s3.uri}/out")
        if stop is None:
            lakecurve(*arguments)
        else:
            run.send_signal(stop)
        resume.set()
        run.communicate()
    assert run.returncode != 0
    if stop == signal.SIGINT:
        assert s3.keys() == []
    if stop is not None:
        lakecurve(*arguments)
    assert pq.read_table("out", filesystem=s3.filesystem).num_rows == 9000
    assert len(s3.keys()) == 13


def test_a_run_that_begins_as_another_commits_loses_no_partition(lakecurve, s3, proxy, events):
    def replace(city):
        return *cluster(events, f"{s3.uri}/out"), "--overwrite", "--where", f"city = '{city}'"

    lakecurve(*cluster(events, f"{s3.uri}/out"))
    rival = proxy.spoil("DELETE .*/_lakecurve$", before=lambda: lakecurve(*replace("Oslo")))
    assert "another run" in lakecurve.fails(*replace("New York"))
    assert rival.hits
    assert pq.read_table("out", filesystem=s3.filesystem).num_rows == 9000
    assert len(s3.keys()) == 13


def test_the_input_and_tables_are_guarded(lakecurve, s3, events):
    uri = s3.upload(events, "events")
    s3.write("table/_delta_log/00000000000000000000.json", b"{}")
    s3.write("mine/notes.txt", b"")
    before = s3.keys()
    for out, reason in [
        (uri.replace("s3:", "s3a:"), "is the input"),
        (f"{uri}/out", "lies inside the input"),
        (s3.uri, "holds the input"),
        (f"{s3.uri}/table/out", "is a Delta table"),
        (f"{s3.uri}/mine", "never overwritten"),
        (f"{s3.uri}-none/out", "NO_SUCH_BUCKET"),
    ]:
        assert reason in lakecurve.fails(*cluster(uri, out, "--overwrite"))
    assert s3.keys() == before
    assert "no such file" in lakecurve.fails("inspect", f"{s3.uri}/event")


def test_credentials_in_a_uri_are_used_and_never_shown(lakecurve, s3, azure, events, tmp_path):
    uri = s3.upload(events, "events").replace("//", f"//{ACCESS_KEY}:{SECRET_KEY}@")
    wrong = {"AWS_SECRET_ACCESS_KEY": "wrong"}
    page = tmp_path / "page.html"
    log = tmp_path / "log.sql"
    log.write_text("x < 1000000000000000000\n")
    runs = [
        lakecurve(*cluster(uri, uri.replace("events", "out")), env=wrong),
        lakecurve("explain", uri, "--where", "x > 0", env=wrong),
        lakecurve("inspect", uri, "--by", "x,y", "--html", page, env=wrong),
        lakecurve("compare", uri, "--by", "x,y", "--files", 4, env=wrong),
        lakecurve("advise", uri, "--queries", log, "--files", 4, env=wrong),
        lakecurve("inspect", uri.replace(SECRET_KEY, SECRET_KEY + "2"), status=1),
        lakecurve("inspect", f"{uri}?unknown=1", status=1),
        lakecurve("inspect", f"{azure.uri}/events?sv=2020-02-10&sig={SECRET_KEY}", status=1),
    ]
    assert SECRET_KEY not in page.read_text() + "".join(run.stdout + run.stderr for run in runs)
