"""`lakecurve.vacuum`."""

import os
import uuid

import deltalake
import pyarrow as pa
import pytest
from pyiceberg.table.statistics import PartitionStatisticsFile
from pyiceberg.table.update import SetPartitionStatisticsUpdate

import lakecurve
from lakecurve import UnsupportedTableError

NOW = {"retention_hours": 0, "force": True}


def age(files) -> None:
    for file in files:
        os.utime(file, (0, 0))


def test_replaced_files_are_kept_for_a_week_unless_forced(lake):
    lake.fill({"p": ["50%"], "x": [2]}, {"p": ["50%"], "x": [1]}, partition_by=["p"])
    old_version, replaced = lake.version(), set(lake.files())
    age(replaced)
    lakecurve.optimize(lake.table, "x")
    on_disk = lake.on_disk()

    result = lakecurve.vacuum(lake.table)
    assert (result.files_deleted, result.retention_hours) == (0, 168)
    with pytest.raises(ValueError, match="guard of 168"):
        lakecurve.vacuum(lake.table, retention_hours=167)
    planned = lakecurve.vacuum(lake.table, dry_run=True, **NOW)
    assert lake.on_disk() == on_disk
    assert len(lake.read(version=old_version)) == 2

    assert lakecurve.vacuum(lake.table, **NOW) == planned
    deleted = on_disk - lake.on_disk()
    assert len(deleted) == planned.files_deleted
    assert {file for file in deleted if file.suffix == ".parquet"} == replaced
    assert lake.column("x") == [1, 2]
    assert lakecurve.vacuum(lake.table, **NOW).files_deleted == 0


def test_a_longer_setting_of_the_table_raises_the_guard(lake):
    month = {
        "delta.deletedFileRetentionDuration": "interval 30 days",
        "history.expire.max-snapshot-age-ms": str(30 * 86_400_000),
    }
    lake.fill({"x": [1]}, properties=month)
    with pytest.raises(ValueError, match="guard of 720"):
        lakecurve.vacuum(lake.table, retention_hours=200)


def test_records_of_deleted_rows_are_kept_while_they_apply(lake):
    lake.fill({"x": range(4)})
    lake.allow_row_deletes()
    lake.delete_rows(lake.files()[0], [0])
    (deletes,) = (file for file in lake.on_disk() if "delet" in file.name)
    age(lake.on_disk())
    lakecurve.vacuum(lake.table, **NOW)
    assert lake.column("x") == [1, 2, 3]

    lakecurve.optimize(lake.table, purge=True)
    assert lakecurve.vacuum(lake.table).paths == ()
    lakecurve.vacuum(lake.table, **NOW)
    assert not deletes.exists()
    assert lake.column("x") == [1, 2, 3]


@pytest.mark.parametrize(
    "retention",
    [
        "30 days",
        "INTERVAL 30 DAYS",
        "interval 1 week 23 days",
        "interval 2592000000 milliseconds",
        " interval  720 hour ",
        "interval 5 weeks -5 days",
        "29 days 86400.0 seconds",
    ],
)
def test_delta_reads_a_retention_as_spark_does(delta, retention):
    delta.fill({"x": [2, 1]})
    delta.set_properties({"delta.deletedFileRetentionDuration": retention})
    lakecurve.optimize(delta.root, "x")
    delta.pass_days(10)
    delta.table.create_checkpoint()  # deltalake's, which forgets the removal.
    result = lakecurve.vacuum(delta.root)
    assert (result.retention_hours, result.paths) == (720, ())
    assert len(delta.read(version=1)) == 2
    delta.pass_days(21)
    assert lakecurve.vacuum(delta.root).files_deleted == 1


@pytest.mark.parametrize("retention", ["", "30", "1 month", "30d", "-1 days", "1.5 days", "P30D"])
def test_delta_deletes_nothing_under_a_retention_that_it_cannot_read(delta, retention):
    delta.fill({"x": [2, 1]})
    delta.set_properties({"delta.deletedFileRetentionDuration": retention})
    lakecurve.optimize(delta.root, "x")
    delta.pass_days(1000)
    on_disk = delta.on_disk()
    with pytest.raises(ValueError, match="deletedFileRetentionDuration"):
        lakecurve.vacuum(delta.root)
    assert delta.on_disk() == on_disk


