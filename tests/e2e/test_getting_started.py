"""relit init, and the man pages and completions of both programs."""
import re
import shlex
import shutil
import unittest

from support import PROFMATCH, RELIT, ScratchTest


class Init(ScratchTest):
    def test_the_new_suite_passes_strictly(self):
        self.assertIn("relit 'my tests'", self.relit("init", "my tests").stdout)
        self.assertEqual(self.codes("--strict", "my tests", status=0), {
            "files.test": "PASS",
            "lines.test": "PASS"
        })

    def test_it_replaces_nothing(self):
        self.write("lines.test", "mine")
        self.assertIn("lines.test' exists", self.relit("init", status=2).stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["lines.test"])
        self.write("other/.gitignore", "mine")
        self.relit("init", "other")
        self.assertEqual(self.read("other/.gitignore"), "mine")

    def test_it_does_not_hide_a_lit_suite(self):
        self.write("lit.cfg.py", "")
        self.assertIn("lit.cfg.py", self.relit("init", status=2).stderr)


class Manuals(ScratchTest):
    def test_the_man_page_has_every_flag_of_every_help(self):
        for program in RELIT, PROFMATCH:
            page = self.call(program, "manual", "man").stdout.replace("\\-", "-")
            listing = self.call(program, "--help").stdout.split("Commands, each")[1]
            commands = re.findall(r"^  \w+ (\w+(?: \w+)?)  ", listing, re.M)
            self.assertGreater(len(commands), 3)
            for command in commands:
                help_text = self.call(program, *command.split(), "--help", status=None).stdout
                for flag in re.findall(r"^  (-[\w-]+)", help_text, re.M):
                    self.assertIn(f"\n.B {flag}", page)

    def complete(self, program, *words):
        name = program.rsplit("/", 1)[1]
        script = self.call(program, "manual", "bash").stdout + (
            f"COMP_WORDS=({shlex.join([name, *words])}); COMP_CWORD={len(words)}; _{name}\n"
            'printf "%s\\n" "${COMPREPLY[@]}"')
        return sorted(self.call("bash", stdin=script).stdout.split())

    def test_bash_completes_commands_flags_values_and_paths(self):
        self.write("lists/a.test", "")
        self.assertEqual(self.complete(RELIT, "li"), ["lint", "lists"])
        self.assertEqual(self.complete(RELIT, "--wat"), ["--watch"])
        self.assertEqual(self.complete(RELIT, "lint", "--wat"), [])
        self.assertEqual(self.complete(RELIT, "--update", "="), ["review"])
        self.assertEqual(self.complete(RELIT, "--update", "lists/"), ["lists/a.test"])
        self.assertEqual(self.complete(RELIT, "check", "--dump-input", "=", "ne"), ["never"])
        self.assertEqual(self.complete(RELIT, "--path", "l"), ["lists"])
        self.assertEqual(self.complete(PROFMATCH, "profdata", "sh"), ["show"])

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh_is_given_the_flags_of_the_command(self):
        script = (
            '_arguments() { print -rl -- "$@" }; compadd() {}\nwords=(relit lint --p); CURRENT=3\n'
            + self.relit("manual", "zsh").stdout)
        specs = self.call("zsh", "-f", stdin=script).stdout
        self.assertIn("*--path=[Put DIR first in the tests' PATH]:DIR:_files -/\n", specs)
        self.assertNotIn("--watch", specs)

    def test_an_unknown_form(self):
        self.assertIn("man, bash and zsh", self.relit("manual", "fish", status=2).stderr)
