"""What a run rewrites, stores and commits, in both formats."""

import json
import random
import warnings

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lakes import Lake, bag

import lakecurve


def noise(row_count: int, seed: int = 0) -> pa.Table:
    """Keys x and y in 0..99, and a column that does not compress, so that sizes are predictable."""
    draw = np.random.default_rng(seed)
    x, y = draw.integers(0, 100, (2, row_count))
    return pa.table({"x": x, "y": y, "z": draw.random(row_count)})


def mean_size(lake: Lake) -> int:
    return int(np.mean([file.stat().st_size for file in lake.files()]))


def test_readers_skip_files_and_find_the_same_rows(lake):
    lake.fill(*(noise(4000, seed) for seed in range(4)))
    rows, old_version = bag(lake.read()), lake.version()
    matches = bag(lake.read("x = 10 and y < 30"))
    result = lakecurve.optimize(lake.table, ["x", "y"], target_file_size="10KB")

    assert (result.files_removed, result.rows_rewritten) == (4, 16000)
    assert result.files_added == len(lake.files()) >= 12
    assert result.bytes_added == sum(file.stat().st_size for file in lake.files())
    assert result.version == lake.version()
    assert bag(lake.read()) == bag(lake.read(version=old_version)) == rows
    assert bag(lake.read("x = 10 and y < 30")) == matches
    for where in "x = 10", "y = 90":
        assert len(lake.files(where)) <= result.files_added / 2


def test_a_second_run_does_nothing_and_one_new_row_does_not_rewrite_the_table(lake):
    lake.fill(noise(20000))
    lakecurve.optimize(lake.table, "x,y", target_file_size="20KB")
    on_disk, clustered = lake.on_disk(), set(lake.files())

    again = lakecurve.optimize(lake.table, "x,y", target_file_size="20KB")
    assert (again.committed, again.files_removed, again.files_added) == (False, 0, 0)
    assert lake.on_disk() == on_disk

    lake.append(noise(1))
    assert lakecurve.optimize(lake.table).rows_rewritten <= 1
    assert clustered < set(lake.files())
    assert not lakecurve.optimize(lake.table).committed


def test_well_sized_files_that_overlap_are_picked(lake):
    lake.fill(*(noise(2000, seed) for seed in range(8)))
    size = mean_size(lake)
    before = lakecurve.status(lake.table, "x", target_file_size=size)
    assert before.mean_depth == {"x": 8}
    assert (before.small_files, before.unclustered_files, before.pending_files) == (0, 8, 8)

    assert lakecurve.optimize(lake.table, "x", target_file_size=size).files_removed == 8
    after = lakecurve.status(lake.table)
    assert after.mean_depth == {"x": 1}
    assert (after.rows, after.runs, after.unclustered_files) == (16000, 1, 0)
    assert after.pending_files == 0


def test_keys_are_stored_without_any_value_of_the_table(lake):
    lake.fill(noise(100))
    lakecurve.optimize(lake.table, {"y": 2, "x": 1}, order="zorder")
    stored = {k: v for k, v in lake.properties().items() if k.startswith("lakecurve.")}
    assert json.loads(stored.pop("lakecurve.field-ids", '{"x": 1, "y": 2}')) == {"x": 1, "y": 2}
    assert stored == {"lakecurve.by": "y:2,x", "lakecurve.order": "zorder"}

    lake.append(noise(100))
    result = lakecurve.optimize(lake.table)
    assert (result.by, result.order, result.keys_changed) == (("y", "x"), "zorder", False)
    assert result.rows_rewritten == 200


def test_changing_the_keys_leaves_earlier_runs_until_full(lake):
    lake.fill(noise(1000))
    lakecurve.optimize(lake.table, "x")
    clustered = set(lake.files())

    changed = lakecurve.optimize(lake.table, "y")
    assert (changed.keys_changed, changed.committed, changed.files_removed) == (True, True, 0)
    lake.append(noise(1000))
    assert lakecurve.optimize(lake.table).rows_rewritten == 1000
    (new,) = set(lake.files()) - clustered
    assert np.all(np.diff(pq.read_table(new)["y"]) >= 0)
    assert lakecurve.optimize(lake.table, full=True).rows_rewritten == 2000
    assert not lakecurve.optimize(lake.table, full=True).committed


