"""A Delta table on an object store, through obstore, which retries with back-off."""

import contextlib
import itertools
import os
import re
import time
import uuid
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from obstore import exceptions

from lakecurve._tables.delta.cloud_settings import CloudSettings
from lakecurve._tables.delta.storage import LOG, DeltaStore
from lakecurve._tables.model.errors import UnsupportedTableError

if TYPE_CHECKING:
    from obstore import ObjectMeta
    from obstore.store import ObjectStore

# An upload holds this many parts in memory, and may have 10,000 in all.
_PART_BYTES, _PARTS_AT_ONCE, _MAX_PARTS = 8 << 20, 4, 10_000
_PAGE_OBJECTS = 100
_ATTEMPTS = 3

_ERRORS: dict[type[Exception], type[OSError]] = {
    FileNotFoundError: FileNotFoundError,
    exceptions.AlreadyExistsError: FileExistsError,
    exceptions.PermissionDeniedError: PermissionError,
    exceptions.UnauthenticatedError: PermissionError,
}

#: The fingerprints of the settings whose stores this process has seen refuse a second create.
_proven: set[bytes] = set()


class CloudStore(DeltaStore):
    def __init__(self, uri: str, options: Mapping[str, str]) -> None:
        self._settings = CloudSettings(uri, options)
        self.root = unquote(uri).rstrip("/")

    def __reduce__(self) -> tuple[object, ...]:
        """Another machine adds its own environment to the options."""
        return CloudStore, (self._settings.uri, self._settings.options)

    @cached_property
    def _client(self) -> "ObjectStore":
        return self._settings.connect()

    def is_local(self, location: str) -> bool:
        return False

    def address(self, location: str) -> str:
        return f"{self.root}/{self._key(location)}".removesuffix("/")

    def _key(self, location: str) -> str:
        return location.removeprefix(self.root + "/")

    def read(self, location: str) -> bytes:
        with self._request("read", location):
            return self._client.get(self._key(location)).bytes().to_bytes()

    def read_range(self, location: str, offset: int, size: int, /) -> memoryview:
        if size == 0:
            return memoryview(b"")
        with self._request("read", location):
            return memoryview(
                self._client.get_range(self._key(location), start=offset, length=size)
            )

    def list_names(self, directory: str, start: str = "") -> Iterator[str]:
        prefix = f"{directory}/" if directory else ""
        for found in self._list(directory, prefix + start[:-1] if start[:-1] else None):
            if "/" not in (name := found["path"].removeprefix(prefix)):
                yield name

    def walk(self) -> Iterator[tuple[str, int | None]]:
        for found in self._list("", None):
            yield found["path"], round(found["last_modified"].timestamp() * 1000)

    def _list(self, directory: str, after: str | None) -> Iterator["ObjectMeta"]:
        """At any depth. A page is asked for only when it is needed."""
        for attempt in itertools.count(1):
            with _retrying(attempt), self._request("list", directory):
                for page in self._client.list(directory, offset=after, chunk_size=_PAGE_OBJECTS):
                    for found in page:
                        yield found
                        after = found["path"]
                return

    def upload(self, location: str, descriptor: int, /) -> None:
        size = os.fstat(descriptor).st_size
        with self._request("write", location), open(descriptor, "rb", closefd=False) as file:
            self._client.put(
                self._key(location),
                file,
                chunk_size=max(_PART_BYTES, size // _MAX_PARTS + 1),
                max_concurrency=_PARTS_AT_ONCE,
            )

    def write(self, location: str, data: bytes) -> None:
        with self._request("write", location):
            self._client.put(location, data)

    def create(self, location: str, data: bytes) -> None:
        with self._request("create", location):
            self._client.put(location, data, mode="create", use_multipart=False)

    def delete(self, location: str, /) -> None:
        with contextlib.suppress(FileNotFoundError):
            self._delete([location])

    def delete_all(self, locations: Collection[str]) -> None:
        try:
            self._delete(locations)
        except FileNotFoundError:  # Some stores fail a batch for a file that has gone already.
            super().delete_all(locations)

    def _delete(self, locations: Collection[str]) -> None:
        for attempt in itertools.count(1):
            with _retrying(attempt), self._request("delete files of", ""):
                self._client.delete([self._key(each) for each in locations])
                return

    def check_settings(self) -> None:
        self._settings.check_safe()

    def check_creates_once(self) -> None:
        """Some stores that speak S3's protocol ignore the condition."""
        if self._settings.fingerprint in _proven:
            return
        location = f"{LOG}/.lakecurve-{uuid.uuid4()}.tmp"
        try:
            for _ in range(2):
                self.create(location, b"")
        except FileExistsError:
            _proven.add(self._settings.fingerprint)
            return
        finally:
            self.discard([location])
        raise UnsupportedTableError(
            f"the store of {self.root} is not supported: it let one file be created twice, so it "
            "has no atomic put-if-absent, which Delta commits need"
        )

    @contextlib.contextmanager
    def _request(self, verb: str, location: str) -> Iterator[None]:
        """Raises the built-in errors, and with no credential in them."""
        try:
            yield
        except (exceptions.BaseError, OSError) as error:
            reason = self._settings.hide_secrets(_reason(str(error)))
            kind = _ERRORS.get(type(error), OSError)
            raise kind(f"cannot {verb} {self.address(location)}: {reason}") from None


@contextlib.contextmanager
def _retrying(attempt: int) -> Iterator[None]:
    """obstore does not repeat a listing or a batch of deletes when a connection breaks."""
    try:
        yield
    except OSError as error:
        if type(error) is not OSError or attempt == _ATTEMPTS:
            raise
        time.sleep(0.05 * attempt)


def _reason(message: str) -> str:
    """Leaves out what may repeat a request: a URL's query, and all of an answer but its code."""
    summary = re.split(r"[\n<{]", message, maxsplit=1)[0].rstrip(": ")
    code = re.search(r"<Code>(\w+)</Code>", message)
    summary = re.sub(r"(https?://)(?:[^\s/]*@)?([^\s?]*)\S*", r"\1\2", summary)
    return f"{summary} ({code[1]})" if code else summary
