"""Long runs, verdicts, file settings, and tables that others delete from or have clustered."""

import json
import math
import statistics
import warnings

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lakes import DeltaLake

import lakecurve
from lakecurve import ConflictError

KEYS = ["x", "y"]


def random_rows(count, seed=0):
    draw = np.random.default_rng(seed)
    return pa.table({name: draw.integers(0, 1 << 40, count) for name in KEYS})


def depth(lake):
    return statistics.mean(lakecurve.status(lake.table, KEYS).mean_depth.values())


@pytest.fixture
def parts(lake):
    """Three partitions."""
    lake.fill(*[{"p": [0, 1, 2], "x": [i, i, i]} for i in (1, 0)], partition_by=["p"])
    return lake


def test_a_short_run_is_one_commit_and_a_long_one_goes_in_steps(parts):
    assert lakecurve.optimize(parts.table, "x").commits == 1
    stages = []
    result = lakecurve.optimize(
        parts.table,
        "x",
        order="linear",
        full=True,
        commit_interval=0,
        progress=lambda stage, *_: stages.append(stage),
    )
    assert (result.commits, result.files_removed, result.rows_rewritten) == (3, 3, 6)
    assert (result.version, parts.column("x")) == (parts.version(), [0, 0, 0, 1, 1, 1])
    assert {stage.partition(",")[0] for stage in stages} == {f"group {i} of 3" for i in (1, 2, 3)}
    for bad in -1, math.nan:
        with pytest.raises(ValueError, match="commit_interval"):
            lakecurve.optimize(parts.table, commit_interval=bad)


@pytest.mark.parametrize("rival", ["appends", "deletes"])
def test_a_rival_between_steps(parts, rival):
    acted = []

    def progress(stage, *_):
        if stage.startswith("group 2") and not acted:
            acted.append(True)
            if rival == "appends":
                parts.append({"p": [0, 1, 2], "x": [2, 2, 2]})
            else:
                parts.table.delete("x = 0")

    if rival == "appends":
        assert (
            lakecurve.optimize(parts.table, "x", commit_interval=0, progress=progress).commits == 3
        )
        assert parts.column("x") == [0, 0, 0, 1, 1, 1, 2, 2, 2]
        return
    with pytest.raises(ConflictError) as caught:
        lakecurve.optimize(parts.table, "x", commit_interval=0, progress=progress)
    assert "1 earlier commit stays" in caught.value.__notes__[0]
    assert parts.column("x") == [1, 1, 1]
    assert len(parts.litter()) == 1  # The first step's, which time travel needs.
    assert lakecurve.status(parts.table).by == ("x",)


def test_a_commit_says_what_the_run_did(lake):
    lake.fill({"x": [2, 1, 0], "y": [0, 1, 2]})
    lake.allow_row_deletes()
    lake.delete_rows(lake.files()[0], [0])
    lakecurve.optimize(lake.table, "x:2,y", order="zorder", target_file_size=12345)
    if isinstance(lake, DeltaLake):
        (info,) = lake.actions("commitInfo")
        facts = info["operationParameters"] | info["operationMetrics"]
        assert json.loads(facts["clusterBy"]) == KEYS
    else:
        facts = lake.table.current_snapshot().summary
    names = ["by", "order", "target-file-size", "rows-written", "deleted-rows-dropped"]
    assert [facts[f"lakecurve.{name}"] for name in names] == ["x:2,y", "zorder", "12345", "2", "1"]


def test_warnings_are_capped(delta):
    names = [f"c{i}" for i in range(12)]
    delta.fill(dict.fromkeys(names, (2, 1)), properties={"delta.dataSkippingNumIndexedCols": "0"})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        lakecurve.optimize(delta.root, names)
    assert [each.category for each in caught[:-1]] == [lakecurve.StatisticsWarning] * 5
    assert str(caught[-1].message) == "and 7 more like those"
    assert {each.filename for each in caught} == {__file__}


