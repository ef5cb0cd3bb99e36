"""Random programs, edits to them, their IR, and sample profiles taken before the edits."""
import copy
import hashlib
import random
from dataclasses import dataclass, field
from typing import Iterator, Optional

EXTERNALS = ["get", "put", "log_it", "step"]


@dataclass
class Statement:
    kind: str  # call, indirect, inlined, mention, block or blank
    name: str = ""
    same_line: bool = False


@dataclass
class Function:
    name: str
    body: list[Statement]
    linkage: str = ""
    attributes: str = '"use-sample-profile"'
    has_debug_info: bool = True
    has_descriptor: bool = True

    @property
    def stem(self) -> str:
        return self.name.split(".llvm.")[0].split(".part.")[0]


@dataclass
class Features:
    """What a program may contain beyond direct calls without cycles."""
    cycles: bool = False
    indirect: bool = False
    oddities: bool = False


@dataclass
class Program:
    functions: list[Function]
    table: list[str] = field(default_factory=list)


def signed_guid(name: str) -> int:
    return int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little", signed=True)


def checksum(function: Function) -> int:
    shape = ["block" if s.kind == "block" else "call" for s in function.body
             if s.kind not in ("blank", "mention")]
    return signed_guid(" ".join(shape)) % 2**48 + 1


def sites(function: Function, probes: bool) -> Iterator[tuple[Statement, int, int, str]]:
    """Each statement with its line offset, its base discriminator or probe id, and its site."""
    line, discriminator, probe = 0, 0, 1
    for statement in function.body:
        line, discriminator = (line, discriminator + 1) if statement.same_line else (line + 1, 0)
        if statement.kind in ("blank", "mention"):
            yield statement, line, 0, ""
        elif probes:
            probe += 1
            yield statement, line, probe, str(probe)
        else:
            base = discriminator // 2
            yield statement, line, base, f"{line}.{base}" if base else str(line)


def random_statement(rng: random.Random, callees: list[str], features: Features) -> Statement:
    kinds = ["call"] * 6 + ["block"] * 4 + ["blank"] + ["indirect"] * features.indirect
    kind = rng.choice(kinds + ["inlined", "mention"] * features.oddities)
    name = rng.choice(callees * 2 + EXTERNALS)
    return Statement(kind, name, same_line=features.oddities and rng.random() < 0.15)


def reachable(names: list[str], index: int, features: Features) -> list[str]:
    return names if features.cycles else names[index + 1:]


def add_oddities(rng: random.Random, function: Function) -> None:
    function.linkage = rng.choice([""] * 5 + ["internal", "internal", "available_externally"])
    function.has_debug_info = rng.random() > 0.04
    function.has_descriptor = rng.random() > 0.06
    if rng.random() < 0.06:
        function.attributes = "nounwind"
    if rng.random() < 0.1:
        function.attributes += ' "profile-checksum-mismatch"'
    policy = rng.choice(["", "", "selected", "selected", "all", "none"])
    if policy:
        function.attributes += f' "sample-profile-suffix-elision-policy"="{policy}"'


def random_program(rng: random.Random, features: Features) -> Program:
    spellings = ["f{}", "f{}", "_Z2g{}i", "_ZN1A2h{}Ev"] + ["u{}.__uniq.77"] * features.oddities
    names = [rng.choice(spellings).format(i) for i in range(rng.randint(2, 9))]
    if features.oddities and rng.random() < 0.1:
        names[-1] = "abort"
    program = Program([])
    for index, name in enumerate(names):
        callees = reachable(names, index, features)
        body = [random_statement(rng, callees, features) for _ in range(rng.randint(0, 14))]
        program.functions.append(Function(name, body))
        if features.oddities:
            add_oddities(rng, program.functions[-1])
    if features.oddities:
        program.table = rng.sample(names, rng.randint(0, 2))
    return program


def rename(program: Program, function: Function, name: str) -> None:
    for statement in (s for f in program.functions for s in f.body):
        if statement.name == function.name:
            statement.name = name
    program.table = [name if entry == function.name else entry for entry in program.table]
    function.name = name


