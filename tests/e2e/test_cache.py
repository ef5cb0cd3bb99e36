"""--cache: what is a hit, what is a miss and why, and what is never stored."""
import mmap
import os
import re
import shutil
import signal
import socket
import subprocess
import sys

from cache_support import UNAVAILABLE, CacheTest, compile_c
from support import PATIENCE, RELIT, environment, wait_until

RAN, NOT_STORED = "cache: ran because ", "cache: not stored because "
# Both builtins and programs must be seen.
READERS = ("cat", "sort")

REFUSE_SECCOMP = r"""
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                 BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_seccomp, 0, 1),
                                 BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
                                 BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code});
    return execv(argv[1], argv + 1);
}
"""


def c_main(body):
    headers = ("fcntl.h", "stdio.h", "stdlib.h", "unistd.h", "sys/socket.h", "sys/syscall.h")
    return ("".join(f"#include <{name}>\n" for name in headers)
            + f"int main(int argc, char **argv) {{ {body}; return 0; }}")


class OneTest(CacheTest):
    """Each of these deals with the one test t.test."""

    def run_it(self, *flags, **settings):
        return self.cached_results(*flags, **settings)["t.test"]

    def assert_hit(self, *flags, **settings):
        result = self.run_it(*flags, **settings)
        self.assertEqual((result["code"], result.get("cached"), result.get("remarks")),
                         ("PASS", True, None))

    def assert_ran(self, code, reason, *flags, **settings):
        result = self.run_it(*flags, **settings)
        self.assertEqual((result["code"], result.get("cached")), (code, None), self.last.stdout)
        self.assertIn(reason, result["remarks"].replace(f"{self.folder}/", ""))
        return result

    def store(self, text, *flags, **settings):
        self.write("t.test", text + "\n")
        result = self.assert_ran("PASS", RAN, *flags, **settings)
        self.assertNotIn(NOT_STORED, result["remarks"])
        self.assert_hit(*flags, **settings)

    def assert_never_stored(self, text, reason):
        self.write("t.test", text + "\n")
        self.assert_ran("PASS", NOT_STORED + reason)
        self.assert_ran("PASS", RAN + "no pass is stored")

    def entry(self):
        [entry] = self.folder.glob("run/.relit-cache/*.pass")
        return entry


