"""The `lakecurve-table` command."""

import argparse
import dataclasses
import json
import os
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from lakecurve import _native
from lakecurve._arguments import size_bytes
from lakecurve._native import format_bytes, format_count
from lakecurve._tables.opening import DeltaLocation, TableLike, needs_extra, table_input
from lakecurve._tables.operations.optimizing import OptimizeResult, optimize
from lakecurve._tables.operations.reporting import TableStatus, status
from lakecurve._tables.operations.vacuuming import VacuumResult, vacuum


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 when done, 1 on failure and 130 after Ctrl-C. Wrong usage gives or exits with 2."""
    arguments = sys.argv[1:] if argv is None else argv
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: _complain(f"warning: {message}")
        try:
            if arguments and arguments[0] in dict(_native.table_commands()):
                return _judge(arguments)
            return _maintain(arguments)
        except KeyboardInterrupt:
            _complain("interrupted")
            return 130
        except Exception as error:  # Catalogs and stores each have exceptions of their own.
            _complain(f"error: {str(error) or type(error).__name__}")
            return 1


def _judge(arguments: Sequence[str]) -> int:
    """Runs one of the `lakecurve` program's own commands on a table."""
    return _native.run_table_command(
        [os.fsencode(argument) for argument in arguments],
        lambda name, catalog, options: table_input(_load(name, catalog, options)),
    )


def _maintain(arguments: Sequence[str]) -> int:
    options = vars(_parse(arguments))
    operation, describe, as_json = (options.pop(key) for key in ("operation", "describe", "json"))
    dry_run = options.pop("dry_run") if operation is status else options["dry_run"]
    table = _load(options.pop("table"), options.pop("catalog"), dict(options.pop("option")))
    result = operation(table, **options)
    if as_json:
        print(json.dumps({**dataclasses.asdict(result), "dry_run": dry_run}))
    else:
        print(_escape(describe(result, dry_run)))
    return 0


def _complain(message: str) -> None:
    print(f"lakecurve-table: {_escape(message)}", file=sys.stderr)


def _escape(text: str) -> str:
    return _native.escape_controls(text.encode(errors="backslashreplace")).decode()


class _UsageError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        raise _UsageError(message)


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    """A URI, or what a mistyped --option was to be given, may be a secret: errors repeat none."""
    try:
        options, unknown = _parser().parse_known_args(arguments)
        if not unknown:
            return options
        flags = filter(None, (re.match(r"--[\w-]*|-.", each) for each in unknown))
        message = next((f"unknown option {f[0]}" for f in flags), "there are too many arguments")
    except _UsageError as error:
        message = re.sub(r"(=|://).*", r"\1...", str(error), flags=re.DOTALL)
    _complain(f"error: {message}")
    sys.exit(2)


def _load(name: str, catalog: str | None, options: dict[str, str]) -> TableLike:
    if catalog is not None:
        with needs_extra("iceberg"):
            from pyiceberg.catalog import load_catalog
        return load_catalog(catalog, **options).load_table(name)
    return DeltaLocation(name, options)


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    add = shared.add_argument
    add("table", metavar="TABLE", help="a Delta table's path, or with --catalog an Iceberg table")
    add("--catalog", metavar="NAME", help="the pyiceberg catalog in which to look TABLE up")
    add(
        "--option",
        metavar="KEY=VALUE",
        type=_option,
        action="append",
        default=[],
        help="a property of the catalog, or a Delta storage option; may be repeated",
    )
    add("--dry-run", action="store_true", help="say what would be done, and change nothing")
    add("--json", action="store_true", help="print the result as JSON")

    layout = argparse.ArgumentParser(add_help=False)
    add = layout.add_argument
    add("--by", metavar="a,b:2", help="key columns and weights (default: the table's)")
    add(
        "--file-size",
        "--target-file-size",
        dest="target_file_size",
        metavar="SIZE",
        type=_size,
        help="such as 256MB (default: the table's setting, else that of the last run, else 1GB)",
    )
    add("--where", metavar="SQL", help="only the partitions that satisfy this filter")
    add("--dialect", metavar="NAME", help="read SQL as duckdb, spark, trino or postgres does")
    add("--time-zone", metavar="ZONE", help="of times in SQL, such as Europe/Oslo (default: UTC)")

    parser: argparse.ArgumentParser = _Parser(
        prog="lakecurve-table", description="Clusters and maintains Delta and Iceberg tables."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, text: str, *more: argparse.ArgumentParser) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=text, parents=[shared, *more])

    optimizing = command("optimize", "cluster the files that need it, in one commit", layout)
    optimizing.set_defaults(operation=optimize, describe=_describe_optimize)
    add = optimizing.add_argument
    add("--order", help="such as hilbert or zorder (default: the table's, else hilbert)")
    add("--queries", metavar="FILE", type=Path, help="SQL for which --by auto chooses keys")
    add("--full", action="store_true", help="recluster everything")
    add("--purge", action="store_true", help="also rewrite every file that has a deleted row")
    add("--budget", metavar="SIZE", type=_size, help="the most to rewrite in this run")
    add("--max-group-size", metavar="SIZE", type=_size, help="the most to cluster together")
    add("--memory", metavar="SIZE", type=_size, help="spill to disk beyond this")
    add("--threads", metavar="N", type=int, help="default: one for each core")

    reporting = command("status", "report how well the table is clustered", layout)
    reporting.set_defaults(operation=status, describe=_describe_status)

    vacuuming = command("vacuum", "delete files that no recent version needs")
    vacuuming.set_defaults(operation=vacuum, describe=_describe_vacuum)
    add = vacuuming.add_argument
    add("--retention-hours", metavar="N", type=int, help="default: 168, or the table's if longer")
    add("--force", action="store_true", help="allow less, though files may still be in use")

    for name, summary in _native.table_commands():  # Only for --help: they parse their own flags.
        commands.add_parser(name, help=summary[0].lower() + summary[1:])
    return parser


