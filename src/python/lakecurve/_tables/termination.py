"""Lets a run clean up after SIGTERM or SIGHUP, as it does after Ctrl-C."""

import contextlib
import signal
import threading
from collections.abc import Iterator


class Terminated(KeyboardInterrupt):
    """Libraries know how to give way to its base class."""

    def __init__(self, number: int) -> None:
        self.number = number


@contextlib.contextmanager
def raising() -> Iterator[None]:
    """Raises Terminated for a signal that would end the process. A program's own handlers stay."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGTERM, signal.SIGHUP) if is_main else ()
    taken = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]

    def handle(number: int, _: object) -> None:
        for each in taken:  # A second one must not cut the cleaning short.
            signal.signal(each, signal.SIG_IGN)
        raise Terminated(number)

    try:
        for number in taken:
            signal.signal(number, handle)
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def delayed() -> Iterator[None]:
    """Such a signal ends the process once the body has unwound, unless `raising` is around this."""
    try:
        with raising():
            yield
    except Terminated as caught:
        if signal.getsignal(caught.number) == signal.SIG_DFL:
            signal.raise_signal(caught.number)
        raise
