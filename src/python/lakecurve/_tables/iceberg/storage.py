"""An Iceberg table's files, by the locations in its metadata, through its own FileIO."""

import contextlib
import functools
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import pyarrow.fs
from pyiceberg.io import FileIO
from pyiceberg.io.pyarrow import PyArrowFileIO

from lakecurve._tables.model.errors import UnsupportedTableError
from lakecurve._tables.model.store import Store, walk_disk

_UPLOAD_CHUNK_BYTES = 8 << 20
_OPEN_STREAMS = 4096


def open_store(io: FileIO) -> "IcebergStore":
    return ArrowStore(io) if isinstance(io, PyArrowFileIO) else IcebergStore(io)


@dataclass(frozen=True)
class IcebergStore(Store):
    """For any FileIO. That interface has no listing, so only a disk can be swept."""

    io: FileIO = field(repr=False)

    def _parse(self, location: str) -> tuple[str, str, str]:
        return PyArrowFileIO.parse_location(location, self.io.properties)

    def is_local(self, location: str) -> bool:
        return self._parse(location)[0] == "file"

    def address(self, location: str) -> str:
        scheme, _, path = self._parse(location)
        return path if scheme == "file" else location

    def read(self, location: str) -> bytes:
        with self.io.new_input(location).open() as stream:
            return stream.read()

    def read_range(self, location: str, offset: int, size: int, /) -> memoryview:
        with self.io.new_input(location).open() as stream:
            stream.seek(offset)
            return memoryview(stream.read(size))

    def upload(self, location: str, descriptor: int, /) -> None:
        sink = self.io.new_output(location).create(overwrite=True)
        try:
            with sink, open(descriptor, "rb", closefd=False) as source:
                shutil.copyfileobj(source, sink, _UPLOAD_CHUNK_BYTES)
        except BaseException:
            self.discard([location])  # A stream cannot be given up: closing it shows what it has.
            raise

    def delete(self, location: str, /) -> None:
        with contextlib.suppress(FileNotFoundError):
            self.io.delete(location)

    def list_names(self, directory: str, start: str = "") -> Iterable[str]:
        if not self.is_local(directory):
            return []
        return _list(pyarrow.fs.LocalFileSystem(), self.address(directory))

    def walk(self, root: str) -> Iterable[tuple[str, int | None]]:
        """As `walk_disk` does."""
        if self.is_local(root):
            return walk_disk(self.address(root))
        raise UnsupportedTableError(
            f"{type(self.io).__name__} cannot list files; set py-io-impl to "
            "pyiceberg.io.pyarrow.PyArrowFileIO"
        )

    def missing(self, locations: Iterable[str]) -> set[str]:
        wanted = list(locations)
        found = self.overlap(lambda location: self.io.new_input(location).exists(), wanted)
        return {location for location, exists in zip(wanted, found, strict=True) if not exists}


class ArrowStore(IcebergStore):
    """For pyiceberg's usual FileIO, whose file systems can list and whose streams can be shared."""

    io: PyArrowFileIO

    def __reduce__(self) -> tuple[object, ...]:
        return ArrowStore, (self.io,)

    @functools.cached_property
    def _open_remote(self) -> Callable[[str], Any]:
        """Opening costs a request for the size, so streams are kept. They hold no connection."""
        io = self.io
        return functools.lru_cache(_OPEN_STREAMS)(lambda location: io.new_input(location).open())

    def read_range(self, location: str, offset: int, size: int, /) -> memoryview:
        if self.is_local(location):
            return super().read_range(location, offset, size)
        stream = self._open_remote(location)
        return memoryview(stream.read_at(size, min(offset, stream.size())))

    def list_names(self, directory: str, start: str = "") -> Iterable[str]:
        scheme, netloc, path = self._parse(directory)
        return _list(self.io.fs_by_scheme(scheme, netloc), path)

    def walk(self, root: str) -> Iterable[tuple[str, int | None]]:
        if self.is_local(root):
            return super().walk(root)
        scheme, netloc, path = self._parse(root)
        selector = pyarrow.fs.FileSelector(path, recursive=True)
        return [
            (info.path.removeprefix(f"{path}/"), info.mtime_ns and info.mtime_ns // 1_000_000)
            for info in self.io.fs_by_scheme(scheme, netloc).get_file_info(selector)
            if info.is_file
        ]

    def missing(self, locations: Iterable[str]) -> set[str]:
        return Store.missing(self, locations)


def _list(system: pyarrow.fs.FileSystem, path: str) -> list[str]:
    selector = pyarrow.fs.FileSelector(path, allow_not_found=True)
    return [info.base_name for info in system.get_file_info(selector)]
