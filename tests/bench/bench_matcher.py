"""profmatch opt -passes=sample-profile on modules with debug information and stale profiles."""
import hashlib
import random
from pathlib import Path
from typing import Iterator

from support import PROFMATCH, Row, compare, measure

FUNCTIONS, BLOCKS = 5000, 8
HEAD = """\
declare i32 @sink(i32)
declare void @llvm.pseudoprobe(i64, i64, i32, i64)
attributes #0 = { noinline "use-sample-profile" }
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!2}
!0 = !DIFile(filename: "large.c", directory: "/")
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !0, emissionKind: FullDebug)
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
"""


class Module:
    def __init__(self) -> None:
        self.code: list[str] = []
        self.nodes: list[str] = []
        self.descriptors: list[str] = []

    def node(self, text: str) -> str:
        name = f"!{len(self.nodes) + 5}"
        self.nodes.append(f"{name} = {text}\n")
        return name

    def place(self, scope: str, line: int, probe: int = 0) -> str:
        if probe:
            discriminator = 7 | probe << 3 | 100 << 19 | 2 << 26
            scope = self.node(
                f"!DILexicalBlockFile(scope: {scope}, file: !0, discriminator: {discriminator})")
        return self.node(f"!DILocation(line: {line}, column: 5, scope: {scope})")

    def add_function(self, name: str, first: int, callees: list[str]) -> None:
        guid = int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little", signed=True)
        self.descriptors.append(self.node(f'!{{i64 {guid}, i64 2, !"{name}"}}'))
        scope = self.node(f'distinct !DISubprogram(name: "{name}", scope: !0, file: !0, '
                          f"line: {first}, type: !3, spFlags: DISPFlagDefinition, unit: !1)")
        variable = self.node(f'!DILocalVariable(name: "s", scope: {scope}, file: !0, type: !4)')
        self.code.append(f"define i32 @{name}(i32 noundef %s0) #0 !dbg {scope} {{\n")
        for i, callee in enumerate(callees):
            line = first + i
            added, test = self.place(scope, line), self.place(scope, line)
            self.code.append(
                f"b{i}:\n"
                f"  call void @llvm.pseudoprobe(i64 {guid}, i64 {2 * i + 1}, i32 0, i64 -1), "
                f"!dbg {self.place(scope, line)}\n"
                f"  %r{i} = tail call i32 @{callee}(i32 noundef %s{i}), "
                f"!dbg {self.place(scope, line, 2 * i + 2)}\n"
                f"  %s{i + 1} = add nsw i32 %r{i}, %s{i}, !dbg {added}\n"
                f"    #dbg_value(i32 %s{i + 1}, {variable}, !DIExpression(), {added})\n"
                f"  %c{i} = icmp eq i32 %r{i}, {line}, !dbg {test}\n"
                f"  br i1 %c{i}, label %end, label %b{i + 1}, !dbg {test}\n\n")
        self.code.append(f"b{len(callees)}:\n  ret i32 %s{len(callees)}\nend:\n  ret i32 0\n}}\n\n")

    def write(self, path: Path) -> None:
        named = f"!llvm.pseudo_probe_desc = !{{{', '.join(self.descriptors)}}}\n"
        with path.open("w") as file:
            file.writelines([*self.code, HEAD, named, *self.nodes])


def callees_of(index: int, functions: int, names: list[str]) -> list[str]:
    """A tree, whose leaves call out of the module."""
    children = [2 * index + 1, 2 * index + 2]
    return ["sink"] * (BLOCKS - 2) + [names[i] if i < functions else "sink" for i in children]


def workload(work: Path, functions: int, renamed_every: int) -> list[str]:
    """Every function has gained a block at its start, and some have another name."""
    former = [f"f{i}" for i in range(functions)]
    today = [f"g{i}" if i and i % renamed_every == 0 else f"f{i}" for i in range(functions)]
    module, profile = Module(), []
    for i in range(functions):
        module.add_function(today[i], 20 * i + 1, callees_of(i, functions, today))
        profile.append(f"f{i}:{400 + i}:20\n")
        for block, callee in enumerate(callees_of(i, functions, former)[1:]):
            profile.append(f" {2 * block + 1}: 20\n {2 * block + 2}: 20 {callee}:20\n")
        profile.append(" !CFGChecksum: 1\n")
    module.write(work / "module.ll")
    (work / "profile").write_text("".join(profile))
    return [str(work / "module.ll"), "-passes=sample-profile", "-disable-output",
            f"-sample-profile-file={work / 'profile'}", "-report-profile-staleness",
            "-min-functions-for-staleness-error=1000000"]


def one_large_function(work: Path, calls: int) -> Iterator[Row]:
    """The worst for alignment and for the report: no call is where it was, a hundred callees are
    new, and the profile has as many inlinees again at a single probe."""
    former = [f"f{i}" for i in range(calls)]
    today = random.Random(1).sample(former, calls)
    today[::calls // 100] = [f"g{i}" for i in range(100)]
    module = Module()
    module.add_function("large", 1, today)
    for name in today:
        module.add_function(name, 1, [])
    module.write(work / "module.ll")
    (work / "profile").write_text("".join([
        f"large:{2 * calls}:1\n", *(f" {i + 2}: 1 {name}:1\n" for i, name in enumerate(former)),
        *(f" 1: {name}:1\n  1: 1\n  !CFGChecksum: 2\n" for name in former), " !CFGChecksum: 1\n"]))
    words = [work / "module.ll", "-passes=sample-profile", "-disable-output",
             f"-sample-profile-file={work / 'profile'}", "-report-profile-staleness"]
    yield Row(f"sample matching, {calls} shuffled calls in one function",
              measure([PROFMATCH, "opt", *words]), None)
    yield Row(f"sample report, {calls} shuffled calls in one function",
              measure([PROFMATCH, "report", work / "profile", work / "module.ll"]), None)


def rows(work: Path) -> Iterator[Row]:
    for what, renamed_every in (("all stale", 10 * FUNCTIONS), ("a tenth renamed", 10)):
        words = workload(work, FUNCTIONS, renamed_every)
        yield compare(f"sample matching, {FUNCTIONS} functions, {what}",
                      [PROFMATCH, "opt", *words], "opt", words)
    words = workload(work, 10 * FUNCTIONS, 10)
    yield Row(f"sample matching, {10 * FUNCTIONS} functions, a tenth renamed",
              measure([PROFMATCH, "opt", *words]), None)
    for calls in (1000, 10000):
        yield from one_large_function(work, calls)
