"""Counts the instructions that real programs execute when mem-cc -O2 builds them, beside clang.

Usage: run.py BUILD [lua|bzip2|lz4|sqlite...] [per-file|lto]
"""

import sys
import tempfile
from pathlib import Path

from harness.counts import Counts, count
from harness.programs import INPUTS, PROGRAMS, in_parallel, run, use_tools_of

MODES = {"per-file": [], "lto": ["-flto"]}
# Lua would otherwise seed its hashes and its sort from the clock. SQLite's mutexes would add
# instructions that no compiler changes, and so hide a loss.
DEFINES = ["-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0", "-DSQLITE_THREADSAFE=0"]


def compile_program(name: str, build: Path, command: list[str], work: Path) -> Path:
    program = PROGRAMS[name]
    files, flags = program.prepare(program.source(build))

    def compile_file(file: Path) -> Path:
        output = work / f"{file.stem}.o"
        run(*command, *flags, *DEFINES, "-w", "-c", file, "-o", output)
        return output

    run(*command, *in_parallel(compile_file, files), "-fuse-ld=lld", "-lm", "-o", work / name)
    return work / name


def run_jobs(name: str, source: Path, program: Path) -> dict[str, Counts]:
    if name == "lua":
        return {"Lua": count(program, INPUTS / "mixed.lua")}
    if name == "sqlite":
        return {"SQLite": count(program, ":memory:", stdin=(INPUTS / "mixed.sql").read_bytes())}
    samples = sorted(source.glob("sample?.ref" if name == "bzip2" else "*/*.c"))
    text = b"".join(file.read_bytes() for file in samples)
    packed = count(program, "-9", stdin=text)
    jobs = {f"{name} -9": packed, f"{name} -d": count(program, "-d", stdin=packed.output)}
    if name == "lz4":
        jobs["lz4 -1"] = count(program, "-1", stdin=text)
    return jobs


def measure(name: str, build: Path, command: list[str]) -> dict[str, Counts]:
    with tempfile.TemporaryDirectory() as folder:
        program = compile_program(name, build, command, Path(folder))
        return run_jobs(name, PROGRAMS[name].source(build), program)


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    use_tools_of(build)
    names = [word for word in sys.argv[2:] if word not in MODES] or [
        "lua",
        "bzip2",
        "lz4",
        "sqlite",
    ]
    modes = [word for word in sys.argv[2:] if word in MODES] or list(MODES)
    print("\n| Millions of instructions | clang | mem-cc | Change |\n|---|---|---|---|")
    for name in names:
        for mode in modes:
            flags = ["-O2", *MODES[mode]]
            theirs, ours = (measure(name, build, [each, *flags]) for each in ("clang", "mem-cc"))
            for job in theirs:
                if theirs[job].output != ours[job].output:
                    sys.exit(f"{job} behaves differently when mem-cc builds it")
                before, after = theirs[job].instructions, ours[job].instructions
                figures = f"{before / 1e6:.1f} | {after / 1e6:.1f} | {after / before - 1:+.2%}"
                print(f"| {job}, `{' '.join(flags)}` | {figures} |", flush=True)


if __name__ == "__main__":
    main()
