#!/usr/bin/env python3
"""Build small programs in many ways, change one number or word in each rebuild, and check that
`relit --affected` runs every test whose output changed."""
import argparse
import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHAPES = Path(__file__).with_name("shapes.txt")
HEAD = """
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define APART __attribute__((noinline))
#define show(n) printf("%ld\\n", (long)(n))
"""
ENTRY = """
static const struct { const char *name; void (*run)(long); } commands[] = {%s};
#ifdef __cplusplus
extern "C"
#endif
__attribute__((visibility("default"))) int %s(int count, char **words)
{
    for (unsigned i = 0; i < sizeof commands / sizeof *commands; i++)
        if (!strcmp(commands[i].name, words[1]))
            commands[i].run(count);
    return 0;
}
"""
HOSTS = {
    "library": "int entry(int, char **); int main(int n, char **w) { return entry(n, w); }",
    "plugin": HEAD + 'int main(int n, char **w) { return ((int (*)(int, char **))'
                     'dlsym(dlopen("libtool.so", RTLD_LAZY), "entry"))(n, w); }',
}
CHOICE = re.compile("«(.*?)¦(.*?)»")


def read_shapes(with_cplusplus: bool) -> dict[str, str]:
    parts = re.split(r"^== (\w+)(.*)\n", SHAPES.read_text(encoding="utf-8"), flags=re.M)[1:]
    return {name: text for name, language, text in zip(parts[::3], parts[1::3], parts[2::3])
            if with_cplusplus or not language}


def draw_flags(rng: random.Random, is_clang: bool, form: str) -> list[str]:
    linker = rng.choice(["bfd", "gold", "lld"])
    flags = [rng.choice(["-O0", "-O1", "-O2", "-O2", "-O3", "-Os"]), f"-fuse-ld={linker}"]
    extras = ["-ffunction-sections -fdata-sections -Wl,--gc-sections", "-fno-plt", "-Wl,-O2",
              "-fcf-protection", "-fvisibility=hidden", "-fmerge-all-constants", "-funroll-loops"]
    if linker != "bfd":
        extras.append("-ffunction-sections -Wl,--icf=all")
    if is_clang == (linker == "lld"):
        extras.append("-flto")
    flags += " ".join(extra for extra in extras if rng.random() < 0.3).split()
    if rng.random() < 0.1:
        flags.append(rng.choice(["-s", "-Wl,-x"]))
    if form in HOSTS:
        return flags + ["-shared", "-fPIC"]
    return flags + ["-no-pie", "-fno-pic"] * (rng.random() < 0.5)


class Program:
    def __init__(self, folder: Path, rng: random.Random):
        self.folder = folder
        self.form = rng.choice(["plain", "plain", "plain", "wrapped", "library", "plugin"])
        is_clang, is_cplusplus = rng.random() < 0.5, rng.random() < 0.4
        compiler = ["gcc", "g++", "clang-22", "clang++-22"][2 * is_clang + is_cplusplus]
        self.command = [compiler, "-w", *["-std=c++17", "-xc++"] * is_cplusplus, "tool.c",
                        *draw_flags(rng, is_clang, self.form)]
        shapes = read_shapes(is_cplusplus)
        self.shapes = {name: shapes[name] for name in rng.sample(sorted(shapes), 14)}
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "relit.yaml").write_text("suffixes: [.test]\nexec_root: run\n")
        (folder / "wrapper").write_text(f'#!/bin/sh\nexec "{folder}/tool" "$@"\n')
        start = "sh %S/wrapper" if self.form == "wrapped" else "%S/tool"
        for name in self.shapes:
            (folder / f"{name}.test").write_text(f"RUN: {start} {name}\n")
        self.build()
        if self.form in HOSTS:
            subprocess.run(["cc", "-xc", "-", "-o", "tool", "-Wl,-rpath,$ORIGIN",
                            *["-L.", "-ltool"] * (self.form == "library")],
                           input=HOSTS[self.form], text=True, cwd=folder, check=True)

    def build(self) -> None:
        rows = ", ".join(f'{{"{name}", {name}_run}}' for name in self.shapes)
        body = "".join(CHOICE.sub(r"\1", text).replace("@", f"{name}_")
                       for name, text in self.shapes.items())
        entry, output = ("entry", "libtool.so") if self.form in HOSTS else ("main", "tool")
        (self.folder / "tool.c").write_text(HEAD + body + ENTRY % (rows, entry))
        subprocess.run([*self.command, "-o", output], cwd=self.folder, check=True)

    def change(self, name: str, rng: random.Random) -> str:
        text = self.shapes[name]
        found = rng.choice(list(CHOICE.finditer(text)))
        self.shapes[name] = f"{text[:found.start()]}«{found[2]}¦{found[1]}»{text[found.end():]}"
        self.build()
        return f"{name}: '{found[1]}' to '{found[2]}'"

    def outputs(self) -> dict[str, bytes]:
        return {name: subprocess.check_output([self.folder / "tool", name]) for name in self.shapes}

    def run_affected(self, relit: Path) -> set[str]:
        subprocess.run([relit, "-q", "-j1", "--affected", "-o", "report.json", "."],
                       cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        tests = json.loads((self.folder / "report.json").read_text())["tests"]
        return {test["name"].split()[-1].removesuffix(".test") for test in tests}


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="that of the first program")
    parser.add_argument("--count", type=int, default=30, help="how many programs to try")
    parser.add_argument("--relit", type=Path, default=ROOT / "build/bin/relit")
    parser.add_argument("--work", type=Path, default=ROOT / "build/programs", metavar="DIR")
    options = parser.parse_args()
    misses = rebuilds = chosen = offered = 0
    for seed in range(options.seed, options.seed + options.count):
        rng = random.Random(seed)
        program = Program(options.work.resolve(), rng)
        program.run_affected(options.relit.resolve())
        before, counts = program.outputs(), []
        for name in program.shapes:
            change = program.change(name, rng)
            after, ran = program.outputs(), program.run_affected(options.relit.resolve())
            for missed in sorted({each for each in after if after[each] != before[each]} - ran):
                print(f"MISSED {missed} after {change}")
                misses += 1
            before = after
            counts.append(len(ran))
        rebuilds += len(counts)
        chosen += sum(counts)
        offered += len(counts) ** 2
        print(f"seed {seed}, {program.form},", *program.command, "ran", *counts, flush=True)
    print(f"{misses} missed in {rebuilds} rebuilds. {chosen / offered:.1%} of the tests ran.")
    return misses > 0


if __name__ == "__main__":
    sys.exit(main())
