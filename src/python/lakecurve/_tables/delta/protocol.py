"""Which Delta tables can be rewritten and appended to, and what their schemas mean."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from lakecurve._tables.delta.log import Json, Snapshot, damaged
from lakecurve._tables.delta.storage import DeltaStore
from lakecurve._tables.errors import UnsupportedTableError

# Each either asks nothing of a writer that only moves rows, or is honoured.
_SUPPORTED_FEATURES = {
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
    "variantType",  # A column of that type is refused.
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


def has_commit_timestamps(snapshot: Snapshot) -> bool:
    enabled = is_set(snapshot.properties, "delta.enableInCommitTimestamps")
    return enabled and "inCommitTimestamp" in features(snapshot.protocol)


def check_supported(snapshot: Snapshot) -> None:
    protocol = snapshot.protocol
    reader, writer = protocol["minReaderVersion"], protocol["minWriterVersion"]
    if reader > 3 or writer > 7:
        raise UnsupportedTableError(
            f"the Delta protocol of reader version {reader} and writer version {writer} is not "
            "supported; the newest is 3 and 7"
        )
    refused = features(protocol) - _SUPPORTED_FEATURES
    if snapshot.properties.get("delta.columnMapping.mode", "none").lower() != "none":
        refused.add("columnMapping")
    if refused:
        names = (f"{n} ({_PLAIN_NAMES[n]})" if n in _PLAIN_NAMES else n for n in sorted(refused))
        raise UnsupportedTableError(f"Delta table features not supported: {', '.join(names)}")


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
    """Checks the metadata too."""
    try:
        provider = metadata["format"]["provider"]
        fields = json.loads(metadata["schemaString"])["fields"]
        schema = pa.schema(_arrow_type({"type": "struct", "fields": fields}, ""))
        for name in metadata.get("partitionColumns") or ():
            schema.field(name)
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise damaged(store, f"its metadata has no usable format or schema ({error!r})") from None
    if provider != "parquet":
        raise UnsupportedTableError(f"Delta tables of {provider} files are not supported")
    return schema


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


def _arrow_type(kind: Any, name: str) -> pa.DataType:
    def child(child_name: str, child_kind: Any, nullable: bool) -> pa.Field:
        path = f"{name}.{child_name}" if name else child_name
        return pa.field(child_name, _arrow_type(child_kind, path), nullable)

    match kind:
        case {"type": "struct", "fields": [_, *_] as members}:
            return pa.struct([child(m["name"], m["type"], m["nullable"]) for m in members])
        case {"type": "array"}:
            return pa.list_(child("element", kind["elementType"], kind["containsNull"]))
        case {"type": "map"}:
            value = child("value", kind["valueType"], kind["valueContainsNull"])
            return pa.map_(child("key", kind["keyType"], False), value)
        case {"type": "udt"}:
            return _arrow_type(kind["sqlType"], name)
        case str() if kind in _PRIMITIVES:
            return _PRIMITIVES[kind]
        case str() if decimal := re.fullmatch(r"decimal\(\s*(\d+)\s*,\s*(\d+)\s*\)", kind):
            return pa.decimal128(int(decimal[1]), int(decimal[2]))
    raise UnsupportedTableError(f"column {name!r} has the type {kind}, which is not supported")
