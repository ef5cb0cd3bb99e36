"""Random sample profiles that fit a module of real code."""
import random
import re
from dataclasses import dataclass, field
from typing import Iterator, Optional

COUNTS = [0, 1, 3, 40, 900, 5000, 5000, 20000]
SHOULD_BE_INLINED = 2


@dataclass
class Function:
    checksum: int
    # Each call's site and callee, which is None for an indirect call.
    calls: list[tuple[int, Optional[str]]] = field(default_factory=list)


@dataclass
class Record:
    name: str
    entries: int
    is_marked: bool
    inlinees: dict[tuple[int, str], "Record"]

    @property
    def total(self) -> int:
        return self.entries + sum(inlinee.total for inlinee in self.inlinees.values())


def read_functions(module: str, probes: bool) -> dict[str, Function]:
    nodes = dict(re.findall(r"^(!\d+) = (.*)", module, re.M))
    checksums = {name: int(checksum) % 2**64 for checksum, name
                 in re.findall(r'= !\{i64 -?\d+, i64 (-?\d+), !"(.*)"\}', module)}

    def number(node: str, key: str) -> int:
        found = re.search(rf"\b{key}: !?(\d+)", nodes[node])
        return int(found[1]) if found else 0

    def site(location: str, subprogram: str) -> int:
        if not probes:
            return number(location, "line") - number(subprogram, "line") & 0xFFFF
        return number(f"!{number(location, 'scope')}", "discriminator") >> 3 & 0x1FFF

    functions = {}
    for name, subprogram, body in re.findall(
            r"^define [^@]*@([\w.]+)\(.* !dbg (!\d+).*\{\n((?:.*\n)*?)\}", module, re.M):
        functions[name] = Function(checksums.get(name, 0))
        for sigil, callee, location in re.findall(
                r"\b(?:call|invoke) .*?([@%])([\w.]+)\(.*(?:\n +to .*)? !dbg (!\d+)", body):
            if not callee.startswith("llvm."):
                functions[name].calls.append(
                    (site(location, subprogram), callee if sigil == "@" else None))
    return functions


class ProfileWriter:
    """`layout` is "lines", "probes", "preinlined" or "contexts"; all but the first have probes."""

    def __init__(self, rng: random.Random, module: str, layout: str) -> None:
        self.rng, self.layout = rng, layout
        self.functions = read_functions(module, layout != "lines")
        called = {callee for function in self.functions.values() for _, callee in function.calls}
        self.targets = [name for name in self.functions if name not in called]

    def record(self, name: str, depth: int) -> Record:
        inlinees = {}
        for site, callee in self.functions[name].calls:
            target_count = min(len(self.targets), 4)
            for target in [callee] if callee else self.rng.sample(self.targets, target_count):
                if target in self.functions and self.rng.random() < 0.95 - 0.17 * depth:
                    inlinees[site, target] = self.record(target, depth + 1)
        is_marked = self.layout == "preinlined" and self.rng.random() < 0.3
        return Record(name, self.rng.choice(COUNTS), is_marked, inlinees)

    def own_lines(self, record: Record, indent: str) -> tuple[str, str]:
        """What comes before a record's inlinees, and what comes after them."""
        if self.layout == "lines":
            return f"{indent}0: {record.entries}\n", ""
        mark = f"{indent}!Attributes: {SHOULD_BE_INLINED}\n" * record.is_marked
        return (f"{indent}1: {record.entries}\n",
                f"{indent}!CFGChecksum: {self.functions[record.name].checksum}\n{mark}")

    def nested(self, record: Record, indent: str) -> str:
        before, after = self.own_lines(record, indent)
        return before + "".join(
            f"{indent}{site}: {name}:{inlinee.total}\n{self.nested(inlinee, indent + ' ')}"
            for (site, name), inlinee in record.inlinees.items()) + after

    def contexts(self, record: Record, callers: str) -> Iterator[str]:
        yield f"[{callers}{record.name}]:{record.entries + 1}:{record.entries}\n"
        yield from self.own_lines(record, " ")
        for (site, _), inlinee in record.inlinees.items():
            path = f"{callers}{record.name}:{site} @ "
            # LLVM crashes on some contexts in which a function recurs.
            if f" {inlinee.name}:" not in f" {path}":
                yield from self.contexts(inlinee, path)

    def text(self) -> str:
        records = [self.record(name, 0) for name in self.functions if self.rng.random() < 0.8]
        if self.layout == "contexts":
            return "".join(line for record in records for line in self.contexts(record, ""))
        return "".join(f"{record.name}:{record.total}:{record.entries}\n{self.nested(record, ' ')}"
                       for record in records)
