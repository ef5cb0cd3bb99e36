#!/usr/bin/env python3
"""Compare `profmatch profdata` with llvm-profdata on generated sample profiles and flags.

The deliberate differences that docs/profdata.md lists are not generated.
"""
import re
import sys

from support import PROFMATCH, run_comparisons, run_logged

NAMES = ["main", "a", "b", "ab", "_Z1fi", "_ZN1A1gEv", "u.__uniq.7", "p.part.1", "ns::f<a b>", "é"]
KEPT_BY_DEFAULT = ["--gen-partial-profile", "--extbinary-write-vtable-type-prof"]
RENAME = "--remapping-file=renames"


class Profiles:
    """Writes text profiles of one kind, whose names and sites often coincide."""

    def __init__(self, rng):
        self.rng = rng
        self.contexts, self.probes = rng.random() < 0.4, rng.random() < 0.4
        self.attributes, self.vtables = rng.random() < 0.3, rng.random() < 0.15
        self.names = NAMES + [f"f{i}" for i in range(rng.choice([0, 0, 20, 70]))]
        if self.contexts:
            self.names.remove("ns::f<a b>")
        self.largest = rng.choice([3, 50, 100000, 2**40])

    def count(self):
        return self.rng.randint(0, self.largest)

    def site(self):
        discriminator = self.rng.choice(["", "", "", ".1", ".2", ".300", ".70000"])
        return f"{self.rng.randint(0, 4)}{discriminator}"

    def pairs(self, most):
        names = self.rng.sample(self.names, self.rng.randint(0, most))
        return "".join(f" {name}:{self.count()}" for name in names)

    def metadata(self, name):
        if self.probes:
            yield f"!CFGChecksum: {len(name) + 7}"
        # Whose attributes last among contexts follows a hash that LLVM does not keep stable.
        if self.attributes:
            yield f"!Attributes: {len(name) % 4 if self.contexts else self.rng.randint(0, 7)}"

    def body(self, name, depth):
        for _ in range(self.rng.randint(0, 5)):
            site = self.site()
            yield f"{site}: {self.count()}{self.pairs(self.rng.choice([0, 1, 3]))}"
            if self.vtables and self.rng.random() < 0.3:
                yield f"{site}: vtables _ZTV1A:{self.count()} _ZTV1B:{self.count()}"
        for _ in range(0 if self.contexts else self.rng.randint(0, max(3 - depth, 0))):
            callee = self.rng.choice(self.names)
            # LLVM writes the vtables of a site twice if it has both a line and an inlinee.
            yield f"{'1' * self.vtables}{self.site()}: {callee}:{self.count()}"
            yield from (f" {line}" for line in self.body(callee, depth + 1))
        yield from self.metadata(name)

    def record(self):
        name = label = self.rng.choice(self.names)
        if self.contexts:
            callers = [f"{self.rng.choice(self.names[:3])}:{self.rng.choice(['1', '2.1'])} @ "
                       for _ in range(self.rng.randint(0, 3))]
            name = self.rng.choice([name, *self.names[:3]])
            label = f"[{''.join(callers)}{name}]"
        lines = [f" {line}\n" for line in self.body(name, 0)]
        return f"{label}:{self.count()}:{self.count()}\n{''.join(lines)}"

    def text(self):
        return "".join(self.record() for _ in range(self.rng.randint(1, 2 * len(self.names))))


