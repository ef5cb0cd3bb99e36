"""relit lint --run: checks that hold for the wrong reason."""
from lint_support import LintTest

FUNCTIONS = {
    "IR": "define i32 @{0}(i32 %a) {{\nentry:\n  ret i32 %a\n}}\n",
    "MLIR": "  func.func @{0}() {{\n    return\n  }}\n",
    "assembly": "\t.globl {0}\n\t.type {0},@function\n{0}:  # @{0}\n\tret\n\t.size {0}, 1\n",
    "MIR": "---\nname: {0}\nbody: |\n  RET\n",
    "disassembly": "00000010 <{0}>:\n  10: c3 ret\n",
}


class RunTest(LintTest):
    def examine(self, output, *directives):
        """The findings when a tool prints this. The first directive is on line 2."""
        self.write("output", output.encode())
        lines = ["RUN: cat %S/output | FileCheck %s", *directives]
        return self.places("\n".join(lines) + "\n", "--run")


class Rules(RunTest):
    def test_a_directive_that_matches_its_echo(self):
        text = """
            # RUN: grep -n '^bad' %s | sed 's/^/error: unknown: /' | FileCheck %s
            bad 1 # CHECK: error: unknown
            bad 2 # CHECK: error: out of range
            """
        self.assertEqual(self.places(text), [])
        self.assertIn((3, "matches-itself"), self.places(text, "--run"))
        self.assertNotIn((2, "matches-itself"), self.places(text, "--run"))

    def test_a_directive_in_a_part_or_another_file_is_found_where_it_is_written(self):
        self.assertEqual(self.places("""
            # RUN: split-file %s %t
            # RUN: cat %t/a | FileCheck %t/a
            #--- a
            # CHECK: folded
            """, "--run"), [(4, "matches-itself")])
        self.write("Inputs/checks", b"\n\nCHECK: ret 1\n")
        self.assertEqual(self.places("RUN: echo ret 16 | FileCheck %S/Inputs/checks\n", "--run"),
                         [(3, "partial-match")])
        self.assertIn("Inputs/checks:3:1:", self.last.stdout)

    def test_checks_that_the_input_satisfies(self):
        text = "# RUN: grep -v '^#' %s | sed 's/1 + 2/3/' | FileCheck %s\n# {}\nx = 1 + 2\ny = x\n"
        self.assertEqual(self.places(text.format("CHECK: x ="), "--run"), [(2, "input-passes")])
        self.assertIn("such as the line 'x = 1 + 2'", self.last.stdout)
        for sound in "CHECK: x = 3", "CHECK: x =\n# CHECK-NOT: +", "Don't touch y.\n# CHECK: y = x":
            with self.subTest(sound):
                self.assertEqual(self.places(text.format(sound), "--run"), [])

    def test_a_copy_and_a_program_are_not_expected_to_differ_from_their_input(self):
        for text in ["# RUN: grep -v '^#' %s | FileCheck %s\n# CHECK: x = 1\nx = 1\n",
                     "# RUN: sh %s | FileCheck %s\n# CHECK: hello\necho hello\n"]:
            self.assertEqual(self.places(text, "--run"), [])

    def test_a_not_with_nothing_to_search(self):
        for output, directives in [
                ("a bad b\n", ["CHECK: a", "CHECK-NOT: bad", "CHECK-SAME: {{.*}}b"]),
                ("a\nb\n", ["CHECK: a", "CHECK-NOT: bad", "CHECK-NEXT: b"]),
                ("bad\nend\n", ["CHECK: end", "CHECK-NOT: bad"])]:
            with self.subTest(directives):
                self.assertEqual(self.examine(output, *directives), [(3, "empty-not")])
        self.assertEqual(self.places("""
            RUN: sh -c 'echo bad >&2' | FileCheck %s --allow-empty
            CHECK-NOT: bad
            relit-allow: only-not
            """, "--run"), [(2, "empty-not")])

    def test_a_not_that_could_have_failed(self):
        for output, directives in [
                ("a\nb\nbad\n", ["CHECK: a", "CHECK-NOT: bad", "CHECK: b"]),
                ("a b\n", ["CHECK: a", "CHECK-NOT: bad", "CHECK-SAME: b"]),
                ("a\nb\n", ["CHECK: a", "CHECK-NOT: !dbg", "CHECK-NEXT: b"]),
                ("nop\nnop\n", ["CHECK-COUNT-2: nop", "CHECK-NOT: nop"]),
                ("skipped\nend\n", ["CHECK: end", "CHECK-NOT: {{.}}"])]:
            with self.subTest(directives):
                self.assertEqual(self.examine(output, *directives), [])

    def test_a_part_of_a_number_or_a_word(self):
        for output, pattern in [("ret 16", "ret 1"), ("mov r12", "mov r1"), ("at 0x1f", "at 0x1"),
                                ("10 errors", "0 errors"), ("address", "add"),
                                ("r1 = r10", "[[R:r[0-9]+]] = [[R]]"),
                                ("call f_a\ncall f", "call f"), ("addi", "add")]:
            with self.subTest(pattern):
                self.assertEqual(self.examine(output + "\n", f"CHECK: {pattern}"),
                                 [(2, "partial-match")])
        for output, pattern in [("ret 16", "ret 16"), ("retq", "ret"), ("orr", "or"),
                                ("load v12", "load v"),
                                ("warn_once", "warn"), ("1.500", "1.5"), ("j 0x0", "j 0"),
                                ("at 00001f", "at 00001"), ("ret 16", "ret {{[0-9]}}")]:
            with self.subTest(pattern):
                self.assertEqual(self.examine(output + "\n", f"CHECK: {pattern}"), [])

    def test_a_word_that_only_the_name_of_the_test_has(self):
        self.write("tst_teq.test", "RUN: echo .file %s | FileCheck %s\nCHECK: tst\n")
        self.assertIn("'tst' matched only the start of 'tst_teq'",
                      self.relit("lint", "--run", status=1).stdout)

    def test_a_directive_that_one_call_matches_whole_is_sound(self):
        self.assertEqual(self.places("""
            RUN: echo addi | FileCheck %s
            RUN: echo add | FileCheck %s
            CHECK: add
            """, "--run"), [])

    def test_the_one_function_without_a_check(self):
        for language, function in FUNCTIONS.items():
            with self.subTest(language):
                output = "".join(function.format(name) for name in ("one", "two", "three"))
                self.assertEqual(self.examine(output, "CHECK-LABEL: one", "CHECK-LABEL: three"),
                                 [(3, "unchecked-function")])
                self.assertIn("the function 'two'", self.last.stdout)
                self.assertEqual(self.examine(output, "CHECK: one", "CHECK: two", "CHECK: three"),
                                 [])

    def test_a_function_is_reported_where_it_is_defined_unless_another_uses_it(self):
        text = ("; RUN: grep -v '^;' %s | FileCheck %s\n"
                "; CHECK-LABEL: @one(\n; CHECK-LABEL: @two(\n"
                + "".join(FUNCTIONS["IR"].format(name) for name in ("one", "two", "three")))
        self.assertEqual(self.places(text, "--run"), [(12, "unchecked-function")])
        self.assertEqual(self.places(text.replace("entry:", "call @three()", 1), "--run"), [])
        self.assertEqual(self.places(text + "; CHECK-NOT: call\n", "--run"), [])


