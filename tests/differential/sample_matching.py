#!/usr/bin/env python3
"""Compare `profmatch opt -passes=sample-profile` with LLVM's opt on generated programs and edits.

A release build of opt has no debug lines, so site maps and orders are read from its remarks.
"""
import re
import subprocess
import sys

from sample_programs import Features, ModuleWriter, ProfileWriter, edited, random_program
from support import PROFMATCH, NoReference, run_comparisons, run_logged

INLINE_EVERYTHING = [
    "-sample-profile-hot-inline-threshold=9999999", "-sample-profile-cold-inline-threshold=9999999",
    "-sample-profile-inline-limit-min=9999999", "-sample-profile-inline-limit-max=9999999",
    "-profile-summary-hot-count=0", "-profile-summary-cold-count=0"]
SHOW_COUNTS = ["-disable-sample-loader-inlining", "-pass-remarks-analysis=sample-profile"]


class Trial:
    """A program, edited, and a profile of it from before the edits."""

    def __init__(self, rng, folder, llvm, features, layout, probes):
        self.rng, self.folder, self.llvm, self.probes = rng, folder, llvm, probes
        before = random_program(rng, features)
        self.program = edited(rng, before, features)
        self.profile = ProfileWriter(rng, before, probes, layout).text()
        (folder / "module.ll").write_text(ModuleWriter(self.program, probes).text())
        (folder / "profile").write_text(self.profile)
        self.flags = [f"-min-func-count-for-cg-matching={rng.choice([0, 0, 1, 2, 5])}",
                      f"-min-call-count-for-cg-matching={rng.choice([0, 1, 2, 3])}",
                      f"-func-profile-similarity-threshold={rng.choice([0, 25, 50, 60, 75, 80])}"]
        if not probes:
            self.flags += ["-salvage-stale-profile", "-salvage-unused-profile"]

    def maybe(self, chance, *flags):
        if self.rng.random() < chance:
            names = {flag.split("=")[0] for flag in flags}
            self.flags = [f for f in self.flags if f.split("=")[0] not in names] + list(flags)

    def convert(self, *flags):
        subprocess.run([self.llvm / "llvm-profdata", "merge", "--sample", *flags, "profile", "-o",
                        "binary"], cwd=self.folder, check=True)
        (self.folder / "binary").replace(self.folder / "profile")

    def run(self, program, flags):
        words = ["module.ll", "-passes=sample-profile", "-sample-profile-file=profile", "-S",
                 *self.flags, *flags]
        return run_logged(self.folder, *program, *words, text=True)

    def theirs(self, *flags):
        done = self.run([self.llvm / "opt"], flags)
        if done.returncode < 0:
            raise NoReference
        return done

    def require_single_claims(self):
        """Of two functions that claim one profile, LLVM loads one, chosen by its address."""
        debug_lines = self.ours("-debug-only=sample-profile-matcher").stderr
        former = dict(re.findall(r"Function:(\S+) matches profile:(\S+)", debug_lines))
        if len(set(former.values())) < len(former):
            raise NoReference

    def ours(self, *flags):
        return self.run([PROFMATCH, "opt"], flags)


def compare_report(rng, folder, llvm):
    features = Features(rng.random() < 0.6, True, rng.random() < 0.7)
    trial = Trial(rng, folder, llvm, features, rng.choice(["flat", "nested", "nested", "contexts"]),
                  probes=rng.random() < 0.6)
    if rng.random() < 0.5:
        trial.convert(*["--use-md5"] * (rng.random() < 0.2))
    trial.maybe(0.1, "-salvage-stale-profile=false")
    trial.maybe(0.1, "-salvage-unused-profile=false")
    trial.maybe(0.1, "-load-func-profile-for-cg-matching=false")
    trial.maybe(0.1, f"-salvage-stale-profile-max-callsites={rng.randint(2, 7)}")
    trial.maybe(0.15, f"-min-functions-for-staleness-error={rng.randint(0, 4)}",
                f"-precent-mismatch-for-staleness-error={rng.choice([30, 50, 80])}",
                f"-hot-func-cutoff-for-staleness-error={rng.choice([10000, 150000, 800000])}")
    flags = ["-report-profile-staleness", "-persist-profile-staleness", "-no-warn-sample-unused"]
    statistics = r'!\{!"Num(?:Stale|Call|Mismatched).*'
    return [(done.returncode, done.stderr, re.findall(statistics, done.stdout))
            for done in (trial.theirs(*flags), trial.ours(*flags))]


