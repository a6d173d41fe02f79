"""Reads the actions of commits and checkpoints.

Nearly all are adds and removes. Those stay as they were read, as lines of JSON or rows of Parquet,
and Arrow picks out the fields that are asked for.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
import pyarrow.parquet as pq

from lakecurve._tables.model.files import Positions

Json: TypeAlias = dict[str, Any]

FILE_KINDS = ("add", "remove")
TEXT = pa.large_string()

_FILE_FIELDS = (
    "path",
    "partitionValues",
    "size",
    "deletionVector",
    "baseRowId",
    "defaultRowCommitVersion",
)
_CHECKPOINT_COLUMNS = [
    "protocol",
    "metaData",
    "txn",
    "domainMetadata",
    "sidecar",
    *(
        f"add.{name}"
        for name in (
            *_FILE_FIELDS,
            "modificationTime",
            "stats",
            "stats_parsed",
            "tags",
            "clusteringProvider",
        )
    ),
    *(f"remove.{name}" for name in (*_FILE_FIELDS, "deletionTimestamp", "extendedFileMetadata")),
]
# What the actions that we read cannot do without.
_REQUIRED: dict[str, dict[str, type]] = {
    "add": {"path": str, "size": int},
    "remove": {"path": str},
    "cdc": {"path": str},
    "sidecar": {"path": str},
    "txn": {"appId": str},
    "domainMetadata": {"domain": str},
    "protocol": {"minReaderVersion": int, "minWriterVersion": int},
    "deletionVector": {
        "storageType": str,
        "pathOrInlineDv": str,
        "sizeInBytes": int,
        "cardinality": int,
    },
    "metaData": {},
    "commitInfo": {},
}
# Python's dates run from the year 1 to 9999. In days since 1970.
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896
_BLOCK_BYTES = 4 << 20


@dataclass(frozen=True)
class FileActions:
    """Adds, or removes. Methods raise ValueError on one that is damaged."""

    kind: str
    parts: Sequence[pa.Array]  #: Each is lines of JSON, or structs.

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def columns(self, fields: Mapping[str, pa.DataType]) -> list[pa.Array]:
        """Null where an action lacks the field. A struct picks some keys of a map."""
        wanted = pa.struct(fields)
        structs = [
            _pick(part, wanted)
            if pa.types.is_struct(part.type)
            else parse_lines(part, pa.struct({self.kind: wanted})).flatten()[0]
            for part in self.parts
        ]
        return list(_joined(structs, wanted).flatten())

    def parsed_statistic(self, path: Sequence[str], kind: pa.DataType) -> pa.Array:
        """One member of what a checkpoint may hold in place of the text. Null if it is unusable."""

        def pick(array: pa.Array) -> pa.Array:
            for name in "stats_parsed", *path:
                array = _member(array, name)
            try:
                return array.cast(kind)
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
                return pa.nulls(len(array), kind)

        return _joined([pick(part) for part in self.parts], kind)

    def take(self, positions: Positions) -> "FileActions":
        """`positions` must ascend."""
        if len(positions) == len(self):
            return self
        starts = np.cumsum([0, *map(len, self.parts)])
        groups = np.split(positions, np.searchsorted(positions, starts[1:-1]))
        parts = zip(self.parts, groups, starts, strict=False)
        return FileActions(self.kind, [p.take(rows - at) for p, rows, at in parts if len(rows)])

    def records(self) -> Iterator[Json]:
        """Each action whole. This is the slow way."""
        for part in self.parts:
            if pa.types.is_struct(part.type):
                yield from _records(part)
            else:
                yield from (parse_action(line)[self.kind] for line in part.to_pylist())


@dataclass
class Actions:
    """Those of a run of log files, in order."""

    #: By kind: parts for `FileActions`, and for each of their rows, which file it came from.
    parts: dict[str, list[pa.Array]] = field(default_factory=lambda: {k: [] for k in FILE_KINDS})
    ages: dict[str, list[Positions]] = field(default_factory=lambda: {k: [] for k in FILE_KINDS})
    others: list[Json] = field(default_factory=list)

    def add_json(self, texts: Sequence[bytes], first_age: int) -> None:
        """Each text is a step younger than the one before."""
        lines = pc.split_pattern(pa.array(texts, pa.large_binary()), "\n")
        ages = pc.list_parent_indices(lines).to_numpy() + first_age
        lines = lines.flatten()
        is_kind = {
            kind: np.array(pc.match_substring_regex(lines, rf'^\{{"{kind}": ?\{{'))
            for kind in FILE_KINDS
        }
        rest = np.flatnonzero(~(is_kind["add"] | is_kind["remove"]))
        for position, line in zip(rest, lines.take(rest).to_pylist(), strict=True):
            if line.strip():
                self.others.append(action := parse_action(line))
                for kind in FILE_KINDS:  # Spelt as no writer that we know spells it.
                    is_kind[kind][position] = action.get(kind) is not None
        for kind, chosen in is_kind.items():
            if chosen.any():
                self.parts[kind].append(lines.filter(chosen))
                self.ages[kind].append(ages[chosen])

    def add_parquet(self, data: bytes) -> None:
        """Of a checkpoint, which is as old as can be."""
        file = pq.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="us")
        rows = file.read(_CHECKPOINT_COLUMNS, use_threads=False)
        for kind in rows.column_names:
            for chunk in filter(len, rows[kind].drop_null().chunks):
                if kind in FILE_KINDS:
                    self.parts[kind].append(chunk)
                    self.ages[kind].append(np.zeros(len(chunk), np.int64))
                else:
                    self.others += [_check({kind: action}) for action in _records(chunk)]


def parse_action(line: bytes) -> Json:
    try:
        return _check(json.loads(line))
    except RecursionError:
        raise ValueError("a line is nested too deeply") from None


def parse_lines(lines: pa.Array, kind: pa.StructType) -> pa.StructArray:
    """Some members of a JSON object from each line. Raises ValueError if any does not fit."""
    lines = lines.cast(pa.large_binary())
    end, nothing = (pa.scalar(text, lines.type) for text in (b"\n", b""))
    lengths = pc.binary_length(lines)
    ended = pc.binary_join_element_wise(lines, nothing, end)
    rows = pyarrow.json.read_json(
        pa.BufferReader(ended.buffers()[2][: pc.sum(lengths).as_py() + len(lines)]),
        pyarrow.json.ReadOptions(False, max(_BLOCK_BYTES, pc.max(lengths).as_py() + 1)),
        pyarrow.json.ParseOptions(pa.schema(kind), unexpected_field_behavior="ignore"),
    )
    if rows.num_rows != len(lines):
        raise ValueError("a line is not one object")
    return rows.to_struct_array().combine_chunks()


def _joined(arrays: Sequence[pa.Array], kind: pa.DataType) -> pa.Array:
    return arrays[0] if len(arrays) == 1 else pa.chunked_array(arrays, kind).combine_chunks()


def _member(array: pa.Array, name: str) -> pa.Array:
    if pa.types.is_map(array.type):
        return pc.map_lookup(array, pa.scalar(name, array.type.key_type), "last")
    position = array.type.get_field_index(name) if pa.types.is_struct(array.type) else -1
    return pa.nulls(len(array)) if position < 0 else pc.struct_field(array, position)


def _pick(array: pa.Array, kind: pa.DataType) -> pa.Array:
    if not pa.types.is_struct(kind):
        try:
            return array.cast(kind)
        except pa.ArrowNotImplementedError:
            raise ValueError(f"it has a {array.type} in place of a {kind}") from None
    members = [_pick(_member(array, member.name), member.type) for member in kind]
    return pa.StructArray.from_arrays(members, fields=list(kind), mask=array.is_null())


def _records(array: pa.StructArray) -> list[Json]:
    try:
        return list(_without_far_times(array).to_pylist(maps_as_pydicts="strict"))
    except KeyError as error:
        raise ValueError(f"a map is damaged: {error}") from None


def _check(action: object) -> Json:
    if not isinstance(action, dict):
        raise ValueError("a line is not an action")
    for kind in action.keys() & _REQUIRED.keys():
        if (fields := action[kind]) is None:
            continue
        if not isinstance(fields, dict):
            raise ValueError(f"its {kind} is not an object")
        for name, wanted in _REQUIRED[kind].items():
            if not isinstance(fields.get(name), wanted):
                raise ValueError(f"its {kind} has no {name}")
        if vector := fields.get("deletionVector"):
            _check({"deletionVector": vector})
    return action


def _without_far_times(array: pa.Array) -> pa.Array:
    """Makes null, which for a bound means unknown, of what Python's dates cannot hold."""
    kind = array.type
    if pa.types.is_struct(kind):
        members = [_without_far_times(array.field(i)) for i in range(kind.num_fields)]
        return pa.StructArray.from_arrays(members, fields=list(kind), mask=array.is_null())
    if not pa.types.is_date(kind) and not pa.types.is_timestamp(kind):
        return array
    per_day = {"s": 86_400, "ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}.get(
        getattr(kind, "unit", ""), 1
    )
    counts = array.view(pa.int32() if kind.bit_width == 32 else pa.int64())
    days = pc.divide(counts.cast(pa.float64(), safe=False), per_day)
    return pc.if_else(
        pc.and_(pc.greater_equal(days, _FIRST_DAY), pc.less(days, _LAST_DAY + 1)), array, None
    )
