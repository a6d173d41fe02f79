"""An Iceberg table, to be changed."""

import posixpath
import uuid
from collections.abc import Iterator

import pyarrow as pa
import pyiceberg.table
from pyiceberg.exceptions import NoSuchTableError

from lakecurve._tables.iceberg import commits, expiry, partitions, schemas
from lakecurve._tables.iceberg.manifests import Contents
from lakecurve._tables.iceberg.snapshot import IcebergSnapshot, make_partition
from lakecurve._tables.model.columns import field_id
from lakecurve._tables.model.committer import Change, Committer, short_directory
from lakecurve._tables.model.errors import ConflictError, UnsupportedTableError
from lakecurve._tables.model.files import Partition


class IcebergCommitter(Committer):
    snapshot: IcebergSnapshot

    def __init__(self, table: pyiceberg.table.Table) -> None:
        self._table = table
        self.snapshot = IcebergSnapshot(table)
        self._metadata = self.snapshot.metadata
        if self._metadata.format_version > 2:
            raise UnsupportedTableError(
                f"Iceberg v{self._metadata.format_version} is not supported for writing: the "
                "table's format-version must be 1 or 2"
            )
        self.version = self.snapshot.version

    def split(self, rows: pa.Table) -> Iterator[tuple[Partition, pa.Table]]:
        paths = {field_id(leaf.field): leaf.path for leaf in self.snapshot.leaves.values()}
        for values, part in partitions.split(self._metadata, rows, paths):
            yield make_partition(self._metadata.default_spec_id, values), part

    def directory(self, partition: Partition) -> str:
        spec_id, values = partition.native
        spec = self.snapshot.specs[spec_id]
        path = spec.partition_to_path(values, schemas.schema_for(self._metadata, spec))
        # The provider places files, not directories. Some spread them by a hash of the name.
        name = posixpath.join(short_directory(path), str(uuid.uuid4()))
        return posixpath.dirname(self._table.location_provider().new_data_location(name))

    def _check_has_catalog(self) -> None:
        if isinstance(self._table, pyiceberg.table.StaticTable):
            raise UnsupportedTableError("a StaticTable is read-only: load the table from a catalog")

    def check_files(self) -> None:
        self.snapshot.contents.check_applied()

    def check_writable(self, change: Change) -> None:
        self._check_has_catalog()
        spec_ids = {self.snapshot.data_files[i].spec_id for i in change.removed}
        for spec_id in spec_ids or {self._metadata.default_spec_id}:
            partitions.check_transforms(self.snapshot.specs[spec_id])

    def _try_commit(self, change: Change) -> bool:
        removed = {self.snapshot.data_files[i].file_path for i in change.removed}
        parent = self._check_conflicts(removed)
        writer = commits.SnapshotWriter(self._table)
        try:
            child = None
            if removed or change.added:
                describe = self.snapshot.metrics.describe
                added = [describe(file, *part.native) for part, file in change.added]
                child = writer.write(parent, removed, added)
            change.may_be_live = True
            change.may_be_live = commits.publish(self._table, child, change.properties)
        finally:
            if not change.may_be_live:
                self.snapshot.store.discard(writer.locations)
        if change.may_be_live and child:
            self.version = child.snapshot_id
        return change.may_be_live

    def _check_conflicts(self, removed: set[str]) -> Contents:
        """Gives the table's latest contents, if those files can still be replaced in them."""
        try:
            latest = self._table.refresh().metadata
        except (NoSuchTableError, ValueError) as error:  # The second is for another table's UUID.
            raise ConflictError(f"the table was dropped or replaced meanwhile: {error}") from None
        if latest.format_version != self._metadata.format_version:
            raise ConflictError("another writer changed the table's format version")
        if latest.current_schema_id != self._metadata.current_schema_id:
            raise ConflictError("another writer changed the table's schema")
        try:
            contents = self.snapshot.reader.read(latest.current_snapshot())
            contents.check_applied()
        except UnsupportedTableError as error:
            raise ConflictError(f"another writer changed the table: {error}") from None
        for location in removed:
            if location not in contents.data:
                raise ConflictError(f"another writer removed {location}, which was being rewritten")
            if contents.deletes.get(location) != self.snapshot.contents.deletes.get(location):
                raise ConflictError(
                    f"another writer changed the deletes of {location}, which was being rewritten"
                )
        return contents

    def retention_hours(self) -> float:
        milliseconds = self.snapshot.integer_property("history.expire.max-snapshot-age-ms")
        return (milliseconds or 0) / 3_600_000

    def vacuum(self, retention_hours: int, *, dry_run: bool) -> tuple[list[str], int]:
        self._check_has_catalog()
        least = self.snapshot.integer_property("history.expire.min-snapshots-to-keep") or 1
        store = self.snapshot.store
        return expiry.expire(self._table, store, retention_hours, least, dry_run=dry_run)
