"""The checkpoints that follow our commits, and the log around them."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lakecurve

ALWAYS = {"delta.checkpointInterval": "1"}


def checkpoint(delta):
    """The latest one's actions, by kind."""
    rows = pq.read_table(max(delta.root.glob("_delta_log/*.checkpoint.parquet")))
    return {kind: rows[kind].drop_null().to_pylist() for kind in rows.column_names}


def drop_commits(delta):
    for path in sorted(delta.root.glob("_delta_log/*.json"))[:-1]:
        path.unlink()


@pytest.mark.parametrize(
    ("retention", "kept"),
    [
        ("30 days", 1),
        ("INTERVAL 30 DAYS", 1),
        ("interval 1 week 23 days", 1),
        ("interval 2592000000 milliseconds", 1),
        ("a month or so", 1),
        ("9 days", 0),
    ],
)
def test_removals_are_remembered_for_as_long_as_the_table_says(delta, retention, kept):
    delta.fill({"x": [2, 1]})
    delta.set_properties({"delta.deletedFileRetentionDuration": retention, **ALWAYS})
    lakecurve.optimize(delta.root, "x")
    delta.pass_days(10)
    lakecurve.append(delta.root, pa.table({"x": [3]}))
    assert len(checkpoint(delta)["remove"]) == kept
    drop_commits(delta)
    assert delta.column("x") == [1, 2, 3]


@pytest.mark.parametrize("retention", ["365 days", "interval 1 day"])
def test_no_commit_of_ours_cleans_the_log(delta, retention):
    delta.fill({"x": [2]}, {"x": [1]})
    delta.set_properties({"delta.logRetentionDuration": retention, **ALWAYS})
    lakecurve.optimize(delta.root, "x")
    delta.pass_days(40)
    before = set(delta.root.glob("_delta_log/*"))
    lakecurve.append(delta.root, pa.table({"x": [3]}))
    assert lakecurve.vacuum(delta.root).files_deleted == 2
    assert before < set(delta.root.glob("_delta_log/*"))


def test_what_other_writers_keep_in_the_log_is_carried_over(delta):
    delta.fill({"p": ["a", None], "x": [1, 2]}, partition_by=["p"], properties=ALWAYS)
    delta.enable("domainMetadata", readers=["deletionVectors"])
    delta.delete_rows(delta.files("p = 'a'")[0], [0])
    domain = {"domain": "theirs", "configuration": "{}", "removed": False}
    delta.commit({"txn": {"appId": "stream", "version": 7}}, {"domainMetadata": domain})
    lakecurve.append(delta.root, pa.table({"p": ["b"], "x": [3]}))
    drop_commits(delta)
    assert checkpoint(delta)["domainMetadata"] == [domain]
    assert delta.table.transaction_version("stream") == 7
    assert delta.column("x") == [2, 3]
    assert len(delta.files("x = 3")) == 1


def test_statistics_are_parsed_where_they_are_not_text(delta):
    delta.fill({"p": [7], "x": [1]}, partition_by=["p"])
    delta.set_properties({"delta.checkpoint.writeStatsAsJson": "false", **ALWAYS})
    lakecurve.optimize(delta.root, "x")
    (add,) = checkpoint(delta)["add"]
    assert (add["stats_parsed"]["minValues"], add["partitionValues_parsed"]) == ({"x": 1}, {"p": 7})


def test_the_checksum_of_the_old_hint_goes_with_it(delta):
    delta.fill({"x": [2, 1]}, properties=ALWAYS)
    stale = delta.root / "_delta_log/._last_checkpoint.crc"
    stale.write_bytes(b"crc\0")
    version = lakecurve.optimize(delta.root, "x").version
    assert json.loads(stale.with_name("_last_checkpoint").read_text())["version"] == version
    assert not stale.exists()


def test_parsed_statistics_may_lie_outside_the_years_of_python(delta):
    days = pa.array([-800_000, 3_000_000], pa.date32())
    delta.create(pa.schema({"day": days.type}), (), {})
    delta.add_file("a.parquet", pa.table({"day": days}))
    delta.table.create_checkpoint()
    (path,) = delta.root.glob("_delta_log/*.checkpoint.parquet")
    rows = pq.read_table(path)
    adds = rows["add"].combine_chunks()
    low, high = (pa.StructArray.from_arrays([pa.repeat(day, len(adds))], ["day"]) for day in days)
    parsed = pa.StructArray.from_arrays(
        [pa.repeat(2, len(adds)), low, high], ["numRecords", "minValues", "maxValues"]
    )
    members = [adds.field(i) for i in range(adds.type.num_fields)]
    names = [field.name for field in adds.type]
    adds = pa.StructArray.from_arrays(
        [*members, parsed], [*names, "stats_parsed"], mask=adds.is_null()
    )
    pq.write_table(rows.set_column(rows.column_names.index("add"), "add", adds), path)

    assert lakecurve.status(delta.root, by="day").rows == 2
    assert lakecurve.optimize(delta.root, "day").rows_rewritten == 2
    assert pq.read_table(delta.files()[0])["day"].combine_chunks() == days
