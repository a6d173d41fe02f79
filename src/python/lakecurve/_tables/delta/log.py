"""Replays the transaction log.

deltalake does this too, but hides each file's deletion vector and the exact spelling of its path,
and an action that removes the file must repeat both.
"""

import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lakecurve._tables.delta.storage import DeltaStore

Json: TypeAlias = dict[str, Any]

LOG = "_delta_log"

_COMMIT = re.compile(r"(\d{20})\.json")
_CHECKPOINT = re.compile(
    r"(\d{20})\.checkpoint(?:\.parquet|\.\d{10}\.(\d{10})\.parquet|\.[\da-f-]{36}\.(?:json|parquet))"
)
_FILE_FIELDS = (
    "path",
    "partitionValues",
    "size",
    "deletionVector",
    "baseRowId",
    "defaultRowCommitVersion",
)
_CHECKPOINT_COLUMNS = [
    "protocol",
    "metaData",
    "txn",
    "domainMetadata",
    "sidecar",
    *(
        f"add.{name}"
        for name in (*_FILE_FIELDS, "modificationTime", "stats", "stats_parsed", "tags")
    ),
    *(f"remove.{name}" for name in (*_FILE_FIELDS, "deletionTimestamp", "extendedFileMetadata")),
]
# What the actions that we read cannot do without.
_REQUIRED: dict[str, dict[str, type]] = {
    "add": {"path": str, "size": int},
    "remove": {"path": str},
    "cdc": {"path": str},
    "sidecar": {"path": str},
    "txn": {"appId": str},
    "domainMetadata": {"domain": str},
    "protocol": {"minReaderVersion": int, "minWriterVersion": int},
    "deletionVector": {
        "storageType": str,
        "pathOrInlineDv": str,
        "sizeInBytes": int,
        "cardinality": int,
    },
    "metaData": {},
    "commitInfo": {},
}
# Python's dates run from the year 1 to 9999. In days since 1970.
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896


@dataclass
class Snapshot:
    version: int
    protocol: Json = field(default_factory=dict)
    metadata: Json = field(default_factory=dict)
    #: The live add actions, by location and deletion vector.
    adds: dict[tuple[object, ...], Json] = field(default_factory=dict)
    #: Likewise, the remove actions that still stand. Older versions need their files.
    tombstones: dict[tuple[object, ...], Json] = field(default_factory=dict)
    transactions: dict[str, Json] = field(default_factory=dict)  #: By application.
    domains: dict[str, Json] = field(default_factory=dict)
    #: The actions of the commit of `version`, unless only a checkpoint is left of it.
    last_commit: list[Json] | None = None

    @property
    def properties(self) -> dict[str, str]:
        return self.metadata.get("configuration") or {}


def commit_location(version: int) -> str:
    return f"{LOG}/{version:020}.json"


def latest_version(store: DeltaStore) -> int:
    matches = (_COMMIT.fullmatch(name) for name in store.list_names(LOG))
    return max((int(match[1]) for match in matches if match), default=-1)


def read_commit(store: DeltaStore, version: int) -> list[Json]:
    return _read_json(store, commit_location(version))


def commit_info(actions: Iterable[Json]) -> Json:
    """Empty if the commit has none."""
    return next(filter(None, (each.get("commitInfo") for each in actions)), {})


def read_snapshot(store: DeltaStore, version: int | None = None) -> Snapshot:
    """A version, by default the latest, from a whole checkpoint and the commits after it."""
    names = [n for n in store.list_names(LOG) if version is None or n[:20] <= f"{version:020}"]
    commits = {int(match[1]) for name in names if (match := _COMMIT.fullmatch(name))}
    start, checkpoint = _newest_checkpoint(names)
    snapshot = Snapshot(max([start, *commits]))
    if snapshot.version < 0:
        raise FileNotFoundError(
            f"{store.root} is not a Delta table: it has no commits in {LOG}. An Iceberg table must "
            "be loaded from its catalog"
        )
    parts = (_read_checkpoint(store, f"{LOG}/{name}") for name in checkpoint)
    _apply(store, snapshot, list(itertools.chain.from_iterable(parts)))
    for each in range(start + 1, snapshot.version + 1):
        if each not in commits:
            raise damaged(store, f"version {each} is missing")
        snapshot.last_commit = read_commit(store, each)
        _apply(store, snapshot, snapshot.last_commit)
    if start == snapshot.version and start in commits:
        snapshot.last_commit = read_commit(store, start)
    if not snapshot.protocol or not snapshot.metadata:
        raise damaged(store, "it lacks a protocol or metadata")
    return snapshot


