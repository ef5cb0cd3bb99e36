"""What the tests of --affected share: a tool with a command for each test."""
import subprocess

from support import ScratchTest

HEAD = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#define APART __attribute__((noinline))
"""
MAIN = r"""
static const struct { const char *name; void (*run)(int); } commands[] = {%s};
int main(int count, char **words)
{
    for (unsigned i = 0; i < sizeof commands / sizeof *commands; i++)
        if (!strcmp(commands[i].name, words[1]))
            commands[i].run(count);
}
"""
SOURCE = r"""
const int primes[] = {2, 3, 5, 7};
/* more */
APART int twice(int n) { return n * 2; }
APART void sum(int n) { printf("%d\n", n + 40); }
APART void greet(int n) { puts("hello"); }
APART void table(int n) { printf("%d\n", primes[n]); }
APART void call(int n) { printf("%d\n", twice(n)); }
"""
ALL = "call greet sum table"


class AffectedTest(ScratchTest):
    """The suite is the scratch folder. Its tests expect what the first build printed."""

    def setUp(self):
        super().setUp()
        self.write("relit.yaml", "suffixes: [.test]\nexec_root: run\npath: [bin]\n")
        (self.folder / "bin").mkdir()
        self.builds = {}

    def build(self, name, source, *flags, compiler="cc", language="c"):
        self.builds[name] = source, flags, compiler, language
        subprocess.run([compiler, "-w", "-O1", f"-x{language}", "-", "-xnone", "-o", name, *flags],
                       cwd=self.folder / "bin", input=source, text=True, check=True)

    def make_tool(self, *flags, source=SOURCE, commands=ALL, run="tool {}", **how):
        rows = ", ".join(f'{{"{name}", {name}}}' for name in commands.split())
        self.build("tool", HEAD + source + MAIN % rows, *flags, **how)
        for name in commands.split():
            printed = self.call("bin/tool", name, status=None).stdout.strip()
            self.write(f"{name}.test", f"RUN: {run.format(name)} | FileCheck %s "
                                       f"--match-full-lines\nCHECK: {printed}\n")

    def edit(self, old, new, name="tool"):
        source, flags, compiler, language = self.builds[name]
        self.assertIn(old, source)
        self.build(name, source.replace(old, new), *flags, compiler=compiler, language=language)

    def record(self, *flags):
        """Run what is affected, and require that nothing is afterwards."""
        self.results("--affected", *flags, ".", status=0)
        self.assertEqual(self.ran(*flags), "")

    def ran(self, *flags, **settings):
        """The names of the tests that run, with a '!' after each that does not pass."""
        self.report = self.results("--affected", *flags, ".", **settings)
        self.assertNotIn("warning", self.last.stderr)
        return " ".join(path.removesuffix(".test") + "!" * (result["code"] != "PASS")
                        for path, result in sorted(self.report.items()))

    def reason(self, name):
        return self.report[f"{name}.test"]["ran_because"].replace(f"{self.folder}/", "")