def test_status_gives_a_verdict_that_a_run_bears_out(lake):
    lake.fill(*(random_rows(8000, seed) for seed in range(8)))
    before = lakecurve.status(lake.table, KEYS, target_file_size="50KB")
    assert (before.verdict, before.pending_files) == ("due", 8)
    lakecurve.optimize(lake.table, KEYS, target_file_size="50KB")
    after = lakecurve.status(lake.table)
    assert (after.verdict, after.mean_depth) == ("healthy", after.planned_depth)
    for name in KEYS:
        assert before.mean_depth[name] == 8
        assert before.planned_depth[name] == pytest.approx(after.mean_depth[name], rel=0.35)
        assert after.ideal_depth[name] == pytest.approx(math.sqrt(after.files), rel=0.1)

    lakecurve.optimize(lake.table, "x")
    changed = lakecurve.status(lake.table)
    assert (changed.verdict, changed.stale_files, changed.pending_files) == (
        "needs full",
        after.files,
        0,
    )
    lakecurve.optimize(lake.table, full=True)
    assert lakecurve.status(lake.table).verdict == "healthy"


def test_deletes_that_copy_files_do_not_have_the_table_rewritten(lake):
    rows = random_rows(60_000)
    lake.fill(rows)
    lakecurve.optimize(lake.table, KEYS, target_file_size="16KB")
    fresh, copied, rewritten = depth(lake), 0, 0
    for values in rows["x"].to_numpy()[:18].reshape(6, 3).tolist():
        files = set(lake.files())
        lake.table.delete(f"x IN {tuple(values)}")
        copied += sum(pq.read_metadata(file).num_rows for file in set(lake.files()) - files)
        rewritten += lakecurve.optimize(lake.table).rows_rewritten
        assert depth(lake) <= 1.4 * fresh
    assert rewritten <= 1.5 * copied


def test_what_another_tool_has_clustered_well_is_left_alone(lake):
    rows = random_rows(32_000)
    cells = (rows["x"].to_numpy() >> 38) * 4 + (rows["y"].to_numpy() >> 38)
    lake.fill(*(rows.filter(cells == cell) for cell in range(16)))
    size = lake.files()[0].stat().st_size
    status = lakecurve.status(lake.table, KEYS, target_file_size=size)
    assert (status.verdict, status.unclustered_files) == ("healthy", 0)
    assert lakecurve.status(lake.table, "x", target_file_size=size).pending_files == 16
    lake.append(random_rows(100, seed=1))
    assert lakecurve.optimize(lake.table, KEYS, target_file_size=size).rows_rewritten == 100


def written_as(file):
    footer = pq.read_metadata(file)
    columns = [footer.row_group(0).column(i) for i in range(footer.num_columns)]
    bloom = [each.path_in_schema for each in columns if each.bloom_filter_offset]
    return {each.compression for each in columns}, footer.num_row_groups, bloom


def test_codec_row_groups_and_bloom_filters_are_set_and_remembered(lake):
    lake.fill(random_rows(100))
    settings = {"codec": "gzip", "codec_level": 9, "row_group_rows": 50, "bloom": ["Y"]}
    lakecurve.optimize(lake.table, "x", **settings)
    assert written_as(*lake.files()) == ({"GZIP"}, 2, ["y"])
    assert not lakecurve.optimize(lake.table, full=True, **settings).committed

    lakecurve.append(lake.table, random_rows(100))
    assert [written_as(file) for file in lake.files()] == [({"GZIP"}, 2, ["y"])] * 2
    lakecurve.optimize(lake.table, codec="snappy", bloom=[], full=True)
    assert written_as(*lake.files()) == ({"SNAPPY"}, 4, [])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"codec": "zip"}, "unknown codec zip"),
        ({"codec": "snappy", "codec_level": 3}, "has no levels"),
        ({"codec_level": 3}, "needs a codec"),
        ({"row_group_rows": 0}, "row_group_rows"),
        ({"bloom": ["nope"]}, "nope"),
        ({"bloom": ["flag"]}, "takes no Bloom filter"),
    ],
)
def test_a_bad_setting_is_not_stored(delta, settings, message):
    delta.create(pa.schema({"x": pa.int64(), "flag": pa.bool_()}), (), {})
    with pytest.raises(ValueError, match=message):
        lakecurve.optimize(delta.root, **settings)
    assert delta.version() == 0