def leads_on_from(store: DeltaStore, snapshot: Snapshot) -> bool:
    """Whether the log is still the one that the snapshot was read from."""
    try:
        if snapshot.last_commit is not None:
            return read_commit(store, snapshot.version) == snapshot.last_commit
        now = read_snapshot(store)
    except FileNotFoundError:
        return False
    return now.version >= snapshot.version and now.metadata.get("id") == snapshot.metadata.get("id")


def damaged(store: DeltaStore, how: str) -> ValueError:
    return ValueError(f"the log of {store.root} is damaged: {how}")


def _newest_checkpoint(names: Iterable[str]) -> tuple[int, list[str]]:
    """Its version and its files, or -1 and none. One with a part missing does not count."""
    found = defaultdict(list)
    for name in names:
        if match := _CHECKPOINT.fullmatch(name):
            found[int(match[1]), int(match[2] or 1), "" if match[2] else name].append(name)
    whole = ((key[0], sorted(parts)) for key, parts in found.items() if len(parts) == key[1])
    return max(whole, default=(-1, []))


def _apply(store: DeltaStore, snapshot: Snapshot, actions: list[Json]) -> None:
    for action in actions:
        if remove := action.get("remove"):
            identity = _identity(store, remove)
            snapshot.adds.pop(identity, None)
            snapshot.tombstones[identity] = remove
    for action in actions:
        if add := action.get("add"):
            identity = _identity(store, add)
            snapshot.adds[identity] = add
            snapshot.tombstones.pop(identity, None)
        if transaction := action.get("txn"):
            snapshot.transactions[transaction["appId"]] = transaction
        if domain := action.get("domainMetadata"):
            snapshot.domains[domain["domain"]] = domain
        snapshot.protocol = action.get("protocol") or snapshot.protocol
        snapshot.metadata = action.get("metaData") or snapshot.metadata


def _identity(store: DeltaStore, file: Json) -> tuple[object, ...]:
    vector = file.get("deletionVector") or {}
    return store.locate(file["path"]), vector.get("pathOrInlineDv"), vector.get("offset")


def _check(action: object) -> Json:
    if not isinstance(action, dict):
        raise ValueError("a line is not an action")
    for kind in action.keys() & _REQUIRED.keys():
        if (fields := action[kind]) is None:
            continue
        if not isinstance(fields, dict):
            raise ValueError(f"its {kind} is not an object")
        for name, wanted in _REQUIRED[kind].items():
            if not isinstance(fields.get(name), wanted):
                raise ValueError(f"its {kind} has no {name}")
        if vector := fields.get("deletionVector"):
            _check({"deletionVector": vector})
    return action


def _read_json(store: DeltaStore, location: str) -> list[Json]:
    lines = [line for line in store.read(location).splitlines() if line.strip()]
    if not lines:  # As a crash leaves a file that was not synced.
        raise damaged(store, f"{location} is empty")
    try:
        return [_check(json.loads(line)) for line in lines]
    except (ValueError, RecursionError) as error:
        raise damaged(store, f"{location}: {error}") from None


def _read_checkpoint(store: DeltaStore, location: str) -> Iterator[Json]:
    read = _read_json if location.endswith(".json") else _read_parquet
    for action in read(store, location):
        if sidecar := action.get("sidecar"):
            name = store.locate(sidecar["path"]).rpartition("/")[2]
            yield from _read_parquet(store, f"{LOG}/_sidecars/{name}")
        else:
            yield action


def _read_parquet(store: DeltaStore, location: str) -> Iterator[Json]:
    try:
        with store.open(location) as stream:
            file = pq.ParquetFile(stream, coerce_int96_timestamp_unit="us")
            rows = file.read(_CHECKPOINT_COLUMNS, use_threads=False)
        for kind in rows.column_names:
            for chunk in rows[kind].drop_null().chunks:
                for action in _without_far_times(chunk).to_pylist(maps_as_pydicts="strict"):
                    yield _check({kind: action})
    except (ValueError, KeyError) as error:
        raise damaged(store, f"{location}: {error}") from None


def _without_far_times(array: pa.Array) -> pa.Array:
    """Makes null, which for a bound means unknown, of what Python's dates cannot hold."""
    kind = array.type
    if pa.types.is_struct(kind):
        members = [_without_far_times(array.field(i)) for i in range(kind.num_fields)]
        return pa.StructArray.from_arrays(members, fields=list(kind), mask=array.is_null())
    if not pa.types.is_date(kind) and not pa.types.is_timestamp(kind):
        return array
    per_day = {"s": 86_400, "ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}.get(
        getattr(kind, "unit", ""), 1
    )
    counts = array.view(pa.int32() if kind.bit_width == 32 else pa.int64())
    days = pc.divide(counts.cast(pa.float64(), safe=False), per_day)
    return pc.if_else(
        pc.and_(pc.greater_equal(days, _FIRST_DAY), pc.less(days, _LAST_DAY + 1)), array, None
    )
