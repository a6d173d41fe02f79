"""A table in its catalog: reads its metadata, and commits to it.

pyiceberg 0.12 cannot parse all of format version 3, and writes none of it. A REST catalog writes
its own metadata. For a SQL catalog we read and write the file, and swap the pointer to it.
"""

import gzip
import json
import posixpath
import sys
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter
from pyiceberg import exceptions
from pyiceberg.catalog import Catalog, MetastoreCatalog
from pyiceberg.io import FileIO, load_file_io
from pyiceberg.table import StaticTable, Table, update
from pyiceberg.table.locations import LocationProvider, load_location_provider
from pyiceberg.table.metadata import TableMetadata, TableMetadataUtil
from pyiceberg.typedef import Identifier

from lakecurve._tables.iceberg.schemas import Json, plain_schema, simplified
from lakecurve._tables.iceberg.storage import open_store
from lakecurve._tables.model.errors import UnsupportedTableError

_UPDATES = TypeAdapter(tuple[update.TableUpdate, ...])
_REQUIREMENTS = TypeAdapter(tuple[update.TableRequirement, ...])
# All that our commits change.
_CHANGING = {
    "current_snapshot_id",
    "last_sequence_number",
    "last_updated_ms",
    "metadata_log",
    "next_row_id",
    "partition_statistics",
    "properties",
    "refs",
    "snapshot_log",
    "snapshots",
    "statistics",
}


def open_table(table: Table | tuple[Catalog, str | Identifier]) -> "CatalogTable":
    """At its latest version."""
    if isinstance(table, tuple):
        catalog, identifier = table
        try:
            table = catalog.load_table(identifier)
        except (exceptions.ValidationError, TypeError) as error:
            return _open_unparsed(catalog, Catalog.identifier_to_tuple(identifier), error)
    elif not isinstance(table, StaticTable):
        try:
            table.refresh()
        except (exceptions.ValidationError, TypeError) as error:
            return _open_unparsed(table.catalog, table.name(), error)
    if table.metadata.format_version > 2 and _is_sql(table.catalog):
        return SqlTable(table.catalog, table.name(), table)
    return CatalogTable(table)


def _open_unparsed(catalog: Catalog, identifier: Identifier, error: Exception) -> "SqlTable":
    if _is_sql(catalog):
        return SqlTable(catalog, identifier, None)
    raise UnsupportedTableError(
        f"pyiceberg cannot load {'.'.join(identifier)}, which is then supported only in a SQL "
        f"catalog: {error}"
    ) from None


def _is_sql(catalog: Catalog) -> bool:
    module = sys.modules.get("pyiceberg.catalog.sql")
    return module is not None and isinstance(catalog, module.SqlCatalog)


def read_document(io: FileIO, location: str) -> Json:
    """A metadata file, which may be compressed."""
    is_gzip = location.endswith((".gz.metadata.json", ".metadata.json.gz"))
    with io.new_input(location).open() as stored:
        return dict(json.loads(gzip.decompress(stored.read()) if is_gzip else stored.read()))


class CatalogTable:
    """Through pyiceberg. A commit brings the user's handle up to date."""

    name: str
    io: FileIO
    metadata_location: str
    #: With schemas that are `simplified`.
    metadata: TableMetadata
    #: By id, as the specification spells them.
    schemas: dict[int, Json]

    def __init__(self, table: Table) -> None:
        self._table = table
        self.name = ".".join(table.name())
        self._take()

    def refresh(self) -> TableMetadata:
        """Raises NoSuchTableError if it is gone, and ValueError if another has its name."""
        self._table.refresh()
        self._take()
        return self.metadata

    def check_writable(self) -> None:
        if isinstance(self._table, StaticTable):
            raise UnsupportedTableError("a StaticTable is read-only: load the table from a catalog")
        if self.metadata.format_version > 2 and isinstance(self._table.catalog, MetastoreCatalog):
            raise UnsupportedTableError(
                f"Iceberg v3 is not supported for writing in a {type(self._table.catalog).__name__}"
                ": reach the table through a REST or SQL catalog"
            )

    @property
    def locations(self) -> LocationProvider:
        return load_location_provider(self.metadata.location, self.metadata.properties)

    def send(self, updates: Sequence[object], requirements: Sequence[Json]) -> None:
        """One try at a commit, spelt as in the specification of the REST catalog."""
        before = self.metadata
        same_table = {"type": "assert-table-uuid", "uuid": before.table_uuid}
        self._commit(
            _UPDATES.validate_python(updates),
            _REQUIREMENTS.validate_python([same_table, *requirements]),
        )
        setting = self.metadata.properties.get("write.metadata.delete-after-commit.enabled", "")
        if setting.lower() == "true":
            old, kept = ({e.metadata_file for e in m.metadata_log} for m in (before, self.metadata))
            open_store(self.io).discard(old - kept)

    def _commit(
        self,
        updates: tuple[update.TableUpdate, ...],
        requirements: tuple[update.TableRequirement, ...],
    ) -> None:
        table = self._table
        answer = table.catalog.commit_table(table, requirements, updates)
        table.metadata, table.metadata_location = answer.metadata, answer.metadata_location
        self._take()

    def _take(self) -> None:
        table = self._table
        self.io, self.metadata_location = table.io, table.metadata_location
        self.schemas = {s.schema_id: s.model_dump(mode="json") for s in table.metadata.schemas}
        plain = list(map(plain_schema, self.schemas.values()))
        self.metadata = table.metadata.model_copy(update={"schemas": plain})


