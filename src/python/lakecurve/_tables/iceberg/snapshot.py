"""An Iceberg table, to be read."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyiceberg.table
from pyiceberg.manifest import DataFile
from pyiceberg.schema import index_by_id
from pyiceberg.typedef import Record
from pyiceberg.types import NestedField

from lakecurve import _native
from lakecurve._tables.iceberg import partitions, schemas
from lakecurve._tables.iceberg.deletes import PositionDeletes
from lakecurve._tables.iceberg.manifests import Contents, ManifestReader, partition_id
from lakecurve._tables.iceberg.metrics import Metrics
from lakecurve._tables.iceberg.storage import IcebergStore, open_store
from lakecurve._tables.model.columns import Leaf
from lakecurve._tables.model.errors import UnsupportedTableError
from lakecurve._tables.model.files import ColumnStatistics, Listing, Partition, Positions
from lakecurve._tables.model.snapshot import BoundsRule, ParquetSettings, Snapshot


def make_partition(spec_id: int, values: Record) -> Partition:
    return Partition(partition_id(spec_id, values), (spec_id, values))


class IcebergSnapshot(Snapshot):
    format = "iceberg"
    target_size_property = "write.target-file-size-bytes"

    store: IcebergStore

    def __init__(self, table: pyiceberg.table.Table) -> None:
        if not isinstance(table, pyiceberg.table.StaticTable):
            table.refresh()
        self.metadata = table.metadata
        if "encryption.key-id" in self.metadata.properties:
            raise UnsupportedTableError("Iceberg table encryption is not supported")
        self.name = ".".join(table.name())
        self.store = open_store(table.io)
        self.version = self.metadata.current_snapshot_id
        self.properties = self.metadata.properties
        self.schema = self.row_schema = schemas.arrow_schema(self.metadata.schema())
        self.stored_names = schemas.mapped_names(self.metadata)
        self.partition_columns = partitions.identity_columns(self.metadata, [self.metadata.spec()])
        self.specs = self.metadata.specs()
        self.reader = ManifestReader(self.store)

    # Files and partitions.

    @cached_property
    def contents(self) -> Contents:
        return self.reader.read(self.metadata.current_snapshot())

    @cached_property
    def data_files(self) -> list[DataFile]:
        """In the listing's order."""
        # Manifests are listed newest first, which is all there is to go by in format version 1.
        entries = list(self.contents.data.values())[::-1]
        entries.sort(key=lambda entry: entry.sequence_number or 0)
        return [entry.data_file for entry in entries]

    def _list_files(self) -> Listing:
        files, deletes = self.data_files, self.contents.deletes
        seen: dict[Partition, int] = {}
        numbers = [
            seen.setdefault(make_partition(f.spec_id, f.partition), len(seen)) for f in files
        ]
        row_counts = np.array([file.record_count for file in files], np.int64)
        deleted = [sum(each.count for each in deletes.get(file.file_path, ())) for file in files]
        return Listing(
            pa.array([file.file_path for file in files], pa.large_string()),
            np.array([file.file_size_in_bytes for file in files], np.int64),
            row_counts,
            # Two delete files may name the same row.
            np.minimum(np.array(deleted, np.int64), np.maximum(row_counts, 0)),
            np.array(numbers, np.int64),
            lambda: list(seen),
        )

    def caveats(self) -> list[str]:
        return [
            f"deleted rows count as live, since Iceberg {kind} are not applied: {location}"
            for kind, location in self.contents.unapplied.items()
        ]

    def _deletes(self, files: Positions) -> list[list[PositionDeletes]]:
        return [list(self.contents.deletes.get(self.data_files[i].file_path, ())) for i in files]

    def _constants(self, partition: Partition) -> dict[int, pa.Array]:
        spec_id, values = partition.native
        found = self._defaults | partitions.identity_values(self.specs[spec_id], values)
        return {
            number: pa.array([schemas.plain(value)], schemas.arrow_type(column.field_type))
            for number, value in found.items()
            if value is not None and (column := self._columns.get(number))
            if column.field_type.is_primitive
        }

    @cached_property
    def _columns(self) -> dict[int, NestedField]:
        return index_by_id(self.metadata.schema())

    @cached_property
    def _defaults(self) -> dict[int, object]:
        """The values of columns in files older than they are."""
        columns = self._columns.values()
        return {c.field_id: c.initial_default for c in columns if c.initial_default is not None}

    def partition_values(self) -> pa.RecordBatch | None:
        return partitions.constant_columns(self.metadata, self._partitions)

    def match_partitions(self, where: str, sql: _native.Sql) -> list[bool]:
        return partitions.match(self.metadata, where, sql, self._partitions)

    @property
    def _partitions(self) -> list[tuple[int, Record]]:
        return [partition.native for partition in self.listing.partitions]

    # Statistics and settings.

    @cached_property
    def metrics(self) -> Metrics:
        count = self.integer_property("write.metadata.metrics.max-inferred-column-defaults")
        inferred = 100 if count is None else count
        return Metrics(self.metadata.schema(), self.leaves, self.properties, inferred)

    def bounds(self, files: Positions, columns: Sequence[Leaf]) -> list[tuple[pa.Array, pa.Array]]:
        chosen = [self.data_files[i] for i in files]
        return [self.metrics.bounds(chosen, leaf) for leaf in columns]

    def statistics(self, leaf: Leaf) -> ColumnStatistics:
        return self.metrics.statistics(self.data_files, leaf)

    def bounds_rule(self, leaf: Leaf) -> BoundsRule:
        return self.metrics.rule(leaf)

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
