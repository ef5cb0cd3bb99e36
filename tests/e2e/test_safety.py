"""relit destroys only what its tests made, and takes no fault of the machine for a verdict."""
import os

from cache_support import compile_c
from support import RELIT, ScratchTest, plain_build_only, wait_until


class SharedOutputFolder(ScratchTest):
    def test_only_what_tests_made_is_removed(self):
        self.write("documents/thesis", "keep")
        self.write("s/a.test", "RUN: not test -e %T/made && mkdir %T/made")
        (self.folder / "s/Output").symlink_to("../documents")
        self.relit("s")
        self.write("documents/later/notes", "keep")
        self.relit("s")
        self.relit("s")
        self.assertEqual(self.read("documents/thesis") + self.read("documents/later/notes"),
                         "keepkeep")

    def test_a_made_file_that_the_user_has_changed_is_kept(self):
        self.write("a.test", "RUN: echo made > %T/file")
        self.relit(".")
        os.utime(self.write("Output/file", "mine"), (1, 1))
        self.write("a.test", "RUN: grep mine %T/file")
        self.relit(".")

    def test_a_made_folder_is_kept_once_the_user_has_a_file_deep_in_it(self):
        self.write("a.test", "RUN: mkdir -p %T/made/deep")
        self.relit(".")
        self.write("Output/made/deep/notes", "keep")
        self.relit(".")
        self.assertEqual(self.read("Output/made/deep/notes"), "keep")

    def test_what_appears_after_the_last_test_is_kept(self):
        self.write("a.test", "RUN: touch %T/made")
        (self.folder / "Output").mkdir()
        self.relit("-o", "Output/monday.json", ".")
        self.relit("-o", "Output/tuesday.json", ".")
        self.assertIn("PASS", self.read("Output/monday.json"))


class AwkwardPaths(ScratchTest):
    FOLDER = "my project's $(x) [1]"

    def verdict(self, script, shell="internal"):
        self.write("my/thesis", "keep")
        self.write(f"{self.FOLDER}/relit.yaml", f"shell: {shell}")
        self.write(f"{self.FOLDER}/a.test", script)
        code = self.codes(self.FOLDER)["a.test"]
        self.assertEqual(self.read("my/thesis"), "keep")
        return code

    def test_a_path_stays_whole_in_an_inner_shell(self):
        for shell in ("internal", "bash"):
            for line in ("sh -c 'rm -rf %t && mkdir %t'", 'bash -ec "rm -rf %t; mkdir %t"',
                         """env A=1 /bin/sh -o errexit -c 'mkdir "%t"'""",
                         """sh -c "mkdir '%t'" """, """sh -c 'sh -c "mkdir %t"'""",
                         """sh -c 'mkdir "$0"' %t"""):
                with self.subTest(shell=shell, line=line):
                    self.assertEqual(self.verdict(f"RUN: {line}\nRUN: test -d %t", shell), "PASS")
        self.assertEqual(self.verdict("RUN: eval mkdir %t\nRUN: test -d %t", "bash"), "PASS")

    def verdicts(self, scripts, shell):
        """The scripts by their verdict, where a blank is the only awkward byte."""
        self.write("my/thesis", "keep")
        self.write(f"my {shell}/relit.yaml", f"shell: {shell}")
        for number, script in enumerate(scripts):
            self.write(f"my {shell}/{number} a.test", "RUN: " + script.replace("\n", "\nRUN: "))
        codes = self.codes(f"my {shell}")
        self.assertEqual(self.read("my/thesis"), "keep")
        return {script: codes[f"{number} a.test"] for number, script in enumerate(scripts)}

    def assert_all(self, code, scripts, bash_scripts):
        for shell, chosen in (("internal", scripts), ("bash", scripts + bash_scripts)):
            self.assertEqual(self.verdicts(chosen, shell), dict.fromkeys(chosen, code))

    def test_a_path_stays_whole_in_the_inner_shells_of_bash(self):
        for line in ('echo "$(mkdir %t)"', 'echo "`mkdir %t`"', "(sh -c 'mkdir %t')",
                     'echo "a $(echo "$(mkdir "%t")" $((1 + 1))) b"', "bash +x -c 'mkdir %t'",
                     "(trap 'mkdir %t' EXIT)", "$BASH -c 'mkdir %t'", "flock %s -c 'mkdir %t'",
                     """sh -c 'echo "$(mkdir %t)"'"""):
            with self.subTest(line):
                self.assertEqual(self.verdict(f"RUN: {line}\nRUN: test -d %t", "bash"), "PASS")

    def test_a_path_that_would_reach_a_shell_as_text_is_refused(self):
        self.assert_all("UNRESOLVED", [
            "echo 'rm -rf %t' > %t.sh\nsh -e %t.sh", "echo rm -rf %t | sh",
            "echo 'rm -rf %t' > %t.a\ncp %t.a %t.b\nchmod +x %t.b",
            "echo 'rm -rf %t' | tee %t.a\ncat %t.a | bash", "echo 'rm -rf %t' >> %t\nsh < %t",
            "echo 'rm -rf X' | sed 's|X|%t|' > %t.sh\nsh %t.sh", "echo %t | xargs rm -rf",
            "find %s | sort | xargs rm -rf", "sh -c 'D=%t; rm -rf $D'", "sh -c 'rm -rf $1' - %t",
            "env D=%t sh -c 'rm -rf $D'", "export D=%t\nsh -c 'rm -rf ${D}'",
            """python3 -c "import os; os.system('rm -rf %t')" """,
        ], [
            "D=%t\nE=$D/x\nrm -rf $E", 'D=%t\nsh -c "rm -rf $D"', "rm -rf $(dirname %t)/x",
            "for f in %t; do rm -rf $f; done", "sh <<< 'rm -rf %t'",
            "{ echo rm -rf %t; echo :; } > %t.sh\n. %t.sh", "(echo rm -rf %t; true) | sh",
        ])

    def test_a_path_that_no_shell_splits_is_not(self):
        self.assert_all("PASS", [
            "echo %s > %t\nsh -c 'grep -qF %s %t'", "echo %s > %t\necho true > %t.sh\nsh %t.sh %t",
            "echo %s > %t\ntouch %t.x\nchmod 644 %t.x", "echo %s make | grep make",
            "echo %s | xargs -I{} test -f {}", "find %s -print0 | xargs -0 test -f",
            """echo 'test -f "%s"' > %t\nsh %t""", """sh -c 'D=%s; test -f "$D" && echo "a $D"'""",
            """sh -c 'test -f "$1"' - %s\nsh -c 'test $1 = a' - a""",
        ], [
            'D=%s\ntest -f "$D"; test $? = 0', "D=%s; N=1\n[[ -f $D ]] && test $N = 1",
            "test $(find %s | wc -l) = 1", 'D=$(dirname %s)\ntest -d "$D"',
            'for f in %s; do test -f "$f"; done',
        ])


