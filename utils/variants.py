"""Runs mem-fuzz on the hazards, the workloads, the programs on memref and the examples.

The variants are shared evenly among the programs. Each has its own seed, counted from the first.
Failures are saved in BUILD/variants/failures.
"""

import argparse
import os
import platform
import re
import resource
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from harness.programs import run, use_tools_of

ROOT = Path(__file__).resolve().parent.parent
WORKLOAD_SIZE = "--arg=30"


@dataclass
class Program:
    name: str
    source: Path
    options: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    lift_first: bool = False  # Then the transformations for coll apply, not those for LLVM IR.


def find_hazards() -> Iterator[Program]:
    folder = ROOT / "test/Integration/Hazards"
    for source in sorted([*folder.glob("*.c"), *folder.glob("*.cpp")]):
        text = source.read_text()
        line = re.search(r"RUN: %check-same-behavior(.*)", text)
        if not line or ("REQUIRES: x86_64" in text and platform.machine() != "x86_64"):
            continue
        words = line[1].split()
        flags = [word for word in words if word.startswith("-")]
        outside = [word.replace("%S", str(folder)) for word in words if word not in flags]
        options = [f"--outside={file}" for file in outside]
        yield Program(f"hazards/{source.stem}", source, options, flags)


def find_programs() -> Iterator[Program]:
    yield from find_hazards()
    for source in sorted((ROOT / "bench/workloads").rglob("*.cpp")):
        name, flags = f"workloads/{source.stem}", ["-std=c++20", "-DUSE_MEMOPT"]
        yield Program(name, source, [WORKLOAD_SIZE], flags)
        yield Program(f"{name}-lifted", source, [WORKLOAD_SIZE], flags, lift_first=True)
    memrefs = ROOT / "test/Integration/Memref/Inputs"
    for source in sorted([*memrefs.glob("hazards/*.mlir"), *memrefs.glob("opportunities/*.mlir")]):
        yield Program(f"memref/{source.stem}", source)
    examples = ROOT / "examples"
    for source in sorted([*examples.glob("*.c"), *examples.glob("coll/*.mlir")]):
        if re.search(r"\bmain\(", source.read_text()):
            yield Program(f"examples/{source.stem}", source)


def lift(program: Program, build: Path) -> Path:
    front_end = ["-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm"]
    bitcode = run("mem-c++", *front_end, *program.flags, "-c", program.source, "-o", "-")
    lifted = build / f"variants/{program.source.stem}-lifted.mlirbc"
    lifted.parent.mkdir(exist_ok=True)
    run("mem-opt", "--convert-llvm-to-coll", "--emit-bytecode", "-o", lifted, stdin=bitcode)
    return lifted


def fuzz(program: Program, seeds: range, build: Path, extra: list[str]) -> Counter[str]:
    """Returns the counts that mem-fuzz prints, and shows all else that it does."""
    command = [
        "mem-fuzz",
        str(lift(program, build) if program.lift_first else program.source),
        *program.options,
        *extra,
        f"--first-seed={seeds.start}",
        f"--count={len(seeds)}",
        f"--failures={build}/variants/failures",
        "--",
        *program.flags,
    ]
    # Some programs write files.
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    printed = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode or "undecided:" in printed:
        print(f"{shlex.join(command)}\n{printed}", flush=True)
    counts: Counter[str] = Counter(errors=int(done.returncode not in (0, 2)))
    for line in re.findall(r"^(?:variants|checks|undecided): .*", printed, re.MULTILINE):
        title = "" if line.startswith("variants") else line.split()[0] + " "
        for name, count in re.findall(r"(\w[\w -]*):? (\d+)", line.removeprefix(title)):
            counts[title + name] += int(count)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--count", type=int, default=2000, help="variants in all")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a regular expression for programs' names")
    parser.add_argument("--checks", help="as for mem-fuzz")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    use_tools_of(build)

    programs = [each for each in find_programs() if re.search(arguments.only, each.name)]
    if not programs:
        sys.exit(f"no program's name matches '{arguments.only}'")
    ends = [
        arguments.first_seed + arguments.count * index // len(programs)
        for index in range(len(programs) + 1)
    ]
    seeds = [range(start, end) for start, end in pairwise(ends)]
    shares = [share for share in zip(programs, seeds, strict=True) if share[1]]
    extra = [f"--checks={arguments.checks}"] if arguments.checks else []
    totals: Counter[str] = Counter()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for counts in pool.map(lambda share: fuzz(share[0], share[1], build, extra), shares):
            totals.update(counts)

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{totals['variants']} variants of {len(shares)} programs, with {totals['steps']} steps, "
        f"in {usage.ru_utime + usage.ru_stime:.0f} CPU seconds: "
        f"{totals['failures']} failures, {totals['errors']} errors"
    )
    for name in sorted(name for name in totals if ": " in name):
        print(f"  {name} {totals[name]}")
    sys.exit(1 if totals["failures"] or totals["errors"] else 0)


if __name__ == "__main__":
    main()
