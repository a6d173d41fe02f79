"""A Delta or Iceberg table as Spark and the formats' Java libraries see it."""

import io
import itertools
import uuid
from pathlib import Path
from urllib.parse import unquote, urlparse

import pyarrow as pa
import pyarrow.parquet as pq

_numbers = itertools.count()


class SparkTable:
    def __init__(self, spark, catalog, format, location):
        self.spark = spark
        self.format = format
        self.location = str(location)
        if format == "delta":
            self.name, self.ours = f"delta.`{location}`", location
        else:
            name = f"db.t{next(_numbers)}"
            #: `ours` is what `lakecurve.optimize` takes.
            self.name, self.ours = f"ice.{name}", (catalog, name)

    def sql(self, statement):
        return self.spark.sql(statement.replace("{t}", self.name)).collect()

    def rows(self, where="true", columns="*", version=None):
        source = "{t}" if version is None else f"{{t}} VERSION AS OF {version}"
        return sorted(map(repr, self.sql(f"SELECT {columns} FROM {source} WHERE {where}")))

    def files(self):
        if self.format == "delta":
            found = self.spark.table(self.name).inputFiles()
        else:
            found = [row.file_path for row in self.sql("SELECT file_path FROM {t}.data_files")]
        return sorted(Path(unquote(urlparse(uri).path)) for uri in found)

    def compact(self):
        """Has Spark rewrite every file."""
        if self.format == "iceberg":
            self.sql(
                "CALL ice.system.rewrite_data_files('{t}', options => map('rewrite-all', 'true'))"
            )
        elif self.sql("DESCRIBE DETAIL {t}")[0].clusteringColumns:
            self.sql("OPTIMIZE {t} FULL")
        else:
            self.sql("OPTIMIZE {t} ZORDER BY (id)")

    # What Iceberg has no SQL for.

    @property
    def iceberg(self):
        return self.spark._jvm.org.apache.iceberg

    def in_java_catalog(self):
        catalog = self.spark._jsparkSession.sessionState().catalogManager().catalog("ice")
        identifier = self.iceberg.catalog.TableIdentifier.parse(self.ours[1])
        return catalog.icebergCatalog(), identifier

    def java(self):
        catalog, identifier = self.in_java_catalog()
        return catalog.loadTable(identifier)

    def add_column(self, name, kind, default=None):
        kind = self.iceberg.types.Types.fromPrimitiveString(kind)
        literal = [] if default is None else [self.iceberg.expressions.Expressions.lit(default)]
        self.java().updateSchema().addColumn(name, kind, *literal).commit()

    def delete_equal(self, column, values, partition=None):
        """Commits an equality delete, as Flink does. `partition` is a path such as p=1."""
        table = self.java()
        number = table.schema().findField(column).fieldId()
        field = pa.field(column, pa.array(values).type, metadata={"PARQUET:field_id": str(number)})
        pq.write_table(pa.table([values], pa.schema([field])), data := io.BytesIO())
        location = f"{table.location()}/data/{uuid.uuid4()}-deletes.parquet"
        stream = table.io().newOutputFile(location).create()
        stream.write(data.getvalue())
        stream.close()
        ids = self.spark._sc._gateway.new_array(self.spark._jvm.int, 1)
        ids[0] = number
        file = self.iceberg.FileMetadata.deleteFileBuilder(table.spec()).ofEqualityDeletes(ids)
        file = file.withPath(location).withRecordCount(len(values)).withFileSizeInBytes(data.tell())
        file = file.withPartitionPath(partition) if partition else file
        table.newRowDelta().addDeletes(file.build()).commit()
