"""Fit many generated problems by every route, and judge each result by the oracle.

    python tests/long_run.py [--count 10000] [--first 0]

It needs the `full` test environment, and is too long for CI. The exit status is 1 if any fit misses
six digits without an error, or if any route refuses 0.1% of the solvable problems.

A problem is *solvable* if it has an optimum that still has seven digits once rounded to floats.
With between six and seven, it is *borderline*: one unit in a coefficient's last place decides.
"""

import argparse
import collections
import multiprocessing
import sys

import awkward
from oracle import Exact, NoOptimumError
from routes import ALL_ROUTES

from logreg_ref import ConvergenceError

SIX_DIGITS, SEVEN_DIGITS = 1e-6, 1e-7
MOST_REFUSED = 1e-3
# Forced on badly scaled data, these two are documented to give up. That is counted apart, and they
# are not left to run for long.
MAY_GIVE_UP = {"reference, gradient descent": 300, "reference, L-BFGS": 300}
COLUMNS = ["fits", "took the route", "right", "rightly refused", "borderline"]
COLUMNS += ["gave up", "refused", "missed"]


def attempt(name, problem):
    try:
        return ALL_ROUTES[name].fit(**problem, max_iter=MAY_GIVE_UP.get(name))
    except ConvergenceError as error:
        return error


def exact_optimum(exact, results):
    """None if there is none. The oracle starts from a fit if it can, which only saves time."""
    starts = [[*fit.w, fit.b] for fit in results if not isinstance(fit, ConvergenceError)]
    try:
        return exact.optimum(starts[0] if starts and exact.penalised else None)
    except NoOptimumError:
        return None


def verdict(name, result, exact, best, rounded):
    """One of COLUMNS, and a detail to print if it is a fault."""
    if isinstance(result, ConvergenceError):
        if rounded > SEVEN_DIGITS:
            return "borderline" if rounded <= SIX_DIGITS else "rightly refused", ""
        if name in MAY_GIVE_UP and result.cause in ("stuck", "max-iter"):
            return "gave up", ""
        return "refused", str(result)[:90]
    if best is None:
        return "missed", "there is no optimum"
    error = exact.error([*result.w, result.b], best)
    return ("right", "") if error <= SIX_DIGITS else ("missed", f"by {error:.1e}")


def judge(seed):
    """Whether this problem is solvable, and for each route its outcome and a line on any fault."""
    problem, _ = awkward.any_problem(seed)
    names = [
        name for name, route in ALL_ROUTES.items() if problem["lam"] or not route.needs_penalty
    ]
    results = {name: attempt(name, problem) for name in names}
    exact = Exact(**problem)
    best = exact_optimum(exact, results.values())
    rounded = exact.error([float(t) for t in best], best) if best else float("inf")
    outcomes = []
    for name, result in results.items():
        outcome, detail = verdict(name, result, exact, best, rounded)
        took_route = ALL_ROUTES[name].stage in getattr(result, "route", ())
        fault = detail and f"seed {seed}, {name}: {outcome}, {detail} (rounded {rounded:.0e})"
        outcomes.append((name, outcome, took_route, fault))
    return rounded <= SEVEN_DIGITS, outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    args = parser.parse_args()
    counts = {name: collections.Counter() for name in [*ALL_ROUTES, "all"]}
    solvable = refused_by_any = 0
    with multiprocessing.Pool() as pool:
        seeds = range(args.first, args.first + args.count)
        for is_solvable, outcomes in pool.imap(judge, seeds, chunksize=8):
            solvable += is_solvable
            refused_by_any += any(outcome == "refused" for _, outcome, _, _ in outcomes)
            for name, outcome, took_route, fault in outcomes:
                for row in (name, "all"):
                    counts[row].update({"fits": 1, outcome: 1, "took the route": int(took_route)})
                if fault:
                    print(fault, flush=True)
    print("\n| Route | " + " | ".join(COLUMNS) + " |\n" + "| --- " * (len(COLUMNS) + 1) + "|")
    for name, row in counts.items():
        print(f"| {name} | " + " | ".join(f"{row[column]:,}" for column in COLUMNS) + " |")
    print(f"\n{solvable:,} of {args.count:,} problems are solvable.")
    print(f"{refused_by_any} of those were refused by at least one route.")
    shares = [row["refused"] / (row["right"] + row["refused"]) for row in counts.values()]
    return int(counts["all"]["missed"] > 0 or max(shares) >= MOST_REFUSED)


if __name__ == "__main__":
    sys.exit(main())
