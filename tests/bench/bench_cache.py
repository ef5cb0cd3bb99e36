"""--cache: a run in which every test is a hit, and what recording costs when none is."""
from bench_runner import TYPICAL, write_suite
from support import RELIT, Row, compare, measure, reference

OPTIMISE = """\
; RUN: opt -passes=instcombine -S %s | FileCheck %s
; CHECK: ret i32 {number}
define i32 @f() {{
  %sum = add i32 {number}, 0
  ret i32 %sum
}}
"""


def rows(work):
    filecheck = reference("FileCheck")
    tools = ["--path", filecheck.parent] if filecheck else []
    workloads = [("1,000 tests that sort", TYPICAL, 1000)]
    if reference("opt"):
        workloads.append(("300 tests of opt", OPTIMISE, 300))
    for name, text, count in workloads:
        suite = write_suite(work / str(count), text, count)
        # The first of a measurement's runs is not timed, and fills the cache.
        yield compare(f"{name}, all cached", [RELIT, "--cache", *tools, suite], "lit",
                      [*tools, suite])
        forget_and_run = 'rm -rf "$0"; exec "$@" --cache-dir "$0"'
        yield Row(f"{name}, all recorded",
                  measure(["sh", "-c", forget_and_run, work / "store", RELIT, *tools, suite]), None)
        yield Row(f"{name}, without the cache", measure([RELIT, *tools, suite]), None)
