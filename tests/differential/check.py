#!/usr/bin/env python3
"""Run random check files through `relit check` and FileCheck, and compare all that they print.

The generators keep clear of the differences that docs/check.md lists.
"""
import argparse
import difflib
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

RELIT = Path(__file__).resolve().parents[2] / "build/bin/relit"
# What only FileCheck refuses, or only relit.
LIMITS = (b"Can't back-reference more than", b"a precision can be at most")


class Case(NamedTuple):
    check: str
    text: str
    flags: list


def some(rng, make, most, least=1, between=""):
    return between.join(make() for _ in range(rng.randint(least, most)))


def some_flags(rng, chance, *flags):
    return [flag for flag in flags if rng.random() < chance]


def output_flags(rng):
    return [
        *rng.choice([[], ["-v"], ["-vv"]]),
        *rng.choice([[], [], ["--dump-input=never"], ["--dump-input=always"]]),
        *some_flags(rng, 0.3, "--color", f"--dump-input-context={rng.randint(0, 2)}"),
        *some_flags(rng, 0.15, *(f"--dump-input-filter={kind}"
                                 for kind in ("error", "annotation", "annotation-full"))),
    ]


def atom(rng, depth):
    if depth and rng.random() < 0.3:
        return f"({regex(rng, depth - 1)})"
    return rng.choice(["a", "a", "b", "b", "c", "A", ".", "[ab]", "[^a]", "[[:space:]]", " b"])


def quantified(rng, depth):
    quantifiers = ["", "", "", "*", "+", "?", "{2}", "{1,2}", "{0,2}", "{2,}"]
    return atom(rng, depth) + rng.choice(quantifiers)


def regex(rng, depth):
    if rng.random() < 0.7:
        return some(rng, lambda: quantified(rng, depth), 3)
    # No branch can be empty.
    return some(rng, lambda: rng.choice("abc") + some(rng, lambda: quantified(rng, depth), 2, 0),
                3, 2, "|")


def regex_pattern(rng):
    pieces = [rng.choice(["", "", "", "{{^}}", "{{[[:<:]]}}"])]
    names = []
    for name in "PQR"[:rng.randint(1, 3)]:
        kind = rng.random()
        if kind < 0.6:
            pieces.append(f"[[{name}:{regex(rng, 1)}]]")
            names.append(name)
        else:
            pieces.append(f"{{{{{regex(rng, 2)}()}}}}" if kind < 0.85 else rng.choice("abc"))
    if names and rng.random() < 0.2:
        pieces.append(f"[[{rng.choice(names)}]]")
    return "".join(pieces) + rng.choice(["", "", "", "{{$}}", "{{[[:>:]].}}"])


def regexes(rng):
    """Which match is chosen, and how it is divided. Each label's block is a test of its own."""
    check = text = ""
    for block in range(12):
        check += f"CHECK: {regex_pattern(rng)}\nCHECK-LABEL: #{block}#\n"
        text += some(rng, lambda: rng.choice("aaaabbbbccAB \n"), 12) + f"\n#{block}#"
    return Case(check, text, ["-v", "--dump-input=never", *some_flags(
        rng, 0.15, "--ignore-case", "--match-full-lines", "--strict-whitespace")])


def words(rng):
    """The same for what most real patterns are made of: texts, choices among them, and runs."""
    parts = ["bbb", "bbb", "a", "(b|bb|ab)", "(ba|b)", "(ab)?", "(a|bb)?", ".*", "b+", "[ab]?"]
    check = text = ""
    for block in range(12):
        pieces = [f"[[{name}:{some(rng, lambda: rng.choice(parts), 2)}]]" for name in "PQR"]
        pieces.insert(rng.randint(2, 3), rng.choice(["", "", "", "[[P]]", "[[Q]]", "{{$}}"]))
        check += f"CHECK: {''.join(pieces)}\nCHECK-LABEL: #{block}#\n"
        text += some(rng, lambda: rng.choice("aaabbbbbbbbB\n"), 25) + f"\n#{block}#"
    return Case(check, text, ["-v", "--dump-input=never", *some_flags(rng, 0.2, "--ignore-case")])


def syntax(rng):
    """Which patterns are refused, and in what words."""
    tokens = [*"ab1,-^.*+?()[]{}\\:=$@# |", "{{", "}}", "[[", "]]", "[:alpha:]", "[.a.]", "[=",
              "X:", "{2}", "{1,", "[:", ":]", "\\1", "\t", "\xe9", "@LINE", "[.hyphen.]"]

    def pattern():
        return some(rng, lambda: rng.choice(["{{%s}}", "{{[%s]}}", "[[X:%s]]", "[[%s]]", "%s"])
                    % some(rng, lambda: rng.choice(tokens), 4), 2)

    flags = [f"--implicit-check-not={pattern()}"] if rng.random() < 0.2 else []
    return Case(f"CHECK: {pattern()}\n", some(rng, lambda: rng.choice(tokens), 20), flags)