class Secrets(ScratchTest):
    def test_bash_does_not_trace_what_a_sourced_file_expands(self):
        self.write("relit.yaml", "shell: bash\nenvironment: {TOKEN: plum}")
        self.write("uses", 'true "$TOKEN"')
        self.write("a.test", "RUN: (. %S/uses) && false")
        self.assertNotIn("plum", self.relit("-v", "a.test", status=1).stdout)


class OtherProcesses(ScratchTest):
    def test_a_reader_that_the_calling_shell_started_lives_on(self):
        self.write("a.test", "RUN: true")
        self.call("bash", "-c", 'exec "$0" . > >(cat > seen; echo end >> seen) 2>&-', RELIT)
        wait_until(lambda: (self.folder / "seen").exists() and "end\n" in self.read("seen"))
        self.assertIn("Passed: 1", self.read("seen"))


class MachineFaults(ScratchTest):
    def under(self, limit, test):
        return self.call("sh", "-c", f'ulimit {limit} && exec "$0" -j1 {test}', RELIT, status=None)

    @plain_build_only("a sanitizer needs descriptors of its own")
    def test_xfail_does_not_take_a_lack_of_descriptors_for_its_failure(self):
        self.write("a.test", "XFAIL: *\nRUN: cat %s %S/*.test | true | count 0")
        for limit in range(8, 30):
            self.assertNotEqual(self.under(f"-n {limit}", "a.test").returncode, 0, limit)

    @plain_build_only("ThreadSanitizer writes a file before main")
    def test_not_does_not_take_a_failed_write_for_its_failure(self):
        part = "\n#--- part\n" + "text\n" * 2000
        for line in ("not split-file %s %t", "sh -c '! split-file %s %t'", "not cat %s > %t"):
            self.write("a.test", f"RUN: {line}{part}")
            self.assertIn("UNRESOLVED", self.under("-f 2", "a.test").stdout, line)

    @plain_build_only("ThreadSanitizer writes a file before main")
    def test_xfail_does_not_take_a_programs_failed_write_for_its_failure(self):
        self.write("big", "text\n" * 2000)
        for shell in ("internal", "bash"):
            self.write("relit.yaml", f"shell: {shell}")
            for line in ("cp big %t", "sh -c 'cp big %t || exit 1'", "cp big %t$X"):
                self.write("a.test", f"XFAIL: *\nRUN: {line}")
                self.assertIn("UNRESOLVED", self.under("-f 2", "a.test").stdout, line)

    def test_a_fork_that_an_inner_shell_cannot_make_is_no_verdict(self):
        self.write("bin/sh", '#!/bin/sh\necho "sh: 1: Cannot fork" >&2\nexit 2', executable=True)
        self.write("relit.yaml", "path: bin")
        self.write("a.test", "RUN: not sh -c 'a | b'")
        self.write("b.test", "RUN: not sh -c 'ulimit -u 0; a | b'")
        self.assertEqual(self.codes(), {"a.test": "UNRESOLVED", "b.test": "PASS"})

    def test_a_fork_that_bash_cannot_make_is_no_verdict(self):
        self.write("bin/bash", '#!/bin/sh\necho "$1: fork: Cannot allocate memory" >&2\nexit 1',
                   executable=True)
        self.write("relit.yaml", "shell: bash\npath: bin")
        self.write("a.test", "XFAIL: *\nRUN: (true)")
        self.assertEqual(self.codes("a.test"), {"a.test": "UNRESOLVED"})


OLD_KERNEL = """
#include <errno.h>
#include <linux/ioctl.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>
int close_range() { return errno = ENOSYS, -1; }
int ioctl(int fd, unsigned long request, struct seccomp_notif_resp *answer) {
    if (request == SECCOMP_IOCTL_NOTIF_SEND && answer->flags)
        return errno = EINVAL, -1;
    long syscall(long, ...);
    return syscall(SYS_ioctl, fd, request, answer);
}
"""


class OldKernels(ScratchTest):
    @plain_build_only("a sanitizer's library must be loaded first")
    def test_what_the_kernel_lacks_is_done_without(self):
        library = self.write("old.so", compile_c(OLD_KERNEL, "-shared", "-fPIC"))
        self.write("a.test", "RUN: sh -c 'test ! -e /proc/$$/fd/7'")
        done = self.call("sh", "-c", 'exec 7</dev/null; LD_PRELOAD=$1 exec "$0" --cache a.test',
                         RELIT, library)
        self.assertIn("needs Linux 5.8", done.stderr)
