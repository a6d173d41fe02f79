"""What the table operations raise and warn of."""


class ConflictError(RuntimeError):
    """Another writer changed what this run depended on. Nothing was committed: run it again."""


class UnsupportedTableError(NotImplementedError):
    """The table uses a feature or a store that cannot be handled safely. Nothing was committed."""


class StatisticsWarning(UserWarning):
    """Readers will not be able to skip files by a key column."""