class Running(RunTest):
    def test_what_was_not_examined_is_counted_and_a_failure_fails(self):
        self.write("a.test", "RUN: sh -c 'echo 16 | FileCheck %s'\nCHECK: 1\n")
        self.write("b.test", "REQUIRES: absent\nRUN: true\n")
        output = self.relit("lint", "--run").stdout
        self.assertIn("starts their FileCheck: 1", output)
        self.assertIn("unsupported or expected to fail: 1", output)
        self.write("c.test", "RUN: false\n")
        output = self.relit("lint", "--run", status=1).stdout
        self.assertRegex(output, r"FAIL: .*c.test(.*\n)+  Only read, as they failed: 1")

    def test_a_plain_bash_script_is_examined(self):
        self.write("relit.yaml", "suffixes: [.test]\nshell: bash\n")
        self.assertEqual(self.examine("ret 16\n", "CHECK: ret 1"), [(2, "partial-match")])

    def test_a_rule_can_be_allowed_or_known(self):
        self.assertEqual(self.examine("16\n", "CHECK: 1", "relit-allow: partial-match"), [])
        self.assertEqual(self.examine("16\n", "CHECK: 1"), [(2, "partial-match")])
        self.relit("lint", "--run", "--write-baseline", "known")
        self.relit("lint", "--run", "--baseline", "known")