def _option(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise argparse.ArgumentTypeError("expected KEY=VALUE")
    return key, value


def _size(text: str) -> int:
    try:
        return size_bytes(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _files(count: int, size_bytes: int) -> str:
    return f"{format_count(count, 'file')} ({format_bytes(size_bytes)})"


def _keys(result: OptimizeResult | TableStatus) -> str:
    return f"{', '.join(result.by)} ({result.order})" if result.by else "none"


def _describe_optimize(result: OptimizeResult, dry_run: bool) -> str:
    lines = []
    if result.keys_changed:
        lines.append(f"{'Would set' if dry_run else 'Set'} the keys to {_keys(result)}.")
    if result.files_removed:
        rows = format_count(result.rows_rewritten, "row")
        lines.append(
            f"{'Would rewrite' if dry_run else 'Rewrote'} {rows}: "
            f"{_files(result.files_removed, result.bytes_removed)} into "
            f"{'about ' if dry_run else ''}{result.files_added:,} "
            f"({format_bytes(result.bytes_added)})."
        )
    if result.bytes_deferred:
        later = "later run" if result.files_removed else "run with a larger one"
        lines.append(f"The budget leaves {format_bytes(result.bytes_deferred)} for a {later}.")
    return "\n".join(lines) or "Nothing to do."


def _describe_status(result: TableStatus, dry_run: bool) -> str:
    depths = ", ".join(f"{name} {depth:.1f}" for name, depth in result.mean_depth.items())
    pending = _files(result.pending_files, result.pending_bytes)
    runs = format_count(result.runs, "run")
    facts = {
        "Table": f"{result.format}, version {result.version}",
        "Keys": _keys(result),
        "Rows": f"{result.rows:,}, and {result.deleted_rows:,} deleted",
        "Files": f"{result.files:,} ({format_bytes(result.bytes)}) in "
        + format_count(result.partitions, "partition"),
        "Small": f"{result.small_files:,} under half of {format_bytes(result.target_file_size)}",
        "Clustered": f"{result.files - result.unclustered_files:,} in {runs}",
        "Depth": f"{depths} (files that one value opens)" if depths else "give --by to measure it",
        "To rewrite": pending if result.pending_files else "nothing",
    }
    return "\n".join(f"{name:<12}{text}" for name, text in facts.items())


def _describe_vacuum(result: VacuumResult, dry_run: bool) -> str:
    files = format_count(result.files_deleted, "file")
    summary = f"{'Would delete' if dry_run else 'Deleted'} {files}"
    if result.snapshots_expired:
        summary += f" of {format_count(result.snapshots_expired, 'expired snapshot')}"
    summary += f", keeping the last {format_count(result.retention_hours, 'hour')}."
    return "\n".join([*(result.paths if dry_run else ()), summary])


if __name__ == "__main__":
    sys.exit(main())
