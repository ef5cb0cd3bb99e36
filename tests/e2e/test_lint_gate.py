"""relit lint as a gate: its baseline, and its output for GitHub and as SARIF."""
import json
import shutil

from lint_support import CHECKED, LintTest

HEADING = "# relit lint baseline, format 1\n"
SLIP = CHECKED + "; CHECK-NEXT b\n"
WITH_BASELINE = ("--baseline", "known")


class Baseline(LintTest):
    def record(self, *arguments):
        self.relit("lint", "--write-baseline", "known", *arguments)
        return self.read("known")

    def test_the_file_is_sorted_and_has_no_line_numbers(self):
        self.write("sub/b.test", CHECKED + ";   CHECK-NXT:\tc  d\n; ARM: e\n; ARM-NEXT: f\n")
        self.write("a.test", SLIP + "; CHECK-NEXT b\n")
        self.assertEqual(self.record(), HEADING + (
            "a.test: [missing-colon] CHECK-NEXT b\n"
            "a.test: [missing-colon] CHECK-NEXT b\n"
            "sub/b.test: [misspelt-directive] CHECK-NXT: c d\n"
            "sub/b.test: [unused-prefix] ARM\n"))

    def test_only_a_new_finding_fails_when_lines_move(self):
        self.write("a.test", SLIP)
        self.record()
        moved = "\r\n\r\n" + SLIP.replace("; CHECK-NEXT b", ";;    CHECK-NEXT   b")
        self.assertEqual(self.places(moved.encode(), *WITH_BASELINE), [])
        self.assertEqual(self.places(SLIP + "; CHECK-NEXT c\n", *WITH_BASELINE),
                         [(4, "missing-colon")])
        self.assertEqual(self.places(SLIP + "; CHECK-NEXT b\n", *WITH_BASELINE),
                         [(4, "missing-colon")])
        self.assertIn("an earlier one, from line 3 on", self.last.stdout)

    def test_the_same_slip_in_another_test_is_new(self):
        self.write("b.test", SLIP)
        self.record()
        self.assertEqual(self.places(SLIP, *WITH_BASELINE), [(3, "missing-colon")])

    def test_a_new_finding_is_seen_behind_hundreds_of_known_ones(self):
        many = CHECKED + "".join(f"; CHECK-NEXT b{number}\n" for number in range(300))
        self.write("a.test", many)
        self.record()
        self.assertEqual(self.places(many + "; CHECK-NXT: c\n", *WITH_BASELINE),
                         [(303, "misspelt-directive")])

    def test_it_holds_in_another_checkout_and_from_another_folder(self):
        for name in "a.test", "#b: [c]\n.test", "unreadable.test":
            self.write(f"one/t/{name}", "RUN: a \\\n" if name.startswith("un") else SLIP)
        self.write("one/t/relit.yaml", "suffixes: [.test]\n")
        self.relit("lint", "--write-baseline", "t/known", "t", cwd="one")
        shutil.move(self.folder / "one", self.folder / "two")
        self.assertIn("Known from the baseline: 3",
                      self.relit("lint", *WITH_BASELINE, cwd="two/t").stdout)

    def test_writing_for_some_tests_keeps_the_others_and_the_comments(self):
        for name in "abc":
            self.write(f"{name}.test", SLIP)
        kept = "a.test: [partial-match] CHECK: 1\n"
        self.write("known", self.record() + "# Ask before adding.\n" + kept)
        self.write("a.test", CHECKED)
        (self.folder / "c.test").unlink()
        self.assertIn("gone (--write-baseline drops them): 2",
                      self.relit("lint", *WITH_BASELINE, "a.test").stdout)
        others = "b.test: [missing-colon] CHECK-NEXT b\n"
        self.assertEqual(self.record("a.test"), HEADING + "# Ask before adding.\n" + kept + others)
        self.assertEqual(self.record("--run"), HEADING + "# Ask before adding.\n" + others)

    def test_it_is_read_as_editors_save_it(self):
        self.write("a.test", SLIP)
        self.write("known", b"\xef\xbb\xbf" + self.record().replace("\n", " \r\n\r\n").encode())
        self.assertEqual(self.places(SLIP, *WITH_BASELINE), [])

    def test_a_bad_file_is_refused_and_left_alone(self):
        self.write("a.test", SLIP)
        self.assertIn("make one with --write-baseline",
                      self.relit("lint", *WITH_BASELINE, status=2).stderr)
        for text, message in [(SLIP, "known:1:1: error: this is not a baseline"),
                              (HEADING.replace("1", "2"), "written by a later relit"),
                              (HEADING + "<<<<<<< ours\n", "known:2:1: error: the baseline has a"),
                              (HEADING + "a.test\n", "known:2:1: error: expected a line like")]:
            for flag in "--baseline", "--write-baseline":
                with self.subTest(text=text, flag=flag):
                    self.write("known", text)
                    self.assertIn(message, self.relit("lint", flag, "known", status=2).stderr)
                    self.assertEqual(self.read("known"), text)


