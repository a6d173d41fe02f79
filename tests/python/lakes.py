"""Real Delta and Iceberg tables behind one interface, written and read by their own libraries."""

import base64
import json
import os
import re
import struct
import uuid
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import deltalake
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyiceberg import manifest
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.table import Table, update
from pyiceberg.table.snapshots import Operation, Snapshot, Summary
from pyroaring import BitMap64

_TO_Z85 = bytes.maketrans(
    base64._b85alphabet,
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#",
)
_TIMES = re.compile(
    r'("(?:timestamp|deletionTimestamp|modificationTime|timestamp-ms|last-updated-ms)": ?)(\d{13})'
)


def z85(data: bytes) -> str:
    return base64.b85encode(data, pad=True).translate(_TO_Z85).decode()


def bag(rows: pa.Table) -> list[str]:
    """The rows in a form that compares equal whatever their order, and with NaN equal to NaN."""
    return sorted(map(repr, rows.to_pylist()))


def _age_tombstones(checkpoint: Path, milliseconds: int) -> None:
    rows = pq.read_table(checkpoint)
    removes = rows["remove"].combine_chunks()
    members = [removes.field(i) for i in range(removes.type.num_fields)]
    position = removes.type.get_field_index("deletionTimestamp")
    members[position] = pc.subtract(members[position], milliseconds)
    aged = pa.StructArray.from_arrays(members, fields=list(removes.type), mask=removes.is_null())
    pq.write_table(rows.set_column(rows.column_names.index("remove"), "remove", aged), checkpoint)


class Lake:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def fill(
        self,
        *batches: pa.Table | Mapping[str, Any],
        partition_by: Sequence[str] = (),
        properties: Mapping[str, str] | None = None,
    ) -> None:
        """Creates the table, and appends each batch in a commit of its own."""
        self.create(pa.table(batches[0]).schema, partition_by, properties or {})
        for batch in batches:
            self.append(pa.table(batch))

    def column(self, name: str, where: str | None = None) -> list[Any]:
        return sorted(self.read(where)[name].to_pylist())

    def on_disk(self) -> set[Path]:
        return {path for path in self.root.rglob("*") if path.is_file()}

    def pass_days(self, days: float) -> None:
        """Moves every time that the table records, and those of its files, into the past."""
        milliseconds = round(days * 86_400_000)
        for path in self.on_disk():
            written = path.stat().st_mtime - milliseconds / 1000
            if path.suffix == ".json":
                text = _TIMES.sub(lambda m: f"{m[1]}{int(m[2]) - milliseconds}", path.read_text())
                path.write_text(text)
            elif path.name.endswith(".checkpoint.parquet"):
                _age_tombstones(path, milliseconds)
            os.utime(path, (written, written))

    def litter(self) -> set[Path]:
        """Files that lakecurve wrote and that are not in the table."""
        return {path for path in self.on_disk() if "lakecurve" in path.name} - set(self.files())


