"""profmatch profgen on scripts of 100 MB, sampled from a random walk through a large program."""
import hashlib
import re
import subprocess
from collections import deque
from pathlib import Path
from random import Random
from typing import Callable, Iterator, NamedTuple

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
# Yields taken branches for ever, and keeps the return addresses in the list that it is given.
Walk = Callable[[list[int]], Iterator[tuple[int, int]]]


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


def c_source(program: Program) -> Iterator[str]:
    yield "volatile int taken, sink;"
    yield "#define INLINE static inline __attribute__((always_inline))"
    yield "INLINE void store(int n) {\nsink += n;\n}"
    yield "INLINE void helper(void (*callee)(void)) {\nstore(1);\ncallee();\nstore(2);\n}"
    yield "INLINE void nothing(void) {}"
    for name, steps in reversed(program.items()):
        yield f"__attribute__((noinline)) void {name}(void) {{"
        for number, step in enumerate(steps):
            callee = step.callee or "nothing"
            action = f"helper({callee});" if step.inlined else f"{callee}();\nsink = {number};"
            yield f"if (taken) {{\n{action}\n}}"
        yield "}"


def compile_walk(program: Program, work: Path) -> Walk:
    """Builds the program without probes, from C. The walk follows its disassembly."""
    (work / "program.c").write_text("\n".join(c_source(program)) + "\n")
    subprocess.run("cc -w -O1 -g -fno-omit-frame-pointer -nostdlib -static program.c -o program "
                   "-Wl,-e,main,-z,separate-code,-Ttext=0x401000".split(), cwd=work, check=True)
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", "program"], cwd=work,
                                      text=True)
    code = re.findall(r"^ +(\w+):\t(\w+) *(\w*)", listing, re.MULTILINE)
    position = {address: index for index, (address, _, _) in enumerate(code)}
    entry = position[re.findall(r"^0+(\w+) <main>:", listing, re.MULTILINE)[0]]
    chances = Random(3).choices([0.1, 0.7, 0.98], k=len(code))

    def follow(stack: list[int]) -> Iterator[tuple[int, int]]:
        random, index = Random(2), entry
        while True:
            address, name, target = code[index]
            if name == "call":
                stack.append(int(code[index + 1][0], 16))
            elif name == "ret":
                target = f"{stack.pop():x}" if stack else code[entry][0]
            elif name != "jmp" and (name[0] != "j" or random.random() > chances[index]):
                index += 1
                continue
            yield int(address, 16), int(target, 16)
            index = position[target]

    return follow


def write_script(path: Path, branches: Walk, with_stacks: bool) -> None:
    stack: list[int] = []
    recent: deque[str] = deque(maxlen=BRANCHES_IN_SAMPLE)
    with path.open("w") as script:
        size = script.write(EVENT)
        for number, (source, target) in enumerate(branches(stack), 1):
            recent.appendleft(f" {source:#x}/{target:#x}/P/-/-/1 ")
            if number % BRANCHES_IN_SAMPLE:
                continue
            frames = "".join(f"\t{address:16x}\n" for address in [target, *reversed(stack)])
            head, tail = (frames, "\n\n") if with_stacks else (f"{target:16x}", "\n")
            size += script.write(head + "".join(recent) + tail)
            if size >= SCRIPT_BYTES:
                return


def compare_scripts(title: str, branches: Walk, work: Path) -> Iterator[Row]:
    flags = [f"--binary={work}/program", f"--perfscript={work}/perf.script",
             f"--output={work}/profile", "--csspgo-preinliner=0"]
    for kind, with_stacks in (("with call stacks", True), ("of branches alone", False)):
        write_script(work / "perf.script", branches, with_stacks)
        yield compare(f"{title}, 100 MB script {kind}", [PROFMATCH, "profgen", *flags],
                      "llvm-profgen", flags)


def rows(work: Path) -> Iterator[Row]:
    program = design(Random(1))
    addresses = build(program, work)
    yield from compare_scripts("profgen by probes",
                               lambda stack: walk(program, addresses, Random(2), stack), work)
    yield from compare_scripts("profgen by lines", compile_walk(program, work), work)
