"""Delta schemas, in Arrow's terms."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from lakecurve._tables.delta.actions import Json
from lakecurve._tables.delta.log import damaged
from lakecurve._tables.delta.storage import DeltaStore
from lakecurve._tables.model.columns import FIELD_ID, SPECIAL_TYPE, VARIANT
from lakecurve._tables.model.errors import UnsupportedTableError

_PRIMITIVES = {
    "binary": pa.binary(),
    "boolean": pa.bool_(),
    "byte": pa.int8(),
    "date": pa.date32(),
    "double": pa.float64(),
    "float": pa.float32(),
    "integer": pa.int32(),
    "long": pa.int64(),
    "short": pa.int16(),
    "string": pa.string(),
    "timestamp": pa.timestamp("us", "UTC"),
    "timestamp_ntz": pa.timestamp("us"),
    "variant": VARIANT,
    "void": pa.null(),
}


def mapping_mode(metadata: Json) -> str:
    mode = str((metadata.get("configuration") or {}).get("delta.columnMapping.mode", "none"))
    if mode.lower() not in ("none", "name", "id"):
        raise UnsupportedTableError(f"the column mapping mode {mode!r} is not supported")
    return mode.lower()


def row_schema(store: DeltaStore, metadata: Json, *, physical: bool = False) -> pa.Schema:
    """Checks the metadata too. Mapped columns have field ids, and on request `physical` names."""
    is_mapped = mapping_mode(metadata) != "none"
    try:
        provider = metadata["format"]["provider"]
        columns = json.loads(metadata["schemaString"])["fields"]
        converter = _Converter(is_mapped, physical)
        schema = pa.schema(converter.convert({"type": "struct", "fields": columns}, ""))
        if unknown := set(metadata.get("partitionColumns") or ()) - {c["name"] for c in columns}:
            raise KeyError(min(unknown))
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise damaged(store, f"its metadata has no usable format or schema ({error!r})") from None
    if provider != "parquet":
        raise UnsupportedTableError(f"Delta tables of {provider} files are not supported")
    return schema


def stored_names(metadata: Json) -> dict[int, str]:
    """By field id, the physical names of mapped columns."""
    return {} if mapping_mode(metadata) == "none" else dict(map(_mapping, all_columns(metadata)))


def partition_keys(metadata: Json) -> list[str]:
    """What the log and directories call the partition columns."""
    names = metadata.get("partitionColumns") or []
    if mapping_mode(metadata) == "none":
        return list(names)
    columns = {each["name"]: each for each in json.loads(metadata["schemaString"])["fields"]}
    return [_mapping(columns[name])[1] for name in names]


def all_columns(metadata: Json) -> Iterator[Json]:
    """At every depth, as the log spells them."""

    def walk(kind: Any) -> Iterator[Json]:
        if isinstance(kind, dict):
            for column in kind.get("fields", ()):
                yield column
                yield from walk(column["type"])
            for key in ("elementType", "keyType", "valueType"):
                yield from walk(kind.get(key))

    return walk(json.loads(metadata["schemaString"]))


def _mapping(column: Json) -> tuple[int, str]:
    facts = column["metadata"]
    return int(facts["delta.columnMapping.id"]), str(facts["delta.columnMapping.physicalName"])


class _Converter:
    def __init__(self, is_mapped: bool, physical: bool) -> None:
        self._is_mapped = is_mapped
        self._physical = physical

    def convert(self, kind: Any, path: str) -> pa.DataType:
        match kind:
            case {"type": "struct", "fields": [_, *_] as members}:
                return pa.struct([self._member(each, path) for each in members])
            case {"type": "array"}:
                return pa.list_(
                    self._child(path, "element", kind["elementType"], kind["containsNull"])
                )
            case {"type": "map"}:
                value = self._child(path, "value", kind["valueType"], kind["valueContainsNull"])
                return pa.map_(self._child(path, "key", kind["keyType"], False), value)
            case {"type": "udt"}:  # Mapping does not reach into one.
                return _Converter(False, False).convert(kind["sqlType"], path)
            case str() if kind in _PRIMITIVES:
                return _PRIMITIVES[kind]
            case str() if decimal := re.fullmatch(r"decimal\(\s*(\d+)\s*,\s*(\d+)\s*\)", kind):
                return pa.decimal128(int(decimal[1]), int(decimal[2]))
        raise UnsupportedTableError(f"column {path!r} has the type {kind}, which is not supported")

    def _member(self, column: Json, parent: str) -> pa.Field:
        found = self._child(parent, column["name"], column["type"], column["nullable"])
        if not self._is_mapped:
            return found
        number, name = _mapping(column)
        found = found.with_metadata({**(found.metadata or {}), FIELD_ID: str(number)})
        return found.with_name(name) if self._physical else found

    def _child(self, parent: str, name: str, kind: Any, nullable: bool) -> pa.Field:
        converted = self.convert(kind, f"{parent}.{name}" if parent else name)
        metadata = {SPECIAL_TYPE: kind} if kind == "variant" else None
        return pa.field(name, converted, nullable or kind == "void", metadata)
