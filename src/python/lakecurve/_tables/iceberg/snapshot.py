"""An Iceberg table, to be read."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
from pyiceberg.schema import index_by_id
from pyiceberg.typedef import Record
from pyiceberg.types import NestedField

from lakecurve import _native
from lakecurve._tables.iceberg import equality, partitions, schemas
from lakecurve._tables.iceberg.avro import Entry
from lakecurve._tables.iceberg.catalogs import CatalogTable
from lakecurve._tables.iceberg.manifests import Contents, ManifestReader, partition_id
from lakecurve._tables.iceberg.metrics import Metrics
from lakecurve._tables.iceberg.storage import IcebergStore, open_store
from lakecurve._tables.model.columns import Leaf, field_id, special_type
from lakecurve._tables.model.errors import UnsupportedTableError
from lakecurve._tables.model.files import (
    ColumnStatistics,
    DataFile,
    EqualityDeletes,
    Listing,
    Partition,
    Positions,
)
from lakecurve._tables.model.snapshot import BoundsRule, ParquetSettings, Snapshot


def make_partition(spec_id: int, values: Record) -> Partition:
    return Partition(partition_id(spec_id, values), (spec_id, values))


class IcebergSnapshot(Snapshot):
    format = "iceberg"
    target_size_property = "write.target-file-size-bytes"

    store: IcebergStore

    def __init__(self, table: CatalogTable) -> None:
        #: It moves on with each refresh. The rest stays as it is here.
        self.table = table
        self.metadata = table.metadata
        self.history = table.schemas
        if "encryption.key-id" in self.metadata.properties:
            raise UnsupportedTableError("Iceberg table encryption is not supported")
        self.name = table.name
        self.store = open_store(table.io)
        self.version = self.metadata.current_snapshot_id
        self.properties = self.metadata.properties
        self.row_schema = schemas.arrow_schema(self.history[self.metadata.current_schema_id])
        self.lineage = schemas.LINEAGE if self.metadata.format_version > 2 else ()
        self.stored_names = schemas.mapped_names(self.metadata)
        self.partition_columns = partitions.identity_columns(self.metadata, [self.metadata.spec()])
        self.specs = self.metadata.specs()
        self.reader = ManifestReader(self.store)
        partitions.check_readable(self.metadata)

    def identity(self, leaf: Leaf) -> int:
        return field_id(leaf.field) or 0

    def may_hold_dropped_columns(self) -> bool:
        return self.metadata.last_column_id != len(index_by_id(self.metadata.schema()))

    # Files and partitions.

    @cached_property
    def contents(self) -> Contents:
        return self.reader.read(self.metadata)

    @cached_property
    def entries(self) -> list[Entry]:
        """In the listing's order."""
        # Manifests are listed newest first, which is all there is to go by in format version 1.
        oldest_first = reversed(self.contents.data.values())
        return sorted(oldest_first, key=lambda entry: entry.age)

    def _list_files(self) -> Listing:
        files, deletes = [entry.file for entry in self.entries], self.contents.deletes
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
            matched_row_counts=equality.estimate_matches(self.contents, self.entries),
            providers=pa.nulls(len(files), pa.large_string()),
        )

    def caveats(self) -> list[str]:
        return [
            f"deleted rows count as live, since Iceberg {kind} are not applied: {location}"
            for kind, location in self.contents.unapplied.items()
        ]

    def _complete(
        self, files: Positions, described: Sequence[DataFile], *, with_lineage: bool
    ) -> None:
        row_id, last_updated = (column.name for column in schemas.LINEAGE)
        constants = {n: self._constants(n) for n in {file.partition_number for file in described}}
        for position, file in zip(files, described, strict=True):
            entry = self.entries[position]
            file.deletes = list(self.contents.deletes.get(file.location, ()))
            file.constants = constants[file.partition_number]
            file.sequence_number = entry.age
            if with_lineage:
                first = entry.file.first_row_id  # Rows have none until a commit after an upgrade.
                ids = {} if first is None else {row_id: (first, 1)}
                file.inherited = {last_updated: (entry.age, 0), **ids}

    def _equality_deletes(self, files: Positions) -> list[EqualityDeletes]:
        return equality.describe(self.contents, [self.entries[i] for i in files], self.history)

    def _constants(self, partition_number: int) -> dict[int, pa.Array]:
        """By field id, the values of columns that a partition's files may lack."""
        spec_id, values = self.listing.partitions[partition_number].native
        return self._defaults | {
            number: pa.array([schemas.plain(value)], schemas.arrow_type(column.field_type))
            for number, value in partitions.identity_values(self.specs[spec_id], values).items()
            if (column := self._columns.get(number))
        }

    @cached_property
    def _columns(self) -> dict[int, NestedField]:
        """Dropped ones too, which equality deletes may still compare."""
        by_age = sorted(self.metadata.schemas, key=lambda schema: schema.schema_id)
        known = (index_by_id(schema) for schema in [*by_age, self.metadata.schema()])
        return {number: column for each in known for number, column in each.items()}

    @cached_property
    def _defaults(self) -> dict[int, pa.Array]:
        """The values of columns in files older than they are."""
        ids = sorted(self.history) if self.contents.equality_deletes else []
        known = (
            schemas.defaults(self.history[i], "initial")
            for i in [*ids, self.metadata.current_schema_id]
        )
        return {number: value for each in known for number, value in each.items()}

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
        chosen = [self.entries[i].file for i in files]
        return [self.metrics.bounds(chosen, leaf) for leaf in columns]

    def statistics(self, leaf: Leaf) -> ColumnStatistics:
        return self.metrics.statistics([entry.file for entry in self.entries], leaf)

    def bounds_rule(self, leaf: Leaf) -> BoundsRule:
        return self.metrics.rule(leaf)

    def parquet_settings(self) -> ParquetSettings:
        prefix = "write.parquet.bloom-filter-enabled.column."
        bloom = {
            name: self.properties.get(prefix + ".".join(leaf.path), "").lower()
            for name, leaf in self.leaves.items()
            if not pa.types.is_boolean(leaf.field.type) and not special_type(leaf.field)
        }
        return ParquetSettings(
            codec=self.properties.get("write.parquet.compression-codec"),
            codec_level=self.integer_property("write.parquet.compression-level"),
            row_group_rows=self.integer_property("write.parquet.row-group-limit"),
            row_group_bytes=self.integer_property("write.parquet.row-group-size-bytes"),
            bloom=[name for name, setting in bloom.items() if setting == "true"],
            no_bloom=[name for name, setting in bloom.items() if setting == "false"],
        )