class Trial:
    def __init__(self, rng, folder, llvm):
        self.rng, self.folder = rng, folder
        self.sides = [[llvm / "llvm-profdata"], [PROFMATCH, "profdata"]]
        self.profiles = Profiles(self.rng)

    def run(self, side, *words):
        done = run_logged(self.folder, *side, *words)
        said = [line for line in done.stderr.splitlines() if "loses nothing" not in str(line)]
        return done.returncode, done.stdout, sorted(said)

    def some(self, chance, *flags):
        return [flag for flag in flags if self.rng.random() < chance]

    def binary_flags(self):
        flags = self.some(0.3, "--compress-all-sections", "--gen-partial-profile")
        if not self.profiles.contexts:
            flags += self.some(0.2, "--split-layout")
        if self.profiles.vtables:
            flags += self.some(0.7, "--extbinary-write-vtable-type-prof")
        (self.folder / "symbols").write_text("\n".join(self.rng.sample(NAMES, 3)) + "\n")
        return flags + self.some(0.3, "--prof-sym-list=symbols")

    def new_input(self, name, md5=False):
        (self.folder / name).write_text(self.profiles.text())
        if md5 or self.rng.random() < 0.4:
            self.run(self.sides[0], "merge", "--sample", name, "-o", f"{name}.bin",
                     *self.binary_flags(), *["--use-md5"] * md5)
            return f"{name}.bin"
        return name

    def inputs(self):
        md5 = self.md5 = self.rng.random() < 0.15
        words = [self.rng.choice(["", "", "--weighted-input=3,"]) + self.new_input(f"in{i}", md5)
                 for i in range(self.rng.randint(1, 3))]
        kinds = self.profiles
        if not (md5 or kinds.contexts or kinds.probes or kinds.attributes or kinds.vtables):
            (self.folder / "renames").write_text("a b\nmain start\nf1 f2\nb ab\n")
            words += self.some(0.4, RENAME)
        return words

    def changes(self):
        choose = self.rng.choice
        layouts = [] if self.profiles.vtables else [choose(["flat", "nest"])]
        return self.some(
            0.3, *(f"--convert-sample-profile-layout={layout}" for layout in layouts),
            *["--sample-merge-cold-context"] * self.profiles.contexts,
            "--generate-merged-base-profiles", "--sample-trim-cold-context",
            f"--sample-frame-depth-for-cold-context={choose([1, 2])}",
            f"--profile-summary-cold-count={self.profiles.count()}",
            f"--profile-summary-cutoff-cold={choose([500000, 850000, 990000])}"
        ) + self.some(
            0.1, f"--function={choose(['a', '^f[0-9]$', 'main|b', '1 @'])}", "--no-function=b$",
            f"--output-size-limit={choose([100, 600, 2000])}", "--drop-profile-symbol-list",
            "--profile-summary-contextless=false")

    def show_flags(self):
        return self.some(0.5, "--detailed-summary") + self.some(0.2, "--json") + (
            [] if self.profiles.contexts and self.profiles.largest < 2**40 else
            self.some(0.3, "--hot-func-list", "--topn=3"))


def compare_merge(rng, folder, llvm):
    trial = Trial(rng, folder, llvm)
    words = ["merge", "--sample", "--text", *trial.inputs(), *trial.changes(),
             *trial.some(0.1, "--split-layout", "--use-md5")]
    if trial.rng.random() < 0.15 and not trial.profiles.vtables and RENAME not in words:
        words += ["--profile-isfs", "--fs-discriminator-pass", trial.rng.choice(["Base", "Pass1"])]
    return [trial.run(side, *words) for side in trial.sides]


def compare_show(rng, folder, llvm):
    trial = Trial(rng, folder, llvm)
    words = ["show", "--sample", trial.new_input("in", trial.rng.random() < 0.2),
             *trial.show_flags(), *trial.some(0.1, "--show-sec-info-only")]
    if not trial.profiles.contexts:
        words += trial.some(0.2, f"--function={trial.rng.choice(NAMES)}")
    return [trial.run(side, *words) for side in trial.sides]


def compare_binary(rng, folder, llvm):
    """The same bytes, or the same content where the order of metadata is not reproduced."""
    trial = Trial(rng, folder, llvm)
    form = trial.some(0.15, "--binary") or trial.binary_flags() + trial.some(0.2, "--use-md5")
    changes = [flag for flag in trial.changes() if "size-limit" not in flag]
    inputs = trial.inputs()
    # Unless it is told, LLVM drops what we keep.
    if trial.md5:
        form = [flag for flag in form if flag not in ("--binary", "--use-md5")] + ["--use-md5"]
    form += [f"{flag}=false" for flag in KEPT_BY_DEFAULT if flag not in form]
    words = ["merge", "--sample", "-o", "out", *inputs, *changes, *form]
    results = []
    for side in trial.sides:
        written = trial.run(side, *words)
        if written[0] != 0:
            results.append([written])
        elif trial.profiles.contexts or re.search("layout=|trim|function=", " ".join(changes)):
            readings = ("merge --sample --text out", "show --sample --detailed-summary out")
            results.append([written, *(trial.run(trial.sides[0], *r.split()) for r in readings)])
        else:
            results.append([written, (trial.folder / "out").read_bytes()])
    return results


COMPARISONS = {"merge": compare_merge, "show": compare_show, "binary": compare_binary}


if __name__ == "__main__":
    sys.exit(run_comparisons(__doc__, COMPARISONS, count=300))
