#!/usr/bin/env python3
"""Compare inline remarks, costs included, with those of LLVM's opt, on real code.

Each source is compiled as far as the sample loader would see it, and gets a random profile of each
layout: hot and cold calls five levels deep, indirect ones among them.
"""
import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from inlining_profiles import ProfileWriter
from support import PROFMATCH, new_parser

ROOT = Path(__file__).resolve().parents[2]
LAYOUTS = ["lines", "probes", "preinlined", "contexts"]
STAGES = {"early": "lower-expect,simplifycfg,sroa,early-cse", "raw": "verify",
          "late": "lower-expect,sroa,instcombine<no-verify-fixpoint>,simplifycfg,gvn,"
                  "slp-vectorizer"}


def compile_source(llvm: Path, source: Path, flags: list[str], work: Path) -> bytes:
    (work / "empty.prof").write_text("none:1:1\n 1: 1\n")
    return subprocess.check_output([
        llvm / "clang", "-O2", "-gline-tables-only", "-fdebug-info-for-profiling", "-w",
        f"-fprofile-sample-use={work / 'empty.prof'}", "-Xclang", "-disable-llvm-passes",
        "-D_GNU_SOURCE", "-DPCRE2_CODE_UNIT_WIDTH=8", '-DBUILD_FOLDER=""', f"-I{ROOT}", *flags,
        "-S", "-emit-llvm", source, "-o", "-"])


def with_definitions_reversed(module: str) -> str:
    """clang writes a function after its first caller."""
    definition = re.compile(r"^define (?:.*\n)*?\}$", re.M)
    definitions = definition.findall(module)
    return definition.sub(lambda _: definitions.pop(), module)


def remarks(program: list[Path | str], arguments: list[Path | str]) -> list[str]:
    done = subprocess.run([*program, *arguments, "-passes=sample-profile", "-pass-remarks=inline",
                           "-disable-output"], capture_output=True, text=True, check=True)
    return [line for line in done.stderr.splitlines() if " inlined into " in line]


def compare(raw: bytes, layout: str, stem: Path,
            options: argparse.Namespace) -> tuple[list[str], list[str]]:
    """Gives LLVM's remarks and ours."""
    passes = f"function({STAGES[options.stage]})" + ",pseudo-probe" * (layout != "lines")
    text = subprocess.check_output([options.llvm / "opt", "-S", f"-passes={passes}"],
                                   input=raw).decode()
    module, profile = stem.with_suffix(".ll"), stem.with_suffix(".prof")
    module.write_text(with_definitions_reversed(text) if options.callees_first else text)
    if not profile.write_text(ProfileWriter(random.Random(options.seed), text, layout).text()):
        return [], []
    arguments: list[Path | str] = [module, f"-sample-profile-file={profile}",
                                   f"-sample-profile-top-down-load={not options.callees_first}"]
    return remarks([options.llvm / "opt"], arguments), remarks([PROFMATCH, "opt"], arguments)


class Tally:
    def __init__(self) -> None:
        self.theirs = self.ours = self.same = self.without_cost = 0

    def add(self, label: str, theirs: list[str], ours: list[str]) -> None:
        missing, extra = Counter(theirs) - Counter(ours), Counter(ours) - Counter(theirs)
        for side, lines in (("only LLVM", missing), ("only profmatch", extra)):
            if lines:
                print(f"{label}: {lines.total()} {side}, first {next(iter(lines))[:300]}")
        self.theirs += len(theirs)
        self.ours += len(ours)
        self.same += len(theirs) - missing.total()
        self.without_cost += sum("(cost=" not in line for line in ours)
        if theirs != ours and not missing and not extra:
            print(f"{label}: the same remarks in another order")

    @property
    def percent(self) -> float:
        return 100 * self.same / max(self.theirs, self.ours, 1)


def main() -> bool:
    parser = new_parser(__doc__)
    parser.add_argument("sources", nargs="*", type=Path,
                        help="C or C++ files; the default is base/ and a C++ sample")
    parser.add_argument("--only", choices=LAYOUTS, action="append")
    parser.add_argument("--stage", choices=STAGES, default="early",
                        help="how far the code is optimised first; clang loads profiles early")
    parser.add_argument("--flag", action="append", default=[], help="for clang, as --flag=-Os")
    parser.add_argument("--callees-first", action="store_true",
                        help="so that callees have had calls inlined when they are priced")
    parser.add_argument("--at-least", type=float, default=90, metavar="PERCENT",
                        help="fail if fewer of a layout's remarks are the same")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave modules and profiles here")
    options = parser.parse_args()
    sources = options.sources or [*sorted(ROOT.glob("base/*.c")),
                                  Path(__file__).with_name("inlining_sample.cpp")]
    tallies = {layout: Tally() for layout in options.only or LAYOUTS}
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(exist_ok=True)
        for source in sources:
            raw = compile_source(options.llvm, source, options.flag, work)
            for layout, tally in tallies.items():
                stem = work / f"{source.parent.name}-{source.stem}-{layout}"
                tally.add(stem.name, *compare(raw, layout, stem, options))
    for layout, tally in tallies.items():
        print(f"{layout}: LLVM {tally.theirs}, profmatch {tally.ours}, the same {tally.same} "
              f"({tally.percent:.2f}%), without a cost {tally.without_cost}")
    return any(tally.percent < options.at_least for tally in tallies.values())


if __name__ == "__main__":
    sys.exit(main())
