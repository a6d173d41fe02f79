"""A Delta table's files, by their decoded paths relative to its root."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from lakecurve._tables.model.errors import UnsupportedTableError
from lakecurve._tables.model.store import Store, split_paths

LOG = "_delta_log"

SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):/")
_NOT_PLAIN = "[%:]|^/"


class DeltaStore(Store):
    root: str  #: A path or a URI, decoded.

    def locate(self, path: str) -> str:
        """The location of a path in the log, which is a URI. Equal for all spellings of a file."""
        decoded = unquote(path)
        location = decoded.removeprefix(self.root + "/")
        if location == decoded and SCHEME.match(path):
            raise UnsupportedTableError(
                f"files outside the table's store are not supported: {path.partition('?')[0]}"
            )
        return location

    def locate_all(self, paths: pa.Array) -> pa.Array:
        """Most paths are their own locations, and the rest mostly share their directories."""
        if not pc.any(pc.match_substring_regex(paths, _NOT_PLAIN)).as_py():
            return paths
        directories, names = split_paths(paths)
        is_plain = pc.invert(pc.match_substring_regex(names, _NOT_PLAIN))
        heads = pc.if_else(is_plain, directories, paths).dictionary_encode()
        located = pa.array(map(self.locate, heads.dictionary.to_pylist()), paths.type)
        nothing = pa.scalar("", paths.type)
        tails = pc.if_else(is_plain, names, nothing)
        return pc.binary_join_element_wise(located.take(heads.indices), tails, nothing)

    @abstractmethod
    def walk(self) -> Iterator[tuple[str, int | None]]:
        """Every location below the root, as `walk_disk` gives it."""

    @abstractmethod
    def write(self, location: str, data: bytes) -> None:
        """Creates or replaces a file, whole or not at all."""

    @abstractmethod
    def create(self, location: str, data: bytes) -> None:
        """Likewise, but raises FileExistsError rather than replace one."""

    def check_settings(self) -> None:
        """Refuses, without a request, settings under which two writers could win one version."""

    @abstractmethod
    def check_creates_once(self) -> None:
        """Refuses a store whose `create` would let them."""
