"""logreg-ref check"""

from argparse import Namespace

from ..conformance import check
from ..files import replacing
from .common import check_output


def run(args: Namespace) -> int:
    check_output(args.junit, *filter(None, [args.known_failures]), *args.candidate)
    verdict = check(
        args.candidate, args.profile, known_failures=args.known_failures, timeout=args.timeout
    )
    if args.junit:
        with replacing(args.junit) as file:
            file.write(verdict.junit() + "\n")
    print(verdict.json() if args.json else verdict.text())
    return 0 if verdict.conforms else 1
