"""relit --update: what it rewrites, and what it must leave alone."""
import os
import pty
import signal
import subprocess
import termios

from support import PATIENCE, RELIT, ScratchTest, environment, wait_until


class UpdateTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("relit.yaml", "suffixes: [.test]\nexpected_root: expected\n")

    def sources(self):
        return {str(path): path.is_file() and path.read_bytes() for path in self.folder.rglob("*")
                if "Output" not in path.parts and not path.name.startswith(".")}

    def assert_updated(self, before, after):
        self.write("a.test", before)
        output = self.relit("--update").stdout
        self.assertEqual(self.read("a.test"), after)
        self.relit()
        return output

    def assert_refused(self, text, reason, *flags):
        self.write("a.test", text)
        before = self.sources()
        output = self.relit("--update", *flags, status=1).stdout
        self.assertIn(reason, output[output.index("NOT UPDATED"):])
        self.assertEqual(self.sources(), before)


class Rewriting(UpdateTest):
    def test_one_run_mends_every_kind_of_expectation(self):
        template = ("# RUN: split-file %s %t\n"
                    "# RUN: echo count 2 | FileCheck %s\n"
                    "# RUN: echo whole | diff %{{expected}} -\n"
                    "# RUN: printf 'x\\ny\\n' > %t/out && diff %t/out %t/part\n"
                    "# RUN: echo inner 5 | FileCheck %t/checks --check-prefix=IN\n"
                    "# CHECK: count {}\n#--- part\n{}#--- checks\nIN: inner {}\n")
        output = self.assert_updated(template.format(1, "old\n", 4),
                                     template.format(2, "x\ny\n", 5))
        self.assertEqual(self.read("expected/a.test"), "whole\n")
        self.assertIn("-# CHECK: count 1\n      +# CHECK: count 2\n", output)
        self.assertIn("expected/a.test (new)", output)

    def test_line_ends_and_a_byte_order_mark_stay(self):
        template = ("\ufeff# CHECK: a {}\r\n{}# CHECK-NEXT: c\r\n"
                    "# RUN: printf 'a 2\\nb\\nc' | FileCheck %s")
        self.assert_updated(
            template.format(1, "").encode(), template.format(2, "# CHECK-NEXT: b\r\n"))

    def test_leading_lines_do_not_enter_the_part(self):
        template = ("# RUN: split-file --leading-lines %s %t\n"
                    "# RUN: echo v 2 | FileCheck %t/c\n#--- c\nCHECK: v {}\n")
        self.assert_updated(template.format(1), template.format(2))

    def test_an_expected_failure_has_output_to_update(self):
        template = "RUN: not sh -c 'echo E 2 >&2; exit 1' 2>&1 | FileCheck %s\nCHECK: E {}\n"
        self.assert_updated(template.format(1), template.format(2))

    def test_run_lines_that_agree_share_the_edit(self):
        template = ("RUN: printf 'n 2\\nx' | FileCheck %s --check-prefixes=ALL,X\n"
                    "RUN: printf 'n 2\\nkind y' | FileCheck %s --check-prefixes=ALL,Y\n"
                    "ALL: n {}\nX-NEXT: x\nY-NEXT: kind {}\n")
        self.assert_updated(template.format(1, "z"), template.format(2, "y"))

    def test_tools_see_the_tried_edit_and_what_lies_beside_the_test(self):
        self.write("Inputs/word", "b\n")
        template = ("RUN: sh -c 'echo a; cat $(dirname $0)/Inputs/word; grep -n ^end $0' %s"
                    " | FileCheck %s\nCHECK: a\n{}CHECK-NEXT: {}:end\nend\n")
        self.assert_updated(template.format("", 4), template.format("CHECK-NEXT: b\n", 5))

    def test_a_link_the_owner_and_the_mode_stay(self):
        self.write("Inputs/real", "old\n", executable=True)
        (self.folder / "Inputs/link").symlink_to("real")
        owner = (1, 1) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
        os.chown(self.folder / "Inputs/real", *owner)
        self.write("a.test", "RUN: echo new | diff - %S/Inputs/link\n")
        self.relit("--update")
        self.assertTrue((self.folder / "Inputs/link").is_symlink())
        self.assertEqual(self.read("Inputs/real"), "new\n")
        info = (self.folder / "Inputs/real").stat()
        self.assertEqual((info.st_mode & 0o777, info.st_uid, info.st_gid), (0o755, *owner))

    def test_a_bash_suite_is_updated_unless_the_test_needs_bash(self):
        self.write("relit.yaml", "suffixes: [.test]\nshell: bash\n")
        template = "RUN: echo v 2 | FileCheck %s\nCHECK: v {}\n"
        self.assert_updated(template.format(1), template.format(2))
        self.assert_refused("RUN: echo v $((1+1)) | FileCheck %s\nCHECK: v 1\n", "needs bash")

    def test_tests_that_share_a_stale_file_both_pass(self):
        self.write("Inputs/shared", "old\n")
        for name in "ab":
            self.write(f"{name}.test", "RUN: echo new | diff %S/Inputs/shared -\n")
        self.assertEqual(self.codes("--update", ".", status=0), {
            "a.test": "PASS",
            "b.test": "PASS"
        })


