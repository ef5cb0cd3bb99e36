"""Discovery, relit.yaml and relit.local.yaml."""
from support import ScratchTest


class Discovery(ScratchTest):
    def test_without_a_configuration(self):
        for name in ("a.test", "sub/b.ll", "c.c", "Inputs/d.test", "Output/e.test", ".f.test"):
            self.write(f"s/{name}", "RUN: true")
        self.write("s/helper.c", "int main;")
        self.assertEqual(list(self.codes("s")), ["a.test", "c.c", "sub/b.ll"])

    def test_a_test_named_twice_runs_once(self):
        self.write("relit.yaml", "name: s")
        self.write("sub/a.test", "RUN: true")
        self.assertIn("Testing: 1 tests", self.relit(".", "sub", "sub/../sub/a.test").stdout)

    def test_the_order_of_paths_makes_no_second_suite(self):
        self.write("s/sub/a.test", "RUN: true")
        self.assertEqual(self.codes("s/sub", "s"), {"sub/a.test": "PASS"})

    def test_a_link_into_a_suite_gets_its_settings(self):
        self.write("s/relit.yaml", "features: [fast]")
        self.write("s/sub/a.test", "REQUIRES: fast\nRUN: false")
        (self.folder / "link").symlink_to("s/sub")
        self.assertEqual(self.codes("link"), {"sub/a.test": "FAIL"})

    def test_defaults_do_not_stand_in_for_a_misnamed_configuration(self):
        self.write("s/sub/a.test", "REQUIRES: fast\nRUN: false")
        self.assertIn("no lti.cfg", self.relit("--config-prefix=lti", "s", status=2).stderr)
        for name in ("relit.yml", "s/relit.yml", "s/sub/relit.yml", "s/sub/relit.local.yml"):
            misnamed = self.write(name, "features: [fast]")
            self.assertIn(f"{misnamed}: error: rename", self.relit("s", status=2).stderr)
            misnamed.unlink()

    def test_nested_suites_and_link_cycles(self):
        self.write("relit.yaml", "name: outer\nfeatures: [outer]")
        self.write("in/relit.yaml", "name: inner")
        self.write("a.test", "REQUIRES: outer\nRUN: true")
        self.write("in/b.test", "REQUIRES: outer\nRUN: true")
        (self.folder / "in/loop").symlink_to(".")
        shown = self.relit().stdout
        self.assertIn("PASS: outer :: a.test", shown)
        self.assertIn("UNSUPPORTED: inner :: b.test", shown)
        self.assertIn("Testing: 2 tests", shown)

    def test_a_separate_source_root(self):
        self.write("build/relit.yaml", "source_root: ../src\nsuffixes: [.t]\nexcludes: [old.t]")
        for name in ("sub/a.t", "old.t", "b.test"):
            self.write(f"src/{name}", "RUN: touch %t")
        self.assertEqual(self.codes("build"), {"sub/a.t": "PASS"})
        self.assertEqual(self.codes("build/sub/a.t"), {"sub/a.t": "PASS"})
        self.assertTrue((self.folder / "build/sub/Output/a.t.tmp").exists())


class Settings(ScratchTest):
    CONFIGURATION = """\
name: s
expected_root: golden
path: [tools]
features: [fast]
substitutions: {"%greet": "greet %who", "%who": world}
environment: {GREETING: hello}
"""

    def write_suite(self, configuration):
        self.write("relit.yaml", configuration)
        self.write("tools/greet", '#!/bin/sh\necho "$GREETING $1"\n', executable=True)
        self.write("a.test", "REQUIRES: fast\nRUN: %greet | diff %{expected} -")
        self.write("golden/a.test", "hello world\n")

    def test_a_local_file_overrides_for_its_folder(self):
        self.write_suite(self.CONFIGURATION)
        self.write("sub/relit.local.yaml", 'substitutions: {"%who": moon}\nshell: bash')
        self.write("sub/deep/b.test", 'REQUIRES: fast\nRUN: [[ $(%greet) == "hello moon" ]]')
        self.write("off/relit.local.yaml", "unsupported: true")
        self.write("off/c.test", "RUN: false")
        self.assertEqual(self.codes(), {
            "a.test": "PASS", "sub/deep/b.test": "PASS", "off/c.test": "UNSUPPORTED"})

    def test_files_as_users_save_them(self):
        clean = self.CONFIGURATION.encode()
        for variant in (clean.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + clean, clean[:-1]):
            self.write_suite(variant)
            self.assertEqual(self.codes(), {"a.test": "PASS"})

    def test_mistakes_are_located(self):
        self.write("a.test", "RUN: true")
        for text, message in (
                ("name: s\nsufixes: [.a]", "2:1: error: unknown key 'sufixes'; did you mean"),
                ("timeout: soon", "1:10: error: 'timeout' takes a number of seconds"),
                ("name: a\nname: b", "2:1: error: 'name' is given twice"),
                ("shell: fish", "1:8: error: 'shell' takes internal or bash"),
                ("features: [a\nname: b", "2:5: error:"),
                ('substitutions: {"(": a}', "1:17: error:"),
                ("source_root: moon", "1:14: error: there is no folder")):
            self.write("relit.yaml", text)
            self.assertIn(f"relit.yaml:{message}", self.relit(".", status=2).stderr)

    def test_the_timeout_flag_overrides_the_configuration(self):
        self.write("relit.yaml", "timeout: 0.05")
        self.write("a.test", "RUN: sleep 0.5")
        self.assertEqual(self.codes("--timeout=0", "."), {"a.test": "PASS"})
        self.write("a.test", "XFAIL: *\nRUN: ! sleep 600")
        self.assertEqual(self.codes(status=1), {"a.test": "TIMEOUT"})
