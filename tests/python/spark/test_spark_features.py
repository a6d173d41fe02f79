"""Each table feature, alone and with all the others, with Spark as writer and judge.

Only all together run by default. `-m slow` runs each alone.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pytest
from spark_tables import SparkTable

import lakecurve

COLUMNS = {
    "id": "id",
    "p": "CAST(id % 2 AS INT)",
    "a": "pmod(xxhash64(id), 100)",
    "s": "named_struct('y', CAST(pmod(xxhash64(id, 1), 100) AS INT), 'l', array(id, NULL))",
    "note": "concat('note ', id)",
}
POINT = (
    "st_geomfromwkb(unhex(concat('0101000000', lpad(hex(id), 12, '0'), 'F03F0000000000000040')))"
)
VARIANT = """IF(id % 7 = 0, NULL, parse_json(concat('{"k', id % 3, '":[', id, ',null,"x"]}')))"""


@dataclass(frozen=True)
class Feature:
    properties: Mapping[str, str] = field(default_factory=dict)
    #: By name, the SQL that fills a column, and the SQL that shows it.
    columns: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    #: Runs between the table's first rows and its later ones.
    change: Callable[[SparkTable], object] = lambda table: None


def remap(table):
    """Afterwards the names are as before, but most belong to other columns."""
    for old, new in [("id", "was_id"), ("a", "id"), ("was_id", "a"), ("s.y", "z"), ("s.z", "y")]:
        table.sql(f"ALTER TABLE {{t}} RENAME COLUMN {old} TO {new}")
    table.sql("ALTER TABLE {t} DROP COLUMN note")
    table.sql("ALTER TABLE {t} ADD COLUMN note STRING")


def drop_a_feature(table):
    table.sql("ALTER TABLE {t} SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')")
    table.sql("ALTER TABLE {t} DROP FEATURE typeWidening")
    assert "checkpointProtection" in table.sql("DESCRIBE DETAIL {t}")[0].tableFeatures


def delete_equal(table):
    for p in range(2):
        table.delete_equal("id", list(range(p, 2000, 38)), f"p={p}")
        table.delete_equal("note", ["note 5", "note 1006", None], f"p={p}")


def add_defaults(table):
    table.add_column("label", "string", "k")
    table.add_column("seven", "long", 7)


def add_unknown(table):
    table.add_column("nothing", "unknown")


def upgrade(table):
    table.sql("DELETE FROM {t} WHERE id % 31 = 0")
    table.sql("ALTER TABLE {t} SET TBLPROPERTIES ('format-version' = '3')")


VARIANTS = {"v": (VARIANT, "to_json(v)"), "vs": (f"array({VARIANT})", "to_json(vs)")}
V3 = {"format-version": "3"}
MERGE_ON_READ = {f"write.{each}.mode": "merge-on-read" for each in ("delete", "update")}
FEATURES = {
    "delta": {
        "names": Feature({"delta.columnMapping.mode": "name"}, change=remap),
        "ids": Feature({"delta.columnMapping.mode": "id"}, change=remap),
        "tracking": Feature({"delta.enableRowTracking": "true"}),
        "vectors": Feature({"delta.enableDeletionVectors": "true"}),
        "liquid": Feature(),
        "variant": Feature(columns=VARIANTS),
        "void": Feature(columns={"nothing": ("NULL", "nothing")}),
        "protection": Feature(change=drop_a_feature),
    },
    "iceberg": {
        "lineage": Feature(V3),
        "vectors": Feature(V3 | MERGE_ON_READ),
        "upgrade": Feature(MERGE_ON_READ, change=upgrade),
        "defaults": Feature(V3, change=add_defaults),
        "variant": Feature(V3, VARIANTS),
        "geometry": Feature(V3, {"g": (f"st_setsrid({POINT}, 4326)", "hex(st_asbinary(g))")}),
        "unknown": Feature(V3, change=add_unknown),
        "equality": Feature(change=delete_equal),
    },
}


class Trial:
    def __init__(self, table, names):
        self.table = table
        self.features = [FEATURES[table.format][name] for name in names]
        self.extra = {k: v for each in self.features for k, v in each.columns.items()}
        self.is_liquid = "liquid" in names
        is_delta = table.format == "delta"
        properties = {k: v for each in self.features for k, v in each.properties.items()}
        if is_delta:
            properties |= {"delta.enableChangeDataFeed": "true", "delta.checkpointInterval": "1000"}
            self.lineage = ["_metadata.row_id", "_metadata.row_commit_version"] * (
                "tracking" in names
            )
        else:
            properties["write.distribution-mode"] = "none"
            has_lineage = "format-version" in properties or "upgrade" in names
            self.lineage = ["_row_id", "_last_updated_sequence_number"] * has_lineage
        layout = "CLUSTER BY (a, s.y)" if self.is_liquid else "PARTITIONED BY (p)"
        location = "" if is_delta else f"LOCATION '{table.location}'"
        listed = ", ".join(f"'{name}' = '{value}'" for name, value in properties.items())
        table.sql(
            f"CREATE TABLE {{t}} USING {table.format} {layout} {location} "
            f"TBLPROPERTIES ({listed}) AS {self.select(0, 2000)}"
        )

    def select(self, start, end):
        columns = COLUMNS | {name: fill for name, (fill, _) in self.extra.items()}
        listed = ", ".join(f"{fill} AS {name}" for name, fill in columns.items())
        return f"SELECT {listed} FROM range({start}, {end}, 1, 2)"

    def insert(self, start, end):
        self.table.sql(f"INSERT INTO {{t}} BY NAME {self.select(start, end)}")

    def rows(self, where="true", version=None, lineage=True):
        names = self.table.spark.table(self.table.name).columns
        shown = [self.extra[name][1] if name in self.extra else name for name in names]
        return self.table.rows(where, ", ".join(shown + self.lineage * lineage), version)

    def changes_since(self, version):
        table = self.table
        if table.format == "delta":
            changes = table.spark.read.option("readChangeFeed", True)
            return changes.option("startingVersion", version + 1).table(table.name).count()
        reader = table.spark.read.option("start-snapshot-id", version)
        return reader.table(f"{table.name}.changes").count()

    def optimize_and_compare(self, *by, **options):
        table = self.table
        before, version = self.rows(), lakecurve.status(table.ours).version
        result = lakecurve.optimize(table.ours, *by, target_file_size="6KB", **options)
        assert result.rows_rewritten == len(before)
        assert all("lakecurve" in file.name for file in table.files())
        assert self.rows() == before
        assert self.rows("a = 7") == [row for row in before if " a=7," in row] != []
        assert self.rows(version=version) == before
        assert self.changes_since(version) == 0
        return result


def cases():
    for kind, features in FEATURES.items():
        everything = [name for name in features if name not in ("ids", "upgrade")]
        others = {"names": "ids", "lineage": "upgrade"}
        for place in "disk", "s3":
            yield pytest.param(kind, everything, place, id=f"{kind}-all-{place}")
            slow = {name: [name] for name in features}
            if kind == "delta":
                slow["all-by-id"] = [others.get(name, name) for name in everything]
            for title, names in slow.items():
                yield pytest.param(
                    kind, names, place, id=f"{kind}-{title}-{place}", marks=pytest.mark.slow
                )


@pytest.mark.parametrize(("kind", "names", "place"), list(cases()))
def test_spark_reads_the_same_and_goes_on(request, spark, catalog, tmp_path, kind, names, place):
    location = tmp_path if place == "disk" else f"s3a://{request.getfixturevalue('s3').name}/t"
    table = SparkTable(spark, catalog, kind, location)
    trial = Trial(table, names)
    for feature in trial.features:
        feature.change(table)
    trial.insert(2000, 2500)
    table.sql("UPDATE {t} SET note = 'changed' WHERE s.y = 3")
    table.sql("DELETE FROM {t} WHERE s.y = 4")

    result = trial.optimize_and_compare(*([] if trial.is_liquid else [["a", "s.y"]]))
    assert result.files_added > 2
    assert result.keys_changed != trial.is_liquid
    assert lakecurve.status(table.ours).verdict == "healthy"

    # Our own new rows are a copy of some that Spark wrote.
    copied = spark.sql(f"SELECT * FROM {table.name} WHERE s.y = 5")
    if "g" in trial.extra:
        copied = copied.selectExpr("* EXCEPT (g)", "st_asbinary(g) AS g")
    expected = trial.rows(lineage=False) + trial.rows("s.y = 5", lineage=False)
    lakecurve.append(table.ours, copied.toArrow())
    assert trial.rows(lineage=False) == sorted(expected)

    kept = trial.rows("s.y <> 6")
    table.sql("DELETE FROM {t} WHERE s.y = 6")
    assert trial.rows() == kept
    trial.insert(2500, 2600)
    before = trial.rows()
    assert len(before) == len(kept) + 100
    table.compact()
    assert trial.rows() == before
    assert not any("lakecurve" in file.name for file in table.files())
    trial.optimize_and_compare(full=True)
    if trial.lineage:
        assert len(set(table.rows(columns=trial.lineage[0]))) == len(before)
