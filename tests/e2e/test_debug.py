"""relit debug, and the command that a failure gives for it."""
import re
import shutil
import unittest

from support import ScratchTest, Terminal, find_lit

SECRET = "made-up-token-123"


class Debugging(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("spy", '#!/bin/sh\necho "$PWD $MOOD [$*] $(cat)"\nexit 7\n', executable=True)
        self.write("s/a.test", """
            RUN: mkdir -p %t && cd %t && export MOOD=calm
            RUN: echo 'pear  tree' > words
            RUN: cat words | not not tr a-z A-Z \\
            RUN:   | sed s/TREE/BUSH/ | FileCheck %s
            RUN: touch %S/later
            CHECK: PLUM
            """)

    def each_shell(self):
        """The last makes bash itself run the lines."""
        for shell, first in ("internal", ""), ("bash", ""), ("bash", "X=$HOME; "):
            self.write("s/relit.yaml", f"shell: {shell}\n")
            self.write("s/a.test", self.read("s/a.test").replace("mkdir", first + "mkdir"))
            yield

    def test_it_prints_what_the_line_gives_filecheck(self):
        for _ in self.each_shell():
            for place in "s/a.test", "s/a.test:3", "s/a.test:4:1:":
                done = self.relit("debug", place, status=1)
                self.assertEqual(done.stdout, "PEAR  BUSH\n")
                self.assertIn("CHECK: PLUM", done.stderr)
        self.assertFalse((self.folder / "s/later").exists())

    def test_any_stage_starts_under_a_command_as_it_would_in_the_test(self):
        folder = self.folder / "s/Output/a.test.tmp"
        for _ in self.each_shell():
            for flags, call in (([], "[tr a-z A-Z] pear  tree"),
                                (["--stage=3"], "[sed s/TREE/BUSH/] PEAR  TREE"),
                                (["--stage=cat"], "[cat words] ")):
                done = self.relit("debug", "--under", "./spy", *flags, "s/a.test:3", status=7)
                self.assertEqual(done.stdout, f"{folder} calm {call}\n")

    def test_a_shell_opens_where_the_line_would_start(self):
        for _ in self.each_shell():
            done = self.relit("debug", "--shell", "s/a.test:3", stdin="echo $MOOD; cat words",
                              env={"SHELL": "/bin/sh"})
            self.assertEqual(done.stdout, "calm\npear  tree\n")

    def test_an_earlier_failure_is_named_and_is_no_success(self):
        self.write("b.test", "RUN: false\nRUN: echo reached\n")
        done = self.relit("debug", "b.test:2", status=1)
        self.assertEqual(done.stdout, "reached\n")
        self.assertIn("line 1 fails first", done.stderr)
        self.write("b.test", "RUN: true\nRUN: echo reached\n")
        self.assertIn("no RUN line fails", self.relit("debug", "b.test").stderr)

    def test_what_cannot_be_done_is_said(self):
        self.write("s/b.test", "REQUIRES: absent\nRUN: true\n")
        for arguments, message in [
                (["s/a.test:6"], "line 6 is no RUN line; name one of 1, 2, 3, 5"),
                (["s"], "name one test, not 2"),
                (["s/b.test"], "unavailable features: absent"),
                (["--under=absent", "s/a.test"], "'absent': command not found"),
                (["--under=./spy", "--stage=9", "s/a.test:3"], "1 cat, 2 tr, 3 sed, 4 FileCheck")]:
            with self.subTest(arguments):
                self.assertIn(message, self.relit("debug", *arguments, status=2).stderr)

    @unittest.skipUnless(shutil.which("gdb"), "needs gdb")
    def test_gdb_has_the_terminal_and_its_program_has_the_input(self):
        terminal = Terminal(self, "debug", "--under=gdb -q -nx", "s/a.test:3", DEBUGINFOD_URLS="")
        for awaited, keys in ("(gdb) ", "\x03"), ("Quit", "run\n"), ("PEAR  TREE", "quit 5\n"):
            terminal.read_until(awaited)
            terminal.type(keys)
        self.assertEqual(terminal.wait(), 5)


class ReproduceLine(ScratchTest):
    def paste(self, output, **settings):
        command = re.search(r"reproduce: (.*)", output)[1]
        return self.call("bash", "-c", command, status=1, **settings).stdout

    def test_it_finds_a_test_whose_sources_lie_elsewhere(self):
        self.write("my tools/tool", '#!/bin/sh\necho "$GREETING $1"\n', executable=True)
        self.write("my build/relit.yaml", "source_root: ../src\nenvironment: {GREETING: hello}\n")
        self.write("src/sub/it's\t.test", "RUN: true\nRUN: tool you && false\n")
        output = self.relit("--path", "my tools", "my build", status=1).stdout
        self.assertEqual(self.paste(output), "hello you\n")

    @unittest.skipUnless(find_lit(), "needs lit")
    def test_it_carries_lits_parameters_but_no_secret(self):
        self.write("build/lit.site.cfg", """
            import lit.formats, os
            config.name, config.suffixes = "s", [".test"]
            config.test_format = lit.formats.ShTest(execute_external=True)
            config.test_source_root = os.path.dirname(__file__) + "/../src"
            config.test_exec_root = os.path.dirname(__file__) + "/out"
            config.environment["AUTH"] = lit_config.params["auth"] + lit_config.params["more"]
            """)
        self.write("src/a.test", 'RUN: echo "$AUTH" | wc -c && false\n')
        env = {"CI_TOKEN": SECRET, "LIT_OPTS": f"-Dmore={SECRET}"}
        done = self.relit(f"--lit={find_lit()}", f"-Dauth=Bearer {SECRET}", "build", "--github",
                          "-o", "r.json", "--html=r.html", "--tap=r.tap", "--junit=r.xml",
                          status=1, env=env)
        for text in done.stdout, done.stderr, *(self.read(p) for p in self.folder.glob("r.*")):
            self.assertNotIn(SECRET, text)
        self.assertEqual(self.paste(done.stdout, env=env), f"{len('Bearer ' + 2 * SECRET) + 1}\n")
