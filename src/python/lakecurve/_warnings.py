"""Warnings that point at the user's code."""

import contextlib
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextvars import ContextVar

_OURS = ("lakecurve.", "contextlib")  # The second runs our context managers.
_MOST_OF_A_KIND = 5

# Within `capped`, the messages so far, by the line of ours that raised them.
_raised: ContextVar[dict[object, set[str]] | None] = ContextVar("raised", default=None)


def warn(*messages: str, category: type[Warning] = UserWarning) -> None:
    """Warns at the line from which the user called this package."""
    level, frame = 2, sys._getframe(1)
    kind = frame.f_code, frame.f_lineno
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OURS):
        level, frame = level + 1, frame.f_back
    for message in messages:
        if _is_wanted(kind, message):
            warnings.warn(message, category, stacklevel=level)


def _is_wanted(kind: object, message: str) -> bool:
    if (raised := _raised.get()) is None:
        return True
    is_new = message not in raised[kind]
    raised[kind].add(message)
    return is_new and len(raised[kind]) <= _MOST_OF_A_KIND


@contextlib.contextmanager
def capped() -> Iterator[None]:
    """Repeats no warning, and past the first few of each kind only counts them."""
    raised: dict[object, set[str]] = defaultdict(set)
    outer = _raised.set(raised)
    try:
        yield
    finally:
        _raised.reset(outer)
    if hidden := sum(max(len(each) - _MOST_OF_A_KIND, 0) for each in raised.values()):
        warn(f"and {hidden:,} more like those")