def edit_body(rng: random.Random, body: list[Statement], callees: list[str],
              features: Features) -> None:
    place, edit = rng.randint(0, len(body)), rng.choice(["insert", "insert", "delete", "swap"])
    if edit == "insert":
        body.insert(place, random_statement(rng, callees, features))
    elif edit == "delete":
        del body[place:place + 1]
    else:
        body[place:place + 2] = reversed(body[place:place + 2])


def edited(rng: random.Random, original: Program, features: Features) -> Program:
    program = copy.deepcopy(original)
    names = [function.name for function in program.functions]
    for index, function in enumerate(program.functions):
        for _ in range(rng.choice([0, 0, 1, 1, 2, 4])):
            edit_body(rng, function.body, reachable(names, index, features), features)
    for index, function in enumerate(program.functions):
        if index and rng.random() < 0.35:
            overload = function.name.startswith("_Z") and rng.random() < 0.6
            rename(program, function, function.name[:-1] + "l" if overload else f"new{index}")
        if features.oddities and rng.random() < 0.15:
            rename(program, function, function.name + rng.choice([".llvm.5", ".part.1", ".cold"]))
    rng.shuffle(program.functions)
    return program


class ModuleWriter:
    """Writes a program as IR. Function N begins at line 100 N + 1."""

    def __init__(self, program: Program, probes: bool):
        self.program, self.probes = program, probes
        self.nodes = ['!DIFile(filename: "p.c", directory: "/")',
                      "distinct !DICompileUnit(language: DW_LANG_C11, file: !0, "
                      "emissionKind: LineTablesOnly)",
                      '!{i32 2, !"Debug Info Version", i32 3}', "!DISubroutineType(types: !{})"]

    def node(self, text: str) -> str:
        self.nodes.append(text)
        return f"!{len(self.nodes) - 1}"

    def subprogram(self, name: str, line: int) -> str:
        return self.node(f'distinct !DISubprogram(name: "{name}", file: !0, line: {line}, '
                         "type: !3, spFlags: DISPFlagDefinition, unit: !1)")

    def location(self, scope: str, line: int, number: int, inlined_at: str = "") -> str:
        if number:
            value = 7 | number << 3 | 100 << 19 | 2 << 26 if self.probes else number << 1
            scope = self.node(
                f"!DILexicalBlockFile(scope: {scope}, file: !0, discriminator: {value})")
        outer = f", inlinedAt: {inlined_at}" if inlined_at else ""
        return self.node(f"!DILocation(line: {line}, column: 3, scope: {scope}{outer})")

    def probe(self, function: Function, number: int) -> str:
        guid = signed_guid(function.stem)
        return f"call void @llvm.pseudoprobe(i64 {guid}, i64 {number}, i32 0, i64 -1)"

    def instructions(self, function: Function, scope: str, first: int) -> Iterator[tuple[str, str]]:
        if self.probes:
            yield self.probe(function, 1), self.location(scope, first, 0)
        for index, (statement, offset, number, _) in enumerate(sites(function, self.probes)):
            is_probe = self.probes and statement.kind == "block"
            place = self.location(scope, first + offset, 0 if is_probe else number)
            if statement.kind == "call":
                yield f"call void @{statement.name}()", place
            elif statement.kind == "indirect":
                yield f"%p{index} = load volatile ptr, ptr @slot", place
                yield f"call void %p{index}()", place
            elif statement.kind == "inlined":
                inner = self.subprogram(statement.name.split(".llvm.")[0], 9000)
                yield "call void @get()", self.location(inner, 9001, 2 * self.probes, place)
            elif statement.kind == "mention":
                mentioned = "table" if statement.name in EXTERNALS else statement.name
                yield f"store volatile ptr @{mentioned}, ptr @slot", place
            elif statement.kind == "block":
                # A loop, as the inliner would fuse blocks that merely follow each other.
                yield (f"br label %l{index}\nl{index}:\n  %c{index} = load volatile i1, ptr @slot\n"
                       f"  br i1 %c{index}, label %l{index}, label %b{index}\nb{index}:"), ""
                if is_probe:
                    yield self.probe(function, number), place
        yield "ret void", self.location(scope, first, 0)

    def definition(self, function: Function, index: int) -> Iterator[str]:
        scope = self.subprogram(function.stem, 100 * index + 1)
        debug = f" !dbg {scope}" if function.has_debug_info else ""
        yield f"define {function.linkage} void @{function.name}() {function.attributes}{debug} {{"
        for text, place in self.instructions(function, scope, 100 * index + 1):
            yield f"  {text}, !dbg {place}" if place and debug else f"  {text}"
        yield "}"

    def descriptors(self) -> str:
        return ", ".join(
            self.node(f'!{{i64 {signed_guid(f.stem)}, i64 {checksum(f)}, !"{f.stem}"}}')
            for f in self.program.functions if f.has_descriptor)

    def text(self) -> str:
        table = self.program.table
        entries = ", ".join(f"ptr @{name}" for name in table)
        lines = ['target triple = "x86_64-unknown-linux-gnu"', "@slot = global ptr null",
                 f"@table = global [{len(table)} x ptr] [{entries}]"]
        for index, function in enumerate(self.program.functions):
            lines += self.definition(function, index)
        lines += [f"declare void @{name}()" for name in EXTERNALS]
        lines += ["declare void @llvm.pseudoprobe(i64, i64, i32, i64)",
                  "!llvm.dbg.cu = !{!1}", "!llvm.module.flags = !{!2}"]
        if self.probes:
            lines.append(f"!llvm.pseudo_probe_desc = !{{{self.descriptors()}}}")
        return "\n".join(lines + [f"!{i} = {text}" for i, text in enumerate(self.nodes)]) + "\n"


