"""Functions and subqueries, against DuckDB: no row group with a match is skipped."""

import datetime as dt
import math
import random
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lakecurve

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

GROUPS, ROWS_EACH = 60, 2

NUMBERS = [
    "{} + 3",
    "7 - {}",
    "{} - 0.25",
    "-{}",
    "{} * 3",
    "-1.1 * {}",
    "{} / 4",
    "{} / -0.3",
    "({} + 1) * 2e0",
    "CAST({} AS INTEGER)",
    "TRY_CAST({} AS TINYINT)",
    "{}::DOUBLE",
    "{}::REAL",
    "CAST({} AS DECIMAL(20, 1))",
    "floor({} / 3)",
    "ceil({})",
    "round({})",
    "coalesce({}, 5)",
    "coalesce({} + 1, 0.5) * 2",
]
TIMES = [
    "CAST({} AS DATE)",
    "{}::TIMESTAMP",
    "{}::TIMESTAMPTZ",
    *(
        f"date_trunc('{unit}', {{}})"
        for unit in ("year", "quarter", "month", "week", "day", "hour")
    ),
    *(f"extract({part} FROM {{}})" for part in ("year", "quarter", "week", "dow", "isodow", "doy")),
    *(f"{part}({{}})" for part in ("year", "month", "day")),
    "CAST(date_part('year', {}) AS BIGINT) - 2000",
    "month({}) + 1",
    "{} + INTERVAL 1 MONTH",
    "{} - INTERVAL '1 day 3 hours'",
    "date_add({}, INTERVAL 2 DAY)",
    "{}::DATE + 7",
    "substr({}::DATE::VARCHAR, 1, 7)",
    "coalesce({}::DATE, DATE '2024-02-29')",
]
TEXTS = ["substr({}, 1, 2)", "substring({} FROM 1 FOR 1)", "left({}::TEXT, 3)", "coalesce({}, 'b')"]
EXPRESSIONS = [
    form.format(column)
    for forms, columns in [
        (NUMBERS, ["i", "big", "f", "single", "price", "wide"]),
        (TIMES, ["d", "ts", "tz"]),
        (["hour({})", "minute({})"], ["ts", "tz"]),
        (TEXTS, ["s"]),
    ]
    for form in forms
    for column in columns
]


