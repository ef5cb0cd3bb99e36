"""What the benchmarks share: the programs on both sides, and how a command is measured."""
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple, Optional, Sequence

BIN = Path(__file__).resolve().parents[2] / "build/bin"
RELIT, PROFMATCH = BIN / "relit", BIN / "profmatch"
RUNS = int(os.environ.get("BENCH_RUNS", "3"))

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Row(NamedTuple):
    name: str
    ours: Cost
    reference: Optional[Cost]


def reference(name: str) -> Optional[Path]:
    """One of LLVM's programs, if it is installed."""
    config = shutil.which("llvm-config-22") or shutil.which("llvm-config")
    folder = config and subprocess.check_output([config, "--bindir"], text=True).strip()
    found = shutil.which(name, path=folder) or shutil.which(name)
    return Path(found) if found else None


def run_once(command: Command, status: int) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL)
    if done.returncode != status:
        raise SystemExit(f"{' '.join(map(str, command))} exited {done.returncode}, not {status}")
    return time.perf_counter() - started


def measure(command: Command, status: int = 0) -> Cost:
    """Peak memory from a first run under GNU time, then the median wall time of the next runs."""
    with tempfile.NamedTemporaryFile("r") as peak:
        run_once(["time", "--quiet", "--format=%M", "--output", peak.name, *command], status)
        megabytes = int(peak.read()) / 1024
    return Cost(statistics.median(run_once(command, status) for _ in range(RUNS)), megabytes)


def compare(name: str, ours: Command, tool: str, arguments: Command, status: int = 0) -> Row:
    """Measure our command and, if it is installed, LLVM's `tool` with the given arguments."""
    program = reference(tool)
    theirs = measure([program, *arguments], status) if program else None
    return Row(name, measure(ours, status), theirs)