class Inputs(OneTest):
    def test_an_edit_that_keeps_size_and_time_is_a_miss(self):
        for reader in READERS:
            data = self.write("data", "good\n")
            self.store(f"RUN: {reader} %S/data | FileCheck %s\nCHECK: good")
            before = data.stat()
            data.write_text("evil\n")
            os.utime(data, ns=(before.st_atime_ns, before.st_mtime_ns))
            self.assert_ran("FAIL", RAN + "'data' changed")

    def test_a_write_through_a_mapping_is_a_miss(self):
        data = self.write("data", b"x" * (5 << 20))
        with data.open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapping:
            mapping[-4:] = b"good"
            self.store("RUN: tail -c4 %S/data | grep good")
            mapping[-4:] = b"evil"
            self.assert_ran("FAIL", RAN + "'data' changed")

    def test_a_tool_rebuilt_the_same_is_a_hit(self):
        program = compile_c(c_main(""))
        self.write("bin/tool", program, executable=True)
        self.store("RUN: tool")
        shutil.rmtree(self.folder / "bin")
        self.write("bin/tool", program, executable=True)
        self.assert_hit()

    def test_going_back_finds_the_earlier_pass(self):
        self.write("data", "one")
        self.store("RUN: cat %S/data")
        self.write("data", "two")
        self.assert_ran("PASS", RAN + "'data' changed")
        self.write("data", "one")
        self.assert_hit()

    def test_a_file_that_was_missed_or_is_gone(self):
        for reader in READERS:
            self.store(f"RUN: not {reader} %S/deep/data")
            self.write("deep/data", "")
            self.assert_ran("FAIL", RAN + "'deep' has appeared")
            self.store(f"RUN: {reader} %S/deep/data")
            shutil.rmtree(self.folder / "deep")
            self.assert_ran("FAIL", RAN + "'deep' is gone")

    def test_a_listed_folder(self):
        self.write("in/a", "")
        for lister in ("ls %S/in", "printf '%%s\\n' %S/in/*"):
            self.store(f"RUN: {lister} | count 1")
            extra = self.write("in/b", "")
            self.assert_ran("FAIL", RAN + "the names in 'in' changed")
            extra.unlink()

    def test_relits_own_records_are_no_change_to_a_listing(self):
        self.write("relit.yaml", "suffixes: [.test]\n")
        self.store("RUN: ls %S")

    def test_a_size_or_time_stands_for_the_contents(self):
        self.write("data", "one")
        self.store("RUN: stat %S/data")
        self.write("data", "two")
        self.assert_ran("PASS", RAN + "'data' changed")

    def test_what_is_reached_through_the_scratch_space_or_proc(self):
        for command in ("ln -s %S/in %t && sort %t/data",
                        "mkdir %t && cd %t && sort ../../../in/data",
                        "sh -c 'cd %S/in; sort /proc/$$/cwd/data'",
                        "sh -c 'sort /dev/fd/3/data 3< %S/in'",
                        "sort /proc/self/root/%S/in/data",
                        "sh -c 'cat %S/in/data'"):
            with self.subTest(command):
                self.write("in/data", "good")
                self.store(f"RUN: {command} | grep good")
                self.write("in/data", "evil")
                self.assert_ran("FAIL", RAN + "'in/data' changed")

    def test_the_interpreter_of_a_script_that_the_test_wrote(self):
        self.write("bin/engine", compile_c(c_main("")), executable=True)
        self.store("RUN: echo '#!%S/bin/engine' > %t && chmod +x %t && %t")
        self.write("bin/engine", compile_c(c_main("return 1")))
        self.assert_ran("FAIL", RAN + "'bin/engine' changed")

    def test_python_that_only_looks_at_a_source(self):
        self.write("lib/module.py", "STATUS = 0\n")
        self.call(sys.executable, "-m", "compileall", "-q", "lib")
        self.store(f"RUN: cd %S/lib && {sys.executable} -BSc 'import module, sys; "
                   "sys.exit(module.STATUS)'")
        os.utime(self.write("lib/module.py", "STATUS = 1\n"), (1, 1))
        self.assert_ran("FAIL", RAN + "'lib/module.py' changed")

    def test_a_file_that_changes_during_the_test(self):
        data = self.write("data", "good")
        self.store("RUN: true")
        self.write("t.test", "RUN: grep good %S/data && mkfifo %t && cat %t\n")
        with subprocess.Popen([RELIT, "--cache-explain", "."], cwd=self.folder, text=True,
                              env=environment(), stdout=subprocess.PIPE) as run:
            pipe = self.folder / "run/Output/t.test.tmp"
            wait_until(pipe.exists)
            data.write_text("evil")
            pipe.write_text("")
            self.assertIn(f"{NOT_STORED}'{data}' changed while it ran", run.stdout.read())
        self.assertEqual(self.run_it()["code"], "FAIL")

    def test_what_an_earlier_test_of_the_run_changes(self):
        self.write("data", "good")
        self.write("a.test", "RUN: grep good %S/data\n")
        self.store("RUN: grep good %S/data")
        self.write("b.test", "RUN: echo evil > %S/data\n")
        self.assert_ran("FAIL", RAN + "'data' changed", "-j1", "--order=lexical")


class Key(OneTest):
    def test_each_part_is_named(self):
        self.configure("substitutions: {'%x': one}\nenvironment: {A: secret}")
        self.store("RUN: echo %x")
        self.assertNotIn(b"secret", self.entry().read_bytes())
        for settings, reason in (
                ("substitutions: {'%x': two}\nenvironment: {A: secret}", "a substitution changed"),
                ("substitutions: {'%x': two}\nenvironment: {A: b}", "$A changed"),
                ("substitutions: {'%x': two}", "$A is no longer set"),
                ("substitutions: {'%x': two}\nenvironment: {B: b}", "$B is now set"),
                ("substitutions: {'%x': two}\nshell: bash", "a setting of the shell changed")):
            self.configure(settings)
            self.assert_ran("PASS", RAN + reason)
        self.write("t.test", "RUN: echo %x\n\n")
        self.assert_ran("PASS", RAN + "the test file changed")

    def test_relit_itself_and_what_it_inherits(self):
        self.store("RUN: true")
        for command, reason in (('umask 013; "$0"', "the umask changed"),
                                ('ulimit -n 201; "$0"', "a resource limit changed"),
                                ('cp "$0" new; echo >> new; ./new', "relit itself changed")):
            done = self.call("sh", "-c", command + " --cache-explain .", RELIT)
            self.assertIn(RAN + reason, done.stdout)

    def test_the_runs_temporary_folder_makes_no_difference(self):
        (self.folder / "first").mkdir()
        (self.folder / "second").symlink_to("bin")
        self.write("bin/.keep", "")
        self.store("RUN: sh -c 'd=$(mktemp -d); echo a > $d/f; count 1 < $d/f'",
                   env={"TMPDIR": str(self.folder / "first")})
        (self.folder / "first").rmdir()
        self.assert_hit(env={"TMPDIR": str(self.folder / "second")})


