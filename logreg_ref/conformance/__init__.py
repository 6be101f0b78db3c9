"""Check any implementation against the specification, and name its mistakes."""

from .objects import serve
from .runner import assert_conforms, check
from .verdict import Verdict

__all__ = ["Verdict", "assert_conforms", "check", "serve"]
