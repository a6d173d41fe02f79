"""Opens what `explain`, `inspect`, `compare` and `advise` judge, whatever its format."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

from lakecurve import _native
from lakecurve._data import Data, Path, open_data, path_text
from lakecurve._tables.opening import TableLike, is_table, table_input

#: Parquet files and directories, a Delta table or its path, or a pyiceberg table.
Stored: TypeAlias = "TableLike | Path | Sequence[Path]"
#: Those, or a table in memory.
Rows: TypeAlias = "TableLike | Data"


def open_rows(data: Any, *, sized: bool = False) -> tuple[_native.Source | _native.Input, int]:
    """The rows, and the length to which their format cuts string statistics, or 0."""
    if isinstance(data, str | os.PathLike) and _native.is_delta_table(path := path_text(data)):
        return table_input(path)
    return table_input(data) if is_table(data) else (open_data(data, sized=sized), 0)


def open_stored(data: Stored) -> _native.Input:
    if not (isinstance(data, str | os.PathLike | Sequence) or is_table(data)):
        raise TypeError(
            "expected the paths of Parquet files, or a Delta or Iceberg table, "
            f"not {type(data).__name__}"
        )
    rows, _ = open_rows(data)
    assert isinstance(rows, _native.Input)
    return rows
