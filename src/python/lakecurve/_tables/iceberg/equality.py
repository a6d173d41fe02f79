"""Presents equality deletes to the engine and to the planner."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from lakecurve._tables.iceberg import schemas
from lakecurve._tables.iceberg.avro import Entry
from lakecurve._tables.iceberg.manifests import EVERYWHERE, Contents, partition_of
from lakecurve._tables.model.columns import field_id, leaves, special_type
from lakecurve._tables.model.errors import UnsupportedTableError
from lakecurve._tables.model.files import DataFile, EqualityDeletes


def _scopes(contents: Contents, data: Sequence[Entry]) -> Iterator[tuple[list[Entry], list[int]]]:
    """The deletes of each scope, with the positions of the data files in it."""
    members = defaultdict(list)
    for position, entry in enumerate(data if contents.equality_deletes else ()):
        members[partition_of(entry.file)].append(position)
        members[EVERYWHERE].append(position)
    for scope in sorted(members.keys() & contents.equality_deletes.keys()):
        yield contents.equality_deletes[scope], members[scope]


def estimate_matches(contents: Contents, data: Sequence[Entry]) -> npt.NDArray[np.int64]:
    """For each data file, the rows that it would lose if every delete took one older row."""
    ages = np.array([entry.age for entry in data], np.int64)
    rows = np.array([entry.file.record_count for entry in data], np.int64)
    shares = np.zeros(len(data))
    for deletes, members in _scopes(contents, data):
        by_age = np.array(members)[np.argsort(ages[members], kind="stable")]
        older_files = np.searchsorted(ages[by_age], [entry.age for entry in deletes])
        older_rows = np.concatenate([[0], np.cumsum(rows[by_age])])[older_files]
        counts = np.maximum([entry.file.record_count for entry in deletes], 1)
        ends = np.bincount(older_files, counts / np.maximum(older_rows, 1), len(members) + 1)
        shares[by_age] += np.cumsum(ends[::-1])[::-1][1:]
    return np.where(shares > 0, np.maximum(np.minimum(shares, 1) * rows, 1), 0).astype(np.int64)


def describe(
    contents: Contents, data: Sequence[Entry], history: Mapping[int, schemas.Json]
) -> list[EqualityDeletes]:
    """Those that apply to some data files. `history` has every schema of the table."""
    described = []
    for deletes, members in _scopes(contents, data):
        oldest = min(data[i].age for i in members)
        by_columns = defaultdict(list)
        for entry in deletes:
            if entry.age > oldest:
                by_columns[frozenset(entry.file.equality_ids or ())].append(entry)
        for ids, entries in by_columns.items():
            newest = max(entry.age for entry in entries)
            files = [
                DataFile(
                    e.file.file_path,
                    e.file.file_size_in_bytes,
                    e.file.record_count,
                    sequence_number=e.age,
                )
                for e in entries
            ]
            columns = _columns(history, ids, files[0].location)
            described.append(
                EqualityDeletes(columns, files, [i for i in members if data[i].age < newest])
            )
    return described


def _columns(history: Mapping[int, schemas.Json], ids: Collection[int], location: str) -> pa.Schema:
    """From the newest schema that has them all, since some may have been dropped."""
    for _, schema in sorted(history.items(), reverse=True):
        columns = pa.schema(_pick(schemas.arrow_schema(schema), ids))
        found = leaves(columns)
        if not ids or len(found) < len(ids):
            continue
        for name, leaf in found.items():
            kind = leaf.field.type
            if pa.types.is_floating(kind) or pa.types.is_nested(kind) or special_type(leaf.field):
                raise UnsupportedTableError(
                    f"equality deletes on {name}, of type {special_type(leaf.field) or kind}, are "
                    f"not supported: {location}"
                )
        return columns
    raise UnsupportedTableError(
        f"equality deletes on the fields {sorted(ids)}, which are not plain columns of any of the "
        f"table's schemas, are not supported: {location}"
    )


def _pick(fields: Iterable[pa.Field], ids: Collection[int]) -> Iterator[pa.Field]:
    for column in fields:
        if pa.types.is_struct(column.type) and not special_type(column):
            if members := list(_pick(column.type, ids)):
                yield column.with_type(pa.struct(members)).with_nullable(True)
        elif field_id(column) in ids:
            yield column.with_nullable(True)
