"""Hold BLAS to one thread while our own threads work, and leave it as it was found.

threadpoolctl's `with limit(...)` is not enough by itself. Most BLAS libraries have one setting for
the whole process, so the later of two overlapping fits would find the earlier one's limit of 1,
take it for the user's, and "restore" it at the end. We therefore count who is at work: the first
to arrive lowers the setting, and the last to leave puts it back.
"""

from __future__ import annotations

import dataclasses
import enum
import functools
import os
import threading
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import ThreadpoolController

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

    def __init__(self, controller: ThreadpoolController) -> None:
        self.controller = controller
        self.no_libraries = controller.select(user_api=[])
        self.scope = Scope.UNKNOWN
        self.holds: dict[int, Hold] = {}

    def threads(self) -> int:
        return self.controller.lib_controllers[0].num_threads or 1

    def threads_seen_elsewhere(self) -> int:
        with ThreadPoolExecutor(1) as other:
            return other.submit(self.threads).result()

    def set_threads(self, count: int) -> None:
        # In threadpoolctl 3.8, a thread that sets OpenBLAS's limit owns it, and other threads'
        # requests are ignored until the owner leaves its outermost `with` block. This block
        # restores nothing. It is here so that we own nothing afterwards.
        with self.no_libraries.limit():
            self.controller.limit(limits=count)

    def holder(self) -> int:
        """The key of this thread's hold. All threads share one if they share the setting."""
        return threading.get_ident() if self.scope is Scope.THREAD else 0

    def lower(self) -> bool:
        """Try to set one thread. The first success shows whether other threads are bound too."""
        if self.scope is not Scope.UNKNOWN:
            self.set_threads(1)
            return self.threads() == 1
        before = self.threads_seen_elsewhere()
        self.set_threads(1)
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
                self.set_threads(hold.allowed)


@functools.cache
def libraries() -> list[Library]:
    import scipy.linalg  # noqa: F401  SciPy's BLAS must be loaded to be seen

    found = ThreadpoolController().select(user_api="blas")
    return [Library(found.select(filepath=each.filepath)) for each in found.lib_controllers]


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
        with _lock:
            allowed = {library: library.acquire() for library in libraries()}
        self.held = [library for library, count in allowed.items() if count > 1]
        return min(allowed.values()) if allowed else limit_from_environment()

    def __exit__(self, *error: object) -> None:
        with _lock:
            for library in self.held:
                library.release()