def heads(rng):
    """What counts as a directive."""
    def head():
        return (rng.choice(["", "", "", "; ", "x", "-", "\t\t", "COM: ", "RUN:", "A "])
                + rng.choice(["CHECK", "CHECK", "CHECK", "A", "A-N", "COM"])
                + some(rng, lambda: rng.choice("-----_") + rng.choice(
                    ["NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY", "NXT", "COUNT", "COUNT-2",
                     "COUNT-0", "COUNT--1", "COUNT-x", "COUNT-99999999999999999999"]),
                    rng.choice([0, 1, 1, 2]), 0)
                + rng.choice([":"] * 9 + ["{LITERAL}:", "{ LITERAL , LITERAL }:", "{X}:", " :", ""])
                + rng.choice(["", " a", " a", "b ", "  a\t b", " [[X]]", " {{a}}"])
                + rng.choice(["\n"] * 5 + ["\r\n", "\r", ""]))

    check = rng.choice(["", "CHECK: a\n", "CHECK: a\n"]) + some(rng, head, 2)
    return Case(check, "a\nb a b\n\n[[X]]:\n", output_flags(rng) + some_flags(
        rng, 0.1, "--check-prefixes=A,CHECK", "--check-prefix=A-N", "--allow-unused-prefixes",
        "--comment-prefixes=A", "--strict-whitespace", "--match-full-lines",
        "--implicit-check-not=c"))


def regions(rng):
    """The order of the searches, their ranges, the scope of variables, and the dump."""
    def directive():
        kind = rng.choice(["", "", "-NEXT", "-SAME", "-NOT", "-DAG", "-DAG", "-DAG", "-LABEL",
                           "-EMPTY", "-COUNT-2"])
        patterns = ["a", "b", "a", "b", "a b", "ab", "{{a+}}", "{{.*}}", "{{^}}", "{{$}}",
                    "{{a|ab}}", "{{b[[:space:]]+a}}", "[[#N:]]"]
        if kind != "-LABEL":
            patterns += ["[[X:[ab] ?]]", "[[X]]", "[[$G:.]]", "[[$G]]", "[[#N]]", "[[#@LINE]]",
                         "[[X]][[X:.]]", "[[X:[[:space:]].]]"]
        return f"CHECK{kind}: {'' if kind == '-EMPTY' else rng.choice(patterns)}\n"

    tokens = [*'aabb  \n\n\n12\t"', "ab", "  ", "\r\n"]
    text = some(rng, lambda: rng.choice(tokens * 4 + ["\r", "\xe9", "\\", "c"]), 60, 0)
    return Case(rng.choice(["", "CHECK: {{.}}\n"]) + some(rng, directive, 6), text,
                output_flags(rng) + some_flags(rng, 0.6, "-DX=a", "-D$G=b", "-D#N=1") + some_flags(
                    rng, 0.12, "--enable-var-scope", "--allow-deprecated-dag-overlap",
                    "--strict-whitespace", "--match-full-lines", "--allow-empty",
                    "--implicit-check-not=c", "--implicit-check-not=[[#@LINE]]"))


def unordered(rng):
    """Long groups of CHECK-DAG with many equal members."""
    patterns = rng.sample(["a", "b", "ab", "aa", "ba", "{{a+}}", "{{b.}}", "{{a?}}", "{{^}}a",
                           "[[X:a.]]", "{{.b+}}"], 3)
    check = some(rng, lambda: f"CHECK-DAG: {rng.choice(patterns)}\n", 12)
    return Case(check, some(rng, lambda: rng.choice("aaabb\n"), 50), rng.choice([[], ["-v"]]))


def expression(rng, depth):
    kind = rng.random() if depth else 1
    if kind < 0.55:
        left, right = expression(rng, depth - 1), expression(rng, depth - 1)
        if kind < 0.3:
            return f"{rng.choice(['add', 'sub', 'mul', 'div', 'min', 'max'])}({left}, {right})"
        return rng.choice(["%s+%s", "%s - %s", "(%s-%s)", "( %s + %s )"]) % (left, right)
    wide = rng.getrandbits(rng.choice([31, 32, 33, 64, 65, 200]))
    return rng.choice(["N", "N", "H", "M", "U", "@LINE", "0", "7", "-7", "017", "0b11", "0o7",
                       str(wide), hex(wide), str(-wide)])


