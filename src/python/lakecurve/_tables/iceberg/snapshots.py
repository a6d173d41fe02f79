"""The files of a snapshot, and which position deletes apply to which."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyiceberg.manifest import DataFile, DataFileContent, FileFormat, ManifestEntry, ManifestFile
from pyiceberg.table.snapshots import Snapshot
from pyiceberg.typedef import Record

from lakecurve._tables.errors import UnsupportedTableError
from lakecurve._tables.iceberg.storage import IcebergStore
from lakecurve._tables.reading import Positions
from lakecurve._tables.store import Store

_FILE_PATH_ID = 2147483546


def partition_id(spec_id: int, values: Record) -> str:
    """Text rather than a tuple, so that NaN equals NaN."""
    return repr([spec_id, *(values[i] for i in range(len(values)))])


@dataclass(frozen=True)
class PositionDeletes:
    """The rows of one data file that one delete file names."""

    location: str
    data_location: str
    count: int

    def positions(self, store: Store) -> Positions:
        with store.open(self.location) as stream:
            rows = pq.read_table(
                stream,
                columns=["pos"],
                filters=pc.field("file_path") == self.data_location,
                use_threads=False,
            )
        if rows["pos"].null_count or rows.num_rows != self.count:
            raise ValueError(
                f"the delete file {self.location} is damaged: it does not hold the {self.count} "
                f"positions in {self.data_location} that the table says"
            )
        return np.asarray(rows["pos"].to_numpy(), np.int64)


@dataclass(frozen=True)
class Contents:
    #: Each manifest's live entries.
    manifests: dict[ManifestFile, list[ManifestEntry]]
    #: The live data files, by location.
    data: dict[str, ManifestEntry]
    #: By the location of the data file, for those that have any.
    deletes: dict[str, set[PositionDeletes]]


class SnapshotReader:
    """Remembers the files that it has read, which never change, so a second snapshot is cheap."""

    def __init__(self, store: IcebergStore) -> None:
        self._store = store
        self._entries: dict[ManifestFile, list[ManifestEntry]] = {}
        self._targets: dict[str, dict[str, int]] = {}

    def read(self, snapshot: Snapshot | None) -> Contents:
        listed = snapshot.manifests(self._store.io) if snapshot else []
        manifests = {manifest: self._live_entries(manifest) for manifest in listed}
        data: dict[str, ManifestEntry] = {}
        delete_entries = []
        for entries in manifests.values():
            for entry in entries:
                file = entry.data_file
                _check_supported(file)
                if file.content != DataFileContent.DATA:
                    delete_entries.append(entry)
                elif data.setdefault(file.file_path, entry) is not entry:
                    raise ValueError(f"the table is damaged: {file.file_path} is in it twice")
        deletes = defaultdict(set)
        for entry in delete_entries:
            for location, count in self._count_targets(entry.data_file).items():
                if location in data and _applies(entry, data[location]):
                    deletes[location].add(
                        PositionDeletes(entry.data_file.file_path, location, count)
                    )
        return Contents(manifests, data, dict(deletes))

    def _live_entries(self, manifest: ManifestFile) -> list[ManifestEntry]:
        if manifest not in self._entries:
            self._entries[manifest] = manifest.fetch_manifest_entry(self._store.io)
        return self._entries[manifest]

    def _count_targets(self, file: DataFile) -> dict[str, int]:
        """How many rows a delete file names in each data file."""
        if only := _only_target(file):
            return {only: file.record_count}
        if file.file_path not in self._targets:
            with self._store.open(file.file_path) as stream:
                paths = pq.ParquetFile(stream, read_dictionary=["file_path"]).read(["file_path"])
            counts = pc.value_counts(paths["file_path"])
            self._targets[file.file_path] = dict(
                zip(
                    counts.field("values").cast(pa.string()).to_pylist(),
                    counts.field("counts").to_pylist(),
                    strict=True,
                )
            )
        return self._targets[file.file_path]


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


def _check_supported(file: DataFile) -> None:
    if file.content == DataFileContent.EQUALITY_DELETES:
        feature = "equality deletes"
    elif file.file_format != FileFormat.PARQUET:
        feature = f"{file.file_format.name} files"
    elif file.key_metadata:
        feature = "encrypted files"
    else:
        return
    raise UnsupportedTableError(f"Iceberg {feature} are not supported: {file.file_path}")