class Refusing(UpdateTest):
    def test_an_edit_that_would_make_an_expected_failure_pass(self):
        self.write("Inputs/shared", "old\n")
        self.write("a.test", "RUN: echo new | diff %S/Inputs/shared -\n")
        self.write("b.test", "XFAIL: *\nRUN: grep new %S/Inputs/shared\n")
        self.assertEqual(self.codes("--update", ".", status=1),
                         {"a.test": "FAIL", "b.test": "XFAIL"})
        self.assertEqual(self.read("Inputs/shared"), "old\n")

    def test_the_output_of_a_failed_or_crashed_command(self):
        for line, reason in [
                ("sh -c 'echo v 2; exit 3' | FileCheck %s", "sh failed"),
                ("sh -c 'echo v 2; exit 3' > %t; FileCheck %s < %t", "sh failed"),
                ("sh -c 'echo v 2; kill -SEGV $$' | diff %{expected} -", "sh crashed"),
                ("not --crash sh -c 'echo v 2; kill -SEGV $$' | FileCheck %s", "sh crashed")]:
            with self.subTest(line):
                self.assert_refused(f"RUN: {line}\nCHECK: v 1\n", reason)

    def test_a_failure_that_no_pipefail_hides(self):
        self.write("relit.yaml", "suffixes: [.test]\npipefail: false\n")
        self.assert_refused("RUN: sh -c 'echo v 2; exit 3' | FileCheck %s\nCHECK: v 1\n",
                            "sh failed")

    def test_earlier_edits_and_new_folders_are_undone(self):
        self.assert_refused("""
            RUN: echo new | diff %{expected} -
            RUN: printf 'a\\nb\\nc\\nbad' | FileCheck %s
            CHECK: a
            CHECK-NEXT: c
            CHECK-NOT: bad
            """, "a.test:5:1: CHECK-NOT found what it forbids")

    def test_run_lines_that_disagree(self):
        for first, second in [("v 1", "v 2"), ("v 2", "v 1"), ("v 2", "v 3")]:
            with self.subTest(first=first, second=second):
                self.assert_refused(
                    f"RUN: echo {first} | FileCheck %s\n"
                    f"RUN: echo {second} | FileCheck %s\nCHECK: v 1\n",
                    "the RUN lines 1 and 2 share the prefix CHECK, but their outputs disagree")

    def test_a_removal_that_would_check_less_of_another_run_line(self):
        self.assert_refused("""
            RUN: echo a | FileCheck %s
            RUN: printf 'a\\nb\\n' | FileCheck %s
            CHECK: a
            CHECK-NEXT: b
            """, "their outputs disagree")

    def test_run_lines_that_disagree_about_a_file(self):
        self.assert_refused("RUN: echo a | diff %{expected} -\nRUN: echo b | diff %{expected} -\n",
                            "share an expected file")

    def test_a_file_that_another_test_needs_as_it_is(self):
        self.write("Inputs/shared", "old\n")
        (self.folder / "Inputs/link").symlink_to("shared")
        self.write("b.test", "RUN: echo old | diff %S/Inputs/link -\n")
        self.assert_refused("RUN: echo new | diff %S/Inputs/shared -\n", "b.test' shares this file")

    def test_output_that_never_repeats(self):
        self.assert_refused("RUN: cat /proc/sys/kernel/random/uuid | diff %{expected} -\n",
                            "different each time")

    def test_files_that_are_not_expectations(self):
        self.write("Inputs/source", "b\na\n")
        self.write("Inputs/other", "c\n")
        for line, reason in [
            ("sort %S/Inputs/source | diff %S/Inputs/source -", "also an input"),
            ("echo x | diff %s -", "also an input"),
            ("diff %S/Inputs/source %S/Inputs/other", "both files"),
            ("echo a > %t && echo b | diff %t -", "neither file"),
            ("echo b | diff never-written.txt -", "neither file"),
            ("diff %S/Inputs/other %t.never-written", "was not written"),
            ("echo x | not diff %S/Inputs/other - && echo c | not diff %S/Inputs/other -",
             "diff failed")
        ]:
            with self.subTest(line):
                self.assert_refused(f"RUN: {line}\n", reason)

    def test_a_file_outside_the_suite(self):
        self.write("outside.txt", "old\n")
        self.write("inner/relit.yaml", "suffixes: [.test]\n")
        self.write("inner/a.test", "RUN: echo new | diff %S/../outside.txt -\n")
        self.relit("--update", "inner", status=1)
        self.assertEqual(self.read("outside.txt"), "old\n")

    def test_output_that_would_change_the_test_itself(self):
        for output, reason in [("RUN\\072 touch x\\n", "RUN line or another keyword"),
                               ("#\\055-- more\\n", "new part"), ("no break", "line break")]:
            with self.subTest(output):
                self.assert_refused(f"RUN: split-file %s %t\nRUN: printf '{output}' | diff %t/p -\n"
                                    "#--- p\nold\n#--- last\n", reason)

    def test_what_strict_finds(self):
        self.assert_refused("RUN: echo a | FileCheck %s\nCHECK: a\nCHECK-NEXT b\n", "--strict",
                            "--strict")

    def test_an_expected_failure_stays_one(self):
        text = "XFAIL: *\nRUN: echo v 2 | FileCheck %s\nCHECK: v 1\n"
        self.write("a.test", text)
        self.assertEqual(self.codes("--update", "."), {"a.test": "XFAIL"})
        self.assertEqual(self.read("a.test"), text)

    def test_an_expected_file_that_would_name_the_checkout(self):
        self.assert_refused("RUN: echo in %s | diff %{expected} -\n", "a folder of this checkout")

    def test_output_that_depends_on_where_the_test_is(self):
        self.assert_refused("RUN: echo %s | tr -cd / | wc -c | sed s/^/n=/ | FileCheck %s\n"
                            "CHECK: n=0{{$}}\n", "depends on its path")

    def test_the_file_is_untouched_while_an_edit_is_tried(self):
        text = ("RUN: echo v 2 | FileCheck %s\n"
                "RUN: touch %S/.reached && sh -c 'while test -e %S/.reached; do sleep 0.02; done'\n"
                "CHECK: v 1\n")
        reached = self.folder / ".reached"
        for number, status in [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)]:
            self.write("a.test", text)
            with subprocess.Popen([RELIT, "--update"], cwd=self.folder, stdout=subprocess.DEVNULL,
                                  env=environment(TMPDIR=str(self.folder)),
                                  stderr=subprocess.DEVNULL) as relit:
                wait_until(reached.exists)
                self.assertEqual(self.read("a.test"), text)
                relit.send_signal(number)
                relit.wait(timeout=PATIENCE)
            reached.unlink()
            self.assertEqual((relit.returncode, self.read("a.test")), (status, text))