class Scratch(OneTest):
    def test_its_own_files_are_not_inputs(self):
        for shell in ("internal", "bash"):
            self.configure(f"shell: {shell}")
            self.store("RUN: split-file %s %t && sed -i s/a/b/ %t/f && mv %t/f %t.g\n"
                       "RUN: sed -i s/b/c/ %t.g && grep c %t.g 2> /dev/null && rm -r %t\n"
                       "RUN: echo a > %T/shared && sort %T/shared\n#--- f\na")
            shutil.rmtree(self.folder / "run/Output")
            self.assert_hit()

    def test_a_builtin_may_wait_for_a_traced_program(self):
        self.store("RUN: mkfifo %t\nRUN: sh -c '(sleep 0.05; echo a > %t) > /dev/null 2>&1 &'\n"
                   "RUN: count 1 < %t")

    def test_what_others_left_beside_it(self):
        self.write("run/Output/other.test.tmp", "")
        self.assert_never_stored("RUN: sort Output/other.test.tmp",
                                 "it used 'run/Output/other.test.tmp', which another test")
        self.assert_never_stored("RUN: ls Output", "it listed 'run/Output', which it shares")


class NeverStored(OneTest):
    def test_writes_outside_the_scratch_space(self):
        self.write("data", "")
        for command in ("echo a > %S/data", "sh -c 'echo a >> %S/data'", "touch %S/data",
                        "chmod 644 %S/data", "ln %S/data %t", "ln -s %S/data %t && cp %s %t",
                        "cp %s %t && mv %t %S/data"):
            with self.subTest(command):
                self.assert_never_stored(f"RUN: {command}", "it wrote to 'data', outside")

    def test_a_write_that_cannot_succeed_is_only_a_look_up(self):
        self.store("RUN: not cp %s %S/missing/file\nRUN: rm -f %S/nothing\nRUN: mkdir -p %S")
        (self.folder / "missing").mkdir()
        self.assert_ran("FAIL", RAN + "'missing' has appeared")

    def test_calls_that_are_not_modelled(self):
        for body, reason in (("socket(AF_INET, SOCK_STREAM, 0)", "it used a socket"),
                             ("syscall(SYS_io_uring_setup, 0, 0)", "it used io_uring"),
                             ("syscall(SYS_inotify_init1, 0)", "it made system call "),
                             ("kill(getppid(), 0)", "it dealt with a process that may not be")):
            with self.subTest(body):
                self.write("bin/tool", compile_c(c_main(body)), executable=True)
                self.assert_never_stored("RUN: tool", reason)

    def test_a_local_socket_once_it_is_there(self):
        self.write("bin/tool", compile_c(c_main(
            'struct sockaddr to = {AF_UNIX, "door"};'
            "connect(socket(AF_UNIX, SOCK_STREAM, 0), &to, sizeof to)")), executable=True)
        self.store("RUN: cd %S && tool")
        with socket.socket(socket.AF_UNIX) as door:
            door.bind(str(self.folder / "door"))
            door.listen()
            self.assert_ran("PASS", NOT_STORED + "it opened the socket 'door'")

    def test_a_leaked_process(self):
        self.assert_never_stored("RUN: sh -c 'sleep 600 > /dev/null 2>&1 &'",
                                 "it left a process running")

    def test_chance_and_the_machines_state(self):
        self.assert_never_stored("RUN: head -c1 /dev/urandom",
                                 "it opened the device '/dev/urandom'")
        self.assert_never_stored("RUN: cat /proc/uptime", "it read '/proc/uptime', which tells")
        self.assert_never_stored("RUN: ls /proc/1", "it used '/proc/1', which is not a process")
        self.store("RUN: sort /proc/self/status /proc/cpuinfo /proc/mounts /proc/version")

    def test_a_file_past_the_limit(self):
        os.truncate(self.write("huge", ""), 5 << 30)
        self.assert_never_stored("RUN: head -c1 %S/huge", "'huge' cannot be examined: File too")


