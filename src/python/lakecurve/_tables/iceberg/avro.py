"""Manifests and manifest lists of format versions 1 to 3, as Avro files.

pyiceberg's own readers drop what version 3 adds, and its writers refuse it. In memory, all records
have that version's fields.
"""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from pyiceberg import manifest as spec
from pyiceberg.avro.file import AvroFile, AvroOutputFile
from pyiceberg.conversions import to_bytes
from pyiceberg.io import FileIO
from pyiceberg.manifest import ManifestContent, ManifestEntryStatus
from pyiceberg.partitioning import PartitionSpec
from pyiceberg.schema import Schema
from pyiceberg.table.snapshots import Snapshot
from pyiceberg.typedef import Record, TableVersion
from pyiceberg.types import DoubleType, FloatType, IntegerType, ListType, NestedField, StructType

from lakecurve._tables.iceberg.catalogs import CatalogTable
from lakecurve._tables.iceberg.schemas import manifest_schema

_CODEC = {"avro.codec": "deflate"}
_BLOCK_ENTRIES = 256
_LOWER_BOUND = 2  # In the summary of a partition field. The upper follows.
# pyiceberg makes these ids longs, which Java cannot read.
_AS_SPECIFIED = {135: NestedField(135, "equality_ids", ListType(136, IntegerType()), False)}


class _Member:
    """A field of version 3, for which pyiceberg's records have no property."""

    def __init__(self, fields: Iterable[Any], name: str) -> None:
        self._position = [field.name for field in fields].index(name)

    def __get__(self, record: Any, owner: object = None) -> Any:
        return record[self._position]

    def __set__(self, record: Any, value: object) -> None:
        record[self._position] = value


class File(spec.DataFile):
    """A data file, a delete file, or one deletion vector in a Puffin file."""

    first_row_id = _Member(spec.DATA_FILE_TYPE[3].fields, "first_row_id")
    referenced_data_file = _Member(spec.DATA_FILE_TYPE[3].fields, "referenced_data_file")
    content_offset = _Member(spec.DATA_FILE_TYPE[3].fields, "content_offset")
    content_size_in_bytes = _Member(spec.DATA_FILE_TYPE[3].fields, "content_size_in_bytes")

    @property
    def key(self) -> tuple[str, int | None]:
        return self.file_path, self.content_offset

    def without_metrics(self) -> "File":
        """Bounds are users' values, which must not outlast their file."""
        fields = enumerate(spec.DATA_FILE_TYPE[3].fields)
        copy = File(
            *(None if f.name.endswith(("_bounds", "_counts")) else self[i] for i, f in fields)
        )
        copy.spec_id = self.spec_id
        return copy


class Entry(spec.ManifestEntry):
    """Made from its status, snapshot id, data and file sequence numbers, and file."""

    @property
    def file(self) -> File:
        assert isinstance(self.data_file, File)
        return self.data_file

    @property
    def age(self) -> int:
        """Its data sequence number."""
        return self.sequence_number or 0


class Manifest(spec.ManifestFile):
    first_row_id = _Member(spec.MANIFEST_LIST_FILE_SCHEMAS[3].fields, "first_row_id")

    @property
    def key(self) -> tuple[str, int | None]:
        """Equal for those whose entries read the same."""
        return self.manifest_path, self.first_row_id


def read_list(io: FileIO, snapshot: Snapshot) -> list[Manifest]:
    with AvroFile[Manifest](
        io.new_input(snapshot.manifest_list),
        spec.MANIFEST_LIST_FILE_SCHEMAS[3],
        read_types={-1: Manifest, 508: spec.PartitionFieldSummary},
        read_enums={517: ManifestContent},
    ) as records:
        return list(records)


def read_entries(io: FileIO, manifest: Manifest, *, live_only: bool = True) -> list[Entry]:
    """With all that they inherit filled in. Raises ValueError if some are missing."""
    with AvroFile[Entry](
        io.new_input(manifest.manifest_path),
        spec.MANIFEST_ENTRY_SCHEMAS[3],
        read_types={-1: Entry, 2: File},
        read_enums={0: ManifestEntryStatus, 101: spec.FileFormat, 134: spec.DataFileContent},
    ) as records:
        entries = list(records)
    live = [entry for entry in entries if entry.status != ManifestEntryStatus.DELETED]
    if len(live) < (manifest.added_files_count or 0) + (manifest.existing_files_count or 0):
        raise ValueError(f"the manifest {manifest.manifest_path} is damaged: it is cut short")
    for entry in entries:
        entry.file.spec_id = manifest.partition_spec_id
        if entry.snapshot_id is None:
            entry.snapshot_id = manifest.added_snapshot_id  # type: ignore[assignment]
        if entry.status == ManifestEntryStatus.ADDED or manifest.sequence_number == 0:
            if entry.sequence_number is None:
                entry.sequence_number = manifest.sequence_number
            if entry.file_sequence_number is None:
                entry.file_sequence_number = manifest.sequence_number
    if (next_row_id := manifest.first_row_id) is not None:
        for file in (entry.file for entry in live if entry.file.first_row_id is None):
            file.first_row_id = next_row_id
            next_row_id += file.record_count
    return live if live_only else entries


