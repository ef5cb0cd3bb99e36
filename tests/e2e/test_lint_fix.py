"""relit lint --fix."""
import subprocess

from lint_support import LintTest
from support import RELIT, environment, wait_until

RUN = "; RUN: printf 'a\\nb\\nc\\n' | FileCheck %s\n; CHECK: a\n"


class Fix(LintTest):
    def fixed(self, text, *flags, status=0):
        self.write("a.test", text.encode())
        self.last = self.relit("lint", "--fix", *flags, status=status)
        return self.read("a.test")

    def test_each_kind_of_slip_is_repaired(self):
        for slip, repaired in [
                ("; CHECK-NEXT b", "; CHECK-NEXT: b"), ("; CHECK;  b", "; CHECK:  b"),
                ("; CHECK :b", "; CHECK:b"), ("; CHEKC-NEXT: b", "; CHECK-NEXT: b"),
                ("; CHECK NOT z", "; CHECK-NOT: z"), ("; RUN test -f %s", "; RUN: test -f %s"),
                ("; REQUIRES: has-netwrok", "; REQUIRES: has-network"),
                ("; UNSUPORTED: sytem-aix", "; UNSUPPORTED: system-aix"),
                ("; RUN: echo a\n;        | FileCheck %s",
                 "; RUN: echo a \\\n; RUN:   | FileCheck %s"),
                ("; RUN: echo a\n; RUN: -n", "; RUN: echo a \\\n; RUN: -n")]:
            for end in "\n", "\r\n":
                with self.subTest(slip=slip, end=end):
                    self.assertEqual(self.fixed(f"{RUN}{slip}\n".replace("\n", end)),
                                     f"{RUN}{repaired}\n".replace("\n", end))
                    self.assertIn(": repaired: ", self.last.stdout)

    def test_a_slip_that_hides_a_failure_stays_and_the_others_go(self):
        for slips, left in [
                ("; CHECK-NEXT b\n; CHECK-NOT c\n", "; CHECK-NEXT: b\n; CHECK-NOT c\n"),
                ("; CHECK b\n; CHECK z\n; CHECK c\n", "; CHECK: b\n; CHECK z\n; CHECK: c\n")]:
            self.assertEqual(self.fixed(RUN + slips, status=1), RUN + left)
            self.assertRegex(self.last.stdout,
                             r"a.test:4:3: error(.*\n){4}note: not repaired: the slip hides")

    def test_a_pass_that_proves_nothing_repairs_nothing(self):
        for text, reason in [
                (RUN + "; REQUIRES: absent\n; CHECK-NEXT b\n", "UNSUPPORTED here"),
                (RUN + "; XFAIL: *\n; CHECK-NEXT z\n", "XFAIL here"),
                (RUN + "; RUN: false\n; CHECK-NEXT b\n", "and without it too"),
                (RUN + "; RUN: %if absent %{ echo a | FileCheck %s --check-prefix=ARM %}\n"
                 "; ARM-DAG z\n", "reads this line"),
                (RUN + "; CHECK-NOT is of no use here\n", "unless this is a remark")]:
            with self.subTest(reason):
                self.assertEqual(self.fixed(text, status=1), text)
                self.assertIn(reason, self.last.stdout)

    def test_a_shared_file_must_suit_every_test(self):
        self.write("Inputs/checks", "CHECK: a\nCHECK-DAG b\nCHECK-DAG c\n")
        self.write("b.test", "RUN: echo a b | FileCheck %S/Inputs/checks\n")
        self.fixed("RUN: echo a b c | FileCheck %S/Inputs/checks\n", status=1)
        self.assertEqual(self.read("Inputs/checks"), "CHECK: a\nCHECK-DAG: b\nCHECK-DAG c\n")
        self.assertIn("b.test' shares this file", self.last.stdout)

    def test_a_test_of_two_suites_must_pass_in_both(self):
        for name, output in ("one", "a b c"), ("two", "a b"):
            self.write(f"{name}/relit.yaml", f"name: {name}\nsource_root: ../t\nsuffixes: [.test]\n"
                                             f"substitutions: {{'%tool': echo {output}}}\n")
        text = "RUN: %tool | FileCheck %s\nCHECK: a\nCHECK-DAG{} b\nCHECK-DAG c\n"
        self.write("t/a.test", text.format(""))
        self.relit("lint", "--fix", "one", "two", status=1)
        self.assertEqual(self.read("t/a.test"), text.format(":"))

    def test_a_part_and_a_test_under_bash(self):
        self.write("relit.yaml", "suffixes: [.test]\nshell: bash\n")
        text = ("# RUN: split-file %s %t && X=a && echo $X b | FileCheck %t/checks\n"
                "#--- checks\n# CHECK: a\n# CHECK-SAME{} b\n")
        self.assertEqual(self.fixed(text.format("")), text.format(":"))

    def test_the_file_is_put_back_if_only_its_copy_passes(self):
        text = RUN + "; RUN: not grep -q '^; CHECK-NEXT:' %S/a.test\n; CHECK-NEXT b\n"
        self.assertEqual(self.fixed(text, status=1), text)
        self.assertIn("but not on the file itself", self.last.stdout)

    def test_what_the_baseline_holds_is_left_alone(self):
        self.write("a.test", RUN + "; CHECK-DAG b\n")
        self.relit("lint", "--write-baseline", "known")
        self.assertEqual(self.fixed(RUN + "; CHECK-DAG b\n; CHECK-DAG c\n", "--baseline", "known"),
                         RUN + "; CHECK-DAG b\n; CHECK-DAG: c\n")

    def test_many_tests_at_once(self):
        for number in range(8):
            self.write(f"{number}.test", RUN + f"; CHECK-NEXT {'bz'[number % 2]}\n")
        self.assertIn("Repaired: 4", self.relit("lint", "--fix", "-j4", status=1).stdout)

    def test_a_kill_during_the_trial_leaves_the_file_as_it_was(self):
        text = RUN + ("; RUN: sh -c 'cd %S; touch started; while test -e started; do "
                      "sleep .05; done'\n; CHECK-NEXT b\n")
        self.write("a.test", text)
        started = self.folder / "started"
        with subprocess.Popen([RELIT, "lint", "--fix"], cwd=self.folder,
                              env=environment(TMPDIR=str(self.folder))) as process:
            wait_until(started.exists)
            process.kill()
        started.unlink()
        self.assertEqual(self.read("a.test"), text)
