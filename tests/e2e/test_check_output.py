"""What `relit check` prints. Each text is what LLVM 22's FileCheck prints, less trailing spaces."""
import re
import textwrap

from support import ScratchTest


class OutputTest(ScratchTest):
    def assert_prints(self, status, check, text, flags, expected):
        self.write("check", check.encode())
        done = self.relit("check", "check", *flags, stdin=text, status=status)
        self.assertEqual(re.sub(r" +\n", "\n", done.stderr).strip("\n"),
                         textwrap.dedent(expected).strip("\n"))
        self.assertEqual(done.stdout, "")

    def test_a_miss_shows_values_and_the_intended_match(self):
        self.assert_prints(1, "CHECK: def [[R:r.]]\nCHECK-NEXT:   use   [[R]], 10\n",
                           "def r1\n\tuse r2, 10\n", [], """
            check:2:13: error: CHECK-NEXT: expected string not found in input
            CHECK-NEXT: use [[R]], 10
                        ^
            <stdin>:1:7: note: scanning from here
            def r1
                  ^
            <stdin>:1:7: note: with "R" equal to "r1"
            def r1
                  ^
            <stdin>:2:2: note: possible intended match here
             use r2, 10
             ^

            Input file: <stdin>
            Check file: check

            -dump-input=help explains the following input dump.

            Input was:
            <<<<<<
                      1: def r1
            next:2'0           X error: no match found
            next:2'1             with "R" equal to "r1"
                      2:  use r2, 10
            next:2'0     ~~~~~~~~~~~~
            next:2'2      ?           possible intended match
            >>>>>>
            """)

    def test_a_match_on_a_later_line(self):
        self.assert_prints(1, "CHECK: a\nCHECK-NEXT: c\n", "a\nb\nc\n", ["--dump-input=never"], """
            check:2:13: error: CHECK-NEXT: is not on the line after the previous match
            CHECK-NEXT: c
                        ^
            <stdin>:3:1: note: 'next' match was here
            c
            ^
            <stdin>:1:2: note: previous match ended here
            a
             ^
            <stdin>:2:1: note: non-matching line after previous match is here
            b
            ^
            """)

    def test_every_excluded_match_is_reported(self):
        self.assert_prints(1, "CHECK-NOT: b{{.}}\nCHECK: end\n",
                           "a bc\nend\n", ["--implicit-check-not=a"], """
            command line:1:22: error: IMPLICIT-CHECK-NOT: excluded string found in input
            -implicit-check-not='a'
                                 ^
            <stdin>:1:1: note: found here
            a bc
            ^
            check:1:12: error: CHECK-NOT: excluded string found in input
            CHECK-NOT: b{{.}}
                       ^
            <stdin>:1:3: note: found here
            a bc
              ^~

            Input file: <stdin>
            Check file: check

            -dump-input=help explains the following input dump.

            Input was:
            <<<<<<
                      1: a bc
            not:imp1     !     error: no match expected
            not:1          !~  error: no match expected
                      2: end
            >>>>>>
            """)

    def test_undefined_variables_and_overflow(self):
        self.assert_prints(1, "CHECK: [[#A+1]] [[#0-1]]\n", "1\n", ["--dump-input=never"], """
            check:1:11: error: undefined variable: A
            CHECK: [[#A+1]] [[#0-1]]
                      ^
            check:1:20: error: unable to substitute variable or numeric expression: overflow error
            CHECK: [[#A+1]] [[#0-1]]
                               ^
            """)

    def test_very_verbose_shows_discarded_matches(self):
        self.assert_prints(0, "CHECK-DAG: [[X:a]]\nCHECK-DAG: a\nCHECK-NOT: b\n",
                           "a\na\n", ["-vv", "--dump-input=always"], """

            Input file: <stdin>
            Check file: check

            -dump-input=help explains the following input dump.

            Input was:
            <<<<<<
                     1: a
            dag:1'0     ^
            dag:1'1     ^  captured var "X"
            dag:2'0     !  discard: overlaps earlier match
                     2: a
            dag:2'1     ^
            not:3        X
                     3:
            eof:3       ^
            >>>>>>
            """)

    def test_verbose_without_a_dump_prints_remarks(self):
        self.assert_prints(0, "CHECK-COUNT-2: a\n",
                           "a\ta\n", ["-v", "--dump-input=never", "--strict-whitespace"], """
            check:1:16: remark: CHECK-COUNT: expected string found in input (1 out of 2)
            CHECK-COUNT-2: a
                           ^
            <stdin>:1:1: note: found here
            a       a
            ^
            check:1:16: remark: CHECK-COUNT: expected string found in input (2 out of 2)
            CHECK-COUNT-2: a
                           ^
            <stdin>:1:3: note: found here
            a       a
                    ^
            """)

    def test_the_dump_leaves_out_lines_far_from_errors(self):
        self.assert_prints(1, "CHECK-NOT: x\n",
                           "1\n2\n3\n4\n5\nx\n7\n8\n", ["--dump-input-context=1"], """
            check:1:12: error: CHECK-NOT: excluded string found in input
            CHECK-NOT: x
                       ^
            <stdin>:6:1: note: found here
            x
            ^

            Input file: <stdin>
            Check file: check

            -dump-input=help explains the following input dump.

            Input was:
            <<<<<<
                   .
                   .
                   .
                   5: 5
                   6: x
            not:1     !  error: no match expected
                   7: 7
                   8: 8
            >>>>>>
            """)

    def test_a_fault_in_a_definition_is_located(self):
        self.assert_prints(2, "CHECK: a\n", "a\n", ["-DA=1", "-D#%x,N=1+"], """
            Global defines:2:50: error: missing operand in expression
            Global define #2: #%x,N=1+ (parsed as: [[#%x,N:1+]])
                                                             ^

            """)

    def test_formats_in_conflict(self):
        self.assert_prints(2, "CHECK: [[#%x,A:]] [[#%d,B:]]\nCHECK: [[#A+B]]\n", "1\n", [], """
            check:2:11: error: implicit format conflict between 'A' (%x) and 'B' (%d), need an \
explicit format specifier
            CHECK: [[#A+B]]
                      ^

            """)

    def test_color(self):
        self.assert_prints(1, "CHECK: b\n", "a\n", ["--color", "--dump-input=never"], """
            \33[1mcheck:1:8: \33[0m\33[0;1;31merror: \33[0m\33[1mCHECK: expected string not found \
in input
            \33[0mCHECK: b
            \33[0;1;32m       ^
            \33[0m\33[1m<stdin>:1:1: \33[0m\33[0;1;30mnote: \33[0m\33[1mscanning from here
            \33[0ma
            \33[0;1;32m^
            \33[0m
            """)
