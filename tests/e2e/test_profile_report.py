"""`profmatch report` as programs and terminals see it. cases/report checks what it finds."""
import json
import os
import pty
import subprocess

from support import PROFMATCH, ScratchTest


def module(*names):
    """Each function allocates at column 3 of its second line."""
    text = ""
    for number, name in enumerate(names, start=2):
        text += f"""
            define void @"{name}"() !dbg !{number} {{
              call ptr @_Znwm(i64 4), !dbg !DILocation(line: 6, column: 3, scope: !{number})
              ret void
            }}
            !{number} = distinct !DISubprogram(name: "{name}", file: !1, line: 5)"""
    return text + """
            declare ptr @_Znwm(i64)
            !llvm.module.flags = !{!0}
            !0 = !{i32 2, !"Debug Info Version", i32 3}
            !1 = !DIFile(filename: "a.cpp", directory: "")
            """


def profile(sizes):
    records = [
        {"GUID": name, "AllocSites": [{
            "Callstack": [{"Function": name, "LineOffset": 1, "Column": 3, "IsInlineFrame": False}],
            "MemInfoBlock": {"TotalSize": size}}]}
        for name, size in sizes.items()]
    return "---\n" + json.dumps({"HeapProfileRecords": records})


class ProfileReport(ScratchTest):
    def report(self, *arguments, status=0):
        return json.loads(self.profmatch("report", "--json", *arguments, status=status).stdout)

    def test_json_has_the_documented_keys(self):
        self.write("a.ll", module("_Z4keptv"))
        self.write("p.yaml", profile({"_Z4keptv": 30, "_Z4gonei": 10}))
        report = self.report("p.yaml", "a.ll", "--fail-under=80", status=1)
        self.assertRegex(report["unmatched_contexts"][0].pop("id"), r"^\d+$")
        gone = {"name": "gone(int)", "symbol": "_Z4gonei"}
        self.assertEqual(report, {
            "format": 1, "profile": "p.yaml", "kind": "memprof", "unit": "bytes", "modules": 1,
            "summary": {"total": 40, "fresh": 30, "recovered": 0, "lost": 10, "unchecked": 0,
                        "fit_percent": 75, "checked_percent": 100, "applied": None,
                        "applied_percent": None, "misapplied": None, "fresh_only": False,
                        "fail_under": 80, "min_checked": 50, "passed": False},
            "functions": [{"name": "kept()", "symbol": "_Z4keptv", "module": "a.ll",
                           "file": "a.cpp", "line": 5, "state": "fresh", "renamed_from": None,
                           "reason": None, "total": 30, "fresh": 30, "recovered": 0, "lost": 0,
                           "unchecked": 0, "only_inlined": False}],
            "unmatched_entries": [
                {**gone, "state": "lost", "reason": "no module defines it", "total": 10}],
            "unmatched_contexts": [
                {"hint": "notcold", "frames": [{**gone, "line_offset": 1, "column": 3}],
                 "state": "lost", "reason": "no module defines its function", "total": 10}]})

    def test_threads_do_not_change_the_report(self):
        modules = [self.write(f"{n}.ll", module(f"own{n}", "shared")).name for n in range(40)]
        self.write("p.yaml", profile({"shared": 1000, **{f"own{n}": 1 for n in range(50)}}))
        alone = self.report("-j1", "p.yaml", *modules)
        self.assertEqual((alone["summary"]["fresh"], alone["summary"]["lost"]), (1040, 10))
        self.assertEqual(self.report("-j7", "p.yaml", *modules), alone)

    def test_sums_past_64_bits_do_not_pass_the_gate(self):
        self.write("a.ll", module("kept"))
        self.write("p.yaml", profile({"kept": 2**63, "gone": 2**63, "also_gone": 2**63}))
        report = self.report("p.yaml", "a.ll", "--fail-under=50", status=1)
        self.assertIs(report["summary"]["passed"], False)

    def test_a_name_cannot_forge_a_line_or_drive_a_terminal(self):
        self.write("a.ll", module(r"a\1B[2J\0AFit: 100%"))
        self.write("p.yaml", profile({"a\x1b[2J\nFit: 100%": 1, "gone": 1}))
        table = self.profmatch("report", "p.yaml", "a.ll").stdout
        self.assertIn(r"a\x1b[2J\x0aFit: 100%", table)
        self.assertEqual(table.count("\nFit:"), 1)
        self.assertEqual(self.report("p.yaml", "a.ll")["functions"][0]["name"],
                         "a\\x1b[2J\nFit: 100%")

    def test_a_name_that_would_demangle_without_end_stays_mangled(self):
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"
        steps = "".join(f"S_IS{digit}_S{digit}_E" for digit in digits)
        name = f"_Z1f1AIiiE{steps}"
        self.write("a.ll", module(name))
        self.write("p.yaml", profile({name: 1}))
        self.assertEqual(self.report("p.yaml", "a.ll")["functions"][0]["name"], name)

    def test_opt_escapes_names_only_for_a_terminal(self):
        self.write("a.ll", module(r"\01a\1B"))
        self.write("p.yaml", profile({"other": 1}))
        self.profmatch("profdata", "merge", "p.yaml", "-o", "p")
        command = [PROFMATCH, "opt", "a.ll", "-passes=memprof-use<profile-filename=p>",
                   "-memprof-print-function-guids", "-disable-output"]
        self.assertIn(" is \x01a\x1b\n", self.call(*command).stderr)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run(command, cwd=self.folder, stderr=terminal, check=True)
        self.assertIn(rb" is \x01a\x1b", os.read(screen, 1000))
