"""A Delta table with every newer feature, written and read by the protocol alone.

deltalake cannot commit to such a table, and gives no row ids.
"""

import json
import time
import uuid
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq
from lakes import DeltaLake

_READER_FEATURES = ["columnMapping", "deletionVectors", "variantType"]
_WRITER_FEATURES = ["checkpointProtection", "clustering", "domainMetadata", "rowTracking"]
_HIDDEN = {"row_id": "_row-id-col", "changed": "_row-commit-version-col"}
_TYPES = {"id": "long", "secret": "string", "v": "variant", "nothing": "void"}


class ModernDelta(DeltaLake):
    """Its rows are dicts by display name, with `row_id` and `changed` once they are read."""

    def __init__(self, folder, properties=()):
        super().__init__(folder)
        self._deleted = {}  # By a vector's name.
        (self.root / "_delta_log").mkdir(parents=True)
        configuration = {
            "delta.columnMapping.mode": "name",
            "delta.columnMapping.maxColumnId": str(len(_TYPES)),
            "delta.enableRowTracking": "true",
            "delta.rowTracking.materializedRowIdColumnName": _HIDDEN["row_id"],
            "delta.rowTracking.materializedRowCommitVersionColumnName": _HIDDEN["changed"],
        }
        fields = [_field(number, *each) for number, each in enumerate(_TYPES.items(), 1)]
        metadata = {
            "id": str(uuid.uuid4()),
            "format": {"provider": "parquet", "options": {}},
            "schemaString": json.dumps({"type": "struct", "fields": fields}),
            "partitionColumns": [],
            "configuration": configuration | dict(properties),
        }
        protocol = {
            "minReaderVersion": 3,
            "minWriterVersion": 7,
            "readerFeatures": _READER_FEATURES,
            "writerFeatures": _READER_FEATURES + _WRITER_FEATURES,
        }
        self.commit({"protocol": protocol}, {"metaData": metadata})
        self.cluster_by("id")

    @property
    def table(self):
        return self.root

    def version(self):
        return len(list(self.root.glob(f"_delta_log/{'?' * 20}.json"))) - 1

    def commit(self, *actions):
        super().commit({"commitInfo": {"timestamp": _now()}}, *actions)

    def properties(self):
        return self._replay()[0]["configuration"]

    def files(self):
        return [self.root / unquote(path) for path in self._replay()[1]]

    def _replay(self, version=None):
        metadata, adds, mark = None, {}, -1
        for number in range((self.version() if version is None else version) + 1):
            metadata = next(iter(self.actions("metaData", number)), metadata)
            for remove in self.actions("remove", number):
                assert remove.get("deletionVector") == adds.pop(remove["path"]).get(
                    "deletionVector"
                )
            adds |= {add["path"]: add for add in self.actions("add", number)}
            for domain in self.actions("domainMetadata", number):
                mark = json.loads(domain["configuration"]).get("rowIdHighWaterMark", mark)
        return metadata, adds, mark

    def _columns(self, version=None):
        fields = json.loads(self._replay(version)[0]["schemaString"])["fields"]
        return {each["name"]: each["metadata"]["delta.columnMapping.id"] for each in fields}

    def _rows_of(self, add, columns):
        """By position."""
        deleted = self._deleted.get(add.get("deletionVector", {}).get("pathOrInlineDv"), ())
        file = pq.ParquetFile(self.root / unquote(add["path"]), arrow_extensions_enabled=False)
        for column in file.schema_arrow:
            if column.name not in _HIDDEN.values():
                assert column.name == f"col-{column.metadata[b'PARQUET:field_id'].decode()}"
        rows = {}
        for position, stored in enumerate(file.read().to_pylist()):
            row = {name: stored.get(f"col-{number}") for name, number in columns.items()}
            fresh = {
                "row_id": add["baseRowId"] + position,
                "changed": add["defaultRowCommitVersion"],
            }
            kept = {name: stored.get(hidden) for name, hidden in _HIDDEN.items()}
            row |= fresh | {name: value for name, value in kept.items() if value is not None}
            if position not in deleted:
                rows[position] = row
        return rows

    def rows(self, version=None):
        columns, (_, adds, mark) = self._columns(version), self._replay(version)
        rows = [row for add in adds.values() for row in self._rows_of(add, columns).values()]
        assert all(row["row_id"] <= mark for row in rows)
        return sorted(rows, key=lambda row: row["row_id"])

    def append(self, rows):
        columns, mark = self._columns(), self._replay()[2]
        fields = [
            pa.field(f"col-{columns[each.name]}", each.type).with_metadata(
                {"PARQUET:field_id": str(columns[each.name])}
            )
            for each in rows.schema
        ]
        path = self.root / f"part-{uuid.uuid4()}.parquet"
        pq.write_table(pa.table(rows.columns, pa.schema(fields)), path, compression="none")
        add = {
            "path": path.name,
            "partitionValues": {},
            "size": path.stat().st_size,
            "modificationTime": _now(),
            "dataChange": True,
            "stats": json.dumps({"numRecords": len(rows)}),
            "baseRowId": mark + 1,
            "defaultRowCommitVersion": self.version() + 1,
        }
        self.commit({"add": add}, _domain("delta.rowTracking", rowIdHighWaterMark=mark + len(rows)))

    def delete_by_position(self, row_id):
        columns = self._columns()
        for add in self._replay()[1].values():
            rows = self._rows_of(add, columns)
            kept = {position for position, row in rows.items() if row["row_id"] != row_id}
            if len(kept) < len(rows):
                deleted = sorted(set(range(json.loads(add["stats"])["numRecords"])) - kept)
                self.delete_rows(self.root / unquote(add["path"]), deleted, removed_at=_now())
                self._deleted[self.actions("add")[0]["deletionVector"]["pathOrInlineDv"]] = deleted

    def cluster_by(self, *names):
        paths = [[f"col-{self._columns()[name]}"] for name in names]
        self.commit(_domain("delta.clustering", clusteringColumns=paths))

    def rename(self, old, new):
        self._change_schema(lambda each, _: each | {"name": new} if each["name"] == old else each)

    def drop_and_add(self, name):
        self._change_schema(
            lambda each, unused: (
                _field(unused, name, each["type"]) if each["name"] == name else each
            )
        )

    def _change_schema(self, change):
        metadata = self._replay()[0]
        unused = int(metadata["configuration"]["delta.columnMapping.maxColumnId"]) + 1
        fields = [change(each, unused) for each in json.loads(metadata["schemaString"])["fields"]]
        highest = max(unused - 1, *(each["metadata"]["delta.columnMapping.id"] for each in fields))
        metadata["configuration"]["delta.columnMapping.maxColumnId"] = str(highest)
        metadata["schemaString"] = json.dumps({"type": "struct", "fields": fields})
        self.commit({"metaData": metadata})


def _now():
    return time.time_ns() // 1_000_000


def _field(number, name, kind):
    mapping = {
        "delta.columnMapping.id": number,
        "delta.columnMapping.physicalName": f"col-{number}",
    }
    return {"name": name, "type": kind, "nullable": True, "metadata": mapping}


def _domain(name, **settings):
    return {
        "domainMetadata": {"domain": name, "configuration": json.dumps(settings), "removed": False}
    }
