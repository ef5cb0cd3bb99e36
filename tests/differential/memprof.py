#!/usr/bin/env python3
"""Compare MemProf merging, showing and matching with LLVM's, on generated modules and profiles.

Names, lines and columns come from small pools, so that frames collide, stacks share prefixes and
alignments have ties.
"""
import sys

from support import PROFMATCH, run_comparisons, run_logged

NAMES = ["main", "_Z1av", "_Z1bv", "c", "d", "d.llvm.7", "e.part.1", "wrap"]
ALLOCATIONS = [
    ("ptr", "_Znwm", ["i64"]), ("ptr", "_Znam", ["i64"]), ("ptr", "malloc", ["i64"]),
    ("ptr", "_ZnwmSt11align_val_tRKSt9nothrow_t", ["i64", "i64", "ptr"]),
    ("ptr", "_Znwm12__hot_cold_t", ["i64", "i8"]), ("ptr", "_ZnamSt11align_val_t", ["i64"]),
    ("{ ptr, i64 }", "__size_returning_new", ["i64"])]
SWITCHES = [
    "-memprof-salvage-stale-profile", "-memprof-use-hot-hints", "-memprof-match-hot-cold-new",
    "-memprof-print-matched-alloc-stack", "-memprof-print-function-guids",
    "-pgo-warn-missing-function", "-pass-remarks=^memprof$"]


class Program:
    """`calls` gives each definition's calls as (callee, frames), innermost frame first."""

    def __init__(self, rng):
        self.rng = rng
        self.calls = {name: [self.call(name) for _ in range(rng.randrange(7))]
                      for name in rng.sample(NAMES, rng.randint(1, 6))}

    def frame(self, name):
        return name, self.rng.randrange(6), self.rng.choice([0, 3, 3, 5, 9])

    def call(self, caller):
        rng = self.rng
        inlined = rng.choices(NAMES, k=rng.choice([0, 0, 1, 1, 2, 3]))
        callee = rng.choice([rng.choice(ALLOCATIONS), ALLOCATIONS[0], ALLOCATIONS[0], None,
                             *[("void", rng.choice(NAMES), [])] * 2])
        return callee, [self.frame(name) for name in [*inlined, caller]]

    def text(self):
        nodes = ['!{i32 2, !"Debug Info Version", i32 3}',
                 '!DIFile(filename: "a.cc", directory: "")',
                 "distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1)",
                 "!DISubroutineType(types: !{})"]
        scopes, lines = {}, ['target triple = "x86_64-pc-linux-gnu"']
        for name in NAMES:
            scopes[name] = len(nodes)
            nodes.append(f'distinct !DISubprogram(name: "{name}", file: !1, line: 10, type: !3, '
                         "spFlags: DISPFlagDefinition, unit: !2)")
        for name, calls in self.calls.items():
            lines.append(f"define void @{name}() !dbg !{scopes[name]} {{\n%f = load ptr, ptr null")
            for callee, frames in calls:
                outer = ""
                for function, line, column in reversed(frames):
                    nodes.append(f"!DILocation(line: {10 + line}, column: {column}, "
                                 f"scope: !{scopes[function]}{outer})")
                    outer = f", inlinedAt: !{len(nodes) - 1}"
                result, target, types = callee or ("void", None, [])
                arguments = ", ".join(f"{each} zeroinitializer" for each in types)
                lines.append(f"call {result} {'@' + target if target else '%f'}({arguments}), "
                             f"!dbg !{len(nodes) - 1}")
            lines.append("ret void\n}")
        lines += [f"declare {result} @{name}({', '.join(types)})"
                  for result, name, types in ALLOCATIONS + [("void", name, []) for name in NAMES]
                  if name not in self.calls]
        lines += ["!llvm.module.flags = !{!0}", "!llvm.dbg.cu = !{!2}"]
        lines += [f"!{number} = {node}" for number, node in enumerate(nodes)]
        return "\n".join(lines) + "\n"


