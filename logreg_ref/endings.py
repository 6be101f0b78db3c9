"""Tidy up even when the process is told to end, which by default runs no `finally`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from types import FrameType
from typing import Callable


@contextlib.contextmanager
def also_when_ended(tidy: Callable[[], None]) -> Iterator[None]:
    """Call `tidy` on leaving the block, or on SIGTERM or SIGHUP if nothing else handles them."""
    import signal
    import threading

    def tidy_and_end(number: int, frame: FrameType | None) -> None:
        tidy()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()  # no other may set a handler
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    unhandled = [n for n in endings if is_main and signal.getsignal(n) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, tidy_and_end)
    try:
        yield
    finally:
        tidy()
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