class ProfileWriter:
    """Writes a text profile whose layout is "flat", "nested" or "contexts"."""

    def __init__(self, rng: random.Random, program: Program, probes: bool, layout: str):
        self.rng, self.probes, self.layout = rng, probes, layout
        self.functions = {function.name: function for function in program.functions}
        self.records: list[str] = []

    def count(self) -> int:
        return self.rng.randint(1, 99999)

    def callees(self, statement: Statement) -> list[str]:
        if statement.kind == "indirect":
            return self.rng.sample(list(self.functions), self.rng.randint(1, 2))
        return [statement.name] if statement.kind != "block" and self.rng.random() < 0.9 else []

    def inlinee(self, name: str, depth: int) -> Optional[Function]:
        is_inlined = self.layout != "flat" and depth < 3 and self.rng.random() < 0.4
        return self.functions.get(name) if is_inlined else None

    def body(self, function: Function, context: str, depth: int) -> tuple[int, list[str]]:
        total = self.count()
        lines = [f" {int(self.probes)}: {total}"]
        for statement, _, _, site in sites(function, self.probes):
            targets, count, has_line = "", self.count(), True
            for name in self.callees(statement) if site else []:
                callee = self.inlinee(name, depth)
                if callee and self.layout == "nested":
                    inner_total, inner = self.body(callee, "", depth + 1)
                    lines += [f" {site}: {name}:{inner_total}", *(f" {line}" for line in inner)]
                    total, has_line = total + inner_total, False
                    continue
                if callee:
                    self.add_record(callee, f"{context}:{site} @ {name}", depth + 1)
                targets += f" {name}:{self.count()}"
            if site and (has_line or targets):
                lines.append(f" {site}: {count}{targets}")
                total += count
        return total, lines + [f" !CFGChecksum: {checksum(function)}"] * self.probes

    def add_record(self, function: Function, context: str, depth: int) -> None:
        total, lines = self.body(function, context, depth)
        label = f"[{context}]" if self.layout == "contexts" else context
        self.records.append("\n".join([f"{label}:{total}:{self.count()}", *lines, ""]))

    def text(self) -> str:
        for function in self.functions.values():
            if not self.records or self.rng.random() < 0.8:
                self.add_record(function, function.name, 0)
        return "".join(self.records)
