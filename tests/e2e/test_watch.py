"""relit --watch."""
import re
import shutil
import signal
import subprocess
import termios

from cache_support import compile_c
from support import PATIENCE, RELIT, ScratchTest, Terminal, environment, wait_until


class Watching(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("suite/relit.yaml", "suffixes: [.test]\npath: [../build/bin]\n")
        self.write_tool("one")
        self.write("suite/Inputs/data", "data\n")
        self.write("suite/tool.test", "RUN: tool | FileCheck %s\nCHECK: one\n")
        self.write("suite/input.test", "RUN: grep data %S/Inputs/data\n")
        self.write("suite/sub/plain.test", "RUN: touch litter %t\n")
        self.log = self.write("log/output", "")
        self.rounds = 0

    def write_tool(self, word):
        self.write("build/bin/tool", f"#!/bin/sh\necho {word}\n", executable=True)

    def start(self, *flags):
        with self.log.open("w") as log:
            self.watcher = subprocess.Popen([RELIT, "--watch", *flags, "suite"], cwd=self.folder,
                                            env=environment(), stdout=log, stderr=log)
        self.addCleanup(self.stop)
        return self.next_round()

    def stop(self):
        self.watcher.send_signal(signal.SIGTERM)
        self.assertIn(self.watcher.wait(PATIENCE), (-signal.SIGTERM, 128 + signal.SIGTERM))
        self.assertNotIn("Sanitizer", self.log.read_text())

    def next_round(self):
        """The result codes of the round that follows."""
        def finished():
            self.assertIsNone(self.watcher.poll(), self.log.read_text())
            return self.log.read_text().split("Ctrl-C ends")[self.rounds:-1]
        self.output = wait_until(finished)[0]
        self.rounds += 1
        return {
            name: code
            for code, name in re.findall(r"^(\w+): suite :: (\S+)", self.output, re.M)
        }

    def round_with(self, name, code):
        """A change in several steps may take several rounds."""
        while (codes := self.next_round()).get(name) != code:
            continue
        return codes

    def test_only_what_a_change_concerns_is_run(self):
        self.assertEqual(len(self.start()), 3)
        self.write("suite/Inputs/data", "other\n")
        self.assertEqual(self.round_with("input.test", "FAIL"), {"input.test": "FAIL"})
        self.write_tool("two")
        self.assertEqual(self.round_with("tool.test", "FAIL"), {"tool.test": "FAIL"})
        self.assertIn("1 other test failed when last run", self.output)
        self.write("saved",
                   "RUN: tool | FileCheck %s\nCHECK: two\n").rename(self.folder / "suite/tool.test")
        self.assertEqual(self.round_with("tool.test", "PASS"), {"tool.test": "PASS"})

    def test_under_affected_a_rebuilt_library_reruns_what_executes_the_change(self):
        def build_library(number):
            source = f"int one(void) {{ return 0; }} int two(void) {{ return {number}; }}"
            self.write("build/new", compile_c(source, "-shared", "-fPIC")).rename(library)

        library = self.folder / "build/libx.so"
        build_library(0)
        self.write("build/bin/pick", executable=True, content=compile_c(
            "int main(int count) { return count > 1 ? two() : one(); }", library))
        self.write("suite/one.test", "RUN: pick\n")
        self.write("suite/two.test", "RUN: pick two\n")
        self.relit("--affected", "suite")
        self.assertNotIn("two.test", self.start("--affected"))
        build_library(1)
        self.assertEqual(self.next_round(), {"two.test": "FAIL"})

    def test_a_test_in_a_new_folder_is_found(self):
        self.start()
        self.write("suite/new/deep/a.test", "RUN: true\n")
        self.assertEqual(self.round_with("new/deep/a.test", "PASS"), {"new/deep/a.test": "PASS"})

    def test_a_build_folder_may_go_and_come_back(self):
        self.start()
        shutil.rmtree(self.folder / "build")
        self.round_with("tool.test", "FAIL")
        self.write_tool("one")
        self.assertNotIn("FAIL", self.round_with("tool.test", "PASS").values())

    def test_a_file_that_no_test_names_concerns_its_neighbours(self):
        self.start()
        self.write("suite/sub/included.h", "")
        self.assertEqual(self.next_round(), {"sub/plain.test": "PASS"})

    def test_a_test_that_writes_its_own_input_comes_to_rest(self):
        self.write("suite/echo.test", "RUN: touch %S/Inputs/stamp\n")
        self.start()
        self.assertEqual([self.next_round(), self.next_round()], [{"echo.test": "PASS"}] * 2)
        self.write_tool("two")
        self.assertEqual(self.next_round(), {"tool.test": "FAIL"})

    def test_with_the_cache_a_file_that_a_tool_opens_is_watched(self):
        self.write("build/bin/tool", f"#!/bin/sh\ncat '{self.folder}/share/word'\n",
                   executable=True)
        self.write("share/word", "one\n")
        self.start("--cache")
        self.write("share/word", "two\n")
        self.assertEqual(self.round_with("tool.test", "FAIL"), {"tool.test": "FAIL"})

    def test_a_broken_configuration_is_waited_out(self):
        self.start("--filter", "tool|input")
        self.write("new", "sufixes: [.test]\n").rename(self.folder / "suite/relit.yaml")
        while "unknown key 'sufixes'" not in self.output:
            self.next_round()
        self.write("new", "suffixes: [.test]\n").rename(self.folder / "suite/relit.yaml")
        self.assertEqual(self.round_with("tool.test", "FAIL"), {
            "tool.test": "FAIL",
            "input.test": "PASS"
        })

    def test_a_first_round_that_cannot_start_ends_it(self):
        self.assertIn("no test or folder", self.relit("--watch", "absent", status=2).stderr)


class Keys(ScratchTest):
    PROMPT = "[q]uit --"

    def setUp(self):
        super().setUp()
        self.write("good.test", "RUN: true\n")
        self.write("bad.test", "RUN: echo total 2 | FileCheck %s\nCHECK: total 1\n")
        self.terminal = Terminal(self, "--watch", "--skip-test-time-recording", ".")
        self.terminal.read_until(self.PROMPT)

    def test_rerun_failures_update_and_quit(self):
        for key, awaited in ("r", "Testing: 2 tests"), ("f", "Testing: 1 of 2"), ("u", "UPDATED"):
            self.terminal.type(key)
            self.assertIn(awaited, self.terminal.read_until(self.PROMPT))
        self.assertIn("CHECK: total 2", self.read("bad.test"))
        self.terminal.type("q")
        self.assertEqual(self.terminal.wait(), 0)

    def test_quitting_with_a_failure_is_no_success(self):
        self.terminal.type("q")
        self.assertEqual(self.terminal.wait(), 1)

    def test_an_interrupt_leaves_the_terminal_as_it_was(self):
        def echoes():
            return termios.tcgetattr(self.terminal.fd)[3] & termios.ECHO
        wait_until(lambda: not echoes())
        self.terminal.type("\x03")
        self.assertEqual(self.terminal.wait(), -signal.SIGINT)
        self.assertTrue(echoes())
