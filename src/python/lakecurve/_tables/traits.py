"""What new data files take over from a table's present ones, where its settings say nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.parquet as pq

from lakecurve import _native
from lakecurve._tables.columns import Matcher

#: Unless a file has it, Spark reads old dates as its settings say, or refuses to.
SPARK_VERSION = "org.apache.spark.version"
#: The first whose files follow Parquet's own calendar throughout.
GREGORIAN_SPARK = "3.1.0"

_CODECS = {"brotli", "gzip", "lz4", "lz4_raw", "snappy", "uncompressed", "zstd"}


@dataclass
class Traits:
    codec_bytes: Counter[str] = field(default_factory=Counter)
    bloom: set[str] = field(default_factory=set)  #: Leaves of the table.
    page_checksums: bool = False
    footer_keys: Mapping[str, str] = field(default_factory=dict)

    @property
    def codec(self) -> str | None:
        """That of the most bytes."""
        return max(sorted(self.codec_bytes), key=self.codec_bytes.__getitem__, default=None)

    def add(
        self, stream: pa.NativeFile, file: pq.ParquetFile, schema: pa.Schema, matcher: Matcher
    ) -> None:
        """Judges a file by its first row group. `matcher` finds the table's `schema` in it."""
        footer = file.metadata
        if footer.num_row_groups == 0 or (group := footer.row_group(0)).num_rows == 0:
            return
        chunks = [group.column(i) for i in range(group.num_columns)]
        if (
            codec := max(chunks, key=lambda c: c.total_compressed_size).compression.lower()
        ) in _CODECS:
            self.codec_bytes[codec] += stream.size()
        paths = map(tuple, file.reader.column_paths)
        if filtered := {p for p, c in zip(paths, chunks, strict=True) if c.bloom_filter_offset}:
            for path, stored in _match_leaves(schema, list(file.schema_arrow), matcher):
                if stored in filtered:
                    self.bloom.add(_native.join_column_name(path))
        if not self.page_checksums:
            stream.seek(chunks[0].data_page_offset)
            self.page_checksums = _native.page_has_checksum(
                stream.read(_native.PAGE_HEADER_PREFIX_BYTES)
            )
        if version := (footer.metadata or {}).get(SPARK_VERSION.encode()):
            # A file in the Julian calendar is rewritten only if both calendars agree on it.
            text = (
                GREGORIAN_SPARK
                if uses_julian_calendar(footer)
                else version.decode(errors="replace")
            )
            self.footer_keys = self.footer_keys or {SPARK_VERSION: text}


def uses_julian_calendar(footer: pq.FileMetaData) -> bool:
    """Whether Spark reads this file's dates by a calendar that parts from ours before 1900."""
    keys = footer.metadata or {}
    return (
        b"org.apache.spark.legacyDateTime" in keys
        or b"org.apache.spark.legacyINT96" in keys
        or keys.get(SPARK_VERSION.encode(), b"").startswith((b"2.", b"3.0."))
    )


def _match_leaves(
    wanted: Iterable[pa.Field], stored: Sequence[pa.Field], matcher: Matcher
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The paths, in the table and in the file, of each leaf that can have a Bloom filter."""
    for column in wanted:
        if (position := matcher.find(column, stored)) is None:
            continue
        found = stored[position]
        if pa.types.is_struct(column.type) and pa.types.is_struct(found.type):
            for path, stored_path in _match_leaves(column.type, list(found.type), matcher):
                yield (column.name, *path), (found.name, *stored_path)
        elif not pa.types.is_nested(column.type) and not pa.types.is_boolean(column.type):
            yield (column.name,), (found.name,)
