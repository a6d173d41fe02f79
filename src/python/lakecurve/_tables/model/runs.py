"""Run membership, kept in the names of the files.

A run is the files that were clustered together. Iceberg has no tags on files, and Delta's are lost
when another writer adds a file again; a name lasts as long as its file, in both formats.

    lakecurve-<clustering>-<settings>-<sequence>-<target bytes>-<job>-<attempt>-00000.parquet
"""

import secrets
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from lakecurve._tables.model.store import split_paths

_NAME = (
    r"^lakecurve-(?P<clustering>[0-9a-f]{12})-(?P<settings>[0-9a-f]{6})-(?P<sequence>\d{1,18})-"
    r"(?P<target>[1-9]\d{0,17})-(?P<id>[0-9a-f]{16}-[0-9a-f]{16})-(?P<number>\d{1,9})\.parquet$"
)


@dataclass(frozen=True)
class Runs:
    """The run of each of some files. Null for a file that we did not cluster."""

    clusterings: pa.Array  #: The fingerprint of its keys.
    settings: pa.Array  #: A fingerprint of the table's settings for files and statistics.
    sequences: pa.Array  #: Higher than that of any run that was in the table when it was planned.
    target_file_bytes: pa.Array
    ids: pa.Array
    numbers: pa.Array  #: Of the file in its run, from 0.

    @property
    def newest(self) -> int | None:
        """The position of a file of the newest run."""
        highest = pc.max(self.sequences)
        return pc.index(self.sequences, highest).as_py() if highest.is_valid else None


def runs_of(locations: pa.Array) -> Runs:
    _, names = split_paths(locations)
    clusterings, settings, *rest, ids, numbers = pc.extract_regex(names, _NAME).flatten()
    sequences, targets = (each.cast(pa.int64()) for each in rest)
    return Runs(clusterings, settings, sequences, targets, ids, numbers.cast(pa.int64()))


def job_prefix(clustering: str, settings: str, sequence: int, target_file_bytes: int) -> str:
    """What the names of one commit's files start with, and no other file's."""
    run = f"{clustering}-{settings}-{sequence}-{target_file_bytes}" if clustering else "plain"
    return f"lakecurve-{run}-{secrets.token_hex(8)}-"


def attempt_prefix(job: str) -> str:
    """Starts a run. A task that is tried again never meets the files of its earlier try."""
    return f"{job}{secrets.token_hex(8)}-"
