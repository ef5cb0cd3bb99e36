"""MemProf merging, matching and reporting, on a program whose every allocation has moved."""
import subprocess

from support import PROFMATCH, Row, compare, measure

FUNCTIONS, ALLOCATIONS = 5000, 4
HEAD = """\
declare ptr @_Znwm(i64)
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!2}
!0 = !DIFile(filename: "large.cpp", directory: "/")
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !0)
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
"""


def children(index, functions):
    return [child for child in (2 * index + 1, 2 * index + 2) if child < functions]


def module(functions):
    """A tree of functions, each of which allocates and then calls its children."""
    code, nodes = [], []
    for index in range(functions):
        scope = len(nodes) + 4
        nodes.append(f'distinct !DISubprogram(name: "f{index}", file: !0, line: 1, type: !3, '
                     "spFlags: DISPFlagDefinition, unit: !1)")
        code.append(f"define void @f{index}() !dbg !{scope} {{\n")
        calls = ["ptr @_Znwm(i64 8)"] * ALLOCATIONS
        for line, call in enumerate(calls + [f"void @f{i}()" for i in children(index, functions)]):
            code.append(f"  call {call}, !dbg !{len(nodes) + 4}\n")
            nodes.append(f"!DILocation(line: {line + 11}, column: 3, scope: !{scope})")
        code.append("  ret void\n}\n")
    return "".join([*code, HEAD, *(f"!{i + 4} = {node}\n" for i, node in enumerate(nodes))])


def frame(index, line):
    return f"        - {{ Function: f{index}, LineOffset: {line}, Column: 3, IsInlineFrame: no }}\n"


def record(index, functions):
    callers, child = "", index
    while child > 0 and callers.count("\n") < 6:
        callers += frame((child - 1) // 2, ALLOCATIONS + (child - 1) % 2)
        child = (child - 1) // 2
    contexts = "".join(f"      - Callstack:\n{frame(index, line)}{callers}"
                       "        MemInfoBlock: { AllocCount: 1, TotalSize: 8 }\n"
                       for line in range(ALLOCATIONS))
    sites = "".join(f"      - Frames:\n{frame(index, ALLOCATIONS + line)}"
                    for line in range(len(children(index, functions))))
    return f"  - GUID: f{index}\n    AllocSites:\n{contexts}    CallSites:\n{sites}"


def rows(work):
    text, yaml, indexed = work / "module.ll", work / "profile.yaml", work / "profile"
    merge = ["merge", yaml, "-o", indexed]
    match = [text, f"-passes=memprof-use<profile-filename={indexed}>", "-disable-output",
             "-memprof-salvage-stale-profile", "-memprof-print-match-info"]
    for functions in (FUNCTIONS, 10 * FUNCTIONS):
        text.write_text(module(functions))
        yaml.write_text("---\nHeapProfileRecords:\n"
                        + "".join(record(index, functions) for index in range(functions)))
        size = f"{functions * ALLOCATIONS} contexts"
        yield compare(f"MemProf merge, {size}", [PROFMATCH, "profdata", *merge],
                      "llvm-profdata", merge)
        subprocess.run([PROFMATCH, "profdata", *merge], check=True)
        yield compare(f"MemProf undrifting, {size}", [PROFMATCH, "opt", *match], "opt", match)
        yield Row(f"MemProf report, {size}", measure([PROFMATCH, "report", indexed, text]), None)
