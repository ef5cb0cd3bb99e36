"""Random functions in LLVM IR, with arguments for one call of each."""
import random
import re

PRELUDE = """target triple = "x86_64-unknown-linux-gnu"
@table = constant [4 x i32] [i32 1, i32 0, i32 7, i32 -1], align 16
@other = global [4 x i64] zeroinitializer"""
TYPES = {"i1": "integer", "i8": "integer", "i32": "integer", "i64": "integer", "ptr": "pointer",
         "float": "real", "double": "real", "x86_fp80": "real", "half": "real",
         "<4 x i1>": "integer", "<4 x i32>": "integer", "<4 x float>": "real"}
INTEGERS = [0, 0, 1, 1, -1, -1, 2, 3, 4, 7, 8, 31, 100, 127, -128, -4]
REALS = ["0.0", "0.0", "-0.0", "1.0", "1.0", "-1.0", "2.0", "0.5", "1000.0",
         "0x7FF0000000000000", "0x7FF8000000000000"]
LONG_REALS = ["0xK00000000000000000000", "0xK80000000000000000000", "0xK3FFF8000000000000000",
              "0xK4000C000000000000000", "0xK4000C90FDAA22168C235", "0xK7FFFC000000000000000"]
POINTERS = ["null", "@table", "@other", "getelementptr inbounds (i8, ptr @table, i64 4)"]
OPERATIONS = {
    "integer": "add,add nsw,add nuw,sub,sub nsw,sub nuw,mul,mul nsw,mul nuw,udiv,sdiv,sdiv exact,"
               "urem,srem,shl,shl nuw,shl nsw,lshr,lshr exact,ashr,and,and,or,or disjoint,xor,xor",
    "real": "fadd,fsub,fmul,fdiv,frem,fadd fast,fsub fast,fmul fast,fdiv fast"}
PREDICATES = {"integer": "eq ne eq ne slt sle sgt sge ult ule ugt uge", "pointer": "eq ne ult uge",
              "real": "oeq une olt ole ogt oge ord uno ueq one ult uge"}
INTRINSICS = {
    "integer": {"smin": 2, "smax": 2, "umin": 2, "umax": 2, "ctpop": 1, "bitreverse": 1, "fshl": 3,
                "fshr": 3, "uadd.sat": 2, "ssub.sat": 2, "abs": 0, "ctlz": 0},
    "real": {"fabs": 1, "sqrt": 1, "floor": 1, "rint": 1, "fmuladd": 3, "copysign": 2, "minnum": 2,
             "maximum": 2, "pow": 2, "exp": 1, "log": 1, "sin": 1}}
CASTS = """zext i1 i32,sext i1 i32,zext i1 i8,zext i8 i32,sext i8 i32,zext i32 i64,sext i32 i64,
trunc i64 i32,trunc i32 i8,trunc i8 i1,ptrtoint ptr i64,inttoptr i64 ptr,sitofp i32 double,
uitofp i8 float,fptosi double i32,fptoui x86_fp80 i64,fpext float double,fpext double x86_fp80,
fpext half float,fptrunc double float,fptrunc float half,bitcast float i32,bitcast i64 double,
sext <4_x_i1> <4_x_i32>,sitofp <4_x_i32> <4_x_float>,bitcast <4_x_float> <4_x_i32>"""


def lane_of(kind: str) -> str:
    return re.sub(r"<4 x (.*)>", r"\1", kind)


