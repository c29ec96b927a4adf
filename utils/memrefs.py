"""Checks that random programs on `memref` print the same after our pipelines.

The programs are compiled in batches. Each batch runs as it is, and after --mem-optimize and the
further pipeline that its first seed picks. Parallel loops then run backwards. A batch that
differs is kept in BUILD/memrefs, and `--first-seed SEED --count 1` repeats one of its programs.
"""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.memref_programs import (
    LOWERING,
    Failure,
    generate_module,
    get_library,
    pipe,
    reverse_parallel_loops,
)
from harness.programs import use_tools_of

BATCH = 20
OPTIMIZE, PARALLELIZE = "--mem-optimize", "--mem-parallelize"
PIPELINES = [
    [f"{OPTIMIZE}=entry-points=main"],
    [PARALLELIZE, OPTIMIZE],
    [OPTIMIZE],
    [OPTIMIZE, f"{PARALLELIZE}=whole-program=true"],
    ["--canonicalize", "--cse", OPTIMIZE, OPTIMIZE],
]


def execute(text: str, library: Path) -> list[str]:
    lowered = pipe(text, "mlir-opt", "--mlir-disable-threading", "--verify-each=0", *LOWERING)
    return pipe(
        lowered, "mlir-runner", "--entry-point-result=void", f"--shared-libs={library}"
    ).split()


def check(seeds: range, passes: list[str], library: Path, folder: Path) -> list[str]:
    """Returns a line for each fault."""
    text = generate_module(seeds)
    optimize = ["mem-opt", "--mlir-disable-threading"]
    try:
        expected = execute(text, library)
        found = execute(reverse_parallel_loops(pipe(text, *optimize, *passes)), library)
        results = zip(seeds, expected, found, strict=True)
        faults = [f"seed {seed} differs" for seed, old, new in results if old != new]
        if pipe(text, *optimize) != pipe(text, *optimize, "--convert-to-mem", "--convert-from-mem"):
            faults.append(f"seeds from {seeds.start}: the round trip changes the ops")
    except Failure as failure:
        faults = [f"seeds from {seeds.start}: {failure}"]
    if faults:
        folder.mkdir(exist_ok=True)
        (folder / f"{seeds.start}.mlir").write_text(f"// mem-opt {' '.join(passes)}\n{text}")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--passes", help="the flags of mem-opt to test, in the place of ours")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    use_tools_of(options.build.resolve())
    library = get_library("mlir_c_runner_utils")
    end = options.first_seed + options.count

    def check_batch(first: int) -> list[str]:
        passes = (
            options.passes.split() if options.passes else PIPELINES[first // BATCH % len(PIPELINES)]
        )
        seeds = range(first, min(first + BATCH, end))
        faults = check(seeds, passes, library, options.build / "memrefs")
        for fault in faults:
            print(f"{fault} ({' '.join(passes)})", flush=True)
        return faults

    with ThreadPoolExecutor(options.jobs) as pool:
        count = sum(map(len, pool.map(check_batch, range(options.first_seed, end, BATCH))))
    print(f"{options.count} programs, {count} faults")
    sys.exit(count != 0)


if __name__ == "__main__":
    main()
