"""Fixtures for the Python package's tests, which import it from build/python."""

import importlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from lakecurve._tables.model.committer import Change, Committer


@pytest.fixture(scope="session")
def shared_data() -> Path:
    """The folder of real tables beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder


@pytest.fixture(scope="session")
def grid() -> pa.Table:
    """All pairs of 64 numbers and 64 URLs, shuffled, with an id."""
    cells = np.random.default_rng(1).permutation(64 * 64)
    urls = [f"https://example.com/a/long/common/prefix/{cell % 64:02}" for cell in cells]
    return pa.table({"a": cells // 64, "url": urls, "id": np.arange(len(cells))})


@pytest.fixture(params=["pyarrow", "batch", "chunks", "reader", "polars", "pandas", "duckdb"])
def grid_in_any_library(request, grid):
    """A function that gives the grid anew, since some kinds of table can be read only once."""
    return {
        "pyarrow": lambda: grid,
        "batch": lambda: grid.to_batches()[0],
        "chunks": lambda: pa.Table.from_batches(grid.to_batches(1000)),
        "reader": lambda: grid.to_reader(1000),
        "polars": lambda: importlib.import_module("polars").from_arrow(grid),
        "pandas": grid.to_pandas,
        "duckdb": lambda: importlib.import_module("duckdb").from_arrow(grid),
    }[request.param]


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
