"""A Delta table, to be changed."""

from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar
from urllib.parse import quote

import pyarrow as pa

from lakecurve._tables.delta import (
    checkpoints,
    commits,
    partitions,
    protocol,
    schemas,
    vacuuming,
)
from lakecurve._tables.delta.actions import TEXT
from lakecurve._tables.delta.retention import retention_seconds
from lakecurve._tables.delta.rivals import Rivals
from lakecurve._tables.delta.snapshot import DeltaSnapshot
from lakecurve._tables.model.committer import Change, Committer, group_rows, short_directory
from lakecurve._tables.model.files import Partition
from lakecurve._warnings import warn


class DeltaCommitter(Committer):
    # Unless a file has it, Spark reads old dates as its settings say, or refuses to. This is the
    # first version whose files follow Parquet's own calendar throughout.
    new_footer_keys: ClassVar[Mapping[str, str]] = {"org.apache.spark.version": "3.1.0"}

    snapshot: DeltaSnapshot
    version: int

    def __init__(self, snapshot: DeltaSnapshot, update_handle: Callable[[], None] | None) -> None:
        snapshot.store.check_settings()
        protocol.check_writable(snapshot.state)
        self.snapshot = snapshot
        self.version = snapshot.version
        self._store = snapshot.store
        self._update_handle = update_handle
        self._rivals = Rivals(snapshot.store, snapshot.state)

    def stored_names(self) -> dict[int, str]:
        return self.snapshot.physical_names

    def split(self, rows: pa.Table) -> Iterator[tuple[Partition, pa.Table]]:
        table = self.snapshot
        columns = [table.row_schema.field(name) for name in table.partition_columns]
        present = {each: each for each in table.listing.partitions}  # As they are spelt.
        keys = [rows[name] for name in table.partition_columns]
        for scalars, part in group_rows(keys, rows.select(table.schema.names)):
            texts = [pa.array([partitions.spell(each)], TEXT) for each in scalars]
            (partition,) = partitions.describe(columns, texts, 1)
            yield present.get(partition, partition), part

    def directory(self, partition: Partition) -> str:
        return short_directory(
            "/".join(
                f"{quote(name, safe='')}={quote(text or '__HIVE_DEFAULT_PARTITION__', safe='')}"
                for name, text in self.snapshot.logged_values(partition).items()
            )
        )

    def check_files(self) -> None:
        """The protocol has said all."""

    def check_writable(self, change: Change) -> None:
        table = self.snapshot
        protocol.check_no_mirrors(table.properties)
        if change.adds_rows:
            protocol.check_appendable(schemas.all_columns(table.state.metadata), table.properties)
        table.adds(change.removed)  # Which checks them.
        self._store.check_creates_once()

    def _try_commit(self, change: Change) -> bool:
        rivals = self._rivals
        rivals.catch_up(self.snapshot.state.locations.take(change.removed).to_pylist())
        actions = commits.make_actions(self.snapshot, change, rivals)
        if not commits.publish(self._store, rivals.version + 1, actions, change):
            return False
        rivals.add_ours(actions)
        self.version = rivals.version
        self._follow_up()
        return True

    def _follow_up(self) -> None:
        """Does what a writer owes after a commit. The commit stands whatever happens here."""
        step = "writing a checkpoint"
        try:
            interval = self.snapshot.integer_property("delta.checkpointInterval") or 100
            if self.version % interval == 0:
                checkpoints.write_checkpoint(self._store, self.version)
            step = "updating the DeltaTable"
            if self._update_handle is not None:
                self._update_handle()
        except Exception as error:
            warn(f"version {self.version} is committed, but {step} failed: {error}")

    def retention_hours(self) -> float:
        return float(retention_seconds(self.snapshot.properties) / 3600)

    def vacuum(
        self, retention_hours: int, *, orphans: bool, dry_run: bool
    ) -> tuple[list[str], int]:
        """Delta's always takes orphans too."""
        protocol.check_no_mirrors(self.snapshot.properties)
        is_usual = retention_hours <= self.default_retention_hours()
        return vacuuming.vacuum(self._store, retention_hours, is_usual=is_usual, dry_run=dry_run), 0
