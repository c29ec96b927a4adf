"""Times uses of containers that tend to be far slower on flat ones, beside the standard library.

Usage: run.py BUILD [NAME...]
"""

import re
import sys
from pathlib import Path

from harness.programs import in_parallel, run, use_tools_of
from harness.timing import Timer, print_heading, print_row

SOURCE = Path(__file__).resolve().with_name("cliffs.cpp")


def compare_defaults(source: Path, folder: Path, timer: Timer) -> None:
    """Prints the time and the memory of mem-c++'s builds, as shares of clang's on std::."""
    builds = {"clang": ["clang++", "-DSTD"], "std": ["mem-c++", "-DSTD"], "ours": ["mem-c++"]}

    def build(program: Path) -> Path:
        run(*builds[program.suffix[1:]], "-std=c++20", "-O2", source, "-o", program)
        return program

    size = re.findall(r"SIZE: (\d+)", source.read_text())[0]
    programs = in_parallel(build, [folder / f"{source.stem}.{name}" for name in builds])
    clang, *others = timer.compare([[program, size] for program in programs])
    shares = [(each.seconds / clang.seconds, each.megabytes / clang.megabytes) for each in others]
    print_row(source.stem, clang, *(f"{time:.2f}, {memory:.2f}" for time, memory in shares))


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    use_tools_of(build)
    folder = build / "bench/cliffs"
    timer = Timer(folder)
    run("clang++", "-std=c++20", "-O2", "-DUSE_STD", SOURCE, "-o", folder / "std")
    run("mem-c++", "-std=c++20", "-O2", "-fcoll-require-lift", SOURCE, "-o", folder / "ours")
    print_heading("Program", "std", "All lifted", "Time", "Memory")
    for name, size in re.findall(r"CLIFF\((\w+), (\d+)\)", SOURCE.read_text()):
        if name in (sys.argv[2:] or [name]):
            std, ours = timer.compare([[folder / each, name, size] for each in ("std", "ours")])
            ratios = ours.seconds / std.seconds, ours.megabytes / std.megabytes
            print_row(name, std, ours, *(f"{ratio:.2f}" for ratio in ratios))
    print_heading("Program", "clang++", "Time and memory on `std::`", "On `memopt::`")
    for source in sorted(SOURCE.parent.glob("more/*.cpp")):
        if source.stem in (sys.argv[2:] or [source.stem]):
            compare_defaults(source, folder, timer)


if __name__ == "__main__":
    main()
