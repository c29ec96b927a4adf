"""Times unchanged programs on the standard containers under mem-c++, beside clang++.

The first ten are also timed with Abseil's and Boost's containers swapped in by flat.sh, and in the
specialized versions of ideal/. Those of more/ were written without a look at the compiler.

Usage: run.py BUILD [--only NAME...] [--rounds COUNT] [--without-peers]
"""

import argparse
from pathlib import Path
from statistics import geometric_mean

from harness.programs import in_parallel, run, use_tools_of
from harness.timing import Command, Timer, print_heading, print_row

HERE = Path(__file__).resolve().parent
FLAGS = ["-std=c++17", "-O2"]
COLUMNS = ["Speed-up", "With `-flto`", "Memory", "Compile time", "Flat", "Ideal"]


class Bench:
    def __init__(self, build: Path, rounds: int, has_peers: bool) -> None:
        self.folder, self.has_peers = build / "bench/standard", has_peers
        self.timer = Timer(self.folder, rounds)
        libraries = ["absl_flat_hash_map", "absl_btree"]
        self.abseil = run("pkg-config", "--libs", *libraries).decode().split()

    def build_peer(self, source: Path, kind: str) -> Path:
        """Builds a copy of the program with other containers, or its ideal version."""
        folder = self.folder / f"{source.stem}.{kind}"
        folder.mkdir(exist_ok=True)
        files = [HERE / "ideal" / source.name]
        if kind != "ideal":
            for each in source.parent.glob(f"{source.stem}.*"):
                (folder / each.name).write_bytes(run("sh", HERE / "flat.sh", kind, each))
            files = sorted(folder.glob("*.cpp"))
        run("clang++", *FLAGS, "-flto", *files, *self.abseil, "-o", folder / "program")
        return folder / "program"

    def measure(self, source: Path) -> list[float | None]:
        """Returns a figure for each of the columns."""
        files = sorted(source.parent.glob(f"{source.stem}.*cpp"))
        compiling: dict[Path, float] = {}

        def build(program: Path) -> Path:
            if program.parent == HERE:
                return self.build_peer(source, program.name)
            compiler, *flags = program.name.split(",")
            command: Command = ["/usr/bin/env", compiler, *FLAGS, *flags, *files, "-o", program]
            compiling[program] = self.timer.run_once(command).seconds
            return program

        names = ["clang++", "mem-c++", "clang++,-flto", "mem-c++,-flto"]
        peers = ["absl", "boost"] if self.has_peers and source.parent == HERE else []
        peers += ["ideal"] if peers and (HERE / "ideal" / source.name).exists() else []
        wanted = [*(self.folder / name for name in names), *(HERE / name for name in peers)]
        programs = in_parallel(build, wanted)
        clang, ours, clang_lto, ours_lto, *others = self.timer.compare([[p] for p in programs])
        gains = [clang_lto.seconds / other.seconds for other in others]
        return [
            clang.seconds / ours.seconds,
            clang_lto.seconds / ours_lto.seconds,
            ours_lto.megabytes / clang_lto.megabytes,
            compiling[programs[1]] / compiling[programs[0]],
            max(gains[:2], default=None),
            max(gains[2:], default=None),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--without-peers", action="store_true")
    arguments = parser.parse_args()
    use_tools_of(arguments.build.resolve())
    bench = Bench(arguments.build.resolve(), arguments.rounds, not arguments.without_peers)
    print("\nEach figure is against clang++ with the same flags. Memory is with -flto, and compile")
    print("time without. Flat is the speed-up of the better of Abseil and Boost.")
    for folder in (HERE, HERE / "more"):
        print_heading("Program", *COLUMNS)
        rows = []
        for source in sorted(folder.glob("*.cpp")):
            if "." not in source.stem and source.stem in (arguments.only or [source.stem]):
                rows.append(bench.measure(source))
                print_row(source.stem, *(f"{each:.2f}" if each else "" for each in rows[-1]))
        columns = [[each for each in column if each] for column in zip(*rows, strict=True)]
        print_row("Geometric mean", *(f"{geometric_mean(c):.2f}" if c else "" for c in columns))


if __name__ == "__main__":
    main()
