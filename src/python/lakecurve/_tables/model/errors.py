"""What the table operations raise and warn of."""

import contextlib
from collections.abc import Iterator


class ConflictError(RuntimeError):
    """Another writer changed what this run depended on: run it again.

    Nothing was committed, unless a note on it tells of a long run's earlier steps.
    """


class UnsupportedTableError(NotImplementedError):
    """The table uses a feature or a store that cannot be handled safely.

    Nothing was committed, unless a note on it tells of a long run's earlier steps.
    """


class StatisticsWarning(UserWarning):
    """Readers will not be able to skip files by a key column."""


@contextlib.contextmanager
def refusing() -> Iterator[None]:
    """Around the engine's reading of a table's files."""
    try:
        yield
    except NotImplementedError as error:
        raise UnsupportedTableError(str(error)) from None