class SqlTable(CatalogTable):
    """A row of a SQL catalog. What pyiceberg does not know of the metadata stays as it is."""

    def __init__(self, catalog: Any, identifier: Identifier, handle: Table | None) -> None:
        from pyiceberg.catalog.sql import IcebergTables

        self._catalog = catalog
        self._handle = handle
        self._rows = IcebergTables.metadata.tables[IcebergTables.__tablename__]
        self._is_ours = (
            (IcebergTables.catalog_name == catalog.name)
            & (IcebergTables.table_namespace == ".".join(identifier[:-1]))
            & (IcebergTables.table_name == identifier[-1])
        )
        self.name = ".".join(identifier)
        location = self._pointer()
        self.io = handle.io if handle else load_file_io(catalog.properties, location)
        self._adopt(location, read_document(self.io, location))
        if handle is None:
            self.io = load_file_io({**catalog.properties, **self.metadata.properties}, location)

    def refresh(self) -> TableMetadata:
        if (location := self._pointer()) != self.metadata_location:
            document = read_document(self.io, location)
            if document.get("table-uuid") != self._document.get("table-uuid"):
                raise ValueError(f"{self.name} has another UUID now")
            self._adopt(location, document)
        return self.metadata

    def check_writable(self) -> None:
        """Any version is."""

    def _pointer(self) -> str:
        query = self._rows.select().with_only_columns(self._rows.c.metadata_location)
        with self._catalog.engine.connect() as connection:
            if location := connection.scalar(query.where(self._is_ours)):
                return str(location)
        raise exceptions.NoSuchTableError(f"there is no table {self.name}")

    def _adopt(self, location: str, document: Json) -> None:
        if (version := document.get("format-version")) != 3:
            raise UnsupportedTableError(f"{location}, of format version {version}, cannot be read")
        if document.get("encryption-keys"):
            raise UnsupportedTableError("Iceberg table encryption is not supported")
        schemas = document["schemas"]
        try:
            plain = json.dumps({**document, "schemas": simplified(schemas)})
            self.metadata = TableMetadataUtil.parse_raw(plain)
        except exceptions.ValidationError as error:
            raise UnsupportedTableError(f"{location} cannot be read: {error}") from None
        self.schemas = {schema["schema-id"]: schema for schema in schemas}
        self.metadata_location, self._document = location, document

    def _commit(
        self,
        updates: tuple[update.TableUpdate, ...],
        requirements: tuple[update.TableRequirement, ...],
    ) -> None:
        """It requires more than it is asked to: that nothing has changed since `refresh`."""
        previous = self.metadata_location
        changed = update.update_table_metadata(self.metadata, updates, metadata_location=previous)
        document = self._document | changed.model_dump(mode="json", include=_CHANGING)
        number = posixpath.basename(previous).partition("-")[0]
        location = self.locations.new_table_metadata_file_location(
            int(number) + 1 if number.isdecimal() else 0
        )
        with self.io.new_output(location).create() as stream:
            stream.write(json.dumps(document, separators=(",", ":")).encode())
        swap = (
            self._rows.update()
            .where(self._is_ours, self._rows.c.metadata_location == previous)
            .values(metadata_location=location, previous_metadata_location=previous)
        )
        with self._catalog.engine.begin() as connection:
            has_won = connection.execute(swap).rowcount != 0
        if not has_won:
            open_store(self.io).discard([location])
            raise exceptions.CommitFailedException(f"another writer has changed {self.name}")
        self._adopt(location, document)
        if self._handle is not None:
            self._handle.metadata = changed.model_copy(
                update={"schemas": self._handle.metadata.schemas}
            )
            self._handle.metadata_location = location
