"""A Delta table's files, by their decoded paths relative to its root."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from stat import S_ISREG
from typing import IO, cast
from urllib.parse import unquote

import deltalake
import pyarrow as pa
import pyarrow.fs
from deltalake.fs import DeltaStorageHandler

from lakecurve._tables.errors import UnsupportedTableError
from lakecurve._tables.store import Store

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):/")
_FILE_URI = re.compile(r"file:(//(localhost)?(?=/))?")
# The stores on which deltalake creates a file only if it is absent.
_ATOMIC_SCHEMES = {"s3", "s3a", "gs", "az", "adl", "abfs", "abfss", "azure"}
_UNSAFE_OPTIONS = ("AWS_S3_ALLOW_UNSAFE_RENAME", "MOUNT_ALLOW_UNSAFE_RENAME", "ALLOW_UNSAFE_RENAME")


def open_store(uri: str, options: Mapping[str, str]) -> "DeltaStore":
    """Refuses, without contacting it, a store on which two writers could both win a version."""
    if match := _FILE_URI.match(uri):
        return DeltaStore(os.path.abspath(unquote(uri[match.end() :])), True, options)
    if not (match := _SCHEME.match(uri)):
        return DeltaStore(os.path.abspath(os.path.expanduser(uri)), True, options)
    if match[1].lower() not in _ATOMIC_SCHEMES:
        raise UnsupportedTableError(
            f"{match[1]}:// storage is not supported: it is not known to have the atomic "
            "put-if-absent that Delta commits need"
        )
    settings = {key.upper(): value.lower() for key, value in {**os.environ, **options}.items()}
    for name in _UNSAFE_OPTIONS:
        if settings.get(name) in ("1", "true", "on", "yes", "y"):
            raise UnsupportedTableError(
                f"{match[1]}:// storage with {name} is not supported: it gives up the atomic "
                "put-if-absent that Delta commits need"
            )
    if match[1].lower().startswith("s3") and (lock := _external_lock(settings)):
        raise UnsupportedTableError(
            f"{match[1]}:// storage with {lock} is not supported: other writers commit through a "
            "lock that would be ignored"
        )
    return DeltaStore(uri.rstrip("/"), False, options)


def _external_lock(settings: Mapping[str, str]) -> str | None:
    if settings.get("AWS_S3_LOCKING_PROVIDER", "").strip() not in ("", "none"):
        return "AWS_S3_LOCKING_PROVIDER"
    names = ("AWS_CONDITIONAL_PUT", "CONDITIONAL_PUT")
    return next((name for name in names if settings.get(name, "").startswith("dynamo")), None)


@dataclass(frozen=True)
class DeltaStore(Store):
    root: str
    is_local: bool
    options: Mapping[str, str] = field(repr=False)

    def locate(self, path: str) -> str:
        """The location of a path in the log, which is a URI. Equal for all spellings of a file."""
        if self.is_local and (match := _FILE_URI.match(path)):
            path = path[match.end() :]
        location = unquote(path).removeprefix(self.root + "/")
        if _SCHEME.match(path) and location == unquote(path):
            raise UnsupportedTableError(
                f"files outside the table's store are not supported: {path}"
            )
        return location

    def list_names(self, directory: str) -> list[str]:
        if self.is_local:
            path = os.path.join(self.root, directory)
            return os.listdir(path) if os.path.isdir(path) else []
        selector = pyarrow.fs.FileSelector(directory, allow_not_found=True)
        return [info.base_name for info in self._handler().get_file_info_selector(selector)]

    def walk(self) -> Iterator[tuple[str, int | None]]:
        """Every location below the root, with when it was last written, in milliseconds.

        That is None for all but plain files. Links are not followed.
        """
        if not self.is_local:
            selector = pyarrow.fs.FileSelector("", recursive=True)
            for info in self._handler().get_file_info_selector(selector):
                yield info.path, info.mtime_ns // 1_000_000 if info.is_file else None
            return
        for directory, directories, files in os.walk(self.root):
            for name in *directories, *files:
                path = os.path.join(directory, name)
                with contextlib.suppress(FileNotFoundError):
                    facts = os.lstat(path)
                    written = facts.st_mtime_ns // 1_000_000 if S_ISREG(facts.st_mode) else None
                    yield os.path.relpath(path, self.root), written

    def load(self, version: int | None = None) -> deltalake.DeltaTable:
        """deltalake's own view of the table."""
        return deltalake.DeltaTable(self.root, version, dict(self.options))

    def local_path(self, location: str) -> str | None:
        return os.path.join(self.root, location) if self.is_local else None

    def _handler(self) -> DeltaStorageHandler:
        if "_cached_handler" not in self.__dict__:
            self.__dict__["_cached_handler"] = DeltaStorageHandler(self.root, dict(self.options))
        return cast(DeltaStorageHandler, self.__dict__["_cached_handler"])

    def __reduce__(self) -> tuple[object, ...]:
        return DeltaStore, (self.root, self.is_local, self.options)

    def _open_remote(self, location: str) -> pa.NativeFile:
        return self._handler().open_input_file(location)

    def _create_remote(self, location: str) -> IO[bytes]:
        # The stream itself takes only bytes, which pyarrow's wrapper does not pass on.
        return cast(IO[bytes], self._handler()._handler.open_output_stream(location))

    def _delete_remote(self, location: str) -> None:
        self._handler().delete_file(location)
