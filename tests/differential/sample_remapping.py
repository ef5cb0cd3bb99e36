#!/usr/bin/env python3
"""Compare Itanium remapping with opt's, on the symbols of a C++ library with names respelt.

Function N's profile has the total 2^N, so a staleness report tells exactly which were found.
"""
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from support import PROFMATCH, new_parser

SYMBOLS_IN_TRIAL = 60


def library_symbols(library):
    listing = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
    # LLVM does not demangle GCC's transaction clones.
    return sorted(set(re.findall(r" [TW] (_Z(?!GT)[^@\s]+)", listing)))


def source_names(symbol):
    names, position = [], 0
    while found := re.compile(r"(?<![A-Z_])[1-9]\d*|(?<=[ZNKE])[1-9]\d*").search(symbol, position):
        position = found.end() + int(found[0])
        if int(found[0]) > 2 and position <= len(symbol):
            names.append(symbol[found.start():position])
    return names


def write_trial(rng, symbols, folder):
    """Some respellings are declared for every scope, and others for a few."""
    start = rng.randrange(len(symbols))
    chosen = (symbols * 2)[start:start + 5 * SYMBOLS_IN_TRIAL:5]
    names = sorted({name for symbol in chosen for name in source_names(symbol)})
    respelt = {old: f"4new{i}" for i, old in enumerate(rng.sample(names, min(len(names), 8)))}
    rules = rng.sample(["type i l", "type c w", "type Pv Pc", "name St NSt3__1E"], 1)
    for old, new in respelt.items():
        forms = rng.choice([["{}"], ["St{}", "N4llvm{}E", "NSt7__cxx11{}E"]])
        rules += [f"name {form.format(old)} {form.format(new)}" for form in forms]
    today = {}
    for symbol in chosen:
        for old, new in respelt.items():
            symbol = symbol.replace(old, new)
        today[re.sub("i$", rng.choice("il"), symbol)] = None
    (folder / "rules").write_text("\n".join(rules) + "\n")
    (folder / "profile").write_text("".join(f"{s}:{2**i}:1\n" for i, s in enumerate(chosen)))
    (folder / "module.ll").write_text(
        "".join(f'define void @"{s}"() "use-sample-profile" {{\n  ret void\n}}\n' for s in today))
    return chosen


def found(program, folder, chosen):
    done = subprocess.run(
        [*program, "module.ll", "-passes=sample-profile", "-sample-profile-file=profile",
         "-sample-profile-remapping-file=rules", "-report-profile-staleness", "-disable-output",
         "-no-warn-sample-unused"], cwd=folder, capture_output=True, text=True)
    total = re.search(r"\(0/(\d+)\) of samples are discarded", done.stderr)
    if not total:
        return {done.stderr}
    return {symbol for i, symbol in enumerate(chosen) if int(total[1]) >> i & 1}


def main():
    parser = new_parser(__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--library", type=Path, help="a shared library; the default is LLVM's own")
    options = parser.parse_args()
    symbols = library_symbols(options.library or options.llvm.parent / "lib/libLLVM.so")
    differences, matched = 0, 0
    for seed in range(options.seed, options.seed + options.count):
        with tempfile.TemporaryDirectory() as name:
            chosen = write_trial(random.Random(seed), symbols, Path(name))
            theirs = found([options.llvm / "opt"], name, chosen)
            ours = found([PROFMATCH, "opt"], name, chosen)
        matched += len(theirs)
        differences += len(theirs ^ ours)
        for symbol in sorted(theirs ^ ours):
            print(f"seed {seed}: only {'LLVM' if symbol in theirs else 'profmatch'} finds {symbol}")
    total = options.count * SYMBOLS_IN_TRIAL
    print(f"{total - differences} of {total} symbols agree; LLVM finds {matched}")
    return differences > 0


if __name__ == "__main__":
    sys.exit(main())
