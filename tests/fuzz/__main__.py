"""Feeds generated and mutated input to each parser and loader, under time and memory limits.

From tests/, on Linux or macOS:

    python -m fuzz                            # a minute, shared among all targets
    python -m fuzz html epub --seconds 600 --first 1000000
    python -m fuzz html --first 4711 --cases 1    # one case again
    python -m fuzz --growth                   # input whose cost grows faster than its length

A case depends only on its target's name and its index. No URL is fetched.
"""

import argparse
import gc
import random
import sys
import time
from itertools import count, islice

from fuzz import growth, runner
from fuzz.targets import models, office, remote, text, vocoders

TARGETS = text.TARGETS | office.TARGETS | remote.TARGETS | models.TARGETS | vocoders.TARGETS


def run_target(name, target, case_indices, seconds):
    """Print the first failure of each kind, and return the number of kinds."""
    start_time, failure_kinds, case_count, refused_count = time.process_time(), set(), 0, 0
    for case_index in case_indices:
        case = target.generate(random.Random(f"{name} {case_index}"))
        outcome = runner.run_case(target.check, case)
        case_count += 1
        refused_count += outcome.refused
        if outcome.kind and outcome.kind not in failure_kinds:
            failure_kinds.add(outcome.kind)
            smallest = runner.shrink_case(target.check, case, outcome.kind)
            print(f"FAILURE {name} {case_index}: {outcome.kind}: {outcome.detail}")
            print(f"  {smallest!r:.200}")
        if time.process_time() - start_time > seconds:
            break
    counts = f"{case_count} cases, {refused_count} refused, {len(failure_kinds)} kinds of failure"
    print(f"{name}: {counts}, {time.process_time() - start_time:.1f} s", flush=True)
    return len(failure_kinds)


def main():
    parser = argparse.ArgumentParser("python -m fuzz", description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="TARGET", help=" ".join(TARGETS))
    parser.add_argument("--growth", action="store_true", help=" ".join(growth.TARGETS))
    parser.add_argument("--first", type=int, default=0, help="the index of the first case")
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--seconds", type=float, default=60, help="of CPU time, in all")
    budget.add_argument("--cases", type=int, help="for each target")
    budget.add_argument("--quick", action="store_true", help="the cases that the test suite runs")
    options = parser.parse_args()
    targets = growth.TARGETS if options.growth else TARGETS
    if unknown := set(options.names) - set(targets):
        parser.error(f"unknown targets: {' '.join(sorted(unknown))}")
    names, failure_count = options.names or list(targets), 0
    runner.limit_memory()
    gc.freeze()  # collections need not rescan the imported modules
    for name in names:
        cases = targets[name].quick_case_count if options.quick else options.cases
        seconds = options.seconds / len(names) if cases is None else float("inf")
        failure_count += run_target(
            name, targets[name], islice(count(options.first), cases), seconds
        )
    return bool(failure_count)


sys.exit(main())
