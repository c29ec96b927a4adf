"""Measures how time and memory grow from a program to one ten times as large.

Usage: run.py BUILD [SHAPE...]. Fails if a ratio is 15 or more.
"""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from programs import run, use_tools_of
from shapes import CONTAINERS, MEMORY, SHAPES, Work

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


def measure(source: Path, flags: str, result: Path, repeats: int) -> tuple[float, float]:
    """Returns the median CPU seconds and peak megabytes of several runs of mem-opt."""
    command = [
        "mem-opt",
        str(source),
        "--mlir-disable-threading",
        *flags.split(),
        "-o",
        str(result),
    ]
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


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    use_tools_of(build)
    names = sys.argv[2:] or list(SHAPES)
    # At size 0, only the cost of starting is left.
    folders = {
        name: [write_programs(name, factor, build) for factor in (0, 1, 10)] for name in names
    }
    print("\nGrowth of CPU time; of peak memory. In brackets, seconds at the larger size.\n")
    print(f"| | {' | '.join(SHAPES[name].title for name in names)} |\n|{'---|' * (len(names) + 1)}")
    worst = 0.0
    for job in JOBS:
        cells = []
        for name in names:
            start, small, large = (
                measure(
                    folder / f"{job.source}.bc", job.flags, folder / f"{job.result}.bc", repeats
                )
                for folder, repeats in zip(folders[name], (3, 3, 1), strict=True)
            )
            time, memory = ((large[i] - start[i]) / (small[i] - start[i]) for i in (0, 1))
            worst = max(worst, time, memory)
            cells.append(f"{time:.1f}; {memory:.1f} ({large[0]:.1f})")
        print(f"| {job.title} | {' | '.join(cells)} |", flush=True)
    if worst >= LIMIT:
        sys.exit(f"a ratio of {worst:.1f} is not under {LIMIT}")


if __name__ == "__main__":
    main()
