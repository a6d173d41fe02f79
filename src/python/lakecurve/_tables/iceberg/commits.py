"""Asks the catalog to make a snapshot the current one."""

from collections.abc import Mapping

from pyiceberg.exceptions import BadRequestError, CommitFailedException
from pyiceberg.table.refs import MAIN_BRANCH
from pyiceberg.table.snapshots import Snapshot

from lakecurve._tables.iceberg.catalogs import CatalogTable


def publish(table: CatalogTable, snapshot: Snapshot | None, properties: Mapping[str, str]) -> bool:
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
        table.send(updates, requirements)
    except Exception as error:
        # The answer may have been lost on its way, so see what the catalog holds.
        now = table.refresh()
        if snapshot and now.snapshot_by_id(snapshot.snapshot_id):
            return True
        # A commit to another branch takes our sequence number, which fails as bad input.
        overtaken = now.next_sequence_number() > metadata.next_sequence_number()
        if isinstance(error, CommitFailedException) or (
            isinstance(error, ValueError | BadRequestError) and overtaken
        ):
            return False
        raise
    return True


def unmoved(ref: str, snapshot_id: int | None) -> dict[str, object]:
    """The requirement that a branch or a tag is still at a snapshot."""
    return {"type": "assert-ref-snapshot-id", "ref": ref, "snapshot-id": snapshot_id}
