"""make install and make uninstall."""

from support import ROOT, ScratchTest


class Install(ScratchTest):
    def make(self, target):
        self.call("make", "-C", ROOT, target, f"DESTDIR={self.folder}/staged here", "PREFIX=/opt",
                  env={"MAKEFLAGS": "", "VARIANT": ""})

    def test_the_programs_work_from_anywhere(self):
        self.make("install")
        prefix = (self.folder / "staged here/opt").rename(self.folder / "moved")
        script = "RUN: sh -c 'profmatch --version | FileCheck %s'\nCHECK: "
        self.write("s/good.test", script + "profmatch {{[0-9]}}")
        self.write("s/bad.test", script + "moon")
        relit = [prefix / "bin/relit", "--path", prefix / "bin"]
        self.call(*relit, "s/good.test")
        self.call(*relit, "s/bad.test", status=1)
        self.call(prefix / "libexec/relit/count", "2", stdin="a\nb\n")
        self.call(prefix / "libexec/relit/count", "1", stdin="a\nb\n", status=1)

    def test_uninstall_leaves_no_file(self):
        self.make("install")
        self.make("uninstall")
        self.assertEqual([path for path in self.folder.rglob("*") if not path.is_dir()], [])
