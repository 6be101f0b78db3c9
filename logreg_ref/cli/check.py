"""logreg-ref check"""

from argparse import Namespace

from ..conformance import Verdict, check
from ..conformance.known import read_entries
from ..conformance.replies import read_replies, write_cases
from ..conformance.runner import conclude
from ..conformance.suite import Suite, check_settings
from ..files import replacing
from ..reference import InputError
from .common import check_output

SETTINGS = ("profile", "declare", "only", "weights", "seed", "fit_tol")


def run(args: Namespace) -> int:
    ways = [bool(args.candidate), args.write_cases is not None, args.replies is not None]
    if sum(ways) != 1:
        raise InputError("give one of these: a command after --, --write-cases or --replies")
    inputs = [*filter(None, [args.known_failures, args.replies]), *args.candidate]
    check_output(args.junit, *inputs)
    if args.write_cases is not None:
        check_output(args.write_cases, *inputs)
        write_cases(args.write_cases, make_suite(args).cases)
        return 0
    verdict = from_command(args) if args.candidate else from_replies(args)
    if args.junit:
        with replacing(args.junit) as file:
            file.write(verdict.junit() + "\n")
    print(verdict.json() if args.json else verdict.text())
    return 0 if verdict.conforms else 1


def make_suite(args: Namespace) -> Suite:
    return Suite(check_settings(**{key: getattr(args, key) for key in SETTINGS}))


def from_command(args: Namespace) -> Verdict:
    keys = (*SETTINGS, "known_failures", "timeout", "start_timeout")
    return check(args.candidate, **{key: getattr(args, key) for key in keys})


def from_replies(args: Namespace) -> Verdict:
    known = [] if args.known_failures is None else read_entries(args.known_failures)
    suite = make_suite(args)
    return conclude(suite, read_replies(args.replies, suite.cases), known)
