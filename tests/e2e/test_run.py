"""Verdicts, the summary and exit statuses. These fail if relit passes everything."""
import os
import pty
import subprocess

from support import PATIENCE, RELIT, ScratchTest, environment

EVERY_CODE = {
    "pass.test": ("RUN: true", "PASS"),
    "fail.test": ("RUN: true\nRUN: false\nRUN: true", "FAIL"),
    "mismatch.test": ("RUN: echo a | FileCheck %s\nCHECK: b", "FAIL"),
    "xfail.test": ("XFAIL: *\nRUN: false", "XFAIL"),
    "xpass.test": ("XFAIL: *\nRUN: true", "XPASS"),
    "requires.test": ("REQUIRES: moon\nRUN: false", "UNSUPPORTED"),
    "unsupported.test": ("UNSUPPORTED: !moon\nRUN: false", "UNSUPPORTED"),
    "no-run.test": ("CHECK: a", "UNRESOLVED"),
    "syntax.test": ("XFAIL: *\nRUN: echo 'open", "UNRESOLVED"),
    "flaky.test": ("ALLOW_RETRIES: 2\nRUN: test -e %t || touch %t && test -e %t.2 || "
                   "not touch %t.2", "FLAKYPASS"),
}


class Verdicts(ScratchTest):
    def test_every_code(self):
        for name, (text, _) in EVERY_CODE.items():
            self.write(name, text)
        wanted = {name: code for name, (_, code) in EVERY_CODE.items()}
        self.assertEqual(self.codes(status=1), wanted)
        self.assertEqual(self.codes(status=1), wanted, "the first run's files were seen")

    def test_summary_is_lits(self):
        self.write("s/a.test", "RUN: true")
        self.write("s/b.test", "RUN: false")
        self.write("s/c.test", "REQUIRES: moon\nRUN: true")
        shown = self.relit("-j1", "--test-output=off", "s", status=1).stdout
        self.assertRegex(shown, r"Testing Time: \d+\.\d\ds")
        self.assertEqual([line for line in shown.splitlines() if "Time" not in line], [
            "-- Testing: 3 tests, 1 workers --", "PASS: s :: a.test (1 of 3)",
            "FAIL: s :: b.test (2 of 3)", "UNSUPPORTED: s :: c.test (3 of 3)",
            "*" * 20, "Failed Tests (1):", "  s :: b.test", "", "", "",
            "Total Discovered Tests: 3", "  Unsupported: 1 (33.33%)", "  Passed     : 1 (33.33%)",
            "  Failed     : 1 (33.33%)"])

    def test_exit_statuses(self):
        self.write("xpass.test", "XFAIL: *\nRUN: true")
        self.write("good.test", "RUN: true")
        self.relit("good.test")
        self.relit("xpass.test", status=1)
        self.relit("--ignore-fail", "xpass.test")
        self.assertIn("'god.test'", self.relit("good.test", "god.test", status=2).stderr)
        self.assertIn("did not match", self.relit("--filter=moon", ".", status=2).stderr)
        self.relit("--filter=moon", "--allow-empty-runs", ".")
        self.assertIn("--vg is not supported", self.relit("--vg", ".", status=2).stderr)
        self.assertIn("unknown flag", self.relit("--moon", ".", status=2).stderr)
        (self.folder / "empty").mkdir()
        self.assertIn("did not discover any tests", self.relit("empty", status=2).stderr)

    def test_files_as_users_save_them(self):
        text = "RUN: echo a \\\nRUN:   b | FileCheck %s\nCHECK: a {}\n"
        for word, code in (("b", "PASS"), ("c", "FAIL")):
            clean = text.format(word).encode()
            for variant in (clean.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + clean, clean[:-1]):
                self.write("a.test", variant)
                self.assertEqual(self.codes(), {"a.test": code})
        self.write("a.test", text.encode("utf-16"))
        self.assertIn("UTF-16", self.results(status=1)["a.test"]["output"])

    def test_lines_that_end_in_a_lone_cr_are_refused(self):
        self.write("all.test", b"RUN: echo a\rRUN: false\r")
        self.write("checks.test", b"RUN: echo a\rCHECK: b\r\n")
        self.write("some.test", b"RUN: true\nRUN: echo a\rRUN: false\n")
        self.write("quoted.test", b"RUN: true\nRUN: echo 'a\rb'\n")
        self.assertEqual(self.codes(status=1), {
            "all.test": "UNRESOLVED", "checks.test": "UNRESOLVED", "some.test": "UNRESOLVED",
            "quoted.test": "PASS"})
        self.assertIn("some.test:2:12: error: this line ends in a lone CR", self.last.stdout)

    def test_awkward_paths(self):
        script = ("RUN: split-file %s %t\nRUN: cat %t/in | FileCheck \"%s\"\n"
                  "RUN: sh -c 'cat \"%t/in\"' | FileCheck %s\nCHECK: {{^}}one\n#--- in\none\n")
        self.write("my suite/é 日本/a %t b.test", script)
        self.write("bash suite/relit.yaml", "shell: bash")
        self.write("bash suite/a $HOME (1).test", script.replace("RUN: sh", "sh"))
        self.assertEqual(set(self.codes("my suite", "bash suite", status=0).values()), {"PASS"})


