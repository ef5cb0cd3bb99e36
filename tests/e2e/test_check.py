"""`relit check`: its verdicts, its command line, its limits, and patterns that strain a matcher."""
import os
import pty
import subprocess

from check_verdicts import VERDICTS
from support import RELIT, ScratchTest, environment


class CheckTest(ScratchTest):
    def check(self, status, check, text, *flags, **settings):
        self.write("check", check.encode("latin-1"))
        return self.relit("check", "check", *flags, stdin=text.encode("latin-1"), status=status,
                          **settings).stderr


class LanguageTest(CheckTest):
    def test_corners(self):
        for rule, status, check, text, *flags in VERDICTS:
            with self.subTest(rule):
                self.check(status, check, text, *flags)

    def test_any_number_of_captures_can_be_used_on_their_line(self):
        check = "CHECK: " + " ".join(f"[[V{i}:[0-9]+]]" for i in range(30)) + " [[V29]]1\n"
        numbers = " ".join(map(str, range(30)))
        self.check(0, check, f"{numbers} 291\n")
        self.check(1, check, f"{numbers} 281\n")

    def test_equal_dag_members_each_need_a_match_of_their_own(self):
        self.check(0, "CHECK-DAG: {{a+}}\n" * 500, "aa " * 500)
        self.check(1, "CHECK-DAG: {{a+}}\n" * 501, "aa " * 500)

    def test_a_number_is_forgotten_at_every_label(self):
        check = ("CHECK-LABEL: f\nCHECK: [[#N:]]\nCHECK-LABEL: g\nCHECK: [[#N:]]\n"
                 "CHECK-LABEL: h\nCHECK: [[#N]]\n")
        self.check(0, check, "f 1 g 2 h 2")
        self.assertIn("undefined variable: N",
                      self.check(1, check, "f 1 g 2 h 2", "--enable-var-scope"))


class CommandLineTest(CheckTest):
    def test_the_environment_goes_before_the_command_line(self):
        settings = {"FILECHECK_OPTS": "'-DV=a b' --check-prefix A"}
        self.check(0, "A: [[V]]\nB: c\n", "a b c", "-DV=z", "--check-prefix=B", env=settings)

    def test_flags_can_come_from_a_file(self):
        self.write("flags", "--check-prefixes=A,B\r\n--ignore-case\r\n")
        self.check(0, "A: a\nB: b\n", "A B", "@flags")

    def test_the_check_file_can_be_standard_input(self):
        self.write("input", "a\n")
        done = self.relit("check", "-", "--input-file", "input", stdin="CHECK: b\n", status=1)
        self.assertIn("<stdin>:1:8: error:", done.stderr)

    def test_the_strongest_request_for_a_dump_holds(self):
        self.assertIn("<<<<<<",
                      self.check(0, "CHECK: a\n", "a", "--dump-input=always", "--dump-input=never"))
        self.assertNotIn("<<<<<<", self.check(1, "CHECK: b\n", "a", "--dump-input=never"))
        self.assertIn("X~~", self.relit("check", "--dump-input=help").stdout)

    def test_missing_files_and_operands(self):
        self.assertIn("<check-file> not specified", self.relit("check", status=2).stderr)
        self.assertIn("Could not open check file 'gone': No such file",
                      self.relit("check", "gone", status=2).stderr)
        self.assertIn("Could not open input file 'gone': No such file",
                      self.check(2, "CHECK: a\n", "a", "--input-file=gone"))
        self.assertIn("Too many positional", self.check(1, "CHECK: a\n", "a", "second"))

    def test_a_link_named_filecheck_is_the_command(self):
        (self.folder / "FileCheck").symlink_to(RELIT)
        self.write("check", "CHECK: a\n")
        self.assertEqual(self.call("./FileCheck", "check", status=2).stderr,
                         "FileCheck error: '<stdin>' is empty.\n"
                         "FileCheck command line:  ./FileCheck check\n")

    def test_a_terminal_gets_no_control_bytes_from_the_input(self):
        self.write("check", "CHECK: b\n")
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        subprocess.run([RELIT, "check", "check", "--dump-input=never"], cwd=self.folder,
                       input=b"\33]0;title\7\n", stderr=terminal, env=environment(TERM="dumb"))
        shown = b""
        while b"title" not in shown:
            shown += os.read(reader, 4096)
        self.assertIn(rb"\x1b]0;title", shown.lower())
        self.assertNotIn(b"\33", shown)


class EncodingTest(CheckTest):
    def test_crlf_a_bom_and_no_last_newline_are_harmless(self):
        self.assertEqual(self.check(0, "\xef\xbb\xbfCHECK: a{{$}}\r\nCHECK-NEXT: b", "a\r\nb"), "")

    def test_where_they_do_harm_the_cause_is_named(self):
        self.assertIn("<stdin>: hint: the byte order mark",
                      self.check(1, "CHECK: {{^}}a\n", "\xef\xbb\xbfa\n"))
        self.assertIn("<stdin>: hint: its last line has no line end",
                      self.check(1, "CHECK: a\nCHECK-EMPTY:\n", "a"))
        self.assertIn("check: hint: with no line end",
                      self.check(2, "CHECK: a\nCHECK-EMPTY:", "a\n"))
        wide = "CHECK: a\n".encode("utf-16").decode("latin-1")
        self.assertIn("check: hint: this looks like UTF-16", self.check(2, wide, "a"))
        self.assertIn("<stdin>: hint: this looks like UTF-16",
                      self.check(1, "CHECK: CHECK\n", wide))


