"""Checks that a C or C++ program behaves the same after each of our pipelines.

It must also run without a miss under --mem-instrument.

Usage: same_behavior.py FOLDER SOURCE [OUTSIDE...] [-FLAG...]
The OUTSIDE sources are compiled apart, and never optimized.
"""

import subprocess
import sys
from pathlib import Path

from harness.pipelines import (
    DECODE,
    DESTRUCTURIZE,
    ENCODE,
    FRONT_END,
    INSTRUMENT,
    OPTIMIZE,
    PLAIN,
    STOCK,
    STRUCTURIZE,
    THROUGH_SCF,
)
from harness.programs import run


def main() -> None:
    folder, source, *rest = sys.argv[1:]
    flags = [word for word in rest if word.startswith("-")]
    compiler = ["clang++" if source.endswith(".cpp") else "clang", "-w", *flags]
    work = Path(folder)
    work.mkdir(parents=True, exist_ok=True)
    outside = [word for word in rest if word not in flags]
    for index, file in enumerate(outside):
        outside[index] = str(work / f"outside{index}.o")
        run(*compiler, "-c", file, "-o", outside[index])

    def behavior(name: str, bitcode: bytes, level: list[str]) -> tuple[int, bytes]:
        (work / f"{name}.bc").write_bytes(bitcode)
        link = ["-fuse-ld=lld", "-lm", "-pthread", "-o", str(work / name)]
        run(*compiler, *level, work / f"{name}.bc", *outside, *link)
        # Instrumented frames are larger.
        limit = ["prlimit", f"--stack={64 << 20}:"] if name.startswith("instrumented") else []
        done = subprocess.run([*limit, work / name], capture_output=True, timeout=60, check=False)
        if b"mem-instrument: " in done.stderr:
            sys.exit(f"{name}: {done.stderr.decode(errors='replace')}")
        return done.returncode, done.stdout

    def transform(bitcode: bytes, *passes: str) -> bytes:
        return run("mem-opt", *passes, "--verify-each", "--emit-llvm", stdin=bitcode)

    raw = run(*compiler, *FRONT_END, "-emit-llvm", "-c", source, "-o", "-")
    front_end = run("opt", "-passes=sroa", stdin=raw)
    expected = behavior("reference", raw, PLAIN)
    if expected[0] < 0 or not expected[1]:
        sys.exit(f"the program itself crashes or prints nothing: {expected}")

    check = "--mem-print-points-to=cross-check"
    run("mem-opt", check, f"{check} whole-program", "-o", "/dev/null", stdin=raw)
    if transform(raw, ENCODE, DECODE) != transform(raw):
        sys.exit("the two conversions changed the module")

    whole = OPTIMIZE if outside else f"{OPTIMIZE}=whole-program=true"
    by_llvm = run("opt", "-O1", stdin=raw)
    variants = {
        "optimized": transform(front_end, OPTIMIZE),
        "without-sroa": transform(raw, whole),
        "stock-passes": transform(front_end, ENCODE, *STOCK, DECODE),
        "structured": transform(front_end, *THROUGH_SCF),
        "structured-first": transform(front_end, STRUCTURIZE, OPTIMIZE, DESTRUCTURIZE),
        "instrumented": transform(front_end, INSTRUMENT),
        "instrumented-whole": transform(raw, whole.replace(OPTIMIZE, INSTRUMENT)),
    }
    for name, text in variants.items():
        if (actual := behavior(name, run("llvm-as", stdin=text), PLAIN)) != expected:
            sys.exit(f"{name}: expected {expected}, but got {actual}")

    # LLVM takes liberties that we do not, such as assuming that malloc leaves errno alone.
    actual = behavior("between-llvm-runs", run("llvm-as", stdin=transform(by_llvm, whole)), ["-O2"])
    if actual != expected and actual != behavior("llvm-alone", by_llvm, ["-O2"]):
        sys.exit(f"between-llvm-runs: expected {expected}, but got {actual}")


if __name__ == "__main__":
    main()
