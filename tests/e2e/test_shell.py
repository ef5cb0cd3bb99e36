"""The internal shell, bash scripts, and the commands that stand in for LLVM's small tools."""
import os

import shell_cases
from support import RELIT, ScratchTest


class Verdicts(ScratchTest):
    def check(self, cases):
        for number, (line, *_) in enumerate(cases):
            self.write(f"{number}.test", shell_cases.test_file(line).encode())
        results = self.results("-v", "-j8", ".")
        for number, (line, verdict, *_) in enumerate(cases):
            with self.subTest(line):
                result = results[f"{number}.test"]
                self.assertEqual(result["code"], verdict, result.get("output"))

    def test_the_internal_shell(self):
        self.check(shell_cases.INTERNAL)

    def test_bash(self):
        self.write("relit.yaml", "shell: bash\n")
        self.check(shell_cases.BASH)

    def test_without_pipefail_the_last_command_decides(self):
        for shell in ("internal", "bash"):
            self.write("relit.yaml", f"shell: {shell}\npipefail: false\n")
            self.check([("false | true", "PASS"), ("true | false", "FAIL")])

    def test_a_builtin_sees_the_files_of_the_commands_before_it(self):
        self.check([("echo a > a && sh -c 'sleep 0.1; echo a > b' | diff a b", "PASS")])

    def test_a_builtin_fails_if_it_cannot_write(self):
        self.check([("echo a > /dev/full", "FAIL"), ("cat %s > /dev/full", "FAIL")])

    def test_relits_own_input_and_output_are_out_of_reach(self):
        self.write("a.test", "RUN: count 0 < /dev/stdin\nRUN: echo hidden > /dev/stdout\n")
        self.assertNotIn("hidden", self.relit(".", stdin="a line\n").stdout)


class Log(ScratchTest):
    def log_of(self, text):
        self.write("a.test", text)
        return self.results()["a.test"]["output"].replace(str(self.folder), "DIR")

    def test_has_lits_layout(self):
        self.assertEqual(self.log_of("""
            RUN: echo 'a b'
            RUN:
            RUN: ! false | sh -c 'echo out; echo err >&2; exit 3' > f
            RUN: true
            """), """\
Exit Code: 3

Command Output (stdout):
--
# RUN: at line 1
echo 'a b'
# executed command: echo 'a b'
# .---command stdout------------
# | a b
# `-----------------------------
# RUN: at line 2 has no command after substitutions
# RUN: at line 3
! false | sh -c 'echo out; echo err >&2; exit 3' > f
# executed command: ! false
# executed command: sh -c 'echo out; echo err >&2; exit 3'
# .---redirected output from 'DIR/f'
# | out
# `-----------------------------
# .---command stderr------------
# | err
# `-----------------------------
# error: command failed with exit status: 3

--
""")

    def test_a_syntax_error_is_located_and_nothing_runs(self):
        log = self.log_of("RUN: touch ran\nRUN: echo 'a\n")
        self.assertIn("RUN: at line 2: echo 'a\n# column 6: this quote is never closed", log)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_program_that_cannot_start_gets_a_cause(self):
        self.write("crlf", b"#!/bin/sh\r\n", executable=True)
        self.assertIn("ends in CRLF", self.log_of("RUN: ./crlf"))
        self.assertIn("there is no folder 'DIR/gone'", self.log_of("RUN: cd gone && true"))
        self.assertIn("'absent': command not found", self.log_of("RUN: absent"))

    def test_bash_names_the_line_that_failed(self):
        self.write("relit.yaml", "shell: bash\n")
        self.write("a.test", "RUN: true\nRUN: false\nRUN: true\n")
        self.assertIn("a.test:2", self.relit(".", status=1).stdout)


class Commands(ScratchTest):
    def test_split(self):
        self.write("in", b"lost\n#--- a\none\r\n//--- d/b c\r\n;--- empty\n;--- last\nx")
        self.relit("split", "in", "out")
        self.assertEqual([self.read(f"out/{name}") for name in ("a", "d/b c", "empty", "last")],
                         ["one\r\n", "", "", "x"])
        self.relit("split", "--leading-lines", "-", "out", stdin="\n#--- a\nthird\n")
        self.assertEqual(self.read("out/a"), "\n\nthird\n")

    def test_split_writes_nothing_for_a_bad_file(self):
        for text, message in [("#--- a\n#--- a\n", "in:2: error: '#--- a' occurs more than once"),
                              ("#--- \n", "in:1: error: empty part name"),
                              ("--- a\n", "no part separator was found"),
                              ("\ufeff#--- a\n", "byte order mark")]:
            self.write("in", text)
            self.assertIn(message, self.relit("split", "in", "out", status=1).stderr)
            self.assertFalse((self.folder / "out").exists())

    def test_split_refuses_a_special_file_before_it_looks_for_parts(self):
        os.mkfifo(self.folder / "fifo")
        self.assertIn("fifo: output cannot be a special file",
                      self.relit("split", "-", "fifo", status=1).stderr)
        self.assertTrue((self.folder / "fifo").is_fifo())

    def test_not(self):
        for arguments, status in [(["false"], 0), (["true"], 1), ([], 1), (["absent"], 1),
                                  (["sh", "-c", "kill $$"], 1), (["--crash", "false"], 1),
                                  (["--crash", "sh", "-c", "kill $$"], 0)]:
            self.relit("not", *arguments, status=status)

    def test_count(self):
        self.relit("count", "2", stdin="a\nb\nc")
        self.assertEqual(self.relit("count", "1", status=1).stderr, "Expected 1 lines, got 0.\n")
        self.relit("count", "1x", status=2)
        self.relit("count", status=2)

    def test_links(self):
        for name in ("not", "count", "split-file"):
            (self.folder / name).symlink_to(RELIT)
        self.call("./not", "./count", "1")
        self.call("./split-file", "-", "out", stdin="#--- a\nb\n")
        self.assertEqual(self.read("out/a"), "b\n")