class Reviewing(UpdateTest):
    TEMPLATE = ("RUN: printf 'first 2\\nsecond 2' | FileCheck %s\n"
                "CHECK: first {}\n\nCHECK: second {}\n")

    def test_each_change_is_asked_about(self):
        for answers, values, status in [("y\ny\n", (2, 2), 0), ("n\nYes\n", (1, 2), 1),
                                        ("what\n\na\n", (2, 2), 0), ("y\nq\n", (2, 1), 1),
                                        ("", (1, 1), 1)]:
            with self.subTest(answers):
                self.write("a.test", self.TEMPLATE.format(1, 1))
                done = self.relit("--update=review", stdin=answers, status=status)
                self.assertEqual(self.read("a.test"), self.TEMPLATE.format(*values))
                self.assertRegex(done.stderr, r"- \| CHECK: first 1\n +\| {14}\^\n"
                                              r" +\+ \| CHECK: first 2\n +\| {14}\^\n")

    def test_a_declined_file_is_not_made(self):
        self.write("a.test", "RUN: echo new | diff %{expected} -\n")
        self.relit("--update=review", stdin="n\n", status=1)
        self.assertFalse((self.folder / "expected").exists())

    def test_a_terminal_takes_one_key_and_is_left_as_it_was(self):
        self.write("a.test", self.TEMPLATE.format(1, 1))
        keys, terminal = pty.openpty()
        self.addCleanup(os.close, keys)
        self.addCleanup(os.close, terminal)
        before = termios.tcgetattr(terminal)
        with subprocess.Popen([RELIT, "--update=review"], cwd=self.folder, env=environment(),
                              stdin=terminal, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE) as relit:
            for key in [b"\033[A", b"n", b"y"]:
                shown = b""
                while not shown.endswith(b"[q]uit: "):
                    shown += (byte := relit.stderr.read(1))
                    self.assertTrue(byte, shown)
                wait_until(lambda: termios.tcgetattr(terminal) != before)
                os.write(keys, key)
            relit.communicate(timeout=PATIENCE)
        self.assertEqual(self.read("a.test"), self.TEMPLATE.format(1, 2))
        self.assertEqual(termios.tcgetattr(terminal), before)
