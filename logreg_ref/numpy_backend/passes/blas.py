"""Hold BLAS to one thread while our own threads work, and leave it as it was found.

threadpoolctl's `with limit(...)` is not enough by itself. Most BLAS libraries have one setting for
the whole process, so the later of two overlapping fits would find the earlier one's limit of 1,
take it for the user's, and "restore" it at the end. We therefore count who is at work: the first
to arrive lowers the setting, and the last to leave puts it back.
"""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import functools
import os
import threading
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import LibController, ThreadpoolController

# Where threadpoolctl sees no BLAS, as with Apple's Accelerate, these are all we know of a limit.
LIMIT_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)

_lock = threading.Lock()  # guards every Library


class Scope(enum.Enum):
    """Whom a library's setting binds. From threadpoolctl 3.7, MKL's and OpenMP's are per thread."""

    UNKNOWN = enum.auto()
    PROCESS = enum.auto()
    THREAD = enum.auto()


@dataclasses.dataclass
class Hold:
    """A setting that we have lowered: what the user allowed, and how many still need it low."""

    allowed: int
    users: int = 0


class Library:
    """One BLAS. NumPy and SciPy usually bring one each."""

    def __init__(self, controller: LibController) -> None:
        self.controller = controller
        self.scope = Scope.UNKNOWN
        self.holds: dict[int, Hold] = {}

    def threads(self) -> int:
        return self.controller.num_threads or 1

    def threads_seen_elsewhere(self) -> int:
        with ThreadPoolExecutor(1) as other:
            return other.submit(self.threads).result()

    def holder(self) -> int:
        """The key of this thread's hold. All threads share one if they share the setting."""
        return threading.get_ident() if self.scope is Scope.THREAD else 0

    def lower(self) -> bool:
        """Try to set one thread. The first success shows whether other threads are bound too."""
        if self.scope is not Scope.UNKNOWN:
            self.controller.set_num_threads(1)
            return self.threads() == 1
        before = self.threads_seen_elsewhere()
        self.controller.set_num_threads(1)
        if self.threads() != 1:
            return False
        self.scope = Scope.THREAD if self.threads_seen_elsewhere() == before else Scope.PROCESS
        return True

    def acquire(self) -> int:
        """How many threads the caller may use. If more than one, the caller must `release`.

        If the user's own limit in another thread keeps us from lowering the setting, BLAS keeps
        its threads, and we add none.
        """
        if self.holder() not in self.holds:
            allowed = self.threads()
            if allowed == 1 or not self.lower():
                return 1
            self.holds[self.holder()] = Hold(allowed)
        hold = self.holds[self.holder()]
        hold.users += 1
        return hold.allowed

    def release(self) -> None:
        hold = self.holds[self.holder()]
        hold.users -= 1
        if hold.users == 0:
            del self.holds[self.holder()]
            if self.threads() == 1:  # any other number is a newer wish of the user's
                self.controller.set_num_threads(hold.allowed)


@functools.cache
def libraries() -> list[Library]:
    import scipy.linalg  # noqa: F401  SciPy's BLAS must be loaded to be seen

    found = ThreadpoolController().select(user_api="blas")
    return [Library(controller) for controller in found.lib_controllers]


@functools.cache
def no_libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api=[])


def owning_nothing_afterwards() -> contextlib.AbstractContextManager[object]:
    """In threadpoolctl 3.8, a thread that sets OpenBLAS's limit owns it: other threads' requests
    are ignored until the owner leaves its outermost `with` block. This one restores nothing."""
    limiter: contextlib.AbstractContextManager[object] = no_libraries().limit()
    return limiter


def lower_own_limits() -> None:
    """Set this thread's limit to one, in the libraries where each thread has its own."""
    for library in libraries():
        if library.scope is Scope.THREAD:
            library.controller.set_num_threads(1)


def limit_from_environment() -> int:
    """The least of the limits in the environment and the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    for name in LIMIT_VARIABLES:
        outermost = os.environ.get(name, "").split(",")[0].strip()  # OpenMP takes a list
        if outermost.isdecimal() and int(outermost) > 0:
            limits.append(int(outermost))
    return min(limits)


class SingleThreaded:
    """A context in which BLAS uses one thread. It gives the number that the user allows."""

    def __enter__(self) -> int:
        with _lock, owning_nothing_afterwards():
            allowed = {library: library.acquire() for library in libraries()}
        self.held = [library for library, count in allowed.items() if count > 1]
        return min(allowed.values()) if allowed else limit_from_environment()

    def __exit__(self, *error: object) -> None:
        with _lock, owning_nothing_afterwards():
            for library in self.held:
                library.release()
