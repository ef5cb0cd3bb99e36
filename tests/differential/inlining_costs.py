#!/usr/bin/env python3
"""Compare inline costs with those of LLVM's opt, on random functions with constant arguments.

Each function is priced as it is ("direct"), by the calls that inlining it brings ("nested"), and
by what its caller has become ("inlined"). A remark may lack its cost. One that has another cost
than opt's, or is missing, is wrong.
"""
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from inlining_functions import PRELUDE, TYPES, RandomFunction
from support import PROFMATCH, new_parser

REMARK = re.compile(r"inlined into '(\w+)' to match profiling context"
                    r"(?: with \(cost=(-?\d+).*?)? at callsite (.*)")
METADATA = """!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!2}
!0 = !DIFile(filename: "random.c", directory: "")
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !0)
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i8 0, i8 2}
"""


class Module:
    def __init__(self) -> None:
        self.text, self.profile, self.next_node = [PRELUDE, METADATA], "", 4
        for index, kind in enumerate(TYPES):
            use = "getelementptr i64, ptr %x, i64 ptrtoint (ptr @table to i64)"
            if kind != "ptr":
                use = f"{'fneg' if TYPES[kind] == 'real' else 'mul'} {kind} %x"
            self.define(f"use{index}", f"{kind} %x", [use + ", %x" * use.startswith("mul")])

    def define(self, name: str, parameters: str, lines: list[str]) -> str:
        """Gives the inlinees of a record in which each call of the function is hot."""
        node, inlinees = self.next_node, ""
        self.next_node += 1
        self.text.append(f'!{node} = distinct !DISubprogram(name: "{name}", file: !0, '
                         'line: 1, unit: !1)\n'
                         f'define void @{name}({parameters}) "use-sample-profile" !dbg !{node} {{')
        for offset, line in enumerate(lines, 1):
            if call := re.match(r"call void @(\w+)", line):
                line += f", !dbg !DILocation(line: {offset + 1}, scope: !{node})"
                inlinees += f" {offset}: {call[1]}:1000\n  0: 1000\n"
            self.text.append(line)
        self.text.append("ret void\n}")
        return inlinees

    def add(self, number: int, function: RandomFunction) -> None:
        nested = self.define(f"callee{number}", function.parameters, function.lines)
        own = self.define(f"direct{number}", function.parameters,
                          ["%slot = alloca [8 x i64]",
                           f"call void @callee{number}({function.arguments})"])
        self.profile += f"direct{number}:9000:1\n{own}" + re.sub(r"(?m)^ ", "  ", nested)
        own = self.define(f"inlined{number}", function.parameters,
                          [f"call void @direct{number}({function.passed_on})"])
        self.profile += f"inlined{number}:9000:1\n{own}"


def costs(program: list[Path | str], folder: Path) -> dict[tuple[str, str], str]:
    """By the caller and the site. A remark without a cost has an empty one."""
    done = subprocess.run([*program, "random.ll", "-passes=sample-profile", "-disable-output",
                           "-sample-profile-file=random.prof", "-pass-remarks=inline",
                           "-sample-profile-top-down-load=false"],
                          cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr[-2000:])
    return {(caller, site): cost for caller, cost, site in REMARK.findall(done.stderr)}


def main() -> bool:
    parser = new_parser(__doc__)
    parser.add_argument("--count", type=int, default=5000, help="how many functions")
    parser.add_argument("--size", type=int, default=6, help="the most instructions in a block")
    parser.add_argument("--at-most", type=float, default=0.1, metavar="PERCENT",
                        help="fail if more of the remarks are wrong")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave module and profile here")
    options = parser.parse_args()
    rng, module = random.Random(options.seed), Module()
    functions = [RandomFunction(rng, options.size) for _ in range(options.count)]
    for number, function in enumerate(functions):
        module.add(number, function)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        (folder / "random.ll").write_text("\n".join(module.text) + "\n")
        (folder / "random.prof").write_text(module.profile)
        theirs = costs([options.llvm / "opt"], folder)
        ours = costs([PROFMATCH, "opt"], folder)
    tallies: dict[str, Counter[str]] = {way: Counter() for way in ("direct", "nested", "inlined")}
    for caller, site in sorted(theirs.keys() | ours.keys()):
        wanted, found = theirs.get((caller, site)), ours.get((caller, site))
        way = "nested" if "@" in site else caller.rstrip("0123456789")
        verdict = "same" if wanted == found else "without a cost" if found == "" else "wrong"
        tallies[way][verdict] += 1
        if verdict == "wrong":
            print(f"{caller}, {way}: LLVM {wanted}, profmatch {found}")
    for way, tally in tallies.items():
        print(f"{way}: the same {tally['same']}, without a cost {tally['without a cost']}, "
              f"wrong {tally['wrong']}")
    return any(100 * tally["wrong"] > options.at_most * tally.total() for tally in tallies.values())


if __name__ == "__main__":
    sys.exit(main())