class Profile:
    """Mostly true to the program, with frames dropped or added and with lines that have moved."""

    def __init__(self, rng, program):
        self.rng, self.program = rng, program
        self.shifts = {name: rng.choice([0, 0, 0, 1, 70000]) for name in NAMES}
        self.has_columns = rng.random() < 0.8

    def stack(self, frames):
        rng, frames = self.rng, list(frames)
        if len(frames) > 1 and rng.random() < 0.3:
            del frames[rng.choice([0, 0, rng.randrange(len(frames))])]
        if rng.random() < 0.1:
            frames.insert(0, self.program.frame(rng.choice(NAMES)))
        return "[" + ", ".join(
            f"{{ Function: {name}, LineOffset: {line + self.shifts[name] * (line > 1)}, "
            f"Column: {column * self.has_columns}, IsInlineFrame: false }}"
            for name, line, column in frames) + "]"

    def callers(self, name):
        frames = []
        for _ in range(self.rng.choice([0, 1, 2, 3, 3, 70])):
            options = [chain for calls in self.program.calls.values() for callee, chain in calls
                       if callee and callee[1] == name]
            frames += self.rng.choice(options) if options else [self.program.frame("main")]
            name = frames[-1][0]
        return frames

    def block(self):
        choice = self.rng.choice
        return (f"{{ AllocCount: {choice([0, 1, 1, 3, 1000])}, TotalSize: {choice([4, 8, 2**40])}, "
                f"TotalLifetime: {choice([0, 199999, 200000, 600000, 199999999, 2**63])}, "
                f"TotalLifetimeAccessDensity: {choice([0, 0, 4, 5, 15, 100001, 2**50])}, "
                f"MaxSize: {choice([0, 2**32 + 7])} }}")

    def record(self, name, calls):
        rng, contexts, sites = self.rng, [], []
        for callee, frames in calls:
            allocates = rng.random() < (0.9 if callee in ALLOCATIONS else 0.1)
            for _ in range(rng.randint(1, 3) * allocates):
                contexts.append(f"{{ Callstack: {self.stack(frames + self.callers(name))}, "
                                f"MemInfoBlock: {self.block()} }}")
            if rng.random() < (0.2 if allocates else 0.9):
                callees = ", ".join(rng.choices(NAMES, k=rng.choice([0, 0, 1, 9])))
                sites.append(f"{{ Frames: {self.stack(frames)}, CalleeGuids: [{callees}] }}")
        return (f"  - GUID: {name}\n    AllocSites: [{', '.join(contexts)}]\n"
                f"    CallSites: [{', '.join(sites)}]\n")

    def text(self):
        records = [self.record(name, calls) for name, calls in self.program.calls.items()
                   if self.rng.random() < 0.9]
        records += [f"  - GUID: {self.rng.getrandbits(64):#x}\n"
                    for _ in range(self.rng.choice([1, 1, 5, 47, 200]))]
        return "---\nHeapProfileRecords:\n" + "".join(records)


def with_remarks_sorted(output):
    """LLVM gives an allocation's remarks in no fixed order."""
    status, lines = output[0], output[1].splitlines()
    remarks = sorted(line for line in lines if line.startswith(b"remark:"))
    return status, [remarks.pop() if line.startswith(b"remark:") else line for line in lines]


def differences(rng, folder, llvm):
    def run(*command):
        done = run_logged(folder, *command)
        return done.returncode, done.stdout + done.stderr

    program = Program(rng)
    (folder / "module.ll").write_text(program.text())
    (folder / "profile.yaml").write_text(Profile(rng, program).text())
    switches = [switch for switch in SWITCHES if rng.random() < 0.5]
    version = rng.choice([3, 4] if SWITCHES[0] in switches else [2, 3, 4])
    merge = ["merge", "profile.yaml", f"--memprof-version={version}",
             f"--memprof-full-schema={rng.randrange(2)}", "-o"]
    run(llvm / "llvm-profdata", *merge, "theirs")
    run(PROFMATCH, "profdata", *merge, "ours")

    def match(opt, profile):
        return with_remarks_sorted(run(
            *opt, "module.ll", f"-passes=memprof-use<profile-filename={profile}>",
            "-disable-output", "-memprof-print-match-info", *switches))

    def show(profdata, profile):
        return run(*profdata, "show", "--memory", profile)

    for use, reference, ours in ((match, llvm / "opt", "opt"),
                                 (show, llvm / "llvm-profdata", "profdata")):
        wanted = use([reference], "theirs")
        for tool, profile in (([PROFMATCH, ours], "theirs"), ([PROFMATCH, ours], "ours"),
                              ([reference], "ours")):
            if wanted[0] != 0 or use(tool, profile) != wanted:
                yield f"{use.__name__} of {profile} by {tool[0].name}"


def compare(rng, folder, llvm):
    return [], list(differences(rng, folder, llvm))


if __name__ == "__main__":
    sys.exit(run_comparisons(__doc__, {"memprof": compare}, count=300))
