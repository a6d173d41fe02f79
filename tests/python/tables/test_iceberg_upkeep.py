"""Orphans, manifests and declared sort orders."""

import gzip
import shutil

import pyarrow as pa
import pytest
from pyiceberg.table.sorting import NullOrder
from pyiceberg.transforms import IdentityTransform

import lakecurve
from lakecurve import UnsupportedTableError


def manifests(iceberg):
    return iceberg.table.current_snapshot().manifests(iceberg.table.io)


def test_a_run_leaves_few_manifests(iceberg):
    iceberg.fill(*({"p": [i], "x": [i]} for i in range(20)), partition_by=["p"])
    lakecurve.optimize(iceberg.table, "x", where="p = 3")
    assert len(manifests(iceberg)) == 2
    assert iceberg.column("x") == list(range(20))
    ages = [
        e.sequence_number
        for m in manifests(iceberg)
        for e in m.fetch_manifest_entry(iceberg.table.io)
    ]
    assert sorted(ages) == [1, 2, 3, *range(5, 21), 20]


def test_manifests_do_not_pile_up_where_no_file_needs_a_rewrite(iceberg):
    iceberg.fill(*({"p": [i], "x": [i]} for i in range(6)), partition_by=["p"])
    assert not lakecurve.optimize(iceberg.table).committed
    iceberg.set_properties({"commit.manifest.min-count-to-merge": "6"})
    assert lakecurve.optimize(iceberg.table).files_removed == 0
    assert (len(manifests(iceberg)), iceberg.column("x")) == (1, list(range(6)))


def test_orphans_are_the_old_files_that_nothing_names(iceberg):
    iceberg.fill({"x": [1]}, {"x": [2]})
    lakecurve.optimize(iceberg.table, "x")
    iceberg.table.manage_snapshots().create_tag(
        iceberg.table.snapshots()[0].snapshot_id, "t"
    ).commit()
    old = [iceberg.root / name for name in ("data/killed.parquet", "metadata/killed.avro")]
    kept = [iceberg.root / name for name in ("notes.txt", "data/_SUCCESS")]
    for path in old + kept:
        path.touch()
    iceberg.pass_days(8)
    kept.append(iceberg.root / "data/being-written.parquet")
    kept[-1].touch()
    lakecurve.vacuum(iceberg.table)
    on_disk = iceberg.on_disk()
    assert lakecurve.vacuum(iceberg.table, orphans=True, dry_run=True).paths == tuple(
        f"file://{path}" for path in old
    )
    assert iceberg.on_disk() == on_disk >= {*old, *kept}
    assert lakecurve.vacuum(iceberg.table, orphans=True).files_deleted == 2
    assert iceberg.on_disk() == on_disk - set(old)


@pytest.mark.parametrize(
    "doubt", ["another table", "a zipped one", "another format", "a lost manifest"]
)
def test_no_orphan_is_deleted_in_doubt(iceberg, doubt):
    iceberg.fill({"x": [1]})
    (iceberg.root / "data/killed.parquet").touch()
    if doubt == "a zipped one":
        (iceberg.root / "metadata/v1.metadata.json.gz").write_bytes(
            gzip.compress(b'{"table-uuid": "x"}')
        )
    elif doubt == "another table":
        other = iceberg.catalog.create_table(
            "db.u", pa.schema({"x": pa.int64()}), f"file://{iceberg.root}"
        )
        other.append(pa.table({"x": [2]}))
    elif doubt == "another format":
        (iceberg.root / "_delta_log").mkdir()
    else:
        shutil.move(manifests(iceberg)[0].manifest_path.removeprefix("file://"), iceberg.folder)
    iceberg.pass_days(8)
    on_disk = iceberg.on_disk()
    with pytest.raises((UnsupportedTableError, FileNotFoundError)):
        lakecurve.vacuum(iceberg.table, orphans=True)
    assert iceberg.on_disk() == on_disk


@pytest.mark.parametrize(
    ("x", "direction", "nulls", "by", "order", "holds"),
    [
        ([2, None, 1], "asc", NullOrder.NULLS_FIRST, "x", "hilbert", True),
        ([2, None, 1], "asc", NullOrder.NULLS_LAST, "x", "hilbert", False),
        ([2, 3, 1], "asc", NullOrder.NULLS_LAST, "x,y", "linear", True),
        ([2, 3, 1], "asc", NullOrder.NULLS_LAST, "x,y", "hilbert", False),
        ([2, 3, 1], "asc", NullOrder.NULLS_LAST, "y,x", "linear", False),
        ([2, 3, 1], "desc", NullOrder.NULLS_LAST, "x", "linear", False),
        ([0.0, -0.0, 1.0], "asc", NullOrder.NULLS_FIRST, "x", "linear", False),
    ],
)
def test_a_sort_order_is_claimed_where_it_holds(iceberg, x, direction, nulls, by, order, holds):
    iceberg.fill({"x": x, "y": [1, 2, 3]})
    with iceberg.table.update_sort_order() as update:
        getattr(update, direction)("x", IdentityTransform(), nulls)
    lakecurve.optimize(iceberg.table, by, order=order)
    (task,) = iceberg.table.scan().plan_files()
    assert task.file.sort_order_id == (1 if holds else None)


@pytest.mark.parametrize(("by", "order"), [("x,y", "linear"), ("x", "hilbert"), ("x", "zorder")])
def test_those_orders_hold_past_the_length_of_a_key(iceberg, by, order):
    x = [f"{'long ' * 100}{i * 7919 % 2500:04}" for i in range(5000)]
    iceberg.fill(
        {"x": x, "y": range(5000, 0, -1)}, properties={"write.metadata.metrics.default": "full"}
    )
    lakecurve.optimize(iceberg.table, by, order=order)
    rows = [tuple(row[name] for name in by.split(",")) for row in iceberg.read().to_pylist()]
    assert rows == sorted(rows)