class StrainTest(CheckTest):
    def assert_decides(self, pattern, matching, other):
        for directive, statuses in (("CHECK", (0, 1)), ("CHECK-NOT", (1, 0))):
            for status, text in zip(statuses, (matching, other)):
                messages = self.check(status, f"{directive}: {pattern}\n", text)
                self.assertNotIn("cannot decide", messages)

    def test_many_wildcards_on_a_long_line(self):
        line = "xa" * 50000
        self.assert_decides("{{.*}}a" * 21 + "{{[cd]}}", line + "cx", line + "b")

    def test_nested_repeats(self):
        self.assert_decides("{{(a+)+b}}", "a" * 100000 + "b", "b" + "a" * 100000)

    def test_a_long_run_of_alternatives(self):
        self.assert_decides("<[[X:(a|b)*]]c", "<" + "ab" * 50000 + "c", "c<" + "ab" * 50000)

    def test_long_text_beside_a_regex_or_a_back_reference(self):
        text = "".join(f"{i:07x}," for i in range(5000))
        self.assert_decides(text + "{{x|y}}", text + "y", text + "z")
        self.assert_decides(f"[[V:.]]{text}[[V]]", f"a{text}a", f"a{text}b")

    def test_thousands_of_regex_dags(self):
        check = "".join("CHECK-DAG: {{.}}name%d={{[0-9]+}}\n" % (i * 7 % 5000) for i in range(5000))
        lines = [f" name{i}={i}\n" for i in range(5000)]
        self.check(0, check, "".join(lines))
        self.check(1, check, "".join(lines[:4000] + lines[4001:]))

    def test_a_timeout_interrupts_a_search(self):
        self.write("input", ("a" * 40 + "b\n") * 1000)
        slow = "CHECK-NOT: [[A:(a|aa)*]][[B:(a|aa)*]]b[[A]]{{a+|$}}[[B]]{{[[:space:]]}}[[A]]b\n"
        self.write("slow.test", "RUN: FileCheck %s --input-file %S/input\n" + slow * 1000)
        self.assertEqual(self.codes("--timeout=1", "slow.test"), {"slow.test": "TIMEOUT"})


class LimitTest(CheckTest):
    def test_a_pattern_too_large_to_decide_fails_even_a_not(self):
        self.assertIn("check:1:12: error: cannot decide",
                      self.check(1, "CHECK-NOT: {{(((a{255}){255}){255})}}\n", "a"))

    def test_no_verdict_satisfies_neither_not_nor_xfail(self):
        huge = "CHECK: {{(((a{255}){255}){255})|a}}\n"
        self.write("plain.test", "RUN: echo a | FileCheck %s\n" + huge)
        self.write("not.test", "RUN: echo a | not FileCheck %s\n" + huge)
        self.write("or.test", "RUN: echo a | FileCheck %s || true\n" + huge)
        self.write("xfail.test", "XFAIL: *\nRUN: echo a | FileCheck %s\n" + huge)
        self.write("diff.test", f"RUN: echo {'a' * 60}! > %t\nRUN: not diff -I '(a|aa)+$' %t %s\n")
        self.write("inner.test", "RUN: sh -c '! echo a | FileCheck %s'\n" + huge)
        self.write("bash/relit.local.yaml", "shell: bash")
        self.write("bash/xfail.test", "XFAIL: *\nRUN: (echo a) | FileCheck %s\n" + huge)
        self.assertEqual(set(self.codes(".", status=1).values()), {"UNRESOLVED"})
        self.assertIn("cannot decide whether this pattern matches: {{(((a", self.last.stdout)

    def test_nesting(self):
        def nested(depth):
            return "(" * depth + "1" + ")" * depth

        self.check(0, "CHECK: {{%s}} [[#%s]]\n" % (nested(200), nested(200)), "1 1")
        self.assertIn("nested more than 200", self.check(2, "CHECK: {{%s}}\n" % nested(50000), "1"))
        self.assertIn("nested more than 200",
                      self.check(2, "CHECK: [[#%s]]\n" % nested(50000), "1"))

    def test_a_long_sum_is_not_nested(self):
        self.check(0, "CHECK: <[[#%s]]>\n" % "+".join("1" * 50000), "<50000>")

    def test_the_width_of_numbers(self):
        widest = "f" * 16384
        self.check(0, f"CHECK: [[#%x,0x{widest}]]\n", widest)
        self.assertIn("wider than 65536 bits", self.check(2, f"CHECK: [[#0x1{widest}]]\n", "1"))
        self.assertIn("overflow error", self.check(1, f"CHECK-NOT: [[#0x{widest}+1]]\n", "1"))

    def test_what_crashes_filecheck_is_an_error(self):
        self.assertIn("expected a name and a value", self.check(2, "CHECK: a\n", "a", "-D#N="))
        self.assertIn("at most 255", self.check(2, "CHECK: [[#%.256u,N:]]\n", "1"))
