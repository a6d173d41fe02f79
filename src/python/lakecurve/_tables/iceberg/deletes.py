"""Deletes by position: delete files, and deletion vectors."""

import threading
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lakecurve._tables.model import bitmaps
from lakecurve._tables.model.files import Positions
from lakecurve._tables.model.store import Store


class DeleteFile:
    """One may name rows of thousands of data files, and is read once for all.

    Picklable, without what it has read. Threads may share one.
    """

    def __init__(self, location: str) -> None:
        self.location = location
        self._lock = threading.Lock()
        self._unclaimed: dict[str, Positions] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return DeleteFile, (self.location,)

    def counts(self, store: Store) -> dict[str, int]:
        """How many rows it names in each data file."""
        (paths,) = self._read(store, ["file_path"])
        counts = np.bincount(paths.indices, minlength=len(paths.dictionary)).tolist()
        return {path: n for path, n in zip(paths.dictionary.to_pylist(), counts, strict=True) if n}

    def claim(self, store: Store, data_location: str) -> Positions:
        """The rows that it names in one. It keeps those of the others until they are claimed."""
        with self._lock:
            if data_location not in self._unclaimed:
                paths, positions = self._read(store, ["file_path", "pos"])
                numbers = paths.indices.to_numpy()
                ends = np.cumsum(np.bincount(numbers, minlength=len(paths.dictionary)))
                by_file = positions.cast(pa.int64()).to_numpy()[np.argsort(numbers, kind="stable")]
                parts = np.split(by_file, ends[:-1])
                self._unclaimed = dict(zip(paths.dictionary.to_pylist(), parts, strict=False))
            return self._unclaimed.pop(data_location, np.arange(0))

    def _read(self, store: Store, names: list[str]) -> list[pa.Array]:
        data = pa.BufferReader(store.read(self.location))
        try:
            rows = pq.ParquetFile(data, read_dictionary=["file_path"]).read(
                names, use_threads=False
            )
            columns = [rows[name].combine_chunks() for name in names]
        except (KeyError, ValueError) as error:
            raise ValueError(f"the delete file {self.location} is damaged: {error}") from None
        if any(column.null_count for column in columns):
            raise ValueError(f"the delete file {self.location} is damaged: it has nulls")
        return columns


@dataclass(frozen=True)
class PositionDeletes:
    """The rows of one data file that one delete file names."""

    file: DeleteFile
    data_location: str
    count: int

    @property
    def key(self) -> tuple[str, None]:
        return self.file.location, None

    def positions(self, store: Store) -> Positions:
        found = self.file.claim(store, self.data_location)
        if len(found) != self.count:
            raise ValueError(
                f"the delete file {self.file.location} is damaged: it does not hold the "
                f"{self.count} positions in {self.data_location} that the table says"
            )
        return found


@dataclass(frozen=True)
class DeletionVector:
    """The deleted rows of one data file, as a blob in a Puffin file that others may share."""

    location: str
    offset: int
    size: int
    data_location: str
    count: int

    @property
    def key(self) -> tuple[str, int]:
        return self.location, self.offset

    def positions(self, store: Store) -> Positions:
        try:
            data = bitmaps.read_frame(
                store, self.location, self.offset, self.size - bitmaps.FRAME_BYTES
            )
            return bitmaps.parse_bitmap(data, self.count)
        except ValueError as error:
            raise ValueError(f"a deletion vector in {self.location} is damaged: {error}") from None
