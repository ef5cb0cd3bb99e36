"""The GoogleTest format, with a real GoogleTest program."""
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import RELIT, ScratchTest, find_lit, plain_build_only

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
    if (asked("crash together, hang alone")) poisoned ? abort() : (void)pause();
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
struct Named : testing::Test {
    bool passes;
    Named(bool passes) : passes(passes) {}
    void TestBody() override { EXPECT_TRUE(passes) << std::string(9000, 'x'); }
};
static void add(const char *fixture, const char *name, bool passes) {
    testing::RegisterTest(fixture, name, 0, 0, __FILE__, __LINE__,
                          [=]() -> testing::Test * { return new Named(passes); });
}
struct NeedsDevice : testing::Environment { void SetUp() override { GTEST_SKIP(); } };
static bool prepared = [] {
    if (asked("odd names")) {
        puts("Loading plugins...\n  zlib");
        add("Odd", "/a", true), add("Odd2", "/a", false), add("Odd/x", "y", true);
        add("Odd", "x/y", false), add("Odd", "a::b-c", true), add("Odd", "a:_b-c", false);
        add("Odd", "gr\xc3\xbc" "n", false), add("Odd", "twin", false), add("Odd", "twin", true);
    }
    return asked("skip all") && testing::AddGlobalTestEnvironment(new NeedsDevice);
}();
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
                   f"environment: {{DO: '{action}'}}")
        return self.codes("-j1", *flags, ".", status=status)

    def test_a_name_may_be_any_text(self):
        wanted = {"Odd//a": "PASS", "Odd2//a": "FAIL", "Odd/x/y": "FAIL", "Odd/x/y (2)": "PASS",
                  "Odd/a::b-c": "PASS", "Odd/a:_b-c": "FAIL", "Odd/grün": "FAIL",
                  "Odd/twin": "FAIL"}
        self.assertEqual(self.codes_when("odd names"),
                         {**PASSING, **{f"bin/MyTests/{k}": code for k, code in wanted.items()}})
        self.assertEqual(self.codes_when("odd names", "--filter=a::b", status=0),
                         {"bin/MyTests/Odd/a::b-c": "PASS"})

    def test_an_annotation_starts_with_the_reason(self):
        self.codes_when("odd names", "--filter=twin", "--github")
        message = self.last.stdout.split("::error ")[1].split("::", 1)[1]
        self.assertTrue(message.startswith("Value of: passes"), message[:100])

    def test_a_case_that_never_ran_has_not_passed(self):
        self.assertEqual(self.codes_when("skip all", status=0), {})

    def test_a_case_that_the_runs_end_cuts_off_is_not_blamed(self):
        self.assertNotIn("FAIL", self.codes_when("crash together, hang alone", "--max-time=1",
                                                 "--filter=Adds|Ends").values())

    @plain_build_only("a sanitizer needs descriptors of its own")
    def test_a_lack_of_descriptors_is_no_expected_failure(self):
        self.codes_when("", status=0)
        name = next(iter(PASSING))
        for limit in range(8, 24):
            done = self.call("sh", "-c", f'ulimit -n {limit} && exec "$@"', "-", RELIT, "-j1",
                             f"--xfail={name}", f"--filter={name}", ".", status=None)
            self.assertNotEqual(done.returncode, 0, limit)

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