def test_without_keys_small_files_are_packed_in_order(lake):
    lake.fill(*({"x": [3 * i + 2, 3 * i, 3 * i + 1]} for i in range(3)))
    result = lakecurve.optimize(lake.table)
    assert (result.files_removed, result.files_added, result.by) == (3, 1, ())
    assert lake.read()["x"].to_pylist() == [2, 0, 1, 5, 3, 4, 8, 6, 7]
    assert "lakecurve.by" not in lake.properties()
    assert not lakecurve.optimize(lake.table).committed


def test_a_dry_run_changes_nothing(lake):
    lake.fill(noise(10), noise(10))
    on_disk = lake.on_disk()
    result = lakecurve.optimize(lake.table, "x", dry_run=True)
    assert (result.files_removed, result.rows_rewritten, result.committed) == (2, 20, False)
    assert lake.on_disk() == on_disk


def test_an_empty_table_takes_keys(lake):
    lake.create(noise(1).schema, (), {})
    assert not lakecurve.optimize(lake.table).committed
    assert lakecurve.optimize(lake.table, "x").committed
    assert lakecurve.status(lake.table).by == ("x",)


def test_a_budget_leaves_work_for_later_runs(lake):
    lake.fill(pa.table({"p": [1, 2, 3, 4] * 50, "x": range(200)}), partition_by=["p"])
    budget = mean_size(lake) * 5 // 2
    first = lakecurve.optimize(lake.table, "x", budget=budget)
    assert first.files_removed == 2
    assert first.bytes_removed <= budget
    assert first.bytes_deferred > 0
    second = lakecurve.optimize(lake.table)
    assert (second.files_removed, second.bytes_deferred) == (2, 0)


