"""--affected: what always runs, what is reported, and what the recording must not disturb."""
import json

from affected_support import ALL, HEAD, SOURCE, AffectedTest
from cache_support import compile_c
from support import RELIT
from test_cache import REFUSE_SECCOMP


class Choice(AffectedTest):
    def setUp(self):
        super().setUp()
        self.make_tool()

    def test_unaffected_tests_are_counted_and_never_pass(self):
        self.assertEqual(self.ran(), ALL)
        self.assertIn("4 tests run, each because it has no recorded pass", self.last.stderr)
        done = self.relit("--affected", "-o", "r.json", "--xunit-xml-output=r.xml", ".")
        self.assertIn("Unaffected: 4 (100.00%)", done.stdout)
        self.assertNotIn("Passed", done.stdout)
        report = json.loads(self.read("r.json"))
        self.assertEqual((report["tests"], report["relit"]["unaffected"]), ([], 4))
        self.assertEqual(self.read("r.xml").count("not affected by any change"), 4)
        self.assertIn("under --affected, this run left tests out",
                      self.relit("merge", "r.json", status=2).stderr)

    def test_a_failure_runs_until_it_passes(self):
        self.record()
        self.edit("n + 40", "n + 41")
        self.assertEqual(self.ran(status=1), "sum!")
        self.assertIn("  ran because it executes `sum`, which changed\n", self.last.stdout)
        self.assertEqual(self.ran("--skip-test-time-recording", status=1), "sum!")
        self.edit("n + 41", "n + 40")
        self.assertEqual(self.ran(), "sum")
        self.assertEqual(self.ran(), "")

    def test_a_failure_without_the_flag_counts_too(self):
        self.record()
        self.edit("n + 40", "n + 41")
        self.relit(".", status=1)
        self.edit("n + 41", "n + 40")
        self.assertEqual(self.ran(), "sum")
        self.assertEqual(self.reason("sum"), "it failed when it last ran")

    def test_inputs_and_results_other_than_a_pass(self):
        self.write("data", "old\n")
        self.write("input.test", "RUN: grep old %S/data\n")
        self.record()
        self.write("data", "new\n")
        self.write("xfail.test", "XFAIL: *\nRUN: false\n")
        self.write("writer.test", "RUN: touch %S/litter\n")
        self.write("sum.test", self.read("sum.test") + "\n")
        self.assertEqual(self.ran(), "input! sum writer xfail!")
        self.assertEqual(self.reason("input"), "'data' changed")
        self.assertEqual(self.reason("sum"), "the test file changed")
        self.assertEqual(self.ran(), "input! writer xfail!")
        self.assertIn("not recorded: it wrote to 'litter'", self.reason("writer"))

    def test_other_flags(self):
        self.record("--cache")
        self.assertEqual(self.ran("--strict"), ALL)
        self.edit("n + 40", "n + 39 + (n > 0)")
        self.edit("n * 2", "n > 0 ? n + n : 0")
        self.assertEqual(len(self.ran("--max-tests=1").split()), 1)
        self.assertEqual(len(self.ran("--max-tests=1").split()), 1)
        self.assertEqual(self.ran("--max-tests=1"), "")

    def test_damage_to_any_stored_file_loses_no_test(self):
        self.record()
        store = self.folder / "run/.relit-affected"
        stored = {path: path.read_bytes() for path in store.glob("*.pass")}
        self.assertEqual(len(stored), 6)
        self.edit("n + 40", "n + 41")
        for victim, whole in stored.items():
            for path in store.glob("*.pass"):
                path.unlink()
            for path, content in stored.items():
                path.write_bytes(content)
            victim.write_bytes(whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:])
            names = self.ran("--skip-test-time-recording").split()
            self.assertIn("sum!", names)
            self.assertTrue(len(names) > 1 or "damaged" in self.reason("sum"), names)

    def test_without_tracing_every_test_runs(self):
        self.record()
        sandbox = self.write("sandbox", compile_c(REFUSE_SECCOMP), executable=True)
        done = self.call(sandbox, RELIT, "--affected", ".")
        self.assertIn("tracing is unavailable, so every test counts as affected", done.stderr)
        self.assertIn("Passed: 4", done.stdout)


class Tools(AffectedTest):
    SOURCE = SOURCE + r"""
        APART int in_thread(void) { return 11; }
        APART int in_child(void) { return 12; }
        APART int in_handler(void) { return 13; }
        APART int before_crash(void) { return 14; }
        static void *start(void *unused) { printf("%d\n", in_thread()); return 0; }
        static void trapped(int signal) { printf("%d\n", in_handler()); }
        void threads(int n) {
            sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0);
            pthread_t thread; pthread_create(&thread, 0, start, 0); pthread_join(thread, 0);
        }
        void forks(int n) { if (fork()) wait(0); else printf("%d\n", in_child()); }
        void traps(int n) { signal(SIGTRAP, trapped); __asm__("int3"); }
        void crashes(int n) { printf("%d\n", before_crash()); fflush(0); raise(SIGKILL); }
    """

    def check(self, *flags, run="tool {}"):
        self.make_tool("-O0", source=self.SOURCE, commands="crashes forks sum threads traps",
                       run=run)
        self.write("crashes.test", "RUN: not --crash tool crashes | FileCheck %s\nCHECK: 14\n")
        self.record(*flags)
        for number, name in enumerate(["threads", "forks", "traps", "crashes"], 11):
            self.edit(f"return {number}", f"volatile int n = {number}; return n")
            self.assertEqual(self.ran(*flags), name)
            self.assertNotIn("remarks", self.report[f"{name}.test"])

    def test_threads_forks_traps_and_crashes(self):
        self.check()

    def test_as_children_of_another_program(self):
        self.check(run="sh -c 'tool {}; true'")

    def test_warm(self):
        self.check("--warm=tool", "-j1")

    def test_what_a_warm_tool_ran_before_main_counts_for_every_fork(self):
        early = "int seed; APART int sow(void) { return 5; }" \
                "__attribute__((constructor)) void early(void) { seed = sow(); }"
        self.make_tool("-O0", source=SOURCE + early)
        self.assertEqual(self.ran("--warm=tool", "-j1"), ALL)
        self.assertIn("4 of 4 commands were warm", self.last.stdout)
        self.edit("return 5", "return 6")
        self.assertEqual(self.ran("--warm=tool", "-j1"), ALL)

    def test_a_tool_that_cannot_load_with_probes_gets_its_plain_verdict(self):
        self.build("libbig.so", "__thread char big[1 << 20] __attribute__((tls_model("
                   '"initial-exec"))); int get(void) { return big[0]; }', "-shared", "-fPIC")
        self.build("tool", HEAD + "int get(void); int main(void) { return get(); }", "-L.", "-lbig",
                   "-Wl,-rpath,$ORIGIN")
        self.write("works.test", "RUN: tool\n")
        self.write("fails.test", "RUN: not tool\n")
        self.assertEqual(self.ran(), "fails! works")

    def test_a_test_that_sees_the_recording_gets_its_plain_verdict(self):
        self.write("env.test", "RUN: not printenv LD_AUDIT\n")
        self.assertEqual(self.ran(), "env")
        self.assertEqual(self.ran(), "env")
        self.assertIn("only when it was run again without recording", self.reason("env"))
