"""scripts/check-includes passes a tree that points one way, and names each use that does not."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/check-includes"
TABLES = "src/python/lakecurve/_tables"

SOUND = {
    "include/lakecurve/lakecurve.h": '#include "lakecurve/prune/filter.h"',
    "include/lakecurve/c.h": '#include "lakecurve/prune/filter.h"',
    "include/lakecurve/prune/filter.h": '#include "absl/status/status.h"',
    "include/lakecurve/parquet/input.h": '#include "lakecurve/prune/filter.h"',
    "src/sql/lexer.h": "#include <string>",
    "src/prune/bind.h": '#include "sql/lexer.h"',
    "src/c/prune.cc": '#include "lakecurve/c.h"',
    "src/parquet/run/job.h": '#include "lakecurve/parquet/input.h"\n#include "parquet/exception.h"',
    "src/parquet/sort/rows.h": '#include "parquet/run/job.h"',
    "src/parquet/engine.h": '#include "parquet/sort/rows.h"',
    "src/cli/flags.h": '#include "parquet/engine.h"',
    f"{TABLES}/__init__.py": "",
    f"{TABLES}/model/table.py": "import os",
    f"{TABLES}/delta/log.py": "from lakecurve._tables.model.table import Table",
    f"{TABLES}/iceberg/__init__.py": "from ..model import table",
    f"{TABLES}/cli.py": "from lakecurve._tables import iceberg",
}


def check(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    result = subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)
    return result.returncode, result.stderr.splitlines()


def test_a_sound_tree_passes(tmp_path):
    assert check(tmp_path, SOUND) == (0, [])


def test_an_empty_tree_fails(tmp_path):
    assert check(tmp_path, {}) == (1, [f"found no sources in {tmp_path}"])


@pytest.mark.parametrize(
    ("file", "text", "fault"),
    [
        ("src/sql/a.cc", '\n#include "prune/bind.h"', ":2: sql may not use prune"),
        ("src/sql/a.cc", '#include "../prune/bind.h"', "sql may not use prune"),
        ("src/sql/a.cc", "#include <lakecurve/prune/filter.h>", "sql may not use prune"),
        ("src/plan/a.cc", '#include "lakecurve/c.h"', "plan may not use c"),
        ("src/plan/a.cc", '#include "lakecurve/lakecurve.h"', "plan may not use the top"),
        ("src/report/a.cc", '#include "cli/flags.h"', "report may not use cli"),
        ("include/lakecurve/key/a.h", '#include "lakecurve/prune/filter.h"', "may not use prune"),
        ("include/lakecurve/plan/a.h", '#include "sql/lexer.h"', "the private src/sql/lexer.h"),
        ("src/parquet/leaf/a.cc", '#include "parquet/sort/rows.h"', "leaf may not use sort"),
        ("src/parquet/write/a.cc", '#include "parquet/engine.h"', "write may not use the top"),
        ("src/parquet/attic/a.cc", "", "attic has no place"),
        (f"{TABLES}/model/a.py", "import lakecurve._tables.delta.log", "model may not use delta"),
        (f"{TABLES}/delta/a.py", "from .. import iceberg", "delta may not use iceberg"),
        (f"{TABLES}/iceberg/a.py", "from ..delta.log import A, B", "iceberg may not use delta"),
        (
            f"{TABLES}/operations/a.py",
            "def f():\n    from lakecurve._tables.cli import main",
            ":2: operations may not use the top",
        ),
    ],
)
def test_a_use_against_the_order_is_named(tmp_path, file, text, fault):
    status, [line] = check(tmp_path, SOUND | {file: text})
    assert status == 1
    assert line.startswith(file)
    assert fault in line
