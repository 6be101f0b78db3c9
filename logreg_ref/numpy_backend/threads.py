"""Our threads in place of BLAS's: one for each block of rows, within the user's limit."""

from __future__ import annotations

import contextlib
import functools
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

T = TypeVar("T")

_lock = threading.Lock()
_users = 0  # BLAS's setting is global, so the first to arrive lowers it and the last restores it
_found: list[int] = []
_team = threading.local()


@functools.cache
def libraries() -> list[Any]:
    import scipy.linalg  # noqa: F401  SciPy brings a BLAS of its own, which must be loaded to be seen

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextlib.contextmanager
def team() -> Iterator[None]:
    """Hold BLAS to one thread, and let `fold` use as many as BLAS was allowed."""
    global _users, _found
    outer = getattr(_team, "crew", None)
    with _lock:
        if not _users:
            _found = [library.get_num_threads() for library in libraries()]
            for library in libraries():
                library.set_num_threads(1)
        _users += 1
        crew = _team.crew = Crew(min(_found) if _found else os.cpu_count() or 1)
    try:
        with np.errstate(all="ignore"):  # results are checked for overflow instead
            yield
    finally:
        _team.crew = outer
        with _lock:
            _users -= 1
            if not _users:
                for library, count in zip(libraries(), _found):
                    library.set_num_threads(count)
        if crew.pool:
            crew.pool.shutdown()


class Crew:
    def __init__(self, size: int) -> None:
        self.size = size
        self.pool: ThreadPoolExecutor | None = None


def fold(task: Callable[[int], T], count: int, combine: Callable[[T, T], T]) -> T:
    """Combine task(0) … task(count - 1) in that order, whichever thread computed each.

    The order makes sums repeat exactly, with any number of threads.
    """
    crew: Crew | None = getattr(_team, "crew", None)
    if count == 1 or crew is None or crew.size == 1:
        return functools.reduce(combine, map(task, range(count)))
    lock = threading.Lock()
    waiting = list(reversed(range(count)))
    finished: dict[int, T] = {}
    total: list[T] = []
    folded = 0

    def work() -> None:
        nonlocal folded
        try:
            while True:
                with lock:
                    while folded in finished:
                        part = finished.pop(folded)
                        total[:] = [combine(total[0], part) if total else part]
                        folded += 1
                    if not waiting:
                        return
                    i = waiting.pop()
                finished[i] = task(i)
        finally:
            with lock:
                waiting.clear()  # after an error or Ctrl-C, the others stop too

    crew.pool = crew.pool or ThreadPoolExecutor(crew.size - 1)
    helpers = [crew.pool.submit(quietly, work) for _ in range(min(crew.size, count) - 1)]
    work()
    for helper in helpers:
        helper.result()
    return total[0]


def quietly(work: Callable[[], None]) -> None:
    with np.errstate(all="ignore"):  # each thread has its own setting
        work()
