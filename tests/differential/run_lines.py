#!/usr/bin/env python3
"""Run random test files under lit and relit, and compare their codes and what they wrote.

The files mix keywords, feature expressions, definitions, %if and substitutions.
"""
import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

RELIT = Path(__file__).resolve().parents[2] / "build/bin/relit"
CONFIGURATION = r"""
import lit.formats
from lit.TestingConfig import SubstituteCaptures
config.name, config.suffixes = "random", [".test"]
config.test_format = lit.formats.ShTest()
config.available_features = {"a", "b-c", "target=x86_64-linux"}
config.substitutions = [("%early", "E"), ("%uses", "%early %late %%s"), ("%late", "L %s"),
                        (r"\btool\b(?!-)", "/bin/tool"), ("%{set}", "S"),
                        (r"%cap\((\w*)\)", SubstituteCaptures(r"=\1="))]
"""
NAMES = ["%{x}", "%{y}", "%{x:1}", "%{set}", "%{pathsep}"]
WORDS = NAMES + """%s %S %p %t %/s %:t %basename_t %{s:basename} %{t:stem} %{/s:real} %%s %%%s %
    %{/t:regex_replacement} %{fs-sep} %(line) %(line+2) %(line-1) %(line+) %early %uses %late tool
    tool-x %cap(q) %unknown plain #_MARKER_# %{ %} %else""".split()
FEATURES = ["a", "b-c", "z", "true", "{{a|z}}", "target={{x86.*}}", "b", "{{b}}"]


def expression(rng, depth=0):
    roll = rng.random()
    if roll < 0.02:
        return rng.choice(["a b", "a &&", "(a", "*", "a/b", "{{(}}", ""])
    if roll < 0.6 or depth > 2:
        return rng.choice(FEATURES)
    form = rng.choice(["!{}", "({})", "{} && {}", "{}||{}"])
    return form.format(expression(rng, depth + 1), expression(rng, depth + 1))


def text(rng, depth=0):
    def piece():
        if rng.random() > 0.15 or depth > 1:
            return rng.choice(WORDS[:-3] if rng.random() < 0.9 else WORDS)
        otherwise = f" %else %{{{text(rng, depth + 1)}%}}" if rng.random() < 0.5 else ""
        return f"%if {expression(rng)} %{{{text(rng, depth + 1)}%}}{otherwise}"

    return rng.choice([" ", "", "  "]).join(piece() for _ in range(rng.randint(0, 3)))


def line(rng, log):
    roll = rng.random()
    if roll < 0.55:
        joint = rng.choice(["", "", " \\\nRUN:  ", "\\ \nprose\n; RUN:"])
        return f"RUN: echo '[{text(rng)}{joint}{text(rng)}]' >> {log}"
    if roll < 0.8:
        keyword = rng.choice(["DEFINE:", "DEFINE:", "REDEFINE:"])
        joint = rng.choice(["", "", f" \\\n{keyword}   more"])
        return f"{keyword} {rng.choice(NAMES)} = {text(rng)}{joint}"
    if roll < 0.95:
        keyword = rng.choice(["REQUIRES:", "UNSUPPORTED:", "XFAIL:"])
        return f"{keyword} {expression(rng)}{rng.choice(['', ',', ', a', ' || z'])}"
    return rng.choice(["END.", "END. RUN: false", "NORUN: false", "RUN:", "ALLOW_RETRIES: 1"])


def outcomes(program, work):
    shutil.rmtree(work / "logs", ignore_errors=True)
    (work / "logs").mkdir()
    subprocess.run([program, "-o", work / "report.json", work / "suite"], capture_output=True)
    found = {}
    for test in json.loads((work / "report.json").read_text())["tests"]:
        name = test["name"].split(" :: ")[1]
        log = work / "logs" / Path(name).stem
        found[name] = (test["code"], log.read_text() if log.exists() else None)
    (work / "report.json").unlink()
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lit", default="/usr/lib/llvm-22/bin/lit")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        (work / "suite/recursive").mkdir(parents=True)
        (work / "suite/lit.cfg").write_text(CONFIGURATION)
        (work / "suite/recursive/lit.local.cfg").write_text("config.recursiveExpansionLimit = 2")
        for number in range(options.count):
            lines = [line(rng, work / f"logs/{number}") for _ in range(rng.randint(1, 5))]
            folder = work / rng.choice(["suite", "suite/recursive"])
            (folder / f"{number}.test").write_text("\n".join(lines))
        theirs, ours = outcomes(options.lit, work), outcomes(RELIT, work)
        differing = [name for name in theirs if theirs[name] != ours.get(name)]
        for name in differing[:10]:
            print(f"--- {name}\n{(work / 'suite' / name).read_text()}\n"
                  f"lit:   {theirs[name]}\nrelit: {ours.get(name)}")
    print(dict(Counter(code for code, _ in theirs.values())))
    print(f"{len(theirs) - len(differing)} of {len(theirs)} agree")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
