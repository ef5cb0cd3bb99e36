#!/usr/bin/env python3
"""Run the unit tests, the end-to-end tests and the regression suite, and count the results."""
import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Callable, NamedTuple

ROOT = Path(__file__).resolve().parents[1]


class Tally(NamedTuple):
    passed: int
    failed: int
    skipped: int
    log: str


def capture(command: list[str | Path], folder: Path = ROOT) -> tuple[int, str]:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace")
    return done.returncode, done.stdout


def tally(status: int, total: int, failed: int, skipped: int, log: str) -> Tally:
    """A group that ends badly or runs nothing has failed, whatever it counted."""
    passed = max(total - failed - skipped, 0)
    return Tally(passed, max(failed, status != 0 or total == 0), skipped, log)


def run_unit(program: Path) -> Tally:
    status, log = capture([program])
    started, passed = log.count("[ RUN      ]"), log.count("[       OK ]")
    return tally(status, started, started - passed, 0, log)


def run_module(source: Path) -> Tally:
    status, log = capture([sys.executable, "-B", "-m", "unittest", "-v", source.stem],
                          source.parent)
    ending = "\n".join(log.splitlines()[-3:])

    def figure(label: str) -> int:
        return sum(map(int, re.findall(label + r"(\d+)", ending)))

    return tally(status, figure("Ran "), figure("(?:failures|errors)="), figure("skipped="), log)


def run_cases(programs: Path) -> Tally:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        status, log = capture([programs / "relit", "--path", programs, "-o", report, "cases"])
        tests = json.loads(report.read_text())["tests"] if report.exists() else []
    return tally(status, len(tests), sum(test["code"] != "PASS" for test in tests), 0, log)


def groups(build: Path) -> dict[str, Callable[[], Tally]]:
    found: dict[str, Callable[[], Tally]] = {"cases": partial(run_cases, build / "bin")}
    for source in sorted(ROOT.glob("tests/e2e/test_*.py")):
        found[f"e2e/{source.stem}"] = partial(run_module, source)
    for source in sorted(ROOT.glob("tests/unit/*/*_test.c")):
        name = f"unit/{source.parent.name}/{source.stem}"
        found[name] = partial(run_unit, build / name)
    return found


def timed(run: Callable[[], Tally]) -> tuple[Tally, float]:
    started = time.monotonic()
    return run(), time.monotonic() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", default="build", help="the folder that make filled")
    parser.add_argument("--no-skips", action="store_true", help="count a skipped test as failed")
    parser.add_argument("only", nargs="*", help="run only the groups whose name holds one of these")
    options = parser.parse_args()
    os.environ["BUILD_FOLDER"] = options.build
    chosen = {name: run for name, run in groups(ROOT / options.build).items()
              if any(part in name for part in options.only or [""])}
    passed = failed = skipped = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for name, (result, seconds) in zip(chosen, pool.map(timed, chosen.values())):
            if options.no_skips:
                result = result._replace(failed=result.failed + result.skipped, skipped=0)
            if result.failed:
                print(result.log)
            verdict = "FAIL" if result.failed else "ok"
            print(f"{verdict:4} {name} ({result.passed} in {seconds:.0f} s)", flush=True)
            passed += result.passed
            failed += result.failed
            skipped += result.skipped
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main())
