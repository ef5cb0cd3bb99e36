"""What the comparisons with LLVM share: the programs, a logged run, and a loop over seeds."""
import argparse
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

PROFMATCH = Path(__file__).resolve().parents[2] / "build/bin/profmatch"


class NoReference(Exception):
    """LLVM crashed, or its result depends on addresses."""


def new_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"), metavar="DIR")
    parser.add_argument("--seed", type=int, default=1, help="of the first trial")
    return parser


def run_logged(folder, *command, text=False):
    """Also adds the command to the folder's file `commands`, so that a trial can be repeated."""
    with open(folder / "commands", "a") as commands:
        print(*command, file=commands)
    return subprocess.run(command, cwd=folder, capture_output=True, text=text)


def count_differences(name, compare, options):
    differences, compared = 0, 0
    for seed in range(options.seed, options.seed + options.count):
        with tempfile.TemporaryDirectory() as folder:
            try:
                theirs, ours = compare(random.Random(seed), Path(folder), options.llvm)
            except NoReference:
                continue
            compared += 1
            if theirs == ours:
                continue
            differences += 1
            print(f"{name}, seed {seed}: differs", flush=True)
            if options.keep:
                Path(folder, "llvm").write_text(f"{theirs}\n".replace("\\n", "\n"))
                Path(folder, "profmatch").write_text(f"{ours}\n".replace("\\n", "\n"))
                shutil.copytree(folder, options.keep / f"{name}-{seed}", dirs_exist_ok=True)
    unstable = options.count - compared
    print(f"{name}: {compared - differences} of {compared} agree"
          + f"; LLVM has no stable result for {unstable} more" * (unstable > 0))
    return differences


def run_comparisons(description, comparisons, count):
    """Each takes a random source, a folder and LLVM's folder, and returns LLVM's result and ours.

    Returns whether any differed.
    """
    parser = new_parser(description)
    parser.add_argument("--only", choices=comparisons, action="append")
    parser.add_argument("--count", type=int, default=count, help="trials for each comparison")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy the differing trials here")
    options = parser.parse_args()
    return sum(count_differences(name, comparisons[name], options)
               for name in options.only or comparisons) > 0
