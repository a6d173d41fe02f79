"""What other writers have committed since a snapshot, and whether a change can follow it."""

from collections.abc import Iterable, Sequence

from lakecurve._tables.delta import domains, log
from lakecurve._tables.delta.actions import Json
from lakecurve._tables.delta.storage import DeltaStore
from lakecurve._tables.model.errors import ConflictError


class Rivals:
    """Reads each commit once, and remembers what later steps of a run must know of it."""

    def __init__(self, store: DeltaStore, state: log.State) -> None:
        self._store = store
        self._state = state
        self._touched: dict[str, int] = {}  #: By location, the version that added or removed it.
        #: The newest that has been read, or that is ours.
        self.version = state.version
        self.domains = dict(state.domains)

    def catch_up(self, inputs: Iterable[str]) -> None:
        """Raises ConflictError if a change that replaces `inputs` cannot come next."""
        store = self._store
        if not log.leads_on_from(store, self._state):
            raise ConflictError(f"the table at {store.root} was dropped or replaced meanwhile")
        versions = range(self.version + 1, log.latest_version(store, self.version) + 1)
        for version, actions in zip(versions, log.read_commits(store, versions), strict=True):
            if actions is None:
                raise ConflictError(f"version {version} has left the log, so it cannot be checked")
            self._read(version, actions)
        for location in self._touched.keys() & inputs:
            raise ConflictError(
                f"version {self._touched[location]} changed or removed {location}, which was being "
                "rewritten"
            )

    def add_ours(self, actions: Sequence[Json]) -> None:
        found = filter(None, (action.get("domainMetadata") for action in actions))
        self.domains |= {domain["domain"]: domain for domain in found}
        self.version += 1

    def _read(self, version: int, actions: Sequence[Json]) -> None:
        for action in actions:
            if action.get("protocol"):
                raise ConflictError(f"version {version} changed the table's protocol")
            if action.get("metaData"):
                raise ConflictError(f"version {version} changed the table's schema or properties")
            if domain := action.get("domainMetadata"):
                if domain["domain"] == domains.CLUSTERING:
                    raise ConflictError(f"version {version} changed the table's clustering columns")
                self.domains[domain["domain"]] = domain
            if file := action.get("remove") or action.get("add"):
                self._touched[self._store.locate(file["path"])] = version
        self.version = version
