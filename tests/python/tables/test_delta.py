"""The commits that go into a Delta log, and the logs that can be read."""

import datetime
import errno
import json
import os
import random
import uuid

import deltalake
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lakes import bag

import lakecurve
from lakecurve import UnsupportedTableError
from lakecurve._tables.delta.checkpoints import write_checkpoint
from lakecurve._tables.delta.disk import DiskStore
from lakecurve._tables.opening import open_snapshot


def test_a_rewrite_is_one_commit_that_changes_no_data(delta):
    properties = {"delta.enableChangeDataFeed": "true", "delta.appendOnly": "true"}
    delta.fill({"x": [2]}, {"x": [1]}, properties=properties)
    handle = delta.table
    assert lakecurve.optimize(handle, "x").version == handle.version() == 3
    assert next(handle.history())["operation"] == "OPTIMIZE"
    assert [file["dataChange"] for file in delta.actions("add") + delta.actions("remove")] == [
        False
    ] * 3
    assert pa.table(handle.load_cdf(starting_version=3).read_all()).num_rows == 0
    assert pa.table(handle.load_cdf(starting_version=0).read_all()).num_rows == 2


def test_properties_are_written_only_when_the_keys_change(delta):
    delta.fill({"x": [2]}, properties={"owner": "me"})
    lakecurve.optimize(delta.root, "x")
    assert delta.actions("metaData")[0]["configuration"]["owner"] == "me"
    delta.append({"x": [1]})
    stale = delta.table
    assert lakecurve.optimize(delta.root, "x").committed
    assert delta.actions("metaData") == []
    deltalake.write_deltalake(stale, pa.table({"x": [3]}), mode="append")
    assert delta.column("x") == [1, 2, 3]


def test_removes_repeat_their_paths_byte_for_byte(delta):
    delta.fill({"p": ["a b", "50%", None], "x": [1, 2, 3]}, partition_by=["p"])
    added = {add["path"]: add["partitionValues"] for add in delta.actions("add")}
    lakecurve.optimize(delta.root, "x")
    assert {each["path"]: each["partitionValues"] for each in delta.actions("remove")} == added


def test_paths_in_any_spelling_are_read_and_repeated(delta):
    delta.create(pa.schema({"x": pa.int64()}), (), {})
    paths = {"a~.parquet": "%61%7e.parquet", "b c.parquet": (delta.root / "b c.parquet").as_uri()}
    for number, (name, path) in enumerate(paths.items()):
        delta.add_file(name, pa.table({"x": [number]}), path)
    lakecurve.optimize(delta.root, "x")
    assert {each["path"] for each in delta.actions("remove")} == set(paths.values())
    assert delta.column("x") == [0, 1]


@pytest.mark.parametrize("storage", ["u", "i", "p"])
def test_a_remove_repeats_its_deletion_vector(delta, storage):
    delta.fill({"x": range(10)})
    delta.allow_row_deletes()
    (file,) = delta.files()
    delta.delete_rows(file, [0], storage)
    delta.delete_rows(file, [0, 9], storage)
    vector = delta.actions("add")[0]["deletionVector"]
    delta.table.create_checkpoint()
    lakecurve.optimize(delta.root, purge=True)
    assert delta.actions("remove")[0]["deletionVector"] == vector
    assert delta.column("x") == list(range(1, 9))


def test_a_damaged_deletion_vector_stops_the_run(delta):
    delta.fill({"x": range(10)})
    delta.allow_row_deletes()
    delta.delete_rows(delta.files()[0], [3])
    (path,) = delta.root.rglob("*.bin")
    data = path.read_bytes()
    path.write_bytes(data[:-6] + b"\4" + data[-5:])  # Row 4 instead.
    with pytest.raises(ValueError, match="checksum"):
        lakecurve.optimize(delta.root, "x")


