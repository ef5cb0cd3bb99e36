#!/usr/bin/env python3
"""Time the project beside LLVM's tools on generated workloads, and print a Markdown table.

Arguments name the benchmarks to run: `check` is bench_check.py. With none, all run.
"""
import importlib
import sys
import tempfile
from pathlib import Path
from typing import Optional

from support import Cost, Row


def cells(cost: Optional[Cost]) -> str:
    return f"{cost.seconds:.4f} s | {cost.megabytes:.0f} MB" if cost else "- | -"


def print_row(row: Row) -> None:
    ratio = f"{row.reference.seconds / row.ours.seconds:.1f}" if row.reference else "-"
    print(f"| {row.name} | {cells(row.reference)} | {cells(row.ours)} | {ratio} |", flush=True)


def main() -> None:
    known = [path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")]
    print("| Workload | LLVM's time | memory | Our time | memory | Times faster |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in sys.argv[1:] or sorted(known):
        with tempfile.TemporaryDirectory() as work:
            for row in importlib.import_module(f"bench_{name}").rows(Path(work)):
                print_row(row)


if __name__ == "__main__":
    main()
