"""The rules of relit lint that run nothing, and --strict."""
from lint_support import CHECKED, LintTest


class Directives(LintTest):
    def test_the_whole_report(self):
        self.write("a.test", CHECKED + "; CHECK-NEXT b\n")
        self.assertEqual(
            self.relit("lint", "a.test", status=1).stdout,
            ("a.test:3:3: error: no colon follows 'CHECK-NEXT', so the line checks nothing "
             "[missing-colon]\n"
             "; CHECK-NEXT b\n  ^~~~~~~~~~\nfix: write 'CHECK-NEXT:'\n\n1 finding in 1 of 1 test\n"
             "  Slips that --fix would try: 1\n"
             ))

    def test_a_missing_colon(self):
        for line, meant in [("; CHECK b", "CHECK"), ("; CHECK : b", "CHECK"),
                            (";CHECK; b", "CHECK"), ("; CHECK-EMPTY", "CHECK-EMPTY"),
                            ("; CHECK-COUNT-2 b", "CHECK-COUNT-2"),
                            ("ret ; CHECK-NOT b", "CHECK-NOT"),
                            ("; CHECK{LITERAL} b", "CHECK{LITERAL}")]:
            with self.subTest(line):
                self.assertEqual(self.findings(f"{CHECKED}{line}\n"),
                                 [(3, "missing-colon", f"write '{meant}:'")])

    def test_a_run_of_lines_without_colons(self):
        text = "; RUN: echo a | FileCheck %s --check-prefix=X86\n; X86: a\n; X86 b\n; X86 c\n"
        self.assertEqual(self.places(text), [(3, "missing-colon"), (4, "missing-colon")])

    def test_a_misspelling(self):
        for written, meant in [("CHEKC", "CHECK"), ("CHCK-NEXT", "CHECK-NEXT"),
                               ("CHECK-NXT", "CHECK-NEXT"), ("CHECK-LABLE", "CHECK-LABEL"),
                               ("CHECK-next", "CHECK-NEXT"), ("CHECK_NEXT", "CHECK-NEXT"),
                               ("CHECKNEXT", "CHECK-NEXT"), ("CHECK NEXT", "CHECK-NEXT"),
                               ("NEXT-CHECK", "CHECK-NEXT"), ("CHECK-DGA", "CHECK-DAG"),
                               ("CHECK-LABEL-NOT", "CHECK-NOT"), ("CHECK-COUNT2", "CHECK-COUNT-2"),
                               ("CHECK{literal}", "CHECK{LITERAL}"), ("check", "CHECK"),
                               ("CHECK-NOTT", "CHECK-NOT")]:
            with self.subTest(written):
                self.assertEqual(self.findings(f"{CHECKED}; {written}: b\n"),
                                 [(3, "misspelt-directive", f"write '{meant}:'")])

    def test_a_fix_keeps_the_meaning(self):
        for line, fix in [
                ("CHECK NOT b", "write 'CHECK-NOT:'"),
                ("CHECK-NEXT-COUNT-2: b", "write 'CHECK-COUNT-2:'"),
                ("CHECK-NEXT", "write 'CHECK-NEXT:' and a pattern, or remove the line"),
                ("CHECK-NOT is of no use here", "write 'CHECK-NOT:', unless this is a remark"),
                ("CHECK-COUNT: b", "write 'CHECK-COUNT-n:', with the number of matches for n")]:
            with self.subTest(line):
                self.assertEqual([each[2] for each in self.findings(f"{CHECKED}; {line}\n")], [fix])

    def test_a_prefix_of_its_own_is_no_slip_for_another(self):
        self.assertEqual(self.findings("""
            ; RUN: echo a | FileCheck %s --check-prefixes=CHECK,CHECKLE,CHECK-ARM
            ; CHECK-NEXT-ARM: a
            """), [(2, "misspelt-directive", "write 'CHECK-ARM-NEXT:'")])
        self.assertEqual(self.places("""
            ; RUN: echo a | FileCheck %s --check-prefixes=CHECK,CHECKLE
            ; CHECK: a
            ; CHECKBE: b
            ; CHECK-TEXT: c
            ; CHECK-DIAG: d
            ; CHECK-SIME: e
            ; CHECK-SIME-NEXT: f
            """), [(line, "unused-prefix") for line in (3, 4, 5, 6)])

    def test_prose_data_and_disabled_lines_are_no_directives(self):
        self.assertEqual(
            self.findings(CHECKED + (
                "; CHECK that the loop is gone.\n; NOTE: one\n; FIXME-NEXT: two\n"
                "; COM: CHECK-NXT: three\n"
                "\n; Check: the loop is gone\n\nKEY: value\ncheck:\n"
                "; CHECK lines follow the code.\n"
            )), [])

    def test_an_unused_prefix_is_reported_once(self):
        self.assertEqual(self.places("""
            ; RUN: echo a | FileCheck %s --check-prefixes=X86,ALL
            ; ALL: a
            ; X86-NOT: b
            ; ARM: a
            ; ARM-NEXT: b

            ; CHECK: c
            """), [(4, "unused-prefix"), (7, "unused-prefix")])

    def test_prefixes_that_are_used_in_roundabout_ways(self):
        self.write("b.test", "RUN: echo a | FileCheck %S/a.test --check-prefix=OTHER\n")
        self.assertEqual(self.findings("""
            ; DEFINE: %{check} = FileCheck %s --check-prefix=DEFINED
            ; RUN: echo a | %{check}
            ; RUN: echo a | %fc %s
            ; RUN: %if absent %{ echo a | env A=1 FileCheck %s -check-prefix BRANCH %}
            ; RUN: sh -c 'echo a | FileCheck %s --check-prefix=NESTED'
            ; DEFINED-DAG: a
            ; SUB-DAG: a
            ; BRANCH-DAG: a
            ; NESTED-DAG: a
            ; OTHER-DAG: a
            """), [])

    def test_checks_without_filecheck(self):
        self.assertEqual(self.findings("; RUN: echo a\n; CHECK: a\n; CHECK-NEXT: b\n"),
                         [(2, "no-filecheck", "end a RUN line with '| FileCheck %s'")])

    def test_a_script_may_call_filecheck(self):
        self.write("Inputs/drive.sh", 'echo a | FileCheck "$1"\n')
        self.assertEqual(self.findings("; RUN: sh %S/Inputs/drive.sh %s\n; CHECK: a\n"), [])

    def test_a_test_of_filecheck_itself_may_have_dead_lines(self):
        for line in "echo b | not FileCheck %s", "FileCheck --input-file %s %s":
            self.assertEqual(self.findings(f"; RUN: {line}\n; CHECK: a\n; CHECK-NXT: b\n"), [])

    def test_a_separate_check_file_is_read(self):
        self.write("Inputs/checks", "CHECK: a\nCHECK-NXT: b\n")
        self.assertEqual(self.places("RUN: echo a | FileCheck %S/Inputs/checks\n"),
                         [(2, "misspelt-directive")])

    def test_only_nots(self):
        text = "; RUN: echo a | FileCheck %s\n; CHECK-NOT: b\n"
        self.assertEqual(self.places(text), [(2, "only-not")])
        self.assertEqual(self.places(text + "; RUN: echo a | count 1\n"), [])
        self.assertEqual(self.places(text + "; relit-allow: only-not\n"), [])

    def test_line_ends_and_a_byte_order_mark_change_nothing(self):
        text = b"\xef\xbb\xbf; CHECK-LABEL a\r\n" + CHECKED.replace(
            "\n", "\r\n").encode() + b"; CHECK-EMPTY"
        self.assertEqual(self.places(text), [(1, "missing-colon"), (4, "missing-colon")])

    def test_a_hundred_findings_of_a_test_are_shown_and_all_are_counted(self):
        self.assertEqual(len(self.findings(CHECKED + "; CHECK-NEXT b\n" * 500)), 100)
        self.assertIn("... and 400 more in this test\n\n500 findings", self.last.stdout)


