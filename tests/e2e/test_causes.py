"""Failures that went wrong in the same way are one group."""
import json
import re
from collections import defaultdict

from support import ScratchTest


class Causes(ScratchTest):
    def mismatch(self, name, expected, actual):
        self.write(f"{name}.test", f"RUN: echo '{actual}' | FileCheck %s\nCHECK: {expected}\n")

    def error(self, name, message, ending="exit 1"):
        self.write(f"{name}.err", message + "\n")
        self.write(f"{name}.test", f"RUN: sh -c 'cat %S/{name}.err >&2; {ending}'\n")

    def groups(self, *flags):
        by_cause = defaultdict(str)
        for path, test in sorted(self.results(*flags, ".", status=1).items()):
            by_cause[test["cause"]] += path.removesuffix(".test")
        return sorted(by_cause.values())

    def two_causes(self):
        for name in "abc":
            self.mismatch(name, f"row {name} needs pears", f"row {name} needs plums")
        for name in "yz":
            self.error(name, f"{name}.test:3: error: no widget")

    def test_the_same_words_replaced(self):
        self.mismatch("a", "%x = add nsw i32 1, 2", "%x = add nuw i32 1, 2")
        self.mismatch("b", "%y = mul nsw i64 %x, 7", "%3 = mul nuw i64 %x, 7")
        self.mismatch("c", "%y = mul nsw i64 %x, 7", "%y = mul exact i64 %x, 7")
        self.mismatch("d", "load a, align 4", "load a, align 8")
        self.mismatch("e", "store b, align 4", "store b, align 8")
        self.mismatch("f", "format version 4", "format version 8")
        self.write("want", "sub nsw r1\n")
        self.write("g.test", "RUN: echo sub nuw r1 | diff %S/want -\n")
        self.assertEqual(self.groups(), ["abg", "c", "de", "f"])

    def test_the_same_first_error(self):
        self.error("a", "/one/x.c:3:1: error: unknown type 'widget'\nx.c:4:1: error: more")
        self.error("b", "y.c:1:1: warning: bad\n/two/y.c:90:7: error: unknown type 'widget'")
        self.error("c", "x.c:3:1: error: unknown type 'gadget'")
        self.error("d", "Operand is null!\nsh: error: module is broken")
        self.error("e", "Block has no end!\nsh: error: module is broken")
        self.write("f.test", "RUN: grep pear /dev/null\n")
        self.write("g.test", "RUN: grep plum /dev/null\n")
        self.assertEqual(self.groups(), ["ab", "c", "d", "e", "f", "g"])

    def test_the_same_top_frames(self):
        for name, functions in (("a", "fold visit run main"), ("b", "fold visit run other"),
                                ("c", "fold lower run main")):
            frames = ["llvm::sys::PrintStackTrace", "abort", *functions.split()]
            self.error(name, f"Stack dump:\n0. Program arguments: {name}\n" + "\n".join(
                f" #{n} 0x{ord(name)}{n} {function}(int) /src/f.cpp:{n}"
                for n, function in enumerate(frames)), "kill -SEGV $$")
        self.assertEqual(self.groups(), ["ab", "c"])
        self.assertIn("a crash in fold", self.last.stdout)

    def test_filecheck_as_a_program_does_not_make_all_alike(self):
        self.write("relit.yaml", "shell: bash\n")
        for name, word in ("a", "plums"), ("b", "plums"), ("c", "limes"):
            self.write(f"{name}.test", f"""
                RUN: X={name}; printf 'x\\nrow %%s needs {word}\\n' $X | FileCheck %s
                CHECK: row {name} needs pears
                """)
        self.assertEqual(self.groups(), ["ab", "c"])

    def test_a_succinct_run_explains_a_cause_once_and_ends_with_the_groups(self):
        self.two_causes()
        during, end = self.relit("-s", "-j1", ".", status=1).stdout.split("5 failures have 2")
        self.assertEqual(during.count("reproduce:"), 2)
        self.assertEqual(during.count(", same cause as a.test)"), 2)
        self.assertEqual(re.findall(r"^(\d) tests \[\w{8}\]: (.*)", end, re.M),
                         [("3", "'pears' became 'plums'"), ("2", "no widget")])
        self.assertIn("input:1 | row a needs plums", end)
        self.assertIn("tests: a.test, b.test, c.test", end)
        self.assertNotIn("causes", self.relit("-q", ".", status=1).stdout)

    def test_shards_agree_on_causes(self):
        self.two_causes()
        whole = {test["name"]: test["cause"] for test in self.results(".").values()}
        for shard in "12":
            self.relit(f"--shard={shard}/2", "-o", f"{shard}.json", ".", status=1)
        merged = self.relit("merge", "-o", "all.json", "1.json", "2.json", status=1)
        self.assertIn("5 failures have 2 causes:", merged.stdout)
        tests = json.loads(self.read("all.json"))["tests"]
        self.assertEqual({test["name"]: test["cause"] for test in tests}, whole)

    def test_a_group_is_rerun_and_updated_on_its_own(self):
        self.two_causes()
        self.mismatch("d", "total of 1", "total of 2")
        flag = "--cause=" + self.results(".")["a.test"]["cause"]
        self.assertEqual(self.groups(flag), ["abc"])
        self.relit(flag, "--update", ".")
        self.assertIn("none of these tests had the cause", self.relit(flag, ".", status=2).stderr)
        self.assertEqual(self.groups("--filter-failed"), ["d", "yz"])
