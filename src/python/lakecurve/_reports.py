"""Results that print as the commands of the same names do."""

import dataclasses
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from lakecurve import _native
from lakecurve._warnings import warn

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_Record = TypeVar("_Record", bound="DataclassInstance")
_Printed = TypeVar("_Printed", bound="Printed")


class Printed:
    """`print(result)` shows what the command would."""

    _text = ""

    def __str__(self) -> str:
        return self._text or repr(self)


def facts_of(report: _native.Report) -> dict[str, Any]:
    """The command's JSON. Raises the report's warnings."""
    warn(*report.warnings)
    facts: dict[str, Any] = json.loads(report.json)
    return facts


def record(kind: type[_Record], facts: Mapping[str, Any], /, **given: object) -> _Record:
    """A `kind` whose fields, unless they are given, are the facts of the same names."""
    names = (field.name for field in dataclasses.fields(kind) if field.name not in given)
    return kind(**{name: facts[name] for name in names}, **given)


def printing(report: _native.Report, result: _Printed) -> _Printed:
    vars(result)["_text"] = report.text.decode(errors="replace").rstrip("\n")  # It may be frozen.
    return result
