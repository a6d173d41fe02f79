"""Run membership, kept in the names of the files.

A run is the files that were clustered together. Iceberg has no tags on files, and Delta's are lost
when another writer adds a file again; a name lasts as long as its file, in both formats.

    lakecurve-<clustering>-<settings>-<sequence>-<target bytes>-<job>-<attempt>-00000.parquet
"""

import re
import secrets
from dataclasses import dataclass

_NAME = re.compile(
    r"lakecurve-([0-9a-f]{12})-([0-9a-f]{6})-(\d{1,18})-([1-9]\d{0,17})-"
    r"([0-9a-f]{16}-[0-9a-f]{16})-\d+\.parquet"
)


@dataclass(frozen=True)
class Run:
    clustering: str  #: The fingerprint of its keys.
    settings: str  #: A fingerprint of the table's settings for files and statistics.
    sequence: int  #: Higher than that of any run that was in the table when it was planned.
    target_file_bytes: int
    id: str


def run_of(location: str) -> Run | None:
    """None for a file that we did not cluster."""
    match = _NAME.fullmatch(location.rpartition("/")[2])
    return match and Run(match[1], match[2], int(match[3]), int(match[4]), match[5])


def job_prefix(clustering: str, settings: str, sequence: int, target_file_bytes: int) -> str:
    """What the names of one commit's files start with, and no other file's."""
    run = f"{clustering}-{settings}-{sequence}-{target_file_bytes}" if clustering else "plain"
    return f"lakecurve-{run}-{secrets.token_hex(8)}-"


def attempt_prefix(job: str) -> str:
    """Starts a run. A task that is tried again never meets the files of its earlier try."""
    return f"{job}{secrets.token_hex(8)}-"