class Outputs(LintTest):
    def test_github_annotations(self):
        self.write("a,b.test", CHECKED + "::stop(); ; CHECK-NEXT 100%\n")
        lines = self.relit("lint", "--github", status=1).stdout.splitlines()
        self.assertEqual([line for line in lines if line.lstrip().startswith("::")], [
            "::error file=a%2Cb.test,line=3,col=13,title=relit lint%3A missing-colon::no colon "
            "follows 'CHECK-NEXT', so the line checks nothing%0Afix: write 'CHECK-NEXT:'"])

    def test_sarif(self):
        self.write("a b.test", CHECKED + "é ; CHECK{literal}: b\n")
        done = self.relit("lint", "--sarif", "-", status=1)
        self.assertIn("1 finding", done.stderr)
        log = json.loads(done.stdout)
        (run,) = log["runs"]
        (result,) = run["results"]
        self.assertEqual(log["version"], "2.1.0")
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"],
                         result["ruleId"])
        self.assertEqual(result["ruleId"], "misspelt-directive")
        self.assertIn("write 'CHECK{{LITERAL}}:'", result["message"]["text"])
        self.assertEqual(result["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "a%20b.test", "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": 3, "startColumn": 5, "endColumn": 19}})

        self.write("a b.test", "; moved\n" + self.read("a b.test"))
        self.relit("lint", "--sarif", "out.sarif", status=1)
        (moved,) = json.loads(self.read("out.sarif"))["runs"][0]["results"]
        self.assertEqual(moved["partialFingerprints"], result["partialFingerprints"])

    def test_known_findings_are_in_neither(self):
        self.write("a.test", SLIP)
        self.relit("lint", "--write-baseline", "known")
        done = self.relit("lint", *WITH_BASELINE, "--github", "--sarif", "out.sarif")
        self.assertNotIn("::error", done.stdout)
        self.assertEqual(json.loads(self.read("out.sarif"))["runs"][0]["results"], [])

    def test_a_shared_check_file_is_reported_once(self):
        self.write("Inputs/checks", "CHECK: a\nCHECK-NXT: b\n")
        test = "RUN: echo a | FileCheck %S/Inputs/checks\n"
        self.write("b.test", test)
        self.assertEqual(self.places(test), [(2, "misspelt-directive")])

    def test_no_output_replaces_a_test(self):
        self.write("a.test", SLIP)
        done = self.relit("lint", "--sarif", "a.test", ".", status=2)
        self.assertIn("would replace", done.stderr)
        self.assertEqual(self.read("a.test"), SLIP)

    def test_an_earlier_sarif_file_does_not_outlive_an_error(self):
        self.write("a.test", "; RUN true\n" + SLIP)
        for _ in range(2):
            self.relit("lint", "--sarif", "out.sarif", status=1)
        self.relit("lint", "--sarif", "out.sarif", "absent", status=2)
        self.assertFalse((self.folder / "out.sarif").exists())
