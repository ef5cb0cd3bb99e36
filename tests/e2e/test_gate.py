"""A run that is stopped, crowded or short of room keeps its results and is never falsely green."""
import json
import signal
import subprocess
from xml.etree import ElementTree

from support import (BIN, PATIENCE, RELIT, ScratchTest, environment, plain_build_only, state_of,
                     wait_until)

HANG = "RUN: sh -c 'echo $$ > %S/pid.new && mv %S/pid.new %S/pid && exec sleep 600'"
REPORTS = ["-o", "r.json", "--xunit-xml-output=r.xml", "--tap=r.tap", "--html=r.html"]


class Started(ScratchTest):
    def start(self, *arguments, on_hangup=signal.SIG_DFL):
        with open(self.folder / "shown", "w") as shown:
            run = subprocess.Popen([RELIT, *arguments], cwd=self.folder, env=environment(),
                                   stdout=shown, stderr=shown, start_new_session=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGHUP, on_hangup))
        self.addCleanup(run.wait)
        self.addCleanup(run.terminate)
        self.addCleanup(run.send_signal, signal.SIGCONT)
        return run

    def hanging_pid(self):
        wait_until((self.folder / "pid").exists)
        return int(self.read("pid"))


class Stopping(Started):
    def setUp(self):
        super().setUp()
        self.write("a-hangs.test", HANG)
        self.write("b-passes.test", "RUN: sh -c 'until test -e %S/pid; do sleep 0.01; done'")
        self.write("c-fails.test", "RUN: false")

    def assert_results_were_kept(self):
        report = json.loads(self.read("r.json"))
        self.assertEqual([test["code"] for test in report["tests"]], ["PASS", "FAIL"])
        self.assertEqual(report["relit"]["unfinished"], 1)
        suite = ElementTree.parse(self.folder / "r.xml").find("testsuite")
        self.assertEqual((suite.get("failures"), suite.get("skipped")), ("1", "1"))
        self.assertIn("Bail out!", self.read("r.tap"))
        self.assertIn("c-fails.test", self.read("r.html"))
        self.assertIsNone(state_of(self.hanging_pid()))

    def test_signals(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            (self.folder / "pid").unlink(missing_ok=True)
            run = self.start("-j2", "--order=lexical", *REPORTS, ".")
            wait_until(lambda: "FAIL: " in self.read("shown"))
            run.send_signal(number)
            self.assertEqual(run.wait(PATIENCE), 128 + number)
            self.assert_results_were_kept()
            self.assertIn("Skipped: 1", self.read("shown"))

    def test_a_run_under_nohup_outlives_a_hangup(self):
        self.write("waits/a.test", "RUN: touch %S/started\n"
                                   "RUN: sh -c 'until test -e %S/go; do sleep 0.01; done'")
        run = self.start("waits", on_hangup=signal.SIG_IGN)
        wait_until((self.folder / "waits/started").exists)
        run.send_signal(signal.SIGHUP)
        self.write("waits/go", "")
        self.assertEqual(run.wait(PATIENCE), 0)

    def test_max_failures(self):
        self.relit("-j2", "--max-failures=1", *REPORTS, ".", status=1)
        self.assert_results_were_kept()

    def test_an_update_does_not_vouch_for_what_max_failures_skipped(self):
        self.write("a-stale.test", "RUN: echo v 2 | FileCheck %s\nCHECK: v 1\n")
        self.assertEqual(self.codes("-j1", "--update", "--max-failures=1", "a-stale.test",
                                    "c-fails.test", status=1), {"a-stale.test": "PASS"})
        self.assertIn("skipping remaining tests", self.last.stderr)

    def test_max_time(self):
        self.assertIn("reached timeout",
                      self.relit("-j2", "--max-time=3", *REPORTS, ".", status=1).stderr)
        self.assert_results_were_kept()

    def test_a_run_cut_short_fails(self):
        self.relit("--max-time=0.1", "a-hangs.test", status=1)

    def test_rounds_that_are_cut_off_fail_a_run_but_not_a_time_box(self):
        for flag, status in (("--max-time=1", 1), ("--time-box=2", 0)):
            self.write("box/a.test", f"RUN: sh -c 'mkdir %S/{status} || sleep 600'")
            self.relit(flag, "--repeat=2", "box", status=status)

    def test_a_time_box_is_judged_by_the_tests_that_have_finished(self):
        self.write("box/a.test", "RUN: :")
        self.write("box/b.test", "RUN: sleep 600")
        self.relit("--time-box=2", "-j1", "--order=lexical", "box")
        self.relit("--time-box=0.1", "box/b.test", status=1)

    def test_ctrl_z_suspends_the_tests_too(self):
        run = self.start("a-hangs.test")
        pid = self.hanging_pid()
        run.send_signal(signal.SIGTSTP)
        wait_until(lambda: state_of(pid) == state_of(run.pid) == "T")
        run.send_signal(signal.SIGCONT)
        wait_until(lambda: state_of(pid) == "S")
        self.assertIsNone(run.poll())

    def test_a_slow_test_is_named_while_it_runs(self):
        run = self.start("--slow-after=0.1", "a-hangs.test")
        wait_until(lambda: "a-hangs.test (still running after" in self.read("shown"))
        self.assertIsNone(run.poll())


class Crowding(Started):
    def test_two_runs_in_one_folder(self):
        self.run_together("sub", "sub")

    def test_two_runs_that_reach_one_folder_from_different_roots(self):
        self.run_together(".", "sub/a.test")

    def test_two_runs_of_a_configured_suite(self):
        self.write("relit.yaml", "suffixes: [.test]")
        self.run_together("sub/a.test", ".")

    def run_together(self, first_path, second_path):
        self.write("sub/a.test", """
            RUN: sh -c 'echo $TMPDIR > %t && echo >> %S/arrived'
            RUN: sh -c 'until test $(wc -l < %S/arrived) = 2; do sleep 0.01; done'
            RUN: sh -c 'echo $TMPDIR | cmp - %t'
            RUN: echo %t | FileCheck %s
            CHECK: /Output/a.test.tmp
            """)
        first = self.start(first_path)
        wait_until((self.folder / "sub/arrived").exists)
        self.relit(second_path)
        self.assertEqual(first.wait(PATIENCE), 0)

    def test_many_workers(self):
        # Under TSan the workers share their descriptors, so a fresh program may be busy.
        interpreter = "sh" if BIN.parent.name == "tsan" else ""
        for number in range(300):
            self.write(f"d{number % 7}/{number}.test", f"""
                RUN: split-file %s %t && chmod +x %t/tool
                RUN: {interpreter} %t/tool | FileCheck %s
                CHECK: {{{{^}}}}{number + (number % 10 == 0)}{{{{$}}}}
                ;--- tool
                #!/bin/sh
                echo {number}
                """)
        self.assertEqual(self.codes("-j64", ".", status=1), {
            f"d{n % 7}/{n}.test": "PASS" if n % 10 else "FAIL" for n in range(300)})

    def test_a_parallelism_limit_holds(self):
        self.write("one/relit.local.yaml", "parallelism: 1")
        for number in range(8):
            self.write(f"one/{number}.test",
                       "RUN: sh -c 'mkdir %S/taken && sleep 0.02 && rmdir %S/taken'")
            self.write(f"{number}.test", "RUN: true")
        self.assertEqual(list(self.codes("-j8", ".").values()), ["PASS"] * 16)


class Storage(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("a.test", "RUN: touch %S/ran")

    def test_a_torn_timing_file_is_rebuilt(self):
        self.write(".relit_test_times.txt", b"0.5 a.test\n1.\0\0")
        self.assertIn("cannot tell", self.relit("--filter-failed", ".", status=2).stderr)
        self.assertIn(".relit_test_times.txt:2:1: warning", self.relit(".").stderr)
        self.assertEqual(self.relit(".").stderr, "")

    def test_an_unwritable_report_is_refused_before_the_run(self):
        for flag in ("-o", "--xunit-xml-output", "--html"):
            self.assertIn("cannot write the report 'no/r'",
                          self.relit(flag, "no/r", ".", status=2).stderr)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_full_disk_fails_the_run_and_spares_the_other_reports(self):
        done = self.relit("-o", "/dev/full", "--tap=r.tap", ".", status=2)
        self.assertIn("No space left on device", done.stderr)
        self.assertIn("ok 1", self.read("r.tap"))
        done = self.call("sh", "-c", '"$0" . > /dev/full', RELIT, status=2)
        self.assertIn("No space left on device", done.stderr)

    @plain_build_only("ThreadSanitizer writes a file before main")
    def test_a_failed_write_leaves_the_old_report(self):
        self.write("r.json", "old")
        self.call("sh", "-c", 'ulimit -f 0 && exec "$0" -o r.json .', RELIT, status=2)
        self.assertEqual(self.read("r.json"), "old")

    def test_a_reader_that_leaves_does_not_change_the_verdict(self):
        self.write("b.test", "RUN: sleep 0.2 && false")
        self.call("bash", "-o", "pipefail", "-c", '"$0" -o r.json . | true', RELIT, status=1)
        self.assertEqual(len(json.loads(self.read("r.json"))["tests"]), 2)
