"""Writes a snapshot, and asks the catalog to make it the current one.

pyiceberg 0.12 cannot produce a replace snapshot, a manifest of delete files, or new files under an
older partition spec. So the snapshot is put together here, from its manifest writers.
"""

import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Final

from pydantic import TypeAdapter
from pyiceberg.exceptions import CommitFailedException
from pyiceberg.manifest import (
    DataFile,
    ManifestContent,
    ManifestEntry,
    ManifestEntryStatus,
    ManifestFile,
    ManifestWriter,
    ManifestWriterV1,
    ManifestWriterV2,
    write_manifest_list,
)
from pyiceberg.table import Table, update
from pyiceberg.table.refs import MAIN_BRANCH
from pyiceberg.table.snapshots import (
    Operation,
    Snapshot,
    SnapshotSummaryCollector,
    Summary,
    update_snapshot_summaries,
)

from lakecurve._tables.iceberg.manifests import Contents
from lakecurve._tables.iceberg.schemas import manifest_schema, schema_for

_CODEC: Final = "deflate"
_UPDATES = TypeAdapter(tuple[update.TableUpdate, ...])
_REQUIREMENTS = TypeAdapter(tuple[update.TableRequirement, ...])


class _DeleteManifestWriter(ManifestWriterV2):
    def content(self) -> ManifestContent:
        return ManifestContent.DELETES

    @property
    def _meta(self) -> dict[str, str]:
        return {**super()._meta, "content": "deletes"}


