"""Huge pages and calls bound in advance make a fork cheaper, and change nothing that it does."""
import os
import re
from pathlib import Path

from support import ScratchTest

# Prints a digest of its large table, and whether that lies in the run's huge pages.
LARGE_TOOL = r"""
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { STEP = 1 << 16, COUNT = 160 };
static const unsigned char table[COUNT * STEP] = {[0] = 1, [70 * STEP] = 2, [99 * STEP] = 3};

static unsigned digest(void)
{
    unsigned sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += i * ((volatile const unsigned char *)table)[i * STEP];
    return sum;
}

__attribute__((constructor)) static void start(void)
{
    digest();
    if (getenv("PATCH")) {
        void *page = (void *)((uintptr_t)&table[80 * STEP] & -(uintptr_t)STEP);
        mprotect(page, STEP, PROT_READ | PROT_WRITE);
        *(volatile unsigned char *)&table[80 * STEP] = 1;
        mprotect(page, STEP, PROT_READ);
    }
}

int main(void)
{
    char line[512];
    int is_huge = 0;
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        is_huge |= strstr(line, "relit-warm-code") != NULL;
    printf("digest %u %s\n", digest(), is_huge ? "huge" : "small");
}
"""


def has_huge_pages() -> bool:
    version = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
    setting = Path("/sys/kernel/mm/transparent_hugepage/shmem_enabled")
    return version >= (6, 1) and setting.exists() and "[deny]" not in setting.read_text()


class Tuning(ScratchTest):
    def compile(self, source: str, *flags: str) -> None:
        self.call("cc", "-w", "-xc", "-", *flags, stdin=source)

    def outputs(self, lines: list[str]) -> list[str]:
        for number, line in enumerate(lines):
            self.write(f"{number:03}.test", f"RUN: {line}\n")
        shown = self.relit("-j1", "--order=lexical", "-a", "--warm=tool", "--path", ".", ".").stdout
        self.assertNotIn("not kept warm", shown)
        return re.findall(r"# \| (.*)", shown)

    def test_huge_pages_hold_what_the_file_and_the_constructors_gave(self) -> None:
        self.compile(LARGE_TOOL, "-no-pie", "-o", "tool")
        # The last test needs further copies, which map the pages before their constructors run.
        shown = self.outputs([*["tool"] * 70, "tool && tool", "export PATCH=1 && tool && tool"])
        self.assertEqual([line.split()[1] for line in shown], ["437"] * 72 + ["517"] * 2)
        self.assertEqual(shown[0], "digest 437 small")
        self.assertEqual(shown[71], "digest 437 " + ("huge" if has_huge_pages() else "small"))

    def test_a_library_still_calls_what_the_program_defines(self) -> None:
        self.compile('#include <stdlib.h>\nint inner(void) { return 1; } void missing(void);\n'
                     'int outer(void) { return inner() + rand(); } void never(void) { missing(); }',
                     "-shared", "-fPIC", "-Wl,-z,lazy", "-o", "libparts.so")
        self.compile('#include <stdio.h>\nint inner(void) { return 20; } int outer(void);\n'
                     'int rand(void) { return 300; } int main(void) { printf("%d\\n", outer()); }',
                     "-o", "tool", "-L.", "-lparts", f"-Wl,-rpath,{self.folder}",
                     "-Wl,--allow-shlib-undefined")
        self.assertEqual(self.outputs(["tool"]), ["320"])
