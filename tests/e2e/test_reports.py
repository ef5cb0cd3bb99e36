"""The report formats, and shards joined by relit merge."""
import base64
import json
import os
from xml.etree import ElementTree

from support import ScratchTest

AWKWARD_NAME = os.fsdecode(b"a<&\"\x01\xff\n# TODO ,:%.test")


class Formats(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("relit.yaml", "name: my.suite")
        self.write("v1.0/bad.test", "RUN: echo one | FileCheck %s\n\nCHECK: two")
        self.write("good.test", "RUN: echo shown")
        self.write("flaky.test", "ALLOW_RETRIES: 1\nRUN: sh -c 'test -e %t || "
                                 "{ touch %t; echo first\\ try; false; }'")
        self.write("skip.test", "REQUIRES: moon\nRUN: true")
        self.write("xfail.test", "XFAIL: *\nRUN: false")

    def report(self, flag):
        return self.relit(flag, "-", ".", status=1).stdout

    def test_json(self):
        report = json.loads(self.report("-o"))
        self.assertLessEqual({"__version__", "elapsed", "tests"}, report.keys())
        good = report["tests"][1]
        self.assertEqual((good["name"], good["code"]), ("my.suite :: good.test", "PASS"))
        self.assertIn("shown", good["output"])
        self.assertGreater(good["elapsed"], 0)

    def test_junit(self):
        suite = ElementTree.fromstring(self.report("--xunit-xml-output")).find("testsuite")
        self.assertEqual([suite.get(key) for key in ("name", "tests", "failures", "skipped")],
                         ["my-suite", "5", "1", "1"])
        cases = {case.get("name"): case for case in suite}
        self.assertEqual(cases["bad.test"].get("classname"), "my-suite.v1_0")
        self.assertIn("CHECK: two", cases["bad.test"].find("failure").text)
        self.assertIn("first try", cases["flaky.test"].find("flakyFailure/stackTrace").text)
        self.assertIn("moon", cases["skip.test"].find("skipped").get("message"))

    def test_tap(self):
        lines = [line for line in self.report("--tap").splitlines() if not line.startswith("#")]
        self.assertEqual(lines, [
            "TAP version 13", "1..5", "ok 1 - my.suite :: flaky.test",
            "ok 2 - my.suite :: good.test",
            "ok 3 - my.suite :: skip.test # SKIP Test requires the following unavailable "
            "features: moon",
            "not ok 4 - my.suite :: v1.0/bad.test",
            "not ok 5 - my.suite :: xfail.test # TODO expected to fail"])

    def test_github_annotates_the_failing_line(self):
        shown = self.relit("--github", ".", status=1).stdout
        self.assertRegex(shown, r"\n::error file=v1.0/bad.test,line=3,title=FAIL%3A [^:]*::.*two")

    def test_time_trace_and_resultdb(self):
        events = json.loads(self.report("--time-trace-output"))["traceEvents"]
        self.assertEqual([event["ph"] for event in events], ["X"] * 4)
        tests = json.loads(self.report("--resultdb-output"))["tests"]
        self.assertEqual([test["status"] for test in tests],
                         ["PASS", "PASS", "SKIP", "FAIL", "FAIL"])
        contents = tests[1]["artifacts"]["artifact-content-in-request"]["contents"]
        self.assertIn(b"shown", base64.b64decode(contents, validate=True))

    def test_failures_only_and_unique_names(self):
        for _ in range(2):
            self.relit("-o", "r.json", "--report-failures-only", "--use-unique-output-file-name",
                       ".", status=1)
        reports = [json.loads(path.read_text()) for path in self.folder.glob("r.*.json")]
        self.assertEqual([len(report["tests"]) for report in reports], [1, 1])


class AnyBytes(ScratchTest):
    def test_every_format_stays_well_formed(self):
        self.write("bytes", bytes(range(256)) + b"]]\x01>]]>\xef\xbf\xbf\xed\xa0\x80")
        self.write(AWKWARD_NAME, "RUN: sh -c 'cat bytes; cat bytes >&2; false'")
        shown = self.relit("-v", "--github", "-o", "r.json", "--junit=r.xml", "--tap=r.tap",
                           "--time-trace-output=t.json", ".", status=1).stdout
        self.assertNotRegex(shown, "[\0-\x08\x0b-\x1f\udc80-\udcff]")
        self.assertEqual(shown.count("\n::error "), 1)
        case = ElementTree.parse(self.folder / "r.xml").find("testsuite/testcase")
        self.assertEqual(case.get("name"), "a<&\"\\x01\\xff\n# TODO ,:%.test")
        self.assertIn("]]>", case.find("failure").text)
        for name in ("r.json", "t.json"):
            json.loads((self.folder / name).read_bytes())
        self.assertIn(r"\\x0a\# TODO", self.read("r.tap"))
        self.relit("merge", "r.json", "--junit=again.xml", status=1)
        ElementTree.parse(self.folder / "again.xml")


class Shards(ScratchTest):
    def setUp(self):
        super().setUp()
        for number in range(7):
            self.write(f"s/{number}.test", "RUN: true")

    def run_shards(self, count, *flags):
        for number in range(1, count + 1):
            self.relit(f"--shard={number}/{count}", "-o", f"{number}.json", *flags, "s",
                       status=None)
        return [f"{number}.json" for number in range(1, count + 1)]

    def test_merging_gives_every_test_once(self):
        self.write("s/3.test", "RUN: false")
        for count in (3, 9):
            shown = self.relit("merge", *self.run_shards(count), "-o", "all.json",
                               "--junit=all.xml", status=1).stdout
            self.assertIn("Failed Tests (1):\n  s :: 3.test", shown)
            self.assertEqual([test["name"] for test in json.loads(self.read("all.json"))["tests"]],
                             [f"s :: {number}.test" for number in range(7)])
            suite = ElementTree.parse(self.folder / "all.xml").find("testsuite")
            self.assertEqual((suite.get("tests"), suite.get("failures")), ("7", "1"))
        self.relit("merge", *self.run_shards(3, "--shard-timings=all.json"), status=1)

    def test_merging_refuses_what_would_hide_a_test(self):
        def refusal(*files):
            return self.relit("merge", "-o", "all.json", *files, status=2).stderr

        self.relit("merge", *self.run_shards(3))
        self.assertIn("missing shard 2 of 3", refusal("1.json", "3.json"))
        self.assertIn("already read", refusal("1.json", "1.json", "3.json"))
        self.assertIn("cannot read the report", refusal("1.json", "2.json", "3.json", "4.json"))
        self.write("torn.json", self.read("2.json")[:-20])
        self.assertRegex(refusal("1.json", "torn.json", "3.json"), r"torn.json:\d+:\d+: error")
        self.write("s/new.test", "RUN: true")
        self.relit("--shard=2/3", "-o", "2.json", "s")
        self.assertIn("different tests", refusal("1.json", "2.json", "3.json"))
        self.assertFalse((self.folder / "all.json").exists())
        self.write("s/0.test", "RUN: sleep 600")
        self.assertIn("unfinished", refusal(*self.run_shards(1, "--max-time=0.2")))

    def test_merging_refuses_a_shard_that_was_cut_down_or_had_other_tests(self):
        for flag in ("--max-tests=1", "--no-execute", "--filter-failed"):
            files = self.run_shards(2)
            self.relit("--shard=2/2", "-o", "2.json", flag, "s")
            self.assertIn(flag.split("=")[0], self.relit("merge", *files, status=2).stderr)
        files = self.run_shards(2)
        self.write("s/1.test", "RUN: false")
        self.relit("--shard=1/2", "-o", "1.json", "s")
        self.assertIn("test contents", self.relit("merge", *files, status=2).stderr)

    def test_merging_refuses_one_whole_report_twice(self):
        self.relit("-o", "a.json", "s")
        self.write("b.json", self.read("a.json"))
        self.assertIn("already read", self.relit("merge", "a.json", "b.json", status=2).stderr)

    def test_an_earlier_report_does_not_stand_for_a_shard_that_died(self):
        files = self.run_shards(2)
        self.write("s/relit.yaml", "broken")
        self.relit("--shard=2/2", "-o", "2.json", "s", status=2)
        self.assertIn("2.json: error", self.relit("merge", *files, status=2).stderr)

    def test_auto_reads_each_scheduler(self):
        second_of_three = ["1.test", "4.test"]
        for variables in (
                {"CI_NODE_INDEX": "2", "CI_NODE_TOTAL": "3"},
                {"SLURM_ARRAY_TASK_ID": "15", "SLURM_ARRAY_TASK_MIN": "10",
                 "SLURM_ARRAY_TASK_MAX": "20", "SLURM_ARRAY_TASK_STEP": "5",
                 "SLURM_ARRAY_TASK_COUNT": "3"},
                {"TEST_SHARD_INDEX": "1", "TEST_TOTAL_SHARDS": "3",
                 "TEST_SHARD_STATUS_FILE": "acknowledged", "XML_OUTPUT_FILE": "bazel.xml"}):
            self.assertEqual(list(self.codes("--shard", "auto", "s", env=variables)),
                             second_of_three)
        self.assertTrue((self.folder / "acknowledged").exists())
        self.assertIn("4.test", self.read("bazel.xml"))
        self.assertEqual(list(self.codes("s", env={"LIT_NUM_SHARDS": "3", "LIT_RUN_SHARD": "2"})),
                         second_of_three)
        self.assertEqual(len(self.codes("--shard=auto", "s")), 7)

    def test_impossible_shards_are_refused(self):
        for flag in ("--shard=0/3", "--shard=4/3", "--shard=1/0", "--shard=2", "--num-shards=2"):
            self.relit(flag, "s", status=2)
        uneven = {"SLURM_ARRAY_TASK_ID": "7", "SLURM_ARRAY_TASK_MIN": "1",
                  "SLURM_ARRAY_TASK_MAX": "7", "SLURM_ARRAY_TASK_COUNT": "3"}
        self.assertIn("evenly spaced", self.relit("--shard=auto", "s", env=uneven, status=2).stderr)