class Verdicts(OneTest):
    def traced_condition(self):
        """A command that succeeds only under the tracing."""
        self.store("RUN: true")
        status = self.call("cat", "/proc/self/status").stdout
        if "NoNewPrivs:\t0" not in status:
            self.skipTest("a traced program cannot be told from another here")
        return "grep -q 'NoNewPrivs:.1' /proc/self/status"

    def test_a_failure_under_tracing_is_confirmed_without_it(self):
        self.write("t.test", "RUN: sh -c 'mkdir $TMPDIR/lock'\n"
                             f"RUN: not {self.traced_condition()}\n")
        for _ in range(2):
            self.assert_ran("PASS", "note: with the cache's tracing this was FAIL")

    def test_a_pass_that_the_tracing_may_have_caused_is_not_believed(self):
        self.write("t.test", f"RUN: tool && {self.traced_condition()}\n")
        self.write("bin/tool", compile_c(c_main(""))).chmod(0o4755)
        self.assert_ran("FAIL", "it ran 'bin/tool', which takes on privileges")

    def test_a_test_that_uses_the_cache_itself(self):
        self.write("inner/i.ll", "RUN: true\n")
        self.write("inner/relit.yaml", "suffixes: [.ll]\n")
        self.write("t.test", f"RUN: {RELIT} --cache %S/inner 2>&1 | not grep unavailable\n")
        self.assert_ran("PASS", RAN)

    def test_a_failure_stands_if_a_second_run_would_find_its_traces(self):
        self.write("t.test", "RUN: sh -c 'test -e %S/mark || { touch %S/mark; false; }'\n")
        self.assert_ran("FAIL", RAN)

    def test_retries_are_counted_as_without_the_cache(self):
        for counter in ("%t", "%S/counter"):
            self.write("t.test", f"ALLOW_RETRIES: 2\nRUN: echo >> {counter}\n"
                                 f"RUN: count 3 < {counter}\n")
            result = self.assert_ran("FLAKYPASS", RAN + "no pass is stored")
            self.assertIn("3 of 3 attempts", self.last.stdout, result)

    def test_expected_failures_always_run(self):
        self.store("RUN: true")
        self.assert_ran("XPASS", RAN + "it is expected to fail", "--xfail=t.test")
        self.write("t.test", "XFAIL: *\nRUN: false\n")
        for _ in range(2):
            self.assert_ran("XFAIL", RAN + "it is expected to fail")

    def test_strict_still_lints_a_hit(self):
        self.store("RUN: echo a | FileCheck %s\nCHECK: a\nCHECK-NXET: b")
        result = self.run_it("--strict")
        self.assertEqual((result["code"], result.get("cached")), ("FAIL", None))

    def test_repeat_runs_it_and_a_failure_drops_the_pass(self):
        self.store(f"RUN: {self.traced_condition()}")
        self.assert_ran("FAIL", RAN + "--repeat runs every test", "--repeat=2")
        self.assert_ran("PASS", RAN + "no pass is stored")

    def test_a_shorter_timeout_applies(self):
        self.store("RUN: sleep 0.3")
        self.assert_hit(f"--timeout={PATIENCE}")
        self.assert_ran("TIMEOUT", RAN + "its pass took longer", "--timeout=0.01")

    def test_update_rewrites_a_test_whose_input_changed(self):
        self.write("data", "count 1\n")
        self.store("RUN: cat %S/data | FileCheck %s\nCHECK: count 1")
        self.write("data", "count 2\n")
        self.assertEqual(self.run_it("--update")["code"], "PASS")
        self.assertIn("CHECK: count 2", self.read("t.test"))
        self.assert_ran("PASS", RAN + "the test file changed")

    def test_no_execute_stores_nothing(self):
        self.write("t.test", "RUN: false\n")
        self.relit("--cache", "--no-execute", ".")
        self.assert_ran("FAIL", RAN + "no pass is stored")

    def test_what_a_warm_tool_loaded_and_what_its_forks_read(self):
        def library(status):
            self.write("lib/libs.so", compile_c(f"int status = {status};", "-shared", "-fPIC"))

        library(0)
        early, late = self.write("early", "0"), self.write("late", "0")
        self.write("bin/tool", compile_c(
            "#include <fcntl.h>\nextern int status; char early, late;\n"
            "__attribute__((constructor)) void start() "
            f'{{ int fd = open("{early}", 0); read(fd, &early, 1); close(fd); }}\n'
            "int main(int c, char **v) { read(open(v[1], 0), &late, 1);"
            "return status || early != '0' || late != '0'; }",
            f"-L{self.folder}/lib", "-ls", f"-Wl,-rpath,{self.folder}/lib"), executable=True)
        flags = ("--warm=tool", "-j1", "--order=lexical")
        self.write("a.test", "RUN: tool %S/early\n")
        self.store("RUN: tool %S/late", *flags)
        for path in (early, late):
            path.write_text("1")
            self.assert_ran("FAIL", RAN + f"'{path.name}' changed", *flags)
            if re.search("is not kept warm: .*(ptrace|kernel)", self.last.stdout):
                self.skipTest(self.last.stdout)
            path.write_text("0")
        self.assert_ran("PASS", RAN + "it passed with warm tools, which are now off")
        library(1)
        self.assert_ran("FAIL", RAN + "'lib/libs.so' changed", *flags)