class DeltaLake(Lake):
    @property
    def root(self) -> Path:
        return self.folder / "a table"

    @property
    def table(self) -> deltalake.DeltaTable:
        return deltalake.DeltaTable(self.root)

    @property
    def arguments(self) -> list[str]:
        return [str(self.root)]

    def create(self, schema: pa.Schema, partition_by: Sequence[str], properties: Mapping) -> None:
        deltalake.DeltaTable.create(
            self.root,
            schema,
            partition_by=list(partition_by),
            configuration=properties,
            raise_if_key_not_exists=False,
        )

    def append(self, rows: pa.Table | Mapping[str, Any]) -> None:
        deltalake.write_deltalake(self.root, pa.table(rows), mode="append")

    def read(self, where: str | None = None, version: int | None = None) -> pa.Table:
        table = deltalake.DeltaTable(self.root, version)
        return table.to_pyarrow_table(filters=where, engine="datafusion")

    def files(self, where: str | None = None) -> list[Path]:
        """Those that the library's reader does not skip."""
        paths = self.table.file_uris(file_pruning_predicate=where)
        return [Path(path.replace("a%20table", "a table")) for path in paths]

    def version(self) -> int:
        return self.table.version()

    def properties(self) -> Mapping[str, str]:
        return self.table.metadata().configuration

    def set_properties(self, properties: Mapping[str, str]) -> None:
        """By the protocol, since deltalake would act on some of them."""
        found = (
            each for v in range(self.version(), -1, -1) for each in self.actions("metaData", v)
        )
        metadata = next(found)
        metadata["configuration"] |= properties
        self.commit({"metaData": metadata})

    def add_column(self, name: str) -> None:
        self.table.alter.add_columns(deltalake.Field(name, "long"))

    def actions(self, kind: str, version: int | None = None) -> list[dict[str, Any]]:
        """Those of one kind in a commit, by default the latest."""
        commits = sorted((self.root / "_delta_log").glob("?" * 20 + ".json"))
        path = commits[-1] if version is None else self._commit_path(version)
        return [a[kind] for a in map(json.loads, path.read_text().splitlines()) if kind in a]

    def commit(self, *actions: Mapping[str, Any]) -> None:
        """For what deltalake does not write."""
        text = "".join(json.dumps(action) + "\n" for action in actions)
        self._commit_path(self.version() + 1).write_text(text)

    def _commit_path(self, version: int) -> Path:
        return self.root / "_delta_log" / f"{version:020}.json"

    def add_file(self, name: str, rows: pa.Table, path: str | None = None, **options: Any) -> None:
        """Commits a file as another writer might have written it, with no statistics."""
        pq.write_table(rows, self.root / name, **options)
        self.adopt(self.root / name, path)

    def adopt(self, file: Path, path: str | None = None) -> None:
        """Moves a file into the table."""
        facts = {"size": file.rename(self.root / file.name).stat().st_size, "modificationTime": 0}
        facts |= {"path": path or quote(file.name), "partitionValues": {}, "dataChange": True}
        self.commit({"add": facts})

    def enable(self, *features: str, readers: Sequence[str] = ()) -> None:
        versions = {"minReaderVersion": 3, "minWriterVersion": 7}
        names = {"readerFeatures": list(readers), "writerFeatures": [*features, *readers]}
        self.commit({"protocol": versions | names})

    def allow_row_deletes(self) -> None:
        self.enable(readers=["deletionVectors"])

    def delete_rows(
        self,
        file: Path,
        positions: Sequence[int],
        storage: str = "u",
        length: int | None = None,
        removed_at: int = 1,
    ) -> None:
        """Gives a file a deletion vector, cut to `length` bytes."""
        adds = (add for v in range(self.version(), -1, -1) for add in self.actions("add", v))
        add = next(add for add in adds if self.root / unquote(add["path"]) == file)
        data = (struct.pack("<I", 1681511377) + BitMap64(positions).serialize())[:length]
        vector = {"storageType": storage, "sizeInBytes": len(data), "cardinality": len(positions)}
        if storage == "i":
            vector["pathOrInlineDv"] = z85(data)
        else:
            name = uuid.uuid4()
            path = self.root / "ab" / f"deletion_vector_{name}.bin"
            path.parent.mkdir(exist_ok=True)
            size, checksum = struct.pack(">I", len(data)), struct.pack(">I", zlib.crc32(data))
            path.write_bytes(b"\1" + size + data + checksum)
            vector["pathOrInlineDv"] = "ab" + z85(name.bytes) if storage == "u" else path.as_uri()
            vector["offset"] = 1
        remove = {key: add[key] for key in ("path", "deletionVector") if key in add}
        self.commit(
            {"remove": remove | {"dataChange": True, "deletionTimestamp": removed_at}},
            {"add": add | {"dataChange": True, "deletionVector": vector}},
        )


class _DeleteManifest(manifest.ManifestWriterV2):
    def content(self) -> manifest.ManifestContent:
        return manifest.ManifestContent.DELETES