def numbers(rng):
    """Expressions, formats and -D, now and then with a byte out of place."""
    def block():
        formats = ["", "", "%u,", "%d,", "%d,", "%x,", "%#X,", "%.3d, ", "%.2,", "%#.4x,"]
        written = (rng.choice(formats)
                   + rng.choice(["", "", "", "M:", "N :", "H:"]) + rng.choice([""] * 9 + ["== "])
                   + rng.choice(["", expression(rng, 1), expression(rng, 3)]))
        if rng.random() < 0.3:
            at = rng.randint(0, len(written))
            stray = rng.choice([*"(),:+*%#.@$ 08x", ""])
            written = written[:at] + stray + written[at + rng.randint(0, 2):]
        return written

    def line():
        legacy = "@LINE" + some(rng, lambda: rng.choice([*"+-+-1(x ", "09"]), 3, 0)
        blocks = [f"[[#{block()}]]" if rng.random() < 0.9 else f"[[{legacy}]]"
                  for _ in range(rng.choice([1, 1, 1, 2]))]
        return f"CHECK: {' '.join(blocks)}\n"

    flags = ["-D#N=5", "-D#%x,H=255"] + some_flags(
        rng, 0.1, "-DM=s", "-DN=s", f"-D#{rng.choice(['', '%d,', '%X,'])}M={expression(rng, 2)}")
    text = some(rng, lambda: rng.choice(["5", "ff", "0xFF", "-7", "007", "12", "0x00ff", "1"]), 20,
                1, " ")
    return Case(some(rng, line, rng.choice([1, 1, 3])), text, flags + ["-v", "--dump-input=never"])


def arithmetic(rng):
    """The values of well-formed expressions, which a failure's notes show."""
    formats = ["%d", "%d", "%.30d", "%u", "%#x", "%.9X"]
    uses = some(rng, lambda: f"[[#{rng.choice(formats)},{expression(rng, 3)}]]", 6)
    return Case(f"CHECK: [[#%d,M:]] [[#%#.2X,H:]]\nCHECK: {uses}\n",
                f"{rng.getrandbits(100) - 2 ** 99} 0x{rng.getrandbits(70):X}\n",
                ["-D#N=5", "-D#%d,U=N-4294967301", "--dump-input=never"])


GENERATORS = {each.__name__: each
              for each in (regexes, words, syntax, heads, regions, unordered, numbers, arithmetic)}


def outcome(program, folder, case):
    """The exit status and the messages; None if the program crashed or hung."""
    flags = [flag.encode("latin-1") for flag in case.flags]
    try:
        done = subprocess.run(["FileCheck", "check", *flags],
                              executable=program, cwd=folder, input=case.text.encode("latin-1"),
                              capture_output=True, timeout=10)
    except subprocess.TimeoutExpired:
        return None
    messages = re.sub(rb"(?m)^((?:\x1b\[0m)?).*: hint: .*\n", rb"\1", done.stderr)
    return messages + b"exit %d\n" % done.returncode if 0 <= done.returncode <= 2 else None


def disagreement(reference, folder, case):
    Path(folder, "check").write_bytes(case.check.encode("latin-1"))
    wanted, got = outcome(reference, folder, case), outcome(RELIT, folder, case)
    if got and (wanted in (None, got) or any(limit in wanted + got for limit in LIMITS)):
        return None
    sides = [[repr(line) for line in (side or b"crashed").splitlines()] for side in (wanted, got)]
    return "\n".join(difflib.unified_diff(*sides, "FileCheck", "relit", lineterm="", n=4))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(GENERATORS), help=", ".join(GENERATORS))
    parser.add_argument("--cases", type=int, default=1000, help="of each kind")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--filecheck", default=shutil.which("FileCheck-22"))
    options = parser.parse_args()
    if not options.filecheck:
        parser.error("FileCheck-22 is not on PATH: install llvm-22-tools, or give --filecheck")
    differing = 0
    with tempfile.TemporaryDirectory() as folder:
        for kind in options.kinds:
            agreeing = 0
            for number in range(options.cases):
                case = GENERATORS[kind](random.Random(f"{options.seed} {kind} {number}"))
                difference = disagreement(options.filecheck, folder, case)
                if difference:
                    print(f"== {kind} {number}: {case}\n{difference}")
                agreeing += not difference
            print(f"{kind}: {agreeing} of {options.cases} agree", flush=True)
            differing += options.cases - agreeing
    return differing > 0


if __name__ == "__main__":
    sys.exit(main())