class Scratch(ScratchTest):
    def test_nothing_is_left_from_an_earlier_run(self):
        self.write("a.test", """
            RUN: not ls %t && not ls %t.o && not ls %t-dir && not ls %T/shared
            RUN: touch %t %t.o %T/shared && mkdir -p %t-dir/sub && chmod 500 %t-dir
            """)
        self.relit(".")
        self.relit("--repeat=3", ".")

    def test_another_tests_files_are_left_alone(self):
        self.write("a.test", "RUN: touch %t")
        self.write("b.test", "RUN: true")
        self.relit("a.test")
        self.relit("b.test")
        self.assertTrue((self.folder / "Output/a.test.tmp").exists())

    def test_the_source_tree_is_untouched_with_an_exec_root(self):
        self.write("src/relit.yaml", "exec_root: ../out")
        self.write("src/sub/a.test", "RUN: touch %t here")
        before = sorted((self.folder / "src").rglob("*"))
        self.relit("src")
        self.assertEqual(sorted((self.folder / "src").rglob("*")), before)
        self.assertTrue((self.folder / "out/sub/here").exists())

    def test_the_environment_is_built_from_nothing(self):
        (self.folder / "tmp").mkdir()
        self.write("s/a.test", """
            RUN: printenv | FileCheck %s --implicit-check-not=SECRET
            RUN: sh -c 'touch $TMPDIR/litter'
            CHECK: LIT_CURRENT_TESTCASE=s :: a.test
            """)
        self.relit("s", env={"SECRET": "1", "TMPDIR": str(self.folder / "tmp")})
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])


