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


# The cases that are likeliest to notice a change in each folder run first.
LIKELIEST = {"audit": "report", "report": "report", "memprof": "memprof", "sample": "profdata",
             "profgen": "profgen", "dwarf": "profgen"}


def all_cases_pass(copy, options, folder=""):
    areas = [path for path in (copy.root / "cases").iterdir() if path.is_dir()]
    areas.sort(key=lambda area: (area.name not in (folder, LIKELIEST.get(folder, "sample")),
                                 area.name == "profgen"))
    return all(cases_pass(area, options) for area in areas)


def cases_pass(area, options):
    command = [options.relit, "-q", "--max-failures=1", f"--timeout={SECONDS_PER_CASE}",
               f"-j{options.jobs}", area]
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
    parser.add_argument("--again", action="store_true",
                        help="try only the changes that went unnoticed in the last run")
    parser.add_argument("--jobs", type=int, default=2, help="cases to run at once")
    parser.add_argument("--relit", type=Path, default=ROOT / "build/bin/relit")
    parser.add_argument("--work", type=Path, default=ROOT / "build/mutation", metavar="DIR")
    options = parser.parse_args()

    copy = ProjectCopy(options.work)
    if not all_cases_pass(copy, options):
        sys.exit("the cases fail without any change")
    mutants = shuffled_mutants(copy.root, options.seed, options.under, options.constants)
    record = copy.root / "unnoticed.txt"
    if options.again:
        names = set(record.read_text().splitlines())
        mutants = [mutant for mutant in mutants if mutant.name in names]
    tried, unnoticed = 0, []
    for mutant in copy.each_built(mutants, options.count):
        tried += 1
        if all_cases_pass(copy, options, Path(mutant.path).parent.name):
            print(f"{mutant} goes unnoticed: {mutant.name.split(' ', 2)[2]}", flush=True)
            unnoticed.append(mutant.name)
    record.write_text("".join(f"{name}\n" for name in unnoticed))
    noticed = tried - len(unnoticed)
    print(f"The cases notice {noticed} of {tried} changes.")
    return tried == 0 or noticed * 100 < tried * options.at_least


if __name__ == "__main__":
    sys.exit(main())
