#!/usr/bin/env python3
"""Compares the shell with lit's: on the end-to-end cases, and on random command lines.

For a random line, the verdict, the exit status and every file that it leaves must agree.
"""
import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "tests/e2e"))
import shell_cases  # noqa: E402

SETUP = "seq 3 > a && seq 2 5 > b && printf ' 1\\r\\n2  3\\n' > c && mkdir d && " \
    "sh -c 'for n in $(seq 30); do ln a d/out$n; done'\n"
PIECES = ["a", "b", "x", "1", "2", "-", "=", "$V", "#", "'p q'", '"p q"', "''", '"\\""', '"\\$"',
          '"\\n"', "\\n", "\\ ", "\\;", "'|'", "'*'", "?", "[ab]", "é"]
COMMANDS = ["true", "false", "sh -c 'echo o; echo e >&2; exit 2'", "sh -c 'kill -ABRT $$'", "sort",
            "seq 4", "cat", "cat a", "cat c b", "cat -v c", "cat none", "count 3", "count 0",
            "diff a a", "diff a b", "diff -u a -", "diff -U1 -w c a", "diff -b b c", "printenv V",
            "absent", "mkdir d/e", "rm -f none", "cd d", "export V=2", ":"]
PREFIXES = ["", "", "", "", "", "not ", "! ", "not not ", "env V=1 ", "env -u V not "]
REDIRECTS = ["> {}", ">{}", ">> {}", "2> {}", "2>>{}", "&> {}", ">& {}", "2>&1", "2>&1",
             "< %t/d/{}"]


class Lines:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.files = 0

    def some(self, items, most):
        return self.random.choices(items, k=self.random.randint(0, most))

    def fresh_file(self):
        self.files += 1
        return f"out{self.files}"

    def command(self):
        if self.random.random() < 0.25:
            words = ["".join(self.some(PIECES, 3)) for _ in range(3)]
            text = "printf '[%%s]' " + " ".join(words) + " "
        else:
            text = self.random.choice(COMMANDS)
        redirects = [each.format(self.fresh_file()) for each in self.some(REDIRECTS, 2)]
        return " ".join([self.random.choice(PREFIXES) + text, *redirects])

    def pipeline(self):
        commands = [self.command() for _ in range(self.random.choice([1, 2]))]
        if self.random.random() < 0.25:
            # lit takes a middle command's input once the last has ended, so here that waits for it.
            middle = self.random.choice(PREFIXES) + self.random.choice(COMMANDS)
            commands[1:] = [middle + self.random.choice(["", " 2>&1"]), "sort"]
        return self.random.choice([" | ", "|"]).join(commands) + f" > {self.fresh_file()}"

    def line(self):
        self.files = 0
        return self.pipeline() + "".join(
            operator + self.pipeline() for operator in self.some([" && ", " || ", " ; ", ";"], 2))


def run(runner, folder, lines, bash, tools):
    """Give each line's verdict, exit status and files."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "lit.cfg.py").write_text(
        "import lit.formats\nconfig.name = 'shell'\nconfig.suffixes = ['.test']\n"
        f"config.test_format = lit.formats.ShTest({bash})\n")
    for number, line in enumerate(lines):
        (folder / f"{number}.test").write_text(shell_cases.test_file(line))
    subprocess.run([runner, "-q", "--path", tools, "-o", folder / "r.json", folder],
                   capture_output=True,
                   env={**os.environ, "PYTHONPATH": str(tools.parent / "utils/lit")})
    found = {}
    for test in json.loads((folder / "r.json").read_text())["tests"]:
        name = test["name"].split(" :: ")[1]
        scratch = folder / "Output" / f"{name}.tmp"
        files = {str(path.relative_to(scratch)): path.read_bytes()
                 for path in scratch.rglob("*") if path.is_file()}
        status = test["output"].partition("\n")[0] if test["code"] == "FAIL" else ""
        found[int(name.partition(".")[0])] = (test["code"], status, files)
    return [found[number] for number in range(len(lines))]


def agree(wanted, got):
    # When the shell itself ends a test, lit has started part of the pipeline already.
    depth = 2 if wanted[0] == "UNRESOLVED" or wanted[1].endswith(" 127") else 3
    return wanted[:depth] == got[:depth]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500)
    options = parser.parse_args()
    tools = Path(subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip())
    generator = Lines(options.seed)
    lines = [SETUP + "RUN: " + generator.line() for _ in range(options.count)]
    differences = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "suite")
        for cases, bash in [(shell_cases.INTERNAL, False), (shell_cases.BASH, True)]:
            theirs = run(tools / "lit", folder, [case[0] for case in cases], bash, tools)
            differences += [f"{case[0]}\n  lit gives {got[0]}, not {case[-1]}"
                            for case, got in zip(cases, theirs) if got[0] != case[-1]]
        theirs = run(tools / "lit", folder, lines, False, tools)
        ours = run(ROOT / "build/bin/relit", folder, lines, False, tools)
    differences += [f"{line.splitlines()[-1]}\n  lit   {wanted}\n  relit {got}"
                    for line, wanted, got in zip(lines, theirs, ours) if not agree(wanted, got)]
    total = len(lines) + len(shell_cases.INTERNAL) + len(shell_cases.BASH)
    print(*differences[:20], f"{total - len(differences)} of {total} agree with lit", sep="\n")
    return bool(differences)


if __name__ == "__main__":
    sys.exit(main())
