"""Hands rows to the rewrite engine, and puts its files in the table's store."""

import contextlib
import os
import posixpath
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from lakecurve import _native
from lakecurve._tables import runs
from lakecurve._tables.casting import is_text
from lakecurve._tables.reading import Input, LiveRows
from lakecurve._tables.store import Store
from lakecurve._tables.traits import Traits
from lakecurve._warnings import warn

_DEFAULT_CODEC = "zstd"
_CODECS_WITH_LEVELS = {"brotli", "gzip", "zstd"}
_ZLIB_DEFAULT = ("gzip", -1)


@dataclass(frozen=True)
class ColumnFacts:
    compressed_bytes: int
    null_count: int
    nan_count: int
    #: The exact least and greatest values that are not NaN. Two nulls if there is none.
    bounds: pa.Array

    def short_bounds(self, length: int | None) -> tuple[bytes, bytes | None]:
        """For a string or binary column with values. There may be no short upper bound."""
        low, high = self.bounds.cast(pa.large_binary()).to_pylist()
        if length is None:
            return low, high
        return _native.shorten_bounds(low, high, length, text=is_text(self.bounds.type))


@dataclass(frozen=True)
class NewFile:
    location: str
    size_bytes: int
    row_count: int
    row_group_offsets: Sequence[int]
    columns: Mapping[str, ColumnFacts]  #: Of the leaves that are not lists or maps.


@dataclass(frozen=True)
class ParquetSettings:
    """What the table's properties ask of its data files. The rest is as in its present ones."""

    codec: str | None = None
    codec_level: int | None = None
    row_group_rows: int | None = None
    row_group_bytes: int | None = None
    bloom: Sequence[str] = ()
    no_bloom: Sequence[str] = ()

    def facts(self) -> list[object]:
        """What run names hold a hash of. A setting joins the first four only where it is made."""
        first = [self.codec or _DEFAULT_CODEC, self.codec_level, self.row_group_rows, self.bloom]
        return [*first, *filter(None, [self.row_group_bytes])]


@dataclass(frozen=True)
class Writer:
    """Writes the files of one commit. Picklable."""

    store: Store
    spec: _native.KeySpec | None
    job_prefix: str
    target_file_bytes: int
    parquet: ParquetSettings
    memory_bytes: int | None
    threads: int | None

    def write(
        self, source: _native.Source, row_count: int, traits: Traits, directory: str
    ) -> list[NewFile]:
        """Writes one run, of `row_count` rows. On failure it leaves none of its files."""
        if row_count == 0:
            return []
        local = self.store.local_path(directory)
        with contextlib.ExitStack() as stack:
            folder = local or stack.enter_context(tempfile.TemporaryDirectory(prefix="lakecurve-"))
            written = self._rewrite(source, traits, folder)
            files = [_describe(file, directory) for file in written]
            try:
                if (found := sum(file.row_count for file in files)) != row_count:
                    raise RuntimeError(f"{row_count} rows were to be written, but {found} were")
                if local is None:
                    for staged, file in zip(written, files, strict=True):
                        self.store.upload(staged.path, file.location)
            except BaseException:
                self.store.discard(file.location for file in files)
                raise
        return files

    def sweep(self, directory: str) -> None:
        """Removes this job's local files, even those of tasks that never reported back."""
        local = self.store.local_path(directory)
        if local is not None and os.path.isdir(local):
            names = (name for name in os.listdir(local) if name.startswith(self.job_prefix))
            self.store.discard(posixpath.join(directory, name) for name in names)

    def _rewrite(
        self, source: _native.Source, traits: Traits, folder: str
    ) -> list[_native.WrittenFile]:
        settings = self.parquet
        codec = (settings.codec or traits.codec or _DEFAULT_CODEC).lower()
        has_level = codec in _CODECS_WITH_LEVELS and (codec, settings.codec_level) != _ZLIB_DEFAULT
        options = _native.RewriteOptions(
            self.spec,
            cuts=_native.CutOptions(
                file_bytes=self.target_file_bytes, row_group_rows=settings.row_group_rows
            ),
            codec=codec,
            codec_level=settings.codec_level if has_level else None,
            row_group_bytes=settings.row_group_bytes,
            bloom=sorted({*settings.bloom, *traits.bloom} - {*settings.no_bloom}),
            page_checksums=traits.page_checksums,
            store_arrow_schema=False,
            memory_bytes=self.memory_bytes,
            threads=self.threads,
        )
        result = _native.rewrite(source, folder, runs.attempt_prefix(self.job_prefix), options)
        warn(*result.warnings)
        return result.files


def _describe(file: _native.WrittenFile, directory: str) -> NewFile:
    columns = {
        each.name: ColumnFacts(each.compressed_bytes, each.null_count, each.nan_count, each.bounds)
        for each in file.columns
    }
    location = posixpath.join(directory, os.path.basename(file.path))
    return NewFile(location, file.size_bytes, file.row_count, file.row_group_offsets, columns)


@dataclass(frozen=True)
class RewriteTask:
    """Rewrites one group of files, and commits nothing. Picklable, and safe to run again."""

    writer: Writer
    schema: pa.Schema
    inputs: Sequence[Input]
    directory: str

    def __call__(self) -> list[NewFile]:
        rows = LiveRows(self.writer.store, self.schema, self.inputs)
        return self.writer.write(rows.source(), rows.row_count, rows.traits, self.directory)