class SnapshotWriter:
    """Writes one child of the table's current snapshot."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._metadata = table.metadata
        self._id = table.metadata.new_snapshot_id()
        #: The metadata files begun so far, to be deleted if the snapshot is not committed.
        self.locations: list[str] = []

    def write(self, parent: Contents, removed: set[str], added: Sequence[DataFile]) -> Snapshot:
        """Replaces the data files at `removed`, or appends if there are none."""
        gone = removed | _spent_deletes(parent, removed)
        manifests = self._add(added)
        dropped = []
        for manifest, entries in parent.manifests.items():
            leaving = [entry.data_file for entry in entries if entry.data_file.file_path in gone]
            dropped += leaving
            if entries:
                manifests.append(self._filter(manifest, entries, gone) if leaving else manifest)

        metadata = self._metadata
        previous = metadata.current_snapshot()
        snapshot = Snapshot(  # type: ignore[call-arg]
            snapshot_id=self._id,
            parent_snapshot_id=previous.snapshot_id if previous else None,
            sequence_number=metadata.next_sequence_number(),
            manifest_list=self._new_location(f"snap-{self._id}-"),
            summary=self._summarise(added, dropped, previous),
            schema_id=metadata.current_schema_id,
        )
        with write_manifest_list(
            metadata.format_version,
            self._table.io.new_output(snapshot.manifest_list),
            snapshot.snapshot_id,
            snapshot.parent_snapshot_id,
            snapshot.sequence_number,
            _CODEC,
        ) as writer:
            writer.add_manifests(manifests)
        return snapshot

    def _add(self, files: Sequence[DataFile]) -> list[ManifestFile]:
        by_spec = defaultdict(list)
        for file in files:
            by_spec[file.spec_id].append(file)
        manifests = []
        for spec_id, group in by_spec.items():
            with self._manifest_writer(spec_id, ManifestContent.DATA) as writer:
                for file in group:
                    writer.add(
                        ManifestEntry.from_args(status=ManifestEntryStatus.ADDED, data_file=file)
                    )
            manifests.append(writer.to_manifest_file())
        return manifests

    def _filter(
        self, manifest: ManifestFile, entries: Sequence[ManifestEntry], gone: set[str]
    ) -> ManifestFile:
        """Other writers look for the deleted entries to learn that their own commits conflict."""
        with self._manifest_writer(manifest.partition_spec_id, manifest.content) as writer:
            for entry in entries:
                (writer.delete if entry.data_file.file_path in gone else writer.existing)(entry)
        return writer.to_manifest_file()

    def _manifest_writer(self, spec_id: int, content: ManifestContent) -> ManifestWriter:
        make: type[ManifestWriterV1 | ManifestWriterV2]
        if content == ManifestContent.DELETES:
            make = _DeleteManifestWriter
        else:
            make = ManifestWriterV1 if self._metadata.format_version == 1 else ManifestWriterV2
        spec = self._metadata.specs()[spec_id]
        output = self._table.io.new_output(self._new_location(""))
        return make(spec, manifest_schema(self._metadata, spec), output, self._id, _CODEC)

    def _new_location(self, prefix: str) -> str:
        name = f"{prefix}{uuid.uuid4()}.avro"
        self.locations.append(self._table.location_provider().new_metadata_location(name))
        return self.locations[-1]

    def _summarise(
        self, added: Sequence[DataFile], dropped: Sequence[DataFile], previous: Snapshot | None
    ) -> Summary:
        specs = self._metadata.specs()
        collector = SnapshotSummaryCollector()
        for files, record in (added, collector.add_file), (dropped, collector.remove_file):
            for file in files:
                spec = specs[file.spec_id]
                record(file, schema_for(self._metadata, spec), spec)
        # The totals are worked out alike for every operation, but pyiceberg refuses a replace.
        totals = update_snapshot_summaries(
            Summary(Operation.OVERWRITE, **collector.build()),
            previous.summary if previous else None,
        )
        operation = Operation.REPLACE if dropped else Operation.APPEND
        return Summary(operation, **totals.additional_properties, **{"engine-name": "lakecurve"})


def _spent_deletes(contents: Contents, removed: set[str]) -> set[str]:
    """The delete files that applied to removed data files, and to no others."""
    spent: set[str] = set()
    needed: set[str] = set()
    for location, deletes in contents.deletes.items():
        (spent if location in removed else needed).update(each.file.location for each in deletes)
    return spent - needed


def publish(table: Table, snapshot: Snapshot | None, properties: Mapping[str, str]) -> bool:
    """False if the table has moved on from `table.metadata`. After an exception, it is unknown."""
    metadata = table.metadata
    updates: list[dict[str, object]] = []
    requirements: list[dict[str, object]] = [
        {"type": "assert-current-schema-id", "current-schema-id": metadata.current_schema_id}
    ]
    if properties:
        updates.append({"action": "set-properties", "updates": dict(properties)})
    if snapshot:
        main = metadata.refs.get(MAIN_BRANCH)
        updates += [
            {"action": "add-snapshot", "snapshot": snapshot},
            {
                **(main.model_dump() if main else {"type": "branch"}),  # With its retention.
                "action": "set-snapshot-ref",
                "ref-name": MAIN_BRANCH,
                "snapshot-id": snapshot.snapshot_id,
            },
        ]
        requirements.append(unmoved(MAIN_BRANCH, snapshot.parent_snapshot_id))
    try:
        send(table, updates, requirements)
    except Exception as error:
        # The answer may have been lost on its way, so see what the catalog holds.
        now = table.refresh().metadata
        if snapshot and now.snapshot_by_id(snapshot.snapshot_id):
            return True
        # A commit to another branch takes our sequence number, which fails as a ValueError.
        overtaken = now.next_sequence_number() > metadata.next_sequence_number()
        if isinstance(error, CommitFailedException) or (
            isinstance(error, ValueError) and overtaken
        ):
            return False
        raise
    return True


def unmoved(ref: str, snapshot_id: int | None) -> dict[str, object]:
    """The requirement that a branch or a tag is still at a snapshot."""
    return {"type": "assert-ref-snapshot-id", "ref": ref, "snapshot-id": snapshot_id}


def send(table: Table, updates: Sequence[object], requirements: list[dict[str, object]]) -> None:
    """One try at a commit, spelt as in the specification of the REST catalog."""
    same_table = {"type": "assert-table-uuid", "uuid": table.metadata.table_uuid}
    table._do_commit(
        _UPDATES.validate_python(updates),
        _REQUIREMENTS.validate_python([same_table, *requirements]),
    )
