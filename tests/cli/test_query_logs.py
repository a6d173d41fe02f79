"""Query histories as warehouses export them, and as people save them again."""

import csv
import datetime as dt
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from clustering import write

# On ten files of ten days each, these open 1, 2 and 3 files, if they run on 2024-01-31.
SQL = [
    'SELECT a, "s"\nFROM t\nWHERE a = 5 AND s <> \'Zoë; "x"\' -- a, b',
    "select * from t where a in (5, 15)",
    "SELECT * FROM t WHERE day < CURRENT_DATE",
    "SHOW TABLES",
    "SELECT * FROM t WHERE s = 'cut sh",
]
CALLS = [2000, 1000, 1000, 7, 1]
STARTED = dt.datetime(2024, 1, 31, 12, tzinfo=dt.UTC)
SUMMARY = "5 statements: 3 used, 1 unreadable, 1 not a query"
WEIGHTED, PLAIN = 1.75, 2


@pytest.fixture(scope="module")
def compare(lakecurve, tmp_path_factory):
    """Runs on a log's bytes, and gives the files that a query opens and the summary."""
    folder = tmp_path_factory.mktemp("logs")
    days = [dt.date(2024, 1, 1) + dt.timedelta(day) for day in range(100)]
    rows = {"a": range(100), "day": days, "s": ["x"] * 100, "tags": [["x"]] * 100}
    source = write(folder / "t.parquet", rows)

    def run(content, *options, status=0):
        (folder / "log").write_bytes(content.encode() if isinstance(content, str) else content)
        arguments = ["--by", "a", "--order", "linear", "--files", 10, "--queries", "-", "--json"]
        with (folder / "log").open("rb") as log:
            result = lakecurve("compare", source, *arguments, *options, stdin=log, status=status)
        opened = None if status else json.loads(result.stdout)["layouts"][-1]["mean_files_opened"]
        return opened, result.stderr

    return run


