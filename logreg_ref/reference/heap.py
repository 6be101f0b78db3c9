"""Keep room on a board's heap for the modules that are imported late. Elsewhere this does nothing.

Compiling a module needs some kilobytes in one piece. But MicroPython collects its garbage only when
the heap is full, so whatever stays, be it code or the caller's rows, ends up strewn over all of it.
We therefore collect before each import, and hold some room in reserve until it is needed.
"""

import math

IS_BOARD = not hasattr(math, "fsum")  # which MicroPython lacks
TOO_LARGE = 1 << 29  # bytes
PIECE = 16_000  # bytes: enough to compile our largest module
PIECES = 2  # the safeguards settle in one, and a model must still be saved after them

reserved: "list[bytearray]" = []


def preload(*names: str) -> None:
    """Import these modules of this folder, in order. Name each after those that it imports."""
    release()
    for name in names if IS_BOARD else ():
        allocate(TOO_LARGE)  # it collects before it gives up, and this needs no `gc`
        __import__(__name__[: -len("heap")] + name)


def reserve() -> None:
    for _ in range(PIECES if IS_BOARD else 0):
        reserved.append(allocate(PIECE))


def release() -> None:
    reserved.clear()


def allocate(size: int) -> bytearray:
    try:
        return bytearray(size)
    except MemoryError:
        return bytearray(0)