class ManifestWriter:
    """Writes the manifests of one snapshot."""

    def __init__(
        self, table: CatalogTable, snapshot_id: int, target_bytes: int, place: Callable[[], str]
    ) -> None:
        self._table = table
        self._snapshot_id = snapshot_id
        self._target_bytes = target_bytes
        self._place = place

    def write(
        self, spec_id: int, content: ManifestContent, entries: Iterable[Entry]
    ) -> Iterator[Manifest]:
        """As few as the target size allows. They leave their sequence numbers to `write_list`."""
        metadata = self._table.metadata
        partitioning = metadata.specs()[spec_id]
        schema = manifest_schema(metadata, partitioning)
        header = {
            "schema": json.dumps(self._table.schemas[schema.schema_id]),
            "schema-id": str(schema.schema_id),
            "partition-spec": json.dumps([f.model_dump(mode="json") for f in partitioning.fields]),
            "partition-spec-id": str(spec_id),
            "format-version": str(metadata.format_version),
            "content": content.name.lower(),
        }

        def layout(version: TableVersion) -> Schema:
            file = spec.data_file_with_partition(partitioning.partition_type(schema), version)
            file = StructType(*(_AS_SPECIFIED.get(each.field_id, each) for each in file.fields))
            return spec.manifest_entry_schema_with_data_file(version, file)

        left = iter(entries)
        for first in left:
            output = self._table.io.new_output(self._place())
            written: list[Entry] = []
            with AvroOutputFile[Entry](
                output,
                layout(metadata.format_version),
                "manifest_entry",
                layout(3),
                header | _CODEC,
            ) as avro:
                block = [first, *itertools.islice(left, _BLOCK_ENTRIES - 1)]
                while block:
                    avro.write_block(block)
                    written += block
                    is_full = (size := avro.tell()) >= self._target_bytes
                    block = [] if is_full else list(itertools.islice(left, _BLOCK_ENTRIES))
            partitions = [entry.file.partition for entry in written]
            yield Manifest.from_args(  # type: ignore[misc]
                3,
                manifest_path=output.location,
                manifest_length=size,
                partition_spec_id=spec_id,
                content=content,
                added_snapshot_id=self._snapshot_id,
                partitions=_summaries(partitioning, schema, partitions),
                **_totals(written),
            )


def _summaries(
    partitioning: PartitionSpec, schema: Schema, partitions: list[Record]
) -> list[spec.PartitionFieldSummary]:
    """A zero stands for both, which Java tells apart and pyiceberg does not."""
    summaries = spec.construct_partition_summaries(partitioning, schema, partitions)
    for field, summary in zip(partitioning.partition_type(schema).fields, summaries, strict=True):
        if isinstance(kind := field.field_type, FloatType | DoubleType):
            zeros = [to_bytes(kind, each) for each in (-0.0, 0.0)]
            for position, zero in enumerate(zeros, _LOWER_BOUND):
                if summary[position] in zeros:
                    summary[position] = zero
    return summaries


def _totals(entries: Sequence[Entry]) -> dict[str, Any]:
    live = (entry for entry in entries if entry.status != ManifestEntryStatus.DELETED)
    ages = (entry.age for entry in live if entry.sequence_number is not None)
    totals = {"sequence_number": None, "min_sequence_number": min(ages, default=None)}
    for status in ManifestEntryStatus:
        counts = [entry.file.record_count for entry in entries if entry.status == status]
        totals[f"{status.name.lower()}_files_count"] = len(counts)
        totals[f"{status.name.lower()}_rows_count"] = sum(counts)
    return totals


def write_list(table: CatalogTable, snapshot: Snapshot, manifests: Iterable[Manifest]) -> int:
    """Numbers the manifests that have no numbers yet. Gives how many row ids that took."""
    version, number = table.metadata.format_version, snapshot.sequence_number or 0
    row_ids = 0
    numbered = [Manifest(*(each[i] for i in range(len(each)))) for each in manifests]
    for manifest in numbered:
        if manifest.added_snapshot_id == snapshot.snapshot_id:
            manifest.sequence_number = number
            if manifest.min_sequence_number is None:
                manifest.min_sequence_number = number
        is_data = manifest.content == ManifestContent.DATA
        if snapshot.first_row_id is not None and is_data and manifest.first_row_id is None:
            manifest.first_row_id = snapshot.first_row_id + row_ids
            row_ids += (manifest.added_rows_count or 0) + (manifest.existing_rows_count or 0)
    facts = {
        "snapshot-id": snapshot.snapshot_id,
        "parent-snapshot-id": snapshot.parent_snapshot_id,
        "format-version": version,
        **({"sequence-number": number} if version > 1 else {}),
        **({"first-row-id": snapshot.first_row_id} if version > 2 else {}),
    }
    with AvroOutputFile[Manifest](
        table.io.new_output(snapshot.manifest_list),
        spec.MANIFEST_LIST_FILE_SCHEMAS[version],
        "manifest_file",
        spec.MANIFEST_LIST_FILE_SCHEMAS[3],
        {name: json.dumps(value) for name, value in facts.items()} | _CODEC,
    ) as avro:
        if numbered:
            avro.write_block(numbered)
    return row_ids
