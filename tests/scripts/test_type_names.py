"""Two types of one name link without complaint, and then share each other's templates."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEFINITION = re.compile(
    r"^namespace (?P<space>[\w:]+) \{"
    r"|^(?:struct|class|enum class) (?:LAKECURVE_EXPORT )?(?P<name>\w+) [^;\n]*\{",
    re.MULTILINE,
)


def test_no_two_headers_define_one_type():
    headers = defaultdict(set)
    for header in [*ROOT.glob("src/**/*.h"), *ROOT.glob("include/**/*.h")]:
        space = ""
        for match in DEFINITION.finditer(header.read_text()):
            space = match["space"] or space
            if match["name"]:
                headers[f"{space}::{match['name']}"].add(header.name)
    assert headers["lakecurve::internal::Run"] == {"run.h"}
    assert {name: found for name, found in headers.items() if len(found) > 1} == {}
