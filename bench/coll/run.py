"""Times coll's collections and the programs of examples/coll/, beside Boost, Abseil and std.

Usage: run.py BUILD [containers|order|programs|parallel...]
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

from harness.programs import run, use_tools_of
from harness.timing import Command, Timer, print_heading, print_row, time_on_threads

HERE = Path(__file__).resolve().parent
SIZES = [1_000, 100_000, 10_000_000]
MAP_OPERATIONS = ["insert", "hit", "miss", "erase", "iterate"]
PATTERNS = ["sequential", "strided", "high-bits"]
PROGRAMS = {
    "word-count": 5_000_000,
    "join": 3_000_000,
    "dijkstra": 1_000_000,
    "top-k": 30_000_000,
    "trie": 500_000,
    "json": 1_000,
}
# Two copies of one loop differ by a third in speed if one straddles a cache line.
COMPILER = ["clang++", "-std=c++20", "-O2", "-falign-loops=32", "-DNDEBUG", "-w"]

Figures = dict[tuple[str, int], dict[str, float]]


def get_abseil() -> list[str]:
    return run("pkg-config", "--libs", "absl_flat_hash_map", "absl_btree").decode().split()


def measure(folder: Path, kernels: str, driver: str, sizes: list[int]) -> Figures:
    lowered, program = folder / f"{kernels}.ll", folder / driver
    run("mem-opt", HERE / f"{kernels}.mlir", "--coll-lower", "--emit-llvm", "-o", lowered)
    run(*COMPILER, lowered, HERE / f"{driver}.cpp", *get_abseil(), "-o", program)
    figures: Figures = defaultdict(dict)
    for line in run(program, *map(str, sizes)).decode().splitlines():
        operation, size, name, figure = line.split()
        figures[operation, int(size)][name] = float(figure)
    return figures


def compare(
    figures: Figures, operations: list[str], sizes: list[int], peers: list[str], unit: str
) -> list[float]:
    """Prints a table, and returns the ratios to the better peer."""
    names = ["coll", *peers]
    print(f"\n{unit:<24}" + "".join(f"{name:>9}" for name in [*names, "ratio"]))
    ratios = []
    for operation in operations:
        for size in sizes:
            row = figures[operation, size]
            ratios.append(row["coll"] / min(row[peer] for peer in peers))
            cells = "".join(f"{cell:9.2f}" for cell in [*(row[name] for name in names), ratios[-1]])
            print(f"{operation:<12}{size:>12,}{cells}")
    return ratios


def judge(what: str, ratio: float, goal: float) -> None:
    print(f"{what}: {ratio:.2f} (goal: at most {goal:.2f}{'' if ratio <= goal else '; MISSED'})")


def time_containers(folder: Path) -> None:
    figures = measure(folder, "kernels", "containers", SIZES)
    flat_maps, unit, memory = ["boost", "absl"], "ns per element", "bytes per element"

    ratios = compare(figures, MAP_OPERATIONS, SIZES, flat_maps, unit)
    judge("hash map, geometric mean", geometric_mean(ratios), 1.15)
    judge("hits, worst", max(ratios[len(SIZES) : 2 * len(SIZES)]), 1.05)
    for operation in ("append", "scan"):
        ratios = compare(figures, [operation], SIZES, ["std"], unit)
        judge(f"{operation}, geometric mean", geometric_mean(ratios), 1.1)
    ratios = compare(figures, ["map-memory"], SIZES, flat_maps, memory)
    ratios += compare(figures, ["seq-memory"], SIZES, ["std"], memory)
    judge("memory, worst", max(ratios), 1.1)

    print("\nTime with patterned keys over time with random ones, at 100,000 keys")
    for pattern in PATTERNS:
        rows = {operation: figures[operation, 100_000] for operation in MAP_OPERATIONS}
        cells = [f"{name} {row[pattern] / row['random']:.2f}" for name, row in rows.items()]
        print(f"{pattern:<12}{'  '.join(cells)}")


def time_order(folder: Path) -> None:
    sizes, unit = [1_000, 1_000_000], "ns per element"
    figures = measure(folder, "order", "order", sizes)
    judge("sort of integers", compare(figures, ["integers"], sizes, ["std"], unit)[-1], 0.5)
    judge(
        "other sorts, worst", max(compare(figures, ["strings", "records"], sizes, ["std"], unit)), 1
    )
    judge("priority queue, worst", max(compare(figures, ["heap"], sizes, ["std"], unit)), 1)
    ratios = compare(figures, ["insert", "hit", "iterate", "erase"], sizes, ["absl"], unit)
    judge("ordered, worst", max(ratios), 1)


def time_programs(folder: Path) -> None:
    timer, peers = Timer(folder), [folder / "boost", folder / "abseil"]
    for peer, flags in zip(peers, ([], ["-DABSEIL"]), strict=True):
        run(*COMPILER, *flags, HERE / "programs.cpp", *get_abseil(), "-o", peer)
    print_heading("Program", "Boost", "Abseil", "coll", "Speed-up")
    ratios = []
    for name, size in PROGRAMS.items():
        source, lowered = HERE.parents[1] / f"examples/coll/{name}.mlir", folder / f"{name}.ll"
        run("mem-opt", source, "--coll-optimize", "--coll-lower", "--emit-llvm", "-o", lowered)
        run(*COMPILER, lowered, "-o", folder / name)
        commands: list[Command] = [[peer, name, str(size)] for peer in peers]
        *theirs, ours = timer.compare([*commands, [folder / name, str(size)]])
        ratios.append(min(cost.seconds for cost in theirs) / ours.seconds)
        print_row(name, *theirs, ours, f"{ratios[-1]:.2f}")
    print_row("Geometric mean", "", "", "", f"{geometric_mean(ratios):.2f}")


def time_parallel(folder: Path) -> None:
    passes = ["--coll-parallelize", "--coll-lower", "--convert-scf-to-openmp", "--convert-to-llvm"]
    lowered = run("mem-opt", HERE / "parallel.mlir", *passes, "--reconcile-unrealized-casts")
    source, program = folder / "parallel.ll", folder / "parallel"
    run("mlir-translate", "--mlir-to-llvmir", "-o", source, stdin=lowered)
    run(*COMPILER, "-fopenmp", source, "-o", program)
    rounds = [(time_on_threads(program, 1), time_on_threads(program, 2)) for _ in range(3)]
    one, two = map(min, zip(*rounds, strict=True))
    print(f"\nA parallel fold on two threads is {one / two:.2f} times as fast as on one.")


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    use_tools_of(build)
    folder = build / "bench/coll"
    folder.mkdir(parents=True, exist_ok=True)
    for part in (time_containers, time_order, time_programs, time_parallel):
        if not sys.argv[2:] or part.__name__.removeprefix("time_") in sys.argv[2:]:
            part(folder)


if __name__ == "__main__":
    main()
