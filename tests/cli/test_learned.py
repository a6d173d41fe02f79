"""From a log of queries to learned layouts, judged by what the written files' footers say."""

import csv
import importlib
import shlex

import duckdb
import numpy as np
import pyarrow.parquet as pq
import pytest
from clustering import rows_of, write

FILES = 48
ROWS = 48_000
REGIONS = ["africa", "america", "asia", "europe", "oceania"]


@pytest.fixture(scope="module")
def sales(tmp_path_factory):
    random = np.random.default_rng(0)
    path = tmp_path_factory.mktemp("sales") / "sales.parquet"
    columns = {name: random.integers(0, 1000, ROWS) for name in ["day", "store", "item", "price"]}
    flags = {name: random.integers(0, 2, ROWS) for name in ["online", "member"]}
    write(path, {**columns, **flags, "region": random.choice(REGIONS, ROWS)})
    return path


def dashboard(seed):
    """Filters, each as the least and greatest value of its columns."""
    random = np.random.default_rng(seed)
    for _ in range(60):
        store, item, region = *map(int, random.integers(0, 1000, 2)), str(random.choice(REGIONS))
        yield {"day": (500, 999)}
        yield {"online": (store % 2, store % 2), "item": (item, item)}
        yield {"member": (item % 2, item % 2)}
        yield {"region": (region, region), "online": (1, 1)}
        yield {"price": (500, 999) if store < 500 else (0, 499)}


def sql_of(box):
    tests = (f"{name} BETWEEN {low!r} AND {high!r}" for name, (low, high) in box.items())
    return f"SELECT count(*) FROM sales WHERE {' AND '.join(tests)}"


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "history.csv"
    rows = [["QUERY_TEXT"], ["DESC sales"], *([sql_of(box)] for box in dashboard(1))]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def share_read(folder, boxes):
    groups = []
    for file in folder.glob("*.parquet"):
        footer = pq.read_metadata(file)
        for group in map(footer.row_group, range(footer.num_row_groups)):
            chunks = map(group.column, range(group.num_columns))
            bounds = {c.path_in_schema: (c.statistics.min, c.statistics.max) for c in chunks}
            groups.append((group.num_rows, bounds))

    def rows_read(box):
        return sum(
            rows
            for rows, bounds in groups
            if all(bounds[c][0] <= high and low <= bounds[c][1] for c, (low, high) in box.items())
        )

    return np.mean([rows_read(box) for box in boxes]) / ROWS


def test_the_command_that_advise_prints_reads_what_it_forecasts(
    lakecurve, sales, history, tmp_path
):
    read = {}
    for order, flags in [
        ("hilbert", ["--order=hilbert"]),
        ("learned", []),
        ("tiles", ["--order=tiles"]),
    ]:
        advice = lakecurve.json("advise", sales, "--queries", history, "--files", FILES, *flags)
        assert advice["order"].partition(":")[0] == order
        assert (advice["log"]["used"], advice["log"]["not_queries"]) == (300, 1)
        out = tmp_path / order / "clustered"
        out.parent.mkdir()
        lakecurve(*shlex.split(advice["command"])[1:], cwd=out.parent)

        read[order] = share_read(out, dashboard(2))
        assert advice["after"]["share_read"] == pytest.approx(read[order], rel=0.05)
        sizes = [pq.read_metadata(file).num_rows for file in out.glob("*.parquet")]
        assert (len(sizes), sum(sizes)) == (FILES, ROWS)
        assert 850 <= min(sizes) <= max(sizes) <= 1150
    assert read["tiles"] < 0.95 * read["learned"] < 0.95 * 0.98 * read["hilbert"]


@pytest.mark.parametrize("order", ["learned", "tiles"])
def test_auto_writes_the_same_files_on_any_cpu(lakecurve, sales, history, tmp_path, order):
    auto = ["--by=auto", "--order", order, "--queries", history, "--files=12"]
    written = []
    for name, threads, env in [("one", 1, {"LAKECURVE_CPU": "scalar"}), ("two", 2, {})]:
        lakecurve("cluster", sales, *auto, "--threads", threads, "--out", tmp_path / name, env=env)
        written.append([pq.read_table(file) for file in sorted(tmp_path.glob(f"{name}/*.parquet"))])
    assert written[0] == written[1]
    assert rows_of(pq.read_table(tmp_path / "one")) == rows_of(pq.read_table(sales))


