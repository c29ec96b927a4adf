"""Measures the CPU time of building real programs with mem-cc, beside clang.

Usage: run.py BUILD
"""

import resource
import statistics
import sys
import tempfile
from pathlib import Path

from harness.programs import PROGRAMS, run, use_tools_of

COMPILERS = ["clang", "mem-cc"]
ROUNDS = 2
SMALL_FILE_REPEATS = 40
RETURNS = "int main(void) { return 0; }"
# Unlike that one, this has to go through MLIR.
ACCESSES = "int f(int *p, int *q) { *p = 1; return *q; }"


def cpu_seconds(*command: str | Path) -> float:
    """Counts every process that the command starts."""

    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = so_far()
    run(*command)
    return so_far() - before


def time_program(name: str, build: Path, work: Path) -> list[float]:
    """Builds a program with each compiler, and checks that both builds do the same."""
    program = PROGRAMS[name]
    source = program.source(build)
    files, flags = program.prepare(source)
    seconds = dict.fromkeys(COMPILERS, 0.0)
    # The compilers take turns, so that a change of load affects them alike.
    for file in files:
        times: dict[str, list[float]] = {compiler: [] for compiler in COMPILERS}
        for compiler in [*COMPILERS] * ROUNDS:
            output = work / f"{name}.{file.stem}.{compiler}.o"
            times[compiler].append(cpu_seconds(compiler, "-O2", *flags, "-c", file, "-o", output))
        for compiler in COMPILERS:
            seconds[compiler] += min(times[compiler])
    printed = set()
    for compiler in COMPILERS:
        objects = sorted(work.glob(f"{name}.*.{compiler}.o"))
        seconds[compiler] += cpu_seconds(compiler, *objects, "-lm", "-o", work / name)
        printed.add(program.job(source, work / name))
    if len(printed) != 1:
        sys.exit(f"{name} behaves differently when mem-cc builds it")
    return list(seconds.values())


def time_small_file(line: str, level: str, work: Path) -> list[float]:
    (work / "small.c").write_text(line + "\n")
    arguments = [level, "-c", str(work / "small.c"), "-o", str(work / "small.o")]
    rounds = [
        [cpu_seconds(each, *arguments) for each in COMPILERS] for _ in range(SMALL_FILE_REPEATS)
    ]
    return [statistics.mean(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    use_tools_of(build)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        rows = {f"{name}, -O2": time_program(name, build, work) for name in ("sqlite", "lua")}
        rows["One line of C with accesses, -O2"] = time_small_file(ACCESSES, "-O2", work)
        for level in "-O2", "-O0":
            rows[f"One line of C, {level}"] = time_small_file(RETURNS, level, work)
    print("\n| CPU seconds to build | clang | mem-cc | Ratio |\n|---|---|---|---|")
    for row, (theirs, ours) in rows.items():
        print(f"| {row} | {theirs:.3g} | {ours:.3g} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
