"""Empty places for tables. `lake` runs a test once for each format."""

from pathlib import Path

import pytest
from lakes import FORMATS, DeltaLake, IcebergLake, Lake
from modern_delta import ModernDelta
from modern_iceberg import ModernIceberg


@pytest.fixture(params=FORMATS)
def lake(request: pytest.FixtureRequest, tmp_path: Path) -> Lake:
    return FORMATS[request.param](tmp_path)


@pytest.fixture(params=[ModernDelta, ModernIceberg])
def modern(request: pytest.FixtureRequest, tmp_path: Path) -> Lake:
    """An empty table with row ids, and the columns id, secret, v (a variant) and nothing (void)."""
    return request.param(tmp_path)


@pytest.fixture
def delta(tmp_path: Path) -> DeltaLake:
    return DeltaLake(tmp_path)


@pytest.fixture
def iceberg(tmp_path: Path) -> IcebergLake:
    return IcebergLake(tmp_path)
