"""logreg-ref serve"""

import contextlib
import pkgutil
import sys
from argparse import Namespace

from ..backends import choose
from ..conformance.objects import own, serve
from ..reference import InputError


def run(args: Namespace) -> int:
    if args.candidate is None:
        serve(own(choose(args.backend, [])[0]))
        return 0
    sys.path.insert(0, "")  # as `python -m` does, to find a module in the current folder
    try:
        with contextlib.redirect_stdout(sys.stderr):
            candidate = pkgutil.resolve_name(args.candidate)
    except Exception as error:  # importing runs the candidate's own code
        raise InputError(f"cannot import {args.candidate}: {error!r}") from None
    serve(candidate)
    return 0