def test_a_budget_under_the_largest_run_comes_to_an_end(lake):
    rows = noise(8300)
    lake.create(rows.schema, (), {})
    for part in rows[:7500], rows[7500:]:
        lakecurve.append(lake.table, part, by="x", target_file_size="10KB", compact_after=None)
    options = {"full": True, "budget": sum(file.stat().st_size for file in lake.files()) * 6 // 10}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "a budget of .* is too small")
        commits = [lakecurve.optimize(lake.table, **options).committed for _ in range(4)]
    assert commits[2:] == [False, False]
    with pytest.warns(UserWarning, match="too small"):
        assert not lakecurve.optimize(lake.table, "y", full=True, budget=1).files_removed
    assert bag(lake.read()) == bag(rows)


def test_partitions_never_mix_and_where_picks_them(lake):
    rows = {"p": ["a b", "50%", None, "é/=#?"] * 2, "x": range(8)}
    lake.fill(rows, rows, partition_by=["p"])
    before = bag(lake.read())

    assert lakecurve.optimize(lake.table, "x", where="p = '50%' OR p IS NULL").files_removed == 4
    assert lakecurve.optimize(lake.table).files_removed == 4
    assert bag(lake.read()) == before
    assert sorted(pq.ParquetFile(file).read()["x"].to_pylist() for file in lake.files()) == [
        [i, i, i + 4, i + 4] for i in range(4)
    ]
    assert lake.column("x", "p = 'a b'") == [0, 0, 4, 4]
    assert lake.column("x", "p is null") == [2, 2, 6, 6]
    with pytest.raises(ValueError, match="x"):
        lakecurve.optimize(lake.table, where="x = 1")


def test_added_columns_are_null_in_older_rows(lake):
    lake.fill({"x": [2, 1]})
    lake.add_column("n")
    lake.append({"x": [3], "n": [30]})
    lakecurve.optimize(lake.table, "n,x")
    assert lake.read().sort_by("x").to_pydict() == {"x": [1, 2, 3], "n": [None, None, 30]}
    assert lake.column("x", "n is null") == [1, 2]


def test_deleted_rows_stay_deleted(lake):
    lake.fill({"x": range(10)})
    lake.allow_row_deletes()
    lake.delete_rows(lake.files()[0], [0, 9])
    assert lake.column("x") == list(range(1, 9))
    assert lakecurve.status(lake.table).deleted_rows == 2

    assert lakecurve.optimize(lake.table, "x").rows_rewritten == 8
    assert lake.column("x") == list(range(1, 9))
    (file,) = lake.files()
    assert pq.read_table(file)["x"].to_pylist() == list(range(1, 9))
    assert lakecurve.status(lake.table).deleted_rows == 0


def test_deletes_count_rows_across_row_groups_and_batches(lake):
    lake.fill({"x": np.arange(1_200_000, dtype=np.int32)})
    lake.allow_row_deletes()
    (file,) = lake.files()
    assert pq.read_metadata(file).num_row_groups > 1
    deleted = [0, 65535, 65536, 2**20 - 1, 2**20, 1_199_999]
    lake.delete_rows(file, deleted)
    lakecurve.optimize(lake.table, purge=True)
    assert np.array_equal(np.sort(lake.read()["x"]), np.delete(np.arange(1_200_000), deleted))


def test_a_few_deleted_rows_wait_for_purge_and_many_do_not(lake):
    lake.fill(noise(20000))
    lake.allow_row_deletes()
    lakecurve.optimize(lake.table, "x", target_file_size="40KB")
    few, many = lake.files()[:2]
    lake.delete_rows(few, [5])
    assert not lakecurve.optimize(lake.table).committed

    lake.delete_rows(many, range(1000))
    rows = bag(lake.read())
    lakecurve.optimize(lake.table)
    assert many not in lake.files()
    lakecurve.optimize(lake.table, purge=True)
    assert few not in lake.files()
    assert lakecurve.status(lake.table).deleted_rows == 0
    assert bag(lake.read()) == rows


def test_a_file_with_every_row_deleted_is_removed(lake):
    lake.fill({"x": [1, 2]})
    lake.allow_row_deletes()
    lake.delete_rows(lake.files()[0], [0, 1])
    result = lakecurve.optimize(lake.table, purge=True)
    assert (result.files_removed, result.files_added) == (1, 0)
    assert lake.files() == []


def test_auto_takes_the_keys_from_the_queries(lake):
    lake.fill(noise(20000).append_column("p", [[1] * 20000]), partition_by=["p"])
    queries = [f"SELECT z FROM t WHERE y = {value} AND p = 1" for value in range(100)]
    result = lakecurve.optimize(lake.table, "auto", queries=queries, target_file_size="10KB")
    assert result.by == ("y",)
    assert lake.properties()["lakecurve.by"] == "y"
    assert len(lake.files("y = 50")) <= 2


def test_a_learned_curve_serves_later_runs_until_the_columns_change(lake):
    lake.fill(noise(20000))
    queries = [f"{name} = {value}" for value in range(100) for name in "xxy"]
    options = {"queries": queries, "order": "learned", "target_file_size": "10KB"}
    first = lakecurve.optimize(lake.table, "auto", **options)
    assert first.order.startswith("learned:")
    assert lake.properties()["lakecurve.order"] == first.order
    assert not lakecurve.optimize(lake.table).committed

    lake.append(noise(20000, seed=1))
    later = lakecurve.optimize(lake.table)
    assert (later.by, later.order, later.rows_rewritten > 0) == (first.by, first.order, True)
    assert len(lake.files("x = 50")) < 0.4 * len(lake.files())

    assert lakecurve.optimize(lake.table, first.by, dry_run=True).order == first.order
    assert lakecurve.optimize(lake.table, order="learned", dry_run=True).order == first.order
    assert lakecurve.optimize(lake.table, "z,y", dry_run=True).order == "hilbert"
    other = "learned:bba" if first.order != "learned:bba" else "learned:ab"
    assert lakecurve.optimize(lake.table, order=other, full=True).rows_rewritten == 40000


def test_auto_rewrites_nothing_if_that_would_not_pay(lake):
    rows = noise(20000).sort_by("y")
    lake.fill(*(rows[start : start + 1000] for start in range(0, 20000, 1000)))
    options = {"queries": [f"y = {value}" for value in range(100)], "target_file_size": "20KB"}
    with pytest.warns(UserWarning, match="would not pay"):
        assert not lakecurve.optimize(lake.table, "auto", **options).committed
    with pytest.warns(UserWarning, match="would not pay"):
        assert lakecurve.optimize(lake.table, "auto", full=True, **options).by == ("y",)


@pytest.mark.parametrize("order", ["tiles", "linear", "iceberg-zorder", "delta-hilbert"])
def test_other_orders_are_stored_and_used(delta, order):
    delta.fill(noise(5000))
    lakecurve.optimize(delta.root, "x,y", order=order, target_file_size="10KB")
    assert bag(delta.read()) == bag(noise(5000))
    assert lakecurve.status(delta.root).order == order


def test_bad_arguments_fail_before_anything_is_written(lake):
    lake.fill({"x": [1], "l": [[1]]})
    on_disk = lake.on_disk()
    for arguments, message in [
        ({"by": "nope"}, "nope"),
        ({"by": "l"}, "list"),
        ({"by": "x", "order": "spiral"}, "spiral"),
        ({"order": "zorder"}, "give by"),
        ({"by": "auto"}, "needs queries"),
        ({"by": "x", "queries": "x = 1"}, "auto"),
        ({"target_file_size": 0}, "target_file_size"),
        ({"budget": "lots"}, "budget"),
        ({"by": "x", "threads": -1}, "threads"),
        ({"where": "x = 1"}, "not partitioned"),
    ]:
        with pytest.raises(ValueError, match=message):
            lakecurve.optimize(lake.table, **arguments)
    assert lake.on_disk() == on_disk


def test_a_damaged_input_is_named_and_nothing_is_left(lake):
    lake.fill({"p": [1], "x": [1]}, {"p": [2], "x": [2]}, partition_by=["p"])
    on_disk = lake.on_disk()
    for file in lake.files():  # One of the two comes after a group that has been written.
        sound = file.read_bytes()
        file.write_bytes(sound[:-8])
        with pytest.raises(ValueError, match=file.name):
            lakecurve.optimize(lake.table, "x")
        assert lake.on_disk() == on_disk
        file.write_bytes(sound)


def test_random_operations_match_a_list_of_rows(lake):
    draw = random.Random(1)
    lake.fill({"p": [0], "id": [0], "x": [0]}, partition_by=["p"])
    lake.allow_row_deletes()
    live, marked = {0}, set()
    for step in range(1, 25):
        ids = range(100 * step, 100 * step + 30)
        rows = {"p": [i % 2 for i in ids], "id": ids, "x": [draw.randrange(9) for _ in ids]}
        match draw.randrange(5):
            case 0:
                lake.append(rows)
                live |= set(ids)
            case 1:
                lakecurve.append(lake.table, pa.table(rows), compact_after=3)
                live |= set(ids)
            case 2 if unmarked := sorted(set(lake.files()) - marked):
                marked.add(file := draw.choice(unmarked))
                stored = pq.ParquetFile(file).read()["id"].to_pylist()
                lake.delete_rows(file, range(0, len(stored), 12))
                live -= set(stored[::12])
            case 3:
                lakecurve.vacuum(lake.table, retention_hours=0, force=True)
            case _:
                by = draw.choice([None, "x", "x,id"])
                lakecurve.optimize(lake.table, by, purge=draw.random() < 0.3)
        assert lake.column("id") == sorted(live)