@pytest.mark.parametrize("storage", ["u", "i"])
@pytest.mark.parametrize(
    ("positions", "length"), [([3, 200], None), ([2**32], None), ([3], 4), ([3], 12), ([3], 20)]
)
def test_a_deletion_vector_that_does_not_fit_its_file_is_damage(delta, storage, positions, length):
    delta.fill({"x": range(200)})
    delta.allow_row_deletes()
    delta.delete_rows(delta.files()[0], positions, storage, length)
    on_disk = delta.on_disk()
    with pytest.raises(ValueError, match="damaged"):
        lakecurve.optimize(delta.root, "x")
    assert delta.on_disk() == on_disk


def test_runs_and_keys_outlast_the_commits_that_made_them(delta):
    properties = {"delta.checkpointInterval": "2"}
    delta.fill({"p": ["a", None], "x": [1, 2]}, partition_by=["p"], properties=properties)
    lakecurve.optimize(delta.root, "x")
    for path in (delta.root / "_delta_log").glob("*[01].json"):
        path.unlink()
    assert not lakecurve.optimize(delta.root).committed
    assert lakecurve.optimize(delta.root, "x", order="zorder", full=True).files_removed == 2
    assert bag(delta.read()) == bag(pa.table({"p": ["a", None], "x": [1, 2]}))


def test_checkpoints_in_parts_and_with_sidecars(delta):
    delta.fill({"x": [1]}, {"x": [2]})
    delta.table.create_checkpoint()
    log = delta.root / "_delta_log"
    (single,) = log.glob("*.checkpoint.parquet")
    rows, stem = pq.read_table(single), single.name.removesuffix("parquet")
    header = [{kind: delta.actions(kind, 0)[0]} for kind in ("protocol", "metaData")]
    for path in log.iterdir():
        path.unlink()

    pq.write_table(rows[:3], log / f"{stem}{1:010}.{2:010}.parquet")
    with pytest.raises(FileNotFoundError, match="not a Delta table"):
        lakecurve.status(delta.root)
    pq.write_table(rows[3:], log / f"{stem}{2:010}.{2:010}.parquet")
    assert lakecurve.status(delta.root).rows == 2

    (log / f"{stem}{2:010}.{2:010}.parquet").unlink()
    (log / "_sidecars").mkdir()
    pq.write_table(rows.select(["add", "remove"]), log / "_sidecars" / "s.parquet")
    actions = [*header, {"sidecar": {"path": "s.parquet"}}]
    (log / f"{stem}{uuid.uuid4()}.json").write_text("\n".join(map(json.dumps, actions)))
    assert lakecurve.status(delta.root).rows == 2


def test_a_random_log_comes_to_what_replaying_it_action_by_action_gives(delta):
    delta.create(pa.schema({"p": pa.int64(), "x": pa.int64()}), ["p"], {})
    draw, live = random.Random(3), {}
    spellings = [
        json.dumps,
        lambda action: json.dumps(action, separators=(",", ":")) + "\r",
        lambda action: "\n " + json.dumps({"txn": None} | action, separators=(" , ", " : ")),
    ]
    for version in range(1, 30):
        lines = []
        for number in draw.sample(range(40), 12):
            file = {"path": f"{number}%20.parquet", "dataChange": True}
            if draw.random() < 0.4:
                live.pop(number, None)
                action = {"remove": file}
            else:
                live[number] = rows = draw.randrange(1000)
                file |= {"size": number, "modificationTime": 0}
                file |= {"partitionValues": {"p": draw.choice(["", "0"]) + str(number % 5)}}
                action = {"add": file | {"stats": json.dumps({"numRecords": rows})}}
            lines.append(draw.choice(spellings)(action))
        (delta.root / f"_delta_log/{version:020}.json").write_text("\n".join(lines))
        if version % 10 == 0:
            write_checkpoint(DiskStore(str(delta.root)), version)
        found = lakecurve.status(delta.root)
        assert (found.files, found.bytes, found.rows) == (len(live), sum(live), sum(live.values()))
        assert found.partitions == len({number % 5 for number in live})


@pytest.mark.parametrize("hint", ["", "[]", '{"version": 99}', '{"version": 1}'])
def test_a_wrong_hint_of_the_last_checkpoint_does_no_harm(delta, hint):
    delta.fill({"x": [1]}, {"x": [2]})
    delta.table.create_checkpoint()
    (delta.root / "_delta_log/_last_checkpoint").write_text(hint)
    assert lakecurve.status(delta.root).rows == 2


