"""A writer for the tests of races and crashes: `racer.py FORMAT FOLDER JOB`.

It prints a line at each point where it waits, goes on when it reads one, and prints its outcome.
"""

import os
import select
import sys
from pathlib import Path

import pyarrow as pa
from lakes import FORMATS
from pyiceberg.catalog.sql import SqlCatalog

import lakecurve
from lakecurve._tables import cli
from lakecurve._tables.model.committer import Committer


def wait(point: str) -> None:
    print(point, flush=True)
    # A signal that comes just before a read, or to another thread, does not interrupt the read.
    while not select.select([sys.stdin], [], [], 0.1)[0]:
        pass
    sys.stdin.readline()


def wait_before(owner: object, name: str, point: str) -> None:
    original = getattr(owner, name)

    def waiting(*arguments: object) -> object:
        wait(point)
        return original(*arguments)

    setattr(owner, name, waiting)


def wait_around_the_commit(owner: object, name: str) -> None:
    """At the last moment before a commit becomes visible, and the first after."""
    original = getattr(owner, name)

    def waiting(*arguments: object) -> object:
        if str(arguments[-1]).endswith(".tmp"):  # Only a check that the disk has hard links.
            return original(*arguments)
        wait("prepared")
        result = original(*arguments)
        wait("committed")
        return result

    setattr(owner, name, waiting)


def main(kind: str, folder: str, job: str) -> str:
    lake = FORMATS[kind](Path(folder))
    if job == "command":
        wait_before(Committer, "commit", "written")
        sys.exit(cli.main(["optimize", *lake.arguments, "--by", "x"]))
    if job == "optimize":
        wait_before(Committer, "commit", "written")
        wait_around_the_commit(os, "link")
        wait_around_the_commit(SqlCatalog, "commit_table")
        try:
            lakecurve.optimize(lake.table, "x")
        except lakecurve.ConflictError:
            return "lost"
        return "won"
    wait("ready")
    append = lake.append if job == "theirs" else lambda rows: lakecurve.append(lake.table, rows)
    for i in range(8):
        append(pa.table({"x": [(100 if job == "theirs" else 200) + i]}))
    return "done"


if __name__ == "__main__":
    print(main(*sys.argv[1:]))
