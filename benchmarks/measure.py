"""Clocks and scales."""

import multiprocessing
import resource
import statistics
import time


def seconds(function, budget=1.0):
    """The median time of at least three calls, and of as many as fit in `budget` seconds."""
    times = []
    while len(times) < 3 or (sum(times) < budget and len(times) < 20_000):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def extra_megabytes(function):
    """How far a call raises this process's peak resident memory."""
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    function()
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


def apart(function):
    """function() in a forked process, with its own threads and memory peak. None if it dies."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(function()))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return None
    finally:
        process.join()


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
