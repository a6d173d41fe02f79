"""Replays the transaction log.

deltalake does this too, but hides each file's deletion vector and the exact spelling of its path,
and an action that removes the file must repeat both.
"""

import contextlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakecurve._tables.delta.actions import TEXT, Actions, FileActions, Json, parse_action
from lakecurve._tables.delta.storage import LOG, DeltaStore
from lakecurve._tables.model.store import PARALLEL_REQUESTS

HINT = f"{LOG}/_last_checkpoint"

_COMMIT = re.compile(r"(\d{20})\.json")
_CHECKPOINT = re.compile(
    r"(\d{20})\.checkpoint(?:\.parquet|\.\d{10}\.(\d{10})\.parquet|\.[\da-f-]{36}\.(?:json|parquet))"
)
# A file is known by its path and its deletion vector together.
_IDENTITY = {
    "path": TEXT,
    "deletionVector": pa.struct({"pathOrInlineDv": TEXT, "offset": pa.int64()}),
}


@dataclass
class State:
    """What the log comes to at one version."""

    version: int
    adds: FileActions  #: The live ones, oldest first.
    locations: pa.Array  #: Of those.
    #: The remove actions that still stand. Older versions need their files.
    tombstones: FileActions
    protocol: Json = field(default_factory=dict)
    metadata: Json = field(default_factory=dict)
    transactions: dict[str, Json] = field(default_factory=dict)  #: By application.
    domains: dict[str, Json] = field(default_factory=dict)
    #: The commit of `version`, unless only a checkpoint is left of it.
    last_commit: bytes | None = None

    @property
    def properties(self) -> dict[str, str]:
        return self.metadata.get("configuration") or {}


def commit_location(version: int) -> str:
    return f"{LOG}/{version:020}.json"


def latest_version(store: DeltaStore, known: int) -> int:
    """`known`, unless there are later ones."""
    return max([known, *_versions(store.list_names(LOG, f"{known:020}"))])


def read_commit(store: DeltaStore, version: int) -> list[Json]:
    location = commit_location(version)
    return _parse(store, location, store.read(location))


def read_commits(store: DeltaStore, versions: Sequence[int]) -> Iterator[list[Json] | None]:
    """In order, reading a little ahead. None for one that has left the log."""

    def read(version: int) -> bytes | None:
        with contextlib.suppress(FileNotFoundError):
            return store.read(commit_location(version))
        return None

    for start in range(0, len(versions), PARALLEL_REQUESTS):
        some = versions[start : start + PARALLEL_REQUESTS]
        for version, text in zip(some, store.overlap(read, some), strict=True):
            yield None if text is None else _parse(store, commit_location(version), text)


def commit_info(actions: Iterable[Json]) -> Json:
    """Empty if the commit has none."""
    return next(filter(None, (each.get("commitInfo") for each in actions)), {})


def read_state(store: DeltaStore, version: int | None = None) -> State:
    """A version, by default the latest, from a whole checkpoint and the commits after it."""
    start, checkpoint, commits = _find(store, version)
    version = max([start, *commits])
    if version < 0:
        raise FileNotFoundError(
            f"{store.root} is not a Delta table: it has no commits in {LOG}. An Iceberg table must "
            "be loaded from its catalog"
        )
    for each in range(start + 1, version + 1):
        if each not in commits:
            raise damaged(store, f"version {each} is missing")
    # The last commit is read even if the checkpoint covers it, to know the log by later.
    versions = range(min(start + 1, version) if version in commits else version + 1, version + 1)
    locations = [*(f"{LOG}/{name}" for name in checkpoint), *map(commit_location, versions)]
    contents = store.overlap(store.read, locations)
    files = dict(zip(locations, contents, strict=True))

    actions = Actions()
    _add_checkpoint(store, actions, {each: files[each] for each in locations[: len(checkpoint)]})
    later = {each: files[each] for each in map(commit_location, range(start + 1, version + 1))}
    _add_json(store, actions, later, first_age=1)
    with reading(store, later):
        state = _replay(store, version, actions)
    state.last_commit = contents[-1] if versions else None
    if not state.protocol or not state.metadata:
        raise damaged(store, "it lacks a protocol or metadata")
    return state


def leads_on_from(store: DeltaStore, state: State) -> bool:
    """Whether the log is still the one that the state was read from."""
    try:
        if state.last_commit is not None:
            return store.read(commit_location(state.version)) == state.last_commit
        now = read_state(store)
    except FileNotFoundError:
        return False
    return now.version >= state.version and now.metadata.get("id") == state.metadata.get("id")


def damaged(store: DeltaStore, how: str) -> ValueError:
    return ValueError(f"the log of {store.root} is damaged: {how}")


@contextlib.contextmanager
def reading(store: DeltaStore, commits: dict[str, bytes] | None = None) -> Iterator[None]:
    """Around the reading of many actions at once. Names the one of `commits` that is at fault."""
    try:
        yield
    except ValueError as error:
        for location, text in (commits or {}).items():
            _parse(store, location, text)
        raise damaged(store, str(error)) from None