def table(header, *columns, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows([header, *zip(*columns, strict=False)])
    return text.getvalue()


def counted(calls=CALLS, header=("query", "calls", "created"), **options):
    return table(header, SQL, calls, ["2024-01-31 12:00:00.000 UTC"] * 5, **options)


def parquet(**columns):
    sink = io.BytesIO()
    pq.write_table(pa.table(columns), sink)
    return sink.getvalue()


def postgres_log():
    kinds = ["statement: ", "duration: 0.5 ms  execute <unnamed>: ", *["execute S_1: "] * 3]
    messages = ["connection received", *map("".join, zip(kinds, SQL, strict=True))]
    rows = [["2024-01-31 12:00:00.123 CET", *[""] * 12, each, *[""] * 12] for each in messages]
    return table(rows[0], *zip(*rows[1:], strict=True))


MILLISECONDS = int(STARTED.timestamp() * 1000)
EXPORTS = {
    "snowflake": table(
        ["QUERY_ID", "QUERY_TEXT", "START_TIME"],
        "abcde",
        SQL,
        ["2024-01-31 04:00:00.000 -0800"] * 5,
    ),
    "databricks": parquet(statement_text=[*SQL, None], start_time=[STARTED] * 6),
    "databricks-api": json.dumps(
        {"res": [{"query_text": each, "query_start_time_ms": MILLISECONDS} for each in SQL]}
    ),
    "spark-csv": table(
        ["statement_text", "start_time"],
        SQL,
        ["2024-01-31T12:00:00.000Z"] * 5,
        doublequote=False,
        escapechar="\\",
        quoting=csv.QUOTE_ALL,
    ),
    "bigquery": json.dumps(
        [{"creation_time": "2024-01-31 12:00:00 UTC", "query": each} for each in SQL], indent=2
    ),
    "trino-events": "\n".join(
        json.dumps({"metadata": {"query": each}, "createTime": STARTED.isoformat()}) for each in SQL
    ),
    "trino-tsv": "query\tcreated\n"
    + "".join(each.replace("\n", "\\n") + "\t2024-01-31 12:00:00.000 UTC\n" for each in SQL),
    "noted": "// Exported\n"
    + json.dumps([{"sql": each, "started": "31 Jan 2024"} for each in SQL]),
    "csvlog": postgres_log(),
    "redshift": table(["query", "querytxt", "starttime"], range(5), SQL, ["2024-01-31"] * 5),
    "spark-empty-cells": "sql,started,a,b\n"
    + "".join('"{}",2024-01-31,"",""\n'.format(each.replace('"', '\\"')) for each in SQL),
}
SAVED = {
    "as-it-is": counted(),
    "semicolons": counted(["2.000", "1.000,00", "1000", "7", "1"], delimiter=";"),
    "grouped": counted(["2,000", "1 000", "1.0E+03", "7", "1"], lineterminator="\r"),
    "titled": "\ufeffsep=,\r\nQuery history, January\r\n,,\r\n" + counted() + ",,\r\n\r\n",
    "renamed": counted(header=[" SQL Text ", "Execution Count", "Start Time"], delimiter="|"),
    "local-dates": table(["sql", "count", "started"], SQL, CALLS, ["31.01.2024 12:00"] * 5),
    "american-dates": table(["sql", "count(1)", "started"], SQL, CALLS, ["1/31/2024 12:00 PM"] * 5),
    "british-dates": table(["sql", "total_calls", "started"], SQL, CALLS, ["31/01/2024 12:00"] * 5),
    "titled-query": "Query,,\r\n" + counted(),
    "titled-select": "Select queries, January\nWith thanks to Bob\n" + counted(),
    "serial-dates": table(["sql", "count", "started"], SQL, CALLS, ["45322.5"] * 5),
    "unicode-text": counted(delimiter="\t").encode("utf-16"),
    "parquet": parquet(
        Query=pa.array(SQL).dictionary_encode(),
        calls=list(map(float, CALLS)),
        created=[STARTED] * 5,
    ),
}


@pytest.mark.parametrize("name", [*EXPORTS, *SAVED])
def test_each_form_gives_the_same_workload(compare, name):
    opened, summary = compare({**EXPORTS, **SAVED}[name])
    assert opened == (PLAIN if name in EXPORTS else WEIGHTED)
    assert SUMMARY in summary
    assert "is never closed" in summary


def test_a_column_of_another_name_is_asked_for(compare):
    for content in counted(header=["body", "n", "at"]), parquet(body=SQL), '{"body": "a = 1"}':
        complaint = compare(content, status=1)[1]
        assert "among body" in complaint
        assert "--query-column" in complaint
        assert compare(content, "--query-column", "Body")[0] > 0
        assert "no column is called text" in compare(content, "--query-column=text", status=1)[1]


def test_a_damaged_row_spoils_no_other(compare):
    for content, cause in [
        ('{"query": "a = 1"}\n{"query": "a =\n{"query": "a = 2"}', "line 2: this is not JSON"),
        ("query,calls\na = 1,1\nf(a, s) = 1,1\na = 2,1", "line 3: the row has 3 cells"),
        ("query,calls\na = 1,1\na = 1,many\na = 2", "line 3: its count, 'many'"),
        ('query,calls\na = 1,1\n"select a from t where\na = 2,1', "line 3: "),
        ('"query"\r\n"a = 1"\r\n"select a from t where\r\n"a = 2"', "line 3: "),
    ]:
        opened, summary = compare(content)
        assert opened == 1
        assert "2 used, 1 unreadable" in summary
        assert cause in summary


def test_a_backslash_in_tsv_is_an_escape_only_if_all_are(compare):
    for sql in r"s = 'it\\'s' OR a = 1", r"s = 'it\'s' OR a = 1":
        assert "1 statement: 1 used" in compare(f"query\tcalls\n{sql}\t1")[1]


def test_what_is_no_log_is_named(compare):
    assert "gzip" in compare(gzip.compress(b"a = 1"), status=1)[1]
    assert "not JSON" in compare(EXPORTS["bigquery"][:-9], status=1)[1]
    assert "Parquet" in compare(EXPORTS["databricks"][:-9], status=1)[1]
    assert "no header" in compare('"SELECT * FROM t WHERE a = 1","2024"\n' * 2, status=1)[1]
    assert "found no queries" in compare("query,calls\n", status=1)[1]
    assert "error" in compare('[{"a":' * 100_000, status=1)[1]


def test_sql_is_not_taken_for_a_table(compare):
    notes = ["-- query", "#Query", "/*\n Query:\n*/", "/*\n author, date, query\n*/"]
    for sql in "SELECT a,\n  query,\n  s\nFROM t WHERE a = 1", *(f"{n}\n[a]\n= 1" for n in notes):
        assert compare(sql) == (1, "note: standard input: 1 statement: 1 used\n")


def test_the_summary_holds_no_command_for_the_terminal(compare):
    _, summary = compare("a = 1\ntags IS NULL\n\"\x1b[2J\" = '\x1b]0;\x07'", "--quiet")
    assert "1 used, 1 on other tables, 1 not judged" in summary
    assert "\x1b" not in summary
