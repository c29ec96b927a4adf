"""Measures how time and memory grow from a program to one ten times as large.

Fails if a ratio is 15 or more.
"""

import argparse
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from shapes import CONTAINERS, MEMORY, SHAPES, Work

from harness.counts import count
from harness.programs import run, use_tools_of

LIMIT = 15


@dataclass(frozen=True)
class Job:
    """Reads the output of an earlier job, or front-end IR: `memory` or `containers`."""

    title: str
    source: str
    flags: str
    result: str = "out"


JOBS = [
    Job("`--mem-optimize`", "memory", "--mem-optimize --emit-llvm"),
    Job("The same, whole", "memory", "--mem-optimize=whole-program=true --emit-llvm"),
    Job("Into `mem`", "memory", "--convert-llvm-to-mem --emit-bytecode", "mem"),
    Job("Out of `mem`", "mem", "--convert-mem-to-llvm --emit-llvm"),
    Job("Structurize", "mem", "--mem-structurize --emit-bytecode", "scf"),
    Job("Destructurize", "scf", "--mem-destructurize --emit-bytecode"),
    Job("Loop summaries", "mem", "--mem-print-loops --emit-bytecode"),
    Job("Lifting", "containers", "--convert-llvm-to-coll --emit-bytecode", "coll"),
    Job("`--coll-optimize --coll-lower`", "coll", "--coll-optimize --coll-lower --emit-llvm"),
]


def command_of(job: Job, folder: Path) -> list[str]:
    source, result = (str(folder / f"{stem}.bc") for stem in (job.source, job.result))
    return ["mem-opt", source, "--mlir-disable-threading", *job.flags.split(), "-o", result]


def measure(command: list[str], repeats: int) -> tuple[float, float]:
    """Returns the median CPU seconds and peak megabytes of several runs."""
    runs = []
    for _ in range(repeats):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(command)}")
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6))
    return median(seconds for seconds, _ in runs), median(megabytes for _, megabytes in runs)


def compile_program(text: str, result: Path, build: Path) -> None:
    source = result.with_suffix(".c")
    if result.exists() and source.read_text() == text:
        return
    source.write_text(text)
    flags = ["-w", "-O2", "-Xclang", "-disable-llvm-passes", "-I", str(build / "include")]
    flags += ["-emit-llvm", "-c"]
    run("opt", "-passes=sroa", "-o", result, stdin=run("clang", *flags, source, "-o", "-"))


def write_programs(name: str, factor: int, build: Path) -> Path:
    shape, folder = SHAPES[name], build / "scaling" / f"{name}-{factor}"
    folder.mkdir(parents=True, exist_ok=True)

    def write(work: Work, size: int, stem: str) -> None:
        compile_program(shape.write(work, size * factor), folder / f"{stem}.bc", build)

    write(MEMORY, shape.memory_size, "memory")
    write(CONTAINERS, shape.containers_size, "containers")
    return folder


def growth(start: float, small: float, large: float) -> float:
    return (large - start) / (small - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES), help=", ".join(SHAPES))
    parser.add_argument("--instructions", action="store_true", help="also count them; slow")
    options = parser.parse_args()
    build, names = options.build.resolve(), options.shapes
    use_tools_of(build)
    # At size 0, only the cost of starting is left.
    folders = {
        name: [write_programs(name, factor, build) for factor in (0, 1, 10)] for name in names
    }
    what = "CPU time; of peak memory" + ("; of instructions" if options.instructions else "")
    print(f"\nGrowth of {what}. In brackets, seconds at the larger size.\n")
    print(f"| | {' | '.join(SHAPES[name].title for name in names)} |\n|{'---|' * (len(names) + 1)}")
    worst = 0.0
    for job in JOBS:
        cells = []
        for name in names:
            commands = [command_of(job, folder) for folder in folders[name]]
            seconds, megabytes = zip(*map(measure, commands, (3, 3, 1)), strict=True)
            ratios = [growth(*seconds), growth(*megabytes)]
            if options.instructions:
                ratios.append(growth(*(count(*command).instructions for command in commands)))
            worst = max(worst, *ratios)
            cells.append("; ".join(f"{ratio:.1f}" for ratio in ratios) + f" ({seconds[-1]:.1f})")
        print(f"| {job.title} | {' | '.join(cells)} |", flush=True)
    if worst >= LIMIT:
        sys.exit(f"a ratio of {worst:.1f} is not under {LIMIT}")


if __name__ == "__main__":
    main()
