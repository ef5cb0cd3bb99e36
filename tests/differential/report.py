#!/usr/bin/env python3
"""Compare `profmatch report -p` with what clang applies, on a real program and ten edits of it.

The program is built with -O2 and really run, for a line, a probe and a MemProf profile. After each
edit, the share of the profile that the report says is applied must be within one point of the share
in clang's own remarks. What clang drops because of the edit must also be missing from the fit, to
within one point. The fit may be lower, as clang also applies samples to lines that have shifted.
"""
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, NamedTuple

from support import PROFMATCH, new_parser

HERE = Path(__file__).resolve().parent
SOURCES = ["index.cpp", "main.cpp"]
COMMON = ["-O2", "-gline-tables-only", "-fdebug-info-for-profiling", "-fno-exceptions"]
COMMENT = "    // A remark.\n"

# Each replaces some text wherever it occurs.
EDITS = {
    "none": [],
    "comments in static helpers": [
        ("    hash ^= value;\n", COMMENT * 3 + "    hash ^= value;\n"),
        ("    char *text = new_text", COMMENT * 3 + "    char *text = new_text"),
        ("    unsigned weight =", COMMENT * 3 + "    unsigned weight =")],
    "comment above a loop without calls": [
        ("    while (*at == ' ')", COMMENT + "    while (*at == ' ')")],
    "comment above the calls of a caller": [
        ("    Entry *entry = find(word);", COMMENT * 2 + "    Entry *entry = find(word);")],
    "early return in an inline method": [
        ("        unsigned hash = hash_word(word);",
         "        if (word.size > 99)\n            return nullptr;\n"
         "        unsigned hash = hash_word(word);")],
    "new call": [
        ("        sum += count_known",
         "        delete[] make_line(3);\n        sum += count_known")],
    "removed call": [("        sum += count_known(index, line);\n", "")],
    "swapped calls": [
        ("        sum += count_known(index, line);\n        add_line(index, line, number);\n",
         "        add_line(index, line, number);\n        sum += count_known(index, line);\n")],
    "renamed function": [("make_line", "random_line")],
    "changed signature": [("unsigned line)", "unsigned long line)")],
    "renamed and edited": [
        ("count_known(const Index &index, const char *line)\n{\n",
         "count_known(const Index &index, const char *line, bool = true)\n{\n"
         "    if (!line)\n        return 0;\n")],
}


