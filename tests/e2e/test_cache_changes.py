"""Through 200 seeded changes to what tests use, the cache's verdicts are those of a plain run."""
import os
import random
import re
import shutil
from collections import Counter
from pathlib import Path

from cache_support import CacheTest, compile_c

SEED = int(os.environ.get("CACHE_SEED", "7"))
CHANGES = 200

TESTS = {
    "read": "grep good %S/in/read",
    "builtin-read": "FileCheck %S/in/checks < %S/in/text",
    "missing": "test ! -e %S/in/maybe/missing",
    "builtin-missing": "not cat %S/in/builtin-missing",
    "listing": "ls %S/in/listed | count 1",
    "builtin-listing": "diff -r %S/in/left %S/in/right",
    "link": "grep good %S/in/link",
    "folder-link": "cd %S/in/folder-link && grep good ../word",
    "permission": "%S/bin/guarded",
    "program": "program",
    "search": "sh -c shadowed",
    "script": "script",
    "library": "linked",
    "loader": "loaded",
    "keyed/key": "test %word = good && printenv WORD | grep good",
}
# The first good word and the bad one are of one size.
GOOD, BAD = ("good", "good too"), ("evil",)


class RandomChanges(CacheTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(SEED)
        self.programs = {word: compile_c(f"int main() {{ return {int(word in BAD)}; }}"
                                         f'const char *word = "{word}";') for word in GOOD + BAD}
        self.libraries = {word: compile_c(f'int status = {int(word in BAD)}; char w[] = "{word}";',
                                          "-shared", "-fPIC") for word in GOOD + BAD}
        self.loader = Path(re.search(rb"/[^\0]*/ld[^\0]*", self.programs["good"])[0].decode())
        self.write_suite()

    def write_suite(self):
        for name, command in TESTS.items():
            self.write(f"{name}.test", f"RUN: {command}\n")
        for word in GOOD + BAD:
            self.write(f"in/{word}/word", word)
            self.write(f"in/{word}/below/.keep", "")
        for name in ("in/listed/one", "in/left/one", "in/right/one"):
            self.write(name, "")
        for name in ("bin/guarded", "later/shadowed"):
            self.write(name, self.programs["good"], executable=True)
        self.write("bin/script", f"#!{self.folder}/bin/middle\n", executable=True)
        self.write("bin/middle", f"#! {self.folder}/bin/engine -x\n", executable=True)
        self.settings = {}
        for change in self.changes().values():
            change("good")
        self.write("bin/linked", compile_c(
            "extern int status; int main() { return status; }", f"-L{self.folder}/lib", "-ls",
            f"-Wl,-rpath,{self.folder}/early:{self.folder}/lib"), executable=True)
        self.write("bin/loaded", compile_c(
            "int main() {}", f"-Wl,--dynamic-linker={self.folder}/lib/loader"), executable=True)

    def rewrite(self, name, content, executable=False):
        """By turns as a new file, and in place with the old times."""
        path = self.folder / name
        before = path.stat() if path.exists() else None
        if before and self.random.random() < 0.5:
            path.unlink()
        self.write(name, content, executable)
        if before:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def let_exist(self, name, exists, content=b""):
        if exists:
            self.write(name, content, executable=True)
        else:
            (self.folder / name).unlink(missing_ok=True)

    def link(self, name, target):
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).symlink_to(target)

    def set_word(self, where, word):
        self.settings[where] = word.split()[0]
        self.write("relit.yaml", f"""
            suffixes: [.test]
            exec_root: run
            path: [bin, later]
            substitutions: {{"%word": {self.settings.get("substitution")}}}
            """)
        self.write("keyed/relit.local.yaml",
                   f"environment: {{WORD: {self.settings.get('variable')}}}\n")

    def change_missing(self, word):
        shutil.rmtree(self.folder / "in/maybe", ignore_errors=True)
        if word != "good":
            self.write("in/maybe/" + ("missing" if word in BAD else "other"), "")

    def changes(self):
        """Each takes a word, and makes one test fail if the word is bad."""
        loader, guarded = self.loader.read_bytes(), self.folder / "bin/guarded"
        return {
            "file": lambda w: self.rewrite("in/read", w),
            "input of a builtin": lambda w: self.rewrite("in/text", w),
            "check file": lambda w: self.rewrite("in/checks", f"CHECK: {w[:4]}\n"),
            "failed look-up": self.change_missing,
            "failed look-up of a builtin": lambda w: self.let_exist("in/builtin-missing", w in BAD),
            "listing": lambda w: self.let_exist("in/listed/two", w in BAD),
            "listing of a builtin": lambda w: self.let_exist("in/right/two", w in BAD),
            "link": lambda w: self.link("in/link", f"{w}/word"),
            "link to a folder": lambda w: self.link("in/folder-link", f"{w}/below"),
            "permission": lambda w: guarded.chmod(0o644 if w in BAD else 0o755),
            "program": lambda w: self.rewrite("bin/program", self.programs[w], True),
            "earlier in PATH": lambda w: self.let_exist("bin/shadowed", w != "good",
                                                        self.programs[w]),
            "interpreter": lambda w: self.rewrite("bin/engine", self.programs[w], True),
            "library": lambda w: self.rewrite("lib/libs.so", self.libraries[w]),
            "earlier library": lambda w: self.let_exist("early/libs.so", w != "good",
                                                        self.libraries[w]),
            "loader": lambda w: self.rewrite("lib/loader",
                                             bytes(len(loader)) if w in BAD else loader, True),
            "test file": lambda w: self.rewrite("own.test", f"RUN: echo {w} | grep good\n"),
            "substitution": lambda w: self.set_word("substitution", w),
            "variable": lambda w: self.set_word("variable", w),
        }

    def test_cached_verdicts_equal_uncached_ones(self):
        changes = self.changes()
        last, broken, traps, hits = self.cached_results(), [], Counter(), 0
        for step in range(CHANGES):
            if broken and self.random.random() < 0.3 * len(broken):
                kind, word = broken.pop(0), self.random.choice(GOOD)
            else:
                untried = sorted(set(changes) - set(traps) - set(broken))
                kind = self.random.choice(untried or sorted(changes))
                word = self.random.choice(GOOD + BAD * 4)
                broken += [kind] * (word in BAD)
            changes[kind](word)
            results = self.cached_results()
            self.assertEqual({path: result["code"] for path, result in results.items()},
                             self.codes("--no-cache", "."), f"step {step}: {kind} made {word}")
            hits += sum("cached" in result for result in results.values())
            traps.update(kind for path, result in results.items()
                         if (last[path]["code"], result["code"]) == ("PASS", "FAIL"))
            last = results
        self.assertCountEqual(traps, changes, "each kind of change must have spoilt a stored pass")
        self.assertGreater(hits, CHANGES * len(last) / 2)
