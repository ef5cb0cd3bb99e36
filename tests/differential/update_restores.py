#!/usr/bin/env python3
"""Spoil one word of a CHECK line in passing tests, and see whether --update restores each file.

The tests are edited in place, so give it a scratch copy of a suite. It takes tests that pass and
have a CHECK-NEXT. A spoiling that leaves its test passing is drawn again. A file that --update
leaves as it was spoilt counts as refused, and one that ends as anything else as damaged.
"""
import argparse
import difflib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

RELIT = os.environ.get("RELIT", Path(__file__).resolve().parents[2] / "build/bin/relit")
DIRECTIVE = re.compile(rb"^\W*([A-Z][\w-]*?)(-NEXT|-SAME|-DAG|-LABEL|-NOT|-COUNT-\d+)?:(.*)$", re.M)
MARKUP_OR_WORD = re.compile(rb"\{\{.*?\}\}+|\[\[.*?\]\]+|(\w+)")
DRAWS = 8


def run(*arguments):
    with tempfile.NamedTemporaryFile() as report:
        done = subprocess.run([RELIT, "--timeout=60", "-o", report.name, *arguments],
                              stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode > 1:
            sys.exit(done.stderr.decode(errors="replace"))
        return json.loads(Path(
            report.name).read_text())["tests"], done.stdout.decode(errors="replace")


def literal_words(text):
    """The spans of the words in positive directives, outside regexes and variables."""
    prefixes = {
        b"CHECK", *b",".join(re.findall(rb"check-prefix(?:es)?[= ]([\w,-]+)", text)).split(b",")
    }
    return [(line.start(3) + word.start(), line.start(3) + word.end())
            for line in DIRECTIVE.finditer(text)
            if line[1] in prefixes and line[2] != b"-NOT"
            for word in MARKUP_OR_WORD.finditer(line[3]) if word[1]]


def near_word(chance, word, _others):
    at = chance.randrange(len(word))
    new = chance.choice(b"0123456789" if word[at:at +
                                              1].isdigit() else b"abcdefghijklmnopqrstuvwxyz")
    return word[:at] + bytes([new]) + word[at + 1:]


def foreign_word(chance, _word, _others):
    return bytes(chance.choices(b"jkqvwxyz", k=6))


def neighbouring_word(chance, _word, others):
    return chance.choice(others)


def spoil_word(chance, text):
    spans = literal_words(text)
    if not spans:
        return text
    start, end = chance.choice(spans)
    change = chance.choice([near_word, foreign_word, neighbouring_word])
    return text[:start] + change(chance, text[start:end], [text[a:b]
                                                           for a, b in spans]) + text[end:]


def spoil_chain(chance, text):
    """Add a line that the output lacks to a NEXT chain."""
    line = chance.choice([line for line in DIRECTIVE.finditer(text) if line[2] == b"-NEXT"]
                         or [None])
    if not line:
        return text
    start = text.rfind(b"\n", 0, line.start(1)) + 1
    return text[:start] + text[start:line.start(3)] + b" vanished line\n" + text[start:]


def try_test(chance, spoil, path, file):
    """Return the outcome, or None if no spoiling makes the test fail."""
    original = file.read_bytes()
    try:
        for _ in range(DRAWS):
            spoilt = spoil(chance, original)
            file.write_bytes(spoilt)
            _, output = run("--update", path)
            if "UPDATED" not in output:
                continue
            updated = file.read_bytes()
            outcome = {spoilt: "refused", original: "restored"}.get(updated, "damaged")
            if outcome != "restored":
                lines = [text.decode(errors="replace").splitlines() for text in (original, spoilt)]
                print(f"{outcome}: {path}",
                      *list(difflib.unified_diff(*lines, n=0, lineterm=""))[2:],
                      output[output.index("UPDATED"):].split("\n\n")[0].split("\n", 1)[1], sep="\n")
            return outcome
        return None
    finally:
        file.write_bytes(original)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="the folder of the suite's configuration")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lines", action="store_true",
                        help="add a line instead of changing a word")
    options = parser.parse_args()
    chance = random.Random(options.seed)
    listed, _ = run("--no-execute", "--skip-test-time-recording", options.suite)
    tests = [test for test in listed if b"-NEXT:" in Path(test["file"]).read_bytes()]
    if not all(Path(test["file"]).is_relative_to(options.suite.resolve()) for test in tests):
        sys.exit(f"{options.suite}: its tests lie outside it, so it is not a scratch copy")
    chance.shuffle(tests)
    outcomes = Counter()
    for test in tests:
        path = options.suite / test["name"].split(" :: ", 1)[1]
        if outcomes.total() < options.count and run(path)[0][0]["code"] == "PASS":
            spoil = spoil_chain if options.lines else spoil_word
            outcomes.update(filter(None, [try_test(chance, spoil, path, Path(test["file"]))]))
    print(f"of {outcomes.total()} tests: {outcomes['restored']} restored, "
          f"{outcomes['refused']} refused, {outcomes['damaged']} damaged")
    return 1 if outcomes["damaged"] or outcomes["restored"] < 0.95 * options.count else 0


if __name__ == "__main__":
    sys.exit(main())