class Store(OneTest):
    def test_flags_and_configuration(self):
        self.store("RUN: true")
        self.assertNotIn("cached", self.results()["t.test"])
        self.configure("cache: true")
        self.assertIn("cached", self.results()["t.test"])
        self.assertIn("PASS: ", self.last.stdout)
        self.assertIn("1 of the passes was cached.", self.last.stdout)
        self.assertNotIn("cached", self.results("--no-cache", "--cache", ".")["t.test"])

    def test_it_can_be_saved_and_restored(self):
        self.store("RUN: sort %s > %t", "--cache-dir=saved/cache")
        shutil.copytree(self.folder / "saved/cache", self.folder / "restored")
        for name in ("saved", "run"):
            shutil.rmtree(self.folder / name)
        self.assert_hit("--cache-dir=restored")
        self.assertFalse((self.folder / "run/.relit-cache").exists())

    def test_a_damaged_entry_is_rebuilt(self):
        self.store("RUN: true")
        entry, victim = self.entry(), self.write("victim", "whole")
        whole = entry.read_bytes()
        for damage in (lambda: entry.write_bytes(b""), lambda: entry.write_bytes(whole[:-1]),
                       lambda: entry.write_bytes(whole.replace(b"version 1", b"version 9")),
                       entry.mkdir, lambda: os.mkfifo(entry), lambda: entry.symlink_to(victim)):
            entry.unlink()
            damage()
            self.assert_ran("PASS", RAN + "its entry in the cache is damaged")
            self.assert_hit()
        self.assertEqual(self.read("victim"), "whole")

    def test_one_that_cannot_be_written_is_a_warning(self):
        self.write("t.test", "RUN: true\n")
        self.write("file", "")
        self.assert_ran("PASS", "the cache cannot be written", "--cache-dir=file/cache", status=0)
        self.assertIn("warning: cannot write to the cache in", self.last.stderr)

    def test_the_entries_used_longest_ago_go_first(self):
        self.store("RUN: true")
        os.utime(self.entry(), (1, 1))
        folder = "run/.relit-cache/"
        for age, name in enumerate((f"{0:032}.pass", f"{1:032}.pass", ".new-1-0", "users.pass")):
            os.utime(self.write(folder + name, bytes(600 << 10)), (9 - age, 9 - age))
        entry = min((self.folder / folder).glob("*.pass"), key=lambda path: path.stat().st_size)
        self.assert_hit("--cache-size=1")
        self.assertCountEqual(os.listdir(self.folder / folder),
                              [entry.name, f"{0:032}.pass", "users.pass", ".gitignore"])

    def test_concurrent_and_killed_runs(self):
        self.store("RUN: true")
        for number in range(40):
            self.write(f"{number}.test", f"RUN: sort %s > %t\nRUN: test {number % 5} != 0\n")
        runs = [subprocess.Popen([RELIT, "--cache", "-j2", "."], cwd=self.folder, text=True,
                                 env=environment(TMPDIR=str(self.folder)), stdout=subprocess.PIPE)
                for _ in range(4)]
        while "PASS" not in runs[0].stdout.readline():
            pass
        runs[0].send_signal(signal.SIGKILL)
        outputs = [run.communicate(timeout=PATIENCE)[0] for run in runs]
        for output in outputs[1:]:
            self.assertRegex(output, r"Passed: 33 .*\n *Failed:  8 ")
        self.cached_results()
        self.assertEqual(sum("cached" in result for result in self.cached_results().values()), 33)

    def test_without_tracing_everything_runs(self):
        self.store("RUN: true")
        confined = self.write("confined", compile_c(REFUSE_SECCOMP), executable=True)
        done = self.call(confined, RELIT, "--cache", ".")
        self.assertIn(UNAVAILABLE + "seccomp user notification was refused", done.stderr)
        self.assertNotIn("cached", done.stdout)
