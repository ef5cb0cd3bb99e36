"""Rewrites a perf script in the other forms that perf prints, and damages it."""
import re
from random import Random

SAMPLE = re.compile(r"((?:\t.*\n)+)( 0x.*\n)\n")


def without_stacks(random: Random, script: str) -> str:
    return SAMPLE.sub(lambda found: f"{found[1].split()[0]:>16}{found[2]}", script)


def with_counts(random: Random, script: str) -> str:
    return SAMPLE.sub(lambda found: f"{random.randint(1, 500)}\n{found[1]}{found[2]}", script)


def with_older_events(random: Random, script: str) -> str:
    return script.replace("MMAP2", "MMAP").replace(" 08:01 9 0]: r-xp", "]: x")


def without_events(random: Random, script: str) -> str:
    return re.sub(r"PERF_RECORD.*\n", "", script)


def with_lost_lines(random: Random, script: str) -> str:
    return "".join(line for line in script.splitlines(True) if random.random() > 0.03)


def with_lost_branches(random: Random, script: str) -> str:
    return re.sub(r" 0x\w+/\S+ ", lambda found: found[0] * (random.random() > 0.02), script)


def with_wrong_addresses(random: Random, script: str) -> str:
    """Branch targets stay: LLVM's result for a return to no call depends on its hash tables."""
    def shift(found: re.Match[str]) -> str:
        if random.random() > 0.02:
            return found[0]
        return f"{found[1]}{int(found[2], 16) + random.randint(1, 9):x}"

    return re.sub(r"(\t +| 0x)([0-9a-f]+)(?=$|/0x)", shift, script, flags=re.MULTILINE)


def with_stray_text(random: Random, script: str) -> str:
    """No space goes at the end of a line, where only LLVM takes it for damage."""
    def insert(found: re.Match[str]) -> str:
        strays = "z/\n:" if found.string.startswith("\n", found.end()) else "z/ \n:"
        return found[0] if random.random() > 0.004 else found[0] + random.choice(strays)

    events = script[:script.index("\t")]
    return events + re.sub(r"\w+", insert, script.removeprefix(events))


def cut_short(random: Random, script: str) -> str:
    lines = script.splitlines(True)
    return "".join(lines[:random.randrange(len(lines))])


REWRITES = [without_stacks, without_stacks, with_counts, with_counts, with_older_events,
            without_events, with_lost_lines, with_lost_branches, with_wrong_addresses,
            with_stray_text, cut_short]
