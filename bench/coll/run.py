"""Times coll's hash map and vector beside Boost, Abseil and the standard library.

Usage: run.py BUILD [SIZE...]
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

from harness.programs import run

HERE = Path(__file__).resolve().parent
SIZES = [1_000, 100_000, 10_000_000]
MAP_OPERATIONS = ["insert", "hit", "miss", "erase", "iterate"]
PATTERNS = ["sequential", "strided", "high-bits"]

Figures = dict[tuple[str, int], dict[str, float]]


def measure(build: Path, sizes: list[int]) -> Figures:
    folder = build / "bench/coll"
    folder.mkdir(parents=True, exist_ok=True)
    kernels, program = folder / "kernels.ll", folder / "containers"
    run(build / "bin/mem-opt", HERE / "kernels.mlir", "--coll-lower", "--emit-llvm", "-o", kernels)
    abseil = run("pkg-config", "--libs", "absl_flat_hash_map").decode().split()
    # Two copies of one loop differ by a third in speed if one straddles a cache line.
    compiler = ["clang++-22", "-std=c++20", "-O2", "-falign-loops=32", "-DNDEBUG", "-w"]
    run(*compiler, kernels, HERE / "containers.cpp", *abseil, "-o", program)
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


def main() -> None:
    sizes = [int(size) for size in sys.argv[2:]] or SIZES
    figures = measure(Path(sys.argv[1]), sizes)
    flat_maps, time, memory = ["boost", "absl"], "ns per element", "bytes per element"

    ratios = compare(figures, MAP_OPERATIONS, sizes, flat_maps, time)
    judge("hash map, geometric mean", geometric_mean(ratios), 1.15)
    for operation in ("append", "scan"):
        ratios = compare(figures, [operation], sizes, ["std"], time)
        judge(f"{operation}, geometric mean", geometric_mean(ratios), 1.1)
    ratios = compare(figures, ["map-memory"], sizes, flat_maps, memory)
    ratios += compare(figures, ["seq-memory"], sizes, ["std"], memory)
    judge("memory, worst", max(ratios), 1.1)

    print("\nTime with patterned keys over time with random ones, at 100,000 keys")
    for pattern in PATTERNS:
        rows = {operation: figures[operation, 100_000] for operation in MAP_OPERATIONS}
        cells = [f"{name} {row[pattern] / row['random']:.2f}" for name, row in rows.items()]
        print(f"{pattern:<12}{'  '.join(cells)}")


if __name__ == "__main__":
    main()