def test_a_learned_curve_works_in_another_engine_s_sort(lakecurve, sales, history, tmp_path):
    advice = lakecurve.json("advise", sales, "--queries", history, "--files", FILES)
    key = ["--by", ",".join(advice["by"]), "--order", advice["order"]]
    keys = lakecurve("key", sales, *key, "--save-key", tmp_path / "key").stdout.split()
    assert lakecurve("key", sales, "--key", tmp_path / "key").stdout.split() == keys

    engine = duckdb.connect(config={"autoinstall_known_extensions": False})
    engine.register("keyed", pq.read_table(sales).append_column("key", [keys]))
    ordered = engine.sql("SELECT * EXCLUDE (key) FROM keyed ORDER BY key").to_arrow_table()
    write(tmp_path / "out/sorted.parquet", ordered, row_group_size=ROWS // FILES)
    # Its cuts are equal, which costs a little.
    assert share_read(tmp_path / "out", dashboard(2)) < 1.2 * advice["after"]["share_read"]

    compared = lakecurve.json("compare", sales, *key, "--queries", history, "--files", FILES)
    (learned,) = (each for each in compared["layouts"] if each["name"] == "learned")
    assert learned["mean_files_opened"] == pytest.approx(advice["after"]["mean_files_opened"], 0.05)


def test_parameters_train_and_score_as_values_do(lakecurve, sales, tmp_path):
    log = tmp_path / "statements.csv"
    log.write_text("query,calls\nSELECT * FROM sales WHERE item = $1,900\n")
    key = ["--by=store,item", "--order=tiles", "--queries", log, "--files=16"]
    lakecurve("cluster", sales, *key, "--out", tmp_path / "out")
    assert share_read(tmp_path / "out", [{"item": (i, i)} for i in range(0, 1000, 7)]) < 0.07
    assert lakecurve.json("compare", sales, *key)["layouts"][-1]["mean_files_opened"] < 1.2


@pytest.mark.parametrize(
    ("share", "test", "files"),
    [(0.001, "status = 'failed'", 3), (0.1, "status <> 'ok'", 4), (0.1, "status < 'ok'", 4)],
)
def test_a_tree_gathers_the_few_rows_that_are_asked_for(lakecurve, tmp_path, share, test, files):
    random = np.random.default_rng(0)
    a, b = random.integers(0, 1000, (2, 20_000))
    status = np.where(random.permutation(20_000) < share * 20_000, "failed", "ok")
    write(tmp_path / "in.parquet", {"a": a, "b": b, "status": status})
    log = tmp_path / "log.sql"
    log.write_text("".join(f"a = {7 * i}\nb = {7 * i}\n{test}\n" for i in range(140)))
    key = ["--by=a,b,status", "--order=tiles", "--queries", log, "--files=40"]
    lakecurve("cluster", tmp_path / "in.parquet", *key, "--out", tmp_path / "out")
    assert len(lakecurve.json("explain", tmp_path / "out", "--where", test)["files_kept"]) <= files


def test_each_partition_s_tree_serves_the_queries_that_read_it(lakecurve, tmp_path):
    for p in (1, 2):
        a, b = np.random.default_rng(p).integers(0, 1000, (2, 8000))
        write(tmp_path / f"in/p={p}/f.parquet", {"a": a, "b": b})
    log = tmp_path / "log.sql"
    log.write_text("".join(f"p = 1 AND a = {9 * i}\np = 1 OR b = {9 * i}\n" for i in range(110)))
    auto = ["--by=auto", "--order=tiles", "--queries", log, "--files=16"]
    lakecurve("cluster", tmp_path / "in", *auto, "--out", tmp_path / "out")
    for where in ["p = 1 AND a = 500", "p = 2 AND b = 500"]:
        assert len(lakecurve.json("explain", tmp_path / "out", "--where", where)["files_kept"]) <= 2


def test_a_stored_tree_makes_the_same_files_again(lakecurve, sales, history, tmp_path):
    auto = ["--by=auto", "--order=tiles", "--queries", history, "--files", FILES]
    lakecurve("cluster", sales, *auto, "--save-key", tmp_path / "key", "--out", tmp_path / "one")
    lakecurve("cluster", sales, "--key", tmp_path / "key", "--out", tmp_path / "two")
    assert pq.read_table(tmp_path / "one") == pq.read_table(tmp_path / "two")


@pytest.mark.parametrize("order", ["learned", "tiles"])
def test_nothing_is_spent_on_strings_that_short_statistics_hide(lakecurve, tmp_path, order):
    a, b = np.random.default_rng(0).integers(0, 1000, (2, 8000))
    url = "https://example.com/items/{:03}".format
    write(tmp_path / "in.parquet", {"a": a, "url": list(map(url, b))})
    log = tmp_path / "log.sql"
    log.write_text("".join(f"a = {9 * i}\nurl = '{url(9 * i)}'\n" for i in range(110)))
    flags = ["--queries", log, "--files=16", "--stats-length=16", "--order", order]
    assert lakecurve.json("advise", tmp_path / "in.parquet", *flags)["after"]["share_read"] < 0.54


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--by=day,store", "--order=learned"], "needs the pattern"),
        (["--by=day", "--order=learned:ab"], "is for 2 columns"),
        (["--by=day", "--order=learned:a", "--bits=9"], "no effect"),
    ],
)
def test_a_curve_without_its_pattern_or_columns_is_refused(
    lakecurve, sales, tmp_path, flags, message
):
    status = 2 if message == "no effect" else 1
    assert message in lakecurve.fails(
        "cluster", sales, *flags, "--out", tmp_path / "o", status=status
    )


@pytest.mark.parametrize(("flags", "most"), [([], 0.26), (["--order=tiles"], 0.235)])
def test_the_flights_dashboard(lakecurve, shared, tmp_path, monkeypatch, flags, most):
    monkeypatch.syspath_prepend(shared)
    filters = importlib.import_module("flight_filters")
    for name, seed in [("training", 4242), ("test", 977)]:
        (tmp_path / name).write_text(";\n".join(filters.log(seed, 40)))
    auto = ["--by=auto", "--queries", tmp_path / "training", "--files=200", *flags]
    lakecurve("cluster", shared / "data/nycflights13.parquet", *auto, "--out", tmp_path / "out")
    scoring = ["--by=dest", "--order=linear", "--queries", tmp_path / "test"]
    current = lakecurve.json("compare", tmp_path / "out", *scoring)["layouts"][0]
    assert current["name"] == "current"
    assert current["mean_rows_read"] <= most * 336_776
