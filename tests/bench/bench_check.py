"""`relit check` beside FileCheck: on the shapes that real suites have, and under strain."""
from pathlib import Path
from typing import Iterator, NamedTuple, Sequence

from support import RELIT, Row, compare


class Workload(NamedTuple):
    name: str
    lines: Sequence[str]
    checks: Sequence[str]
    flags: Sequence[str] = ()
    status: int = 0


def generated_ir() -> Iterator[Workload]:
    lines, checks = [], []
    for function in range(400):
        lines.append(f"define void @copy{function}(ptr %p0) {{")
        checks += [f"CHECK-LABEL: @copy{function}(", "CHECK-SAME: ptr [[P0:%.*]]) {"]
        for i in range(1, 40):
            lines.append(f"  %p{i} = getelementptr i8, ptr %p{i - 1}, i64 {function + i}")
            checks.append(f"CHECK-NEXT:    [[P{i}:%.*]] = getelementptr i8, ptr [[P{i - 1}]], "
                          f"i64 {function + i}")
    yield Workload("16,000 lines of IR with captures", lines, checks)
    changed = [line.replace("i64 300", "i32 300") for line in lines]
    yield Workload("the same, failing in 39 functions", changed, checks, status=1)


def assembly() -> Iterator[Workload]:
    lines = [f"\tldr\tx{i % 29}, [sp, #{i * 8}]    // 8-byte Folded Reload" for i in range(20000)]
    checks = ["CHECK: start:"] + [f"CHECK-NEXT: {' '.join(line.split())}" for line in lines]
    yield Workload("20,000 lines of plain text", ["start:", *lines], checks)
    yield Workload("the same, as full lines", ["start:", *lines], checks, ["--match-full-lines"])
    either = ["CHECK: {{ldr|ldur}} [[R:[xw][0-9]+]], [{{sp|x29}}, #%d]" % (i * 8)
              for i in range(5000)]
    yield Workload("5,000 patterns with alternatives", lines, either)
    same = [f"add r{i}, r{i}, {i}" for i in range(5000)]
    again = [f"CHECK: add [[R:r[0-9]+]], [[R]], {i}" for i in range(5000)]
    yield Workload("5,000 patterns with back-references", same, again)


def symbols(count: int) -> list[str]:
    return [f"{i * 24:016x} T _ZN7library6symbol{i}Ev size={i % 811}" for i in range(count)]


def listings() -> Iterator[Workload]:
    lines = symbols(100000)
    some = ["CHECK: {{[0-9a-f]+}} T _ZN7library6symbol%dEv size=[[#S:]]" % i
            for i in range(0, len(lines), 400)]
    yield Workload("250 patterns in 5 MB", lines, some)
    yield Workload("an implicit NOT over 5 MB", lines, ["CHECK: symbol99999Ev"],
                   ["--implicit-check-not={{undefined|missing}} symbol"])
    yield Workload("a NOT with no plain text over 5 MB", lines, ["CHECK-NOT: {{[A-Z][a-z]+[A-Z]}}"])
    yield Workload("3,000 equal DAGs", lines[:3000], ["CHECK-DAG: size="] * 3000)


def strain() -> Iterator[Workload]:
    yield Workload("21 wildcards on a failing 100 KB line", ["xa" * 50000 + "b"],
                   ["CHECK: " + "{{.*}}a" * 21 + "{{[cd]}}"], status=1)
    yield Workload("(a+)+b on 100 KB", ["b" + "a" * 100000], ["CHECK: {{(a+)+b}}"], status=1)
    yield Workload("(a or b)*c on 100 KB", ["ab" * 50000 + "c"], ["CHECK: [[X:(a|b)*]]c"])
    text = "".join(f"{i:07x}," for i in range(5000))
    yield Workload("40 KB of text beside a regex", [text + "end"], ["CHECK: %s{{e(n|m)d}}" % text])
    shuffled = ["CHECK-DAG: {{.}}symbol%dEv size={{[0-9]+}}" % (i * 11 % 5000) for i in range(5000)]
    yield Workload("5,000 regex DAGs", symbols(5000), shuffled)
    yield Workload("50 MB of input", [line.replace(" ", "\t ") for line in symbols(920000)],
                   ["CHECK-NOT: symbol{{[a-z]}}", "CHECK: symbol919999Ev size=[[#]]"])


def rows(work: Path) -> Iterator[Row]:
    for family in (generated_ir, assembly, listings, strain):
        for workload in family():
            (work / "input").write_text("\n".join(workload.lines) + "\n")
            (work / "check").write_text("\n".join(workload.checks) + "\n")
            arguments = [work / "check", "--input-file", work / "input", *workload.flags]
            yield compare(f"check: {workload.name}", [RELIT, "check", *arguments], "FileCheck",
                          arguments, workload.status)