def make_rows() -> pa.Table:
    """Every column ascends, and crowds around the places where functions step."""
    rng = random.Random(1)
    count = GROUPS * ROWS_EACH

    def column(draw, kind, *extremes):
        values = sorted(draw() for _ in range(count - 3 - len(extremes)))
        return pa.array([None] * 3 + values + list(extremes), kind)

    def time():
        # Ends of months and years, and changes of the clocks in Chicago and in Havana.
        days = ["2022-12-31", "2024-01-31", "2024-02-29", "2024-03-10", "2024-11-03", "2025-06-30"]
        start = dt.datetime.fromisoformat(rng.choice(days))
        step = dt.timedelta(minutes=rng.choice([30, 30, 300]))
        return start + rng.randint(-6, 20) * step - dt.timedelta(microseconds=rng.randint(0, 1))

    def word():
        return "".join(rng.choices("abé ", k=rng.randint(0, 4)))

    return pa.table(
        {
            "part": [row // ROWS_EACH for row in range(count)],
            "i": column(lambda: rng.randint(-150, 150), pa.int32()),
            "big": column(lambda: rng.choice([0, 0, 2**53]) + rng.randint(-40, 40), pa.int64()),
            "f": column(lambda: rng.randint(-300, 300) / 10, pa.float64(), math.inf, math.nan),
            "single": column(lambda: rng.randint(-300, 300) / 10, pa.float32()),
            "price": column(lambda: Decimal(rng.randint(-400, 400)) / 20, pa.decimal128(9, 2)),
            "wide": column(lambda: Decimal(rng.randint(-99, 99)) / 4, pa.decimal128(30, 4)),
            "d": column(lambda: time().date() + dt.timedelta(rng.randint(-3, 3)), pa.date32()),
            "ts": column(time, pa.timestamp("us")),
            "tz": column(time, pa.timestamp("us", "UTC")),
            "s": column(word, pa.string()),
        }
    )


class Engines:
    def __init__(self, path):
        self.path = path
        rows = make_rows()
        pq.write_table(rows, path, row_group_size=ROWS_EACH)
        self.duckdb = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
        # It rewrites date_trunc('hour', date) <> constant into a test that more rows pass.
        self.duckdb.sql("SET disabled_optimizers = 'expression_rewriter'")
        self.duckdb.from_arrow(rows).create("t")
        self.duckdb.sql("CREATE TABLE u AS SELECT range AS id, range * 2 AS i FROM range(-5, 99)")

    def rows(self, sql):
        return self.duckdb.execute(sql).fetchall()

    def kept(self, sql, **options):
        kept = lakecurve.explain(self.path, sql, threads=1, table_name="t", **options).kept
        return {group for groups in kept.values() for group in groups}

    def check(self, where, **options):
        """Returns the share of the row groups without a match that are skipped."""
        needed = {part for (part,) in self.rows(f"SELECT part FROM t WHERE {where}")}
        kept = self.kept(where, **options)
        assert needed <= kept, (where, options)
        return (GROUPS - len(kept) + 1e-9) / (GROUPS - len(needed) + 1e-9)


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    return Engines(tmp_path_factory.mktemp("functions") / "t.parquet")


def random_tests(rng, texts, kind):
    """An equality, and two other tests, against results that DuckDB gave."""
    is_time = kind.startswith(("DATE", "TIMESTAMP"))
    form = f"{kind} '{{}}'" if is_time else "'{}'" if kind == "VARCHAR" else "{}"
    a, b = (form.format(rng.choice(texts)) for _ in range(2))
    others = [f"= ANY (ARRAY[{a}, {b}])", f"NOT IN ({a}, {b})", "IS NULL", "IS NOT NULL"]
    a = a.removeprefix(kind) if rng.random() < 0.5 else a
    others += [f"< {a}", f"<= {a}", f"> {a}", f">= {a}", f"<> {a}", f"NOT BETWEEN {a} AND {b}"]
    return [f"= {a}", *rng.sample(others, 2)]


@pytest.mark.parametrize(
    ("zone", "options", "least_skipped"),
    [
        ("UTC", {"dialect": "duckdb", "time_zone": "UTC"}, 0.75),
        ("America/Havana", {"dialect": "duckdb", "time_zone": "America/Havana"}, 0.6),
        ("America/Chicago", {}, 0.0),
    ],
    ids=["utc", "havana", "any"],
)
def test_no_match_is_skipped_and_most_else_is(engines, zone, options, least_skipped):
    rng = random.Random(zone)
    engines.duckdb.sql(f"SET TimeZone = '{zone}'")
    shares = []
    for expression in EXPRESSIONS:
        if zone == "America/Havana" and "tz" not in expression.lower():
            continue
        values = f"SELECT DISTINCT ({expression})::VARCHAR, typeof({expression}) FROM t ORDER BY 1"
        try:
            found = engines.rows(values)
        except duckdb.ConversionException:  # A number does not fit, so DuckDB finds nothing.
            continue
        texts = [text for text, _ in found if text not in (None, "nan", "-nan", "inf", "-inf")]
        equality, *others = random_tests(rng, texts, found[0][1])
        shares.append(engines.check(f"{expression} {equality}", **options))
        # Most row groups span every minute of the hour.
        assert shares[-1] >= least_skipped or "minute" in expression, (expression, equality)
        for test in others:
            engines.check(f"{expression} {test}", **options)
    assert len(shares) >= 30
    assert sum(shares) / len(shares) > 0.9


@pytest.mark.parametrize(
    "where",
    [
        "year(d) = 2024 AND month(d) = 2 AND day(d) = 29",
        "d BETWEEN DATE '2024-03-31' - INTERVAL 1 MONTH AND DATE '2024-03-01' + 9",
        "ts >= date_trunc('month', TIMESTAMP '2024-11-03 01:30:00')",
        "tz < TIMESTAMPTZ '2024-03-11 02:30:00+00' - INTERVAL 1 DAY",
        "d < CURRENT_DATE - INTERVAL 90 YEAR OR tz > now() + INTERVAL '90 years'",
        "price BETWEEN 0.06 - 0.01 AND 4 * 0.3",
        "i < 7 / 2",
        "left(s, 2) LIKE 'a_'",
    ],
)
def test_constants_are_worked_out(engines, where):
    engines.duckdb.sql("SET TimeZone = 'America/Chicago'")
    assert engines.check(where, time_zone="America/Chicago") > 0.7


@pytest.mark.parametrize(
    ("sql", "skips"),
    [
        ("SELECT * FROM (SELECT i AS f, f AS i FROM t) a WHERE a.f < 0", True),
        ("SELECT * FROM (SELECT -i i FROM t) WHERE i > 50", True),
        ("SELECT * FROM (SELECT abs(i) AS i FROM t) WHERE i > 50", False),
        ("SELECT * FROM (SELECT * REPLACE (-i AS i) FROM t) WHERE i > 50", False),
        ("SELECT * FROM (SELECT * EXCLUDE (i), -i AS i FROM t) WHERE i > 50", True),
        ("SELECT * FROM (SELECT *, year(d) AS y FROM t) WHERE y = 2025", True),
        ("SELECT * FROM (SELECT -i AS i, * FROM t) WHERE i > 50", False),
        ("SELECT * FROM (SELECT -i, i FROM t) a(i, j) WHERE j > 50", True),
        ("SELECT * FROM (SELECT * FROM t) a(i, part) WHERE i > 50", False),
        ("WITH a(x) AS (SELECT i FROM t), b AS (FROM a) SELECT * FROM b WHERE x > 50", True),
        ("WITH a AS (FROM t) SELECT l.i, r.i FROM a l, a r WHERE l.i > 90 AND r.i < -90", True),
        ("WITH a AS (FROM t) SELECT i FROM a WHERE i > 50 AND f > (SELECT min(f) FROM a)", False),
        ("WITH a AS (FROM t) SELECT i FROM a WHERE i > 90 UNION ALL SELECT i FROM a", False),
        ("SELECT * FROM (SELECT i FROM t ORDER BY i LIMIT 90) WHERE i > 0", False),
        ("SELECT * FROM ((SELECT i FROM t) ORDER BY i LIMIT 90) WHERE i > 0", False),
        ("SELECT * FROM (SELECT i, rank() OVER (ORDER BY i) FROM t) WHERE i > 0", False),
        ("SELECT * FROM (SELECT DISTINCT ON (d) d, i FROM t ORDER BY d, i) WHERE i > 0", False),
        ("SELECT * FROM (SELECT d, max(i) AS i FROM t GROUP BY d) WHERE i < 0", False),
        ("SELECT * FROM (SELECT year(d) y, sum(i) FROM t GROUP BY 1) WHERE y = 2025", True),
        ("SELECT * FROM (SELECT i, count(*) FROM t GROUP BY ROLLUP (i)) WHERE i IS NULL", False),
        ("SELECT * FROM (SELECT * FROM u JOIN t ON id = part) WHERE i > 100", False),
        ("SELECT * FROM (SELECT t.* FROM u JOIN t ON id = part) WHERE i > 100", True),
        ("SELECT id FROM u LEFT JOIN t ON id = part WHERE coalesce(t.i, 0) = 0", False),
        ("SELECT id FROM u LEFT JOIN t ON id = part WHERE coalesce(t.i, 0) > 90", True),
        ("FROM (SELECT id, t.i FROM u LEFT JOIN t ON id = part) WHERE i IS NULL", False),
        ("SELECT id FROM u LEFT JOIN (FROM t) a ON id = part WHERE a.i IS NULL", False),
        (
            "SELECT id FROM u LEFT JOIN (SELECT part, coalesce(i, 0) AS j FROM t) ON id = part "
            "WHERE coalesce(j, 999) = 999",
            False,
        ),
        (
            "WITH c AS (FROM t) SELECT i FROM c WHERE i > 50 UNION ALL SELECT i FROM (TABLE c)",
            False,
        ),
        ("SELECT count(*) FROM t, query_table('t') z WHERE t.i > 50", False),
        (
            "SELECT p, q FROM (SELECT unlist({'x': d, 'y': part}), i FROM t) z(p, q) WHERE q > 50",
            False,
        ),
        ("SELECT b FROM (t JOIN u ON id = part) z(i, b) WHERE i > 50", False),
        ("SELECT i FROM ((SELECT id, id AS i FROM u) z JOIN t ON id = part) w WHERE i > 50", False),
        ("SELECT top FROM (SELECT i AS top FROM t) WHERE top > 50", True),
        ("SELECT id FROM ((FROM u) z JOIN t ON id = part) WHERE t.i > 50", True),
        ("SELECT id FROM u, LATERAL (SELECT d FROM t WHERE part = u.id AND i > 50)", True),
        ("SELECT i FROM t WHERE d >= make_date(2025, 1, 1)", True),
        ("SELECT extract(year FROM d), trim('a' FROM s) FROM t WHERE i > 50", True),
    ],
)
def test_a_statement_gives_the_same_rows_from_what_is_kept(engines, sql, skips):
    kept = engines.kept(sql)
    assert (len(kept) < GROUPS) == skips
    parts = ", ".join(map(str, kept))
    pruned = f"WITH t AS (FROM main.t WHERE part IN ({parts})) FROM ({sql})"
    assert sorted(map(repr, engines.rows(pruned))) == sorted(map(repr, engines.rows(sql)))
