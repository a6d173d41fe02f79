"""The Iceberg adapter."""

import posixpath
import uuid
from collections.abc import Iterator, Sequence
from functools import cached_property

import pyarrow as pa
import pyiceberg.table
from pyiceberg.exceptions import NoSuchTableError
from pyiceberg.manifest import ManifestEntry
from pyiceberg.schema import index_by_id
from pyiceberg.typedef import Record

from lakecurve import _native
from lakecurve._tables.columns import IdMatcher, Leaf, field_id
from lakecurve._tables.errors import ConflictError, UnsupportedTableError
from lakecurve._tables.iceberg import committing, expiry, schemas
from lakecurve._tables.iceberg.metrics import Metrics
from lakecurve._tables.iceberg.snapshots import Contents, SnapshotReader, partition_id
from lakecurve._tables.iceberg.storage import IcebergStore
from lakecurve._tables.reading import Input
from lakecurve._tables.table import BoundsRule, Change, DataFile, Partition, Table, short_directory
from lakecurve._tables.writing import ParquetSettings


class IcebergTable(Table):
    format = "iceberg"
    target_size_property = "write.target-file-size-bytes"

    store: IcebergStore

    def __init__(self, table: pyiceberg.table.Table) -> None:
        self._is_static = isinstance(table, pyiceberg.table.StaticTable)
        self._table = table if self._is_static else table.refresh()
        self._metadata = table.metadata
        if self._metadata.format_version > 2:
            raise UnsupportedTableError(
                f"Iceberg v{self._metadata.format_version} is not supported: the table's "
                "format-version must be 1 or 2"
            )
        if "encryption.key-id" in self._metadata.properties:
            raise UnsupportedTableError("Iceberg table encryption is not supported")
        self.store = IcebergStore(table.io)
        self.version = self._metadata.current_snapshot_id
        self.properties = self._metadata.properties
        self.schema = self.row_schema = schemas.arrow_schema(self._metadata.schema())
        self.partition_columns = schemas.identity_columns(self._metadata)
        self._specs = self._metadata.specs()
        self._reader = SnapshotReader(self.store)

    # Files and partitions.

    @cached_property
    def _contents(self) -> Contents:
        return self._reader.read(self._metadata.current_snapshot())

    def _list_files(self) -> list[DataFile]:
        names = schemas.mapped_names(self._metadata)
        # Manifests are listed newest first, which is all there is to go by in format version 1.
        entries = list(self._contents.data.values())[::-1]
        entries.sort(key=lambda entry: entry.sequence_number or 0)
        return [self._data_file(entry, names) for entry in entries]

    def _data_file(self, entry: ManifestEntry, names: dict[int | None, list[str]]) -> DataFile:
        file = entry.data_file
        constants = self._defaults | schemas.identity_values(
            self._specs[file.spec_id], file.partition
        )
        deletes = list(self._contents.deletes.get(file.file_path, ()))
        return DataFile(
            Input(file.file_path, IdMatcher(names, constants), deletes, file.record_count),
            _partition(file.spec_id, file.partition),
            file.file_size_in_bytes,
            # Two delete files may name the same row.
            min(sum(each.count for each in deletes), file.record_count),
            file,
        )

    @cached_property
    def _defaults(self) -> dict[int | None, object]:
        """The values of columns in files older than they are, where those are not null."""
        columns = index_by_id(self._metadata.schema()).values()
        return {
            column.field_id: schemas.plain(column.initial_default)
            for column in columns
            if column.initial_default is not None
        }

    def match_partitions(
        self, where: str, sql: _native.Sql, among: Sequence[Partition]
    ) -> list[bool]:
        return schemas.match_partitions(self._metadata, where, sql, [p.native for p in among])

    def split(self, rows: pa.Table) -> Iterator[tuple[Partition, pa.Table]]:
        paths = {field_id(leaf.field): leaf.path for leaf in self.leaves.values()}
        for values, part in schemas.split(self._metadata, rows, paths):
            yield _partition(self._metadata.default_spec_id, values), part

    def directory(self, partition: Partition) -> str:
        spec_id, values = partition.native
        spec = self._specs[spec_id]
        path = spec.partition_to_path(values, schemas.schema_for(self._metadata, spec))
        # The provider places files, not directories. Some spread them by a hash of the name.
        name = posixpath.join(short_directory(path), str(uuid.uuid4()))
        return posixpath.dirname(self._table.location_provider().new_data_location(name))

    # Statistics and settings.

    @cached_property
    def _metrics(self) -> Metrics:
        count = self.integer_property("write.metadata.metrics.max-inferred-column-defaults")
        inferred = 100 if count is None else count
        return Metrics(self._metadata.schema(), self.leaves, self.properties, inferred)

    def bounds(self, files: Sequence[DataFile], leaf: Leaf) -> tuple[pa.Array, pa.Array]:
        return (
            self._metrics.decode([file.native.lower_bounds for file in files], leaf),
            self._metrics.decode([file.native.upper_bounds for file in files], leaf),
        )

    def bounds_rule(self, leaf: Leaf) -> BoundsRule:
        return self._metrics.rule(leaf)

    def parquet_settings(self) -> ParquetSettings:
        prefix = "write.parquet.bloom-filter-enabled.column."
        bloom = {
            name: self.properties.get(prefix + ".".join(leaf.path), "").lower()
            for name, leaf in self.leaves.items()
            if not pa.types.is_boolean(leaf.field.type)
        }
        return ParquetSettings(
            codec=self.properties.get("write.parquet.compression-codec"),
            codec_level=self.integer_property("write.parquet.compression-level"),
            row_group_rows=self.integer_property("write.parquet.row-group-limit"),
            row_group_bytes=self.integer_property("write.parquet.row-group-size-bytes"),
            bloom=[name for name, setting in bloom.items() if setting == "true"],
            no_bloom=[name for name, setting in bloom.items() if setting == "false"],
        )

    # Commits.

    def _check_has_catalog(self) -> None:
        if self._is_static:
            raise UnsupportedTableError("a StaticTable is read-only: load the table from a catalog")

    def check_writable(self, change: Change) -> None:
        self._check_has_catalog()
        spec_ids = {file.native.spec_id for file in change.removed}
        for spec_id in spec_ids or {self._metadata.default_spec_id}:
            schemas.check_transforms(self._specs[spec_id])

    def _try_commit(self, change: Change) -> bool:
        parent = self._check_conflicts(change)
        writer = committing.SnapshotWriter(self._table)
        try:
            snapshot = None
            if change.removed or change.added:
                removed = {file.input.location for file in change.removed}
                added = [self._metrics.describe(file, *part.native) for part, file in change.added]
                snapshot = writer.write(parent, removed, added)
            change.may_be_live = True
            change.may_be_live = committing.publish(self._table, snapshot, change.properties)
        finally:
            if not change.may_be_live:
                self.store.discard(writer.locations)
        if change.may_be_live and snapshot:
            self.version = snapshot.snapshot_id
        return change.may_be_live

    def _check_conflicts(self, change: Change) -> Contents:
        """Gives the table's latest contents, if `change` still applies to them."""
        try:
            latest = self._table.refresh().metadata
        except (NoSuchTableError, ValueError) as error:  # The second is for another table's UUID.
            raise ConflictError(f"the table was dropped or replaced meanwhile: {error}") from None
        if latest.format_version != self._metadata.format_version:
            raise ConflictError("another writer changed the table's format version")
        if latest.current_schema_id != self._metadata.current_schema_id:
            raise ConflictError("another writer changed the table's schema")
        try:
            contents = self._reader.read(latest.current_snapshot())
        except UnsupportedTableError as error:
            raise ConflictError(f"another writer changed the table: {error}") from None
        for file in change.removed:
            location = file.input.location
            if location not in contents.data:
                raise ConflictError(f"another writer removed {location}, which was being rewritten")
            if contents.deletes.get(location) != self._contents.deletes.get(location):
                raise ConflictError(
                    f"another writer changed the deletes of {location}, which was being rewritten"
                )
        return contents

    # Vacuum.

    def retention_hours(self) -> float:
        return (self.integer_property("history.expire.max-snapshot-age-ms") or 0) / 3_600_000

    def vacuum(self, retention_hours: int, *, dry_run: bool) -> tuple[list[str], int]:
        self._check_has_catalog()
        least = self.integer_property("history.expire.min-snapshots-to-keep") or 1
        return expiry.expire(self._table, self.store, retention_hours, least, dry_run=dry_run)


def _partition(spec_id: int, values: Record) -> Partition:
    return Partition(partition_id(spec_id, values), (spec_id, values))
