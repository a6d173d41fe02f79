"""The files of a snapshot, and which deletes apply to which."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from pyiceberg.manifest import DataFileContent, FileFormat, ManifestEntryStatus
from pyiceberg.table.metadata import TableMetadata
from pyiceberg.transforms import VoidTransform
from pyiceberg.typedef import Record

from lakecurve._tables.iceberg import avro
from lakecurve._tables.iceberg.avro import Entry, File, Manifest
from lakecurve._tables.iceberg.deletes import DeleteFile, DeletionVector, PositionDeletes
from lakecurve._tables.iceberg.storage import IcebergStore
from lakecurve._tables.model.errors import UnsupportedTableError

#: Of a file or a manifest.
Key: TypeAlias = tuple[str, int | None]

#: The scope of equality deletes that belong to no partition.
EVERYWHERE = ""

_FILE_PATH_ID = 2147483546


def partition_id(spec_id: int, values: Record) -> str:
    """Text rather than a tuple, so that NaN equals NaN."""
    return repr([spec_id, *(values[i] for i in range(len(values)))])


def partition_of(file: File) -> str:
    return partition_id(file.spec_id, file.partition)


@dataclass(frozen=True)
class Contents:
    #: Each manifest's live entries.
    manifests: dict[Manifest, list[Entry]]
    #: The live data files, by location.
    data: dict[str, Entry] = field(default_factory=dict)
    #: By the location of the data file, for those that have any.
    deletes: dict[str, set[PositionDeletes | DeletionVector]] = field(default_factory=dict)
    #: By their scope, which is a partition's id or EVERYWHERE. They apply to its older data files.
    equality_deletes: dict[str, list[Entry]] = field(default_factory=dict)
    #: The kinds of delete that those lack, since we cannot apply them, each with one file.
    unapplied: dict[str, str] = field(default_factory=dict)

    def check_applied(self) -> None:
        for kind, location in self.unapplied.items():
            raise UnsupportedTableError(f"Iceberg {kind} are not supported: {location}")

    def equality_deletes_of(self, data: Iterable[Entry]) -> list[Entry]:
        """Those that apply to any of the data files."""
        return self._newer_than(_oldest((partition_of(e.file), e.age) for e in data))

    def spent_deletes(self, removed: Collection[str], new_age: int) -> set[Key]:
        """The deletes that apply to nothing once those data files have new ones of that age."""
        needed: set[Key] = {
            each.key
            for location, deletes in self.deletes.items()
            if location not in removed
            for each in deletes
        }
        if self.equality_deletes:
            ages = (
                (partition_of(entry.file), new_age if location in removed else entry.age)
                for location, entry in self.data.items()
            )
            needed.update(entry.file.key for entry in self._newer_than(_oldest(ages)))
        files = (entry.file for entries in self.manifests.values() for entry in entries)
        return {file.key for file in files if file.content != DataFileContent.DATA} - needed

    def _newer_than(self, oldest: dict[str, int]) -> list[Entry]:
        return [
            entry
            for scope, age in oldest.items()
            for entry in self.equality_deletes.get(scope, ())
            if entry.age > age
        ]


def _oldest(ages: Iterable[tuple[str, int]]) -> dict[str, int]:
    """The least in each scope, given partitions' ids."""
    oldest: dict[str, int] = {}
    for partition, age in ages:
        for scope in partition, EVERYWHERE:
            oldest[scope] = min(age, oldest.get(scope, age))
    return oldest


