"""Measures what `-fprofile-use` gains where the guessed frequencies pick the wrong layout.

Usage: run.py BUILD
"""

import sys
import tempfile
from pathlib import Path

from harness.programs import run, use_tools_of
from harness.timing import Timer

HERE = Path(__file__).resolve().parent
ROUNDS = 5
TRAINING, JOB = ["20000", "20", "2"], ["2000000", "100", "2"]


def build(compiler: str, output: Path, *flags: str) -> Path:
    headers = f"-I{HERE.parents[1]}/runtime/include"
    run(compiler, "-std=c++20", "-O2", headers, *flags, HERE / "audit.cpp", "-o", output)
    return output


def build_with_profile(compiler: str, folder: Path) -> Path:
    counts, profile = folder / f"{compiler}.counts", folder / f"{compiler}.profdata"
    run(build(compiler, folder / "counting", f"-fprofile-generate={counts}"), *TRAINING)
    run("llvm-profdata", "merge", counts, "-o", profile)
    return build(compiler, folder / f"{compiler}-profiled", f"-fprofile-use={profile}")


def main() -> None:
    use_tools_of(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        launcher = Timer(folder).launcher
        programs = {}
        for compiler in "clang++", "mem-c++":
            programs[f"{compiler} -O2"] = build(compiler, folder / compiler)
            programs[f"{compiler} -O2 -fprofile-use"] = build_with_profile(compiler, folder)
        if len({run(program, *JOB) for program in programs.values()}) != 1:
            sys.exit("the builds print different results")
        rounds = [
            [float(run(launcher, program, *JOB).split()[-2]) for program in programs.values()]
            for _ in range(ROUNDS)
        ]
    seconds = [min(times) for times in zip(*rounds, strict=True)]
    print("\n| `audit.cpp` built by | CPU seconds | Speed-up over clang |\n|---|---|---|")
    for command, time in zip(programs, seconds, strict=True):
        print(f"| `{command}` | {time:.2f} | {seconds[0] / time:.2f} |")


if __name__ == "__main__":
    main()
