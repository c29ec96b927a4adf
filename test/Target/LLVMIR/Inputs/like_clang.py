"""Checks that programs behave as with clang when mem-cc builds them, or mem-opt changes them.

Usage: like_clang.py FOLDER SOURCE [-FLAG...]
If SOURCE is the folder of the hazards, each of those is built by mem-cc alone, with the flags
and the outside sources on its RUN line.
"""

import re
import subprocess
import sys
from pathlib import Path

from harness.programs import run

LINK = ["-fuse-ld=lld", "-lm", "-pthread"]


def check(work: Path, source: Path, words: list[str], through_mem_opt: bool) -> None:
    is_cpp = source.suffix == ".cpp"
    clang, ours = ("clang++", "mem-c++") if is_cpp else ("clang", "mem-cc")
    flags = [word for word in words if word.startswith("-")]
    outside = []
    for index, file in enumerate(word for word in words if word not in flags):
        outside.append(str(work / f"outside{index}.o"))
        run(clang, *flags, "-c", file, "-o", outside[-1])

    def behavior(compiler: str, *arguments: str | Path) -> tuple[int, bytes]:
        run(compiler, *flags, *arguments, *outside, *LINK, "-o", work / "program")
        done = subprocess.run([work / "program"], capture_output=True, timeout=60, check=False)
        return done.returncode, done.stdout

    def expect(expected: tuple[int, bytes], compiler: str, *arguments: str | Path) -> None:
        if (actual := behavior(compiler, *arguments)) != expected:
            sys.exit(f"{compiler} {arguments}: expected {expected}, but got {actual}")

    for level in ["-O2"], ["-O2", "-flto"]:
        expect(behavior(clang, *level, source), ours, "-Werror=backend-plugin", *level, source)
    if through_mem_opt:
        front_end = ["-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]
        run(clang, *flags, *front_end, source, "-o", work / "before.bc")
        run("mem-opt", work / "before.bc", "--mem-optimize", "--emit-llvm", "-o", work / "after.bc")
        expect(behavior(clang, work / "before.bc"), clang, work / "after.bc")


def main() -> None:
    work, source = map(Path, sys.argv[1:3])
    work.mkdir(parents=True, exist_ok=True)
    if source.is_file():
        check(work, source, sys.argv[3:], through_mem_opt=True)
        return
    hazards = sorted([*source.glob("*.c"), *source.glob("*.cpp")])
    for hazard in hazards:
        line = re.findall(r"RUN: %check-same-behavior(.*)", hazard.read_text())[0]
        check(work, hazard, line.replace("%S", str(source)).split(), through_mem_opt=False)
    print(f"{len(hazards)} programs behave as with clang")


if __name__ == "__main__":
    main()
