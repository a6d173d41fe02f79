"""The files that a table's metadata names."""

import itertools
from collections.abc import Iterable

from pyiceberg.table.metadata import TableMetadata
from pyiceberg.table.snapshots import Snapshot
from pyiceberg.table.statistics import PartitionStatisticsFile, StatisticsFile

from lakecurve._tables.iceberg import avro
from lakecurve._tables.iceberg.storage import IcebergStore


def statistics_files(metadata: TableMetadata) -> list[StatisticsFile | PartitionStatisticsFile]:
    return [*metadata.statistics, *metadata.partition_statistics]


def references(
    store: IcebergStore, metadata: TableMetadata, snapshots: list[Snapshot], *, live_only: bool
) -> dict[str, str]:
    """Locations, under keys that are equal for the different spellings of one file."""
    ids = {snapshot.snapshot_id for snapshot in snapshots}
    lists = store.overlap(lambda snapshot: avro.read_list(store.io, snapshot), snapshots)
    manifests = list(set(itertools.chain(*lists)))

    def files(manifest: avro.Manifest) -> list[str]:
        entries = avro.read_entries(store.io, manifest, live_only=live_only)
        return [entry.data_file.file_path for entry in entries]

    locations: Iterable[str] = itertools.chain(
        (snapshot.manifest_list for snapshot in snapshots),
        (manifest.manifest_path for manifest in manifests),
        (file.statistics_path for file in statistics_files(metadata) if file.snapshot_id in ids),
        *store.overlap(files, manifests),
    )
    return {store.identity(location): location for location in locations}
