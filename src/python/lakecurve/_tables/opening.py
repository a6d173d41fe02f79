"""Chooses the format for whatever the user calls a table."""

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from lakecurve import _native
from lakecurve._tables.model.committer import Committer
from lakecurve._tables.model.snapshot import Snapshot
from lakecurve._warnings import warn

if TYPE_CHECKING:
    import deltalake
    import pyiceberg.catalog
    import pyiceberg.table

    from lakecurve._tables.delta.snapshot import DeltaSnapshot
    from lakecurve._tables.iceberg.snapshot import IcebergSnapshot


@dataclass(frozen=True)
class DeltaLocation:
    """Storage options without a `deltalake.DeltaTable`, which would read the log a second time."""

    uri: str
    options: Mapping[str, str] = field(repr=False)


TableLike: TypeAlias = (
    "deltalake.DeltaTable | DeltaLocation | str | os.PathLike[str] | pyiceberg.table.Table"
    " | tuple[pyiceberg.catalog.Catalog, str]"
)


def is_table(value: object) -> bool:
    """Whether it is a handle to a table. A path may or may not lead to one."""
    return _is_iceberg(value) or _is_delta_handle(value) or isinstance(value, DeltaLocation)


def open_snapshot(table: TableLike) -> Snapshot:
    """The table at its latest version, however old the user's handle is."""
    return _open_iceberg(table) if _is_iceberg(table) else _open_delta(table)


def open_committer(table: TableLike) -> Committer:
    """Likewise, to be changed. A commit brings the user's handle up to date."""
    if _is_iceberg(table):
        opened = _open_iceberg(table)
        from lakecurve._tables.iceberg.committer import IcebergCommitter

        return IcebergCommitter(opened)
    snapshot = _open_delta(table)
    from lakecurve._tables.delta.committer import DeltaCommitter

    return DeltaCommitter(snapshot, getattr(table, "update_incremental", None))


def table_input(table: TableLike) -> tuple[_native.Input, int]:
    """The live files, with the log's partitions and statistics, and its `statistics_length`."""
    snapshot = open_snapshot(table)
    warn(*snapshot.caveats())
    return snapshot.input(), snapshot.statistics_length()


def _open_iceberg(table: Any) -> "IcebergSnapshot":
    with needs_extra("iceberg"):
        from lakecurve._tables.iceberg.catalogs import open_table
        from lakecurve._tables.iceberg.snapshot import IcebergSnapshot

    return IcebergSnapshot(open_table(table))


def _open_delta(table: Any) -> "DeltaSnapshot":
    if isinstance(table, str | os.PathLike):
        table = DeltaLocation(os.fspath(table), {})
    elif _is_delta_handle(table):
        # deltalake has no public way to read them back.
        table = DeltaLocation(table.table_uri, table._storage_options or {})
    elif not isinstance(table, DeltaLocation):
        raise TypeError(
            "table must be a deltalake.DeltaTable, the path of one, a pyiceberg table, or a "
            f"catalog and a name, not {type(table).__name__}"
        )
    with needs_extra("delta"):
        from lakecurve._tables.delta.snapshot import DeltaSnapshot

        return DeltaSnapshot(table.uri, table.options)


def _is_iceberg(value: object) -> bool:
    if isinstance(value, tuple) and len(value) == 2:
        return _is_instance(value[0], "pyiceberg.catalog", "Catalog")
    return _is_instance(value, "pyiceberg.table", "Table")


def _is_delta_handle(value: object) -> bool:
    return _is_instance(value, "deltalake", "DeltaTable")


def _is_instance(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


@contextlib.contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around imports of optional libraries: says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{extra.title()} tables need {error.name}: pip install 'lakecurve[{extra}]'",
            name=error.name,
        ) from None
