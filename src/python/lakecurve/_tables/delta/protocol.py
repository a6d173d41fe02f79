"""Which Delta tables can be read, rewritten and appended to, and what their schemas mean."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from lakecurve._tables.delta.actions import Json
from lakecurve._tables.delta.log import State, damaged
from lakecurve._tables.delta.storage import DeltaStore
from lakecurve._tables.model.columns import FIELD_ID, field_id
from lakecurve._tables.model.errors import UnsupportedTableError

_READABLE_FEATURES = {
    "columnMapping",
    "deletionVectors",
    "timestampNtz",
    "typeWidening",
    "typeWidening-preview",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantShredding",
    "variantShredding-preview",
    "variantType",  # A column of that type is refused.
    "variantType-preview",
}
# Each either asks nothing of a writer that only moves rows, or is honoured.
_WRITABLE_FEATURES = {
    "allowColumnDefaults",
    "appendOnly",
    "changeDataFeed",
    "checkConstraints",
    "deletionVectors",
    "domainMetadata",
    "generatedColumns",
    "identityColumns",
    "inCommitTimestamp",
    "invariants",
    "timestampNtz",
    "typeWidening",
    "typeWidening-preview",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantType",
    "variantType-preview",
}
_PLAIN_NAMES = {
    "clustering": "liquid clustering",
    "columnMapping": "column mapping",
    "rowTracking": "row tracking",
}
# Keys of a column's metadata that bind whoever adds rows.
_COLUMN_RULES = {
    "CURRENT_DEFAULT": "column defaults",
    "__CHAR_VARCHAR_TYPE_STRING": "char and varchar lengths",
    "delta.generationExpression": "generated columns",
    "delta.identity.start": "identity columns",
    "delta.invariants": "invariants",
}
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
}


def features(protocol: Json) -> set[str]:
    return {*(protocol.get("readerFeatures") or ()), *(protocol.get("writerFeatures") or ())}


def is_set(properties: Mapping[str, str], name: str, *, default: bool = False) -> bool:
    return str(properties.get(name, default)).strip().lower() == "true"


def has_commit_timestamps(state: State) -> bool:
    enabled = is_set(state.properties, "delta.enableInCommitTimestamps")
    return enabled and "inCommitTimestamp" in features(state.protocol)


def has_type_widening(state: State) -> bool:
    return any(name.startswith("typeWidening") for name in features(state.protocol))


def _maps_columns(metadata: Json) -> bool:
    mode = (metadata.get("configuration") or {}).get("delta.columnMapping.mode", "none")
    return str(mode).lower() != "none"


def check_readable(state: State) -> None:
    _check_version(state, "Reader", 3)
    _refuse(set(state.protocol.get("readerFeatures") or ()) - _READABLE_FEATURES, "reading")


def check_writable(state: State) -> None:
    _check_version(state, "Writer", 7)
    mapping = {"columnMapping"} if _maps_columns(state.metadata) else set()
    _refuse(features(state.protocol) - _WRITABLE_FEATURES | mapping, "writing")


def _check_version(state: State, role: str, newest: int) -> None:
    if (version := state.protocol[f"min{role}Version"]) > newest:
        raise UnsupportedTableError(
            f"the Delta protocol of {role.lower()} version {version} is not supported; the newest "
            f"is {newest}"
        )


def _refuse(refused: set[str], use: str) -> None:
    if refused:
        names = (f"{n} ({_PLAIN_NAMES[n]})" if n in _PLAIN_NAMES else n for n in sorted(refused))
        raise UnsupportedTableError(
            f"Delta table features not supported for {use}: {', '.join(names)}"
        )


def check_no_mirrors(properties: Mapping[str, str]) -> None:
    """Refuses a table that lists its files for other readers too: the lists would go stale."""
    manifests, formats = (
        "delta.compatibility.symlinkFormatManifest.enabled",
        "delta.universalFormat.enabledFormats",
    )
    if is_set(properties, manifests) or properties.get(formats):
        raise UnsupportedTableError(
            f"table property {formats if properties.get(formats) else manifests} is not supported: "
            "the lists of files that it keeps for other readers would go stale"
        )


def row_schema(store: DeltaStore, metadata: Json) -> pa.Schema:
    """Checks the metadata too. Under column mapping, columns have field ids."""
    try:
        provider = metadata["format"]["provider"]
        fields = json.loads(metadata["schemaString"])["fields"]
        schema = pa.schema(
            _arrow_type({"type": "struct", "fields": fields}, "", _maps_columns(metadata))
        )
        for name in metadata.get("partitionColumns") or ():
            schema.field(name)
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise damaged(store, f"its metadata has no usable format or schema ({error!r})") from None
    if provider != "parquet":
        raise UnsupportedTableError(f"Delta tables of {provider} files are not supported")
    return schema


def stored_names(metadata: Json) -> dict[int, list[str]]:
    """By field id, the names under which mapped columns are stored."""
    columns = _all_fields(json.loads(metadata["schemaString"])) if _maps_columns(metadata) else ()
    return {number: [name] for number, name in map(_mapping, columns)}


def stored_name(column: pa.Field, names: Mapping[int, Sequence[str]]) -> str:
    number = field_id(column)
    return str(column.name) if number is None else names[number][0]


def _mapping(column: Json) -> tuple[int, str]:
    facts = column["metadata"]
    return int(facts["delta.columnMapping.id"]), str(facts["delta.columnMapping.physicalName"])


def check_appendable(schema: Json, properties: Mapping[str, str]) -> None:
    """Refuses a table with rules for new rows that take a SQL engine to evaluate."""
    rules = {
        f"{rule} ({column['name']})"
        for column in _all_fields(schema)
        for key, rule in _COLUMN_RULES.items()
        if key in (column.get("metadata") or {})
    }
    rules |= {f"CHECK constraints ({p})" for p in properties if p.startswith("delta.constraints.")}
    if rules:
        raise UnsupportedTableError(
            f"append does not support {', '.join(sorted(rules))}: add the rows with another "
            "writer, then optimize"
        )


def _all_fields(kind: Any) -> Iterator[Json]:
    if isinstance(kind, dict):
        for column in kind.get("fields", ()):
            yield column
            yield from _all_fields(column["type"])
        for key in ("elementType", "keyType", "valueType"):
            yield from _all_fields(kind.get(key))


def _arrow_type(kind: Any, name: str, is_mapped: bool) -> pa.DataType:
    def child(child_name: str, child_kind: Any, nullable: bool) -> pa.Field:
        path = f"{name}.{child_name}" if name else child_name
        return pa.field(child_name, _arrow_type(child_kind, path, is_mapped), nullable)

    def member(column: Json) -> pa.Field:
        found = child(column["name"], column["type"], column["nullable"])
        return found.with_metadata({FIELD_ID: str(_mapping(column)[0])}) if is_mapped else found

    match kind:
        case {"type": "struct", "fields": [_, *_] as members}:
            return pa.struct([member(each) for each in members])
        case {"type": "array"}:
            return pa.list_(child("element", kind["elementType"], kind["containsNull"]))
        case {"type": "map"}:
            value = child("value", kind["valueType"], kind["valueContainsNull"])
            return pa.map_(child("key", kind["keyType"], False), value)
        case {"type": "udt"}:
            return _arrow_type(kind["sqlType"], name, is_mapped)
        case str() if kind in _PRIMITIVES:
            return _PRIMITIVES[kind]
        case str() if decimal := re.fullmatch(r"decimal\(\s*(\d+)\s*,\s*(\d+)\s*\)", kind):
            return pa.decimal128(int(decimal[1]), int(decimal[2]))
    raise UnsupportedTableError(f"column {name!r} has the type {kind}, which is not supported")
