"""Random histories of a table, beside a model of what each version holds."""

import random
from dataclasses import dataclass

import pyarrow as pa
import pytest
from lakes import DeltaLake
from modern_delta import ModernDelta
from modern_iceberg import ModernIceberg
from modern_rows import make_rows

import lakecurve

RETENTION_DAYS = 20
PROPERTIES = {
    "delta.deletedFileRetentionDuration": "2 weeks 6 days",
    "delta.logRetentionDuration": "interval 1000 days",
    "delta.checkpointInterval": "3",
    "history.expire.max-snapshot-age-ms": str(RETENTION_DAYS * 86_400_000),
}
FOREIGN = [
    "notes.txt",
    "p=0/_SUCCESS",
    "data/exports/mine.parquet",
    "metadata/mine.avro",
    "jobs/_checkpoint/metadata",
    "other/_delta_log/00000000000000000000.json",
    "other/part-0.parquet",
]


@dataclass
class Version:
    rows: list
    replaced_on: float = float("inf")
    is_tagged: bool = False


class History:
    """`rows` is the model. A subclass has the writers' steps, and reads the table."""

    def __init__(self, lake, seed):
        self.lake = lake
        self.is_delta = isinstance(lake, DeltaLake)
        self.draw = random.Random(seed)
        self.today = 0
        self.rows = []
        self.next_id = 0
        self.versions = {}
        self.files_deleted = 0

    def new_ids(self):
        ids = range(self.next_id, self.next_id + self.draw.randint(1, 9))
        self.next_id = ids.stop
        return list(ids)

    def wait(self):
        days = self.draw.choice([1.5, 4.5, 9, 13.5])  # No sum of these is the retention.
        self.lake.pass_days(days)
        self.today += days

    def vacuum(self):
        self.files_deleted += lakecurve.vacuum(
            self.lake.table, orphans=self.takes_orphans
        ).files_deleted

    def record(self):
        if self.lake.version() not in self.versions:
            for version in self.versions.values():
                version.replaced_on = min(version.replaced_on, self.today)
            self.versions[self.lake.version()] = Version(list(self.rows))

    def check_versions(self):
        for number, version in self.versions.items():
            if version.is_tagged or self.today - version.replaced_on < RETENTION_DAYS:
                assert self.read(number) == version.rows

    def run(self, writes):
        # To `orphans`, a stranger's file in the table's own directories is one.
        foreign = [n for n in FOREIGN if not (self.takes_orphans and "mine" in n)]
        for name in foreign:
            (self.lake.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.lake.root / name).touch()
        self.record()
        steps = [*writes, *[self.wait, self.vacuum] * 2] * 5
        self.draw.shuffle(steps)
        for step in steps:
            step()
            self.record()
            self.check(step)
            assert [name for name in foreign if not (self.lake.root / name).exists()] == []
        assert self.files_deleted > 0


class PlainHistory(History):
    """With deltalake or pyiceberg. A row is its id."""

    takes_orphans = False

    def new_rows(self):
        self.rows += (ids := self.new_ids())
        return pa.table({"id": ids, "p": [each % 2 for each in ids]})

    def read(self, version):
        return sorted(self.lake.read(version=version)["id"].to_pylist())

    def check(self, step):
        self.check_versions()

    def their_append(self):
        self.lake.append(self.new_rows())

    def our_append(self):
        lakecurve.append(self.lake.table, self.new_rows(), compact_after=None)

    def delete(self):
        if self.rows:
            self.lake.table.delete(f"id = {self.rows.pop(self.draw.randrange(len(self.rows)))}")

    def optimize(self):
        lakecurve.optimize(self.lake.table, "id", full=self.draw.random() < 0.5)

    def checkpoint_or_tag(self):
        table, version = self.lake.table, self.lake.version()
        if self.is_delta:
            table.create_checkpoint()
        else:
            table.manage_snapshots().create_tag(version, f"tag-{version}").commit()
            self.versions[version].is_tagged = True


class ModernHistory(History):
    """With every newer feature. A row keeps the id and version that it is first seen with."""

    takes_orphans = True
    key = "id"

    def read(self, version):
        return self.lake.rows(version)

    def check(self, step):
        assert self.read(None) == self.rows
        if step == self.vacuum:
            self.check_versions()

    def add(self, append):
        rows = make_rows(self.new_ids(), self.key)
        append(rows)
        found = self.read(None)[len(self.rows) :]
        assert sorted(
            ({n: row[n] for n in rows.column_names} for row in found), key=repr
        ) == sorted(rows.to_pylist(), key=repr)
        self.rows += found
        assert len({row["row_id"] for row in self.rows}) == len(self.rows)

    def their_append(self):
        self.add(self.lake.append)

    def our_append(self):
        self.add(lambda rows: lakecurve.append(self.lake.table, rows, compact_after=None))

    def delete(self):
        if self.rows:
            row = self.rows.pop(self.draw.randrange(len(self.rows)))
            if self.is_delta or self.draw.random() < 0.5:
                self.lake.delete_by_position(row["row_id"])
            else:
                self.lake.delete_equal({self.key: [row[self.key], self.next_id]})

    def change_schema(self):
        if self.draw.random() < 0.5:
            old, self.key = self.key, self.key + "x"
            self.lake.rename(old, self.key)
            self.rows = [{self.key if k == old else k: v for k, v in r.items()} for r in self.rows]
        else:
            self.lake.drop_and_add("secret")
            self.rows = [row | {"secret": None} for row in self.rows]

    def optimize(self):
        mode = {name: self.draw.random() < 0.4 for name in ("full", "purge")}
        lakecurve.optimize(
            self.lake.table, self.key, max_group_size="5KB", commit_interval=0, **mode
        )


@pytest.mark.parametrize("seed", range(3))
def test_every_version_inside_the_retention_reads_whole(lake, seed):
    history = PlainHistory(lake, seed)
    lake.fill(history.new_rows(), partition_by=["p"], properties=PROPERTIES)
    appends = [history.their_append, history.our_append]
    history.run([*appends, history.delete, history.optimize, history.checkpoint_or_tag])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [ModernDelta, ModernIceberg])
def test_so_does_a_table_with_every_newer_feature(tmp_path, kind, seed):
    history = ModernHistory(kind(tmp_path, PROPERTIES), seed)
    history.their_append()
    appends = [history.their_append, history.our_append]
    history.run([*appends, *[history.delete] * 2, history.optimize, history.change_schema])
