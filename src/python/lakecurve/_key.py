"""A fitted clustering key."""

import itertools
from collections.abc import Callable
from typing import Self, Unpack, final

import numpy as np
import pyarrow as pa

from lakecurve import _native
from lakecurve._arguments import By, KeyOptions, check_counts, key_spec
from lakecurve._curves import empty_keys
from lakecurve._data import ArrowStream, short_batches, table_source, to_reader
from lakecurve._queries import Queries, QueryLog

_FIRST_ROWS = 1 << 19


@final
class Key:
    """Turns rows into sort keys. Immutable and picklable; threads may share one.

    >>> key = Key.fit(table, by=["day", "customer"])
    >>> clustered = table.take(pyarrow.compute.sort_indices(key.compute(table)))
    """

    __slots__ = ("_key",)

    def __init__(self, key: _native.Key) -> None:
        """Private: use `fit` or `from_bytes`."""
        if not isinstance(key, _native.Key):
            raise TypeError("make a Key with Key.fit or Key.from_bytes")
        self._key = key

    @classmethod
    def fit(
        cls,
        table: ArrowStream,
        by: By,
        *,
        order: str = "hilbert",
        files: int | None = None,
        queries: Queries | None = None,
        table_name: str = "",
        query_column: str = "",
        ignore_unknown_columns: bool = False,
        dialect: str | None = None,
        time_zone: str | None = None,
        seed: int = 0,
        **options: Unpack[KeyOptions],
    ) -> Self:
        """Fits a key to a sample of `table`, which is read once, a batch at a time.

        The order "tiles" needs the number of `files`, and can train on `queries`, which are
        read as `advise` reads them; its keys are file numbers. A stream's first rows give
        the values of their parameters.
        """
        check_counts(files=files)
        if order == "tiles" and files is None:
            raise ValueError('the order "tiles" needs files=')
        reader = to_reader(table)
        sql = _native.Sql(dialect, time_zone)
        log = None
        if queries is not None:
            log = QueryLog(queries, sql, table_name, query_column, ignore_unknown_columns)
        batches = short_batches(reader)
        first: list[pa.RecordBatch] = []

        def some_rows(names: list[str]) -> pa.Table:
            if isinstance(table, pa.Table):
                return table.select(names)
            while sum(map(len, first)) < _FIRST_ROWS and (batch := next(batches, None)) is not None:
                first.append(batch)
            return pa.Table.from_batches(first, reader.schema).select(names)

        spec = resolved_spec(reader.schema, by, order, log, some_rows, **options)
        layout = _native.LayoutOptions(files or 1)
        return cls(_native.Key.fit(spec, itertools.chain(first, batches), layout, seed))

    @classmethod
    def from_bytes(cls, blob: bytes | bytearray | memoryview) -> Self:
        """The inverse of `to_bytes`. Raises ValueError if `blob` is damaged."""
        return cls(_native.Key.parse(bytes(memoryview(blob))))

    def to_bytes(self) -> bytes:
        """Bytes that every later release, in any language, can read.

        They hold values from the table, so guard them like it.
        """
        return self._key.serialize()

    def compute(self, table: ArrowStream) -> pa.Array:
        """One key a row: uint64, or big-endian fixed-size binary if `key_bits` is above 64."""
        names = self.columns
        batches = short_batches(to_reader(table))
        return pa.concat_arrays(
            [compute_keys(self._key, _native.Batch(rows, names), rows.num_rows) for rows in batches]
        )

    def out_of_range(self, table: ArrowStream) -> dict[str, float]:
        """For each column, the share of rows outside the fitted range. Refit past a few percent."""
        names = self.columns
        counts = np.zeros(len(names), np.uint64)
        row_count = 0
        for rows in short_batches(to_reader(table)):
            self._key.count_out_of_range(_native.Batch(rows, names), counts)
            row_count += rows.num_rows
        return dict(zip(names, (counts / max(row_count, 1)).tolist(), strict=True))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self._key.spec.columns)

    @property
    def order(self) -> str:
        return self._key.spec.order

    @property
    def key_bits(self) -> int:
        return self._key.key_bits

    @property
    def fingerprint(self) -> int:
        """Keys that were computed under different fingerprints cannot be compared."""
        return self._key.fingerprint

    def __eq__(self, other: object) -> bool:
        return self.fingerprint == other.fingerprint if isinstance(other, Key) else NotImplemented

    def __hash__(self) -> int:
        return self.fingerprint

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return self.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<lakecurve.Key {self.order} by {self._key.spec.by}, {self.fingerprint:016x}>"


def resolved_spec(
    schema: pa.Schema,
    by: By,
    order: str,
    log: QueryLog | None,
    some_rows: Callable[[list[str]], pa.Table],
    **options: Unpack[KeyOptions],
) -> _native.KeySpec:
    """A spec that is known to suit `schema`, trained on any `log`.

    If that has parameters to draw, `some_rows` is asked for the top-level columns that it needs.
    """
    spec = key_spec(by, order, **options).resolve(schema)
    if log is None:
        return spec
    rows = table_source(pa.Table.from_batches([], schema))
    workload, summary = log.read(rows)
    if summary.with_parameters:
        paths = map(_native.split_column_name, [*spec.columns, *workload.columns])
        rows = table_source(some_rows(sorted({path[0] for path in paths})))
    return _native.choose_key(rows, spec, order, workload).spec


def compute_keys(key: _native.Key, batch: _native.Batch, row_count: int) -> pa.Array:
    keys = empty_keys(row_count, key.key_bits)
    key.compute(batch, keys)
    kind = pa.uint64() if keys.ndim == 1 else pa.binary(key.key_bytes)
    return pa.Array.from_buffers(kind, row_count, [None, pa.py_buffer(keys)])
