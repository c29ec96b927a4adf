"""Measures the time and the peak memory of programs that must print the same."""

import re
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.programs import run

Command = Sequence[str | Path]
# A prefix under which glibc's malloc asks for huge pages, as our runtime does.
ON_HUGE_PAGES = ["/usr/bin/env", "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MiB"


class Timer:
    def __init__(self, folder: Path, rounds: int = 3) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.launcher, self.rounds = folder / "measure", rounds
        run("clang", "-O2", Path(__file__).with_name("measure.c"), "-o", self.launcher)

    def run_once(self, command: Command) -> Cost:
        *_, seconds, kibibytes = run(self.launcher, *command).split()
        return Cost(float(seconds), int(kibibytes) / 1024)

    def compare(self, commands: Sequence[Command]) -> list[Cost]:
        """Returns the best round of each command. They take turns, so that a change of load
        affects them alike. One that takes over twice the time of the others runs only once."""
        costs: list[list[Cost]] = [[] for _ in commands]
        printed = set()
        for _ in range(self.rounds):
            for command, found in zip(commands, costs, strict=True):
                others = [each[0].seconds for each in costs if each and each is not found]
                if found and found[0].seconds > max(1, 2 * max(others, default=0)):
                    continue
                *output, seconds, kibibytes = run(self.launcher, *command).split()
                printed.add(tuple(re.findall(rb"-?\d[\w.]*", b" ".join(output))))
                found.append(Cost(float(seconds), int(kibibytes) / 1024))
        if len(printed) != 1:
            sys.exit(f"these print different numbers: {commands}")
        return [min(found, key=lambda cost: cost.seconds) for found in costs]


def time_on_threads(program: Path, threads: int) -> float:
    """The seconds of one run by the clock. A `Timer` would add up those of all threads."""
    start = time.perf_counter()
    run("env", f"OMP_NUM_THREADS={threads}", program)
    return time.perf_counter() - start


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
