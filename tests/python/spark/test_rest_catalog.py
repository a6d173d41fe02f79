"""Commits through a REST catalog, whose requests Iceberg's Java library parses and applies."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyarrow as pa
import pytest
from py4j.protocol import Py4JJavaError
from pyiceberg.catalog.rest import RestCatalog
from spark_tables import SparkTable

import lakecurve


@pytest.fixture
def table(spark, catalog, tmp_path):
    """Spark reaches it directly, and `ours` leads to it through a server on loopback."""
    made = SparkTable(spark, catalog, "iceberg", tmp_path)
    rest, handlers = made.iceberg.rest, made.iceberg.rest.CatalogHandlers
    everything = rest.RESTCatalogProperties.SnapshotMode.ALL

    class Handler(BaseHTTPRequestHandler):
        def answer(self, status, text):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode())

        def send_table(self, response):
            self.answer(200, rest.responses.LoadTableResponseParser.toJson(response))

        def do_GET(self):
            if "/config" in self.path:
                self.answer(200, json.dumps({"defaults": {}, "overrides": {}}))
            else:
                self.send_table(handlers.loadTable(*made.in_java_catalog(), everything))

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            request = rest.requests.UpdateTableRequestParser.fromJson(body)
            try:
                self.send_table(handlers.updateTable(*made.in_java_catalog(), request))
            except Py4JJavaError as error:
                kind = error.java_exception.getClass().getSimpleName()
                code = 409 if kind == "CommitFailedException" else 400
                facts = {"message": error.java_exception.getMessage(), "type": kind, "code": code}
                self.answer(code, json.dumps({"error": facts}))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            uri = f"http://127.0.0.1:{server.server_port}"
            made.ours = RestCatalog("rest", uri=uri), made.ours[1]
            yield made
        finally:
            server.shutdown()


def test_version_3_is_optimized_appended_to_and_vacuumed(table, monkeypatch):
    settings = "'format-version' = '3', 'write.delete.mode' = 'merge-on-read'"
    table.sql(
        f"CREATE TABLE {{t}} USING iceberg TBLPROPERTIES ({settings}) AS FROM range(0, 9, 1, 2)"
    )
    table.sql("DELETE FROM {t} WHERE id = 3")
    columns = "id, _row_id, _last_updated_sequence_number"
    before = table.rows(columns=columns)
    commit = RestCatalog.commit_table

    def overtaken(*arguments):
        monkeypatch.setattr(RestCatalog, "commit_table", commit)
        table.sql("INSERT INTO {t} VALUES (9)")
        return commit(*arguments)

    monkeypatch.setattr(RestCatalog, "commit_table", overtaken)
    assert lakecurve.optimize(table.ours, "id").rows_rewritten == 8
    lakecurve.append(table.ours, pa.table({"id": [10]}))
    table.sql("INSERT INTO {t} VALUES (11)")
    assert (
        lakecurve.vacuum(table.ours, retention_hours=0, force=True, orphans=True).snapshots_expired
        == 5
    )
    assert table.rows("id < 9", columns) == before
    assert len(set(table.rows(columns="_row_id"))) == 11