def test_delta_deletes_only_its_own_files(delta):
    delta.fill({"p": [1], "x": [1]}, partition_by=["p"])
    ours = ["p=1/part-killed.parquet", "_change_data/p=1/cdc-0.parquet"]
    ours.append(f"ab/deletion_vector_{uuid.uuid4()}.bin")
    foreign = [
        "README.md",
        "backup/part-0.parquet",
        "jobs/_checkpoint/metadata",
        "metadata/v1.metadata.json",
        "data/iceberg.parquet",
        "p=1/.part.parquet.crc",
        "p=1/_temporary/part.parquet",
        "p=1/_part.parquet",
        "p=1/00000-0-iceberg.parquet",
        "x=1/part-0.parquet",
        "p=2/_delta_log/00000000000000000000.json",
        "p=2/part-0.parquet",
        "p=3/metadata/v1.metadata.json",
        "p=3/part-0.parquet",
    ]
    for name in ours + foreign:
        (delta.root / name).parent.mkdir(parents=True, exist_ok=True)
        (delta.root / name).touch()
    deltalake.write_deltalake(delta.root / "other", pa.table({"y": [1]}))
    (delta.folder / "outside").mkdir()
    (delta.folder / "outside/part.parquet").touch()
    (delta.root / "p=4").symlink_to(delta.folder / "outside")
    on_disk = delta.on_disk()
    age([*on_disk, delta.folder / "outside/part.parquet"])

    assert lakecurve.vacuum(delta.root).paths == tuple(sorted(ours))
    assert on_disk - delta.on_disk() == {delta.root / name for name in ours}
    assert (delta.folder / "outside/part.parquet").exists()


@pytest.mark.parametrize("name", ["000000_0", "data/x.parquet", "dropped=1/x.parquet"])
def test_delta_deletes_a_file_of_any_name_that_an_old_commit_removed(delta, name):
    delta.fill({"x": [1]})
    (delta.root / name).parent.mkdir(exist_ok=True)
    (delta.root / name).touch()
    delta.commit({"remove": {"path": name, "dataChange": True, "deletionTimestamp": 1}})
    delta.append({"x": [2]})
    delta.pass_days(30)
    delta.table.create_checkpoint()
    assert lakecurve.vacuum(delta.root).paths == (name,)


def test_delta_keeps_the_target_of_a_removed_link(delta):
    delta.fill({"x": [1]})
    (delta.root / "raw.bin").touch()
    (delta.root / "link.parquet").symlink_to("raw.bin")
    delta.commit({"remove": {"path": "link.parquet", "dataChange": True, "deletionTimestamp": 1}})
    assert lakecurve.vacuum(delta.root, **NOW).paths == ()


def test_delta_keeps_change_data_for_its_retention(delta):
    delta.fill({"x": [1, 2]}, properties={"delta.enableChangeDataFeed": "true"})
    delta.table.delete("x = 1")
    (changes,) = delta.root.glob("_change_data/*")
    age([changes])
    assert lakecurve.vacuum(delta.root).paths == ()
    delta.pass_days(8)
    lakecurve.vacuum(delta.root)
    assert not changes.exists()


def test_delta_deletes_what_a_checkpoint_has_forgotten(delta):
    short = {"delta.deletedFileRetentionDuration": "interval 2 days"}
    delta.fill({"x": [2, 1]}, properties=short)
    (replaced,) = delta.files()
    lakecurve.optimize(delta.root, "x")
    delta.pass_days(30)
    delta.append({"x": [3]})
    delta.table.create_checkpoint()
    for path in sorted(delta.root.glob("_delta_log/*.json"))[:-1]:
        path.unlink()
    assert lakecurve.vacuum(delta.root).paths == (replaced.name,)


@pytest.mark.parametrize("name", ["a%20b", "50%", "a#b?c", "é [1]"])
@pytest.mark.parametrize("column", ["p", "../up", "_p", "a b%"])
def test_delta_is_vacuumed_whatever_its_names(delta, name, column):
    delta.create(pa.schema({column: pa.int64(), "x": pa.int64()}), [column], {})
    root = delta.root.rename(delta.folder / name)
    for x in 2, 1:
        lakecurve.append(root, pa.table({column: [1], "x": [x]}))
    assert lakecurve.optimize(root, "x").files_removed == 2
    assert lakecurve.vacuum(root, **NOW).files_deleted == 2
    assert len(list(delta.folder.rglob("*.parquet"))) == 1
    root.rename(delta.root)
    assert delta.column("x") == [1, 2]


