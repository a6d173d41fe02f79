"""Where a table's files live."""

import contextlib
import os
import shutil
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import IO

import pyarrow as pa

_UPLOAD_CHUNK_BYTES = 16 << 20


class Store(ABC):
    """Files by location, spelt as the table's format spells it. Picklable.

    Local files are reached directly, and others through the format's own library, which knows the
    user's credentials.
    """

    @abstractmethod
    def local_path(self, location: str) -> str | None:
        """The path on this machine, or None for a remote file."""

    @abstractmethod
    def _open_remote(self, location: str) -> pa.NativeFile: ...

    @abstractmethod
    def _create_remote(self, location: str) -> IO[bytes]: ...

    @abstractmethod
    def _delete_remote(self, location: str) -> None: ...

    def identity(self, location: str) -> str:
        """Equal for the spellings of one file, such as file:/a and /a, or s3://a and s3a://a."""
        path = self.local_path(location)
        return location.split("://", 1)[-1] if path is None else os.path.realpath(path)

    def open(self, location: str) -> pa.NativeFile:
        path = self.local_path(location)
        return self._open_remote(location) if path is None else pa.OSFile(path)

    def exists(self, location: str) -> bool:
        try:
            self.open(location).close()
        except FileNotFoundError:
            return False
        return True

    def read(self, location: str) -> bytes:
        with self.open(location) as file:
            return bytes(file.read())

    def write(self, location: str, data: bytes) -> None:
        """Creates or replaces a file, whole or not at all."""
        if (path := self.local_path(location)) is None:
            with contextlib.closing(self._create_remote(location)) as sink:
                sink.write(data)
            return
        with self.staged(os.path.dirname(path), data) as staged:
            os.replace(staged, path)

    @contextlib.contextmanager
    def staged(self, directory: str, data: bytes) -> Iterator[str]:
        """A synced file in a local directory, under a name that readers ignore."""
        path = os.path.join(directory, f".lakecurve-{uuid.uuid4()}.tmp")
        try:
            with open(path, "xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            yield path
        finally:
            self.discard([path])

    def upload(self, path: str, location: str) -> None:
        """Copies a local file to a remote location."""
        with open(path, "rb") as source, contextlib.closing(self._create_remote(location)) as sink:
            shutil.copyfileobj(source, sink, _UPLOAD_CHUNK_BYTES)

    def delete(self, location: str) -> None:
        """Deletes a file, if it is there."""
        path = self.local_path(location)
        with contextlib.suppress(FileNotFoundError):
            if path is None:
                self._delete_remote(location)
            else:
                os.unlink(path)

    def discard(self, locations: Iterable[str]) -> None:
        """Deletes what it can of files that nothing refers to, without hiding an earlier error."""
        for location in locations:
            with contextlib.suppress(Exception):
                self.delete(location)
