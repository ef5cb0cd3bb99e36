#!/usr/bin/env python3
"""Compare `profmatch profgen` with llvm-profgen on random programs that are really run.

Each program is built by clang with random flags and sampled by stepping through it. Its script is
then given to both tools in several forms and with several sets of flags.
"""
import difflib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import Iterator

from profgen_support import programs, scripts
from support import PROFMATCH, new_parser

HERE = Path(__file__).resolve().parent

# LLVM gives calls from outside the binary to any function that the linker discarded to address 0.
FAR_TOMBSTONES = " ".join(f"-Wl,-z,dead-reloc-in-nonalloc=.debug_{section}=0x70000000"
                          for section in ("info", "addr", "ranges", "rnglists"))

# One entry of each row is taken.
BUILD_CHOICES = [
    ["-xc", "-xc", "-xc++ -fno-exceptions"],
    ["-O0", "-O1", "-O2", "-O2", "-O3", "-Os"],
    ["-g", "-g", "-gdwarf-4", "-gline-tables-only -fdebug-info-for-profiling", "-g -gsplit-dwarf",
     "-g -gz", "-g -gz=zstd", "-g -gdwarf64", "-gdwarf-4 -gsplit-dwarf", "-g -gsplit-dwarf=single",
     "-g -gsplit-dwarf -fsplit-dwarf-inlining -fdebug-info-for-profiling"],
    ["-fpseudo-probe-for-profiling"] * 3 + ["-fdebug-info-for-profiling", "",
                                            "-fbasic-block-sections=all"],
    ["-fPIE -pie", "-fno-pie -no-pie", "-static"],
    ["-fuse-ld=bfd", "-fuse-ld=lld", "-fuse-ld=lld -flto=thin", "-fuse-ld=lld -flto",
     "-fuse-ld=lld -ffunction-sections -Wl,--icf=all,--gc-sections " + FAR_TOMBSTONES],
    ["-fno-omit-frame-pointer"] * 5 + ["-fno-omit-frame-pointer -momit-leaf-frame-pointer", ""],
    ["", "", "", "-fno-plt", "-fcf-protection", "-mllvm -enable-fs-discriminator"],
]
FLAGS = [
    "--gen-cs-nested-profile=0", "--gen-cs-nested-profile=0", "--infer-missing-frames=0",
    "--csprof-merge-cold-context=0", "--csprof-merge-cold-context=0", "--trim-cold-profile",
    "--compress-recursion=0", "--compress-recursion=2", "--csprof-max-context-depth=3",
    "--csprof-max-context-depth=0", "--csprof-max-unsymbolized-context-depth=2",
    "--csprof-max-cold-context-depth=2", "--ignore-stack-samples", "--update-total-samples",
    "--fill-zero-for-all-funcs", "--generate-merged-base-profiles", "--show-detailed-warning",
    "--show-density", "--show-mmap-events", "--profile-summary-cutoff-hot=800000",
    "--profile-summary-hot-count=20", "--profile-summary-cold-count=20", "--max-search-depth=0",
    "--profile-density-cutoff-hot=500000", "--pid=7", "--pid=8", "--skip-symbolization",
    "--skip-symbolization --use-offset=0",
    "--skip-symbolization --use-first-loadable-segment-as-base",
    "--use-dwarf-correlation", "--use-dwarf-correlation",
    "--mark-all-context-preinlined", "--mark-all-context-preinlined --ignore-stack-samples",
    "--format=extbinary", "--format=extbinary --use-md5",
    "--format=extbinary --populate-profile-symbol-list",
]
OUR_ADDITIONS = re.compile(r": note: |samples cannot be used")
NOTHING_ATTRIBUTED = re.compile(r"samples can be used|no sample can be attributed")


def build_and_sample(random: Random, folder: Path, sampler: Path) -> str:
    for name, text in zip(("first.c", "second.c"), programs.generate(random)):
        (folder / name).write_text(text)
    flags = " ".join(map(random.choice, BUILD_CHOICES)).split()
    (folder / "flags").write_text(" ".join(flags))
    compiler = [options.llvm / "clang", "-w", "-Qunused-arguments", *flags]
    subprocess.run([*compiler, "-c", "first.c", "second.c"], cwd=folder, check=True)
    subprocess.run([*compiler, "-xnone", "first.o", "second.o", "-o", "program"], cwd=folder,
                   check=True)
    if list(folder.glob("*.dwo")) and random.random() < 0.5:
        subprocess.run([options.llvm / "llvm-dwp", "-e", "program", "-o", "program.dwp"],
                       cwd=folder, check=True)
        for split in folder.glob("*.dwo"):
            split.unlink()
    settings = random.getrandbits(30), random.choice([5, 20]), random.choice([4, 16, 32]), 15000
    return subprocess.check_output([sampler, *map(str, settings), folder / "program"], text=True)


