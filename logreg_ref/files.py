"""Write a file completely or not at all."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Iterator
from typing import TextIO

from .endings import also_when_ended
from .reference import InputError

MAX_LINKS = 40  # as many as Linux follows


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """A file that takes the place of `path` once it is whole, keeping permissions and links."""
    check_name(path)
    descriptor = open_descriptor(path)
    if descriptor is not None:  # write where it stands: the shell may have opened it to append
        with open(descriptor, "w", encoding="utf-8", newline="", closefd=False) as file:
            yield file
    elif os.path.exists(path) and not os.path.isfile(path):  # a pipe or device cannot be replaced
        with open(path, "w", encoding="utf-8", newline="") as file:
            yield file
    else:
        with drafting(path) as file:
            yield file


def check_name(path: str | os.PathLike[str]) -> None:
    if not os.fspath(path):
        raise InputError("the name of the file to write is empty")


def open_descriptor(path: str | os.PathLike[str]) -> int | None:
    """The descriptor that a path such as /dev/stdout or /dev/fd/3 stands for."""
    descriptors = os.path.realpath("/dev/fd")
    for _ in range(MAX_LINKS):
        folder, name = os.path.split(path)
        if os.path.realpath(folder) == descriptors and name.isdecimal():
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


@contextlib.contextmanager
def drafting(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.tmp")
    try:
        with also_when_ended(lambda: remove(draft)):
            with open(draft, "x", encoding="utf-8", newline="") as file:
                if os.path.exists(target):
                    os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            error.filename = os.fspath(path)  # the name that the user knows
        raise


def remove(path: str) -> None:
    if os.path.exists(path):
        os.remove(path)
