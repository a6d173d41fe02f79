"""A Delta table on a local or mounted disk."""

import contextlib
import os
import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from lakecurve._tables.delta.storage import LOG, DeltaStore
from lakecurve._tables.model.errors import UnsupportedTableError
from lakecurve._tables.model.store import walk_disk

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

FILE_URI = re.compile(r"file:(//(localhost)?(?=/))?")


@dataclass(frozen=True)
class DiskStore(DeltaStore):
    root: str

    def locate(self, path: str) -> str:
        match = FILE_URI.match(path)
        return super().locate(path[match.end() :] if match else path)

    def is_local(self, location: str) -> bool:
        return True

    def address(self, location: str) -> str:
        return os.path.join(self.root, location)

    def overlap(self, request: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
        return [request(item) for item in items]

    def read(self, location: str) -> bytes:
        with open(self.address(location), "rb") as file:
            return file.read()

    def read_range(self, location: str, offset: int, size: int, /) -> memoryview:
        with open(self.address(location), "rb") as file:
            return memoryview(os.pread(file.fileno(), size, offset))

    def list_names(self, directory: str, start: str = "") -> list[str]:
        path = self.address(directory)
        return os.listdir(path) if os.path.isdir(path) else []

    def walk(self) -> Iterator[tuple[str, int | None]]:
        return walk_disk(self.root)

    def write(self, location: str, data: bytes) -> None:
        with self._staged(data) as staged:
            os.replace(staged, self.address(location))

    def create(self, location: str, data: bytes) -> None:
        with self._staged(data) as staged:
            os.link(staged, self.address(location))
        # The file stands by now, and some file systems cannot sync a directory.
        with contextlib.suppress(OSError):
            directory = os.open(os.path.dirname(self.address(location)), os.O_RDONLY)
            try:
                os.fsync(directory)
            finally:
                os.close(directory)

    def delete(self, location: str, /) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self.address(location))

    def check_creates_once(self) -> None:
        with self._staged(b"") as path:
            try:
                os.link(path, f"{path}.tmp")
            except OSError as error:
                raise UnsupportedTableError(
                    f"the file system of {self.root} is not supported: without hard links it has "
                    f"no atomic put-if-absent, which Delta commits need ({error.strerror})"
                ) from None
            self.discard([f"{path}.tmp"])

    @contextlib.contextmanager
    def _staged(self, data: bytes) -> Iterator[str]:
        """A synced file in the log's directory, under a name that readers ignore."""
        path = self.address(f"{LOG}/.lakecurve-{uuid.uuid4()}.tmp")
        try:
            with open(path, "xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            yield path
        finally:
            self.discard([path])
