"""Warnings that point at the user's code."""

import sys
import warnings

_OURS = ("lakecurve.", "contextlib")  # The second runs our context managers.


def warn(*messages: str, category: type[Warning] = UserWarning) -> None:
    """Warns at the line from which the user called this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OURS):
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, category, stacklevel=level)
