"""Turns the arguments that the public calls share into what the extension takes."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, TypedDict, Unpack, overload

from lakecurve import _native
from lakecurve._warnings import warn

#: Key columns: "a, b:2", ["a", "b:2"] or {"a": 1, "b": 2}. The numbers are weights.
By: TypeAlias = str | Sequence[str] | Mapping[str, float]
#: A number of bytes, or text such as "128MB".
Size: TypeAlias = int | str
#: Is told a stage's name, and how many of its rows are done, of how many, or 0 if that is unknown.
Progress: TypeAlias = Callable[[str, int, int], object]


class KeyOptions(TypedDict, total=False):
    """Options that shape a key, as the command line's flags of the same names do."""

    scale: str
    bits: int
    var_length: int
    max_key_bytes: int
    ranges: int
    extent: Sequence[float]


def by_text(by: By) -> str:
    """Spells key columns as the command line does."""
    if isinstance(by, str):
        return by
    if isinstance(by, Mapping):
        return ",".join(f"{name}:{float(weight)!r}" for name, weight in by.items())
    return ",".join(by)


def key_spec(by: By, order: str, **options: Unpack[KeyOptions]) -> _native.KeySpec:
    if unknown := options.keys() - KeyOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return _native.KeySpec(by_text(by), order=order, **options)


@overload
def size_bytes(size: Size) -> int: ...
@overload
def size_bytes(size: None) -> None: ...
def size_bytes(size: Size | None) -> int | None:
    if size is None:
        return None
    return _native.parse_size(size if isinstance(size, str) else str(operator.index(size)))


def check_counts(**counts: int | None) -> None:
    """Raises unless each argument is None or a positive integer that fits 31 bits."""
    for name, count in counts.items():
        if count is not None and not 0 < operator.index(count) < 2**31:
            raise ValueError(f"{name} must be at least 1 and below 2**31, not {count}")


def cut_options(
    files: int | None,
    file_size: Size | None,
    size_tolerance: float | None,
    row_group_rows: int | None,
) -> _native.CutOptions:
    check_counts(files=files, row_group_rows=row_group_rows)
    return _native.CutOptions(
        files=files,
        file_bytes=size_bytes(file_size),
        size_tolerance=size_tolerance,
        row_group_rows=row_group_rows,
    )


def read_options(memory: Size | None, threads: int | None, seed: int = 0) -> _native.ReadOptions:
    check_counts(threads=threads)
    return _native.ReadOptions(seed=seed, memory_bytes=size_bytes(memory), threads=threads)


def warn_of_doubts(choice: _native.KeyChoice) -> None:
    if choice.log_too_short or not choice.worth_rewriting:
        warn(" ".join(choice.notes))
