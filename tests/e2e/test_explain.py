"""The short explanation that a failure gets by default."""
import re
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
            a.test:3: CHECK-NEXT does not match the next line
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
            a.test:2: CHECK is not found in input lines 1 to 3
                 check | CHECK: total: 42 items
                       |               ^^
               input:2 | total: 41 items
                       |        ^^
            """)

    def test_a_forbidden_match(self):
        self.assert_explained("RUN: echo so bad | FileCheck %s\nCHECK-NOT: bad\n", """
            a.test:2: CHECK-NOT found what it forbids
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
        self.write("trace", "the reason\n" + "".join(f" #{n} 0x55d0 f\n" for n in range(20)))
        self.assert_explained("RUN: sh -c 'cat %S/trace >&2; kill -ABRT $$'\n", """
            sh was killed by SIGABRT (Aborted)
                stderr | the reason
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
        self.assertRegex(explanation, r"^  a.test:3: RUN: not \\\n  a.test:4: RUN:   true\n"
                                      r"  true should have failed, but succeeded\n")

    def test_a_timeout_shows_the_command_that_hung(self):
        explanation = self.explain("RUN: true\nRUN: sleep 1000\n", "--timeout=0.5")
        self.assertRegex(explanation, r"a.test:2: RUN: sleep 1000\n  Reached timeout")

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

    def test_the_command_reproduces_the_failure_after_the_run(self):
        self.write("my suite/bin/tool", '#!/bin/sh\necho "$GREETING $LOCAL $1"\n', executable=True)
        self.write("my suite/a.test", """
            RUN: env LOCAL='b c' tool "it's" | FileCheck %s
            CHECK: hello b c it is
            """)
        for shell in "internal", "bash":
            with self.subTest(shell):
                self.write("my suite/relit.yaml",
                           f"path: [bin]\nenvironment: {{GREETING: hello}}\nshell: {shell}\n")
                output = self.relit("my suite", status=1).stdout
                command = re.search(r"reproduce: (.*)", output)[1]
                self.assertIn("hello b c it's", self.call("bash", "-c", command, status=1).stderr)
