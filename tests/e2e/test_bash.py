"""A script for bash has the same effects whether relit runs it or bash does."""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import bash_scripts
from support import RELIT, ScratchTest

SEED = int(os.environ.get("BASH_TEST_SEED", "1"))
COUNT = int(os.environ.get("BASH_TEST_COUNT", "60"))

# It waits for its pipe to close, or else for far longer than that takes.
SLOW_WRITER = """
import os, select, signal, sys
signal.signal(signal.SIGPIPE, signal.SIG_IGN if sys.argv[1:] else signal.SIG_DFL)
select.select([1], [], [], 20)
os.write(1, b"x")
"""

Outcome = tuple[int, dict[str, bytes]]


class BashSuite(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("relit.yaml", "shell: bash\nsuffixes: [.test]\nenvironment: {V: v}\n")

    def run_scripts(self, scripts: list[list[str]]) -> list[dict]:
        for number, lines in enumerate(scripts):
            self.write(f"{number}.test", "".join(f"RUN: {line}\n" for line in lines).encode())
        results = self.results("-a", "-j4", ".", env={"PATH": "/usr/bin:/bin", "HOME": "/home"})
        return [results[f"{number}.test"] for number in range(len(scripts))]

    def went_to_bash(self, number: int) -> bool:
        return (self.folder / f"Output/{number}.test.script").exists()


class AgainstBash(BashSuite):
    def files_of(self, number: int) -> dict[str, bytes]:
        """Without the folder of the links, which differs between the two runs."""
        scratch = self.folder / f"Output/{number}.test.tmp"
        return {str(path.relative_to(scratch)): re.sub(rb"/\S*/not\n", b"not\n", path.read_bytes())
                for path in scratch.rglob("*") if path.is_file()}

    def run_in_bash(self, number: int, lines: list[str], links: Path) -> Outcome:
        script = self.folder / f"Output/{number}.test.script"
        values = {"%%": "%", "%S": str(self.folder), "%t": str(script.with_suffix(".tmp"))}
        text = "set -o pipefail;" + " &&\n".join(f"{{ {line}; }}" for line in lines) + "\n"
        script.write_text(re.sub("%[%St]", lambda found: values[found[0]], text))
        done = subprocess.run(["bash", script], cwd=self.folder, input=b"", capture_output=True,
                              env={"PATH": f"{links}:/usr/bin:/bin", "HOME": "/home", "V": "v"})
        return done.returncode, self.files_of(number)

    def test_random_scripts_leave_the_same_status_and_files(self) -> None:
        for name, text in bash_scripts.INPUTS.items():
            self.write(f"Inputs/{name}", text.encode(), executable=name.startswith("bin/"))
        for name, target in bash_scripts.LINKS.items():
            (self.folder / "Inputs" / name).symlink_to(target)
        generator = bash_scripts.Scripts(SEED)
        scripts = [generator.script() for _ in range(COUNT)]
        ours = [(int(result["output"].split()[2]), self.files_of(number))
                for number, result in enumerate(self.run_scripts(scripts))]
        own = [number for number in range(COUNT) if not self.went_to_bash(number)]
        self.assertGreater(len(own), COUNT // 2)
        shutil.rmtree(self.folder / "Output")
        links = self.folder / "Output/links"
        links.mkdir(parents=True)
        for tool in "FileCheck", "not", "count":
            (links / tool).symlink_to(RELIT)
        for number in own:
            with self.subTest("\n".join(scripts[number])):
                self.assertEqual(ours[number], self.run_in_bash(number, scripts[number], links))


class Verdicts(BashSuite):
    def check(self, cases: list[tuple[str, str]], in_bash: bool) -> None:
        results = self.run_scripts([["mkdir %t && cd %t", line] for line, _ in cases])
        for number, (line, verdict) in enumerate(cases):
            with self.subTest(line):
                self.assertEqual(results[number]["code"], verdict, results[number]["output"])
                self.assertEqual(self.went_to_bash(number), in_bash)

    def test_what_relit_runs_by_itself(self) -> None:
        self.check([
            ("yes | head -1", "FAIL"),
            ("not yes | head -1", "FAIL"),
            ("seq 100000 | true", "FAIL"),
            ("seq 100000 | not FileCheck none", "FAIL"),
            ("seq 100000 | not count many1 2", "FAIL"),
            ("seq 100000 | not diff - none", "FAIL"),
            ("touch a && seq 100000 | not diff - a", "PASS"),
            (f"echo {'x' * 100_000} | head -c 0", "FAIL"),
            ("echo x | head -c 0", "PASS"),
            ("seq 100000 | count 100000", "PASS"),
            ("seq 100000 > a && seq 100000 | diff a -", "PASS"),
            ("mkfifo p && seq 3 > p | cat p | count 3", "PASS"),
            ("mkfifo p && sh -c '(cat p; echo late; touch done) &' && echo > p && "
             "sh -c 'until test -f done; do sleep 0.01; done'", "PASS"),
            ("rm -r %t && mkdir %t && touch a", "FAIL"),
            ("echo -e '#!/bin/sh\\necho $0' > s && chmod +x s && ./s | grep -Fx ./s", "PASS"),
            ("mkdir d && mkdir d", "FAIL"),
            ("absent || true", "PASS"),
            ("cat < none || true", "PASS"),
            ("mkdir bin && export PATH=%t/bin:/usr/bin:/bin && ls && cp /bin/false bin/ls && ls",
             "PASS"),
        ], in_bash=False)

    def test_a_slow_writer_finds_its_pipe_closed_where_nothing_was_going_to_read_it(self) -> None:
        self.write("slow", f"#!{sys.executable} -S{SLOW_WRITER}", executable=True)
        self.check([
            ("%S/slow | not FileCheck none", "FAIL"),
            ("%S/slow | not FileCheck %s", "FAIL"),
            ("%S/slow | not FileCheck --unknown %s", "FAIL"),
            ("%S/slow | not count 1 2", "FAIL"),
            ("%S/slow | not split-file - a b", "FAIL"),
            ("%S/slow | FileCheck --version", "FAIL"),
            ("not %S/slow handles | not FileCheck none", "PASS"),
            ("not %S/slow | not FileCheck none", "FAIL"),
            ("yes | not FileCheck none || true", "PASS"),
            ("echo x | not FileCheck none", "PASS"),
        ], in_bash=False)

    def test_a_file_that_the_writer_makes_comes_too_late_for_the_reader(self) -> None:
        late = "sh -c 'yes | head -c 99999 > f; cat f; echo CHECK: y > g' | "
        self.check([(late + "FileCheck g", "FAIL"), (late + "diff f -", "FAIL")], in_bash=False)

    def test_a_program_is_sought_where_it_was_first_found(self) -> None:
        first = "mkdir bin && cp /bin/true bin/ls && export PATH=%t/bin:/usr/bin:/bin && ls && "
        self.check([(first + "rm bin/ls && ls", "FAIL"),
                    (first + "chmod -x bin/ls && ls | cat", "FAIL"),
                    (first + "rm bin/ls && env ls", "PASS")], in_bash=False)

    def test_what_goes_to_bash(self) -> None:
        self.check([(line, "PASS") for line in (
            "test $V = v", "touch a && test [ab] = a", "test ~ = /home", "echo {a,b} | grep 'a b'",
            "! true | false", "V=w printenv V | grep w", "true & wait", "cat <<< x | grep x",
            "touch a && export LC_ALL=en_US && ls *", "export BASH_XTRACEFD=1",
            "echo x > /dev/stdout | grep x", "true | true < %s")], in_bash=True)

    def test_a_variable_that_changes_bash_sends_every_test_there(self) -> None:
        self.write("start.sh", "greet() { :; }\n")
        self.write("relit.yaml", f"shell: bash\nenvironment: {{BASH_ENV: {self.folder}/start.sh}}")
        self.check([("greet", "PASS")], in_bash=True)

    def test_failures_are_explained(self) -> None:
        self.write("wanted", "pear\n")
        self.write("a.test", "RUN: echo plum 1 | FileCheck %s\nCHECK: plum 2\n")
        self.write("b.test", "RUN: echo plum | diff -b %S/wanted -\n")
        self.write("c.test", "RUN: absent 2>&1 | count 1\n")
        shown = self.relit(".", status=1).stdout
        for words in "a.test:2", "pear", "'absent': command not found":
            self.assertIn(words, shown)
        self.assertNotIn("bash exited", shown)