class RandomFunction:
    """A straight line, a choice of two blocks, or a loop. Its result goes to a function `useN`."""

    def __init__(self, rng: random.Random, size: int) -> None:
        self.rng, self.size = rng, size
        self.lines: list[str] = []
        self.kind = rng.choice([*TYPES, "i8", "i32", "i32", "i32", "i64", "i64"])
        kinds = [self.kind, self.kind, self.kind, "i32", "ptr"]
        self.values = [(kind, f"%p{index}") for index, kind in enumerate(kinds)]
        self.parameters = self.passed_on = ", ".join(map(" ".join, self.values))
        self.arguments = ", ".join(f"{kind} {self.argument(kind, name)}"
                                   for kind, name in self.values)
        self.add_block()
        rng.choice([lambda: None, lambda: None, self.add_choice, self.add_loop])()
        self.use_last()

    def constant(self, kind: str) -> str:
        rng, lane = self.rng, lane_of(kind)
        if rng.random() < 0.01:
            return rng.choice(["undef", "poison"])
        if lane != kind:
            lanes = [f"{lane} {self.constant(lane)}" for _ in range(4)]
            return f"splat ({lanes[0]})" if rng.random() < 0.7 else f"<{', '.join(lanes)}>"
        special = {"i1": ["true", "false"], "ptr": POINTERS, "x86_fp80": LONG_REALS}
        return rng.choice(special.get(kind) or
                          (REALS if TYPES[kind] == "real" else list(map(str, INTEGERS))))

    def argument(self, kind: str, name: str) -> str:
        if self.rng.random() < 0.45:
            return self.constant(kind)
        return self.rng.choice([name, {self.kind: "%p0", "ptr": "%slot"}.get(kind, name)])

    def value(self, kind: str, constants: float = 0.05) -> str:
        """Prefers what was computed last."""
        known = [name for other, name in self.values if other == kind]
        if not known or self.rng.random() < constants:
            return self.constant(kind)
        return known[-1] if self.rng.random() < 0.5 else self.rng.choice(known)

    def add(self, kind: str, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        self.values.append((kind, name))
        return name

    def add_arithmetic(self, kind: str) -> None:
        if kind == "ptr":
            flag = self.rng.choice(["", "inbounds "])
            self.add(kind, f"getelementptr {flag}i32, ptr {self.value(kind)}, "
                           f"i32 {self.value('i32', 0.5)}")
            return
        operation = self.rng.choice(OPERATIONS[TYPES[kind]].split(","))
        self.add(kind, f"{operation} {kind} {self.value(kind)}, {self.value(kind, 0.35)}")

    def add_comparison(self, kind: str) -> str:
        predicate = self.rng.choice(PREDICATES[TYPES[kind]].split())
        return self.add("i1" if lane_of(kind) == kind else "<4 x i1>",
                        f"{'fcmp' if TYPES[kind] == 'real' else 'icmp'} {predicate} {kind} "
                        f"{self.value(kind)}, {self.value(kind, 0.5)}")

    def add_select(self, kind: str) -> None:
        test = self.add_comparison(kind)
        self.add(kind, f"select {self.values[-1][0]} {test}, {kind} {self.value(kind, 0.3)}, "
                       f"{kind} {self.value(kind, 0.3)}")

    def add_cast(self, kind: str) -> None:
        casts = [[word.replace("_x_", " x ") for word in cast.split()] for cast in CASTS.split(",")]
        operation, _, result = self.rng.choice([cast for cast in casts if cast[1] == kind])
        self.add(result, f"{operation} {kind} {self.value(kind)} to {result}")

    def add_intrinsic(self, kind: str) -> None:
        if kind == "ptr":
            result, note = self.rng.choice([("i32", ""), ("ptr", ""), ("i8", ", !range !3")])
            self.add(result, f"load {result}, ptr {self.value(kind)}{note}")
            return
        name, count = self.rng.choice(list(INTRINSICS[TYPES[kind]].items()))
        arguments = [f"{kind} {self.value(kind, 0.2)}" for _ in range(count or 1)]
        flag = [f"i1 {self.rng.choice(['true', 'false'])}"] * (count == 0)
        self.add(kind, f"call {kind} @llvm.{name}({', '.join(arguments + flag)})")

    def add_lanes(self, kind: str) -> None:
        lane, rng = lane_of(kind), self.rng
        vector, index = f"{kind} {self.value(kind)}", f"i32 {rng.randrange(4)}"
        if lane == kind:
            self.add_arithmetic(kind)
        elif rng.random() < 0.33:
            self.add(lane, f"extractelement {vector}, {index}")
        elif rng.random() < 0.5:
            self.add(kind, f"insertelement {vector}, {lane} {self.value(lane)}, {index}")
        else:
            mask = ", ".join(f"i32 {rng.choice([at, at + 4, 0, 7 - at])}" for at in range(4))
            self.add(kind, f"shufflevector {vector}, {kind} {self.value(kind)}, <4 x i32> <{mask}>")

    def add_block(self) -> None:
        for _ in range(self.rng.randint(1, self.size)):
            kind = self.values[-1][0] if self.lines and self.rng.random() < 0.6 else self.kind
            self.rng.choice([self.add_arithmetic, self.add_arithmetic, self.add_comparison,
                             self.add_select, self.add_cast, self.add_intrinsic,
                             self.add_lanes])(kind)

    def use_last(self) -> None:
        kind, name = self.values[-1]
        self.lines.append(f"call void @use{list(TYPES).index(kind)}({kind} {name})")

    def add_test(self) -> str:
        return self.add_comparison(self.kind if lane_of(self.kind) == self.kind else "i32")

    def add_choice(self) -> None:
        self.lines.append(f"br i1 {self.add_test()}, label %yes, label %no")
        before, incoming = self.values, []
        for label in "yes", "no":
            self.values = list(before)
            self.lines.append(f"{label}:")
            self.add_block()
            self.use_last()
            incoming.append(f"[ {self.value(self.kind, 0.4)}, %{label} ]")
            self.lines.append("br label %end")
        self.values = before
        self.lines.append("end:")
        self.add(self.kind, f"phi {self.kind} {', '.join(incoming)}")
        self.add_block()

    def add_loop(self) -> None:
        self.lines += ["br label %start", "start:", "br label %loop", "loop:"]
        place = len(self.lines)
        self.add(self.kind, f"phi {self.kind} [ {self.value(self.kind, 0.5)}, %start ]")
        self.add_arithmetic(self.kind)
        self.lines[place] += f", [ {self.values[-1][1]}, %loop ]"
        self.add_block()
        self.lines += [f"br i1 {self.add_test()}, label %loop, label %end", "end:"]
