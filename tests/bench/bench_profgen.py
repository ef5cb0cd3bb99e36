"""profmatch profgen on scripts of 100 MB, sampled from a random walk through a large program."""
import hashlib
import subprocess
from collections import deque
from pathlib import Path
from random import Random
from typing import Iterator, NamedTuple

from support import PROFMATCH, Row, compare

MACROS = Path(__file__).resolve().parents[2] / "cases/profgen/Inputs/probes.s"
SCRIPT_BYTES = 100_000_000
LAYERS, FUNCTIONS_IN_LAYER, BRANCHES_IN_SAMPLE = 8, 250, 32
EVENT = "PERF_RECORD_MMAP2 7/7: [0x401000(0x100000) @ 0x1000 08:01 9 0]: r-xp /opt/program\n"


class Step(NamedTuple):
    """A block that is often skipped. It may be inlined code, and may make a call."""
    label: str
    chance: float
    callee: str
    inlined: bool


Program = dict[str, list[Step]]


def design(random: Random) -> Program:
    """Each function calls into the next layer, mostly to the first few there."""
    def step(label: str, layer: int) -> Step:
        callee = f"f{layer + 1}_{int(random.random() ** 3 * FUNCTIONS_IN_LAYER)}"
        calls = layer < 0 or layer + 1 < LAYERS and random.random() < 0.5
        return Step(label, random.choice([0.02, 0.3, 0.9]), callee * calls, random.random() < 0.3)

    program = {"main": [step(f"main_{i}", -1) for i in range(20)]}
    for layer in range(LAYERS):
        for name in (f"f{layer}_{number}" for number in range(FUNCTIONS_IN_LAYER)):
            program[name] = [step(f"{name}_{i}", layer) for i in range(random.randint(3, 9))]
    return program


def assembly(program: Program) -> Iterator[str]:
    for name in [*program, "helper"]:
        guid = int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little")
        yield f".set guid.{name}, {guid}"
    for name, steps in program.items():
        yield f"function {name}"
        for number, step in enumerate(steps, 1):
            index = 2 * number
            yield f"{step.label}.test: je {step.label}.end"
            yield f"inlined helper, {index}, {step.label}" if step.inlined else f"block {index}"
            if step.callee:
                yield f"{step.label}.call: calls {index + 1}, {step.callee}"
            if step.inlined:
                yield "end_inlined"
            yield f"{step.label}.end: nop"
        yield "main.again: jmp main.1" if name == "main" else "returns"
        yield "end_function"


def build(program: Program, work: Path) -> dict[str, int]:
    """Returns the addresses of the labels."""
    (work / "program.s").write_text("\n".join(assembly(program)) + "\n")
    subprocess.run(["as", "--gdwarf-5", MACROS, "program.s", "-o", "program.o"], cwd=work,
                   check=True)
    subprocess.run("ld -e main -z separate-code -Ttext=0x401000 program.o -o program".split(),
                   cwd=work, check=True)
    symbols = subprocess.check_output(["nm", "program"], cwd=work, text=True).splitlines()
    return {name: int(address, 16) for address, _, name in map(str.split, symbols)}


def walk(program: Program, at: dict[str, int], random: Random,
         stack: list[int]) -> Iterator[tuple[int, int]]:
    """Yields taken branches for ever, and keeps the return addresses in `stack`."""
    def run(name: str) -> Iterator[tuple[int, int]]:
        for step in program[name]:
            if random.random() > step.chance:
                yield at[f"{step.label}.test"], at[f"{step.label}.end"]
            elif step.callee:
                call = at[f"{step.label}.call"]
                stack.append(call + 5)
                yield call, at[step.callee]
                yield from run(step.callee)
                yield at[f"{step.callee}.ret"], stack.pop()

    while True:
        yield from run("main")
        yield at["main.again"], at["main.1"]


def write_script(path: Path, program: Program, at: dict[str, int], with_stacks: bool) -> None:
    stack: list[int] = []
    recent: deque[str] = deque(maxlen=BRANCHES_IN_SAMPLE)
    with path.open("w") as script:
        size = script.write(EVENT)
        for number, (source, target) in enumerate(walk(program, at, Random(2), stack), 1):
            recent.appendleft(f" {source:#x}/{target:#x}/P/-/-/1 ")
            if number % BRANCHES_IN_SAMPLE:
                continue
            frames = "".join(f"\t{address:16x}\n" for address in [target, *reversed(stack)])
            head, tail = (frames, "\n\n") if with_stacks else (f"{target:16x}", "\n")
            size += script.write(head + "".join(recent) + tail)
            if size >= SCRIPT_BYTES:
                return


def rows(work: Path) -> Iterator[Row]:
    program = design(Random(1))
    addresses = build(program, work)
    flags = [f"--binary={work}/program", f"--perfscript={work}/perf.script",
             f"--output={work}/profile", "--csspgo-preinliner=0"]
    for kind, with_stacks in (("with call stacks", True), ("of branches alone", False)):
        write_script(work / "perf.script", program, addresses, with_stacks)
        yield compare(f"profgen, 100 MB script {kind}", [PROFMATCH, "profgen", *flags],
                      "llvm-profgen", flags)