def _versions(names: Iterable[str]) -> set[int]:
    return {int(match[1]) for name in names if (match := _COMMIT.fullmatch(name))}


def _find(store: DeltaStore, last: int | None) -> tuple[int, list[str], set[int]]:
    """The newest checkpoint's version and files, and the versions that have commits."""

    def search(first: str) -> tuple[int, list[str], set[int]]:
        names = [n for n in store.list_names(LOG, first) if last is None or n[:20] <= f"{last:020}"]
        return *_newest_checkpoint(names), _versions(names)

    # The hint spares a listing of the older part. It may be stale, damaged or absent.
    hinted = 0
    with contextlib.suppress(
        FileNotFoundError, NotADirectoryError, LookupError, TypeError, ValueError
    ):
        hinted = int(json.loads(store.read(HINT))["version"])
    if hinted > 0 and (found := search(f"{hinted:020}"))[0] >= hinted:
        return found
    return search("")


def _newest_checkpoint(names: Iterable[str]) -> tuple[int, list[str]]:
    """Its version and its files, or -1 and none. One with a part missing does not count."""
    found = defaultdict(list)
    for name in names:
        if match := _CHECKPOINT.fullmatch(name):
            found[int(match[1]), int(match[2] or 1), "" if match[2] else name].append(name)
    whole = ((key[0], sorted(parts)) for key, parts in found.items() if len(parts) == key[1])
    return max(whole, default=(-1, []))


def _parse(store: DeltaStore, location: str, text: bytes) -> list[Json]:
    _check_not_empty(store, location, text)
    try:
        return [parse_action(line) for line in text.split(b"\n") if line.strip()]
    except ValueError as error:
        raise damaged(store, f"{location}: {error}") from None


def _check_not_empty(store: DeltaStore, location: str, text: bytes) -> None:
    if not text or text.isspace():  # As a crash leaves a file that was not synced.
        raise damaged(store, f"{location} is empty")


def _add_json(store: DeltaStore, actions: Actions, files: dict[str, bytes], first_age: int) -> None:
    for location, text in files.items():
        _check_not_empty(store, location, text)
    with reading(store, files):
        actions.add_json(list(files.values()), first_age)


def _add_checkpoint(store: DeltaStore, actions: Actions, files: dict[str, bytes]) -> None:
    def add(location: str, data: bytes) -> None:
        if location.endswith(".json"):
            return _add_json(store, actions, {location: data}, first_age=0)
        try:
            return actions.add_parquet(data)
        except (ValueError, OSError) as error:
            raise damaged(store, f"{location}: {error}") from None

    for location, data in files.items():
        add(location, data)
    paths = [action["sidecar"]["path"] for action in actions.others if action.get("sidecar")]
    sidecars = [f"{LOG}/_sidecars/{store.locate(path).rpartition('/')[2]}" for path in paths]
    for location, data in zip(sidecars, store.overlap(store.read, sidecars), strict=True):
        add(location, data)


def _replay(store: DeltaStore, version: int, actions: Actions) -> State:
    """The last action on a file stands. Within a commit, an add comes after a remove."""
    adds, removes = (FileActions(kind, actions.parts[kind]) for kind in ("add", "remove"))
    (locations, added), (_, removed) = (_identities(store, each) for each in (adds, removes))
    numbers = pa.concat_arrays([removed, added]).dictionary_encode().indices.to_numpy()
    ages = np.concatenate([np.arange(0), *actions.ages["remove"], *actions.ages["add"]])
    in_order = np.argsort(ages, kind="stable")
    last = np.full(len(numbers), -1)
    np.maximum.at(last, numbers[in_order], np.arange(len(numbers)))
    standing = np.sort(in_order[last[last >= 0]])
    tombstones, live = np.split(standing, [np.searchsorted(standing, len(removes))])
    live = live - len(removes)

    state = State(version, adds.take(live), locations.take(live), removes.take(tombstones))
    for action in actions.others:
        if transaction := action.get("txn"):
            state.transactions[transaction["appId"]] = transaction
        if domain := action.get("domainMetadata"):
            state.domains[domain["domain"]] = domain
        state.protocol = action.get("protocol") or state.protocol
        state.metadata = action.get("metaData") or state.metadata
    return state


def _identities(store: DeltaStore, files: FileActions) -> tuple[pa.Array, pa.Array]:
    """The locations, and texts that are equal just for one file with one deletion vector."""
    paths, vectors = files.columns(_IDENTITY)
    if paths.null_count:
        raise ValueError(f"its {files.kind} has no path")
    locations = store.locate_all(paths)
    name, offset = vectors.flatten()
    parts = locations, name, offset.cast(TEXT), pa.scalar("\0", TEXT)
    return locations, pc.binary_join_element_wise(*parts, null_handling="replace")
