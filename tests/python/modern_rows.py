"""Rows for the tables of modern_delta.py and modern_iceberg.py."""

import pyarrow as pa

VARIANT = pa.struct([pa.field(name, pa.binary(), False) for name in ("metadata", "value")])


def secret(number):
    return f"secret-{number:04}"


def make_rows(ids, key="id"):
    """Every other one has a variant, which is an int8."""
    variants = [
        {"metadata": b"\1\0\0", "value": bytes([12, i % 128])} if i % 2 else None for i in ids
    ]
    columns = {key: pa.array(ids, pa.int64()), "secret": list(map(secret, ids))}
    return pa.table(columns | {"v": pa.array(variants, VARIANT)})
