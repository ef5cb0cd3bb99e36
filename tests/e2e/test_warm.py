"""--warm forks a loaded tool, and nothing that a test can observe changes."""
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from cache_support import compile_c
from support import RELIT, ScratchTest, plain_build_only
from test_cache import REFUSE_SECCOMP

# Each run adds the seed that its start drew to the file that STARTS names. EARLY is what else it
# does before main.
TOOL = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char early[4096];
static char **kept, *kept_value;
static int kept_count;
static unsigned long seed;
static void *idle(void *unused) { return unused; }
static void slurp(const char *path) { int fd = open(path, 0); read(fd, early, 9); close(fd); }
static void goodbye(void) { puts("goodbye"); }

__attribute__((constructor)) static void start(int argc, char **argv)
{
    getentropy(&seed, sizeof seed);
    EARLY;
}

int main(int argc, char **argv)
{
    const char *verb = argc > 1 ? argv[1] : "";
    int log = open(getenv("STARTS"), O_WRONLY | O_APPEND | O_CREAT, 0666);
    if (log >= 0) dprintf(log, "%lx\n", seed), close(log);
    if (!strcmp(verb, "early")) puts(kept ? kept[2] : kept_value ? kept_value : early);
    if (!strcmp(verb, "count")) printf("%d\n", kept_count);
    if (!strcmp(verb, "seed")) printf("%lx %p\n", seed, malloc(1));
    if (!strcmp(verb, "save")) fprintf(fopen(argv[2], "a"), "%lx\n", seed);
    if (!strcmp(verb, "map")) {
        int fd = open(argv[2], O_RDWR | O_CREAT, 0666);
        ftruncate(fd, sizeof seed);
        *(long *)mmap(0, sizeof seed, PROT_WRITE, MAP_SHARED, fd, 0) = seed;
    }
    if (!strcmp(verb, "behind")) return strcmp(argv[argc + 1], environ[0]);
    if (!strcmp(verb, "open")) return !dlopen(argv[2], RTLD_LAZY);
    if (!strcmp(verb, "exit")) return atoi(argv[2]);
    if (!strcmp(verb, "raise")) raise(atoi(argv[2]));
    if (!strcmp(verb, "hang")) for (;;) pause();
    if (!strcmp(verb, "fresh")) return argv[0] != program_invocation_name;
    if (!strcmp(verb, "exec")) execvp(argv[2], argv + 2);
    if (!strcmp(verb, "system")) return system(argv[2]) != 0;
    if (!strcmp(verb, "self")) {
        clockid_t clock;
        struct timespec now;
        pthread_getcpuclockid(pthread_self(), &clock);
        atexit(goodbye);
        return clock_gettime(clock, &now);
    }
    return 0;
}
"""


class Tools(ScratchTest):
    @classmethod
    def setUpClass(cls):
        store = tempfile.TemporaryDirectory(prefix="relit-warm-")
        cls.addClassCleanup(store.cleanup)
        cls.store, cls.built = Path(store.name), {}

    def setUp(self):
        super().setUp()
        self.configure()

    def configure(self, more="", log="starts"):
        self.write("relit.yaml", f"suffixes: [.test]\npath: [bin]\n{more}\n"
                                 f"environment: {{STARTS: {self.folder / log}}}\n")

    def build(self, early="", *flags, name="tool"):
        key = (early, flags)
        if key not in self.built:
            self.built[key] = self.store / str(len(self.built))
            subprocess.run(["cc", "-w", "-O1", "-pthread", f"-DEARLY={early}", *flags, "-xc", "-",
                            "-o", self.built[key]], input=TOOL, text=True, check=True,
                           capture_output=True)
        (self.folder / "bin").mkdir(exist_ok=True)
        shutil.copy(self.built[key], self.folder / "bin" / name)

    def starts(self, *lines, flags=("--warm=tool",)):
        """Run each line as a test that must pass at once, and say how often the tool started."""
        for old in [*self.folder.glob("*.test"), *self.folder.glob("starts")]:
            old.unlink()
        for number, line in enumerate(lines):
            self.write(f"{number:02}.test", f"RUN: {line}\n".encode())
        self.shown = self.relit("-j1", "--order=lexical", "-v", *flags, ".").stdout
        self.assertNotIn("run again", self.shown)
        return len(set(self.read("starts").split()))


class Forks(Tools):
    def setUp(self):
        super().setUp()
        self.build()

    def test_a_fork_has_its_own_command(self):
        self.assertEqual(self.starts(
            "tool exec printf '[%%s]' 'a b' '' | grep -qxF '[a b][]'",
            "tool exec printenv LIT_CURRENT_TESTCASE | grep -q ' :: 01.test$'",
            "printenv | sort > %t && tool exec printenv | sort | diff %t -",
            "mkdir %t && cd %t && tool exec touch here && test -f %t/here",
            "seq 3 | tool exec sh -c 'cat >&2' 2> %t && count 3 < %t",
            "tool behind",
            "tool exec ls /proc/self/fd | count 4",
            "umask 027 && tool system umask | grep -qx 0027",
            "tool exec sh -c 'cut -d\" \" -f4,5 /proc/$$/stat' > %t && "
            "sh -c 'cut -d\" \" -f4,5 /proc/$$/stat' | diff %t -",
            "tool system 'tr \"\\0\" , < /proc/$PPID/cmdline' | grep -q '^tool,system,tr'",
            "tool self | grep -qx goodbye",
        ), 1)

    def test_its_end_is_exact(self):
        self.assertEqual(self.starts(
            "not tool exit 3", "not --crash tool raise 11", "not --crash tool raise 9",
            "not not --crash tool exit 139", "tool exit 0"), 2)  # --crash sets variables.

    def test_limits_and_long_arguments_get_a_normal_start(self):
        self.assertEqual(self.starts(
            "tool exit 0", "ulimit -n 40 && tool system 'ulimit -n' | grep -qx 40",
            "tool fresh " + "x" * 100_000, "tool fresh" + " x" * 5000), 4)

    def test_a_timeout_ends_a_fork_and_no_server_outlives_the_run(self):
        self.write("a.test", "RUN: tool hang\n")
        self.assertEqual(self.codes("--warm=tool", "--timeout=0.5", "."), {"a.test": "TIMEOUT"})
        # A program that is still running cannot be written to.
        (self.folder / "bin/tool").open("ab").close()

    def test_what_a_fork_leaks_is_reported(self):
        self.starts("tool system 'setsid sleep 600 > /dev/null 2>&1 &'")
        self.assertIn("leaked process", self.shown)

    def test_a_failure_is_confirmed_cold(self):
        self.write("a.test", "RUN: tool fresh\n")
        self.write("b.test", "XFAIL: *\nRUN: tool fresh\n")
        self.write("c.test", "RUN: tool exit 1\n")
        self.assertEqual(self.codes("--warm=tool", "."),
                         {"a.test": "PASS", "b.test": "XPASS", "c.test": "FAIL"})
        self.assertIn("with warm tools this was FAIL", self.last.stdout)

    def test_a_rebuilt_tool_starts_normally(self):
        self.build('strcpy(early, "new")', name="next")
        self.starts("tool early | not grep new", "cp bin/next new && mv new bin/tool",
                    "tool early | grep new", "tool fresh")
        self.assertIn("changed during the run", self.shown)

    def test_a_test_may_overwrite_the_tool(self):
        self.build('strcpy(early, "new")', name="next")
        self.write("a.test", "RUN: tool early\n")
        self.write("b.test", "RUN: cat bin/next > bin/tool && tool early | grep new\n")
        self.relit("-j1", "--order=lexical", "--warm=tool", ".")

    def test_with_the_cache_a_forks_reads_and_its_tool_both_count(self):
        # A start that logs itself would write outside the scratch space.
        self.write("relit.yaml", "suffixes: [.test]\npath: [bin]\nenvironment: {STARTS: /dev/null}")
        self.write("data", "plum\n")
        for name in "ab":
            self.write(f"{name}.test", "RUN: tool exec grep plum data && not tool fresh\n"
                                       "RUN: tool early | not grep new\n")

        def run():
            return list(self.results("-j1", "--cache", "--warm=tool", ".").values())

        self.assertEqual([test["code"] for test in run()], ["PASS"] * 2)
        self.assertEqual([test.get("cached") for test in run()], [True] * 2)
        self.write("data", "pear\n")
        self.assertEqual([test["code"] for test in run()], ["FAIL"] * 2)
        self.write("data", "plum\n")
        self.assertEqual([test["code"] for test in run()], ["PASS"] * 2)
        self.build('strcpy(early, "new")')
        self.assertEqual([test["code"] for test in run()], ["FAIL"] * 2)

    def test_many_workers(self):
        for number in range(200):
            self.write(f"{number}.test", f"RUN: tool exec seq {number} | count {number}\n"
                                         "RUN: not tool fresh\n")
        self.relit("-j64", "--warm=tool", ".")
        self.assertLessEqual(len(set(self.read("starts").split())), 2 * 64)

    def test_a_script_for_bash_has_one_copy_for_all_folders(self):
        self.configure("shell: bash")
        self.assertEqual(self.starts(*[
            f"mkdir %t && cd %t && {prefix} tool exec printenv PWD OLDPWD | grep -Fx %t"
            for prefix in ("", "env", "not not")]), 1)

    def test_under_bash_a_tool_whose_output_nothing_reads_takes_its_usual_time(self):
        self.configure("shell: bash")
        self.assertEqual(self.starts(
            "tool fresh | true", "tool fresh | not FileCheck none",
            "tool fresh | FileCheck --version", "not tool fresh | count 0"), 4)

    def test_dlopen_stays_lazy(self):
        self.call("cc", "-shared", "-fPIC", "-xc", "-", "-o", "late.so",
                  stdin="void missing(void); void never(void) { missing(); }")
        self.starts("tool open ./late.so && not tool fresh")

    def test_the_summary_counts_forks_and_gives_reasons(self):
        self.configure("shell: bash")
        self.write("bin/script", "#!/bin/sh\n", executable=True)
        self.starts(*["tool exit 0 && script"] * 10, "echo $HOME", flags=["--warm=tool,script"])
        self.assertIn("10 of 21 commands were warm.\n"
                      "  script started normally 10 times: it is a script.\n"
                      "  1 test ran in bash, where nothing is warm; the reason: it uses '$'.\n",
                      self.shown)


class Nondeterminism(Tools):
    def setUp(self):
        super().setUp()
        self.build()

    def test_two_runs_that_a_test_can_compare_differ(self):
        self.configure(log="none/none")
        for number, lines in enumerate([
            ["tool seed > %t.1", "tool seed > %t.2", "cmp %t.1 %t.2"],
            ["tool seed | cat > %t.1", "tool seed | diff - %t.1"],
            ["tool seed | sed 's/^/CHECK: /' > %t", "tool seed | FileCheck %t"],
            ["tool save %t | count 0", "tool save %t | count 0", "uniq %t | count 1"],
            ["tool map %t.1 | count 0", "tool map %t.2 | count 0", "cmp %t.1 %t.2"],
            ["tool seed | not FileCheck %s --implicit-check-not={{.}} 2> %t.1",
             "tool seed | not FileCheck %s --implicit-check-not={{.}} 2> %t.2", "cmp %t.1 %t.2"],
            ["tool seed > %t.1", *["tool seed > %t.2"] * 7, "cmp %t.1 %t.2"],
        ]):
            self.write(f"{number}.test", "".join(f"RUN: {line}\n" for line in lines))
        self.assertEqual(set(self.codes("-j1", "--warm=tool", ".").values()), {"FAIL"})

    def test_a_run_that_left_no_trace_frees_its_copy(self):
        self.configure(log="none/none")
        self.write("a.test", "RUN: tool seed\n" * 3)
        seeds = re.findall(r"# \| (.*)", self.relit("-a", "--warm=tool", ".").stdout)
        kind = self.call("stat", "-f", "-c%T", ".").stdout.strip()
        self.assertEqual(len(set(seeds)), 1 if kind in ("ext2/ext3", "xfs", "btrfs") else 3)

    def test_later_tests_use_the_same_copies(self):
        self.assertEqual(self.starts(*[" && ".join(["tool seed"] * 3)] * 3), 3)
        # The first test starts two normally, and the second gets copies for them.
        self.assertEqual(self.starts(*[" && ".join(["tool seed"] * 5)] * 3), 7)


class Constructors(Tools):
    def test_each_environment_has_its_own_server(self):
        self.build('strcpy(early, getenv("V"))')
        self.assertEqual(self.starts(*[f"env V={v} tool early | grep -x {v}" for v in "abab"]), 2)

    def test_the_folder_counts_only_if_it_was_used(self):
        self.write("a/mode", "a")
        self.write("b/mode", "b")
        self.build('slurp("mode")')
        self.assertEqual(self.starts(*[f"cd {v} && tool early | grep -x {v}" for v in "aab"]), 2)

    def test_a_kept_argv_shows_each_forks_arguments(self):
        self.build("kept = argv")
        self.assertEqual(self.starts("tool early a | grep -x a", "tool early b | grep -x b"), 1)

    def test_a_constructor_that_only_counts_its_arguments_gets_a_copy_for_each_number(self):
        lines = ["tool early | grep -x few", "tool early a | grep -x many"] * 2
        self.call("cc", "-O2", "-shared", "-fPIC", "-xc", "-", "-o", "libmany.so",
                  stdin="int many(int count) { return count > 2; }")
        library = ["-Wl,--no-as-needed", f"-L{self.folder}", "-lmany", f"-Wl,-rpath,{self.folder}"]
        for test, flags in [("argc > 2", ["-O0"]), ("argc > 2", ["-O2"]), ("argv[2]", []),
                            ("many(argc)", library)]:
            with self.subTest(f"{test} {flags}"):
                self.build(f'strcpy(early, {test} ? "many" : "few")', *flags)
                self.assertEqual(self.starts(*lines), 2)

    def test_that_is_seen_through_the_probes_of_affected(self):
        """GCC keeps argc in its register across the call, which is the first instruction."""
        self.write("relit.yaml", "suffixes: [.test]\npath: [bin]\n")
        (self.folder / "bin").mkdir()
        self.call("gcc", "-O2", "-xc", "-", "-o", "bin/tool", stdin="""
            static volatile int calls, many;
            __attribute__((noinline)) static void note(void) { calls++; }
            __attribute__((constructor)) static void start(int n) { note(); many = n > 1; }
            int main(void) { return many; }""")
        self.write("a.test", "RUN: not tool\n")
        self.assertEqual(self.codes("--affected", "--warm=tool", "."), {"a.test": "FAIL"})

    def test_other_tools_have_one_copy_for_any_number_of_arguments(self):
        self.build()
        self.assertEqual(self.starts("tool", "tool early", "tool early a"), 1)

    def test_a_kept_argc_gets_a_copy_for_each_number(self):
        self.build("kept_count = argc")
        lines = ["tool count | grep -x 2", "tool count a | grep -x 3"]
        self.assertEqual(self.starts(*lines, *lines), 2)

    def test_a_kept_variable_shows_each_forks_value(self):
        self.build('kept_value = getenv("LIT_CURRENT_TESTCASE")')
        self.assertEqual(self.starts(*[f"tool early | grep 0{n}.test" for n in range(2)]), 1)

    def test_a_changed_file_is_seen(self):
        self.build('slurp(getenv("F"))')
        self.starts(*[f"printf {v} > mode && env F=%S/mode tool early | grep -x {v}" for v in "ab"])

    def test_each_kind_of_stream_that_it_asks_about_has_its_own_server(self):
        self.build('struct stat s; fstat(2, &s); strcpy(early, S_ISREG(s.st_mode) ? "file" : "no")')
        self.assertEqual(
            self.starts(*["tool early | grep no", "tool early 2> %t | grep file"] * 2), 2)

    def test_a_rebuilt_library_is_seen(self):
        for word in ("old", "new"):
            self.call("cc", "-shared", "-fPIC", "-xc", "-", "-o", f"lib{word}.so",
                      stdin=f'const char *word(void) {{ return "{word}"; }}')
        self.build("const char *word(void); strcpy(early, word())", "-Wl,--no-as-needed",
                   f"-L{self.folder}", "-lold", f"-Wl,-rpath,{self.folder}")
        self.starts("tool early | grep old", "mv libnew.so libold.so && tool early | grep new")

    def test_what_cannot_be_forked_starts_normally_with_a_reason(self):
        for early, flags, line, reason in [
            ("", ["-static"], "tool fresh", "linked statically"),
            ("", ["-fsanitize=undefined"], "tool fresh", "sanitizer"),
            ("pthread_t t; pthread_create(&t, 0, idle, 0)", [], "tool fresh", "starts a thread"),
            ("strcpy(early, argv[1])", [], "tool early | grep early", "reads its arguments"),
            ('strcpy(early, getenv("LIT_CURRENT_TESTCASE"))', [], "tool early | grep test",
             "the test's name"),
            ("kept_count = getpid()", [], "tool fresh", "its process id"),
            ('close(open("made", O_CREAT, 0666))', [], "tool && rm made", "writes a file"),
            ('puts("banner")', [], "tool | grep banner", None),
            ('write(1, "x", 1)', [], "tool | grep -x x", "standard streams"),
            ("read(0, early, 1)", [], "echo x | tool early | grep x", "standard streams"),
            ('open("/dev/null", 0)', [], "tool fresh", "keeps a file open"),
            ("alarm(600)", [], "tool fresh", "does not inherit"),
        ]:
            with self.subTest(early or flags):
                self.build(early, *flags)
                self.starts(line, line)
                self.assertEqual(self.shown.count(reason or "is not kept warm"), bool(reason))

    def test_scripts_and_set_id_programs_start_normally(self):
        self.build()
        (self.folder / "bin/tool").chmod(0o4755)
        self.write("bin/script", "#!/bin/sh\n", executable=True)
        self.starts("tool fresh && script", flags=["--warm=script,tool"])
        self.assertIn("it is set-id", self.shown)
        self.assertIn("it is a script", self.shown)

    def test_a_timeout_ends_a_constructor(self):
        self.build("sleep(600)")
        self.write("a.test", "RUN: tool\n")
        self.assertEqual(self.codes("--warm=tool", "--timeout=0.5", "."), {"a.test": "TIMEOUT"})


class Choice(Tools):
    def test_flags_and_the_configuration(self):
        self.build("usleep(20000)")
        for setting, flags, starts in [("", [], 5), ("", ["--warm"], 2), ("", ["--warm=other"], 5),
                                       ("warm: true", [], 2), ("warm: [tool]", [], 1),
                                       ("warm: [tool]", ["--no-warm"], 5)]:
            with self.subTest(f"{setting} {flags}"):
                self.configure(setting)
                self.assertEqual(self.starts(*["tool"] * 5, flags=flags), starts)

    @plain_build_only("LeakSanitizer needs ptrace")
    def test_without_ptrace_every_tool_starts_normally(self):
        self.build()
        self.write("a.test", "RUN: tool fresh && tool fresh")
        refuse_ptrace = REFUSE_SECCOMP.replace("SYS_seccomp", "SYS_ptrace")
        confined = self.write("confined", compile_c(refuse_ptrace), executable=True)
        shown = self.call(confined, RELIT, "--warm=tool", ".").stdout
        self.assertIn("is not kept warm: it could not be started under ptrace", shown)
        self.assertNotIn("run again", shown)

    def test_a_program_that_a_test_made_is_not_picked(self):
        self.build("usleep(20000)")
        self.assertEqual(self.starts("cp bin/tool %t && %t && %t && %t fresh", flags=["--warm"]), 3)
