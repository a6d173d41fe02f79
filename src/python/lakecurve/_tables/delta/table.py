"""The Delta adapter."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar
from urllib.parse import quote

import deltalake
import pyarrow as pa

from lakecurve import _native
from lakecurve._tables.columns import Leaf, Matcher
from lakecurve._tables.delta import (
    checkpoints,
    committing,
    log,
    partitions,
    protocol,
    publishing,
    vacuuming,
    values,
)
from lakecurve._tables.delta.log import Json
from lakecurve._tables.delta.retention import retention_seconds
from lakecurve._tables.delta.storage import DeltaStore, open_store
from lakecurve._tables.delta.vectors import DeletionVector, vector_location
from lakecurve._tables.errors import ConflictError
from lakecurve._tables.reading import Input
from lakecurve._tables.table import (
    BoundsRule,
    Change,
    DataFile,
    Partition,
    Table,
    group_rows,
    short_directory,
)
from lakecurve._tables.traits import GREGORIAN_SPARK, SPARK_VERSION
from lakecurve._tables.writing import NewFile, ParquetSettings
from lakecurve._warnings import warn

_STATISTICS_COLUMNS = "delta.dataSkippingStatsColumns"
_INDEXED_COLUMN_COUNT = "delta.dataSkippingNumIndexedCols"
_PREFIX_LENGTH = "delta.dataSkippingStringPrefixLength"
_DEFAULT_PREFIX_LENGTH = 64  # As deltalake writes. Spark's 32 is too short for many URLs.


class DeltaTable(Table):
    format = "delta"
    target_size_property = "delta.targetFileSize"
    new_footer_keys: ClassVar[Mapping[str, str]] = {SPARK_VERSION: GREGORIAN_SPARK}

    store: DeltaStore
    version: int

    def __init__(self, table: deltalake.DeltaTable | str | os.PathLike[str]) -> None:
        self._handle = table if isinstance(table, deltalake.DeltaTable) else None
        if isinstance(table, deltalake.DeltaTable):
            self.store = open_store(table.table_uri, table._storage_options or {})
        else:
            self.store = open_store(os.fspath(table), {})
        self._snapshot = log.read_snapshot(self.store)
        metadata = self._snapshot.metadata
        protocol.check_supported(self._snapshot)
        # Commits up to this one are known not to conflict with ours.
        self.version = self._snapshot.version
        self.properties = self._snapshot.properties
        self.row_schema = protocol.row_schema(self.store, metadata)
        self.partition_columns = metadata.get("partitionColumns") or []
        self.schema = pa.schema(f for f in self.row_schema if f.name not in self.partition_columns)

    # Files and partitions.

    def _list_files(self) -> list[DataFile]:
        files = [self._data_file(add) for add in self._snapshot.adds.values()]
        if len({file.input.location for file in files}) != len(files):
            raise log.damaged(self.store, "a file is in it twice")
        return files

    def _data_file(self, add: Json) -> DataFile:
        vector = add.get("deletionVector")
        deletes = [DeletionVector(vector, vector_location(self.store, vector))] if vector else []
        row_count = values.read_statistics(add).get("numRecords")
        found = add.get("partitionValues") or {}
        if unknown := found.keys() - self.partition_columns:
            raise ValueError(f"{add['path']} has a value of {min(unknown)}, no partition column")
        return DataFile(
            Input(self.store.locate(add["path"]), Matcher(), deletes, row_count),
            self._partition([found.get(name) or None for name in self.partition_columns]),
            add["size"],
            vector["cardinality"] if vector else 0,
            add,
        )

    def _partition(self, texts: list[str | None]) -> Partition:
        named = dict(zip(self.partition_columns, texts, strict=True))
        ids = [
            partitions.identity(text, self.row_schema.field(n).type) for n, text in named.items()
        ]
        return Partition(json.dumps(ids), named)

    def match_partitions(
        self, where: str, sql: _native.Sql, among: Sequence[Partition]
    ) -> list[bool]:
        if not self.partition_columns:
            raise ValueError("where picks partitions, and the table is not partitioned")
        columns = {
            name: values.parse_values(
                [partition.native[name] for partition in among],
                self.row_schema.field(name).type,
            )
            for name in self.partition_columns
        }
        return _native.filter_partitions(where, sql, pa.record_batch(columns))

    def split(self, rows: pa.Table) -> Iterator[tuple[Partition, pa.Table]]:
        keys = [rows[name] for name in self.partition_columns]
        present = {file.partition: file.partition for file in self.files}  # As they are spelt.
        for scalars, part in group_rows(keys, rows.select(self.schema.names)):
            partition = self._partition([partitions.spell(each) for each in scalars])
            yield present.get(partition, partition), part

    def directory(self, partition: Partition) -> str:
        return short_directory(
            "/".join(
                f"{quote(name, safe='')}={quote(text or '__HIVE_DEFAULT_PARTITION__', safe='')}"
                for name, text in partition.native.items()
            )
        )

    # Statistics and settings.

    def bounds(self, files: Sequence[DataFile], leaf: Leaf) -> tuple[pa.Array, pa.Array]:
        trees = (values.read_statistics(file.native) for file in files)
        pairs = [
            [values.look_up(t.get(k), leaf.path) for k in ("minValues", "maxValues")] for t in trees
        ]
        return (
            values.parse_values([low for low, _ in pairs], leaf.field.type),
            values.parse_values([high for _, high in pairs], leaf.field.type),
        )

    def bounds_rule(self, leaf: Leaf) -> BoundsRule:
        if pa.types.is_binary(leaf.field.type):
            return BoundsRule(False, None, "Delta keeps no bounds of binary columns")
        if leaf.path not in self._indexed_paths:
            remedy = f"list it in the table property {_STATISTICS_COLUMNS}"
            if _STATISTICS_COLUMNS not in self.properties:
                remedy += f", or raise {_INDEXED_COLUMN_COUNT}"
            return BoundsRule(False, None, remedy)
        length = self.integer_property(_PREFIX_LENGTH) or _DEFAULT_PREFIX_LENGTH
        return BoundsRule(True, length, f"raise the table property {_PREFIX_LENGTH}")

    @cached_property
    def _indexed_paths(self) -> set[tuple[str, ...]]:
        paths = [leaf.path for leaf in self.leaves.values()]
        if (listed := self.properties.get(_STATISTICS_COLUMNS)) is None:
            count = self.integer_property(_INDEXED_COLUMN_COUNT)
            return set(paths if count == -1 else paths[: 32 if count is None else count])
        # Names are SQL identifiers, and a struct stands for all of its members.
        prefixes = [
            [
                quoted.replace("``", "`") or plain.strip()
                for quoted, plain in re.findall(r"\s*`((?:[^`]|``)+)`\s*|([^.`]+)", name)
            ]
            for name in re.findall(r"(?:`[^`]*`|[^,`])+", listed.lower())
        ]
        return {
            path
            for path in paths
            if any([name.lower() for name in path[: len(prefix)]] == prefix for prefix in prefixes)
        }

    def _statistics(self, file: NewFile) -> str:
        def rule_for(leaf: Leaf) -> BoundsRule | None:
            return self.bounds_rule(leaf) if leaf.path in self._indexed_paths else None

        return values.format_statistics(file, self.leaves, rule_for)

    def parquet_settings(self) -> ParquetSettings:
        codec = self.properties.get("delta.parquet.compression.codec", "").lower()
        return ParquetSettings({"none": "uncompressed", "lz4_raw": "lz4"}.get(codec, codec) or None)

    # Commits.

    def check_writable(self, change: Change) -> None:
        protocol.check_no_mirrors(self.properties)
        if change.adds_rows:
            schema = json.loads(self._snapshot.metadata["schemaString"])
            protocol.check_appendable(schema, self.properties)
        removed = [file.native for file in change.removed]
        publishing.check_publishable(self.store, self._snapshot, removed)

    def _try_commit(self, change: Change) -> bool:
        if not log.leads_on_from(self.store, self._snapshot):
            raise ConflictError(f"the table at {self.store.root} was dropped or replaced meanwhile")
        inputs = {file.input.location for file in change.removed}
        for version in range(self.version + 1, log.latest_version(self.store) + 1):
            committing.check_conflicts(self.store, version, inputs)
            self.version = version
        if not (self.store.is_local or change.removed or change.added):
            self.version = publishing.set_properties(self.store, change.properties)
            self._follow_up({})
            return True
        earliest = None
        if protocol.has_commit_timestamps(self._snapshot):
            previous = log.commit_info(log.read_commit(self.store, self.version))
            earliest = previous.get("inCommitTimestamp", 0) + 1
        actions = committing.make_actions(change, self._snapshot, self._statistics, earliest)
        if not publishing.publish(self.store, self.version + 1, actions, change):
            return False
        self.version += 1
        self._follow_up({} if self.store.is_local else change.properties)
        return True

    def _follow_up(self, unset_properties: Mapping[str, str]) -> None:
        """Does what a writer owes after a commit. The commit stands whatever happens here."""
        step = "storing the keys"
        try:
            versions = [self.version]
            if unset_properties:
                self.version = publishing.set_properties(self.store, unset_properties)
                versions.append(self.version)
            step = "writing a checkpoint"
            for version in versions:
                if version % (self.integer_property("delta.checkpointInterval") or 100) == 0:
                    checkpoints.write_checkpoint(self.store, version)
            step = "updating the DeltaTable"
            if self._handle is not None:
                self._handle.update_incremental()
        except Exception as error:
            warn(f"version {self.version} is committed, but {step} failed: {error}")

    # Vacuum.

    def retention_hours(self) -> float:
        return float(retention_seconds(self.properties) / 3600)

    def vacuum(self, retention_hours: int, *, dry_run: bool) -> tuple[list[str], int]:
        protocol.check_no_mirrors(self.properties)
        is_usual = retention_hours <= self.default_retention_hours()
        return vacuuming.vacuum(self.store, retention_hours, is_usual=is_usual, dry_run=dry_run), 0
