"""Random histories of a table, beside a model of what each version holds."""

import random
from dataclasses import dataclass

import pyarrow as pa
import pytest
from lakes import DeltaLake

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
    ids: list[int]
    replaced_on: float = float("inf")
    is_tagged: bool = False


class History:
    def __init__(self, lake, seed):
        self.lake = lake
        self.is_delta = isinstance(lake, DeltaLake)
        self.draw = random.Random(seed)
        self.today = 0
        self.ids = []
        self.next_id = 0
        self.versions = {}
        self.files_deleted = 0
        lake.fill(self.new_rows(), partition_by=["p"], properties=PROPERTIES)
        for name in FOREIGN:
            (lake.root / name).parent.mkdir(parents=True, exist_ok=True)
            (lake.root / name).touch()
        self.record()

    def new_rows(self):
        ids = range(self.next_id, self.next_id + self.draw.randint(1, 9))
        self.next_id = ids.stop
        self.ids += ids
        return pa.table({"id": ids, "p": [each % 2 for each in ids]})

    def their_append(self):
        self.lake.append(self.new_rows())

    def our_append(self):
        lakecurve.append(self.lake.table, self.new_rows(), compact_after=None)

    def delete(self):
        if self.ids:
            self.lake.table.delete(f"id = {self.ids.pop(self.draw.randrange(len(self.ids)))}")

    def optimize(self):
        lakecurve.optimize(self.lake.table, "id", full=self.draw.random() < 0.5)

    def checkpoint_or_tag(self):
        table, version = self.lake.table, self.lake.version()
        if self.is_delta:
            table.create_checkpoint()
        else:
            table.manage_snapshots().create_tag(version, f"tag-{version}").commit()
            self.versions[version].is_tagged = True

    def wait(self):
        days = self.draw.choice([1.5, 4.5, 9, 13.5])  # No sum of these is the retention.
        self.lake.pass_days(days)
        self.today += days

    def vacuum(self):
        self.files_deleted += lakecurve.vacuum(self.lake.table).files_deleted

    def record(self):
        if self.lake.version() not in self.versions:
            for version in self.versions.values():
                version.replaced_on = min(version.replaced_on, self.today)
            self.versions[self.lake.version()] = Version(list(self.ids))

    def check(self):
        for number, version in self.versions.items():
            if version.is_tagged or self.today - version.replaced_on < RETENTION_DAYS:
                assert sorted(self.lake.read(version=number)["id"].to_pylist()) == version.ids
        assert [name for name in FOREIGN if not (self.lake.root / name).exists()] == []


@pytest.mark.parametrize("seed", range(3))
def test_every_version_inside_the_retention_reads_whole(lake, seed):
    history = History(lake, seed)
    writes = [history.their_append, history.our_append, history.delete, history.optimize]
    steps = [*writes, history.checkpoint_or_tag, *[history.wait, history.vacuum] * 2] * 5
    history.draw.shuffle(steps)
    for step in steps:
        step()
        history.record()
        history.check()
    assert history.files_deleted > 0
