"""Times uses of containers that tend to be far slower on flat ones, beside the standard library.

Usage: run.py BUILD [NAME...]
"""

import re
import sys
from pathlib import Path

from harness.programs import run, use_tools_of
from harness.timing import Timer, print_heading, print_row

SOURCE = Path(__file__).resolve().with_name("cliffs.cpp")


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    use_tools_of(build)
    folder = build / "bench/cliffs"
    timer = Timer(folder)
    run("clang++", "-std=c++20", "-O2", "-DUSE_STD", SOURCE, "-o", folder / "std")
    run("mem-c++", "-std=c++20", "-O2", "-fcoll-require-lift", SOURCE, "-o", folder / "ours")
    print_heading("Program", "std", "mem-c++", "Time", "Memory")
    for name, size in re.findall(r"CLIFF\((\w+), (\d+)\)", SOURCE.read_text()):
        if name in (sys.argv[2:] or [name]):
            std, ours = timer.compare([[folder / each, name, size] for each in ("std", "ours")])
            ratios = ours.seconds / std.seconds, ours.megabytes / std.megabytes
            print_row(name, std, ours, *(f"{ratio:.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()