class IcebergLake(Lake):
    def __init__(self, folder: Path, properties: Mapping[str, str] | None = None) -> None:
        """`properties` may put the warehouse somewhere other than `folder`."""
        super().__init__(folder)
        self.root = folder / "db" / "t"
        self._uri = f"sqlite:///{folder}/catalog.db"
        settings = {"uri": self._uri, "warehouse": f"file://{folder}", **(properties or {})}
        self.catalog = SqlCatalog("lake", **settings)

    @property
    def table(self) -> Table:
        return self.catalog.load_table("db.t")

    @property
    def arguments(self) -> list[str]:
        return ["db.t", "--catalog", "lake", "--option", f"uri={self._uri}"]

    def create(self, schema: pa.Schema, partition_by: Sequence[str], properties: Mapping) -> None:
        self.catalog.create_namespace("db")
        table = self.catalog.create_table("db.t", schema, properties=dict(properties))
        for name in partition_by:
            table.update_spec().add_identity(name).commit()

    def append(self, rows: pa.Table | Mapping[str, Any]) -> None:
        self.table.append(pa.table(rows))

    def read(self, where: str | None = None, version: int | None = None) -> pa.Table:
        return self.table.scan(where or "true", snapshot_id=version).to_arrow()

    def files(self, where: str | None = None) -> list[Path]:
        tasks = self.table.scan(where or "true").plan_files()
        return [Path(task.file.file_path.removeprefix("file://")) for task in tasks]

    def version(self) -> int | None:
        return self.table.metadata.current_snapshot_id

    def properties(self) -> Mapping[str, str]:
        return self.table.properties

    def set_properties(self, properties: Mapping[str, str]) -> None:
        self.table.transaction().set_properties(dict(properties)).commit_transaction()

    def add_column(self, name: str) -> None:
        self.table.update_schema().union_by_name(pa.schema({name: pa.int64()})).commit()

    def add_file(self, name: str, rows: pa.Table, **options: Any) -> None:
        (self.root / "data").mkdir(exist_ok=True)
        pq.write_table(rows, self.root / "data" / name, **options)
        self.table.add_files([f"file://{self.root}/data/{name}"])

    def allow_row_deletes(self) -> None:
        pass

    def delete_rows(self, file: Path, positions: Sequence[int]) -> None:
        self.add_delete_file({file: positions})

    def add_delete_file(self, positions: Mapping[Path, Sequence[int]]) -> None:
        """Commits one delete file for data files of one partition."""
        table = self.table
        pairs = sorted((f"file://{file}", row) for file, rows in positions.items() for row in rows)
        path = self.root / "data" / f"{uuid.uuid4()}-deletes.parquet"
        path.parent.mkdir(exist_ok=True)
        pq.write_table(pa.table(list(zip(*pairs, strict=True)), ["file_path", "pos"]), path)
        target = next(t.file for t in table.scan().plan_files() if t.file.file_path == pairs[0][0])
        deletes = manifest.DataFile.from_args(
            content=manifest.DataFileContent.POSITION_DELETES,
            file_path=f"file://{path}",
            file_format=manifest.FileFormat.PARQUET,
            partition=target.partition,
            record_count=len(pairs),
            file_size_in_bytes=path.stat().st_size,
            lower_bounds={2147483546: pairs[0][0].encode()},
            upper_bounds={2147483546: pairs[-1][0].encode()},
        )
        parent = table.current_snapshot()
        snapshot = Snapshot(
            snapshot_id=table.metadata.new_snapshot_id(),
            parent_snapshot_id=parent.snapshot_id,
            sequence_number=table.metadata.next_sequence_number(),
            manifest_list=f"{table.location()}/metadata/snap-{uuid.uuid4()}.avro",
            summary=Summary(Operation.DELETE, **parent.summary.additional_properties),
            schema_id=table.schema().schema_id,
        )
        ids = snapshot.snapshot_id, parent.snapshot_id, snapshot.sequence_number
        output = table.io.new_output(f"{table.location()}/metadata/{uuid.uuid4()}.avro")
        spec = table.specs()[target.spec_id]
        with _DeleteManifest(spec, table.schema(), output, ids[0], "null") as writer:
            writer.add(manifest.ManifestEntry.from_args(data_file=deletes))
        output = table.io.new_output(snapshot.manifest_list)
        with manifest.write_manifest_list(2, output, *ids, "null") as listing:
            listing.add_manifests([writer.to_manifest_file(), *parent.manifests(table.io)])
        move = update.SetSnapshotRefUpdate(ref_name="main", type="branch", snapshot_id=ids[0])
        self.catalog.commit_table(table, (), (update.AddSnapshotUpdate(snapshot=snapshot), move))


FORMATS = {"delta": DeltaLake, "iceberg": IcebergLake}
