"""Has the engine write a table's new files, as the table's settings ask."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from lakecurve import _native
from lakecurve._arguments import Progress
from lakecurve._tables.model import runs
from lakecurve._tables.model.errors import refusing
from lakecurve._tables.model.files import ColumnFacts, FileSet, NewFile
from lakecurve._tables.model.snapshot import ParquetSettings
from lakecurve._tables.model.store import Store
from lakecurve._warnings import warn

_CODECS_WITH_LEVELS = {"brotli", "gzip", "zstd"}
_ZLIB_DEFAULT = ("gzip", -1)


@dataclass(frozen=True)
class Writer:
    """Writes the files of one commit. Picklable."""

    store: Store
    spec: _native.KeySpec | None
    job_prefix: str
    target_file_bytes: int
    parquet: ParquetSettings
    stored_names: Mapping[int, str]
    memory_bytes: int | None
    threads: int | None

    def settings_of(
        self, files: _native.Input, progress: Progress | None = None
    ) -> _native.FileSettings:
        resources = _native.RewriteOptions(
            None, memory_bytes=self.memory_bytes, threads=self.threads
        )
        return files.settings(resources, progress)

    def write(
        self,
        rows: _native.Source | _native.Input,
        present: _native.FileSettings | None,
        directory: str,
        progress: Progress | None = None,
    ) -> list[NewFile]:
        """Writes one run, like the `present` files where the table's settings say nothing.

        On failure it leaves none of its files.
        """
        result = _native.rewrite(
            rows,
            self.store.address(directory),
            runs.attempt_prefix(self.job_prefix),
            self._options(present),
            None if self.store.is_local(directory) else self.store,
            progress,
        )
        files = [_describe(file, directory) for file in result.files]
        try:
            warn(*result.warnings)
        except Warning:  # The user's filters have made it an error.
            self.store.discard([file.location for file in files])
            raise
        return files

    def _options(self, present: _native.FileSettings | None) -> _native.RewriteOptions:
        settings = self.parquet
        codec = settings.codec_or(present.codec if present else "").lower()
        has_level = codec in _CODECS_WITH_LEVELS and (codec, settings.codec_level) != _ZLIB_DEFAULT
        kept = present.bloom if present and settings.keeps_bloom else ()
        return _native.RewriteOptions(
            self.spec,
            cuts=_native.CutOptions(
                file_bytes=self.target_file_bytes, row_group_rows=settings.row_group_rows
            ),
            codec=codec,
            codec_level=settings.codec_level if has_level else None,
            row_group_bytes=settings.row_group_bytes,
            bloom=sorted({*settings.bloom, *kept} - {*settings.no_bloom}),
            page_checksums=bool(present and present.page_checksums),
            store_arrow_schema=False,
            stored_names=self.stored_names,
            memory_bytes=self.memory_bytes,
            threads=self.threads,
        )


def _describe(file: _native.WrittenFile, directory: str) -> NewFile:
    columns = {
        each.name: ColumnFacts(each.compressed_bytes, each.null_count, each.nan_count, each.bounds)
        for each in file.columns
    }
    location = posixpath.join(directory, posixpath.basename(file.path))
    return NewFile(location, file.size_bytes, file.row_count, file.row_group_offsets, columns)


@dataclass(frozen=True)
class RewriteTask:
    """Rewrites one group of files, and commits nothing. Picklable, and safe to run again."""

    writer: Writer
    files: FileSet
    directory: str

    def __call__(self, progress: Progress | None = None) -> list[NewFile]:
        rows = self.files.open()
        with refusing():
            present = self.writer.settings_of(rows, progress)
            return self.writer.write(rows, present, self.directory, progress)