class RunLines(LintTest):
    def test_a_misspelt_feature(self):
        for line, meant in [("REQUIRES: has-netwrok", "has-network"),
                            ("XFAIL: !has_network", "has-network"),
                            ("UNSUPPORTED: asan && sytem-windows", "system-windows"),
                            ("RUN: %if assert %{ true %}", "asserts")]:
            with self.subTest(line):
                self.assertEqual(self.findings(f"RUN: true\n{line}\n"),
                                 [(2, "misspelt-feature", f"write '{meant}'")])

    def test_other_features_are_no_misspellings(self):
        self.write("sub/relit.local.yaml", "features: [has-networks]\n")
        self.assertEqual(
            self.findings(
                "RUN: true\nREQUIRES: arc-registered-target, lsan, sse3, lldb, "
                "has-networks, {{has-.*}}\n"
            ), [])

    def test_a_keyword_that_is_none(self):
        colon, misspelt = "missing-colon", "misspelt-keyword"
        for line, rule, meant in [
                ("RUN echo b", colon, "RUN"), ("RUN : tool %s", colon, "RUN"),
                ("RUN; tool %t", colon, "RUN"), ("RNU: tool %s", misspelt, "RUN"),
                ("Run: tool < %s | FileCheck %s", misspelt, "RUN"), ("RUNN: true", misspelt, "RUN"),
                ("REQUIRES has-network", colon, "REQUIRES"), ("XFAIL *", colon, "XFAIL"),
                ("REQUIRE: anything", misspelt, "REQUIRES"),
                ("Requires: asan && !lld", misspelt, "REQUIRES"),
                ("UNSUPORTED: system-windows", misspelt, "UNSUPPORTED"),
                ("DEFIN: %{a} = b", misspelt, "DEFINE"), ("REDEFINE %{a} = b", colon, "REDEFINE"),
                ("ALLOW-RETRIES: 2", misspelt, "ALLOW_RETRIES")]:
            with self.subTest(line):
                self.assertEqual(self.findings(f"; {line}\n{CHECKED}"),
                                 [(1, rule, f"write '{meant}:'")])

    def test_remarks_data_and_disabled_commands_are_no_keywords(self):
        self.assertEqual(self.findings("""
            # RUN: split-file %s %t
            # RUN lines are below the remarks.
            # RUN: echo a | FileCheck %s --check-prefixes=FAIL,REQUIRED
            # Run: clang -O2 a.c
            # Run the tool on %s twice.
            # XUN: tool %s | FileCheck %s
            # RUN-TODO: tool %s \\
            # RUN-TODO:   | FileCheck %s
            # Requires protector.
            # Unsupported: variants
            # FAIL: a
            # REQUIRED: asan
            #--- Dockerfile
            RUN echo %s
            """), [])

    def test_a_lost_continuation(self):
        for first, second in [("echo b", "  | FileCheck %s"), ("echo b", "2>&1 | cat"),
                              ("echo b", "--flag -x=1"), ("echo b", "> %t"),
                              ("echo b > %t", "FileCheck %s < %t"), ("echo b", "RUN: -n b"),
                              ("echo b \\", "| FileCheck %s"), ("echo b", "--flag value")]:
            with self.subTest(second):
                self.assertEqual(self.places(f"; RUN: {first}\n; {second}\n{CHECKED}"),
                                 [(2, "lost-continuation")])
        for remark in "-O2 is what fails", "| a | b |", "-----", "- an item", "FileCheck is slow":
            with self.subTest(remark):
                self.assertEqual(self.places(f"; RUN: echo b\n; {remark}\n{CHECKED}"), [])

    def test_filecheck_without_the_output(self):
        checks = ("\nRUN: tool | FileCheck %s\nRUN: tool 2>&1 | FileCheck %s --check-prefix=QUIET"
                  "\nCHECK: a\nQUIET-NOT: warning:\n")
        for line in ["tool > %t | FileCheck %s", "tool > %t 2>&1 | FileCheck %s",
                     "tool || FileCheck %s", "tool | FileCheck %s < %s",
                     "tool | FileCheck %s --input-file=%t.old", "tool %s FileCheck %s",
                     "tool > FileCheck %s", "tool -o %t | FileCheck %s --allow-empty",
                     "tool | FileCheck %s --check-prefix=QUIET"]:
            with self.subTest(line):
                self.assertEqual(self.places(f"RUN: {line}{checks}"), [(1, "output-not-piped")])
        for line in ["tool 2>&1 > %t | FileCheck %s", "tool -o %t | FileCheck %s < %t",
                     "FileCheck %s < %t", "tool -o - | FileCheck %s --allow-empty",
                     "tool | timeout 9 FileCheck %s", "timeout 9 FileCheck %s < %t",
                     "tool | sh -c 'FileCheck %s'", "reduce --test FileCheck --test-arg %s"]:
            with self.subTest(line):
                self.assertEqual(self.places(f"RUN: {line}{checks}"), [])

    def test_a_keyword_in_a_part(self):
        self.assertEqual(self.places("""
            # RUN: split-file %s %t
            # XFAIL: absent
            #--- a.txt
            the status was UNSUPPORTED: true
            RUN: false
            RUN: reported with the line above
            #--- b.s
            # RUN: cat %t/b.s
            """), [(4, "keyword-in-data"), (5, "keyword-in-data")])
        self.assertEqual(self.places("# RUN: split-file %s %t\n# END.\n#--- a\nRUN: false\n"), [])

    def test_syntax_that_only_bash_has(self):
        text = """
            RUN: echo $(date)
            RUN: echo a \\
            RUN:   >&2
            RUN: test "$(cat f)" = `cat g`
            RUN: sh -c 'echo $(date) >&2' 2>&1
            RUN: echo '$(CC)' "$(LD)" > Makefile
            """
        self.assertEqual(self.places(text), [(line, "shell-syntax") for line in (1, 3, 4, 4)])
        self.write("relit.yaml", "suffixes: [.test]\nshell: bash\n")
        self.assertEqual(self.places(text), [])

    def test_an_unreadable_script_is_a_finding(self):
        self.write("a.test", "RUN: echo \\\n")
        self.assertIn("a.test:1:6: error: Test has unterminated",
                      self.relit("lint", status=1).stdout)

    def test_a_missing_path(self):
        self.assertIn("no test or folder 'absent'", self.relit("lint", "absent", status=2).stderr)


class Strict(LintTest):
    def test_findings_fail_a_run_only_when_strict(self):
        self.write("a.test", CHECKED + "; CHECK-NEXT b\n")
        self.write("b.test", CHECKED)
        self.relit()
        self.assertEqual(self.codes("--strict", ".", status=1), {
            "a.test": "FAIL",
            "b.test": "PASS"
        })
        self.assertIn("[missing-colon]", self.last.stdout)

    def test_an_expected_failure_needs_its_commands(self):
        self.write("missing.test", "XFAIL: *\nRUN: true\nRUN: no-such-tool | cat\n")
        self.write("nested.test", "XFAIL: *\nRUN: sh -c no-such-tool\n")
        self.write("honest.test", "XFAIL: *\nRUN: sh -c 'exit 127'\n")
        for shell in "internal", "bash":
            with self.subTest(shell):
                self.write("relit.yaml", f"suffixes: [.test]\nshell: {shell}\n")
                self.relit()
                self.assertEqual(self.codes("--strict", "."), {
                    "missing.test": "FAIL",
                    "nested.test": "FAIL",
                    "honest.test": "XFAIL"
                })
                self.assertIn("there is no command 'no-such-tool'", self.last.stdout)
