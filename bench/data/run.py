"""Measures what large initializers cost mem-cc and mem-opt, beside clang.

Usage: run.py BUILD [N...]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from harness.data_shapes import TABLES, ZEROS
from harness.programs import run, use_tools_of
from harness.timing import Timer

ROUNDS = 3
FLAGS = [[], ["-g"], ["-flto"]]


def compare(launcher: Path, *commands: list[str]) -> list[tuple[float, float]]:
    """Returns the least CPU seconds and megabytes of each command. They take turns."""
    samples: list[list[tuple[float, float]]] = [[] for _ in commands]
    for _ in range(ROUNDS):
        for (tool, *arguments), found in zip(commands, samples, strict=True):
            printed = run(launcher, shutil.which(tool) or tool, *arguments, cwd=launcher.parent)
            seconds, kibibytes = map(float, printed.split())
            found.append((seconds, kibibytes * 1024 / 1e6))
    return [min(found) for found in samples]


def measure(text: str, launcher: Path) -> list[str]:
    """Returns clang's cost, then ours as a ratio of time and a difference of memory."""
    (launcher.parent / "x.c").write_text(text)
    front_end = ["clang", "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "x.c"]
    run(*front_end, cwd=launcher.parent)
    optimizer = ["mem-opt", "x.bc", "--mem-optimize", "--emit-llvm", "-o", "y.bc"]
    cells = []
    for flags in FLAGS:
        commands = [[compiler, "-O2", *flags, "-c", "x.c"] for compiler in ("clang", "mem-cc")]
        (seconds, megabytes), *ours = compare(launcher, *commands, *([] if flags else [optimizer]))
        if not flags:
            cells.append(f"{seconds:.2f} s, {megabytes:.0f} MB")
        cells += [f"{time / seconds:.1f}, {memory - megabytes:+.0f}" for time, memory in ours]
    return cells


def main() -> None:
    use_tools_of(Path(sys.argv[1]).resolve())
    chosen = [int(size) for size in sys.argv[2:]]
    print("\n| Shape | Elements | clang | `mem-cc` | `mem-opt` | `mem-cc -g` | `mem-cc -flto` |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        launcher = Timer(Path(folder)).launcher
        for shape in ZEROS + TABLES:
            for size in chosen or ([10**8] if shape in ZEROS else [4000, 10**5]):
                cells = " | ".join(measure(shape(size), launcher))
                print(f"| `{shape.__name__}` | {size:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
