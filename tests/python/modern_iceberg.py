"""An Iceberg table of format version 3, written and read by the specification alone.

pyiceberg can do neither. It only gives the Avro schemas and the catalog's database.
"""

import contextlib
import json
import sqlite3
import struct
import time
import uuid
import zlib
from pathlib import Path

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
from lakes import IcebergLake
from pyiceberg import manifest
from pyiceberg.types import StructType
from pyiceberg.utils.schema_conversion import AvroSchemaConversion
from pyroaring import BitMap64

_ROW_ID, _CHANGED = 2147483540, 2147483539
_DATA, _POSITIONS, _EQUALITY = range(3)
_DELETED = 2
_TYPES = {"id": "long", "secret": "string", "v": "variant", "nothing": "unknown"}


class ModernIceberg(IcebergLake):
    """Its rows are dicts by column name, with `row_id` and `changed` once they are read."""

    def __init__(self, folder, properties=()):
        super().__init__(folder)
        self.create(pa.schema({"id": pa.int64()}), (), dict(properties))
        (self.root / "data").mkdir()
        fields = [_field(number, *each) for number, each in enumerate(_TYPES.items(), 1)]
        with self.changing() as metadata:
            metadata |= {"format-version": 3, "next-row-id": 0, "last-column-id": len(fields)}
            metadata["schemas"][0]["fields"] = fields

    @property
    def table(self):
        return self.catalog, "db.t"

    def _execute(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.folder / "catalog.db")) as database, database:
            return database.execute(statement, values).fetchone()

    def metadata(self):
        (location,) = self._execute("SELECT metadata_location FROM iceberg_tables")
        return json.loads(_path(location).read_text())

    @contextlib.contextmanager
    def changing(self):
        """Commits what the body makes of the metadata."""
        yield (metadata := self.metadata())
        location = self._place("metadata", ".metadata.json", "00000-")
        _path(location).write_text(json.dumps(metadata))
        self._execute("UPDATE iceberg_tables SET metadata_location = ?", location)

    def _place(self, directory, suffix, prefix=""):
        return f"file://{self.root}/{directory}/{prefix}{uuid.uuid4()}{suffix}"

    def version(self):
        return self.metadata().get("current-snapshot-id")

    def properties(self):
        return self.metadata()["properties"]

    def snapshot(self, version=None):
        wanted = version or self.version()
        return next((s for s in self.metadata()["snapshots"] if s["snapshot-id"] == wanted), None)

    def manifests(self, version=None):
        snapshot = self.snapshot(version)
        assert snapshot or not version
        return read_avro(snapshot["manifest-list"]) if snapshot else []

    def entries(self, content, version=None):
        """The live files, with the `age` and `first_row_id` that they inherit."""
        files = []
        for listed in self.manifests(version):
            next_id = listed["first_row_id"]
            for entry in read_avro(listed["manifest_path"]):
                file, age = entry["data_file"], entry["sequence_number"]
                if entry["status"] == _DELETED or file["content"] != content:
                    continue
                if content == _DATA and file["first_row_id"] is None:
                    file["first_row_id"], next_id = next_id, next_id + file["record_count"]
                files.append(file | {"age": listed["sequence_number"] if age is None else age})
        return files

    def files(self):
        return [_path(file["file_path"]) for file in self.entries(_DATA)]

    def _fields(self, schema_id=None):
        metadata = self.metadata()
        return metadata["schemas"][
            metadata["current-schema-id"] if schema_id is None else schema_id
        ]["fields"]

    def _live(self, version):
        """Each row, with its file and its position."""
        vectors = {}
        for vector in self.entries(_POSITIONS, version):
            start, size = vector["content_offset"], vector["content_size_in_bytes"]
            bitmap = _path(vector["file_path"]).read_bytes()[start + 8 : start + size - 4]
            assert vector["referenced_data_file"] not in vectors
            vectors[vector["referenced_data_file"]] = BitMap64.deserialize(bitmap)
        keys = [
            (file["age"], key) for file in self.entries(_EQUALITY, version) for key in _by_id(file)
        ]
        fields = self._fields(version and self.snapshot(version)["schema-id"])
        for file in self.entries(_DATA, version):
            for position, stored in enumerate(_by_id(file)):
                if position in vectors.get(file["file_path"], ()) or any(
                    age > file["age"] and all(stored.get(i) == key[i] for i in key)
                    for age, key in keys
                ):
                    continue
                row = {f["name"]: stored.get(f["id"], f.get("initial-default")) for f in fields}
                row |= {"row_id": file["first_row_id"] + position, "changed": file["age"]}
                kept = {"row_id": stored.get(_ROW_ID), "changed": stored.get(_CHANGED)}
                yield (
                    row | {name: each for name, each in kept.items() if each is not None},
                    file,
                    position,
                )

    def rows(self, version=None):
        rows = sorted((row for row, _, _ in self._live(version)), key=lambda row: row["row_id"])
        assert all(row["row_id"] < self.metadata()["next-row-id"] for row in rows)
        return rows

    def append(self, rows):
        self._commit(self._write(rows))

    def delete_equal(self, keys):
        file = self._write(pa.table(keys))
        ids = [each["id"] for each in self._fields() if each["name"] in keys]
        self._commit(file | {"content": _EQUALITY, "equality_ids": ids})

    def delete_by_position(self, row_id):
        ((file, position),) = [
            (f, at) for row, f, at in self._live(None) if row["row_id"] == row_id
        ]
        live = {at for _, each, at in self._live(None) if each == file}
        deleted = BitMap64(set(range(file["record_count"])) - live | {position})
        body = struct.pack("<I", 1681511377) + deleted.serialize()
        blob = struct.pack(">I", len(body)) + body + struct.pack(">I", zlib.crc32(body))
        _path(location := self._place("data", ".puffin")).write_bytes(b"PFA1" + blob)
        vector = _describe(location, len(deleted)) | {
            "content": _POSITIONS,
            "file_format": "PUFFIN",
        }
        place = {"content_offset": 4, "content_size_in_bytes": len(blob)}
        self._commit(vector | place | {"referenced_data_file": file["file_path"]})

    def rename(self, old, new):
        self._change_schema([f | {"name": new} if f["name"] == old else f for f in self._fields()])

    def drop_and_add(self, name):
        unused = {"id": self.metadata()["last-column-id"] + 1}
        self._change_schema([f | unused if f["name"] == name else f for f in self._fields()])

    def add_column(self, name, kind="long", **more):
        field = _field(self.metadata()["last-column-id"] + 1, name, kind)
        self._change_schema(
            [*self._fields(), field | {k.replace("_", "-"): v for k, v in more.items()}]
        )

    def _change_schema(self, fields):
        with self.changing() as metadata:
            number = metadata["current-schema-id"] = len(metadata["schemas"])
            metadata["schemas"].append({"type": "struct", "schema-id": number, "fields": fields})
            metadata["last-column-id"] = max(metadata["last-column-id"], *(f["id"] for f in fields))

    def _write(self, rows):
        ids = {each["name"]: str(each["id"]) for each in self._fields()}
        fields = [each.with_metadata({"PARQUET:field_id": ids[each.name]}) for each in rows.schema]
        location = self._place("data", ".parquet")
        pq.write_table(
            pa.table(rows.columns, pa.schema(fields)), _path(location), compression="none"
        )
        return _describe(location, len(rows))

    def _commit(self, file):
        with self.changing() as metadata:
            number, first_id = metadata["last-sequence-number"] + 1, metadata["next-row-id"]
            snapshot_id, now = uuid.uuid4().int >> 66, time.time_ns() // 1_000_000
            is_data = file["content"] == _DATA
            kept = self.manifests()
            if target := file.get("referenced_data_file"):
                kept = [self._without_vector(each, target) for each in kept]
            entry = {"status": 1, "snapshot_id": snapshot_id, "data_file": file}
            listed = self._manifest([entry]) | {
                "content": int(not is_data),
                "sequence_number": number,
                "min_sequence_number": number,
                "added_snapshot_id": snapshot_id,
                "first_row_id": first_id if is_data else None,
            }
            location = self._place("metadata", ".avro", "snap-")
            _write(location, manifest.MANIFEST_LIST_FILE_SCHEMAS[3], [listed, *kept])
            snapshot = {
                "snapshot-id": snapshot_id,
                "parent-snapshot-id": self.version(),
                "sequence-number": number,
                "timestamp-ms": now,
                "manifest-list": location,
                "summary": {"operation": "append" if is_data else "delete"},
                "schema-id": metadata["current-schema-id"],
                "first-row-id": first_id,
                "added-rows": file["record_count"] * is_data,
            }
            metadata["snapshots"].append(snapshot)
            metadata["snapshot-log"].append({"snapshot-id": snapshot_id, "timestamp-ms": now})
            metadata["refs"]["main"] = {"type": "branch", "snapshot-id": snapshot_id}
            metadata["next-row-id"] += snapshot["added-rows"]
            metadata |= {
                "current-snapshot-id": snapshot_id,
                "last-sequence-number": number,
                "last-updated-ms": now,
            }

    def _without_vector(self, listed, target):
        entries = read_avro(listed["manifest_path"])
        kept = [each for each in entries if each["data_file"]["referenced_data_file"] != target]
        return listed if kept == entries else listed | self._manifest(kept)

    def _manifest(self, entries):
        location = self._place("metadata", ".avro")
        file = manifest.data_file_with_partition(StructType(), 3)
        _write(location, manifest.manifest_entry_schema_with_data_file(3, file), entries)
        listed = {
            "manifest_path": location,
            "manifest_length": _path(location).stat().st_size,
            "partition_spec_id": 0,
        }
        for status, name in enumerate(["existing", "added", "deleted"]):
            counts = [
                each["data_file"]["record_count"] for each in entries if each["status"] == status
            ]
            listed |= {f"{name}_files_count": len(counts), f"{name}_rows_count": sum(counts)}
        return listed


def _path(location):
    return Path(location.removeprefix("file://"))


def _field(number, name, kind):
    return {"id": number, "name": name, "type": kind, "required": False}


def _describe(location, row_count):
    return {
        "content": _DATA,
        "file_path": location,
        "file_format": "PARQUET",
        "partition": {},
        "record_count": row_count,
        "file_size_in_bytes": _path(location).stat().st_size,
    }


def _by_id(file):
    rows = pq.ParquetFile(_path(file["file_path"]), arrow_extensions_enabled=False).read()
    ids = {each.name: int(each.metadata[b"PARQUET:field_id"]) for each in rows.schema}
    return [{ids[name]: value for name, value in row.items()} for row in rows.to_pylist()]


def read_avro(location):
    with _path(str(location)).open("rb") as stream:
        return list(fastavro.reader(stream))


def _write(location, schema, records):
    with _path(location).open("wb") as stream:
        fastavro.writer(stream, AvroSchemaConversion().iceberg_to_avro(schema, "record"), records)
