"""Reads and changes the parts of a Parquet file that pyarrow does not show."""

from pathlib import Path

import pyarrow.parquet as pq


def _leading_integers(path, chunk):
    """A page header starts with its type, its two sizes, and its checksum if it has one."""
    data = iter(Path(path).read_bytes()[chunk.data_page_offset :][:32])
    while next(data) == 0x15:  # In Thrift's compact protocol, the next field and an i32.
        first = byte = next(data)
        while byte & 0x80:
            byte = next(data)
        yield first >> 1


def page_type(path, chunk):
    return {0: "DATA_PAGE", 3: "DATA_PAGE_V2"}[next(_leading_integers(path, chunk))]


def has_checksum(path, chunk):
    return len(list(_leading_integers(path, chunk))) == 4


def has_bloom_filter(chunk):
    return bool(chunk.bloom_filter_offset)


def miscount_rows(path, count):
    """Changes the footer's total of rows. It and `count` must be under 64."""
    footer = pq.read_metadata(path)
    # The total is an i64, and the list of row groups follows it.
    old, new = (bytes([0x16, 2 * rows, 0x19]) for rows in (footer.num_rows, count))
    data = Path(path).read_bytes()
    start = len(data) - 8 - footer.serialized_size
    Path(path).write_bytes(data[:start] + data[start:].replace(old, new, 1))
    assert pq.read_metadata(path).num_rows == count
