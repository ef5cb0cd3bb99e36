"""The cache and the times of files."""
import os
import sys

from cache_support import CacheTest, compile_c


class Times(CacheTest):
    def is_hit_after_touching(self, name):
        self.assertEqual(self.cached_results()["t.test"]["code"], "PASS")
        self.assertIn("cached", self.cached_results()["t.test"], self.last.stdout)
        os.utime(self.folder / name, (3e8, 3e8))
        return "cached" in self.cached_results()["t.test"]

    def test_a_pass_that_may_rest_on_a_time_is_not_served_after_it_changes(self):
        self.write("in/Makefile", "new: old\n\tfalse")
        for line in ("make -q -C %S/in", "test %S/in/new -nt %S/in/old", "tar cf %t -C %S in",
                     "gzip < %S/in/new > %t", "sh -c 'stat %S/in/new'"):
            with self.subTest(line):
                os.utime(self.write("in/old", ""), (4e8, 4e8))
                self.write("in/new", "")
                self.write("t.test", f"RUN: {line}")
                self.assertFalse(self.is_hit_after_touching("in/new"))
                self.assertIn("the time of", self.last.stdout)

    def test_a_source_or_script_that_asks_for_a_time(self):
        for command, text in (("cc -E -xc", "__TIMESTAMP__"),
                              ("cc -E -xc", '#pragma GCC dependency "data"'),
                              (f"{sys.executable} -BS", "import os; os.fstat(0).st_mtime")):
            with self.subTest(text):
                self.write("in/source", text + "\n")
                self.write("in/data", "")
                self.write("t.test", f"RUN: {command} %S/in/source < %S/in/data")
                self.assertFalse(self.is_hit_after_touching("in/data"))
                self.assertIn("the time of", self.last.stdout)

    def test_the_time_of_a_file_that_is_only_read_or_run_makes_no_difference(self):
        self.write("bin/tool", compile_c("int main() { return 0; }"), executable=True)
        self.write("data", "plum")
        self.write("t.test", "RUN: sh -c 'tool && grep plum %S/data'")
        for name in ("bin/tool", "data", "t.test"):
            self.assertTrue(self.is_hit_after_touching(name), self.last.stdout)
