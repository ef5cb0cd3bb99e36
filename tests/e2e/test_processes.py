"""No process outlives its test, and no amount of output harms the run."""
import os
import signal
import subprocess
from pathlib import Path

from support import RELIT, SANITIZED, ScratchTest, environment, plain_build_only

SLEEPER = "#!/bin/sh\necho $$ >> \"${0%/*}/pids\"\nexec sleep 600\n"


class Strays(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("sleeper", SLEEPER, executable=True)
        self.write("await", "#!/bin/sh\nuntil test -s \"${0%/*}/pids\"; do sleep 0.01; done\n",
                   executable=True)

    def assert_all_ended(self, count):
        pids = self.read("pids").split()
        self.assertEqual(len(pids), count)
        self.assertEqual([pid for pid in pids if Path(f"/proc/{pid}").exists()], [])

    def test_a_timeout_ends_grandchildren_and_orphans_that_hold_a_pipe(self):
        lines = ["sh -c './sleeper; true'", "sh -c './sleeper &' | cat",
                 "sh -c 'setsid ./sleeper &' | FileCheck %s", "! ./sleeper || true"]
        for number, line in enumerate(lines):
            self.write(f"{number}.test", f"RUN: {line}\n")
        self.assertEqual(set(self.codes("-j4", "--timeout=2", ".").values()), {"TIMEOUT"})
        self.assert_all_ended(len(lines))

    def test_a_timeout_ends_a_builtin(self):
        os.mkfifo(self.folder / "fifo")
        for number, line in enumerate(["cat fifo", "echo a > fifo.2", "count 0 < /dev/zero",
                                       "cat /dev/zero > /dev/null"]):
            self.write(f"{number}.test", f"RUN: {line}\n")
        os.mkfifo(self.folder / "fifo.2")
        self.assertEqual(set(self.codes("-j4", "--timeout=1", ".").values()), {"TIMEOUT"})

    def test_a_leaked_process_is_reported_and_killed_before_the_next_test(self):
        self.write("b.test", "RUN: sh -c '! kill -0 $(cat pids)'\n")
        for escape in ("", "setsid"):
            (self.folder / "pids").unlink(missing_ok=True)
            self.write("a.test", f"RUN: sh -c '{escape} ./sleeper > /dev/null 2>&1 &' && ./await\n")
            shown = self.relit("-j1", "--order=lexical", ".").stdout
            self.assertRegex(shown, rf"leaked process: 'sleep(er)?' \(pid {self.read('pids')[:-1]}")
            self.assert_all_ended(1)

    def test_a_background_process_lasts_from_line_to_line(self):
        self.write("a.test", """
            RUN: sh -c './sleeper > /dev/null 2>&1 &' && ./await
            RUN: sh -c 'kill $(cat pids); while kill -0 $(cat pids); do sleep 0.01; done'
            """)
        self.assertNotIn("leaked", self.relit(".").stdout)

    def test_a_test_that_signals_its_group_reaches_no_other(self):
        self.write("a.test", "RUN: not --crash sh -c 'kill 0'\nRUN: true\n")
        self.write("b.test", "RUN: sleep 0.2\n")
        self.assertEqual(set(self.codes("-j2", ".").values()), {"PASS"})

    def test_a_program_starts_with_a_clean_slate(self):
        self.write("a.test", """
            RUN: grep -E '^Sig(Blk|Ign):\\s0+$' /proc/self/status | count 2
            RUN: ls /proc/self/fd | count 4
            """)
        with open(os.devnull) as inherited:
            subprocess.run([RELIT, "-q", "."], cwd=self.folder, env=environment(), check=True,
                           pass_fds=[inherited.fileno()], capture_output=True,
                           preexec_fn=lambda: signal.signal(signal.SIGUSR1, signal.SIG_IGN))


class Floods(ScratchTest):
    def test_an_endless_writer_is_stopped_with_a_reason(self):
        self.write("a.test", "RUN: yes | head -1 || true\n")
        result = self.results(status=1)["a.test"]
        self.assertEqual(result["code"], "UNRESOLVED")
        self.assertIn("'yes' was stopped after writing 1 GiB that nothing read", result["output"])

    def test_an_input_too_large_to_hold_cannot_be_negated(self):
        with open(self.folder / "huge", "wb") as huge:
            huge.truncate(2 << 30)
        self.write("a.test", "RUN: not diff huge huge\n")
        self.write("b.test", "RUN: not FileCheck %s < huge\nCHECK-NOT: word\n")
        for result in self.results("a.test", "b.test").values():
            self.assertEqual(result["code"], "UNRESOLVED")
            self.assertIn("more than 1 GiB", result["output"])

    @plain_build_only("sanitizers need far more address space than they use")
    def test_600_megabytes_of_output_fit_in_200_of_memory(self):
        self.write("a.test", """
            RUN: head -c 600M /dev/zero | cat | count 0
            RUN: sh -c 'echo first; yes | head -c 600M; echo last; exit 1'
            """)
        self.call("sh", "-c", 'ulimit -d 200000 && exec "$@"', "-", RELIT, "-j1", "-o", "r.json",
                  "a.test", status=1)
        report = self.read("r.json")
        self.assertLess(len(report), 4 << 20)
        self.assertRegex(report, r"# \| first\\n.*left out.*# \| last\\n")

    def test_many_talkative_commands_keep_the_log_small(self):
        self.write("a.test", "RUN: head -c 400K /dev/zero | tr '\\0' x\n" * 100 + "RUN: false\n")
        self.assertLess(len(self.results()["a.test"]["output"]), 6 << 20)


class Crowds(ScratchTest):
    def test_64_workers_pipe_and_run_what_they_have_just_written(self):
        # ThreadSanitizer's build shares one table of descriptors, so there cp writes the program.
        copy = "cp /bin/true %t" if SANITIZED else "cat /bin/true > %t && chmod +x %t"
        for number in range(256):
            self.write(f"{number}.test", f"""
                RUN: {copy} && %t
                RUN: seq {number} | cat | not grep x | count 0
                RUN: not --crash sh -c 'echo word; kill $$' | FileCheck %s
                CHECK: word
                """)
        self.assertEqual(set(self.codes("-j64", ".").values()), {"PASS"}, self.last.stdout)
