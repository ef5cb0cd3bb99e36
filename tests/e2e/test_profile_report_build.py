"""`profmatch report` with a real clang. cases/report has the details, with a stand-in."""
import fcntl
import json
import os
import pty
import shutil
import struct
import subprocess
import termios
import unittest

from support import PROFMATCH, ScratchTest

CLANG = shutil.which("clang-22") or shutil.which("clang")
SOURCE = """
    int fetch(int), store(int);
    static int step(int key) {
        int value = fetch(key);
        return store(value) + 1;
    }
    int run(int key) {
        return step(key) * 2;
    }
    """
PROFILE = """
    run:9100:100
     1: 100
     1: step:9000
      1: 4000 fetch:4000
      2: 5000 store:5000
    """


@unittest.skipUnless(CLANG, "needs clang")
class Build(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("my src/app.c", SOURCE)
        self.write("app.prof", PROFILE)

    def commands(self, flags="", source="app.c"):
        command = f"{CLANG} -O2 -g {flags} -MD -MF app.d -o app.o -c '../my src/{source}'"
        self.write("build/compile_commands.json", json.dumps([
            {"directory": str(self.folder / "build"), "file": f"../my src/{source}",
             "command": command}]))

    def summary(self, *arguments):
        return json.loads(self.profmatch("report", "--json", *arguments).stdout)["summary"]

    def test_the_builds_flags_decide_what_an_edit_costs(self):
        self.commands()
        self.assertEqual(self.summary("app.prof", "-p", "build")["applied"], 9100)
        self.write("my src/app.c", SOURCE.replace("    int value", "\n\n\n    int value"))
        plain = self.summary("app.prof", "-p", "build")
        self.assertEqual((plain["applied"], plain["fit_percent"]), (100, 1.09))
        self.commands("-fprofile-sample-use=absent.prof -mllvm -salvage-stale-profile")
        salvaged = self.summary("app.prof", "-p", "build")
        self.assertEqual((salvaged["applied"], salvaged["fit_percent"]), (9100, 100))
        self.assertEqual(os.listdir(self.folder / "build"), ["compile_commands.json"])

    def test_a_file_that_opts_out_takes_no_samples(self):
        self.commands("-fprofile-sample-use=absent.prof -fno-profile-sample-use")
        self.assertEqual(self.summary("app.prof", "-p", "build")["applied"], 0)
        self.commands("-fno-profile-sample-use -fauto-profile=absent.prof")
        self.assertEqual(self.summary("app.prof", "-p", "build")["applied"], 9100)

    def test_a_heap_profile_is_matched_after_small_functions_are_inlined(self):
        source = "inline int *make() {\n  return new int;\n}\nint *keep() {\n  return make();\n}\n"
        frames = [{"Function": name, "LineOffset": 1, "Column": 10, "IsInlineFrame": False}
                  for name in ("_Z4makev", "_Z4keepv")]
        self.write("heap.yaml", "---\n" + json.dumps({"HeapProfileRecords": [
            {"GUID": name, "AllocSites": [{"Callstack": frames, "MemInfoBlock": {"TotalSize": 8}}]}
            for name in ("_Z4makev", "_Z4keepv")]}))
        self.commands(source="app.cpp")
        self.write("my src/app.cpp", source)
        self.assertEqual(self.summary("heap.yaml", "-p", "build")["applied"], 8)
        self.write("my src/app.cpp", source.replace("  return make", "\n  return make"))
        self.assertEqual(self.summary("heap.yaml", "-p", "build")["applied"], 0)

    def test_a_compile_error_is_shown(self):
        self.commands()
        self.write("my src/app.c", '#include "generated.h"\n')
        said = self.profmatch("report", "app.prof", "-p", "build", status=2).stderr
        self.assertIn("'generated.h' file not found", said)

    def test_a_terminal_gets_progress_and_rows_of_its_width(self):
        self.commands()
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
        subprocess.run([PROFMATCH, "report", "app.prof", "-p", "build"], cwd=self.folder,
                       stdout=terminal, stderr=terminal, check=True)
        shown = b""
        while b"Fit:" not in shown:
            shown += os.read(screen, 4096)
        self.assertIn(b"Compiled 0 of 1 files\rCompiled 1 of 1 files\r\x1b[KSTATE", shown)
        self.assertRegex(shown, rb"step +app\.c:2")

    def test_the_objects_of_an_lto_build_are_modules(self):
        (self.folder / "objects").mkdir()
        self.call(CLANG, "-O2", "-g", "-flto=thin", "-c", "my src/app.c", "-o", "objects/app.o")
        self.assertEqual(self.summary("app.prof", "objects")["fresh"], 9100)
        self.assertEqual(self.summary("app.prof", "objects", "--clang", CLANG)["fresh"], 9100)

    def test_an_object_of_two_modules_leaves_no_files(self):
        self.write("a.cpp", "struct A { virtual int f(); };\nint A::f() { return 1; }\n")
        self.write("a.prof", "_ZN1A1fEv:5:5\n 0: 5\n")
        self.call(CLANG, "-O2", "-g", "-flto=thin", "-fwhole-program-vtables", "-fsplit-lto-unit",
                  "-c", "a.cpp")
        before = sorted(os.listdir(self.folder))
        self.assertEqual(self.summary("a.prof", "a.o")["fresh"], 5)
        self.assertEqual(sorted(os.listdir(self.folder)), before)
