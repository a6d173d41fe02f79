"""What `optimize` and `append` share: settings, and writing and committing as one step."""

import contextlib
from collections.abc import Iterable, Iterator

from lakecurve._arguments import Size, check_counts, size_bytes
from lakecurve._tables.model import runs
from lakecurve._tables.model.committer import Change, Committer
from lakecurve._tables.model.errors import ConflictError
from lakecurve._tables.model.snapshot import Snapshot
from lakecurve._tables.operations.keys import (
    Keys,
    settings_fingerprint,
    warn_of_missing_statistics,
    warn_of_short_statistics,
)
from lakecurve._tables.operations.writing import Writer

_DEFAULT_TARGET_BYTES = 1 << 30


def target_file_bytes(table: Snapshot, given: Size | None) -> int:
    """What was given, else the table's setting, else what the newest run aimed at, else 1 GB."""
    if given is not None:
        return positive_size("target_file_size", given)
    if setting := table.properties.get(table.target_size_property):
        return positive_size(table.target_size_property, setting)
    found = table.listing.runs
    if (newest := found.newest) is None:
        return _DEFAULT_TARGET_BYTES
    return int(found.target_file_bytes[newest].as_py())


def positive_size(name: str, size: Size) -> int:
    try:
        count = size_bytes(size)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if not 0 < count < 10**18:
        raise ValueError(f"{name} must be between 1 and 10^18 bytes, not {size}")
    return count


def make_writer(
    table: Snapshot, keys: Keys | None, target_bytes: int, memory: Size | None, threads: int | None
) -> Writer:
    check_counts(threads=threads)
    found = table.listing.runs
    sequence = 1 if (newest := found.newest) is None else found.sequences[newest].as_py() + 1
    fingerprints = (keys.fingerprint, settings_fingerprint(table, keys)) if keys else ("", "")
    return Writer(
        store=table.store,
        spec=keys.spec if keys else None,
        job_prefix=runs.job_prefix(*fingerprints, sequence, target_bytes),
        target_file_bytes=target_bytes,
        parquet=table.parquet_settings(),
        memory_bytes=None if memory is None else positive_size("memory", memory),
        threads=threads,
    )


@contextlib.contextmanager
def committing(
    committer: Committer,
    change: Change,
    keys: Keys | None,
    writer: Writer,
    directories: Iterable[str],
) -> Iterator[None]:
    """Commits `change` once the body has added its files, or else removes them.

    `directories` are searched for files that the body wrote and did not get to add.
    """
    table = committer.snapshot
    committer.check_writable(change)
    if keys:
        warn_of_missing_statistics(table, keys)
    try:
        yield
        if keys:
            warn_of_short_statistics(table, keys, [file for _, file in change.added])
        _check_rows(table, change)
        _check_present(table, change)
        committer.commit(change)
    except BaseException:
        if not change.may_be_live:
            table.store.discard([file.location for _, file in change.added])
            table.store.sweep(directories, writer.job_prefix)
        raise


def _check_rows(table: Snapshot, change: Change) -> None:
    """The last guard against losing rows. The table's own count can err only on the low side."""
    least = change.new_row_count + table.listing.live_row_count(change.removed)
    if (found := sum(file.row_count for _, file in change.added)) < least:
        raise RuntimeError(f"{least} rows were to be written, but {found} were")


def _check_present(table: Snapshot, change: Change) -> None:
    """A forced vacuum takes uncommitted files for litter. Committing them would lose their rows."""
    if gone := table.store.missing(file.location for _, file in change.added):
        raise ConflictError(
            f"{min(gone)} was written, but is gone: has a vacuum been forced meanwhile?"
        )
