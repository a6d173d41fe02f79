"""Removes snapshots from a table's metadata, as Iceberg's Java library does.

A REST catalog applies the update itself. The others have pyiceberg do it, which leaves the log of
snapshots with gaps, keeps the partition statistics of those removed, forgets their children's
parents, and drops any tag that has come to point at one. So ours is an update of its own.
"""

from typing import Any

from pyiceberg.exceptions import CommitFailedException
from pyiceberg.table import update
from pyiceberg.table.metadata import TableMetadata


class RemoveSnapshots(update.RemoveSnapshotsUpdate):
    pass


@update._apply_table_update.register(RemoveSnapshots)
def _apply(change: RemoveSnapshots, metadata: TableMetadata, context: Any) -> TableMetadata:
    gone = set(change.snapshot_ids)
    for name, ref in metadata.refs.items():
        if ref.snapshot_id in gone:
            raise CommitFailedException(f"{name} now refers to snapshot {ref.snapshot_id}")
    kept = {
        name: [each for each in getattr(metadata, name) if each.snapshot_id not in gone]
        for name in ("snapshots", "statistics", "partition_statistics")
    }
    # An entry stands for the time until the next, so one before a gap would answer for the gap too.
    ids = {snapshot.snapshot_id for snapshot in kept["snapshots"]}
    log = metadata.snapshot_log
    start = max((i + 1 for i, entry in enumerate(log) if entry.snapshot_id not in ids), default=0)
    context.add_update(change)
    return metadata.model_copy(update={**kept, "snapshot_log": log[start:]})