class ManifestReader:
    """Remembers the files that it has read, which never change, so a second snapshot is cheap."""

    def __init__(self, store: IcebergStore) -> None:
        self._store = store
        self._entries: dict[Key, list[Entry]] = {}
        self._deletes: dict[Key, list[PositionDeletes | DeletionVector]] = {}

    def read(self, metadata: TableMetadata) -> Contents:
        """Of the current snapshot."""
        store, snapshot = self._store, metadata.current_snapshot()
        listed = avro.read_list(store.io, snapshot) if snapshot else []
        new = [manifest for manifest in listed if manifest.key not in self._entries]
        found = store.overlap(lambda manifest: avro.read_entries(store.io, manifest), new)
        self._entries.update(zip((manifest.key for manifest in new), found, strict=True))
        contents = Contents({manifest: self._entries[manifest.key] for manifest in listed})
        unpartitioned = {
            spec.spec_id
            for spec in metadata.partition_specs
            if all(isinstance(field.transform, VoidTransform) for field in spec.fields)
        }
        by_position = []
        for entry in (entry for entries in contents.manifests.values() for entry in entries):
            file = entry.file
            feature = _unsupported(file)
            if file.content == DataFileContent.DATA:
                if feature:
                    raise UnsupportedTableError(
                        f"Iceberg {feature} are not supported: {file.file_path}"
                    )
                if contents.data.setdefault(file.file_path, entry) is not entry:
                    raise ValueError(f"the table is damaged: {file.file_path} is in it twice")
            elif feature:
                contents.unapplied[feature] = file.file_path
            elif file.content == DataFileContent.EQUALITY_DELETES:
                scope = EVERYWHERE if file.spec_id in unpartitioned else partition_of(file)
                contents.equality_deletes.setdefault(scope, []).append(entry)
            else:
                by_position.append(entry)
        self._match_deletes(by_position, contents)
        return contents

    def has_traces(self, contents: Contents) -> bool:
        """Whether the entries of files that have gone hold values that no live file needs."""
        live = {partition_of(entry.file) for entry in contents.data.values()}

        def search(manifest: Manifest) -> bool:
            entries = avro.read_entries(self._store.io, manifest, live_only=False)
            gone = (each.file for each in entries if each.status == ManifestEntryStatus.DELETED)
            return any(
                file.lower_bounds or (len(file.partition) and partition_of(file) not in live)
                for file in gone
            )

        return any(
            self._store.overlap(search, [m for m in contents.manifests if m.deleted_files_count])
        )

    def _match_deletes(self, entries: list[Entry], contents: Contents) -> None:
        new = [entry.file for entry in entries if entry.file.key not in self._deletes]
        found = self._store.overlap(self._split, new)
        self._deletes.update(zip((file.key for file in new), found, strict=True))
        for entry in entries:
            for deletes in self._deletes[entry.file.key]:
                target = contents.data.get(deletes.data_location)
                if target and _applies(entry, target):
                    contents.deletes.setdefault(deletes.data_location, set()).add(deletes)
        for location, found_here in contents.deletes.items():
            vectors = {each for each in found_here if isinstance(each, DeletionVector)}
            if len(vectors) > 1:
                raise ValueError(f"the table is damaged: {location} has several deletion vectors")
            if vectors:  # One holds all that the delete files before it did.
                found_here.intersection_update(vectors)

    def _split(self, described: File) -> list[PositionDeletes | DeletionVector]:
        only, count = _only_target(described), described.record_count
        if described.file_format == FileFormat.PUFFIN:
            place = described.content_offset, described.content_size_in_bytes
            if only is None or None in place:
                raise ValueError(
                    f"the table is damaged: it does not say where in {described.file_path} a "
                    "deletion vector lies"
                )
            return [DeletionVector(described.file_path, *place, only, count)]
        file = DeleteFile(described.file_path)
        counts = {only: count} if only else file.counts(self._store)
        return [PositionDeletes(file, location, count) for location, count in counts.items()]


def _only_target(file: File) -> str | None:
    if file.referenced_data_file:
        return str(file.referenced_data_file)
    low = (file.lower_bounds or {}).get(_FILE_PATH_ID)
    return low.decode() if low and low == (file.upper_bounds or {}).get(_FILE_PATH_ID) else None


def _applies(delete: Entry, data: Entry) -> bool:
    if delete.age < data.age:
        return False
    # Iceberg's readers match a delete file that has one target by its path alone.
    has_one_target = _only_target(delete.file) is not None
    return has_one_target or partition_of(delete.file) == partition_of(data.file)


def _unsupported(file: File) -> str | None:
    is_vector = (file.content, file.file_format) == (
        DataFileContent.POSITION_DELETES,
        FileFormat.PUFFIN,
    )
    if file.file_format != FileFormat.PARQUET and not is_vector:
        return f"{file.file_format.name} files"
    return "encrypted files" if file.key_metadata else None
