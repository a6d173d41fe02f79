"""Empty places for tables. `lake` runs a test once for each format."""

from collections.abc import Callable
from pathlib import Path

import pytest
from lakes import FORMATS, DeltaLake, IcebergLake, Lake

from lakecurve._tables.model.committer import Change, Committer


@pytest.fixture(params=FORMATS)
def lake(request: pytest.FixtureRequest, tmp_path: Path) -> Lake:
    return FORMATS[request.param](tmp_path)


@pytest.fixture
def delta(tmp_path: Path) -> DeltaLake:
    return DeltaLake(tmp_path)


@pytest.fixture
def iceberg(tmp_path: Path) -> IcebergLake:
    return IcebergLake(tmp_path)


@pytest.fixture
def before_commit(monkeypatch: pytest.MonkeyPatch) -> Callable[[Callable[[], object]], None]:
    """Has an action run once, when the next run has written its files and is about to commit."""
    commit = Committer.commit

    def arrange(action: Callable[[], object]) -> None:
        def interrupted(committer: Committer, change: Change) -> None:
            monkeypatch.setattr(Committer, "commit", commit)
            action()
            commit(committer, change)

        monkeypatch.setattr(Committer, "commit", interrupted)

    return arrange
