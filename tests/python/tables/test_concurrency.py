"""Other writers, racing processes and crashes."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake.exceptions import CommitFailedError
from lakes import DeltaLake, Lake
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.exceptions import CommitStateUnknownException, ValidationException

import lakecurve
from lakecurve import ConflictError
from lakecurve._tables.operations import job


@pytest.fixture
def filled(lake: Lake) -> Lake:
    """0..5 in two files."""
    lake.fill({"x": [4, 0, 2]}, {"x": [5, 1, 3]})
    return lake


class Racer:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process

    def expect(self, point: str) -> None:
        assert self.process.stdout.readline().strip() == point

    def release(self) -> None:
        print(file=self.process.stdin, flush=True)

    def finish(self) -> str:
        output = self.process.communicate(timeout=120)[0]
        assert self.process.returncode == 0
        return output.split()[-1]


@pytest.fixture
def start(lake: Lake) -> Iterator[Callable[[str], Racer]]:
    """Starts a job of racer.py on the table."""
    kind = "delta" if isinstance(lake, DeltaLake) else "iceberg"
    command = [sys.executable, Path(__file__).with_name("racer.py"), kind, lake.folder]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with contextlib.ExitStack() as stack:

        def launch(name: str) -> Racer:
            process = stack.enter_context(
                subprocess.Popen([*command, name], env=environment, **pipes)
            )
            stack.callback(process.kill)
            return Racer(process)

        yield launch


def test_an_append_meanwhile_survives(filled, before_commit):
    before_commit(lambda: filled.append({"x": [99]}))
    result = lakecurve.optimize(filled.table, "x")
    assert result.version == filled.version()
    assert filled.column("x") == [0, 1, 2, 3, 4, 5, 99]
    assert len(filled.files()) == 2


@pytest.mark.parametrize(
    ("action", "message", "left"),
    [
        (lambda lake: lake.table.delete("x = 3"), "removed", [0, 1, 2, 4, 5]),
        (lambda lake: lake.delete_rows(lake.files("x = 0")[0], [1]), "changed", [1, 2, 3, 4, 5]),
        (lambda lake: lake.add_column("n"), "schema", [0, 1, 2, 3, 4, 5]),
    ],
    ids=["delete", "delete rows", "add column"],
)
def test_a_change_to_the_inputs_aborts_cleanly(filled, before_commit, action, message, left):
    filled.allow_row_deletes()
    before_commit(lambda: action(filled))
    with pytest.raises(ConflictError, match=message):
        lakecurve.optimize(filled.table, "x")
    assert filled.column("x") == left
    assert not filled.litter()
    assert "lakecurve.by" not in filled.properties()

    lakecurve.optimize(filled.table, "x")
    assert filled.column("x") == left


def test_a_delta_update_or_protocol_change_aborts(delta, before_commit):
    delta.fill({"x": [1, 2]})
    before_commit(lambda: delta.table.update({"x": "7"}, predicate="x = 1"))
    with pytest.raises(ConflictError, match="version 2 changed or removed"):
        lakecurve.optimize(delta.root, "x")
    before_commit(lambda: delta.enable("appendOnly"))
    with pytest.raises(ConflictError, match="protocol"):
        lakecurve.optimize(delta.root, "x")
    assert delta.column("x") == [2, 7]


def test_a_delete_in_another_partition_does_not_conflict(lake, before_commit):
    lake.fill({"p": [1, 2, 2], "x": [1, 2, 3]}, partition_by=["p"])
    before_commit(lambda: lake.table.delete("x = 2"))
    assert lakecurve.optimize(lake.table, "x", where="p = 1").committed
    assert lake.column("x") == [1, 3]


def test_a_delete_planned_before_the_rewrite_cannot_bring_rows_back(filled):
    stale = filled.table
    lakecurve.optimize(filled.table)
    with pytest.raises((CommitFailedError, ValidationException)):
        stale.delete("x = 3")
    assert filled.column("x") == [0, 1, 2, 3, 4, 5]


def test_a_forced_vacuum_that_takes_the_new_files_aborts_the_run(delta, monkeypatch):
    delta.fill({"x": [2, 1]})

    def vacuum(*_: object) -> None:
        for file in delta.litter():
            os.utime(file, (0, 0))
        assert lakecurve.vacuum(delta.root, retention_hours=0, force=True).files_deleted == 1

    monkeypatch.setattr(job, "warn_of_short_statistics", vacuum)
    with pytest.raises(ConflictError, match="vacuum"):
        lakecurve.optimize(delta.root, "x")
    assert delta.column("x") == [1, 2]


@pytest.mark.parametrize("arrived", [True, False])
def test_files_are_kept_when_the_catalog_does_not_answer(iceberg, monkeypatch, arrived):
    iceberg.fill({"x": [2, 1]})
    commit = SqlCatalog.commit_table

    def unanswered(*arguments: object) -> None:
        if arrived:
            commit(*arguments)
        raise CommitStateUnknownException

    monkeypatch.setattr(SqlCatalog, "commit_table", unanswered)
    with contextlib.nullcontext() if arrived else pytest.raises(CommitStateUnknownException):
        lakecurve.optimize(iceberg.table, "x")
    assert iceberg.read()["x"].to_pylist() == ([1, 2] if arrived else [2, 1])
    assert len(iceberg.litter()) == (0 if arrived else 1)


def test_ctrl_c_just_after_the_commit_deletes_nothing(delta, monkeypatch):
    delta.fill({"x": [2, 1]})
    link = os.link

    def interrupted(source: str, target: str) -> None:
        link(source, target)
        if target.endswith(".json"):
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "link", interrupted)
    with pytest.raises(KeyboardInterrupt):
        lakecurve.optimize(delta.root, "x")
    assert delta.read()["x"].to_pylist() == [1, 2]


def test_of_two_processes_racing_for_a_version_exactly_one_wins(filled, start):
    racers = [start("optimize"), start("optimize")]
    for point in "written", "prepared":
        for racer in racers:
            racer.expect(point)
        for racer in racers:
            racer.release()
    assert sorted(racer.finish() for racer in racers) == ["lost", "won"]
    assert filled.column("x") == [0, 1, 2, 3, 4, 5]
    assert not filled.litter()


def test_a_kill_leaves_the_table_as_it_was_or_fully_committed(filled, start):
    version, files = filled.version(), set(filled.files())
    points = ["written", "prepared", "committed"]
    racers = [start("optimize") for _ in points]
    for count, racer in enumerate(racers):
        for point in points[:count]:
            racer.expect(point)
            racer.release()
        racer.expect(points[count])
        racer.process.kill()
        racer.process.wait()
        assert filled.column("x") == [0, 1, 2, 3, 4, 5]
        committed = points[count] == "committed"
        assert (filled.version() != version) == files.isdisjoint(filled.files()) == committed
        assert ("lakecurve.by" in filled.properties()) == committed
    assert not lakecurve.optimize(filled.table).committed


def test_appending_processes_lose_no_row_to_repeated_rewrites(filled, start):
    if not isinstance(filled, DeltaLake):
        filled.set_properties({"commit.retry.num-retries": "50", "commit.retry.max-wait-ms": "200"})
    lakecurve.optimize(filled.table, "x")
    racers = [start("theirs"), start("ours")]
    for racer in racers:
        racer.expect("ready")
    for racer in racers:
        racer.release()
    for _ in range(10):
        with contextlib.suppress(ConflictError):  # An append may compact.
            lakecurve.optimize(filled.table, full=True)
    assert [racer.finish() for racer in racers] == ["done", "done"]
    assert filled.column("x") == [*range(6), *range(100, 108), *range(200, 208)]


def test_an_append_is_tried_again_after_another(filled, before_commit):
    before_commit(lambda: lakecurve.optimize(filled.table))
    lakecurve.append(filled.table, pa.table({"x": [6]}))
    assert filled.column("x") == list(range(7))


@pytest.mark.parametrize(
    ("name", "number", "status"),
    [
        ("command", signal.SIGTERM, 143),
        ("optimize", signal.SIGTERM, -15),
        ("command", signal.SIGHUP, 129),
    ],
)
def test_a_terminated_run_cleans_up(filled, start, name, number, status):
    on_disk = filled.on_disk()
    racer = start(name)
    racer.expect("written")
    assert filled.litter()
    racer.process.send_signal(number)
    assert racer.process.wait(120) == status
    assert filled.on_disk() == on_disk
