"""Times the workloads under mem-c++ beside the standard library, Abseil and Boost, and then each
pass of --coll-optimize alone.

Usage: run.py BUILD [--scales FACTOR...] [--only NAME...] [--rounds COUNT] [--without-std]
"""

import argparse
import re
from pathlib import Path
from statistics import geometric_mean

from harness.programs import in_parallel, run, use_tools_of
from harness.timing import ON_HUGE_PAGES, Command, Cost, Timer, print_heading, print_row

HERE = Path(__file__).resolve().parent
SETS = {
    "first six": ["bfs", "churn", "group_by", "pagerank", "particles", "union_find"],
    "other four": ["cache", "interpreter", "join", "worklist"],
}
# The compiler and the flags of each build.
LIBRARIES = {
    "std": ["clang++", "-DUSE_STD"],
    "Abseil": ["clang++", "-DUSE_ABSL"],
    "Boost": ["clang++", "-DUSE_BOOST"],
    "mem-c++": ["mem-c++", "-DUSE_MEMOPT", "-fcoll-require-lift"],
    "Unchanged": ["mem-c++", "-DUSE_STD"],
    "Any order": ["mem-c++", "-DUSE_STD", "-fcoll-any-order"],
}
ON_STD = ["Unchanged", "Any order"]
PEERS = ["Abseil", "Boost"]
# For each pass, a program on which it gains without the others.
ALONE = {
    "coll-dead-fields": "group_by",
    "coll-split-fields": "particles",
    "coll-elide-fields": "passes/accounts",
    "coll-fold-keys": "passes/tallies",
    "coll-enumerate": "pagerank",
    "coll-select": "passes/histogram",
    "coll-dead-elements": "passes/leaders",
    "coll-fuse-folds": "passes/sweeps",
    "coll-hoist-lookups": "passes/rates",
    "coll-reserve": "passes/snapshots",
    "coll-reuse-storage": "passes/baskets",
    "coll-drop-checks": "passes/ages",
}
FLAGS = ["-std=c++20", "-O2", "-DNDEBUG"]
LOWER = "--coll-lower=cleanups=false remarks=false"


class Bench:
    def __init__(self, build: Path, rounds: int) -> None:
        self.folder = build / "bench/workloads"
        self.timer = Timer(self.folder, rounds)
        self.abseil = run("pkg-config", "--libs", "absl_flat_hash_map").decode().split()

    def build_on_libraries(self, name: str) -> list[Path]:
        def build(program: Path) -> Path:
            library = program.suffix[1:]
            linked = self.abseil if library == "Abseil" else []
            run(*LIBRARIES[library], *FLAGS, HERE / f"{name}.cpp", *linked, "-o", program)
            return program

        return in_parallel(build, [self.folder / f"{name}.{each}" for each in LIBRARIES])

    def build_with_pass(self, name: str, option: str) -> list[Path]:
        """Returns the program without the pass, and with it. Both are lifted and simplified."""
        source = self.folder / f"{option}.bc"
        front_end = ["-DUSE_MEMOPT", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]
        run("mem-c++", *FLAGS, *front_end, HERE / f"{name}.cpp", "-o", source)

        def build(program: Path) -> Path:
            lowered = Path(f"{program}.bc")
            chosen = [f"--{option}", "--coll-simplify"] if program.suffix == ".on" else []
            # mem-c++ has no checks to drop.
            lower = f"{LOWER} checks={int(option == 'coll-drop-checks')}"
            passes = ["--convert-llvm-to-coll=require-lift", "--coll-simplify", *chosen, lower]
            run("mem-opt", source, *passes, "--emit-llvm", "-o", lowered)
            run("mem-c++", "-O2", lowered, "-o", program)
            return program

        return in_parallel(build, [source.with_suffix(end) for end in (".off", ".on")])

    def measure(self, name: str, commands: list[Command], scale: float) -> list[Cost]:
        default = re.findall(
            r"problemSize\(argc, argv, (\d+)\)", (HERE / f"{name}.cpp").read_text()
        )
        size = str(round(int(default[0]) * scale))
        return self.timer.compare([[*command, size] for command in commands])


def compare_libraries(bench: Bench, programs: dict[str, list[Path]], scale: float) -> None:
    print_heading(f"Size x {scale:g}", *LIBRARIES, "Speed-up", "Memory", "On huge pages", *ON_STD)
    ratios = {}
    for name, builds in programs.items():
        commands: list[Command] = [[each] for each in builds]
        commands += [[*ON_HUGE_PAGES, builds[list(LIBRARIES).index(peer)]] for peer in PEERS]
        found = bench.measure(name, commands, scale)
        costs = dict(zip(LIBRARIES, found, strict=False))
        ours, peers = costs["mem-c++"], [costs[peer] for peer in PEERS]
        ratios[name] = (
            min(peer.seconds for peer in peers) / ours.seconds,
            ours.megabytes / min(peer.megabytes for peer in peers),
            min(peer.seconds for peer in found[len(builds) :]) / ours.seconds,
            *(min(peer.seconds for peer in peers) / costs[each].seconds for each in ON_STD),
        )
        print_row(name, *costs.values(), *(f"{each:.2f}" for each in ratios[name]))
    for title, names in SETS.items():
        if all(name in ratios for name in names):
            means = [geometric_mean(ratios[name][column] for name in names) for column in range(5)]
            blanks = [""] * len(LIBRARIES)
            print_row(f"Geometric mean, {title}", *blanks, *(f"{mean:.2f}" for mean in means))


def compare_passes(bench: Bench, options: list[str]) -> None:
    print_heading("Pass alone", "Program", "Without", "With", "Speed-up", "Memory")
    for option in options:
        name = ALONE[option]
        off, on = bench.measure(name, [[each] for each in bench.build_with_pass(name, option)], 1)
        ratios = [f"{off.seconds / on.seconds:.2f}", f"{on.megabytes / off.megabytes:.2f}"]
        print_row(f"`--{option}`", Path(name).name, off, on, *ratios)


def main() -> None:
    workloads = [name for names in SETS.values() for name in names]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--scales", type=float, nargs="+", default=[1, 0.1])
    parser.add_argument("--only", nargs="+", choices=[*workloads, *ALONE])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--without-std", action="store_true")
    arguments = parser.parse_args()
    if arguments.without_std:
        del LIBRARIES["std"]
    chosen = arguments.only or [*workloads, *ALONE]
    use_tools_of(arguments.build.resolve())
    bench = Bench(arguments.build.resolve(), arguments.rounds)

    if programs := {name: bench.build_on_libraries(name) for name in chosen if name in workloads}:
        print("\nSpeed-up and memory are against the better of Abseil and Boost in each.")
        print("Then come the speed-up when their malloc asks for huge pages too, and those of")
        print("mem-c++ on std::, without and with -fcoll-any-order.")
        for scale in arguments.scales:
            compare_libraries(bench, programs, scale)
    if options := [name for name in chosen if name in ALONE]:
        compare_passes(bench, options)


if __name__ == "__main__":
    main()
