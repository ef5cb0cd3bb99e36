"""The short explanation that a failure gets by default."""
import textwrap

from support import ScratchTest


class Explanations(ScratchTest):
    def explain(self, text, *flags):
        self.write("a.test", text)
        (result,) = self.results(*flags, "a.test", status=1).values()
        explanation = result["explanation"]["text"]
        self.assertIn(explanation, self.last.stdout)
        return explanation

    def assert_explained(self, text, expected):
        """Compares all between the RUN line and the command that reproduces it."""
        middle = self.explain(text).split("\n", 1)[1].split("  reproduce:")[0]
        self.assertEqual(textwrap.dedent(middle), textwrap.dedent(expected).removeprefix("\n"))

    def test_the_differing_word_and_the_variables(self):
        self.assert_explained("""
            RUN: printf 'def r1\\nuse r1, 7, end\\n' | FileCheck %s
            CHECK: def [[R:r[0-9]]]
            CHECK-NEXT: use [[R]], 8, end
            """, """
            a.test:3:24: CHECK-NEXT does not match the next line
                 check | CHECK-NEXT: use [[R]], 8, end
                       |                        ^
               input:1 | def r1
               input:2 | use r1, 7, end
                       |         ^
                  with | R = "r1"
            """)

    def test_the_closest_line(self):
        self.assert_explained("""
            RUN: printf 'alpha\\ntotal: 41 items\\nomega\\n' | FileCheck %s
            CHECK: total: 42 items
            """, """
            a.test:2:15: CHECK is not found in input lines 1 to 3
                 check | CHECK: total: 42 items
                       |               ^^
               input:2 | total: 41 items
                       |        ^^
            """)

    def test_a_forbidden_match(self):
        self.assert_explained("RUN: echo so bad | FileCheck %s\nCHECK-NOT: bad\n", """
            a.test:2:12: CHECK-NOT found what it forbids
                 check | CHECK-NOT: bad
               input:1 | so bad
                       |    ^^^
            """)

    def test_a_crash_is_blamed_and_not_its_checker(self):
        self.assert_explained(
            "RUN: sh -c 'echo last words >&2; kill -SEGV $$' | FileCheck %s\nCHECK: a\n", """
            sh was killed by SIGSEGV (Segmentation fault)
                stderr | last words
            """)

    def test_a_stack_trace_does_not_hide_the_reason(self):
        self.write("trace", "the reason\n" + "".join(f" #{n} 0x55d0 f{n}\n" for n in range(20)))
        self.assert_explained("RUN: sh -c 'cat %S/trace >&2; kill -ABRT $$'\n", """
            sh was killed by SIGABRT (Aborted)
                stderr | the reason
                    in | f0
             called by | f1
             called by | f2
            20 stack frames; -v shows all
            """)

    def test_a_diff(self):
        self.write("want", "a\nb\n")
        self.assert_explained("RUN: printf 'a\\nc\\n' | diff %S/want -\n", """
            --- want
            +++ standard input
            @@ -1,2 +1,2 @@
             a
            -b
            +c
            """)

    def test_the_failing_run_line_is_named_with_its_continuations(self):
        explanation = self.explain("RUN: true\n\n# RUN: not \\\n# RUN:   true\n")
        self.assertRegex(explanation, r"^  a.test:3:3: RUN: not \\\n  a.test:4:3: RUN:   true\n"
                                      r"  true should have failed, but succeeded\n")

    def test_a_timeout_shows_the_command_that_hung(self):
        explanation = self.explain("RUN: true\nRUN: sleep 1000\n", "--timeout=0.5")
        self.assertRegex(explanation, r"a.test:2:1: RUN: sleep 1000\n  Reached timeout")

    def test_any_output_gives_a_short_and_safe_explanation(self):
        self.write("noise", (b"\x1b[2J\xff" + b"x" * 5000 + b"\n") * 500)
        for line in [
                "cat %S/noise | FileCheck %s", "sh -c 'cat %S/noise >&2; exit 1'",
                "diff %S/noise %s"
        ]:
            with self.subTest(line):
                explanation = self.explain(f"RUN: {line}\nCHECK: xxxy\n")
                self.assertLessEqual(explanation.count("\n"), 22)
                self.assertLess(len(explanation), 6000)
                self.assertNotIn("\x1b", self.last.stdout)

    def test_several_differences_are_one_diff_of_the_named_block(self):
        self.write("out", "f:\nmov r1, 1\ng:\npush r4\nmov r2, 16\nnop\nadd r2, r3\nret\nh:\n")
        self.assert_explained("""
            RUN: cat %S/out | FileCheck %s
            CHECK-LABEL: f:
            CHECK-LABEL: g:
            CHECK-NEXT: push r4
            CHECK-NEXT: mov [[R:r[0-9]]], 8
            CHECK-NEXT: add [[R]], r3
            CHECK-NEXT: call helper
            CHECK-NEXT: ret
            CHECK-LABEL: h:
            """, """
            a.test:5:31: CHECK-NEXT does not match the next line
              in block | CHECK-LABEL: g:
               input:4 |   push r4
               check:5 | - mov [[R:r[0-9]]], 8
               input:5 | + mov r2, 16
                       |           ^^
               input:6 | + nop
               input:7 |   add r2, r3
               check:7 | - call helper
               input:8 |   ret
            """)

    def test_a_line_that_a_later_directive_matches_is_not_blamed(self):
        self.write("out", "start\nstore i32 2\n")
        self.assert_explained("""
            RUN: cat %S/out | FileCheck %s
            CHECK: store i32 1
            CHECK: store i32 2
            """, """
            a.test:2:8: CHECK is not found in input lines 1 to 2
                 check | CHECK: store i32 1
               input:1 | start
               input:2 | store i32 2
            """)

    def test_a_count_without_end_before_the_failure(self):
        explanation = self.explain(
            "RUN: echo a | FileCheck %s\nCHECK-COUNT-2000000000: {{x*}}\nCHECK: b\n")
        self.assertIn("a.test:3:8: CHECK is not found", explanation)

    def test_lines_that_changed_places(self):
        explanation = self.explain(
            "RUN: printf 'beta\\nalpha\\n' | FileCheck %s\nCHECK: alpha\nCHECK: beta\n")
        self.assertRegex(explanation, r"before the search starts:\n +input:1 \| beta\n")

    def test_the_first_error_is_shown_however_much_follows(self):
        self.write("noise", "a.c:1:1: warning: unused\n" * 300 + "a.c:3:1: error: no widget\n"
                   + "a.c:9:1: error: later\n" * 40 + "41 errors\n")
        for ending in "", "2> %t", "2>&1 | FileCheck %s", "2>&1 | grep -v error | count 0":
            with self.subTest(ending):
                explanation = self.explain(
                    f"RUN: sh -c 'cat %S/noise >&2; exit 1' {ending}\nCHECK: other\n")
                self.assertIn("error: no widget", explanation)
                self.assertIn("41 errors", explanation)

    def test_an_error_that_a_later_command_hid(self):
        self.write("tool", "#!/bin/sh\necho 'error: no widget' >&2\nexit 1\n", executable=True)
        for lines in ["not %S/tool 2>&1 | grep gadget",
                      "not %S/tool 2>&1 | grep -v widget | sort | FileCheck %s",
                      "not %S/tool 2> %t\nRUN: grep gadget %t"]:
            for shell in "internal", "bash":
                with self.subTest(lines=lines, shell=shell):
                    self.write("relit.yaml", f"shell: {shell}\n")
                    self.assertRegex(self.explain(f"RUN: {lines}\nCHECK: gadget\n"),
                                     r"tool reported:\n +stderr \| error: no widget")

    def test_errors_on_their_way_to_a_program_arrive_whole(self):
        self.write("a.test", """
            RUN: sh -c 'seq 200000 >&2' 2>&1 | tail -n +1 | count 200000
            RUN: sh -c 'seq 200000 >&2' 2>&1 | head -1 | count 1
            """)
        self.assertEqual(self.codes(), {"a.test": "PASS"})
        self.write("relit.yaml", "shell: bash\n")
        self.assertIn("status 141", self.results()["a.test"]["explanation"]["text"])

    def test_a_timeout_names_the_process_that_holds_the_output(self):
        self.write("tool", "#!/bin/sh\nsleep 1000 &\n", executable=True)
        explanation = self.explain("RUN: %S/tool | cat -\n", "--timeout=2")
        self.assertIn("tool had ended, but 'sleep' still held its output open", explanation)

    def test_a_flaky_attempts_files_are_kept(self):
        self.write("a.test", """
            ALLOW_RETRIES: 1
            RUN: mkdir -p %t.d && echo x >> %t.d/marks
            RUN: count 2 < %t.d/marks
            """)
        self.assertEqual(self.codes(), {"a.test": "FLAKYPASS"})
        self.assertIn("kept in Output/a.test.failed.tmp", self.last.stdout)
        self.assertEqual(self.read("Output/a.test.failed.tmp/a.test.tmp.d/marks"), "x\n")

    def test_a_repeated_tests_failing_run_keeps_its_files(self):
        self.write("a.test", "RUN: echo x >> %S/runs && cp %S/runs %t && not count 2 < %t\n")
        self.relit("--repeat=3", "a.test", status=1)
        self.assertEqual(self.read("Output/a.test.failed.tmp/a.test.tmp"), "x\nx\n")