def compare_replay(rng, folder, llvm):
    trial = Trial(rng, folder, llvm, Features(), "nested", probes=rng.random() < 0.6)
    if rng.random() < 0.3:
        trial.convert()
    trial.require_single_claims()
    debug_lines = trial.ours("-debug-only=sample-profile-matcher").stderr
    # LLVM drops the mapped sites of a renamed function, and profmatch does not.
    if any(f"Function:{name} matches" in debug_lines for name, _ in traced_moves(debug_lines)):
        raise NoReference
    trial.maybe(0.5, *INLINE_EVERYTHING)
    return trial.theirs("-pass-remarks=inline").stderr, trial.ours("-pass-remarks=inline").stderr


def applied_counts(trial):
    """Each function's name, probe and count, in the order in which LLVM applied them."""
    pattern = r"p\.c:(\d+):\d+: Applied (\d+) samples from profile \(ProbeId=(\d+)"
    return [(trial.program.functions[int(line) // 100].name, int(probe), int(count))
            for line, count, probe in re.findall(pattern, trial.theirs(*SHOW_COUNTS).stderr)]


def traced_moves(debug_lines):
    moves = {}
    for section in debug_lines.split("Run stale profile matching for ")[1:]:
        for source, target in re.findall(r"from (\d+) to (\d+)", section):
            if source != target:
                moves.setdefault((section.split()[0], int(source)), int(target))
    return moves


def compare_site_maps(rng, folder, llvm):
    """Each count that LLVM applies must come from the site that our debug lines name."""
    trial = Trial(rng, folder, llvm, Features(True, True), "flat", probes=True)
    counts = {}
    for record in re.split(r"\n(?=\S)", trial.profile):
        for site, count in re.findall(r"^ (\d+): (\d+)", record, re.MULTILINE):
            counts[record.split(":")[0], int(site)] = int(count)
    debug_lines = trial.ours("-debug-only=sample-profile-matcher").stderr
    former = dict(re.findall(r"Function:(\S+) matches profile:(\S+)", debug_lines))
    moves = {key: site for key, site in traced_moves(debug_lines).items() if key[0] not in former}
    applied = applied_counts(trial)
    return applied, [
        (name, probe, counts.get((former.get(name, name), moves.get((name, probe), probe))))
        for name, probe, _ in applied]


def compare_order(rng, folder, llvm):
    trial = Trial(rng, folder, llvm, Features(True, True, True),
                  rng.choice(["flat", "nested", "contexts"]), probes=True)
    trial.maybe(0.5, "-use-profiled-call-graph=false")
    trial.maybe(0.2, "-sort-profiled-scc-member=false")
    trial.require_single_claims()
    pattern = r"p\.c:(\d{1,3}):\d+: Applied"
    lines = re.findall(pattern, trial.theirs(*SHOW_COUNTS).stderr)
    seen = list(dict.fromkeys(trial.program.functions[int(line) // 100].name for line in lines))
    debug_lines = trial.ours("-debug-only=sample-profile").stderr
    order = re.findall(r"Processing Function (\S+)", debug_lines)
    return seen, [name for name in order if name in seen]


COMPARISONS = {"report": compare_report, "replay": compare_replay, "sites": compare_site_maps,
               "order": compare_order}


if __name__ == "__main__":
    sys.exit(run_comparisons(__doc__, COMPARISONS, count=200))
