"""The GoogleTest format, with a real GoogleTest program."""
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import ScratchTest, find_lit

PROGRAM = r"""
#include <gtest/gtest.h>
#include <unistd.h>
static bool poisoned;
static bool asked(const char *what) { return std::string(getenv("DO") ?: "") == what; }
static bool fails() { return asked("fail") || asked("fail in fixture too"); }
static void dawdle() { if (asked("slow") || asked("hang together")) usleep(550000); }
TEST(Math, Adds) { EXPECT_EQ(2, 1 + 1); poisoned = true; dawdle(); }
TEST(Math, Divides) { EXPECT_EQ(3, fails() ? 4 : 3) << "bad \xff byte"; dawdle(); }
TEST(Math, DISABLED_Later) { FAIL(); }
TEST(Misc, Skips) { GTEST_SKIP(); }
TEST(Misc, Ends) {
    if (asked("crash") || (asked("crash together") && poisoned)) abort();
    if (asked("exit")) exit(0);
    if (asked("hang") || (asked("hang together") && poisoned)) pause();
    dawdle();
    if (asked("fail at exit")) atexit([] { _exit(1); });
}
struct Sized : testing::TestWithParam<int> {
    static void TearDownTestSuite() { EXPECT_FALSE(asked("fail in fixture too")); }
};
TEST_P(Sized, Fits) { EXPECT_LT(GetParam(), 9); dawdle(); }
INSTANTIATE_TEST_SUITE_P(Small, Sized, testing::Values(1));
"""
PASSING = {f"bin/MyTests/{case}": "PASS"
           for case in ("Math/Adds", "Math/Divides", "Misc/Ends", "Small/Sized/Fits/0")}


@unittest.skipUnless(Path("/usr/include/gtest/gtest.h").exists(), "needs GoogleTest")
class GoogleTest(ScratchTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name, "MyTests")
        subprocess.run(["c++", "-xc++", "-", "-o", cls.program, "-lgtest", "-lgtest_main",
                        "-pthread"], input=PROGRAM.encode(), check=True)

    def setUp(self):
        super().setUp()
        (self.folder / "bin").mkdir()
        shutil.copy(self.program, self.folder / "bin")

    def codes_when(self, action, *flags, status=1):
        self.write("relit.yaml", "format: googletest\nsuffixes: [Tests]\n"
                   f"environment: {{DO: {action}}}")
        return self.codes("-j1", *flags, ".", status=status)

    def test_each_case_is_a_test(self):
        self.assertEqual(self.codes_when("nothing", status=0), PASSING)
        self.assertIn("Skipped: 1", self.last.stdout)
        self.assertEqual(self.codes_when("fail", "--filter=Adds", status=0),
                         {"bin/MyTests/Math/Adds": "PASS"})

    def test_a_failure_shows_its_message(self):
        self.assertEqual(self.codes_when("fail"), {**PASSING, "bin/MyTests/Math/Divides": "FAIL"})
        self.assertIn("--gtest_filter=Math.Divides", self.last.stdout)
        self.assertIn(r"bad \xff byte", self.last.stdout)

    def test_the_case_that_ends_the_program_takes_the_blame(self):
        for action in ("crash", "exit", "fail at exit", "crash together"):
            self.assertEqual(self.codes_when(action), {**PASSING, "bin/MyTests/Misc/Ends": "FAIL"})
        self.assertEqual(self.codes_when("hang", "--timeout=2"),
                         {**PASSING, "bin/MyTests/Misc/Ends": "TIMEOUT"})

    def test_a_fixtures_failure_does_not_hide_behind_a_cases(self):
        self.assertEqual(
            self.codes_when("fail in fixture too", "--xfail=bin/MyTests/Math/Divides"),
            {**PASSING, "bin/MyTests/Math/Divides": "XFAIL",
             "bin/MyTests/Small/Sized/Fits/0": "FAIL"})

    def test_times_may_add_up_to_the_timeout_but_hide_no_hang(self):
        self.assertEqual(self.codes_when("slow", "--timeout=2", status=0), PASSING)
        self.assertEqual(self.codes_when("hang together", "--timeout=2"),
                         {**PASSING, "bin/MyTests/Misc/Ends": "TIMEOUT"})

    def test_a_program_that_cannot_list_its_cases_fails(self):
        self.write("bin/BadTests", "#!/bin/sh\nexit 3\n", executable=True)
        self.assertEqual(self.codes_when("nothing"),
                         {**PASSING, "bin/BadTests/failed_to_discover_tests_from_gtest": "FAIL"})
        self.write("bin/BadTests", "#!/bin/sh\nexec sleep 600\n", executable=True)
        self.assertEqual(self.codes("--timeout=0.1", "bin/BadTests", status=1),
                         {"bin/BadTests/failed_to_discover_tests_from_gtest": "FAIL"})

    @unittest.skipUnless(find_lit(), "needs lit")
    def test_through_a_lit_configuration(self):
        self.write("lit.cfg", """
            import lit.formats
            config.name = "unit"
            config.test_format = lit.formats.GoogleTest("bin", "Tests")
            config.environment["DO"] = "fail"
            """)
        self.assertEqual(self.codes("-j3", ".", status=1),
                         {**PASSING, "bin/MyTests/Math/Divides": "FAIL"})