def run(folder: Path, *command: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done


def make_counts_distinct(profile: Path) -> None:
    """clang remarks on a count each time that it uses it. Distinct counts can be counted once."""
    lines = profile.read_text().splitlines()
    for number, line in enumerate(lines):
        lines[number] = re.sub(r"(?<=:)\d+(?=:| |$)", lambda n: n[0] + "0000", line)
        lines[number] = re.sub(r"^( +[\d.]+: )([1-9]\d*)", rf"\g<1>\g<2>{number:04}", lines[number])
    profile.write_text("\n".join(lines) + "\n")


def sample_profile(folder: Path, flags: list[str]) -> None:
    run(folder, "cc", "-O1", HERE / "profgen_support/sampler.c", "-lZydis", "-o", "sampler")
    run(folder, options.llvm / "clang++", *COMMON, *flags, "-DSAMPLED", "-fno-omit-frame-pointer",
        *SOURCES, "-o", "program")
    script = run(folder, "./sampler", str(options.seed), "20", "32", "200000", folder / "program")
    (folder / "script").write_text(script.stdout)
    run(folder, options.llvm / "llvm-profgen", "--binary=program", "--perfscript=script",
        "--ignore-stack-samples", "--format=text", "--output=profile")
    make_counts_distinct(folder / "profile")


def heap_profile(folder: Path, flags: list[str]) -> None:
    run(folder, options.llvm / "clang++", *COMMON, "-fmemory-profile", "-fno-omit-frame-pointer",
        "-fno-optimize-sibling-calls", "-Wl,--build-id", "-no-pie", *SOURCES, "-o", "program")
    run(folder, "./program")
    run(folder, options.llvm / "llvm-profdata", "merge", *folder.glob("memprof.profraw*"),
        "--profiled-binary=program", "-o", "profile")


def applied_samples(said: str) -> int:
    counts = re.findall(r"Applied (\d+) samples from profile \(offset|OriginalSamples=(\d+)", said)
    return sum({int(by_line or by_probe) for by_line, by_probe in counts})


def applied_bytes(said: str) -> int:
    sizes = dict(re.findall(r"context with id (\d+) has total profiled size (\d+)", said))
    return sum(map(int, sizes.values()))


class Kind(NamedTuple):
    make_profile: Callable[[Path, list[str]], None]
    use: str
    remarks: list[str]
    count_applied: Callable[[str], int]


SAMPLES = Kind(sample_profile, "-fprofile-sample-use=profile", ["-Rpass-analysis=sample-profile"],
               applied_samples)
HEAP = Kind(heap_profile, "-fmemory-profile-use=profile", ["-mllvm", "-memprof-print-match-info"],
            applied_bytes)
# The kind, the flags of both builds, and the -mllvm switches of each build that uses the profile.
SETUPS: dict[str, tuple[Kind, list[str], list[list[str]]]] = {
    "line": (SAMPLES, [], [[], ["-salvage-stale-profile", "-salvage-unused-profile"]]),
    "probe": (SAMPLES, ["-fpseudo-probe-for-profiling"], [[]]),
    "memprof": (HEAP, [], [[], ["-memprof-salvage-stale-profile"]]),
}


def write_program(folder: Path, edit: list[tuple[str, str]]) -> None:
    texts = {path.name: path.read_text() for path in (HERE / "report_program").iterdir()}
    for old, new in edit:
        assert any(old in text for text in texts.values()), old
        texts = {name: text.replace(old, new) for name, text in texts.items()}
    for name, text in texts.items():
        (folder / name).write_text(text)


def measure(folder: Path, kind: Kind, flags: list[str]) -> tuple[int, dict[str, int]]:
    """What clang applies, and the report's summary."""
    commands = [[str(options.llvm / "clang++"), *COMMON, *flags, kind.use, "-c", source]
                for source in SOURCES]
    (folder / "compile_commands.json").write_text(json.dumps(
        [{"directory": str(folder), "file": words[-1], "arguments": words} for words in commands]))
    said = "".join(run(folder, *words, "-emit-llvm", *kind.remarks).stderr for words in commands)
    report = run(folder, PROFMATCH, "report", "profile", "-p", ".", "--json")
    return kind.count_applied(said), json.loads(report.stdout)["summary"]


def count_differences(name: str, folder: Path) -> int:
    kind, flags, builds = SETUPS[name]
    write_program(folder, [])
    kind.make_profile(folder, flags)
    differences = 0
    for switches in builds:
        print(f"{name} {' '.join(switches)}\n{'':38}  clang  report   clang keeps    fit")
        for title, edit in EDITS.items():
            write_program(folder, edit)
            theirs, summary = measure(folder, kind, [*flags, *(f"-mllvm={s}" for s in switches)])
            if not edit:
                unedited = theirs
            whole = summary["total"] + summary["unchecked"]
            applied, kept = 100 * theirs / whole, 100 * theirs / unedited
            unfit = summary["lost"] + summary["recovered"] * summary["fresh_only"]
            agrees = (abs(applied - summary["applied_percent"]) <= 1
                      and (unedited - theirs <= unfit + whole / 100 if edit else unfit == 0))
            differences += not agrees
            print(f"  {title:36} {applied:6.2f}  {summary['applied_percent']:6.2f}   {kept:11.2f} "
                  f"{summary['fit_percent']:6.2f}{'' if agrees else '  differs'}", flush=True)
            if options.keep:
                shutil.copytree(folder, options.keep / f"{name}-{len(switches)}-{title}",
                                dirs_exist_ok=True)
    return differences


if __name__ == "__main__":
    parser = new_parser(__doc__)
    parser.add_argument("--only", choices=SETUPS, action="append")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy each trial here")
    options = parser.parse_args()
    total = 0
    for setup in options.only or SETUPS:
        with tempfile.TemporaryDirectory() as scratch:
            total += count_differences(setup, Path(scratch))
    print(f"{total} differences")
    sys.exit(total > 0)
