#!/usr/bin/env python3
"""Change one operator of the matcher at a time, and count the changes that cases/ notices."""
import argparse
import resource
import subprocess
import sys
from pathlib import Path

from mutants import ROOT, ProjectCopy, shuffled_mutants

# A changed loop may never end, or may allocate until the machine has no memory left.
SECONDS_PER_CASE, MEMORY_BYTES = 20, 4 << 30


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def cases_pass(copy, options):
    command = [options.relit, "-q", "--max-failures=1", f"--timeout={SECONDS_PER_CASE}",
               f"-j{options.jobs}", copy.root / "cases"]
    status = subprocess.run(command, capture_output=True, preexec_fn=limit_memory).returncode
    if status not in (0, 1):
        sys.exit(f"relit could not run the cases: status {status}")
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("under", nargs="*", default=["matcher"], metavar="PREFIX",
                        help="change only the files whose path starts with one of these")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="how many changes to try")
    parser.add_argument("--at-least", type=float, default=90, metavar="PERCENT",
                        help="fail if the cases notice a smaller share")
    parser.add_argument("--constants", action="store_true", help="also add 1 to constants")
    parser.add_argument("--jobs", type=int, default=2, help="cases to run at once")
    parser.add_argument("--relit", type=Path, default=ROOT / "build/bin/relit")
    parser.add_argument("--work", type=Path, default=ROOT / "build/mutation", metavar="DIR")
    options = parser.parse_args()

    copy = ProjectCopy(options.work)
    if not cases_pass(copy, options):
        sys.exit("the cases fail without any change")
    mutants = shuffled_mutants(copy.root, options.seed, options.under, options.constants)
    tried = noticed = 0
    for mutant in copy.each_built(mutants, options.count):
        tried += 1
        if cases_pass(copy, options):
            line = (ROOT / mutant.path).read_text().splitlines()[mutant.line - 1]
            print(f"{mutant} goes unnoticed: {line.strip()}", flush=True)
        else:
            noticed += 1
    print(f"The cases notice {noticed} of {tried} changes.")
    return tried == 0 or noticed * 100 < tried * options.at_least


if __name__ == "__main__":
    sys.exit(main())
