"""Random programs of two translation units, which are valid as C and as C++."""
from random import Random
from string import ascii_lowercase
from typing import Callable

PRELUDE = """\
#include <stdlib.h>
typedef unsigned Step(unsigned);
extern unsigned state, fuel;
extern Step *table[4];
static inline unsigned draw(void) { return (state = state * 1103515245 + 12345) >> 16; }
#ifdef __cplusplus
namespace space {
template <int N> struct Mixer { unsigned mix(unsigned x) { return draw() & 1 ? x * N : x + N; } };
}
#define MIX(x) [&] { return space::Mixer<3>().mix(x); }()
#else
#define MIX(x) ((x) * 3)
#endif
"""

MAIN = """\
unsigned state = 1, fuel;
Step *table[4] = {%s};
__attribute__((constructor(101))) static void begin(void) { __asm__ volatile("int3"); }
#ifdef __cplusplus
static unsigned initialised = (fuel = 40, f0(1));
#endif
int main(void) {
    for (unsigned x = 0;;) {
        fuel = 30;
        x += %s;
    }
}
"""

ATTRIBUTES = ["", "", "__attribute__((noinline)) ", "__attribute__((noinline)) ",
              "__attribute__((cold)) "]
INDIRECT = "table[draw() & 3]"
TABLE_REACH = 3  # The table holds functions with numbers below this.


def number_of(function: str) -> int:
    return int(function.lstrip(ascii_lowercase))


class Unit:
    """One file. Its static functions have the same names as the other file's."""

    def __init__(self, random: Random, shared: list[str]) -> None:
        self.random = random
        self.statics = [f"local{i}" for i in range(random.randint(1, 5))]
        self.callees = shared + self.statics * 2

    def call(self) -> str:
        callee = self.random.choice([*self.callees, INDIRECT])
        return f"{callee}(x + {self.random.randint(0, 2)})"

    def result(self, function: str) -> str:
        """Tail calls go to lower numbers: LLVM's view of their cycles depends on its hashes."""
        rank = number_of(function)
        lower = [name for name in self.callees if number_of(name) < rank]
        if rank >= TABLE_REACH:
            lower.append(INDIRECT)
        return f"{self.random.choice(lower)}(x)" if lower else "x"

    def statement(self, function: str, depth: int) -> str:
        def inner() -> str:
            return self.statement(function, depth + 1)

        simple: list[Callable[[], str]] = [
            lambda: f"x += {self.call()};",
            lambda: f"x += {self.call()};",
            lambda: "x ^= draw();",
            lambda: "x = MIX(x);",
            lambda: f"if (draw() % 3 == 0) return {self.result(function)};",
        ]
        compound: list[Callable[[], str]] = [
            lambda: f"if (draw() & 4) {{ {inner()} }} else {{ {inner()} }}",
            lambda: f"for (unsigned i = draw() % 4; i > 0; i--) {{ {inner()} {inner()} }}",
            lambda: "switch (draw() % 6) { "
                    + " ".join(f"case {i}: {{ {inner()} }} break;" for i in range(5)) + " }",
            lambda: f"if (__builtin_expect(draw() % 16 == 0, 0)) {{ {inner()} }}",
            lambda: "if (draw() % 8 == 0) { unsigned v[2] = {x, 5}; qsort(v, 2, 4, order); }",
        ]
        return self.random.choice(simple + (compound if depth < 2 else []))()

    def function(self, name: str) -> str:
        body = [self.statement(name, 0) for _ in range(self.random.randint(0, 3))]
        result = self.result(name) if self.random.random() < 0.5 else "x"
        return (f"{self.random.choice(ATTRIBUTES)}unsigned {name}(unsigned x) {{\n"
                "    if (fuel == 0) return x;\n    fuel--;\n"
                + "".join(f"    {line}\n" for line in body) + f"    return {result};\n}}\n")

    def text(self, shared: list[str], defined: list[str]) -> str:
        return "".join([
            PRELUDE, f"Step {', '.join(shared)};\nstatic Step {', '.join(self.statics)};\n",
            "static int order(const void *a, const void *b) {\n"
            f"    unsigned x = *(const unsigned *)a;\n    return {self.call()} & 1;\n}}\n",
            *(f"static {self.function(name)}" for name in self.statics),
            *map(self.function, defined)])


def generate(random: Random) -> list[str]:
    """The program never ends, and executes int3 where sampling should begin."""
    shared = [f"f{i}" for i in range(random.randint(2, 12))]
    first, second = (Unit(random, shared).text(shared, shared[half::2]) for half in (0, 1))
    roots = " + ".join(f"{name}(x)" for name in random.choices(shared, k=3))
    return [first + MAIN % (", ".join(random.choices(shared[:TABLE_REACH], k=4)), roots), second]
