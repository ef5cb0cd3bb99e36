"""profmatch profdata on sample profiles of a large C++ program."""
import subprocess
from pathlib import Path
from random import Random
from typing import Iterator

from support import PROFMATCH, Row, compare

FUNCTIONS, CONTEXTS = 20_000, 100_000


def name(index: int) -> str:
    return f"_ZN7project6module9Component6methodILi{index}EEEvRKNSt3__112basic_stringIcEE"


def body(shape: Random, counts: Random, depth: int, deepest: int = 3) -> Iterator[str]:
    """The code comes from `shape`, so that runs of one program differ only in their counts."""
    indent = " " * depth
    for line in range(shape.randint(2, 12)):
        target = f" {name(shape.randrange(FUNCTIONS))}:{counts.randrange(900)}"
        yield f"{indent}{line}: {counts.randrange(9000)}{target * (shape.random() < 0.25)}\n"
    for line in range(shape.randint(0, deepest - depth)):
        yield f"{indent}{20 + line}: {name(shape.randrange(FUNCTIONS))}:{counts.randrange(90000)}\n"
        yield from body(shape, counts, depth + 1)


def write_nested(path: Path, run: int) -> Path:
    shape, counts = Random(0), Random(run)
    with path.open("w") as file:
        for index in range(FUNCTIONS):
            file.write(f"{name(index)}:{counts.randrange(10**6)}:{counts.randrange(900)}\n")
            file.writelines(body(shape, counts, 1))
    return path


def write_contexts(path: Path) -> Path:
    rng, labels = Random(0), ["main"]
    with path.open("w") as file:
        for _ in range(CONTEXTS):
            caller = rng.choice(labels[:CONTEXTS // 100])
            labels.append(f"{caller}:{rng.randrange(9)} @ f{rng.randrange(FUNCTIONS)}")
        for label in labels:
            file.write(f"[{label}]:{rng.randrange(10**5)}:{rng.randrange(900)}\n")
            file.writelines(body(rng, rng, 1, deepest=1))
    return path


def rows(work: Path) -> Iterator[Row]:
    runs = [write_nested(work / f"run{run}", run) for run in range(8)]
    contexts, binary = write_contexts(work / "contexts"), work / "binary"
    subprocess.run([PROFMATCH, "profdata", "merge", "--sample", runs[0], "-o", binary], check=True)
    merge: list[str | Path] = ["merge", "--sample", "-o", work / "out"]
    workloads = {
        "text to binary": [*merge, runs[0]],
        "binary to text": [*merge, "--text", binary],
        "sum of eight": [*merge, *runs],
        "flatten": [*merge, "--convert-sample-profile-layout=flat", binary],
        "nest contexts": [*merge, "--convert-sample-profile-layout=nest", contexts],
        "show": ["show", "--sample", "--detailed-summary", "--hot-func-list", binary],
    }
    for what, words in workloads.items():
        yield compare(f"profdata, {what}", [PROFMATCH, "profdata", *words], "llvm-profdata", words)