def test_a_gap_in_the_log_is_reported(delta):
    delta.fill({"x": [1]}, {"x": [2]})
    (delta.root / "_delta_log" / f"{1:020}.json").unlink()
    with pytest.raises(ValueError, match="version 1 is missing"):
        lakecurve.optimize(delta.root, "x")


@pytest.mark.parametrize(
    "action",
    [
        {"metaData": {"id": "1", "format": {"provider": "parquet"}}},
        {"metaData": {"id": "1", "format": {"provider": "parquet"}, "schemaString": "{}"}},
        {"protocol": {}},
        {"add": {"size": 1}},
        {"add": {"path": "a.parquet"}},
        {"remove": {}},
        {"add": 7},
        {"add": {"path": 1, "size": 1}},
        {"add": {"path": "a.parquet", "size": "1"}},
        {"add": {"path": "a.parquet", "size": 1, "deletionVector": {"storageType": "u"}}},
        [],
    ],
    ids=str,
)
def test_an_action_that_lacks_its_parts_is_damage(delta, action):
    delta.fill({"x": [1]})
    delta.commit(action)
    for call in lakecurve.optimize, lakecurve.vacuum, lakecurve.status:
        with pytest.raises(ValueError, match=r"log .* damaged"):
            call(delta.root)


@pytest.mark.parametrize(
    "setting",
    [
        {"delta.compatibility.symlinkFormatManifest.enabled": "TRUE"},
        {"delta.universalFormat.enabledFormats": "hudi"},
    ],
)
def test_a_table_whose_other_lists_of_files_would_go_stale_is_refused(delta, setting):
    delta.fill({"x": [2, 1]})
    delta.set_properties(setting)
    on_disk = delta.on_disk()
    for call in (
        lambda: lakecurve.optimize(delta.root, "x"),
        lambda: lakecurve.append(delta.root, pa.table({"x": [3]})),
        lambda: lakecurve.vacuum(delta.root),
    ):
        with pytest.raises(UnsupportedTableError, match=next(iter(setting))):
            call()
    assert delta.on_disk() == on_disk
    assert lakecurve.status(delta.root).rows == 2


def test_files_of_other_writers_are_brought_to_the_schema(delta):
    kinds = {"n": pa.int64(), "text": pa.string(), "at": pa.timestamp("us", "UTC")}
    delta.create(pa.schema(kinds), (), {})
    last = datetime.datetime(9999, 12, 31, tzinfo=datetime.UTC)
    old = {"AT": [last], "n": pa.array([1], pa.int32()), "text": pa.array(["a"], pa.string_view())}
    delta.add_file("a.parquet", pa.table(old), use_deprecated_int96_timestamps=True)
    delta.add_file("b.parquet", pa.table({"text": pa.array(["b"]).dictionary_encode()}))
    delta.add_file("c.parquet", pa.schema(kinds).empty_table())
    assert lakecurve.optimize(delta.root, "text").files_removed == 3
    assert delta.read().to_pydict() == {"n": [1, None], "text": ["a", "b"], "at": [last, None]}


