"""Where a table's files live."""

import contextlib
import os
import posixpath
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from stat import S_ISREG
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

#: Requests in flight. They wait on the network, so the number of cores is beside the point.
PARALLEL_REQUESTS = 16


def split_paths(paths: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Each one's directory, with its last slash, and its name."""
    slash, nothing = (pa.scalar(text, paths.type) for text in ("/", ""))
    rooted = pc.binary_join_element_wise(nothing, paths, slash)
    halves = pc.split_pattern(rooted, "/", max_splits=1, reverse=True)
    directories = pc.binary_join_element_wise(pc.list_element(halves, 0), nothing, slash)
    return pc.utf8_slice_codeunits(directories, 1), pc.list_element(halves, 1)


def walk_disk(root: str) -> Iterator[tuple[str, int | None]]:
    """Every path below the root, with when it was last written, in milliseconds.

    That is None for all but plain files. Links are not followed.
    """
    for directory, directories, files in os.walk(root):
        for name in *directories, *files:
            path = os.path.join(directory, name)
            with contextlib.suppress(FileNotFoundError):
                facts = os.lstat(path)
                written = facts.st_mtime_ns // 1_000_000 if S_ISREG(facts.st_mode) else None
                yield os.path.relpath(path, root), written


class Store(ABC):
    """Files by location, spelt as the table's format spells it. Picklable; threads may share one.

    The engine reaches local files by itself, and others through `read_range`, `upload` and
    `delete`, to which it gives addresses.
    """

    @abstractmethod
    def is_local(self, location: str) -> bool: ...

    @abstractmethod
    def address(self, location: str) -> str:
        """The path on this machine, or else the URI. It serves as a location too."""

    @abstractmethod
    def read(self, location: str) -> bytes: ...

    @abstractmethod
    def read_range(self, location: str, offset: int, size: int, /) -> memoryview:
        """Fewer bytes only if the file ends first."""

    def upload(self, location: str, descriptor: int, /) -> None:
        """Copies an open local file to a remote location, where it appears whole or not at all."""
        raise NotImplementedError(f"{location} is not remote")

    @abstractmethod
    def delete(self, location: str, /) -> None:
        """Deletes a file, if it is there."""

    @abstractmethod
    def list_names(self, directory: str, start: str = "") -> Iterable[str]:
        """What lies directly in a directory. Names that sort before `start` may be left out."""

    def identity(self, location: str) -> str:
        """Equal for the spellings of one file, such as file:/a and /a, or s3://a and s3a://a."""
        address = self.address(location)
        return os.path.realpath(address) if self.is_local(location) else address.split("://", 1)[-1]

    def overlap(self, request: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
        """Makes a request for each item, several at once. Gives the results in order."""
        if len(items) < 2:
            return [request(item) for item in items]
        with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
            return list(pool.map(request, items))

    def missing(self, locations: Iterable[str]) -> set[str]:
        """Those that do not exist, by a listing of each directory that ends when all are found."""
        directories: dict[str, dict[str, str]] = defaultdict(dict)
        for location in locations:
            directory, name = posixpath.split(location)
            directories[directory][name] = location

        def search(directory: str) -> Iterable[str]:
            wanted = directories[directory]
            for name in self.list_names(directory, min(wanted)):
                if wanted.pop(name, None) and not wanted:
                    break
            return wanted.values()

        return set().union(*self.overlap(search, list(directories)))

    def delete_all(self, locations: Collection[str]) -> None:
        self.overlap(self.delete, list(locations))

    def discard(self, locations: Collection[str]) -> None:
        """Deletes what it can of files that nothing refers to, without hiding an earlier error."""
        with contextlib.suppress(Exception):
            self.delete_all(locations)

    def sweep(self, directories: Iterable[str], name_prefix: str) -> None:
        """Likewise for the files whose names have a prefix."""

        def clear(directory: str) -> None:
            with contextlib.suppress(Exception):
                names = self.list_names(directory, name_prefix)
                ours = [name for name in names if name.startswith(name_prefix)]
                self.delete_all([posixpath.join(directory, name) for name in ours])

        self.overlap(clear, list(set(directories)))
