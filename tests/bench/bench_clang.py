"""Tests shaped like clang's own: `clang -cc1` into FileCheck, in a suite that asks for bash."""
from pathlib import Path
from typing import Iterator

from support import RELIT, Row, measure, reference

COUNT = 300

CONFIGURATION = """\
import lit.formats
config.name = 'clang'
config.suffixes = ['.c', '.cpp']
config.test_format = lit.formats.ShTest(execute_external=True)
config.substitutions.append(('%clang_cc1', '{tools}/clang -cc1 -nostdsysteminc'))
config.substitutions.append((r'\\bFileCheck\\b', '{tools}/FileCheck'))
"""

CODE_GENERATION = """\
// RUN: %clang_cc1 -triple x86_64-linux-gnu -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple aarch64-linux-gnu -O1 -emit-llvm -o - %s | FileCheck %s
struct Pair { int count; double weight; };
// CHECK-LABEL: define {{.*}}double @weighNUMBER(
// CHECK: sitofp i32 {{.*}} to double
double weighNUMBER(struct Pair *pair) { return pair->count * pair->weight; }
"""

DIAGNOSTICS = """\
// RUN: %clang_cc1 -std=c++17 -fsyntax-only -verify %s
template <int N> struct Sum { static const int value = N + Sum<N - 1>::value; };
template <> struct Sum<0> { static const int value = NUMBER; };
static_assert(Sum<20>::value == 0); // expected-error {{static assertion failed}} \\
                                    // expected-note {{evaluates to}}
"""

PRECOMPILED = """\
// RUN: rm -rf %t && split-file %s %t
// RUN: %clang_cc1 -x c-header -emit-pch -o %t/a.pch %t/a.h
// RUN: not %clang_cc1 -include-pch %t/a.pch -fsyntax-only %t/a.c 2>&1 | FileCheck %s
// CHECK: error: too many arguments to function call
//--- a.h
int getNUMBER(void);
//--- a.c
int use(void) { return getNUMBER(1); }
"""


def rows(work: Path) -> Iterator[Row]:
    clang, lit = reference("clang"), reference("lit")
    if not clang or not lit:
        return
    (work / "lit.cfg.py").write_text(CONFIGURATION.format(tools=clang.parent))
    kinds = [(CODE_GENERATION, "c"), (DIAGNOSTICS, "cpp"), (PRECOMPILED, "c")]
    for number in range(COUNT):
        text, suffix = kinds[number % len(kinds)]
        (work / str(number % 20)).mkdir(exist_ok=True)
        (work / f"{number % 20}/{number}.{suffix}").write_text(text.replace("NUMBER", str(number)))
    arguments: list[str | Path] = ["--path", clang.parent, work]
    theirs = measure([lit, *arguments])
    yield Row(f"{COUNT} `clang -cc1` tests under bash", measure([RELIT, *arguments]), theirs)
    yield Row("The same with `--warm`", measure([RELIT, "--warm", *arguments]), theirs)