@pytest.mark.parametrize(
    ("kind", "spellings"),
    [
        (pa.int64(), [["1", "01"], ["10"], ["", None], ["one"]]),
        (pa.float64(), [["1.0", "1", "1.0E0"], ["NaN", "nan"], ["0.0"], ["-0.0"]]),
        (pa.decimal128(5, 2), [["1.50", "1.5"], ["15"]]),
        (pa.string(), [["1"], ["01"], ["", None], ["?"]]),
        (
            pa.timestamp("us", "UTC"),
            [
                ["2024-01-01T00:00:00.000000Z", "2024-01-01T01:00:00+01:00"],
                ["2024-01-01 00:00:00", "2024-01-01 00:00:00.000000"],
                [None, ""],
            ],
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_the_spellings_of_one_value_are_one_partition(delta, kind, spellings):
    delta.create(pa.schema({"p": kind, "q": pa.string(), "x": pa.int64()}), ["p", "q"], {})
    files = [{"p": p, "q": q} for group in spellings for p in group for q in ("a", None)]
    adds = ({"path": f"{i}", "size": 1, "partitionValues": each} for i, each in enumerate(files))
    delta.commit(*({"add": add} for add in adds))
    numbers = open_snapshot(delta.root).listing.partition_numbers.tolist()
    assert numbers == [
        2 * i + q for i, group in enumerate(spellings) for _ in group for q in (0, 1)
    ]


def test_a_partition_may_lie_outside_the_years_of_python(delta):
    delta.fill({"p": [datetime.date(2024, 1, 1)], "x": [1]}, partition_by=["p"])
    (add,) = delta.actions("add")
    delta.commit({"add": add | {"partitionValues": {"p": "0000-12-30"}}})
    lakecurve.optimize(delta.root, "x")
    assert delta.actions("add")[0]["partitionValues"] == {"p": "0000-12-30"}


def test_dates_in_the_legacy_calendar_of_spark_are_refused(delta):
    rows = pa.table({"day": [datetime.date(1000, 1, 1)]})
    delta.create(rows.schema, (), {})
    legacy = rows.replace_schema_metadata({"org.apache.spark.legacyDateTime": ""})
    delta.add_file("a.parquet", legacy)
    with pytest.raises(UnsupportedTableError, match="legacy calendar"):
        lakecurve.optimize(delta.root, "day")
    assert not delta.litter()


def test_files_that_deltalake_ordered_are_candidates(delta):
    delta.fill({"x": [2, 1], "y": [1, 2]})
    delta.table.optimize.z_order(["x", "y"])
    assert lakecurve.optimize(delta.root, "x,y").rows_rewritten == 2


def test_commit_timestamps_keep_rising(delta):
    delta.fill({"x": [2, 1]})
    delta.enable("inCommitTimestamp")
    configuration = {"configuration": {"delta.enableInCommitTimestamps": "true"}}
    delta.commit(
        {"commitInfo": {"inCommitTimestamp": 2**42}},
        {"metaData": delta.actions("metaData", 0)[0] | configuration},
    )
    lakecurve.optimize(delta.root, "x")
    assert delta.actions("commitInfo")[0]["inCommitTimestamp"] == 2**42 + 1


@pytest.mark.parametrize("feature", ["icebergCompatV2", "catalogManaged", "notYetInvented"])
def test_unsupported_features_are_refused_by_name(delta, feature):
    delta.fill({"x": [2, 1]})
    delta.enable(feature)
    on_disk = delta.on_disk()
    for call in lakecurve.optimize, lakecurve.vacuum:
        with pytest.raises(UnsupportedTableError, match=feature):
            call(delta.root)
    with pytest.raises(UnsupportedTableError, match=feature):
        lakecurve.append(delta.root, pa.table({"x": [3]}))
    assert delta.on_disk() == on_disk
    assert lakecurve.status(delta.root).rows == 2


@pytest.mark.parametrize("feature", ["catalogManaged", "notYetInvented"])
def test_a_feature_that_binds_readers_stops_them_too(delta, feature):
    delta.fill({"x": [2, 1]})
    delta.enable(readers=[feature])
    with pytest.raises(UnsupportedTableError, match=f"reading: {feature}"):
        lakecurve.status(delta.root)


def test_stores_without_put_if_absent_are_refused(delta, monkeypatch):
    with pytest.raises(UnsupportedTableError, match=r"memory://.*put-if-absent"):
        lakecurve.optimize("memory://table")

    def link(*_: object) -> None:
        raise OSError(errno.EPERM, "Operation not permitted")

    delta.fill({"x": [2, 1]})
    on_disk = delta.on_disk()
    monkeypatch.setattr(os, "link", link)
    with pytest.raises(UnsupportedTableError, match="put-if-absent"):
        lakecurve.optimize(delta.root, "x")
    assert delta.on_disk() == on_disk
