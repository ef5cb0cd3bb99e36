"""What a report may replace, what a run leaves behind, and what GitHub reads of it."""
import json

from support import RELIT, ScratchTest, plain_build_only

REPORTS = {"-o": "r.json", "--junit": "r.xml", "--tap": "r.tap", "--html": "r.html",
           "--time-trace-output": "r.trace", "--resultdb-output": "r.db"}
FLAGS = [word for pair in REPORTS.items() for word in pair]


class Inputs(ScratchTest):
    def test_no_report_replaces_an_input(self):
        self.write("s/relit.yaml", "suffixes: [.test]")
        self.write("s/a.test", "RUN: false")
        self.write("s/b.test", "RUN: cat %S/../data.json")
        for name in ("s/empty.test", "s/Inputs/x", "data.json"):
            self.write(name, "{}")
        (self.folder / "link").symlink_to("s/a.test")
        for name in ("s/a.test", "link", "s/empty.test", "s/relit.yaml", "s/Inputs/x", "data.json"):
            before = self.read(name)
            self.assertIn("would replace", self.relit("--junit", name, "s/b.test", status=2).stderr)
            self.assertEqual(self.read(name), before)

    def test_no_report_replaces_a_report_that_is_read(self):
        self.write("a.test", "RUN: true")
        self.relit("-o", "r.json", "a.test")
        self.relit("merge", "r.json", "-o", "./r.json", status=2)
        self.relit("merge", "--nonsense", "r.json", "-o", "./r.json", status=2)
        self.relit("--shard=1/1", "--shard-timings=r.json", "-o", "r.json", "a.test", status=2)
        self.relit("merge", "r.json")

    def test_split_does_not_replace_its_input(self):
        self.write("parts", "#--- parts\nx\n")
        for folder in ("parts", "."):
            self.assertIn("would replace", self.relit("split", "parts", folder, status=1).stderr)
            self.assertEqual(self.read("parts"), "#--- parts\nx\n")

    def test_no_report_replaces_a_source_or_a_script(self):
        self.write("a.test", "RUN: true")
        for name, text in (("helper.c", "int x;"), ("tool", "#!/bin/sh"),
                           ("b.html", "<!-- RUN: relit -->")):
            self.write(name, text)
            self.relit("--html", name, "a.test", status=2)
            self.assertEqual(self.read(name), text)

    def test_a_merge_whose_outputs_name_was_left_out_keeps_the_first_input(self):
        self.write("a.test", "RUN: true")
        for number in (1, 2):
            self.relit(f"--shard={number}/2", "-o", f"{number}.json", "a.test")
        self.relit("merge", "-o", "all.json", "1.json", "2.json")
        for flags in (["-o", "1.json"], ["--junit", "1.json"], ["--nonsense", "-o", "1.json"],
                      ["--junit", "all.json"]):
            self.relit("merge", *flags, "2.json", status=2)
        self.relit("merge", "all.json")
        self.relit("merge", "-o", "all.json", "1.json", "2.json")

    def test_a_report_stays_private_and_a_link_a_link(self):
        self.write("a.test", "RUN: true")
        self.write("private.json", "").chmod(0o600)
        self.write("target.xml", "")
        (self.folder / "link.xml").symlink_to("target.xml")
        for _ in range(2):
            self.relit("-o", "private.json", "--junit", "link.xml", "a.test")
        self.assertEqual((self.folder / "private.json").stat().st_mode & 0o777, 0o600)
        self.assertIn("<testsuites", self.read("target.xml"))
        self.relit("-o", "private.json", "--junit", "link.xml", "missing.test", status=2)
        self.assertEqual(self.read("private.json") + self.read("target.xml"), "")

    def test_a_bad_flag_also_clears_the_reports_of_lit_opts_and_flag_files(self):
        self.write("a.test", "RUN: true")
        self.write("flags", "--tap\nr.tap\n")
        self.relit("@flags", "a.test", env={"LIT_OPTS": "-o r.json"})
        self.relit("--nonsense", "@flags", "a.test", env={"LIT_OPTS": "-o r.json"}, status=2)
        self.assertEqual(list(self.folder.glob("r.*")), [])

    def test_a_run_in_trouble_leaves_no_earlier_report(self):
        self.write("a.test", "RUN: true")
        for trouble in (["missing.test"], ["--nonsense", "a.test"], ["--filter=absent!", "a.test"],
                        ["merge", "missing.json"]):
            self.relit(*FLAGS, "a.test")
            self.relit(*trouble, *FLAGS, status=2)
            self.assertEqual([name for name in REPORTS.values() if (self.folder / name).exists()],
                             [], trouble)


class ManyLogs(ScratchTest):
    @plain_build_only("sanitizers need far more address space than they use")
    def test_100_megabytes_of_logs_are_reported_whole_in_60_of_memory(self):
        self.write("big", ("x" * 99 + "\n") * 5000)
        for number in range(100):
            self.write(f"{number}.test", f"RUN: cat %S/big\nRUN: cat %S/big\nRUN: false {number}")
        self.call("sh", "-c", 'ulimit -d 60000 && exec "$@"', "-", RELIT, "-qj1", "-o", "r.json",
                  "--junit", "r.xml", ".", status=1)
        tests = json.loads(self.read("r.json"))["tests"]
        self.assertEqual(len(tests), 100)
        for test in tests:
            self.assertGreater(len(test["output"]), 1000000)
            self.assertIn(f"false {test['name'].split()[-1][:-5]}\n", test["output"][-300:])


class GitHub(ScratchTest):
    def test_a_tests_own_commands_stay_text(self):
        self.write("a.test", "RUN: sh -c 'cat %S/lines; cat %S/lines >&2; exit 1'")
        self.write("lines", "::error::forged\n  ::stop-commands::x\nsome ##[error]forged\n")
        self.write("relit.yaml", "shell: bash")
        for flags in ([], ["-v"]):
            shown = self.relit("--github", *flags, "a.test", status=1).stdout.splitlines()
            commands = [line for line in shown if line.strip().startswith("::") or "##[" in line]
            self.assertEqual([line.split(",")[0] for line in commands], ["::error file=a.test"])


class Bazel(ScratchTest):
    def test_nothing_is_written_beside_the_tests(self):
        self.write("runfiles/here/a.test", "RUN: touch %t && cat a.test")
        self.write("runfiles/apart/relit.yaml", "exec_root: out")
        self.write("runfiles/apart/a.test", "RUN: touch %t beside")
        (self.folder / "tmp").mkdir()
        before = set((self.folder / "runfiles").rglob("*"))
        self.relit("--cache", "runfiles/here", "runfiles/apart", env={
            "TEST_SRCDIR": f"{self.folder}/runfiles", "TEST_TMPDIR": f"{self.folder}/tmp",
            "TMPDIR": "/nowhere"})
        self.assertEqual(set((self.folder / "runfiles").rglob("*")), before)
