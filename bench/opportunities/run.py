"""Counts the data accesses of programs with an optimization that clang -O3 misses.

Usage: run.py BUILD [--repeats N] [--least PERCENT] [NAME...]
Each program is built by clang, by clang with -DIDEAL, which applies the optimization in the source,
and by mem-cc. All three must print the same.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from harness.counts import Counts, count
from harness.programs import run, use_tools_of

HERE = Path(__file__).resolve().parent
COMPILERS = {".c": ("clang", "mem-cc"), ".cpp": ("clang++", "mem-c++")}


def measure(source: Path, repeats: int | None, work: Path) -> list[Counts]:
    text = source.read_text()
    if repeats:
        text = re.sub(r"vReps = \d+", f"vReps = {repeats}", text)
    (work / source.name).write_text(text)
    results = []
    theirs, ours = COMPILERS[source.suffix]
    for compiler in [[theirs], [theirs, "-DIDEAL"], [ours, "-Werror=backend-plugin"]]:
        run(*compiler, "-O3", work / source.name, "-o", work / "program")
        results.append(count(work / "program", data=True))
    if len({result.output for result in results}) != 1:
        sys.exit(f"{source.stem}: the builds print different things")
    return results


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", help="the programs to run; by default all")
    parser.add_argument("--repeats", type=int, help="how often each program runs its kernel")
    parser.add_argument("--least", type=float, help="fail below this share of the ideal saving")
    options = parser.parse_intermixed_args()
    use_tools_of(options.build.resolve())
    sources = [*sorted(HERE.glob("*.c*")), *sorted(HERE.glob("*/*.c*"))]
    sources = [source for source in sources if source.suffix in COMPILERS]

    print(
        "\n| Thousands of data accesses | clang | `-DIDEAL` | mem-cc | Of the ideal saving", end=""
    )
    print(" | Instructions, to clang's |\n|---|---|---|---|---|---|")
    short = []
    for source in sources:
        if options.names and source.stem not in options.names:
            continue
        with tempfile.TemporaryDirectory() as folder:
            plain, ideal, ours = measure(source, options.repeats, Path(folder))
        saved = plain.data_accesses - ours.data_accesses
        share = 100 * saved / (plain.data_accesses - ideal.data_accesses)
        accesses = " | ".join(f"{each.data_accesses // 1000:,}" for each in (plain, ideal, ours))
        name = source.relative_to(HERE).with_suffix("")
        ratio = ours.instructions / plain.instructions
        print(f"| `{name}` | {accesses} | {share:.0f}% | {ratio:.2f} |", flush=True)
        if options.least is not None and share < options.least:
            short.append(source.stem)
    if short:
        sys.exit(f"below {options.least:.0f}% of the ideal saving: {', '.join(short)}")


if __name__ == "__main__":
    main()
