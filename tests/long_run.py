"""Fit many generated problems by every route, and judge each result by the oracle.

    python tests/long_run.py [--count 10000] [--first 0]

It needs the `full` test environment, and is too long for CI. The exit status is 1 if any fit misses
six digits without an error, or if any route refuses 0.1% of the solvable problems.
`routes.Truth` says what each outcome means.
"""

import argparse
import collections
import multiprocessing
import sys

import awkward
from routes import ALL_ROUTES, Truth

MOST_REFUSED = 1e-3
# Forced on badly scaled data, these two are documented to give up. That is counted apart, and they
# are not left to run for long.
DASK_EVERY = 20  # problems: scheduling makes a tiny Dask fit a hundred times slower
COLUMNS = ["fits", "took the route", "right", "rightly refused", "borderline"]
COLUMNS += ["gave up", "refused", "missed"]


def judge(seed):
    """Whether this problem is solvable, and for each route its outcome and a line on any fault."""
    problem, _ = awkward.any_problem(seed)
    names = [name for name, route in ALL_ROUTES.items() if route.takes(problem)]
    if seed % DASK_EVERY:
        names.remove("numpy, Dask")
    results = {name: ALL_ROUTES[name].attempt(problem) for name in names}
    truth = Truth(problem, results.values())
    outcomes = []
    for name, result in results.items():
        outcome, detail = truth.verdict(ALL_ROUTES[name], result)
        took_route = ALL_ROUTES[name].stage in getattr(result, "route", ())
        fault = detail and f"seed {seed}, {name}: {outcome}, {detail} (rounded {truth.rounded:.0e})"
        outcomes.append((name, outcome, took_route, fault))
    return truth.is_solvable, outcomes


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
    most_refused = max(counts[name]["refused"] for name in ALL_ROUTES)
    return int(counts["all"]["missed"] > 0 or most_refused >= MOST_REFUSED * solvable)


if __name__ == "__main__":
    sys.exit(main())
