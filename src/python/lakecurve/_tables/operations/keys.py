"""The key columns and order that a table remembers.

Only names, weights and the order are stored. Boundaries are users' values, and are fitted afresh
for each run.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from lakecurve import _native
from lakecurve._arguments import By, by_text
from lakecurve._tables.model.columns import field_id, is_text
from lakecurve._tables.model.errors import StatisticsWarning
from lakecurve._tables.model.files import NewFile
from lakecurve._tables.model.snapshot import Snapshot
from lakecurve._warnings import warn

_BY = "lakecurve.by"
_ORDER = "lakecurve.order"
# A JSON object from the names in _BY to field ids, by which keys follow renamed columns.
_FIELD_IDS = "lakecurve.field-ids"


@dataclass(frozen=True)
class Keys:
    spec: _native.KeySpec
    #: Changes with the columns, their weights or the order, but not when a column is renamed.
    fingerprint: str
    #: The table properties to set. Empty if the table has these keys already.
    properties: Mapping[str, str]


def choose_keys(table: Snapshot, by: By | None, order: str | None) -> Keys | None:
    """What the caller asks for, with the rest as the table remembers it. None means no keys."""
    stored = _stored_spec(table, quiet=by is not None)
    if by is None and stored is None:
        if order is not None:
            raise ValueError("order needs key columns, and the table has none stored: give by")
        return None
    columns = stored.by if by is None and stored else by_text(by or "")
    order = order or (stored.order if stored else "hilbert")
    spec = _resolve(table, _native.KeySpec(columns, order=order))
    fingerprint = _fingerprint(table, spec)
    if stored is not None and fingerprint == _fingerprint(table, stored):
        return Keys(spec, fingerprint, {})
    properties = {_BY: spec.by, _ORDER: spec.order}
    ids = {name: field_id(table.leaves[name].field) for name in spec.columns}
    if None not in ids.values():
        properties[_FIELD_IDS] = json.dumps(ids)
    return Keys(spec, fingerprint, properties)


def _resolve(table: Snapshot, spec: _native.KeySpec) -> _native.KeySpec:
    spec = spec.resolve(table.row_schema)
    for name in spec.columns:
        if name not in table.leaves:
            raise ValueError(f"{name} is a partition column, so each file has only one value of it")
    return spec


def _fingerprint(table: Snapshot, spec: _native.KeySpec) -> str:
    ids = [field_id(table.leaves[name].field) for name in spec.columns]
    known = [each for each in ids if each is not None]
    return _native.clustering_id(spec, known if known == ids else [])


def settings_fingerprint(table: Snapshot, keys: Keys) -> str:
    """Changes with the settings that it takes a rewrite to apply."""
    rules = (table.bounds_rule(table.leaves[name]) for name in keys.spec.columns)
    lengths = [(rule.kept, rule.length) for rule in rules]
    facts = [lengths, table.parquet_settings().facts()]
    # Iceberg's reader in Spark fails on the booleans of runs that lack this, so `full` mends those.
    if table.format == "iceberg" and pa.bool_() in table.row_schema.types:
        facts.append(["version 1 pages"])
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:6]


def _stored_spec(table: Snapshot, *, quiet: bool) -> _native.KeySpec | None:
    """The stored keys under their columns' present names, less those that have been dropped."""
    if not table.properties.get(_BY):
        return None
    try:
        spec = _native.KeySpec(table.properties[_BY], order=table.properties.get(_ORDER, "hilbert"))
        ids = dict(json.loads(table.properties.get(_FIELD_IDS, "{}")))
        names = {field_id(leaf.field): name for name, leaf in table.leaves.items()}
        weights = {}
        for name, weight in zip(spec.columns, spec.weights, strict=True):
            if present := names.get(ids[name]) if name in ids else name:
                weights[present] = weight
            elif not quiet:
                warn(f"key column {name} has been dropped, and is ignored; give by to choose anew")
        if not weights:
            return None
        return _resolve(table, _native.KeySpec(by_text(weights), order=spec.order))
    except (TypeError, ValueError) as error:
        if quiet:
            return None
        raise ValueError(f"the keys in table property {_BY} cannot be used: {error}") from None


def warn_of_missing_statistics(table: Snapshot, keys: Keys) -> None:
    for name in keys.spec.columns:
        rule = table.bounds_rule(table.leaves[name])
        if not rule.kept:
            warn(
                f"key column {name} gets no statistics, so readers cannot skip files by it: "
                f"{rule.remedy}",
                category=StatisticsWarning,
            )


def warn_of_short_statistics(table: Snapshot, keys: Keys, files: Sequence[NewFile]) -> None:
    """Warns of a column whose values, in most files, differ only beyond the length that is kept."""
    for name in keys.spec.columns:
        kind = table.leaves[name].field.type
        rule = table.bounds_rule(table.leaves[name])
        if not (rule.kept and rule.length and (is_text(kind) or pa.types.is_binary(kind))):
            continue
        bounds = (file.columns[name].bounds.to_pylist() for file in files)
        varied = [(low, high) for low, high in bounds if low != high]
        blurred = sum(low[: rule.length] == high[: rule.length] for low, high in varied)
        if 2 * blurred > len(files):
            warn(
                f"the statistics of key column {name} are cut to a length of {rule.length}, too "
                f"short to tell its values apart: {rule.remedy}, then optimize with full",
                category=StatisticsWarning,
            )
