#!/usr/bin/env python3
"""Rebuild profmatch with one changed operator or constant at a time, and check that every case
that `relit --affected` leaves out still passes."""
import argparse
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from mutants import ROOT, ProjectCopy, shuffled_mutants
from run import limit_memory


def run_cases(copy, options, *arguments):
    """The message of each case that did not pass, by its path; None for a pass."""
    report = copy.root / "report.xml"
    report.unlink(missing_ok=True)
    command = [options.relit, "-q", f"-j{options.jobs}", "--skip-test-time-recording",
               f"--xunit-xml-output={report}", *arguments]
    done = subprocess.run(command, cwd=copy.root / "cases", capture_output=True, text=True,
                          preexec_fn=limit_memory)
    if not report.exists():
        sys.exit(f"relit could not run the cases: {done.stderr}")
    messages = {}
    for case in ElementTree.parse(report).iter("testcase"):
        path = Path(case.get("classname").partition(".")[2], case.get("name"))
        verdicts = [each for each in case if each.tag in ("skipped", "failure", "error")]
        messages[str(path)] = verdicts[0].get("message", "failed") if verdicts else None
    return messages


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100, help="how many rebuilds to try")
    parser.add_argument("--cflags", default="-O2")
    parser.add_argument("--jobs", type=int, default=2, help="cases to run at once")
    parser.add_argument("--relit", type=Path, default=ROOT / "build/bin/relit")
    parser.add_argument("--work", type=Path, default=ROOT / "build/affected", metavar="DIR")
    options = parser.parse_args()
    options.relit = options.relit.resolve()

    copy = ProjectCopy(options.work, options.cflags)
    records, saved = copy.root / "build/cases/.relit-affected", copy.root / "saved-records"
    for folder in records, saved:
        shutil.rmtree(folder, ignore_errors=True)
    if any(run_cases(copy, options, "--affected", ".").values()):
        sys.exit("the cases fail without any change")
    records.rename(saved)
    shares, misses = [], 0
    mutants = shuffled_mutants(copy.root, options.seed, constants=True)
    for mutant in copy.each_built(mutants, options.count):
        shutil.copytree(saved, records)
        # The choice is made before any case starts, and only those that it leaves out need to run.
        choice = run_cases(copy, options, "--affected", "--max-time=0.001", ".")
        shutil.rmtree(records)
        left_out = [path for path, message in choice.items() if "--affected" in (message or "")]
        verdicts = run_cases(copy, options, *left_out) if left_out else {}
        missed = [path for path in left_out if verdicts[path]]
        shares.append(1 - len(left_out) / len(choice))
        misses += len(missed)
        print(f"{mutant}: {shares[-1]:.0%} chosen", *(f"; MISSED {path}" for path in missed),
              flush=True)
    print(f"{misses} missed in {len(shares)} rebuilds. A mean of {statistics.mean(shares):.1%} of "
          f"the cases was chosen, and a median of {statistics.median(shares):.1%}.")
    return misses > 0


if __name__ == "__main__":
    sys.exit(main())