class Choosing(ScratchTest):
    def setUp(self):
        super().setUp()
        for name, command in (("a", "true"), ("b", "true"), ("c", "false")):
            self.write(f"s/{name}.test", f"RUN: {command}")

    def test_filters_from_flags_and_variables(self):
        self.assertEqual(list(self.codes("--filter=[AB].test", "--filter-out=b.test", "s")),
                         ["a.test"])
        self.assertEqual(list(self.codes("s", env={"LIT_FILTER": r"b\."})), ["b.test"])
        self.assertEqual(list(self.codes(r"--filter=a\.", "s", env={
            "LIT_FILTER": r"b\.", "LIT_OPTS": r"--filter 'c\.'"})), ["c.test"])
        self.write("arguments", "--max-tests=1\n--order=lexical\n")
        self.assertEqual(list(self.codes("@arguments", "s")), ["a.test"])

    def test_xfail_lists(self):
        self.assertEqual(self.codes("--xfail=c.test;s :: a.test;b.test", "--xfail-not=b.test", "s"),
                         {"a.test": "XPASS", "b.test": "PASS", "c.test": "XFAIL"})
        self.assertNotIn("c.test", self.codes("--xfail=c.test", "--exclude-xfail", "s", status=0))

    def test_failures_go_first_until_they_are_fixed(self):
        self.relit("s", status=1)
        self.assertIn("FAIL: s :: c.test (1 of 3)", self.relit("-j1", "s", status=1).stdout)
        self.relit("s/a.test")
        self.assertEqual(self.codes("--filter-failed", "s", status=1), {"c.test": "FAIL"})
        self.write("s/c.test", "RUN: true")
        self.assertEqual(self.codes("--filter-failed", "s", status=0), {"c.test": "PASS"})
        self.assertEqual(self.codes("--filter-failed", "s", status=0), {})

    def test_with_no_run_on_record_every_test_may_have_failed(self):
        self.assertEqual(len(self.codes("--filter-failed", "s", status=1)), 3)
        self.assertIn("no earlier run is on record", self.last.stderr)

    def test_one_failure_in_many_repeats_stands(self):
        self.write("s/c.test", "RUN: echo >> %S/runs\nRUN: not count 2 < %S/runs")
        self.assertEqual(self.codes("--repeat=4", "s", status=1)["c.test"], "FAIL")
        self.assertIn("s :: c.test (failed 1 of 4 runs)", self.last.stdout)

    def test_a_pipe_named_like_a_test_is_not_waited_for(self):
        self.call("mkfifo", "pipe.test")
        self.assertEqual(self.codes("pipe.test"), {"pipe.test": "UNRESOLVED"})
        self.assertIn("must be a regular file",
                      self.relit("--show-used-features", "pipe.test", status=2).stderr)

    def test_listings_run_nothing(self):
        self.write("s/a.test", "REQUIRES: x && !y\nXFAIL: *, z\nRUN: touch %S/ran")
        self.assertIn("  s :: b.test\n", self.relit("--show-tests", "s").stdout)
        self.assertIn("  s - 3 tests\n", self.relit("--show-suites", "s").stdout)
        self.assertEqual(self.relit("--show-used-features", "s").stdout, "x y z\n")
        self.assertEqual(self.codes("--no-execute", "s")["c.test"], "PASS")
        self.assertFalse((self.folder / "s/ran").exists())


class Showing(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("s/good.test", "RUN: echo from-good")
        self.write("s/bad.test", r"RUN: printf 'from\055bad\033[2J' && false")

    def on_terminal(self, *arguments, **variables):
        ours, theirs = pty.openpty()
        subprocess.run([RELIT, *arguments], cwd=self.folder, stdout=theirs, timeout=PATIENCE,
                       env=environment(TERM="xterm", **variables))
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, self.assertRaises(OSError):
            while True:
                shown += terminal.read(4096)
        return shown.decode()

    def test_levels(self):
        for flag, present, absent in (
                ("-q", ["FAIL: s :: bad.test"], ["PASS:", "RUN", "Testing Time"]),
                ("-s", ["FAIL: s :: bad.test", "bad.test:1"], ["PASS:", "Exit Code"]),
                ("-v", ["PASS:", "TEST 's :: bad.test' FAILED", r"from-bad\x1b[2J"], ["from-good"]),
                ("-a", ["from-bad", "from-good"], []),
                ("--time-tests", ["Slowest Tests:", "s: s :: good.test"], []),
                ("--show-pass", ["Passed Tests (1):\n  s :: good.test"], []),
                ("-r", ["Failed Tests (1):\n  s/bad.test"], [])):
            shown = self.relit(flag, "s", status=1).stdout
            for text in present:
                self.assertIn(text, shown, flag)
            for text in [*absent, "\033"]:
                self.assertNotIn(text, shown, flag)

    def test_a_terminal_gets_a_bar_and_colour(self):
        shown = self.on_terminal("s")
        self.assertRegex(shown, r"\] +\d+% [12]/2, 1 failed")
        self.assertIn("\033[1;31mFAIL", shown)
        self.assertNotRegex(self.on_terminal("s", NO_COLOR="1"), r"\033\[[\d;]*m")
        self.assertNotIn("\033[K", self.on_terminal("--no-progress-bar", "s"))