@pytest.mark.parametrize("feature", ["identityColumns", "allowColumnDefaults", "typeWidening", 6])
def test_delta_is_vacuumed_wherever_it_is_optimized(delta, feature):
    delta.fill({"x": [2, 1]})
    if feature == 6:
        delta.commit({"protocol": {"minReaderVersion": 1, "minWriterVersion": 6}})
    else:
        delta.enable(feature)
    (replaced,) = delta.root.glob("*.parquet")
    lakecurve.optimize(delta.root, "x")
    assert lakecurve.vacuum(delta.root, **NOW).paths == (replaced.name,)


def test_delta_takes_old_leftovers_only_if_its_log_reaches_back_far_enough(delta):
    delta.fill({"x": [1]})
    delta.table.create_checkpoint()
    (delta.root / f"_delta_log/{0:020}.json").unlink()
    old, young = delta.root / "old.parquet", delta.root / "young.parquet"
    old.touch()
    young.touch()
    age([old])
    with pytest.warns(UserWarning, match="does not reach back 200 hours"):
        assert lakecurve.vacuum(delta.root, retention_hours=200).paths == ()
    assert lakecurve.vacuum(delta.root).paths == ("old.parquet",)


def test_delta_keeps_a_live_file_that_the_log_names_by_its_full_path(delta):
    delta.fill({"x": [1]})
    (add,), (file,) = delta.actions("add"), delta.files()
    remove = {"path": add["path"], "dataChange": False, "deletionTimestamp": 1}
    delta.commit({"remove": remove})
    delta.commit({"add": add | {"path": file.as_uri()}})
    assert lakecurve.vacuum(delta.root).paths == ()
    assert file.exists()


def test_iceberg_keeps_what_tags_need_and_files_that_it_never_knew(iceberg):
    iceberg.fill({"x": [1]})
    tagged, (needed,) = iceberg.version(), iceberg.files()
    iceberg.table.manage_snapshots().create_tag(tagged, "audit").commit()
    iceberg.append({"x": [2]})
    stranger = needed.with_name("stranger.parquet")
    stranger.touch()
    lakecurve.optimize(iceberg.table, "x")

    assert lakecurve.vacuum(iceberg.table, **NOW).snapshots_expired == 1
    assert set(needed.parent.iterdir()) == {needed, stranger, *iceberg.files()}
    assert iceberg.read(version=tagged)["x"].to_pylist() == [1]
    assert iceberg.column("x") == [1, 2]


def test_iceberg_finds_no_snapshot_for_a_time_that_has_expired(iceberg):
    iceberg.fill({"x": [1]})
    iceberg.table.manage_snapshots().create_tag(iceberg.version(), "audit").commit()
    for x in 2, 3, 4:
        iceberg.pass_days(10)
        iceberg.append({"x": [x]})
    history = iceberg.table.history()
    assert lakecurve.vacuum(iceberg.table).snapshots_expired == 1
    found = [iceberg.table.snapshot_as_of_timestamp(each.timestamp_ms) for each in history]
    ids = [each and each.snapshot_id for each in found]
    assert ids == [None, None, history[2].snapshot_id, history[3].snapshot_id]
    assert iceberg.column("x") == [1, 2, 3, 4]
    assert len(iceberg.read(version=history[0].snapshot_id)) == 1


def test_iceberg_forgets_the_statistics_of_an_expired_snapshot_but_not_its_id(iceberg):
    iceberg.fill({"x": [1]})
    first, path = iceberg.version(), iceberg.root / "metadata/partitions.parquet"
    path.touch()
    file = PartitionStatisticsFile(
        snapshot_id=first, statistics_path=f"file://{path}", file_size_in_bytes=0
    )
    update = SetPartitionStatisticsUpdate(partition_statistics=file)
    iceberg.catalog.commit_table(iceberg.table, (), (update,))
    iceberg.append({"x": [2]})
    assert lakecurve.vacuum(iceberg.table, **NOW).snapshots_expired == 1
    assert (iceberg.table.metadata.partition_statistics, path.exists()) == ([], False)
    assert iceberg.table.current_snapshot().parent_snapshot_id == first


def test_iceberg_honours_its_settings_for_expiry(iceberg):
    properties = {"history.expire.min-snapshots-to-keep": "2"}
    iceberg.fill({"x": [1]}, {"x": [2]}, {"x": [3]}, properties=properties)
    assert lakecurve.vacuum(iceberg.table, **NOW).snapshots_expired == 1
    assert iceberg.column("x") == [1, 2, 3]
    iceberg.set_properties({"gc.enabled": "false"})
    with pytest.raises(UnsupportedTableError, match=r"gc\.enabled"):
        lakecurve.vacuum(iceberg.table, **NOW)
