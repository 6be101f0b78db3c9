"""A candidate in another process, spoken to in lines of JSON."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import shlex
import signal
import subprocess
import threading
from collections.abc import Sequence
from typing import IO

from ..data.names import shown
from ..reference import InputError
from .cases import Fault, Message

MAX_LINE = 1 << 22  # forty times the longest right reply


def split_command(command: str) -> list[str]:
    """As a shell would, except that a backslash escapes only a space or a quote.

    Windows paths are full of the others.
    """

    def protect(found: re.Match[str]) -> str:
        """Double the backslashes that `shlex` would otherwise take for escapes."""
        part = found[0]
        return part if part.startswith("'") else re.sub(r"""\\(?![\s"'])""", r"\\\\", part)

    kept = re.sub(r"""'[^']*'|"(?:\\"|[^"])*"|\\[\s"']?""", protect, command)
    try:
        return shlex.split(kept)
    except ValueError as error:
        raise InputError(f"cannot read the command {shown(command)}: {error}") from None


def parse_line(line: str | bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise Fault("garbled", f"not JSON (send logs to stderr): {shown(line)}") from None


class Process:
    """Starts the command when first asked, and again after each `close`."""

    def __init__(self, command: Sequence[str | os.PathLike[str]]) -> None:
        self.command = [os.fspath(word) for word in command]
        self.child: subprocess.Popen[bytes] | None = None
        self.threads: list[threading.Thread] = []
        self.last_words = b""

    def start(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            child = subprocess.Popen(
                self.command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except (OSError, IndexError) as error:
            raise InputError(f"cannot start {' '.join(self.command)!r}: {error}") from None
        self.child, self.last_words = child, b""
        self.threads = [threading.Thread(target=self.drain, args=[child.stderr], daemon=True)]
        self.threads[0].start()
        return child

    def drain(self, stderr: io.BufferedReader) -> None:
        """A full pipe would block the candidate. Only the end is kept, to explain a crash."""
        while chunk := stderr.read1(1 << 16):
            self.last_words = (self.last_words + chunk)[-600:]

    def ask(self, request: Message, timeout: float) -> object:
        child = self.child or self.start()
        lines: list[bytes] = []

        def exchange(stdin: IO[bytes], stdout: IO[bytes]) -> None:
            with contextlib.suppress(OSError):  # it has exited, but may have said something first
                stdin.write(json.dumps(request).encode() + b"\n")
                stdin.flush()
            lines.append(stdout.readline(MAX_LINE))

        # Writing can block as well as reading, so the clock runs on both.
        thread = threading.Thread(target=exchange, args=[child.stdin, child.stdout], daemon=True)
        self.threads[1:] = [thread]
        thread.start()
        thread.join(timeout)
        if not lines:
            advice = "Flush the output after each line, or raise --timeout or --start-timeout"
            raise Fault("timeout", f"no reply within {timeout:g} s. {advice}")
        if not lines[0]:
            self.close(patience=1.0)
            said = self.last_words.decode(errors="replace").strip().splitlines()[-3:]
            raise Fault("crash", " | ".join([f"exited with status {child.returncode}", *said]))
        if len(lines[0]) == MAX_LINE:
            raise Fault("garbled", f"a line of over {MAX_LINE} bytes")
        return parse_line(lines[0])

    def close(self, patience: float = 0.0) -> None:
        """End the process and all that it started, after `patience` seconds to leave by itself."""
        child, self.child = self.child, None
        if child is None:
            return
        try:
            if patience and child.stdin and not any(t.is_alive() for t in self.threads[1:]):
                with contextlib.suppress(OSError):
                    child.stdin.close()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(patience)
        finally:
            if hasattr(os, "killpg"):
                with contextlib.suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)
            child.kill()
            child.wait()
        for thread in self.threads:
            thread.join(1.0)
        if not any(thread.is_alive() for thread in self.threads):  # or closing would wait for them
            for stream in filter(None, [child.stdin, child.stdout, child.stderr]):
                with contextlib.suppress(OSError):
                    stream.close()