def pick_flags(random: Random) -> list[str]:
    words = " ".join(["--format=text", *random.sample(FLAGS, random.randint(0, 4))]).split()
    return list({word.split("=")[0]: word for word in words}.values())


def read_profile(output: Path, flags: list[str]) -> list[str]:
    if "--format=text" in flags or "--skip-symbolization" in flags:
        return output.read_text().splitlines()
    listed = ["--show-prof-sym-list"] * ("--populate-profile-symbol-list" in flags)
    views = [["merge", "--text"], ["show", "--detailed-summary", *listed],
             ["show", "--show-sec-info-only"]]
    return [re.sub(r"(Offset|Size): \d+", "", line) for words in views
            for line in subprocess.run(
                [options.llvm / "llvm-profdata", *words, "--sample", output.name], text=True,
                cwd=output.parent, capture_output=True).stdout.splitlines()]


def outcome(tool: list[str | Path], folder: Path, flags: list[str]) -> list[str]:
    """LLVM's detailed warnings come in the order of its hashes."""
    output = folder / "profile"
    output.write_text("")
    done = subprocess.run([*tool, "--binary=program", "--output=profile", *flags], cwd=folder,
                          capture_output=True, text=True)
    errors = [line for line in done.stderr.splitlines() if not OUR_ADDITIONS.search(line)]
    return [f"status {done.returncode}", *done.stdout.splitlines(),
            *(sorted(errors) if "--show-detailed-warning" in flags else errors),
            *read_profile(output, flags)]


def without_was_inlined(lines: list[str]) -> list[str]:
    """If a context of lines is inlined in only some copies, LLVM's hashes decide this attribute."""
    return [line.replace("!Attributes: 3", "!Attributes: 2") for line in lines
            if not line.endswith("!Attributes: 1")]


def agree(theirs: list[str], ours: list[str]) -> bool:
    """Where LLVM writes a profile without any count, we fail."""
    if any(map(NOTHING_ATTRIBUTED.search, ours)):
        return not any(re.match(r" +[\d.]+: [1-9]| *\w+->?\w+:[1-9]", line) for line in theirs)
    if any("!CFGChecksum" in line for line in theirs):
        return theirs == ours
    return without_was_inlined(theirs) == without_was_inlined(ours)


def trials(random: Random, folder: Path, script: str) -> Iterator[list[str]]:
    for number in range(options.trials):
        rewritten = random.choice(scripts.REWRITES)(random, script) if number % 2 else script
        (folder / f"{number}.script").write_text(rewritten)
        yield [f"--perfscript={number}.script", "--csspgo-preinliner=0", *pick_flags(random)]


def count_differences(seed: int, folder: Path, sampler: Path) -> int:
    random, differences = Random(seed), 0
    for flags in trials(random, folder, build_and_sample(random, folder, sampler)):
        theirs = outcome([options.llvm / "llvm-profgen"], folder, flags)
        ours = outcome([PROFMATCH, "profgen"], folder, flags)
        if not agree(theirs, ours):
            differences += 1
            changes = list(difflib.unified_diff(theirs, ours, n=0, lineterm=""))[3:9]
            print(f"seed {seed}: {(folder / 'flags').read_text()}: {' '.join(flags)}", *changes,
                  sep="\n    ", flush=True)
    return differences


def main(work: Path) -> bool:
    work.mkdir(exist_ok=True)
    sampler, differences = work / "sampler", 0
    subprocess.run(["cc", "-O2", HERE / "profgen_support/sampler.c", "-lZydis", "-o", sampler],
                   check=True)
    for seed in range(options.seed, options.seed + options.programs):
        folder = work / str(seed)
        folder.mkdir(exist_ok=True)
        found = count_differences(seed, folder, sampler)
        differences += found
        if not found:
            shutil.rmtree(folder)
    total = options.programs * options.trials
    print(f"{total - differences} of {total} agree with llvm-profgen")
    return differences > 0


parser = new_parser(__doc__)
parser.add_argument("--programs", type=int, default=50)
parser.add_argument("--trials", type=int, default=8, help="comparisons for each program")
parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the differing programs here")
options = parser.parse_args()
with tempfile.TemporaryDirectory() as scratch:
    sys.exit(main((options.keep or Path(scratch)).resolve()))
