"""Creates a version of the log, if nobody else has.

deltalake 1.7 can commit adds and removes together, but cannot remove a file that has a deletion
vector, set properties in the same commit, or keep the spelling of a path. So on a local disk the
commit is written by the protocol. On an object store only deltalake can put a file if it is absent,
so the commit goes through it, properties follow in a second commit, and the rest is refused.
"""

import contextlib
import json
import os
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from deltalake.exceptions import CommitFailedError
from deltalake.transaction import (
    AddAction,
    CommitProperties,
    PostCommitHookProperties,
    RemoveAction,
)

from lakecurve._tables.delta import log, protocol
from lakecurve._tables.delta.log import Json
from lakecurve._tables.delta.storage import DeltaStore
from lakecurve._tables.errors import UnsupportedTableError
from lakecurve._tables.table import Change

#: The field of commitInfo by which a commit is recognised as our own.
COMMIT_ID = "lakecurveCommitId"

# deltalake reads only some spellings of a retention, and would clean the log by its default.
_NO_HOOKS = PostCommitHookProperties(create_checkpoint=False, cleanup_expired_logs=False)

_FEATURES_THAT_DELTALAKE_REFUSES = {
    "allowColumnDefaults",
    "identityColumns",
    "typeWidening",
    "typeWidening-preview",
}


def encode_path(location: str) -> str:
    """As deltalake spells a path in the log."""
    return quote(location, safe="!$&'()+,/:;=@")


def check_publishable(store: DeltaStore, snapshot: log.Snapshot, removed: Sequence[Json]) -> None:
    if store.is_local:
        _check_hard_links(store)
        return
    problems = sorted(protocol.features(snapshot.protocol) & _FEATURES_THAT_DELTALAKE_REFUSES)
    if snapshot.protocol["minWriterVersion"] == 6:
        problems.append("identityColumns")
    if protocol.has_commit_timestamps(snapshot):
        problems.append("inCommitTimestamp")
    for add in removed:
        if add.get("deletionVector"):
            problems.append(f"rewriting a file with a deletion vector ({add['path']})")
        elif encode_path(store.locate(add["path"])) != add["path"]:
            problems.append(f"rewriting a file whose path deltalake would respell ({add['path']})")
    if problems:
        raise UnsupportedTableError(f"{problems[0]} is supported only on a local or mounted disk")


def publish(store: DeltaStore, version: int, actions: Sequence[Json], change: Change) -> bool:
    """False if another writer has taken `version`. Sets `change.may_be_live` before it tries."""
    try:
        (_link if store.is_local else _send)(store, version, actions, change)
    except (FileExistsError, CommitFailedError):
        if log.latest_version(store) < version:
            raise
        # A request that the network repeats can collide with itself, so see whose commit it is.
        winner = log.commit_info(log.read_commit(store, version)).get(COMMIT_ID)
        return bool(winner == actions[0]["commitInfo"][COMMIT_ID])
    return True


def set_properties(store: DeltaStore, properties: Mapping[str, str]) -> int:
    """Commits them through deltalake, and gives the new version."""
    table = store.load()
    table.alter.set_table_properties(
        dict(properties), raise_if_not_exists=False, post_commithook_properties=_NO_HOOKS
    )
    return table.version()


def _check_hard_links(store: DeltaStore) -> None:
    with store.staged(os.path.join(store.root, log.LOG), b"") as path:
        try:
            os.link(path, f"{path}.tmp")
        except OSError as error:
            raise UnsupportedTableError(
                f"the file system of {store.root} is not supported: without hard links it has no "
                f"atomic put-if-absent, which Delta commits need ({error.strerror})"
            ) from None
        store.discard([f"{path}.tmp"])


def _link(store: DeltaStore, version: int, actions: Sequence[Json], change: Change) -> None:
    text = "".join(json.dumps(action, separators=(",", ":")) + "\n" for action in actions)
    with store.staged(os.path.join(store.root, log.LOG), text.encode()) as path:
        change.may_be_live = True
        os.link(path, os.path.join(store.root, log.commit_location(version)))
    # The commit stands by now, and some file systems cannot sync a directory.
    with contextlib.suppress(OSError):
        directory = os.open(os.path.dirname(path), os.O_RDONLY)
        try:
            os.fsync(directory)
        finally:
            os.close(directory)


def _send(store: DeltaStore, version: int, actions: Sequence[Json], change: Change) -> None:
    files: list[AddAction | RemoveAction] = []
    for action in actions:
        if a := action.get("add"):
            facts = a["size"], a["partitionValues"], a["modificationTime"], a["dataChange"]
            files.append(AddAction(store.locate(a["path"]), *facts, a["stats"]))
        elif r := action.get("remove"):
            removal = r["dataChange"], r["deletionTimestamp"], r["size"], r["partitionValues"]
            files.append(RemoveAction(store.locate(r["path"]), *removal))
    info = actions[0]["commitInfo"]
    kept = (COMMIT_ID, "isBlindAppend", "isolationLevel", "readVersion")
    table = store.load(version - 1)
    change.may_be_live = True
    table.create_write_transaction(
        files,
        "append",
        table.schema(),
        table.metadata().partition_columns,
        # With no retries it takes this version or fails, and conflicts are judged by the caller.
        commit_properties=CommitProperties(
            {name: info[name] for name in kept}, max_commit_retries=0
        ),
        post_commithook_properties=_NO_HOOKS,
    )
