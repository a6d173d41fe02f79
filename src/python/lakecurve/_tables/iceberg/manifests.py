"""The files of a snapshot, and which position deletes apply to which."""

from dataclasses import dataclass

from pyiceberg.manifest import DataFile, DataFileContent, FileFormat, ManifestEntry, ManifestFile
from pyiceberg.table.snapshots import Snapshot
from pyiceberg.typedef import Record

from lakecurve._tables.iceberg.deletes import DeleteFile, PositionDeletes
from lakecurve._tables.iceberg.storage import IcebergStore
from lakecurve._tables.model.errors import UnsupportedTableError

_FILE_PATH_ID = 2147483546


def partition_id(spec_id: int, values: Record) -> str:
    """Text rather than a tuple, so that NaN equals NaN."""
    return repr([spec_id, *(values[i] for i in range(len(values)))])


@dataclass(frozen=True)
class Contents:
    #: Each manifest's live entries.
    manifests: dict[ManifestFile, list[ManifestEntry]]
    #: The live data files, by location.
    data: dict[str, ManifestEntry]
    #: By the location of the data file, for those that have any.
    deletes: dict[str, set[PositionDeletes]]
    #: The kinds of delete that `deletes` lacks, since we cannot apply them, each with one file.
    unapplied: dict[str, str]

    def check_applied(self) -> None:
        for kind, location in self.unapplied.items():
            raise UnsupportedTableError(f"Iceberg {kind} are not supported: {location}")


class ManifestReader:
    """Remembers the files that it has read, which never change, so a second snapshot is cheap."""

    def __init__(self, store: IcebergStore) -> None:
        self._store = store
        self._entries: dict[ManifestFile, list[ManifestEntry]] = {}
        self._deletes: dict[str, list[PositionDeletes]] = {}  #: By the delete file's location.

    def read(self, snapshot: Snapshot | None) -> Contents:
        store = self._store
        listed = snapshot.manifests(store.io) if snapshot else []
        new = [manifest for manifest in listed if manifest not in self._entries]
        found = store.overlap(lambda manifest: manifest.fetch_manifest_entry(store.io), new)
        self._entries.update(zip(new, found, strict=True))
        contents = Contents({manifest: self._entries[manifest] for manifest in listed}, {}, {}, {})
        delete_entries = []
        for entries in contents.manifests.values():
            for entry in entries:
                file = entry.data_file
                if file.content == DataFileContent.DATA:
                    if feature := _unsupported(file):
                        raise UnsupportedTableError(
                            f"Iceberg {feature} are not supported: {file.file_path}"
                        )
                    if contents.data.setdefault(file.file_path, entry) is not entry:
                        raise ValueError(f"the table is damaged: {file.file_path} is in it twice")
                elif feature := _unsupported(file):
                    contents.unapplied[feature] = file.file_path
                else:
                    delete_entries.append(entry)
        self._match_deletes(delete_entries, contents)
        return contents

    def _match_deletes(self, entries: list[ManifestEntry], contents: Contents) -> None:
        new = [e.data_file for e in entries if e.data_file.file_path not in self._deletes]
        found = self._store.overlap(self._split, new)
        self._deletes.update(zip((file.file_path for file in new), found, strict=True))
        for entry in entries:
            for deletes in self._deletes[entry.data_file.file_path]:
                target = contents.data.get(deletes.data_location)
                if target and _applies(entry, target):
                    contents.deletes.setdefault(deletes.data_location, set()).add(deletes)

    def _split(self, described: DataFile) -> list[PositionDeletes]:
        file = DeleteFile(described.file_path)
        only = _only_target(described)
        counts = {only: described.record_count} if only else file.counts(self._store)
        return [PositionDeletes(file, location, count) for location, count in counts.items()]


def _only_target(file: DataFile) -> str | None:
    low = (file.lower_bounds or {}).get(_FILE_PATH_ID)
    return low.decode() if low and low == (file.upper_bounds or {}).get(_FILE_PATH_ID) else None


def _applies(delete: ManifestEntry, data: ManifestEntry) -> bool:
    if (delete.sequence_number or 0) < (data.sequence_number or 0):
        return False
    # Iceberg's readers match a delete file that has one target by its path alone.
    ours, theirs = delete.data_file, data.data_file
    return _only_target(ours) is not None or (
        partition_id(ours.spec_id, ours.partition) == partition_id(theirs.spec_id, theirs.partition)
    )


def _unsupported(file: DataFile) -> str | None:
    if file.content == DataFileContent.EQUALITY_DELETES:
        return "equality deletes"
    if file.file_format != FileFormat.PARQUET:
        return f"{file.file_format.name} files"
    return "encrypted files" if file.key_metadata else None
