"""The `lakecurve-table` command."""

import json

import pyarrow.parquet as pq
import pytest

from lakecurve._tables.cli import main


@pytest.fixture
def command(lake, capsys):
    """Runs a command on a table of two files, and gives what it printed."""
    lake.fill({"x": [3, 0]}, {"x": [2, 1]})

    def run(name: str, *options: str, status: int = 0) -> str:
        assert main([name, *lake.arguments, *options]) == status
        output, errors = capsys.readouterr()
        assert not (output if status else errors) or (status and "--json" in options)
        return output or errors

    return run


def test_text(lake, command):
    version = lake.version()
    assert "Would rewrite 4 rows: 2 files" in command("optimize", "--by", "x", "--dry-run")
    assert lake.version() == version
    assert "Rewrote 4 rows: 2 files" in command("optimize", "--by", "x", "--file-size", "1MB")
    assert command("optimize") == "Nothing to do.\n"
    assert "x (hilbert)" in command("status")
    assert "Deleted 0 files" in command("vacuum")


def test_json(lake, command):
    status = json.loads(command("status", "--by", "x", "--json"))
    assert (status["files"], status["rows"], status["pending_files"]) == (2, 4, 2)
    result = json.loads(command("optimize", "--by", "x", "--json"))
    assert (result["files_removed"], result["files_added"], result["rows_rewritten"]) == (2, 1, 4)
    on_disk = lake.on_disk()
    result = json.loads(command("vacuum", "--retention-hours=0", "--force", "--dry-run", "--json"))
    assert result["dry_run"]
    assert sum(path.endswith(".parquet") for path in result["paths"]) == 2
    assert lake.on_disk() == on_disk


def test_failures(command, tmp_path):
    assert "nope" in command("optimize", "--by", "nope", status=1)
    assert "guard" in command("vacuum", "--retention-hours", "1", status=1)
    missing = str(tmp_path / "missing.sql")
    assert missing in command("optimize", "--by", "auto", "--queries", missing, status=1)
    with pytest.raises(SystemExit, match="2"):
        command("optimize", "--file-size", "huge")


def test_check_says_whether_a_run_is_due(lake, command, capsys):
    assert main(["status", *lake.arguments, "--check", "--by", "x"]) == 3
    assert capsys.readouterr().out.startswith("A run is due: `optimize` would rewrite 2 files")
    command("optimize", "--by", "x")
    assert command("status", "--check").startswith("Healthy")
    command("optimize", "--order", "linear")
    assert main(["status", *lake.arguments, "--check"]) == 3
    assert "`optimize --full`" in capsys.readouterr().out


def test_errors_are_json_too(lake, command, before_commit):
    def error(*arguments, status):
        facts = json.loads(command(*arguments, "--json", status=status))
        assert facts["exit_status"] == status
        assert facts["error"]
        return facts["kind"]

    assert error("optimize", "--by", "nope", status=1) == "failed"
    assert error("explain", "--where", "nope = 1", status=1) == "failed"
    assert error("explain", "--nope", status=2) == "usage"
    before_commit(lambda: lake.table.delete("x = 0"))
    assert error("optimize", "--by", "x", status=75) == "conflict"


def test_wrong_usage_is_json_too(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["optimize", "--json"])
    assert json.loads(capsys.readouterr().out)["kind"] == "usage"


def test_file_settings(lake, command):
    command("optimize", "--codec=gzip", "--codec-level=1", "--row-group-rows=2", "--bloom=x")
    assert pq.read_metadata(*lake.files()).row_group(1).column(0).compression == "GZIP"
    assert command("optimize", "--no-bloom") == "Changed only the table's metadata.\n"


def test_a_table_sends_nothing_to_the_terminal(delta, capsys):
    name = "x\x1b]0;title\x07\x9b2J"
    delta.fill({name: [2, 1]})
    assert main(["optimize", *delta.arguments, "--by", f'"{name}"']) == 0
    assert main(["status", *delta.arguments]) == 0
    assert main(["status", *delta.arguments, "--by", "nope"]) == 1
    output, errors = capsys.readouterr()
    assert "title" in output
    assert (output + errors).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "mistake",
    [
        ["--opton", "secret=XYZ"],
        ["--opton=secret=XYZ"],
        ["secret=XYZ"],
        ["--json=key=XYZ"],
        ["-okey:XYZ"],
        ["s3://key:XYZ@bucket/t"],
    ],
)
def test_a_mistyped_option_repeats_no_secret(capsys, mistake):
    for arguments in ["optimize", "db.t", *mistake], [*mistake, "optimize", "db.t"]:
        with pytest.raises(SystemExit, match="2"):
            main(arguments)
        assert "XYZ" not in "".join(capsys.readouterr())
