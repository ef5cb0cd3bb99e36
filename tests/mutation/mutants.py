"""Small changes to the matcher's source, and a copy of the project in which to build each."""
import hashlib
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]

OPERATORS = {"==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">", "&&": "||",
             "||": "&&", "+": "-", "-": "+", "+=": "-=", "-=": "+="}
# clang-format puts white space around a binary operator, and not around a unary one.
OPERATOR = r"(?<=\s)(?:" + "|".join(map(re.escape, OPERATORS)) + r")(?=\s)"
CONSTANT = r"(?<![\w.])(?:0|[1-9]\d*)(?![\w.])"
NOT_CODE = r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^#include[^\n]*"""


class Mutant(NamedTuple):
    path: str  # From the project's root.
    offset: int
    line: int
    old: str
    new: str
    name: str  # Stays the same through edits to other lines.

    def __str__(self):
        return f"{self.path}:{self.line}: {self.old} to {self.new}"


def mutants_of(root, path, constants):
    text = (root / path).read_text()
    wanted = OPERATOR + "|" + CONSTANT if constants else OPERATOR
    lines, seen = text.split("\n"), Counter()
    for found in re.finditer(f"{NOT_CODE}|({wanted})", text, re.DOTALL | re.MULTILINE):
        if old := found[1]:
            line = text.count("\n", 0, found.start()) + 1
            code = lines[line - 1].strip()
            seen[code] += 1
            yield Mutant(path, found.start(), line, old, OPERATORS.get(old) or str(int(old) + 1),
                         f"{path} {seen[code]} {code}")


def shuffled_mutants(root, seed, under=("matcher",), constants=False):
    """Every change of one operator, or also of one constant, in an order that the seed fixes.

    An edit to the matcher leaves the order of the changes on other lines as it is.
    """
    paths = (str(path.relative_to(root)) for path in sorted(root.glob("matcher/*/*.c")))
    mutants = [mutant for path in paths if path.startswith(tuple(under))
               for mutant in mutants_of(root, path, constants)]
    return sorted(mutants, key=lambda m: hashlib.sha256(f"{seed} {m.name}".encode()).digest())


class ProjectCopy:
    """The matcher and its cases in `folder`. A folder that is used again keeps its objects."""

    def __init__(self, folder, cflags="-O0"):
        self.root, self.cflags = Path(folder).resolve(), cflags
        self.programs = self.root / "build/bin"
        # A run that was killed leaves the object of its last change, newer than the source.
        objects = sorted(self.root.glob("build/obj/matcher/*/*.o"), key=os.path.getmtime)
        for path in objects[-1:]:
            path.unlink()
        # make rebuilds a missing object only if its library is out of date too.
        shutil.rmtree(self.root / "build/lib", ignore_errors=True)
        for part in "base", "matcher", "cases", "expected":
            shutil.rmtree(self.root / part, ignore_errors=True)
            shutil.copytree(ROOT / part, self.root / part)
        shutil.copy(ROOT / "Makefile", self.root)
        if not self.make():
            raise RuntimeError(f"the unchanged matcher does not build in {self.root}")

    def make(self):
        command = ["make", "-s", "build/bin/profmatch", f"CFLAGS={self.cflags}"]
        return subprocess.run(command, cwd=self.root, capture_output=True).returncode == 0

    def each_built(self, mutants, count):
        """Yields the first `count` mutants that compile, each while profmatch has just that one."""
        for mutant in mutants:
            if count == 0:
                return
            source = self.root / mutant.path
            text, before = source.read_text(), source.stat()
            source.write_text(
                text[:mutant.offset] + mutant.new + text[mutant.offset + len(mutant.old):])
            try:
                if self.make():
                    count -= 1
                    yield mutant
            finally:
                source.write_text(text)
                os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
                (self.root / "build/obj" / mutant.path).with_suffix(".o").unlink(missing_ok=True)
