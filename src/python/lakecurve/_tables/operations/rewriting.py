"""Carries a plan out, in commits of bounded work."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lakecurve._arguments import Progress
from lakecurve._native import format_count
from lakecurve._tables.model.columns import has_variant
from lakecurve._tables.model.committer import Change
from lakecurve._tables.model.files import NewFile
from lakecurve._tables.operations.job import Job
from lakecurve._tables.operations.planning import Plan
from lakecurve._tables.operations.writing import RewriteTask

COMMIT_SECONDS = 600.0


@dataclass(frozen=True, kw_only=True)
class OptimizeResult:
    """What `optimize` did. After a dry run, what it would do, with the output estimated."""

    files_removed: int
    files_added: int
    rows_rewritten: int  #: Deleted rows are not counted.
    bytes_removed: int
    bytes_added: int
    bytes_deferred: int  #: Left for a later run by `budget`.
    by: tuple[str, ...]  #: The key columns. Empty if files were only packed.
    order: str | None
    keys_changed: bool
    committed: bool
    commits: int  #: More than one only after a long run, or a purge that empties a partition.
    version: int | None  #: The Delta version or Iceberg snapshot id that the table was left at.


@dataclass(frozen=True)
class Runner:
    """Runs tasks anywhere, and gives their results in order. Raises if one fails."""

    run: Callable[[Sequence[RewriteTask], Progress], Iterable[list[NewFile]]]
    #: How many it is given at a time. A commit can come only between such waves.
    width: int = 1


def run_here(tasks: Sequence[RewriteTask], progress: Progress) -> Iterable[list[NewFile]]:
    """One after another, since each uses every thread."""
    return (task(progress) for task in tasks)


def estimate(job: Job, plan: Plan) -> OptimizeResult:
    listing, keys = job.committer.snapshot.listing, job.layout.keys
    size_bytes = listing.byte_count(plan.files)
    return OptimizeResult(
        files_removed=len(plan.files),
        files_added=plan.output_file_count,
        rows_rewritten=listing.live_row_count(plan.files),
        bytes_removed=size_bytes,
        bytes_added=size_bytes,
        bytes_deferred=plan.deferred_bytes,
        by=tuple(keys.spec.columns) if keys else (),
        order=keys.spec.order if keys else None,
        keys_changed=bool(keys and keys.properties),
        committed=False,
        commits=0,
        version=job.committer.version,
    )


def carry_out(
    job: Job,
    plan: Plan,
    runner: Runner | None = None,
    commit_seconds: float = COMMIT_SECONDS,
    progress: Progress | None = None,
) -> OptimizeResult:
    """Commits whenever a wave ends with `commit_seconds` of work in hand, and at the end."""
    table, expected = job.committer.snapshot, estimate(job, plan)
    job.check(Change(removed=plan.files))
    if has_variant(table.schema):  # Only footers tell a shredded one, which is refused.
        table.file_set(plan.files).with_other_columns()
    steps = _Steps(job, plan, runner or Runner(run_here), progress)
    try:
        steps.commit_next(commit_seconds)
        while steps.done < len(plan.groups):
            job.committer.prepare_next()
            steps.commit_next(commit_seconds)
        # A commit must name the partitions of the files that it removes. Only the next can forget.
        if plan.purges and job.committer.needs_tidying(purge=True):
            steps.commit_next(commit_seconds)
    except BaseException as error:
        if job.commit_count:
            error.add_note(
                f"The work of {format_count(job.commit_count, 'earlier commit')} stays, up to "
                f"version {job.committer.version}. Run again for the rest."
            )
        raise
    return replace(
        expected,
        files_added=steps.file_count,
        rows_rewritten=steps.row_count,
        bytes_added=steps.byte_count,
        committed=True,
        commits=job.commit_count,
        version=job.committer.version,
    )


class _Steps:
    def __init__(self, job: Job, plan: Plan, runner: Runner, progress: Progress | None) -> None:
        self._job = job
        self._groups = plan.groups
        self._purges = plan.purges
        self._runner = runner
        self._progress = progress
        self.done = 0  #: Of the groups.
        self.file_count = self.row_count = self.byte_count = 0

    def commit_next(self, seconds: float) -> None:
        change, first = self._job.new_change(), self.done
        change.purges = self._purges
        directories: set[str] = set()
        with self._job.committing(change, directories):
            while self.done < len(self._groups):
                self._rewrite_wave(change, directories)
                if time.monotonic() - change.started >= seconds:
                    break
            change.removed = np.concatenate([change.removed, *self._groups[first : self.done]])
        self.file_count += len(change.added)
        self.row_count += sum(file.row_count for _, file in change.added)
        self.byte_count += sum(file.size_bytes for _, file in change.added)

    def _rewrite_wave(self, change: Change, directories: set[str]) -> None:
        committer, writer = self._job.committer, self._job.writer
        table = committer.snapshot
        groups = self._groups[self.done : self.done + self._runner.width]
        numbers = (table.listing.partition_numbers[group[0]] for group in groups)
        partitions = [table.listing.partitions[number] for number in numbers]
        tasks = [
            RewriteTask(writer, table.file_set(group, with_lineage=True), committer.directory(part))
            for group, part in zip(groups, partitions, strict=True)
        ]
        directories.update(task.directory for task in tasks)
        for partition, files in zip(partitions, self._runner.run(tasks, self._tell), strict=True):
            change.added += [(partition, file) for file in files]
            self.done += 1

    def _tell(self, stage: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(
                f"group {self.done + 1:,} of {len(self._groups):,}, {stage}", done, total
            )
