"""Turns a change into log actions, checks it against the commits of others, and publishes it."""

import json
import time
import uuid
from collections.abc import Callable, Collection, Sequence
from urllib.parse import quote

from lakecurve._tables.delta import log
from lakecurve._tables.delta.actions import Json
from lakecurve._tables.delta.storage import DeltaStore
from lakecurve._tables.model.committer import Change
from lakecurve._tables.model.errors import ConflictError
from lakecurve._tables.model.files import NewFile

_PUBLISH_ATTEMPTS = 3


def check_conflicts(store: DeltaStore, versions: Sequence[int], inputs: Collection[str]) -> None:
    """Raises ConflictError if a change that replaces `inputs` cannot follow those commits."""
    for version, actions in zip(versions, log.read_commits(store, versions), strict=True):
        if actions is None:
            raise ConflictError(f"version {version} has left the log, so it cannot be checked")
        _check_commit(store, version, actions, inputs)


def publish(store: DeltaStore, version: int, actions: Sequence[Json], change: Change) -> bool:
    """Creates a version of the log. False if another writer has. Sets `change.may_be_live`.

    A failure proves nothing: an answer may be lost, a repeated request may collide with itself, and
    a late one may still arrive. Only the version's contents, which hold our commit id, say who won.
    """
    location = log.commit_location(version)
    text = "".join(json.dumps(action, separators=(",", ":")) + "\n" for action in actions).encode()
    change.may_be_live = True
    for attempt in range(_PUBLISH_ATTEMPTS):
        time.sleep(0.2 * attempt)
        try:
            store.create(location, text)
            return True
        except OSError as error:
            failure = error
        try:
            return store.read(location) == text
        except FileNotFoundError:
            if store.is_local(location):  # A disk has nothing in flight.
                change.may_be_live = False
                raise failure from None
        except OSError as error:
            failure = error
    raise OSError(f"version {version} may or may not be committed, so its files stay: {failure}")


def _check_commit(
    store: DeltaStore, version: int, actions: Sequence[Json], inputs: Collection[str]
) -> None:
    for action in actions:
        if action.get("protocol"):
            raise ConflictError(f"version {version} changed the table's protocol")
        if action.get("metaData"):
            raise ConflictError(f"version {version} changed the table's schema or properties")
        file = action.get("remove") or action.get("add")
        if file and store.locate(file["path"]) in inputs:
            raise ConflictError(
                f"version {version} changed or removed {file['path']}, which was being rewritten"
            )


def make_actions(
    change: Change,
    removed: Sequence[Json],
    state: log.State,
    statistics: Callable[[NewFile], str],
    earliest_timestamp: int | None,
) -> list[Json]:
    """The commit, with commitInfo first.

    `removed` are the add actions of the files that go. `earliest_timestamp` is for in-commit
    timestamps.
    """
    now = time.time_ns() // 1_000_000
    info = _commit_info(change, removed, state.version, now)
    if earliest_timestamp is not None:
        info["inCommitTimestamp"] = max(now, earliest_timestamp)
    actions = [{"commitInfo": info}]
    if change.properties:
        configuration = {**state.properties, **change.properties}
        actions.append({"metaData": _present({**state.metadata, "configuration": configuration})})
    actions += [{"remove": _remove(add, now)} for add in removed]
    for partition, file in change.added:
        add = {
            "path": quote(file.location, safe="!$&'()+,/:;=@"),  # As deltalake spells it.
            "partitionValues": partition.native,
            "size": file.size_bytes,
            "modificationTime": now,
            "dataChange": change.adds_rows,
            "stats": statistics(file),
        }
        actions.append({"add": add})
    return actions


def _commit_info(change: Change, removed: Sequence[Json], read_version: int, now: int) -> Json:
    if removed:
        operation, parameters = "OPTIMIZE", {"predicate": "[]"}
    elif change.added:
        operation, parameters = "WRITE", {"mode": "Append"}
    else:
        operation = "SET TBLPROPERTIES"
        parameters = {"properties": json.dumps(dict(change.properties))}
    return {
        "timestamp": now,
        "operation": operation,
        "operationParameters": parameters,
        "operationMetrics": {
            "numAddedFiles": str(len(change.added)),
            "numAddedBytes": str(sum(file.size_bytes for _, file in change.added)),
            "numRemovedFiles": str(len(removed)),
            "numRemovedBytes": str(sum(add["size"] for add in removed)),
        },
        "readVersion": read_version,
        "isolationLevel": "SnapshotIsolation" if removed else "Serializable",
        "isBlindAppend": operation == "WRITE",
        "engineInfo": "lakecurve",
        "lakecurveCommitId": str(uuid.uuid4()),
    }


def _remove(add: Json, now: int) -> Json:
    """A file is known by its path and deletion vector together, so both are repeated exactly."""
    vector = add.get("deletionVector")
    return _present(
        {
            "path": add["path"],
            "deletionTimestamp": now,
            "dataChange": False,
            "extendedFileMetadata": True,
            "partitionValues": add.get("partitionValues") or {},
            "size": add["size"],
            "tags": add.get("tags"),
            "deletionVector": vector and _present(vector),
        }
    )


def _present(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
